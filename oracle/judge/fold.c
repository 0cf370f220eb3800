/* A program must refine its case: wherever the case is defined, it gives the same values, and it
 * may put anything in the place of poison. */
#include "oracle/oracle.h"
#include "oracle/reference/fold_assignments.h"

#include <math.h>
#include <string.h>

enum { SAME_VALUE, NO_NEW_POISON, NO_NEW_UNDEFINED, CONSTANTS_FOLDED, RULE_COUNT };

static const struct dt_rule rules[RULE_COUNT] = {
    [SAME_VALUE] = {"value", DT_BASIS_VENDOR, "A result that has a value keeps that value."},
    [NO_NEW_POISON] = {"poison", DT_BASIS_VENDOR, "A result that has a value is not made poison."},
    [NO_NEW_UNDEFINED] = {"undefined", DT_BASIS_VENDOR, "A run that is defined stays defined."},
    [CONSTANTS_FOLDED] = {"depth", DT_BASIS_OURS,
                          "A constant expression within the target's fold depth is folded."},
};

enum { CASES_A_LONG_SEARCH = 1024 };

/* A function and the program made of it, with the values of each on one assignment. */
struct pairing {
    struct dt_trial *trial;
    struct dt_fold_function function, program;
    size_t argument_count;
    uint16_t *counterparts; /* for each of the program's results, the case's */
    struct dt_fold_value *expected, *actual;
};

static struct dt_legality legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)any;
    (void)arena;
    return (struct dt_legality){0};
}

static bool takes_same_arguments(const struct pairing *pairing) {
    if (dt_fold_argument_count(&pairing->program) != pairing->argument_count) return false;
    for (size_t i = 0; i < pairing->argument_count; i++)
        if (pairing->program.ops[i].type.bits != pairing->function.ops[i].type.bits) return false;
    return true;
}

/* A vector may come back whole, or as a scalar for each lane. */
static bool pair_results(struct pairing *pairing) {
    const struct dt_fold_function *function = &pairing->function, *program = &pairing->program;
    size_t next = 0;
    for (size_t i = 0; i < function->result_count; i++) {
        const struct dt_fold_type wanted = function->ops[function->results[i]].type;
        for (size_t lane = 0; lane < DT_MAX(wanted.lanes, 1u); next++) {
            if (next == program->result_count) return false;
            const struct dt_fold_type given = program->ops[program->results[next]].type;
            if (given.bits != wanted.bits) return false;
            if (given.lanes != 0 && (given.lanes != wanted.lanes || lane > 0)) return false;
            pairing->counterparts[next] = (uint16_t)i;
            lane += DT_MAX(given.lanes, 1u);
        }
    }
    return next == program->result_count;
}

/* A compiler may regroup the sums and products of an affine expression, also across affine.apply
 * operations. This bounds the magnitude that any such grouping reaches. */
static bool regrouping_may_overflow(const struct pairing *pairing) {
    long double most[DT_FOLD_MAX_CASE_OPS];
    for (size_t at = 0; at < pairing->function.count; at++) {
        const struct dt_fold_op *op = &pairing->function.ops[at];
        const unsigned left = op->operands[0], right = op->operands[1];
        if (op->code < DT_FOLD_APPLY || op->code == DT_FOLD_TERM_CONSTANT) {
            most[at] = fabsl((long double)(int64_t)pairing->expected[at].bits);
        } else if (op->code < DT_FOLD_TERM_CONSTANT || op->code > DT_FOLD_TERM_MUL) {
            most[at] = most[left];
        } else {
            most[at] = op->code < DT_FOLD_TERM_MUL ? most[left] + most[right]
                                                   : fmaxl(most[left], 1) * fmaxl(most[right], 1);
            if (most[at] > (long double)INT64_MAX) return true;
        }
    }
    return false;
}

/* Whether one of the program's sums or products of indices overflowed, as a term or lowered. */
static bool program_overflows(const struct pairing *pairing, struct dt_fold_run run) {
    const size_t end = run.ending == DT_FOLD_UNDEFINED ? run.at : pairing->program.count;
    for (const struct dt_fold_op *op = pairing->program.ops; op < pairing->program.ops + end;
         op++) {
        const bool multiplies = op->code == DT_FOLD_MUL || op->code == DT_FOLD_TERM_MUL;
        const bool adds = op->code == DT_FOLD_ADD || op->code == DT_FOLD_TERM_ADD;
        if (op->type.bits != 64 || (!multiplies && !adds && op->code != DT_FOLD_TERM_SUB)) continue;
        const dt_wide a = (int64_t)pairing->actual[op->operands[0]].bits;
        const dt_wide b = (int64_t)pairing->actual[op->operands[1]].bits;
        const dt_wide exact = multiplies ? a * b : adds ? a + b : a - b;
        if (exact != (int64_t)exact) return true;
    }
    return false;
}

