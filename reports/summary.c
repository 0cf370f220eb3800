#include "reports/summary.h"

#include "core/json.h"
#include "reports/finding.h"
#include "reports/text.h"
#include "reports/wording.h"

#include <math.h>

enum { MOST_LISTED = 20 }; /* causes of one family */

static size_t count_met(const struct dt_ledger *ledger, bool with_accepted) {
    size_t count = 0;
    for (size_t i = 0; i < ledger->count; i++)
        count += dt_entry_is_met(ledger->at[i]) &&
                 (with_accepted || !dt_is_accepted(ledger->at[i]->state));
    return count;
}

static double percent(uint64_t part, uint64_t whole) {
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}

static double per_second(uint64_t cases, double seconds) {
    return (double)cases / DT_MAX(seconds, 1e-3);
}

void dt_put_progress(FILE *out, const struct dt_recorder *recorder, double seconds,
                     double seconds_left) {
    const struct dt_totals all = dt_tally_totals(&recorder->tally, DT_FAMILY_COUNT);
    const size_t findings = count_met(&recorder->ledger, true);
    fprintf(out, "%.0f/s, %.0f%% agree, %.0f%% refused, %.0f%% unsupported, %zu finding%s",
            per_second(all.cases, seconds), percent(all.of[DT_AGREE], all.cases),
            percent(all.of[DT_REFUSED], all.cases), percent(all.of[DT_UNSUPPORTED], all.cases),
            findings, dt_plural((int64_t)findings));
    if (seconds_left >= 0)
        fprintf(out, ", %.0f:%02.0f:%02.0f left", floor(seconds_left / 3600),
                floor(fmod(seconds_left, 3600) / 60), floor(fmod(seconds_left, 60)));
}

/* Whether a counter is one of the commonest of its list; among equals, the earlier ones are. */
static bool is_listed(const struct dt_counters *counters, size_t place) {
    size_t ahead = 0;
    for (size_t i = 0; i < counters->count; i++)
        ahead += counters->at[i].count + (i < place) > counters->at[place].count;
    return ahead < MOST_LISTED;
}

static void put_counters(FILE *out, const struct dt_tally *tally, enum dt_tally_kind kind,
                         const char *heading) {
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_counters *counters = &tally->of[id][kind];
        uint64_t rest = 0;
        for (size_t i = 0; i < counters->count; i++) {
            if (heading != NULL) fprintf(out, "%s\n", heading);
            heading = NULL;
            if (!is_listed(counters, i)) {
                rest += counters->at[i].count;
                continue;
            }
            fprintf(out, "%10" PRIu64 "  %s%s", counters->at[i].count, dt_families[id]->name,
                    kind == DT_TALLY_WAIVED ? "." : ": ");
            dt_put_text(out, counters->at[i].name);
            fputc('\n', out);
        }
        if (rest > 0)
            fprintf(out, "%10" PRIu64 "  %s: %zu rarer ones, which fuzz --json names\n", rest,
                    dt_families[id]->name, counters->count - MOST_LISTED);
    }
}

static void put_unchanged(FILE *out, const struct dt_tally *tally) {
    if (dt_tally_totals(tally, DT_FAMILY_COUNT).unchanged > 0)
        fputs("agree, but were left unchanged and so tested nothing:\n", out);
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const uint64_t count = dt_tally_totals(tally, id).unchanged;
        if (count > 0) fprintf(out, "%10" PRIu64 "  %s\n", count, dt_families[id]->name);
    }
}

static void put_exceptions(FILE *out, const struct dt_tally *tally) {
    put_unchanged(out, tally);
    put_counters(out, tally, DT_TALLY_UNSUPPORTED, "unsupported, by cause:");
    put_counters(out, tally, DT_TALLY_WAIVED, "let through by a waiver:");
    put_counters(out, tally, DT_TALLY_UNCONFIRMED, "diverged once, but not when run alone:");
    put_counters(out, tally, DT_TALLY_UNPLACED,
                 "met no accepted condition, and the run ended before they were shrunk:");
}

void dt_put_totals(FILE *out, const struct dt_tally *tally) {
    const struct dt_totals all = dt_tally_totals(tally, DT_FAMILY_COUNT);
    fprintf(out, "%" PRIu64 " case%s", all.cases, dt_plural((int64_t)all.cases));
    const char *separator = ": ";
    for (size_t outcome = 0; outcome < DT_OUTCOME_COUNT; outcome++) {
        if (all.of[outcome] == 0) continue;
        fprintf(out, "%s%" PRIu64 " %s", separator, all.of[outcome], dt_outcome_names[outcome]);
        separator = ", ";
    }
    fputc('\n', out);
    put_exceptions(out, tally);
}

static void put_families(FILE *out, const struct dt_tally *tally, bool folds_refusals) {
    fprintf(out, "%-8s %10s %11s %11s %11s %11s\n", "family", "cases", "agree", "refused",
            "unsupported", "divergent");
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals own = dt_tally_totals(tally, id);
        const uint64_t folded = folds_refusals ? own.of[DT_REFUSED_LEGAL] : 0;
        if (own.cases == 0) continue;
        fprintf(out, "%-8s %10" PRIu64 " %11" PRIu64 " %11" PRIu64 " %11" PRIu64 " %11" PRIu64 "\n",
                dt_families[id]->name, own.cases, own.of[DT_AGREE], own.of[DT_REFUSED] + folded,
                own.of[DT_UNSUPPORTED], own.divergent - folded);
    }
}

static bool is_open_and_met(const struct dt_entry *entry, const struct dt_bug *bug) {
    return dt_bug_is_met(bug) && !dt_is_accepted(bug->state) && !entry->accepts_all;
}

