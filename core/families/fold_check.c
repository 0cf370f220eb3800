/* The type checker of fold functions. */
#include "core/families/fold.h"

/* An affine term, written out as a tree. */
struct term_shape {
    uint16_t size;
    uint8_t depth;
    bool has_dim;
};

static bool is_type(struct dt_fold_type type) {
    return type.bits >= 1 && type.bits <= 64 && (!type.is_index || type.bits == 64) &&
           type.lanes <= DT_FOLD_MAX_LANES;
}

static bool is_index_scalar(struct dt_fold_type type) {
    return dt_fold_type_equal(type, dt_fold_index());
}

static struct dt_fold_type truth_of(struct dt_fold_type type) {
    return (struct dt_fold_type){.bits = 1, .lanes = type.lanes};
}

/* Each *_flaw says what is wrong with an operation, or gives NULL. */

static const char *cast_flaw(enum dt_fold_code code, struct dt_fold_type from,
                             struct dt_fold_type to) {
    if (code == DT_FOLD_BROADCAST) {
        const bool same_element = from.bits == to.bits && from.is_index == to.is_index;
        return same_element && from.lanes == 0 && to.lanes != 0
                   ? NULL
                   : "must make a vector of its scalar operand";
    }
    if (from.lanes != to.lanes) return "must keep the number of lanes";
    if (code == DT_FOLD_INDEX_CASTS || code == DT_FOLD_INDEX_CASTU)
        return from.is_index != to.is_index ? NULL : "needs index on exactly one side";
    if (from.is_index || to.is_index) return "does not work on index";
    if (code == DT_FOLD_BITCAST) return from.bits == to.bits ? NULL : "must keep the width";
    if (code == DT_FOLD_TRUNC) return to.bits < from.bits ? NULL : "must narrow";
    return to.bits > from.bits ? NULL : "must widen";
}

static const char *type_flaw(const struct dt_fold_op *ops, const struct dt_fold_op *op) {
    const struct dt_fold_kind *kind = &dt_fold_kinds[op->code];
    struct dt_fold_type in[3] = {{0}};
    for (size_t i = 0; i < kind->operand_count; i++)
        in[i] = ops[op->operands[i]].type;
    switch (kind->form) {
    case DT_FOLD_FORM_LEAF:
        return op->constant >> (op->type.bits - 1) <= 1 ? NULL : "has a value past its width";
    case DT_FOLD_FORM_BINARY:
        return dt_fold_type_equal(in[0], op->type) && dt_fold_type_equal(in[1], op->type)
                   ? NULL
                   : "needs operands of its own type";
    case DT_FOLD_FORM_COMPARE:
        if (op->predicate >= DT_FOLD_PREDICATE_COUNT) return "has an unknown predicate";
        if (!dt_fold_type_equal(in[0], in[1])) return "needs operands of one type";
        return dt_fold_type_equal(op->type, truth_of(in[0])) ? NULL : "must give an i1 a lane";
    case DT_FOLD_FORM_SELECT:
        if (in[0].bits != 1 || (in[0].lanes != 0 && in[0].lanes != op->type.lanes))
            return "needs one i1, or an i1 a lane, as its condition";
        return dt_fold_type_equal(in[1], op->type) && dt_fold_type_equal(in[2], op->type)
                   ? NULL
                   : "needs arms of its own type";
    case DT_FOLD_FORM_SECOND: {
        const struct dt_fold_op *first = &ops[op->operands[0]];
        if (!dt_fold_is_extended(first)) return "needs an *_extended operation";
        const bool is_carry = first->code == DT_FOLD_ADDU_EXTENDED;
        return dt_fold_type_equal(op->type, is_carry ? truth_of(in[0]) : in[0])
                   ? NULL
                   : "has the wrong type";
    }
    case DT_FOLD_FORM_CAST: return cast_flaw(op->code, in[0], op->type);
    case DT_FOLD_FORM_AFFINE:
        return is_index_scalar(op->type) && (kind->operand_count == 0 || is_index_scalar(in[0]))
                   ? NULL
                   : "works on index only";
    }
    return NULL;
}

static const char *index_dialect_flaw(const struct dt_fold_op *ops, const struct dt_fold_op *op) {
    if (op->type.lanes != 0) return "does not work on vectors";
    if (dt_fold_kinds[op->code].form == DT_FOLD_FORM_CAST) return NULL;
    if (op->code == DT_FOLD_CONSTANT)
        return op->type.is_index || op->type.bits == 1 ? NULL : "must be an index or an i1";
    return ops[op->operands[0]].type.is_index ? NULL : "works on index only";
}

