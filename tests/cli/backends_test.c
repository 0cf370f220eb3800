/* Answers in the forms that real back ends give: each agrees, and is caught with a bug planted. */
#include "tests/support/shell.h"

#include <string.h>

struct row {
    const char *any, *answer, *verdict;
};

static const char *judge(const char *any, const char *answer, const char *options) {
    test_write("case", test_json(any));
    test_write("answer", test_json(answer));
    return test_shell("difftest run case --answers answer %s", options).output;
}

static void expect_rows(const struct row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *line = test_last_json(judge(rows[i].any, rows[i].answer, "--json"));
        const char *verdict = test_text(line, "verdict");
        if (strcmp(verdict, rows[i].verdict) != 0)
            fail_msg("row %zu is %s, not %s: %s", i, verdict, rows[i].verdict,
                     test_text(line, "detail"));
    }
}

/* iree-amd-aie's control code: an outer dimension becomes a repeat, and the address a patch. */
#define SHIM(outer_stride)                                                                      \
    "{'family':'dma','tile_kind':'shim','type':'i32','address':4096,'elements':64,'offset':16," \
    "'dims':[[3," #outer_stride "],[2,8],[4,1]]}"
#define CONTROL(fields, repeat, patch)                                       \
    "{'program':{'descriptors':[{'LENGTH':8,'D0_WRAP':4,'D1_WRAP':2," fields \
    "}],'repeat':" #repeat ",'patch':" #patch "}}"

static void control_code_with_repeat_and_patch(void **state) {
    (void)state;
    static const struct row rows[] = {
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':2,'ITER_STEP':15", 3, 4160), "agree"},
        {SHIM(16), CONTROL("'D1_STEP':8,'ITER_WRAP':2,'ITER_STEP':15", 3, 4160), "wrong-value"},
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':1,'ITER_STEP':15", 3, 4160), "wrong-value"},
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':2,'ITER_STEP':15", 2, 4160), "wrong-value"},
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':2,'ITER_STEP':15", 3, 4112), "wrong-value"},
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':2,'ITER_STEP':15", 3, 64), "out-of-bounds"},
        {SHIM(16), CONTROL("'D1_STEP':7,'ITER_WRAP':66,'ITER_STEP':15", 3, 4160), "undefined"},
        {SHIM(0), CONTROL("'D1_STEP':7", 3, 4160), "agree"},
        {SHIM(0), CONTROL("'D1_STEP':7,'ITER_WRAP':2", 3, 4160), "accepted-illegal"},
        {SHIM(0), CONTROL("'D1_STEP':7", 4, 4160), "accepted-illegal"},
        {SHIM(0), "{'refused':'a stride of 0'}", "refused"},
    };
    expect_rows(rows, DT_COUNT(rows));
}

#define ROW_OF_8(more) "{'family':'tdm','type':'f16','tile':[2,8],'pad':4" more "}"
#define TDM(sizes, fields)                                                           \
    "{'program':{" sizes                                                             \
    ",'descriptors':[{'count':1,'type':2,'data_size':1,'tile_dim0':8,'tile_dim1':2," \
    "'tensor_dim0':8,'tensor_dim1':2,'tensor_dim0_stride':8" fields "}]}}"
#define PADDED(fields) TDM("'lds_bytes':40,'pad':4,'pad_every':16", ",'pad_enable':true" fields)
#define UNPADDED TDM("'lds_bytes':32", "")

static void named_fields_stand_for_words(void **state) {
    (void)state;
    static const struct row rows[] = {
        {ROW_OF_8(""), PADDED(",'pad_interval':1"), "agree"},
        {ROW_OF_8(""), PADDED(",'pad_interval':1,'pad_amount':1"), "wrong-value"},
        {ROW_OF_8(""), PADDED(",'pad_interval':9"), "undefined"},
        {ROW_OF_8(""), PADDED(",'pad_intreval':1"), "crash"},
    };
    expect_rows(rows, DT_COUNT(rows));
}

