/* Expected beside actual memory or lanes, cut to the region around the first wrong place. */
#ifndef DT_REPORTS_PICTURE_H
#define DT_REPORTS_PICTURE_H

#include "oracle/oracle.h"
#include "reports/page.h"

/* Adds nothing if the trial made no comparison. */
void dt_draw_comparison(struct dt_page *page, const struct dt_trial *trial);

#endif
