/* The edits that take away loops, branches and calls. */
#include "fuzz/ir/reduce/edit.h"

#include "ir/edit.h"
#include "ir/functions.h"

static void put_in_place_of(const struct dt_ir_edit *edit, const struct dt_ir_block *body) {
    struct dt_ir_op *op = edit->op;
    for (size_t i = 0; i < op->results.count; i++)
        dt_ir_replace_uses(edit->module, &op->results.at[i], body->last->operands.at[i]);
    while (body->first != body->last)
        dt_ir_move_before(body->first, op);
    dt_ir_erase(op);
}

/* A region's operations take its holder's place, as for one turn of a loop or one arm of a branch.
 * Carried values come last among both the operands and the arguments. */
enum dt_edit_outcome dt_hoist_region(struct dt_ir_edit *edit) {
    struct dt_ir_op *op = edit->op;
    if (edit->choice == op->regions.count) return DT_NO_MORE;
    const struct dt_ir_block *body = dt_ir_entry(op, edit->choice);
    if (!body || !body->last || op->regions.at[edit->choice].blocks.count > 1 ||
        body->last->operands.count != op->results.count)
        return DT_NOT_THIS_WAY;
    for (size_t i = 0; i < body->arguments.count; i++) {
        const struct dt_ir_value *argument = &body->arguments.at[i];
        const size_t from_end = body->arguments.count - i;
        const size_t place = from_end <= op->results.count ? op->operands.count - from_end : i;
        const struct dt_ir_value *value =
            place < op->operands.count && op->operands.at[place]->type == argument->type
                ? op->operands.at[place]
                : dt_constant_before(op, argument->type, 0);
        if (!value) return DT_NOT_THIS_WAY;
        dt_ir_replace_uses(edit->module, argument, value);
    }
    put_in_place_of(edit, body);
    return DT_EDITED;
}

/* Puts the successor's operations in place of the branch. False if it has been there already. */
static bool join_successor(const struct dt_ir_edit *edit, struct dt_ir_op **branch, size_t place) {
    struct dt_ir_op *op = *branch;
    struct dt_ir_block *target = (struct dt_ir_block *)op->successors.at[place].block;
    const size_t passed = target->arguments.count;
    if (!target->first || target == op->block ||
        op->operands.count < passed + (op->successors.count - 1))
        return false;
    const size_t first = place + 1 == op->successors.count ? op->operands.count - passed : 1;
    for (size_t i = 0; i < passed; i++)
        dt_ir_replace_uses(edit->module, &target->arguments.at[i], op->operands.at[first + i]);
    for (; target->first; dt_ir_move_before(*branch, op))
        *branch = target->first;
    dt_ir_erase(op);
    return true;
}

/* A function of several blocks becomes the path that always takes the first way, or the last. */
enum dt_edit_outcome dt_take_one_path(struct dt_ir_edit *edit) {
    struct dt_ir_op *op = edit->op;
    if (op->block != dt_edited_entry(edit) || op->successors.count == 0 || edit->choice == 2)
        return DT_NO_MORE;
    while (op->successors.count > 0)
        if (op->successors.count > 2 ||
            !join_successor(edit, &op, edit->choice * (op->successors.count - 1)))
            return DT_NOT_THIS_WAY;
    edit->function->regions.at[0].blocks.count = 1;
    return DT_EDITED;
}

static void note_symbol(const struct dt_ir_op *symbol, void *callee) {
    *(const struct dt_ir_op **)callee = symbol;
}

/* The callee's operations take the call's place. The tool turns it down if another call is left. */
enum dt_edit_outcome dt_inline_call(struct dt_ir_edit *edit) {
    struct dt_ir_op *op = edit->op, *callee = NULL;
    if (edit->choice > 0 || !dt_ir_attribute(op, "callee")) return DT_NO_MORE;
    dt_ir_visit_references(op, note_symbol, (void *)&callee);
    const struct dt_ir_block *body =
        callee && !dt_is_inside(op, callee) && callee != edit->function ? dt_ir_body(callee) : NULL;
    if (!body || !body->last || body->arguments.count != op->operands.count ||
        body->last->operands.count != op->results.count)
        return DT_NO_MORE;
    for (size_t i = 0; i < op->operands.count; i++)
        dt_ir_replace_uses(edit->module, &body->arguments.at[i], op->operands.at[i]);
    put_in_place_of(edit, body);
    dt_ir_erase(callee);
    return DT_EDITED;
}

/* What a loop carries or a branch yields: its uses get the initial value, if there is one. */
enum dt_edit_outcome dt_drop_result(struct dt_ir_edit *edit) {
    struct dt_ir_op *op = edit->op;
    const size_t place = edit->choice, from_end = op->results.count - place;
    if (op->regions.count == 0 || place == op->results.count) return DT_NO_MORE;
    const struct dt_ir_block *first = dt_ir_entry(op, 0);
    const bool is_carried = first && first->arguments.count >= op->results.count &&
                            op->operands.count >= op->results.count;
    const struct dt_ir_value *initial =
        is_carried ? op->operands.at[op->operands.count - from_end] : NULL;
    if (initial) dt_ir_replace_uses(edit->module, &op->results.at[place], initial);
    if (dt_ir_use_count(edit->module, &op->results.at[place]) > 0) return DT_NOT_THIS_WAY;
    for (size_t r = 0; r < op->regions.count; r++) {
        struct dt_ir_block *body = (struct dt_ir_block *)dt_ir_entry(op, r);
        if (!body || !body->last || body->last->operands.count < from_end ||
            (initial && body->arguments.count < from_end))
            return DT_NOT_THIS_WAY;
        dt_ir_erase_operand((struct dt_ir_op *)body->last, body->last->operands.count - from_end);
        if (!initial) continue;
        dt_ir_replace_uses(edit->module, &body->arguments.at[body->arguments.count - from_end],
                           initial);
        dt_ir_erase_argument(body, body->arguments.count - from_end);
    }
    if (initial) dt_ir_erase_operand(op, op->operands.count - from_end);
    dt_ir_erase_result(op, place);
    return DT_EDITED;
}
