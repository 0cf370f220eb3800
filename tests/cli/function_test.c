/* A user's own .mlir files, from the command line to a stored finding. */
#include "tests/support/shell.h"

#include <string.h>

#define PEEL "--passes scf-for-loop-peeling --target mlir-22"
#define COUNTING_LOOP                                                            \
    "func.func @count(%lo: index, %hi: index, %x: i32) -> (i32, i32) {\n"        \
    "  %zero = arith.constant 0 : i32\n"                                         \
    "  %one = arith.constant 1 : i32\n"                                          \
    "  %step = arith.constant 4 : index\n"                                       \
    "  %square = arith.muli %x, %x : i32\n"                                      \
    "  %r = scf.for %i = %lo to %hi step %step iter_args(%n = %zero) -> i32 {\n" \
    "    %t = arith.addi %n, %one : i32\n"                                       \
    "    scf.yield %t : i32\n"                                                   \
    "  }\n"                                                                      \
    "  return %square, %r : i32, i32\n"                                          \
    "}\n"
#define SQUARE(name)                                                                        \
    "func.func @" name "(%x: f32) -> f32 {\n  %y = arith.mulf %x, %x : f32\n  return %y : " \
    "f32\n}\n"

static json_t *judged(int status, const char *text, const char *options) {
    test_target("mlir-22");
    test_write("in.mlir", text);
    return test_json_lines(test_expect(status, "difftest run in.mlir --json %s", options));
}

static const char *key_of(const json_t *lines, size_t line, const char *key) {
    return test_text(json_array_get(lines, line), key);
}

static void a_finding_is_shrunk_and_keeps_its_witness(void **state) {
    (void)state;
    const json_t *lines =
        judged(1, SQUARE("other") COUNTING_LOOP,
               "--passes cse,scf-for-loop-peeling,canonicalize --target mlir-22 --db s.db");
    assert_string_equal(key_of(lines, 0, "verdict"), "agree");
    assert_string_equal(key_of(lines, 1, "verdict"), "wrong-value");
    const char *id = key_of(lines, 1, "id");
    const json_t *finding = test_last_json(test_expect(0, "difftest show %s --db s.db --json", id));
    const json_t *shrunk = json_object_get(finding, "case");
    assert_string_equal(test_text(finding, "cause"), "scf-for-loop-peeling: scf.for");
    assert_string_equal(test_text(shrunk, "passes"), "scf-for-loop-peeling");
    assert_null(strstr(test_text(shrunk, "ir"), "arith.mul"));
    assert_true(json_is_array(json_object_get(shrunk, "arguments")));
    const char *shown = test_expect(0, "difftest show %s --db s.db", id);
    assert_contains(shown, "expected");
    assert_contains(shown, " = scf.for ");
    assert_contains(
        test_expect(0, "difftest show %s --db s.db --reproducer | tee again.mlir", id),
        "// RUN: mlir-opt-22 %s --pass-pipeline='builtin.module(scf-for-loop-peeling)'");
    assert_contains(test_expect(1, "difftest run again.mlir --db s.db " PEEL), id);
    assert_contains(test_expect(1, "difftest replay %s --db s.db", id), "wrong-value");
}

static void unsupported_names_the_operation_its_line_and_its_side(void **state) {
    (void)state;
    const json_t *lines =
        judged(0,
               SQUARE("f") "// -----\n\nfunc.func @g() -> index {\n  %s = shape.const_size 1\n  %n "
                           "= shape.size_to_index %s : !shape.size\n  return %n : index\n}\n",
               "--passes cse");
    assert_string_equal(key_of(lines, 1, "detail"), "shape.const_size, in the input at line 8");
    lines = judged(125, SQUARE("f"), "--passes convert-arith-to-emitc");
    assert_string_equal(key_of(lines, 0, "detail"), "emitc.mul, in the output, from line 2");
    lines = judged(125, SQUARE("f"), "--passes affine-loop-unroll");
    assert_contains(key_of(lines, 0, "detail"), "Nest it, as in --passes 'func.func(PASS)'");
    judged(0, SQUARE("f"), "--passes 'func.func(affine-loop-unroll)'");
}

