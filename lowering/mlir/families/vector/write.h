/* A vector case as MLIR text. */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_WRITE_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_WRITE_H

#include "core/families/vector.h"

#include <stdio.h>

/* What is known of argument N only at run time is in the function's attribute of this name and N:
 * the value of an index, the shape of a tensor, or the elements of a vector. */
#define DT_VECTOR_RUN_TIME_ATTRIBUTE "difftest.arg"

enum {
    DT_VECTOR_MAX_INDEX_ARGUMENTS = DT_VECTOR_MAX_OPS * DT_VECTOR_ATTRIBUTES * DT_VECTOR_MAX_RANK
};

/* The arguments of type index, which follow all the others. */
struct dt_vector_index_arguments {
    size_t count;
    int32_t at[DT_VECTOR_MAX_INDEX_ARGUMENTS];
};

void dt_vector_list_index_arguments(const struct dt_vector_case *vector,
                                    struct dt_vector_index_arguments *arguments);

/* The function, and after it the transform scripts that its pipeline names. */
void dt_vector_write_mlir(const struct dt_vector_case *vector, const char *symbol, FILE *out);

#endif
