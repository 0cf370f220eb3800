/* Builds a legal transfer, and in half of the cases takes one of its quantities to a limit or past
 * it. The rest is fitted around that one, so that each rule is also broken on its own. */
#include "core/families/dma.h"
#include "fuzz/generator.h"
#include "fuzz/generators/dma_sweeps.h"

enum { WORD_BYTES = 4, MAX_DIMENSIONS = 4, STRETCH_CASES = 8, CHEAP_WORDS = 2048 };

enum strain {
    NO_STRAIN,
    WRAP,
    STEP,
    PAD,
    LENGTH,
    RANK,
    ODD_SIZE,
    ODD_STRIDE,
    ODD_PAD,
    ODD_START,
    MISPLACED_PADS,
    WRONG_LEN,
    EMPTY,
    BUFFER_END,
    MEMORY_END,
    ITERATION_WRAP,
    ITERATION_STEP,
    ITERATION_CURRENT,
    LOCK_ID,
    LOCK_VALUE,
    PACKET,
    NEXT,
    STRAIN_COUNT,
};

static const uint8_t strain_weights[STRAIN_COUNT] = {
    [NO_STRAIN] = 56,     [WRAP] = 11,          [STEP] = 8,
    [PAD] = 10,           [LENGTH] = 3,         [RANK] = 1,
    [ODD_SIZE] = 3,       [ODD_STRIDE] = 2,     [ODD_PAD] = 2,
    [ODD_START] = 1,      [MISPLACED_PADS] = 2, [WRONG_LEN] = 2,
    [EMPTY] = 1,          [BUFFER_END] = 2,     [MEMORY_END] = 2,
    [ITERATION_WRAP] = 1, [ITERATION_STEP] = 2, [ITERATION_CURRENT] = 1,
    [LOCK_ID] = 2,        [LOCK_VALUE] = 2,     [PACKET] = 2,
    [NEXT] = 1,
};

/* What a stretch of cases may use. */
enum feature { PADS, ITERATION, LOCKS, PACKETS, CHAINS, FLAGS, FAR_STEPS, FEATURE_COUNT };

struct plan {
    struct dt_choices *choices;
    struct dt_dma_case *dma;
    const struct dt_dma_tile *tile;
    uint64_t features;
    enum strain strain;
    size_t strained_dimension; /* 0 is the innermost */
    size_t top_dimension;      /* of the tile */
    int64_t element_bytes;
    int64_t grain, grain_words; /* the fewest elements that make whole words, and those words */
    int64_t reach_bytes;        /* what the transfer spans so far */
};

static bool uses(const struct plan *plan, enum feature feature) {
    return (plan->features >> feature & 1) && dt_chance(plan->choices, 3, 4);
}

static bool strains(const struct plan *plan, enum strain strain, size_t dimension) {
    return plan->strain == strain && plan->strained_dimension == dimension;
}

static int64_t *entry_of(struct dt_pairs *pairs, size_t dimension) {
    return pairs->at[pairs->count - 1 - dimension];
}

/* Both of these give `low` where a tight device leaves no room above it. */
static int64_t any_up_to(const struct plan *plan, int64_t low, int64_t high) {
    return dt_between(plan->choices, low, DT_MAX(low, high));
}

static int64_t scaled_up_to(const struct plan *plan, int64_t low, int64_t high) {
    return dt_magnitude(plan->choices, low, DT_MAX(low, high));
}

/* At or beside an end of the range, or far past it with low bits that look legal. Never negative.
 */
static int64_t around(const struct plan *plan, int64_t low, int64_t high) {
    static const uint8_t weights[] = {5, 2, 5, 2, 1, 3};
    static const uint8_t cuts[] = {8, 8, 16, 32};
    switch (dt_weighted(plan->choices, weights, DT_COUNT(weights))) {
    case 0: return high;
    case 1: return any_up_to(plan, high / 2, high);
    case 2: return high + 1;
    case 3: return low > 0 ? low - 1 : high + 1;
    case 4: return high + scaled_up_to(plan, 1, 2 * high);
    default: break;
    }
    const int64_t low_bits = scaled_up_to(plan, low, DT_MIN(high, 8));
    return (INT64_C(1) << DT_PICK(plan->choices, cuts)) + low_bits;
}

