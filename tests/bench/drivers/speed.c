/* Times each step of the loop in CPU seconds, and counts the elements that legal cases move. */
#include "core/case.h"
#include "fuzz/generator.h"
#include "oracle/compare.h"
#include "oracle/reference/block.h"
#include "oracle/reference/dma.h"
#include "oracle/reference/dynamic.h"
#include "oracle/reference/gather.h"
#include "oracle/reference/splat.h"
#include "oracle/reference/tdm.h"
#include "tests/bench/drivers/driver.h"

#include <string.h>
#include <time.h>

struct figures {
    double generate, lower, judge, reference;
    int64_t judged, legal, elements, from_64, from_4096;
};

struct source {
    const struct dt_family *family;
    const struct dt_scope *scope;
    const struct dt_case *fixed; /* tried again and again, if not NULL */
    const char *route;           /* keeps the tdm cases of one route through MLIR, if not NULL */
    uint64_t number;
};

/* The CPU seconds since the last call. */
static double lap(double *mark) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    const double before = *mark;
    *mark = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    return *mark - before;
}

static const char *route_of(const struct dt_case *any) {
    const struct dt_window *dynamic = &((const struct dt_tdm_case *)any)->dynamic;
    return dt_any_dynamic(&dynamic->shape) || dt_any_dynamic(&dynamic->strides) ||
                   dt_any_dynamic(&dynamic->origin) || dt_any_dynamic(&dynamic->tile)
               ? "run-time"
               : "constant";
}

static const struct dt_case *next_case(struct source *source, struct dt_arena *arena) {
    const struct dt_case *any = source->fixed;
    while (any == NULL || (source->route && strcmp(route_of(any), source->route) != 0)) {
        struct dt_choices choices = dt_choices_seeded(1, source->number++);
        any = dt_generate(source->family, &choices, source->scope, arena);
    }
    return any;
}

static int64_t elements_of(const struct dt_comparison *comparison) {
    int64_t length = 0;
    for (size_t i = 0; i < comparison->expected.count; i++)
        length += comparison->expected.at[i].length;
    return length / DT_MAX(comparison->element_length, 1);
}

/* Repeats the call that the judge made, into the room that it left. */
static void run_reference(const struct dt_attempt *attempt) {
    const void *any = attempt->trial.any;
    const struct dt_tdm_program *tdm = attempt->answer.program;
    const struct dt_gather_program *gather = attempt->answer.program;
    struct dt_runs runs = attempt->trial.comparison->expected;
    runs.count = 0;
    struct dt_block_matrix matrix;
    switch (attempt->trial.any->family->id) {
    case DT_FAMILY_tdm:
        dt_tdm_reference(any, (struct dt_tdm_padding){tdm->pad, tdm->pad_every}, &runs);
        break;
    case DT_FAMILY_gather:
        dt_gather_reference(any, (struct dt_gather_layout){gather->pitch, gather->swizzle}, &runs);
        break;
    case DT_FAMILY_splat: dt_splat_reference(any, &runs); break;
    case DT_FAMILY_dma: dt_dma_expect(any, dt_dma_pattern_elements(any), &runs); break;
    case DT_FAMILY_block:
        if (dt_block_matrix_of(any, &matrix)) dt_block_expect(&matrix, &runs);
        break;
    default: break; /* reference and machine are one evaluator */
    }
}

static bool was_compared(const struct dt_trial *trial) {
    return trial->verdict.outcome == DT_AGREE && trial->comparison != NULL;
}

static void count(struct figures *figures, const struct dt_trial *trial) {
    figures->judged += trial->verdict.outcome != DT_UNSUPPORTED;
    if (!was_compared(trial)) return;
    const int64_t elements = elements_of(trial->comparison);
    figures->elements += elements;
    if (trial->legality.broken != 0) return;
    figures->legal++;
    figures->from_64 += elements >= 64;
    figures->from_4096 += elements >= 4096;
}

static void time_batch(const struct dt_harness *harness, struct source *source, size_t size,
                       struct figures *figures, struct dt_arena *arena) {
    const struct dt_case **cases = DT_NEW(arena, const struct dt_case *, size);
    struct dt_answer *answers = DT_NEW(arena, struct dt_answer, size);
    struct dt_attempt *attempts = DT_NEW(arena, struct dt_attempt, size);
    struct dt_error error;
    double mark = 0;
    lap(&mark);
    for (size_t i = 0; i < size; i++)
        cases[i] = next_case(source, arena);
    figures->generate += lap(&mark);
    require(harness->target->lower(harness->target, cases, size, answers, arena, &error),
            error.text);
    figures->lower += lap(&mark);
    for (size_t i = 0; i < size; i++)
        attempts[i] = (struct dt_attempt){answers[i],
                                          dt_judge(cases[i], &answers[i], &harness->terms, arena)};
    figures->judge += lap(&mark);
    for (size_t i = 0; harness->target->is_built_in && i < size; i++)
        if (was_compared(&attempts[i].trial)) run_reference(&attempts[i]);
    figures->reference += lap(&mark);
    for (size_t i = 0; i < size; i++)
        count(figures, &attempts[i].trial);
}

int main(int argument_count, char **arguments) {
    require(argument_count == 5 || argument_count == 6,
            "usage: bench_speed TARGET FAMILY|CASE CASES BATCH [constant|run-time]");
    const struct dt_harness harness = harness_for(arguments[1]);
    struct source source = {.scope = &harness.target->scope, .route = arguments[5]};
    struct dt_error error;
    if (arguments[2][0] == '{') {
        source.fixed = dt_case_parse(arguments[2], &harness.target->arena, &error);
        require(source.fixed != NULL, error.text);
    } else {
        source.family = family_named(arguments[2]);
    }
    const uint64_t cases = number_in(arguments[3]), batch = DT_MAX(number_in(arguments[4]), 1);
    struct figures sum = {0};
    struct dt_arena arena = {0};
    for (uint64_t done = 0; done < cases; done += batch) {
        dt_arena_reset(&arena);
        time_batch(&harness, &source, DT_MIN(batch, cases - done), &sum, &arena);
    }
    printf("{\"generate\":%g,\"lower\":%g,\"judge\":%g,\"reference\":%g,\"judged\":%" PRId64
           ",\"legal\":%" PRId64 ",\"elements\":%" PRId64 ",\"from_64\":%" PRId64
           ",\"from_4096\":%" PRId64 "}\n",
           sum.generate, sum.lower, sum.judge, sum.reference, sum.judged, sum.legal, sum.elements,
           sum.from_64, sum.from_4096);
    dt_arena_free(&arena);
    dt_target_close(harness.target);
    return 0;
}
