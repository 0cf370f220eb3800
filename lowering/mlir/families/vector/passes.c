#include "lowering/mlir/families/vector/passes.h"

#include <string.h>

#define ENTRY_POINT "transform-interpreter{entry-point="
#define VECTORIZE_PAD "vectorize_pad"

const struct dt_mlir_pass dt_vector_known_passes[] = {
    {"canonicalize", "top-down"},
    {"cse"},
    {"sccp"},
    {"transform-interpreter", "entry-point"},
    {"convert-vector-to-llvm", "force-32bit-vector-indices vector-transpose-lowering"},
    {"convert-vector-to-scf", "full-unroll target-rank lower-tensors"},
    {"convert-tensor-to-linalg"},
    {"lower-vector-mask"},
    {"lower-vector-to-from-elements-to-shuffle-tree"},
    {"one-shot-bufferize", "bufferize-function-boundaries function-boundary-type-conversion"},
    {"eliminate-empty-tensors"},
    {"fold-memref-alias-ops"},
    {"fold-tensor-subset-ops"},
    {"expand-strided-metadata"},
    {"linalg-fold-unit-extent-dims"},
    {"test-scalar-vector-transfer-lowering"},
    {"test-vector-break-down-bitcast"},
    {"test-vector-extract-strided-slice-lowering"},
    {"test-vector-linearize"},
    {"test-vector-shuffle-lowering"},
    {"test-vector-to-vector-lowering"},
    {"test-vector-transfer-flatten-patterns"},
    {"test-vector-transfer-unrolling-patterns"},
    {"test-vector-transferop-opt"},
    {"test-vector-unrolling-patterns"},
    {NULL},
};

#define BUFFERIZE                                       \
    "one-shot-bufferize{bufferize-function-boundaries " \
    "function-boundary-type-conversion=identity-layout-map}"

static const char *const pipelines[] = {
    "canonicalize{top-down=false}",
    "convert-vector-to-llvm",
    "convert-vector-to-scf",
    "convert-vector-to-scf{full-unroll lower-tensors}",
    "convert-tensor-to-linalg",
    "func.func(lower-vector-to-from-elements-to-shuffle-tree)",
    BUFFERIZE,
    BUFFERIZE ",convert-vector-to-scf{full-unroll}",
    BUFFERIZE ",convert-vector-to-llvm",
    BUFFERIZE ",fold-memref-alias-ops",
    "eliminate-empty-tensors," BUFFERIZE,
    "fold-tensor-subset-ops",
    "linalg-fold-unit-extent-dims",
    "func.func(test-scalar-vector-transfer-lowering)",
    "func.func(test-vector-break-down-bitcast)",
    "func.func(test-vector-extract-strided-slice-lowering)",
    "func.func(test-vector-shuffle-lowering)",
    "func.func(test-vector-to-vector-lowering)",
    "func.func(test-vector-transfer-flatten-patterns)",
    "func.func(test-vector-transfer-unrolling-patterns)",
    "func.func(test-vector-unrolling-patterns)",
    "test-vector-linearize",
};

/* Each but the first applies `transform.apply_patterns.NAME`. */
static const struct script {
    const char *name;
    int since; /* the first major version, of those tested, that has it */
} scripts[] = {
    {VECTORIZE_PAD, 19},
    {"linalg.decompose_pad", 22},
    {"linalg.pad_vectorization", 22},
    {"tensor.drop_redundant_insert_slice_rank_expansion", 19},
    {"tensor.fold_tensor_empty", 19},
    {"tensor.merge_consecutive_insert_extract_slice", 19},
    {"tensor.rewrite_as_constant", 19},
    {"vector.cast_away_vector_leading_one_dim", 19},
    {"vector.drop_inner_most_unit_dims_from_xfer_ops", 22},
    {"vector.drop_unit_dims_with_shape_cast", 22},
    {"vector.interleave_to_shuffle", 19},
    {"vector.lower_bitcast", 19},
    {"vector.lower_broadcast", 19},
    {"vector.lower_interleave", 19},
    {"vector.lower_masks", 19},
    {"vector.lower_shape_cast", 19},
    {"vector.lower_transfer", 19},
    {"vector.lower_transpose", 19},
    {"vector.rank_reducing_subview_patterns", 19},
    {"vector.transfer_permutation_patterns", 19},
    {"vector.unroll_from_elements", 22},
};

/* The vector sizes of masked vectorization. A pad gets the first that covers its result. */
static const struct dt_ints vector_sizes[] = {
    {1, {4}}, {1, {32}}, {2, {4, 4}}, {2, {8, 8}}, {3, {4, 4, 4}}, {4, {2, 2, 4, 4}},
};

