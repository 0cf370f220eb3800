/* A kernel while it is written. A theme is a table of steps; each step adds a few operations on the
 * values in scope, and what no step used is stored to a buffer of its own.
 *
 * The judge draws the arguments. Addresses are in bounds for the plain ones that it starts with. */
#ifndef DT_FUZZ_GENERATORS_KERNEL_SKETCH_H
#define DT_FUZZ_GENERATORS_KERNEL_SKETCH_H

#include "core/families/kernel.h"
#include "fuzz/ir/builder.h"

#define DT_I1 ((struct dt_type)DT_INT(1))
#define DT_I32 ((struct dt_type)DT_INT(32))
#define DT_I64 ((struct dt_type)DT_INT(64))

typedef const struct dt_built *dt_val;

struct dt_kernel_sketch;

struct dt_kernel_step {
    void (*take)(struct dt_kernel_sketch *k);
    uint8_t weight;
    bool is_ttir_only; /* it cannot name the layouts of its results */
};

struct dt_kernel_theme {
    const struct dt_kernel_step *steps;
    size_t step_count;
    uint8_t weight;
    int most_steps;
    int ttgir_in_8; /* how many of eight kernels have layouts; at 8 its steps need them */
    /* Draws the options that bear only on this theme. May be NULL. */
    void (*choose_options)(struct dt_kernel_sketch *k, struct dt_kernel_case *kernel);
};

#define THEME(name) extern const struct dt_kernel_theme dt_kernel_##name;
#include "fuzz/generators/kernel/themes.def"
#undef THEME

struct dt_kernel_sketch {
    struct dt_builder b;
    const struct dt_kernel_case *kernel;
    const struct dt_kernel_theme *theme;
    uint64_t lacks; /* the scope's */
    uint64_t swarm; /* decides which rows of each table are off, for a stretch of cases */
    bool is_ttgir, has_grid, is_callee;
    const struct dt_form *tile; /* the shape and layout that most values have */
    dt_val turn;                /* the counter of the innermost loop, or NULL */
    struct dt_builts parameters;
    const char *signature, *callees;
};

/* ---- sketch.c ---- */

void dt_kernel_begin(struct dt_kernel_sketch *k);
void dt_add_steps(struct dt_kernel_sketch *k, int count);
void dt_add_step_of(struct dt_kernel_sketch *k, const struct dt_kernel_theme *theme);
/* Stores the values that came into scope since the pool had this size, and that nothing uses. */
void dt_observe_since(struct dt_kernel_sketch *k, size_t pool_count);
const char *dt_kernel_module(struct dt_kernel_sketch *k);

/* A row of a table whose rows each have a uint8_t `weight`, among those that the stretch has on. */
#define DT_SOME_ROW(k, rows) \
    (&(rows)[dt_some_row(k, &(rows)[0].weight, sizeof *(rows), DT_COUNT(rows))])
size_t dt_some_row(struct dt_kernel_sketch *k, const uint8_t *weight, size_t stride, size_t count);

bool dt_is_on(const struct dt_kernel_sketch *k, const char *device);
const char *dt_new_name(struct dt_kernel_sketch *k); /* for a token or a descriptor */

/* ---- forms.c and layouts.c ---- */

int dt_log2(int power);
int dt_some_power(struct dt_kernel_sketch *k, int low, int high);
struct dt_extents dt_split_into(struct dt_kernel_sketch *k, int elements, int rank);
/* From a fraction of the workgroup to several elements a thread. */
struct dt_extents dt_some_block_shape(struct dt_kernel_sketch *k, int rank);
const char *dt_some_axes(struct dt_kernel_sketch *k, int rank, int order[DT_MAX_BUILT_RANK]);
const char *dt_some_blocked(struct dt_kernel_sketch *k, const struct dt_extents *shape);
/* Mostly blocked; else a slice, a linear layout, or that of a matrix instruction. */
const char *dt_some_layout(struct dt_kernel_sketch *k, const struct dt_extents *shape);
bool dt_same_extents(const struct dt_form *a, const struct dt_form *b);
bool dt_same_shape(const struct dt_form *a, const struct dt_form *b); /* and layout */
/* In TTGIR it gets a layout. */
const struct dt_form *dt_tensor_form(struct dt_kernel_sketch *k, struct dt_type element,
                                     const struct dt_extents *shape);
const struct dt_form *dt_laid_out(struct dt_kernel_sketch *k, const struct dt_form *form,
                                  const char *layout);
const struct dt_form *dt_with_extent(struct dt_kernel_sketch *k, const struct dt_form *form,
                                     int axis, int extent);
