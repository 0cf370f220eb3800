#include "tests/oracle/rulings.h"

/* A wave of two lanes keeps the programs short. */
#define TINY "'device':{'lanes':2,'lane_bytes':[1,4,12,16],'lds_bytes':64},"
#define BYTES TINY "'type':'i8',"
#define LOAD(at, a, b) "{'lds_address':" #at ",'sources':[" #a "," #b "]}"
#define LAID(bytes, pitch, width, swizzle, loads)                                \
    "{'program':{'lds_bytes':" #bytes ",'pitch':" #pitch ",'lane_bytes':" #width \
    ",'swizzle':" swizzle ",'loads':[" loads "]}}"
#define PROGRAM(bytes, pitch, width, loads) LAID(bytes, pitch, width, "null", loads)
#define SWIZZLED(phases, loads) LAID(16, 8, 4, "{'unit':4,'phases':" #phases "}", loads)

static void lanes_write_their_slots(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {BYTES "'tile':[8]", PROGRAM(8, 8, 4, LOAD(0, 0, 4)), "agree"},
        {BYTES "'tile':[8]", PROGRAM(8, 8, 4, LOAD(0, 4, 0)), "wrong-value wrong-data"},
        {BYTES "'tile':[8]", PROGRAM(8, 8, 4, LOAD(0, 0, 8)), "out-of-bounds read-outside"},
        {BYTES "'tile':[8]", PROGRAM(8, 8, 8, LOAD(0, 0, 0)), "undefined width"},
        {BYTES "'tile':[8]",
         "{'program':{'lds_bytes':8,'pitch':8,'lane_bytes':4,'loads':[{'lds_address':0,'sources':["
         "0]}]}}",
         "crash nonsense"},
        {BYTES "'tile':[8],'shape':[4]", PROGRAM(8, 8, 4, LOAD(0, 0, null)), "agree"},
        {BYTES "'tile':[8],'shape':[6]", PROGRAM(8, 8, 4, LOAD(0, 0, 4)), "accepted-illegal bound"},
        {BYTES "'tile':[24]", PROGRAM(32, 24, 12, LOAD(0, 0, 12)), "wrong-value missing-data"},
        {BYTES "'tile':[2,12],'pad':4", PROGRAM(32, 16, 12, LOAD(0, 0, 12)), "agree"},
        {BYTES "'tile':[2,1],'pad':3", PROGRAM(8, 4, 1, LOAD(0, 0, 1)), "agree"},
        {BYTES "'tile':[2]", PROGRAM(8, 2, 1, LOAD(0, 0, 1)), "accepted-illegal row"},
        {TINY "'type':'i4','tile':[2,8]", PROGRAM(8, 8, 4, LOAD(0, 0, 4)), "agree"},
        {TINY "'type':'i4','tile':[2,8],'shape':[4,8]", PROGRAM(8, 8, 4, LOAD(0, 0, 8)),
         "wrong-value wrong-data"},
    };
    CHECK_RULINGS("gather", rulings);
}

static void layout_and_waste_are_judged(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {BYTES "'tile':[4]", PROGRAM(8, 4, 4, LOAD(0, 0, 0)), "agree"},
        {BYTES "'tile':[4]", PROGRAM(4, 4, 4, LOAD(0, 0, 0)), "out-of-bounds write-outside"},
        {BYTES "'tile':[8]", PROGRAM(9, 8, 4, LOAD(0, 0, 4)), "wasteful allocation"},
        {BYTES "'tile':[8]", PROGRAM(65, 8, 4, LOAD(0, 0, 4)), "out-of-bounds lds"},
        {BYTES "'tile':[16]", PROGRAM(32, 16, 16, LOAD(0, 0, 0)), "agree"},
        {BYTES "'tile':[2,8],'pad':4", PROGRAM(24, 12, 4, LOAD(0, 0, 4) "," LOAD(12, 8, 12)),
         "agree"},
        {BYTES "'tile':[2,8],'pad':4", PROGRAM(16, 8, 4, LOAD(0, 0, 4) "," LOAD(8, 8, 12)),
         "wasteful pad-kept"},
        {BYTES "'tile':[2,8],'pad':4", PROGRAM(32, 16, 4, LOAD(0, 0, 4) "," LOAD(16, 8, 12)),
         "wrong-value pad-as-asked"},
        {BYTES "'tile':[2,8],'pad':28", PROGRAM(16, 8, 4, LOAD(0, 0, 4) "," LOAD(8, 8, 12)),
         "agree"},
        {BYTES "'tile':[2,8],'swizzle':true", SWIZZLED(2, LOAD(0, 0, 4) "," LOAD(8, 12, 8)),
         "agree"},
        {BYTES "'tile':[2,8],'swizzle':true", SWIZZLED(2, LOAD(0, 0, 4) "," LOAD(8, 8, 12)),
         "wrong-value wrong-data"},
        {BYTES "'tile':[2,8]", SWIZZLED(2, LOAD(0, 0, 4) "," LOAD(8, 12, 8)),
         "wrong-value swizzle-as-asked"},
        {BYTES "'tile':[4,8],'swizzle':true", SWIZZLED(8, LOAD(0, 0, 4)),
         "wrong-value swizzle-in-row"},
    };
    CHECK_RULINGS("gather", rulings);
}

