/* Element-wise numbers: casts, and arithmetic at the edges of each type. The judge draws small
 * whole floats, so these are made from the bits of integers. Operations and types are paired as
 * Triton's language pairs them. */
#include "fuzz/generators/kernel/sketch.h"

#include "core/floats.h"

#include <math.h>

#define F32 ((struct dt_type)DT_FLOAT(32))

/* ---- Types ---- */

static struct dt_type some_integer_type(struct dt_kernel_sketch *k) {
    return (struct dt_type)DT_INT(dt_some_power(k, 8, 64));
}

static struct dt_type some_float_type(struct dt_kernel_sketch *k, int most_bits) {
    static const struct dt_type types[] = {DT_FLOAT(32), DT_FLOAT(16), DT_BF16, DT_FLOAT(32),
                                           DT_FLOAT(64)};
    return types[dt_draw(k->b.choices, DT_COUNT(types) - (most_bits < 64))];
}

static struct dt_type some_byte_float(struct dt_kernel_sketch *k) {
    static const struct dt_type types[] = {
        {8, DT_FORMAT_F8E5M2}, DT_F8, {8, DT_FORMAT_F8E4M3FNUZ}, {8, DT_FORMAT_F8E5M2FNUZ}};
    const size_t count = k->kernel->device.vendor == DT_KERNEL_AMD ? DT_COUNT(types)
                         : dt_is_on(k, "sm80")                     ? 1
                                                                   : 2;
    return types[dt_draw(k->b.choices, count)];
}

static const struct dt_form *some_form(struct dt_kernel_sketch *k, struct dt_type element) {
    return dt_one_in(&k->b, 12) ? dt_scalar_form(&k->b, element)
                                : dt_with_element(&k->b, k->tile, element);
}

/* ---- Values ---- */

static dt_val bitcast(struct dt_kernel_sketch *k, dt_val value, struct dt_type element) {
    const struct dt_form *form = dt_with_element(&k->b, value->form, element);
    return dt_make(&k->b, form, "tt.bitcast %s -> %s", value->typed, form->text);
}

/* Integers as wide as the form's elements, in which every bit varies whatever the buffer holds. */
static dt_val scrambled(struct dt_kernel_sketch *k, const struct dt_form *form) {
    const struct dt_type type = DT_INT(form->element.bits);
    dt_val loaded = dt_fresh(k, dt_with_element(&k->b, form, type));
    dt_val sum = dt_arith(k, "addi", loaded, dt_cast_to(&k->b, dt_places(k, form), type));
    return dt_arith_by(k, "muli", sum, (int64_t)(dt_draw_bits(k->b.choices) | 1));
}

/* So many bits from below `top`. */
static uint64_t bits_below(int top, int count) {
    count = DT_MIN(count, top);
    return count <= 0 ? 0 : UINT64_MAX >> (64 - count) << (top - count);
}

/* Those that a format holds and one or two more, and the last: ties, and numbers just past them. */
static uint64_t telling_bits(struct dt_kernel_sketch *k, int top, int held) {
    const int count = dt_one_in(&k->b, 4) ? dt_roll(&k->b, 0, 2) : held + dt_roll(&k->b, 1, 2);
    return bits_below(top, count) | 1;
}