static int64_t drawn_or_strained(const struct plan *plan, bool is_strained, int64_t low,
                                 int64_t high) {
    return is_strained ? around(plan, low, high) : any_up_to(plan, low, high);
}

/* Adds part of a word, where the element is small enough for that. */
static int64_t off_grain(const struct plan *plan, int64_t elements) {
    return elements + any_up_to(plan, 1, plan->grain - 1);
}

/* How many grains the stream should have. */
static int64_t draw_budget(const struct plan *plan) {
    static const struct {
        uint32_t below; /* in 2000 */
        int64_t low, high;
    } classes[] = {{500, 1, 63},
                   {1900, 96, 256},
                   {1958, 256, 1024},
                   {1997, 4608, 6144},
                   {2000, 17000, DT_MOST_PIECES}};
    const uint64_t draw = dt_draw(plan->choices, 2000);
    size_t i = 0;
    while (draw >= classes[i].below)
        i++;
    const int64_t grains = scaled_up_to(plan, classes[i].low, classes[i].high) / plan->grain;
    const int64_t words = DT_MIN(plan->tile->max_length, plan->tile->memory_bytes / WORD_BYTES);
    return DT_MAX(DT_MIN(grains, words / plan->grain_words), 1);
}

/* A length at its limit is costly. On a shim tile only the start of its stream is compared. */
static int64_t draw_strained_length(const struct plan *plan) {
    const int64_t most = plan->tile->max_length / plan->grain_words;
    const int64_t grains = around(plan, 1, most);
    if (grains > most || grains * plan->grain_words <= CHEAP_WORDS) return grains;
    return dt_chance(plan->choices, 1, 16) ? grains : most + 1;
}

static size_t draw_rank(const struct plan *plan) {
    const size_t most = plan->top_dimension + 1;
    if (plan->strain == RANK) return most + 1;
    if (plan->strain == EMPTY) return 0;
    if (plan->strain == LENGTH) return dt_chance(plan->choices, 1, 2) ? most : 0;
    const bool needs_dims = plan->strain != NO_STRAIN && plan->strain < ODD_START;
    return (size_t)any_up_to(plan, needs_dims, (int64_t)most);
}

/* Draws one dimension's pads, in grains if it is the innermost, and returns their sum. */
static int64_t draw_pads(const struct plan *plan, size_t dimension, int64_t room) {
    struct dt_dma_case *dma = plan->dma;
    if (dma->pads.count == 0) return 0;
    int64_t *pads = entry_of(&dma->pads, dimension);
    const int64_t words = dimension == 0 ? plan->grain_words : 1;
    const int64_t most =
        dimension < DT_COUNT(dma->device.max_pad) ? dma->device.max_pad[dimension] / words : 0;
    const size_t first = (size_t)dt_draw(plan->choices, 2);
    pads[first] = strains(plan, PAD, dimension) ? around(plan, 0, most)
                                                : scaled_up_to(plan, 0, DT_MIN(most, room - 1));
    pads[1 - first] = scaled_up_to(plan, 0, DT_MIN(most, room - 1 - pads[first]));
    return pads[0] + pads[1];
}

