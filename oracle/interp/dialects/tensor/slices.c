/* The operations of `tensor` that move slices. */
#include "oracle/interp/shapes.h"

/* The number, in the whole, of a slice's element. DT_NONE only in a program. */
static int64_t number_under(const struct dt_slice *slice, const struct dt_ints *shape,
                            const struct dt_ints *inner) {
    int64_t index[DT_MAX_RANK] = {0};
    for (size_t d = 0; d < shape->count; d++)
        index[d] = (int64_t)((uint64_t)slice->offsets.at[d] +
                             (uint64_t)inner->at[d] * (uint64_t)slice->strides.at[d]);
    return dt_number_in(shape, index);
}

static void extract_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    const struct dt_slice slice = dt_slice_of(thread, op, 1);
    dt_check_slice(thread, &slice, source->shape);
    const struct dt_ints shape =
        dt_kept_entries(thread, op, dt_result_type(thread, op), &slice.sizes);
    struct dt_value *result = dt_result(thread, op, 0, &shape);
    for (struct dt_place place = dt_first_place(&slice.sizes); !place.is_past;
         dt_next_place(&place)) {
        const int64_t number = number_under(&slice, source->shape, &place.index);
        result->at[place.number] = number != DT_NONE ? source->at[number] : dt_poison();
    }
}

/* `written` may be NULL; else it marks the elements of the whole that may not be written again. */
static void insert_into(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_value *whole,
                        bool *written) {
    const struct dt_value *source = dt_operand(thread, op, 0);
    const struct dt_slice slice = dt_slice_of(thread, op, 2);
    dt_check_slice(thread, &slice, whole->shape);
    const struct dt_ints shape = dt_kept_entries(thread, op, source->type, &slice.sizes);
    DT_UNDEFINED_IF(!dt_same_ints(&shape, source->shape), thread,
                    "what it inserts has not the sizes of its slice");
    dt_spend(thread, source->count);
    for (struct dt_place place = dt_first_place(&slice.sizes); !place.is_past;
         dt_next_place(&place)) {
        const int64_t number = number_under(&slice, whole->shape, &place.index);
        if (number == DT_NONE) {
            dt_spend(thread, whole->count);
            dt_fill(whole, dt_poison());
            return;
        }
        DT_UNDEFINED_IF(written && written[number], thread, "iterations of a parallel loop race");
        if (written) written[number] = true;
        whole->at[number] = source->at[place.number];
    }
}

static void insert_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    insert_into(thread, op, dt_result_from(thread, op, 0, 1), NULL);
}

/* A program's iterations may overlap, as they do where fusion computes a border twice. */
static void parallel_insert_slice(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_operand(thread, op, 1);
    const struct dt_ir_value *shared = op->operands.at[1];
    const struct dt_ir_op *loop = shared->block ? shared->block->owner : NULL;
    struct dt_frame *frame = thread->frame;
    while (frame && frame->owner != loop)
        frame = frame->outer;
    if (!loop || !frame || !dt_ir_is(loop, "scf.forall"))
        dt_not_modelled(thread, "a destination that no loop shares");
    const size_t place = shared->position + loop->results.count - shared->block->arguments.count;
    if (place >= loop->results.count) dt_not_modelled(thread, "a counter as its destination");
    struct dt_value *whole = dt_slot(thread, &loop->results.at[place]);
    if (!frame->note)
        frame->note = dt_run_memory(thread, (int64_t)(loop->results.count * sizeof(bool *)));
    bool **written = (bool **)frame->note + place;
    if (!*written && thread->world->is_source) *written = dt_run_memory(thread, whole->count + 1);
    insert_into(thread, op, whole, *written);
}

static void concat(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_ints shape = *dt_operand(thread, op, 0)->shape;
    const int64_t along = dt_ir_op_int(op, "dim", -1);
    if (along < 0 || along >= (int64_t)shape.count) dt_not_modelled(thread, "such a dimension");
    dt_wide total = 0;
    for (size_t i = 0; i < op->operands.count; i++) {
        const struct dt_ints *own = dt_operand(thread, op, i)->shape;
        total += shape.at[along] = own->at[along];
        DT_UNDEFINED_IF(!dt_same_ints(&shape, own), thread, "its operands differ in shape");
    }
    shape.at[along] = dt_bounded_size(thread, total);
    const struct dt_shaped result = dt_shaped_of(thread, dt_result(thread, op, 0, &shape));
    int64_t start = 0;
    for (size_t i = 0; i < op->operands.count && dt_ints_product(&shape) > 0; i++) {
        const struct dt_value *part = dt_operand(thread, op, i);
        for (struct dt_place place = dt_first_place(part->shape); !place.is_past;
             dt_next_place(&place)) {
            struct dt_ints index = place.index;
            index.at[along] += start;
            dt_write(thread, &result, index.at, part->at[place.number]);
        }
        start += part->shape->at[along];
    }
}

