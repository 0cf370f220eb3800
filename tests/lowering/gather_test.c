#include "lowering/engine/gather.h"

#include "lowering/mlir/families/gather.h"
#include "tests/support/support.h"

static struct dt_answer answer_to(const char *keys) {
    return test_lower(test_target("engine"), test_case(test_case_json("gather", keys)));
}

static const struct dt_gather_program *lower(const char *keys) {
    return test_program(answer_to(keys));
}

static void plans_have_the_known_widths_and_allocations(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int64_t lane_bytes, wave_loads, pitch, lds_bytes, unit, phases;
    } rows[] = {
        {"'type':'f16','shape':[32,64],'tile':[32,16],'threads':256", 4, 4, 16, 1024, 0, 0},
        {"'type':'i8','tile':[32,128],'threads':256,'pad':8", 16, 4, 128, 4096, 0, 0},
        {"'type':'i8','tile':[32,8],'threads':256,'pad':8", 4, 4, 8, 1024, 0, 0},
        {"'type':'f16','tile':[128,64],'threads':512,'swizzle':true,'read_elements':4", 16, 16, 64,
         16384, 8, 8},
        {"'type':'f16','tile':[256,64],'threads':512,'swizzle':true,'read_elements':4", 16, 32, 64,
         32768, 8, 8},
        {"'device':'gfx942','type':'i8','tile':[256,128],'threads':512", 4, 128, 128, 32768, 0, 0},
        {"'device':'gfx942','type':'i8','tile':[256,8],'threads':512", 4, 8, 8, 2048, 0, 0},
        {"'type':'f16','tile':[5,64]", 4, 3, 64, 768, 0, 0},
        {"'type':'i4','tile':[8,64]", 4, 1, 64, 256, 0, 0},
        /* Swizzles: four chunks, six chunks, and a read wider than a load. */
        {"'type':'f16','tile':[16,32],'swizzle':true", 16, 1, 32, 1024, 8, 4},
        {"'type':'f16','tile':[32,48],'swizzle':true", 16, 3, 48, 3072, 0, 0},
        {"'type':'f16','tile':[16,32],'swizzle':true,'read_elements':16", 16, 1, 32, 1024, 16, 2},
        /* Pads: kept, not whole elements, the longest that fits, and one element more. */
        {"'type':'f32','tile':[2,64],'pad':8", 4, 2, 66, 528, 0, 0},
        {"'type':'f32','tile':[2,64],'pad':6", 4, 2, 64, 512, 0, 0},
        {"'type':'f32','tile':[2,64],'pad':81664", 4, 2, 20480, 163840, 0, 0},
        {"'type':'f32','tile':[2,64],'pad':81668", 4, 2, 64, 512, 0, 0},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_gather_program *program = lower(rows[i].keys);
        assert_int_equal(program->lane_bytes, rows[i].lane_bytes);
        assert_int_equal(program->loads.count, rows[i].wave_loads);
        assert_int_equal(program->pitch, rows[i].pitch);
        assert_int_equal(program->lds_bytes, rows[i].lds_bytes);
        assert_int_equal(program->swizzle.unit, rows[i].unit);
        assert_int_equal(program->swizzle.phases, rows[i].phases);
    }
}

static void the_swizzle_moves_sources_and_leaves_lds_addresses(void **state) {
    (void)state;
    const struct dt_gather_program *program =
        lower("'type':'i8','tile':[32,128],'threads':256,'swizzle':true");
    for (int64_t thread = 0; thread < 256; thread++) {
        const struct dt_gather_load *load = &program->loads.at[thread / 64];
        assert_int_equal(load->lds_address, thread / 64 * 1024);
        assert_int_equal(load->sources.at[thread % 64],
                         thread / 8 * 128 + ((thread % 8) ^ (thread / 8 % 8)) * 16);
    }
}

static void lanes_outside_are_masked_and_surplus_lanes_wrap(void **state) {
    (void)state;
    static const int64_t sources[] = {16, DT_NONE, DT_NONE, DT_NONE, 16, DT_NONE};
    const struct dt_gather_program *program =
        lower("'type':'f16','shape':[2,4],'strides':[6,1],'origin':[1,2],'tile':[2,4]");
    assert_memory_equal(program->loads.at[0].sources.at, sources, sizeof sources);
}