/* Floats of either sign, in a few binades around an edge of the type `aim`, or around infinity. */
static dt_val floats_for(struct dt_kernel_sketch *k, const struct dt_form *form,
                         struct dt_type aim) {
    struct dt_builder *b = &k->b;
    dt_val bits = scrambled(k, form);
    if (form->element.bits == 8 || dt_one_in(b, 6)) return bitcast(k, bits, form->element);
    const struct dt_float_format own = dt_float_format(form->element);
    const struct dt_float_format other = dt_type_is_float(aim) ? dt_float_format(aim) : own;
    const int edges[] = {0,
                         own.bias,
                         own.bias,
                         -other.bias,
                         -other.bias - other.fraction_bits,
                         dt_type_is_float(aim) ? other.bias : aim.bits - 1};
    const int binades = dt_some_power(k, 2, 8);
    const int wished = own.bias + DT_PICK(b->choices, edges) - binades / 2 + 1;
    const int first = DT_MAX(0, DT_MIN(wished, (1 << own.exponent_bits) - binades));
    const uint64_t kept = bits_below(form->element.bits, 1) |
                          (uint64_t)(binades - 1) << own.fraction_bits |
                          telling_bits(k, own.fraction_bits, other.fraction_bits);
    bits = dt_arith_by(k, "andi", bits, (int64_t)kept);
    return bitcast(k, dt_arith_by(k, "addi", bits, (int64_t)first << own.fraction_bits),
                   form->element);
}

static dt_val integers_for(struct dt_kernel_sketch *k, const struct dt_form *form,
                           struct dt_type aim) {
    struct dt_builder *b = &k->b;
    if (form->element.bits == 1) return dt_some_truth(k, form, 0);
    if (dt_one_in(b, 6)) return dt_some_offsets(k, form, 1);
    dt_val bits = scrambled(k, form);
    if (dt_one_in(b, 3)) return bits;
    const int top = dt_one_in(b, 2) ? form->element.bits : dt_roll(b, 4, form->element.bits);
    const int held = dt_type_is_float(aim) ? dt_float_format(aim).fraction_bits + 1 : 2;
    return dt_arith_by(k, "andi", bits, (int64_t)telling_bits(k, top, held));
}

static bool is_unused(dt_val value, const void *form) {
    return !value->is_used && !value->is_constant && dt_same_form(value->form, form);
}

static dt_val varying_for(struct dt_kernel_sketch *k, const struct dt_form *form,
                          struct dt_type aim) {
    dt_val found = dt_find_built(&k->b, is_unused, form);
    if (found) return found;
    return dt_type_is_float(form->element) ? floats_for(k, form, aim) : integers_for(k, form, aim);
}

static dt_val numbers_for(struct dt_kernel_sketch *k, const struct dt_form *form,
                          struct dt_type aim) {
    return dt_one_in(&k->b, 12) ? dt_some_constant(&k->b, form) : varying_for(k, form, aim);
}

static dt_val operand(struct dt_kernel_sketch *k, const struct dt_form *form) {
    return dt_one_in(&k->b, 4) ? dt_some_constant(&k->b, form)
                               : varying_for(k, form, form->element);
}

/* ---- Casts ---- */

static dt_val cast(struct dt_kernel_sketch *k, const char *name, dt_val value, struct dt_type to) {
    const struct dt_form *form = dt_with_element(&k->b, value->form, to);
    return dt_make(&k->b, form, "arith.%s %s to %s", name, value->typed, form->text);
}

dt_val dt_fp_to_fp(struct dt_kernel_sketch *k, dt_val value, struct dt_type to,
                   const char *rounding) {
    const struct dt_form *form = dt_with_element(&k->b, value->form, to);
    const bool narrows = to.bits <= value->form->element.bits;
    return dt_make(&k->b, form, "tt.fp_to_fp %s%s%s : %s -> %s", value->name,
                   narrows ? ", rounding = " : "", narrows ? rounding : "", value->form->text,
                   form->text);
}

/* No other theme can compute on the result, so it is stored at once. */
static void to_byte(struct dt_kernel_sketch *k) {
    const struct dt_type from = some_float_type(k, 32), to = some_byte_float(k);
    const bool may_truncate = to.format == DT_FORMAT_F8E5M2 && from.bits == 32;
    dt_val value = numbers_for(k, some_form(k, from), to);
    value = dt_fp_to_fp(k, value, to, may_truncate ? "`rtne|rtz`" : "rtne");
    if (dt_one_in(&k->b, 6))
        dt_fp_to_fp(k, value, some_float_type(k, 32), "");
    else
        dt_observe(k, value);
}

