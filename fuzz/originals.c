#include "fuzz/originals.h"

#include "core/case.h"
#include "core/families/function.h"
#include "core/families/kernel.h"
#include "fuzz/ir/mutate.h"
#include "ir/edit.h"
#include "ir/print.h"

#include <stdlib.h>
#include <string.h>

enum { CASES_A_TURN = 4, ORIGINALS_A_RUN = 16 };

static const char **text_of(struct dt_case *any) {
    return any->family == &dt_kernel_family ? &((struct dt_kernel_case *)any)->ir
                                            : &((struct dt_function_case *)any)->ir;
}

void dt_originals_add(struct dt_originals *originals, const struct dt_case *any,
                      const struct dt_ir_op *function, const char *place, struct dt_arena *arena) {
    struct dt_arena scratch = {0};
    struct dt_case *own = dt_case_copy(any, &scratch);
    *text_of(own) = dt_ir_print(dt_ir_slice(function, &scratch), &scratch);
    /* A mutant may take other arguments, so they are drawn. */
    if (any->family == &dt_kernel_family) {
        ((struct dt_kernel_case *)own)->arguments = (struct dt_arguments){0};
    } else {
        struct dt_function_case *sliced = (struct dt_function_case *)own;
        sliced->arguments = (struct dt_arguments){0};
        sliced->generic = NULL;
        sliced->lines_before = sliced->place = 0;
    }
    /* Through JSON, the copy gets all its own texts and lists. */
    struct dt_error error;
    json_t *json = dt_case_write(own);
    const struct dt_original original = {dt_case_read(json, arena, &error),
                                         dt_arena_printf(arena, "a mutant of %s", place),
                                         function->module->release, originals->count};
    if (original.any) *DT_APPEND(arena, originals->at, originals->count) = original;
    json_decref(json);
    dt_arena_free(&scratch);
}

static const char *pipeline_of(const struct dt_original *original) {
    const char *pipeline = dt_case_pipeline(original->any);
    return pipeline ? pipeline : "";
}

static int by_rank(const void *left, const void *right) {
    const struct dt_original *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static int by_pipeline(const void *left, const void *right) {
    const int order = strcmp(pipeline_of(left), pipeline_of(right));
    return order != 0 ? order : by_rank(left, right);
}

void dt_originals_shuffle(struct dt_originals *originals, uint64_t seed) {
    struct dt_original *at = originals->at;
    for (size_t i = 0; i < originals->count; i++)
        at[i].rank = dt_scramble(dt_scramble(seed) + i);
    qsort(at, originals->count, sizeof *at, by_pipeline);
    /* Each run takes a place of its own, and the low bits keep the order inside it. */
    for (size_t i = 0, first = 0; i < originals->count; i++) {
        if (i - first == ORIGINALS_A_RUN ||
            strcmp(pipeline_of(&at[first]), pipeline_of(&at[i])) != 0)
            first = i;
        at[i].rank = dt_scramble(dt_scramble(~seed) + first) * ORIGINALS_A_RUN + (i - first);
    }
    qsort(at, originals->count, sizeof *at, by_rank);
}

const struct dt_original *dt_original_of(const struct dt_originals *originals, uint64_t number) {
    return &originals->at[number / CASES_A_TURN % originals->count];
}

struct dt_case *dt_mutant(const struct dt_originals *originals, uint64_t seed, uint64_t number,
                          struct dt_arena *arena) {
    const struct dt_original *original = dt_original_of(originals, number);
    struct dt_case *any = dt_case_copy(original->any, arena);
    struct dt_arena scratch = {0};
    struct dt_error error;
    struct dt_ir_module *module = dt_ir_parse(*text_of(any), &scratch, &error);
    if (module) {
        struct dt_choices choices = dt_choices_seeded(seed, number);
        module->release = original->release;
        dt_mutate(module, &choices);
        *text_of(any) = dt_ir_print(module, arena);
    }
    dt_arena_free(&scratch);
    return module ? any : NULL;
}
