#include "oracle/judge/function/assumptions.h"

#include "oracle/interp/layout.h"

#include <string.h>

#define ON_PURPOSE "a transform that changes the meaning on purpose"

/* A row holds if its `sign` is in the pipeline, or in the name or an attribute of an operation of a
 * transform script or of a module around the function; unless `exception` is there too. */
static const struct assumption {
    const char *sign, *exception;
    uint32_t deeds;
    bool reorders_floats, approximates;
    const char *unjudged;
} rows[] = {
    /* Passes.td of the conversions: "index-bitwidth" gives the width of the index type. */
    {"index-bitwidth=32", .deeds = DT_DID_USE_WIDE_INDEX},
    {"index-bitwidth=16", .unjudged = "an index of 16 bits"},
    {"index-bitwidth=8", .unjudged = "an index of 8 bits"},
    /* DataLayout.md: an entry for `index` gives its width. */
    {"index = 32", .deeds = DT_DID_USE_WIDE_INDEX},
    {"index, 32", .deeds = DT_DID_USE_WIDE_INDEX},
    /* EmulateWideInt.cpp takes an index to fit the widest integer that is supported. */
    {"emulate-wide-int", .deeds = DT_DID_USE_WIDE_INDEX},
    /* "force-32bit-vector-indices", which is on by default: indices fit 32 bits. */
    {"convert-vector-to-llvm", "force-32bit-vector-indices=false", .deeds = DT_DID_TRANSFER_FAR},
    {"materialize_masks", .deeds = DT_DID_TRANSFER_FAR},
    {"convert-to-llvm", .deeds = DT_DID_TRANSFER_FAR | DT_DID_PACK_NARROW_LANES},
    /* LLVM packs a vector of sub-byte elements, and a memref of them is not packed: the lowering
     * needs narrow-type emulation first. */
    {"convert-vector-to-llvm", "emulate-narrow", .deeds = DT_DID_PACK_NARROW_LANES},
    /* Its casts are marked as contractible, so that the rounding between two operations may go. */
    {"arith-emulate-unsupported-floats", .reorders_floats = true},
    {"math-extend-to-supported-types", .reorders_floats = true},
    /* Approximation.h and AlgebraicSimplification.cpp: they give up exactness, and special values.
     */
    {"polynomial-approximation", .approximates = true},
    {"math-algebraic-simplification", .deeds = DT_DID_MEET_SPECIAL_FLOAT, .reorders_floats = true},
    /* "use-vector-alignment": each access is taken to be aligned as its vector type is. */
    {"use-vector-alignment=1", .unjudged = "an alignment that a pass takes for granted"},
    {"use-vector-alignment=true", .unjudged = "an alignment that a pass takes for granted"},
    /* Tosa's Passes.td: they take each value to fit the narrower type. */
    {"tosa-narrow-", .unjudged = "a pass that narrows types"},
    /* It is right only if LLVM is then run with -matrix-default-layout=row-major. */
    {"vector-contract-lowering=llvmintr", .unjudged = "a layout that an option of LLVM chooses"},
    /* "complex-range": these two do not handle infinities and NaNs. */
    {"complex-range=basic", .deeds = DT_DID_MEET_SPECIAL_FLOAT},
    {"complex-range=none", .deeds = DT_DID_MEET_SPECIAL_FLOAT},
    /* Hoisting.h: only verify_non_zero_trip makes it check that the loop runs. */
    {"hoist_redundant_vector_transfers", "verify_non_zero_trip", .deeds = DT_DID_SKIP_LOOP},
    /* FuncTransformOps.td: it puts a call, to whatever the script names, in an operation's place.
     */
    {"transform.func.cast_and_call", .unjudged = "a script that replaces an operation by a call"},
    /* MemRefTransformOps.td: multibuffer then takes it that no iteration reads an earlier one's. */
    {"skip_analysis", .unjudged = "a script that skips its own analysis"},
    /* SCFTransformOps.td, and the sources of the test passes: none of them keeps the meaning. */
    {"scf.take_assumed_branch", .unjudged = ON_PURPOSE},
    {"transform.test.move_", .unjudged = ON_PURPOSE},
    {"test-func-erase", .unjudged = ON_PURPOSE},
    {"test-func-insert", .unjudged = ON_PURPOSE},
    {"test-func-set-type", .unjudged = ON_PURPOSE},
    {"test-legalize", .unjudged = ON_PURPOSE},
    {"test-mapping-to-processing-elements", .unjudged = ON_PURPOSE},
    {"test-strict-pattern-driver", .unjudged = ON_PURPOSE},
    {"test-symbol-rauw", .unjudged = ON_PURPOSE},
};

