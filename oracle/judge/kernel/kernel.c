/* Judges a kernel: the source runs on whole tensors, the LLVM IR on the machine, and the buffers
 * are compared. */
#include "oracle/judge/kernel/kernel.h"

#include "ir/llvm/llvm.h"
#include "oracle/judge/kernel/blame.h"
#include "oracle/judge/kernel/draw.h"
#include "oracle/oracle.h"

#include <string.h>

enum { MEANING, NO_RACE, RULE_COUNT };

static const struct dt_rule rules[RULE_COUNT] = {
    [MEANING] =
        {"meaning", DT_BASIS_VENDOR,
         "On each input where the kernel is defined, the LLVM IR leaves in its buffers what "
         "the kernel does, and touches nothing else."},
    [NO_RACE] = {"race", DT_BASIS_OURS,
                 "Waves that share a byte of LDS are kept apart by a barrier, and no byte is used "
                 "while a copy to it is in flight."},
};

/* When drawing stops: at this many inputs that were compared, or tries, or steps. */
static const struct budget {
    size_t inputs, inputs_without_knobs, tries;
    int64_t steps;
} budgets[] = {{6, 2, 96, INT64_C(8) << 20}, {32, 8, 512, INT64_C(64) << 20}};

enum { SHUFFLES = 8, PATIENCE = 4, MAX_REASONS = 8 };

struct session {
    struct dt_trial *trial;
    const struct dt_kernel_case *any;
    const struct dt_kernel_program *program;
    const struct dt_ir_op *kernel;
    struct dt_gpu_launch machine;
    struct dt_arena scratch; /* for one input */
    size_t compared_inputs, idle_inputs;
    int64_t compared_elements, steps;
    struct reason {
        const char *cause, *example;
        size_t count;
    } reasons[MAX_REASONS];
};

static bool is_settled(const struct session *session) {
    return session->trial->verdict.outcome != DT_AGREE;
}

static bool give_up(struct session *session, const char *cause, const char *detail) {
    struct dt_trial *trial = session->trial;
    dt_conclude(trial, DT_UNSUPPORTED, dt_arena_printf(trial->arena, "%s", cause), "%s", detail);
    return false;
}

/* ---- Inputs that say nothing ---- */

static void drop(struct session *session, const char *cause, const char *example) {
    struct reason *reason = session->reasons;
    while (reason->cause && strcmp(reason->cause, cause) != 0 &&
           reason + 1 < session->reasons + MAX_REASONS)
        reason++;
    if (reason->count++ > 0) return;
    reason->cause = dt_arena_printf(session->trial->arena, "%s", cause);
    reason->example = dt_arena_printf(session->trial->arena, "%s", example);
}

static const char *how_it_ended(const struct dt_world *world) {
    if (!world->at) return world->why;
    const size_t line = dt_ir_line(world->at);
    return line > 0 ? dt_arena_printf(world->arena, "%s at line %zu: %s", world->at->name, line,
                                      world->why)
                    : dt_arena_printf(world->arena, "%s: %s", world->at->name, world->why);
}

static void give_up_on_side(struct session *session, const struct dt_world *world,
                            const char *side) {
    const char *cause = dt_arena_printf(world->arena, "%s in the %s", world->why, side);
    give_up(session, cause, dt_arena_printf(world->arena, "%s is not modelled", cause));
}

static bool source_returned(struct session *session, const struct dt_kernel_run *run) {
    static const char *const causes[] = {[DT_END_UNDEFINED] = "the source is undefined",
                                         [DT_END_OUT_OF_BOUNDS] = "the source is out of bounds",
                                         [DT_END_OPEN] = "the source meets an open point",
                                         [DT_END_LIMIT] = "the source passes a limit",
                                         [DT_END_DIVERGED] = "the source is undefined"};
    session->steps += run->steps;
    if (run->world.end == DT_END_UNSUPPORTED)
        give_up_on_side(session, &run->world, "source");
    else if (run->world.end != DT_END_RETURNED)
        drop(session, causes[run->world.end], how_it_ended(&run->world));
    return run->world.end == DT_END_RETURNED;
}

/* ---- One input ---- */

static const struct dt_kernel_run *
run_source(struct session *session, const struct dt_kernel_input *input, uint64_t shuffle) {
    return dt_run_tensors(
        input, (struct dt_launch){session->kernel, .shuffle = shuffle},
        &(struct dt_world){&session->scratch, .is_source = true, .steps_left = DT_MAX_STEPS});
}

