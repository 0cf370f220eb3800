/* `fuzz` and `sweep`. */
#include "cli/commands.h"
#include "cli/guided.h"
#include "cli/harness.h"
#include "cli/resume.h"
#include "cli/series.h"
#include "core/clock.h"
#include "core/json.h"
#include "fuzz/campaign/campaign.h"
#include "reports/finding.h"
#include "reports/summary.h"
#include "reports/text.h"

#include <unistd.h>

#define TERMINAL_TICK_SECONDS 0.25
#define LOG_TICK_SECONDS 30.0

static void clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

static void announce(const struct dt_finding *finding, const struct dt_entry *entry,
                     void *context) {
    const struct dt_call *call = context;
    clear_progress();
    if (DT_GIVEN(call, JSON)) {
        struct dt_finding stored = *finding;
        stored.state = entry->state;
        dt_json_print(stdout, dt_finding_json(&stored, false));
    } else {
        printf("%s finding %s: ", dt_state_names[entry->state], entry->id.text);
        dt_put_signature(stdout, &finding->signature);
        putchar('\n');
    }
    fflush(stdout);
}

static double seconds_left(const struct dt_campaign *campaign, double seconds, double in_all) {
    const double by_time = campaign->limit_seconds > 0 ? campaign->limit_seconds - seconds : -1;
    const uint64_t done = campaign->backlog.next, places = dt_series_places(campaign->series);
    if (campaign->series->total == UINT64_MAX || done == 0)
        return campaign->limit_seconds > 0 ? DT_MAX(by_time, 0) : -1;
    const double by_cases = in_all * (double)(places - DT_MIN(done, places)) / (double)done;
    return campaign->limit_seconds > 0 ? DT_MAX(DT_MIN(by_time, by_cases), 0) : by_cases;
}

/* Returns when it wants to be called again. */
static double show_progress(const struct dt_campaign *campaign, double seconds) {
    const bool is_terminal = isatty(STDERR_FILENO);
    const double in_all = campaign->recorder->run.seconds;
    if (seconds > 0) {
        clear_progress();
        if (!is_terminal) fprintf(stderr, "after %.0f s: ", in_all);
        dt_put_progress(stderr, campaign->recorder, in_all,
                        seconds_left(campaign, seconds, in_all));
        if (!is_terminal) fputc('\n', stderr);
    }
    return seconds + (is_terminal ? TERMINAL_TICK_SECONDS : LOG_TICK_SECONDS);
}

static void put_opening(const struct dt_call *call) {
    const struct dt_run_record *run = &call->recorder.run;
    FILE *out = DT_GIVEN(call, JSON) ? stderr : stdout;
    if (DT_GIVEN(call, JSON) && (DT_GIVEN(call, SEED) || run->seed[0] == '\0')) return;
    fprintf(out, "%s on %s", call->command, run->target);
    if (run->seed[0] != '\0') fprintf(out, ", seed %s", run->seed);
    if (run->cases > 0) fprintf(out, ", resumed after %" PRId64 " cases", run->cases);
    fputc('\n', out);
    fflush(out);
}

static bool fails(const struct dt_call *call, const struct dt_entry *entry) {
    return dt_entry_is_met(entry) && !dt_is_accepted(entry->state) &&
           dt_fails(call, entry->signature.outcome);
}

/* A test for each family that was tried, and one for each finding. */
static void gather_junit(struct dt_call *call) {
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, id);
        if (totals.cases == 0) continue;
        dt_junit_add(&call->junit,
                     (struct dt_junit_case){dt_families[id]->name, "cases were judged",
                                            totals.judged > 0 ? DT_JUNIT_PASSED : DT_JUNIT_SKIPPED,
                                            "", "every case was unsupported", ""});
    }
    for (size_t i = 0; i < call->recorder.ledger.count; i++) {
        const struct dt_entry *entry = call->recorder.ledger.at[i];
        if (!dt_entry_is_met(entry)) continue;
        const char *verdict = dt_outcome_names[entry->signature.outcome];
        dt_junit_add(
            &call->junit,
            (struct dt_junit_case){entry->signature.family,
                                   dt_arena_printf(&call->arena, "%s %s (%s)", entry->id.text,
                                                   verdict, entry->signature.cause),
                                   fails(call, entry) ? DT_JUNIT_FAILED : DT_JUNIT_SKIPPED, verdict,
                                   entry->detail,
                                   dt_arena_printf(&call->arena, "%s; see `difftest show %s`",
                                                   dt_state_names[entry->state], entry->id.text)});
    }
}

