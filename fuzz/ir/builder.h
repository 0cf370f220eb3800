/* Writes programs in MLIR's custom form that are well defined on most inputs. It keeps the values
 * in scope with what is known of their ranges. The caller writes the function around the body.
 *
 * In every format here, `a|b|c` between backticks stands for one of the three, drawn. */
#ifndef DT_FUZZ_IR_BUILDER_H
#define DT_FUZZ_IR_BUILDER_H

#include "core/draft.h"
#include "core/words.h"
#include "fuzz/choices.h"
#include "ir/types.h"

enum { DT_MAX_BUILT_RANK = 6, DT_MAX_BUILT_ELEMENTS = 4 };

struct dt_built;

struct dt_extents {
    int rank;
    int at[DT_MAX_BUILT_RANK];                       /* of a dynamic one, the most that it can be */
    const struct dt_built *sizes[DT_MAX_BUILT_RANK]; /* the index that a dynamic one equals */
};

/* A type, and the extents that it leaves open. */
struct dt_form {
    const char *text;
    enum dt_ir_container container; /* a scalar, a vector, a tensor or a memref */
    struct dt_type element;
    const char
        *item; /* what it holds, as text: the element, or a complex number or pointer of it */
    const char *rest; /* a layout or an encoding, or NULL */
    struct dt_extents shape;
};

/* An SSA value. */
struct dt_built {
    const char *name, *typed; /* "%v3" and "%v3 : i32" */
    const struct dt_form *form;
    int64_t low, high; /* bound its integers, read as signed */
    bool is_used, is_constant;
    const void *note; /* the generator's own */
};

struct dt_builts {
    size_t count;
    const struct dt_built **at;
};

struct dt_builder {
    /* Set by the caller, before dt_builder_begin. */
    struct dt_choices *choices;
    struct dt_arena *arena;
    int release; /* the major version of MLIR whose operations and syntax it keeps to */
    /* Brings in a value that the compiler cannot know, such as an argument. */
    const struct dt_built *(*input)(struct dt_builder *b, const struct dt_form *form);
    void *owner;
    bool has_only_splats; /* a constant tensor has one value, as in Triton */

    /* The caller may change these at any time. */
    const char *operations; /* dt_compute's: starts of names between spaces, as "arith. math.abs" */
    const char *favoured;   /* those of them that it takes half the time, or NULL */
    uint32_t flags;         /* of enum dt_flag: those that operations may be given */
    size_t element_count;
    struct dt_type elements[DT_MAX_BUILT_ELEMENTS]; /* what programs compute on */

    struct dt_draft body;
    DT_LIST(struct dt_built *) named;
    const struct dt_built **pool; /* the values in scope, oldest first */
    size_t pool_count, pool_capacity;
    size_t depth, pool_counts[DT_MAX_NESTING]; /* of the open regions */
};

/* ---- Text ---- */

void dt_builder_begin(struct dt_builder *b);
const char *dt_builder_end(struct dt_builder *b); /* the body */

DT_PRINTF(2) const char *dt_phrase(struct dt_builder *b, const char *format, ...);
/* `list`, a comma unless that is empty, and one more entry. */
DT_PRINTF(3) const char *dt_and(struct dt_builder *b, const char *list, const char *format, ...);
const char *dt_int_list(struct dt_builder *b, const int *numbers, int count);

/* One line. Values that it names count as used. */
DT_PRINTF(2) void dt_say(struct dt_builder *b, const char *format, ...);
/* The lines that begin and end a region. What was defined inside goes out of scope. */
DT_PRINTF(2) void dt_open_region(struct dt_builder *b, const char *format, ...);
DT_PRINTF(2) void dt_close_region(struct dt_builder *b, const char *format, ...);
DT_PRINTF(2) void dt_next_region(struct dt_builder *b, const char *format, ...);

/* ---- Types ---- */

