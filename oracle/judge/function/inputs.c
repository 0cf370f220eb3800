#include "oracle/judge/function/inputs.h"

#include "core/families/function.h"

#include <string.h>

enum { MAX_UNRANKED_RANK = 3 };

/* One extent for every `?`, and one number for every integer. */
static const struct {
    int32_t extent, integer;
} openings[] = {{2, 1}, {3, 0}, {4, 2}, {4, 4}, {1, 1}, {8, 1}, {5, 3}, {1, 0}, {0, 0}, {16, 2}};

static const struct dt_ir_type *type_of(const struct dt_inputs *inputs, size_t argument) {
    return dt_ir_entry(inputs->function, 0)->arguments.at[argument].type;
}

static bool is_scalar(const struct dt_ir_type *type) {
    return type->container == DT_IR_SCALAR && type->scalar != DT_IR_POINTER;
}

static bool is_open(const struct dt_ir_type *type, size_t d) {
    return type->is_unranked || type->shape.at[d] == DT_NONE;
}

static const struct dt_ir_numbers *fixed_numbers(const struct dt_inputs *inputs, size_t argument) {
    char name[48];
    if (inputs->function->attributes.count <= 2) return NULL;
    snprintf(name, sizeof name, DT_RUN_TIME_ATTRIBUTE "%zu", argument);
    return dt_ir_op_ints(inputs->function, name);
}

void dt_inputs_start(struct dt_inputs *inputs, const struct dt_ir_op *function,
                     const struct dt_landmarks *landmarks, unsigned all_bits, uint64_t samples,
                     struct dt_arena *arena) {
    const size_t count = dt_ir_entry(function, 0)->arguments.count;
    *inputs = (struct dt_inputs){function,
                                 count,
                                 {landmarks},
                                 .arena = arena,
                                 .current = DT_NEW(arena, struct dt_sketched, count),
                                 .furthest = DT_NEW(arena, struct dt_sketched, count)};
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += is_scalar(type_of(inputs, i)) ? dt_ir_scalar_bits(type_of(inputs, i)) : 64;
    inputs->tries_all = bits <= all_bits && bits < 64;
    inputs->total = inputs->tries_all ? UINT64_C(1) << bits : samples;
}

/* ---- Sketches ---- */

static int64_t draw_extent(struct dt_dice *dice) {
    static const int8_t usual[] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9};
    if (dt_roll(dice, 3) > 0) return usual[dt_roll(dice, DT_COUNT(usual))];
    const int64_t known = dt_draw_extent(dice);
    return dt_roll(dice, 2) ? known : known + (int64_t)dt_roll(dice, 3) - 1;
}

static void set_integer(struct dt_sketched *sketch, const struct dt_ir_type *type, int64_t number) {
    if (is_scalar(type) && !dt_type_is_float(type->element) && type->element.bits > 1)
        sketch->bits = dt_exact(number, type->element.bits).bits;
}

static void draw_contents(struct dt_inputs *inputs, size_t argument, enum dt_filling filling) {
    struct dt_sketched *sketch = &inputs->current[argument];
    const struct dt_ir_type *type = type_of(inputs, argument);
    sketch->filling = filling;
    sketch->seed = dt_roll(&inputs->dice, UINT64_MAX);
    if (is_scalar(type))
        sketch->bits = dt_draw_bits_of(&inputs->dice, type, filling, 2 * argument + 6);
}

/* Each open extent is one of `extents`, so that those which must be equal often are. */
static void draw_afresh(struct dt_inputs *inputs, const int64_t extents[2],
                        enum dt_filling filling) {
    struct dt_dice *dice = &inputs->dice;
    const size_t rank = dt_roll(dice, MAX_UNRANKED_RANK + 1);
    for (size_t i = 0; i < inputs->count; i++) {
        const struct dt_ir_type *type = type_of(inputs, i);
        struct dt_sketched *sketch = &inputs->current[i];
        sketch->shape = type->is_unranked ? (struct dt_ints){rank} : type->shape;
        for (size_t d = 0; d < sketch->shape.count; d++)
            if (is_open(type, d)) sketch->shape.at[d] = extents[dt_roll(dice, 2)];
        sketch->is_plain = inputs->made == 0 || dt_roll(dice, 2);
        draw_contents(inputs, i, filling);
    }
}

static void draw_opening(struct dt_inputs *inputs) {
    const int64_t extent = openings[inputs->made].extent;
    draw_afresh(inputs, (int64_t[]){extent, extent},
                inputs->made % 3 == 1 ? DT_FILL_INDICES : DT_FILL_COUNTING);
    for (size_t i = 0; i < inputs->count; i++)
        set_integer(&inputs->current[i], type_of(inputs, i), openings[inputs->made].integer);
}

