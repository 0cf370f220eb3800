/* --run-lines: the pipelines of lit tests, and all that must not be taken from them. */
#include "tests/support/shell.h"

#include <string.h>

#define FUNCTION "func.func @f(%x: i8) -> i8 {\n  return %x : i8\n}\n"

/* The pipelines that the one function was judged under, each followed by a semicolon. */
static const char *pipelines_of(const char *heading) {
    test_write("lit.mlir", dt_arena_printf(test_arena(), "%s\n%s", heading, FUNCTION));
    const json_t *lines =
        test_json_lines(test_shell("difftest run lit.mlir --run-lines --json").output);
    const char *all = "";
    for (size_t i = 0; i < json_array_size(lines); i++) {
        assert_string_equal(test_text(json_array_get(lines, i), "verdict"), "agree");
        all = dt_arena_printf(test_arena(), "%s%s;", all,
                              test_text(json_array_get(lines, i), "passes"));
    }
    return all;
}

static void reads_each_way_to_name_passes(void **state) {
    (void)state;
    test_target("mlir-22");
    assert_string_equal(
        pipelines_of("// RUN: mlir-opt %s -cse --affine-loop-tile=\"tile-size=3 separate\" \\\r\n"
                     "// RUN:   | my-opt -sccp 2>&1 | FileCheck %s | mlir-opt -inline\n"
                     "// RUN: mlir-opt -pass-pipeline='builtin.module(func.func(cse), sccp)' < %s\n"
                     "// RUN: mlir-opt %s -p 'builtin.module(builtin.module(cse))'\n"
                     "// DEFINE: %{pass} = -cse\n"
                     "// DEFINE: %{compile} = mlir-opt %s %{pass}\n"
                     "// RUN: %{compile} -o %t && mlir-opt %t -inline; %{compile}\n"
                     "// REDEFINE: %{pass} = -topological-sort\n"
                     "// RUN: %{compile}\n"
                     "// RUN: not mlir-opt %s -mem2reg\n"
                     "// RUN: mlir-opt %s | mlir-opt\n"),
        "cse,func.func(affine-loop-tile{tile-size=3 separate}),sccp;func.func(cse),sccp;"
        "builtin.module(builtin.module(cse));cse;topological-sort;");
}

static void runs_no_command_and_passes_on_no_file(void **state) {
    (void)state;
    test_target("mlir-22");
    assert_string_equal(
        pipelines_of(
            "// RUN: touch made1; mlir-opt %s -cse -o made2 > made3 $(touch made4)\n"
            "// RUN: mlir-opt %s -sccp --load-pass-plugin=a.so --log-actions-to=made5\n"
            "// RUN: mlir-opt %s -snapshot-op-locations=filename=made6 -inline\n"
            "// RUN: mlir-opt %s -p 'builtin.module(snapshot-op-locations{filename=made7})'\n"
            "// RUN: mlir-opt %s -inline='default-pipeline=snapshot-op-locations{filename=made8}'\n"
            "// RUN: mlir-opt %s -canonicalize='},snapshot-op-locations{filename=made9'\n"),
        "cse;sccp;inline;");
    assert_string_equal(test_expect(0, "ls -d made* || true"), "");
    assert_contains(test_expect(0, "difftest run lit.mlir --run-lines"),
                    "skipped: 3 passes whose options may name a file or a tool\n");
}

static void counts_what_it_skips(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("a.mlir", "// RUN: mlir-opt %s -split-input-file -verify-diagnostics -cse\n" FUNCTION
                         "// -----\n// expected-error @+1 {{no}}\nnonsense\n");
    test_write("b.mlir", FUNCTION);
    test_write("c.mlir", "// RUN: mlir-opt %s -cse\n!t = i8\n// -----\n"
                         "func.func @g(%x: !t) -> !t {\n  return %x : !t\n}\n");
    const char *lines = test_expect(0, "difftest run . --run-lines");
    assert_contains(lines, "a.mlir:2: @f under cse: agree");
    assert_contains(lines, "c.mlir:4: @g under cse: agree");
    assert_contains(lines, "skipped: 1 part that expects an error, 1 file with no pipeline\n");
    test_expect(125, "difftest run b.mlir --run-lines");
    assert_contains(test_shell("difftest run . --run-lines --passes cse").errors, "in place of");
}

