/* How values lie in memory, and how a memref or a tensor is indexed. Sizes are those of LLVM on a
 * 64-bit machine: an element narrower than a byte takes a byte, but a vector packs its own. */
#ifndef DT_ORACLE_INTERP_LAYOUT_H
#define DT_ORACLE_INTERP_LAYOUT_H

#include "oracle/interp/memory.h"

/* From one value of the type to the next in an array; up to DT_MAX_NUMBER. */
int64_t dt_type_bytes(const struct dt_ir_type *type);
int64_t dt_type_alignment_bytes(const struct dt_ir_type *type);
int64_t dt_field_offset_bytes(const struct dt_ir_type *structure, size_t field);

/* All the elements of one value of the type. */
void dt_load_elements(struct dt_thread *thread, uint64_t address, const struct dt_ir_type *type,
                      struct dt_element *elements);
void dt_store_elements(struct dt_thread *thread, uint64_t address, const struct dt_ir_type *type,
                       const struct dt_element *elements);

/* The same bits, lowest first, cut into elements of another width. MLIR leaves open what comes of
 * an element that is partly poison, so a source loses all of it and a program keeps what it can. */
void dt_recut(struct dt_thread *thread, const struct dt_element *from, size_t count,
              unsigned from_width, struct dt_element *to, unsigned to_width);

/* A memref's descriptor. Its numbers count items. */
struct dt_memref {
    uint64_t allocated, aligned;
    int64_t offset;
    struct dt_ints sizes, strides;
    const struct dt_ir_type *item;
};

struct dt_memref dt_memref_of(struct dt_thread *thread, const struct dt_value *value);

/* It is undefined behaviour if a size, a stride or the offset is not what the type says. A program
 * gets the type's, as it would from the lowering. */
void dt_set_memref(struct dt_thread *thread, struct dt_value *value, const struct dt_ir_type *type,
                   const struct dt_memref *memref);

/* Over a new buffer, in the type's layout if that has no `?`, and else row-major. */
struct dt_memref dt_allocate_memref(struct dt_thread *thread, const struct dt_ir_type *type,
                                    const struct dt_ints *sizes, enum dt_buffer_kind kind);

/* A source must keep inside the sizes; a program only inside the buffer. */
uint64_t dt_memref_address(struct dt_thread *thread, const struct dt_memref *memref,
                           const int64_t *index);

/* A vector, a tensor or a memref, for the operations that take any of them. */
struct dt_shaped {
    struct dt_ints shape;
    const struct dt_ir_type *item;
    struct dt_element *at; /* NULL for a memref */
    struct dt_memref memref;
};

/* To write to a tensor, pass the result, after dt_set has copied the operand to it. */
struct dt_shaped dt_shaped_of(struct dt_thread *thread, const struct dt_value *value);

/* For an item of one element. An index outside the shape ends the run. */
struct dt_element dt_read(struct dt_thread *thread, const struct dt_shaped *shaped,
                          const int64_t *index);
void dt_write(struct dt_thread *thread, const struct dt_shaped *shaped, const int64_t *index,
              struct dt_element element);

#endif
