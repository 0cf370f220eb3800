/* The edits that shrink a fold case. */
#include "fuzz/generators/fold/edit.h"
#include "fuzz/generators/fold/parts.h"
#include "fuzz/generators/fold/passes.h"

#include <string.h>

struct round {
    const struct dt_fold_case *fold; /* what is being shrunk */
    const struct dt_family_scope *scope;
    struct dt_candidates *candidates;
    bool is_taken; /* a user's own case may lie outside what generated ones keep to */
    struct dt_fold_extremes extremes[DT_FOLD_MAX_CASE_OPS];
    struct dt_fold_case draft;
};

static struct dt_fold_case *draft(struct round *round) {
    round->draft = *round->fold;
    return &round->draft;
}

static void offer(struct round *round) {
    dt_fold_tidy(&round->draft);
    if (!round->is_taken || dt_fold_is_taken(&round->draft, round->scope))
        *(struct dt_fold_case *)dt_candidate(round->candidates) = round->draft;
}

static bool has_room(const struct round *round, size_t ops) {
    return round->fold->count + ops <= DT_FOLD_MAX_CASE_OPS;
}

static void set_passes(struct dt_fold_case *fold, const char *passes, size_t length) {
    memset(fold->passes, 0, sizeof fold->passes);
    dt_fold_add_pass(fold->passes, passes, length);
}

static void offer_pass(struct round *round, const char *pass) {
    set_passes(draft(round), pass, strlen(pass));
    offer(round);
}

/* What the first pass makes of the case is a case for the passes after it. */
static void offer_first_output(struct round *round, size_t first_length) {
    const char *rest = round->fold->passes + first_length + 1;
    struct dt_fold_case *fold = draft(round);
    set_passes(fold, round->fold->passes, first_length);
    const struct dt_answer answer = dt_candidates_ask(round->candidates, &fold->head);
    if (answer.kind != DT_ANSWER_PROGRAM) return;
    const struct dt_fold_function *program = answer.program;
    if (program->count > DT_FOLD_MAX_CASE_OPS || program->result_count > DT_FOLD_MAX_RESULTS)
        return;
    set_passes(fold, rest, strlen(rest));
    fold->count = program->count;
    fold->result_count = program->result_count;
    memcpy(fold->ops, program->ops, program->count * sizeof *program->ops);
    memcpy(fold->results, program->results, program->result_count * sizeof *program->results);
    offer(round);
}

/* Leaves out the last passes, or the first. */
static void offer_shorter_pipelines(struct round *round, size_t first_length) {
    const char *passes = round->fold->passes, *rest = passes + first_length + 1;
    for (size_t end = first_length; passes[end] != '\0';
         end += 1 + dt_fold_pass_length(passes + end + 1)) {
        set_passes(draft(round), passes, end);
        offer(round);
    }
    offer_pass(round, rest);
    offer_first_output(round, first_length);
}

static bool may_switch_to(const struct round *round, const char *pass) {
    const struct dt_family_scope *scope = round->scope;
    for (size_t i = 0; i < scope->passes.count && scope->pipeline == NULL; i++)
        if (strcmp(scope->passes.at[i], pass) == 0) return true;
    return false;
}

static void return_only(struct dt_fold_case *fold, uint16_t value) {
    fold->results[0] = value;
    fold->result_count = 1;
}

/* A term has to be applied to become a value. */
static uint16_t as_value(struct dt_fold_case *fold, uint16_t at) {
    if (!dt_fold_is_term(&fold->ops[at])) return at;
    return dt_fold_append(
        fold, (struct dt_fold_op){DT_FOLD_APPLY, .type = dt_fold_index(), .operands = {at}});
}

static void offer_probes(struct round *round, uint16_t at, bool switches_pass) {
    if (!round->extremes[at].has_value || !has_room(round, 1 + DT_FOLD_OPS_A_PROBE)) return;
    for (size_t probe = 0; probe < DT_FOLD_PROBE_COUNT; probe++) {
        struct dt_fold_case *fold = draft(round);
        if (switches_pass) set_passes(fold, DT_FOLD_RANGE_PASS, strlen(DT_FOLD_RANGE_PASS));
        return_only(fold,
                    dt_fold_append_probe(fold, as_value(fold, at), &round->extremes[at], probe));
        offer(round);
    }
}

