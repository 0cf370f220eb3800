/* Products of matrices, alone, chained, and in loops that the pipeliner takes apart. The judge
 * draws small whole numbers, so every order of a sum is exact. */
#include "fuzz/generators/kernel/sketch.h"

enum { MOST_TURNS = 4 };

static bool is_byte_float(struct dt_type type) {
    return type.bits == 8 && dt_type_is_float(type);
}

struct product {
    const struct dt_form *factors[2], *sum;
    const char *precision, *attributes;
};

static const char *some_precision(struct dt_kernel_sketch *k) {
    if (!(k->lacks & DT_KERNEL_HAS_3_6) && dt_one_in(&k->b, 4))
        return dt_phrase(&k->b, ", inputPrecision = `bf16x3|bf16x6`");
    if (k->kernel->device.vendor == DT_KERNEL_NVIDIA)
        return dt_phrase(&k->b, "`|, inputPrecision = tf32|, inputPrecision = tf32x3`");
    return dt_is_on(k, "gfx942") ? dt_phrase(&k->b, "`|, inputPrecision = tf32`") : "";
}

/* Triton's language multiplies the two formats that have no negative zero only on gfx942. */
static struct dt_type some_byte_factor(struct dt_kernel_sketch *k, bool is_fnuz) {
    if (!is_fnuz)
        return dt_is_on(k, "sm80") || dt_one_in(&k->b, 2) ? (struct dt_type){8, DT_FORMAT_F8E5M2}
                                                          : (struct dt_type)DT_F8;
    return (struct dt_type){8, dt_one_in(&k->b, 2) ? DT_FORMAT_F8E5M2FNUZ : DT_FORMAT_F8E4M3FNUZ};
}

/* The rows, columns and depth. Only NVIDIA's back end asks for a least depth. */
static struct dt_extents some_extents(struct dt_kernel_sketch *k, struct dt_type factor) {
    struct dt_builder *b = &k->b;
    const bool is_small = dt_one_in(b, 3), is_amd = k->kernel->device.vendor == DT_KERNEL_AMD;
    const int m = dt_some_power(k, is_small ? 1 : 16, 64);
    const int n = dt_some_power(k, is_small ? 1 : 16, m > 32 && !dt_one_in(b, 4) ? 32 : 64);
    const int least_depth = is_amd && dt_one_in(b, 4) ? 1 : factor.bits == 8 ? 32 : 16;
    const int most_depth = m * n > 512 ? 32 : factor.bits == 8 ? 128 : 64;
    return (struct dt_extents){3, {m, n, dt_some_power(k, least_depth, most_depth)}};
}

static struct product some_product(struct dt_kernel_sketch *k) {
    static const struct {
        struct dt_type factor, sum;
        uint8_t weight;
    } rows[] = {
        {DT_FLOAT(16), DT_FLOAT(32), 6}, {DT_BF16, DT_FLOAT(32), 2},
        {DT_INT(8), DT_INT(32), 3},      {DT_FLOAT(32), DT_FLOAT(32), 3},
        {DT_FLOAT(16), DT_FLOAT(16), 2}, {DT_FLOAT(64), DT_FLOAT(64), 2},
        {DT_F8, DT_FLOAT(32), 3},        {DT_F8, DT_FLOAT(16), 1},
    };
    struct dt_builder *b = &k->b;
    const size_t row = (size_t)(DT_SOME_ROW(k, rows) - rows);
    struct dt_type types[] = {rows[row].factor, rows[row].factor, rows[row].sum};
    const struct dt_extents sides = some_extents(k, types[0]);
    const int m = sides.at[0], n = sides.at[1], depth = sides.at[2];
    struct product product = {.precision = types[0].bits == 32 ? some_precision(k) : "",
                              .attributes = ""};
    if (is_byte_float(types[0])) {
        const bool is_fnuz = dt_is_on(k, "gfx942") && dt_one_in(b, 2);
        types[0] = some_byte_factor(k, is_fnuz);
        types[1] = some_byte_factor(k, is_fnuz);
        if (dt_is_on(k, "sm90"))
            product.attributes = dt_phrase(b, " {maxNumImpreciseAcc = %d : i32}",
                                           dt_one_in(b, 2) ? 1 << 30 : dt_some_power(k, 32, depth));
    }
    const bool is_batched = m * n <= 512 && dt_one_in(b, 4);
    const int batches = dt_some_power(k, 1, m * n <= 256 && depth <= 32 ? 8 : 2);
    const int extents[3][2] = {{m, depth}, {depth, n}, {m, n}};
    for (size_t i = 0; i < DT_COUNT(types); i++) {
        struct dt_extents shape = {is_batched, {batches}};
        shape.at[shape.rank++] = extents[i][0];
        shape.at[shape.rank++] = extents[i][1];
        *(i < 2 ? &product.factors[i] : &product.sum) = dt_tensor_form(k, types[i], &shape);
    }
    return product;
}

