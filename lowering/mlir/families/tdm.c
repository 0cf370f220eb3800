/* tdm through amdgpu.make_dma_descriptor. The adapter plans the copy as the engine does; MLIR works
 * out the addresses, encodes the descriptors, and refuses what they cannot hold. */
#include "lowering/engine/tdm.h"
#include "core/device.h"
#include "lowering/mlir/families/memory_loads.h"
#include "lowering/mlir/families/tdm_run_time.h"

#include <string.h>

/* A descriptor is given only what is left of an extent from the origin. */
static bool hides_long_extent(const struct dt_window *window) {
    for (size_t k = 0; k < window->shape.count; k++)
        if (window->shape.at[k] > UINT32_MAX &&
            window->shape.at[k] - window->origin.at[k] <= UINT32_MAX)
            return true;
    return false;
}

/* The caller's part, with the limits of what MLIR is never shown. False, with the answer, for a
 * case that gets no further. */
static bool plan_copy(const struct dt_tdm_case *tdm, struct dt_tdm_plan *plan,
                      struct dt_answer *answer) {
    if (strcmp(tdm->device.head.name, "gfx1250") != 0) {
        *answer = dt_unsupported("a device other than gfx1250");
        return false;
    }
    const char *refusal = dt_tdm_make_plan(&dt_tdm_right_rules, tdm, plan);
    if (refusal == NULL && !dt_tdm_is_addressable(tdm))
        refusal = "a global address does not fit 57 bits";
    if (refusal == NULL && hides_long_extent(&tdm->window))
        refusal = "a tensor extent does not fit 32 bits";
    if (refusal != NULL) *answer = dt_refused(refusal);
    return refusal == NULL;
}

static bool has_run_time_operands(const struct dt_tdm_case *tdm) {
    const struct dt_window *dynamic = &tdm->dynamic;
    for (size_t k = 0; k < tdm->window.tile.count; k++)
        if (dt_is_dynamic(&dynamic->shape, k) || dt_is_dynamic(&dynamic->strides, k) ||
            dt_is_dynamic(&dynamic->origin, k) || dt_is_dynamic(&dynamic->tile, k))
            return true;
    return false;
}

struct kernel {
    const struct dt_tdm_case *tdm;
    struct dt_tdm_plan plan;
    const char *source_type, *buffer_type;
    FILE *out;
    struct dt_arena *arena;
};

/* After a pad, a piece need not start a whole number of elements into the buffer. */
static void write_base(const struct kernel *kernel, int64_t wave,
                       const struct dt_tdm_piece *piece) {
    const int64_t element_bytes = kernel->plan.element_bytes;
    const int64_t start = piece->lds_address - kernel->tdm->lds_address;
    const struct dt_type_name element = dt_type_name(kernel->tdm->type);
    const char *origin = dt_arena_printf(kernel->arena, "origin%" PRId64 "_", wave);
    const char *tile_type = dt_arena_printf(
        kernel->arena, "memref<%" PRId64 "x%s, 3>",
        (kernel->plan.lds_bytes - start % element_bytes) / element_bytes, element.text);
    for (size_t k = 0; k < piece->origin.count; k++)
        fprintf(kernel->out, "  %%%s%zu = arith.constant %" PRId64 " : index\n", origin, k,
                piece->origin.at[k]);
    fprintf(kernel->out,
            "  %%shift%1$" PRId64 " = arith.constant %2$" PRId64 " : index\n"
            "  %%start%1$" PRId64 " = arith.constant %3$" PRId64 " : index\n"
            "  %%tile%1$" PRId64 " = memref.view %%lds[%%shift%1$" PRId64 "][] : %4$s to %5$s\n"
            "  %%base%1$" PRId64 " = amdgpu.make_dma_base %%source[%6$s], %%tile%1$" PRId64
            "[%%start%1$" PRId64 "] : %7$s, %5$s -> !amdgpu.tdm_base<%8$s>\n",
            wave, start % element_bytes, start / element_bytes, kernel->buffer_type, tile_type,
            dt_names_text(origin, piece->origin.count, kernel->arena), kernel->source_type,
            element.text);
}