#define REFUSED "{'refused':'unknown at compile time'}"
#define GATHER(divisor)                                                                   \
    "{'family':'gather','type':'f16','tile':[32,16],'shape':[32,64],'dynamic':{'shape':[" \
    "null," #divisor "]}}"
#define SPLAT(divisor) "{'family':'splat','type':'f32','view':32,'dynamic':{'count':" #divisor "}}"
#define BLOCK(stride, divisor)                                          \
    "{'family':'block','type':'f16','shape':[8,32],'strides':[" #stride \
    ",1],'tile':[8,16],'dynamic':{'strides':[" #divisor ",null]}}"
#define LOAD(pitch)                                                        \
    "{'program':{'loads':[{'base':0,'width':64,'height':8,'pitch':" #pitch \
    ",'element_bytes':2,'tile_width':16,'tile_height':8}]}}"

static void a_dynamic_value_excuses_a_fall_back_but_no_wrong_program(void **state) {
    (void)state;
    static const struct row rows[] = {
        {ROW_OF_8(""), UNPADDED, "wasteful"},
        {ROW_OF_8(",'dynamic':{'tile':[null,1]}"), UNPADDED, "agree"},
        {ROW_OF_8(",'dynamic':{'strides':[null,1]}"), REFUSED, "refused"},
        {GATHER(null), REFUSED, "refused-legal"},
        {GATHER(16), REFUSED, "refused-legal"},
        {GATHER(1), REFUSED, "refused"},
        {SPLAT(null), REFUSED, "refused-legal"},
        {SPLAT(1), REFUSED, "refused"},
        {BLOCK(32, null), REFUSED, "refused-legal"},
        {BLOCK(32, 1), REFUSED, "refused"},
        {BLOCK(32, 1), LOAD(64), "agree"},
        {BLOCK(48, 1), LOAD(64), "wrong-value"},
        {BLOCK(33, 1), LOAD(66), "unsupported"},
        {BLOCK(33, null), LOAD(66), "accepted-illegal"},
    };
    expect_rows(rows, DT_COUNT(rows));
}

#define LONG_STREAM "{'family':'dma','type':'i32','elements':4,'len':8,'dims':[[2,1],[2,1]]}"
#define STREAM(base) \
    "{'program':{'descriptors':[{'BASE':" #base ",'LENGTH':8,'D0_WRAP':2,'D1_WRAP':2}]}}"

static void a_waiver_lets_only_its_rule_through_and_is_counted(void **state) {
    (void)state;
    assert_contains(judge(LONG_STREAM, STREAM(131072), ""), "1 accepted-illegal");
    assert_contains(judge(LONG_STREAM, STREAM(131072), "--waive dma.L16"), "1 accepted-illegal");
    const char *waived = judge(LONG_STREAM, STREAM(131072), "--waive dma.L17");
    assert_contains(waived, "1 agree");
    assert_contains(waived, " 1  dma.L17");
    assert_null(strstr(judge(LONG_STREAM, STREAM(131073), "--waive dma.L17"), "agree"));
    test_expect(2, "difftest run case --waive dma.L99");
}

static void a_campaign_counts_what_each_waiver_let_through(void **state) {
    (void)state;
    static const char fuzz[] = "difftest fuzz --target fault:gather-01 --seed 1 --cases 300 --json";
    const json_t *found = json_object_get(test_last_json(test_expect(1, "%s", fuzz)), "verdicts");
    const json_t *waived = json_object_get(
        test_last_json(test_shell("%s --waive gather.allocation", fuzz).output), "waived");
    const json_int_t wasteful = test_number(found, "wasteful");
    assert_true(wasteful > 0);
    assert_int_equal(test_number(waived, "gather.allocation"), wasteful);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(control_code_with_repeat_and_patch),
        FRESH_TEST(named_fields_stand_for_words),
        FRESH_TEST(a_dynamic_value_excuses_a_fall_back_but_no_wrong_program),
        FRESH_TEST(a_waiver_lets_only_its_rule_through_and_is_counted),
        FRESH_TEST(a_campaign_counts_what_each_waiver_let_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
