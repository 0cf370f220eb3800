#include "oracle/reference/splat.h"

void dt_splat_reference(const struct dt_splat_case *splat, struct dt_runs *lanes) {
    struct dt_pen pen = {lanes};
    for (int64_t lane = 0; lane < splat->lanes; lane++) {
        int64_t element = lane;
        if (splat->mode == DT_SPLAT_REPEAT) element = lane % splat->count;
        if (splat->mode == DT_SPLAT_ZERO_PAD_FRONT) element = lane - (splat->lanes - splat->count);
        const bool is_data = element >= 0 && element < splat->count;
        dt_pen_add(&pen, lane, is_data ? (splat->start + element) * splat->stride : DT_SOURCE_ZERO,
                   1);
    }
    dt_pen_lift(&pen);
}

/* The smallest size among the accesses that are long enough and loose enough, or DT_NONE. */
static int64_t smallest_fit(const struct dt_pairs *accesses, int64_t words, int64_t max_alignment) {
    int64_t best = DT_NONE;
    for (size_t i = 0; i < accesses->count; i++) {
        const int64_t size = accesses->at[i][0];
        if (size >= words && accesses->at[i][1] <= max_alignment &&
            (best == DT_NONE || size < best))
            best = size;
    }
    return best;
}

static bool covers(const struct dt_lane_map *provided, const struct dt_lane_map *required) {
    for (size_t i = 0; i < required->count; i++)
        if (dt_lane_map_find(provided, required->at[i].type) < required->at[i].lanes) return false;
    return true;
}

const char *dt_splat_unmet_requirement(const struct dt_splat_case *splat) {
    const struct dt_splat_device *device = &splat->device;
    const struct dt_splat_device *required = &splat->requires;
    if (required->splat && !device->splat) return "splat";
    if (required->zero_pad && !device->zero_pad) return "zero_pad";
    if (!covers(&device->lanes, &required->lanes)) return "lanes";
    if (!covers(&device->sub_simd_lanes, &required->sub_simd_lanes)) return "sub_simd_lanes";
    if (required->word_size != DT_NONE && required->word_size != device->word_size)
        return "word_size";
    for (size_t i = 0; device->accesses.count > 0 && i < required->accesses.count; i++) {
        const int64_t *access = required->accesses.at[i];
        if (smallest_fit(&device->accesses, access[0], access[1]) == DT_NONE) return "accesses";
    }
    return NULL;
}

/* How many elements the smallest access that holds the source brings in. */
static int64_t loaded_elements(const struct dt_splat_case *splat) {
    const int64_t element_bytes = (splat->type.bits + 7) / 8;
    const int64_t word_bytes = splat->device.word_size;
    const int64_t element_words = (element_bytes + word_bytes - 1) / word_bytes;
    const int64_t words =
        smallest_fit(&splat->device.accesses, splat->count * element_words, INT64_MAX);
    return words == DT_NONE ? splat->count : words / element_words;
}

static dt_rule_set unless(bool holds, enum dt_splat_rule rule) {
    return holds ? 0 : DT_RULE(rule);
}

static dt_rule_set broken_by_widening(const struct dt_splat_case *splat) {
    const int64_t loaded = loaded_elements(splat);
    if (loaded == splat->count) return 0;
    const int64_t group = dt_lane_map_find(&splat->device.sub_simd_lanes, splat->type);
    return unless(splat->count == 1, DT_SPLAT_RULE_ONE_ELEMENT) |
           unless(group > 0 && splat->lanes % group == 0 && group % loaded == 0,
                  DT_SPLAT_RULE_WIDTHS_NEST) |
           unless(splat->stride == 1, DT_SPLAT_RULE_CONTIGUOUS) |
           unless(splat->start + loaded <= splat->view, DT_SPLAT_RULE_IN_VIEW);
}

struct dt_legality dt_splat_legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)arena;
    const struct dt_splat_case *splat = (const struct dt_splat_case *)any;
    const struct dt_splat_device *device = &splat->device;
    const struct dt_splat_dynamic *dynamic = &splat->dynamic;
    const bool repeats = splat->mode == DT_SPLAT_REPEAT;
    const bool in_view = splat->start >= 0 && splat->start + splat->count <= splat->view;
    const bool fits = repeats ? splat->lanes % splat->count == 0 : splat->count <= splat->lanes;

    struct dt_legality legality = {
        .broken = unless(in_view, DT_SPLAT_RULE_IN_VIEW) | unless(fits, DT_SPLAT_RULE_COUNT_FITS) |
                  unless(splat->lanes <= dt_lane_map_find(&device->lanes, splat->type),
                         DT_SPLAT_RULE_ONE_VECTOR) |
                  unless(!dt_splat_unmet_requirement(splat), DT_SPLAT_RULE_REQUIRES)};
    if (repeats)
        legality.broken |=
            unless(device->splat, DT_SPLAT_RULE_CAN_SPLAT) | broken_by_widening(splat);
    else
        legality.broken |= unless(device->zero_pad, DT_SPLAT_RULE_CAN_PAD);

    /* A device with no list of accesses takes any width, yet has no entry to meet a required one.
     */
    const bool is_open = device->accesses.count == 0 && splat->requires.accesses.count > 0;
    const bool dynamic_count = dynamic->count != DT_NONE;
    const bool dynamic_place = dynamic->view != DT_NONE || dynamic->start != DT_NONE;
    legality.may_refuse = is_open || dynamic_count || dynamic_place || dynamic->stride != DT_NONE;
    const bool is_widened = repeats && loaded_elements(splat) != splat->count;
    legality.is_feasible = !is_open && !dynamic_count && !is_widened;
    if (splat->checks_dynamic) return legality;
    if ((dynamic_count && !fits) || ((dynamic_count || dynamic_place) && !in_view))
        legality.not_judged = DT_DYNAMIC_OUTSIDE_LIMITS;
    return legality;
}