static void from_byte(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = some_form(k, some_byte_float(k));
    dt_val value = numbers_for(k, form, form->element);
    if (dt_one_in(b, 6)) value = dt_make(b, form, "math.absf %s", value->typed);
    dt_fp_to_fp(k, value, some_float_type(k, 32), "");
}

static dt_val resized(struct dt_kernel_sketch *k, dt_val value, struct dt_type to) {
    if (value->form->element.bits == 16) value = dt_cast_to(&k->b, value, F32);
    return dt_cast_to(&k->b, value, to);
}

static void between_floats(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_type from = some_float_type(k, 64);
    struct dt_type to = some_float_type(k, 64);
    if (dt_type_equal(from, to)) to = from.bits == 32 ? (struct dt_type)DT_BF16 : F32;
    dt_val value = numbers_for(k, some_form(k, from), to);
    if (from.bits == 32 && to.bits == 16 && dt_one_in(b, 2))
        value = dt_fp_to_fp(k, value, to, "rtz");
    else
        value = resized(k, value, to);
    if (dt_one_in(b, 5)) resized(k, value, some_float_type(k, 64));
}

static void from_integer(struct dt_kernel_sketch *k) {
    static const struct dt_type types[] = {DT_INT(32), DT_INT(32), DT_INT(64), DT_INT(64),
                                           DT_INT(8),  DT_INT(8),  DT_INT(16), DT_INT(1)};
    const struct dt_type from = DT_PICK(k->b.choices, types), to = some_float_type(k, 64);
    const char *name = from.bits == 1 ? "uitofp" : "`sitofp|sitofp|uitofp`";
    dt_val value = varying_for(k, some_form(k, from), to);
    cast(k, name, value, to);
    cast(k, name, value, some_float_type(k, 64));
}

static dt_val real(struct dt_kernel_sketch *k, const struct dt_form *form, double number) {
    const char *bits = dt_phrase(&k->b, "0x%0*" PRIX64, form->element.bits / 4,
                                 dt_float_bits(number, form->element));
    return form->container == DT_IR_SCALAR
               ? dt_make(&k->b, form, "arith.constant %s : %s", bits, form->text)
               : dt_make(&k->b, form, "arith.constant dense<%s> : %s", bits, form->text);
}

static dt_val compared(struct dt_kernel_sketch *k, const char *predicate, dt_val left,
                       dt_val right) {
    return dt_make(&k->b, dt_with_element(&k->b, left->form, DT_I1), "arith.cmpf %s, %s, %s",
                   predicate, left->name, right->typed);
}

/* What the integer cannot hold would be poison, so 0 takes its place. */
static void to_integer(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_type to = some_integer_type(k);
    const bool is_signed = dt_one_in(b, 2);
    dt_val value = numbers_for(k, some_form(k, some_float_type(k, 64)), to);
    if (value->form->element.bits == 16) value = dt_cast_to(b, value, F32);
    dt_val size = dt_make(b, value->form, "math.absf %s", value->typed);
    dt_val fits = compared(k, "olt", size, real(k, size->form, ldexp(1, to.bits - is_signed)));
    value = dt_either(k, fits, is_signed ? value : size, real(k, size->form, 0));
    cast(k, is_signed ? "fptosi" : "fptoui", value, to);
}

/* ---- Arithmetic ---- */

static dt_val binary(struct dt_kernel_sketch *k, const char *name, dt_val left, dt_val right) {
    return dt_make(&k->b, left->form, "%s %s, %s", name, left->name, right->typed);
}