/* Draws a dimension of about `room` padded slices, or grains, and returns how many it has. */
static int64_t draw_extent(const struct plan *plan, size_t dimension, int64_t room) {
    const int64_t padding = draw_pads(plan, dimension, room);
    const int64_t most = plan->tile->max_wrap / (dimension == 0 ? plan->grain_words : 1);
    int64_t size = DT_MAX(room - padding, 1);
    if (strains(plan, WRAP, dimension))
        size = around(plan, 1, most);
    else if (strains(plan, STEP, dimension))
        size = any_up_to(plan, 1, 2);
    else if (dimension != plan->top_dimension)
        size = DT_MAX(DT_MIN(size, most), 1);
    if (dimension == plan->top_dimension && size > CHEAP_WORDS && plan->strain == WRAP)
        size = most + 2;
    entry_of(&plan->dma->dims, dimension)[DT_DMA_SIZE] = size;
    return DT_MAX(size + padding, 1);
}

/* Shares the budget among the dimensions: the strained one first, and the last takes the rest. */
static void draw_extents(const struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    const size_t rank = dma->dims.count;
    int64_t room = draw_budget(plan), grains = 1;
    for (size_t i = 0; i < rank; i++) {
        const int64_t share = i + 1 == rank ? room : scaled_up_to(plan, 1, room / 2 + 1);
        const int64_t extent = draw_extent(plan, (plan->strained_dimension + i) % rank, share);
        room = DT_MAX(room / extent, 1);
    }
    if (plan->strain == LENGTH) room = draw_strained_length(plan);
    if (rank == 0) {
        dma->len = plan->strain == EMPTY ? 0 : room * plan->grain;
        return;
    }
    if (plan->strain == LENGTH) {
        for (size_t i = 1; i < rank; i++)
            grains *= dma->dims.at[i][DT_DMA_SIZE] + dma->pads.at[i][0] + dma->pads.at[i][1];
        const bool is_over = room * plan->grain_words > plan->tile->max_length;
        dma->dims.at[0][DT_DMA_SIZE] = DT_MAX((room + (is_over ? grains - 1 : 0)) / grains, 1);
    }
    entry_of(&dma->dims, 0)[DT_DMA_SIZE] *= plan->grain;
    for (size_t side = 0; side < 2 && dma->pads.count != 0; side++)
        entry_of(&dma->pads, 0)[side] *= plan->grain;
}

/* A step, in units of `unit_words`, that `count` of can follow one another in what memory is left.
 */
static int64_t draw_step(struct plan *plan, int64_t count, int64_t unit_words, bool is_strained) {
    const int64_t unit_bytes = unit_words * WORD_BYTES;
    const int64_t most = plan->tile->max_step / unit_words;
    const int64_t room_bytes = plan->tile->memory_bytes - plan->reach_bytes;
    const int64_t fitting = count > 1 ? DT_MIN(most, room_bytes / unit_bytes / (count - 1)) : most;
    int64_t step = 0;
    if (is_strained)
        step = around(plan, 1, most);
    else if (uses(plan, FAR_STEPS))
        step = scaled_up_to(plan, 1, fitting);
    else
        step = plan->reach_bytes / unit_bytes + scaled_up_to(plan, 0, 4);
    if (!is_strained) step = DT_MAX(DT_MIN(step, fitting), 1);
    const dt_wide reach = plan->reach_bytes + (dt_wide)DT_MAX(count - 1, 0) * step * unit_bytes;
    plan->reach_bytes = (int64_t)DT_MIN(reach, INT64_C(1) << 50);
    return step;
}

static void draw_strides(struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    if (dma->dims.count == 0) {
        plan->reach_bytes = dma->len * plan->element_bytes;
        return;
    }
    int64_t *inner = entry_of(&dma->dims, 0);
    if (plan->element_bytes == WORD_BYTES && (plan->strain == STEP || uses(plan, FAR_STEPS))) {
        plan->reach_bytes = WORD_BYTES;
        inner[DT_DMA_STRIDE] = draw_step(plan, inner[DT_DMA_SIZE], 1, strains(plan, STEP, 0));
    } else {
        inner[DT_DMA_STRIDE] = strains(plan, ODD_STRIDE, 0) ? any_up_to(plan, 2, 4) : 1;
        plan->reach_bytes = inner[DT_DMA_SIZE] * inner[DT_DMA_STRIDE] * plan->element_bytes;
    }
    for (size_t dimension = 1; dimension < dma->dims.count; dimension++) {
        int64_t *outer = entry_of(&dma->dims, dimension);
        outer[DT_DMA_STRIDE] = plan->grain * draw_step(plan, outer[DT_DMA_SIZE], plan->grain_words,
                                                       strains(plan, STEP, dimension));
    }
}

