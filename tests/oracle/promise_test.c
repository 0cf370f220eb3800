/* Answers that are right from any target, but that the engine promises to better. */
#include "lowering/engine/engine.h"
#include "tests/oracle/rulings.h"

#define BLOCK "'family':'block','type':'f16','shape':[40,64],"
#define GATHER "'family':'gather','type':'i8','device':{'lanes':1,'lane_bytes':[4,16]},"
#define LOAD(at, source) "{'lds_address':" #at ",'sources':[" #source "]}"
#define LOADS(bytes, pitch, width, loads)                                        \
    "{'program':{'lds_bytes':" #bytes ",'pitch':" #pitch ",'lane_bytes':" #width \
    ",'loads':[" loads "]}}"
#define IN_ORDER LOAD(0, 0) "," LOAD(4, 4) "," LOAD(8, 8) "," LOAD(12, 12)

static void a_promise_is_held_only_against_who_makes_it(void **state) {
    (void)state;
    static const struct {
        const char *keys, *answer, *cause; /* of the finding under the promise, if there is one */
    } rows[] = {
        {BLOCK "'tile':[64,48]", REFUSAL, "refused"},
        {BLOCK "'tile':[8,16],'strides':[0,1]", REFUSAL, "refused"},
        {BLOCK "'tile':[8,16],'dynamic':{'strides':[8,null]}", REFUSAL, "refused"},
        {BLOCK "'tile':[8,16],'dynamic':{'strides':[4,null]}", REFUSAL, NULL},
        {"'family':'block','type':'i8','shape':[64,8],'strides':[1,64],'tile':[8,8]", REFUSAL,
         NULL},
        {"'family':'tdm','type':'i8','tile':[8],'waves':2,'dynamic':{'tile':[2]}", REFUSAL,
         "refused"},
        {"'family':'tdm','type':'i8','tile':[8],'waves':4,'dynamic':{'tile':[2]}", REFUSAL, NULL},
        {BLOCK "'tile':[8,16]",
         "{'program':{'loads':[{'base':0,'width':128,'height':40,'pitch':128,'element_bytes':2,"
         "'tile_width':16,'tile_height':16,'at':[0,0]}]}}",
         "one-load"},
        {GATHER "'tile':[16]", LOADS(16, 16, 4, IN_ORDER), "best-width"},
        {GATHER "'tile':[2,8]", LOADS(16, 8, 4, IN_ORDER), NULL},
        {GATHER "'tile':[2,8],'swizzle':true", LOADS(16, 8, 4, IN_ORDER), "swizzle-kept"},
        {GATHER "'tile':[2,8],'threads':2,'wave_tile':8", LOADS(16, 8, 4, IN_ORDER), "wave-tile"},
        {GATHER "'tile':[2,8],'threads':2,'wave_tile':16", LOADS(16, 8, 4, IN_ORDER), NULL},
    };
    const struct dt_terms anyones = {0}, engines = {.fold_depth = DT_ENGINE_FOLD_DEPTH};
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = test_case(dt_arena_printf(test_arena(), "{%s}", rows[i].keys));
        const struct dt_answer answer = test_answer(any, rows[i].answer);
        const struct dt_verdict free = dt_judge(any, &answer, &anyones, test_arena()).verdict;
        const struct dt_verdict bound = dt_judge(any, &answer, &engines, test_arena()).verdict;
        assert_int_equal(dt_class_of(free.outcome), DT_CLASS_PASS);
        assert_int_equal(dt_class_of(bound.outcome),
                         rows[i].cause ? DT_CLASS_MISSED : DT_CLASS_PASS);
        if (rows[i].cause) assert_string_equal(bound.cause, rows[i].cause);
    }
}

static void the_engine_may_decline_only_what_an_answer_cannot_hold(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        enum dt_outcome outcome;
    } rows[] = {
        {BLOCK "'tile':[8,16]", DT_REFUSED_LEGAL},
        {BLOCK "'tile':[128,128]", DT_REFUSED_LEGAL},
        {BLOCK "'tile':[129,128]", DT_UNSUPPORTED},
        {GATHER "'tile':[16]", DT_REFUSED_LEGAL},
    };
    const struct dt_terms anyones = {0}, engines = {.fold_depth = DT_ENGINE_FOLD_DEPTH};
    const struct dt_answer answer = dt_unsupported("no");
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_case *any = test_case(dt_arena_printf(test_arena(), "{%s}", rows[i].keys));
        assert_int_equal(dt_judge(any, &answer, &anyones, test_arena()).verdict.outcome,
                         DT_UNSUPPORTED);
        assert_int_equal(dt_judge(any, &answer, &engines, test_arena()).verdict.outcome,
                         rows[i].outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_promise_is_held_only_against_who_makes_it),
        cmocka_unit_test(the_engine_may_decline_only_what_an_answer_cannot_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