void dt_vector_list_passes(const struct dt_mlir_tool *tool, struct dt_family_scope *scope,
                           struct dt_arena *arena) {
    struct dt_error lacking;
    for (size_t i = 0; i < DT_COUNT(pipelines); i++)
        if (dt_mlir_pipeline_runs(tool, pipelines[i], &lacking))
            *DT_APPEND(arena, scope->passes.at, scope->passes.count) = pipelines[i];
    for (size_t i = 0; i < DT_COUNT(scripts) && dt_mlir_has_pass(tool, "transform-interpreter");
         i++)
        if (tool->major >= scripts[i].since)
            *DT_APPEND(arena, scope->passes.at, scope->passes.count) =
                dt_arena_printf(arena, ENTRY_POINT "%s}", scripts[i].name);
}

/* Moves past the next entry point in a pipeline. `script` is NULL if it is none of ours. */
static bool next_script(const char **at, const struct script **script) {
    const char *name = strstr(*at, ENTRY_POINT);
    if (!name) return false;
    name += strlen(ENTRY_POINT);
    const size_t length = strcspn(name, "}");
    *at = name + length;
    *script = NULL;
    for (size_t i = 0; i < DT_COUNT(scripts); i++)
        if (strlen(scripts[i].name) == length && memcmp(scripts[i].name, name, length) == 0)
            *script = &scripts[i];
    return true;
}

bool dt_vector_has_scripts(const struct dt_mlir_tool *tool, const char *pipeline) {
    for (const struct script *script; next_script(&pipeline, &script);)
        if (!script || tool->major < script->since) return false;
    return true;
}

static void write_sizes(const struct dt_ints *sizes, const char *separator, FILE *out) {
    for (size_t d = 0; d < sizes->count; d++)
        fprintf(out, "%s%" PRId64, d > 0 ? separator : "", sizes->at[d]);
}

void dt_vector_write_pad_mark(const char *pipeline, const struct dt_vector_type *padded,
                              FILE *out) {
    for (size_t i = 0; i < DT_COUNT(vector_sizes) && strstr(pipeline, VECTORIZE_PAD); i++) {
        bool covers = vector_sizes[i].count == padded->rank;
        for (size_t d = 0; covers && d < padded->rank; d++)
            covers = padded->shape[d] <= vector_sizes[i].at[d];
        if (!covers) continue;
        fputs(" {vector_", out);
        write_sizes(&vector_sizes[i], "x", out);
        fputc('}', out);
        return;
    }
}

/* The vectorizer declines some pads, which then stay as they are. */
static void write_vectorization(const struct dt_ints *sizes, size_t number, FILE *out) {
    fprintf(out, "    %%pads%zu = transform.structured.match attributes {vector_", number);
    write_sizes(sizes, "x", out);
    fprintf(out,
            "} in %%root : (!transform.any_op) -> !transform.any_op\n"
            "    transform.foreach %%pads%zu : !transform.any_op {\n"
            "    ^bb0(%%each: !transform.any_op):\n"
            "      transform.sequence %%each : !transform.any_op failures(suppress) {\n"
            "      ^bb0(%%pad: !transform.any_op):\n"
            "        transform.structured.vectorize %%pad vector_sizes [",
            number);
    write_sizes(sizes, ", ", out);
    fputs("] : !transform.any_op\n      }\n    }\n", out);
}

/* Every case of a batch brings its own copy, and the interpreter runs the first that it meets. */
void dt_vector_write_scripts(const char *pipeline, FILE *out) {
    for (const struct script *script; next_script(&pipeline, &script) && script;) {
        fprintf(out,
                "module attributes {transform.with_named_sequence} {\n"
                "  transform.named_sequence @%s(%%root: !transform.any_op) {\n",
                script->name);
        if (strcmp(script->name, VECTORIZE_PAD) == 0)
            for (size_t i = 0; i < DT_COUNT(vector_sizes); i++)
                write_vectorization(&vector_sizes[i], i, out);
        else
            fprintf(out,
                    "    %%functions = transform.structured.match ops{[\"func.func\"]} in %%root\n"
                    "        : (!transform.any_op) -> !transform.any_op\n"
                    "    transform.apply_patterns to %%functions {\n"
                    "      transform.apply_patterns.%s\n"
                    "    } : !transform.any_op\n",
                    script->name);
        fputs("    transform.yield\n  }\n}\n", out);
    }
}
