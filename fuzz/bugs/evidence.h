/* What a divergence shows beside its case: what the target said, and which fields of its program
 * differ from the engine's. Neither decides a verdict; they only tell bugs apart. */
#ifndef DT_FUZZ_BUGS_EVIDENCE_H
#define DT_FUZZ_BUGS_EVIDENCE_H

#include "db/condition.h"
#include "fuzz/harness.h"

/* It lives in the trial's arena. */
struct dt_evidence dt_evidence_of(const struct dt_attempt *attempt);

#endif