/* ---- gather and scatter ---- */

/* Each row of `indices` names a slice of the whole, which is one element thick along `chosen`. */
struct picks {
    const struct dt_value *indices;
    struct dt_ints chosen, slice;
    struct dt_ints shape; /* of all the slices, one after another */
    int64_t count;        /* of the slices */
};

static struct picks picks_of(struct dt_thread *thread, const struct dt_ir_op *op,
                             const struct dt_ints *whole, const struct dt_ir_type *slices) {
    const bool gathers = dt_ir_is(op, "tensor.gather");
    struct picks picks = {
        dt_operand(thread, op, gathers ? 1 : 2),
        dt_dimensions(thread, op, gathers ? "gather_dims" : "scatter_dims", whole->count), *whole};
    picks.shape = *picks.indices->shape;
    if (picks.shape.count == 0 ||
        picks.shape.at[--picks.shape.count] != (int64_t)picks.chosen.count)
        dt_not_modelled(thread, "such indices");
    picks.count = dt_ints_product(&picks.shape);
    const bool keeps_rank = slices->shape.count == picks.shape.count + whole->count;
    uint32_t is_chosen = 0;
    for (size_t i = 0; i < picks.chosen.count; i++)
        is_chosen |= 1U << picks.chosen.at[i];
    for (size_t d = 0; d < whole->count; d++) {
        if (is_chosen >> d & 1) picks.slice.at[d] = 1;
        if ((is_chosen >> d & 1) && !keeps_rank) continue;
        if (picks.shape.count == DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
        picks.shape.at[picks.shape.count++] = picks.slice.at[d];
    }
    return picks;
}

static void move_picks(struct dt_thread *thread, const struct dt_ir_op *op,
                       const struct picks *picks, const struct dt_value *whole,
                       struct dt_element *slices, bool scatters) {
    const struct dt_shaped shaped = dt_shaped_of(thread, whole);
    const bool is_unique = thread->world->is_source && dt_ir_attribute(op, "unique");
    bool *seen = is_unique ? dt_run_memory(thread, whole->count + 1) : NULL;
    dt_spend(thread, picks->count);
    for (size_t pick = 0; pick < (size_t)picks->count; pick++) {
        for (struct dt_place place = dt_first_place(&picks->slice); !place.is_past;
             dt_next_place(&place), slices++) {
            struct dt_ints index = place.index;
            for (size_t i = 0; i < picks->chosen.count; i++)
                index.at[picks->chosen.at[i]] =
                    dt_steer(thread, picks->indices->at[pick * picks->chosen.count + i],
                             picks->indices->type->element.bits);
            if (scatters)
                dt_write(thread, &shaped, index.at, *slices);
            else
                *slices = dt_read(thread, &shaped, index.at);
            if (!seen) continue;
            bool *was_seen = &seen[dt_number_in(whole->shape, index.at)];
            DT_UNDEFINED_IF(*was_seen, thread, "its indices are not unique");
            *was_seen = true;
        }
    }
}

static void gather(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *whole = dt_operand(thread, op, 0);
    const struct picks picks = picks_of(thread, op, whole->shape, dt_result_type(thread, op));
    move_picks(thread, op, &picks, whole, dt_result(thread, op, 0, &picks.shape)->at, false);
}

static void scatter(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *slices = dt_operand(thread, op, 0),
                          *whole = dt_result_from(thread, op, 0, 1);
    const struct picks picks = picks_of(thread, op, whole->shape, slices->type);
    DT_UNDEFINED_IF(!dt_same_ints(&picks.shape, slices->shape), thread,
                    "its operands differ in shape");
    move_picks(thread, op, &picks, whole, slices->at, true);
}

const struct dt_meaning dt_tensor_slices_meanings[] = {
    {"tensor.concat", concat},
    {"tensor.extract_slice", extract_slice},
    {"tensor.gather", gather},
    {"tensor.insert_slice", insert_slice},
    {"tensor.parallel_insert_slice", parallel_insert_slice},
    {"tensor.scatter", scatter},
    {NULL},
};
