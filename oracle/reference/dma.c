#include "oracle/reference/dma.h"

enum { WORD_BYTES = 4, MAX_PACKET_ID = 31, MAX_PACKET_TYPE = 7, MAX_ITERATION_WRAP = 64 };

/* Past every memory and every count, and small enough to multiply by a user's number. */
#define FAR ((dt_wide)DT_MAX_NUMBER + 1)

struct dimension {
    int64_t size, stride, before, after;
};

static dt_wide capped(dt_wide number) {
    return DT_MAX(-FAR, DT_MIN(number, FAR));
}

static dt_wide bytes_of(const struct dt_dma_case *dma, dt_wide elements) {
    return elements * (dma->type.bits / 8);
}

/* Depth 0 is the innermost. A case with no `dims` is one row of `len` elements. */
static struct dimension dimension_at(const struct dt_dma_case *dma, size_t depth) {
    if (dma->dims.count == 0) return (struct dimension){.size = dma->len, .stride = 1};
    const size_t entry = dma->dims.count - 1 - depth;
    const bool is_padded = entry < dma->pads.count;
    return (struct dimension){
        .size = dma->dims.at[entry][DT_DMA_SIZE],
        .stride = dma->dims.at[entry][DT_DMA_STRIDE],
        .before = is_padded ? dma->pads.at[entry][DT_DMA_BEFORE] : 0,
        .after = is_padded ? dma->pads.at[entry][DT_DMA_AFTER] : 0,
    };
}

static size_t rank_of(const struct dt_dma_case *dma) {
    return DT_MAX(dma->dims.count, 1);
}

static int64_t padded_size(struct dimension dimension) {
    return (int64_t)capped((dt_wide)dimension.before + DT_MAX(dimension.size, 0) + dimension.after);
}

int64_t dt_dma_pattern_elements(const struct dt_dma_case *dma) {
    dt_wide product = 1;
    for (size_t depth = 0; depth < rank_of(dma); depth++)
        product = capped(product * padded_size(dimension_at(dma, depth)));
    return (int64_t)product;
}

static dt_wide iteration_bytes(const struct dt_dma_case *dma, int64_t steps) {
    return capped((dt_wide)steps * dma->iteration.at[DT_DMA_ITERATION_STEP]) * WORD_BYTES;
}

void dt_dma_expect(const struct dt_dma_case *dma, int64_t elements, struct dt_runs *stream) {
    const size_t rank = rank_of(dma);
    struct dimension dimensions[DT_MAX_RANK];
    int64_t index[DT_MAX_RANK];
    for (size_t depth = 0; depth < rank; depth++) {
        dimensions[depth] = dimension_at(dma, depth);
        index[depth] = -dimensions[depth].before;
    }
    const int64_t element_bytes = dma->type.bits / 8;
    const int64_t padding = dma->pad_value == 0 ? DT_SOURCE_ZERO : DT_SOURCE_FILL;
    dt_wide start = dma->address;
    if (dma->iteration.count > 0)
        start += iteration_bytes(dma, dma->iteration.at[DT_DMA_ITERATION_CURRENT]);

    const struct dimension row = dimensions[0];
    struct dt_pen pen = {stream};
    for (int64_t place = 0; place < elements;) {
        bool row_is_inside = true;
        dt_wide first = dma->offset;
        for (size_t depth = 1; depth < rank && row_is_inside; depth++) {
            row_is_inside = index[depth] >= 0 && index[depth] < dimensions[depth].size;
            first += (dt_wide)index[depth] * dimensions[depth].stride;
        }
        const int64_t row_end = place + DT_MIN(padded_size(row), elements - place);
        dt_wide address = row_is_inside ? start + first * element_bytes : 0;
        for (int64_t column = -row.before; place < row_end; place++, column++) {
            const bool is_inside = row_is_inside && column >= 0 && column < row.size;
            dt_pen_add(&pen, place * element_bytes, is_inside ? (int64_t)capped(address) : padding,
                       element_bytes);
            if (is_inside) address += (dt_wide)row.stride * element_bytes;
        }
        for (size_t depth = 1; depth < rank; depth++) {
            if (++index[depth] - dimensions[depth].after < DT_MAX(dimensions[depth].size, 0)) break;
            index[depth] = -dimensions[depth].before;
        }
    }
    dt_pen_lift(&pen);
}

