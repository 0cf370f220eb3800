/* Holds a vector program, or what it returned when run, against the case's result. */
#include "oracle/reference/vector.h"
#include "oracle/compare.h"
#include "oracle/judge/vector_run.h"
#include "oracle/oracle.h"

#include <string.h>

enum { MEANING, WELL_FORMED, IN_BOUNDS };

static const struct dt_rule rules[] = {
    [MEANING] = {"meaning", DT_BASIS_VENDOR,
                 "Each element of the result is the input element, constant or padding value that "
                 "the case puts there."},
    [WELL_FORMED] = {"V1", DT_BASIS_VENDOR,
                     "Shapes fit together, and every position and slice lies inside its operand."},
    [IN_BOUNDS] = {"V2", DT_BASIS_VENDOR,
                   "A transfer stays inside its tensor along every dimension that it marks as in "
                   "bounds or does not run along."},
};

/* The trial's witness. A source in its comparison is a lane of `expected`, or past those, of
 * `actual`. */
struct results {
    struct dt_vector_function function; /* the case's */
    struct dt_vector_value expected, actual;
};

/* The operation that is the function's n-th argument, or its count of operations. */
static size_t find_argument(const struct dt_vector_function *function, uint32_t argument) {
    size_t value = 0;
    while (value < function->count &&
           (function->ops[value].kind != DT_VECTOR_ARGUMENT || argument-- > 0))
        value++;
    return value;
}

static const char *name_index(const struct dt_vector_type *type, int32_t element,
                              struct dt_arena *arena) {
    const char *text = "";
    for (size_t d = 0; d < type->rank; d++)
        text = dt_arena_printf(arena, "%s%s%d%s", text, d == 0 ? "[" : ",",
                               element / dt_vector_count_from(type, d + 1) % type->shape[d],
                               d + 1 == type->rank ? "]" : "");
    return text;
}

/* Names `width` bits that start with `piece` and belong together. */
static const char *name_bits(const struct results *results, struct dt_vector_piece piece,
                             unsigned width, struct dt_arena *arena) {
    if (piece.origin == DT_PIECE_UNDEFINED) return "undefined";
    if (piece.origin == DT_PIECE_UNSPECIFIED) return "unspecified";
    if (piece.origin == DT_PIECE_CONSTANT) return dt_arena_printf(arena, "%#" PRIx64, piece.bits);
    const size_t value = find_argument(&results->function, piece.argument);
    const struct dt_vector_type *type = &results->function.ops[value].type;
    const unsigned low = (unsigned)(piece.bits % type->element.bits);
    const char *index = name_index(type, (int32_t)(piece.bits / type->element.bits), arena);
    if (width == type->element.bits) return dt_arena_printf(arena, "%%%zu%s", value, index);
    return dt_arena_printf(arena, "%%%zu%s<%u:%u>", value, index, low + width - 1, low);
}

static bool continues(const struct results *results, struct dt_vector_piece first, unsigned width,
                      struct dt_vector_piece next) {
    if (next.origin != first.origin) return false;
    if (next.origin != DT_PIECE_INPUT) return true;
    const size_t value = find_argument(&results->function, first.argument);
    return next.argument == first.argument && next.bits == first.bits + width &&
           next.bits % results->function.ops[value].type.element.bits != 0;
}

/* Such as "%0[1,2]", "0x7f", or lowest bits first, "%0[3]<7:4>:0x1". */
static const char *name_element(const struct results *results, const struct dt_vector_value *value,
                                int32_t element, struct dt_arena *arena) {
    const struct dt_vector_piece *pieces = dt_vector_element(value, element);
    const unsigned grain = value->type->element.bits / (unsigned)value->pieces;
    const char *text = "";
    for (int32_t next = 0; next < value->pieces;) {
        struct dt_vector_piece first = pieces[next++];
        unsigned width = grain;
        for (; next < value->pieces && continues(results, first, width, pieces[next]); next++) {
            if (first.origin == DT_PIECE_CONSTANT) first.bits |= pieces[next].bits << width;
            width += grain;
        }
        text = dt_arena_printf(arena, "%s%s%s", text, *text ? ":" : "",
                               name_bits(results, first, width, arena));
    }
    return text;
}

static const char *name_source(const struct dt_trial *trial, int64_t source) {
    const struct results *results = trial->witness;
    const int32_t count = results->expected.count;
    if (source < 0 || source >= 2 * (int64_t)count) return NULL;
    return name_element(results, source < count ? &results->expected : &results->actual,
                        (int32_t)(source % count), trial->arena);
}

