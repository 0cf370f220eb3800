#include "oracle/judge/kernel/runs.h"

#include "oracle/interp/layout.h"
#include "oracle/judge/function/datum.h"

#include <math.h>

/* Each lane takes its own steps. */
enum { MACHINE_STEPS = 16 * DT_MAX_STEPS };

/* ---- Running ---- */

static void run_tensors(void *context) {
    struct dt_kernel_run *run = context;
    struct dt_thread thread = {&run->world};
    run->launch.grid = run->input->grid;
    run->launch.arguments = dt_kernel_input_place(run->input, &thread);
    dt_run_launch(&thread, &run->launch);
}

struct dt_kernel_run *dt_run_tensors(const struct dt_kernel_input *input, struct dt_launch how,
                                     const struct dt_world *terms) {
    struct dt_kernel_run *run = DT_NEW(terms->arena, struct dt_kernel_run, 1);
    *run = (struct dt_kernel_run){input, *terms, how};
    dt_world_try(&run->world, run_tensors, run);
    run->steps = terms->steps_left - run->world.steps_left;
    if (run->world.end != DT_END_RETURNED || !run->launch.needs_rehearsal) return run;
    how.rehearsal = &run->launch;
    return dt_run_tensors(input, how, terms);
}

static void place_input(void *context) {
    struct dt_kernel_run *run = context;
    struct dt_thread thread = {&run->world};
    run->launch.arguments = dt_kernel_input_place(run->input, &thread);
}

struct dt_kernel_run *dt_run_lanes(const struct dt_kernel_input *input, struct dt_gpu_launch how,
                                   struct dt_arena *arena) {
    struct dt_kernel_run *run = DT_NEW(arena, struct dt_kernel_run, 1);
    *run = (struct dt_kernel_run){input, {arena, .steps_left = MACHINE_STEPS}};
    if (dt_world_try(&run->world, place_input, run) != DT_END_RETURNED) return run;
    how.grid = input->grid;
    how.arguments = run->launch.arguments;
    how.argument_count = input->count;
    dt_gpu_run(&run->world, &how, &run->notes);
    run->steps = MACHINE_STEPS - run->world.steps_left;
    return run;
}

/* ---- Comparing ---- */

static struct dt_element element_of(const struct dt_kernel_run *run, size_t argument,
                                    int64_t number) {
    const struct dt_ir_type *item = run->input->at[argument].item;
    struct dt_thread thread = {(struct dt_world *)&run->world};
    return dt_load(&thread,
                   (uint64_t)run->launch.arguments[argument].bits +
                       (uint64_t)(number * dt_type_bytes(item)),
                   item->element.bits);
}

static bool is_written(const struct dt_traffic *traffic, int64_t offset, int64_t bytes) {
    for (int64_t at = offset; at < DT_MIN(offset + bytes, traffic->reach_bytes); at++)
        if (traffic->at[at].uses & (DT_USE_WRITE | DT_USE_ATOMIC)) return true;
    return false;
}

/* A float that was stored into a buffer of integers has no one pattern of bits. */
static bool is_open(struct dt_element element, const struct dt_ir_type *item) {
    return element.mark != DT_EXACT ||
           (!dt_ir_holds_floats(item) && (element.slack > 0 || element.has_open_sign));
}

/* Matching so wide a slack shows next to nothing, though missing it is still wrong. */
static bool is_vague(struct dt_element element, const struct dt_ir_type *item) {
    return element.slack > 0 && 2 * element.slack > fmax(fabs(dt_real(element, item->element)), 1);
}

static bool refines(struct dt_element expected, struct dt_element actual,
                    const struct dt_ir_type *item) {
    expected.mark = DT_EXACT;
    return dt_refinement(expected, actual, item) == DT_REFINES;
}

/* In LLVM only some bits of a word may be `undef`, as where a packed conversion is padded, but a
 * mark is of the whole word. Such bits are noise, so a result that depends on them shows in its
 * value. */
static struct dt_element actual_of(const struct dt_kernel_run *run, size_t argument,
                                   int64_t index) {
    struct dt_element element = element_of(run, argument, index);
    if (element.mark == DT_UNSPECIFIED && !run->world.is_source) element.mark = DT_EXACT;
    return element;
}

struct dt_kernel_difference dt_compare_runs(const struct dt_kernel_run *source,
                                            const struct dt_kernel_run *program,
                                            const bool *skipped) {
    struct dt_kernel_difference difference = {0};
    const struct dt_traffic *next = source->launch.traffic;
    for (size_t i = 0; i < source->input->count; i++) {
        const struct dt_kernel_argument *argument = &source->input->at[i];
        if (!argument->is_buffer) continue;
        const struct dt_traffic *traffic = next++;
        const int64_t bytes = dt_type_bytes(argument->item);
        for (int64_t e = 0; !(skipped && skipped[i]) && e < argument->count; e++) {
            const struct dt_element expected = element_of(source, i, e),
                                    actual = actual_of(program, i, e);
            /* Both worlds start a buffer that is not yet written with the same noise. */
            const bool is_stray = !is_written(traffic, e * bytes, bytes);
            if (!is_stray && is_open(expected, argument->item)) {
                difference.open++;
                continue;
            }
            difference.compared += !is_stray && !is_vague(expected, argument->item);
            if (refines(expected, actual, argument->item) || difference.wrong++ > 0) continue;
            difference = (struct dt_kernel_difference){
                difference.compared, difference.open, 1, i, e, expected, actual, is_stray};
        }
    }
    return difference;
}

void dt_flag_unlike(const struct dt_kernel_run *a, const struct dt_kernel_run *b, bool *flags) {
    for (size_t i = 0; i < a->input->count; i++) {
        const struct dt_kernel_argument *argument = &a->input->at[i];
        for (int64_t e = 0; argument->is_buffer && !flags[i] && e < argument->count; e++) {
            const struct dt_element one = element_of(a, i, e), other = element_of(b, i, e);
            flags[i] = one.mark != other.mark ||
                       (one.mark == DT_EXACT && !refines(one, other, argument->item));
        }
    }
}

bool dt_depends_on_threads(const struct dt_kernel_run *source,
                           const struct dt_kernel_run *machine) {
    for (size_t s = 0; s < machine->notes.contested.count; s++) {
        const struct dt_gpu_span span = machine->notes.contested.at[s];
        for (size_t i = 0; i < source->world.buffers.count; i++) {
            const struct dt_traffic *traffic = &source->launch.traffic[i];
            const uint64_t first = span.address - source->world.buffers.at[i]->address;
            for (uint64_t at = first;
                 at < (uint64_t)traffic->reach_bytes && at - first < (uint64_t)span.bytes; at++)
                if (traffic->at[at].uses & DT_USE_TWICE) return true;
        }
    }
    return false;
}
