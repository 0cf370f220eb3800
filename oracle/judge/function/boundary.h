/* Data crosses a function's boundary in whatever form a pass has left it: a tensor as a memref, a
 * memref as a descriptor or a pointer, a wide integer as halves, narrow ones packed in bytes. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_BOUNDARY_H
#define DT_ORACLE_JUDGE_FUNCTION_BOUNDARY_H

#include "oracle/interp/layout.h"
#include "oracle/judge/function/datum.h"

/* Where a datum lies in memory. */
struct dt_lodging {
    struct dt_memref memref; /* its `item` is NULL for one that is passed by value */
    unsigned packed_bits;    /* of each element, if they are packed from `aligned` on; else 0 */
};

/* The values on one side of a boundary, and how many of them have been dealt with. */
struct dt_ports {
    size_t count, next;
    struct dt_value **at;
    const struct dt_ir_type **types;
    bool spreads_descriptors; /* a memref is its descriptor's fields, not a bare pointer */
};

/* For `data`, whose types are the source's. Values that are defined already bring their types;
 * others are in `slots`. Several results that come as one struct are taken apart. */
struct dt_ports dt_ports_of(struct dt_thread *thread, const struct dt_ir_value *slots,
                            struct dt_value *const *defined, size_t count, struct dt_data data);

/* Fills in the next of the ports. */
struct dt_lodging dt_give(struct dt_thread *thread, struct dt_ports *ports,
                          const struct dt_datum *datum);

/* Reads the next port as a datum of type `own`. `like` is the source's, or NULL in a source. */
struct dt_datum dt_take(struct dt_thread *thread, struct dt_ports *ports,
                        const struct dt_ir_type *own, const struct dt_datum *like,
                        struct dt_lodging *lodging);

struct dt_datum dt_read_lodging(struct dt_thread *thread, const struct dt_lodging *lodging,
                                const struct dt_ir_type *type);
void dt_write_lodging(struct dt_thread *thread, const struct dt_lodging *lodging,
                      const struct dt_datum *datum);

_Noreturn void dt_lose_signature(struct dt_thread *thread);

#endif
