/* Vectors in registers: moves, masks, reductions and contractions, and their lowerings. */
#include "fuzz/generators/function/themes/vector.h"

#include <string.h>

static const struct dt_built *some_vector(struct dt_builder *b, int least_rank, int most_rank) {
    return dt_some_shaped(b, DT_IR_VECTOR, least_rank, most_rank, 0);
}

static struct dt_extents without_first(const struct dt_extents *shape, int count) {
    struct dt_extents rest = {0};
    for (int d = count; d < shape->rank; d++)
        dt_add_extent(&rest, shape, d);
    return rest;
}

/* A scalar if no extent is left. */
static const struct dt_form *part_form(struct dt_builder *b, struct dt_type element,
                                       const struct dt_extents *shape) {
    return dt_shaped_form(b, shape->rank > 0 ? DT_IR_VECTOR : DT_IR_SCALAR, element, shape);
}

const struct dt_built *dt_some_mask(struct dt_builder *b, const struct dt_extents *shape) {
    const struct dt_form *form = dt_shaped_form(b, DT_IR_VECTOR, (struct dt_type)DT_INT(1), shape);
    const int kind = dt_roll(b, 0, 3);
    const bool is_empty = kind == 1 && dt_one_in(b, 8);
    const char *bounds = "";
    if (kind == 0) return dt_some(b, form);
    for (int d = 0; d < shape->rank; d++) {
        const int extent = shape->at[d];
        bounds = kind == 1 ? dt_and(b, bounds, "%d",
                                    is_empty          ? 0
                                    : dt_one_in(b, 2) ? extent
                                                      : dt_roll(b, 1, extent))
                           : dt_and(b, bounds, "%s",
                                    dt_some_index(b, dt_one_in(b, 4) ? -1 : 1, extent + 1)->name);
    }
    return dt_make(b, form,
                   kind == 1 ? "vector.constant_mask [%s] : %s" : "vector.create_mask %s : %s",
                   bounds, form->text);
}

const struct dt_built *dt_maybe_masked(struct dt_builder *b, const struct dt_form *result,
                                       const struct dt_extents *lanes, const char *operation) {
    if (b->release >= 19 && dt_one_in(b, 3)) {
        const struct dt_built *mask = dt_some_mask(b, lanes);
        operation = dt_phrase(b, "vector.mask %s { %s } : %s%s", mask->name, operation,
                              mask->form->text, result ? dt_phrase(b, " -> %s", result->text) : "");
    }
    if (result) return dt_make(b, result, "%s", operation);
    dt_say(b, "%s", operation);
    return NULL;
}

static void elementwise(struct dt_builder *b) {
    dt_compute(b, some_vector(b, 1, 3)->form);
}

static void select_by_mask(struct dt_builder *b) {
    const struct dt_built *first = some_vector(b, 1, 3), *second = dt_some(b, first->form);
    const struct dt_built *mask = dt_some_mask(b, &first->form->shape);
    dt_make(b, first->form, "arith.select %s, %s, %s : %s, %s", mask->name, first->name,
            second->name, mask->form->text, first->form->text);
}

static void broadcast(struct dt_builder *b) {
    const struct dt_built *from =
        dt_one_in(b, 3) ? dt_some(b, dt_some_scalar_form(b)) : some_vector(b, 0, 2);
    struct dt_extents shape = {0};
    for (int left = dt_roll(b, from->form->shape.rank == 0, 2); left > 0; left--)
        shape.at[shape.rank++] = dt_roll(b, 1, 3);
    for (int d = 0; d < from->form->shape.rank; d++)
        shape.at[shape.rank++] =
            from->form->shape.at[d] == 1 ? dt_roll(b, 1, 3) : from->form->shape.at[d];
    const struct dt_form *form = part_form(b, from->form->element, &shape);
    dt_make(b, form, "vector.broadcast %s to %s", from->typed, form->text);
}

static const char *some_position(struct dt_builder *b, const struct dt_extents *shape, int count) {
    const char *position = "";
    for (int d = 0; d < count; d++)
        position = b->release >= 19 && d + 1 == shape->rank && dt_one_in(b, 4)
                       ? dt_and(b, position, "%s", dt_some_index(b, 0, shape->at[d] - 1)->name)
                       : dt_and(b, position, "%d", dt_roll(b, 0, shape->at[d] - 1));
    return position;
}

