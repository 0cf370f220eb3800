/* Constants, and which values an operation is given. */
#include "core/draft.h"
#include "fuzz/ir/mutate/mutation.h"
#include "ir/functions.h"
#include "ir/scan.h"

enum { MOST_LISTED = 256 };

/* ---- Literals ---- */

int64_t dt_number_near(struct dt_mutator *m, int64_t old) {
    static const int64_t small[] = {0, 1, 2, 3, -1, 4, 5, 7, 8, -2, -3, 16};
    if (old > INT32_MAX || old < INT32_MIN || dt_chance(m->choices, 1, 2))
        return DT_PICK(m->choices, small);
    const int64_t near[] = {old + 1, old - 1, old + 2, old - 2, old * 2, old / 2, -old};
    return DT_PICK(m->choices, near);
}

static const char *integer_text(struct dt_mutator *m, struct dt_type element, bool is_unsigned,
                                uint64_t bits) {
    const unsigned unused = 64 - DT_MIN((unsigned)element.bits, 64U);
    if (element.bits == 1) return bits & 1 ? "true" : "false";
    return is_unsigned ? dt_arena_printf(m->arena, "%" PRIu64, bits << unused >> unused)
                       : dt_arena_printf(m->arena, "%" PRId64, (int64_t)(bits << unused) >> unused);
}

static const char *float_literal(struct dt_mutator *m, const struct dt_ir_type *type) {
    static const char *const plain[] = {"0.0", "1.0",  "-0.0", "-1.0", "2.0",    "0.5",
                                        "3.0", "-2.5", "1.5",  "-0.5", "1.0e-3", "100.0"};
    static const struct {
        const char *type, *literals[4]; /* both infinities, a NaN, the least above 0 */
    } special[] = {
        {"f16", {"0x7C00", "0xFC00", "0x7E00", "0x0001"}},
        {"bf16", {"0x7F80", "0xFF80", "0x7FC0", "0x0001"}},
        {"f32", {"0x7F800000", "0xFF800000", "0x7FC00000", "0x00000001"}},
        {"f64", {"0x7FF0000000000000", "0xFFF0000000000000", "0x7FF8000000000000", "0x1"}}};
    for (size_t i = 0; i < DT_COUNT(special); i++)
        if (strcmp(special[i].type, type->item->text) == 0 && dt_chance(m->choices, 1, 4))
            return DT_PICK(m->choices, special[i].literals);
    return DT_PICK(m->choices, plain);
}

/* An index is mostly a bound or a subscript, where a huge number only makes the run undefined. */
static const char *literal_near(struct dt_mutator *m, const struct dt_ir_type *type,
                                const char *old) {
    if (dt_ir_holds_floats(type)) return float_literal(m, type);
    if (type->element.bits == 1) return strcmp(old, "true") == 0 ? "false" : "true";
    dt_wide number = 0;
    dt_scan_number(&old, &number);
    const bool is_address = m->is_kernel || type->element.format == DT_FORMAT_INDEX;
    uint64_t bits = (uint64_t)dt_number_near(m, (int64_t)number);
    if (dt_chance(m->choices, 1, is_address ? 12 : 3)) {
        const unsigned width = DT_MIN((unsigned)type->element.bits, 64U);
        const uint64_t sign = UINT64_C(1) << (width - 1);
        const uint64_t power = UINT64_C(1) << dt_draw(m->choices, width);
        const uint64_t edges[] = {sign,      sign - 1, sign + 1,  width,
                                  width - 1, power,    power - 1, -power};
        bits = DT_PICK(m->choices, edges);
    }
    return integer_text(m, type->element, type->sign == DT_IR_UNSIGNED, bits);
}

struct dt_words dt_literals_of(const char *value, struct dt_arena *arena) {
    struct dt_words literals = {0};
    const char *at = value ? value : "";
    dt_scan_take(&at, "dense<");
    for (size_t length; (length = strcspn(at += strspn(at, "[], "), "[], >:")) > 0; at += length) {
        if (!strchr("-0123456789tf", *at)) return (struct dt_words){0};
        *DT_APPEND(arena, literals.at, literals.count) = dt_arena_text(arena, at, length);
    }
    return literals;
}

