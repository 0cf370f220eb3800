#include "oracle/interp/combiner.h"
#include "oracle/interp/dialects/memref/access.h"
#include "oracle/interp/expression.h"

enum { MAX_MAP_OPERANDS = 64 };

/* ---- Maps ---- */

/* A map, with the values of its operands. */
struct bound_map {
    const struct dt_ir_affine_map *map;
    int64_t operands[MAX_MAP_OPERANDS];
    uint8_t marks[MAX_MAP_OPERANDS];
    uint8_t mark; /* the worst of them */
};

/* Its operands are those from `*next` on, which it moves past. */
static void bind(struct dt_thread *thread, const struct dt_ir_op *op,
                 const struct dt_ir_affine_map *map, size_t *next, struct bound_map *bound) {
    bound->map = dt_needed(thread, map);
    bound->mark = DT_EXACT;
    const size_t count = bound->map->dimension_count + bound->map->symbol_count;
    if (count > MAX_MAP_OPERANDS) dt_not_modelled(thread, "too many operands");
    for (size_t i = 0; i < count; i++) {
        const struct dt_element element = dt_operand(thread, op, (*next)++)->at[0];
        bound->operands[i] = (int64_t)element.bits;
        bound->marks[i] = element.mark;
        bound->mark = DT_MAX(bound->mark, element.mark);
    }
}

static uint8_t mark_used(const struct bound_map *bound, const struct dt_ir_affine *expression) {
    if (expression->kind == DT_IR_AFFINE_CONSTANT) return DT_EXACT;
    if (expression->kind == DT_IR_AFFINE_OPERAND) return bound->marks[expression->value];
    const uint8_t left = mark_used(bound, expression->left),
                  right = mark_used(bound, expression->right);
    return DT_MAX(left, right);
}

/* In a source, even an operand that the result does not use lends it its mark. */
static struct dt_element result_of(struct dt_thread *thread, const struct bound_map *bound,
                                   size_t place) {
    if (place >= bound->map->results.count) dt_not_modelled(thread, "too short a map");
    const struct dt_ir_affine *expression = bound->map->results.at[place];
    const uint8_t mark = bound->mark == DT_EXACT || thread->world->is_source
                             ? bound->mark
                             : mark_used(bound, expression);
    struct dt_element element = dt_expression_value(thread, expression, bound->operands);
    element.mark = DT_MAX(element.mark, mark);
    return element;
}

static struct dt_element extreme_of(struct dt_thread *thread, const struct bound_map *bound,
                                    size_t first, size_t count, bool is_greatest) {
    struct dt_element extreme = result_of(thread, bound, first);
    for (size_t i = 1; i < count; i++) {
        const struct dt_element other = result_of(thread, bound, first + i);
        if (((int64_t)other.bits > (int64_t)extreme.bits) == is_greatest) extreme.bits = other.bits;
        extreme.mark = DT_MAX(extreme.mark, other.mark);
    }
    return extreme;
}

static struct dt_element whole_extreme(struct dt_thread *thread, const struct dt_ir_op *op,
                                       const struct dt_ir_affine_map *map, size_t *next,
                                       bool is_greatest) {
    struct bound_map bound;
    bind(thread, op, map, next, &bound);
    return extreme_of(thread, &bound, 0, bound.map->results.count, is_greatest);
}

static void apply(struct dt_thread *thread, const struct dt_ir_op *op) {
    size_t next = 0;
    const struct dt_element element =
        whole_extreme(thread, op, dt_ir_op_map(op, "map"), &next, dt_ir_is(op, "affine.max"));
    dt_fill(dt_result(thread, op, 0, NULL), element);
}

/* ---- Control ---- */

static void if_else(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_affine_set *set = dt_needed(thread, dt_ir_op_set(op, "condition"));
    struct bound_map bound;
    size_t next = 0;
    bind(thread, op, &set->sides, &next, &bound);
    bool holds = true;
    for (size_t i = 0; i < set->sides.results.count && (holds || thread->world->is_source); i++) {
        const int64_t side = dt_steer(thread, result_of(thread, &bound, i), 64);
        holds &= set->is_equality.at[i] ? side == 0 : side >= 0;
    }
    if (dt_ir_entry(op, !holds)) dt_enter(thread, op, !holds);
}

static void end_if(struct dt_thread *thread, const struct dt_ir_op *op,
                   const struct dt_ir_op *yield) {
    dt_pass(thread, yield, 0, op->results.at, op->results.count);
    dt_leave(thread);
}