static void extract_or_insert(struct dt_builder *b) {
    const struct dt_built *whole = some_vector(b, 1, 4);
    const int count = dt_roll(b, 1, whole->form->shape.rank);
    const struct dt_extents rest = without_first(&whole->form->shape, count);
    const struct dt_form *part = part_form(b, whole->form->element, &rest);
    const char *position = some_position(b, &whole->form->shape, count);
    if (dt_one_in(b, 2))
        dt_make(b, whole->form, "vector.insert %s, %s[%s] : %s into %s", dt_some(b, part)->name,
                whole->name, position, part->text, whole->form->text);
    else
        dt_make(b, part, "vector.extract %s[%s] : %s%s", whole->name, position,
                b->release < 19 ? "" : dt_phrase(b, "%s from ", part->text), whole->form->text);
}

static void strided_slice(struct dt_builder *b) {
    static const int ones[] = {1, 1, 1, 1};
    const struct dt_built *whole = some_vector(b, 1, 4);
    struct dt_extents shape = whole->form->shape;
    int offsets[DT_MAX_BUILT_RANK];
    for (int d = 0; d < shape.rank; d++) {
        offsets[d] = dt_roll(b, 0, shape.at[d] - 1);
        shape.at[d] = dt_roll(b, 1, shape.at[d] - offsets[d]);
    }
    const char *start = dt_int_list(b, offsets, shape.rank);
    if (dt_one_in(b, 2)) {
        const struct dt_form *part = dt_with_shape(b, whole->form, &shape);
        dt_make(b, part,
                "vector.extract_strided_slice %s {offsets = [%s], sizes = [%s], strides = [%s]} : "
                "%s to %s",
                whole->name, start, dt_int_list(b, shape.at, shape.rank),
                dt_int_list(b, ones, shape.rank), whole->form->text, part->text);
        return;
    }
    shape = without_first(&shape, dt_roll(b, 0, shape.rank - 1));
    const struct dt_built *part = dt_some(b, dt_with_shape(b, whole->form, &shape));
    dt_make(b, whole->form,
            "vector.insert_strided_slice %s, %s {offsets = [%s], strides = [%s]} : %s into %s",
            part->name, whole->name, start, dt_int_list(b, ones, shape.rank), part->form->text,
            whole->form->text);
}

static void transpose(struct dt_builder *b) {
    const struct dt_built *from = some_vector(b, 2, 4);
    int order[DT_MAX_BUILT_RANK];
    dt_some_order(b, order, from->form->shape.rank);
    const struct dt_extents shape = dt_in_order(&from->form->shape, order);
    const struct dt_form *form = dt_with_shape(b, from->form, &shape);
    dt_make(b, form, "vector.transpose %s, [%s] : %s to %s", from->name,
            dt_int_list(b, order, shape.rank), from->form->text, form->text);
}

static void shape_cast(struct dt_builder *b) {
    const struct dt_built *from = some_vector(b, 1, 4);
    struct dt_extents shape = {0};
    int left = dt_most_elements(&from->form->shape);
    /* Before release 22, extents are either joined or split. */
    for (int count = b->release < 22 && from->form->shape.rank > 1 ? 0 : dt_roll(b, 0, 2);
         count > 0; count--) {
        int factor = dt_roll(b, 1, 4);
        while (left % factor != 0)
            factor--;
        left /= shape.at[shape.rank++] = factor;
    }
    shape.at[shape.rank++] = left;
    const struct dt_form *form = dt_with_shape(b, from->form, &shape);
    dt_make(b, form, "vector.shape_cast %s to %s", from->typed, form->text);
}

static void shuffle(struct dt_builder *b) {
    const struct dt_built *first = some_vector(b, 1, 2), *second = dt_some(b, first->form);
    struct dt_extents shape = first->form->shape;
    int picks[6];
    shape.at[0] = dt_roll(b, 1, (int)DT_COUNT(picks));
    for (int i = 0; i < shape.at[0]; i++)
        picks[i] = dt_roll(b, 0, 2 * first->form->shape.at[0] - 1);
    dt_make(b, dt_with_shape(b, first->form, &shape), "vector.shuffle %s, %s [%s] : %s, %s",
            first->name, second->name, dt_int_list(b, picks, shape.at[0]), first->form->text,
            first->form->text);
}

