#include "core/case.h"
#include "core/draft.h"
#include "core/families/vector.h"
#include "fuzz/generator.h"
#include "lowering/mlir/mlir.h"
#include "lowering/mlir/source.h"
#include "oracle/judge/vector_run.h"
#include "tests/support/support.h"

#include <string.h>

static const char *const versions[] = {"mlir-19", "mlir-22"};

#define PADDED                                                                  \
    "{'op':'argument','type':'tensor<?2xf16>'},{'op':'argument','type':'f16'}," \
    "{'op':'tensor.pad','of':[0,1],'low':[0],'high':['?1'],'type':'tensor<3xf16>'}"
#define TRANSPOSED(element)                               \
    "{'op':'argument','type':'vector<2x3x" element ">'}," \
    "{'op':'vector.transpose','of':[0],'permutation':[1,0],'type':'vector<3x2x" element ">'}"

static struct dt_case *case_of(const char *passes, const char *ops) {
    return test_case(
        dt_arena_printf(test_arena(), "{'family':'vector','passes':'%s','ops':[%s]}", passes, ops));
}

static struct dt_verdict judge(const struct dt_case *any, const struct dt_answer *answer) {
    return dt_judge(any, answer, &(struct dt_terms){0}, test_arena()).verdict;
}

/* With no pass to rewrite it, every generated case must come back meaning the same. */
static void generated_cases_are_valid_mlir_and_read_back(void **state) {
    (void)state;
    enum { COUNT = 600 };
    for (size_t version = 0; version < DT_COUNT(versions); version++) {
        struct dt_target *target = test_target(versions[version]);
        struct dt_scope scope = target->scope;
        scope.of[DT_FAMILY_vector].pipeline = "cse";
        const struct dt_case *cases[COUNT];
        struct dt_answer answers[COUNT];
        for (uint64_t n = 0; n < COUNT; n++) {
            struct dt_choices choices = dt_choices_seeded(1, n);
            cases[n] = dt_generate(&dt_vector_family, &choices, &scope, test_arena());
        }
        struct dt_error error;
        assert_true(target->lower(target, cases, COUNT, answers, test_arena(), &error));
        size_t unknown_masks = 0;
        for (size_t n = 0; n < COUNT; n++) {
            const struct dt_verdict verdict = judge(cases[n], &answers[n]);
            if (strstr(verdict.detail, "both merges and splits")) continue;
            if (strcmp(verdict.cause, "a mask that is not known") == 0) {
                unknown_masks++;
                continue;
            }
            if (verdict.outcome != DT_AGREE) fail_msg("case %zu: %s", n, verdict.detail);
            assert_null(((const struct dt_vector_program *)answers[n].program)->mlir);
        }
        assert_in_range(unknown_masks, 0, COUNT / 100);
    }
}

static void what_cannot_be_read_back_is_run(void **state) {
    (void)state;
    static const struct {
        const char *passes, *ops;
        size_t runs;
    } rows[] = {
        {"transform-interpreter{entry-point=vectorize_pad}", PADDED, 0},
        {"one-shot-bufferize", PADDED, 1},
        {"convert-vector-to-llvm", TRANSPOSED("i4"), 1},
        {"transform-interpreter{entry-point=vectorize_pad},convert-vector-to-llvm", PADDED, 1},
    };
    for (size_t version = 0; version < DT_COUNT(versions); version++)
        for (size_t i = 0; i < DT_COUNT(rows); i++) {
            const struct dt_case *any = case_of(rows[i].passes, rows[i].ops);
            const struct dt_answer answer = test_lower(test_target(versions[version]), any);
            const struct dt_verdict verdict = judge(any, &answer);
            if (verdict.outcome != DT_AGREE)
                fail_msg("%s, row %zu: %s", versions[version], i, verdict.detail);
            const struct dt_answer printed = dt_vector_answer_as_runs(any, answer, test_arena());
            assert_int_equal(((const struct dt_vector_program *)printed.program)->runs.count,
                             rows[i].runs);
            assert_int_equal(judge(any, &printed).outcome, DT_AGREE);
        }
}

static void a_run_shows_one_misplaced_bit(void **state) {
    (void)state;
    const struct dt_answer transposed =
        test_lower(test_target("mlir-22"), case_of("convert-vector-to-llvm", TRANSPOSED("i1")));
    const struct dt_case *reshaped = case_of(
        "convert-vector-to-llvm", "{'op':'argument','type':'vector<2x3xi1>'},"
                                  "{'op':'vector.shape_cast','of':[0],'type':'vector<3x2xi1>'}");
    assert_string_equal(judge(reshaped, &transposed).detail,
                        "when run, result[0,1] is %0[1,0], and should be %0[0,1]");
}

static void a_reproducer_reads_back_as_its_case(void **state) {
    (void)state;
    struct dt_target *target = test_target("mlir-22");
    const struct dt_case *any = case_of("canonicalize", PADDED);
    struct dt_draft draft;
    struct dt_error error;
    FILE *out = dt_draft_open(&draft);
    assert_true(dt_mlir_write_reproducer(target, any, out, test_arena(), &error));
    const char *text = dt_draft_close(&draft, test_arena());
    assert_contains(text, "// RUN: mlir-opt");
    assert_contains(text, "tensor.pad %0 low[0] high[%i0]");
    struct dt_mlir_entries entries;
    assert_true(
        dt_mlir_read_source(target, text, draft.bytes, NULL, &entries, test_arena(), &error));
    assert_int_equal(entries.count, 1);
    json_t *read = dt_case_write(entries.at[0].plain), *written = dt_case_write(any);
    assert_true(json_equal(read, written));
    json_decref(read);
    json_decref(written);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_cases_are_valid_mlir_and_read_back),
        cmocka_unit_test(what_cannot_be_read_back_is_run),
        cmocka_unit_test(a_run_shows_one_misplaced_bit),
        cmocka_unit_test(a_reproducer_reads_back_as_its_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
