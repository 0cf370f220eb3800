/* A program's accesses to global memory, a whole tensor at a time. */
#ifndef DT_ORACLE_INTERP_TRITON_GLOBAL_H
#define DT_ORACLE_INTERP_TRITON_GLOBAL_H

#include "oracle/interp/triton/launch.h"

#define DT_MASKED_OFF UINT64_MAX

/* An address for each element. It lasts until the next is made. */
struct dt_addresses {
    size_t count;
    uint64_t *at;
};

/* A block of a tensor in memory, as a descriptor or a block pointer has it. Its numbers count
 * elements. */
struct dt_block {
    uint64_t base;
    struct dt_ints sizes, strides, origin;
    int64_t item_bytes;
    bool pads_with_nan;
    bool is_switched_off; /* by a predicate: TDM copies through it do nothing */
};

struct dt_addresses dt_new_addresses(struct dt_thread *thread, size_t count);

/* `mask` may be NULL. */
bool dt_is_masked_off(struct dt_thread *thread, const struct dt_value *mask, size_t element);
struct dt_addresses dt_pointed_to(struct dt_thread *thread, const struct dt_value *pointers,
                                  const struct dt_value *mask);

/* DT_MASKED_OFF if the index lies outside the sizes, along a dimension whose bit is in `checked`.
 */
uint64_t dt_block_address(const struct dt_block *block, const int64_t *index, uint32_t checked);

/* Those of a block of the type's shape, which may have lost outer extents of 1. */
struct dt_addresses dt_block_addresses(struct dt_thread *thread, const struct dt_block *block,
                                       const struct dt_ir_type *type, uint32_t checked);

/* The descriptor in an operand, moved by the `count` operands from `first` on. To an operation of
 * tt, one that is not aligned is undefined. */
struct dt_block dt_descriptor_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                 size_t operand, size_t first, size_t count);

struct dt_element dt_padding_of(const struct dt_block *block, const struct dt_ir_type *item);

/* A source's `contiguity` promises runs of the pointers or offsets that share their mask. */
void dt_check_contiguity(struct dt_thread *thread, const struct dt_ir_op *op,
                         const struct dt_value *places, const struct dt_value *mask);

/* Where it is masked off, an element is `other`'s, or open if that is NULL. */
void dt_load_tensor(struct dt_thread *thread, struct dt_addresses addresses,
                    const struct dt_value *other, struct dt_value *to);
void dt_load_padded(struct dt_thread *thread, struct dt_addresses addresses,
                    struct dt_element padding, struct dt_value *to);
void dt_store_tensor(struct dt_thread *thread, struct dt_addresses addresses,
                     const struct dt_value *from);

/* Numbered as in `atomic_rmw_op`. */
enum dt_update {
    DT_UPDATE_AND = 1,
    DT_UPDATE_OR,
    DT_UPDATE_XOR,
    DT_UPDATE_ADD,
    DT_UPDATE_FADD,
    DT_UPDATE_MAX,
    DT_UPDATE_MIN,
    DT_UPDATE_UMAX,
    DT_UPDATE_UMIN,
    DT_UPDATE_EXCHANGE,
    DT_UPDATE_COMPARE_AND_SWAP,
};

/* An atomic operation, whose result is the old values. With `expected` it compares and swaps. */
void dt_update_tensor(struct dt_thread *thread, const struct dt_ir_op *op,
                      struct dt_addresses addresses, const struct dt_value *expected,
                      const struct dt_value *operand);

#endif
