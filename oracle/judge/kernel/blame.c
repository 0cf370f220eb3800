#include "oracle/judge/kernel/blame.h"

#include <string.h>

/* Pipelining and unrolling add work. */
enum { STAGE_STEPS = 4 * DT_MAX_STEPS };

const struct dt_ir_op *dt_triton_kernel(const struct dt_ir_module *module, const char *name) {
    const struct dt_ir_functions functions = dt_ir_functions(module->first, module->arena);
    for (size_t i = 0; i < functions.count; i++) {
        const char *symbol = dt_ir_symbol(functions.at[i], module->arena);
        const char *visibility = dt_ir_attribute(functions.at[i], "sym_visibility");
        if (symbol &&
            (name ? strcmp(symbol, name) == 0 : !visibility || strstr(visibility, "public")))
            return functions.at[i];
    }
    return NULL;
}

enum dt_standing dt_stage_standing(const char *ir, const struct dt_kernel_run *source,
                                   const bool *skipped, struct dt_arena *arena) {
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(ir, arena, &error);
    const struct dt_ir_op *kernel =
        module ? dt_triton_kernel(module, dt_ir_symbol(source->launch.kernel, arena)) : NULL;
    if (!kernel || dt_ir_entry(kernel, 0)->arguments.count != source->input->count)
        return DT_STAGE_UNKNOWN;
    const struct dt_kernel_run *run =
        dt_run_tensors(source->input, (struct dt_launch){kernel},
                       &(struct dt_world){arena, .steps_left = STAGE_STEPS});
    if (run->world.end == DT_END_UNSUPPORTED) return DT_STAGE_UNKNOWN;
    /* A loop that a pass has made endless meets the limit. */
    if (run->world.end == DT_END_LIMIT && source->steps > STAGE_STEPS / 64) return DT_STAGE_UNKNOWN;
    return run->world.end == DT_END_RETURNED && dt_compare_runs(source, run, skipped).wrong == 0
               ? DT_STAGE_RIGHT
               : DT_STAGE_WRONG;
}

/* It goes backwards, since a pass may leave IR that only the next one makes whole. */
struct dt_blame dt_blame_pass(const struct dt_kernel_program *program,
                              const struct dt_kernel_run *source, const bool *skipped,
                              struct dt_arena *arena) {
    const struct dt_kernel_stages stages = dt_kernel_stages(program);
    const struct dt_ir_op *module = dt_ir_parent(source->launch.kernel);
    if (stages.count == 0 && !(module && dt_ir_attribute(module, "ttg.num-warps")))
        return (struct dt_blame){"unknown-pass", "the target does not show the IR between passes"};
    struct dt_arena scratch = {0};
    size_t first_wrong = stages.count, first_in_doubt = stages.count;
    for (; first_in_doubt > 0; first_in_doubt--) {
        const enum dt_standing standing =
            dt_stage_standing(stages.items[first_in_doubt - 1].ir, source, skipped, &scratch);
        dt_arena_reset(&scratch);
        if (standing == DT_STAGE_RIGHT) break;
        if (standing == DT_STAGE_WRONG) first_wrong = first_in_doubt - 1;
    }
    dt_arena_free(&scratch);
    const char *pass = first_wrong < stages.count ? stages.items[first_wrong].pass : "make_llir";
    if (first_in_doubt < first_wrong)
        return (struct dt_blame){
            pass,
            dt_arena_printf(arena, "it goes wrong between %s and %s, where the IR cannot be run",
                            stages.items[first_in_doubt].pass, pass)};
    return (struct dt_blame){pass,
                             first_wrong < stages.count
                                 ? dt_arena_printf(arena, "it first goes wrong after %s", pass)
                                 : "the TTGIR is still right, so the fault is in make_llir"};
}