static void interleave(struct dt_builder *b) {
    const struct dt_built *first = some_vector(b, 1, 2), *second = dt_some(b, first->form);
    struct dt_extents shape = first->form->shape;
    shape.at[shape.rank - 1] *= 2;
    const struct dt_form *form = dt_with_shape(b, first->form, &shape);
    dt_make(b, form, "vector.interleave %s, %s -> %s", first->name, second->typed, form->text);
    if (dt_one_in(b, 2)) return;
    const struct dt_built *even = dt_name_value(b, first->form),
                          *odd = dt_name_value(b, first->form);
    dt_say(b, "%s, %s = vector.deinterleave %s -> %s", even->name, odd->name,
           dt_some(b, form)->typed, first->form->text);
    dt_admit(b, even);
    dt_admit(b, odd);
}

static void bitcast(struct dt_builder *b) {
    const struct dt_built *from = dt_some_shaped(b, DT_IR_VECTOR, 1, 2, DT_OF_INTEGERS);
    struct dt_extents shape = from->form->shape;
    const int row_bits = shape.at[shape.rank - 1] * from->form->element.bits;
    int bits = 8 << dt_roll(b, 0, 3);
    while (row_bits % bits != 0)
        bits /= 2;
    shape.at[shape.rank - 1] = row_bits / bits;
    const struct dt_form *form = part_form(b, (struct dt_type)DT_INT(bits), &shape);
    dt_make(b, form, "vector.bitcast %s to %s", from->typed, form->text);
}

static void by_elements(struct dt_builder *b) {
    const struct dt_extents shape = {dt_roll(b, 1, 2), {2, 3}};
    const struct dt_built *from = dt_some(b, part_form(b, dt_some_element(b), &shape));
    struct dt_builts items = {0}, picked = {0};
    for (int left = dt_most_elements(&shape); left > 0; left--)
        dt_add_built(b, &items, dt_name_value(b, dt_scalar_form(b, from->form->element)));
    dt_say(b, "%s = vector.to_elements %s", dt_names_of(b, &items), from->typed);
    for (size_t i = 0; i < items.count; i++)
        dt_add_built(b, &picked,
                     dt_one_in(b, 8)
                         ? dt_some_item(b, from->form)
                         : items.at[dt_one_in(b, 3) ? dt_draw(b->choices, items.count) : i]);
    dt_make(b, from->form, "vector.from_elements %s : %s", dt_names_of(b, &picked),
            from->form->text);
}

static void step(struct dt_builder *b) {
    const struct dt_extents shape = dt_some_extents(b, 1, false);
    const struct dt_form *form = part_form(b, (struct dt_type)DT_INDEX, &shape);
    const struct dt_built *lanes = dt_make(b, form, "vector.step : %s", form->text);
    const struct dt_built *bound = dt_integer(b, form, dt_roll(b, 0, shape.at[0] + 1));
    const bool is_first = dt_one_in(b, 2);
    dt_make(b, dt_with_element(b, form, (struct dt_type)DT_INT(1)),
            "arith.cmpi `ult|ule|ugt|uge|eq|ne|slt`, %s, %s", (is_first ? bound : lanes)->name,
            (is_first ? lanes : bound)->typed);
}

static void reduction(struct dt_builder *b) {
    const struct dt_built *from = some_vector(b, 1, 1);
    const struct dt_form *item = dt_scalar_form(b, from->form->element);
    const char *start = dt_one_in(b, 2) ? dt_phrase(b, ", %s", dt_some(b, item)->name) : "";
    dt_maybe_masked(b, item, &from->form->shape,
                    dt_phrase(b, "vector.reduction <%s>, %s%s : %s into %s",
                              dt_some_combining_kind(b, item->element), from->name, start,
                              from->form->text, item->text));
}

