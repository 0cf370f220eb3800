/* Element-wise operations on integers, floats and complex numbers: folds, expansions, emulation
 * and conversion to LLVM. */
#include "fuzz/generators/function/sketch.h"

#include "oracle/interp/meaning.h"

#include <string.h>

static void compute_scalars(struct dt_builder *b) {
    const struct dt_form *form = dt_some_scalar_form(b);
    for (int left = dt_roll(b, 1, 3); left > 0; left--)
        dt_compute(b, form);
    if (dt_one_in(b, 5)) dt_compute(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)));
}

/* Folders need constants, which dt_some gives only now and then. */
static void compute_on_constants(struct dt_builder *b) {
    const struct dt_form *form = dt_some_scalar_form(b);
    dt_some_constant(b, form);
    if (dt_one_in(b, 2)) dt_some_constant(b, form);
    dt_compute(b, form);
}

static void compute_indices(struct dt_builder *b) {
    const struct dt_form *form = dt_scalar_form(b, (struct dt_type)DT_INDEX);
    if (dt_one_in(b, 4)) dt_make(b, form, "index.constant %s", dt_some_literal(b, form->element));
    if (dt_one_in(b, 4))
        dt_make(b, form, "arith.index_castui %s to index",
                dt_some(b, dt_scalar_form(b, (struct dt_type)DT_INT(8)))->typed);
    dt_compute(b, form);
    if (dt_one_in(b, 3)) dt_compute(b, dt_some_scalar_form(b));
}

static void compare_indices(struct dt_builder *b) {
    const struct dt_built *left = dt_compute(b, dt_scalar_form(b, (struct dt_type)DT_INDEX));
    dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)),
            "index.cmp `eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge`(%s, %s)", left->name,
            dt_some(b, left->form)->name);
}

static const struct dt_form *some_float_form(struct dt_builder *b) {
    const struct dt_type element = dt_some_element(b);
    return dt_scalar_form(b, dt_type_is_float(element) && element.bits >= 32
                                 ? element
                                 : (struct dt_type)DT_FLOAT(32));
}

static void integer_power(struct dt_builder *b, const char *name, const struct dt_form *form) {
    const struct dt_built *base = dt_some(b, form),
                          *power = dt_some_within(b, dt_scalar_form(b, (struct dt_type)DT_INT(32)),
                                                  -3, 5);
    dt_make(b, form, "%s %s, %s : %s, i32", name, base->name, power->name, form->text);
}

static void real_power(struct dt_builder *b) {
    integer_power(b, "math.fpowi", some_float_form(b));
}

static void complex_power(struct dt_builder *b) {
    integer_power(b, "complex.powi", dt_complex_form(b, some_float_form(b)->element));
}

static void compare_complex(struct dt_builder *b) {
    const struct dt_built *left = dt_some(b, dt_complex_form(b, some_float_form(b)->element));
    dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)), "complex.`eq|neq` %s, %s", left->name,
            dt_some(b, left->form)->typed);
}

static void clamp(struct dt_builder *b) {
    const struct dt_built *value = dt_some(b, some_float_form(b));
    const struct dt_built *low = dt_integer(b, value->form, dt_roll(b, -4, 0)),
                          *high = dt_integer(b, value->form, dt_roll(b, 0, 3));
    dt_make(b, value->form, "math.clampf %s to [%s, %s] : %s", value->name, low->name, high->name,
            value->form->text);
}

static void round_directed(struct dt_builder *b) {
    const struct dt_built *wide = dt_some(b, dt_scalar_form(b, (struct dt_type)DT_FLOAT(64)));
    dt_make(b, dt_scalar_form(b, (struct dt_type)DT_FLOAT(32)),
            "arith.truncf %s `to_nearest_even|to_nearest_even|downward|upward|toward_zero` : f64 "
            "to f32",
            wide->name);
}

static void index_constant(struct dt_builder *b) {
    if (dt_one_in(b, 2))
        dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INDEX), "index.sizeof");
    else
        dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INT(1)),
                "index.bool.constant `true|false`");
}

static void compute_complex(struct dt_builder *b) {
    const struct dt_type part = some_float_form(b)->element;
    dt_compute(b, dt_complex_form(b, part));
    if (dt_one_in(b, 2)) dt_compute(b, dt_scalar_form(b, part));
}