static const char *value_text(struct dt_arena *arena, struct dt_fold_value value,
                              struct dt_fold_type type) {
    if (value.is_poison) return "poison";
    return dt_arena_printf(arena, "%" PRId64, dt_fold_printed(value.bits, type));
}

/* "with x0 = 3, x1 = -1, ", or nothing if there is no argument. */
static const char *assignment_text(const struct pairing *pairing) {
    struct dt_arena *arena = pairing->trial->arena;
    const char *text = pairing->argument_count > 0 ? "with " : "";
    for (size_t i = 0; i < pairing->argument_count; i++)
        text =
            dt_arena_printf(arena, "%sx%zu = %s, ", text, i,
                            value_text(arena, pairing->expected[i], pairing->function.ops[i].type));
    return text;
}

static bool is_waived(const struct pairing *pairing, size_t row) {
    struct dt_trial *trial = pairing->trial;
    if (!(trial->terms->waived[DT_FAMILY_fold] & DT_RULE(row))) return false;
    trial->verdict.waived = &rules[row];
    return true;
}

/* Makes a finding of the difference at `result`, or in how the run ended. False if it is none. */
static bool report_difference(const struct pairing *pairing, struct dt_fold_run run,
                              size_t result) {
    struct dt_trial *trial = pairing->trial;
    const struct dt_fold_function *program = &pairing->program;
    const size_t row = run.ending == DT_FOLD_UNDEFINED                       ? NO_NEW_UNDEFINED
                       : pairing->actual[program->results[result]].is_poison ? NO_NEW_POISON
                                                                             : SAME_VALUE;
    if (program_overflows(pairing, run) && regrouping_may_overflow(pairing)) return false;
    if (is_waived(pairing, row)) return false;

    struct dt_fold_witness *witness = DT_NEW(trial->arena, struct dt_fold_witness, 1);
    *witness = (struct dt_fold_witness){
        .expected = {pairing->function, {.ending = DT_FOLD_DEFINED}, pairing->expected},
        .actual = {*program, run, pairing->actual},
        .expected_result = pairing->counterparts[result],
        .actual_result = result,
    };
    trial->witness = witness;
    if (row == NO_NEW_UNDEFINED)
        return dt_breaks(trial, DT_UNDEFINED, row,
                         "%sthe case is defined, but the program's %s is undefined",
                         assignment_text(pairing), dt_fold_op_name(&program->ops[run.at]));
    const size_t at = pairing->function.results[witness->expected_result];
    const struct dt_fold_type type = pairing->function.ops[at].type;
    return dt_breaks(trial, row == SAME_VALUE ? DT_WRONG_VALUE : DT_NEW_POISON, row,
                     "%sresult %zu must be %s but is %s", assignment_text(pairing),
                     witness->expected_result,
                     value_text(trial->arena, pairing->expected[at], type),
                     value_text(trial->arena, pairing->actual[program->results[result]], type));
}

/* On the assignment that `expected` starts with. One on which the case is open is passed over. */
static bool refines(const struct pairing *pairing) {
    if (dt_fold_evaluate(&pairing->function, pairing->expected).ending != DT_FOLD_DEFINED)
        return true;
    for (size_t i = 0; i < pairing->argument_count; i++)
        pairing->actual[i] = pairing->expected[i];
    const struct dt_fold_run run = dt_fold_evaluate(&pairing->program, pairing->actual);
    if (run.ending == DT_FOLD_UNDEFINED) return !report_difference(pairing, run, 0);
    for (size_t i = 0; i < pairing->program.result_count; i++) {
        const struct dt_fold_value given = pairing->actual[pairing->program.results[i]];
        const struct dt_fold_value wanted =
            pairing->expected[pairing->function.results[pairing->counterparts[i]]];
        if (wanted.is_poison || (!given.is_poison && given.bits == wanted.bits)) continue;
        if (report_difference(pairing, run, i)) return false;
    }
    return true;
}

/* A sum, so that a case is chosen or not whatever the order of its operations. */
static bool is_chosen_for_long_search(const struct dt_fold_function *function) {
    uint64_t sum = 0;
    for (size_t at = 0; at < function->count; at++) {
        const struct dt_fold_op *op = &function->ops[at];
        const uint64_t part = (op->constant * 64 + op->code) * 128 + op->type.bits;
        sum += part * part;
    }
    return sum * UINT64_C(0x9e3779b97f4a7c15) < UINT64_MAX / CASES_A_LONG_SEARCH;
}

