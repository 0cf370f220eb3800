/* Chooses a recipe that the target can run, and has a function sketched for it. */
#include "fuzz/generators/function/parts.h"
#include "fuzz/generators/function/sketch.h"

#include <string.h>

enum { CASES_A_PIPELINE = 50, MOST_RECIPES = 512, TRIES_FOR_A_PIPELINE = 64 };

/* Moves to the next pass's name, past options and anchors, and returns its length; 0 at the end.
 * The text may still hold alternatives. */
static size_t next_pass(const char **at) {
    for (;;) {
        *at += strspn(*at, ",()`| ");
        const size_t length = strcspn(*at, ",(){`| ");
        if (**at == '{')
            *at += strcspn(*at, "}") + (strchr(*at, '}') != NULL);
        else if ((*at)[length] == '(')
            *at += length;
        else
            return length;
    }
}

static bool names_pass(const char *pipeline, const char *name, size_t length) {
    for (size_t own; (own = next_pass(&pipeline)) > 0; pipeline += own)
        if (own == length && strncmp(pipeline, name, length) == 0) return true;
    return false;
}

/* A target that lists no passes is given the usual one alone. */
static bool can_run(const struct dt_family_scope *scope, const char *pipeline) {
    if (scope->passes.count == 0) return strcmp(pipeline, DT_FUNCTION_USUAL_PASSES) == 0;
    for (size_t length; (length = next_pass(&pipeline)) > 0; pipeline += length) {
        size_t i = 0;
        while (i < scope->passes.count && !names_pass(scope->passes.at[i], pipeline, length))
            i++;
        if (i == scope->passes.count) return false;
    }
    return true;
}

/* Whether a pipeline has the pass that a recipe is for, or one of them: those that come first in
 * a longer recipe only prepare the input. */
static bool serves(const struct dt_recipe *recipe, const char *pipeline) {
    const char *at = recipe->passes;
    bool is_named = false;
    for (size_t length; (length = next_pass(&at)) > 0; at += length) {
        is_named |= names_pass(pipeline, at, length);
        if (at[length] == ',') is_named = false;
    }
    return is_named;
}

/* With a pipeline, one of those that serve it, or NULL. */
static const struct dt_recipe *some_recipe(struct dt_choices *choices, int release,
                                           const char *pipeline, bool may_be_scripted) {
    const struct dt_recipe *recipes[MOST_RECIPES];
    uint8_t weights[MOST_RECIPES];
    size_t count = 0;
    for (const struct dt_theme *const *theme = dt_themes; *theme; theme++)
        for (const struct dt_recipe *recipe = (*theme)->recipes; recipe->passes; recipe++) {
            if (count == MOST_RECIPES || recipe->since > release ||
                (pipeline && !serves(recipe, pipeline)) ||
                (!may_be_scripted && strstr(recipe->passes, DT_SCRIPTED)))
                continue;
            weights[count] = DT_MAX(recipe->weight, (uint8_t)1);
            recipes[count++] = recipe;
        }
    return count > 0 ? recipes[dt_weighted(choices, weights, count)] : NULL;
}

void dt_function_compose(struct dt_choices *choices, const struct dt_family_scope *scope,
                         struct dt_case *any, struct dt_arena *arena) {
    struct dt_function_case *function = (struct dt_function_case *)any;
    const int release = scope->lacks & DT_FUNCTION_HAS_19   ? 16
                        : scope->lacks & DT_FUNCTION_HAS_22 ? 19
                                                            : 22;
    struct dt_choices storage;
    struct dt_builder stretch = {dt_stretch(choices, CASES_A_PIPELINE, &storage), arena};
    const struct dt_recipe *recipe = NULL;
    const char *pipeline = scope->pipeline;
    for (int try = 0; pipeline == NULL && try < TRIES_FOR_A_PIPELINE; try++) {
        const struct dt_recipe *drawn = some_recipe(stretch.choices, release, NULL, true);
        const char *passes = dt_phrase(&stretch, "%s", drawn->passes);
        if (!can_run(scope, passes)) continue;
        recipe = drawn;
        pipeline = passes;
    }
    if (pipeline == NULL) pipeline = DT_FUNCTION_USUAL_PASSES;
    if (recipe == NULL) recipe = some_recipe(choices, release, pipeline, true);
    if (recipe == NULL) recipe = some_recipe(choices, release, NULL, false);
    snprintf(function->passes, sizeof function->passes, "%s", pipeline);
    function->ir = dt_sketch(recipe, release, scope, choices, arena)->text;
    function->entry = "f";
}
