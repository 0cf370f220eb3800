#include "oracle/loads/loads.h"

#include "ir/llvm/llvm.h"
#include "oracle/loads/reading.h"

#include <string.h>

enum { MAX_THREADS = 1 << 15 };

void dt_give_up(struct dt_reading *reading, const char *cause) {
    dt_stop(reading->thread, DT_END_UNSUPPORTED, "%s", cause);
}

/* ---- What the kernel tells ---- */

const char *dt_told_text(const struct dt_reading *reading, const char *name) {
    const char *text = dt_ir_attribute(reading->kernel, name);
    return text ? text : dt_ir_attribute(reading->kernel->module->first, name);
}

bool dt_read_numbers(struct dt_reading *reading, const char *text, int64_t *numbers, size_t count) {
    if (!text) return false;
    int64_t single = 0;
    struct dt_ir_numbers read = {1, &single};
    if ((!dt_ir_int(text, &single) && !dt_ir_ints(text, &read, reading->thread->world->arena)) ||
        read.count != count)
        dt_give_up(reading, "a malformed attribute");
    for (size_t i = 0; i < count; i++)
        numbers[i] = dt_program_number(read.at[i]);
    return true;
}

bool dt_told(struct dt_reading *reading, const char *name, int64_t *numbers, size_t count) {
    return dt_read_numbers(reading, dt_told_text(reading, name), numbers, count);
}

static int64_t count_waves(struct dt_reading *reading) {
    int64_t *size = reading->block_size;
    if (reading->call && !reading->call->plan) size[0] = reading->lanes = 1;
    dt_told(reading, "known_block_size", size, 3);
    dt_told(reading, "gpu.known_block_size", size, 3);
    dt_told(reading, "difftest.block_size", size, 3);
    dt_told(reading, "difftest.block_id", reading->block_id, 3);
    if (size[0] < 1 || size[1] < 1 || size[2] < 1) dt_give_up(reading, "an empty workgroup");
    const int64_t threads = dt_ints_product(&(struct dt_ints){3, {size[0], size[1], size[2]}});
    if (threads > MAX_THREADS || reading->lanes > DT_MAX_LANES || threads % reading->lanes != 0)
        dt_give_up(reading, "a workgroup that is too large or not whole waves");
    return threads / reading->lanes;
}

/* ---- Arguments ---- */

/* For the integer arguments: those told, or else the case's dynamic values. */
static struct dt_ir_numbers run_time_values(struct dt_reading *reading) {
    struct dt_arena *arena = reading->thread->world->arena;
    struct dt_ir_numbers numbers = {0};
    const char *told = dt_told_text(reading, "difftest.arguments");
    if (told && !dt_ir_ints(told, &numbers, arena)) dt_give_up(reading, "a malformed attribute");
    const struct dt_window *window = reading->window, *dynamic = reading->dynamic;
    const struct dt_ints *const lists[][2] = {{&window->shape, &dynamic->shape},
                                              {&window->strides, &dynamic->strides},
                                              {&window->origin, &dynamic->origin},
                                              {&window->tile, &dynamic->tile}};
    for (size_t i = 0; !told && i < DT_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i][0]->count; k++)
            if (dt_is_dynamic(lists[i][1], k))
                *DT_APPEND(arena, numbers.at, numbers.count) = lists[i][0]->at[k];
    return numbers;
}

static void bind_lane(struct dt_thread *thread, struct dt_ir_numbers values) {
    struct dt_reading *reading = dt_reading_of(thread);
    const struct dt_ir_block *entry = dt_ir_entry(reading->kernel, 0);
    for (size_t i = 0, next = 0; i < entry->arguments.count; i++) {
        const struct dt_ir_value *argument = &entry->arguments.at[i];
        const struct dt_value_facts *facts = &reading->facts[argument->id];
        const bool is_integer = facts->origins == 0 && argument->type->container == DT_IR_SCALAR &&
                                !dt_ir_holds_floats(argument->type);
        next += is_integer;
        if (!facts->is_needed) continue;
        if (dt_is_in_lds(argument->type) && argument->type->container == DT_IR_MEMREF)
            dt_define_lds(thread, argument);
        else if (facts->origins & (DT_FROM_SOURCE | DT_FROM_COPY))
            dt_define_source(thread, argument);
        else if (is_integer && next <= values.count)
            dt_set_number(thread, argument, values.at[next - 1]);
        else
            dt_give_up(reading, facts->origins ? "another tensor" : "an argument with no value");
    }
}

/* ---- Running ---- */

static const struct dt_wave_op *row_of(struct dt_wave *wave) {
    const struct dt_load_family *family = dt_reading_of(wave->thread)->family;
    const struct dt_wave_op *const tables[] = {family->loads, family->descriptors,
                                               dt_kernel_wave_ops, dt_reader_wave_ops};
    const struct dt_wave_op *row = NULL;
    for (size_t i = 0; !row && i < DT_COUNT(tables); i++)
        row = dt_row_named(tables[i], wave->op->name);
    return row;
}

static void run_wave(struct dt_reading *reading, struct dt_wave *wave, struct dt_ir_numbers values,
                     bool lanes_differ) {
    const struct dt_ir_block *entry = dt_ir_entry(reading->kernel, 0);
    dt_wave_begin(wave);
    for (size_t i = 0; i < entry->arguments.count; i++) {
        const struct dt_value_facts *facts = &reading->facts[entry->arguments.at[i].id];
        if (facts->is_carried && !facts->is_needed)
            dt_give_poison(wave, &entry->arguments.at[i], 0);
    }
    DT_EACH_LANE (lane, wave->active) {
        bind_lane(dt_lane_thread(wave, lane), values);
        if (lanes_differ) values.at += values.count;
    }
    dt_wave_run(wave);
}

