#include "lowering/engine/engine.h"

#include "lowering/faults/faults.h"

#define ROW(name) &dt_##name##_engine,
const struct dt_engine *const dt_engines[DT_ENGINE_FAMILY_COUNT] = {DT_ENGINE_FAMILIES(ROW)};

struct engine_target {
    struct dt_target head;
    struct dt_rulebook book;
};

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    (void)error;
    const struct dt_rulebook *book = &((struct engine_target *)target)->book;
    for (size_t i = 0; i < count; i++)
        answers[i] = cases[i]->family->usual_target
                         ? dt_unsupported("the engine takes no IR")
                         : dt_engines[cases[i]->family->id]->lower(book, cases[i], arena);
    return true;
}

struct dt_target *dt_engine_open(const struct dt_target_options *options,
                                 const struct dt_fault *fault) {
    struct engine_target *engine = dt_target_new(options, sizeof *engine);
    struct dt_target *target = &engine->head;
    target->name = fault ? dt_arena_printf(&target->arena, "fault:%s", fault->id) : "engine";
    target->version = "difftest " DT_VERSION;
    target->fold_depth = DT_ENGINE_FOLD_DEPTH;
    target->is_built_in = true;
    target->lower = lower;
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++) {
        engine->book.of[id] = dt_engines[id]->rules;
        target->scope.of[id].included = true;
    }
    if (fault != NULL) {
        const struct dt_engine *right = dt_engines[fault->family];
        void *rules = dt_arena_copy(&target->arena, right->rules, right->rules_bytes);
        fault->plant(rules);
        engine->book.of[fault->family] = rules;
        target->home = dt_families[fault->family];
    }
    return target;
}