/* An argument is often cast to, or used beside, something whose extents are known. */
static void borrow_shape(struct dt_inputs *inputs, size_t argument) {
    const struct dt_landmarks *landmarks = inputs->dice.landmarks;
    struct dt_ints *own = &inputs->current[argument].shape;
    const struct dt_ir_type *type = type_of(inputs, argument);
    if (landmarks->shape_count == 0 || own->count == 0) return;
    const struct dt_ints *known = landmarks->shapes[dt_roll(&inputs->dice, landmarks->shape_count)];
    const bool by_place = known->count == own->count && dt_roll(&inputs->dice, 4) > 0;
    for (size_t d = 0; d < own->count; d++) {
        const int64_t extent = known->at[by_place ? d : dt_roll(&inputs->dice, known->count)];
        if (is_open(type, d) && extent != DT_NONE) own->at[d] = extent;
    }
}

/* Integers are often sizes, and offsets that must stay under them. */
static void draw_fitting(struct dt_inputs *inputs) {
    struct dt_dice *dice = &inputs->dice;
    int64_t extents[2];
    extents[0] =
        inputs->kept_count == 0 && dt_roll(dice, 2) ? dt_draw_extent(dice) : draw_extent(dice);
    if (inputs->kept_count == 0 && dt_roll(dice, 4) == 0) extents[0] += dt_draw_extent(dice);
    extents[1] = dt_roll(dice, 2) ? extents[0] : draw_extent(dice);
    draw_afresh(inputs, extents, (enum dt_filling)dt_roll(dice, DT_FILLING_COUNT));
    const int64_t numbers[] = {0, 1, extents[0], extents[1], dt_draw_extent(dice), 2};
    const uint64_t style = dt_roll(dice, 2 * DT_COUNT(numbers));
    for (size_t i = 0; i < inputs->count; i++) {
        const uint64_t own = style < DT_COUNT(numbers) && dt_roll(dice, 4)
                                 ? style
                                 : dt_roll(dice, DT_COUNT(numbers));
        if (type_of(inputs, i)->element.format == DT_FORMAT_INDEX || dt_roll(dice, 2))
            set_integer(&inputs->current[i], type_of(inputs, i), numbers[own]);
        if (style % 3 == 0) borrow_shape(inputs, i);
    }
}

/* Those that were equal to it may have to stay so. */
static void change_extent(struct dt_inputs *inputs, int64_t old, int64_t extent) {
    const uint64_t share = 1 + dt_roll(&inputs->dice, 2);
    for (size_t i = 0; i < inputs->count; i++) {
        struct dt_sketched *sketch = &inputs->current[i];
        const struct dt_ir_type *type = type_of(inputs, i);
        for (size_t d = 0; d < sketch->shape.count; d++)
            if (is_open(type, d) && sketch->shape.at[d] == old &&
                dt_roll(&inputs->dice, share) == 0)
                sketch->shape.at[d] = extent;
        if (sketch->bits == (dt_uwide)old && dt_roll(&inputs->dice, 2))
            set_integer(sketch, type, extent);
    }
}

static void change_one(struct dt_inputs *inputs) {
    struct dt_dice *dice = &inputs->dice;
    const size_t argument = dt_roll(dice, inputs->count);
    struct dt_sketched *sketch = &inputs->current[argument];
    const struct dt_ir_type *type = type_of(inputs, argument);
    const size_t d = dt_roll(dice, DT_MAX(sketch->shape.count, 1U));
    const struct dt_sketched *other = &inputs->current[dt_roll(dice, inputs->count)];
    const uint64_t way = dt_roll(dice, 8);
    if (d < sketch->shape.count && is_open(type, d) && way < 2 && inputs->kept_count == 0) {
        borrow_shape(inputs, argument);
    } else if (d < sketch->shape.count && is_open(type, d) && way < 5) {
        change_extent(inputs, sketch->shape.at[d], draw_extent(dice));
    } else if (is_scalar(type) && way < 3) {
        const dt_uwide near = other->shape.count > 0
                                  ? (dt_uwide)other->shape.at[d % other->shape.count]
                              : way == 0 ? sketch->bits
                                         : other->bits;
        sketch->bits = dt_wrapped(near + dt_roll(dice, 5) - 2, dt_ir_scalar_bits(type));
    } else {
        sketch->is_plain = dt_roll(dice, 2);
        draw_contents(inputs, argument,
                      way % 4 ? DT_FILL_AWKWARD : (enum dt_filling)dt_roll(dice, DT_FILLING_COUNT));
    }
}