static dt_rule_set unless(bool holds, enum dt_dma_rule rule) {
    return holds ? 0 : DT_RULE(rule);
}

static bool is_whole_words(dt_wide bytes) {
    return bytes % WORD_BYTES == 0;
}

static bool is_between(int64_t number, int64_t lowest, int64_t highest) {
    return number >= lowest && number <= highest;
}

static size_t max_rank(const struct dt_dma_case *dma) {
    return dma->tile_kind == DT_DMA_MEM ? 4 : 3;
}

static dt_rule_set check_innermost(const struct dt_dma_case *dma, const struct dt_dma_tile *tile) {
    const struct dimension row = dimension_at(dma, 0);
    const dt_wide longer_pad = bytes_of(dma, DT_MAX(row.before, row.after));
    return unless(row.size >= 1 && row.stride >= 1, DT_DMA_L4) |
           unless(row.stride == 1 || bytes_of(dma, 1) == WORD_BYTES, DT_DMA_L5) |
           unless(is_whole_words(bytes_of(dma, row.size)), DT_DMA_L6) |
           unless(bytes_of(dma, row.size) <= (dt_wide)tile->max_wrap * WORD_BYTES, DT_DMA_L8) |
           unless(row.stride <= tile->max_step, DT_DMA_L9) |
           unless(is_whole_words(bytes_of(dma, row.before)), DT_DMA_L15) |
           unless(is_whole_words(bytes_of(dma, row.after)), DT_DMA_L15) |
           unless(longer_pad <= (dt_wide)dma->device.max_pad[0] * WORD_BYTES, DT_DMA_L16);
}

static dt_rule_set check_outer(const struct dt_dma_case *dma, const struct dt_dma_tile *tile,
                               size_t depth) {
    const struct dimension outer = dimension_at(dma, depth);
    const bool size_is_stored = depth + 1 < max_rank(dma);
    const int64_t max_pad = depth < DT_COUNT(dma->device.max_pad) ? dma->device.max_pad[depth] : 0;
    return unless(outer.size >= 1 && outer.stride >= 1, DT_DMA_L4) |
           unless(is_whole_words(bytes_of(dma, outer.stride)), DT_DMA_L7) |
           unless(!size_is_stored || outer.size <= tile->max_wrap, DT_DMA_L8) |
           unless(bytes_of(dma, outer.stride) <= (dt_wide)tile->max_step * WORD_BYTES, DT_DMA_L9) |
           unless(DT_MAX(outer.before, outer.after) <= max_pad, DT_DMA_L16);
}

static bool stays_in_buffer(const struct dt_dma_case *dma) {
    dt_wide lowest = dma->offset, highest = dma->offset;
    if (dma->dims.count == 0) highest += dma->len - 1;
    for (size_t depth = 0; depth < dma->dims.count; depth++) {
        const struct dimension dimension = dimension_at(dma, depth);
        const dt_wide reach = capped((dt_wide)DT_MAX(dimension.size - 1, 0) * dimension.stride);
        lowest += DT_MIN(reach, 0);
        highest += DT_MAX(reach, 0);
    }
    dt_wide end_bytes = bytes_of(dma, highest + 1);
    if (dma->iteration.count > 0)
        end_bytes += iteration_bytes(dma, DT_MAX(dma->iteration.at[DT_DMA_ITERATION_WRAP] - 1,
                                                 dma->iteration.at[DT_DMA_ITERATION_CURRENT]));
    return lowest >= 0 && end_bytes <= bytes_of(dma, dma->elements);
}

