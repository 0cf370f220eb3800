/* A guided fuzzer of one family, as libFuzzer calls it. */
#include "core/clock.h"
#include "fuzz/artifact.h"
#include "fuzz/libfuzzer/hooks.h"
#include "fuzz/libfuzzer/serve.h"
#include "fuzz/libfuzzer/session.h"
#include "fuzz/libfuzzer/watcher.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FRESH_CHOICE_BYTES = 512, EXIT_NOTHING_JUDGED = 125 };

/* libFuzzer's hooks take no context. */
static struct {
    struct dt_settings settings;
    struct dt_heading heading;
    struct dt_session session;
    struct dt_arena arena;
} fuzzer;

/* libFuzzer gives up unless its first input, which has no heading, reaches some counter. */
__attribute__((section("__libfuzzer_extra_counters"), used)) static volatile uint64_t has_run;

static int conclude(void) {
    struct dt_session *session = &fuzzer.session;
    const struct dt_totals totals = dt_tally_totals(&session->recorder.tally, DT_FAMILY_COUNT);
    if (session->cases > 0) dt_session_save(session);
    if (fuzzer.settings.is_driven) return 0;
    fprintf(stderr,
            "difftest: %" PRIu64 " cases: %" PRIu64 " agree, %" PRIu64 " refused, %" PRIu64
            " unsupported, %" PRIu64 " divergent\n",
            totals.cases, totals.of[DT_AGREE], totals.of[DT_REFUSED], totals.of[DT_UNSUPPORTED],
            totals.divergent);
    if (session->has_failing_finding) return 1;
    return totals.cases > 1 && totals.judged == 0 ? EXIT_NOTHING_JUDGED : 0;
}

static void at_exit(void) {
    if (fuzzer.session.cases == 0) return;
    const int status = conclude();
    if (status != 0) _exit(status);
}

/* They go first, so that the user's own win. Naming each function reached would start a symbolizer.
 */
static void add_default_flags(int *count, char ***words) {
    struct dt_arena *arena = &fuzzer.settings.arena;
    const double timeout_seconds = fuzzer.settings.harness.target->options.timeout_seconds;
    char *const front[] = {(*words)[0], "-print_funcs=0",
                           dt_arena_printf(arena, "-timeout=%.0f", ceil(timeout_seconds))};
    char **longer = DT_NEW(arena, char *, (size_t)*count + DT_COUNT(front));
    memcpy(longer, front, sizeof front);
    memcpy(longer + DT_COUNT(front), *words + 1, (size_t)*count * sizeof *longer);
    *words = longer;
    *count += (int)DT_COUNT(front) - 1;
}

int LLVMFuzzerInitialize(int *count, char ***words) {
    struct dt_settings *settings = &fuzzer.settings;
    dt_settings_read(settings, *count, *words);
    if (settings->serves) {
        dt_serve(settings->harness.target);
        exit(0);
    }
    add_default_flags(count, words);
    if (settings->is_driven) dt_stop_on_signals();
    if (settings->store_path != NULL) settings->harness.target = dt_watch(settings);
    fuzzer.heading = dt_artifact_heading(settings->family);
    dt_session_start(&fuzzer.session, settings);
    atexit(at_exit);
    return 0;
}

/* An input without the heading is passed over: `difftest run` could not read its artifact. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    const struct dt_settings *settings = &fuzzer.settings;
    struct dt_session *session = &fuzzer.session;
    has_run = 1;
    if (dt_artifact_has(&fuzzer.heading, bytes, count)) {
        dt_arena_reset(&fuzzer.arena);
        const struct dt_case *any = dt_artifact_case(
            settings->family, bytes, count, &settings->harness.target->scope, &fuzzer.arena);
        if (any != NULL) dt_session_try(session, &settings->harness, any, &fuzzer.arena);
    }
    if (session->has_failing_finding && !settings->keeps_going)
        abort(); /* libFuzzer keeps the input */
    if (session->cases >= settings->cases || dt_stop_requested() ||
        dt_now_seconds() - session->started_at > settings->seconds)
        _exit(conclude());
    return 0;
}

/* Keeps the heading. Half of the time it draws all choices from some place on afresh, as choices
 * past the end of an input are 0, and one changed choice gives the later ones another meaning. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed) {
    const struct dt_heading *heading = &fuzzer.heading;
    if (capacity <= heading->length) return 0;
    size_t kept =
        dt_artifact_has(heading, bytes, count) ? DT_MIN(count, capacity) - heading->length : 0;
    const size_t room = capacity - heading->length;
    uint8_t *choices = (uint8_t *)memcpy(bytes, heading->text, heading->length) + heading->length;
    struct dt_choices random = dt_choices_seeded(seed, 0);
    if (kept > 0 && dt_chance(&random, 1, 2))
        return heading->length + LLVMFuzzerMutate(choices, kept, room);
    kept = (size_t)dt_magnitude(&random, 0, (int64_t)kept);
    while (kept < DT_MIN(room, (size_t)FRESH_CHOICE_BYTES))
        choices[kept++] = (uint8_t)dt_draw(&random, UINT8_MAX + 1);
    return heading->length + kept;
}
