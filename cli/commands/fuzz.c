/* `fuzz` and `sweep`. */
#include "cli/commands.h"
#include "cli/floor.h"
#include "cli/guided.h"
#include "cli/harness.h"
#include "cli/resume.h"
#include "cli/series.h"
#include "core/clock.h"
#include "core/json.h"
#include "fuzz/campaign/campaign.h"
#include "reports/finding.h"
#include "reports/jumps.h"
#include "reports/summary.h"
#include "reports/text.h"

#include <unistd.h>

#define TERMINAL_TICK_SECONDS 0.25
#define LOG_TICK_SECONDS 30.0
#define START_GRACE_SECONDS 1.5 /* past --time, for a target to be opened */
#define LEAST_SECONDS 0.5       /* that a start leaves of --time, or else half of it */

/* What a campaign's ending is judged by, beside its counts. */
struct plan {
    struct dt_series series;
    double floor_percent;
    uint64_t earlier_cases; /* of a run that was resumed */
    bool had_finished;      /* before that */
};

static void clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs("\r\033[K", stderr);
}

/* Real compilers fall back by design, so that is not listed unless it fails the run. */
static bool folds_refusals(const struct dt_call *call) {
    return !call->harness.target->is_built_in && !dt_fails(call, DT_REFUSED_LEGAL);
}

