#include "fuzz/ir/reduce/edit.h"

#include "core/words.h"
#include "ir/attributes.h"
#include "ir/edit.h"
#include "ir/functions.h"
#include "ir/print.h"

#include <string.h>

/* Every candidate is a copy of the module, so a large one gets only the edits that cut most. */
enum { MOST_COPIED_OPERATIONS = 40000, VALUE_WEIGHT = 256, DIGIT_WEIGHT = 8 };

static bool is_terminator(const struct dt_ir_op *op) {
    return !op->next && op->results.count == 0;
}

static bool is_constant(const struct dt_ir_op *op) {
    return op && op->operands.count == 0 && strstr(op->name, "constant");
}

static bool is_arithmetic(const struct dt_ir_op *op) {
    return dt_starts_with(op->name, "arith.") || dt_starts_with(op->name, "math.") ||
           dt_starts_with(op->name, "index.");
}

/* ---- Standing in for a value ---- */

const struct dt_ir_value *dt_constant_before(struct dt_ir_op *next, const struct dt_ir_type *type,
                                             int number) {
    if (type->container > DT_IR_TENSOR || type->scalar != DT_IR_NUMBER || type->is_unranked ||
        strchr(type->text, '?'))
        return NULL;
    struct dt_ir_op *constant = dt_ir_insert(next, "arith.constant", type);
    dt_ir_set_attribute(constant, "value",
                        dt_arena_printf(next->module->arena,
                                        type->item == type ? "%d%s : %s" : "dense<%d%s> : %s",
                                        number, dt_ir_holds_floats(type) ? ".0" : "", type->text));
    return constant->results.at;
}

static const struct dt_ir_value *new_argument(const struct dt_ir_edit *edit,
                                              const struct dt_ir_type *type) {
    const struct dt_reduction *reduction = edit->reduction;
    if (reduction->expose || reduction->arguments.are_given ||
        !dt_is_inside(edit->op, edit->function))
        return NULL;
    return dt_ir_add_argument(dt_edited_entry(edit), type);
}

/* What a cast and its reverse, or a reshape and its reverse, began with. */
static const struct dt_ir_value *ancestor_like(const struct dt_ir_op *op,
                                               const struct dt_ir_type *type) {
    enum { MOST_CASTS = 4 };
    for (int steps = 0; steps < MOST_CASTS && op && op->operands.count == 1; steps++) {
        if (op->operands.at[0]->type == type) return op->operands.at[0];
        op = op->operands.at[0]->op;
    }
    return NULL;
}

static const struct dt_ir_value *operand_like(const struct dt_ir_op *op,
                                              const struct dt_ir_type *type, size_t skipped) {
    const bool is_first = skipped == 0;
    for (size_t i = op->operands.count; i-- > 0;)
        if (op->operands.at[i]->type == type && skipped-- == 0) return op->operands.at[i];
    return is_first ? ancestor_like(op, type) : NULL;
}

enum { BY_ARGUMENT, BY_ZERO, BY_ONE, BY_OPERAND, STAND_IN_COUNT = BY_OPERAND + 3 };

static bool replace_results(const struct dt_ir_edit *edit, struct dt_ir_op *op, size_t way) {
    for (size_t i = 0; i < op->results.count; i++) {
        const struct dt_ir_value *result = &op->results.at[i];
        if (dt_ir_use_count(edit->module, result) == 0) continue;
        const struct dt_ir_value *other = way == BY_ARGUMENT ? new_argument(edit, result->type)
                                          : way >= BY_OPERAND
                                              ? operand_like(op, result->type, way - BY_OPERAND)
                                              : dt_constant_before(op, result->type, way == BY_ONE);
        if (!other) return false;
        dt_ir_replace_uses(edit->module, result, other);
    }
    dt_ir_erase(op);
    return true;
}

/* ---- The edits ---- */

static enum dt_edit_outcome replace(struct dt_ir_edit *edit) {
    if (is_terminator(edit->op) ||
        edit->choice == (edit->op->results.count > 0 ? STAND_IN_COUNT : 1))
        return DT_NO_MORE;
    return replace_results(edit, edit->op, edit->choice) ? DT_EDITED : DT_NOT_THIS_WAY;
}

