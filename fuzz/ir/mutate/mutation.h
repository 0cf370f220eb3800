/* What the kinds of mutation share. */
#ifndef DT_FUZZ_IR_MUTATE_MUTATION_H
#define DT_FUZZ_IR_MUTATE_MUTATION_H

#include "fuzz/choices.h"
#include "ir/attributes.h"
#include "ir/edit.h"

struct dt_mutator {
    struct dt_ir_module *module;
    struct dt_choices *choices;
    struct dt_arena *arena;
    bool is_kernel;
    DT_LIST(struct dt_ir_op *) payload; /* all but transform scripts */
};

/* Each changes one operation, or for types all, and is false if it has nothing to change there. */
typedef bool dt_mutation(struct dt_mutator *m, struct dt_ir_op *op);

dt_mutation dt_mutate_constant, dt_mutate_bound, dt_mutate_operand, dt_mutate_order; /* values.c */
dt_mutation dt_mutate_name, dt_mutate_signedness, dt_mutate_flags,
    dt_mutate_word;                                                 /* operations.c */
dt_mutation dt_mutate_number, dt_mutate_map, dt_mutate_permutation; /* numbers.c */
dt_mutation dt_mutate_element, dt_mutate_extent;                    /* types.c */

/* A small number, often one beside `old`. */
int64_t dt_number_near(struct dt_mutator *m, int64_t old);

/* The literals of a constant, in row-major order; none if they are not plain numbers. */
struct dt_words dt_literals_of(const char *value, struct dt_arena *arena);

/* A constant of this type, which repeats the literals as often as it needs. One that does not fit
 * the type is wrapped or drawn anew. */
const char *dt_constant_text(struct dt_mutator *m, const struct dt_ir_type *type,
                             struct dt_words literals);

bool dt_is_constant(const struct dt_ir_op *op);

/* Whether `text` holds one of the words, which stand between spaces. */
bool dt_holds_any(const char *text, const char *words);

/* The text with `length` bytes from `at` on replaced. */
const char *dt_spliced(struct dt_mutator *m, const char *text, const char *at, size_t length,
                       const char *replacement);

#endif
