/* The tdm, gather and block adapters. The corpus holds their verdicts; these are their operands. */
#include "core/draft.h"
#include "core/families/block.h"
#include "core/families/gather.h"
#include "core/families/tdm.h"
#include "fuzz/series.h"
#include "lowering/mlir/mlir.h"
#include "tests/support/shell.h"

#include <string.h>

#define TDM_CASE                                                                                 \
    "{'family':'tdm','type':'f16','shape':[56,56],'strides':[64,1],'origin':[49,32],'tile':[16," \
    "32],"                                                                                       \
    "'pad':8,'global_address':'0x1234567000','lds_address':1152"
#define AT_RUN_TIME ",'dynamic':{'shape':[1,null]}"
#define GATHER_CASE                                                                                \
    "{'family':'gather','type':'f16','shape':[9,64],'strides':[96,1],'origin':[3,0],'tile':[8,64]" \
    "}"
#define BLOCK_CASE                                                                                \
    "{'family':'block','type':'f16','shape':[40,64],'strides':[96,1],'address':4096,'offset':32," \
    "'origin':[24,16],'tile':[8,16]}"

static struct dt_target *mlir(void) {
    static struct dt_target *target;
    if (target == NULL) target = test_target("mlir-22");
    return target;
}

static const void *program_of(const char *json) {
    return test_program(test_lower(mlir(), test_case(json)));
}

static void both_tdm_routes_give_the_known_words(void **state) {
    (void)state;
    static const uint32_t words[20] = {1,        0x480,   0x345688c0, 0x80000012, 0x2d10000,
                                       0x180000, 0x70000, 0x200000,   0x10,       0x40};
    static const char *const cases[] = {TDM_CASE "}", TDM_CASE AT_RUN_TIME "}"};
    for (size_t i = 0; i < DT_COUNT(cases); i++) {
        const struct dt_tdm_program *program = program_of(cases[i]);
        assert_int_equal(program->lds_bytes, 1152);
        assert_int_equal(program->descriptors.count, 1);
        assert_memory_equal(program->descriptors.at[0].words, words, sizeof words);
    }
}

static void compiling_for_the_host_leaves_no_file(void **state) {
    (void)state;
    const char *folder = test_expect(0, "mkdir temporary && printf %%s \"$PWD/temporary\"");
    struct dt_target *target = test_target("mlir-22");
    setenv("TMPDIR", folder, 1);
    const struct dt_answer answer = test_lower(target, test_case(TDM_CASE AT_RUN_TIME "}"));
    unsetenv("TMPDIR");
    assert_int_equal(answer.kind, DT_ANSWER_PROGRAM);
    assert_string_equal(test_expect(0, "ls -A temporary"), "");
}

/* Where tile_dim3 cannot matter, MLIR 22 is right on both routes, and the adapter adds no fault. */
static void generated_tdm_cases_of_low_rank_agree(void **state) {
    (void)state;
    enum { DRAWN = 600 };
    struct dt_scope scope = mlir()->scope;
    struct dt_error error;
    assert_true(dt_scope_keep_families(&scope, "tdm", &error));
    const struct dt_series series = dt_series_seeded(&scope, 1);
    const struct dt_case *cases[DRAWN];
    struct dt_answer answers[DRAWN];
    size_t count = 0;
    for (uint64_t n = 0; n < DRAWN; n++) {
        const struct dt_case *any = dt_series_case(&series, n * 101, test_arena());
        if (any && ((const struct dt_tdm_case *)any)->window.tile.count <= 2 &&
            dt_tdm_oracle.legality(any, test_arena()).broken == 0)
            cases[count++] = any;
    }
    assert_true(mlir()->lower(mlir(), cases, count, answers, test_arena(), &error));
    size_t agreed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct dt_verdict verdict =
            dt_judge(cases[i], &answers[i], &(struct dt_terms){0}, test_arena()).verdict;
        if (dt_is_finding(verdict.outcome)) fail_msg("%s", verdict.detail);
        agreed += verdict.outcome == DT_AGREE;
    }
    assert_true(agreed >= 100);
}

static void gather_addresses_come_from_mlir_and_masks_from_the_plan(void **state) {
    (void)state;
    const struct dt_gather_program *program = program_of(GATHER_CASE);
    assert_int_equal(program->lane_bytes, 16);
    assert_int_equal(program->loads.count, 1);
    assert_int_equal(program->loads.at[0].sources.at[0], 576);
    assert_int_equal(program->loads.at[0].sources.at[47], 1648);
    assert_int_equal(program->loads.at[0].sources.at[48], DT_NONE);
}

static void block_operands_are_read_back(void **state) {
    (void)state;
    const struct dt_block_program *program = program_of(BLOCK_CASE);
    assert_int_equal(program->loads.count, 1);
    const struct dt_block_load *load = program->loads.at;
    const int64_t got[] = {load->base,        load->width, load->height,        load->pitch,
                           load->x,           load->y,     load->element_bytes, load->tile_width,
                           load->tile_height, load->blocks};
    const int64_t want[] = {4160, 128, 40, 192, 16, 24, 2, 16, 8, 1};
    assert_memory_equal(got, want, sizeof want);
}

static void what_mlir_cannot_be_asked_is_unsupported(void **state) {
    (void)state;
    static const char *const cases[] = {
        "{'family':'tdm','device':{'max_tile':8},'type':'i8','tile':[16]}",
        "{'family':'tdm','type':'i8','tile':[65536],'dynamic':{'shape':[1]}}",
        "{'family':'block','device':{'max_height':8},'type':'f16','shape':[40,64],'tile':[8,16]}",
        "{'family':'block','type':'f16','shape':[40,64],'tile':[8,16],'padding':'nan'}",
        "{'family':'block','type':'f32','shape':[40,64],'tile':[1,8]}",
    };
    for (size_t i = 0; i < DT_COUNT(cases); i++)
        assert_int_equal(test_lower(mlir(), test_case(cases[i])).kind, DT_ANSWER_UNSUPPORTED);
}

static void each_reproducer_runs_by_its_own_line(void **state) {
    (void)state;
    static const struct {
        const char *json, *load;
    } rows[] = {
        {TDM_CASE "}", "rocdl.tensor.load.to.lds"},
        {TDM_CASE AT_RUN_TIME "}", "rocdl.tensor.load.to.lds"},
        {GATHER_CASE, "rocdl.load.to.lds"},
        {BLOCK_CASE, "xevm.blockload2d"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_target *target = mlir();
        struct dt_draft draft;
        struct dt_error error;
        FILE *out = dt_draft_open(&draft);
        assert_true(
            dt_mlir_write_reproducer(target, test_case(rows[i].json), out, test_arena(), &error));
        test_write("load.mlir", dt_draft_close(&draft, test_arena()));
        assert_contains(test_expect(0, "sed -n '1s|// RUN: ||; 1s|%%s|load.mlir|p' load.mlir | sh"),
                        rows[i].load);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_tdm_routes_give_the_known_words),
        FRESH_TEST(compiling_for_the_host_leaves_no_file),
        cmocka_unit_test(generated_tdm_cases_of_low_rank_agree),
        cmocka_unit_test(gather_addresses_come_from_mlir_and_masks_from_the_plan),
        cmocka_unit_test(block_operands_are_read_back),
        cmocka_unit_test(what_mlir_cannot_be_asked_is_unsupported),
        cmocka_unit_test(each_reproducer_runs_by_its_own_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
