/* Real tools, and shell scripts around them that crash, hang or lack a dialect. */
#include "lowering/mlir/batch.h"
#include "lowering/mlir/mlir.h"
#include "lowering/mlir/source.h"
#include "tests/support/shell.h"

#include <string.h>

static struct dt_mlir_entries read_source(struct dt_target *target, const char *text,
                                          const char *pipeline) {
    struct dt_mlir_entries entries;
    struct dt_error error;
    if (!dt_mlir_read_source(target, text, strlen(text), pipeline, &entries, test_arena(), &error))
        fail_msg("%s", error.text);
    return entries;
}

static struct dt_case *read_case(struct dt_target *target, const char *text, const char *pipeline) {
    struct dt_mlir_entry entry = read_source(target, text, pipeline).at[0];
    if (!entry.plain)
        fail_msg("%s", entry.error ? entry.error : "neither fold nor vector takes it");
    return entry.plain;
}

static void assert_outcome(struct dt_target *target, const char *text, const char *pipeline,
                           enum dt_outcome outcome) {
    struct dt_trial trial = test_try(target, read_case(target, text, pipeline));
    if (trial.verdict.outcome != outcome)
        fail_msg("%s, %s: outcome %d, %s", target->name, pipeline, trial.verdict.outcome,
                 trial.verdict.detail);
}

/* A script that runs `body` and is otherwise mlir-opt 22. */
static struct dt_target *wrapper(const char *body) {
    test_target("mlir-22");
    test_write("mock-opt",
               dt_arena_printf(test_arena(), "#!/bin/sh\n%s\nexec mlir-opt-22 \"$@\"\n", body));
    test_expect(0, "chmod +x mock-opt");
    return test_target("mlir:./mock-opt");
}

static const char every_form[] =
    "func.func @f(%x: i8, %v: vector<3xi8>, %i: index) -> (i8, vector<3xi8>, index, i1) {\n"
    "  %k = arith.constant dense<-3> : vector<3xi8>\n"
    "  %low, %high = arith.mulsi_extended %x, %x : i8\n"
    "  %sum, %carry = arith.addui_extended %v, %k : vector<3xi8>, vector<3xi1>\n"
    "  %b = vector.broadcast %high : i8 to vector<3xi8>\n"
    "  %s = arith.select %carry, %sum, %b : vector<3xi1>, vector<3xi8>\n"
    "  %j = index.casts %x : i8 to index\n"
    "  %a = affine.apply affine_map<(d0)[s0] -> ((d0 - s0 * 3) floordiv 4)>(%j)[%j]\n"
    "  %n = index.constant 5\n"
    "  %c = index.cmp ult(%i, %n)\n"
    "  %m = arith.select %c, %a, %n : index\n"
    "  return %low, %s, %m, %c : i8, vector<3xi8>, index, i1\n}\n";

static const char wide[] =
    "func.func @f(%x: i16, %v: vector<3xi16>) -> (i16, vector<3xi16>) {\n"
    "  %a = arith.muli %x, %x : i16\n  %b = arith.addi %v, %v : vector<3xi16>\n"
    "  return %a, %b : i16, vector<3xi16>\n}\n";

static const char through_i8[] = "func.func @f(%x: index) -> index {\n"
                                 "  %a = arith.index_cast %x : index to i8\n"
                                 "  %b = arith.index_cast %a : i8 to index\n"
                                 "  return %b : index\n}\n";

static void each_version_is_written_and_read(void **state) {
    struct dt_target *target = test_target(*state);
    assert_string_equal(target->name, *state);
    assert_outcome(target, every_form, "lower-affine,canonicalize", DT_AGREE);
    assert_outcome(target, wide, "arith-emulate-wide-int{widest-int-supported=8}", DT_AGREE);
    assert_outcome(target, through_i8, "canonicalize", DT_WRONG_VALUE);
}

static void output_in_the_llvm_dialect_is_judged(void **state) {
    (void)state;
    assert_outcome(test_target("mlir-22"), through_i8, "convert-arith-to-llvm", DT_AGREE);
}

static void what_cannot_run_is_unsupported(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"no-such-pass", "the tool has no pass no-such-pass"},
        {"snapshot-op-locations{filename=written}", "only if --passes names it"},
        {"canonicalize{max-iterations=x}", ""},
        {"arith-emulate-wide-int{widest-int-supported=2}", "a pass declines"},
    };
    struct dt_target *target = test_target("mlir-22");
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_answer answer = test_lower(target, read_case(target, wide, rows[i][0]));
        assert_int_equal(answer.kind, DT_ANSWER_UNSUPPORTED);
        assert_contains(answer.text, rows[i][1]);
    }
    test_expect(1, "test -e written");
}