static const char *fitted(struct dt_mutator *m, const struct dt_ir_type *type,
                          const char *literal) {
    dt_wide number = 0;
    const char *at = literal;
    if (dt_ir_holds_floats(type))
        return !dt_starts_with(literal, "0x") || (strlen(literal) - 2) * 4 <= type->element.bits
                   ? literal
                   : float_literal(m, type);
    return dt_scan_number(&at, &number)
               ? integer_text(m, type->element, type->sign == DT_IR_UNSIGNED, (uint64_t)number)
               : literal;
}

static void put_list(struct dt_mutator *m, const struct dt_ir_type *type, size_t dimension,
                     struct dt_words literals, size_t *next, FILE *out) {
    if (dimension == type->shape.count) {
        fputs(fitted(m, type, literals.at[(*next)++ % literals.count]), out);
        return;
    }
    for (int64_t i = 0; i < type->shape.at[dimension]; i++) {
        fputs(i == 0 ? "[" : ", ", out);
        put_list(m, type, dimension + 1, literals, next, out);
    }
    fputc(']', out);
}

static bool is_static(const struct dt_ir_type *type) {
    for (size_t d = 0; d < type->shape.count; d++)
        if (type->shape.at[d] <= 0) return false;
    return !type->is_unranked;
}

static size_t listed_count(const struct dt_ir_type *type) {
    return is_static(type) && !type->scalable && dt_ints_product(&type->shape) <= MOST_LISTED
               ? (size_t)dt_ints_product(&type->shape)
               : 1;
}

const char *dt_constant_text(struct dt_mutator *m, const struct dt_ir_type *type,
                             struct dt_words literals) {
    const char *text = fitted(m, type, literals.at[0]);
    if (type->container == DT_IR_SCALAR)
        return type->element.bits == 1 ? text
                                       : dt_arena_printf(m->arena, "%s : %s", text, type->text);
    if (literals.count > 1 && listed_count(type) > 1) {
        struct dt_draft draft;
        put_list(m, type, 0, literals, &(size_t){0}, dt_draft_open(&draft));
        text = dt_draft_close(&draft, m->arena);
    }
    return dt_arena_printf(m->arena, "dense<%s> : %s", text, type->text);
}

static bool can_be_constant(const struct dt_ir_type *type) {
    return type->container <= DT_IR_TENSOR && type->scalar == DT_IR_NUMBER && is_static(type) &&
           type->element.bits > 0;
}

bool dt_is_constant(const struct dt_ir_op *op) {
    return op->results.count == 1 && op->operands.count == 0 &&
           dt_holds_any(op->name, "arith.constant index.constant mlir.constant tosa.const") &&
           can_be_constant(op->results.at[0].type);
}

/* One element changes, or all do. */
static const char *other_value(struct dt_mutator *m, const struct dt_ir_type *type,
                               struct dt_words old) {
    const char *zero = "0";
    if (old.count == 0) old = (struct dt_words){1, &zero};
    const bool is_splat = m->is_kernel || dt_chance(m->choices, 1, old.count > 1 ? 6 : 2);
    const size_t count = is_splat ? 1 : listed_count(type), changed = dt_draw(m->choices, count);
    const bool changes_all = dt_chance(m->choices, 1, 3);
    const struct dt_words literals = {count, DT_NEW(m->arena, const char *, count)};
    for (size_t i = 0; i < count; i++) {
        literals.at[i] = old.at[i % old.count];
        if (changes_all || i == changed || literals.at[i] == zero)
            literals.at[i] = literal_near(m, type, literals.at[i]);
    }
    return dt_constant_text(m, type, literals);
}

bool dt_mutate_constant(struct dt_mutator *m, struct dt_ir_op *op) {
    const char *name = dt_ir_attribute(op, "values") ? "values" : "value";
    const char *old = dt_is_constant(op) ? dt_ir_attribute(op, name) : NULL;
    if (!old) return false;
    const char *value = other_value(m, op->results.at[0].type, dt_literals_of(old, m->arena));
    dt_ir_set_attribute(op, name, value);
    return strcmp(value, old) != 0;
}

/* ---- Operands ---- */

