/* Triton's operations that combine many elements, in an order that is the compiler's to choose. */
#include "oracle/interp/triton/arithmetic.h"
#include "oracle/interp/triton/global.h"

#include <math.h>

enum { MAX_SIDE_BY_SIDE = 8, PRODUCTS_A_STEP = 8 };

/* ---- reduce and scan ---- */

/* One element of each operand. */
struct tuple {
    struct dt_element at[MAX_SIDE_BY_SIDE];
};

/* The elements along the axis, at one place of the other dimensions. */
struct line {
    struct dt_thread *thread;
    const struct dt_ir_op *op;
    size_t width; /* of a tuple */
    const struct dt_value *in[MAX_SIDE_BY_SIDE];
    struct dt_value *out[MAX_SIDE_BY_SIDE];
    size_t length, stride, first;
    bool is_reversed;
    bool is_float_sum, is_float_product;
    bool needs_checking; /* in a source, a region that may not associate or commute */
};

static const struct dt_ir_op *only_combiner(const struct dt_ir_block *body) {
    const struct dt_ir_op *op = body->first;
    if (body->arguments.count != 2 || !op || !op->next || op->next != body->last ||
        op->operands.count != 2 || op->operands.at[0] == op->operands.at[1] ||
        op->operands.at[0]->block != body || op->operands.at[1]->block != body ||
        op->next->operands.count != 1 || op->next->operands.at[0]->op != op)
        return NULL;
    return op;
}

static bool is_lawful(const struct dt_ir_op *combiner) {
    static const char *const starts[] = {"arith.addi", "arith.muli", "arith.andi", "arith.ori",
                                         "arith.xori", "arith.max",  "arith.min"};
    for (size_t i = 0; combiner && i < DT_COUNT(starts); i++)
        if (dt_starts_with(combiner->name, starts[i])) return true;
    return false;
}

static struct line lines_of(struct dt_thread *thread, const struct dt_ir_op *op, bool keeps_axis) {
    const struct dt_ir_block *body = dt_needed(thread, dt_ir_entry(op, 0));
    const struct dt_ir_op *combiner = only_combiner(body);
    struct line line = {thread,
                        op,
                        op->operands.count,
                        .stride = 1,
                        .is_reversed = dt_ir_op_int(op, "reverse", 0) != 0,
                        .is_float_sum = combiner && dt_ir_is(combiner, "arith.addf"),
                        .is_float_product = combiner && dt_ir_is(combiner, "arith.mulf")};
    line.needs_checking = thread->world->is_source && !line.is_float_sum && !is_lawful(combiner);
    const struct dt_value *first = dt_operand(thread, op, 0);
    const size_t axis = (size_t)dt_ir_op_int(op, "axis", 0);
    if (line.width > MAX_SIDE_BY_SIDE || body->arguments.count != 2 * line.width ||
        axis >= first->shape->count || first->count == 0)
        dt_not_modelled(thread, "such operands");
    line.length = (size_t)first->shape->at[axis];
    for (size_t d = axis + 1; d < first->shape->count; d++)
        line.stride *= (size_t)first->shape->at[d];
    for (size_t i = 0; i < line.width; i++) {
        line.in[i] = dt_operand_of(thread, op, i, first->count);
        line.out[i] = dt_result(thread, op, i, NULL);
        if (line.out[i]->count != first->count / (keeps_axis ? 1 : line.length))
            dt_not_modelled(thread, "such a result");
    }
    return line;
}

static void choose_line(struct line *line, size_t number) {
    line->first = number / line->stride * line->stride * line->length + number % line->stride;
}

static size_t place_on(const struct line *line, size_t step) {
    return line->first + (line->is_reversed ? line->length - 1 - step : step) * line->stride;
}

static struct tuple tuple_at(const struct line *line, size_t step) {
    struct tuple tuple = {0};
    for (size_t i = 0; i < line->width; i++)
        tuple.at[i] = line->in[i]->at[place_on(line, step)];
    return tuple;
}

static void put_tuple(const struct line *line, size_t place, const struct tuple *tuple) {
    for (size_t i = 0; i < line->width; i++)
        line->out[i]->at[place] = tuple->at[i];
}

static struct tuple combined(const struct line *line, struct tuple left, struct tuple right) {
    struct dt_thread *thread = line->thread;
    const struct dt_ir_value *sides = dt_ir_entry(line->op, 0)->arguments.at;
    for (size_t i = 0; i < line->width; i++) {
        dt_set_element(thread, &sides[i], left.at[i]);
        dt_set_element(thread, &sides[line->width + i], right.at[i]);
    }
    thread->reordering++;
    const struct dt_ir_op *end = dt_evaluate_in_launch(thread, line->op);
    thread->reordering--;
    for (size_t i = 0; i < line->width; i++)
        left.at[i] = dt_operand(thread, end, i)->at[0];
    return left;
}