static void take_signs(struct dt_assumptions *assumptions, const char *text, const char *pipeline) {
    for (const struct assumption *row = rows; row < rows + DT_COUNT(rows); row++) {
        if (!strstr(text, row->sign)) continue;
        if (row->exception && (strstr(text, row->exception) || strstr(pipeline, row->exception)))
            continue;
        assumptions->deeds |= row->deeds;
        assumptions->approximates |= row->approximates;
        assumptions->reorders_floats |= row->reorders_floats;
        if (row->unjudged) assumptions->unjudged = row->unjudged;
    }
}

/* A size that the function computes may be 0 or negative, which is the caller's to rule out. Only
 * sizes follow the handle that these work on, and a parameter is a constant. */
static bool takes_computed_size(const struct dt_ir_op *op) {
    if (!dt_starts_with(op->name, "transform.structured.tile_using_") &&
        !dt_ir_is(op, "transform.structured.pack") && !dt_ir_is(op, "transform.structured.split"))
        return dt_ir_is(op, "transform.structured.multitile_sizes") && op->results.count > 0 &&
               !strstr(op->results.at[0].type->text, "param");
    for (size_t i = 1; i < op->operands.count; i++)
        if (!strstr(op->operands.at[i]->type->text, "param")) return true;
    return false;
}

static void take_op(struct dt_assumptions *assumptions, const struct dt_ir_op *op,
                    const char *pipeline) {
    const char *text = op->name;
    for (size_t i = 0; i < op->attributes.count; i++)
        if (strcmp(op->attributes.at[i].name, "sym_name") != 0)
            text = dt_arena_printf(op->module->arena, "%s %s %s", text, op->attributes.at[i].name,
                                   op->attributes.at[i].text);
    take_signs(assumptions, text, pipeline);
    if (takes_computed_size(op))
        assumptions->unjudged = "a script that takes a size from the function";
    const struct dt_ir_numbers *sizes = dt_ir_op_ints(op, "static_vector_sizes");
    if (!sizes || sizes->count == 0) return;
    if (assumptions->vectorization_count == DT_MAX_VECTORIZATIONS)
        assumptions->unjudged = "too many vectorizations";
    else
        assumptions->vectorizations[assumptions->vectorization_count++] = op;
}

/* Scripts lie in modules, beside functions. */
static void take_scripts(struct dt_assumptions *assumptions, const struct dt_ir_op *first,
                         const char *pipeline) {
    for (const struct dt_ir_op *top = first; top; top = top->next) {
        if (dt_ir_is(top, "builtin.module") && dt_ir_entry(top, 0))
            take_scripts(assumptions, dt_ir_entry(top, 0)->first, pipeline);
        if (!dt_starts_with(top->name, "transform.")) continue;
        for (const struct dt_ir_op *op = top; op; op = dt_ir_walk(op, top))
            take_op(assumptions, op, pipeline);
    }
}

struct dt_assumptions dt_assumptions_of(const char *pipeline, const struct dt_ir_op *function) {
    struct dt_assumptions assumptions = {0};
    take_signs(&assumptions, pipeline, pipeline);
    for (const struct dt_ir_op *outer = dt_ir_parent(function); outer; outer = dt_ir_parent(outer))
        take_op(&assumptions, outer, pipeline);
    if (strstr(pipeline, "transform"))
        take_scripts(&assumptions, function->module->first, pipeline);
    return assumptions;
}

/* ---- vector_sizes. LinalgTransformOps.td: each is at least the size of its loop. The vectorizer
 * checks the static ones itself. ---- */

/* Without a map that says which loop an extent belongs to, the least of them all. */
static int64_t size_for(const struct dt_ir_op *vectorization, const struct dt_ir_affine *loop) {
    const struct dt_ir_numbers *sizes = dt_ir_op_ints(vectorization, "static_vector_sizes");
    const struct dt_ir_numbers *scalable = dt_ir_op_ints(vectorization, "scalable_sizes");
    int64_t least = INT64_MAX;
    for (size_t d = 0; d < sizes->count; d++) {
        const bool is_scalable = scalable && d < scalable->count && scalable->at[d];
        const int64_t size =
            sizes->at[d] == DT_NONE ? 1 : sizes->at[d] * (is_scalable ? DT_IR_VSCALE : 1);
        if (loop && loop->kind == DT_IR_AFFINE_OPERAND && (size_t)loop->value == d) return size;
        least = DT_MIN(least, size);
    }
    return least;
}

