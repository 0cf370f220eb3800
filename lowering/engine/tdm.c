#include "lowering/engine/tdm.h"

#include "lowering/engine/engine.h"

#define EXTENT_END (INT64_C(1) << 32)
#define STRIDE_END (INT64_C(1) << 48)
#define ADDRESS_END (INT64_C(1) << 57)

static bool takes_origin(int64_t origin) {
    return origin >= 0;
}

static bool takes_interval(const struct dt_tdm_device *device, int64_t pad_every) {
    return pad_every <= device->max_pad_every;
}

/* A descriptor has no LDS stride, so nothing may be cut inside a piece's outermost long side. */
static bool is_unbroken(const struct dt_tdm_plan *plan) {
    bool has_several = false;
    for (size_t k = 0; k < plan->tile.count; k++) {
        if (has_several && plan->cuts.at[k] > 1) return false;
        if (plan->tile.at[k] > 1) has_several = true;
    }
    return true;
}

static int64_t extent_left(int64_t size, int64_t origin) {
    return origin < size ? size - origin : 0;
}

static int64_t tile_field(const struct dt_tdm_plan *plan, size_t k) {
    return dt_tdm_inner(&plan->tile, k);
}

static int64_t stride_field(const struct dt_ints *strides, size_t k) {
    return dt_tdm_inner(strides, k + 1);
}

const struct dt_tdm_rules dt_tdm_right_rules = {
    .takes_origin = takes_origin,
    .takes_interval = takes_interval,
    .is_unbroken = is_unbroken,
    .extent_left = extent_left,
    .tile_field = tile_field,
    .stride_field = stride_field,
};

/* Limits */

/* Capped far beyond every address, so that a sum of them cannot overflow. */
static dt_wide capped_offset(dt_wide coordinate, int64_t stride) {
    const dt_wide cap = (dt_wide)1 << 100;
    return DT_MAX(DT_MIN(coordinate * stride, cap), -cap);
}

bool dt_tdm_is_addressable(const struct dt_tdm_case *tdm) {
    const struct dt_window *window = &tdm->window;
    const int64_t element_bytes = (tdm->type.bits + 7) / 8;
    dt_wide first = 0;
    dt_wide last = 0;
    bool reads = true;
    for (size_t k = 0; k < window->tile.count; k++) {
        const dt_wide origin = window->origin.at[k];
        const dt_wide end = DT_MIN(origin + window->tile.at[k], window->shape.at[k]);
        if (end <= origin) reads = false;
        first += capped_offset(origin, window->strides.at[k]);
        last += capped_offset(end - 1, window->strides.at[k]);
    }
    const dt_wide highest = reads ? (last + 1) * element_bytes - 1 : first * element_bytes;
    return tdm->global_address + highest < ADDRESS_END;
}

const char *dt_tdm_check_limits(const struct dt_tdm_case *tdm) {
    const struct dt_window *window = &tdm->window;
    const size_t rank = window->tile.count;
    const int bits = tdm->type.bits;
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return "an element must have 1, 2, 4 or 8 bytes";
    if ((int64_t)rank > tdm->device.max_rank) return "the rank is above the device's limit";
    if (window->strides.at[rank - 1] != 1 || dt_is_dynamic(&tdm->dynamic.strides, rank - 1))
        return "the innermost stride must be the constant 1";
    for (size_t k = 0; k < rank; k++) {
        if (window->tile.at[k] > tdm->device.max_tile)
            return "a tile extent is above the device's limit";
        if (window->shape.at[k] >= EXTENT_END) return "a tensor extent does not fit 32 bits";
        if (window->strides.at[k] < 0) return "a stride is negative";
        if (window->strides.at[k] >= STRIDE_END) return "a stride does not fit 48 bits";
    }
    return dt_tdm_is_addressable(tdm) ? NULL : "a global address does not fit 57 bits";
}

/* The plan */

static bool keeps_padding(const struct dt_tdm_rules *rules, const struct dt_tdm_case *tdm) {
    const int64_t every = tdm->pad_every;
    if (dt_is_dynamic(&tdm->dynamic.tile, tdm->window.tile.count - 1)) return false;
    if (dt_tdm_inner(&tdm->window.tile, 0) * tdm->type.bits % 32 != 0) return false;
    if (tdm->pad == 0 || tdm->pad % 4 != 0 || tdm->pad > tdm->device.max_pad) return false;
    return every >= 8 && (every & (every - 1)) == 0 && rules->takes_interval(&tdm->device, every);
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b > 1) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return b == 1 ? 1 : a;
}