static void on_floats(struct dt_kernel_sketch *k) {
    static const struct {
        const char *name;
        int operands;
        uint8_t weight;
        int least_bits, most_bits;
    } rows[] = {
        {"arith.`addf|subf|mulf`", 2, 4, 16, 64},
        {"arith.`minnumf|maxnumf|minimumf|maximumf`", 2, 4, 16, 64},
        {"arith.`divf|remf`", 2, 3, 32, 64},
        {"math.fma", 3, 2, 16, 64},
        {"math.absf", 1, 1, 16, 64},
        {"math.`floor|ceil`", 1, 2, 32, 64},
        {"math.`sqrt|rsqrt|exp|exp2|log|log2|erf`", 1, 3, 32, 64},
        {"tt.precise_divf", 2, 1, 32, 32},
        {"tt.precise_sqrt", 1, 1, 32, 32},
    };
    struct dt_builder *b = &k->b;
    const size_t row = (size_t)(DT_SOME_ROW(k, rows) - rows);
    const struct dt_type type = some_float_type(k, rows[row].most_bits);
    const struct dt_form *form = some_form(k, type.bits < rows[row].least_bits ? F32 : type);
    const char *names = varying_for(k, form, form->element)->name;
    for (int i = 1; i < rows[row].operands; i++)
        names = dt_one_in(b, 3) ? dt_and(b, operand(k, form)->name, "%s", names)
                                : dt_and(b, names, "%s", operand(k, form)->name);
    dt_make(b, form, "%s %s : %s", rows[row].name, names, form->text);
}

static void compare(struct dt_kernel_sketch *k) {
    const struct dt_form *form = some_form(k, some_float_type(k, 64));
    dt_val left = numbers_for(k, form, form->element), right = operand(k, form);
    dt_val holds = compared(k, "`oeq|ogt|oge|olt|ole|une|one|ord|ueq|ugt|ule|uno`", left, right);
    if (dt_one_in(&k->b, 2)) dt_either(k, holds, left, right);
}

/* Between any two bounds, or between a number and its negative, which some devices do at once. */
static void clamp(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = some_form(k, some_float_type(k, 64));
    dt_val value = numbers_for(k, form, form->element), low, high;
    if (dt_one_in(b, 3)) {
        const double limit = ldexp(dt_roll(b, 0, 3), dt_roll(b, -2, 2));
        high = real(k, form, limit);
        low = real(k, form, dt_one_in(b, 2) ? -limit : limit - 1);
    } else if (dt_one_in(b, 2)) {
        high = dt_make(b, form, "math.absf %s", operand(k, form)->typed);
        low = binary(k, "arith.subf", real(k, form, 0), high);
    } else {
        dt_val one = operand(k, form), other = operand(k, form);
        low = binary(k, "arith.minnumf", one, other);
        high = binary(k, "arith.maxnumf", one, other);
    }
    if (dt_one_in(b, 4))
        binary(k, "arith.`minnumf|minimumf`", binary(k, "arith.`maxnumf|maximumf`", value, low),
               high);
    else
        dt_make(b, form, "tt.clampf %s, %s, %s, propagateNan = `none|all` : %s", value->name,
                low->name, high->name, form->text);
}

static void on_integers(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_form *form = some_form(k, some_integer_type(k));
    dt_val left = numbers_for(k, form, form->element), right = operand(k, form);
    const int bits = form->element.bits;
    if (bits >= 32 && dt_one_in(b, 2))
        binary(k, "tt.mulhiui", left, right);
    else if (dt_one_in(b, 3))
        binary(k, "arith.`shli|shrsi|shrui`", left, dt_arith_by(k, "andi", right, bits - 1));
    else if (dt_one_in(b, 2))
        binary(k, "arith.`divsi|divui|remsi|remui`", left,
               dt_arith_by(k, "ori", dt_arith_by(k, "andi", right, -4), 2));
    else
        binary(k, "arith.`minsi|maxsi|minui|maxui`", dt_make(b, form, "math.absi %s", left->typed),
               right);
}