/* An intrinsic that is called takes the name of its operation. */
static void name_intrinsic(struct dt_ir_op *op) {
    static const char prefix[] = "llvm.amdgcn.";
    const char *called = dt_ir_attribute(op, dt_ir_is(op, "llvm.call") ? "callee" : "intrin");
    if (!called || !called[0] || !dt_starts_with(++called, prefix)) return;
    called = dt_arena_text(op->module->arena, called, strcspn(called, "\""));
    op->name = dt_arena_printf(op->module->arena, "rocdl.%s", called + strlen(prefix));
    ((char *)op->name)[dt_llvm_untyped_length(op->name)] = '\0';
    op->attributes.count = 0;
}

/* Loads that cannot be read. Without them, a kernel with no load is a fall-back. */
static bool is_other_load(const char *name) {
    static const char *const marks[] = {"load.lds", "to.lds", "to_lds", "blockload", "load_nd"};
    for (size_t i = 0; i < DT_COUNT(marks); i++)
        if (strstr(name, marks[i])) return true;
    return false;
}

static void find_kernel(struct dt_reading *reading, struct dt_ir_functions functions) {
    for (size_t i = 0; i < functions.count; i++)
        for (const struct dt_ir_op *op = functions.at[i]; op;
             op = dt_ir_walk(op, functions.at[i])) {
            name_intrinsic((struct dt_ir_op *)op);
            const bool is_load = dt_row_named(reading->family->loads, op->name);
            if (!is_load && is_other_load(op->name)) dt_give_up(reading, op->name);
            if (is_load && reading->kernel && reading->kernel != functions.at[i])
                dt_give_up(reading, "loads in several functions");
            if (is_load) reading->kernel = functions.at[i];
        }
}

struct job {
    struct dt_reading reading;
    struct dt_ir_functions functions;
};

static void read_kernel(void *context) {
    struct dt_reading *reading = &((struct job *)context)->reading;
    find_kernel(reading, ((struct job *)context)->functions);
    if (!reading->kernel) return;
    reading->family->describe(reading);
    dt_told(reading, "difftest.lds_offset", &reading->lds_offset, 1);
    const int64_t waves = count_waves(reading);
    if (dt_told_text(reading, "difftest.copy")) dt_expect_readers(reading);
    dt_slice_kernel(reading);

    const struct dt_gpu_launch launch = {reading->kernel};
    struct dt_gpu gpu = {&launch, .world = reading->thread->world, .row_of = row_of};
    struct dt_wave *wave = dt_run_memory(reading->thread, sizeof *wave);
    dt_wave_make(wave, &gpu, (unsigned)reading->lanes, reading->thread);
    const bool is_planned = reading->call && reading->call->plan;
    struct dt_ir_numbers values = run_time_values(reading);
    for (size_t turn = 0; turn < (is_planned ? reading->turns : (size_t)waves); turn++) {
        wave->number = (unsigned)(turn % (size_t)waves);
        if (is_planned) {
            values.count = reading->call->lane_argument_count;
            values.at = reading->call->arguments + turn * wave->lane_count * values.count;
        }
        run_wave(reading, wave, values, is_planned);
    }
    dt_told(reading, "difftest.lds_bytes", &reading->lds_bytes, 1);
    reading->lds_bytes = DT_MAX(reading->lds_bytes, 0);
    reading->family->finish(reading);
    if (reading->reads) dt_follow_readers(reading);
}

static struct dt_answer answer_of(struct job *job, const char *text, struct dt_world *world) {
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(text, world->arena, &error);
    if (!module) return dt_unsupported("a kernel whose generic form cannot be read");
    job->functions = dt_ir_functions(module->first, world->arena);
    if (job->functions.count == 0) return dt_crashed("nonsense", "the kernel has no function");
    const enum dt_end end = dt_world_try(world, read_kernel, job);
    if (end == DT_END_LIMIT) return dt_unsupported("a kernel that runs too long");
    if (end != DT_END_RETURNED) {
        const char *cause = end == DT_END_UNSUPPORTED || !world->at ? world->why : world->at->name;
        return dt_unsupported(dt_arena_printf(job->reading.arena, "%s", cause));
    }
    return job->reading.kernel ? dt_lowered(job->reading.program)
                               : dt_refused("the kernel does without this family's loads");
}

struct dt_answer dt_answer_as_program(const struct dt_case *any, struct dt_answer answer,
                                      struct dt_arena *arena) {
    static const struct dt_load_family *const families[DT_FAMILY_COUNT] = {
        [DT_FAMILY_tdm] = &dt_tdm_loads,
        [DT_FAMILY_gather] = &dt_gather_loads,
        [DT_FAMILY_block] = &dt_block_loads,
    };
    if (answer.kind != DT_ANSWER_KERNEL) return answer;
    if (!families[any->family->id]) return dt_unsupported("a kernel for a family that has none");
    struct dt_arena scratch = {0};
    struct job job = {{.any = answer.call ? answer.call->any : any,
                       .call = answer.call,
                       .family = families[any->family->id],
                       .arena = arena,
                       .program = dt_arena_zeroed(arena, any->family->program_record.bytes),
                       .block_size = {1, 1, 1}}};
    struct dt_world world = {&scratch, .steps_left = DT_MAX_STEPS, .host = &job.reading};
    struct dt_thread thread = {&world};
    job.reading.thread = &thread;
    answer = answer_of(&job, answer.text, &world);
    dt_arena_free(&scratch);
    return answer;
}
