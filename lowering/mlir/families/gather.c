/* gather through amdgpu.gather_to_lds. MLIR supplies only the address arithmetic: the width, the
 * masks, the swizzle and the padding come from the engine's plan. */
#include "lowering/mlir/families/gather.h"

#include "lowering/mlir/families/memory_loads.h"
#include "lowering/mlir/kernel/launch.h"

/* The function's arguments. The source's indices follow. */
enum { SOURCE, LDS, LDS_ROW, LDS_COLUMN, FIRST_INDEX };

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

static void set_argument(struct dt_wave *wave, size_t argument, size_t lane, int64_t number) {
    dt_wave_lanes(wave, &dt_ir_body(wave->function)->arguments.at[argument])[lane] =
        dt_number_value(number);
}

bool dt_gather_source(const struct dt_window *window, const struct dt_gather_plan *plan,
                      struct dt_gather_place place, struct dt_ints *coordinates) {
    const size_t last = window->tile.count - 1;
    coordinates->at[last] =
        window->origin.at[last] + dt_gather_right_rules.source_column(&plan->swizzle, place);
    return dt_gather_locate_row(window, &plan->tile, place.row, coordinates) &&
           coordinates->at[last] < window->shape.at[last];
}

/* Runs the lowered function for one load of one wave, then masks the lanes that the plan masks. */
static bool run_load(struct dt_launch *launch, const struct dt_gather_plan *plan, int64_t load) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)launch->any;
    struct dt_gather_program *program = launch->program;
    struct dt_wave *wave = &launch->wave;
    const struct dt_gather_place first = dt_gather_lane_place(gather, plan, load, wave->number, 0);
    bool is_inside[DT_KERNEL_MAX_LANES] = {false};
    for (size_t lane = 0; lane < wave->lanes; lane++) {
        const struct dt_gather_place place =
            dt_gather_lane_place(gather, plan, load, wave->number, (int64_t)lane);
        struct dt_ints indices;
        is_inside[lane] = dt_gather_source(&gather->window, plan, place, &indices);
        set_argument(wave, LDS_ROW, lane, first.row);
        set_argument(wave, LDS_COLUMN, lane, first.column);
        for (size_t k = 0; k < indices.count; k++)
            set_argument(wave, FIRST_INDEX + k, lane, indices.at[k]);
    }
    const size_t earlier_loads = program->loads.count;
    if (!dt_wave_go_on(wave)) return false;
    for (size_t i = earlier_loads; i < program->loads.count; i++)
        for (size_t lane = 0; lane < wave->lanes; lane++)
            if (!is_inside[lane]) program->loads.at[i].sources.at[lane] = DT_NONE;
    return true;
}

static struct dt_answer read_case(const struct dt_case *any, const struct dt_ir_op *lowered,
                                  struct dt_arena *arena) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    const struct dt_ir_block *body = dt_ir_body(lowered);
    if (body == NULL || body->arguments.count != FIRST_INDEX + gather->window.shape.count)
        return dt_unsupported("a lowered function with other arguments or several blocks");
    struct dt_gather_plan plan;
    struct dt_launch launch;
    plan_copy(gather, &plan);
    dt_launch_describe(&launch, any, lowered, arena);
    bool goes_on = dt_launch_bind(&launch);
    for (int64_t turn = 0; goes_on && turn < plan.loads * plan.waves; turn++) {
        launch.wave.number = turn % plan.waves;
        goes_on = run_load(&launch, &plan, turn / plan.waves);
    }
    const struct dt_answer answer = dt_launch_finish(&launch);
    struct dt_gather_program *program = launch.program;
    program->lds_bytes = plan.lds_bytes;
    program->pitch = plan.pitch;
    program->swizzle = plan.swizzle;
    return answer;
}

static const struct dt_load_route route = {write_case, read_case};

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
