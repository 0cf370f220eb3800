/* `fuzz --from`: mutants are valid and varied, numbered alike everywhere, and reach a planted bug.
 */
#include "tests/support/shell.h"

static const char loops[] =
    "// RUN: mlir-opt %s -split-input-file -lower-affine\n"
    "func.func @sum(%m: memref<8x8xf32>, %n: index, %k: i32) -> i32 {\n"
    "  %one = arith.constant 1.0 : f32\n  %seven = arith.constant 7 : i32\n"
    "  affine.for %i = 0 to 8 step 2 {\n"
    "    %x = affine.load %m[%i floordiv 2, %i] : memref<8x8xf32>\n"
    "    %y = arith.addf %x, %one : f32\n"
    "    affine.store %y, %m[%i, 0] : memref<8x8xf32>\n  }\n"
    "  %q = arith.divsi %k, %seven : i32\n  %s = arith.addi %q, %k : i32\n"
    "  %less = arith.cmpi slt, %s, %k : i32\n  %r = arith.select %less, %q, %s : i32\n"
    "  return %r : i32\n}\n";

static const char rows[] =
    "// RUN: mlir-opt %s -convert-linalg-to-loops\n"
    "func.func @add(%a: memref<4x4xi32>, %b: memref<4x4xi32>, %c: memref<4x4xi32>) {\n"
    "  linalg.add ins(%a, %b : memref<4x4xi32>, memref<4x4xi32>) outs(%c : memref<4x4xi32>)\n"
    "  return\n}\n"
    "func.func @launch() {\n  gpu.barrier\n  return\n}\n";

static void mutants_are_varied_and_mostly_valid(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("loops.mlir", loops);
    test_write("rows.mlir", rows);
    const char *mutants = test_expect(0, "difftest gen --from loops.mlir --seed 1 --cases 300");
    static const char *const changes[] = {
        "arith.divui", "arith.mulf",  "8x8xf64",       "4x4xf32", "overflow<nsw>",
        "ceildiv 2",   "step = 3 : ", "predicate = 6", ") -> i8", "value = 0.0 : f32"};
    for (size_t i = 0; i < DT_COUNT(changes); i++)
        assert_contains(mutants, changes[i]);
    const struct test_result run = test_shell(
        "difftest fuzz --from loops.mlir --from rows.mlir --run-lines --seed 1 --cases 120 --json");
    assert_contains(run.errors, "2 to mutate; left out: 1 with an operation that difftest");
    const json_t *summary = test_last_json(run.output);
    assert_int_equal(test_number(summary, "cases"), 120);
    assert_in_range(test_number(summary, "judged"), 96, 120);
    assert_int_equal(test_number(summary, "unchanged"), 0);
    assert_int_equal(run.status, 0);
}

static void the_body_of_a_named_operation_stays(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("rows.mlir", rows);
    const char *mutants = test_expect(0, "difftest gen --from rows.mlir --seed 1 --cases 100");
    assert_int_equal(test_count(mutants, "\"arith.addi"), 100);
    assert_int_equal(test_count(mutants, "overflow<none>"), 100);
}

static void shards_and_resumed_runs_try_the_same_cases(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("loops.mlir", loops);
    test_write("rows.mlir", rows);
#define GEN "difftest gen --from . --run-lines --seed 5 --cases 30"
    assert_string_equal(test_expect(0, GEN " | sort"),
                        test_expect(0, "(" GEN " --shard 0/2; " GEN " --shard 1/2) | sort"));
    test_expect(0,
                "difftest fuzz --from loops.mlir --from rows.mlir --run-lines --seed 1 --cases 8");
    assert_contains(test_shell("difftest fuzz --resume").errors, "give --run-lines again");
    const json_t *summary = test_last_json(
        test_expect(0, "difftest fuzz --resume --run-lines --cases 20 --jobs 2 --json"));
    assert_int_equal(test_number(summary, "cases"), 20);
    assert_int_equal(test_number(summary, "new_cases"), 12);
}

static void a_mutant_finds_what_its_original_misses(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("wrong-opt", "#!/bin/sh\ncase \"$*\" in *pipeline=*cse*)\n"
                            "sed s/arith.shrui/arith.shrsi/ | mlir-opt-22 \"$@\";;\n"
                            "*) exec mlir-opt-22 \"$@\";; esac\n");
    test_write("lit.mlir", "// RUN: mlir-opt %s -cse\nfunc.func @f(%x: i8, %y: i8) -> i8 {\n"
                           "  %z = arith.shrsi %x, %y : i8\n  return %z : i8\n}\n");
    assert_contains(test_expect(0, "chmod +x wrong-opt; "
                                   "difftest run lit.mlir --run-lines --target mlir:./wrong-opt"),
                    "tested nothing:\n         1  function\n");
    const char *summary = test_expect(
        1,
        "difftest fuzz --from lit.mlir --run-lines --target mlir:./wrong-opt --seed 1 --cases 20");
    assert_contains(summary, "cse: arith.shrui");
    assert_contains(test_expect(0, "difftest list --json"), "a mutant of lit.mlir:2");
    assert_contains(summary, "left unchanged and so tested nothing");
}

static void says_why_nothing_is_mutated(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("marked.mlir", "// RUN: mlir-opt %s -test-greedy-patterns\nfunc.func @f() -> i32 {\n"
                              "  %x = \"test.marker\"() : () -> i32\n  return %x : i32\n}\n");
    const struct test_result run = test_shell("difftest fuzz --from marked.mlir --run-lines");
    assert_int_equal(run.status, 125);
    assert_contains(run.errors, "1 under a transform that trusts its caller");
    assert_contains(
        test_shell(
            "difftest gen --from marked.mlir --passes 'canonicalize{test-convergence}' --cases 1")
            .errors,
        "1 to mutate");
    assert_contains(test_shell("difftest fuzz --from gone").errors, "gone: No such file");
    assert_contains(test_shell("difftest fuzz --run-lines").errors, "needs --from");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(mutants_are_varied_and_mostly_valid),
        FRESH_TEST(the_body_of_a_named_operation_stays),
        FRESH_TEST(shards_and_resumed_runs_try_the_same_cases),
        FRESH_TEST(a_mutant_finds_what_its_original_misses),
        FRESH_TEST(says_why_nothing_is_mutated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