/* A compiler works out a loop's length, and the counter's value past its end. */
static dt_wide trips_of(struct dt_thread *thread, int64_t lower, int64_t upper, int64_t step) {
    DT_UNDEFINED_IF(step <= 0, thread, "its step is not positive");
    const dt_wide length = (dt_wide)upper - lower, trips = DT_MAX((length + step - 1) / step, 0);
    if (lower + trips * step > INT64_MAX || length < INT64_MIN)
        dt_open_point(thread, "a loop's counter overflows");
    return trips;
}

static int64_t loop_bound(struct dt_thread *thread, const struct dt_ir_op *op, size_t *next,
                          bool is_lower) {
    const struct dt_ir_affine_map *map =
        dt_ir_op_map(op, is_lower ? "lowerBoundMap" : "upperBoundMap");
    if (!map) map = dt_ir_op_map(op, is_lower ? "lower_bound" : "upper_bound"); /* MLIR 16 */
    return dt_steer(thread, whole_extreme(thread, op, map, next, is_lower), 64);
}

static bool counts_on(struct dt_thread *thread, const struct dt_ir_op *op, int64_t turn) {
    size_t next = 0;
    const int64_t lower = loop_bound(thread, op, &next, true), step = dt_ir_op_int(op, "step", 1);
    const dt_wide trips = trips_of(thread, lower, loop_bound(thread, op, &next, false), step);
    if (turn >= trips) return false;
    dt_foresee(thread, trips - turn);
    dt_set_number(thread, dt_body_with(thread, op, 1 + op->results.count)->arguments.at,
                  (int64_t)(lower + (dt_wide)turn * step));
    return true;
}

static void begin_for(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool goes_on = counts_on(thread, op, 0);
    dt_pass(thread, op, op->operands.count - op->results.count,
            goes_on ? dt_ir_entry(op, 0)->arguments.at + 1 : op->results.at, op->results.count);
    if (goes_on) dt_enter(thread, op, 0);
}

/* The counter may be among what is yielded, so that goes by way of the results. */
static void resume_for(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct dt_ir_op *yield) {
    dt_pass(thread, yield, 0, op->results.at, op->results.count);
    if (!counts_on(thread, op, ++thread->frame->turn)) {
        dt_leave(thread);
        return;
    }
    for (size_t i = 0; i < op->results.count; i++)
        dt_set(thread, &dt_ir_entry(op, 0)->arguments.at[1 + i],
               dt_slot(thread, &op->results.at[i]));
    dt_repeat(thread, 0);
}

static struct dt_ints grouped_bounds(struct dt_thread *thread, const struct dt_ir_op *op,
                                     size_t rank, size_t *next, bool is_lower) {
    struct bound_map bound;
    bind(thread, op, dt_ir_op_map(op, is_lower ? "lowerBoundsMap" : "upperBoundsMap"), next,
         &bound);
    struct dt_ints bounds = {rank};
    if (rank == 0) return bounds;
    const struct dt_ir_constant *groups = dt_needed(
        thread, dt_ir_op_constant(op, is_lower ? "lowerBoundsGroups" : "upperBoundsGroups"));
    if (rank > DT_MAX_RANK || (groups->count != 1 && groups->count != rank))
        dt_not_modelled(thread, "such groups");
    for (size_t d = 0, first = 0; d < rank; d++) {
        const size_t count = (size_t)groups->at[groups->count > 1 ? d : 0];
        bounds.at[d] = dt_steer(thread, extreme_of(thread, &bound, first, count, is_lower), 64);
        first += count;
    }
    return bounds;
}

/* Sets the counters for a turn, the last of them moving fastest. False past the last turn. */
static bool visits(struct dt_thread *thread, const struct dt_ir_op *op, int64_t turn) {
    const struct dt_ir_numbers *steps = dt_needed(thread, dt_ir_op_ints(op, "steps"));
    const struct dt_ir_block *body = dt_body_with(thread, op, steps->count);
    size_t next = 0;
    const struct dt_ints lower = grouped_bounds(thread, op, steps->count, &next, true);
    const struct dt_ints upper = grouped_bounds(thread, op, steps->count, &next, false);
    for (size_t d = steps->count; d-- > 0;) {
        const dt_wide trips = trips_of(thread, lower.at[d], upper.at[d], steps->at[d]);
        if (trips == 0) return false;
        dt_set_number(thread, &body->arguments.at[d],
                      (int64_t)(lower.at[d] + turn % trips * steps->at[d]));
        turn = (int64_t)(turn / trips);
    }
    return turn == 0;
}