static void offer_results(struct round *round) {
    const char *passes = round->fold->passes;
    const enum dt_fold_method method = dt_fold_pipeline_of(passes, 0).method;
    const bool uses_ranges = method == DT_FOLD_INFERS_RANGES || method == DT_FOLD_NARROWS_RANGES;
    const bool switches_pass = uses_ranges && may_switch_to(round, DT_FOLD_RANGE_PASS);
    for (uint16_t at = 0; at < round->fold->count; at++) {
        const struct dt_fold_op *op = &round->fold->ops[at];
        if (dt_fold_kinds[op->code].operand_count < (dt_fold_is_term(op) ? 2 : 1)) continue;
        if (dt_fold_is_term(op) && !has_room(round, 1)) continue;
        struct dt_fold_case *fold = draft(round);
        return_only(fold, as_value(fold, at));
        offer(round);
        offer_probes(round, at, switches_pass);
    }
    if (switches_pass) offer_pass(round, DT_FOLD_RANGE_PASS);
    if (may_switch_to(round, DT_FOLD_USUAL_PASSES)) offer_pass(round, DT_FOLD_USUAL_PASSES);
}

static void redirect(struct dt_fold_case *fold, uint16_t from, uint16_t to) {
    for (size_t at = 0; at < fold->count; at++)
        for (size_t i = 0; i < dt_fold_kinds[fold->ops[at].code].operand_count; i++)
            if (fold->ops[at].operands[i] == from) fold->ops[at].operands[i] = to;
    for (size_t i = 0; i < fold->result_count; i++)
        if (fold->results[i] == from) fold->results[i] = to;
}

static void offer_op(struct round *round, uint16_t at, struct dt_fold_op op) {
    draft(round)->ops[at] = op;
    offer(round);
}

static bool is_signed_cast(const struct dt_fold_op *op) {
    return op->code != DT_FOLD_EXTU && op->code != DT_FOLD_INDEX_CASTU;
}

/* Puts a value from up to `reach` operations before `from` in the place of `at`. */
static void offer_bypasses(struct round *round, uint16_t at, uint16_t from, unsigned reach) {
    const struct dt_fold_op *ops = round->fold->ops, *op = &ops[at];
    for (size_t i = 0; i < dt_fold_kinds[ops[from].code].operand_count; i++) {
        const uint16_t source = ops[from].operands[i];
        if (dt_fold_is_term(&ops[source]) == dt_fold_is_term(op) &&
            dt_fold_type_equal(ops[source].type, op->type)) {
            redirect(draft(round), at, source);
            offer(round);
        } else if (from != at && !dt_fold_is_term(op) && !dt_fold_is_term(&ops[source])) {
            const enum dt_fold_code code =
                dt_fold_cast_between(ops[source].type, op->type, is_signed_cast(&ops[from]));
            offer_op(round, at,
                     (struct dt_fold_op){(uint8_t)code, .type = op->type, .operands = {source}});
        }
        if (reach > 1) offer_bypasses(round, at, source, reach - 1);
    }
}

static void offer_constant(struct round *round, uint16_t at, uint64_t bits) {
    const struct dt_fold_op *op = &round->fold->ops[at];
    struct dt_fold_op constant = dt_fold_constant(op->type, bits);
    if (dt_fold_is_term(op)) constant.code = DT_FOLD_TERM_CONSTANT;
    offer_op(round, at, constant);
}

static void offer_smaller_constants(struct round *round, uint16_t at) {
    static const int64_t small[] = {0, 1, -1, 2, -2, 3, 4, 8};
    const struct dt_fold_op *op = &round->fold->ops[at];
    const int64_t value = dt_fold_signed(op->constant, op->type.bits);
    for (size_t i = 0; i < DT_COUNT(small); i++)
        offer_constant(round, at, (uint64_t)small[i]);
    const int length = 63 - __builtin_clrsbll(value);
    for (int bit = 4; bit < length; bit++) {
        if (bit > 8 && bit % 8 != 7 && bit != length - 1)
            continue; /* of high bits, only sign bits */
        const uint64_t power = UINT64_C(1) << bit;
        offer_constant(round, at, value < 0 ? -power : power);
        offer_constant(round, at, value < 0 ? ~(2 * power - 1) : 2 * power - 1);
    }
    offer_constant(round, at, (uint64_t)(value / 2));
    offer_constant(round, at, -(uint64_t)value);
}