/* The verifiers of these want the very operands that they have, or a constant of their own kind. */
static bool has_free_operands(const struct dt_ir_op *op) {
    const struct dt_ir_op *parent = dt_ir_parent(op);
    return op->operands.count > 0 && parent && !dt_ir_is(parent, "vector.mask") &&
           !dt_holds_any(op->name, ".dim parallel_insert_slice dealloc assume");
}

static bool is_step(const struct dt_ir_op *op, size_t place) {
    const struct dt_ir_segment steps = dt_ir_op_segment(op, 2);
    return dt_ir_is(op, "scf.for")
               ? place == 2
               : dt_starts_with(op->name, "scf.") && place - steps.first < steps.count;
}

/* One use gets a constant of its own: a bound, a step, a subscript, a mask, a padding. */
bool dt_mutate_bound(struct dt_mutator *m, struct dt_ir_op *op) {
    if (!has_free_operands(op) || dt_holds_any(op->name, "return llvm. tosa.")) return false;
    const struct dt_ir_value **operand = &op->operands.at[dt_draw(m->choices, op->operands.count)];
    const struct dt_ir_type *type = (*operand)->type;
    const struct dt_ir_op *from = (*operand)->op;
    const bool was_constant = from && dt_is_constant(from);
    if (!can_be_constant(type) || type->sign != DT_IR_SIGNLESS ||
        (!was_constant && dt_chance(m->choices, 1, 2)))
        return false;
    const char *value = other_value(
        m, type, dt_literals_of(was_constant ? dt_ir_attribute(from, "value") : NULL, m->arena));
    if (strchr("0-", *value) && is_step(op, (size_t)(operand - op->operands.at))) return false;
    struct dt_ir_op *constant = dt_ir_insert(op, "arith.constant", type);
    dt_ir_set_attribute(constant, "value", value);
    *operand = constant->results.at;
    return true;
}

/* Another buffer or pointer would make operands overlap, which most operations leave undefined. */
static bool is_replaceable(const struct dt_ir_op *op, const struct dt_ir_type *type) {
    return type->container == DT_IR_MEMREF ? dt_holds_any(op->name, "load store transfer_")
                                           : type->container <= DT_IR_TENSOR;
}

/* Another value of the same type that is in sight. */
bool dt_mutate_operand(struct dt_mutator *m, struct dt_ir_op *op) {
    if (!has_free_operands(op)) return false;
    const struct dt_ir_value **operand = &op->operands.at[dt_draw(m->choices, op->operands.count)];
    if (!is_replaceable(op, (*operand)->type)) return false;
    const bool is_affine =
        dt_starts_with(op->name, "affine.") && (*operand)->type->element.format == DT_FORMAT_INDEX;
    DT_LIST(const struct dt_ir_value *) seen = {0};
    for (const struct dt_ir_op *user = op; user->block && !dt_ir_is_function(user);
         user = dt_ir_parent(user)) {
        for (size_t i = 0; i < user->block->arguments.count; i++)
            *DT_APPEND(m->arena, seen.at, seen.count) = &user->block->arguments.at[i];
        for (const struct dt_ir_op *earlier = user->block->first; earlier != user;
             earlier = earlier->next)
            for (size_t i = 0; i < earlier->results.count; i++)
                if (!is_affine || dt_holds_any(earlier->name, "affine.apply constant"))
                    *DT_APPEND(m->arena, seen.at, seen.count) = &earlier->results.at[i];
    }
    size_t count = 0;
    for (size_t i = 0; i < seen.count; i++)
        if (seen.at[i] != *operand && strcmp(seen.at[i]->type->text, (*operand)->type->text) == 0)
            seen.at[count++] = seen.at[i];
    if (count > 0) *operand = seen.at[dt_draw(m->choices, count)];
    return count > 0;
}

bool dt_mutate_order(struct dt_mutator *m, struct dt_ir_op *op) {
    if (!has_free_operands(op)) return false;
    const struct dt_ir_value **a = &op->operands.at[dt_draw(m->choices, op->operands.count)];
    for (const struct dt_ir_value **b = op->operands.at; b < op->operands.at + op->operands.count;
         b++) {
        const struct dt_ir_value *first = *a;
        if (first == *b || strcmp(first->type->text, (*b)->type->text) != 0) continue;
        *a = *b;
        *b = first;
        return true;
    }
    return false;
}
