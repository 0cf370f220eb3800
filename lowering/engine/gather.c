#include "lowering/engine/gather.h"

#include "lowering/engine/engine.h"

static struct dt_ints whole_tile(const struct dt_window *window) {
    return window->tile;
}

static int64_t tail(int64_t elements, int64_t round_elements) {
    return (round_elements - elements % round_elements) % round_elements;
}

bool dt_gather_has_load_size(const struct dt_gather_device *device, int64_t lane_bytes) {
    for (size_t i = 0; i < device->lane_bytes.count; i++)
        if (device->lane_bytes.at[i] == lane_bytes) return true;
    return false;
}

/* A list's last entry if it is static, else the divisor that is known of it. */
static int64_t known_of_last(const struct dt_ints *values, const struct dt_ints *divisors) {
    const size_t last = values->count - 1;
    return dt_is_dynamic(divisors, last) ? divisors->at[last] : values->at[last];
}

bool dt_gather_rows_divide(const struct dt_gather_case *gather, int64_t lane_elements) {
    const struct dt_window *window = &gather->window;
    return window->tile.at[window->tile.count - 1] % lane_elements == 0 &&
           known_of_last(&window->shape, &gather->dynamic.shape) % lane_elements == 0 &&
           known_of_last(&window->origin, &gather->dynamic.origin) % lane_elements == 0;
}

int64_t dt_gather_best_width(const struct dt_gather_case *gather, int64_t elements,
                             const struct dt_ints *sizes) {
    int64_t best = 0;
    int64_t least_waste = INT64_MAX;
    for (size_t i = 0; i < sizes->count; i++) {
        const int64_t bits = sizes->at[i] * 8;
        if (!dt_gather_has_load_size(&gather->device, sizes->at[i])) continue;
        if (bits % gather->type.bits != 0) continue;
        const int64_t width = bits / gather->type.bits;
        if (!dt_gather_rows_divide(gather, width)) continue;
        const int64_t waste = tail(elements, width * gather->threads);
        if (waste > least_waste) continue;
        best = width;
        least_waste = waste;
    }
    return best;
}

/* Only loads of 4 and of 16 bytes land in LDS with no gap between lanes. */
static int64_t lane_elements(const struct dt_gather_case *gather, int64_t elements) {
    static const struct dt_ints dense_sizes = {2, {4, 16}};
    return dt_gather_best_width(gather, elements, &dense_sizes);
}

/* With any other count of chunks, the xor leaves the row. */
static int64_t phases(int64_t chunks) {
    if (chunks % 8 == 0) return 8;
    return chunks == 2 || chunks == 4 ? chunks : 0;
}

static int64_t source_column(const struct dt_gather_swizzle *swizzle,
                             struct dt_gather_place place) {
    if (swizzle->phases == 0) return place.column;
    const int64_t chunk = (place.column / swizzle->unit) ^ (place.row % swizzle->phases);
    return chunk * swizzle->unit + place.column % swizzle->unit;
}

static int64_t lds_index(const struct dt_gather_case *gather, const struct dt_gather_plan *plan,
                         struct dt_gather_place place) {
    (void)gather;
    return place.row * plan->pitch + place.column;
}

static int64_t byte_offset(int64_t index, int64_t element_bits) {
    return (int64_t)((dt_uwide)(uint64_t)index * (uint64_t)element_bits / 8);
}

const struct dt_gather_rules dt_gather_right_rules = {
    .tile = whole_tile,
    .lane_elements = lane_elements,
    .tail = tail,
    .phases = phases,
    .source_column = source_column,
    .lds_index = lds_index,
    .byte_offset = byte_offset,
};

/* The plan */

static const char *check_layout(const struct dt_gather_case *gather) {
    const struct dt_ints *strides = &gather->window.strides;
    const size_t last = strides->count - 1;
    if (strides->at[last] != 1 || dt_is_dynamic(&gather->dynamic.strides, last))
        return "the innermost stride must be the constant 1";
    for (size_t k = 0; k <= last; k++)
        if (dt_is_dynamic(&gather->dynamic.tile, k)) return "the tile must be static";
    for (size_t k = 0; k < last; k++)
        if (strides->at[k] % 8 * gather->type.bits % 8 != 0)
            return "a row of packed elements must start on a byte";
    return NULL;
}