/* From a block's first operation: one of its halves, quarters and so on. */
static enum dt_edit_outcome cut_stretch(struct dt_ir_edit *edit) {
    size_t length = 0, parts = 2, part = edit->choice;
    for (const struct dt_ir_op *op = edit->op; op->next; op = op->next)
        length++;
    for (; part >= parts; parts *= 2)
        part -= parts;
    if (edit->op != edit->op->block->first || length < 3 * parts || parts > 16) return DT_NO_MORE;
    struct dt_ir_op *op = edit->op;
    for (size_t i = 0; i < length * (part + 1) / parts; i++) {
        struct dt_ir_op *next = op->next;
        if (i >= length * part / parts && !is_constant(op))
            (void)(replace_results(edit, op, BY_OPERAND) ||
                   replace_results(edit, op, BY_ARGUMENT) || replace_results(edit, op, BY_ONE));
        op = next;
    }
    return DT_EDITED;
}

static struct dt_ir_op *only_return(const struct dt_ir_edit *edit) {
    const struct dt_ir_block *body = dt_ir_body(edit->function);
    return body && !edit->reduction->expose ? (struct dt_ir_op *)body->last : NULL;
}

/* The function ends here, and gives one of this operation's results. */
static enum dt_edit_outcome return_early(struct dt_ir_edit *edit) {
    struct dt_ir_op *end = only_return(edit), *op = edit->op;
    if (!end || op->block != end->block || is_constant(op) || edit->choice == op->results.count)
        return DT_NO_MORE;
    dt_ir_set_operands(end, (const struct dt_ir_value *[]){&op->results.at[edit->choice]}, 1);
    op->next = end;
    return DT_EDITED;
}

static enum dt_edit_outcome expose_early(struct dt_ir_edit *edit) {
    const struct dt_reduction *reduction = edit->reduction;
    struct dt_ir_op *op = edit->op;
    if (!reduction->expose || reduction->arguments.are_given ||
        op->block != dt_ir_body(edit->function) || edit->choice == op->results.count)
        return DT_NO_MORE;
    op->next = (struct dt_ir_op *)op->block->last;
    return reduction->expose(&op->results.at[edit->choice], op->next) ? DT_EDITED : DT_NOT_THIS_WAY;
}

/* Only this operation is left, with what computes its operands; or what comes before it too. */
static enum dt_edit_outcome isolate(struct dt_ir_edit *edit) {
    struct dt_ir_op *end = only_return(edit), *op = edit->op;
    if (!end || op->block != end->block || op == end || is_arithmetic(op) || edit->choice == 2)
        return DT_NO_MORE;
    dt_ir_set_operands(end, (const struct dt_ir_value *[]){op->results.at}, op->results.count > 0);
    op->next = end;
    for (struct dt_ir_op *earlier = op->block->first, *next; edit->choice == 0 && earlier != op;
         earlier = next) {
        next = earlier->next;
        if (earlier->results.count == 0) dt_ir_erase(earlier);
    }
    return DT_EDITED;
}

/* A round costs the tool's start, so all arithmetic goes at once: on data, and then on indices too.
 * Data still flows, through an operand. */
static enum dt_edit_outcome cut_arithmetic(struct dt_ir_edit *edit) {
    if (edit->op != dt_edited_entry(edit)->first || edit->choice == 2) return DT_NO_MORE;
    for (const struct dt_ir_op *op = edit->op, *next; op; op = next) {
        next = dt_ir_walk(op, edit->function);
        if (!is_arithmetic(op) || is_constant(op) || op->results.count != 1) continue;
        const bool is_index = op->results.at[0].type->element.format == DT_FORMAT_INDEX;
        if (is_index && edit->choice == 0) continue;
        const struct dt_ir_value *other = NULL;
        for (size_t i = op->operands.count; i-- > 0;)
            if (op->operands.at[i]->type == op->results.at[0].type &&
                !is_constant(op->operands.at[i]->op))
                other = op->operands.at[i];
        if (!other) other = new_argument(edit, op->results.at[0].type);
        if (!other) continue;
        dt_ir_replace_uses(edit->module, op->results.at, other);
        dt_ir_erase((struct dt_ir_op *)op);
    }
    return DT_EDITED;
}

static enum dt_edit_outcome return_less(struct dt_ir_edit *edit) {
    const struct dt_ir_op *end = only_return(edit);
    if (!end || edit->op != end || edit->choice == end->operands.count) return DT_NO_MORE;
    dt_ir_erase_operand(edit->op, edit->choice);
    return DT_EDITED;
}

static bool is_store(const struct dt_ir_op *op) {
    return dt_ir_is(op, "tt.store");
}

/* What returning early is to a function: a kernel keeps one of its stores. */
static enum dt_edit_outcome store_alone(struct dt_ir_edit *edit) {
    if (!is_store(edit->op) || edit->choice > 0) return DT_NO_MORE;
    enum dt_edit_outcome outcome = DT_NO_MORE;
    for (const struct dt_ir_op *op = edit->function, *next; op; op = next) {
        next = dt_ir_walk(op, edit->function);
        if (op == edit->op || !is_store(op)) continue;
        dt_ir_erase((struct dt_ir_op *)op);
        outcome = DT_EDITED;
    }
    return outcome;
}

