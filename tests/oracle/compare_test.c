#include "fuzz/choices.h"
#include "oracle/compare.h"
#include "tests/support/support.h"

enum { SPAN = 24, FIRST = 2, END = 22 };

static int64_t draw_source(struct dt_choices *choices, int64_t destination) {
    if (dt_chance(choices, 1, 12)) return DT_SOURCE_ZERO;
    return destination + (dt_chance(choices, 1, 12) ? 101 : 100);
}

static void draw_comparison(struct dt_choices *choices, struct dt_comparison *c) {
    c->gaps_are_free = dt_chance(choices, 1, 2);
    for (int64_t at = dt_between(choices, FIRST, 5); at < END - 6;) {
        const int64_t length = dt_between(choices, 1, 6);
        dt_runs_add(&c->expected, at, draw_source(choices, at), length);
        at += length + (dt_chance(choices, 1, 3) ? 2 : 0);
    }
    for (size_t i = c->expected.count; i-- > 0;) {
        const struct dt_run *run = &c->expected.at[i];
        if (dt_chance(choices, 9, 10))
            dt_runs_add(&c->actual, run->destination, run->source, run->length);
    }
    for (int64_t extra = dt_between(choices, 0, 2); extra > 0; extra--) {
        const int64_t at = dt_between(choices, 0, SPAN - 5), length = dt_between(choices, 1, 5);
        dt_runs_add(&c->actual, at, draw_source(choices, at), length);
    }
}

/* What dt_compare promises, a byte at a time. */
static bool is_wrong(const struct dt_comparison *c, int64_t at) {
    const int64_t wanted = dt_runs_source(&c->expected, at);
    for (size_t i = 0; i < c->actual.count; i++) {
        const struct dt_run *run = &c->actual.at[i];
        if (at < run->destination || at >= run->destination + run->length) continue;
        if (at < FIRST || at >= END) return true;
        if (wanted == DT_SOURCE_UNTOUCHED ? !c->gaps_are_free : dt_run_source(run, at) != wanted)
            return true;
    }
    return wanted != DT_SOURCE_UNTOUCHED && dt_runs_source(&c->actual, at) == DT_SOURCE_UNTOUCHED;
}

static void finds_the_lowest_wrong_byte(void **state) {
    (void)state;
    const struct dt_case *any = test_case("{'family':'tdm','type':'i8','tile':[1]}");
    struct dt_arena arena = {0};
    size_t agreed = 0;
    for (uint64_t number = 0; number < 20000; number++) {
        dt_arena_reset(&arena);
        struct dt_choices choices = dt_choices_seeded(1, number);
        struct dt_comparison c = {.expected = {&arena},
                                  .actual = {&arena},
                                  .first = FIRST,
                                  .end = END,
                                  .place = "byte",
                                  .source_place = "byte"};
        draw_comparison(&choices, &c);
        int64_t wrong = 0;
        while (wrong < SPAN && !is_wrong(&c, wrong))
            wrong++;
        struct dt_trial trial = {.any = any, .arena = &arena};
        assert_int_equal(dt_compare(&trial, &c) ? SPAN : c.first_wrong, wrong);
        agreed += wrong == SPAN;
    }
    dt_arena_free(&arena);
    assert_in_range(agreed, 2000, 18000);
}

static void writes_to_one_place_are_sorted_by_source(void **state) {
    (void)state;
    struct dt_run at[] = {{8, 5, 1}, {0, 100, 1}, {0, DT_SOURCE_ZERO, 1}, {4, 7, 1}, {0, 50, 1}};
    const struct dt_run sorted[] = {
        {0, DT_SOURCE_ZERO, 1}, {0, 50, 1}, {0, 100, 1}, {4, 7, 1}, {8, 5, 1}};
    dt_runs_sort(&(struct dt_runs){test_arena(), at, DT_COUNT(at), DT_COUNT(at)});
    assert_memory_equal(at, sorted, sizeof at);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_lowest_wrong_byte),
                                       cmocka_unit_test(writes_to_one_place_are_sorted_by_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