/* False if waves are left over. Of a dynamic extent, only the known divisor can be shared out. */
static bool split_among_waves(const struct dt_tdm_case *tdm, struct dt_tdm_plan *plan) {
    const struct dt_ints *tile = &tdm->window.tile;
    int64_t waves_left = tdm->waves;
    plan->cuts.count = plan->tile.count = tile->count;
    for (size_t k = 0; k < tile->count; k++) {
        const struct dt_ints *known =
            dt_is_dynamic(&tdm->dynamic.tile, k) ? &tdm->dynamic.tile : tile;
        plan->cuts.at[k] = greatest_common_divisor(known->at[k], waves_left);
        plan->tile.at[k] = tile->at[k] / plan->cuts.at[k];
        waves_left /= plan->cuts.at[k];
    }
    return waves_left == 1;
}

/* Each descriptor counts towards its first pad from 0, wherever its piece starts. */
static bool pads_line_up(const struct dt_tdm_plan *plan, int64_t tile_bytes, int64_t waves) {
    const int64_t piece_bytes = tile_bytes / waves;
    for (int64_t start = 0; start < tile_bytes; start += piece_bytes) {
        const int64_t into_interval = start % plan->pad_every;
        if (into_interval != 0 && into_interval + piece_bytes > plan->pad_every) return false;
    }
    return true;
}

const char *dt_tdm_make_plan(const struct dt_tdm_rules *rules, const struct dt_tdm_case *tdm,
                             struct dt_tdm_plan *plan) {
    static const char too_large[] = "the allocation does not fit LDS";
    const struct dt_window *window = &tdm->window;
    for (size_t k = 0; k < window->origin.count; k++)
        if (!rules->takes_origin(window->origin.at[k])) return "an origin is negative";

    *plan = (struct dt_tdm_plan){.element_bytes = (tdm->type.bits + 7) / 8};
    const int64_t elements = dt_ints_product(&window->tile);
    if (elements == 0) return "the tile is empty";
    if (elements > tdm->device.lds_bytes) return too_large;

    const int64_t tile_bytes = elements * plan->element_bytes;
    plan->lds_bytes = tile_bytes;
    if (keeps_padding(rules, tdm)) {
        plan->pad = tdm->pad;
        plan->pad_every = tdm->pad_every;
        plan->lds_bytes += (tile_bytes + plan->pad_every - 1) / plan->pad_every * plan->pad;
    }
    if (tdm->lds_address + plan->lds_bytes > tdm->device.lds_bytes) return too_large;

    if (!split_among_waves(tdm, plan)) return "the tile does not divide among the waves";
    if (!rules->is_unbroken(plan)) return "a wave's piece is not one unbroken run of the tile";
    if (plan->pad != 0 && !pads_line_up(plan, tile_bytes, tdm->waves))
        return "a wave's piece starts inside a pad interval and runs past its end";
    return NULL;
}

void dt_tdm_cut_piece(const struct dt_tdm_rules *rules, const struct dt_tdm_case *tdm,
                      const struct dt_tdm_plan *plan, int64_t wave, struct dt_tdm_piece *piece) {
    const struct dt_window *window = &tdm->window;
    uint64_t elements_into_tensor = 0;
    int64_t bytes_into_tile = 0;
    int64_t step_bytes = plan->element_bytes;
    piece->origin.count = piece->extents.count = window->tile.count;
    for (size_t k = window->tile.count; k-- > 0;) {
        const int64_t start = wave % plan->cuts.at[k] * plan->tile.at[k];
        wave /= plan->cuts.at[k];
        piece->origin.at[k] = window->origin.at[k] + start;
        piece->extents.at[k] = rules->extent_left(window->shape.at[k], piece->origin.at[k]);
        elements_into_tensor += (uint64_t)piece->origin.at[k] * (uint64_t)window->strides.at[k];
        bytes_into_tile += start * step_bytes;
        step_bytes *= window->tile.at[k];
    }
    piece->global_address =
        (uint64_t)tdm->global_address + elements_into_tensor * (uint64_t)plan->element_bytes;
    piece->lds_address = tdm->lds_address + bytes_into_tile;
    if (plan->pad != 0) piece->lds_address += bytes_into_tile / plan->pad_every * plan->pad;
}

/* The encoding */