static const char *operand_flaw(const struct dt_fold_op *ops, size_t at) {
    const struct dt_fold_op *op = &ops[at];
    const bool takes_terms = op->code == DT_FOLD_APPLY || op->code >= DT_FOLD_TERM_ADD;
    for (size_t i = 0; i < dt_fold_kinds[op->code].operand_count; i++) {
        if (op->operands[i] >= at) return "uses a value before it is made";
        if (dt_fold_is_term(&ops[op->operands[i]]) != takes_terms)
            return "mixes values and affine terms";
    }
    return NULL;
}

static const char too_long[] = "makes too long an affine expression";
static const char too_deep[] = "makes too deep an affine expression";

static const char *term_flaw(const struct dt_fold_op *op, size_t at, struct term_shape *shapes) {
    if (op->code < DT_FOLD_TERM_ADD) {
        shapes[at] = (struct term_shape){1, 1, op->code == DT_FOLD_TERM_DIM};
        return NULL;
    }
    const struct term_shape left = shapes[op->operands[0]], right = shapes[op->operands[1]];
    shapes[at] = (struct term_shape){(uint16_t)(left.size + right.size + 1),
                                     (uint8_t)(DT_MAX(left.depth, right.depth) + 1),
                                     left.has_dim || right.has_dim};
    if (shapes[at].size > DT_FOLD_MAX_AFFINE_TERMS) return too_long;
    if (shapes[at].depth > DT_FOLD_MAX_AFFINE_DEPTH) return too_deep;
    if (op->code == DT_FOLD_TERM_MUL && left.has_dim && right.has_dim)
        return "has a dimension on both sides";
    return op->code > DT_FOLD_TERM_MUL && right.has_dim ? "divides by a dimension" : NULL;
}

static const char *op_flaw(const struct dt_fold_op *ops, size_t at, struct term_shape *shapes) {
    const struct dt_fold_op *op = &ops[at];
    if (!is_type(op->type)) return "has no valid type";
    if (op->flags & ~(op->in_index_dialect ? 0 : dt_fold_kinds[op->code].flags))
        return "has a flag that it does not take";
    if (op->code == DT_FOLD_ARGUMENT && at > 0 && ops[at - 1].code != DT_FOLD_ARGUMENT)
        return "must come before every operation";
    const char *flaw = operand_flaw(ops, at);
    if (flaw == NULL) flaw = type_flaw(ops, op);
    if (flaw == NULL && op->in_index_dialect) flaw = index_dialect_flaw(ops, op);
    if (flaw == NULL && dt_fold_is_term(op)) flaw = term_flaw(op, at, shapes);
    return flaw;
}

bool dt_fold_check(const struct dt_fold_function *function, struct dt_error *error) {
    struct term_shape shapes[DT_FOLD_MAX_PROGRAM_OPS];
    if (function->count > DT_FOLD_MAX_PROGRAM_OPS)
        return DT_FAIL_LIMIT(error, "more than %d operations", DT_FOLD_MAX_PROGRAM_OPS);
    if (dt_fold_argument_count(function) > DT_FOLD_MAX_ARGUMENTS)
        return DT_FAIL(error, "more than %d arguments", DT_FOLD_MAX_ARGUMENTS);
    for (size_t at = 0; at < function->count; at++) {
        const struct dt_fold_op *op = &function->ops[at];
        if (op->code >= DT_FOLD_CODE_COUNT || dt_fold_op_name(op) == NULL)
            return DT_FAIL(error, "operation %zu is unknown", at);
        const char *flaw = op_flaw(function->ops, at, shapes);
        if (flaw == NULL) continue;
        dt_error_set(error, "\"%s\" %s", dt_fold_op_name(op), flaw);
        error->is_past_limit = flaw == too_long || flaw == too_deep;
        return false;
    }
    if (function->result_count == 0) return DT_FAIL(error, "the function has no result");
    for (size_t i = 0; i < function->result_count; i++) {
        const size_t at = function->results[i];
        if (at >= function->count || dt_fold_is_term(&function->ops[at]))
            return DT_FAIL(error, "result %zu is no value", i);
    }
    return true;
}
