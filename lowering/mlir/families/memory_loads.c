#include "lowering/mlir/families/memory_loads.h"

#include "core/draft.h"
#include "ir/print.h"
#include "lowering/mlir/batch.h"

static struct dt_mlir_piece write_piece(const struct dt_load_route *route,
                                        const struct dt_case *any, const char *symbol,
                                        struct dt_answer *answer, struct dt_arena *arena) {
    struct dt_mlir_piece piece = {.symbol = symbol};
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    piece.pipeline = route->write(any, symbol, out, answer, arena);
    const char *text = dt_draft_close(&draft, arena);
    if (piece.pipeline != NULL) piece.text = text;
    return piece;
}

static struct dt_answer kernel_of(const struct dt_load_route *route, const struct dt_case *any,
                                  const struct dt_ir_op *lowered, struct dt_arena *arena) {
    struct dt_kernel_call *call = DT_NEW(arena, struct dt_kernel_call, 1);
    call->any = any;
    if (route->arrange != NULL) route->arrange(call, arena);
    return (struct dt_answer){DT_ANSWER_KERNEL, .text = dt_ir_print_op(lowered, arena),
                              .call = call};
}

static bool lower_group(const struct dt_load_route *route, const struct dt_mlir_target *mlir,
                        const struct dt_case *const *cases, size_t count, bool doubtful,
                        struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct dt_mlir_piece *pieces = DT_NEW(arena, struct dt_mlir_piece, count);
    for (size_t i = 0; i < count; i++)
        if (cases[i] != NULL && doubtful == (route->is_doubtful && route->is_doubtful(cases[i])))
            pieces[i] = write_piece(route, cases[i], dt_arena_printf(arena, "load%zu", i),
                                    &answers[i], arena);
    if (!dt_mlir_run_batch(mlir, pieces, count, NULL, 0, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].text == NULL) continue;
        if (pieces[i].output == NULL)
            answers[i] = pieces[i].failure;
        else if (pieces[i].function == NULL)
            answers[i] = dt_crashed("nonsense", "the function is missing from the output");
        else
            answers[i] = kernel_of(route, cases[i], pieces[i].function, arena);
    }
    return true;
}

bool dt_load_route_lower(const struct dt_load_route *route, const struct dt_mlir_target *mlir,
                         const struct dt_case *const *cases, size_t count,
                         struct dt_answer *answers, struct dt_arena *arena,
                         struct dt_error *error) {
    return lower_group(route, mlir, cases, count, false, answers, arena, error) &&
           lower_group(route, mlir, cases, count, true, answers, arena, error);
}

bool dt_load_route_reproduce(const struct dt_load_route *route, const struct dt_mlir_target *mlir,
                             const struct dt_case *any, FILE *out, struct dt_arena *arena,
                             struct dt_error *error) {
    struct dt_answer answer = {0};
    const struct dt_mlir_piece piece = write_piece(route, any, "load", &answer, arena);
    if (piece.text == NULL) return DT_FAIL(error, "the case never reaches MLIR: %s", answer.text);
    dt_mlir_write_run_line(&mlir->tool, piece.pipeline, out, arena);
    fprintf(out, "\n\n%s", piece.text);
    return true;
}

static const char *list_text(const struct dt_ints *numbers, const struct dt_ints *divisors,
                             const char *separator, struct dt_arena *arena) {
    const char *text = "";
    for (size_t k = 0; k < numbers->count; k++) {
        const char *entry =
            dt_is_dynamic(divisors, k) ? "?" : dt_arena_printf(arena, "%" PRId64, numbers->at[k]);
        text = dt_arena_printf(arena, "%s%s%s", text, k > 0 ? separator : "", entry);
    }
    return text;
}

const char *dt_tensor_type_text(const struct dt_window *window, const struct dt_window *dynamic,
                                struct dt_type type, int64_t offset, const char *space,
                                struct dt_arena *arena) {
    return dt_arena_printf(
        arena, "memref<%sx%s, strided<[%s], offset: %" PRId64 ">%s>",
        list_text(&window->shape, &dynamic->shape, "x", arena), dt_type_name(type).text,
        list_text(&window->strides, &dynamic->strides, ", ", arena), offset, space);
}

int64_t dt_tensor_offset(const struct dt_window *window) {
    return window->origin.at[0] % 8 * 8;
}

const char *dt_numbers_text(const struct dt_ints *numbers, struct dt_arena *arena) {
    return list_text(numbers, &(struct dt_ints){0}, ", ", arena);
}

const char *dt_names_text(const char *name, size_t count, struct dt_arena *arena) {
    const char *text = "";
    for (size_t k = 0; k < count; k++)
        text = dt_arena_printf(arena, "%s%s%%%s%zu", text, k > 0 ? ", " : "", name, k);
    return text;
}