/* Triton casts to and from an 8-bit float by an operation of its own, and only with floats. */
static dt_val cast_to(struct dt_kernel_sketch *k, dt_val value, struct dt_type element) {
    const struct dt_type from = value->form->element;
    if (dt_type_equal(from, element) || (!is_byte_float(from) && !is_byte_float(element)))
        return dt_cast_to(&k->b, value, element);
    if (!dt_type_is_float(from)) value = dt_cast_to(&k->b, value, (struct dt_type)DT_FLOAT(32));
    return dt_fp_to_fp(k, value, element, "rtne");
}

/* By rows or by columns. */
static dt_val factor_pointers(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    dt_val base = dt_new_buffer(k, form->element);
    if (form->shape.rank > 2 || dt_one_in(b, 2)) return dt_advance(k, base, dt_places(k, form));
    dt_val columns = dt_arith_by(k, "muli", dt_range_along(k, form, 1, 0), form->shape.at[0]);
    return dt_advance(k, base, dt_arith(k, "addi", dt_range_along(k, form, 0, 0), columns));
}

static dt_val load_factor(struct dt_kernel_sketch *k, dt_val pointers) {
    struct dt_builder *b = &k->b;
    dt_val mask = NULL;
    if (dt_one_in(b, 3)) {
        const int axis = dt_roll(b, 0, pointers->form->shape.rank - 1);
        dt_val end = dt_one_in(b, 2)
                         ? dt_parameter(k, dt_scalar_form(b, DT_I32))
                         : dt_integer(b, dt_scalar_form(b, DT_I32), dt_some_power(k, 2, 16));
        if (k->turn && dt_one_in(b, 2))
            end = dt_arith(k, "subi", end, dt_arith_by(k, "muli", k->turn, 16));
        dt_val along = dt_range_along(k, pointers->form, axis, 0);
        mask = dt_cmpi(k, "slt", along, dt_spread(k, end, along->form));
    }
    const struct dt_form *form = dt_with_element(b, pointers->form, pointers->form->element);
    if (is_byte_float(form->element) && mask)
        return dt_make(b, form, "tt.load %s, %s, %s : %s", pointers->name, mask->name,
                       dt_integer(b, form, dt_one_in(b, 4))->name, pointers->form->text);
    dt_val value = dt_load_from(k, pointers, mask);
    if (is_byte_float(form->element) || !dt_one_in(b, 6)) return value;
    dt_val one = dt_integer(b, value->form, 1);
    return dt_make(b, value->form, "arith.%s %s, %s",
                   dt_type_is_float(value->form->element) ? "addf" : "addi", value->name,
                   one->typed);
}