static void a_wave_tile_keeps_each_waves_loads_together(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int64_t lds_addresses[4];
    } rows[] = {
        {"'type':'f32','tile':[256,1],'threads':128", {0, 256, 512, 768}},
        {"'type':'f32','tile':[256,1],'threads':128,'wave_tile':128", {0, 512, 256, 768}},
        {"'type':'f32','tile':[256,1],'threads':128,'wave_tile':64", {0, 256, 512, 768}},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_gather_program *program = lower(rows[i].keys);
        for (size_t load = 0; load < 4; load++)
            assert_int_equal(program->loads.at[load].lds_address, rows[i].lds_addresses[load]);
    }
}

static void the_plan_gives_a_lanes_coordinates_and_mask(void **state) {
    (void)state;
    const struct dt_gather_case *gather = (const struct dt_gather_case *)test_case(
        test_case_json("gather", "'type':'f32','shape':[9,9,6],'origin':[1,2,3],'tile':[2,3,4]"));
    struct dt_gather_plan plan;
    struct dt_ints at;
    assert_null(dt_gather_make_plan(&dt_gather_right_rules, gather, &plan));
    const struct dt_gather_place place = dt_gather_lane_place(gather, &plan, 0, 0, 22);
    assert_int_equal(place.column, 2);
    assert_true(dt_gather_locate_row(&gather->window, &plan.tile, place.row, &at));
    assert_memory_equal(at.at, ((int64_t[]){2, 4}), 2 * sizeof(int64_t));
    struct dt_window shorter = gather->window;
    shorter.shape.at[1] = 4;
    assert_false(dt_gather_locate_row(&shorter, &plan.tile, place.row, &at));

    assert_true(dt_gather_source(&gather->window, &plan, place, &at));
    assert_memory_equal(at.at, ((int64_t[]){2, 4, 5}), 3 * sizeof(int64_t));
    const struct dt_gather_place past_the_row = dt_gather_lane_place(gather, &plan, 0, 0, 23);
    assert_false(dt_gather_source(&gather->window, &plan, past_the_row, &at));
}

static void refusals_name_their_cause(void **state) {
    (void)state;
    static const struct {
        const char *taken, *refused, *why;
    } rows[] = {
        {"'type':'f16','shape':[32,62],'tile':[32,16]",
         "'type':'f16','shape':[32,63],'tile':[32,16]", "width"},
        {"'type':'f16','tile':[32,16],'dynamic':{'shape':[null,2]}",
         "'type':'f16','tile':[32,16],'dynamic':{'shape':[null,1]}", "width"},
        {"'type':'f16','tile':[4],'origin':[2]", "'type':'f16','tile':[4],'origin':[1]", "width"},
        {"'type':'i64','tile':[16]", "'device':'gfx942','type':'i64','tile':[16]", "width"},
        {"'type':'i4','tile':[2,8],'strides':[10,1]", "'type':'i4','tile':[2,8],'strides':[9,1]",
         "byte"},
        {"'type':'f32','tile':[4],'strides':[1]", "'type':'f32','tile':[4],'strides':[2]",
         "innermost"},
        {"'type':'f32','tile':[4]", "'type':'f32','tile':[4],'dynamic':{'tile':[4]}", "static"},
        {"'type':'f32','tile':[40960]", "'type':'f32','tile':[40961]", "LDS"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        lower(rows[i].taken);
        const struct dt_answer answer = answer_to(rows[i].refused);
        assert_int_equal(answer.kind, DT_ANSWER_REFUSED);
        assert_contains(answer.text, rows[i].why);
    }
}

static void ill_formed_cases_name_the_key(void **state) {
    (void)state;
    assert_contains(
        test_case_error(test_case_json("gather", "'type':'i8','tile':[4],'threads':96")),
        "threads");
    assert_contains(test_case_error(test_case_json(
                        "gather", "'type':'i8','tile':[4],'device':{'lane_bytes':[8]}")),
                    "lane_bytes");
    assert_contains(test_case_error(test_case_json(
                        "gather", "'type':'i16','tile':[4],'shape':['0x4000000000000000']")),
                    "shape");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plans_have_the_known_widths_and_allocations),
        cmocka_unit_test(the_swizzle_moves_sources_and_leaves_lds_addresses),
        cmocka_unit_test(lanes_outside_are_masked_and_surplus_lanes_wrap),
        cmocka_unit_test(a_wave_tile_keeps_each_waves_loads_together),
        cmocka_unit_test(the_plan_gives_a_lanes_coordinates_and_mask),
        cmocka_unit_test(refusals_name_their_cause),
        cmocka_unit_test(ill_formed_cases_name_the_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