#define PHASED(keys, loads) LAID(32, 8, 4, "{'unit':4,'phases':2" keys "}", loads)
#define BY_PAIRS LOAD(0, 0, 4) "," LOAD(8, 8, 12) "," LOAD(16, 20, 16) "," LOAD(24, 28, 24)
#define BY_MATRIX                                                                 \
    LOAD(0, 0, 4)                                                                 \
    "," LOAD(8, 12, 8) "," LOAD(16, 16, 20) "," LOAD(24, 24, 28) "," LOAD(32, 36, \
                                                                          32) "," LOAD(40, 40, 44)

static void a_phase_may_span_rows_or_restart(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {BYTES "'tile':[4,8],'swizzle':true", PHASED(",'rows_per_phase':2", BY_PAIRS), "agree"},
        {BYTES "'tile':[4,8],'swizzle':true", PHASED("", BY_PAIRS), "wrong-value wrong-data"},
        {BYTES "'tile':[4,8]", PHASED(",'rows_per_phase':2", BY_PAIRS),
         "wrong-value swizzle-as-asked"},
        {BYTES "'tile':[2,3,8],'swizzle':true",
         LAID(48, 8, 4, "{'unit':4,'phases':2,'restarts':true}", BY_MATRIX), "agree"},
        {BYTES "'tile':[2,3,8],'swizzle':true", LAID(48, 8, 4, "{'unit':4,'phases':2}", BY_MATRIX),
         "wrong-value wrong-data"},
        {BYTES "'tile':[2,1,8]",
         LAID(16, 8, 4, "{'unit':4,'phases':2,'restarts':true}", LOAD(0, 0, 4) "," LOAD(8, 8, 12)),
         "agree"},
    };
    CHECK_RULINGS("gather", rulings);
}

static void limits_are_judged_on_both_sides(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'f16','tile':[32,16],'threads':256,'shape':[64,64]", REFUSAL, LEGAL},
        {"'type':'f16','tile':[32,16],'threads':256,'shape':[64,63]", REFUSAL, "refused bound"},
        {"'type':'f16','tile':[32,16],'threads':256,'shape':[64,64],'dynamic':{'shape':[null,1]}",
         REFUSAL, MAY_REFUSE},
        {"'type':'f16','tile':[32,16],'threads':256,'shape':[64,64],'dynamic':{'shape':[null,2]}",
         REFUSAL, LEGAL},
        {"'type':'f16','tile':[32,16],'threads':256,'origin':[0,2]", REFUSAL, LEGAL},
        {"'type':'f16','tile':[32,16],'threads':256,'origin':[0,1]", REFUSAL, "refused origin"},
        {"'type':'f16','tile':[32,16],'threads':256,'strides':[32,2]", REFUSAL,
         "refused inner-stride"},
        {"'type':'i64','tile':[2]", REFUSAL, LEGAL},
        {"'type':'i64','tile':[2],'device':'gfx942'", REFUSAL, "refused element"},
        {"'type':'i8','tile':[6]", REFUSAL, "refused row"},
        {"'type':'i4','tile':[2,8],'strides':[9,1]", REFUSAL, "refused packing"},
        {"'type':'i8','tile':[163840]", REFUSAL, LEGAL},
        {"'type':'i8','tile':[163844]", REFUSAL, "refused lds"},
    };
    CHECK_RULINGS("gather", rulings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_write_their_slots),
        cmocka_unit_test(layout_and_waste_are_judged),
        cmocka_unit_test(a_phase_may_span_rows_or_restart),
        cmocka_unit_test(limits_are_judged_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
