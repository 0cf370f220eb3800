/* Operations in a pass's output that only move lanes about, and so add nothing to the program. */
#include "lowering/mlir/families/fold/reader.h"

#include <string.h>

/* An operation, the lanes of its first two operands, and its result's, which are to be filled. */
struct move {
    struct dt_mlir_fold_reader *reader;
    const struct dt_ir_op *op;
    struct dt_mlir_fold_lanes first, second, result;
    struct dt_fold_type type;
};

static struct dt_ints shape_of(const struct dt_ir_value *value) {
    return dt_ir_is_plain(value->type) ? value->type->shape : (struct dt_ints){0};
}

static bool read_numbers(const struct move *move, const char *name, struct dt_ir_numbers *numbers) {
    return dt_ir_ints(dt_ir_attribute(move->op, name), numbers, move->reader->arena);
}

static bool copy_lanes(struct dt_mlir_fold_lanes to, struct dt_mlir_fold_lanes from) {
    if (to.count != from.count) return false;
    memcpy(to.at, from.at, to.count * sizeof *to.at);
    return true;
}

/* Copies between `part` and the box of `whole` that starts at `offsets`. The part's dimensions are
 * the last of the whole's, and offsets that are left out are 0. */
static bool copy_box(const struct move *move, const struct dt_ir_value *whole,
                     const struct dt_ir_value *part, struct dt_ir_numbers offsets, bool inserts) {
    struct dt_ints outer = shape_of(whole), inner = shape_of(part);
    struct dt_mlir_fold_lanes whole_lanes = dt_mlir_fold_lanes_of(move->reader, whole);
    struct dt_mlir_fold_lanes part_lanes = dt_mlir_fold_lanes_of(move->reader, part);
    if (inner.count > outer.count || offsets.count > outer.count) return false;
    for (size_t lane = 0; lane < part_lanes.count; lane++) {
        int64_t rest = (int64_t)lane, place = 0, stride = 1;
        for (size_t back = 1; back <= outer.count; back++) {
            size_t axis = outer.count - back;
            int64_t size = back <= inner.count ? inner.at[inner.count - back] : 1;
            int64_t offset = axis < offsets.count ? offsets.at[axis] : 0;
            if (offset < 0 || offset > outer.at[axis] - size) return false;
            place += (offset + rest % size) * stride;
            rest /= size;
            stride *= outer.at[axis];
        }
        if (inserts)
            whole_lanes.at[place] = part_lanes.at[lane];
        else
            part_lanes.at[lane] = whole_lanes.at[place];
    }
    return true;
}

/* MLIR allows only strides of 1 in a slice. */
static bool read_offsets(const struct move *move, struct dt_ir_numbers *offsets) {
    return read_numbers(move, "static_position", offsets) ||
           read_numbers(move, "position", offsets) || read_numbers(move, "offsets", offsets);
}

static bool extract(const struct move *move) {
    struct dt_ir_numbers offsets;
    return read_offsets(move, &offsets) &&
           copy_box(move, move->op->operands.at[0], move->op->results.at, offsets, false);
}

static bool insert(const struct move *move) {
    struct dt_ir_numbers offsets;
    return read_offsets(move, &offsets) && copy_lanes(move->result, move->second) &&
           copy_box(move, move->op->results.at, move->op->operands.at[0], offsets, true);
}

static bool reshape(const struct move *move) {
    return copy_lanes(move->result, move->first);
}

static bool broadcast(const struct move *move) {
    struct dt_ints from = shape_of(move->op->operands.at[0]), to = shape_of(move->op->results.at);
    if (from.count > to.count) return false;
    for (size_t lane = 0; lane < move->result.count; lane++) {
        int64_t rest = (int64_t)lane, place = 0, stride = 1;
        for (size_t back = 1; back <= from.count; back++) {
            int64_t size = from.at[from.count - back];
            if (size <= 0 || to.at[to.count - back] <= 0) return false;
            place += rest % to.at[to.count - back] % size * stride;
            rest /= to.at[to.count - back];
            stride *= size;
        }
        move->result.at[lane] = move->first.at[place];
    }
    return true;
}

static bool from_elements(const struct move *move) {
    if (move->op->operands.count != move->result.count) return false;
    for (size_t lane = 0; lane < move->result.count; lane++)
        move->result.at[lane] =
            dt_mlir_fold_lanes_of(move->reader, move->op->operands.at[lane]).at[0];
    return true;
}

static bool shuffle(const struct move *move) {
    struct dt_ir_numbers mask;
    if (!read_numbers(move, "mask", &mask) || mask.count == 0) return false;
    size_t row = move->result.count / mask.count;
    if (row * mask.count != move->result.count) return false;
    for (size_t lane = 0; lane < move->result.count; lane++) {
        int64_t chosen = mask.at[lane / row];
        if (chosen < 0 || chosen > UINT16_MAX) return false;
        size_t place = (size_t)chosen * row + lane % row;
        if (place >= move->first.count + move->second.count) return false;
        move->result.at[lane] = place < move->first.count
                                    ? move->first.at[place]
                                    : move->second.at[place - move->first.count];
    }
    return true;
}

/* A conversion that has not reached a function's boundary leaves casts between index and i64. */
static bool unrealized_cast(const struct move *move) {
    struct dt_fold_type from = move->reader->ops.at[move->first.at[0]].type;
    if (from.bits != move->type.bits || !reshape(move)) return false;
    for (size_t lane = 0; from.is_index != move->type.is_index && lane < move->result.count; lane++)
        move->result.at[lane] = dt_mlir_fold_emit(
            move->reader, (struct dt_fold_op){.code = DT_FOLD_INDEX_CASTS,
                                              .type = move->type,
                                              .operands = {move->first.at[lane]}});
    return true;
}

static const struct {
    const char *name;
    bool (*fill)(const struct move *move);
} moves[] = {
    {"vector.extract", extract},    {"vector.extract_strided_slice", extract},
    {"vector.insert", insert},      {"vector.insert_strided_slice", insert},
    {"vector.shape_cast", reshape}, {"vector.broadcast", broadcast},
    {"vector.splat", broadcast},    {"vector.from_elements", from_elements},
    {"vector.shuffle", shuffle},    {"builtin.unrealized_conversion_cast", unrealized_cast},
};

bool dt_mlir_fold_read_move(struct dt_mlir_fold_reader *reader, const struct dt_ir_op *op) {
    if (op->results.count != 1 || op->operands.count == 0) return false;
    for (size_t i = 0; i < DT_COUNT(moves); i++) {
        if (strcmp(op->name, moves[i].name) != 0) continue;
        struct move move = {reader, op, .first = dt_mlir_fold_lanes_of(reader, op->operands.at[0])};
        if (op->operands.count > 1) move.second = dt_mlir_fold_lanes_of(reader, op->operands.at[1]);
        const struct dt_mlir_fold_lanes *result =
            dt_mlir_fold_define(reader, op->results.at, &move.type);
        if (!result) return false;
        move.result = *result;
        return moves[i].fill(&move);
    }
    return false;
}
