#include "lowering/mlir/kernel/launch.h"

#include <string.h>

enum { MAX_THREADS = 1 << 15 };

const struct dt_kernel_family *dt_kernel_family_of(const struct dt_case *any) {
    static const struct dt_kernel_family *const families[DT_FAMILY_COUNT] = {
        [DT_FAMILY_tdm] = &dt_tdm_kernels,
        [DT_FAMILY_gather] = &dt_gather_kernels,
        [DT_FAMILY_block] = &dt_block_kernels,
    };
    return families[any->family->id];
}

void dt_launch_describe(struct dt_launch *launch, const struct dt_case *any,
                        const struct dt_ir_op *function, struct dt_arena *arena) {
    const struct dt_kernel_family *family = dt_kernel_family_of(any);
    *launch = (struct dt_launch){
        .any = any,
        .family = family,
        .arena = arena,
        .wave = {.function = function, .readers = family->readers, .launch = launch},
        .program = dt_arena_zeroed(arena, any->family->program_record.bytes),
    };
    family->describe(launch);
}

/* What the kernel tells */

const char *dt_launch_attribute(const struct dt_launch *launch, const char *name) {
    const char *text = dt_ir_attribute(launch->wave.function, name);
    return text == NULL && launch->module != NULL ? dt_ir_attribute(launch->module, name) : text;
}

bool dt_launch_numbers(struct dt_launch *launch, const char *text, int64_t *numbers, size_t count) {
    if (text == NULL) return false;
    int64_t single = 0;
    struct dt_ir_numbers read = {1, &single};
    if ((!dt_ir_int(text, &single) && !dt_ir_ints(text, &read, &launch->wave.scratch)) ||
        read.count != count)
        return dt_wave_give_up(&launch->wave, "a malformed attribute");
    for (size_t i = 0; i < count; i++)
        numbers[i] = dt_program_number(read.at[i]);
    return true;
}

bool dt_launch_told(struct dt_launch *launch, const char *name, int64_t *numbers, size_t count) {
    return dt_launch_numbers(launch, dt_launch_attribute(launch, name), numbers, count);
}

static bool read_workgroup(struct dt_launch *launch) {
    struct dt_wave *wave = &launch->wave;
    int64_t *size = wave->block_size;
    size[0] = launch->threads;
    size[1] = size[2] = 1;
    dt_launch_told(launch, "known_block_size", size, 3);
    dt_launch_told(launch, "gpu.known_block_size", size, 3);
    dt_launch_told(launch, "difftest.block_size", size, 3);
    dt_launch_told(launch, "difftest.block_id", wave->block_id, 3);
    if (size[0] < 1 || size[1] < 1 || size[2] < 1)
        return dt_wave_give_up(wave, "an empty workgroup");
    launch->threads = dt_ints_product(&(struct dt_ints){3, {size[0], size[1], size[2]}});
    if (launch->threads > MAX_THREADS || launch->threads % DT_MAX((int64_t)wave->lanes, 1) != 0)
        return dt_wave_give_up(wave, "a workgroup that is too large or not whole waves");
    return wave->unsupported == NULL;
}

/* Arguments */

static struct dt_value kept_view(struct dt_launch *launch, struct dt_view *view) {
    if (!dt_view_complete(view)) return dt_unknown_value("an argument of unknown size");
    return dt_view_value(dt_arena_copy(&launch->wave.scratch, view, sizeof *view));
}

/* What the type leaves open comes from the case. The view starts at the tensor's first element. */
static struct dt_value source_view(struct dt_launch *launch, const struct dt_ir_type *type) {
    const struct dt_window *window = launch->window;
    struct dt_view view = dt_view_of_type(type);
    const bool is_alike =
        view.sizes.count == window->shape.count && view.element_bits == launch->type.bits;
    for (size_t k = 0; is_alike && k < view.sizes.count; k++) {
        if (view.sizes.at[k] == DT_NONE) view.sizes.at[k] = window->shape.at[k];
        if (view.strides.at[k] == DT_NONE) view.strides.at[k] = window->strides.at[k];
    }
    const dt_wide offset_bits = (dt_wide)launch->offset * launch->type.bits;
    if (view.offset == DT_NONE) view.offset = (int64_t)(offset_bits / view.element_bits);
    const dt_wide shift_bits = offset_bits - (dt_wide)view.offset * view.element_bits;
    if (shift_bits % 8 != 0) return dt_unknown_value("a source that does not start a byte");
    view.address = (int64_t)(launch->address + shift_bits / 8);
    return kept_view(launch, &view);
}

static struct dt_value lds_view(struct dt_launch *launch, const struct dt_ir_type *type) {
    struct dt_view view = dt_view_of_type(type);
    struct dt_memory *memory = DT_NEW(&launch->wave.scratch, struct dt_memory, 1);
    view.address = launch->wave.lds_address;
    view.memory = memory;
    if (view.offset == DT_NONE) view.offset = 0;
    if (dt_view_complete(&view))
        *memory = (struct dt_memory){true, view.address, dt_view_bytes(&view)};
    return kept_view(launch, &view);
}

