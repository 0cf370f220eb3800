#include "oracle/reference/tdm.h"

#include "oracle/reference/dynamic.h"
#include "oracle/reference/tensor.h"

#define ADDRESS_END (INT64_C(1) << 57)
#define MAX_STRIDE ((INT64_C(1) << 48) - 1)
#define MAX_EXTENT ((INT64_C(1) << 32) - 1)

void dt_tdm_reference(const struct dt_tdm_case *tdm, struct dt_tdm_padding padding,
                      struct dt_runs *lds) {
    const struct dt_window window = tdm->window;
    const size_t last = window.tile.count - 1;
    const int64_t element_bytes = tdm->type.bits / 8, global_address = tdm->global_address;
    const int64_t all_bytes = dt_ints_product(&window.tile) * element_bytes;
    struct dt_pen pen = {lds};
    struct dt_tile_row row = {{0}};
    int64_t pads = 0, data_bytes = 0;
    for (; data_bytes < all_bytes; dt_next_row(&window.tile, &row)) {
        uint64_t row_offset = 0;
        const bool row_is_inside = dt_step_to_row(&window, &row, &row_offset);
        for (int64_t column = 0; column < window.tile.at[last]; column++) {
            uint64_t offset = row_offset;
            const bool is_inside = row_is_inside && dt_step_along(&window, last, column, &offset);
            while (padding.bytes > 0 && (pads + 1) * padding.every_bytes <= data_bytes)
                pads++;
            dt_pen_add(&pen, tdm->lds_address + data_bytes + pads * padding.bytes,
                       is_inside ? global_address + (int64_t)offset * element_bytes
                                 : DT_SOURCE_ZERO,
                       element_bytes);
            data_bytes += element_bytes;
        }
    }
    dt_pen_lift(&pen);
}

static int64_t tile_bytes(const struct dt_tdm_case *tdm) {
    const dt_wide bytes = (dt_wide)dt_ints_product(&tdm->window.tile) * tdm->type.bits / 8;
    return (int64_t)DT_MIN(bytes, DT_MAX_NUMBER);
}

dt_wide dt_tdm_allocation_bytes(const struct dt_tdm_case *tdm, struct dt_tdm_padding padding) {
    const int64_t bytes = tile_bytes(tdm);
    if (padding.bytes == 0 || bytes == 0) return bytes;
    return bytes + (dt_wide)((bytes - 1) / padding.every_bytes + 1) * padding.bytes;
}

static bool padding_is_encodable(const struct dt_tdm_case *tdm) {
    const int64_t every = tdm->pad_every;
    return tdm->pad > 0 && tdm->pad % 4 == 0 && tdm->pad <= tdm->device.max_pad && every >= 8 &&
           every <= tdm->device.max_pad_every && (every & (every - 1)) == 0;
}

bool dt_tdm_must_keep_padding(const struct dt_tdm_case *tdm) {
    const size_t last = tdm->window.tile.count - 1;
    const bool whole_dwords = (dt_wide)tdm->window.tile.at[last] * tdm->type.bits % 32 == 0;
    return padding_is_encodable(tdm) && whole_dwords && !dt_is_dynamic(&tdm->dynamic.tile, last);
}

static dt_wide address_of(const struct dt_tdm_case *tdm, dt_wide offset) {
    return tdm->global_address + offset * (tdm->type.bits / 8);
}

bool dt_tdm_reads_are_addressable(const struct dt_tdm_case *tdm) {
    const struct dt_span read = dt_covered_span(&tdm->window);
    return read.first == read.end ||
           (address_of(tdm, read.first) >= 0 && address_of(tdm, read.end) <= ADDRESS_END);
}

static bool is_addressable(const struct dt_tdm_case *tdm) {
    return address_of(tdm, dt_origin_offset(&tdm->window)) < ADDRESS_END &&
           dt_tdm_reads_are_addressable(tdm);
}

