/* One judged case or stored finding, explained for a reader. No target is run. */
#ifndef DT_REPORTS_EXPLAIN_H
#define DT_REPORTS_EXPLAIN_H

#include "db/finding.h"
#include "fuzz/harness.h"
#include "reports/page.h"

/* `note` may be "". */
void dt_explain(FILE *out, const struct dt_attempt *attempt, const char *note);

/* What went wrong. It judges the stored answer again, for the evidence; the verdict shown is the
 * stored one, whatever comes of that. */
void dt_explain_finding(struct dt_page *page, const struct dt_finding *finding);

/* The same in brief, from stored text alone. */
void dt_outline_finding(struct dt_page *page, const struct dt_finding *finding);

/* Its state, where it came from, its case, and the command that replays it. */
void dt_add_provenance(struct dt_page *page, const struct dt_finding *finding,
                       const char *store_path);

#endif
