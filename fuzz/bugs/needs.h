/* Puts into words what a shrunk case still has that is out of the ordinary. Shrinking has tried to
 * take each such thing away, so the bug needs it. */
#ifndef DT_FUZZ_BUGS_NEEDS_H
#define DT_FUZZ_BUGS_NEEDS_H

#include "db/condition.h"
#include "fuzz/harness.h"

/* False where the cause says all. */
bool dt_has_needs(const struct dt_trial *trial);

/* A condition that the attempt meets, in the trial's arena. It is "" if it has no needs. */
const char *dt_needs_of(const struct dt_attempt *shrunk);

/* Whether it is a term that shrinking often leaves by chance, as one size holds up another. */
bool dt_is_about_size(const struct dt_term *term);

#endif