static void obey_attributes(struct dt_inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        const struct dt_ir_numbers *fixed = fixed_numbers(inputs, i);
        const struct dt_ir_type *type = type_of(inputs, i);
        struct dt_sketched *sketch = &inputs->current[i];
        if (fixed && fixed->count == 1 && is_scalar(type))
            sketch->bits = dt_exact(fixed->at[0], dt_ir_scalar_bits(type)).bits;
        for (size_t d = 0; fixed && d < DT_MIN(fixed->count, sketch->shape.count); d++)
            if (is_open(type, d)) sketch->shape.at[d] = DT_MAX(fixed->at[d], 0);
    }
}

bool dt_inputs_next(struct dt_inputs *inputs) {
    struct dt_dice *dice = &inputs->dice;
    if (inputs->made == inputs->total) return false;
    if (inputs->tries_all) {
        dt_uwide digits = inputs->made;
        for (size_t i = 0; i < inputs->count; digits >>= dt_ir_scalar_bits(type_of(inputs, i++)))
            inputs->current[i].bits = dt_wrapped(digits, dt_ir_scalar_bits(type_of(inputs, i)));
    } else if (inputs->made < (inputs->kept_count > 0 ? 3 : DT_COUNT(openings))) {
        draw_opening(inputs);
    } else if ((inputs->kept_count > 0 || inputs->furthest_operations > 1) &&
               dt_roll(dice, 8) < 5) {
        memcpy(inputs->current,
               inputs->kept_count > 0 ? inputs->kept[dt_roll(dice, inputs->kept_count)]
                                      : inputs->furthest,
               inputs->count * sizeof *inputs->current);
        for (uint64_t changes = 1 + dt_roll(dice, 3); changes > 0; changes--)
            change_one(inputs);
    } else if (dt_roll(dice, inputs->kept_count > 0 ? 3 : 8) == 0) {
        const int64_t extent = draw_extent(dice);
        draw_afresh(inputs, (int64_t[]){extent, extent}, DT_FILL_AWKWARD);
    } else {
        draw_fitting(inputs);
    }
    obey_attributes(inputs);
    inputs->made++;
    return true;
}

void dt_inputs_learn(struct dt_inputs *inputs, bool was_defined, int64_t operations) {
    if (!was_defined && operations >= inputs->furthest_operations) {
        inputs->furthest_operations = operations;
        memcpy(inputs->furthest, inputs->current, inputs->count * sizeof *inputs->current);
    }
    if (!was_defined) return;
    size_t place = 0;
    while (place < inputs->kept_count && inputs->kept_operations[place] != operations)
        place++;
    if (place == DT_KEPT_SKETCHES) place = 1 + dt_roll(&inputs->dice, DT_KEPT_SKETCHES - 1);
    if (place == inputs->kept_count)
        inputs->kept[inputs->kept_count++] =
            DT_NEW(inputs->arena, struct dt_sketched, inputs->count);
    memcpy(inputs->kept[place], inputs->current, inputs->count * sizeof *inputs->current);
    inputs->kept_operations[place] = operations;
}

/* ---- From a sketch to data ---- */

int64_t dt_input_elements(const struct dt_inputs *inputs) {
    dt_wide sum = 0;
    for (size_t i = 0; i < inputs->count; i++)
        sum += dt_datum_count(type_of(inputs, i), &inputs->current[i].shape);
    return (int64_t)DT_MIN(sum, DT_MAX_NUMBER);
}

struct dt_data dt_input_data(const struct dt_inputs *inputs, struct dt_arena *arena) {
    const struct dt_data data = {inputs->count, DT_NEW(arena, struct dt_datum, inputs->count)};
    for (size_t i = 0, place = 0; i < data.count; place += data.at[i++].count) {
        const struct dt_sketched *sketch = &inputs->current[i];
        struct dt_datum *datum = &data.at[i];
        struct dt_dice dice = {inputs->dice.landmarks, sketch->seed};
        *datum = (struct dt_datum){type_of(inputs, i), sketch->shape};
        dt_draw_layout(&dice, datum, sketch->is_plain);
        dt_draw_contents(&dice, datum, is_scalar(datum->type) ? DT_FILL_INDICES : sketch->filling,
                         place, arena);
        if (is_scalar(datum->type)) datum->at[0].bits = sketch->bits;
        const struct dt_ir_numbers *fixed = fixed_numbers(inputs, i);
        if (!fixed || dt_element_count(datum->type) != (int64_t)datum->count ||
            (fixed->count != 1 && fixed->count != datum->count))
            continue;
        for (size_t n = 0; n < datum->count; n++)
            datum->at[n] =
                dt_exact(fixed->at[n % fixed->count], dt_leaf_bits(dt_leaf_type(datum->type, n)));
    }
    return data;
}