static void a_file_is_read_part_by_part(void **state) {
    struct dt_mlir_entries entries = read_source(
        test_target(*state),
        "// CHECK: func @g(\nfunc.func private @declared()\n"
        "func.func @g(%x: i8) -> i8 { return %x : i8 }\n// -----\n"
        "func.func @g(%x: i8) -> i8 {\n %y = arith.nothing %x : i8\n}\n// -----\n"
        "module { func.func @g(%x: i8) -> i8 {\n %y = math.ctpop %x : i8\n return %y : i8 }\n"
        "func.func @h(%x: i8) -> i8 { return %x : i8 } }",
        NULL);
    assert_int_equal(entries.count, 4);
    assert_non_null(entries.at[0].plain);
    assert_contains(entries.at[1].error, "'arith.nothing' is unknown");
    assert_null(entries.at[2].plain);
    assert_string_equal(entries.at[2].any->family->name, "function");
    assert_string_equal(entries.at[3].function, "h");
    static const size_t lines[] = {3, 6, 9, 12};
    for (size_t i = 0; i < DT_COUNT(lines); i++)
        assert_int_equal(entries.at[i].line, lines[i]);
}

static void a_tool_without_func_gets_llvm_functions(void **state) {
    (void)state;
    struct dt_target *target =
        wrapper("[ \"$1\" = --help ] && { mlir-opt-22 --help | sed 's/ func,//'; exit; }");
    static const char text[] =
        "llvm.func @f(%x: i8) -> !llvm.struct<(i16, i1)> {\n"
        "  %k = llvm.mlir.constant(3 : i8) : i8\n  %a = llvm.add %x, %k overflow<nsw> : i8\n"
        "  %d = llvm.udiv exact %a, %k : i8\n  %p = llvm.icmp \"slt\" %d, %k : i8\n"
        "  %s = llvm.select %p, %a, %k : i1, i8\n  %z = llvm.zext %s : i8 to i16\n"
        "  %0 = llvm.mlir.undef : !llvm.struct<(i16, i1)>\n"
        "  %1 = llvm.insertvalue %z, %0[0] : !llvm.struct<(i16, i1)>\n"
        "  %2 = llvm.insertvalue %p, %1[1] : !llvm.struct<(i16, i1)>\n"
        "  llvm.return %2 : !llvm.struct<(i16, i1)>\n}\n";
    assert_outcome(target, text, "canonicalize", DT_AGREE);
    assert_outcome(target, text, "sccp", DT_AGREE);
    struct dt_case *indexed = read_case(test_target("mlir-22"), through_i8, NULL);
    assert_int_equal(test_lower(target, indexed).kind, DT_ANSWER_UNSUPPORTED);
}

static void a_missing_or_broken_tool_cannot_run(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"mlir-59", "mlir-59-tools"},
                                          {"mlir:./absent", "not a program"},
                                          {"mlir:false", "not built like mlir-opt"}};
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_target_options options = {.spec = rows[i][0]};
        struct dt_target *target;
        struct dt_error error;
        assert_int_equal(dt_mlir_open(&options, &target, &error), DT_TARGET_CANNOT_RUN);
        assert_contains(error.text, rows[i][1]);
    }
}

static void a_reproducer_runs_by_itself(void **state) {
    (void)state;
    struct dt_target *target = test_target("mlir-22");
    struct dt_error error;
    FILE *out = fopen("case.mlir", "w");
    assert_true(dt_mlir_write_reproducer(target, read_case(target, through_i8, NULL), out,
                                         test_arena(), &error));
    fclose(out);
    assert_contains(test_expect(0, "sed -n 's|// RUN: \\(.*\\)%%s|\\1case.mlir|p' case.mlir | sh"),
                    "return %arg0 : index");
}

/* ---- Isolating what is at fault ---- */

enum { PIECE_COUNT = 120, BAD_PIECE = 77 };

/* Returns the bad piece's failure, having checked that every other piece was answered. */
static struct dt_answer isolate(struct dt_target *target, const char *bad_text,
                                const struct dt_mlir_stage *later) {
    struct dt_mlir_piece pieces[PIECE_COUNT];
    for (size_t i = 0; i < PIECE_COUNT; i++)
        pieces[i] = (struct dt_mlir_piece){
            .text = dt_arena_printf(test_arena(), "func.func @c%zu() { return }\n", i),
            .symbol = dt_arena_printf(test_arena(), "c%zu", i),
            .pipeline = "canonicalize"};
    pieces[BAD_PIECE].text = bad_text;
    struct dt_error error;
    assert_true(dt_mlir_run_batch((struct dt_mlir_target *)target, pieces, PIECE_COUNT, later,
                                  later != NULL, test_arena(), &error));
    for (size_t i = 0; i < PIECE_COUNT; i++) {
        assert_int_equal(pieces[i].output == NULL, i == BAD_PIECE);
        assert_int_equal(pieces[i].function == NULL, later || i == BAD_PIECE);
    }
    return pieces[BAD_PIECE].failure;
}