/* Puts an unknown or a constant in the place of `at`. */
static void offer_leaves(struct round *round, uint16_t at) {
    const struct dt_fold_op *op = &round->fold->ops[at];
    const struct dt_fold_op unknown = {DT_FOLD_ARGUMENT, .type = op->type};
    if (op->code == DT_FOLD_CONSTANT || op->code == DT_FOLD_TERM_CONSTANT) {
        offer_smaller_constants(round, at);
    } else if (round->extremes[at].has_value) {
        for (size_t i = 0; i < DT_FOLD_PROBE_COUNT; i++)
            offer_constant(round, at, round->extremes[at].bits[i]);
        for (uint64_t bits = 1; bits <= 4; bits++)
            offer_constant(round, at, bits);
    }
    if (!dt_fold_is_term(op)) {
        offer_op(round, at, unknown);
    } else if (has_room(round, 1)) {
        for (unsigned code = DT_FOLD_TERM_DIM; code <= DT_FOLD_TERM_SYMBOL; code++) {
            struct dt_fold_case *fold = draft(round);
            const uint16_t value =
                op->code <= DT_FOLD_TERM_SYMBOL ? op->operands[0] : dt_fold_append(fold, unknown);
            fold->ops[at] =
                (struct dt_fold_op){(uint8_t)code, .type = op->type, .operands = {value}};
            offer(round);
        }
    }
}

/* Where any of many operations would do, to bound a value, to read it as signed or unsigned, or to
 * show its bits, these put the same one in every case: an extension or a minimum. */
static void offer_stand_ins(struct round *round, uint16_t at) {
    const struct dt_fold_op *op = &round->fold->ops[at];
    if (dt_fold_is_term(op) || op->type.is_index || dt_fold_kinds[op->code].operand_count == 0 ||
        !has_room(round, 1))
        return;
    const enum dt_fold_form form = dt_fold_kinds[op->code].form;
    const struct dt_fold_type narrower = {.bits = op->type.bits > 8 ? 8 : op->type.bits / 2,
                                          .lanes = op->type.lanes};
    const struct dt_fold_type wider = {.bits = op->type.bits < 16 ? 16 : 64,
                                       .lanes = op->type.lanes};
    for (unsigned is_signed = 0; is_signed <= 1; is_signed++) {
        const uint8_t extension = is_signed ? DT_FOLD_EXTS : DT_FOLD_EXTU;
        struct dt_fold_case *fold = draft(round);
        const uint16_t unknown =
            dt_fold_append(fold, (struct dt_fold_op){DT_FOLD_ARGUMENT, .type = narrower});
        fold->ops[at] = (struct dt_fold_op){extension, .type = op->type, .operands = {unknown}};
        if (narrower.bits > 0) offer(round);

        fold = draft(round);
        return_only(fold, dt_fold_append(fold, (struct dt_fold_op){extension, .type = wider,
                                                                   .operands = {at}}));
        offer(round);

        if (form != DT_FOLD_FORM_BINARY && form != DT_FOLD_FORM_COMPARE) continue;
        offer_op(round, at,
                 dt_fold_pair(round->fold, is_signed ? DT_FOLD_MINS : DT_FOLD_MINU, 0,
                              op->operands[0], op->operands[1]));
    }
}

static void offer_plainer(struct round *round, uint16_t at) {
    const struct dt_fold_op *op = &round->fold->ops[at];
    for (unsigned flag = 1; flag <= op->flags; flag <<= 1) {
        if (!(op->flags & flag)) continue;
        draft(round)->ops[at].flags &= (uint8_t)~flag;
        offer(round);
    }
    if (dt_fold_is_extended(op)) {
        draft(round)->ops[at].code = op->code == DT_FOLD_ADDU_EXTENDED ? DT_FOLD_ADD : DT_FOLD_MUL;
        offer(round);
    }
    if (op->in_index_dialect) {
        draft(round)->ops[at].in_index_dialect = false;
        offer(round);
    }
}

