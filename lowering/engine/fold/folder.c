#include "lowering/engine/fold/folder.h"

#include "lowering/engine/fold/arithmetic.h"
#include "lowering/engine/fold/identities.h"
#include "lowering/engine/fold/ranges.h"

static dt_value add_node(struct dt_folder *folder, struct dt_node node) {
    *DT_APPEND(folder->arena, folder->nodes.at, folder->nodes.count) = node;
    return (dt_value)folder->nodes.count - 1;
}

dt_value dt_fold_append(struct dt_folder *folder, struct dt_fold_op op) {
    struct dt_node node = {op, dt_fold_range_of(folder, &op), .term_size = 1, .term_depth = 1};
    if (op.code >= DT_FOLD_TERM_ADD) {
        const struct dt_node *left = dt_node_of(folder, op.operands[0]);
        const struct dt_node *right = dt_node_of(folder, op.operands[1]);
        node.term_size += DT_MIN(left->term_size + right->term_size, DT_FOLD_MAX_AFFINE_TERMS);
        node.term_depth += DT_MAX(left->term_depth, right->term_depth);
    }
    return add_node(folder, node);
}

dt_value dt_emit_constant(struct dt_folder *folder, struct dt_fold_type type, int64_t number) {
    const struct dt_fold_op op = {DT_FOLD_CONSTANT, .type = type,
                                  .constant = dt_as_unsigned(number, type.bits)};
    return add_node(folder, (struct dt_node){op, .range = {number, number}});
}

static bool cast_constant(const struct dt_fold_rules *rules, const struct dt_fold_op *op,
                          unsigned from_bits, int64_t *number) {
    const unsigned to_bits = op->type.bits;
    const struct dt_exact exact = {*number, dt_as_unsigned(*number, from_bits)};
    if (dt_flags_that_hold(op->flags, exact, to_bits) != op->flags) return false;
    if (to_bits < from_bits)
        *number = rules->truncate(*number, to_bits);
    else if (to_bits > from_bits && (op->code == DT_FOLD_EXTU || op->code == DT_FOLD_INDEX_CASTU))
        *number = rules->zero_extend(*number, from_bits);
    return true;
}

static dt_value fold_constants(struct dt_folder *folder, const struct dt_fold_op *op) {
    const enum dt_fold_form form = dt_fold_kinds[op->code].form;
    if (!dt_is_constant(folder, op->operands[0])) return DT_NO_VALUE;
    const unsigned bits = dt_node_of(folder, op->operands[0])->op.type.bits;
    int64_t number = dt_number_of(folder, op->operands[0]);
    if (form == DT_FOLD_FORM_SELECT) return op->operands[number != 0 ? 1 : 2];
    const bool folds =
        form == DT_FOLD_FORM_CAST
            ? cast_constant(folder->rules, op, bits, &number)
            : dt_is_constant(folder, op->operands[1]) &&
                  folder->rules->evaluate(op, bits, number, dt_number_of(folder, op->operands[1]),
                                          &number);
    return folds ? dt_emit_constant(folder, op->type, number) : DT_NO_VALUE;
}

dt_value dt_fold_emit(struct dt_folder *folder, struct dt_fold_op op) {
    dt_value value = fold_constants(folder, &op);
    if (value != DT_NO_VALUE) return value;
    dt_fold_move_constant_right(folder, &op);
    value = dt_fold_by_identity(folder, &op);
    if (value == DT_NO_VALUE) value = dt_fold_by_range(folder, &op);
    if (value != DT_NO_VALUE) return value;
    if (op.code == DT_FOLD_FLOORDIVS)
        return folder->rules->expand_floor_division(folder, op.operands[0], op.operands[1]);
    return dt_fold_append(folder, op);
}

static struct dt_fold_op op_on(const struct dt_folder *folder, enum dt_fold_code code,
                               dt_value left, dt_value right) {
    return (struct dt_fold_op){(uint8_t)code, .type = dt_node_of(folder, left)->op.type,
                               .operands = {(uint16_t)left, (uint16_t)right}};
}

dt_value dt_emit_binary(struct dt_folder *folder, enum dt_fold_code code, dt_value left,
                        dt_value right) {
    return dt_fold_emit(folder, op_on(folder, code, left, right));
}

dt_value dt_emit_compare(struct dt_folder *folder, enum dt_fold_predicate predicate, dt_value left,
                         dt_value right) {
    struct dt_fold_op op = op_on(folder, DT_FOLD_CMP, left, right);
    op.predicate = (uint8_t)predicate;
    op.type = (struct dt_fold_type){.bits = 1, .lanes = op.type.lanes};
    return dt_fold_emit(folder, op);
}

dt_value dt_emit_select(struct dt_folder *folder, dt_value condition, dt_value chosen,
                        dt_value otherwise) {
    struct dt_fold_op op = op_on(folder, DT_FOLD_SELECT, condition, chosen);
    op.operands[2] = (uint16_t)otherwise;
    op.type = dt_node_of(folder, chosen)->op.type;
    return dt_fold_emit(folder, op);
}

dt_value dt_emit_cast(struct dt_folder *folder, enum dt_fold_code code, dt_value value,
                      unsigned to_bits) {
    struct dt_fold_op op = op_on(folder, code, value, 0);
    op.type.bits = (uint8_t)to_bits;
    return dt_fold_emit(folder, op);
}