static void a_private_function_is_judged_through_its_callers(void **state) {
    (void)state;
    const json_t *lines = judged(0,
                                 "func.func private @half(%x: f32) -> f32 { return %x : f32 }\n"
                                 "func.func private @alone(%x: f32) -> f32 { return %x : f32 }\n"
                                 "func.func @f() -> f32 {\n  %c = arith.constant 2.0 : f32\n"
                                 "  %r = call @half(%c) : (f32) -> f32\n  return %r : f32\n}\n",
                                 "--passes sccp");
    assert_string_equal(key_of(lines, json_array_size(lines) - 1, "function"), "f");
    for (size_t i = 0; i < json_array_size(lines); i++)
        assert_string_equal(key_of(lines, i, "verdict"), "agree");
}

/* fold takes the first, and vector takes the second but tries it at one index only. */
static void the_released_families_keep_their_functions(void **state) {
    (void)state;
    const json_t *lines =
        judged(1,
               "func.func @a(%x: i8) -> i8 {\n  %k = arith.constant 100 : i8\n"
               "  %a = arith.addi %x, %k overflow<nsw> : i8\n"
               "  %b = arith.addi %a, %k overflow<nsw> : i8\n  return %b : i8\n}\n",
               "--db s.db --target mlir-22");
    assert_string_equal(key_of(lines, 0, "family"), "fold");
    assert_contains(test_expect(0, "difftest list --db s.db"), "canonicalize: addi/subi, flags");
    lines = judged(
        1,
        "func.func @b(%m: memref<2x2xi32>, %pad: i32, %i: index, %j: index) -> vector<2xi32> {\n"
        "  %v = vector.transfer_read %m[%i, %j], %pad {permutation_map = affine_map<(a, b) -> "
        "(a)>} : memref<2x2xi32>, vector<2xi32>\n"
        "  return %v : vector<2xi32>\n}\n",
        "--passes convert-vector-to-llvm --target mlir-22");
    assert_string_equal(key_of(lines, 0, "family"), "vector");
    assert_string_equal(key_of(lines, 0, "class"), "miscompile");
}

static void a_changed_signature_is_followed(void **state) {
    (void)state;
    static const char *const pipelines[] = {
        "one-shot-bufferize{bufferize-function-boundaries}",
        ("one-shot-bufferize{bufferize-function-boundaries "
         "function-boundary-type-conversion=identity-layout-map},"
         "buffer-results-to-out-params{modify-public-functions}"),
        "arith-emulate-wide-int{widest-int-supported=32}",
        ("one-shot-bufferize{bufferize-function-boundaries},convert-to-llvm,"
         "reconcile-unrealized-casts")};
    for (size_t i = 0; i < DT_COUNT(pipelines); i++) {
        const json_t *lines =
            judged(0,
                   "func.func @f(%t: tensor<3xi32>, %m: memref<?x2xi32>, %x: i64, %i: index) -> "
                   "(tensor<3xi32>, i64) {\n"
                   "  %e = memref.load %m[%i, %i] : memref<?x2xi32>\n"
                   "  %u = tensor.insert %e into %t[%i] : tensor<3xi32>\n"
                   "  %y = arith.muli %x, %x : i64\n  return %u, %y : tensor<3xi32>, i64\n}\n",
                   dt_arena_printf(test_arena(), "--target mlir-22 --passes '%s'", pipelines[i]));
        assert_string_equal(key_of(lines, 0, "verdict"), "agree");
        assert_null(strstr(key_of(lines, 0, "detail"), "unchanged"));
    }
}

static void what_is_printed_is_followed_to_llvm(void **state) {
    (void)state;
    const json_t *lines = judged(
        0,
        "func.func private @show(memref<*xf32>) attributes {llvm.emit_c_interface}\n"
        "func.func private @plain(memref<*xf32>)\n"
        "func.func @main(%v: vector<2x2xi8>, %b: i1, %h: f16, %m: memref<2xf32>) {\n"
        "  vector.print %v : vector<2x2xi8>\n  vector.print %b : i1\n  vector.print %h : f16\n"
        "  vector.print str \"done\"\n"
        "  %u = memref.cast %m : memref<2xf32> to memref<*xf32>\n"
        "  call @show(%u) : (memref<*xf32>) -> ()\n  call @plain(%u) : (memref<*xf32>) -> ()\n  "
        "return\n}\n",
        "--target mlir-22 --passes "
        "convert-vector-to-scf,convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm,reconcile-"
        "unrealized-casts");
    assert_string_equal(key_of(lines, 0, "verdict"), "agree");
}