static dt_rule_set check_padding(const struct dt_dma_case *dma) {
    bool pads_something = false;
    for (size_t entry = 0; entry < dma->pads.count; entry++)
        pads_something |= dma->pads.at[entry][DT_DMA_BEFORE] || dma->pads.at[entry][DT_DMA_AFTER];
    const bool is_mem = dma->tile_kind == DT_DMA_MEM, is_mm2s = dma->direction == DT_DMA_MM2S;
    return unless(dma->pads.count == 0 || dma->pads.count == dma->dims.count, DT_DMA_L12) |
           unless(dma->pads.count == 0 || is_mem, DT_DMA_L13) |
           unless(!pads_something || is_mm2s, DT_DMA_L14) |
           unless(dma->pad_value == 0 || (dma->device.has_pad_value && is_mem && is_mm2s),
                  DT_DMA_L20);
}

static dt_rule_set check_control(const struct dt_dma_case *dma, const struct dt_dma_tile *tile) {
    dt_rule_set broken = unless(dma->next_bd < tile->bd_count, DT_DMA_L18);
    const int64_t *packet = dma->packet.at, *locks = dma->locks.at, *iteration = dma->iteration.at;
    if (dma->packet.count > 0)
        broken |= unless(packet[DT_DMA_PACKET_ID] <= MAX_PACKET_ID &&
                             packet[DT_DMA_PACKET_TYPE] <= MAX_PACKET_TYPE && dma->len > 0,
                         DT_DMA_L18);
    if (dma->locks.count > 0)
        broken |= unless(is_between(locks[DT_DMA_ACQUIRE_ID], 0, tile->lock_count - 1) &&
                             is_between(locks[DT_DMA_RELEASE_ID], 0, tile->lock_count - 1) &&
                             is_between(locks[DT_DMA_ACQUIRE_VALUE], -64, 63) &&
                             is_between(locks[DT_DMA_RELEASE_VALUE], -64, 63),
                         DT_DMA_L19);
    if (dma->iteration.count > 0)
        broken |=
            unless(is_between(iteration[DT_DMA_ITERATION_STEP], 1, tile->max_step), DT_DMA_L9) |
            unless(iteration[DT_DMA_ITERATION_WRAP] <= MAX_ITERATION_WRAP &&
                       iteration[DT_DMA_ITERATION_CURRENT] < iteration[DT_DMA_ITERATION_WRAP],
                   DT_DMA_L19);
    return broken;
}

struct dt_legality dt_dma_legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)arena;
    const struct dt_dma_case *dma = (const struct dt_dma_case *)any;
    const struct dt_dma_tile *tile = &dma->device.tiles[dma->tile_kind];
    const dt_wide first_byte = dma->address + bytes_of(dma, dma->offset);
    dt_rule_set broken =
        unless(is_whole_words(bytes_of(dma, dma->len)), DT_DMA_L1) |
        unless(is_whole_words(first_byte), DT_DMA_L2) |
        unless(dma->dims.count <= max_rank(dma), DT_DMA_L3) |
        unless(bytes_of(dma, dma->len) <= (dt_wide)tile->max_length * WORD_BYTES, DT_DMA_L10) |
        unless(dma->address + bytes_of(dma, dma->elements) <= tile->memory_bytes, DT_DMA_L11) |
        unless(stays_in_buffer(dma), DT_DMA_L11) |
        unless(dma->len == dt_dma_pattern_elements(dma), DT_DMA_L17) | check_padding(dma) |
        check_control(dma, tile);
    for (size_t depth = 0; depth < dma->dims.count; depth++)
        broken |= depth == 0 ? check_innermost(dma, tile) : check_outer(dma, tile, depth);

    /* An empty transfer may start where the memory ends, at an address that BASE cannot hold. */
    return (struct dt_legality){.broken = broken, .may_refuse = first_byte == tile->memory_bytes};
}