const struct dt_form *dt_without_axis(struct dt_kernel_sketch *k, const struct dt_form *form,
                                      int axis);
const struct dt_form *dt_pointer_form(struct dt_kernel_sketch *k, const struct dt_form *form);
/* Of a view, a descriptor or a block pointer: a type that starts with `!`. */
const struct dt_form *dt_opaque_form(struct dt_kernel_sketch *k, struct dt_type element,
                                     const char *text);
const struct dt_form *dt_some_tile(struct dt_kernel_sketch *k); /* of some element */

/* ---- indices.c: integers whose bounds are known ---- */

dt_val dt_within(struct dt_built *value, dt_wide low, dt_wide high); /* unless its type wraps */
dt_val dt_spread(struct dt_kernel_sketch *k, dt_val scalar, const struct dt_form *form);
/* Gives a value the axis that it lacks of `form`, and repeats it along that. */
dt_val dt_repeat_along(struct dt_kernel_sketch *k, dt_val value, const struct dt_form *form,
                       int axis);
dt_val dt_range_along(struct dt_kernel_sketch *k, const struct dt_form *form, int axis, int start);
dt_val dt_places(struct dt_kernel_sketch *k, const struct dt_form *form); /* 0, 1, 2... by rows */
dt_val dt_arith(struct dt_kernel_sketch *k, const char *name, dt_val left, dt_val right);
dt_val dt_arith_by(struct dt_kernel_sketch *k, const char *name, dt_val left, int64_t right);
dt_val dt_cmpi(struct dt_kernel_sketch *k, const char *predicate, dt_val left, dt_val right);
dt_val dt_either(struct dt_kernel_sketch *k, dt_val condition, dt_val yes, dt_val no);
dt_val dt_program_id(struct dt_kernel_sketch *k);
dt_val dt_program_count(struct dt_kernel_sketch *k);
/* A `tt` operation of one operand that keeps its numbers. */
dt_val dt_rearranged(struct dt_kernel_sketch *k, const char *name, dt_val value,
                     const char *attributes, const struct dt_form *form);

/* ---- across.c ---- */

dt_val dt_converted(struct dt_kernel_sketch *k, dt_val value, const char *layout);
dt_val dt_gathered(struct dt_kernel_sketch *k, dt_val from, int axis, dt_val places);
const char *dt_some_commuting(struct dt_kernel_sketch *k, struct dt_type element); /* as "addi" */
dt_val dt_combined(struct dt_kernel_sketch *k, const char *name, dt_val left, dt_val right);
dt_val dt_reduced(struct dt_kernel_sketch *k, const char *name, dt_val value, int axis);
dt_val dt_sum_along(struct dt_kernel_sketch *k, dt_val value, int axis);
/* The rest are for TTIR only. */
dt_val dt_transposed(struct dt_kernel_sketch *k, dt_val value); /* in some order */
dt_val dt_reshaped(struct dt_kernel_sketch *k, dt_val value, const struct dt_extents *shape,
                   const char *words);
dt_val dt_broadcast(struct dt_kernel_sketch *k, dt_val value); /* along a new axis, if one fits */
dt_val dt_joined(struct dt_kernel_sketch *k, dt_val left, dt_val right);
dt_val dt_half_of(struct dt_kernel_sketch *k, dt_val value); /* both come into scope */

/* ---- expressions.c ---- */

/* An expression of ranges, arguments and constants, of a scalar or tensor form of integers. */
dt_val dt_some_offsets(struct dt_kernel_sketch *k, const struct dt_form *form, int depth);
dt_val dt_some_truth(struct dt_kernel_sketch *k, const struct dt_form *form, int depth);
dt_val dt_some_scalar(struct dt_kernel_sketch *k, int depth);
dt_val dt_some_count(struct dt_kernel_sketch *k, int most); /* from 0, whatever the arguments */
void dt_assume_something(struct dt_kernel_sketch *k, dt_val scalar);
/* Assumes a comparison in a branch that is taken only if it holds, so it says nothing elsewhere. */
void dt_assume_in_branch(struct dt_kernel_sketch *k, dt_val left, dt_val right);

/* ---- loops.c ---- */

/* The counter of an scf.for that takes up to so many turns, and its "%i = %a to %b step %c". */
struct dt_range {
    dt_val counter;
    const char *text;
};
struct dt_range dt_some_range(struct dt_kernel_sketch *k, int most_turns);

enum { DT_MOST_TURNS = 7, DT_MOST_CARRIED = 4 /* the counter of an scf.while included */ };

struct dt_carried {
    dt_val first;
    struct dt_built *inside, *result; /* neither is brought into scope */
    dt_val next;                      /* the body sets it */
};