/* Flags the buffers that depend on an order that is the compiler's to choose. False if it decides
 * even whether the source is defined. */
static bool flag_unordered(struct session *session, const struct dt_kernel_run *source,
                           bool *flags) {
    for (uint64_t shuffle = 1; source->launch.chose_order && shuffle <= SHUFFLES; shuffle++) {
        const struct dt_kernel_run *other = run_source(session, source->input, shuffle);
        if (!source_returned(session, other)) return false;
        dt_flag_unlike(source, other, flags);
    }
    return true;
}

static const char *scalars_text(const struct dt_kernel_input *input, struct dt_arena *arena) {
    const char *text = "grid ";
    for (size_t d = 0; d < input->grid.count; d++)
        text = dt_arena_printf(arena, "%s%s%" PRId64, text, d > 0 ? "x" : "", input->grid.at[d]);
    for (size_t i = 0; i < input->count; i++)
        if (!input->at[i].is_buffer)
            text = dt_arena_printf(arena, "%s, argument %zu = %s", text, i,
                                   dt_element_text((struct dt_element){input->at[i].bits[0]},
                                                   input->at[i].item, arena));
    return text;
}

static const char *difference_text(const struct dt_kernel_input *input,
                                   struct dt_kernel_difference difference,
                                   struct dt_kernel_witness *witness, struct dt_arena *arena) {
    const struct dt_ir_type *item = input->at[difference.argument].item;
    const bool is_noise = difference.expected.mark != DT_EXACT;
    witness->argument = difference.argument;
    witness->element = difference.element;
    witness->expected = is_noise ? "unwritten" : dt_element_text(difference.expected, item, arena);
    witness->actual = dt_element_text(difference.actual, item, arena);
    const char *within = difference.expected.slack > 0
                             ? dt_arena_printf(arena, " (within %.2g)", difference.expected.slack)
                             : "";
    const char *others =
        difference.wrong > 1
            ? dt_arena_printf(arena, ", and %" PRId64 " more are wrong", difference.wrong - 1)
            : "";
    return dt_arena_printf(arena, "argument %zu[%" PRId64 "] should %s %s%s, but is %s%s",
                           difference.argument, difference.element,
                           difference.is_stray ? "stay" : "be", witness->expected, within,
                           witness->actual, others);
}

static void report(struct session *session, const struct dt_kernel_run *source,
                   const struct dt_kernel_run *machine, struct dt_kernel_difference difference,
                   const bool *skipped) {
    struct dt_trial *trial = session->trial;
    struct dt_arena *arena = trial->arena;
    const struct dt_blame blame = trial->terms->needs_no_cause
                                      ? (struct dt_blame){"unknown-pass", "no pass was sought"}
                                      : dt_blame_pass(session->program, source, skipped, arena);
    struct dt_kernel_witness *witness = DT_NEW(arena, struct dt_kernel_witness, 1);
    *witness = (struct dt_kernel_witness){*session->any, blame.pass};
    if (!witness->any.arguments.are_given) {
        witness->any.arguments = dt_kernel_input_write(source->input, arena);
        if (witness->any.arguments.are_given) witness->any.grid = source->input->grid;
    }
    trial->witness = witness;
    const enum dt_end end = machine->world.end;
    const enum dt_outcome outcome = end == DT_END_OUT_OF_BOUNDS           ? DT_OUT_OF_BOUNDS
                                    : end != DT_END_RETURNED              ? DT_UNDEFINED
                                    : difference.actual.mark == DT_POISON ? DT_NEW_POISON
                                                                          : DT_WRONG_VALUE;
    const char *what =
        end == DT_END_RETURNED
            ? difference_text(source->input, difference, witness, arena)
            : dt_arena_printf(arena, "in the LLVM IR, %s", how_it_ended(&machine->world));
    const char *overflow =
        source->launch.overflow
            ? dt_arena_printf(arena, "; on this input a 32-bit %s of the source wraps",
                              source->launch.overflow->name)
            : "";
    const char *rule = machine->notes.rule;
    dt_conclude(
        trial, outcome, rule ? dt_arena_printf(arena, "%s: %s", blame.pass, rule) : blame.pass,
        "%s; %s (%s)%s", what, blame.sentence, scalars_text(source->input, arena), overflow);
    if (machine->notes.is_race) trial->verdict.rule = &rules[NO_RACE];
}

