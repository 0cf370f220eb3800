/* What goes into a function or comes out of it, apart from how it is passed: its elements. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_DATUM_H
#define DT_ORACLE_JUDGE_FUNCTION_DATUM_H

#include "core/arguments.h"
#include "oracle/interp/value.h"

/* The bytes behind an argument that is a bare pointer. */
enum { DT_POINTEE_BYTES = 256 };

struct dt_datum {
    const struct dt_ir_type *type;
    struct dt_ints shape;
    struct dt_ints strides; /* of a memref that is given */
    int64_t offset;
    size_t count;
    struct dt_element *at; /* row-major; for a memref, what it shows */
};

struct dt_data {
    size_t count;
    struct dt_datum *at;
};

/* The type of a value's nth element: its innermost item, or that of a struct's field. */
const struct dt_ir_type *dt_leaf_type(const struct dt_ir_type *type, size_t element);
unsigned dt_leaf_bits(const struct dt_ir_type *leaf);

/* How many elements a datum of that type and shape has; up to DT_MAX_NUMBER. */
int64_t dt_datum_count(const struct dt_ir_type *type, const struct dt_ints *shape);

enum dt_refinement {
    DT_NOT_COMPARED, /* the source allows anything there */
    DT_REFINES,
    DT_OTHER_VALUE,
    DT_MADE_POISON,
};

/* Whether a program may give `actual` where its source gives `expected`. */
enum dt_refinement dt_refinement(struct dt_element expected, struct dt_element actual,
                                 const struct dt_ir_type *leaf);

/* The gravest of that over all elements, and where it first is. The shapes are the same. */
enum dt_refinement dt_compare_data(const struct dt_datum *expected, const struct dt_datum *actual,
                                   size_t *element);

/* "3", "[1, 2, 3, ...]", "2x3 [1, ...]"; and "[1, 0]" for where an element lies, or "". */
const char *dt_datum_text(const struct dt_datum *datum, struct dt_arena *arena);
const char *dt_datum_place(const struct dt_datum *datum, size_t element, struct dt_arena *arena);
const char *dt_shape_text(const struct dt_ints *shape, struct dt_arena *arena);

/* Between a datum and how a case writes it. */
bool dt_datum_read(const struct dt_argument *argument, const struct dt_ir_type *type,
                   struct dt_datum *datum, struct dt_arena *arena, struct dt_error *error);
struct dt_argument dt_datum_write(const struct dt_datum *datum, struct dt_arena *arena);

#endif
