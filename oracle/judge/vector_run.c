#include "oracle/judge/vector_run.h"

#include "ir/functions.h"
#include "oracle/judge/function/boundary.h"

#include <string.h>

struct runner {
    struct dt_vector_function asked;
    const struct dt_vector_program *program;
    const struct dt_ir_op *function;
    struct dt_vector_interpreted *result;
    struct dt_thread thread;
    struct dt_arena *arena;
    int64_t round;
};

static struct dt_datum datum_for(const struct runner *runner, const struct dt_vector_type *type) {
    const struct dt_vector_type_name name = dt_vector_type_name(type, true);
    struct dt_datum datum = {
        dt_ir_module_type(runner->function->module, name.text, strlen(name.text)),
        {type->rank},
        .count = (size_t)dt_vector_count(type)};
    for (size_t d = 0; d < type->rank; d++)
        datum.shape.at[d] = type->shape[d];
    datum.at = DT_NEW(runner->arena, struct dt_element, datum.count);
    return datum;
}

static struct dt_data input_of(const struct runner *runner) {
    const struct dt_vector_function *asked = &runner->asked;
    struct dt_data input = {0};
    for (size_t value = 0; value < asked->count; value++) {
        if (asked->ops[value].kind != DT_VECTOR_ARGUMENT) continue;
        const struct dt_datum datum = datum_for(runner, &asked->ops[value].type);
        for (size_t n = 0; n < datum.count; n++)
            datum.at[n].bits = dt_vector_input(asked, value, (int32_t)n, runner->round);
        *DT_APPEND(runner->arena, input.at, input.count) = datum;
    }
    for (size_t i = 0; i < runner->program->indices.count; i++) {
        const struct dt_datum datum = datum_for(runner, &(struct dt_vector_type){DT_INDEX});
        datum.at[0] = dt_exact(runner->program->indices.at[i], 64);
        *DT_APPEND(runner->arena, input.at, input.count) = datum;
    }
    return input;
}

static void run_round(void *context) {
    struct runner *runner = context;
    struct dt_thread *thread = &runner->thread;
    const struct dt_ir_block *entry = dt_ir_entry(runner->function, 0);
    const struct dt_data input = input_of(runner);
    dt_begin(thread, runner->function);
    struct dt_ports ports =
        dt_ports_of(thread, entry->arguments.at, NULL, entry->arguments.count, input);
    for (size_t i = 0; i < input.count; i++)
        dt_give(thread, &ports, &input.at[i]);
    if (ports.next != ports.count) dt_lose_signature(thread);
    dt_finish(thread);
    if (thread->passed.count != 1) dt_lose_signature(thread);

    const struct dt_datum like =
        datum_for(runner, &runner->asked.ops[runner->asked.count - 1].type);
    struct dt_lodging ignored;
    ports = dt_ports_of(thread, NULL, &thread->passed.at, 1, (struct dt_data){0});
    const struct dt_datum given = dt_take(thread, &ports, like.type, &like, &ignored);
    struct dt_vector_run *run = &runner->result->run;
    run->shape = given.shape;
    if (runner->round == 0) runner->result->is_poison = DT_NEW(runner->arena, bool, like.count);
    for (size_t n = 0; n < given.count; n++) {
        *DT_APPEND(runner->arena, run->elements.at, run->elements.count) =
            (int64_t)(uint64_t)given.at[n].bits;
        if (n < like.count) runner->result->is_poison[n] |= given.at[n].mark == DT_POISON;
    }
}

struct dt_vector_interpreted dt_vector_interpret(const struct dt_vector_case *vector,
                                                 const struct dt_vector_program *program,
                                                 struct dt_arena *arena) {
    struct dt_error error;
    struct dt_ir_module *module = dt_ir_parse(program->mlir, arena, &error);
    struct dt_vector_interpreted result = {DT_END_RETURNED};
    struct runner runner = {dt_vector_function_of(vector), program,
                            module ? dt_ir_find_function(module, NULL, 0) : NULL, &result,
                            .arena = arena};
    if (!runner.function)
        return (struct dt_vector_interpreted){DT_END_UNSUPPORTED,
                                              "text that is no function in generic form"};
    result.run.rounds = dt_vector_rounds(&runner.asked);
    for (; runner.round < result.run.rounds && result.end == DT_END_RETURNED; runner.round++) {
        struct dt_world world = {arena, .steps_left = DT_MAX_STEPS / result.run.rounds,
                                 .seed = (uint64_t)runner.round};
        runner.thread = (struct dt_thread){&world};
        result.end = dt_world_try(&world, run_round, &runner);
        result.why = world.why;
        result.at = world.at ? world.at->name : "result";
    }
    return result;
}

struct dt_answer dt_vector_answer_as_runs(const struct dt_case *any, struct dt_answer answer,
                                          struct dt_arena *arena) {
    const struct dt_vector_program *program = answer.program;
    if (any->family != &dt_vector_family || answer.kind != DT_ANSWER_PROGRAM || !program->mlir)
        return answer;
    const struct dt_vector_interpreted ran =
        dt_vector_interpret((const struct dt_vector_case *)any, program, arena);
    if (ran.end == DT_END_UNDEFINED || ran.end == DT_END_OUT_OF_BOUNDS)
        return dt_crashed(
            "run", dt_arena_printf(arena, "the compiled function's %s: %s", ran.at, ran.why));
    if (ran.end != DT_END_RETURNED) return dt_unsupported(ran.why);
    const struct dt_vector_program runs = {
        .runs = {1, dt_arena_copy(arena, &ran.run, sizeof ran.run)}};
    return dt_lowered(dt_arena_copy(arena, &runs, sizeof runs));
}
