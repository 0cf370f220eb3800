#include "core/families/splat.h"

#include "tests/support/support.h"

static struct dt_answer answer_to(const char *keys) {
    return test_lower(test_target("engine"), test_case(test_case_json("splat", keys)));
}

#define HAND_OVER(lanes) "{'op':'send'},{'op':'receive','lanes':" #lanes "}"
#define FOUR_SPREAD_OVER_32 \
    "{'op':'shuffle','indices':[0,1,2,3],'repeat':8}," HAND_OVER(32) ",{'op':'spread','lanes':4}"

static void programs_are_the_known_operations(void **state) {
    (void)state;
    static const struct {
        const char *keys, *operations;
    } rows[] = {
        {"'device':'sample-groups','type':'f16'",
         "{'op':'load','lanes':1,'access':[2,2]},{'op':'shuffle','indices':[0],'repeat':64}"
         "," HAND_OVER(64)},
        {"'device':'sample-groups','type':'f32','view':32",
         "{'op':'load','lanes':2,'access':[8,8]},{'op':'shuffle','indices':[0,1],'repeat':16}"
         "," HAND_OVER(32) ",{'op':'spread','lanes':4}"},
        {"'device':'fp32-splat','type':'f32','view':32,'start':1",
         "{'op':'load','start':1,'lanes':4,'access':[16,2]}," FOUR_SPREAD_OVER_32},
        {"'device':'fp32-splat','type':'f32','view':32,'start':28,'read':'memref'",
         "{'op':'load','start':28,'lanes':4,'access':[16,2]}," FOUR_SPREAD_OVER_32},
        {"'device':{'base':'spyre','accesses':[[16,8],[16,2],[16,4]]},'type':'f32','view':4",
         "{'op':'load','lanes':4,'access':[16,2]}," FOUR_SPREAD_OVER_32},
        {"'device':{'base':'spyre','accesses':[]},'type':'f32','start':3,'stride':2,'count':2",
         "{'op':'load','start':6,'stride':2,'lanes':2},{'op':'shuffle','indices':[0,1],'repeat':16}"
         "," HAND_OVER(32)},
        {"'type':'f16','mode':'zero_pad_back','count':2,'lanes':8",
         "{'op':'load','lanes':2},{'op':'pad','indices':[0,1,-1,-1,-1,-1,-1,-1]}," HAND_OVER(8)},
        {"'type':'f16','mode':'zero_pad_front','count':2,'lanes':4",
         "{'op':'load','lanes':2},{'op':'pad','indices':[-1,-1,0,1]}," HAND_OVER(4)},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_answer answer = answer_to(rows[i].keys);
        const char *text =
            dt_arena_printf(test_arena(), "{'program':{'operations':[%s]}}", rows[i].operations);
        json_t *wanted = json_loads(test_json(text), 0, NULL);
        json_t *got = dt_answer_write(&dt_splat_family, &answer);
        if (!json_equal(got, wanted)) fail_msg("%s: got %s", rows[i].keys, json_dumps(got, 0));
        json_decref(wanted);
        json_decref(got);
    }
}

