#include "oracle/judge/function/run.h"

#include "ir/functions.h"

#include <string.h>

enum side { SOURCE, PROGRAM };

static const char *describe(const struct dt_datum *expected, const struct dt_datum *actual,
                            size_t element, struct dt_arena *arena) {
    const struct dt_ir_type *leaf = dt_leaf_type(expected->type, element);
    const struct dt_element wanted = expected->at[element];
    return dt_arena_printf(
        arena, "%s must be %s%s but is %s", dt_datum_place(expected, element, arena),
        dt_element_text(wanted, leaf, arena),
        wanted.slack > 0 ? dt_arena_printf(arena, ", give or take %.2g,", (double)wanted.slack)
                         : "",
        actual->at[element].mark == DT_UNSPECIFIED
            ? "uninitialised, or partly poison"
            : dt_element_text(actual->at[element], leaf, arena));
}

bool dt_refines(struct dt_paired_run *run, const struct dt_datum *expected,
                const struct dt_datum *actual, const char *what_format, ...) {
    struct dt_arena *arena = run->arena;
    size_t element = 0;
    const bool has_shape = dt_same_ints(&expected->shape, &actual->shape);
    const enum dt_refinement kind =
        has_shape ? dt_compare_data(expected, actual, &element) : DT_OTHER_VALUE;
    run->has_compared |=
        kind != DT_NOT_COMPARED || !dt_same_ints(&expected->shape, &expected->type->shape);
    if (kind <= DT_REFINES) return true;
    if (run->difference.kind > DT_REFINES && kind >= run->difference.kind) return false;
    va_list arguments;
    va_start(arguments, what_format);
    run->difference = (struct dt_difference){
        kind, dt_arena_vprintf(arena, what_format, arguments),
        has_shape ? describe(expected, actual, element, arena)
                  : dt_arena_printf(arena, " must have the shape <%s> but has <%s>",
                                    dt_shape_text(&expected->shape, arena),
                                    dt_shape_text(&actual->shape, arena)),
        *expected, *actual};
    va_end(arguments);
    return false;
}

static struct dt_ports give_arguments(struct dt_paired_run *run, enum side side,
                                      const struct dt_ir_op *function) {
    struct dt_thread *thread = &run->thread;
    const struct dt_ir_block *entry = dt_ir_entry(function, 0);
    dt_begin(thread, function);
    struct dt_ports ports =
        dt_ports_of(thread, entry->arguments.at, NULL, entry->arguments.count, run->input);
    run->lodgings[side] = DT_NEW(run->arena, struct dt_lodging, run->input.count);
    for (size_t i = 0; i < run->input.count; i++)
        run->lodgings[side][i] = dt_give(thread, &ports, &run->input.at[i]);
    return ports;
}

static struct dt_ports result_ports(struct dt_paired_run *run, struct dt_data like) {
    struct dt_thread *thread = &run->thread;
    struct dt_value **values = DT_NEW(run->arena, struct dt_value *, thread->passed.count);
    for (size_t i = 0; i < thread->passed.count; i++)
        values[i] = &thread->passed.at[i];
    struct dt_ports ports = dt_ports_of(thread, NULL, values, thread->passed.count, like);
    ports.spreads_descriptors = false;
    return ports;
}

/* ---- The source ---- */

static void run_source(void *context) {
    struct dt_paired_run *run = context;
    struct dt_thread *thread = &run->thread;
    give_arguments(run, SOURCE, run->pairing->source);
    dt_run_under(thread, &run->pairing->assumptions, &run->operations);
    struct dt_ports ports = result_ports(run, (struct dt_data){0});
    run->results = (struct dt_data){ports.count, DT_NEW(run->arena, struct dt_datum, ports.count)};
    struct dt_lodging ignored;
    for (size_t i = 0; i < ports.count; i++)
        run->results.at[i] = dt_take(thread, &ports, ports.types[i], NULL, &ignored);
}

static enum dt_end run_side(struct dt_paired_run *run, enum side side, int64_t steps,
                            void (*body)(void *context)) {
    struct dt_world *world = &run->worlds[side];
    *world = (struct dt_world){.arena = run->arena,
                               .is_source = side == SOURCE,
                               .reorders_floats = run->pairing->assumptions.reorders_floats,
                               .approximates = run->pairing->assumptions.approximates,
                               .steps_left = steps,
                               .seed = 2 * run->round + side,
                               .effect = dt_run_effect,
                               .host = run};
    run->thread = (struct dt_thread){world};
    return dt_world_try(world, body, run);
}

enum dt_end dt_try_source(struct dt_paired_run *run, int64_t steps) {
    return run_side(run, SOURCE, steps, run_source);
}

/* ---- The program ---- */

static bool is_array_like(const struct dt_ir_type *type) {
    return type->container == DT_IR_TENSOR || type->container == DT_IR_MEMREF;
}

/* Arguments that are left over are buffers for results, which the caller makes. */
static struct dt_lodging *give_result_buffers(struct dt_paired_run *run, struct dt_ports *ports) {
    struct dt_lodging *lodgings = DT_NEW(run->arena, struct dt_lodging, run->results.count);
    if (ports->next == ports->count) return lodgings;
    for (size_t i = 0; i < run->results.count; i++) {
        struct dt_datum blank = run->results.at[i];
        if (!is_array_like(blank.type)) continue;
        blank.at = DT_NEW(run->arena, struct dt_element, blank.count);
        for (size_t n = 0; n < blank.count; n++)
            blank.at[n] = dt_unspecified(&run->thread, dt_leaf_bits(dt_leaf_type(blank.type, n)));
        lodgings[i] = dt_give(&run->thread, ports, &blank);
        if (!lodgings[i].memref.item) dt_lose_signature(&run->thread);
    }
    if (ports->next != ports->count) dt_lose_signature(&run->thread);
    return lodgings;
}

