/* The parts of the HTML report. */
#ifndef DT_REPORTS_FORMATS_HTML_PARTS_H
#define DT_REPORTS_FORMATS_HTML_PARTS_H

#include "reports/report.h"

/* page.css and page.js. */
extern const char dt_html_style[], dt_html_script[];

/* Outside text, between two pieces of our own markup. */
void dt_put_between(FILE *out, const char *before, const char *text, const char *after);

/* Microseconds since 1970, as a day and a minute in UTC. */
void dt_put_html_time(FILE *out, int64_t microseconds);

/* For these two, the report has at least one finding. */
void dt_put_html_findings(FILE *out, const struct dt_report *report);
void dt_put_html_timeline(FILE *out, const struct dt_report *report);

/* What an opened finding shows. It resets the arena. */
void dt_put_html_evidence(FILE *out, const struct dt_report *report,
                          const struct dt_finding *finding, bool is_full, struct dt_arena *arena);

void dt_put_html_coverage(FILE *out, const struct dt_report *report);

#endif