static void multi_reduction(struct dt_builder *b) {
    const struct dt_built *from = some_vector(b, 1, 4);
    struct dt_extents kept = {0};
    const char *reduced = "";
    for (int d = 0, sure = dt_roll(b, 0, from->form->shape.rank - 1); d < from->form->shape.rank;
         d++)
        if (d == sure || dt_one_in(b, 3))
            reduced = dt_and(b, reduced, "%d", d);
        else
            dt_add_extent(&kept, &from->form->shape, d);
    const struct dt_built *start = dt_some(b, part_form(b, from->form->element, &kept));
    dt_maybe_masked(b, start->form, &from->form->shape,
                    dt_phrase(b, "vector.multi_reduction <%s>, %s, %s [%s] : %s to %s",
                              dt_some_combining_kind(b, from->form->element), from->name,
                              start->name, reduced, from->form->text, start->form->text));
}

static void scan(struct dt_builder *b) {
    const struct dt_built *from = some_vector(b, 1, 3);
    const int along = dt_roll(b, 0, from->form->shape.rank - 1);
    struct dt_extents kept = {0};
    for (int d = 0; d < from->form->shape.rank; d++)
        if (d != along) dt_add_extent(&kept, &from->form->shape, d);
    const struct dt_built *start = dt_some(b, dt_with_shape(b, from->form, &kept));
    const struct dt_built *all = dt_name_value(b, from->form),
                          *last = dt_name_value(b, start->form);
    dt_say(
        b,
        "%s, %s = vector.scan <%s>, %s, %s {inclusive = `true|false`, reduction_dim = %d} : %s, %s",
        all->name, last->name, dt_some_combining_kind(b, from->form->element), from->name,
        start->name, along, from->form->text, start->form->text);
    dt_admit(b, all);
    if (dt_one_in(b, 3)) dt_admit(b, last);
}

static void outer_product(struct dt_builder *b) {
    const struct dt_built *left = some_vector(b, 1, 1);
    const struct dt_extents row = dt_some_extents(b, !dt_one_in(b, 4), false);
    const struct dt_extents shape = {1 + row.rank, {left->form->shape.at[0], row.at[0]}};
    const struct dt_built *right = dt_some(b, part_form(b, left->form->element, &row));
    const struct dt_form *form = dt_with_shape(b, left->form, &shape);
    if (dt_one_in(b, 4)) {
        dt_make(b, form, "vector.outerproduct %s, %s : %s, %s", left->name, right->name,
                left->form->text, right->form->text);
        return;
    }
    const struct dt_built *start = dt_some(b, form);
    dt_maybe_masked(
        b, form, &shape,
        dt_phrase(b, "vector.outerproduct %s, %s, %s {kind = #vector.kind<%s>} : %s, %s",
                  left->name, right->name, start->name, dt_some_combining_kind(b, form->element),
                  left->form->text, right->form->text));
}

static void multiply_add(struct dt_builder *b) {
    const struct dt_built *first = dt_some_shaped(b, DT_IR_VECTOR, 1, 2, DT_OF_FLOATS),
                          *second = dt_some(b, first->form);
    dt_make(b, first->form, "vector.fma %s, %s, %s", first->name, second->name,
            dt_some(b, first->form)->typed);
}

static void contract(struct dt_builder *b) {
    /* The loops, and those of each operand. `k` and `l` are reduced. */
    static const char *const kinds[][4] = {
        {"mnk", "mk", "kn", "mn"},     {"mnk", "mk", "kn", "mn"}, {"mk", "mk", "k", "m"},
        {"km", "k", "km", "m"},        {"k", "k", "k", ""},       {"kl", "kl", "kl", ""},
        {"bmnk", "bmk", "bkn", "bmn"}, {"bk", "bk", "bk", "b"},   {"mnkl", "mkl", "lkn", "mn"},
    };
    const char *const *kind = DT_PICK(b->choices, kinds);
    const char *loops = "", *iterators = "", *maps = "";
    const struct dt_type element = dt_some_element(b);
    const bool widens = element.bits == 32 && dt_one_in(b, 6);
    struct dt_extents space = {0};
    struct dt_builts operands = {0};
    for (const char *loop = kind[0]; *loop; loop++) {
        space.at[space.rank++] = dt_roll(b, 1, 4);
        loops = dt_and(b, loops, "%c", *loop);
        iterators = dt_and(b, iterators, strchr("kl", *loop) ? "\"reduction\"" : "\"parallel\"");
    }
    for (int i = 1; i <= 3; i++) {
        struct dt_extents shape = {0};
        int order[DT_MAX_BUILT_RANK] = {0, 1, 2};
        const char *results = "";
        if (dt_one_in(b, 3)) dt_some_order(b, order, (int)strlen(kind[i]));
        for (size_t d = 0; kind[i][d]; d++) {
            dt_add_extent(&shape, &space, (int)(strchr(kind[0], kind[i][order[d]]) - kind[0]));
            results = dt_and(b, results, "%c", kind[i][order[d]]);
        }
        const struct dt_type narrow = {16, element.format};
        const struct dt_built *operand =
            dt_some(b, part_form(b, widens && i < 3 ? narrow : element, &shape));
        dt_add_built(b, &operands, dt_cast_to(b, operand, element));
        maps = dt_and(b, maps, "affine_map<(%s) -> (%s)>", loops, results);
    }
    const char *combiner = dt_one_in(b, 4) ? dt_some_combining_kind(b, element) : "add";
    dt_maybe_masked(b, operands.at[2]->form, &space,
                    dt_phrase(b,
                              "vector.contract {indexing_maps = [%s], iterator_types = [%s], kind "
                              "= #vector.kind<%s>} %s : %s, %s into %s",
                              maps, iterators, combiner, dt_names_of(b, &operands),
                              operands.at[0]->form->text, operands.at[1]->form->text,
                              operands.at[2]->form->text));
}

