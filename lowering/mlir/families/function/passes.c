#include "lowering/mlir/families/function/passes.h"

#include "ir/attributes.h"

#include <string.h>

const struct dt_mlir_pass dt_function_known_passes[] = {
    {"affine-data-copy-generate", "fast-mem-capacity fast-mem-space generate-dma min-dma-transfer "
                                  "skip-non-unit-stride-loops slow-mem-space tag-mem-space"},
    {"affine-expand-index-ops"},
    {"affine-expand-index-ops-as-affine"},
    {"affine-fold-memref-alias-ops"},
    {"affine-loop-coalescing"},
    {"affine-loop-fusion",
     "compute-tolerance fast-mem-space local-buf-threshold maximal mode fusion-compute-tolerance "
     "fusion-fast-mem-space fusion-local-buf-threshold fusion-maximal"},
    {"affine-loop-invariant-code-motion"},
    {"affine-loop-normalize", "promote-single-iter"},
    {"affine-loop-tile", "cache-size separate tile-size tile-sizes"},
    {"affine-loop-unroll", "cleanup-unroll unroll-factor unroll-full-threshold unroll-num-reps "
                           "unroll-up-to-factor unroll-full"},
    {"affine-loop-unroll-jam", "unroll-jam-factor"},
    {"affine-parallelize", "max-nested parallel-reductions"},
    {"affine-raise-from-memref"},
    {"affine-scalrep"},
    {"affine-simplify-min-max"},
    {"affine-simplify-structures"},
    {"affine-super-vectorize", "test-fastest-varying vectorize-reductions virtual-vector-size"},
    {"affine-super-vectorizer-test", "backward-slicing compose-maps forward-slicing slicing "
                                     "vector-shape-ratio vectorize-affine-loop-nest"},
    {"arith-emulate-unsupported-floats", "source-types target-type"},
    {"arith-emulate-wide-int", "widest-int-supported"},
    {"arith-expand", "include-bf16 include-f4e2m1 include-f8e8m0"},
    {"arith-int-narrowing", "int-bitwidths-supported"},
    {"arith-int-range-narrowing", "int-bitwidths-supported"},
    {"arith-unsigned-when-equivalent"},
    {"buffer-hoisting"},
    {"buffer-loop-hoisting"},
    {"buffer-results-to-out-params",
     "add-result-attr hoist-dynamic-allocs hoist-static-allocs modify-public-functions"},
    {"canonicalize",
     "disable-patterns enable-patterns max-iterations max-num-rewrites region-simplify top-down"},
    {"control-flow-sink"},
    {"convert-arith-to-llvm", "index-bitwidth"},
    {"convert-bufferization-to-memref"},
    {"convert-cf-to-llvm", "index-bitwidth"},
    {"convert-complex-to-llvm", "complex-range"},
    {"convert-complex-to-standard", "complex-range"},
    {"convert-elementwise-to-linalg"},
    {"convert-func-to-llvm", "index-bitwidth use-bare-ptr-memref-call-conv"},
    {"convert-index-to-llvm", "index-bitwidth"},
    {"convert-linalg-to-affine-loops"},
    {"convert-linalg-to-loops"},
    {"convert-linalg-to-parallel-loops"},
    {"convert-math-to-funcs", "convert-ctlz min-width-of-fpowi-exponent"},
    {"convert-math-to-llvm", "approximate-log1p"},
    {"convert-scf-to-cf", "allow-pattern-rollback"},
    {"convert-tensor-to-linalg"},
    {"convert-to-llvm", "allow-pattern-rollback dynamic filter-dialects"},
    {"convert-ub-to-llvm", "index-bitwidth"},
    {"convert-vector-to-llvm",
     "enable-amx enable-arm-bf16 enable-arm-i8mm enable-arm-neon enable-arm-sve enable-x86vector "
     "force-32bit-vector-indices reassociate-fp-reductions use-vector-alignment "
     "vector-contract-lowering vector-transpose-lowering"},
    {"convert-vector-to-scf", "full-unroll lower-scalable lower-tensors target-rank"},
    {"cse"},
    {"eliminate-empty-tensors"},
    {"empty-tensor-to-alloc-tensor"},
    {"expand-realloc", "emit-deallocs"},
    {"expand-strided-metadata"},
    {"finalize-memref-to-llvm", "index-bitwidth use-aligned-alloc use-generic-functions"},
    {"flatten-memref"},
    {"fold-memref-alias-ops"},
    {"fold-tensor-subset-ops"},
    {"inline", "inlining-threshold max-iterations"},
    {"int-range-optimizations"},
    {"lift-cf-to-scf"},
    {"linalg-block-pack-matmul",
     "allow-padding block-factors lhs-transpose-inner-blocks lhs-transpose-outer-blocks mnk-order "
     "mnk-padded-multiples rhs-transpose-inner-blocks rhs-transpose-outer-blocks"},
    {"linalg-bufferize"},
    {"linalg-detensorize", "aggressive-mode"},
    {"linalg-fold-into-elementwise"},
    {"linalg-fold-unit-extent-dims", "use-rank-reducing-slices fold-one-trip-loops-only"},
    {"linalg-fuse-elementwise-ops"},
    {"linalg-generalize-named-ops"},
    {"linalg-inline-scalar-operands"},
    {"linalg-morph-ops", "category-to-generic generic-to-named named-to-category named-to-generic"},
    {"linalg-named-op-conversion"},
    {"linalg-specialize-generic-ops"},
    {"loop-invariant-code-motion"},
    {"loop-invariant-subset-hoisting"},
    {"lower-affine"},
    {"lower-vector-mask"},
    {"lower-vector-multi-reduction", "lowering-strategy"},
    {"lower-vector-to-from-elements-to-shuffle-tree"},
    {"math-expand-ops", "ops"},
    {"math-extend-to-supported-types", "extra-types target-type"},
    {"math-uplift-to-fma"},
    {"mem2reg", "region-simplify"},
    {"memref-emulate-wide-int", "widest-int-supported"},
    {"memref-expand"},
    {"one-shot-bufferize",
     "allow-return-allocs-from-loops allow-unknown-ops analysis-fuzzer-seed analysis-heuristic "
     "buffer-alignment bufferize-function-boundaries check-parallel-regions copy-before-write "
     "dialect-filter function-boundary-type-conversion must-infer-memory-space "
     "no-analysis-func-filter unknown-type-conversion use-encoding-for-memory-space "
     "allow-return-allocs create-deallocs"},
    {"promote-buffers-to-stack", "max-alloc-size-in-bytes max-rank-of-allocated-memref"},
    {"reconcile-unrealized-casts"},
    {"remove-dead-values", "canonicalize"},
    {"resolve-ranked-shaped-type-result-dims", "error-on-pattern-iteration-limit"},
    {"resolve-shaped-type-result-dims", "error-on-pattern-iteration-limit"},
    {"sccp"},
    {"scf-bufferize"},
    {"scf-for-loop-canonicalization"},
    {"scf-for-loop-peeling", "peel-front skip-partial"},
    {"scf-for-loop-range-folding"},
    {"scf-for-loop-specialization"},
    {"scf-for-to-while"},
    {"scf-forall-to-for"},
    {"scf-forall-to-parallel"},
    {"scf-parallel-for-to-nested-fors"},
    {"scf-parallel-loop-collapsing", "collapsed-indices-0 collapsed-indices-1 collapsed-indices-2"},
    {"scf-parallel-loop-fusion"},
    {"scf-parallel-loop-specialization"},
    {"scf-parallel-loop-tiling", "no-min-max-bounds parallel-loop-tile-sizes"},
    {"simplify-depthwise-conv"},
    {"sroa"},
    {"symbol-dce"},
    {"test-emulate-narrow-int",
     "arith-compute-bitwidth disable-atomic-rmw memref-load-bitwidth skip-memref-type-conversion"},
    {"tosa-layerwise-constant-fold", "aggressive-reduce-constant"},
    {"tosa-make-broadcastable"},
    {"tosa-optional-decompositions"},
    {"tosa-reduce-transposes"},
    {"tosa-to-arith", "include-apply-rescale use-32-bit"},
    {"tosa-to-linalg", "aggressive-reduce-constant disable-tosa-decompositions"},
    {"tosa-to-linalg-named", "prefer-conv2d-kernel-layout-hwcf"},
    {"tosa-to-scf"},
    {"tosa-to-tensor"},
    {"transform-interpreter", "disable-expensive-checks entry-point"},
    {NULL},
};