static void write_wave(const struct kernel *kernel, int64_t wave) {
    const struct dt_tdm_case *tdm = kernel->tdm;
    struct dt_arena *arena = kernel->arena;
    struct dt_tdm_piece piece;
    dt_tdm_cut_piece(&dt_tdm_right_rules, tdm, &kernel->plan, wave, &piece);
    write_base(kernel, wave, &piece);
    fprintf(
        kernel->out,
        "  %%descriptor%1$" PRId64 " = amdgpu.make_dma_descriptor %%base%1$" PRId64
        " globalSize [%2$s] globalStride [%3$s] sharedSize [%4$s]%5$s"
        " : !amdgpu.tdm_base<%6$s> -> !amdgpu.tdm_descriptor\n"
        "  amdgpu.tensor_load_to_lds %%descriptor%1$" PRId64 " : !amdgpu.tdm_descriptor\n",
        wave, dt_numbers_text(&piece.extents, arena), dt_numbers_text(&tdm->window.strides, arena),
        dt_numbers_text(&kernel->plan.tile, arena),
        kernel->plan.pad ? " padShared(%pad every %interval)" : "", dt_type_name(tdm->type).text);
}

/* The waves' loads follow one another, so that every operand is a constant. */
static const char *write_case(const struct dt_case *any, const char *symbol, FILE *out,
                              struct dt_answer *answer, struct dt_arena *arena) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)any;
    struct kernel kernel = {.tdm = tdm, .out = out, .arena = arena};
    const struct dt_tdm_plan *plan = &kernel.plan;
    if (!plan_copy(tdm, &kernel.plan, answer)) return NULL;
    if (has_run_time_operands(tdm)) return dt_tdm_write_run_time(tdm, plan, out, answer, arena);
    kernel.source_type = dt_tensor_type_text(&tdm->window, &tdm->dynamic, tdm->type,
                                             dt_tensor_offset(&tdm->window), ", 1", arena);
    kernel.buffer_type = dt_arena_printf(arena, "memref<%" PRId64 "xi8, 3>", plan->lds_bytes);
    fprintf(out,
            "func.func @%s(%%source: %s, %%lds: %s) attributes {difftest.lds_bytes = %" PRId64
            ", difftest.pad = %" PRId64 ", difftest.pad_every = %" PRId64 "} {\n",
            symbol, kernel.source_type, kernel.buffer_type, plan->lds_bytes, plan->pad,
            plan->pad_every);
    if (plan->pad != 0)
        fprintf(out,
                "  %%pad = arith.constant %" PRId64 " : i32\n"
                "  %%interval = arith.constant %" PRId64 " : i32\n",
                plan->pad / DT_TDM_DWORD_BYTES, plan->pad_every / DT_TDM_DWORD_BYTES);
    for (int64_t wave = 0; wave < tdm->waves; wave++)
        write_wave(&kernel, wave);
    fputs("  return\n}\n", out);
    return DT_TDM_TO_ROCDL;
}

static bool is_doubtful(const struct dt_case *any) {
    return dt_tdm_check_limits((const struct dt_tdm_case *)any) != NULL;
}

static const struct dt_load_route constant_route = {write_case, NULL, is_doubtful};

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    const struct dt_case **constant = DT_NEW(arena, const struct dt_case *, count);
    for (size_t i = 0; i < count; i++) {
        const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)cases[i];
        struct dt_tdm_plan plan;
        if (!has_run_time_operands(tdm))
            constant[i] = cases[i];
        else if (plan_copy(tdm, &plan, &answers[i]) &&
                 !dt_tdm_lower_at_run_time(mlir, tdm, &plan, &answers[i], arena, error))
            return false;
    }
    return dt_load_route_lower(&constant_route, mlir, constant, count, answers, arena, error);
}

static const char *scope(struct dt_mlir_target *mlir, struct dt_family_scope *family) {
    static const char probe[] = "func.func private @probe(!amdgpu.tdm_descriptor)\n";
    struct dt_arena *arena = &mlir->base.arena;
    if (!dt_mlir_has_pass(&mlir->tool, "convert-amdgpu-to-rocdl") ||
        !dt_mlir_has_dialect(&mlir->tool, "amdgpu") || !dt_mlir_accepts(&mlir->tool, probe, arena))
        return "amdgpu.make_dma_descriptor";
    *DT_APPEND(arena, family->devices.at, family->devices.count) =
        dt_device_named(&dt_tdm_family, "gfx1250");
    return NULL;
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    return dt_load_route_reproduce(&constant_route, mlir, any, out, arena, error);
}

const struct dt_mlir_adapter dt_tdm_mlir = {
    .scope = scope,
    .lower = lower,
    .write_reproducer = write_reproducer,
    .close = dt_tdm_close_run_time,
};