/* Takes one number off the grain of whole words. An outer size of 4 keeps `len` on it. */
static void misalign(struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    int64_t *number = &entry_of(&dma->dims, 0)[DT_DMA_SIZE];
    if (plan->strain == ODD_PAD) number = &entry_of(&dma->pads, 0)[dt_draw(plan->choices, 2)];
    *number = off_grain(plan, *number);
    if (dma->dims.count > 1) {
        dma->dims.at[0][DT_DMA_SIZE] = WORD_BYTES;
        if (dma->pads.count != 0) dma->pads.at[0][0] = dma->pads.at[0][1] = 0;
    }
}

/* Pads where there may be none: on another tile, towards memory, or not one for each dimension. */
static void misplace_pads(const struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    if (dma->tile_kind == DT_DMA_MEM && dma->direction == DT_DMA_MM2S)
        dma->pads.count = (size_t)any_up_to(plan, 1, MAX_DIMENSIONS);
    else
        dma->pads.count = DT_MAX(dma->dims.count, 1);
    entry_of(&dma->pads, 0)[dt_draw(plan->choices, 2)] = plan->grain;
}

static void draw_pattern(struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    dma->dims.count = draw_rank(plan);
    plan->strained_dimension = (size_t)dt_draw(plan->choices, DT_MAX(dma->dims.count, 1));
    const bool can_pad = dma->tile_kind == DT_DMA_MEM && dma->direction == DT_DMA_MM2S;
    if (can_pad && (plan->strain == PAD || plan->strain == ODD_PAD || uses(plan, PADS)))
        dma->pads.count = dma->dims.count;
    draw_extents(plan);
    if (plan->strain == ODD_SIZE || plan->strain == ODD_PAD) misalign(plan);
    draw_strides(plan);
    if (plan->strain == ODD_STRIDE && plan->strained_dimension > 0) {
        int64_t *stride = &entry_of(&dma->dims, plan->strained_dimension)[DT_DMA_STRIDE];
        *stride =
            dt_chance(plan->choices, 1, 4) ? -*stride : off_grain(plan, *stride - plan->grain);
    }
    if (plan->strain == MISPLACED_PADS) misplace_pads(plan);
    if (dma->tile_kind == DT_DMA_MEM && dma->pads.count == 0 && dt_chance(plan->choices, 1, 8))
        dma->pads.count = dma->dims.count;
}

static void draw_iteration(struct plan *plan) {
    const bool is_strained = plan->strain >= ITERATION_WRAP && plan->strain <= ITERATION_CURRENT;
    if (!is_strained && !uses(plan, ITERATION)) return;
    const int64_t room_words = DT_MAX(plan->tile->memory_bytes - plan->reach_bytes, 0) / WORD_BYTES;
    const int64_t most = plan->strain == ITERATION_STEP ? 2 : DT_MIN(64, room_words + 1);
    const int64_t wrap = drawn_or_strained(plan, plan->strain == ITERATION_WRAP, 1, most);
    const int64_t step = draw_step(plan, wrap, 1, plan->strain == ITERATION_STEP);
    const int64_t current = drawn_or_strained(plan, plan->strain == ITERATION_CURRENT, 0, wrap - 1);
    plan->dma->iteration = (struct dt_ints){3, {wrap, step, current}};
}

