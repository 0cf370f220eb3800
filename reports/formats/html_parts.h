/* The parts of the HTML report that have files of their own. */
#ifndef DT_REPORTS_FORMATS_HTML_PARTS_H
#define DT_REPORTS_FORMATS_HTML_PARTS_H

#include "reports/report.h"

extern const char dt_html_style[], dt_html_script[];

/* A chart of when the findings were first met. The report has at least one. */
void dt_put_html_timeline(FILE *out, const struct dt_report *report);

#endif