static void complex_bitcast(struct dt_builder *b) {
    const struct dt_built *pair = dt_some(b, dt_complex_form(b, (struct dt_type)DT_FLOAT(32)));
    const struct dt_form *whole = dt_scalar_form(b, (struct dt_type)DT_INT(64));
    const struct dt_built *bits = dt_make(b, whole, "complex.bitcast %s to i64", pair->typed);
    dt_make(b, pair->form, "complex.bitcast %s to %s", bits->typed, pair->form->text);
}

static void bitcast(struct dt_builder *b) {
    const struct dt_built *from = dt_some(b, dt_some_scalar_form(b));
    const struct dt_type type = from->form->element;
    if (type.format == DT_FORMAT_INDEX) return;
    const bool has_float =
        !dt_type_is_float(type) && (type.bits == 16 || type.bits == 32 || type.bits == 64);
    const struct dt_form *form = dt_scalar_form(b, has_float ? (struct dt_type)DT_FLOAT(type.bits)
                                                             : (struct dt_type)DT_INT(type.bits));
    dt_make(b, form, "arith.bitcast %s to %s", from->typed, form->text);
}

/* To a narrower float and back, which is all that the smallest formats are used for. */
static void narrow_and_widen(struct dt_builder *b, const char *names) {
    const char *name = dt_phrase(b, "%s", names);
    struct dt_type narrow = DT_FLOAT(16);
    dt_type_parse(name, strlen(name), &narrow);
    const struct dt_form *form = dt_scalar_form(b, (struct dt_type)DT_FLOAT(32));
    const struct dt_built *wide = dt_some(b, form);
    const struct dt_built *small =
        dt_one_in(b, 4)
            ? dt_some(b, dt_scalar_form(b, narrow))
            : dt_make(b, dt_scalar_form(b, narrow), "arith.truncf %s to %s", wide->typed, name);
    dt_make(b, form, "arith.extf %s to f32", small->typed);
}

static void halve(struct dt_builder *b) {
    narrow_and_widen(b, "`bf16|f16`");
}

static void shrink_to_byte(struct dt_builder *b) {
    narrow_and_widen(b, "`f4E2M1FN|f8E8M0FNU`");
}

static void scale(struct dt_builder *b) {
    const struct dt_form *wide = dt_scalar_form(b, (struct dt_type)DT_FLOAT(32));
    const struct dt_built *number = dt_some(b, wide);
    const struct dt_built *by =
        dt_name_value(b, dt_scalar_form(b, (struct dt_type){8, DT_FORMAT_F8E8M0FNU}));
    dt_say(b, "%s = arith.constant `1.0|2.0|0.5|16.0|0.125` : f8E8M0FNU", by->name);
    const struct dt_built *small =
        dt_make(b, dt_scalar_form(b, (struct dt_type)DT_FLOAT(16)),
                "arith.scaling_truncf %s, %s : f32, f8E8M0FNU to f16", number->name, by->name);
    dt_make(b, wide, "arith.scaling_extf %s, %s : f16, f8E8M0FNU to f32", small->name, by->name);
}

/* Poison that is never chosen. */
static void hide_poison(struct dt_builder *b) {
    const struct dt_built *kept = dt_some(b, dt_some_scalar_form(b));
    const struct dt_built *poison = dt_name_value(b, kept->form), *choice = dt_some_condition(b);
    dt_say(b, "%s = ub.poison : %s", poison->name, kept->form->text);
    dt_make(b, kept->form, "arith.select %s, %s, %s", choice->name, poison->name, kept->typed);
}

static void cast_there_and_back(struct dt_builder *b) {
    const struct dt_built *from = dt_some(b, dt_scalar_form(b, (struct dt_type)DT_INDEX));
    const struct dt_built *there = dt_name_value(b, dt_scalar_form(b, (struct dt_type)DT_INT(64)));
    dt_say(b, "%s = builtin.unrealized_conversion_cast %s to i64", there->name, from->typed);
    dt_make(b, from->form, "builtin.unrealized_conversion_cast %s to index", there->typed);
}