/* After types have changed, makes each cast the one that its types need, or drops it. */
static void mend_casts(struct dt_fold_case *fold) {
    for (size_t at = 0; at < fold->count; at++) {
        struct dt_fold_op *op = &fold->ops[at];
        if (dt_fold_kinds[op->code].form != DT_FOLD_FORM_CAST) continue;
        const struct dt_fold_type from = fold->ops[op->operands[0]].type;
        if (dt_fold_type_equal(from, op->type))
            redirect(fold, (uint16_t)at, op->operands[0]);
        else if (op->code != DT_FOLD_BROADCAST)
            op->code = (uint8_t)dt_fold_cast_between(from, op->type, is_signed_cast(op));
        op->flags &= dt_fold_kinds[op->code].flags;
    }
}

enum { FLAGS = 1 << 0, DIALECT = 1 << 1, LANES = 1 << 2, ALL_ORNAMENTS = 7 };

static void offer_without(struct round *round, unsigned ornaments) {
    struct dt_fold_case *fold = draft(round);
    for (size_t at = 0; at < fold->count; at++) {
        if (ornaments & FLAGS) fold->ops[at].flags = 0;
        if (ornaments & DIALECT) fold->ops[at].in_index_dialect = false;
        if (ornaments & LANES) fold->ops[at].type.lanes = 0;
    }
    if (ornaments & LANES) mend_casts(fold);
    offer(round);
}

/* How a constant follows its type to another width. */
enum carrying { KEEP_VALUE, KEEP_TOP_BITS, KEEP_LANDMARK, CARRYING_COUNT };

static uint64_t carried(uint64_t bits, unsigned from, unsigned to, enum carrying carrying) {
    enum { NEAR = 2 };
    const uint64_t value = (uint64_t)dt_fold_signed(bits, from);
    if (carrying == KEEP_TOP_BITS && value + NEAR > NEAR + NEAR)
        return bits << (64 - from) >> (64 - to);
    if (carrying != KEEP_LANDMARK) return value;
    const uint64_t past_limit = bits - (UINT64_C(1) << (from - 1));
    if (past_limit + 1 <= NEAR) return (UINT64_C(1) << (to - 1)) + past_limit;
    return bits == from - 1 ? to - 1 : value;
}

static void offer_retyped(struct round *round, struct dt_fold_type from, struct dt_fold_type to,
                          enum carrying carrying) {
    struct dt_fold_case *fold = draft(round);
    for (size_t at = 0; at < fold->count; at++) {
        struct dt_fold_op *op = &fold->ops[at];
        if (op->type.bits != from.bits || op->type.is_index != from.is_index) continue;
        op->type = (struct dt_fold_type){to.bits, to.is_index, op->type.lanes};
        if (op->code == DT_FOLD_CONSTANT)
            *op = dt_fold_constant(op->type, carried(op->constant, from.bits, to.bits, carrying));
    }
    for (size_t at = 0; at < fold->count && from.is_index; at++)
        fold->ops[at].in_index_dialect = false;
    mend_casts(fold);
    offer(round);
}

static void offer_types(struct round *round) {
    dt_uwide seen = 0; /* bit 0 for index, bit w for the width w */
    for (size_t at = 0; at < round->fold->count; at++) {
        const struct dt_fold_type from = round->fold->ops[at].type;
        const dt_uwide bit = (dt_uwide)1 << (from.is_index ? 0 : from.bits);
        for (unsigned bits = 8; bits <= 64 && !(seen & bit); bits *= 2)
            for (enum carrying carrying = 0; carrying < CARRYING_COUNT; carrying++)
                offer_retyped(round, from, dt_fold_int(bits), carrying);
        seen |= bit;
    }
}

void dt_fold_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                      struct dt_candidates *candidates) {
    const struct dt_fold_case *fold = (const struct dt_fold_case *)any;
    struct round round = {fold, scope, candidates, .is_taken = dt_fold_is_taken(fold, scope)};
    const size_t first_length = dt_fold_pass_length(fold->passes);
    if (scope->pipeline == NULL && fold->passes[first_length] != '\0')
        offer_shorter_pipelines(&round, first_length);
    dt_fold_find_extremes(fold, round.extremes);
    offer_results(&round);
    for (unsigned ornaments = ALL_ORNAMENTS; ornaments > 0; ornaments--)
        offer_without(&round, ornaments);
    offer_types(&round);
    for (uint16_t at = (uint16_t)fold->count; at-- > 0;) {
        offer_bypasses(&round, at, at, 2);
        if (fold->ops[at].code != DT_FOLD_ARGUMENT) offer_leaves(&round, at);
        offer_stand_ins(&round, at);
        offer_plainer(&round, at);
    }
}