static void announce(const struct dt_finding *finding, const struct dt_entry *entry,
                     void *context) {
    const struct dt_call *call = context;
    clear_progress();
    if (DT_GIVEN(call, JSON)) {
        struct dt_finding stored = *finding;
        stored.state = entry->state;
        dt_json_print(stdout, dt_finding_json(&stored, false));
    } else if (finding->signature.outcome != DT_REFUSED_LEGAL || !folds_refusals(call)) {
        printf("%s ", dt_state_names[entry->state]);
        if (finding->condition[0] != '\0') printf("bug %s of ", dt_finding_id(finding).text);
        printf("finding %s: ", entry->id.text);
        dt_put_signature(stdout, &finding->signature);
        dt_put_when(stdout, finding->condition);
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

static void put_ending(struct dt_call *call, const struct plan *plan) {
    clear_progress();
    const struct dt_words jumps =
        plan->had_finished ? (struct dt_words){0} : dt_find_jumps(&call->recorder, &call->arena);
    json_t *warnings = json_array();
    for (size_t i = 0; i < jumps.count; i++) {
        fprintf(stderr, "difftest: warning: %s\n", jumps.at[i]);
        json_array_append_new(warnings, dt_json_text(jumps.at[i]));
    }
    if (plan->had_finished)
        fputs("nothing more was tested: this run had already finished, with the totals below\n",
              DT_GIVEN(call, JSON) ? stderr : stdout);
    if (DT_GIVEN(call, JSON)) {
        const uint64_t cases = dt_tally_totals(&call->recorder.tally, DT_FAMILY_COUNT).cases;
        json_t *summary = dt_summary_json(&call->recorder);
        json_object_update_new(summary, json_pack("{sI so}", "new_cases",
                                                  (json_int_t)(cases - plan->earlier_cases),
                                                  "warnings", warnings));
        dt_json_print(stdout, summary);
        return;
    }
    json_decref(warnings);
    dt_put_summary(stdout, &call->recorder, folds_refusals(call));
    const struct dt_entry *entry = gravest_finding(call);
    if (entry == NULL || call->recorder.has_failed) return;
    printf("next: difftest show %s%s", entry->id.text, DT_GIVEN(call, DB) ? " --db " : "");
    if (DT_GIVEN(call, DB)) dt_put_word(stdout, DT_GIVEN(call, DB));
    putchar('\n');
}

static bool has_judged_enough(struct dt_call *call, const struct plan *plan) {
    const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, DT_FAMILY_COUNT);
    if (totals.judged > 0) return dt_reaches_floor(call, &plan->series, plan->floor_percent);
    if (totals.cases > 0) return DT_FAIL(&call->error, "no case was judged: all were unsupported");
    return DT_FAIL(&call->error, "no case was judged%s%s",
                   DT_GIVEN(call, TIME) ? ": the target gave no answer within --time" : "",
                   DT_GIVEN(call, SCOPE) ? "; does the scope leave any?" : "");
}

static enum dt_exit conclude(struct dt_call *call, const struct plan *plan, bool could_run) {
    const struct dt_totals totals = dt_tally_totals(&call->recorder.tally, DT_FAMILY_COUNT);
    if (could_run || totals.cases > 0) put_ending(call, plan);
    gather_junit(call);
    const bool is_tested = could_run && has_judged_enough(call, plan);
    if (!is_tested)
        dt_junit_add(&call->junit,
                     (struct dt_junit_case){call->command, "enough was judged", DT_JUNIT_ERROR,
                                            "not-judged", call->error.text, ""});
    if (!dt_write_junit(call)) return DT_EXIT_BAD_INPUT;
    if (call->recorder.has_failed)
        return dt_exit_if(DT_FAIL(&call->error, "%s", call->recorder.failure.text));
    if (!could_run || gravest_finding(call) == NULL)
        return is_tested ? DT_EXIT_CLEAN : DT_EXIT_CANNOT_RUN;
    if (!is_tested) dt_complain(call);
    return DT_EXIT_FINDINGS;
}

static bool prepare(struct dt_call *call, struct dt_campaign *campaign, struct plan *plan) {
    struct dt_run_record *run = &call->recorder.run;
    uint64_t jobs = 1;
    if (!dt_option_count(&call->arguments, DT_OPTION_JOBS, 1, DT_MAX_JOBS, &jobs, &call->error) ||
        !dt_read_floor(call, &plan->floor_percent))
        return false;
    campaign->jobs = jobs;
    run->options = dt_lasting_options(call);
    call->recorder.announce = announce;
    if (run->id != NULL && !dt_backlog_read(run->backlog, &campaign->backlog, &call->error))
        return false;
    plan->earlier_cases = (uint64_t)run->cases;
    plan->had_finished =
        run->id != NULL && dt_backlog_is_done(&campaign->backlog, dt_series_places(&plan->series));
    return dt_open_store(call, DT_TO_FILL) && dt_start_recording(call);
}

/* Finding and probing a compiler, and reading what --from names, count against --time. */
static enum dt_exit open_in_time(struct dt_call *call, struct dt_series *series,
                                 double *limit_seconds) {
    const double started = dt_now_seconds();
    if (!dt_option_seconds(&call->arguments, DT_OPTION_TIME, limit_seconds, &call->error))
        return DT_EXIT_BAD_INPUT;
    if (*limit_seconds > 0) dt_stop_after(*limit_seconds + START_GRACE_SECONDS);
    const enum dt_exit status = dt_open_series(call, series);
    dt_stop_after(0);
    const double seconds = dt_now_seconds() - started;
    if (*limit_seconds > 0 && seconds > *limit_seconds && dt_stop_requested()) {
        dt_error_set(&call->error, "%s within --time",
                     DT_GIVEN(call, FROM) ? "what --from names was not read"
                                          : "the target did not start");
        return DT_EXIT_CANNOT_RUN;
    }
    *limit_seconds = DT_MAX(*limit_seconds - seconds, DT_MIN(*limit_seconds / 2, LEAST_SECONDS));
    return status;
}

enum dt_exit dt_fuzz_command(struct dt_call *call) {
    dt_stop_on_signals();
    if (DT_GIVEN(call, RESUME) && !dt_resume_run(call)) return DT_EXIT_BAD_INPUT;
    struct plan plan = {0};
    struct dt_campaign campaign = {.harness = &call->harness,
                                   .series = &plan.series,
                                   .recorder = &call->recorder,
                                   .tick = show_progress};
    enum dt_exit status = open_in_time(call, &plan.series, &campaign.limit_seconds);
    if (status == DT_EXIT_CLEAN && DT_GIVEN(call, GUIDED))
        status = dt_guided_check(call, &plan.series);
    if (status != DT_EXIT_CLEAN) return status;
    status = DT_EXIT_BAD_INPUT;
    if (prepare(call, &campaign, &plan)) {
        put_opening(call);
        status = conclude(call, &plan,
                          DT_GIVEN(call, GUIDED) ? dt_guided_run(call, &campaign)
                                                 : dt_campaign_run(&campaign, &call->error));
    }
    dt_backlog_free(&campaign.backlog);
    return status;
}