/* Loaded where it is used, perhaps transposed or from narrower numbers. */
static dt_val some_factor(struct dt_kernel_sketch *k, const struct dt_form *form) {
    struct dt_builder *b = &k->b;
    const bool is_transposed = dt_one_in(b, 3);
    const int last = form->shape.rank - 1;
    struct dt_extents turned = form->shape;
    turned.at[last] = form->shape.at[last - 1];
    turned.at[last - 1] = form->shape.at[last];
    const struct dt_form *stored = is_transposed ? dt_with_shape(b, form, &turned) : form;
    if (dt_one_in(b, 6)) stored = dt_with_element(b, stored, (struct dt_type)DT_INT(8));
    if (stored->element.bits == 16 && dt_one_in(b, 8))
        stored = dt_with_element(b, stored, some_byte_factor(k, false));
    dt_val pointers = factor_pointers(k, stored);
    if (k->turn) {
        dt_val turn = dt_arith_by(k, "andi", k->turn, 7);
        if (dt_one_in(b, 4))
            turn =
                dt_arith_by(k, "andi", dt_load_from(k, dt_pointers_at(k, DT_I32, turn), NULL), 7);
        pointers = dt_advance(k, pointers, dt_arith_by(k, "muli", turn, 64));
    }
    dt_val value = cast_to(k, load_factor(k, pointers), form->element);
    if (!is_transposed) return value;
    return dt_make(b, form, "tt.trans %s {order = array<i32: %s>} : %s -> %s", value->name,
                   last == 1 ? "1, 0" : "0, 2, 1", value->form->text, form->text);
}

static dt_val dot(struct dt_kernel_sketch *k, const struct product *product, dt_val left,
                  dt_val right, dt_val sum) {
    return dt_make(&k->b, sum->form, "tt.dot %s, %s, %s%s%s : %s * %s -> %s", left->name,
                   right->name, sum->name, product->precision, product->attributes,
                   left->form->text, right->form->text, sum->form->text);
}

static dt_val first_sum(struct dt_kernel_sketch *k, const struct product *product) {
    return dt_one_in(&k->b, 3) ? dt_fresh(k, product->sum)
                               : dt_integer(&k->b, product->sum, dt_one_in(&k->b, 4));
}

static dt_val added(struct dt_kernel_sketch *k, dt_val left, dt_val right) {
    return dt_make(&k->b, left->form, "arith.%s %s, %s",
                   dt_type_is_float(left->form->element) ? "`addf|addf|subf`" : "`addi|addi|subi`",
                   left->name, right->typed);
}

static void finish(struct dt_kernel_sketch *k, dt_val sum) {
    if (dt_one_in(&k->b, 4)) added(k, sum, dt_fresh(k, sum->form));
    if (dt_one_in(&k->b, 3)) dt_add_step_of(k, &dt_kernel_shapes);
}

/* ---- TTGIR, as Gluon writes it ---- */

/* The layout of a sum, and what it asks of the factors. */
struct unit {
    const char *layout;
    int run, least_depth; /* `run` is kWidth, or 0 for plain multiply-adds */
};

static struct unit some_unit(struct dt_kernel_sketch *k, struct dt_type factor,
                             const struct dt_extents *shape) {
    struct dt_builder *b = &k->b;
    if (factor.bits == 32 && (dt_is_on(k, "gfx1250") || dt_one_in(b, 2)))
        return (struct unit){dt_some_blocked(k, shape), 0, 4};
    struct dt_extents waves = dt_split_into(k, (int)k->kernel->waves, shape->rank);
    const char *split = dt_int_list(b, waves.at, waves.rank);
    if (k->kernel->device.vendor == DT_KERNEL_NVIDIA) {
        const int run = 32 / factor.bits * dt_some_power(k, 1, factor.bits == 16 ? 4 : 2);
        return (struct unit){dt_phrase(b,
                                       "#ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, "
                                       "warpsPerCTA = [%s], instrShape = [%s16, 8]}>",
                                       split, shape->rank > 2 ? "1, " : ""),
                             run, 8 * run};
    }
    const bool is_newer = dt_is_on(k, "gfx950");
    const int side = dt_some_power(k, 16, 32), lanes_deep = 64 / side;
    const int held = factor.bits == 32 ? 1 : (is_newer && dt_one_in(b, 2) ? 128 : 64) / factor.bits;
    const int run = held * dt_some_power(k, 1, 2);
    return (struct unit){
        dt_phrase(b,
                  "#ttg.amd_mfma<{version = %d, warpsPerCTA = [%s], instrShape = "
                  "[%d, %d, %d], isTransposed = `true|false`%s}>",
                  3 + is_newer, split, side, side, held * lanes_deep,
                  shape->rank == 2 && dt_one_in(b, 4) ? ", tilesPerWarp = [`1, 2|2, 1|2, 2`]" : ""),
        run, run * lanes_deep};
}

