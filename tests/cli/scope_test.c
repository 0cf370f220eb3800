/* --scope: generator and shrinker stay inside what a target takes. */
#include "tests/support/shell.h"

#include <stdlib.h>

#define XPU                                                                                        \
    "{'name':'xpu','families':['block'],'devices':['bmg'],'types':['f16'],'keys':{"                \
    "'tile':{'min':8,'max':256,'power_of_two':true},'address':{'multiple':16},'offset':{'max':0}}" \
    "}"

enum { CASES = 300 };

static const json_t *cases_in(const char *scope, const char *family) {
    test_write("scope", test_json(scope));
    const json_t *cases = test_json_lines(test_expect(
        0, "difftest gen --scope scope --family %s --seed 1 --cases %d", family, CASES));
    assert_int_equal(json_array_size(cases), CASES);
    return cases;
}

static const json_t *key_of(const json_t *cases, size_t i, const char *key) {
    return json_object_get(json_array_get(cases, i), key);
}

static int64_t number(const json_t *json) {
    return json_is_string(json) ? strtoll(json_string_value(json), NULL, 0)
                                : json_integer_value(json);
}

static void expect_inside_xpu(const json_t *any) {
    assert_string_equal(test_text(any, "device"), "bmg");
    assert_string_equal(test_text(any, "type"), "f16");
    assert_int_equal(number(json_object_get(any, "address")) % 16, 0);
    assert_int_equal(number(json_object_get(any, "offset")), 0);
    for (size_t axis = 0; axis < 2; axis++) {
        const int64_t size = number(json_array_get(json_object_get(any, "tile"), axis));
        assert_in_range(size, 8, 256);
        assert_int_equal(size & (size - 1), 0);
    }
}

static void expect_mostly_legal(const char *path) {
    const json_t *summary = test_last_json(
        test_expect(0, "difftest fuzz --json --seed 1 --cases 1000 --scope %s", path));
    assert_in_range(number(json_object_get(json_object_get(summary, "verdicts"), "agree")), 600,
                    950);
}

static void generated_cases_stay_inside_and_are_mostly_legal(void **state) {
    (void)state;
    const json_t *cases = cases_in(XPU, "block");
    for (size_t i = 0; i < CASES; i++)
        expect_inside_xpu(json_array_get(cases, i));
    expect_mostly_legal("scope");
    expect_mostly_legal("\"$SOURCE/examples/exec/wave.scope.json\"");
    expect_mostly_legal("\"$SOURCE/examples/exec/iree-amd-aie.scope.json\"");
    expect_mostly_legal("\"$SOURCE/examples/exec/triton-xpu.scope.json\"");
}

static void shrunk_cases_stay_inside_and_findings_take_the_scopes_name(void **state) {
    (void)state;
    test_write("scope", test_json(XPU));
    test_expect(1, "difftest fuzz --scope scope --seed 1 --cases 20 --target 'exec:sed -u "
                   "s/.*/{\\\"crashed\\\":\\\"no\\\"}/'");
    const json_t *finding = test_last_json(test_expect(0, "difftest list --json"));
    assert_string_equal(test_text(finding, "target"), "xpu");
    const json_t *shrunk = json_object_get(finding, "case");
    expect_inside_xpu(shrunk);
    assert_true(json_equal(json_object_get(shrunk, "tile"), test_last_json("[8,8]")));
}

static void a_derived_key_follows_the_keys_that_a_scope_moves(void **state) {
    (void)state;
    test_write("scope", test_json("{'families':['dma'],'keys':{'pads':null,'dims':{'max':64}}}"));
    const char *refusals = test_expect(0, "difftest gen --scope scope --family dma --seed 1 "
                                          "--cases 300 | difftest lower - | grep -c len");
    assert_in_range(strtol(refusals, NULL, 10), 1, 30);
}

