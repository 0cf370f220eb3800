/* Integer operations of the arith, index and llvm dialects. Results wrap, whatever the flags. */
#include "lowering/mlir/kernel/operations/operation.h"

enum binary { ADD, SUB, MUL, AND, OR, XOR, MIN, MAX, SHL, SHR, DIV, REM, FLOOR_DIV, CEIL_DIV };
enum { UNSIGNED = 1 << 8 }; /* joins a variant */

static dt_wide operand(const struct dt_step *step, size_t index, bool is_unsigned) {
    const int64_t number = step->in[index].number;
    if (!is_unsigned) return number;
    return dt_low_bits(number, DT_MIN(step->operand_type.element.bits, 64U));
}

static bool give(struct dt_step *step, dt_wide result) {
    const unsigned bits = DT_MIN(step->type.element.bits, 64U);
    step->out[0] = dt_number_value(dt_low_bits_signed((uint64_t)result, bits));
    return true;
}

static dt_wide divide(enum binary kind, dt_wide a, dt_wide b) {
    const bool is_inexact = a % b != 0;
    const bool is_negative = (a < 0) != (b < 0);
    if (kind == REM) return a % b;
    if (kind == FLOOR_DIV) return a / b - (is_inexact && is_negative);
    if (kind == CEIL_DIV) return a / b + (is_inexact && !is_negative);
    return a / b;
}

static bool binary(struct dt_step *step) {
    if (!dt_are_numbers(step->in, 2)) return false;
    const enum binary kind = (enum binary)(step->row->variant & ~UNSIGNED);
    const dt_wide a = operand(step, 0, step->row->variant & UNSIGNED);
    const dt_wide b = operand(step, 1, step->row->variant & UNSIGNED);
    const bool shift_fits = b >= 0 && b < DT_MIN(step->type.element.bits, 64);
    switch (kind) {
    case ADD: return give(step, a + b);
    case SUB: return give(step, a - b);
    case MUL: return give(step, a * b);
    case AND: return give(step, a & b);
    case OR: return give(step, a | b);
    case XOR: return give(step, a ^ b);
    case MIN: return give(step, DT_MIN(a, b));
    case MAX: return give(step, DT_MAX(a, b));
    case SHL: return shift_fits && give(step, (uint64_t)a << b);
    case SHR: return shift_fits && give(step, a >> b);
    default: return b != 0 && give(step, divide(kind, a, b));
    }
}

static bool cast(struct dt_step *step) {
    return dt_are_numbers(step->in, 1) &&
           give(step, operand(step, 0, step->row->variant & UNSIGNED));
}

static bool trailing_zeros(struct dt_step *step) {
    if (!dt_are_numbers(step->in, 1)) return false;
    const uint64_t bits = (uint64_t)step->in[0].number;
    return give(step, bits == 0 ? step->type.element.bits : __builtin_ctzll(bits));
}

/* All three dialects number their predicates in this order. */
static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                         "sge", "ult", "ule", "ugt", "uge"};
enum { FIRST_UNSIGNED_PREDICATE = 6 };

static size_t predicate_of(struct dt_step *step) {
    const struct dt_ir_numbers number = dt_step_numbers(step, "predicate");
    if (number.count == 1) return (size_t)number.at[0];
    size_t index = 0;
    while (index < DT_COUNT(predicates) &&
           !dt_ir_has_word(dt_ir_attribute(step->op, "pred"), predicates[index]))
        index++;
    return index;
}

static bool compare(struct dt_step *step) {
    const size_t predicate = predicate_of(step);
    if (predicate >= DT_COUNT(predicates) || !dt_are_numbers(step->in, 2)) return false;
    const dt_wide a = operand(step, 0, predicate >= FIRST_UNSIGNED_PREDICATE);
    const dt_wide b = operand(step, 1, predicate >= FIRST_UNSIGNED_PREDICATE);
    const bool holds[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
    return give(step, holds[predicate >= FIRST_UNSIGNED_PREDICATE ? predicate - 4 : predicate]);
}

static bool choose(struct dt_step *step) {
    const struct dt_value *condition = &step->in[0];
    if (!dt_value_is_known(condition))
        step->out[0] = dt_unknown_value(condition->cause);
    else
        step->out[0] = step->in[condition->number != 0 ? 1 : 2];
    return true;
}

#define BINARY(names, variant) \
    { names, binary, 2, DT_ELEMENTWISE, variant }

const struct dt_operation dt_integer_operations[] = {
    BINARY(" arith.addi index.add llvm.add ", ADD),
    BINARY(" arith.subi index.sub llvm.sub ", SUB),
    BINARY(" arith.muli index.mul llvm.mul ", MUL),
    BINARY(" arith.andi index.and llvm.and ", AND),
    BINARY(" arith.ori index.or llvm.or ", OR),
    BINARY(" arith.xori index.xor llvm.xor ", XOR),
    BINARY(" arith.minsi index.mins llvm.intr.smin ", MIN),
    BINARY(" arith.minui index.minu llvm.intr.umin ", MIN | UNSIGNED),
    BINARY(" arith.maxsi index.maxs llvm.intr.smax ", MAX),
    BINARY(" arith.maxui index.maxu llvm.intr.umax ", MAX | UNSIGNED),
    BINARY(" arith.shli index.shl llvm.shl ", SHL | UNSIGNED),
    BINARY(" arith.shrsi index.shrs llvm.ashr ", SHR),
    BINARY(" arith.shrui index.shru llvm.lshr ", SHR | UNSIGNED),
    BINARY(" arith.divsi index.divs llvm.sdiv ", DIV),
    BINARY(" arith.divui index.divu llvm.udiv ", DIV | UNSIGNED),
    BINARY(" arith.remsi index.rems llvm.srem ", REM),
    BINARY(" arith.remui index.remu llvm.urem ", REM | UNSIGNED),
    BINARY(" arith.floordivsi index.floordivs ", FLOOR_DIV),
    BINARY(" arith.ceildivsi index.ceildivs ", CEIL_DIV),
    BINARY(" arith.ceildivui index.ceildivu ", CEIL_DIV | UNSIGNED),
    {" arith.extsi arith.trunci arith.index_cast index.casts llvm.sext llvm.trunc ", cast, 1,
     DT_ELEMENTWISE},
    {" arith.extui arith.index_castui index.castu llvm.zext llvm.ptrtoint llvm.inttoptr ", cast, 1,
     DT_ELEMENTWISE, UNSIGNED},
    {" llvm.intr.cttz math.cttz ", trailing_zeros, 1, DT_ELEMENTWISE},
    {" arith.cmpi index.cmp llvm.icmp ", compare, 2, DT_ELEMENTWISE},
    {" arith.select llvm.select ", choose, 3, DT_ELEMENTWISE | DT_TAKES_UNKNOWNS},
    {NULL},
};
