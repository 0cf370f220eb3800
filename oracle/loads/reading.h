/* One kernel being read. Whatever cannot be read stops the world, with the cause to count. */
#ifndef DT_ORACLE_LOADS_READING_H
#define DT_ORACLE_LOADS_READING_H

#include "core/answer.h"
#include "oracle/gpu/wave.h"
#include "oracle/interp/layout.h"

/* What a value is computed from, a bit each. */
enum {
    DT_FROM_SOURCE = 1,
    DT_FROM_OTHER_TENSOR = 2,
    DT_FROM_COPY = 4,
    DT_FROM_FIRST_ALLOCATION = 8
};

struct dt_value_facts {
    uint64_t origins;
    bool is_needed;  /* a load depends on it */
    bool is_carried; /* an operation that is run hands it on, needed or not */
};

/* What a buffer descriptor lets through. */
struct dt_buffer_range {
    int64_t first, bytes;
};

/* It is the world's `host`. */
struct dt_reading {
    const struct dt_case *any;
    const struct dt_kernel_call *call; /* or NULL */
    const struct dt_load_family *family;
    const struct dt_ir_op *kernel;
    struct dt_thread *thread; /* to stop the world with */
    struct dt_arena *arena;   /* the program's */
    void *program;

    /* What the case says, in the same words for every family. */
    const struct dt_window *window, *dynamic;
    struct dt_type type;
    int64_t address; /* bytes */
    int64_t offset;  /* elements from there to the tensor's first */
    int64_t lds_address, lanes, block_size[3], block_id[3];
    size_t turns; /* of a planned copy: how often a wave calls the function */

    struct dt_value_facts *facts; /* by the value's id */
    uint64_t destination;         /* the origin of the LDS that the loads write, or 0 */
    int64_t lds_bytes, lds_offset;
    int64_t pitch_bits; /* of the destination; 0 if it has no rows */
    DT_LIST(struct dt_buffer_range) ranges;

    /* NULL without difftest.copy. As a program's `reads`, with two entries for each element: its
     * first reader's, and that of one who differs. */
    int64_t *reads;
    int64_t read_pitch_bits;
};

struct dt_load_family {
    const struct dt_wave_op *loads, *descriptors;
    void (*describe)(struct dt_reading *reading);
    /* Adds to the program what is not in the loads. */
    void (*finish)(struct dt_reading *reading);
};

extern const struct dt_load_family dt_tdm_loads, dt_gather_loads, dt_block_loads;

static inline struct dt_reading *dt_reading_of(const struct dt_thread *thread) {
    return thread->world->host;
}

/* Brings an address or a size into the range that a program may hold. It stays as wrong. */
static inline int64_t dt_program_number(dt_wide number) {
    return (int64_t)DT_MAX(DT_MIN(number, DT_MAX_NUMBER), -DT_MAX_NUMBER);
}

/* ---- loads.c ---- */

_Noreturn void dt_give_up(struct dt_reading *reading, const char *cause);

/* The text of an attribute of the kernel, or else of the module; or NULL. */
const char *dt_told_text(const struct dt_reading *reading, const char *name);

/* Each reads exactly `count` numbers. False for an attribute that is absent. */
bool dt_told(struct dt_reading *reading, const char *name, int64_t *numbers, size_t count);
bool dt_read_numbers(struct dt_reading *reading, const char *text, int64_t *numbers, size_t count);

/* ---- slice.c ---- */

/* Fills in `facts` and `destination`, and cuts the kernel down to what the source's loads need. */
void dt_slice_kernel(struct dt_reading *reading);

/* ---- operations.c ---- */

/* The name that the slice gives an operation of which only the results' places are left. */
#define DT_PASSED_OVER "difftest.passed_over"

extern const struct dt_wave_op dt_kernel_wave_ops[];

/* NULL if the table has none of that name. */
const struct dt_wave_op *dt_row_named(const struct dt_wave_op *rows, const char *name);

/* For each active lane; once for all, if they have the same operands. */
void dt_in_lanes(struct dt_wave *wave, void (*run)(struct dt_thread *, const struct dt_ir_op *));
void dt_give_poison(struct dt_wave *wave, const struct dt_ir_value *to, dt_uwide bits);

/* Read as signed. It must have one value. */
int64_t dt_known(struct dt_thread *thread, const struct dt_value *value, size_t element);
int64_t dt_known_operand(struct dt_thread *thread, const struct dt_ir_op *op, size_t place);

/* A descriptor is a row of numbers. */
void dt_give_numbers(struct dt_thread *thread, const int64_t *numbers, size_t count);
void dt_take_numbers(struct dt_thread *thread, size_t operand, int64_t *numbers, size_t count);

/* ---- memrefs.c. Elements narrower than a byte are packed. ---- */

bool dt_is_in_lds(const struct dt_ir_type *type);
void dt_define_source(struct dt_thread *thread, const struct dt_ir_value *value);
void dt_define_lds(struct dt_thread *thread, const struct dt_ir_value *value);
void dt_view_binding(struct dt_thread *thread, const struct dt_ir_op *op);
void dt_cast_to_buffer(struct dt_thread *thread, const struct dt_ir_op *op);

/* The address of the element whose `count` indices are the operands after the memref; the rest are
 * 0. */
int64_t dt_element_address(struct dt_thread *thread, const struct dt_ir_op *op, size_t memref,
                           size_t count);

/* Of the memref, or of the nearest with rows that it was flattened from; else 0. */
int64_t dt_pitch_bits(struct dt_thread *thread, const struct dt_ir_value *value);

/* The operands of amdgpu's copies are a memref, its indices, an LDS memref and its indices. */
struct dt_copy_ends {
    int64_t source, lds;
    const struct dt_buffer_range *range; /* or NULL */
};
struct dt_copy_ends dt_copy_ends_of(struct dt_thread *thread, const struct dt_ir_op *op);

/* ---- readers.c ---- */

/* Reads of the tile and stores to its copy; a row's variant says which. */
extern const struct dt_wave_op dt_reader_wave_ops[];

void dt_expect_readers(struct dt_reading *reading);

/* Gives the program the padding and the swizzle that the readers were seen to expect. */
void dt_follow_readers(struct dt_reading *reading);

#endif
