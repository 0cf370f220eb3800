/* What has grown sharply since the target's last run in the store. A bug that is accepted, or a
 * refusal that is allowed, can hide a compiler that has got much worse. */
#ifndef DT_REPORTS_JUMPS_H
#define DT_REPORTS_JUMPS_H

#include "core/words.h"
#include "fuzz/recorder.h"

/* A sentence for each; none if the store cannot be read. */
struct dt_words dt_find_jumps(const struct dt_recorder *recorder, struct dt_arena *arena);

#endif