static enum dt_outcome compare_element(const struct results *results, int32_t element) {
    const struct dt_vector_piece *expected = dt_vector_element(&results->expected, element);
    const struct dt_vector_piece *actual = dt_vector_element(&results->actual, element);
    for (int32_t n = 0; n < results->expected.pieces; n++) {
        if (expected[n].origin <= DT_PIECE_UNSPECIFIED) continue;
        if (actual[n].origin == DT_PIECE_UNDEFINED) return DT_NEW_POISON;
        if (actual[n].origin != expected[n].origin || actual[n].bits != expected[n].bits ||
            actual[n].argument != expected[n].argument)
            return DT_WRONG_VALUE;
    }
    return DT_AGREE;
}

static void keep_picture(struct dt_trial *trial, const struct results *results, int32_t wrong) {
    const struct dt_vector_value *expected = &results->expected;
    struct dt_comparison *picture = DT_NEW(trial->arena, struct dt_comparison, 1);
    *picture = (struct dt_comparison){
        .expected = {.arena = trial->arena},
        .actual = {.arena = trial->arena},
        .end = expected->count,
        .place = "lane",
        .source_place = "value",
        .element_length = 1,
        .row_length =
            expected->type->rank > 1 ? expected->type->shape[expected->type->rank - 1] : 0,
        .name_source = name_source,
        .first_wrong = wrong,
    };
    dt_runs_add(&picture->expected, 0, 0, expected->count);
    for (int32_t n = 0; n < expected->count; n++)
        dt_runs_add(&picture->actual, n,
                    compare_element(results, n) == DT_AGREE ? n : expected->count + n, 1);
    trial->comparison = picture;
    trial->witness = dt_arena_copy(trial->arena, results, sizeof *results);
}

static void compare(struct dt_trial *trial, const struct results *results, const char *how) {
    for (int32_t n = 0; n < results->expected.count; n++) {
        const enum dt_outcome outcome = compare_element(results, n);
        if (outcome == DT_AGREE) continue;
        keep_picture(trial, results, n);
        dt_conclude(trial, outcome, "element", "%sresult%s is %s, and should be %s", how,
                    name_index(results->expected.type, n, trial->arena),
                    name_element(results, &results->actual, n, trial->arena),
                    name_element(results, &results->expected, n, trial->arena));
        return;
    }
}

static bool has_result_type(struct dt_trial *trial, const struct dt_vector_type *expected,
                            const struct dt_vector_type *actual) {
    if (dt_type_equal(expected->element, actual->element) && dt_vector_same_shape(expected, actual))
        return true;
    dt_conclude(trial, DT_WRONG_VALUE, "shape", "the result is %s, and should be %s",
                dt_vector_type_name(actual, false).text, dt_vector_type_name(expected, false).text);
    return false;
}

/* A program may leave out arguments at the end. */
static bool has_case_arguments(const struct dt_vector_function *asked,
                               const struct dt_vector_function *program) {
    uint32_t argument = 0;
    for (size_t value = 0; value < program->count; value++) {
        const struct dt_vector_op *op = &program->ops[value];
        if (op->kind != DT_VECTOR_ARGUMENT) continue;
        const size_t own = find_argument(asked, argument++);
        if (own == asked->count || !dt_type_equal(op->type.element, asked->ops[own].type.element) ||
            dt_vector_count(&op->type) != dt_vector_count(&asked->ops[own].type))
            return false;
    }
    return true;
}

static const char *const why_not_judged[] = {
    [DT_VECTOR_LEFT_BOUNDS] = "a transfer of the case is out of bounds",
    [DT_VECTOR_UNKNOWN_MASK] = "a mask that is not known",
    [DT_VECTOR_TOO_LARGE] = "too many elements",
};

static void give_up(struct dt_trial *trial, const char *why) {
    dt_conclude(trial, DT_UNSUPPORTED, why, "%s", why);
}

static bool evaluate_case(struct dt_trial *trial, struct results *results, unsigned grain_bits) {
    const struct dt_vector_outcome outcome =
        dt_vector_evaluate(&results->function, true, grain_bits, trial->arena);
    results->expected = outcome.result;
    if (outcome.ending != DT_VECTOR_RETURNED) give_up(trial, why_not_judged[outcome.ending]);
    return outcome.ending == DT_VECTOR_RETURNED;
}

static bool are_alike(const struct dt_vector_function *a, struct dt_vector_span in_a,
                      const struct dt_vector_function *b, struct dt_vector_span in_b) {
    return in_a.count == in_b.count &&
           (in_a.count == 0 || memcmp(dt_vector_numbers(a, in_a), dt_vector_numbers(b, in_b),
                                      in_a.count * sizeof(int64_t)) == 0);
}

