/* The engine's folder, as other engines call it. */
#ifndef DT_LOWERING_ENGINE_FOLD_H
#define DT_LOWERING_ENGINE_FOLD_H

#include "core/families/fold.h"
#include "lowering/engine/engine.h"

/* The expression's value, read as signed; false where the folder gives up, as it does on poison, on
 * an undefined operation and at DT_ENGINE_FOLD_DEPTH operations from a leaf. */
bool dt_fold_to_constant(const struct dt_rulebook *book,
                         const struct dt_fold_expression *expression, struct dt_arena *arena,
                         int64_t *value);

#endif