static const struct dt_step steps[] = {
    {"vector.arith/rows", elementwise},
    {"vector.move/select", select_by_mask},
    {"vector.move/broadcast", broadcast},
    {"vector.move/extract", extract_or_insert},
    {"vector.move/slice", strided_slice},
    {"vector.move/transpose", transpose},
    {"vector.move/shape_cast", shape_cast},
    {"vector.move/shuffle", shuffle},
    {"vector.move/interleave", interleave, 19},
    {"vector.move/bitcast", bitcast},
    {"vector.move/elements", by_elements, 22},
    {"vector.step", step, 19},
    {"vector.reduction", reduction},
    {"vector.multi_reduction", multi_reduction},
    {"vector.scan", scan},
    {"vector.outerproduct", outer_product},
    {"vector.fma", multiply_add},
    {"vector.contract", contract},
    {NULL},
};

#define MOVES "vector.move vector.arith "
#define SUMS "vector.reduction vector.multi vector.outer vector.contract vector.fma "

static const struct dt_recipe recipes[] = {
    {"canonicalize", MOVES SUMS "vector.step",
     "`" SUMS "|vector.move|vector.step vector.move/select`", .weight = 4},
    {"convert-vector-to-llvm`||{reassociate-fp-reductions}`", MOVES, SUMS "vector.step",
     .weight = 3},
    {"convert-vector-to-llvm{vector-contract-lowering=`outerproduct|parallelarith|llvmintr` "
     "vector-transpose-lowering=`llvmintr|shuffle1d|shuffle16x16`}",
     MOVES, "vector.contract vector.move/transpose", 22, 2},
    {DT_ON_FUNCTIONS(
         "lower-vector-multi-reduction{lowering-strategy=`inner-parallel|inner-reduction`}"),
     MOVES, "vector.multi", 19, 2},
    {DT_SCRIPTED, MOVES, "vector.contract", 19, 3,
     .patterns = "vector.lower_contraction lowering_strategy = "
                 "\"`dot|outerproduct|parallelarith`\"`|,vector.lower_outerproduct`"},
    {DT_SCRIPTED, MOVES, "vector.outer", 19, .patterns = "vector.lower_outerproduct"},
    {DT_SCRIPTED, MOVES, "vector.scan", 19, .patterns = "vector.lower_scan"},
    {DT_SCRIPTED, MOVES SUMS, "vector.contract vector.multi", 19, 2,
     .patterns =
         "vector.`reduction_to_contract|fold_arith_extension|cast_away_vector_leading_one_dim`"},
    {DT_SCRIPTED,
     "vector.move/broadcast vector.move/transpose vector.move/extract vector.arith math.",
     "vector.arith", 22, 2,
     .patterns =
         "vector.`sink_ops|drop_unit_dims_with_shape_cast|cast_away_vector_leading_one_dim`"},
    {DT_SCRIPTED, MOVES, "vector.move/select", 19,
     .patterns = "vector.`lower_masks|lower_create_mask|materialize_masks`"},
    {NULL},
};

const struct dt_theme dt_vector_theme = {steps, recipes};
