/* The pipelines that a lit test puts its own text through. */
#ifndef DT_LOWERING_MLIR_LIT_PIPELINES_H
#define DT_LOWERING_MLIR_LIT_PIPELINES_H

#include "core/words.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/source.h"

struct dt_lit_test {
    struct dt_words pipelines; /* no two alike */
    bool splits_input;
};

/* Adds to `skips` what it leaves out. Fails only if the tool cannot be started. */
bool dt_lit_pipelines(struct dt_mlir_target *mlir, const char *text, struct dt_lit_test *test,
                      struct dt_mlir_skips *skips, struct dt_arena *arena, struct dt_error *error);

#endif