static const struct dt_step steps[] = {
    {"arith.scalars", compute_scalars},
    {"math.scalars", compute_scalars},
    {"constants", compute_on_constants},
    {"index.scalars", compute_indices},
    {"index.cmp", compare_indices},
    {"index.sizeof", index_constant},
    {"math.fpowi", real_power},
    {"math.clampf", clamp, 22},
    {"complex.powi", complex_power, 22},
    {"casts.rounding", round_directed, 19},
    {"complex.scalars", compute_complex},
    {"complex.eq", compare_complex},
    {"pairs.bitcast", complex_bitcast, 19},
    {"casts.bits", bitcast},
    {"casts.half", halve},
    {"bytes.floats", shrink_to_byte, 22},
    {"bytes.scaling", scale, 22},
    {"ub.poison", hide_poison, 19},
    {"builtin.unrealized_conversion_cast", cast_there_and_back},
    {NULL},
};

#define FLOATS "`f32|f32|f64|f16|bf16` `f32|f64|i32|i8|i64`"
#define SINGLES "`f32|f32|f64` `f32|i32`"
#define INTEGERS "`i32|i8|i64|i16|i1|index` `i32|i64|i8|index`"
#define TO_LLVM \
    "convert-math-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts"
enum {
    WRAPS = DT_NSW | DT_NUW | DT_IS_EXACT,
    FAST = DT_NO_NANS | DT_NO_INFINITIES | DT_NO_SIGNED_ZEROS | DT_MAY_REORDER,
};

static const struct dt_recipe recipes[] = {
    {"canonicalize", "constants casts. `math.|vector.arith|arith.`", "constants", .weight = 4,
     .flags = FAST, .types = FLOATS},
    {"canonicalize", "constants math.", "math.", .weight = 2, .types = FLOATS},
    {"canonicalize", "constants index. math. ub. builtin. casts.bits", "constants index.",
     .flags = WRAPS, .types = INTEGERS},
    {"canonicalize", "complex. `|pairs.`", "complex.", .flags = FAST, .types = SINGLES},
    {"`sccp|cse`", "constants math. casts.", "constants", .flags = FAST, .types = FLOATS},
    {"arith-expand", "vector.arith", "arith.max arith.min arith.ceil arith.floor", .types = FLOATS},
    {"arith-expand{include-bf16}", "casts.", "casts.half", 19, .types = "`f32|bf16` f32"},
    {"arith-expand{include-bf16 include-f4e2m1 include-f8e8m0}", "bytes.", "bytes.", 22,
     .types = "f32"},
    {DT_ON_FUNCTIONS("arith-emulate-unsupported-floats{source-types=`bf16|f16` target-type=f32}"),
     "vector.arith", NULL, 19, .types = "`bf16|f16` `bf16|f16`"},
    {"math-expand-ops", "math. vector.arith",
     "`math.ceil math.round|math.powf math.fpowi|math.ctlz math.fma math.clampf "
     "math.rsqrt|math.sinh math.cosh math.tan math.exp2 math.asinh math.acosh math.atanh`",
     22, 4, .types = FLOATS},
    {"math-extend-to-supported-types{target-type=f32}", "math.", "math.", 22,
     .types = "`f16|bf16`"},
    {"math-uplift-to-fma", "math.", "arith.mulf arith.addf", 19, .flags = DT_MAY_REORDER,
     .types = "`f32|f64`"},
    {"convert-math-to-funcs", "math.ipowi math.fpowi", "math.",
     .types = "`i32|i8|i64|f32` `i32|f64|i16`"},
    {"convert-math-to-funcs{convert-ctlz}", "math.ctlz vector.arith", "math.", 19,
     .types = "`i32|i8|i64|i16`"},
    {"convert-complex-to-standard", "complex.", "complex.", .weight = 2, .types = SINGLES},
    {"convert-complex-to-llvm",
     "complex.scalars complex.add complex.sub complex.mul complex.div complex.abs complex.create",
     "complex.scalars", .types = SINGLES},
    {"convert-index-to-llvm", "index.", "index.", .types = "index `i32|i64`"},
    {"`convert-arith-to-llvm|convert-math-to-llvm|" TO_LLVM "`", "math. casts. vector.arith",
     "math.", .weight = 2, .flags = FAST, .types = FLOATS},
    {"`convert-arith-to-llvm|" TO_LLVM "`", "math. vector.arith", NULL, .flags = WRAPS,
     .types = INTEGERS},
    {NULL},
};

const struct dt_theme dt_numbers_theme = {steps, recipes};