bool dt_tdm_base_is_too_high(const struct dt_tdm_case *tdm) {
    struct dt_tdm_case at_zero = *tdm;
    at_zero.global_address = 0;
    return !is_addressable(tdm) && is_addressable(&at_zero);
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Each descriptor starts to count towards a pad anew. */
static bool pieces_keep_step(int64_t waves, int64_t piece_bytes, int64_t every_bytes) {
    for (int64_t wave = 1; wave < waves; wave++) {
        const int64_t into_interval = wave * piece_bytes % every_bytes;
        if (into_interval != 0 && into_interval + piece_bytes > every_bytes) return false;
    }
    return true;
}

/* Of an extent that has an entry in `divisors`, only that is shared out. */
static dt_rule_set broken_by_split(const struct dt_tdm_case *tdm, const struct dt_ints *divisors,
                                   struct dt_tdm_padding padding) {
    const struct dt_ints *tile = &tdm->window.tile;
    int64_t waves_left = tdm->waves;
    bool has_several_rows = false;
    bool is_one_run = true;
    for (size_t k = 0; k < tile->count && waves_left > 1; k++) {
        const int64_t parts = greatest_common_divisor(dt_known(tile, divisors, k), waves_left);
        if (parts > 1 && has_several_rows) is_one_run = false;
        if (tile->at[k] > parts) has_several_rows = true;
        waves_left /= parts;
    }
    if (waves_left > 1) return DT_RULE(DT_TDM_RULE_WAVES);
    if (!is_one_run) return DT_RULE(DT_TDM_RULE_PIECE_RUN);
    if (padding.bytes > 0 &&
        !pieces_keep_step(tdm->waves, tile_bytes(tdm) / tdm->waves, padding.every_bytes))
        return DT_RULE(DT_TDM_RULE_PIECE_PAD);
    return 0;
}

/* Notes a broken rule. No lowering can check a value that it sees only at run time. */
static void require(struct dt_legality *legality, bool holds, enum dt_tdm_rule rule,
                    bool at_run_time) {
    if (holds) return;
    legality->broken |= DT_RULE(rule);
    if (at_run_time) legality->not_judged = DT_DYNAMIC_OUTSIDE_LIMITS;
}

static void check_dimension(const struct dt_tdm_case *tdm, size_t k, struct dt_legality *legality) {
    const struct dt_window *window = &tdm->window;
    const struct dt_window *dynamic = &tdm->dynamic;
    const int64_t stride = window->strides.at[k];
    require(legality, window->tile.at[k] >= 1 && window->tile.at[k] <= tdm->device.max_tile,
            DT_TDM_RULE_TILE, dt_is_dynamic(&dynamic->tile, k));
    require(legality, window->shape.at[k] <= MAX_EXTENT, DT_TDM_RULE_EXTENT,
            dt_is_dynamic(&dynamic->shape, k));
    require(legality, window->origin.at[k] >= 0, DT_TDM_RULE_ORIGIN,
            dt_is_dynamic(&dynamic->origin, k));
    if (k + 1 == window->tile.count)
        require(legality, stride == 1, DT_TDM_RULE_INNER_STRIDE,
                dt_is_dynamic(&dynamic->strides, k));
    else
        require(legality, stride >= 0 && stride <= MAX_STRIDE, DT_TDM_RULE_STRIDE,
                dt_is_dynamic(&dynamic->strides, k));
}

/* The rules that depend on the padding. A last interval that is not full may go without a pad. */
static void check_layout(const struct dt_tdm_case *tdm, struct dt_legality *legality) {
    struct dt_tdm_padding padding = {0, 0};
    if (padding_is_encodable(tdm)) padding = (struct dt_tdm_padding){tdm->pad, tdm->pad_every};
    const int64_t room_bytes = tdm->device.lds_bytes - tdm->lds_address;
    dt_wide bytes = dt_tdm_allocation_bytes(tdm, padding);
    static const struct dt_ints all_static;
    dt_rule_set broken = broken_by_split(tdm, &all_static, padding);
    if (broken != 0 || bytes > room_bytes) legality->may_refuse = true;
    legality->is_feasible = legality->may_refuse && bytes <= room_bytes &&
                            !dt_is_dynamic(&tdm->dynamic.strides, tdm->window.tile.count - 1) &&
                            broken_by_split(tdm, &tdm->dynamic.tile, padding) == 0;

    if (!dt_tdm_must_keep_padding(tdm)) {
        bytes = tile_bytes(tdm);
        broken &= ~DT_RULE(DT_TDM_RULE_PIECE_PAD);
    } else if (tile_bytes(tdm) % tdm->pad_every != 0) {
        bytes -= tdm->pad;
    }
    legality->broken |= broken;
    require(legality, bytes <= room_bytes, DT_TDM_RULE_LDS, dt_any_dynamic(&tdm->dynamic.tile));
}

struct dt_legality dt_tdm_legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)arena;
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)any;
    const struct dt_window *dynamic = &tdm->dynamic;
    const bool has_dynamic = dt_any_dynamic(&dynamic->shape) || dt_any_dynamic(&dynamic->strides) ||
                             dt_any_dynamic(&dynamic->origin) || dt_any_dynamic(&dynamic->tile);
    struct dt_legality legality = {.may_refuse = has_dynamic};

    const unsigned bits = tdm->type.bits;
    require(&legality, bits == 8 || bits == 16 || bits == 32 || bits == 64, DT_TDM_RULE_ELEMENT,
            false);
    require(&legality, (int64_t)tdm->window.tile.count <= tdm->device.max_rank, DT_TDM_RULE_RANK,
            false);
    for (size_t k = 0; k < tdm->window.tile.count; k++)
        check_dimension(tdm, k, &legality);
    require(&legality, is_addressable(tdm), DT_TDM_RULE_ADDRESS, has_dynamic);
    check_layout(tdm, &legality);
    if (tdm->checks_dynamic) legality.not_judged = NULL;
    return legality;
}