/* A masked load fills its registers with the bits of `other`, several elements at a time. */
static void fill(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const bool is_byte = dt_one_in(b, 4);
    const struct dt_type type = is_byte           ? some_byte_float(k)
                                : dt_one_in(b, 3) ? some_integer_type(k)
                                                  : some_float_type(k, 64);
    const struct dt_form *form = dt_with_element(b, k->tile, type);
    dt_val places = dt_places(k, form), pointers = dt_pointers_at(k, type, places);
    dt_val end = dt_integer(b, places->form, dt_most_elements(&form->shape) / 2);
    dt_val mask = dt_cmpi(k, "`slt|sge`", places, end);
    dt_val other = dt_type_is_float(type) && dt_one_in(b, 4) ? real(k, form, -0.0)
                   : dt_one_in(b, 4)                         ? numbers_for(k, form, type)
                                                             : dt_some_constant(b, form);
    dt_observe(k, dt_make(b, form, "tt.load %s, %s, %s : %s", pointers->name, mask->name,
                          other->name, pointers->form->text));
}

/* Atomic sums of narrow floats are made in pairs, from one thread or from two. */
static void add_atomically(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct dt_type type = some_float_type(k, 32);
    if (type.format == DT_FORMAT_BRAIN && dt_is_on(k, "sm80")) return;
    const struct dt_form *form = dt_with_element(b, k->tile, type);
    dt_val places = dt_places(k, form), mask = dt_some_truth(k, form, 0), offsets = places;
    if (dt_one_in(b, 3))
        offsets = dt_arith_by(k, dt_phrase(b, "`addi|muli|xori`"), places, dt_roll(b, 1, 3));
    dt_val base = dt_own_buffer(k, type, (int64_t)4 * dt_most_elements(&form->shape));
    dt_val pointers = dt_advance(k, base, offsets), value = dt_fresh(k, form);
    dt_make(b, form, "tt.atomic_rmw fadd, relaxed, gpu, %s, %s, %s : (%s, %s, %s) -> %s",
            pointers->name, value->name, mask->name, pointers->form->text, form->text,
            mask->form->text, form->text)
        ->is_used = dt_one_in(b, 2);
}

/* A region that is run on each element, with a branch in it or without. */
static void mapped(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (k->lacks & DT_KERNEL_HAS_3_6) return;
    const struct dt_form *form = dt_with_element(b, k->tile, some_integer_type(k));
    const struct dt_form *scalar = dt_scalar_form(b, form->element);
    dt_val left = numbers_for(k, form, form->element), right = operand(k, form);
    dt_val result = dt_name_value(b, form);
    dt_val x = dt_name_value(b, scalar), y = dt_name_value(b, scalar);
    dt_open_region(b, "%s = \"tt.map_elementwise\"(%s, %s) <{pack = 1 : i32}> ({", result->name,
                   left->name, right->name);
    dt_say(b, "^bb0(%s, %s):", x->typed, y->typed);
    dt_val made = binary(k, "arith.`subi|xori|muli|maxsi`", x, y);
    if (dt_one_in(b, 2)) {
        dt_val is_less = dt_cmpi(k, "`slt|ult`", x, y), chosen = dt_name_value(b, scalar);
        dt_open_region(b, "%s = scf.if %s -> (%s) {", chosen->name, is_less->name, scalar->text);
        dt_say(b, "scf.yield %s", binary(k, "arith.`addi|subi`", made, y)->typed);
        dt_next_region(b, "} else {");
        dt_say(b, "scf.yield %s", made->typed);
        dt_close_region(b, "}");
        made = chosen;
    }
    dt_say(b, "tt.map_elementwise.return %s", made->typed);
    dt_close_region(b, "}) : (%s, %s) -> %s", form->text, form->text, form->text);
    dt_admit(b, result);
}

static const struct dt_kernel_step steps[] = {
    {between_floats, 8}, {to_byte, 8},   {from_byte, 5},      {from_integer, 6},
    {to_integer, 2},     {on_floats, 5}, {compare, 1},        {clamp, 3},
    {on_integers, 2},    {fill, 2},      {add_atomically, 2}, {mapped, 1}};

const struct dt_kernel_theme dt_kernel_numbers = {steps, DT_COUNT(steps), .weight = 5,
                                                  .most_steps = 3, .ttgir_in_8 = 2};
