/* Our own lowering. Each family's engine calls its decisions through a struct of named rules, so
 * that a fault can replace one of them and leave no branch behind. */
#ifndef DT_LOWERING_ENGINE_ENGINE_H
#define DT_LOWERING_ENGINE_ENGINE_H

#include "lowering/target.h"

/* How many operations deep the engine folds a constant. */
enum { DT_ENGINE_FOLD_DEPTH = 8 };

/* The rules in force, by family: one engine may call on another's. */
struct dt_rulebook {
    const void *of[DT_ENGINE_FAMILY_COUNT];
};

struct dt_engine {
    const void *rules; /* the right ones */
    size_t rules_bytes;
    struct dt_answer (*lower)(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena);
};

#define DT_DECLARE_ENGINE(name) extern const struct dt_engine dt_##name##_engine;
DT_ENGINE_FAMILIES(DT_DECLARE_ENGINE)

extern const struct dt_engine *const dt_engines[DT_ENGINE_FAMILY_COUNT];

struct dt_fault;

/* `fault` may be NULL. */
struct dt_target *dt_engine_open(const struct dt_target_options *options,
                                 const struct dt_fault *fault);

#endif