static void draw_buffer(const struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    const int64_t bytes = plan->element_bytes, memory_bytes = plan->tile->memory_bytes;
    const int64_t reach = (plan->reach_bytes + bytes - 1) / bytes;
    const int64_t spare = memory_bytes / bytes - reach - WORD_BYTES;
    if (dt_chance(plan->choices, 1, 2)) dma->offset = scaled_up_to(plan, 0, spare);
    if (dt_chance(plan->choices, 7, 8)) dma->offset -= dma->offset % plan->grain;
    dma->elements = dma->offset + reach;
    if (plan->strain == BUFFER_END)
        dma->elements = DT_MAX(dma->elements - 1, 0);
    else if (dt_chance(plan->choices, 1, 2))
        dma->elements += scaled_up_to(plan, 0, spare - dma->offset);

    const int64_t last_address = DT_MAX(memory_bytes - dma->elements * bytes, 0);
    if (plan->strain == MEMORY_END || (plan->strain == EMPTY && dt_chance(plan->choices, 1, 2)))
        dma->address = last_address + any_up_to(plan, 0, 2 * WORD_BYTES - 1);
    else if (dt_chance(plan->choices, 1, 2))
        dma->address = any_up_to(plan, 0, last_address);
    else
        dma->address = dt_edge(plan->choices, last_address);
    dma->address -= (dma->address + dma->offset * bytes) % WORD_BYTES;
    if (dma->address < 0) dma->address += WORD_BYTES;
    if (plan->strain == ODD_START) dma->address += any_up_to(plan, 1, WORD_BYTES - 1);
}

static void draw_locks(const struct plan *plan) {
    struct dt_ints *locks = &plan->dma->locks;
    if (plan->strain != LOCK_ID && plan->strain != LOCK_VALUE && !uses(plan, LOCKS)) return;
    const size_t strained = 2 * (size_t)dt_draw(plan->choices, 2);
    locks->count = 4;
    for (size_t i = 0; i < locks->count; i += 2) {
        locks->at[i] = drawn_or_strained(plan, plan->strain == LOCK_ID && i == strained, 0,
                                         plan->tile->lock_count - 1);
        const int64_t value =
            drawn_or_strained(plan, plan->strain == LOCK_VALUE && i == strained, 0, 63);
        locks->at[i + 1] = dt_chance(plan->choices, 1, 2) ? -1 - value : value;
    }
    if (plan->strain == LOCK_ID && dt_chance(plan->choices, 1, 8)) locks->at[strained] = -1;
}

static void draw_packet(const struct plan *plan) {
    static const int64_t most[] = {[DT_DMA_PACKET_ID] = 31, [DT_DMA_PACKET_TYPE] = 7};
    if (plan->strain != PACKET && !uses(plan, PACKETS)) return;
    const size_t strained = (size_t)dt_draw(plan->choices, 2);
    plan->dma->packet.count = 2;
    for (size_t i = 0; i < 2; i++)
        plan->dma->packet.at[i] =
            drawn_or_strained(plan, plan->strain == PACKET && i == strained, 0, most[i]);
}

/* Few compilers can be asked for these, so cases for a built-in device leave them out. */
static void draw_flags(const struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    if (dma->device.head.name[0] != '\0' || !uses(plan, FLAGS)) return;
    dma->out_of_order_id = any_up_to(plan, 0, 63);
    dma->tlast_suppress = dt_chance(plan->choices, 1, 2);
    if (dt_chance(plan->choices, 1, dma->pads.count != 0 ? 2 : 16))
        dma->pad_value = scaled_up_to(plan, 1, UINT32_MAX);
}

static void strain_len(const struct plan *plan) {
    struct dt_dma_case *dma = plan->dma;
    const int64_t step = dt_chance(plan->choices, 1, 2) ? plan->grain : 1;
    if (dt_chance(plan->choices, 1, 4))
        dma->len = 0;
    else if (dma->len < DT_MAX_NUMBER)
        dma->len = DT_MAX(dt_near(plan->choices, dma->len, step), 0);
}