/* Carry, open, write the body, close. In the body, `k->turn` follows the counter. */
struct dt_loop {
    bool is_while, is_nest;
    size_t count;
    struct dt_carried at[DT_MOST_CARRIED];
    dt_val outer_turn;
};
struct dt_carried *dt_add_carried(struct dt_kernel_sketch *k, struct dt_loop *loop, dt_val first);
void dt_open_loop(struct dt_kernel_sketch *k, struct dt_loop *loop);
void dt_close_loop(struct dt_kernel_sketch *k, struct dt_loop *loop);

/* ---- memory.c ---- */

dt_val dt_parameter(struct dt_kernel_sketch *k, const struct dt_form *form);
dt_val dt_new_buffer(struct dt_kernel_sketch *k, struct dt_type element);
dt_val dt_aligned_buffer(struct dt_kernel_sketch *k, struct dt_type element); /* and says so */
/* A new buffer, of which each program has `elements` to itself. */
dt_val dt_own_buffer(struct dt_kernel_sketch *k, struct dt_type element, int64_t elements);
dt_val dt_advance(struct dt_kernel_sketch *k, dt_val pointer, dt_val offsets);
/* Pointers into a new buffer, at these offsets or, if they are too far apart, at a part of each. */
dt_val dt_pointers_at(struct dt_kernel_sketch *k, struct dt_type element, dt_val offsets);
dt_val dt_load_from(struct dt_kernel_sketch *k, dt_val pointers, dt_val mask); /* or no mask */
void dt_store_to(struct dt_kernel_sketch *k, dt_val pointers, dt_val value, dt_val mask);
void dt_barrier(struct dt_kernel_sketch *k);
dt_val dt_maybe_mask(struct dt_kernel_sketch *k, const struct dt_form *form);
dt_val dt_fresh(struct dt_kernel_sketch *k,
                const struct dt_form *form);       /* loaded, or a parameter */
dt_val dt_some_tensor(struct dt_kernel_sketch *k); /* of numbers; mostly one in scope */
void dt_observe(struct dt_kernel_sketch *k, dt_val value);

/* ---- lds.c ---- */

enum { DT_SLOTS = 2 };

struct dt_lds {
    const char *layout;
    struct dt_type element;
    struct dt_extents shape, whole; /* its own, and that of what it is a box in */
    dt_val value;
};

const char *dt_swizzled(struct dt_kernel_sketch *k, int unit, int rows, int phases,
                        const char *order);
bool dt_has_pads(const struct dt_kernel_sketch *k);
const char *dt_padded(struct dt_kernel_sketch *k, const char *pads, const char *order,
                      const struct dt_extents *shape);
const char *dt_some_shared_layout(struct dt_kernel_sketch *k, const struct dt_form *form);
struct dt_lds dt_name_view(struct dt_kernel_sketch *k, struct dt_lds view); /* sets `value` */
struct dt_lds dt_new_lds(struct dt_kernel_sketch *k, const struct dt_form *form, const char *layout,
                         dt_val contents); /* or none */
struct dt_lds dt_new_slots(struct dt_kernel_sketch *k, const struct dt_form *form,
                           const char *layout);
struct dt_lds dt_slot_of(struct dt_kernel_sketch *k, const struct dt_lds *slots, dt_val index);
/* One of so many parts along an axis; or the whole, if it cannot be cut so. */
struct dt_lds dt_box_of(struct dt_kernel_sketch *k, const struct dt_lds *from, int axis, int parts);
struct dt_lds dt_some_box(struct dt_kernel_sketch *k, const struct dt_lds *from);
dt_val dt_read_view(struct dt_kernel_sketch *k, const struct dt_lds *view); /* in some layout */
void dt_write_view(struct dt_kernel_sketch *k, const struct dt_lds *view);

/* ---- themes/numbers.c ---- */

/* `rounding` counts only if the type is no wider. */
dt_val dt_fp_to_fp(struct dt_kernel_sketch *k, dt_val value, struct dt_type to,
                   const char *rounding);

/* ---- themes/windows.c ---- */

/* A descriptor of a new buffer, and the indices of a tile in it. `layout` is for TTGIR. */
struct dt_described_tile {
    dt_val descriptor;
    const char *origin;
};
struct dt_described_tile dt_some_descriptor(struct dt_kernel_sketch *k, struct dt_type element,
                                            const struct dt_extents *tile, const char *layout,
                                            bool is_store);

static inline bool dt_is_pointer(dt_val value) {
    return value->form->item[0] == '!';
}

#endif
