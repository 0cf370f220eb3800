/* What is needed of a tool to judge an answer to a function case, whoever gave it. */
#ifndef DT_LOWERING_MLIR_FAMILIES_FUNCTION_READING_H
#define DT_LOWERING_MLIR_FAMILIES_FUNCTION_READING_H

#include "core/families/function.h"
#include "lowering/mlir/modules.h"

/* The tool, and which of its test dialect's operations it has been found to know. */
struct dt_function_reader {
    const struct dt_mlir_tool *tool;
    struct dt_arena *arena;     /* that lasts as long as this */
    struct dt_table registered; /* each is "yes" or "no" */
};

/* Fills in each program's `unregistered` from its `before`. A program may be NULL. */
bool dt_find_unregistered(struct dt_function_reader *reader, struct dt_function_program **programs,
                          size_t count, struct dt_arena *arena, struct dt_error *error);

/* For answers that another program wrote: verifies both texts and puts them in generic form. */
bool dt_read_function_answers(struct dt_function_reader *reader, const struct dt_case *const *cases,
                              struct dt_answer *answers, size_t count, struct dt_arena *arena,
                              struct dt_error *error);

#endif