static bool is_unchanged(const struct dt_vector_function *function,
                         const struct dt_vector_function *program) {
    bool is_same = function->count == program->count;
    for (size_t i = 0; is_same && i < function->count; i++) {
        const struct dt_vector_op *a = &function->ops[i], *b = &program->ops[i];
        is_same = a->kind == b->kind && dt_vector_same_shape(&a->type, &b->type) &&
                  are_alike(function, a->operands, program, b->operands) &&
                  are_alike(function, a->list, program, b->list);
        for (size_t k = 0; is_same && k < DT_VECTOR_ATTRIBUTES; k++)
            is_same = a->attributes[k].count == b->attributes[k].count &&
                      memcmp(a->attributes[k].at, b->attributes[k].at,
                             a->attributes[k].count * sizeof *a->attributes[k].at) == 0;
    }
    return is_same;
}

static void judge_function(struct dt_trial *trial, struct results *results,
                           const struct dt_vector_function *program) {
    struct dt_error error;
    const bool is_well_formed = dt_vector_check(program, false, &error);
    unsigned grain_bits = dt_vector_grain_bits(&results->function, 0);
    if (is_well_formed) grain_bits = dt_vector_grain_bits(program, grain_bits);
    if (!evaluate_case(trial, results, grain_bits)) return;
    if (!is_well_formed || !has_case_arguments(&results->function, program)) {
        dt_breaks(trial, DT_UNDEFINED, WELL_FORMED, "in the program, %s",
                  is_well_formed ? "an argument is not the case's" : error.text);
        return;
    }
    trial->is_unchanged = is_unchanged(&results->function, program);
    const struct dt_vector_outcome ran =
        dt_vector_evaluate(program, false, grain_bits, trial->arena);
    results->actual = ran.result;
    if (ran.ending == DT_VECTOR_LEFT_BOUNDS)
        dt_breaks(trial, DT_OUT_OF_BOUNDS, IN_BOUNDS,
                  "operation %zu of the program (%s) leaves its tensor where it promises not to",
                  ran.op, dt_vector_forms[program->ops[ran.op].kind].name);
    else if (ran.ending != DT_VECTOR_RETURNED)
        give_up(trial, why_not_judged[ran.ending]);
    else if (has_result_type(trial, results->expected.type, ran.result.type))
        compare(trial, results, "");
}

/* One piece of one element, as a run saw it in each round. */
struct sighting {
    const struct dt_vector_run *run;
    int32_t element, count;
    unsigned low, width;
};

static uint64_t seen_bits(const struct sighting *seen, int64_t round) {
    const int64_t element = seen->run->elements.at[round * seen->count + seen->element];
    return dt_vector_low_bits((uint64_t)element >> seen->low, seen->width);
}

static bool explains(const struct dt_vector_function *function, struct dt_vector_piece piece,
                     const struct sighting *seen) {
    if (piece.origin <= DT_PIECE_UNSPECIFIED) return true;
    const size_t value = find_argument(function, piece.argument);
    for (int64_t round = 0; round < seen->run->rounds; round++) {
        uint64_t bits = piece.bits;
        if (piece.origin == DT_PIECE_INPUT) {
            const unsigned width = function->ops[value].type.element.bits;
            bits = dt_vector_input(function, value, (int32_t)(bits / width), round) >> bits % width;
        }
        if (dt_vector_low_bits(bits, seen->width) != seen_bits(seen, round)) return false;
    }
    return true;
}

/* Where a wrong piece came from: an input that matches in every round, or else its bits in a round
 * where they are not the constant that was expected. */
static struct dt_vector_piece trace(const struct dt_vector_function *function,
                                    struct dt_vector_piece expected, const struct sighting *seen) {
    struct dt_vector_piece piece = {DT_PIECE_INPUT};
    for (size_t value; (value = find_argument(function, piece.argument)) < function->count;
         piece.argument++) {
        const struct dt_vector_op *op = &function->ops[value];
        if (op->list.count > 0 || op->type.element.bits % seen->width != 0) continue;
        const uint64_t end = (uint64_t)dt_vector_count(&op->type) * op->type.element.bits;
        for (piece.bits = 0; piece.bits < end; piece.bits += seen->width)
            if (explains(function, piece, seen)) return piece;
    }
    int64_t round = 0;
    while (round + 1 < seen->run->rounds && seen_bits(seen, round) == expected.bits)
        round++;
    return (struct dt_vector_piece){DT_PIECE_CONSTANT, .bits = seen_bits(seen, round)};
}

/* `is_poison` may be NULL. */
static struct dt_vector_value trace_run(const struct results *results,
                                        const struct dt_vector_run *run, const bool *is_poison,
                                        struct dt_arena *arena) {
    enum { MAX_TRACED = 256 };
    struct dt_vector_value actual = results->expected;
    actual.at = DT_NEW(arena, struct dt_vector_piece, actual.count * actual.pieces);
    const unsigned width = actual.type->element.bits / (unsigned)actual.pieces;
    int traced = 0;
    for (int32_t n = 0; n < actual.count * actual.pieces; n++) {
        const struct sighting seen = {run, n / actual.pieces, actual.count,
                                      (unsigned)(n % actual.pieces) * width, width};
        const struct dt_vector_piece expected = results->expected.at[n];
        if (is_poison && is_poison[seen.element]) continue;
        if (explains(&results->function, expected, &seen))
            actual.at[n] = expected;
        else if (traced++ < MAX_TRACED)
            actual.at[n] = trace(&results->function, expected, &seen);
    }
    return actual;
}