/* What has opened a finding that was accepted. */
static void put_open_bugs(FILE *out, const struct dt_entry *entry) {
    for (size_t i = 0; dt_entry_has_accepted_bug(entry) && i < entry->bugs.count; i++) {
        const struct dt_bug *bug = entry->bugs.at[i];
        if (!is_open_and_met(entry, bug)) continue;
        fprintf(out, "    bug %s, %s,", bug->id.text, dt_state_names[bug->state]);
        dt_put_when(out, bug->text);
        fputc('\n', out);
    }
}

/* Classes stand apart: wrong code first, then missing checks, missed chances and crashes. */
static void put_findings(FILE *out, const struct dt_ledger *ledger, bool folds_refusals) {
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        bool has_heading = false;
        for (size_t i = 0; i < ledger->count; i++) {
            const struct dt_entry *entry = ledger->at[i];
            if (!dt_entry_is_met(entry) || dt_class_of(entry->signature.outcome) != class) continue;
            if (folds_refusals && entry->signature.outcome == DT_REFUSED_LEGAL) continue;
            if (!has_heading) fprintf(out, "%s:\n", dt_class_names[class]);
            has_heading = true;
            fprintf(out, "  %s %-9s %8" PRIu64 "x  ", entry->id.text, dt_state_names[entry->state],
                    DT_MAX(entry->hits, 1));
            dt_put_signature(out, &entry->signature);
            fputc('\n', out);
            put_open_bugs(out, entry);
        }
    }
}

void dt_put_summary(FILE *out, const struct dt_recorder *recorder, bool folds_refusals) {
    const struct dt_totals all = dt_tally_totals(&recorder->tally, DT_FAMILY_COUNT);
    const size_t findings = count_met(&recorder->ledger, true);
    put_families(out, &recorder->tally, folds_refusals);
    if (folds_refusals && all.of[DT_REFUSED_LEGAL] > 0)
        fprintf(out,
                "refused-legal: %" PRIu64
                " of the refused; --fail-on missed lists their findings\n",
                all.of[DT_REFUSED_LEGAL]);
    put_exceptions(out, &recorder->tally);
    put_findings(out, &recorder->ledger, folds_refusals);
    fprintf(out, "%" PRIu64 " case%s in %.1f s (%.0f/s): %zu finding%s", all.cases,
            dt_plural((int64_t)all.cases), recorder->run.seconds,
            per_second(all.cases, recorder->run.seconds), findings, dt_plural((int64_t)findings));
    if (findings > 0) fprintf(out, ", %zu new", count_met(&recorder->ledger, false));
    fputc('\n', out);
}

static json_t *verdicts_json(struct dt_totals totals) {
    json_t *json = json_object();
    for (size_t outcome = 0; outcome < DT_OUTCOME_COUNT; outcome++)
        if (totals.of[outcome] > 0 || !dt_is_finding((enum dt_outcome)outcome))
            json_object_set_new(json, dt_outcome_names[outcome],
                                json_integer((json_int_t)totals.of[outcome]));
    return json;
}

/* Keys are FAMILY.NAME. */
static json_t *counters_json(const struct dt_tally *tally, enum dt_tally_kind kind) {
    json_t *json = json_object();
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        for (size_t i = 0; i < tally->of[id][kind].count; i++) {
            const struct dt_counter *counter = &tally->of[id][kind].at[i];
            json_t *name = dt_json_text(counter->name);
            json_t *key = json_sprintf("%s.%s", dt_families[id]->name, json_string_value(name));
            json_object_set_new(json, json_string_value(key),
                                json_integer((json_int_t)counter->count));
            json_decref(key);
            json_decref(name);
        }
    }
    return json;
}

/* A finding with no bug met counts as one. */
static size_t count_new_bugs(const struct dt_ledger *ledger) {
    size_t total = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        const struct dt_entry *entry = ledger->at[i];
        size_t count = 0;
        for (size_t k = 0; k < entry->bugs.count; k++)
            count += is_open_and_met(entry, entry->bugs.at[k]);
        if (dt_entry_is_met(entry) && !dt_is_accepted(entry->state)) total += DT_MAX(count, 1);
    }
    return total;
}

json_t *dt_summary_json(const struct dt_recorder *recorder) {
    const struct dt_tally *tally = &recorder->tally;
    const struct dt_totals all = dt_tally_totals(tally, DT_FAMILY_COUNT);
    json_t *families = json_object(), *unchanged = json_object();
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals own = dt_tally_totals(tally, id);
        const char *name = dt_families[id]->name;
        if (own.cases > 0) json_object_set_new(families, name, verdicts_json(own));
        if (own.unchanged > 0)
            json_object_set_new(unchanged, name, json_integer((json_int_t)own.unchanged));
    }
    return json_pack(
        "{sI sf sI sI so so so so so ss ss sI sI so sI so}", "cases", (json_int_t)all.cases,
        "seconds", round(recorder->run.seconds * 1e4) / 1e4, "findings",
        (json_int_t)count_met(&recorder->ledger, true), "new_findings",
        (json_int_t)count_met(&recorder->ledger, false), "verdicts", verdicts_json(all), "families",
        families, "unsupported", counters_json(tally, DT_TALLY_UNSUPPORTED), "waived",
        counters_json(tally, DT_TALLY_WAIVED), "unconfirmed",
        counters_json(tally, DT_TALLY_UNCONFIRMED), "target", recorder->run.target, "seed",
        recorder->run.seed, "new_bugs", (json_int_t)count_new_bugs(&recorder->ledger), "judged",
        (json_int_t)all.compared, "unplaced", counters_json(tally, DT_TALLY_UNPLACED), "unchanged",
        (json_int_t)all.unchanged, "unchanged_families", unchanged);
}
