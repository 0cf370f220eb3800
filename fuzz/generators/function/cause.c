/* The cause of a finding is the pass at fault and the operations that shrinking leaves, as in
 * "scf-for-loop-peeling: scf.for". One bug should have few causes, and two bugs not the same. */
#include "fuzz/generators/function/parts.h"

#include "fuzz/ir/operations.h"
#include "lowering/mlir/pipeline.h"

#include <string.h>

/* A case needs some operations only to show a value, and any others would do as well. So only those
 * of the first rank that it has are named. */
enum rank { SHAPES_THE_BUG, MOVES_AN_ELEMENT, COMPUTES, FRAMES };

static bool ends_in(const char *name, const char *const *endings) {
    const char *last = strrchr(name, '.');
    for (; *endings; endings++)
        if (last && strcmp(last + 1, *endings) == 0) return true;
    return false;
}

static enum rank rank_of(const char *name) {
    static const char *const frames[] = {
        "func",           "module",   "return", "yield",       "constant", "condition",
        "named_sequence", "sequence", "match",  "in_parallel", NULL};
    static const char *const moves[] = {"load", "store", "alloc", "alloca", "empty",
                                        "dim",  "call",  "apply", NULL};
    if (ends_in(name, frames) || strcmp(name, "scf.reduce") == 0) return FRAMES;
    if (dt_starts_with(name, "arith.") || dt_starts_with(name, "index.") ||
        dt_starts_with(name, "math.") || dt_starts_with(name, "complex.") ||
        dt_starts_with(name, "ub."))
        return COMPUTES;
    const bool moves_element = !dt_starts_with(name, "vector.") && ends_in(name, moves);
    return moves_element || strcmp(name, "tensor.extract") == 0 ||
                   strcmp(name, "tensor.insert") == 0 || dt_starts_with(name, "test.")
               ? MOVES_AN_ELEMENT
               : SHAPES_THE_BUG;
}

/* These transforms go by a structured operation's maps, whichever operation has them. */
static bool is_any_structured(const char *name, const char *ir) {
    return dt_starts_with(name, "linalg.") && !strstr(name, "pack") &&
           (strstr(ir, "transform.structured.tile") || strstr(ir, "transform.structured.fuse") ||
            strstr(ir, "transform.structured.split"));
}

static const char *passes_of(const struct dt_function_case *function, struct dt_arena *arena) {
    const struct dt_words names = dt_mlir_pipeline_names(function->passes, arena);
    const char *text = "";
    for (size_t i = 0; i < names.count; i++)
        text = dt_arena_printf(arena, "%s%s%s", text, i > 0 ? "," : "", names.at[i]);
    return text;
}

const char *dt_function_name_cause(const struct dt_trial *trial, const struct dt_answer *answer) {
    (void)answer;
    const struct dt_function_case *function = (const struct dt_function_case *)trial->any;
    const struct dt_words names = dt_operations_in(function->ir, trial->arena);
    const bool runs_script = strstr(function->passes, "transform");
    enum rank first = COMPUTES;
    for (size_t i = 0; i < names.count; i++)
        if (!dt_starts_with(names.at[i], "transform.")) first = DT_MIN(first, rank_of(names.at[i]));
    const char *cause = dt_arena_printf(trial->arena, "%s:", passes_of(function, trial->arena));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.at[i];
        const bool is_named =
            dt_starts_with(name, "transform.")
                ? runs_script && rank_of(name) != FRAMES
                : rank_of(name) == first && !(runs_script && is_any_structured(name, function->ir));
        if (is_named && (i == 0 || strcmp(name, names.at[i - 1]) != 0))
            cause = dt_arena_printf(trial->arena, "%s %s", cause, name);
    }
    return cause;
}

/* The case has the cause's passes and all of its operations. */
bool dt_function_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                           const char *cause) {
    (void)answer;
    const struct dt_function_case *function = (const struct dt_function_case *)trial->any;
    const size_t length = strcspn(cause, ":");
    const char *passes = passes_of(function, trial->arena);
    return cause[length] == ':' && memmem(passes, strlen(passes), cause, length) &&
           dt_has_operations(function->ir, cause + length + 1);
}