/* Of the findings that fail the run, a miscompile before any other; NULL if none does. */
static const struct dt_entry *gravest_finding(const struct dt_call *call) {
    const struct dt_entry *gravest = NULL;
    for (size_t i = 0; i < call->recorder.ledger.count; i++) {
        const struct dt_entry *entry = call->recorder.ledger.at[i];
        if (fails(call, entry) &&
            (!gravest || entry->signature.outcome < gravest->signature.outcome))
            gravest = entry;
    }
    return gravest;
}

static void put_ending(const struct dt_call *call) {
    clear_progress();
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(stdout, dt_summary_json(&call->recorder));
        return;
    }
    dt_put_summary(stdout, &call->recorder);
    const struct dt_entry *entry = gravest_finding(call);
    if (entry == NULL || call->recorder.has_failed) return;
    printf("next: difftest show %s%s", entry->id.text, DT_GIVEN(call, DB) ? " --db " : "");
    if (DT_GIVEN(call, DB)) dt_put_word(stdout, DT_GIVEN(call, DB));
    putchar('\n');
}

static enum dt_exit conclude(struct dt_call *call, bool could_run) {
    const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, DT_FAMILY_COUNT);
    if (could_run || totals.cases > 0) put_ending(call);
    gather_junit(call);
    if (!dt_write_junit(call)) return DT_EXIT_BAD_INPUT;
    if (call->recorder.has_failed)
        return dt_exit_if(DT_FAIL(&call->error, "%s", call->recorder.failure.text));
    if (!could_run) return DT_EXIT_CANNOT_RUN;
    if (gravest_finding(call) != NULL) return DT_EXIT_FINDINGS;
    if (totals.judged > 0) return DT_EXIT_CLEAN;
    dt_error_set(&call->error, "no case was judged%s",
                 totals.cases > 0        ? ": all were unsupported"
                 : DT_GIVEN(call, SCOPE) ? "; does the scope leave any?"
                                         : "");
    return DT_EXIT_CANNOT_RUN;
}

static bool prepare(struct dt_call *call, struct dt_campaign *campaign) {
    struct dt_run_record *run = &call->recorder.run;
    uint64_t jobs = 1;
    if (!dt_option_count(&call->arguments, DT_OPTION_JOBS, 1, DT_MAX_JOBS, &jobs, &call->error) ||
        !dt_option_seconds(&call->arguments, DT_OPTION_TIME, &campaign->limit_seconds,
                           &call->error))
        return false;
    campaign->jobs = jobs;
    run->options = dt_lasting_options(call);
    call->recorder.announce = announce;
    return (run->id == NULL || dt_backlog_read(run->backlog, &campaign->backlog, &call->error)) &&
           dt_open_store(call, DT_TO_FILL) && dt_start_recording(call);
}

enum dt_exit dt_fuzz_command(struct dt_call *call) {
    const double started = dt_now_seconds();
    dt_stop_on_signals();
    if (DT_GIVEN(call, RESUME) && !dt_resume_run(call)) return DT_EXIT_BAD_INPUT;
    struct dt_series series;
    enum dt_exit status = dt_open_given_target(call);
    if (status == DT_EXIT_CLEAN) status = dt_choose_series(call, &series);
    if (status == DT_EXIT_CLEAN && DT_GIVEN(call, GUIDED)) status = dt_guided_check(call, &series);
    if (status != DT_EXIT_CLEAN) return status;
    struct dt_campaign campaign = {.harness = &call->harness,
                                   .series = &series,
                                   .recorder = &call->recorder,
                                   .tick = show_progress};
    status = DT_EXIT_BAD_INPUT;
    if (prepare(call, &campaign)) {
        /* Finding and probing a compiler counts against --time. */
        campaign.limit_seconds -= DT_MIN(dt_now_seconds() - started, campaign.limit_seconds / 2);
        put_opening(call);
        status = conclude(call, DT_GIVEN(call, GUIDED) ? dt_guided_run(call, &campaign)
                                                       : dt_campaign_run(&campaign, &call->error));
    }
    dt_backlog_free(&campaign.backlog);
    return status;
}
