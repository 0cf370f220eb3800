/* The `arguments` of a case that holds IR: one input, written without its types. */
#ifndef DT_CORE_ARGUMENTS_H
#define DT_CORE_ARGUMENTS_H

#include "core/field.h"

/* `7`, `"0xff"` or `true`; `1.5`; `{"bits":"0x7fc00000"}`. */
struct dt_literal {
    enum { DT_LITERAL_INTEGER, DT_LITERAL_REAL, DT_LITERAL_BITS } kind;
    bool is_negative;
    uint64_t low, high; /* of an integer's magnitude, or of the bits */
    double real;
};

struct dt_argument {
    enum { DT_ARGUMENT_VALUE, DT_ARGUMENT_VALUES, DT_ARGUMENT_ELEMENTS } kind;
    DT_LIST(struct dt_literal) values; /* one for a scalar */
    int64_t elements;                  /* of a buffer that is not yet written */
    struct dt_ints shape, strides;     /* empty if left out */
    int64_t offset;                    /* DT_NONE if left out */
};

struct dt_arguments {
    bool are_given; /* otherwise many sets are drawn */
    size_t count;
    struct dt_argument *at;
};

bool dt_arguments_read(const json_t *json, struct dt_arguments *arguments, struct dt_arena *arena,
                       struct dt_error *error);

/* NULL if they are not given. */
json_t *dt_arguments_write(const struct dt_arguments *arguments);

/* Each fails if the type cannot hold the number. An integer may be written signed or unsigned. */
bool dt_literal_bits(const struct dt_literal *literal, struct dt_type type, unsigned width,
                     dt_uwide *bits, struct dt_error *error);

/* The plainest literal for an element. `width` is twice the type's for a complex number. */
struct dt_literal dt_literal_of(dt_uwide bits, struct dt_type type, unsigned width);

#endif
