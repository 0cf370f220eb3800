#include "reports/report.h"

#include "core/draft.h"
#include "core/words.h"
#include "reports/explain.h"
#include "reports/wording.h"

#include <string.h>

const char *const dt_class_meanings[DT_CLASS_COUNT] = {
    [DT_CLASS_MISCOMPILE] = "A legal case became a program that does something else.",
    [DT_CLASS_UNCHECKED] = "A case or a program breaks a rule, and was not refused.",
    [DT_CLASS_MISSED] = "Nothing goes wrong, but a legal case was refused or lowered wastefully.",
    [DT_CLASS_BROKEN] = "The target crashed, hung or gave no usable answer.",
};

static void collect(const struct dt_finding *finding, void *context) {
    struct dt_report *report = context;
    const enum dt_class class = dt_class_of(finding->signature.outcome);
    if (!dt_is_finding(finding->signature.outcome)) return;
    struct dt_finding_list *list =
        dt_is_open(finding) ? &report->open[class] : &report->settled[class];
    *DT_APPEND(&report->arena, list->at, list->count) = dt_finding_copy(*finding, &report->arena);
    report->finding_count++;
}

/* A tie, or a link as the note, names the report that a bug belongs to. */
static const char *report_of(const struct dt_finding *bug, struct dt_arena *arena) {
    if (dt_starts_with(bug->state_note, "http://") || dt_starts_with(bug->state_note, "https://"))
        return bug->state_note;
    return bug->report[0] != '\0' ? bug->report
                                  : dt_arena_printf(arena, "%s", dt_finding_id(bug).text);
}

static void count_bugs(struct dt_report *report) {
    json_t *all = json_object(), *open = json_object();
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++) {
            const struct dt_finding *finding = dt_report_finding(report, class, i);
            for (size_t k = 0; k < dt_bug_count(finding); k++) {
                const struct dt_finding *bug = dt_bug_at(finding, k);
                const char *key = report_of(bug, &report->arena);
                if (bug->state != DT_STATE_FIXED) json_object_set_nocheck(all, key, json_null());
                if (dt_is_open(bug)) json_object_set_nocheck(open, key, json_null());
            }
        }
    }
    report->bug_count = json_object_size(all);
    report->open_bug_count = json_object_size(open);
    json_decref(all);
    json_decref(open);
}

static bool read_targets(struct dt_report *report, struct dt_store *store, struct dt_error *error) {
    for (size_t i = 0; i < report->runs.count; i++) {
        const struct dt_run_record *run = &report->runs.at[i];
        size_t k = 0;
        while (k < report->targets.count &&
               strcmp(report->targets.at[k].last_run->target, run->target) != 0)
            k++;
        if (k == report->targets.count) {
            struct dt_report_target *target =
                DT_APPEND(&report->arena, report->targets.at, report->targets.count);
            *target = (struct dt_report_target){run};
            if (!dt_store_target_tally(store, run->target, &target->tally, error)) return false;
        }
        report->targets.at[k].run_count++;
    }
    return true;
}

/* The same for all the findings of a family and a target. */
static struct dt_id series_of(const struct dt_finding *finding) {
    const struct dt_signature *signature = &finding->signature;
    return dt_signature_id(
        &(struct dt_signature){signature->family, signature->target, DT_AGREE, ""});
}

static const void *find(const struct dt_table *table, struct dt_id id) {
    return dt_table_find(table, id.text, strlen(id.text));
}

static void put(struct dt_table *table, struct dt_id id, const void *item, size_t bytes,
                struct dt_arena *arena) {
    dt_table_put(table, dt_arena_copy(arena, id.text, sizeof id.text),
                 dt_arena_copy(arena, item, bytes), arena);
}

static bool read_history(struct dt_report *report, struct dt_store *store,
                         const struct dt_finding *finding, struct dt_error *error) {
    const struct dt_signature *signature = &finding->signature;
    const struct dt_id id = dt_signature_id(signature), series = series_of(finding);
    struct dt_file_place place;
    if (!dt_store_place(store, id, &place, &report->arena, error)) return false;
    if (place.file != NULL) put(&report->places, id, &place, sizeof place, &report->arena);
    if (find(&report->last_starts, series) != NULL) return true;
    int64_t start = 0;
    if (!dt_store_last_start(store, signature->target, signature->family, &start, error))
        return false;
    put(&report->last_starts, series, &start, sizeof start, &report->arena);
    return true;
}

