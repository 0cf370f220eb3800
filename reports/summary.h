/* What a run has come to: while it goes, and at its end. */
#ifndef DT_REPORTS_SUMMARY_H
#define DT_REPORTS_SUMMARY_H

#include "fuzz/recorder.h"

/* Without a line break. `seconds_left` is negative if the run has no end. */
void dt_put_progress(FILE *out, const struct dt_recorder *recorder, double seconds,
                     double seconds_left);

/* A table by family, then what was not judged or was waived, then the findings met. With
 * `folds_refusals`, `refused-legal` counts as refused, and takes one line in all. */
void dt_put_summary(FILE *out, const struct dt_recorder *recorder, bool folds_refusals);
json_t *dt_summary_json(const struct dt_recorder *recorder);

/* "12 cases: 10 agree, 2 refused", then what was not judged or was waived. */
void dt_put_totals(FILE *out, const struct dt_tally *tally);

#endif
