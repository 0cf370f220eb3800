/* Smaller function cases: fewer passes, and less IR. */
#include "fuzz/generators/function/parts.h"

#include "fuzz/ir/reduce.h"
#include "fuzz/shrink/edits.h"
#include "ir/functions.h"
#include "lowering/mlir/pipeline.h"
#include "oracle/judge/function/evidence.h"

#include <string.h>

/* More than the IR that an earlier pass can add, so that a case with one pass less is lighter. */
#define PASS_WEIGHT (UINT64_C(1) << 24)
#define ARGUMENTS_WEIGHT 64

static void set_passes(struct dt_function_case *function, const char *passes) {
    memset(function->passes, 0, sizeof function->passes);
    snprintf(function->passes, sizeof function->passes, "%s", passes);
}

static struct dt_function_case *with_text(struct dt_candidates *candidates, const char *text) {
    struct dt_function_case *function = dt_candidate(candidates);
    function->ir = text;
    function->generic = NULL;
    function->lines_before = 0;
    return function;
}

/* What the target makes of the case under other passes, or NULL. */
static const struct dt_function_program *under(struct dt_candidates *candidates,
                                               const char *passes) {
    struct dt_function_case other = *(const struct dt_function_case *)candidates->from;
    set_passes(&other, passes);
    const struct dt_answer answer = dt_candidates_ask(candidates, &other.head);
    return answer.kind == DT_ANSWER_PROGRAM ? answer.program : NULL;
}

const struct dt_case *dt_function_unfold(struct dt_candidates *candidates) {
    const struct dt_function_program *read = under(candidates, DT_FUNCTION_NO_PASSES);
    return read ? &with_text(candidates, read->source)->head : candidates->from;
}

/* A pass is left out, or its output becomes the case. */
static void cut_pipeline(const struct dt_function_case *function,
                         struct dt_candidates *candidates) {
    struct dt_arena *arena = candidates->arena;
    const size_t count = dt_mlir_pipeline_names(function->passes, arena).count;
    for (size_t i = 0; count > 1 && i < count; i++) {
        set_passes(dt_candidate(candidates),
                   dt_mlir_pipeline_part(function->passes, 0, count, i, arena));
        set_passes(dt_candidate(candidates),
                   dt_mlir_pipeline_part(function->passes, i, i + 1, count, arena));
    }
    const struct dt_function_program *first =
        count > 1 ? under(candidates, dt_mlir_pipeline_part(function->passes, 0, 1, count, arena))
                  : NULL;
    if (first)
        set_passes(with_text(candidates, first->mlir),
                   dt_mlir_pipeline_part(function->passes, 1, count, count, arena));
}

static void offer(const char *text, struct dt_arguments arguments, void *candidates) {
    with_text(candidates, text)->arguments = arguments;
}

void dt_function_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                          struct dt_candidates *candidates) {
    (void)scope;
    const struct dt_function_case *function = (const struct dt_function_case *)any;
    struct dt_error error;
    struct dt_ir_module *module = dt_ir_parse(function->ir, candidates->arena, &error);
    const struct dt_ir_op *entry =
        module ? dt_ir_find_function(module, function->entry, function->place) : NULL;
    if (function->arguments.are_given)
        ((struct dt_function_case *)dt_candidate(candidates))->arguments = (struct dt_arguments){0};
    if (entry)
        dt_reduce(&(struct dt_reduction){entry, function->arguments, candidates->arena, offer,
                                         candidates});
    cut_pipeline(function, candidates);
}

void dt_function_polish(const struct dt_trial *trial, struct dt_candidates *candidates) {
    const struct dt_function_case *function = (const struct dt_function_case *)trial->any;
    struct dt_target *target = candidates->target;
    const char *written =
        target->respell ? target->respell(target, function->ir, candidates->arena) : NULL;
    const struct dt_arguments witness =
        trial->witness ? dt_evidence_arguments(trial->witness, candidates->arena)
                       : function->arguments;
    if (written) with_text(candidates, written)->arguments = witness;
    with_text(candidates, function->ir)->arguments = witness;
}

uint64_t dt_function_weight(const struct dt_case *any) {
    const struct dt_function_case *function = (const struct dt_function_case *)any;
    struct dt_arena arena = {0};
    const size_t passes = dt_mlir_pipeline_names(function->passes, &arena).count;
    dt_arena_free(&arena);
    return dt_ir_weight(function->ir) + (DT_MAX(passes, 1U) - 1) * PASS_WEIGHT +
           (function->arguments.are_given ? ARGUMENTS_WEIGHT : 0);
}