/* Options are a string before MLIR 21, and since then a dictionary, whose `, ` and ` = ` go. */
static const char *applied_pass(const struct dt_ir_op *op, struct dt_arena *arena) {
    const char *name = dt_ir_attribute(op, "pass_name"), *options = dt_ir_attribute(op, "options");
    char *step = dt_arena_printf(arena, "%s{%s}", name ? name : "?", options ? options : "");
    const bool is_dictionary = options && options[0] == '{';
    char *end = step, *opening = strchr(step, '{');
    for (const char *at = step; *at; at++) {
        if (is_dictionary && *at == ':') at += strcspn(at, ",}");
        if (*at == '"' || (is_dictionary && (*at == ' ' || at == opening + 1 || !at[1]))) continue;
        *end++ = (char)(is_dictionary && *at == ',' ? ' ' : *at);
    }
    *(end[-2] == '{' ? end - 2 : end) = '\0';
    return step;
}

bool dt_function_scripts_allowed(const struct dt_ir_module *module, const struct dt_table *named,
                                 struct dt_arena *arena, struct dt_error *error) {
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
        if (dt_ir_is(op, "transform.apply_registered_pass") &&
            !dt_mlir_pipeline_allowed(applied_pass(op, arena), dt_function_known_passes, named,
                                      error))
            return DT_FAIL_IN(error, "a transform script");
    return true;
}
