/* docs/schemas against what difftest prints and reads. */
#include "core/file.h"
#include "tests/support/shell.h"

#define VALIDATE "/usr/bin/python3 \"$SOURCE/tests/cli/validate.py\""

/* A validator that reads no line prints nothing, so the count is checked too. */
static void expect_all(const char *word, const char *schema, const char *file) {
    const char *lines = test_expect(0, "echo $(wc -l < %s) %s", file, word);
    assert_string_equal(test_expect(0, "echo $(" VALIDATE " '%s' < %s | uniq -c)", schema, file),
                        lines);
}

static void generated_cases_and_the_engines_answers_are_valid(void **state) {
    (void)state;
    test_expect(0, "for family in tdm gather splat dma block fold vector; do "
                   "difftest gen --family $family --seed 1 --cases 40; done > cases; "
                   "difftest lower cases | awk 'length < 20000' > answers");
    expect_all("valid", "case.json", "cases");
    expect_all("valid", "answer.json", "answers");
}

static void tritons_answers_are_valid(void **state) {
    (void)state;
    test_triton_python();
    test_expect(
        0,
        "cat \"$SOURCE\"/corpus/kernel/triton.jsonl \"$SOURCE\"/corpus/tdm/triton.jsonl > cases; "
        "difftest lower cases --target \"triton:$TRITON_PYTHON\" > answers");
    expect_all("valid", "case.json", "cases");
    expect_all("valid", "answer.json", "answers");
}

static void the_corpus_and_the_example_scopes_are_valid(void **state) {
    (void)state;
    test_expect(0, "cat \"$SOURCE\"/corpus/*/faults.jsonl > cases; "
                   "for scope in \"$SOURCE\"/examples/exec/*.scope.json; do "
                   "tr -d '\\n' < \"$scope\"; echo; done > scopes");
    expect_all("valid", "case.json", "cases");
    expect_all("valid", "scope.json", "scopes");
}

static void expect_keys(const json_t *schema, const char *name, const struct dt_record *record,
                        size_t others) {
    const json_t *form = json_object_get(json_object_get(schema, "$defs"), name);
    if (json_object_get(form, "anyOf")) form = json_array_get(json_object_get(form, "anyOf"), 1);
    const json_t *properties = json_object_get(form, "properties");
    for (size_t i = 0; i < record->count; i++)
        if (json_object_get(properties, record->fields[i].name) == NULL)
            fail_msg("the schema of %s lacks %s", name, record->fields[i].name);
    assert_int_equal(json_object_size(properties), record->count + others);
}

static void the_schemas_have_exactly_the_keys_that_are_read(void **state) {
    (void)state;
    enum { CASE_LABELS = 3, DEVICE_LABELS = 3 }; /* family, note, expect; family, name, base */
    struct dt_error error;
    json_t *cases = dt_file_json(DT_SOURCE_FOLDER "/docs/schemas/case.json", &error);
    json_t *answers = dt_file_json(DT_SOURCE_FOLDER "/docs/schemas/answer.json", &error);
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_family *family = dt_families[id];
        expect_keys(cases, family->name, &family->case_record, CASE_LABELS);
        expect_keys(answers, family->name, &family->program_record, id == DT_FAMILY_kernel);
        if (family->device_count > 0 && id != DT_FAMILY_kernel)
            expect_keys(cases, dt_arena_printf(test_arena(), "%s_device", family->name),
                        &family->device_record, DEVICE_LABELS);
    }
    json_decref(cases);
    json_decref(answers);
}

static void wrong_cases_fail_both_the_schema_and_difftest(void **state) {
    (void)state;
    test_write(
        "cases",
        test_json("{'type':'i8','tile':[4]}\n"
                  "{'family':'tdm','type':'i8'}\n"
                  "{'family':'tdm','type':'i8','tile':[4],'pads':4}\n"
                  "{'family':'tdm','type':'i8','tile':[4],'device':{'lanes':64}}\n"
                  "{'family':'gather','type':'byte','tile':[4]}\n"
                  "{'family':'gather','type':'i8','tile':[4],'dynamic':{'shape':[0]}}\n"
                  "{'family':'splat','type':'f16','mode':'fill'}\n"
                  "{'family':'dma','type':'i8','locks':[1,2,3]}\n"
                  "{'family':'dma','type':'i8','address':'-4'}\n"
                  "{'family':'block','type':'i8','tile':[8,8,8]}\n"
                  "{'family':'fold','ops':[{'op':'arith.addi','type':'i8','flags':['fast']}]}\n"
                  "{'family':'vector','ops':[{'op':'vector.nothing','type':'i8'}]}\n"
                  "{'family':'kernel','ir':'','waves':3}\n"
                  "{'family':'kernel','ir':'','options':{'ir_override':'a.ll'}}\n"));
    expect_all("invalid", "case.json", "cases");
    assert_string_equal(test_expect(0, "difftest lower cases | grep -c unsupported"), "14\n");
}

static void wrong_answers_fail_both_the_schema_and_difftest(void **state) {
    (void)state;
    test_write("answers",
               test_json("{}\n[]\n{'refused':1}\n{'refused':'a','crashed':'b'}\n{'answer':'a'}\n"
                         "{'program':{'lds_bytes':4}}\n"
                         "{'program':{'lds_bytes':4,'descriptors':[['0xg']]}}\n"
                         "{'program':{'lds_bytes':4,'descriptors':[{'count':[1]}]}}\n"));
    expect_all("invalid", "answer.json", "answers");
    assert_contains(
        test_expect(
            1, "difftest gen --family tdm --seed 1 --cases 8 | difftest run - --answers answers"),
        "8 cases: 8 crash");
}

static void wrong_scopes_are_invalid(void **state) {
    (void)state;
    test_write(
        "scopes",
        test_json(
            "{'family':['tdm']}\n{'families':[]}\n{'name':'a b'}\n{'types':['half']}\n"
            "{'keys':{'tile':{'least':1}}}\n{'keys':{'tile':8}}\n{'keys':{'dynamic':false}}\n"));
    expect_all("invalid", "scope.json", "scopes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_cases_and_the_engines_answers_are_valid),
        cmocka_unit_test(tritons_answers_are_valid),
        cmocka_unit_test(the_corpus_and_the_example_scopes_are_valid),
        cmocka_unit_test(the_schemas_have_exactly_the_keys_that_are_read),
        cmocka_unit_test(wrong_cases_fail_both_the_schema_and_difftest),
        cmocka_unit_test(wrong_answers_fail_both_the_schema_and_difftest),
        cmocka_unit_test(wrong_scopes_are_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