static struct dt_combiner reduction_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                       size_t place) {
    const struct dt_ir_numbers *kinds = dt_needed(thread, dt_ir_op_ints(op, "reductions"));
    if (place >= kinds->count) dt_not_modelled(thread, "too few reductions");
    return dt_combiner_numbered(thread, op, kinds->at[place], op->results.at[place].type->element);
}

static void begin_parallel(struct dt_thread *thread, const struct dt_ir_op *op) {
    for (size_t i = 0; i < op->results.count; i++) {
        const struct dt_combiner combiner = reduction_of(thread, op, i);
        struct dt_value *total = dt_result(thread, op, i, NULL);
        if (total->type->container > DT_IR_TENSOR) dt_not_modelled(thread, "such a result");
        dt_fill(total, combiner.identity);
        if (!combiner.meaning) dt_fill_unspecified(thread, total);
    }
    if (!visits(thread, op, 0)) return;
    dt_enter(thread, op, 0);
    dt_begin_iteration(thread);
}

static void resume_parallel(struct dt_thread *thread, const struct dt_ir_op *op,
                            const struct dt_ir_op *yield) {
    thread->reordering++;
    for (size_t i = 0; i < op->results.count; i++) {
        const struct dt_meaning *meaning = reduction_of(thread, op, i).meaning;
        const struct dt_value *part = dt_operand(thread, yield, i);
        struct dt_value *total = dt_slot(thread, &op->results.at[i]);
        if (!meaning && thread->frame->turn > 0) dt_open_point(thread, "it assigns more than once");
        for (size_t n = 0; n < DT_MIN(total->count, part->count); n++)
            total->at[n] =
                meaning ? dt_apply(thread, meaning, total->type->element, total->at[n], part->at[n])
                        : part->at[n];
    }
    thread->reordering--;
    if (!visits(thread, op, ++thread->frame->turn)) {
        dt_leave(thread);
        return;
    }
    dt_repeat(thread, 0);
    dt_begin_iteration(thread);
}

/* ---- Memory ---- */

/* The memref at `*next`, and the map's operands after it; it moves past them. */
static struct dt_access access_by(struct dt_thread *thread, const struct dt_ir_op *op,
                                  const char *map, size_t *next) {
    struct dt_access access = {dt_memref_of(thread, dt_operand(thread, op, (*next)++))};
    struct bound_map bound;
    bind(thread, op, dt_ir_op_map(op, map), next, &bound);
    access.index.count = access.memref.sizes.count;
    for (size_t d = 0; d < access.index.count; d++)
        access.index.at[d] = dt_steer(thread, result_of(thread, &bound, d), 64);
    return access;
}

static void load_or_store(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool stores = op->results.count == 0;
    size_t next = stores;
    const struct dt_access access = access_by(thread, op, "map", &next);
    (stores ? dt_store_item : dt_load_item)(thread, op, &access);
}

/* A vector lies along the memref's last dimensions. */
static void move_vector(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool stores = op->results.count == 0;
    size_t next = stores;
    const struct dt_access access = access_by(thread, op, "map", &next);
    const struct dt_shaped shaped = dt_shaped_operand(thread, op, stores);
    const struct dt_value *vector =
        stores ? dt_operand(thread, op, 0) : dt_result(thread, op, 0, NULL);
    const size_t rank = shaped.shape.count, vector_rank = vector->shape->count;
    if (vector_rank > rank) dt_not_modelled(thread, "a vector of higher rank");
    if (rank > 0 && access.memref.strides.at[rank - 1] != 1)
        dt_open_point(thread, "a vector lies along a stride");
    if (vector->type->element.bits % 8 != 0) dt_not_modelled(thread, "lanes that are not bytes");
    for (struct dt_place place = dt_first_place(vector->shape); !place.is_past;
         dt_next_place(&place)) {
        struct dt_ints index = access.index;
        for (size_t d = 0, along = rank - vector_rank; d < vector_rank; d++, along++)
            index.at[along] = (int64_t)((uint64_t)index.at[along] + (uint64_t)place.index.at[d]);
        if (stores)
            dt_write(thread, &shaped, index.at, vector->at[place.number]);
        else
            vector->at[place.number] = dt_read(thread, &shaped, index.at);
    }
}