/* Where each field starts, in bits from the start of the descriptor. */
enum { GROUP_0 = 0, GROUP_1 = 128, GROUP_2 = 384, GROUP_3 = 512, DESCRIPTOR_WORDS = 20 };
enum {
    COUNT = GROUP_0,
    LDS_ADDRESS = GROUP_0 + 32,
    GLOBAL_ADDRESS = GROUP_0 + 64,
    TYPE = GROUP_0 + 126,
    DATA_SIZE = GROUP_1 + 16,
    PAD_ENABLE = GROUP_1 + 20,
    PAD_INTERVAL = GROUP_1 + 22,
    PAD_AMOUNT = GROUP_1 + 25,
};
static const unsigned tensor_dims[] = {GROUP_1 + 48, GROUP_1 + 80, GROUP_2, GROUP_2 + 32,
                                       GROUP_3 + 48};
static const unsigned tile_dims[] = {GROUP_1 + 112, GROUP_1 + 128, GROUP_1 + 144, GROUP_2 + 112,
                                     GROUP_3 + 80};
static const unsigned dim_strides[] = {GROUP_1 + 160, GROUP_1 + 208, GROUP_2 + 64, GROUP_3};

/* The limits, checked before, keep each value inside its field. */
static void put(struct dt_descriptor *descriptor, unsigned first_bit, int64_t value) {
    uint32_t *word = &descriptor->words[first_bit / 32];
    for (dt_uwide rest = (dt_uwide)(uint64_t)value << first_bit % 32; rest != 0; rest >>= 32)
        *word++ |= (uint32_t)rest;
}

static int64_t log2_exact(int64_t power_of_two) {
    return __builtin_ctzll((unsigned long long)power_of_two);
}

static void encode_plan(const struct dt_tdm_rules *rules, const struct dt_tdm_plan *plan,
                        const struct dt_ints *strides, struct dt_descriptor *descriptor) {
    put(descriptor, COUNT, 1);
    put(descriptor, TYPE, 2);
    put(descriptor, DATA_SIZE, log2_exact(plan->element_bytes));
    if (plan->pad != 0) {
        put(descriptor, PAD_ENABLE, 1);
        put(descriptor, PAD_INTERVAL, log2_exact(plan->pad_every / 4) - 1);
        put(descriptor, PAD_AMOUNT, plan->pad / 4 - 1);
    }
    for (size_t k = 0; k < DT_COUNT(tile_dims); k++)
        put(descriptor, tile_dims[k], rules->tile_field(plan, k));
    for (size_t k = 0; k < DT_COUNT(dim_strides); k++)
        put(descriptor, dim_strides[k], rules->stride_field(strides, k));
}

static void encode_piece(const struct dt_tdm_piece *piece, struct dt_descriptor *descriptor) {
    put(descriptor, LDS_ADDRESS, piece->lds_address);
    /* Only a piece that reads nothing can start past the last address. */
    put(descriptor, GLOBAL_ADDRESS, (int64_t)(piece->global_address % ADDRESS_END));
    for (size_t k = 0; k < piece->extents.count; k++)
        put(descriptor, tensor_dims[k], dt_tdm_inner(&piece->extents, k));
}

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_tdm_rules *rules = book->of[DT_FAMILY_tdm];
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)any;
    struct dt_tdm_plan plan;
    const char *refusal = dt_tdm_check_limits(tdm);
    if (refusal == NULL) refusal = dt_tdm_make_plan(rules, tdm, &plan);
    if (refusal != NULL) return dt_refused(refusal);

    struct dt_descriptor shared = {.word_count = DESCRIPTOR_WORDS};
    encode_plan(rules, &plan, &tdm->window.strides, &shared);
    struct dt_descriptor *descriptors = dt_arena_take(arena, sizeof shared * (size_t)tdm->waves);
    for (int64_t wave = 0; wave < tdm->waves; wave++) {
        struct dt_tdm_piece piece;
        dt_tdm_cut_piece(rules, tdm, &plan, wave, &piece);
        descriptors[wave] = shared;
        encode_piece(&piece, &descriptors[wave]);
    }
    const struct dt_tdm_program program = {.lds_bytes = plan.lds_bytes,
                                           .pad = plan.pad,
                                           .pad_every = plan.pad_every,
                                           .descriptors = {(size_t)tdm->waves, descriptors}};
    return dt_lowered(dt_arena_copy(arena, &program, sizeof program));
}

const struct dt_engine dt_tdm_engine = {&dt_tdm_right_rules, sizeof dt_tdm_right_rules, lower};