static void judge_run(struct dt_trial *trial, struct results *results,
                      const struct dt_vector_run *run, const bool *is_poison) {
    const struct dt_vector_type *type = results->expected.type;
    bool has_shape = run->shape.count == type->rank;
    for (size_t d = 0; has_shape && d < type->rank; d++)
        has_shape = run->shape.at[d] == type->shape[d];
    if (!has_shape || run->elements.count != (size_t)(run->rounds * results->expected.count)) {
        dt_conclude(trial, DT_WRONG_VALUE, "shape", "when run, the result is no %s",
                    dt_vector_type_name(type, false).text);
        return;
    }
    results->actual = trace_run(results, run, is_poison, trial->arena);
    compare(trial, results, "when run, ");
}

static void judge_runs(struct dt_trial *trial, struct results *results,
                       const struct dt_vector_program *program) {
    if (!evaluate_case(trial, results, dt_vector_grain_bits(&results->function, 0))) return;
    const struct dt_trial untouched = *trial;
    size_t wrong = 0;
    for (size_t i = program->runs.count; i-- > 0;) {
        *trial = untouched;
        judge_run(trial, results, &program->runs.at[i], NULL);
        wrong += trial->verdict.outcome != DT_AGREE;
    }
    if (wrong == 0 || wrong == program->runs.count) return;
    *trial = untouched;
    give_up(trial, "a fault of the passes that make the code executable");
}

static void judge_mlir(struct dt_trial *trial, struct results *results,
                       const struct dt_vector_program *program) {
    if (!evaluate_case(trial, results, dt_vector_grain_bits(&results->function, 0))) return;
    const struct dt_vector_interpreted ran =
        dt_vector_interpret((const struct dt_vector_case *)trial->any, program, trial->arena);
    if (ran.end == DT_END_RETURNED)
        judge_run(trial, results, &ran.run, ran.is_poison);
    else if (ran.end == DT_END_OUT_OF_BOUNDS)
        dt_breaks(trial, DT_OUT_OF_BOUNDS, IN_BOUNDS, "when run, the program's %s: %s", ran.at,
                  ran.why);
    else if (ran.end == DT_END_UNDEFINED)
        dt_breaks(trial, DT_UNDEFINED, WELL_FORMED, "when run, the program's %s: %s", ran.at,
                  ran.why);
    else
        give_up(trial, ran.why);
}

static void judge(struct dt_trial *trial, const void *any_program) {
    const struct dt_vector_program *program = any_program;
    struct results results = {dt_vector_function_of((const struct dt_vector_case *)trial->any)};
    if (program->mlir)
        judge_mlir(trial, &results, program);
    else if (program->function.count == 0 && program->runs.count > 0)
        judge_runs(trial, &results, program);
    else
        judge_function(trial, &results, &program->function);
}

static bool has_computed_mask(const struct dt_vector_function *function,
                              const struct dt_vector_op *op) {
    if ((op->kind != DT_VECTOR_TRANSFER_READ && op->kind != DT_VECTOR_TRANSFER_WRITE) ||
        op->operands.count < 3)
        return false;
    const struct dt_vector_op *mask = &function->ops[dt_vector_numbers(function, op->operands)[2]];
    if (mask->kind == DT_VECTOR_CONSTANT_MASK || mask->kind == DT_VECTOR_CREATE_MASK) return false;
    return mask->operands.count > 0 || mask->list.count == 0;
}

/* There is no device, so every case is legal. A target need not work out a mask, though. */
static struct dt_legality legality(const struct dt_case *any, struct dt_arena *arena) {
    const struct dt_vector_function function =
        dt_vector_function_of((const struct dt_vector_case *)any);
    struct dt_legality legal = {0};
    for (size_t value = 0; value < function.count; value++)
        legal.may_refuse = legal.may_refuse || has_computed_mask(&function, &function.ops[value]);
    legal.is_feasible =
        legal.may_refuse &&
        dt_vector_evaluate(&function, true, dt_vector_grain_bits(&function, 0), arena).ending ==
            DT_VECTOR_RETURNED;
    return legal;
}

const struct dt_oracle dt_vector_oracle = {
    .rules = rules,
    .rule_count = DT_COUNT(rules),
    .legality = legality,
    .judge = judge,
};