static void replay_asks_for_an_unknown_pass(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("wrong-opt", "#!/bin/sh\ncase \"$*\" in *pipeline=*topological-sort*)\n"
                            "sed s/arith.subi/arith.addi/ | mlir-opt-22 \"$@\";;\n"
                            "*) exec mlir-opt-22 \"$@\";; esac\n");
    test_write("lit.mlir", "// RUN: mlir-opt %s -topological-sort\n"
                           "func.func @f(%x: i8, %m: memref<i8>) {\n"
                           "  %z = memref.load %m[] : memref<i8>\n  %y = arith.subi %x, %z : i8\n"
                           "  memref.store %y, %m[] : memref<i8>\n  return\n}\n");
    test_expect(1, "chmod +x wrong-opt; "
                   "difftest run lit.mlir --run-lines --target mlir:./wrong-opt --db difftest.db");
    assert_contains(test_expect(125, "difftest replay --target mlir-22"),
                    "topological-sort runs only if --passes names it");
    assert_string_equal(test_text(test_last_json(test_expect(0, "difftest list --json")), "state"),
                        "new");
    assert_contains(test_expect(0, "difftest replay --target mlir-22 --passes topological-sort"),
                    "now fixed");
}

static void a_change_that_the_test_asks_for_is_no_finding(void **state) {
    (void)state;
    test_target("mlir-22");
    static const char *const rows[][2] = {
        {"%it = transform.structured.match ops{[\"scf.if\"]} in %root : (!op) -> !op\n"
         "transform.scf.take_assumed_branch %it : (!op) -> ()",
         "changes the meaning on purpose"},
        {"%it = transform.structured.match ops{[\"linalg.dot\"]} in %root : (!op) -> !op\n"
         "%n = transform.structured.match ops{[\"index.add\"]} in %root : (!op) -> !op\n"
         "%t:2 = transform.structured.tile_using_for %it tile_sizes [%n] : (!op, !op) -> (!op, "
         "!op)",
         "takes a size from the function"},
        {"%it = transform.structured.match ops{[\"linalg.dot\"]} in %root : (!op) -> !op\n"
         "// expected-warning: a reduction is tiled across threads\n"
         "%t:2 = transform.structured.tile_using_forall %it num_threads [2] : (!op) -> (!op, !op)",
         "skipped: 1 part"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_write(
            "a.mlir",
            dt_arena_printf(
                test_arena(),
                "// RUN: mlir-opt %%s -transform-interpreter\n!op = !transform.any_op\n"
                "func.func @f(%%c: i1, %%n: index, %%v: tensor<4xi8>, %%s: tensor<i8>) -> "
                "tensor<i8> {\n"
                "%%size = index.add %%n, %%n\n"
                "%%d = linalg.dot ins(%%v, %%v : tensor<4xi8>, tensor<4xi8>) outs(%%s : "
                "tensor<i8>) -> tensor<i8>\n"
                "%%r = scf.if %%c -> tensor<i8> { scf.yield %%d : tensor<i8> } else { scf.yield "
                "%%s : tensor<i8> }\n"
                "return %%r : tensor<i8>\n}\n"
                "module attributes {transform.with_named_sequence} {\n"
                "transform.named_sequence @__transform_main(%%root: !op {transform.readonly}) {\n"
                "%s\ntransform.yield\n}\n}\n",
                rows[i][0]));
        assert_contains(test_expect(125, "difftest run a.mlir --run-lines 2>&1"), rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_change_that_the_test_asks_for_is_no_finding),
        FRESH_TEST(reads_each_way_to_name_passes),
        FRESH_TEST(runs_no_command_and_passes_on_no_file),
        FRESH_TEST(counts_what_it_skips),
        FRESH_TEST(replay_asks_for_an_unknown_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