#define FATAL_PIECE "func.func @fatal() { return }\n"

/* Works up to the function @fatal, loses its output as a real crash would, then runs `ending`. */
static struct dt_target *mock_ending(const char *ending) {
    return wrapper(
        dt_arena_printf(test_arena(),
                        "case $1 in --pass*) echo >>runs; cat >input; exec <input\n"
                        "  if grep -q @fatal input; then\n"
                        "    sed '/@fatal/,$d' input | mlir-opt-22 \"$@\" >lost; %s\n  fi\nesac",
                        ending));
}

static void a_crash_is_isolated_in_few_processes(void **state) {
    (void)state;
    struct dt_target *target = mock_ending("echo 'Assertion x failed' >&2; kill -SEGV $$");
    test_write("runs", "");
    struct dt_answer answer = isolate(target, FATAL_PIECE, NULL);
    assert_string_equal(answer.cause, "died");
    assert_contains(answer.text, "SIGSEGV: Assertion x failed");
    assert_string_equal(test_expect(0, "wc -l <runs"), "3\n");
}

static void a_hang_is_a_time_out(void **state) {
    (void)state;
    struct dt_target *target = mock_ending("sleep 600");
    target->options.timeout_seconds = 0;
    struct dt_mlir_piece piece = {FATAL_PIECE, "fatal", "canonicalize"};
    struct dt_error error;
    assert_true(dt_mlir_run_batch((struct dt_mlir_target *)target, &piece, 1, NULL, 0, test_arena(),
                                  &error));
    assert_int_equal(piece.failure.kind, DT_ANSWER_TIMED_OUT);
}

static void errors_are_told_apart(void **state) {
    (void)state;
    struct dt_target *target = test_target("mlir-19");
    assert_int_equal(isolate(target, "func.func @bad() { no.such }\n", NULL).kind,
                     DT_ANSWER_UNSUPPORTED);
    assert_int_equal(isolate(target, "func.func @bad() -> i8 { return }\n", NULL).kind,
                     DT_ANSWER_REFUSED);
    /* MLIR 19 folds these two casts to %x, which has the wrong type. */
    struct dt_answer answer =
        isolate(target,
                "func.func @bad(%x: i16) -> bf16 {\n %a = arith.bitcast %x : i16 to f16\n"
                " %b = arith.bitcast %a : f16 to bf16\n return %b : bf16 }\n",
                NULL);
    assert_int_equal(answer.kind, DT_ANSWER_CRASHED);
    assert_string_equal(answer.cause, "verifier");
}

static void a_later_stage_is_searched_too(void **state) {
    (void)state;
    const char *const arguments[] = {
        "sh", "-c", "if grep -q fatal; then echo 'error: no' >&2; exit 1; fi", NULL};
    struct dt_answer answer =
        isolate(test_target("mlir-22"), FATAL_PIECE, &(struct dt_mlir_stage){arguments});
    assert_int_equal(answer.kind, DT_ANSWER_REFUSED);
    assert_string_equal(answer.text, "no");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_version_is_written_and_read, "mlir-16"),
        cmocka_unit_test_prestate(each_version_is_written_and_read, "mlir-19"),
        cmocka_unit_test_prestate(each_version_is_written_and_read, "mlir-22"),
        cmocka_unit_test_prestate(a_file_is_read_part_by_part, "mlir-16"),
        cmocka_unit_test_prestate(a_file_is_read_part_by_part, "mlir-22"),
        cmocka_unit_test(output_in_the_llvm_dialect_is_judged),
        cmocka_unit_test(what_cannot_run_is_unsupported),
        cmocka_unit_test(a_tool_without_func_gets_llvm_functions),
        cmocka_unit_test(a_missing_or_broken_tool_cannot_run),
        cmocka_unit_test(a_reproducer_runs_by_itself),
        cmocka_unit_test(a_crash_is_isolated_in_few_processes),
        cmocka_unit_test(a_hang_is_a_time_out),
        cmocka_unit_test(errors_are_told_apart),
        cmocka_unit_test(a_later_stage_is_searched_too),
    };
    return cmocka_run_group_tests(tests, test_fresh_folder, NULL);
}
