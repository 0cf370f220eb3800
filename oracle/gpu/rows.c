/* The values of a wave. */
#include "oracle/gpu/wave.h"

#include <string.h>

enum { MAX_LANE_ELEMENTS = 1 << 12 };

static bool has_fixed_count(const struct dt_ir_type *type) {
    return type->container < DT_IR_OPAQUE && type->container != DT_IR_TENSOR && !type->is_unranked;
}

static struct dt_element *new_elements(struct dt_wave *wave, size_t count) {
    return dt_run_memory(wave->thread, (int64_t)(DT_MAX(count, 1U) * sizeof(struct dt_element)));
}

static void make(struct dt_wave *wave, struct dt_row *row, const struct dt_ir_type *type) {
    if (!has_fixed_count(type)) dt_stop(wave->thread, DT_END_UNSUPPORTED, "%s", type->text);
    const int64_t count = type->container == DT_IR_SCALAR ? 1 : dt_element_count(type);
    if (count < 0 || count > MAX_LANE_ELEMENTS)
        dt_stop(wave->thread, DT_END_LIMIT, "too large a value");
    row->count = (uint32_t)count;
    row->has_room = !wave->shares_results;
    row->at = new_elements(wave, (size_t)row->count * (row->has_room ? wave->lane_count : 1));
    row->view = (struct dt_value){type, &type->shape, row->at, row->count, row->count};
}

/* Gives each lane its own copy of what they share. */
static void spread(struct dt_wave *wave, struct dt_row *row) {
    const struct dt_element *shared = row->at;
    if (!row->has_room) row->at = new_elements(wave, (size_t)row->count * wave->lane_count);
    row->has_room = true;
    row->stride = row->count;
    DT_EACH_LANE (lane, row->defined)
        memmove(dt_at(row, lane), shared, row->count * sizeof *shared);
}

struct dt_row *dt_wave_define(struct dt_wave *wave, const struct dt_ir_value *value) {
    struct dt_row *row = &wave->rows[value->id];
    if (!row->at) make(wave, row, value->type);
    if (wave->shares_results)
        row->stride = 0;
    else if (row->stride != row->count)
        spread(wave, row);
    row->defined |= wave->active;
    return row;
}

struct dt_row *dt_wave_out(struct dt_wave *wave) {
    if (wave->op->results.count != 1) dt_wave_not_modelled(wave, "no result");
    struct dt_row *row = dt_wave_define(wave, wave->op->results.at);
    if (row->count == 0) dt_wave_not_modelled(wave, "an empty result");
    return row;
}

const struct dt_row *dt_wave_in(struct dt_wave *wave, size_t place) {
    if (place >= wave->op->operands.count) dt_wave_not_modelled(wave, "too few operands");
    const struct dt_row *row = &wave->rows[wave->op->operands.at[place]->id];
    if (row->count == 0 || (wave->active & ~row->defined))
        dt_wave_not_modelled(wave, "an operand that is empty or not yet defined");
    return row;
}

bool dt_wave_may_share(struct dt_wave *wave) {
    const struct dt_ir_op *op = wave->op;
    for (size_t i = 0; i < op->operands.count; i++) {
        const struct dt_row *row = &wave->rows[op->operands.at[i]->id];
        if (row->stride != 0 || !row->at) return false;
    }
    for (size_t i = 0; i < op->results.count; i++)
        if (!has_fixed_count(op->results.at[i].type) ||
            (wave->rows[op->results.at[i].id].defined & ~wave->active))
            return false;
    return true;
}

struct dt_value *dt_lane_slot(struct dt_thread *thread, const struct dt_ir_value *value,
                              bool is_written) {
    const struct dt_lane *lane = thread->lane;
    struct dt_wave *wave = lane->wave;
    struct dt_row *row = &wave->rows[value->id];
    if (!row->at && !has_fixed_count(value->type)) {
        if (!row->apart)
            row->apart = dt_run_memory(thread, wave->lane_count * (int64_t)sizeof *row->apart);
        return &row->apart[lane->number];
    }
    if (is_written)
        dt_wave_define(wave, value);
    else if (!(row->defined >> lane->number & 1))
        dt_not_modelled(thread, "an operand that is not yet defined");
    row->view.at = dt_at(row, lane->number);
    return &row->view;
}

uint64_t dt_lane_number(struct dt_wave *wave, size_t place, unsigned lane) {
    const struct dt_element *element = dt_at(dt_wave_in(wave, place), lane);
    if (element->mark == DT_POISON) dt_steer(wave->thread, *element, 1);
    return (uint64_t)element->bits;
}

uint64_t dt_wave_number(struct dt_wave *wave, size_t place) {
    return dt_lane_number(wave, place, dt_lane_from(wave->active, 0));
}

void dt_lane_fill(struct dt_row *to, unsigned lane, struct dt_element element) {
    for (size_t i = 0; i < to->count; i++)
        dt_at(to, lane)[i] = element;
}

void dt_lane_copy(struct dt_wave *wave, struct dt_row *to, unsigned lane, const struct dt_row *from,
                  unsigned from_lane) {
    if (to->count != from->count) dt_wave_not_modelled(wave, "values of different sizes");
    if (from_lane < wave->lane_count && from->defined >> from_lane & 1)
        memmove(dt_at(to, lane), dt_at(from, from_lane), to->count * sizeof *to->at);
    else
        dt_lane_fill(to, lane, dt_unspecified(wave->thread, to->view.type->element.bits));
}

/* One lane's poison spoils only its own bit. */
void dt_wave_ballot(struct dt_wave *wave, size_t place) {
    const struct dt_row *votes = dt_wave_in(wave, place);
    struct dt_row *out = dt_wave_out(wave);
    struct dt_element all = {0};
    DT_EACH_LANE (lane, wave->active) {
        all.bits |= (dt_at(votes, lane)->bits & 1) << lane;
        if (dt_at(votes, lane)->mark != DT_EXACT) all.mark = DT_UNSPECIFIED;
    }
    all.bits = dt_wrapped(all.bits, out->view.type->element.bits);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_fill(out, lane, all);
}