/* Lanes write side by side, so a pad can only follow rows that the threads load in whole rounds. */
static int64_t kept_pad_elements(const struct dt_gather_case *gather,
                                 const struct dt_gather_plan *plan) {
    const int64_t bits = gather->type.bits;
    const int64_t room_bytes = gather->device.lds_bytes - plan->elements * bits / 8;
    if (plan->columns % (plan->lane_elements * gather->threads) != 0) return 0;
    if ((dt_wide)gather->pad * (plan->elements / plan->columns) > room_bytes) return 0;
    return gather->pad * 8 % bits == 0 ? gather->pad * 8 / bits : 0;
}

static struct dt_gather_swizzle choose_swizzle(const struct dt_gather_rules *rules,
                                               const struct dt_gather_case *gather,
                                               const struct dt_gather_plan *plan) {
    static const struct dt_gather_swizzle none = {0};
    if (!gather->swizzle || plan->tile.count < 2) return none;
    const int64_t unit = DT_MAX(plan->lane_elements, gather->read_elements);
    if (unit % plan->lane_elements != 0 || plan->columns % unit != 0) return none;
    const int64_t count = rules->phases(plan->columns / unit);
    return count < 2 ? none : (struct dt_gather_swizzle){unit, count};
}

/* Each wave tile gets a group of waves if they load it exactly; else the order is linear. */
static int64_t group_waves(const struct dt_gather_case *gather, const struct dt_gather_plan *plan) {
    const int64_t wave_elements = gather->device.lanes * plan->lane_elements * plan->loads;
    if (gather->wave_tile == 0 || plan->elements % gather->wave_tile != 0) return plan->waves;
    const int64_t groups = plan->elements / gather->wave_tile;
    if (plan->waves % groups != 0 || plan->waves / groups * wave_elements != gather->wave_tile)
        return plan->waves;
    return plan->waves / groups;
}

const char *dt_gather_make_plan(const struct dt_gather_rules *rules,
                                const struct dt_gather_case *gather, struct dt_gather_plan *plan) {
    static const char too_large[] = "the tile and its tail do not fit LDS";
    const int64_t bits = gather->type.bits;
    const char *refusal = check_layout(gather);
    if (refusal != NULL) return refusal;

    plan->tile = rules->tile(&gather->window);
    plan->elements = dt_ints_product(&plan->tile);
    plan->columns = plan->tile.at[plan->tile.count - 1];
    if (plan->elements > gather->device.lds_bytes * 8) return too_large;

    plan->lane_elements = rules->lane_elements(gather, plan->elements);
    if (plan->lane_elements == 0)
        return "no load width divides the row, the tensor's last extent and the origin in it";
    plan->lane_bytes = plan->lane_elements * bits / 8;

    const int64_t round_elements = plan->lane_elements * gather->threads;
    const int64_t tail_elements = rules->tail(plan->elements, round_elements);
    plan->pitch = plan->columns + kept_pad_elements(gather, plan);
    plan->lds_bytes = (plan->elements / plan->columns * plan->pitch + tail_elements) * bits / 8;
    if (plan->lds_bytes > gather->device.lds_bytes) return too_large;

    plan->loads = (plan->elements + round_elements - 1) / round_elements;
    plan->waves = gather->threads / gather->device.lanes;
    plan->group_waves = group_waves(gather, plan);
    plan->swizzle = choose_swizzle(rules, gather, plan);
    return NULL;
}

/* Threads past the tile's end wrap round, and load its start once more. */
struct dt_gather_place dt_gather_lane_place(const struct dt_gather_case *gather,
                                            const struct dt_gather_plan *plan, int64_t load,
                                            int64_t wave, int64_t lane) {
    const int64_t round = wave / plan->group_waves * plan->loads + load;
    const int64_t turn = round * plan->group_waves + wave % plan->group_waves;
    const int64_t position =
        (turn * gather->device.lanes + lane) * plan->lane_elements % plan->elements;
    return (struct dt_gather_place){position / plan->columns, position % plan->columns};
}