static void count_agreement(struct session *session, const struct dt_kernel_run *source,
                            struct dt_kernel_difference difference) {
    session->compared_elements += difference.compared;
    session->compared_inputs += difference.compared > 0;
    if (difference.compared > 0) return;
    bool writes = false;
    for (size_t i = 0; i < source->world.buffers.count; i++)
        writes |= (source->launch.traffic[i].uses & (DT_USE_WRITE | DT_USE_ATOMIC)) != 0;
    session->idle_inputs++;
    drop(session, "nothing is compared",
         writes ? "all that the source writes is open" : "the source writes nothing");
}

static bool waives_race(struct session *session, const struct dt_kernel_run *machine) {
    struct dt_trial *trial = session->trial;
    if (!machine->notes.is_race ||
        !(trial->terms->waived[trial->any->family->id] & DT_RULE(NO_RACE)))
        return false;
    trial->verdict.waived = &rules[NO_RACE];
    drop(session, "breaks a waived rule", how_it_ended(&machine->world));
    return true;
}

/* Drops an input on which the machine differs, if Triton owes the source no one result there. */
static bool is_excused(struct session *session, const struct dt_kernel_run *source,
                       const struct dt_kernel_run *machine) {
    /* Copies of one element may then differ, and so seem to race in LDS too. */
    if (dt_depends_on_threads(source, machine))
        drop(session, "the source races with itself",
             "two of its accesses to one address fall to different threads, with no barrier "
             "between");
    else if (source->launch.may_load_early && !dt_kernel_is_ttgir(session->any->ir))
        drop(session, "the source races with itself",
             "a pipelined loop loads what was stored, with no barrier between");
    else if (machine->notes.is_race && source->launch.awaited_buffers > 0)
        drop(session, "the source lets go of LDS with a copy in flight",
             "a buffer lives until its last use, and that is a copy into or out of it");
    else if (machine->world.end == DT_END_RETURNED && source->launch.has_negative_origin &&
             strcmp(session->any->device.head.name, "gfx1250") == 0)
        drop(session, "a tile has a negative origin", "TDM takes all of it to be outside");
    else
        return waives_race(session, machine);
    return true;
}

static void try_input(struct session *session, const struct dt_kernel_input *input) {
    const struct dt_kernel_run *source = run_source(session, input, 0);
    if (!source_returned(session, source)) return;
    const struct dt_kernel_run *machine = dt_run_lanes(input, session->machine, &session->scratch);
    const enum dt_end end = machine->world.end;
    session->steps += machine->steps;
    struct dt_kernel_difference difference = {0};
    if (end == DT_END_RETURNED) difference = dt_compare_runs(source, machine, NULL);
    bool *skipped = DT_NEW(&session->scratch, bool, input->count + 1);
    if (end == DT_END_RETURNED && difference.wrong == 0) {
        count_agreement(session, source, difference);
    } else if (end == DT_END_UNSUPPORTED) {
        give_up_on_side(session, &machine->world, "LLVM IR");
    } else if (end == DT_END_LIMIT) {
        drop(session, "the machine passes a limit", machine->world.why);
    } else if (!is_excused(session, source, machine) && flag_unordered(session, source, skipped)) {
        if (end == DT_END_RETURNED) difference = dt_compare_runs(source, machine, skipped);
        if (end == DT_END_RETURNED && difference.wrong == 0)
            count_agreement(session, source, difference);
        else
            report(session, source, machine, difference, skipped);
    }
}

/* ---- All inputs ---- */

static void try_drawn_inputs(struct session *session, const struct dt_kernel_input *blank) {
    const struct budget *budget = &budgets[session->trial->terms->thorough];
    struct dt_kernel_drawer drawer =
        dt_kernel_drawer_for(session->kernel, blank, session->trial->arena);
    const size_t wanted =
        dt_kernel_has_knobs(&drawer) ? budget->inputs : budget->inputs_without_knobs;
    for (size_t tries = 0; tries < budget->tries && !is_settled(session); tries++) {
        if (session->compared_inputs == wanted || session->idle_inputs == PATIENCE * wanted ||
            session->steps > budget->steps * (session->compared_inputs > 0 ? 1 : PATIENCE))
            break;
        dt_arena_reset(&session->scratch);
        struct dt_kernel_input input;
        if (source_returned(session, dt_kernel_draw(&drawer, &input, &session->scratch)))
            try_input(session, &input);
    }
}