/* Loaded in its layout, or converted to it. */
static dt_val laid_out_factor(struct dt_kernel_sketch *k, const struct unit *unit, int side,
                              const struct dt_form *form) {
    const char *layout =
        dt_phrase(&k->b, "#ttg.dot_op<{opIdx = %d, parent = %s%s}>", side, unit->layout,
                  unit->run ? dt_phrase(&k->b, ", kWidth = %d", unit->run) : "");
    if (dt_one_in(&k->b, 3)) return dt_fresh(k, dt_laid_out(k, form, layout));
    dt_val loaded = dt_fresh(k, dt_laid_out(k, form, dt_some_blocked(k, &form->shape)));
    return dt_converted(k, loaded, layout);
}

static void laid_out(struct dt_kernel_sketch *k) {
    static const struct dt_type factors[] = {DT_FLOAT(32), DT_FLOAT(16), DT_FLOAT(16), DT_BF16,
                                             DT_INT(8)};
    struct dt_builder *b = &k->b;
    if (k->lacks & DT_KERNEL_HAS_3_6) return;
    const struct dt_type factor =
        dt_is_on(k, "gfx1250") ? factors[0] : DT_PICK(b->choices, factors);
    const bool is_batched = dt_one_in(b, 5);
    struct dt_extents shape = {is_batched, {2}};
    shape.at[shape.rank++] = dt_some_power(k, 8, is_batched ? 32 : 64);
    shape.at[shape.rank++] = dt_some_power(k, 8, 32);
    const struct unit unit = some_unit(k, factor, &shape);
    const int depth = unit.least_depth * dt_some_power(k, 1, 2), last = shape.rank - 1;
    const struct dt_form *form = dt_shaped_form(b, DT_IR_TENSOR, factor, &shape);
    const struct product product = {
        .sum = dt_laid_out(k, dt_with_element(b, form, factor.bits == 8 ? DT_I32 : factors[0]),
                           unit.layout),
        .precision = factor.bits == 32 && unit.run && k->kernel->device.vendor == DT_KERNEL_NVIDIA
                         ? ", inputPrecision = tf32"
                         : "",
        .attributes = ""};
    dt_val left = laid_out_factor(k, &unit, 0, dt_with_extent(k, form, last, depth));
    dt_val right = laid_out_factor(k, &unit, 1, dt_with_extent(k, form, last - 1, depth));
    dot(k, &product, left, right, first_sum(k, &product));
}

/* ---- TTIR ---- */

static void single(struct dt_kernel_sketch *k) {
    if (k->is_ttgir) {
        laid_out(k);
        return;
    }
    const struct product product = some_product(k);
    dt_val left = some_factor(k, product.factors[0]);
    dt_val right = some_factor(k, product.factors[1]);
    finish(k, dot(k, &product, left, right, first_sum(k, &product)));
}

/* One product is a factor of the next, as in attention. */
static void chained(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const struct product product = some_product(k);
    const int last = product.sum->shape.rank - 1, n = product.sum->shape.at[last];
    dt_val left = some_factor(k, product.factors[0]);
    dt_val right = some_factor(k, product.factors[1]);
    dt_val first = dot(k, &product, left, right, dt_integer(b, product.sum, 0));
    if (n < DT_MIN(product.factors[0]->shape.at[last], 32)) return;
    left = cast_to(k, first, product.factors[0]->element);
    right = some_factor(k, dt_with_extent(k, product.factors[1], last - 1, n));
    dot(k, &product, left, right, first_sum(k, &product));
}

static dt_val accumulate(struct dt_kernel_sketch *k, const struct product *product, dt_val left,
                         dt_val right, dt_val sum) {
    struct dt_builder *b = &k->b;
    if (dt_one_in(b, 6))
        return added(k, sum, dot(k, product, left, right, dt_integer(b, sum->form, 0)));
    if (dt_one_in(b, 6)) {
        dt_val restarts = dt_some_truth(k, dt_scalar_form(b, DT_I1), 0);
        sum = dt_either(k, restarts, dt_integer(b, sum->form, 0), sum);
    }
    return dot(k, product, left, right, sum);
}

