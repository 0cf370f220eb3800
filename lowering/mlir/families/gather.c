/* gather through amdgpu.gather_to_lds. MLIR supplies only the address arithmetic: the width, the
 * masks, the swizzle and the padding come from the engine's plan. */
#include "lowering/mlir/families/gather.h"

#include "lowering/mlir/families/memory_loads.h"

/* The function's integer arguments. The source's indices follow. */
enum { LDS_ROW, LDS_COLUMN, FIRST_INDEX };

/* Whether the source is contiguous is left to MLIR, which sees its strides. */
static const char *plan_copy(const struct dt_gather_case *gather, struct dt_gather_plan *plan) {
    struct dt_gather_case contiguous = *gather;
    const size_t last = gather->window.strides.count - 1;
    if (!dt_is_dynamic(&gather->dynamic.strides, last)) contiguous.window.strides.at[last] = 1;
    return dt_gather_make_plan(&dt_gather_right_rules, &contiguous, plan);
}

static const char *write_case(const struct dt_case *any, const char *symbol, FILE *out,
                              struct dt_answer *answer, struct dt_arena *arena) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    const struct dt_window *window = &gather->window;
    const struct dt_type_name element = dt_type_name(gather->type);
    struct dt_gather_plan plan;
    const char *refusal = plan_copy(gather, &plan);
    if (refusal != NULL) {
        *answer = dt_refused(refusal);
        return NULL;
    }
    const char *source = dt_tensor_type_text(window, &gather->dynamic, gather->type,
                                             dt_tensor_offset(window), ", 1", arena);
    const char *lds = dt_arena_printf(arena, "memref<%" PRId64 "x%" PRId64 "x%s, 3>",
                                      plan.elements / plan.columns, plan.pitch, element.text);
    fprintf(out, "func.func @%s(%%source: %s, %%lds: %s, %%row: index, %%column: index", symbol,
            source, lds);
    for (size_t k = 0; k < window->shape.count; k++)
        fprintf(out, ", %%index%zu: index", k);
    fprintf(out,
            ") {\n  amdgpu.gather_to_lds %%source[%s], %%lds[%%row, %%column] : vector<%" PRId64
            "x%s>, %s, %s\n  return\n}\n",
            dt_names_text("index", window->shape.count, arena), plan.lane_elements, element.text,
            source, lds);
    return dt_gather_has_load_size(&gather->device, 16) ? "convert-amdgpu-to-rocdl{chipset=gfx950}"
                                                        : "convert-amdgpu-to-rocdl{chipset=gfx942}";
}

bool dt_gather_source(const struct dt_window *window, const struct dt_gather_plan *plan,
                      struct dt_gather_place place, struct dt_ints *coordinates) {
    const size_t last = window->tile.count - 1;
    coordinates->at[last] =
        window->origin.at[last] + dt_gather_right_rules.source_column(&plan->swizzle, place);
    return dt_gather_locate_row(window, &plan->tile, place.row, coordinates) &&
           coordinates->at[last] < window->shape.at[last];
}

/* One load of one wave: the lanes' arguments, and which of them the plan masks. */
static struct dt_gather_load plan_load(const struct dt_gather_case *gather,
                                       const struct dt_gather_plan *plan, int64_t turn,
                                       int64_t *arguments, struct dt_arena *arena) {
    const int64_t load = turn / plan->waves, wave = turn % plan->waves;
    const struct dt_gather_place first = dt_gather_lane_place(gather, plan, load, wave, 0);
    int64_t *sources = DT_NEW(arena, int64_t, (size_t)gather->device.lanes);
    for (int64_t lane = 0; lane < gather->device.lanes; lane++) {
        const struct dt_gather_place place = dt_gather_lane_place(gather, plan, load, wave, lane);
        struct dt_ints indices;
        if (!dt_gather_source(&gather->window, plan, place, &indices)) sources[lane] = DT_NONE;
        arguments[LDS_ROW] = first.row;
        arguments[LDS_COLUMN] = first.column;
        arguments += FIRST_INDEX;
        for (size_t k = 0; k < gather->window.shape.count; k++)
            *arguments++ = indices.at[k];
    }
    return (struct dt_gather_load){.sources = {(size_t)gather->device.lanes, sources}};
}

static void arrange(struct dt_kernel_call *call, struct dt_arena *arena) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)call->any;
    struct dt_gather_plan plan;
    plan_copy(gather, &plan);
    struct dt_gather_program *planned = DT_NEW(arena, struct dt_gather_program, 1);
    *planned = (struct dt_gather_program){plan.lds_bytes, plan.pitch, .swizzle = plan.swizzle};
    call->plan = planned;
    call->lane_argument_count = FIRST_INDEX + gather->window.shape.count;
    const size_t turns = (size_t)(plan.loads * plan.waves);
    const size_t wave_count = (size_t)gather->device.lanes * call->lane_argument_count;
    call->arguments = DT_NEW(arena, int64_t, turns * wave_count);
    for (size_t turn = 0; turn < turns; turn++)
        *DT_APPEND(arena, planned->loads.at, planned->loads.count) =
            plan_load(gather, &plan, (int64_t)turn, call->arguments + turn * wave_count, arena);
}

static const struct dt_load_route route = {write_case, arrange};

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    return dt_load_route_lower(&route, mlir, cases, count, answers, arena, error);
}

static const char *scope(struct dt_mlir_target *mlir, struct dt_family_scope *family) {
    static const char probe[] =
        "func.func @probe(%s: memref<4xi32, 1>, %d: memref<4xi32, 3>, %i: index) {\n"
        "  amdgpu.gather_to_lds %s[%i], %d[%i] : i32, memref<4xi32, 1>, memref<4xi32, 3>\n"
        "  return\n}\n";
    (void)family;
    const bool has_it = dt_mlir_has_pass(&mlir->tool, "convert-amdgpu-to-rocdl") &&
                        dt_mlir_accepts(&mlir->tool, probe, &mlir->base.arena);
    return has_it ? NULL : "amdgpu.gather_to_lds";
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    return dt_load_route_reproduce(&route, mlir, any, out, arena, error);
}

const struct dt_mlir_adapter dt_gather_mlir = {
    .scope = scope,
    .lower = lower,
    .write_reproducer = write_reproducer,
};