const struct dt_form *dt_form_of(struct dt_builder *b, struct dt_form form); /* sets `text` */
const struct dt_form *dt_scalar_form(struct dt_builder *b, struct dt_type element);
const struct dt_form *dt_complex_form(struct dt_builder *b, struct dt_type element);
const struct dt_form *dt_shaped_form(struct dt_builder *b, enum dt_ir_container container,
                                     struct dt_type element, const struct dt_extents *shape);
const struct dt_form *dt_with_element(struct dt_builder *b, const struct dt_form *form,
                                      struct dt_type element);
const struct dt_form *dt_with_shape(struct dt_builder *b, const struct dt_form *form,
                                    const struct dt_extents *shape);
bool dt_same_form(const struct dt_form *a, const struct dt_form *b);
bool dt_is_static(const struct dt_extents *shape);
int dt_most_elements(const struct dt_extents *shape);
struct dt_type dt_some_element(struct dt_builder *b);

/* ---- Values ---- */

/* Names a value, such as a block's argument; and brings it into scope. */
struct dt_built *dt_name_value(struct dt_builder *b, const struct dt_form *form);
const struct dt_built *dt_admit(struct dt_builder *b, const struct dt_built *value);

/* Both of those, for an operation of one result. The format is what follows the `=`. */
DT_PRINTF(3)
struct dt_built *dt_make(struct dt_builder *b, const struct dt_form *form, const char *format, ...);
const struct dt_built *dt_known_within(struct dt_built *value, int64_t low, int64_t high);

void dt_add_built(struct dt_builder *b, struct dt_builts *list, const struct dt_built *value);
const char *dt_names_of(struct dt_builder *b, const struct dt_builts *list);
const char *dt_types_of(struct dt_builder *b, const struct dt_builts *list);

/* A value in scope that `fits`, most likely a late or unused one; or NULL. */
const struct dt_built *dt_find_built(struct dt_builder *b,
                                     bool (*fits)(const struct dt_built *value, const void *wish),
                                     const void *wish);

/* Mostly one in scope; else an input or a constant. */
const struct dt_built *dt_some(struct dt_builder *b, const struct dt_form *form);

/* ---- Numbers: scalars, or vectors and tensors of them ---- */

/* The text of one element: small, or at an edge of its type. */
const char *dt_some_literal(struct dt_builder *b, struct dt_type element);
const char *dt_dense_literal(struct dt_builder *b, const struct dt_form *form);
const struct dt_built *dt_some_constant(struct dt_builder *b, const struct dt_form *form);
const struct dt_built *dt_integer(struct dt_builder *b, const struct dt_form *form, int64_t number);
const struct dt_built *dt_index_of(struct dt_builder *b, int64_t number);

/* An integer within these bounds, which are less than half its type apart. That of
 * dt_unknown_within is no constant. */
const struct dt_built *dt_some_within(struct dt_builder *b, const struct dt_form *form, int64_t low,
                                      int64_t high);
const struct dt_built *dt_unknown_within(struct dt_builder *b, const struct dt_form *form,
                                         int64_t low, int64_t high);
const struct dt_built *dt_some_index(struct dt_builder *b, int64_t low, int64_t high);
const struct dt_built *dt_some_condition(struct dt_builder *b);

/* The same number in another type, as far as it fits. A float gives an integer by a comparison. */
const struct dt_built *dt_cast_to(struct dt_builder *b, const struct dt_built *value,
                                  struct dt_type element);

/* A value of `into`'s type that depends on both, and on the order in which values are mixed in. */
const struct dt_built *dt_mix(struct dt_builder *b, const struct dt_built *into,
                              const struct dt_built *other);

/* One element-wise operation, out of the interpreter's rows, that gives this form. Divisors and
 * shifts are kept legal. */
const struct dt_built *dt_compute(struct dt_builder *b, const struct dt_form *form);

/* Whether the builder's release has an operation. */
bool dt_release_has(const struct dt_builder *b, const char *name);

static inline int dt_roll(struct dt_builder *b, int low, int high) {
    return (int)dt_between(b->choices, low, high);
}

static inline bool dt_one_in(struct dt_builder *b, uint32_t times) {
    return dt_chance(b->choices, 1, times);
}

#endif
