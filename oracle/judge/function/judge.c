/* A program must refine its function: on each input where that is defined, it gives the same
 * results, leaves the same in memory, and has the same effects. */
#include "core/families/function.h"
#include "ir/functions.h"
#include "ir/print.h"
#include "oracle/judge/function/evidence.h"
#include "oracle/judge/function/inputs.h"
#include "oracle/oracle.h"

#include <string.h>

enum { SAME_VALUE, NO_NEW_POISON, NO_NEW_UNDEFINED, IN_BOUNDS, SAME_EFFECTS, RULE_COUNT };

static const struct dt_rule rules[RULE_COUNT] = {
    [SAME_VALUE] =
        {"value", DT_BASIS_VENDOR,
         "A result, or an element of a memref argument, that has a value keeps that value."},
    [NO_NEW_POISON] = {"poison", DT_BASIS_VENDOR, "What has a value is not made poison."},
    [NO_NEW_UNDEFINED] = {"undefined", DT_BASIS_VENDOR, "A run that is defined stays defined."},
    [IN_BOUNDS] = {"bounds", DT_BASIS_VENDOR, "An access stays inside its buffer or its tensor."},
    [SAME_EFFECTS] = {"effects", DT_BASIS_INFERRED,
                      "Calls to functions with no body, and unregistered operations, happen in the "
                      "same order and with the same operands."},
};

/* How hard a case is searched: in a campaign, and when it is asked for by name. */
static const struct effort {
    unsigned all_bits;
    uint64_t samples, rounds;
    int64_t steps, steps_to_fit; /* in all; the second while no input has been compared */
} efforts[] = {{8, 64, 6, 1 << 17, 1 << 20}, {12, 1500, 48, 1 << 21, DT_MAX_STEPS *INT64_C(2)}};

enum {
    FIRST_STEPS = 1 << 13, /* for an input, until a run has shown that the function needs more */
    STEPS_AN_INPUT = 50,   /* what starting one costs */
    PROGRAM_FACTOR = 64,   /* a lowered program takes many steps for one of its source's */
    PLAIN_INPUTS = 1,    /* one that is drawn later and takes long is more likely just too large */
    MOST_SIMPLIFIED = 8, /* elements of an argument */
    PLAINEST = 20,
    MAX_REASONS = 3,
    MAX_INPUT_ELEMENTS = 1 << 21,
};

struct search {
    struct dt_trial *trial;
    const struct effort *effort;
    struct dt_pairing pairing;
    struct dt_arena scratch;  /* for one input */
    int64_t spent, allowance; /* steps: so far, and for the source on one input */
    uint64_t compared, defined, dropped;
    bool has_effects, is_over;
    struct {
        const char *text;
        uint64_t count;
    } reasons[MAX_REASONS];
    const char *unsupported_cause, *unsupported_detail;
};

static struct dt_legality legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)any;
    (void)arena;
    return (struct dt_legality){0};
}

static void give_up(struct dt_trial *trial, const char *cause, const char *more) {
    dt_conclude(trial, DT_UNSUPPORTED, cause, "%s%s", cause, more);
}

/* ---- One input ---- */

static const char *line_text(const struct dt_ir_op *op, const char *words, struct dt_arena *arena) {
    const size_t line = op ? dt_ir_line(op) : 0;
    return line > 0 ? dt_arena_printf(arena, "%s line %zu", words, line) : "";
}

static void note_unsupported(struct search *search, const struct dt_world *world) {
    struct dt_arena *arena = search->trial->arena;
    if (search->unsupported_cause) return;
    search->unsupported_cause = dt_arena_printf(arena, "%s", world->why);
    search->unsupported_detail =
        dt_arena_printf(arena, ", in the %s%s", world->is_source ? "input" : "output",
                        line_text(world->at, world->is_source ? " at" : ", from", arena));
}