bool dt_report_is_fresh(const struct dt_report *report, const struct dt_finding *finding) {
    const int64_t start = *(const int64_t *)find(&report->last_starts, series_of(finding));
    for (size_t i = 0; dt_is_open(finding) && i < dt_bug_count(finding); i++) {
        const struct dt_finding *bug = dt_bug_at(finding, i);
        if (bug->state == DT_STATE_REGRESSED && DT_MAX(bug->seen_at, bug->marked_at) >= start)
            return true;
        if (bug->state == DT_STATE_NEW && bug->found_at >= start) return true;
    }
    return false;
}

const struct dt_file_place *dt_report_place(const struct dt_report *report,
                                            const struct dt_finding *finding) {
    return find(&report->places, dt_signature_id(&finding->signature));
}

bool dt_report_read(struct dt_report *report, struct dt_store *store, const char *store_path,
                    struct dt_error *error) {
    *report = (struct dt_report){.store_path = store_path};
    if (!dt_store_each(store, NULL, collect, report, error)) return false;
    count_bugs(report);
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        for (size_t i = 0; i < dt_report_count(report, class); i++)
            if (!read_history(report, store, dt_report_finding(report, class, i), error))
                return false;
    return dt_store_runs(store, &report->runs, &report->arena, error) &&
           read_targets(report, store, error) && dt_store_tally(store, NULL, &report->tally, error);
}

void dt_report_free(struct dt_report *report) {
    for (size_t i = 0; i < report->targets.count; i++)
        dt_tally_free(&report->targets.at[i].tally);
    dt_tally_free(&report->tally);
    dt_arena_free(&report->arena);
}

size_t dt_report_count(const struct dt_report *report, enum dt_class class) {
    return report->open[class].count + report->settled[class].count;
}

const struct dt_finding *dt_report_finding(const struct dt_report *report, enum dt_class class,
                                           size_t index) {
    const struct dt_finding_list *open = &report->open[class];
    return index < open->count ? &open->at[index] : &report->settled[class].at[index - open->count];
}

struct dt_page dt_report_page(const struct dt_report *report, const struct dt_finding *finding,
                              bool is_full, struct dt_arena *arena) {
    dt_arena_reset(arena);
    struct dt_page page = {.arena = arena};
    (is_full ? dt_explain_finding : dt_outline_finding)(&page, finding);
    const struct dt_file_place *place = dt_report_place(report, finding);
    if (place != NULL) dt_page_say(&page, "place", "%s:%" PRId64, place->file, place->line);
    dt_add_provenance(&page, finding, report->store_path);
    return page;
}

const char *dt_report_text(const struct dt_report *report, const struct dt_finding *finding,
                           bool is_full, struct dt_arena *arena) {
    const struct dt_page page = dt_report_page(report, finding, is_full, arena);
    struct dt_draft draft;
    dt_put_page(dt_draft_open(&draft), &page, false);
    return dt_draft_close(&draft, arena);
}

void dt_put_report_totals(FILE *out, const struct dt_report *report) {
    const struct dt_totals all = dt_tally_totals(&report->tally, DT_FAMILY_COUNT);
    fprintf(out, "%zu finding%s from %" PRIu64 " case%s in %zu run%s; %" PRIu64 " not judged.",
            report->finding_count, dt_plural((int64_t)report->finding_count), all.cases,
            dt_plural((int64_t)all.cases), report->runs.count,
            dt_plural((int64_t)report->runs.count), all.of[DT_UNSUPPORTED]);
    if (report->finding_count > 0)
        fprintf(out, " %zu bug%s not fixed, %zu of them new or regressed.", report->bug_count,
                report->bug_count == 1 ? " is" : "s are", report->open_bug_count);
}