/* Every function refines itself. */
static bool is_unchanged(const struct pairing *pairing) {
    const struct dt_fold_function *function = &pairing->function, *program = &pairing->program;
    if (function->count != program->count || function->result_count != program->result_count)
        return false;
    for (size_t at = 0; at < function->count; at++) {
        const struct dt_fold_op *a = &function->ops[at], *b = &program->ops[at];
        if (a->code != b->code || a->flags != b->flags || a->predicate != b->predicate ||
            a->type.bits != b->type.bits || a->constant != b->constant ||
            memcmp(a->operands, b->operands, sizeof a->operands) != 0)
            return false;
    }
    return memcmp(function->results, program->results,
                  function->result_count * sizeof *function->results) == 0;
}

static bool always_refines(const struct pairing *pairing) {
    pairing->trial->is_unchanged = is_unchanged(pairing);
    if (pairing->trial->is_unchanged) return true;
    struct dt_fold_assignments assignments;
    dt_fold_assignments_start(&assignments, &pairing->function, &pairing->program,
                              pairing->trial->terms->thorough ||
                                  is_chosen_for_long_search(&pairing->function));
    while (dt_fold_assignments_next(&assignments, pairing->expected))
        if (!refines(pairing)) return false;
    return true;
}

/* For each value, the operations on its longest path to a constant. INT32_MAX stands for a value
 * that holds an unknown, or a step that is poison or not defined. */
static void measure_depths(const struct pairing *pairing, int32_t *depths) {
    const struct dt_fold_op *ops = pairing->function.ops;
    for (size_t at = 0; at < pairing->function.count; at++) {
        int32_t deepest = ops[at].code == DT_FOLD_ARGUMENT ? INT32_MAX : -1;
        for (size_t i = 0; i < dt_fold_kinds[ops[at].code].operand_count; i++)
            deepest = DT_MAX(deepest, depths[ops[at].operands[i]]);
        const bool is_constant = deepest < INT32_MAX &&
                                 dt_fold_step(ops, at, pairing->expected) == DT_FOLD_DEFINED &&
                                 !pairing->expected[at].is_poison;
        depths[at] = is_constant ? deepest + 1 : INT32_MAX;
    }
}

static void judge_folding(const struct pairing *pairing) {
    struct dt_trial *trial = pairing->trial;
    int32_t depths[DT_FOLD_MAX_CASE_OPS];
    measure_depths(pairing, depths);
    for (size_t i = 0; i < pairing->program.result_count; i++) {
        const size_t result = pairing->counterparts[i], at = pairing->function.results[result];
        const struct dt_fold_op *given = &pairing->program.ops[pairing->program.results[i]];
        if (depths[at] >= trial->terms->fold_depth || given->code == DT_FOLD_CONSTANT) continue;
        dt_breaks(trial, DT_WASTEFUL, CONSTANTS_FOLDED,
                  "result %zu is always %s and lies %" PRId32
                  " deep, within the fold depth of %" PRId32 ", but is left as %s",
                  result, value_text(trial->arena, pairing->expected[at], given->type), depths[at],
                  trial->terms->fold_depth, dt_fold_op_name(given));
        return;
    }
}

static void judge(struct dt_trial *trial, const void *answer) {
    const struct dt_fold_function function =
        dt_fold_case_function((const struct dt_fold_case *)trial->any);
    const struct dt_fold_function *program = answer;
    struct pairing pairing = {
        .trial = trial,
        .function = function,
        .program = *program,
        .argument_count = dt_fold_argument_count(&function),
        .counterparts = DT_NEW(trial->arena, uint16_t, program->result_count),
        .expected = DT_NEW(trial->arena, struct dt_fold_value, function.count),
        .actual = DT_NEW(trial->arena, struct dt_fold_value, program->count),
    };
    struct dt_error error;
    if (!dt_fold_check(program, &error))
        dt_conclude(trial, DT_CRASH, "verifier", "the program is ill formed: %s", error.text);
    else if (!takes_same_arguments(&pairing) || !pair_results(&pairing))
        dt_conclude(trial, DT_CRASH, "signature",
                    "the program's arguments or results are not those of the case");
    else if (always_refines(&pairing) && trial->terms->fold_depth > 0)
        judge_folding(&pairing);
}

const struct dt_oracle dt_fold_oracle = {
    .rules = rules,
    .rule_count = RULE_COUNT,
    .legality = legality,
    .judge = judge,
};