static void refusals_name_their_rule(void **state) {
    (void)state;
    static const struct {
        const char *keys, *why;
    } rows[] = {
        {"'type':'f16','device':{'base':'spyre','splat':false}",
         "requires the load unit to declare splat"},
        {"'type':'f16','mode':'zero_pad_back','device':{'base':'spyre','zero_pad':false}",
         "zero_pad"},
        {"'type':'f16','dynamic':{'count':1}", "requires static source sizes"},
        {"'type':'f16','count':65", "must not exceed destination"},
        {"'type':'f16','count':3", "must be divisible"},
        {"'type':'f16','lanes':65", "one vector"},
        {"'type':'f16','view':4,'start':4", "within the source view"},
        {"'type':'f16','view':4,'start':-1", "within the source view"},
        {"'type':'f32','view':32,'count':2", "requires one source element"},
        {"'type':'f32','view':32,'lanes':30", "incompatible splat load width"},
        {"'type':'i32','view':32,'device':'fp32-splat'", "incompatible splat load width"},
        {"'type':'f32','view':32,'device':{'base':'spyre','sub_simd_lanes':{'f32':2}}",
         "incompatible splat load width"},
        {"'type':'f32','view':32,'stride':2", "contiguous innermost source dimension"},
        {"'type':'f32','view':32,'start':29", "within the source view"},
        {"'type':'f32','view':32,'dynamic':{'start':1}", "within the source view"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_answer answer = answer_to(rows[i].keys);
        if (answer.kind != DT_ANSWER_REFUSED) fail_msg("not refused: %s", rows[i].keys);
        assert_contains(answer.text, rows[i].why);
    }
}

static void the_feature_test_holds_every_key_against_the_device(void **state) {
    (void)state;
    static const struct {
        const char *provided, *required;
        bool passes;
    } rows[] = {
        {"'sub_simd_lanes':{}", "'sub_simd_lanes':{}", true},
        {"'sub_simd_lanes':{}", "'sub_simd_lanes':{'f16':2}", false},
        {"'sub_simd_lanes':{'f16':1}", "'sub_simd_lanes':{'f16':2}", false},
        {"'sub_simd_lanes':{'f16':2}", "'sub_simd_lanes':{'f16':2}", true},
        {"'sub_simd_lanes':{'f16':4}", "'sub_simd_lanes':{'f16':2}", true},
        {"'lanes':{'f16':64}", "'lanes':{'f16':64}", true},
        {"'lanes':{'f16':64}", "'lanes':{'f16':65}", false},
        {"'accesses':[[8,4]]", "'accesses':[[4,8]]", true},
        {"'accesses':[[8,8]]", "'accesses':[[8,1]]", false},
        {"'word_size':2", "'word_size':2", true},
        {"'word_size':2", "'word_size':1", false},
        {"'splat':true", "'splat':true,'zero_pad':true", true},
        {"'splat':false", "'splat':true", false},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const char *keys = dt_arena_printf(
            test_arena(),
            "'type':'f16','mode':'zero_pad_back','device':{'base':'spyre',%s},'requires':{%s}",
            rows[i].provided, rows[i].required);
        if (answer_to(keys).kind != (rows[i].passes ? DT_ANSWER_PROGRAM : DT_ANSWER_REFUSED))
            fail_msg("%s", keys);
    }
}

static void a_device_with_no_base_has_only_the_features_that_it_lists(void **state) {
    (void)state;
    const struct dt_answer answer =
        answer_to("'type':'f16','device':{'splat':true,'lanes':{'f16':64}},"
                  "'requires':{'sub_simd_lanes':{'f16':2}}");
    assert_int_equal(answer.kind, DT_ANSWER_REFUSED);
    assert_contains(answer.text, "sub_simd_lanes");
}

static void ill_formed_devices_name_the_key(void **state) {
    (void)state;
    static const struct {
        const char *keys, *named;
    } rows[] = {
        {"'type':'f16','device':{'sub_simd_lanes':8}", "sub_simd_lanes: must be a map"},
        {"'type':'f16','device':{'sub_simd_lanes':{'f16':true}}", "sub_simd_lanes: f16"},
        {"'type':'f16','device':{'lanes':{'f16':1,'F16':2}}", "twice"},
        {"'type':'f16','device':{'word_size':0}", "word_size"},
        {"'type':'f16','device':{'accesses':[[8,0]]}", "accesses"},
        {"'type':'i8'", "lanes"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        assert_contains(test_case_error(test_case_json("splat", rows[i].keys)), rows[i].named);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_the_known_operations),
        cmocka_unit_test(refusals_name_their_rule),
        cmocka_unit_test(the_feature_test_holds_every_key_against_the_device),
        cmocka_unit_test(a_device_with_no_base_has_only_the_features_that_it_lists),
        cmocka_unit_test(ill_formed_devices_name_the_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