static void a_script_applies_only_known_passes(void **state) {
    (void)state;
#define SCRIPT(pass)                                                                             \
    SQUARE("f")                                                                                  \
    "module attributes {transform.with_named_sequence} {\n"                                      \
    "  transform.named_sequence @__transform_main(%top: !transform.any_op) {\n"                  \
    "    %f = transform.structured.match ops{[\"func.func\"]} in %top : (!transform.any_op) -> " \
    "!transform.any_op\n"                                                                        \
    "    %g = transform.apply_registered_pass " pass                                             \
    " to %f : (!transform.any_op) -> !transform.any_op\n"                                        \
    "    transform.yield\n  }\n}\n"
    const char *options = "--passes transform-interpreter --target mlir-22";
    judged(0,
           SCRIPT("\"canonicalize\" with options = {\"top-down\" = false, \"max-iterations\" = 3}"),
           options);
    const json_t *lines =
        judged(125, SCRIPT("\"snapshot-op-locations\" with options = {\"filename\" = \"written\"}"),
               options);
    assert_contains(key_of(lines, 0, "detail"), "runs only if --passes names it");
    test_expect(1, "test -e written");
}

static void one_function_that_fails_a_pass_costs_only_itself(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write("picky-opt",
               "#!/bin/sh\ntext=$(cat)\ncase \"$*$text\" in *cse*deadly*) kill -SEGV $$;; esac\n"
               "printf '%s\\n' \"$text\" | mlir-opt-22 \"$@\"\n");
    test_expect(0, "chmod +x picky-opt");
    const json_t *lines = judged(1, SQUARE("f") SQUARE("deadly") SQUARE("g"),
                                 "--passes cse --target mlir:./picky-opt");
    assert_string_equal(key_of(lines, 0, "verdict"), "agree");
    assert_string_equal(key_of(lines, 1, "verdict"), "crash");
    assert_string_equal(key_of(lines, 2, "verdict"), "agree");
}

static void an_exec_target_gets_functions_only_on_request(void **state) {
    (void)state;
    test_write("wrong.sh", "while read -r line; do printf %s \"$line\" | jq -c '{mlir: (.ir | "
                           "sub(\"mulf\"; \"addf\"))}'; done\n");
    const json_t *lines = judged(125, SQUARE("f"), "--target 'exec:sh wrong.sh'");
    assert_contains(key_of(lines, 0, "detail"), "--family");
    lines = judged(1, SQUARE("f"), "--target 'exec:sh wrong.sh' --family function");
    assert_string_equal(key_of(lines, 0, "verdict"), "wrong-value");
}

static void each_case_goes_to_its_usual_target(void **state) {
    (void)state;
    test_target("mlir-22");
    test_write(
        "cases.jsonl",
        test_json("{'family':'tdm','type':'i8','tile':[4],'expect':{'engine':'agree'}}\n"
                  "{'family':'function','ir':'func.func @f(%x: f32) -> f32 { return %x : f32 }',"
                  "'arguments':[{'value':1.5}]}\n"
                  "{'family':'tdm','type':'i8','tile':[4],'expect':{'engine':'agree'}}\n"));
    const char *output = test_expect(0, "difftest run cases.jsonl");
    assert_int_equal(test_count(output, "as expected"), 2);
    assert_contains(output, "3 cases: 3 agree");
}

static void the_manual_lists_the_operations(void **state) {
    (void)state;
    test_expect(
        0, "difftest operations > table && grep -q '`transfer_read`' table && "
           "sed -n '/^| dialect | operations/,$p' \"$SOURCE/docs/operations.md\" | diff - table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_finding_is_shrunk_and_keeps_its_witness),
        FRESH_TEST(unsupported_names_the_operation_its_line_and_its_side),
        FRESH_TEST(a_private_function_is_judged_through_its_callers),
        FRESH_TEST(the_released_families_keep_their_functions),
        FRESH_TEST(a_changed_signature_is_followed),
        FRESH_TEST(what_is_printed_is_followed_to_llvm),
        FRESH_TEST(a_script_applies_only_known_passes),
        FRESH_TEST(one_function_that_fails_a_pass_costs_only_itself),
        FRESH_TEST(an_exec_target_gets_functions_only_on_request),
        FRESH_TEST(each_case_goes_to_its_usual_target),
        FRESH_TEST(the_manual_lists_the_operations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