bool dt_gather_locate_row(const struct dt_window *window, const struct dt_ints *tile, int64_t row,
                          struct dt_ints *coordinates) {
    bool is_inside = true;
    coordinates->count = tile->count;
    for (size_t k = tile->count - 1; k-- > 0;) {
        coordinates->at[k] = window->origin.at[k] + row % tile->at[k];
        row /= tile->at[k];
        if (coordinates->at[k] >= window->shape.at[k]) is_inside = false;
    }
    return is_inside;
}

/* The addresses */

/* Elements from the tensor's start to a row's, or DT_NONE for a row outside it. */
static int64_t row_index(const struct dt_window *window, const struct dt_ints *tile, int64_t row) {
    struct dt_ints coordinates;
    if (!dt_gather_locate_row(window, tile, row, &coordinates)) return DT_NONE;
    int64_t index = 0;
    for (size_t k = 0; k + 1 < tile->count; k++)
        index += coordinates.at[k] * window->strides.at[k];
    return index;
}

/* Walks the lanes from lane 0's place, so that a row is located once for all that load from it. */
static void address_lanes(const struct dt_gather_rules *rules, const struct dt_gather_case *gather,
                          const struct dt_gather_plan *plan, struct dt_gather_place place,
                          int64_t *sources) {
    const struct dt_window *window = &gather->window;
    const int64_t first_column = window->origin.at[window->tile.count - 1];
    const int64_t end_column = window->shape.at[window->tile.count - 1];
    const int64_t rows = plan->elements / plan->columns;
    int64_t row_start = row_index(window, &plan->tile, place.row);
    for (int64_t lane = 0; lane < gather->device.lanes; lane++) {
        if (place.column == plan->columns) {
            place = (struct dt_gather_place){.row = place.row + 1 == rows ? 0 : place.row + 1};
            row_start = row_index(window, &plan->tile, place.row);
        }
        const int64_t column = first_column + rules->source_column(&plan->swizzle, place);
        const bool is_masked = row_start == DT_NONE || column >= end_column;
        sources[lane] =
            is_masked ? DT_NONE : rules->byte_offset(row_start + column, gather->type.bits);
        place.column += plan->lane_elements;
    }
}

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_gather_rules *rules = book->of[DT_FAMILY_gather];
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    struct dt_gather_plan plan;
    const char *refusal = dt_gather_make_plan(rules, gather, &plan);
    if (refusal != NULL) return dt_refused(refusal);

    const size_t lanes = (size_t)gather->device.lanes;
    const size_t count = (size_t)(plan.loads * plan.waves);
    struct dt_gather_load *next = dt_arena_take(arena, count * sizeof *next);
    const struct dt_gather_program program = {.lds_bytes = plan.lds_bytes,
                                              .pitch = plan.pitch,
                                              .lane_bytes = plan.lane_bytes,
                                              .swizzle = plan.swizzle,
                                              .loads = {count, next}};
    for (int64_t load = 0; load < plan.loads; load++) {
        for (int64_t wave = 0; wave < plan.waves; wave++, next++) {
            const struct dt_gather_place first = dt_gather_lane_place(gather, &plan, load, wave, 0);
            const int64_t index = rules->lds_index(gather, &plan, first);
            next->lds_address = rules->byte_offset(index, gather->type.bits);
            next->sources.count = lanes;
            next->sources.at = dt_arena_take(arena, lanes * sizeof(int64_t));
            address_lanes(rules, gather, &plan, first, next->sources.at);
        }
    }
    return dt_lowered(dt_arena_copy(arena, &program, sizeof program));
}

const struct dt_engine dt_gather_engine = {&dt_gather_right_rules, sizeof dt_gather_right_rules,
                                           lower};