static void draw_setting(struct plan *plan, const struct dt_family_scope *scope) {
    /* With the first four, an element is not one word. */
    static const struct dt_type types[] = {DT_INT(8),  DT_F8,      DT_BF16,      DT_INT(64),
                                           DT_INT(16), DT_INT(32), DT_FLOAT(32), DT_INT(32)};
    static const uint8_t kind_weights[] = {[DT_DMA_MEM] = 2, [DT_DMA_CORE] = 1, [DT_DMA_SHIM] = 1};
    struct dt_dma_case *dma = plan->dma;
    const bool is_odd = plan->strain >= ODD_SIZE && plan->strain <= ODD_PAD;
    dma->type = dt_draw_type(plan->choices, scope, types, is_odd ? 4 : DT_COUNT(types));
    if (dma->type.bits % 8 != 0) dma->type = types[0]; /* a scope may name other families' types */
    if (plan->strain != PAD && plan->strain != ODD_PAD) {
        dma->tile_kind =
            (enum dt_dma_tile_kind)dt_weighted(plan->choices, kind_weights, DT_DMA_TILE_KINDS);
        dma->direction = dt_chance(plan->choices, 1, 4) ? DT_DMA_S2MM : DT_DMA_MM2S;
    }
    plan->tile = &dma->device.tiles[dma->tile_kind];
    plan->top_dimension = dma->tile_kind == DT_DMA_MEM ? 3 : 2;
    plan->element_bytes = dma->type.bits / 8;
    for (plan->grain = 1; plan->grain * plan->element_bytes % WORD_BYTES != 0;)
        plan->grain *= 2;
    plan->grain_words = plan->grain * plan->element_bytes / WORD_BYTES;
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    struct dt_choices storage;
    struct plan plan = {.choices = choices, .dma = (struct dt_dma_case *)any};
    plan.features = dt_draw(dt_stretch(choices, STRETCH_CASES, &storage), 1 << FEATURE_COUNT);
    plan.strain = (enum strain)dt_weighted(choices, strain_weights, STRAIN_COUNT);
    plan.dma->len = DT_NONE;
    draw_setting(&plan, scope);
    draw_pattern(&plan);
    draw_iteration(&plan);
    draw_buffer(&plan);
    draw_locks(&plan);
    draw_packet(&plan);
    draw_flags(&plan);
    if (plan.strain == NEXT || uses(&plan, CHAINS))
        plan.dma->next_bd =
            drawn_or_strained(&plan, plan.strain == NEXT, 0, plan.tile->bd_count - 1);
    struct dt_error unused;
    (void)dt_dma_family.complete(any, &unused); /* derives `len` */
    if (plan.strain == WRONG_LEN) strain_len(&plan);
}

static void tighten(struct dt_choices *choices, int64_t *limit, int64_t least) {
    if (dt_chance(choices, 1, 2)) *limit = dt_magnitude(choices, DT_MIN(least, *limit), *limit);
}

static void draw_device(struct dt_choices *choices, struct dt_device *any) {
    struct dt_dma_device *device = (struct dt_dma_device *)any;
    for (size_t kind = 0; kind < DT_DMA_TILE_KINDS; kind++) {
        struct dt_dma_tile *tile = &device->tiles[kind];
        tighten(choices, &tile->memory_bytes, 8192);
        tighten(choices, &tile->max_wrap, 16);
        tighten(choices, &tile->max_step, 16);
        tighten(choices, &tile->max_length, 256);
        if (tile->max_length < 2 * DT_MAX_ELEMENTS) /* a stream at the limit is walked whole */
            tile->max_length = DT_MIN(tile->max_length, DT_MOST_PIECES);
        tighten(choices, &tile->bd_count, 1);
        tighten(choices, &tile->lock_count, 1);
    }
    for (size_t dimension = 0; dimension < DT_COUNT(device->max_pad); dimension++)
        tighten(choices, &device->max_pad[dimension], 0);
}

const struct dt_generator dt_dma_generator = {
    .draw_device = draw_device,
    .generate = generate,
    .sweeps = dt_dma_sweeps,
};