static void check_extents(struct dt_thread *thread, const struct dt_ir_op *vectorization,
                          const struct dt_value *value, const struct dt_ir_affine_map *map) {
    const struct dt_ir_type *type = value->type;
    if (type->container != DT_IR_TENSOR && type->container != DT_IR_MEMREF) return;
    const struct dt_ints shape = dt_shaped_of(thread, value).shape;
    const bool must_match = dt_ir_attribute(vectorization, "assume_dynamic_dims_match_vec_sizes");
    for (size_t d = 0; d < type->shape.count; d++) {
        const int64_t size =
            size_for(vectorization, map && d < map->results.count ? map->results.at[d] : NULL);
        if (type->shape.at[d] == DT_NONE &&
            (shape.at[d] > size || (must_match && shape.at[d] != size)))
            dt_open_point(thread, "an extent does not fit the script's vector_sizes");
    }
}

static void check_vector_sizes(struct dt_thread *thread, const struct dt_assumptions *assumptions,
                               const struct dt_ir_op *op) {
    if (!dt_starts_with(op->name, "linalg.") && !strstr(op->name, "pack") &&
        !dt_ir_is(op, "tensor.pad") && !dt_ir_is(op, "tensor.insert_slice"))
        return;
    const struct dt_ir_affine_maps *maps = dt_ir_op_maps(op, "indexing_maps");
    for (size_t k = 0; k < assumptions->vectorization_count; k++) {
        for (size_t i = 0; i < op->operands.count; i++)
            check_extents(thread, assumptions->vectorizations[k], dt_operand(thread, op, i),
                          maps && i < maps->count ? &maps->at[i] : NULL);
        if (dt_ir_is(op, "tensor.pad"))
            check_extents(thread, assumptions->vectorizations[k], dt_slot(thread, op->results.at),
                          NULL);
    }
}

/* Read so, a negative number depends on its width. */
static bool reads_unsigned(const struct dt_ir_op *op) {
    const char *end = strchr(op->name, '\0');
    return end - op->name > 2 && (end[-1] == 'u' || strcmp(end - 2, "ui") == 0);
}

/* An index that is only passed on, or used as a bound, is too wide all the same. */
static void note_wide_indices(struct dt_thread *thread, const struct dt_ir_op *op) {
    for (size_t i = 0; op && i < op->operands.count; i++) {
        if (op->operands.at[i]->type->element.format != DT_FORMAT_INDEX) continue;
        const struct dt_value *value = dt_operand(thread, op, i);
        for (size_t n = 0; value->type->container <= DT_IR_TENSOR && n < value->count; n++)
            if (value->at[n].bits > INT32_MAX &&
                (reads_unsigned(op) || value->at[n].bits < (uint64_t)INT32_MIN))
                thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
    }
}

/* An empty tensor can have any extents at no cost, but no pass allows for their product to wrap. */
static void check_extents_are_sound(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_value *result = op->results.at;
    if (op->results.count == 0 || op->regions.count > 0 || thread->frame->block != op->block ||
        (result->type->container != DT_IR_TENSOR && result->type->container != DT_IR_MEMREF) ||
        dt_starts_with(op->name, "ub.") || dt_slot(thread, result)->type == NULL)
        return;
    const struct dt_ints shape = dt_shaped_of(thread, dt_slot(thread, result)).shape;
    for (size_t d = 0; d < shape.count; d++)
        if (shape.at[d] > INT32_MAX) dt_stop(thread, DT_END_LIMIT, "too large an extent");
}

void dt_run_under(struct dt_thread *thread, const struct dt_assumptions *assumptions,
                  int64_t *operations) {
    while (thread->frame) {
        ++*operations;
        const struct dt_ir_op *op = thread->frame->next;
        if (assumptions->deeds & DT_DID_USE_WIDE_INDEX) note_wide_indices(thread, op);
        const struct dt_frame *frame = thread->frame;
        dt_step(thread);
        if ((assumptions->deeds & DT_DID_SKIP_LOOP) && thread->frame == frame &&
            strstr(op->name, ".for"))
            thread->world->deeds |= DT_DID_SKIP_LOOP;
        if (thread->frame) check_extents_are_sound(thread, op);
        if (assumptions->vectorization_count > 0 && thread->frame)
            check_vector_sizes(thread, assumptions, op);
    }
    if (thread->world->deeds & assumptions->deeds)
        dt_open_point(thread, "the input breaks what a pass assumes");
}