/* Flags, hints and marks; and a mask, a filling or a token, where it is an operand that may be
 * absent. */
static enum dt_edit_outcome drop_detail(struct dt_ir_edit *edit) {
    struct dt_ir_op *op = edit->op;
    if (edit->choice > op->attributes.count) return DT_NO_MORE;
    if (edit->choice == op->attributes.count) {
        if (op->operands.count == 0 || op->regions.count > 0) return DT_NO_MORE;
        const struct dt_ir_type *last = op->operands.at[op->operands.count - 1]->type;
        const bool is_mask = op->operands.count > 2 && last->element.bits == 1;
        const bool is_after_address = dt_ir_is(op, "tt.load") && op->operands.count > 1;
        if (!is_mask && !is_after_address && !strstr(last->text, "token")) return DT_NO_MORE;
        dt_ir_erase_operand(op, op->operands.count - 1);
        return DT_EDITED;
    }
    const struct dt_ir_attribute *attribute = &op->attributes.at[edit->choice];
    const bool is_flag = strcmp(attribute->text, "unit") == 0 || strstr(attribute->name, "Flags") ||
                         strcmp(attribute->name, "fastmath") == 0;
    if ((!is_flag && !strchr(attribute->name, '.')) || dt_ir_has_word(attribute->text, "none"))
        return DT_NOT_THIS_WAY;
    dt_ir_set_attribute(op, attribute->name, NULL);
    return DT_EDITED;
}

static enum dt_edit_outcome lower_constant(struct dt_ir_edit *edit) {
    int64_t number;
    if (!dt_ir_is(edit->op, "arith.constant") || edit->choice == 3 ||
        dt_ir_holds_floats(edit->op->results.at[0].type) ||
        !dt_ir_int(dt_ir_attribute(edit->op, "value"), &number) || (number >= -2 && number <= 2))
        return DT_NO_MORE;
    number = edit->choice == 0   ? (number < 0 ? -1 : 2)
             : edit->choice == 1 ? number / 2
                                 : number / 16;
    dt_ir_set_attribute(edit->op, "value",
                        dt_arena_printf(edit->module->arena, "%" PRId64 " : %s", number,
                                        edit->op->results.at[0].type->text));
    return DT_EDITED;
}

/* ---- What an edit leaves unused ---- */

static size_t *count_uses(const struct dt_ir_module *module) {
    size_t *uses = DT_NEW(module->arena, size_t, module->value_count);
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
        for (size_t i = 0; i < op->operands.count; i++)
            uses[op->operands.at[i]->id]++;
    return uses;
}

static bool is_unused(const struct dt_ir_op *op, const size_t *uses) {
    for (size_t i = 0; i < op->results.count; i++)
        if (uses[op->results.at[i].id] > 0) return false;
    return op->results.count > 0;
}

/* What was unused before may be what the bug needs, and waits for an edit of its own. */
static void sweep(struct dt_ir_edit *edit, const size_t *uses_before, size_t count_before) {
    for (bool has_erased = true; has_erased;) {
        const size_t *uses = count_uses(edit->module);
        has_erased = false;
        for (const struct dt_ir_op *op = edit->module->first, *next; op; op = next) {
            next = dt_ir_walk(op, NULL);
            if (!is_unused(op, uses) || !op->next || dt_starts_with(op->name, "transform.") ||
                (op->results.at[0].id < count_before && is_unused(op, uses_before) &&
                 !is_constant(op)))
                continue;
            next = op->next;
            dt_ir_erase((struct dt_ir_op *)op);
            has_erased = true;
        }
    }
}

/* The other arguments keep their attributes, such as a kernel's hints. */
static void drop_argument_attributes(struct dt_ir_op *function, size_t place) {
    const struct dt_words *entries = dt_ir_op_list(function, "arg_attrs");
    struct dt_arena *arena = function->module->arena;
    const char *kept = "";
    for (size_t i = 0; entries && i < entries->count; i++)
        if (i != place)
            kept = dt_arena_printf(arena, "%s%s%s", kept, *kept ? ", " : "", entries->at[i]);
    if (entries)
        dt_ir_set_attribute(function, "arg_attrs",
                            *kept ? dt_arena_printf(arena, "[%s]", kept) : NULL);
}

