/* One generated function. A recipe names a pipeline and the steps that give it work; a step writes
 * an operation or a small pattern of them. A theme is a file of both. */
#ifndef DT_FUZZ_GENERATORS_FUNCTION_SKETCH_H
#define DT_FUZZ_GENERATORS_FUNCTION_SKETCH_H

#include "fuzz/ir/builder.h"

struct dt_step {
    const char *name; /* the operation's, with `/word` for a pattern; NULL ends a table */
    void (*write)(struct dt_builder *b);
    int since; /* the first release, of those tested, that reads what it writes */
};

/* Each text may have alternatives between backticks. Lists are starts of names, between spaces. */
struct dt_recipe {
    const char *passes;   /* NULL ends a table */
    const char *steps;    /* and element-wise operations; "arith." is always among them */
    const char *favoured; /* those that the pass rewrites */
    int since;
    uint8_t weight;    /* 0 counts as 1 */
    uint32_t flags;    /* of enum dt_flag */
    const char *types; /* between spaces; NULL for a usual mix */
    /* For DT_SCRIPTED. The script has the function as %fn, and as %it the operation of a step that
     * is among `subject`. `!op` is the type of a handle. */
    const char *patterns; /* between commas, each without its `transform.apply_patterns.` */
    const char *subject, *script;
    const char *(*write_script)(struct dt_builder *b);
};

#define DT_SCRIPTED "transform-interpreter"
#define DT_ON_FUNCTIONS(passes) "func.func(" passes ")"

struct dt_theme {
    const struct dt_step *steps; /* may be NULL */
    const struct dt_recipe *recipes;
};

#define THEME(name) extern const struct dt_theme dt_##name##_theme;
#include "fuzz/generators/function/themes.def"
#undef THEME
extern const struct dt_theme *const dt_themes[]; /* ends with NULL */

enum { DT_MAX_SUBJECT_LOOPS = 10 };

struct dt_sketch {
    struct dt_builder builder;
    struct dt_builts arguments, results;
    const char *symbols; /* globals and callees */
    const char *text;    /* all of it, once it is written; the function is @f */

    bool wants_subject;
    struct {
        int loops, extents[DT_MAX_SUBJECT_LOOPS]; /* the most that each can be */
        uint32_t reductions;                      /* a bit for each loop */
    } subject;
};

/* The types of `scope`, if it names any, replace the recipe's. */
struct dt_sketch *dt_sketch(const struct dt_recipe *recipe, int release,
                            const struct dt_family_scope *scope, struct dt_choices *choices,
                            struct dt_arena *arena);

/* ---- For steps ---- */

static inline struct dt_sketch *dt_sketch_of(const struct dt_builder *b) {
    return b->owner;
}

bool dt_may_use(const struct dt_builder *b, const char *step);
void dt_take_steps(struct dt_builder *b, int least, int most);

/* " {subject}" for the one operation that a script works on, which asks first; else "". */
const char *dt_subject_mark(struct dt_builder *b);

/* Declares a symbol of the module. */
DT_PRINTF(2) void dt_add_symbol(struct dt_builder *b, const char *format, ...);

/* A new argument, or a slice of one if the form is dynamic; a memref then has a layout. */
const struct dt_built *dt_new_input(struct dt_builder *b, const struct dt_form *form);
const struct dt_form *dt_some_scalar_form(struct dt_builder *b);
const struct dt_built *dt_some_item(struct dt_builder *b, const struct dt_form *of);

/* A scalar computed from these, with no effect on memory. */
const struct dt_built *dt_work_on(struct dt_builder *b, const struct dt_builts *scalars,
                                  struct dt_type element);

/* An operation that may reduce this type in any order, as "addi"; and the same as a `kind`. */
const char *dt_some_combiner(struct dt_builder *b, struct dt_type element);
const char *dt_some_combining_kind(struct dt_builder *b, struct dt_type element);

/* ---- Shapes and places: places.c ---- */

void dt_add_extent(struct dt_extents *shape, const struct dt_extents *from, int dimension);
void dt_add_some_extent(struct dt_builder *b, struct dt_extents *shape, bool may_be_dynamic);
struct dt_extents dt_some_extents(struct dt_builder *b, int rank, bool may_be_dynamic);
int dt_least_extent(const struct dt_extents *shape, int dimension);
const char *dt_extent_text(struct dt_builder *b, const struct dt_extents *shape, int dimension);
const char *dt_dynamic_sizes(struct dt_builder *b, const struct dt_extents *shape);

/* Fills `order`, and returns the shape in that order. */
void dt_some_order(struct dt_builder *b, int *order, int count);
struct dt_extents dt_in_order(const struct dt_extents *shape, const int *order);

enum { DT_STATIC = 1, DT_NOT_EMPTY = 2, DT_CONTIGUOUS = 4, DT_OF_INTEGERS = 8, DT_OF_FLOATS = 16 };

/* Mostly one in scope. `needs` is made of the flags above. */
const struct dt_built *dt_some_shaped(struct dt_builder *b, enum dt_ir_container container,
                                      int least_rank, int most_rank, uint32_t needs);

/* Not in scope, since its elements are unspecified. */
const struct dt_built *dt_empty_tensor(struct dt_builder *b, const struct dt_form *form);

/* The indices of an element that has `last_span` - 1 more after it in its row. */
const char *dt_some_place(struct dt_builder *b, const struct dt_extents *shape, int last_span);

struct dt_slice {
    const char *text;           /* "[offsets] [sizes] [strides]" */
    const struct dt_form *form; /* of the slice, which may have dropped extents of 1 */
};

struct dt_slice dt_some_slice(struct dt_builder *b, const struct dt_form *whole);
struct dt_slice dt_leading_slice(struct dt_builder *b, const struct dt_form *whole,
                                 const struct dt_extents *part);
const struct dt_built *dt_take_slice(struct dt_builder *b, const struct dt_built *whole,
                                     struct dt_slice slice);

/* "strided<...>", in which DT_NONE is a `?`. */
const char *dt_strided_layout(struct dt_builder *b, const int64_t *strides, int rank,
                              int64_t offset);
const struct dt_ir_type *dt_read_form(struct dt_builder *b, const struct dt_form *form);

/* Steps that tensors and memrefs share. */
void dt_collapse_shape(struct dt_builder *b, enum dt_ir_container container);
void dt_expand_shape(struct dt_builder *b, enum dt_ir_container container);
void dt_cast_shape(struct dt_builder *b, enum dt_ir_container container);
void dt_ask_shape(struct dt_builder *b, enum dt_ir_container container);

static inline const char *dt_dialect_of(const struct dt_form *form) {
    return form->container == DT_IR_MEMREF ? "memref" : "tensor";
}

#endif
