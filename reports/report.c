#include "reports/report.h"

#include "core/draft.h"
#include "reports/explain.h"
#include "reports/wording.h"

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

bool dt_report_read(struct dt_report *report, struct dt_store *store, const char *store_path,
                    struct dt_error *error) {
    *report = (struct dt_report){.store_path = store_path};
    return dt_store_each(store, NULL, collect, report, error) &&
           dt_store_runs(store, &report->runs, &report->arena, error) &&
           dt_store_tally(store, NULL, &report->tally, error);
}

void dt_report_free(struct dt_report *report) {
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
}