static void lists_keep_their_length_and_their_grid(void **state) {
    (void)state;
    const json_t *cases =
        cases_in("{'keys':{'origin':{'multiple_of':'tile','below':'shape'},"
                 "'shape':{'min':1},'tile':{'min':1,'min_entries':2,'max_entries':2}}}",
                 "tdm");
    size_t moved = 0;
    for (size_t i = 0; i < CASES; i++) {
        assert_int_equal(json_array_size(key_of(cases, i, "tile")), 2);
        for (size_t axis = 0; axis < 2; axis++) {
            const int64_t origin = number(json_array_get(key_of(cases, i, "origin"), axis));
            assert_int_equal(origin % number(json_array_get(key_of(cases, i, "tile"), axis)), 0);
            assert_true(origin < number(json_array_get(key_of(cases, i, "shape"), axis)));
            moved += origin != 0;
        }
    }
    assert_true(moved > CASES / 10);
}

static void choices_and_defaults_are_kept(void **state) {
    (void)state;
    const json_t *cases = cases_in("{'keys':{'tile_kind':['shim'],'locks':null}}", "dma");
    for (size_t i = 0; i < CASES; i++) {
        assert_string_equal(json_string_value(key_of(cases, i, "tile_kind")), "shim");
        assert_true(json_is_null(key_of(cases, i, "locks")));
    }
    cases = cases_in("{'keys':{'passes':null}}", "fold");
    for (size_t i = 0; i < CASES; i++)
        assert_string_equal(json_string_value(key_of(cases, i, "passes")), "canonicalize");
}

static void dynamic_values_can_be_demanded_or_kept_out(void **state) {
    (void)state;
    static const char *const families[] = {"tdm", "gather", "splat", "block"};
    for (size_t id = 0; id < DT_COUNT(families); id++) {
        const json_t *with = cases_in("{'keys':{'dynamic':true}}", families[id]);
        const json_t *without = cases_in("{'keys':{'dynamic':null}}", families[id]);
        for (size_t i = 0; i < CASES; i++) {
            assert_non_null(key_of(with, i, "dynamic"));
            assert_null(key_of(without, i, "dynamic"));
        }
    }
}

static void options_narrow_a_scope_and_never_widen_it(void **state) {
    (void)state;
    test_write("scope", test_json(XPU));
    assert_string_equal(test_expect(0, "difftest gen --scope scope --family block --device pvc,bmg "
                                       "--seed 1 --cases 50 | grep -c bmg"),
                        "50\n");
    test_expect(2, "difftest fuzz --scope scope --device pvc --cases 1");
    test_expect(125, "difftest fuzz --scope scope --family tdm --cases 1");
}

static void a_bad_scope_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *scope, *cause;
    } rows[] = {
        {"{'familes':['tdm']}", "families"},
        {"{'families':[]}", "one or more"},
        {"{'devices':['bgm']}", "bgm"},
        {"{'name':'a/b'}", "letters, digits"},
        {"{'keys':{'tiel':null}}", "tile"},
        {"{'keys':{'tile':null}}", "has no default"},
        {"{'keys':{'type':['i8']}}", "cannot be bounded"},
        {"{'keys':{'layout':['plane']}}", "plain"},
        {"{'keys':{'tile':{'or_default':true}}}", "has no default"},
        {"{'checks_dynamic':1}", "true or false"},
        {"{'keys':{'dynamic':false}}", "null or true"},
        {"{'keys':{'tile':{'min':9,'max':8}}}", "allow no number"},
        {"{'keys':{'tile':{'min':9,'max':15,'power_of_two':true}}}", "allow no number"},
        {"{'keys':{'waves':{'min':0,'max':0}}}", "allow no number"},
        {"{'keys':{'tile':{'multiple':0}}}", "at least 1"},
        {"{'keys':{'tile':{'min_entries':3,'max_entries':2}}}", "above max_entries"},
        {"{'keys':{'pad':{'max_entries':2}}}", "is no list"},
        {"{'keys':{'origin':{'multiple_of':'pad'}}}", "multiple_of"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_write("scope", test_json(rows[i].scope));
        const struct test_result result = test_shell("difftest fuzz --scope scope --cases 1");
        assert_int_equal(result.status, 2);
        assert_contains(result.errors, rows[i].cause);
    }
}

