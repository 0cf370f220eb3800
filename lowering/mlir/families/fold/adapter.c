/* fold through MLIR: each case is a function, and its program is what the pipeline leaves of it. */
#include "lowering/mlir/families/fold/text.h"

#include "core/draft.h"
#include "lowering/mlir/batch.h"
#include "lowering/mlir/parts.h"

#include <string.h>

static const struct dt_mlir_pass known_passes[] = {
    {"canonicalize", "top-down max-iterations max-num-rewrites region-simplify"},
    {"cse"},
    {"sccp"},
    {"arith-expand"},
    {"lower-affine"},
    {"affine-simplify-structures"},
    {"int-range-optimizations"},
    {"arith-unsigned-when-equivalent"},
    {"arith-emulate-wide-int", "widest-int-supported"},
    {"arith-int-narrowing", "int-bitwidths-supported"},
    {"arith-int-range-narrowing", "int-bitwidths-supported"},
    {"convert-arith-to-llvm"},
    {"convert-index-to-llvm"},
    {"convert-func-to-llvm"},
    {"reconcile-unrealized-casts"},
    {NULL},
};

/* What generated pipelines are made of. The first few work on any dialect. */
enum { GENERAL_PASS_COUNT = 2 };
static const char *const fuzzed_passes[] = {
    "canonicalize",
    "sccp",
    "arith-expand",
    "lower-affine",
    "int-range-optimizations",
    "arith-unsigned-when-equivalent",
    "arith-emulate-wide-int{widest-int-supported=4}",
    "arith-emulate-wide-int{widest-int-supported=8}",
    "arith-emulate-wide-int{widest-int-supported=32}",
    "arith-int-narrowing{int-bitwidths-supported=8}",
    "arith-int-narrowing{int-bitwidths-supported=8,16,32}",
    "arith-int-narrowing{int-bitwidths-supported=32}",
    "arith-int-range-narrowing{int-bitwidths-supported=8}",
    "arith-int-range-narrowing{int-bitwidths-supported=8,16,32}",
    "arith-int-range-narrowing{int-bitwidths-supported=32}",
};

/* Features that came at some version, each with an operation that tells whether a tool has it. */
static const struct {
    enum dt_fold_feature feature;
    struct dt_fold_op op;
} probes[] = {
    {DT_FOLD_HAS_WRAP_FLAGS, {DT_FOLD_SHL, .flags = DT_FOLD_NSW, .type = {.bits = 16}}},
    {DT_FOLD_HAS_TRUNC_FLAGS, {DT_FOLD_TRUNC, .flags = DT_FOLD_NSW, .type = {.bits = 8}}},
    {DT_FOLD_HAS_EXACT, {DT_FOLD_DIVU, .flags = DT_FOLD_EXACT, .type = {.bits = 16}}},
    {DT_FOLD_HAS_POISON, {DT_FOLD_POISON, .type = {.bits = 16}}},
};

static bool writes_llvm(const struct dt_mlir_tool *tool) {
    return !dt_mlir_has_dialect(tool, "func") || !dt_mlir_has_dialect(tool, "arith");
}

static const char *function_text(const struct dt_fold_function *function, const char *symbol,
                                 bool as_llvm, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    dt_mlir_fold_write(function, symbol, as_llvm, out);
    const char *text = dt_draft_close(&draft, arena);
    return text;
}

/* ---- Scope ---- */

static uint64_t probed_lacks(const struct dt_mlir_tool *tool, struct dt_arena *arena) {
    struct dt_mlir_part parts[DT_COUNT(probes)] = {0};
    for (size_t i = 0; i < DT_COUNT(probes); i++) {
        const struct dt_fold_op ops[] = {{DT_FOLD_ARGUMENT, .type = {.bits = 16}}, probes[i].op};
        const struct dt_fold_function function = {ops, 2, (const uint16_t[]){1}, 1};
        parts[i].text = function_text(&function, "probe", writes_llvm(tool), arena);
    }
    const struct dt_mlir_run run = {tool, "", DT_MLIR_PROBE_SECONDS};
    struct dt_error ignored; /* a tool that no longer starts fails the first batch */
    dt_mlir_decide_parts(&run, parts, DT_COUNT(probes), arena, &ignored);
    uint64_t lacks = 0;
    for (size_t i = 0; i < DT_COUNT(probes); i++)
        if (parts[i].fate != DT_PART_PRINTED) lacks |= probes[i].feature;
    return lacks;
}

static uint64_t dialect_lacks(const struct dt_mlir_tool *tool) {
    if (writes_llvm(tool)) return DT_FOLD_LLVM_DIALECT_LACKS | DT_FOLD_HAS_VECTORS;
    return (dt_mlir_has_dialect(tool, "index") ? 0 : DT_FOLD_HAS_INDEX_DIALECT) |
           (dt_mlir_has_dialect(tool, "affine") ? 0 : DT_FOLD_HAS_AFFINE) |
           (dt_mlir_has_dialect(tool, "vector") ? 0 : DT_FOLD_HAS_VECTORS);
}