/* Pairs of neighbours, then pairs of those, each the other way round. */
static struct tuple tree_of(const struct line *line, size_t first, size_t count) {
    if (count == 1) return tuple_at(line, first);
    return combined(line, tree_of(line, first + count / 2, count - count / 2),
                    tree_of(line, first, count / 2));
}

/* Holds a result against that of another order. True if they may both be right. */
static bool reconcile(const struct line *line, struct tuple *result, const struct tuple *other) {
    bool agree = true;
    for (size_t i = 0; i < line->width; i++) {
        struct dt_element *a = &result->at[i];
        const struct dt_element b = other->at[i];
        a->mark = DT_MAX(a->mark, b.mark);
        if (a->mark != DT_EXACT) continue;
        const struct dt_ir_type *type = line->in[i]->type;
        if (!dt_ir_holds_floats(type)) {
            agree &= a->bits == b.bits;
            continue;
        }
        const double x = dt_real(*a, type->element), y = dt_real(b, type->element);
        agree &= x == y || (isnan(x) && isnan(y)) || fabs(x - y) <= (double)a->slack + b.slack;
        a->slack = fmaxf(a->slack, b.slack);
        a->has_open_sign |= x == 0;
    }
    return agree;
}

/* Two whole orders can agree by chance, as when the region keeps one side and the ends are equal.
 */
static bool neighbours_commute(const struct line *line) {
    for (size_t step = 1; step < line->length; step++) {
        const struct tuple left = tuple_at(line, step - 1), right = tuple_at(line, step);
        struct tuple one = combined(line, left, right);
        const struct tuple other = combined(line, right, left);
        if (!reconcile(line, &one, &other)) return false;
    }
    return true;
}

/* A region that breaks the laws on one line may keep them by chance on another. */
static void insist_on_laws(const struct line *line, bool hold) {
    for (size_t i = 0; !hold && i < line->width; i++)
        dt_fill_unspecified(line->thread, line->out[i]);
}

static struct dt_element sum_on(const struct line *line, struct dt_sum *sum, size_t step,
                                bool gives_result) {
    const struct dt_type type = line->in[0]->type->element;
    dt_sum_add(sum, dt_term_of(line->in[0]->at[place_on(line, step)], type));
    return gives_result ? dt_sum_result(sum, type) : (struct dt_element){0};
}

/* Whether some of the factors overflow or underflow, though all of them together may not. */
static bool may_leave_range(const struct line *line) {
    const struct dt_type type = line->in[0]->type->element;
    double up_bits = 0, down_bits = 0;
    for (size_t step = 0; step < line->length; step++) {
        const double bits = log2(fabs(dt_real(line->in[0]->at[place_on(line, step)], type)));
        if (isfinite(bits)) *(bits > 0 ? &up_bits : &down_bits) += fabs(bits);
    }
    return fmax(up_bits, down_bits) >= dt_float_format(type).bias - 1;
}

static void reduce(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct line line = lines_of(thread, op, false);
    bool keeps_laws = true;
    for (size_t number = 0; number < line.out[0]->count; number++) {
        choose_line(&line, number);
        struct tuple total = tuple_at(&line, 0);
        struct dt_sum sum = {0};
        for (size_t step = 0; step < line.length; step++) {
            if (line.is_float_sum)
                total.at[0] = sum_on(&line, &sum, step, step + 1 == line.length);
            else if (step > 0)
                total = combined(&line, total, tuple_at(&line, step));
        }
        if (line.is_float_product && may_leave_range(&line))
            total.at[0].mark = DT_MAX(total.at[0].mark, (uint8_t)DT_UNSPECIFIED);
        if (line.needs_checking) {
            const struct tuple other = tree_of(&line, 0, line.length);
            keeps_laws &= reconcile(&line, &total, &other) && neighbours_commute(&line);
        }
        put_tuple(&line, number, &total);
    }
    insist_on_laws(&line, keeps_laws);
}

/* Each prefix again, from windows that double in length. */
static void scan_by_doubling(const struct line *line, struct tuple *prefixes) {
    for (size_t step = 0; step < line->length; step++)
        prefixes[step] = tuple_at(line, step);
    for (size_t reach = 1; reach < line->length; reach *= 2)
        for (size_t step = line->length; step-- > reach;)
            prefixes[step] = combined(line, prefixes[step - reach], prefixes[step]);
}

/* `others` is room for a second opinion, or NULL if none is needed. */
static bool scan_line(const struct line *line, struct tuple *others) {
    if (others) scan_by_doubling(line, others);
    bool keeps_laws = true;
    struct tuple total = tuple_at(line, 0);
    struct dt_sum sum = {0};
    for (size_t step = 0; step < line->length; step++) {
        if (line->is_float_sum)
            total.at[0] = sum_on(line, &sum, step, true);
        else if (step > 0)
            total = combined(line, total, tuple_at(line, step));
        if (others) keeps_laws &= reconcile(line, &total, &others[step]);
        put_tuple(line, place_on(line, step), &total);
    }
    return keeps_laws;
}

