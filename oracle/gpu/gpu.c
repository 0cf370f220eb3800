/* The grid: one workgroup after another, and in each one wave after another up to a barrier. */
#include "oracle/gpu/memory.h"

#include <string.h>

const struct dt_ir_op *dt_gpu_kernel(const struct dt_ir_module *module, const char *name) {
    const struct dt_ir_functions functions = dt_ir_functions(module->first, module->arena);
    for (size_t i = 0; i < functions.count; i++) {
        const char *symbol = dt_ir_symbol(functions.at[i], module->arena);
        const char *convention = dt_ir_attribute(functions.at[i], "CConv");
        if (name ? symbol && strcmp(symbol, name) == 0
                 : convention && strstr(convention, "_kernel"))
            return functions.at[i];
    }
    return NULL;
}

/* A kernel has no effect but on memory. */
static bool refuse_effect(struct dt_thread *thread, const struct dt_ir_op *op, const char *name) {
    (void)op;
    dt_stop(thread, DT_END_UNSUPPORTED, "%s", name + (*name == '@'));
}

static void make_waves(struct dt_gpu *gpu, struct dt_thread *host) {
    const struct dt_gpu_launch *launch = gpu->launch;
    if (launch->waves < 1 || launch->waves > DT_MAX_WAVES)
        dt_stop(host, DT_END_UNSUPPORTED, "a workgroup of so many waves");
    gpu->waves = dt_run_memory(host, launch->waves * (int64_t)sizeof *gpu->waves);
    for (unsigned w = 0; w < launch->waves; w++) {
        dt_wave_make(&gpu->waves[w], gpu, (unsigned)launch->device->lanes, host);
        gpu->waves[w].number = w;
    }
}

/* A wave that has ended no longer counts at a barrier. */
static void run_workgroup(struct dt_gpu *gpu, struct dt_thread *host) {
    struct dt_wave *const end = gpu->waves + gpu->launch->waves;
    dt_lds_forget(gpu, host);
    for (struct dt_wave *wave = gpu->waves; wave < end; wave++) {
        dt_wave_begin(wave);
        dt_wave_take_arguments(wave);
    }
    for (bool is_waiting = true; is_waiting;) {
        is_waiting = false;
        gpu->epoch++;
        for (struct dt_wave *wave = gpu->waves; wave < end; wave++) {
            dt_wave_run(wave);
            is_waiting |= wave->is_at_barrier;
        }
    }
    for (struct dt_wave *wave = gpu->waves; wave < end; wave++)
        dt_finish_all_copies(wave);
}

static void run_grid(void *context) {
    struct dt_gpu *gpu = context;
    struct dt_thread host = {gpu->world};
    dt_global_watch(gpu, &host);
    dt_lds_make(gpu, &host);
    make_waves(gpu, &host);
    int64_t *at = gpu->workgroup;
    for (at[2] = 0; at[2] < gpu->grid[2]; at[2]++)
        for (at[1] = 0; at[1] < gpu->grid[1]; at[1]++)
            for (at[0] = 0; at[0] < gpu->grid[0]; at[0]++)
                run_workgroup(gpu, &host);
}

enum dt_end dt_gpu_run(struct dt_world *world, const struct dt_gpu_launch *launch,
                       struct dt_gpu_notes *notes) {
    struct dt_gpu gpu = {launch, notes, world, {1, 1, 1}};
    for (size_t axis = 0; axis < DT_MIN(launch->grid.count, DT_COUNT(gpu.grid)); axis++)
        gpu.grid[axis] = launch->grid.at[axis];
    *notes = (struct dt_gpu_notes){0};
    world->effect = refuse_effect;
    dt_world_try(world, run_grid, &gpu);
    world->effect = NULL;
    for (size_t i = 0; i < world->buffers.count; i++)
        world->buffers.at[i]->watch = NULL;
    return world->end;
}