/* For the integer arguments: those told, or else the case's dynamic values. */
static struct dt_ir_numbers run_time_values(struct dt_launch *launch) {
    struct dt_arena *scratch = &launch->wave.scratch;
    struct dt_ir_numbers numbers = {0};
    const char *told = dt_launch_attribute(launch, "difftest.arguments");
    if (told != NULL) {
        if (dt_ir_ints(told, &numbers, scratch)) return numbers;
        dt_wave_give_up(&launch->wave, "a malformed attribute");
        return (struct dt_ir_numbers){0};
    }
    const struct dt_window *window = launch->window, *dynamic = launch->dynamic;
    const struct dt_ints *const lists[][2] = {{&window->shape, &dynamic->shape},
                                              {&window->strides, &dynamic->strides},
                                              {&window->origin, &dynamic->origin},
                                              {&window->tile, &dynamic->tile}};
    for (size_t i = 0; i < DT_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i][0]->count; k++)
            if (dt_is_dynamic(lists[i][1], k))
                *DT_APPEND(scratch, numbers.at, numbers.count) = lists[i][0]->at[k];
    return numbers;
}

static struct dt_value argument_value(struct dt_launch *launch, const struct dt_ir_type *written,
                                      bool is_source, struct dt_ir_numbers *values) {
    const struct dt_ir_type type = *written;
    const bool is_read = dt_ir_is_plain(&type);
    if (is_read && dt_type_is_in_lds(&type)) return lds_view(launch, &type);
    if (is_source && is_read && type.container == DT_IR_MEMREF) return source_view(launch, &type);
    if (is_source) return dt_number_value(launch->address);
    if (!is_read || type.container == DT_IR_MEMREF)
        return (struct dt_value){.kind = DT_VALUE_FOREIGN, .cause = "another tensor"};
    if (type.container != DT_IR_SCALAR || dt_type_is_float(type.element) ||
        type.element.bits > 64 || values->count == 0)
        return dt_unknown_value("an argument with no value");
    values->count--;
    return dt_number_value(dt_low_bits_signed((uint64_t)*values->at++, type.element.bits));
}

bool dt_launch_bind(struct dt_launch *launch) {
    struct dt_wave *wave = &launch->wave;
    const struct dt_ir_block *body = dt_ir_body(wave->function);
    dt_wave_open(wave);
    if (body == NULL) return dt_wave_give_up(wave, "a function of several blocks");
    int64_t source = 0;
    dt_launch_told(launch, "difftest.source", &source, 1);
    struct dt_ir_numbers values = run_time_values(launch);
    for (size_t i = 0; i < body->arguments.count; i++) {
        const struct dt_ir_value *argument = &body->arguments.at[i];
        const struct dt_value value =
            argument_value(launch, argument->type, (int64_t)i == source, &values);
        struct dt_value *lanes = dt_wave_lanes(wave, argument);
        for (size_t lane = 0; lane < wave->lanes; lane++)
            lanes[lane] = value;
    }
    return read_workgroup(launch);
}

/* Running */

void dt_launch_run(struct dt_launch *launch) {
    struct dt_wave *wave = &launch->wave;
    if (!dt_launch_bind(launch)) return;
    while (wave->number * (int64_t)wave->lanes < launch->threads && dt_wave_go_on(wave))
        wave->number++;
}

struct dt_answer dt_launch_finish(struct dt_launch *launch) {
    struct dt_wave *wave = &launch->wave;
    if (launch->family->finish(launch) == 0 && launch->saw_foreign_load)
        dt_wave_give_up(wave, "no load reads the source argument");
    dt_wave_close(wave);
    return wave->unsupported ? dt_unsupported(wave->unsupported) : dt_lowered(launch->program);
}

/* For the readers */

bool dt_launch_reads_source(struct dt_launch *launch, const struct dt_value *value,
                            enum dt_value_kind kind) {
    if (value->kind != DT_VALUE_FOREIGN) return dt_wave_need(&launch->wave, value, kind);
    launch->saw_foreign_load = true;
    return false;
}

bool dt_launch_writes(struct dt_launch *launch, const struct dt_view *view) {
    if (view->memory == NULL || !view->memory->is_lds)
        return dt_wave_give_up(&launch->wave, "a destination of unknown origin");
    if (launch->destination.memory == NULL) launch->destination = *view;
    return launch->destination.memory == view->memory ||
           dt_wave_give_up(&launch->wave, "loads into several allocations");
}

int64_t dt_launch_lds_bytes(struct dt_launch *launch) {
    int64_t bytes = launch->destination.memory ? launch->destination.memory->bytes : 0;
    dt_launch_told(launch, "difftest.lds_bytes", &bytes, 1);
    return DT_MAX(bytes, 0);
}

bool dt_launch_copy_ends(struct dt_launch *launch, const struct dt_value *operands, size_t count,
                         struct dt_copy_ends *ends) {
    struct dt_wave *wave = &launch->wave;
    size_t split = 0;
    for (size_t i = 1; i < count; i++) {
        if (operands[i].kind == DT_VALUE_VIEW)
            split = i;
        else if (!dt_wave_need(wave, &operands[i], DT_VALUE_NUMBER))
            return false;
    }
    if (split == 0 || operands[0].kind != DT_VALUE_VIEW)
        return dt_wave_give_up(wave, "a copy that is not between two memrefs");
    int64_t tile_start = 0;
    dt_launch_told(launch, "difftest.lds_offset", &tile_start, 1);
    if (!dt_view_address(operands[0].view, &operands[1], split - 1, &ends->source) ||
        !dt_view_address(operands[split].view, &operands[split + 1], count - split - 1, &ends->lds))
        return dt_wave_give_up(wave, "an element that does not start a byte");
    ends->lds = dt_add_product(ends->lds, tile_start, -1);
    return dt_launch_writes(launch, operands[split].view);
}
