/* The values of a function's arguments on which a case and a program are compared. The order is
 * fixed by the two functions, and a longer search begins with the shorter one. */
#ifndef DT_ORACLE_REFERENCE_FOLD_ASSIGNMENTS_H
#define DT_ORACLE_REFERENCE_FOLD_ASSIGNMENTS_H

#include "oracle/reference/fold.h"

enum { DT_FOLD_MAX_LANDMARKS = 64 };

struct dt_fold_assignments {
    const struct dt_fold_op *arguments;
    size_t argument_count;
    uint32_t made, samples, total; /* after the samples comes every assignment in turn */
    uint64_t random;
    size_t constant_count, limit_count;
    int64_t constants[DT_FOLD_MAX_LANDMARKS]; /* of the functions, ascending */
    int64_t limits[DT_FOLD_MAX_LANDMARKS];    /* of the widths in play, ascending */
};

/* A usual search tries every assignment of up to 8 bits and samples the rest. A long one tries
 * every assignment of up to 16 bits and takes more samples. */
void dt_fold_assignments_start(struct dt_fold_assignments *assignments,
                               const struct dt_fold_function *function,
                               const struct dt_fold_function *program, bool is_long);

/* Sets the arguments among `values`; false once there is none left. */
bool dt_fold_assignments_next(struct dt_fold_assignments *assignments,
                              struct dt_fold_value *values);

#endif