static void drop(struct search *search, const struct dt_world *world) {
    const char *reason = world->end == DT_END_LIMIT  ? "pass a limit of steps or memory"
                         : world->end == DT_END_OPEN ? "meet an open point"
                                                     : "are undefined";
    search->dropped++;
    for (size_t i = 0; i < MAX_REASONS; i++) {
        if (search->reasons[i].text && !dt_starts_with(search->reasons[i].text, reason)) continue;
        if (search->reasons[i].count++ > 0) return;
        struct dt_arena *arena = search->trial->arena;
        search->reasons[i].text = dt_arena_printf(arena, "%s (%s%s: %s)", reason,
                                                  world->at ? world->at->name : "a result",
                                                  line_text(world->at, " at", arena), world->why);
        return;
    }
}

static const char *input_text(struct dt_data input, struct dt_arena *arena) {
    const char *text = input.count > 0 ? "with " : "";
    for (size_t i = 0; i < input.count; i++)
        text = dt_arena_printf(arena, "%s%%arg%zu = %s, ", text, i,
                               dt_datum_text(&input.at[i], arena));
    return text;
}

static struct dt_datum kept_datum(struct dt_datum datum, struct dt_arena *arena) {
    datum.at = dt_arena_copy(arena, datum.at, datum.count * sizeof *datum.at);
    return datum;
}

static void keep_evidence(struct search *search, const struct dt_paired_run *run) {
    struct dt_arena *arena = search->trial->arena;
    struct dt_function_evidence evidence = {
        search->pairing.source,
        search->pairing.program,
        {run->input.count, DT_NEW(arena, struct dt_datum, run->input.count)},
        run->difference,
        run->worlds[1].at,
        run->round};
    for (size_t i = 0; i < run->input.count; i++)
        evidence.input.at[i] = kept_datum(run->input.at[i], arena);
    struct dt_difference *difference = &evidence.difference;
    if (difference->what) {
        difference->what = dt_arena_printf(arena, "%s", difference->what);
        difference->how = dt_arena_printf(arena, "%s", difference->how);
        difference->expected = kept_datum(difference->expected, arena);
        difference->actual = kept_datum(difference->actual, arena);
    }
    search->trial->witness = dt_arena_copy(arena, &evidence, sizeof evidence);
}

/* A wrong value says more than poison or undefined behaviour does, so the search goes on for one.
 */
static void report(struct search *search, struct dt_paired_run *run, enum dt_end end) {
    struct dt_trial *trial = search->trial;
    const struct dt_difference *difference = &run->difference;
    const struct dt_world *world = &run->worlds[1];
    const bool has_stopped = end == DT_END_UNDEFINED || end == DT_END_OUT_OF_BOUNDS;
    const size_t row = end == DT_END_UNDEFINED                               ? NO_NEW_UNDEFINED
                       : has_stopped || difference->is_outside               ? IN_BOUNDS
                       : difference->kind == DT_MADE_POISON                  ? NO_NEW_POISON
                       : difference->is_effect && !difference->expected.type ? SAME_EFFECTS
                                                                             : SAME_VALUE;
    static const enum dt_outcome outcomes[RULE_COUNT] = {
        DT_WRONG_VALUE, DT_NEW_POISON, DT_UNDEFINED, DT_OUT_OF_BOUNDS, DT_WRONG_VALUE};
    if (trial->witness && outcomes[row] >= trial->verdict.outcome) return;
    const char *inputs = input_text(run->input, &search->scratch);
    if (has_stopped) run->difference = (struct dt_difference){0};
    const bool is_broken =
        has_stopped ? dt_breaks(trial, outcomes[row], row,
                                "%sthe function is defined, but the output's %s%s is not: %s",
                                inputs, world->at ? world->at->name : "result",
                                line_text(world->at, " from", &search->scratch), world->why)
                    : dt_breaks(trial, outcomes[row], row, "%s%s%s", inputs, difference->what,
                                difference->how);
    if (is_broken) keep_evidence(search, run);
    search->is_over = is_broken && outcomes[row] == DT_WRONG_VALUE;
}

