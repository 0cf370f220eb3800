/* A program that gives its descriptors' ids is run by following NEXT. */
#include "tests/oracle/rulings.h"

#define TWELVE "'type':'i32','tile_kind':'shim','elements':12"
#define LAST(base) "{'BASE':" #base ",'LENGTH':4}"
#define THEN(base, next) "{'BASE':" #base ",'LENGTH':4,'USE_NEXT':1,'NEXT':" #next "}"
#define CHAIN(a, b, c, keys) PROGRAM_OF("'descriptors':[" a "," b "," c "]" keys)

static void the_stream_follows_next(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {TWELVE, CHAIN(THEN(0, 0), THEN(4, 1), LAST(8), ",'ids':[15,0,1]"), "agree"},
        {TWELVE, CHAIN(LAST(8), THEN(0, 7), THEN(4, 2), ",'ids':[2,5,7],'first':5"), "agree"},
        {TWELVE, CHAIN(THEN(0, 2), LAST(4), THEN(8, 1), ",'ids':[0,1,2]"),
         "wrong-value wrong-data"},
        {TWELVE, CHAIN(THEN(0, 2), THEN(4, 2), LAST(8), ",'ids':[0,1,2]"),
         "wrong-value wrong-data"},
        {TWELVE, CHAIN(THEN(0, 2), THEN(4, 2), LAST(8), ""), "agree"},
        {TWELVE, CHAIN(THEN(0, 1), LAST(4), LAST(8), ",'ids':[0,1,2]"), "wrong-value missing-data"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 2), LAST(8), ",'ids':[0,1,2],'first':1"),
         "wrong-value wrong-data"},
        {TWELVE ",'len':8", CHAIN(THEN(0, 1), LAST(4), "{'VALID':0}", ",'ids':[0,1,2]"), "agree"},
    };
    CHECK_RULINGS("dma", rulings);
}

static void ids_exist_and_a_later_descriptor_replaces_an_earlier(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {TWELVE, CHAIN(THEN(0, 15), THEN(4, 0), LAST(8), ",'ids':[14,15,16]"), "undefined L18"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 0), LAST(8), ",'ids':[0,1,0]"),
         "wrong-value wrong-data"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 2), LAST(8), ",'ids':[0,1,2],'first':3"),
         "undefined valid"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 2), LAST(8), ",'ids':[0,1]"), "crash nonsense"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 2), LAST(8), ",'first':0"), "crash nonsense"},
    };
    CHECK_RULINGS("dma", rulings);
}

static void the_chain_ends_in_the_cases_next(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {TWELVE ",'next_bd':9",
         CHAIN(THEN(8, 9), THEN(0, 2), THEN(4, 0), ",'ids':[0,1,2],'first':1"), "agree"},
        {TWELVE ",'next_bd':0", CHAIN(THEN(0, 1), THEN(4, 2), THEN(8, 0), ",'ids':[0,1,2]"),
         "agree"},
        {TWELVE, CHAIN(THEN(0, 1), THEN(4, 2), THEN(8, 0), ",'ids':[0,1,2]"),
         "wrong-value next descriptor"},
    };
    CHECK_RULINGS("dma", rulings);
    const char *looped = CHAIN(THEN(8, 1), THEN(0, 2), THEN(4, 0), ",'ids':[0,1,2],'first':1");
    assert_contains(judge_keys("dma", TWELVE, looped).verdict.detail, "descriptor 0 has [1]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stream_follows_next),
        cmocka_unit_test(ids_exist_and_a_later_descriptor_replaces_an_earlier),
        cmocka_unit_test(the_chain_ends_in_the_cases_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