static struct dt_arguments drop_unused_arguments(struct dt_ir_edit *edit) {
    struct dt_arguments kept = edit->reduction->arguments;
    struct dt_ir_block *entry = dt_edited_entry(edit);
    const size_t *uses = count_uses(edit->module);
    for (size_t i = 0; i < edit->function->attributes.count; i++)
        if (dt_starts_with(edit->function->attributes.at[i].name, "difftest.")) return kept;
    if (dt_ir_is(edit->function, "llvm.func") ||
        (kept.are_given && kept.count != entry->arguments.count))
        return kept;
    kept.at = dt_arena_copy(edit->reduction->arena, kept.at, kept.count * sizeof *kept.at);
    for (size_t i = entry->arguments.count; i-- > 0;) {
        if (uses[entry->arguments.at[i].id] > 0) continue;
        dt_ir_erase_argument(entry, i);
        drop_argument_attributes(edit->function, i);
        if (kept.are_given)
            memmove(&kept.at[i], &kept.at[i + 1], (--kept.count - i) * sizeof *kept.at);
    }
    return kept;
}

/* ---- Trying them ---- */

static size_t steps_to(const struct dt_ir_op *wanted) {
    size_t steps = 0;
    for (const struct dt_ir_op *op = wanted->module->first; op != wanted; op = dt_ir_walk(op, NULL))
        steps++;
    return steps;
}

static enum dt_edit_outcome try_edit(const struct dt_reduction *reduction,
                                     enum dt_edit_outcome (*apply)(struct dt_ir_edit *edit),
                                     size_t steps, size_t choice, struct dt_arena *scratch) {
    dt_arena_reset(scratch);
    struct dt_ir_module *module = dt_ir_clone(reduction->function->module, scratch);
    struct dt_ir_edit edit = {reduction, module, dt_ir_nth(module, steps_to(reduction->function)),
                              dt_ir_nth(module, steps), choice};
    const size_t *uses = count_uses(module), count = module->value_count;
    const enum dt_edit_outcome outcome = apply ? apply(&edit) : DT_EDITED;
    if (outcome != DT_EDITED) return outcome;
    sweep(&edit, uses, count);
    const struct dt_arguments arguments = drop_unused_arguments(&edit);
    dt_ir_retype_function(edit.function);
    reduction->offer(dt_ir_print(module, reduction->arena), arguments, reduction->context);
    return outcome;
}

static bool is_in_function(const struct dt_ir_op *op) {
    while ((op = dt_ir_parent(op)))
        if (dt_ir_attribute(op, "function_type")) return true;
    return false;
}

void dt_reduce(const struct dt_reduction *reduction) {
    static enum dt_edit_outcome (*const edits[])(struct dt_ir_edit * edit) = {
        store_alone,    cut_arithmetic, isolate,         cut_stretch,      return_less,
        return_early,   expose_early,   dt_hoist_region, dt_take_one_path, dt_inline_call,
        dt_drop_result, replace,        drop_detail,     lower_constant};
    const struct dt_ir_module *module = reduction->function->module;
    struct dt_arena scratch = {0};
    const struct dt_ir_module *slice = dt_ir_slice(reduction->function, &scratch);
    reduction->offer(dt_ir_print(slice, reduction->arena), reduction->arguments,
                     reduction->context);
    size_t copies = 4 * slice->value_count < module->value_count && module->value_count > 400
                        ? 0
                        : MOST_COPIED_OPERATIONS / (module->value_count + 1) + 40;
    if (copies > 0) try_edit(reduction, NULL, 0, 0, &scratch);
    for (size_t kind = 0; kind < DT_COUNT(edits); kind++) {
        size_t steps = 0;
        for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL), steps++) {
            if (!is_in_function(op)) continue;
            enum dt_edit_outcome outcome = DT_NOT_THIS_WAY;
            for (size_t choice = 0; copies > 0 && outcome != DT_NO_MORE; choice++) {
                outcome = try_edit(reduction, edits[kind], steps, choice, &scratch);
                copies -= outcome == DT_EDITED;
            }
        }
    }
    dt_arena_free(&scratch);
}

uint64_t dt_ir_weight(const char *text) {
    uint64_t weight = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '%') {
            at += strspn(at + 1, "0123456789");
            weight += VALUE_WEIGHT;
            continue;
        }
        weight += *at == '\n'                ? DT_LINE_WEIGHT
                  : *at >= '2' && *at <= '9' ? DIGIT_WEIGHT + (uint64_t)(*at - '0')
                                             : DIGIT_WEIGHT;
    }
    /* A constant is less to read than what it stands for. */
    for (const char *at = text; (at = strstr(at, "arith.constant")); at++)
        weight -= DT_MIN(weight, (uint64_t)DT_LINE_WEIGHT / 2);
    return weight;
}