static void dma_start(struct dt_thread *thread, const struct dt_ir_op *op) {
    size_t next = 0;
    const struct dt_access from = access_by(thread, op, "src_map", &next);
    const struct dt_access to = access_by(thread, op, "dst_map", &next);
    access_by(thread, op, "tag_map", &next);
    dt_start_dma(thread, op, &from, &to, dt_index(thread, op, next), next + 1);
}

/* ---- Linear indices ---- */

struct basis {
    struct dt_element at[DT_MAX_RANK + 1]; /* one for each index */
    bool has_outer_bound;                  /* else the first is not set */
};

/* Before MLIR 20 all of it is operands. */
static struct basis basis_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t next,
                             size_t index_count) {
    const struct dt_ir_numbers *written = dt_ir_op_ints(op, "static_basis");
    const size_t count = written ? written->count : op->operands.count - next;
    if (index_count == 0 || index_count > DT_MAX_RANK + 1 || index_count - count > 1)
        dt_not_modelled(thread, "such a basis");
    struct basis basis = {.has_outer_bound = count == index_count};
    struct dt_element product = dt_exact(1, 64);
    for (size_t i = 0; i < count; i++) {
        struct dt_element *size = &basis.at[index_count - count + i];
        *size = written && written->at[i] != DT_NONE ? dt_exact(written->at[i], 64)
                                                     : dt_operand(thread, op, next++)->at[0];
        if (!thread->world->is_source) continue;
        DT_UNDEFINED_IF(dt_steer(thread, *size, 64) <= 0, thread, "its basis is not positive");
        product = dt_affine_step(thread, DT_IR_AFFINE_MUL, product, *size);
    }
    return basis;
}

static bool lies_below(struct dt_element index, struct dt_element size) {
    return index.mark == DT_EXACT && index.bits < size.bits;
}

static void delinearize(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_element rest = dt_operand(thread, op, 0)->at[0];
    if (op->operands.at[0]->type->container != DT_IR_SCALAR) dt_not_modelled(thread, "vectors");
    const struct basis basis = basis_of(thread, op, 1, op->results.count);
    for (size_t i = op->results.count; --i > 0;) {
        dt_set_element(thread, &op->results.at[i],
                       dt_affine_step(thread, DT_IR_AFFINE_MOD, rest, basis.at[i]));
        rest = dt_affine_step(thread, DT_IR_AFFINE_FLOORDIV, rest, basis.at[i]);
    }
    if (basis.has_outer_bound && !lies_below(rest, basis.at[0]))
        dt_open_point(thread, "an index passes its outer bound");
    dt_set_element(thread, op->results.at, rest);
}

static void linearize(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t count = dt_ir_op_segment(op, 0).count;
    if (dt_result_type(thread, op)->container != DT_IR_SCALAR) dt_not_modelled(thread, "vectors");
    const struct basis basis = basis_of(thread, op, count, count);
    const bool is_disjoint =
        dt_ir_attribute(op, "disjoint") && dt_ir_op_int(op, "disjoint", 1) != 0;
    struct dt_element sum = {0}, stride = dt_exact(1, 64);
    for (size_t i = count; i-- > 0;) {
        const struct dt_element index = dt_operand(thread, op, i)->at[0];
        if ((i > 0 ? is_disjoint : basis.has_outer_bound) && !lies_below(index, basis.at[i]))
            dt_open_point(thread, "an index passes its bound");
        sum = dt_affine_step(thread, DT_IR_AFFINE_ADD, sum,
                             dt_affine_step(thread, DT_IR_AFFINE_MUL, index, stride));
        if (i > 0) stride = dt_affine_step(thread, DT_IR_AFFINE_MUL, stride, basis.at[i]);
    }
    dt_set_element(thread, op->results.at, sum);
}

const struct dt_meaning dt_affine_meanings[] = {
    {"affine.apply", apply},
    {"affine.delinearize_index", delinearize},
    {"affine.dma_start", dma_start},
    {"affine.dma_wait", dt_do_nothing},
    {"affine.for", begin_for, .resume = resume_for},
    {"affine.if", if_else, .resume = end_if},
    {"affine.linearize_index", linearize},
    {"affine.load", load_or_store},
    {"affine.max", apply},
    {"affine.min", apply},
    {"affine.parallel", begin_parallel, .resume = resume_parallel},
    {"affine.prefetch", dt_do_nothing},
    {"affine.store", load_or_store},
    {"affine.vector_load", move_vector},
    {"affine.vector_store", move_vector},
    {"affine.yield", dt_yield},
    {NULL},
};
