#include "tests/oracle/rulings.h"

#define PROGRAM(operations) "{'program':{'operations':[" operations "]}}"
#define LOAD(start, lanes, size, alignment) \
    "{'op':'load','start':" #start ",'lanes':" #lanes ",'access':[" #size "," #alignment "]},"
#define SHUFFLE(indices, repeat) "{'op':'shuffle','indices':[" indices "],'repeat':" #repeat "},"
#define PAD(indices) "{'op':'load','lanes':2},{'op':'pad','indices':[" indices "]},"
#define PASS(lanes) "{'op':'send'},{'op':'receive','lanes':" #lanes "}"
#define SPREAD(lanes) ",{'op':'spread','lanes':" #lanes "}"

#define F32 "'type':'f32','view':32"
#define WIDENED(start) LOAD(start, 4, 16, 2) SHUFFLE("0,1,2,3", 8) PASS(32)
#define F16 "'type':'f16','view':32"
#define SINGLE(indices) LOAD(0, 1, 2, 2) SHUFFLE(indices, 64) PASS(64)
#define PAIR F16 ",'count':2,'lanes':4,'mode':"

static void programs_are_judged_by_their_lanes(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {F16, PROGRAM(SINGLE("0")), "agree"},
        {F32, PROGRAM(WIDENED(0) SPREAD(4)), "agree"},
        {F32 ",'start':28", PROGRAM(WIDENED(28) SPREAD(4)), "agree"},
        {F32 ",'start':29", PROGRAM(WIDENED(29) SPREAD(4)), "accepted-illegal R9"},
        {F32 ",'stride':2", PROGRAM(WIDENED(0) SPREAD(4)), "accepted-illegal R8"},
        {F32 ",'device':'sample-groups'",
         PROGRAM(LOAD(0, 2, 8, 8) SHUFFLE("0,1", 16) PASS(32) SPREAD(4)), "agree"},
        {F32, PROGRAM(WIDENED(0)), "wrong-value wrong-data"},
        {F32, PROGRAM(WIDENED(0) SPREAD(8)), "undefined R10"},
        {F32, PROGRAM(WIDENED(0) SPREAD(0)), "undefined R10"},
        {F32, PROGRAM(LOAD(0, 1, 16, 2) SHUFFLE("0", 32) PASS(32)), "undefined access"},
        {F32, PROGRAM(LOAD(0, 1, 4, 2) SHUFFLE("0", 32) PASS(32)), "undefined access"},
        {F16, PROGRAM(SINGLE("1")), "undefined indices"},
        {F16, PROGRAM(SINGLE("0,0")), "undefined R5"},
        {F16, PROGRAM(SINGLE("0") ",{'op':'send'}"), "undefined fifo"},
        {F16, PROGRAM("{'op':'receive','lanes':64}"), "undefined fifo"},
        {F16 ",'start':1,'device':{'base':'spyre','accesses':[[2,2],[2,4]]}",
         PROGRAM(LOAD(1, 1, 2, 2) SHUFFLE("0", 64) PASS(64)), "agree"},
        {F16 ",'start':1,'device':{'base':'spyre','accesses':[[2,2],[2,4]]}",
         PROGRAM(LOAD(1, 1, 2, 4) SHUFFLE("0", 64) PASS(64)), "undefined alignment"},
        {PAIR "'zero_pad_back'", PROGRAM(PAD("0,1,-1,-1") PASS(4)), "agree"},
        {PAIR "'zero_pad_front'", PROGRAM(PAD("-1,-1,0,1") PASS(4)), "agree"},
        {PAIR "'zero_pad_front'", PROGRAM(PAD("0,1,-1,-1") PASS(4)), "wrong-value wrong-data"},
        {F16 ",'device':{'base':'spyre','splat':false}", PROGRAM(SINGLE("0")),
         "accepted-illegal R1"},
        {F16 ",'requires':{'sub_simd_lanes':{'f16':9}}", PROGRAM(SINGLE("0")),
         "accepted-illegal requires"},
    };
    CHECK_RULINGS("splat", rulings);
}

static void limits_are_judged_on_both_sides(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f32','view':32,'start':28", REFUSAL, LEGAL},
        {"'type':'f32','view':32,'start':29", REFUSAL, "refused R9"},
        {"'type':'f32','view':32,'start':-1", REFUSAL, "refused R9"},
        {"'type':'f32','view':32,'count':4", REFUSAL, LEGAL},
        {"'type':'f32','view':32,'count':3", REFUSAL, "refused R3"},
        {"'type':'f32','view':32,'count':2", REFUSAL, "refused R6"},
        {"'type':'f32','view':32,'lanes':36", REFUSAL, "refused R5"},
        {"'type':'f32','view':32,'lanes':6", REFUSAL, "refused R7"},
        {"'type':'f32','view':32,'device':{'base':'spyre','sub_simd_lanes':{'f32':2}}", REFUSAL,
         "refused R7"},
        {"'type':'f32','view':32,'mode':'zero_pad_back','device':{'base':'spyre','zero_pad':false}",
         REFUSAL, "refused zero-pad"},
        {"'type':'f32','view':32,'dynamic':{'count':1}", REFUSAL, MAY_REFUSE},
        {"'type':'f32','view':32,'start':32,'dynamic':{'start':1}", REFUSAL, NOT_JUDGED},
        {"'type':'f16','device':{'base':'spyre','sub_simd_lanes':{}},'requires':{'sub_simd_lanes':{"
         "}}",
         REFUSAL, LEGAL},
        {"'type':'f16','device':{'base':'spyre','sub_simd_lanes':{}},'requires':{'sub_simd_lanes':{"
         "'f16':2}}",
         REFUSAL, "refused requires"},
        {"'type':'f16','requires':{'sub_simd_lanes':{'f16':8}}", REFUSAL, LEGAL},
        {"'type':'f16','requires':{'lanes':{'f16':65}}", REFUSAL, "refused requires"},
        {"'type':'f16','requires':{'word_size':2}", REFUSAL, "refused requires"},
        {"'type':'f16','view':4,'device':{'base':'spyre','accesses':[[8,4]]},'requires':{'accesses'"
         ":[[4,8]]}",
         REFUSAL, LEGAL},
        {"'type':'f16','view':4,'device':{'base':'spyre','accesses':[[8,8]]},'requires':{'accesses'"
         ":[[8,1]]}",
         REFUSAL, "refused requires"},
    };
    CHECK_RULINGS("splat", rulings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_are_judged_by_their_lanes),
        cmocka_unit_test(limits_are_judged_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