static const char *set_scope(struct dt_mlir_target *mlir, struct dt_family_scope *scope) {
    const struct dt_mlir_tool *tool = &mlir->tool;
    struct dt_arena *arena = &mlir->base.arena;
    bool as_llvm = writes_llvm(tool);
    if (as_llvm && !dt_mlir_has_dialect(tool, "llvm"))
        return "the tool has neither the func and arith dialects nor the llvm dialect";
    for (size_t i = 0; i < (as_llvm ? GENERAL_PASS_COUNT : DT_COUNT(fuzzed_passes)); i++)
        if (dt_mlir_has_pass(tool, fuzzed_passes[i]))
            *DT_APPEND(arena, scope->passes.at, scope->passes.count) = fuzzed_passes[i];
    uint64_t lacks = dialect_lacks(tool) | probed_lacks(tool, arena);
    /* This is what the tool cannot be given. The scope also leaves out what its passes decline. */
    mlir->state[DT_FAMILY_fold] = dt_arena_copy(arena, &lacks, sizeof lacks);
    scope->lacks = lacks | (tool->major <= 16   ? DT_FOLD_MLIR_16_LACKS
                            : tool->major <= 19 ? DT_FOLD_MLIR_19_LACKS
                                                : 0);
    return NULL;
}

/* ---- Lowering ---- */

/* What the tool lacks for this function, or NULL. */
static const char *unwritable(const struct dt_mlir_target *mlir, bool as_llvm,
                              const struct dt_fold_function *function, struct dt_arena *arena) {
    const uint64_t *lacks = mlir->state[DT_FAMILY_fold];
    for (const struct dt_fold_op *op = function->ops; op < function->ops + function->count; op++) {
        bool is_unnamed =
            as_llvm && op->code != DT_FOLD_ARGUMENT && !dt_mlir_fold_llvm_names[op->code];
        if (is_unnamed || (dt_fold_needs(op) & *lacks))
            return dt_arena_printf(arena, "the tool lacks this form of %s", dt_fold_op_name(op));
    }
    return NULL;
}

/* The emulation takes an index to fit its target's widest integer. Ours has 64 bits. */
static bool assumes_narrow_index(const struct dt_fold_case *fold) {
    if (!strstr(fold->passes, "arith-emulate-wide-int")) return false;
    for (size_t at = 0; at < fold->count; at++)
        if (fold->ops[at].type.is_index) return true;
    return false;
}

/* A pass may decline valid input. The cause leaves out the types that MLIR's message goes on to. */
static struct dt_answer declined(const char *message, struct dt_arena *arena) {
    const char *name = strchr(message, '\'');
    size_t length = name ? strcspn(++name, "'<") : 0;
    if (!name || !memchr(name, '.', length)) return dt_unsupported("a pass declines the function");
    return dt_unsupported(dt_arena_printf(arena, "a pass declines %.*s", (int)length, name));
}

static struct dt_answer answer_of(const struct dt_mlir_piece *piece,
                                  const struct dt_fold_function *asked, struct dt_arena *arena) {
    if (!piece->output)
        return piece->failure.kind == DT_ANSWER_REFUSED ? declined(piece->failure.text, arena)
                                                        : piece->failure;
    if (!piece->function) return dt_unsupported("the function is gone from the output");
    const char *cause = NULL;
    const struct dt_fold_function *program =
        dt_mlir_fold_read_output(piece->function, asked, arena, &cause);
    return program ? dt_lowered(program) : dt_unsupported(cause);
}

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    bool as_llvm = writes_llvm(&mlir->tool);
    struct dt_mlir_piece *pieces = DT_NEW(arena, struct dt_mlir_piece, count);
    for (size_t i = 0; i < count; i++) {
        const struct dt_fold_case *fold = (const struct dt_fold_case *)cases[i];
        const struct dt_fold_function function = dt_fold_case_function(fold);
        pieces[i].failure = dt_unsupported(assumes_narrow_index(fold)
                                               ? "an index under wide-integer emulation"
                                               : unwritable(mlir, as_llvm, &function, arena));
        if (pieces[i].failure.text) continue;
        pieces[i].symbol = dt_arena_printf(arena, "c%zu", i);
        pieces[i].pipeline = fold->passes;
        pieces[i].text = function_text(&function, pieces[i].symbol, as_llvm, arena);
    }
    if (!dt_mlir_run_batch(mlir, pieces, count, NULL, 0, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        const struct dt_fold_function asked =
            dt_fold_case_function((const struct dt_fold_case *)cases[i]);
        answers[i] = answer_of(&pieces[i], &asked, arena);
    }
    return true;
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_fold_case *fold = (const struct dt_fold_case *)any;
    const struct dt_fold_function function = dt_fold_case_function(fold);
    bool as_llvm = writes_llvm(&mlir->tool);
    const char *why = unwritable(mlir, as_llvm, &function, arena);
    if (why) return DT_FAIL(error, "%s", why);
    dt_mlir_write_run_line(&mlir->tool, fold->passes, out, arena);
    fputc('\n', out);
    dt_mlir_fold_write(&function, "f", as_llvm, out);
    return true;
}

const struct dt_mlir_adapter dt_fold_mlir = {
    .passes = known_passes,
    .scope = set_scope,
    .lower = lower,
    .read_function = dt_mlir_fold_read_case,
    .write_reproducer = write_reproducer,
};
