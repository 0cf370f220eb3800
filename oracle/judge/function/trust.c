#include "oracle/judge/function/trust.h"

#include "core/words.h"

#include <string.h>

/* Each is in a pipeline, or in the name of an operation of a transform script. */
static const char *const signs[] = {
    /* Their descriptions in the TransformOps.td files leave legality to the user. */
    "loop.fuse_sibling",
    "tile_using_forall",
    "pipeline_shared_memory_copies",
    /* So does TileUsingInterface.h; and a full tile fits only if the other operands have one. */
    "structured.fuse",
    "structured.promote",
    /* These move operations past each other, and state no check of dependences. */
    "loop.pipeline",
    "loop.unroll_and_jam",
    "hoist_redundant_vector",
    /* These apply a utility wherever the test says. */
    "test-loop-permutation",
    "test-scf-pipelining",
    "test-loop-fusion",
    "test-affine-parametric-tile",
    "test-extract-fixed-outer-loops",
    "test-multi-buffering",
};

static bool has_sign(const char *text) {
    for (size_t i = 0; i < DT_COUNT(signs); i++)
        if (strstr(text, signs[i])) return true;
    return false;
}

static bool script_has_sign(const struct dt_ir_op *first) {
    for (const struct dt_ir_op *top = first; top; top = top->next) {
        if (dt_ir_is(top, "builtin.module") && dt_ir_entry(top, 0) &&
            script_has_sign(dt_ir_entry(top, 0)->first))
            return true;
        if (!dt_starts_with(top->name, "transform.")) continue;
        for (const struct dt_ir_op *op = top; op; op = dt_ir_walk(op, top))
            if (has_sign(op->name)) return true;
    }
    return false;
}

/* A test pass may put anything in the place of an operation that marks where it is to work. */
static bool has_marker(const struct dt_ir_op *function) {
    for (const struct dt_ir_op *op = function; op; op = dt_ir_walk(op, function))
        if (dt_starts_with(op->name, "test.")) return true;
    return false;
}

/* Not an option, such as canonicalize's test-convergence. */
static bool has_test_pass(const char *pipeline) {
    return dt_starts_with(pipeline, "test-") || strstr(pipeline, ",test-") ||
           strstr(pipeline, "(test-");
}

bool dt_trusts_its_caller(const char *pipeline, const struct dt_ir_op *function) {
    return has_sign(pipeline) || (has_test_pass(pipeline) && has_marker(function)) ||
           (strstr(pipeline, "transform") && script_has_sign(function->module->first));
}