static void scan(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct line line = lines_of(thread, op, true);
    struct tuple *others =
        line.needs_checking ? dt_run_memory(thread, (int64_t)(line.length * sizeof *others)) : NULL;
    bool keeps_laws = true;
    for (size_t number = 0; number < line.in[0]->count / line.length; number++) {
        choose_line(&line, number);
        keeps_laws &= scan_line(&line, others);
    }
    insist_on_laws(&line, keeps_laws);
}

/* ---- histogram ---- */

static void histogram(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    const struct dt_value *mask = dt_optional_operand(thread, op, 1, from->count);
    struct dt_value *bins = dt_result(thread, op, 0, NULL);
    dt_fill(bins, (struct dt_element){0});
    for (size_t i = 0; i < from->count; i++) {
        if (dt_is_masked_off(thread, mask, i)) continue;
        const int64_t bin = dt_steer(thread, from->at[i], from->type->element.bits);
        if (bin < 0 || bin >= bins->count)
            dt_open_point(thread, "an input lies outside the bins");
        else
            bins->at[bin].bits = dt_wrapped(bins->at[bin].bits + 1, bins->type->element.bits);
    }
}

/* ---- dot ---- */

enum { IEEE_PRECISION = 2, TF32_BITS = 11, BF16_BITS = 8 };

static struct dt_term term_in_dot(const struct dt_ir_op *op, const struct dt_value *value,
                                  size_t number, bool is_factor) {
    const struct dt_type type = value->type->element;
    const struct dt_element element = value->at[number];
    if (!dt_type_is_float(type))
        return (struct dt_term){(double)dt_signed(element.bits, type.bits), .mark = element.mark};
    struct dt_term term = dt_term_of(element, type);
    if (!is_factor || type.bits != 32 || !isfinite(term.number)) return term;
    /* Those before `ieee` cut a factor into tf32 parts, and those after it into bf16 parts. */
    const int64_t precision = dt_ir_op_int(op, "inputPrecision", IEEE_PRECISION);
    const int part_bits = precision < IEEE_PRECISION ? TF32_BITS : BF16_BITS;
    if (precision != IEEE_PRECISION &&
        (term.slack > 0 || fabs(term.number) >= ldexp(1, term.lowest_bit + part_bits)))
        term.slack += ldexp(fabs(term.number) + term.slack, 1 - TF32_BITS);
    return term;
}

/* NVIDIA's instructions saturate where the others wrap. */
static struct dt_element dot_result(const struct dt_thread *thread, const struct dt_sum *sum,
                                    struct dt_type type) {
    if (dt_type_is_float(type)) return dt_sum_result(sum, type);
    struct dt_element element = dt_exact((dt_wide)fmod(sum->total.number, 0x1p64), type.bits);
    element.mark = sum->total.mark;
    if (thread->world->is_source && sum->magnitude > INT32_MAX)
        element.mark = DT_MAX(element.mark, (uint8_t)DT_UNSPECIFIED);
    return element;
}

static void dot(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *d = dt_result(thread, op, 0, NULL);
    const struct dt_value *a = dt_operand(thread, op, 0);
    const size_t rank = d->shape->count;
    if (rank < 2 || a->shape->count != rank || d->count == 0 ||
        dt_type_is_float(a->type->element) != dt_type_is_float(d->type->element))
        dt_not_modelled(thread, "such operands");
    const size_t rows = (size_t)d->shape->at[rank - 2], columns = (size_t)d->shape->at[rank - 1];
    const size_t depth = (size_t)a->shape->at[rank - 1], batches = d->count / (rows * columns);
    dt_operand_of(thread, op, 0, batches * rows * depth);
    const struct dt_value *b = dt_operand_of(thread, op, 1, batches * depth * columns);
    const struct dt_value *c = dt_operand_of(thread, op, 2, d->count);
    dt_spend(thread, (int64_t)(d->count * depth / PRODUCTS_A_STEP));
    struct dt_term *terms = dt_launch_room(thread, (a->count + b->count) * sizeof *terms);
    for (size_t i = 0; i < a->count + b->count; i++)
        terms[i] =
            i < a->count ? term_in_dot(op, a, i, true) : term_in_dot(op, b, i - a->count, true);
    for (size_t i = 0; i < d->count; i++) {
        const struct dt_term *row = terms + i / columns * depth;
        const struct dt_term *column =
            terms + a->count + i / (rows * columns) * depth * columns + i % columns;
        struct dt_sum sum = {0};
        dt_sum_add(&sum, term_in_dot(op, c, i, false));
        for (size_t k = 0; k < depth; k++)
            dt_sum_add(&sum, dt_term_times(row[k], column[k * columns]));
        d->at[i] = dot_result(thread, &sum, d->type->element);
    }
}

const struct dt_meaning dt_tt_combine_meanings[] = {
    {"tt.dot", dot}, {"tt.histogram", histogram}, {"tt.reduce", reduce}, {"tt.scan", scan}, {NULL},
};