/* How the source fared. */
struct source_run {
    bool was_defined;
    int64_t operations;
};

/* Until the source has been defined once, it may just be a long function. */
static struct source_run try_input(struct search *search, struct dt_data input, uint64_t round,
                                   int64_t elements) {
    struct dt_paired_run run = {&search->pairing, input, round, &search->scratch};
    const int64_t allowed = DT_MIN(search->allowance + 8 * elements, DT_MAX_STEPS);
    enum dt_end end = dt_try_source(&run, allowed);
    const int64_t steps = allowed - run.worlds[0].steps_left;
    search->spent += steps + STEPS_AN_INPUT;
    search->has_effects |= run.effects.count > 0;
    if (end == DT_END_LIMIT && search->defined == 0 && allowed < search->effort->steps_to_fit / 2 &&
        allowed < DT_MAX_STEPS) {
        search->allowance = 8 * allowed;
        if (search->dropped < PLAIN_INPUTS) return try_input(search, input, round, elements);
    }
    const struct dt_world *last = &run.worlds[end == DT_END_RETURNED];
    if (end == DT_END_RETURNED) {
        const int64_t program_steps =
            DT_MIN(PROGRAM_FACTOR * steps + FIRST_STEPS, DT_MAX_STEPS * INT64_C(2));
        if (search->defined++ == 0) search->allowance = DT_MAX(FIRST_STEPS, 4 * steps);
        end = dt_try_program(&run, program_steps);
        search->spent += program_steps - last->steps_left;
    }
    if (end == DT_END_UNSUPPORTED)
        note_unsupported(search, last);
    else if (last->is_source || end == DT_END_LIMIT || end == DT_END_OPEN)
        drop(search, last);
    else if (end != DT_END_RETURNED || run.difference.kind > DT_REFINES)
        report(search, &run, end);
    else
        search->compared += run.has_compared;
    return (struct source_run){!last->is_source,
                               end == DT_END_LIMIT && last->is_source ? 0 : run.operations};
}

/* ---- All of them ---- */

static bool goes_on(struct search *search) {
    const struct effort *effort = search->effort;
    dt_arena_reset(&search->scratch);
    const bool is_settled =
        search->compared > 0 || search->trial->witness || search->unsupported_cause;
    return !search->is_over && !(search->trial->is_unchanged && is_settled) &&
           search->spent <
               (is_settled || search->defined > 2 ? effort->steps : effort->steps_to_fit);
}

/* What effects give is part of an input, and the witness must bring it back, so there are few. */
static void try_drawn(struct search *search) {
    const struct effort *effort = search->effort;
    struct dt_inputs inputs;
    dt_inputs_start(&inputs, search->pairing.source, &search->pairing.landmarks, effort->all_bits,
                    effort->samples, search->trial->arena);
    for (uint64_t number = 0; goes_on(search); number++) {
        const bool has_more_rounds = search->has_effects && number < 4 * effort->rounds;
        if (inputs.made == inputs.total && inputs.tries_all && has_more_rounds) inputs.made = 0;
        if (!dt_inputs_next(&inputs)) return;
        const int64_t elements = dt_input_elements(&inputs);
        if (elements > (search->defined > 0 ? 4 * search->allowance : MAX_INPUT_ELEMENTS)) {
            drop(search, &(struct dt_world){.end = DT_END_LIMIT,
                                            .at = search->pairing.source,
                                            .why = "too large an argument"});
            continue;
        }
        const uint64_t round = (inputs.tries_all ? number / inputs.total : number) % effort->rounds;
        const struct source_run source =
            try_input(search, dt_input_data(&inputs, &search->scratch), round, elements);
        dt_inputs_learn(&inputs, source.was_defined, source.operations);
    }
}

