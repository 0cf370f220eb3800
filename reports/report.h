/* A whole store, ready to be written in one of the formats in formats/. */
#ifndef DT_REPORTS_REPORT_H
#define DT_REPORTS_REPORT_H

#include "core/table.h"
#include "db/store.h"
#include "reports/page.h"

struct dt_finding_list {
    size_t count;
    struct dt_finding *at;
};

/* What the runs of one target counted. */
struct dt_report_target {
    const struct dt_run_record *last_run;
    size_t run_count;
    struct dt_tally tally;
};

struct dt_report {
    const char *store_path;
    struct dt_finding_list open[DT_CLASS_COUNT], settled[DT_CLASS_COUNT];
    size_t finding_count;
    size_t bug_count, open_bug_count; /* fixed ones aside; those of one report count once */
    bool keeps_accepted;              /* in SARIF */
    struct dt_run_records runs;
    DT_LIST(struct dt_report_target) targets; /* the latest to be run comes first */
    struct dt_table last_starts, places;      /* see dt_report_is_fresh and dt_report_place */
    struct dt_tally tally;
    struct dt_arena arena;
};

/* The report is to be freed even if this fails. */
bool dt_report_read(struct dt_report *report, struct dt_store *store, const char *store_path,
                    struct dt_error *error);
void dt_report_free(struct dt_report *report);

/* The findings of a class, the open ones first. */
size_t dt_report_count(const struct dt_report *report, enum dt_class class);
const struct dt_finding *dt_report_finding(const struct dt_report *report, enum dt_class class,
                                           size_t index);

/* Whether the last run of its target and family brought it: it has an open bug that is new in that
 * run, or that regressed and was met there. */
bool dt_report_is_fresh(const struct dt_report *report, const struct dt_finding *finding);

/* NULL if it was met in no file of the repository. */
const struct dt_file_place *dt_report_place(const struct dt_report *report,
                                            const struct dt_finding *finding);

/* Whether the report has the finding, as SARIF. */
static inline bool dt_is_alert(const struct dt_report *report, const struct dt_finding *finding) {
    return dt_is_open(finding) || (report->keeps_accepted && dt_is_accepted(finding->state));
}

/* Writes the reproducers that SARIF points at, into this folder of the working folder. */
#define DT_REPRODUCER_FOLDER "difftest-reproducers"
bool dt_write_sarif_reproducers(const struct dt_report *report, struct dt_error *error);

/* A finding's explanation, or its outline, and where it came from. It resets the arena. */
struct dt_page dt_report_page(const struct dt_report *report, const struct dt_finding *finding,
                              bool is_full, struct dt_arena *arena);

/* The same as plain text. */
const char *dt_report_text(const struct dt_report *report, const struct dt_finding *finding,
                           bool is_full, struct dt_arena *arena);

/* "3 findings from 1200 cases in 2 runs." */
void dt_put_report_totals(FILE *out, const struct dt_report *report);

/* A sentence for each class of finding. */
extern const char *const dt_class_meanings[DT_CLASS_COUNT];

/* How many findings of each class are explained in full; each is judged again for it. */
enum { DT_EXPLAINED_A_CLASS = 100 };

typedef void dt_report_format(FILE *out, const struct dt_report *report);
dt_report_format dt_put_html_report, dt_put_junit_report, dt_put_sarif_report,
    dt_put_markdown_report;

#endif
