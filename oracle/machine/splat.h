/* A load unit and a compute unit with a FIFO between them. A lane holds the index of the memory
 * element that it came from, or DT_SOURCE_ZERO. */
#ifndef DT_ORACLE_MACHINE_SPLAT_H
#define DT_ORACLE_MACHINE_SPLAT_H

#include "core/families/splat.h"
#include "oracle/runs.h"

/* What the hardware may have against an operation. */
enum dt_splat_objection {
    DT_SPLAT_CANNOT_SPLAT,
    DT_SPLAT_CANNOT_PAD,
    DT_SPLAT_NO_SUCH_ACCESS,
    DT_SPLAT_PART_OF_AN_ACCESS,
    DT_SPLAT_MISALIGNED,
    DT_SPLAT_VECTOR_TOO_LONG,
    DT_SPLAT_NO_SUCH_LANE,
    DT_SPLAT_FIFO_MISMATCH,
    DT_SPLAT_NOT_THE_GROUP,
    DT_SPLAT_RAGGED_GROUPS,
    DT_SPLAT_OBJECTION_COUNT,
};

/* Never changed once it is made. */
struct dt_splat_vector {
    int64_t count;
    const int64_t *lanes;
};

/* Starts with its first three members set and the rest cleared. */
struct dt_splat_machine {
    const struct dt_splat_device *device;
    struct dt_type type;
    struct dt_arena *arena;
    struct dt_splat_vector loaded, computed; /* the two units' registers */
    bool holds_whole_access;
    DT_LIST(struct dt_splat_vector) sent;
    size_t received;
    int64_t lanes_made;
    bool halted; /* by an operation that has no meaning even if its rule is waived */
};

/* Runs one operation. Bit n of the result is set for objection n. */
unsigned dt_splat_step(struct dt_splat_machine *machine,
                       const struct dt_splat_operation *operation);
const char *dt_splat_objection_text(enum dt_splat_objection objection);

#endif