/* Whether the witness is still one with this number in that element. */
static bool holds_with(struct search *search, size_t argument, size_t element, int64_t number) {
    const struct dt_trial before = *search->trial;
    const struct dt_function_evidence *evidence = before.witness;
    const struct dt_datum *datum = &evidence->input.at[argument];
    const struct dt_ir_type *leaf = dt_leaf_type(datum->type, element);
    const struct dt_element old = datum->at[element];
    datum->at[element] = dt_ir_holds_floats(leaf) ? dt_rounded(number, leaf->element)
                                                  : dt_exact(number, dt_leaf_bits(leaf));
    if (datum->at[element].bits == old.bits) return true;
    dt_arena_reset(&search->scratch);
    search->trial->witness = NULL;
    try_input(search, evidence->input, evidence->round, (int64_t)datum->count);
    if (search->trial->witness && search->trial->verdict.outcome == before.verdict.outcome)
        return true;
    *search->trial = before;
    datum->at[element] = old;
    return false;
}

/* A reader should be able to work the witness out by hand. */
static void simplify_witness(struct search *search) {
    static const int8_t plain[] = {0, 1, 2, 3, -1, 4, 5, 7, 8, -2, 16};
    const struct dt_data input =
        ((const struct dt_function_evidence *)search->trial->witness)->input;
    search->spent = 0;
    for (size_t i = 0; i < input.count; i++)
        for (size_t n = 0; input.at[i].count <= MOST_SIMPLIFIED && n < input.at[i].count; n++)
            for (size_t k = input.at[i].count > 1;
                 k < DT_COUNT(plain) && search->spent < search->effort->steps; k++)
                if (input.at[i].at[n].bits <= PLAINEST || holds_with(search, i, n, plain[k])) break;
}

static bool try_given(struct search *search, const struct dt_arguments *arguments) {
    struct dt_arena *arena = search->trial->arena;
    const struct dt_ir_block *entry = dt_ir_entry(search->pairing.source, 0);
    const struct dt_data input = {arguments->count,
                                  DT_NEW(arena, struct dt_datum, arguments->count)};
    struct dt_error error;
    bool fits =
        input.count == entry->arguments.count ||
        DT_FAIL(&error, "there are %zu, and it takes %zu", input.count, entry->arguments.count);
    for (size_t i = 0; fits && i < input.count; i++)
        fits = dt_datum_read(&arguments->at[i], entry->arguments.at[i].type, &input.at[i], arena,
                             &error) ||
               DT_FAIL_IN(&error, "entry %zu", i);
    if (!fits) {
        give_up(search->trial, "arguments that do not fit the function",
                dt_arena_printf(arena, ": %s", error.text));
        return false;
    }
    for (uint64_t round = 0; round < efforts[1].rounds && goes_on(search); round++) {
        search->allowance = DT_MAX_STEPS;
        try_input(search, input, round, 0);
    }
    return true;
}

static bool has_outputs(const struct search *search) {
    const struct dt_ir_block *entry = dt_ir_entry(search->pairing.source, 0);
    for (size_t i = 0; i < entry->arguments.count; i++)
        if (entry->arguments.at[i].type->container == DT_IR_MEMREF) return true;
    return dt_ir_result_types(search->pairing.source).count > 0;
}

static void conclude(struct search *search) {
    struct dt_trial *trial = search->trial;
    struct dt_arena *arena = trial->arena;
    if (trial->witness) return;
    const char *dropped = "";
    for (size_t i = 0; i < MAX_REASONS && search->reasons[i].text; i++)
        dropped = dt_arena_printf(arena, "%s; %" PRIu64 " %s", dropped, search->reasons[i].count,
                                  search->reasons[i].text);
    if (search->unsupported_cause && !(trial->is_unchanged && search->compared > 0))
        give_up(trial, search->unsupported_cause, search->unsupported_detail);
    else if (search->compared > 0)
        dt_conclude(trial, DT_AGREE, "", "%s%" PRIu64 " input%s compared%s",
                    trial->is_unchanged ? "unchanged; " : "", search->compared,
                    search->compared == 1 ? "" : "s", dropped);
    else if (search->defined > search->dropped || search->dropped == 0)
        give_up(trial,
                has_outputs(search) ? "all that it gives is poison or unspecified"
                                    : "a function with no result, no memref argument and no effect",
                "");
    else
        give_up(trial, "no input is left", dropped);
}

