/* The operations of `linalg` that have no body. pack and unpack were `tensor`'s before MLIR 21. */
#include "oracle/interp/shapes.h"

#include <math.h>

/* The second operand, or the result that takes its place. */
static struct dt_shaped destination_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (op->results.count == 0) return dt_shaped_operand(thread, op, 1);
    return dt_shaped_of(thread, dt_result_from(thread, op, 0, 1));
}

/* ---- pack and unpack ---- */

struct packing {
    struct dt_ints tiled, tiles; /* which of the plain dimensions are cut, and into what */
    struct dt_ints order;        /* the plain dimension of each outer one */
    struct dt_ints tile_along;   /* each plain dimension; 1 if it is not cut */
};

static struct packing packing_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                 const struct dt_ints *plain, const struct dt_ints *packed,
                                 size_t first_tile) {
    const size_t rank = plain->count;
    struct packing packing = {dt_dimensions(thread, op, "inner_dims_pos", rank),
                              dt_mixed_ints(thread, op, "static_inner_tiles", &first_tile),
                              dt_dimensions(thread, op, "outer_dims_perm", rank)};
    if (packing.tiles.count != packing.tiled.count || rank + packing.tiles.count != packed->count)
        dt_not_modelled(thread, "such tiles");
    for (size_t d = 0; d < rank; d++) {
        if (packing.order.count != rank) packing.order.at[d] = (int64_t)d;
        packing.tile_along.at[d] = 1;
    }
    packing.order.count = packing.tile_along.count = rank;
    for (size_t i = 0; i < packing.tiles.count; i++) {
        DT_UNDEFINED_IF(packing.tiles.at[i] <= 0 || packing.tiles.at[i] != packed->at[rank + i],
                        thread, "its tiles are not those of the packed operand");
        packing.tile_along.at[packing.tiled.at[i]] = packing.tiles.at[i];
    }
    for (size_t d = 0; d < rank; d++) {
        const int64_t size = plain->at[packing.order.at[d]],
                      tile = packing.tile_along.at[packing.order.at[d]];
        DT_UNDEFINED_IF(thread->world->is_source &&
                            packed->at[d] != size / tile + (size % tile > 0),
                        thread, "the packed operand has too few tiles or too many");
    }
    return packing;
}

static void pack(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped plain = dt_shaped_operand(thread, op, 0),
                           packed = destination_of(thread, op);
    const bool pads = dt_ir_op_segment(op, 2).count > 0;
    const struct packing packing = packing_of(thread, op, &plain.shape, &packed.shape, 2U + pads);
    const size_t rank = plain.shape.count;
    for (size_t d = 0; d < rank && !pads && thread->world->is_source; d++)
        DT_UNDEFINED_IF(plain.shape.at[d] % packing.tile_along.at[d] != 0, thread,
                        "it needs a padding value");
    const struct dt_element padding = pads ? dt_operand(thread, op, 2)->at[0] : dt_poison();
    for (struct dt_place place = dt_first_place(&packed.shape); !place.is_past;
         dt_next_place(&place)) {
        int64_t index[DT_MAX_RANK] = {0};
        for (size_t d = 0; d < rank; d++)
            index[packing.order.at[d]] =
                place.index.at[d] * packing.tile_along.at[packing.order.at[d]];
        for (size_t i = 0; i < packing.tiled.count; i++)
            index[packing.tiled.at[i]] += place.index.at[rank + i];
        const bool is_inside = dt_number_in(&plain.shape, index) != DT_NONE;
        dt_write(thread, &packed, place.index.at,
                 is_inside ? dt_read(thread, &plain, index) : padding);
    }
}

static void unpack(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped packed = dt_shaped_operand(thread, op, 0),
                           plain = destination_of(thread, op);
    const struct packing packing = packing_of(thread, op, &plain.shape, &packed.shape, 2);
    const size_t rank = plain.shape.count;
    for (struct dt_place place = dt_first_place(&plain.shape); !place.is_past;
         dt_next_place(&place)) {
        int64_t index[DT_MAX_RANK] = {0};
        for (size_t d = 0; d < rank; d++)
            index[d] =
                place.index.at[packing.order.at[d]] / packing.tile_along.at[packing.order.at[d]];
        for (size_t i = 0; i < packing.tiled.count; i++)
            index[rank + i] = place.index.at[packing.tiled.at[i]] % packing.tiles.at[i];
        dt_write(thread, &plain, place.index.at, dt_read(thread, &packed, index));
    }
}

/* ---- softmax ---- */

static struct dt_element compute(struct dt_thread *thread, const char *name, struct dt_type type,
                                 struct dt_element a, struct dt_element b) {
    return dt_apply(thread, dt_needed(thread, dt_meaning_named(name)), type, a, b);
}

static void softmax_row(struct dt_thread *thread, const struct dt_shaped *input,
                        const struct dt_shaped *output, struct dt_ints index, size_t along) {
    const struct dt_type type = input->item->element;
    const int64_t length = input->shape.at[along];
    int64_t *at = &index.at[along];
    struct dt_element most = dt_read(thread, input, index.at), sum = {0};
    for (*at = 0; *at < length; ++*at) {
        const struct dt_element element = dt_read(thread, input, index.at);
        if (!isfinite(dt_real(element, type))) dt_open_point(thread, "a softmax is not finite");
        most = compute(thread, "arith.maximumf", type, most, element);
    }
    for (*at = 0; *at < length; ++*at) {
        const struct dt_element shifted =
            compute(thread, "arith.subf", type, dt_read(thread, input, index.at), most);
        const struct dt_element power = compute(thread, "math.exp", type, shifted, shifted);
        dt_write(thread, output, index.at, power);
        thread->reordering++;
        sum = compute(thread, "arith.addf", type, sum, power);
        thread->reordering--;
    }
    for (*at = 0; *at < length; ++*at)
        dt_write(thread, output, index.at,
                 compute(thread, "arith.divf", type, dt_read(thread, output, index.at), sum));
}

static void softmax(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_shaped input = dt_shaped_operand(thread, op, 0),
                           output = destination_of(thread, op);
    const int64_t along = dt_ir_op_int(op, "dimension", -1);
    if (along < 0 || along >= (int64_t)input.shape.count || !dt_ir_holds_floats(input.item) ||
        !dt_type_equal(input.item->element, output.item->element))
        dt_not_modelled(thread, "such operands");
    DT_UNDEFINED_IF(!dt_same_ints(&input.shape, &output.shape), thread,
                    "its operands differ in shape");
    if (!input.at && input.memref.allocated == output.memref.allocated)
        dt_open_point(thread, "its operands share a buffer");
    struct dt_ints rows = input.shape;
    rows.at[along] = DT_MIN(rows.at[along], 1);
    for (struct dt_place place = dt_first_place(&rows); !place.is_past; dt_next_place(&place))
        softmax_row(thread, &input, &output, place.index, (size_t)along);
}

const struct dt_meaning dt_linalg_whole_meanings[] = {
    {"linalg.pack", pack}, {"linalg.softmax", softmax}, {"linalg.unpack", unpack},
    {"tensor.pack", pack}, {"tensor.unpack", unpack},   {NULL},
};