/* The source's memory is still there, and reading it cannot fail: it was written the same way. */
static struct dt_datum left_by_source(struct dt_paired_run *run, const struct dt_lodging *lodging,
                                      const struct dt_ir_type *type) {
    struct dt_world world = run->worlds[SOURCE];
    world.steps_left = DT_MAX_STEPS;
    world.used_bytes = 0;
    return dt_read_lodging(&(struct dt_thread){&world}, lodging, type);
}

/* What lies between the rows of a view is someone else's. */
static void check_gaps(struct dt_paired_run *run, size_t argument) {
    const struct dt_datum *given = &run->input.at[argument];
    const struct dt_memref *view = &run->lodgings[PROGRAM][argument].memref;
    const struct dt_buffer *own = dt_buffer_near(&run->worlds[PROGRAM], view->aligned);
    const struct dt_buffer *theirs =
        dt_buffer_near(&run->worlds[SOURCE], run->lodgings[SOURCE][argument].memref.aligned);
    const int64_t item_bytes = dt_type_bytes(view->item);
    if (!given->type->has_layout || own->bytes != theirs->bytes ||
        run->difference.kind > DT_REFINES)
        return;
    bool *is_shown = DT_NEW(run->arena, bool, own->bytes / item_bytes);
    for (struct dt_place at = dt_first_place(&view->sizes); !at.is_past; dt_next_place(&at))
        is_shown[(dt_memref_address(&run->thread, view, at.index.at) - own->address) /
                 (uint64_t)item_bytes] = true;
    for (int64_t at = 0; at < own->bytes; at += item_bytes) {
        if (is_shown[at / item_bytes] || own->marks[at] != DT_EXACT ||
            theirs->marks[at] != DT_UNSPECIFIED)
            continue;
        run->difference = (struct dt_difference){
            DT_OTHER_VALUE, dt_arena_printf(run->arena, "%%arg%zu", argument),
            dt_arena_printf(run->arena,
                            " is written outside its view, at element %" PRId64 " of its buffer",
                            at / item_bytes),
            .is_outside = true};
        return;
    }
}

static void compare_arguments(struct dt_paired_run *run) {
    for (size_t i = 0; i < run->input.count; i++) {
        const struct dt_lodging *theirs = &run->lodgings[SOURCE][i],
                                *own = &run->lodgings[PROGRAM][i];
        if (!theirs->memref.item ||
            dt_buffer_near(&run->worlds[SOURCE], theirs->memref.aligned)->is_dead)
            continue;
        if (!own->memref.item) dt_lose_signature(&run->thread);
        const struct dt_ir_type *type = run->input.at[i].type;
        const struct dt_datum expected = left_by_source(run, theirs, type);
        const struct dt_datum actual = dt_read_lodging(&run->thread, own, type);
        dt_refines(run, &expected, &actual, "%%arg%zu", i);
        check_gaps(run, i);
    }
}

/* Byte for byte, where both sides have used one that others can see. */
static void compare_globals(struct dt_paired_run *run) {
    const struct dt_world *source = &run->worlds[SOURCE], *program = &run->worlds[PROGRAM];
    for (size_t i = 0; i < source->globals.count; i++) {
        const struct dt_global *theirs = &source->globals.at[i];
        const struct dt_ir_type *type = dt_ir_op_type(theirs->op, "type");
        const char *name = dt_ir_function_name(theirs->op, run->arena);
        if (!type || type->container != DT_IR_MEMREF || type->item->container > DT_IR_VECTOR ||
            theirs->buffer->is_read_only || !dt_ir_is_public(theirs->op))
            continue;
        for (size_t k = 0; k < program->globals.count; k++) {
            const struct dt_global *own = &program->globals.at[k];
            if (own->buffer->bytes != theirs->buffer->bytes ||
                strcmp(dt_ir_function_name(own->op, run->arena), name) != 0)
                continue;
            struct dt_lodging lodging = {
                {0, theirs->buffer->address, 0, type->shape, type->strides, type->item}};
            const struct dt_datum expected = left_by_source(run, &lodging, type);
            lodging.memref.aligned = own->buffer->address;
            const struct dt_datum actual = dt_read_lodging(&run->thread, &lodging, type);
            dt_refines(run, &expected, &actual, "@%s", name);
        }
    }
}

static void run_program(void *context) {
    struct dt_paired_run *run = context;
    struct dt_thread *thread = &run->thread;
    struct dt_ports ports = give_arguments(run, PROGRAM, run->pairing->program);
    const struct dt_lodging *buffers = give_result_buffers(run, &ports);
    dt_finish(thread);
    dt_end_effects(run);
    size_t returned = 0;
    for (size_t i = 0; i < run->results.count; i++)
        returned += !buffers[i].memref.item;
    ports = result_ports(run, (struct dt_data){returned, run->results.at});
    if (ports.count != returned) dt_lose_signature(thread);
    for (size_t i = 0; i < run->results.count; i++) {
        const struct dt_datum *expected = &run->results.at[i];
        struct dt_lodging ignored;
        const struct dt_datum actual =
            buffers[i].memref.item ? dt_read_lodging(thread, &buffers[i], expected->type)
                                   : dt_take(thread, &ports, expected->type, expected, &ignored);
        dt_refines(run, expected, &actual, "result %zu", i);
    }
    compare_arguments(run);
    compare_globals(run);
}

enum dt_end dt_try_program(struct dt_paired_run *run, int64_t steps) {
    return run_side(run, PROGRAM, steps, run_program);
}