/* ---- The two functions ---- */

static bool is_unchanged(const struct dt_function_program *program,
                         const struct dt_pairing *pairing, struct dt_arena *arena) {
    if (pairing->source->id_count != pairing->program->id_count) return false;
    const char *text = dt_ir_print_op(pairing->source, arena);
    return strcmp(text, dt_ir_print_op(pairing->program, arena)) == 0 &&
           (!strchr(text, '@') || strcmp(program->source, program->mlir) == 0);
}

static const char *pair_functions(const struct dt_function_case *asked,
                                  const struct dt_function_program *program,
                                  struct dt_pairing *pairing, struct dt_arena *arena) {
    struct dt_error error;
    struct dt_ir_module *before =
        program->before ? program->before
                        : dt_ir_parse(program->source ? program->source : asked->ir, arena, &error);
    struct dt_ir_module *after =
        program->after ? program->after : dt_ir_parse(program->mlir, arena, &error);
    if (!before || !after) return "text that is not in generic form";
    before->release = after->release = (unsigned)program->release;
    pairing->source = dt_ir_find_function(before, asked->entry, asked->place);
    if (!pairing->source)
        return asked->entry ? "the entry is no function with a body"
                            : "there is no function with a body";
    if (!dt_ir_is_public(pairing->source) && dt_ir_has_callers(pairing->source))
        return "a private function, which is judged through its callers";
    pairing->program = dt_ir_counterpart(pairing->source, after);
    if (!pairing->program) return "the function is gone from the output";
    const struct dt_ir_block *entry = dt_ir_entry(pairing->source, 0);
    if (!entry->first) return "an empty function";
    pairing->unregistered =
        dt_split_commas(program->unregistered ? program->unregistered : "", arena);
    dt_gather_landmarks(&pairing->landmarks, pairing->source);
    dt_gather_landmarks(&pairing->landmarks, pairing->program);
    pairing->assumptions = dt_assumptions_of(asked->passes, pairing->source);
    return pairing->assumptions.unjudged;
}

static void judge(struct dt_trial *trial, const void *program) {
    const struct dt_function_case *asked = (const struct dt_function_case *)trial->any;
    struct search search = {trial, &efforts[trial->terms->thorough || asked->arguments.are_given],
                            .allowance = FIRST_STEPS};
    const char *why = pair_functions(asked, program, &search.pairing, trial->arena);
    if (why) {
        give_up(trial, why, "");
        return;
    }
    trial->is_unchanged = is_unchanged(program, &search.pairing, trial->arena);
    if (!asked->arguments.are_given) try_drawn(&search);
    if (trial->witness && (trial->terms->thorough || search.spent < FIRST_STEPS))
        simplify_witness(&search);
    if (!asked->arguments.are_given || try_given(&search, &asked->arguments)) conclude(&search);
    dt_arena_free(&search.scratch);
}

struct dt_arguments dt_evidence_arguments(const struct dt_function_evidence *evidence,
                                          struct dt_arena *arena) {
    const struct dt_arguments arguments = {
        true, evidence->input.count, DT_NEW(arena, struct dt_argument, evidence->input.count)};
    for (size_t i = 0; i < arguments.count; i++)
        arguments.at[i] = dt_datum_write(&evidence->input.at[i], arena);
    return arguments;
}

const struct dt_oracle dt_function_oracle = {
    .rules = rules,
    .rule_count = RULE_COUNT,
    .legality = legality,
    .judge = judge,
};
