/* The one step that everything repeats: a target answers a case, and the oracle judges the answer.
 */
#ifndef DT_FUZZ_HARNESS_H
#define DT_FUZZ_HARNESS_H

#include "lowering/target.h"
#include "oracle/oracle.h"

struct dt_harness {
    struct dt_target *target;
    struct dt_terms terms;
    const char *waived; /* as typed after --waive, or NULL */
};

struct dt_attempt {
    struct dt_answer answer;
    struct dt_trial trial;
};

/* As the target's `lower`, but an MLIR kernel becomes its program: that is what is kept and shown.
 */
bool dt_ask_target(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                   struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error);

/* False if the target cannot run. */
bool dt_attempt(const struct dt_harness *harness, const struct dt_case *any,
                struct dt_attempt *attempt, struct dt_arena *arena, struct dt_error *error);

/* The same in a process that has seen no other case. */
bool dt_attempt_afresh(const struct dt_harness *harness, const struct dt_case *any,
                       struct dt_attempt *attempt, struct dt_arena *arena, struct dt_error *error);

#endif
