/* Applies a case's pipeline. What comes out is read back if it can be, and else left as MLIR. */
#include "core/case.h"
#include "core/draft.h"
#include "ir/edit.h"
#include "ir/print.h"
#include "lowering/mlir/batch.h"
#include "lowering/mlir/families/vector/passes.h"
#include "lowering/mlir/families/vector/read.h"
#include "lowering/mlir/families/vector/write.h"

#include <string.h>

static const char *narrow_scope(struct dt_mlir_target *mlir, struct dt_family_scope *scope) {
    if (mlir->tool.major < DT_VECTOR_FIRST_MAJOR) return "the vector family needs MLIR 19 or later";
    if (!dt_mlir_has_dialect(&mlir->tool, "func") || !dt_mlir_has_dialect(&mlir->tool, "vector") ||
        !dt_mlir_has_dialect(&mlir->tool, "tensor"))
        return "the tool lacks the func, vector or tensor dialect";
    if (mlir->tool.major < DT_VECTOR_MODERN_MAJOR) scope->lacks |= DT_VECTOR_LACKS_POISON;
    dt_vector_list_passes(&mlir->tool, scope, &mlir->base.arena);
    return NULL;
}

/* Whether each extent of `low` is the product of the next few of `high`. */
static bool only_splits(const struct dt_vector_type *low, const struct dt_vector_type *high) {
    for (size_t d = 0, next = 0; d < low->rank; d++) {
        int32_t product = 1;
        while (product < low->shape[d] && next < high->rank)
            product *= high->shape[next++];
        if (product != low->shape[d]) return false;
    }
    return true;
}

static const char *why_too_new(const struct dt_vector_function *function,
                               const struct dt_vector_op *op) {
    for (size_t i = 0; op->kind == DT_VECTOR_SHUFFLE && i < op->list.count; i++)
        if (dt_vector_numbers(function, op->list)[i] == -1) return "a shuffle with poison lanes";
    if (op->kind != DT_VECTOR_SHAPE_CAST) return NULL;
    const struct dt_vector_type *from = dt_vector_operand_type(function, op, 0), *to = &op->type;
    if (from->rank == to->rank ||
        (from->rank < to->rank ? only_splits(from, to) : only_splits(to, from)))
        return NULL;
    return "a shape cast that both merges and splits";
}

static const char *why_not_written(const struct dt_mlir_tool *tool,
                                   const struct dt_vector_case *vector) {
    const struct dt_vector_function function = dt_vector_function_of(vector);
    const char *why =
        dt_vector_has_scripts(tool, vector->passes) ? NULL : "no such transform script";
    for (size_t value = 0; !why && tool->major < DT_VECTOR_MODERN_MAJOR && value < vector->count;
         value++)
        why = why_too_new(&function, &vector->ops[value]);
    return why;
}

static struct dt_mlir_piece write_piece(const struct dt_vector_case *vector, size_t number,
                                        struct dt_arena *arena) {
    struct dt_mlir_piece piece = {.symbol = dt_arena_printf(arena, "f%zu", number),
                                  .pipeline = vector->passes};
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    dt_vector_write_mlir(vector, piece.symbol, out);
    piece.text = dt_draft_close(&draft, arena);
    return piece;
}

/* No pass promises to take every function, so one that declines is not at fault. */
static struct dt_answer answer_failure(struct dt_answer failure, struct dt_arena *arena) {
    if (failure.kind != DT_ANSWER_REFUSED) return failure;
    return dt_unsupported(dt_arena_text(arena, failure.text, strcspn(failure.text, "0123456789<")));
}

/* LLVM packs a vector of such elements, and a memref of them is not packed. */
static bool lowers_narrow_transfer(const struct dt_vector_case *vector) {
    for (size_t value = 0; strstr(vector->passes, "to-llvm") && value < vector->count; value++) {
        const struct dt_vector_op *op = &vector->ops[value];
        const unsigned bits = op->type.element.bits;
        if ((op->kind == DT_VECTOR_TRANSFER_READ || op->kind == DT_VECTOR_TRANSFER_WRITE) &&
            (bits < 8 || (bits & (bits - 1)) != 0))
            return true;
    }
    return false;
}

static struct dt_answer answer_of(const struct dt_vector_case *vector,
                                  const struct dt_ir_op *function, struct dt_arena *arena) {
    struct dt_vector_program *program = DT_NEW(arena, struct dt_vector_program, 1);
    if (!dt_vector_read_mlir(function, &program->function, arena)) return dt_lowered(program);
    if (lowers_narrow_transfer(vector))
        return dt_unsupported(
            "a transfer of elements that vectors pack more tightly than memory does");
    struct dt_arena scratch = {0};
    *program =
        (struct dt_vector_program){.mlir = dt_ir_print(dt_ir_slice(function, &scratch), arena)};
    dt_arena_free(&scratch);
    struct dt_vector_index_arguments indices;
    dt_vector_list_index_arguments(vector, &indices);
    for (size_t i = 0; i < indices.count; i++)
        *DT_APPEND(arena, program->indices.at, program->indices.count) = indices.at[i];
    return dt_lowered(program);
}

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct dt_mlir_piece *pieces = DT_NEW(arena, struct dt_mlir_piece, count);
    for (size_t i = 0; i < count; i++) {
        const struct dt_vector_case *vector = (const struct dt_vector_case *)cases[i];
        const char *why = why_not_written(&mlir->tool, vector);
        answers[i] = dt_unsupported(why ? why : "the pipeline removes the function");
        if (!why) pieces[i] = write_piece(vector, i, arena);
    }
    if (!dt_mlir_run_batch(mlir, pieces, count, NULL, 0, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].text && !pieces[i].output)
            answers[i] = answer_failure(pieces[i].failure, arena);
        else if (pieces[i].function)
            answers[i] =
                answer_of((const struct dt_vector_case *)cases[i], pieces[i].function, arena);
    }
    return true;
}

static struct dt_case *read_function(const struct dt_ir_op *source, struct dt_arena *arena,
                                     const char **unsupported) {
    struct dt_vector_function function = {0};
    struct dt_case *any = dt_case_new(&dt_vector_family, arena);
    struct dt_error error;
    *unsupported = dt_vector_read_mlir(source, &function, arena);
    if (*unsupported) return NULL;
    if (dt_vector_check(&function, true, &error) &&
        dt_vector_adopt((struct dt_vector_case *)any, &function, &error))
        return any;
    const char *colon = strrchr(error.text, ':');
    *unsupported = dt_arena_printf(arena, "%s", colon ? colon + 2 : error.text);
    return NULL;
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_vector_case *vector = (const struct dt_vector_case *)any;
    const char *why = why_not_written(&mlir->tool, vector);
    if (why) return DT_FAIL(error, "%s cannot take the case: %s", mlir->tool.command, why);
    dt_mlir_write_run_line(&mlir->tool, vector->passes, out, arena);
    fputs("\n\n", out);
    dt_vector_write_mlir(vector, "f", out);
    return true;
}

const struct dt_mlir_adapter dt_vector_mlir = {
    .passes = dt_vector_known_passes,
    .scope = narrow_scope,
    .lower = lower,
    .read_function = read_function,
    .write_reproducer = write_reproducer,
};