static void in_loop(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    if (b->depth > 1) return;
    const struct product product = some_product(k);
    dt_val first = first_sum(k, &product), outer = k->turn;
    dt_val start = factor_pointers(k, product.factors[0]);
    dt_val fixed = dt_one_in(b, 5) ? some_factor(k, product.factors[1]) : NULL;
    const struct dt_range range = dt_some_range(k, MOST_TURNS);
    dt_val sum = dt_name_value(b, product.sum), pointers = dt_name_value(b, start->form);
    dt_val result = dt_name_value(b, product.sum), end = dt_name_value(b, start->form);
    dt_open_region(b, "%s, %s = scf.for %s iter_args(%s = %s, %s = %s) -> (%s, %s) : %s {",
                   result->name, end->name, range.text, sum->name, first->name, pointers->name,
                   start->name, sum->form->text, start->form->text, range.counter->form->text);
    k->turn = dt_cast_to(b, range.counter, DT_I32);
    dt_val left = load_factor(k, pointers);
    dt_val right = fixed ? fixed : some_factor(k, product.factors[1]);
    dt_val next = accumulate(k, &product, left, right, sum);
    if (dt_one_in(b, 6)) dt_observe(k, dt_one_in(b, 2) ? left : next);
    dt_val stride =
        dt_integer(b, dt_with_element(b, start->form, DT_I32), dt_some_power(k, 16, 256));
    dt_say(b, "scf.yield %s, %s : %s, %s", next->name, dt_advance(k, pointers, stride)->name,
           sum->form->text, start->form->text);
    k->turn = outer;
    dt_close_region(b, "}`||| {tt.num_stages = 3 : i32}| {tt.loop_unroll_factor = 2 : i32}`");
    finish(k, dt_admit(b, result));
}

/* A product spelled as a sum of element-wise products, which the compiler may recognise. */
static void spelled_out(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    struct dt_extents cube = {3};
    for (int d = 0; d < cube.rank; d++)
        cube.at[d] = dt_one_in(b, 4) ? dt_some_power(k, 2, 8) : 16;
    const struct dt_form *form = dt_tensor_form(k, dt_some_element(b), &cube);
    const int axis = dt_one_in(b, 2) ? 1 : dt_roll(b, 0, 2);
    dt_val factors[2];
    for (int i = 0; i < 2; i++) {
        const int repeated = dt_one_in(b, 6) ? dt_roll(b, 0, 2) : 2 - 2 * i;
        factors[i] =
            dt_repeat_along(k, dt_fresh(k, dt_without_axis(k, form, repeated)), form, repeated);
    }
    dt_sum_along(k,
                 dt_make(b, form, "arith.%s %s, %s",
                         dt_type_is_float(form->element) ? "mulf" : "muli", factors[0]->name,
                         factors[1]->typed),
                 axis);
}

static const struct dt_kernel_step steps[] = {
    {single, 4}, {in_loop, 8, true}, {chained, 2, true}, {spelled_out, 2, true}};

/* A group of four waves is what sm90's larger instruction and AMD's ping-pong need. */
static void choose_options(struct dt_kernel_sketch *k, struct dt_kernel_case *kernel) {
    struct dt_builder *b = &k->b;
    if (dt_one_in(b, 3)) kernel->waves = 4;
    if (kernel->device.vendor != DT_KERNEL_AMD || k->is_ttgir) return;
    const struct dt_kernel_option options[] = {
        {"matrix_instr_nonkdim", dt_some_power(k, 16, 32)},
        {"kpack", dt_is_on(k, "gfx942") ? 2 : 1},
        {"use_block_pingpong", dt_one_in(b, 2), true},
        {"use_in_thread_transpose", dt_one_in(b, 2), true},
    };
    for (size_t i = 0; i < DT_COUNT(options); i++)
        if (dt_one_in(b, 4))
            *DT_APPEND(b->arena, kernel->options.at, kernel->options.count) = options[i];
}

const struct dt_kernel_theme dt_kernel_dot = {steps,           DT_COUNT(steps),
                                              .weight = 4,     .most_steps = 1,
                                              .ttgir_in_8 = 2, .choose_options = choose_options};