static void a_default_may_be_allowed_beside_bounds(void **state) {
    (void)state;
    for (int or_default = 0; or_default < 2; or_default++) {
        const json_t *cases =
            cases_in(or_default ? "{'keys':{'pad':{'power_of_two':true,'or_default':true}}}"
                                : "{'keys':{'pad':{'power_of_two':true}}}",
                     "tdm");
        size_t unpadded = 0;
        for (size_t i = 0; i < CASES; i++) {
            const int64_t pad = number(key_of(cases, i, "pad"));
            assert_int_equal(pad & (pad - 1), 0);
            unpadded += pad == 0;
        }
        assert_in_range(unpadded, or_default * CASES / 4, or_default * CASES * 3 / 4);
    }
}

static void a_target_may_answer_for_dynamic_values(void **state) {
    (void)state;
    test_write("scope", test_json("{'checks_dynamic':true}"));
    test_write(
        "case.json",
        test_json("{'family':'block','device':'bmg','type':'i32','shape':[7,13],'tile':[2,16],"
                  "'dynamic':{'shape':[1,1],'strides':[1,null]}}"));
    test_write("answers",
               test_json("{'program':{'loads':[{'base':0,'width':52,'height':7,'pitch':52,"
                         "'element_bytes':4,'tile_width':16,'tile_height':2}]}}\n"));
    assert_contains(test_shell("difftest run case.json --answers answers").output, "1 unsupported");
    const char *id = test_text(
        json_array_get(
            test_json_lines(test_expect(
                1, "difftest run case.json --answers answers --scope scope --db db --json")),
            0),
        "id");
    const char *shown = test_expect(0, "difftest show %s --db db", id);
    assert_contains(shown, "accepted-illegal");
    assert_int_equal(test_count(shown, "otherwise"), 0);
}

static void checked_values_are_generated_past_the_limits(void **state) {
    (void)state;
    test_write("scope", test_json("{'checks_dynamic':true}"));
    test_expect(0, "difftest fuzz --scope scope --family tdm,gather,splat,block --seed 1 --cases "
                   "8000 --jobs 1");
    test_expect(0, "difftest gen --scope scope --family block --seed 1 --cases 1000 | "
                   "jq -c 'del(.checks_dynamic)' > cases.jsonl");
    assert_contains(test_shell("difftest run cases.jsonl | tail").output,
                    "a dynamic value is outside");
}

static void a_compilers_legal_refusals_take_one_line(void **state) {
    (void)state;
    static const char fuzz[] =
        "difftest fuzz --family tdm --seed 1 --cases 20 --jobs 1 --min-judged 0 "
        "--target 'exec:sh refuse'";
    test_write("refuse", "while read -r _; do echo '{\"refused\":\"no\"}'; done\n");
    const char *folded = test_expect(0, "%s", fuzz);
    assert_contains(folded, " of the refused; --fail-on missed");
    assert_contains(folded, " 20           0           0\n");
    assert_int_equal(test_count(folded, "refused-legal"), 1);
    const char *listed = test_expect(1, "%s --fail-on missed", fuzz);
    assert_contains(listed, "tdm exec refused-legal");
    assert_int_equal(test_count(listed, "of the refused"), 0);
}

static void a_scope_that_no_case_fits_is_an_error(void **state) {
    (void)state;
    test_write("scope", test_json("{'families':['block'],'keys':{'tile':{'min_entries':3}}}"));
    test_expect(125, "difftest fuzz --scope scope --cases 10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(generated_cases_stay_inside_and_are_mostly_legal),
        FRESH_TEST(shrunk_cases_stay_inside_and_findings_take_the_scopes_name),
        FRESH_TEST(a_derived_key_follows_the_keys_that_a_scope_moves),
        FRESH_TEST(lists_keep_their_length_and_their_grid),
        FRESH_TEST(choices_and_defaults_are_kept),
        FRESH_TEST(dynamic_values_can_be_demanded_or_kept_out),
        FRESH_TEST(a_default_may_be_allowed_beside_bounds),
        FRESH_TEST(a_target_may_answer_for_dynamic_values),
        FRESH_TEST(checked_values_are_generated_past_the_limits),
        FRESH_TEST(a_compilers_legal_refusals_take_one_line),
        FRESH_TEST(options_narrow_a_scope_and_never_widen_it),
        FRESH_TEST(a_bad_scope_is_refused_with_its_cause),
        FRESH_TEST(a_scope_that_no_case_fits_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