static void sum_up(struct session *session) {
    struct dt_trial *trial = session->trial;
    const struct reason *commonest = session->reasons;
    const char *dropped = "";
    for (size_t i = 0; i < MAX_REASONS && session->reasons[i].cause; i++) {
        const struct reason *reason = &session->reasons[i];
        if (reason->count > commonest->count) commonest = reason;
        dropped = dt_arena_printf(trial->arena, "%s; %zu dropped because %s (%s)", dropped,
                                  reason->count, reason->cause, reason->example);
    }
    if (session->compared_inputs > 0)
        dt_conclude(trial, DT_AGREE, "", "elements compared: %" PRId64 ", on %zu input%s%s",
                    session->compared_elements, session->compared_inputs,
                    session->compared_inputs > 1 ? "s" : "", dropped);
    else if (session->any->arguments.are_given)
        dt_conclude(trial, DT_UNSUPPORTED, commonest->cause, "on these arguments %s (%s)",
                    commonest->cause, commonest->example);
    else
        dt_conclude(trial, DT_UNSUPPORTED, commonest->cause,
                    "no input was found that fits the kernel, so give the case `arguments`%s",
                    dropped);
}

static bool read_source(struct session *session) {
    struct dt_error error;
    const char *text = session->program->source ? session->program->source : session->any->ir;
    const struct dt_ir_module *module = dt_ir_parse(text, session->trial->arena, &error);
    if (!module) return give_up(session, "the source is not in generic form", error.text);
    session->kernel = dt_triton_kernel(module, session->any->entry);
    if (!session->kernel)
        return give_up(session, "no kernel", "the source has no such public function");
    const struct dt_ir_op *around = dt_ir_parent(session->kernel);
    const int64_t waves = session->any->waves;
    session->machine.waves = around ? dt_ir_op_int(around, "ttg.num-warps", waves) : waves;
    if (around && dt_ir_op_int(around, "ttg.num-ctas", 1) != 1)
        return give_up(session, "clusters", "a program of several workgroups is not modelled");
    return true;
}

static bool read_program(struct session *session) {
    struct dt_arena *arena = session->trial->arena;
    struct dt_error error;
    if (session->program->lds_bytes > session->any->device.lds_bytes)
        return give_up(
            session, "too much LDS",
            "the kernel needs more LDS than the device has, so no launch would start it");
    const struct dt_ir_module *module = dt_ir_parse_llvm(session->program->llvm, arena, &error);
    if (!module) return give_up(session, "the LLVM IR cannot be read", error.text);
    session->machine.kernel = dt_gpu_kernel(module, dt_ir_symbol(session->kernel, arena));
    if (!session->machine.kernel) session->machine.kernel = dt_gpu_kernel(module, NULL);
    return session->machine.kernel || give_up(session, "no kernel", "the LLVM IR has no kernel");
}

static void judge(struct dt_trial *trial, const void *answer) {
    const struct dt_kernel_case *any = (const struct dt_kernel_case *)trial->any;
    const struct dt_kernel_program *program = answer;
    struct session session = {trial, any, program,
                              .machine = {.device = &any->device, .lds_bytes = program->lds_bytes}};
    struct dt_kernel_input input;
    struct dt_error error;
    if (!read_source(&session) || !read_program(&session)) return;
    if (!dt_kernel_input_for(session.kernel, &any->grid, &input, trial->arena, &error))
        give_up(&session, error.text, error.text);
    else if (!any->arguments.are_given)
        try_drawn_inputs(&session, &input);
    else if (dt_kernel_input_read(&input, &any->arguments, trial->arena, &error))
        try_input(&session, &input);
    else
        give_up(&session, "the arguments do not fit the kernel", error.text);
    if (!is_settled(&session)) sum_up(&session);
    dt_arena_free(&session.scratch);
}

/* Only Triton knows which kernels it takes. */
static struct dt_legality legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)any;
    (void)arena;
    return (struct dt_legality){.may_refuse = true};
}

const struct dt_oracle dt_kernel_oracle = {rules, RULE_COUNT, legality, judge};
