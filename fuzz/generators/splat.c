/* Builds a transfer that fits its device's vectors and its view, then may move one thing to a limit
 * or past it. */
#include "core/families/splat.h"

#include "fuzz/generator.h"
#include "fuzz/generators/tiling.h"

#include <stdlib.h>
#include <string.h>

static const struct dt_type types[] = {DT_FLOAT(32), DT_FLOAT(16), DT_INT(32), DT_INT(8),
                                       DT_BF16,      DT_INT(64),   DT_INT(24), DT_INT(128)};

static void add_entry(struct dt_lane_map *map, struct dt_type type, int64_t lanes) {
    map->at[map->count++] = (struct dt_lane_entry){type, lanes};
}

/* Mostly a power of two, else three times one. */
static int64_t draw_size(struct dt_choices *choices, uint64_t doublings) {
    const int64_t base = dt_chance(choices, 1, 8) ? 3 : 1;
    return base << dt_draw(choices, doublings + 1);
}

static void draw_accesses(struct dt_choices *choices, struct dt_pairs *accesses) {
    accesses->count = dt_draw(choices, dt_chance(choices, 1, 8) ? DT_COUNT(accesses->at) + 1 : 6);
    for (size_t i = 0; i < accesses->count; i++) {
        const bool repeats_size = i > 0 && dt_chance(choices, 1, 3);
        accesses->at[i][0] =
            repeats_size ? accesses->at[dt_draw(choices, i)][0] : draw_size(choices, 5);
        accesses->at[i][1] = INT64_C(1) << dt_draw(choices, 4);
    }
}

static void draw_device(struct dt_choices *choices, struct dt_device *any) {
    struct dt_splat_device *device = (struct dt_splat_device *)any;
    *device = (struct dt_splat_device){.head = *any};
    device->splat = !dt_chance(choices, 1, 16);
    device->zero_pad = !dt_chance(choices, 1, 16);
    device->word_size = dt_chance(choices, 1, 3) ? dt_between(choices, 2, 4) : 1;
    draw_accesses(choices, &device->accesses);
    for (size_t i = 0; i < DT_COUNT(types); i++) {
        /* What a load does with a word of several elements is not documented. */
        if (types[i].bits < device->word_size * 8 || (i > 0 && dt_chance(choices, 1, 2))) continue;
        /* An element need not fill its last byte. */
        struct dt_type type = types[i];
        if (type.bits == 24)
            type.bits -= (uint8_t)(dt_chance(choices, 1, 2) ? dt_draw(choices, 8) : 0);
        const int64_t group = 4 * draw_size(choices, 2);
        const int64_t groups = dt_chance(choices, 1, 100) ? 85 : dt_between(choices, 1, 4);
        add_entry(&device->lanes, type, group * groups);
        if (dt_chance(choices, 1, 8))
            add_entry(&device->sub_simd_lanes, type, dt_between(choices, -1, 5));
        else if (!dt_chance(choices, 1, 12))
            add_entry(&device->sub_simd_lanes, type, group);
    }
}

/* Asks for about what is provided, and now and then for a type that is not. */
static void draw_required_map(struct dt_choices *choices, const struct dt_lane_map *provided,
                              struct dt_lane_map *required) {
    for (size_t i = 0; i < provided->count; i++) {
        const int64_t lanes = DT_MIN(provided->at[i].lanes, DT_SPLAT_MAX_LANES);
        if (dt_chance(choices, 1, 3))
            add_entry(required, provided->at[i].type, dt_near(choices, DT_MAX(lanes, 2), 1));
    }
    const struct dt_type other = DT_PICK(choices, types);
    if (dt_chance(choices, 1, 6) && required->count < DT_SPLAT_MAX_TYPES &&
        dt_lane_map_find(required, other) == DT_NONE)
        add_entry(required, other, dt_between(choices, 1, 4));
}

static void draw_required_accesses(struct dt_choices *choices, const struct dt_pairs *provided,
                                   struct dt_pairs *required) {
    if (provided->count == 0) return;
    required->count = 1 + dt_draw(choices, 2);
    for (size_t i = 0; i < required->count; i++) {
        const int64_t *access = provided->at[dt_draw(choices, provided->count)];
        for (size_t part = 0; part < 2; part++) {
            const int64_t words = dt_near(choices, access[part], 1);
            required->at[i][part] = DT_MAX(words, 1);
        }
    }
}

static void draw_requirement(struct dt_choices *choices, const struct dt_splat_device *device,
                             struct dt_splat_device *required) {
    required->splat = dt_chance(choices, 1, 2);
    required->zero_pad = dt_chance(choices, 1, 2);
    if (dt_chance(choices, 1, 3)) draw_required_map(choices, &device->lanes, &required->lanes);
    if (dt_chance(choices, 1, 2))
        draw_required_map(choices, &device->sub_simd_lanes, &required->sub_simd_lanes);
    if (dt_chance(choices, 1, 4))
        draw_required_accesses(choices, &device->accesses, &required->accesses);
    if (dt_chance(choices, 1, 4))
        required->word_size =
            dt_chance(choices, 1, 3) ? dt_between(choices, 1, 4) : device->word_size;
}

static struct dt_type draw_type(struct dt_choices *choices, const struct dt_family_scope *scope,
                                const struct dt_lane_map *listed) {
    if (scope->types.count > 0 || listed->count == 0 || dt_chance(choices, 1, 40))
        return dt_draw_type(choices, scope, types, DT_COUNT(types));
    return listed->at[dt_draw(choices, listed->count)].type;
}

static int64_t vector_lanes(const struct dt_splat_case *splat) {
    const int64_t lanes = dt_lane_map_find(&splat->device.lanes, splat->type);
    return lanes < 1 ? 8 : DT_MIN(lanes, DT_SPLAT_MAX_LANES - 1);
}

static void draw_transfer(struct dt_choices *choices, bool is_wide, struct dt_splat_case *splat) {
    const int64_t vector = vector_lanes(splat);
    splat->lanes =
        dt_chance(choices, 1, 5) ? dt_common_divisor(vector, draw_size(choices, 5)) : vector;
    if (splat->mode != DT_SPLAT_REPEAT)
        splat->count = dt_magnitude(choices, 1, splat->lanes);
    else if (dt_chance(choices, 1, 5))
        splat->count = dt_common_divisor(splat->lanes, draw_size(choices, 6));

    const int64_t far = is_wide ? INT64_C(1) << 34 : 64;
    if (dt_chance(choices, 2, 3)) splat->start = dt_edge(choices, far);
    const int64_t spare =
        dt_chance(choices, 1, 3) ? dt_between(choices, 0, 8) : 32 + dt_edge(choices, far);
    splat->view = splat->start + splat->count + spare;
    if (dt_chance(choices, 1, 8)) splat->stride = 2 + dt_edge(choices, is_wide ? 1 << 17 : 2);
}

static void strain(struct dt_choices *choices, struct dt_splat_case *splat) {
    enum { VIEW_END, VIEW_START, COUNT_AT_LANES, ANY_COUNT, LANES_AT_VECTOR, ANY_LANES, STRAINS };
    switch (dt_draw(choices, STRAINS)) {
    case VIEW_END: splat->view = dt_near(choices, splat->start + splat->count, 1); break;
    case VIEW_START: splat->start = -dt_magnitude(choices, 1, 8); break;
    case COUNT_AT_LANES:
        splat->count = splat->lanes + dt_between(choices, 0, 1);
        splat->view += splat->count;
        break;
    case ANY_COUNT: splat->count = 1 + dt_edge(choices, splat->lanes); break;
    case LANES_AT_VECTOR: splat->lanes = vector_lanes(splat) + 1; break;
    default: splat->lanes = dt_between(choices, 1, vector_lanes(splat)); break;
    }
}

static void draw_dynamic(struct dt_choices *choices, struct dt_splat_case *splat) {
    const int64_t values[] = {splat->view, splat->start, splat->stride, splat->count};
    int64_t *divisors[] = {&splat->dynamic.view, &splat->dynamic.start, &splat->dynamic.stride,
                           &splat->dynamic.count};
    const size_t key = dt_draw(choices, DT_COUNT(values));
    *divisors[key] = dt_common_divisor(llabs(values[key]), draw_size(choices, 4));
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    struct dt_splat_case *splat = (struct dt_splat_case *)any;
    struct dt_choices storage;
    struct dt_choices *stretch = dt_stretch(choices, 8, &storage);
    const bool may_pad = dt_chance(stretch, 2, 3);
    const bool may_require = dt_chance(stretch, 1, 2);
    const bool may_be_dynamic = dt_chance(stretch, 1, 5);
    const bool is_wide = dt_chance(stretch, 1, 2);

    const uint8_t mode_weights[] = {3, may_pad ? 2 : 0, may_pad ? 2 : 0};
    splat->type = draw_type(choices, scope, &splat->device.lanes);
    splat->mode = (enum dt_splat_mode)dt_weighted(choices, mode_weights, DT_COUNT(mode_weights));
    splat->read = dt_chance(choices, 1, 2) ? DT_SPLAT_MEMREF : DT_SPLAT_TENSOR;
    draw_transfer(choices, is_wide, splat);
    if (may_require && dt_chance(choices, 1, 3))
        draw_requirement(choices, &splat->device, &splat->requires);
    else if (dt_chance(choices, 1, 10))
        strain(choices, splat);
    if (may_be_dynamic && dt_chance(choices, 1, 2)) draw_dynamic(choices, splat);
}

/* Every mode and read, with up to five elements anywhere in a small view. */
static bool sweep_transfers(struct dt_choices *choices, const struct dt_family_scope *scope,
                            struct dt_case *any) {
    static const int64_t lanes[] = {1, 2, 3, 4, 6, 8, 12, 32, 64};
    struct dt_splat_case *splat = (struct dt_splat_case *)any;
    splat->type = dt_draw_type(choices, scope, types, 2);
    splat->mode = (enum dt_splat_mode)dt_draw(choices, 3);
    splat->read = (enum dt_splat_read)dt_draw(choices, 2);
    splat->view = dt_between(choices, 1, 6);
    splat->start = dt_between(choices, -1, 4);
    splat->count = dt_between(choices, 1, 5);
    splat->stride = dt_between(choices, 1, 2);
    splat->lanes = DT_PICK(choices, lanes);
    return true;
}

/* Every small requirement on one type, held against a transfer of one lane. */
static bool sweep_requirements(struct dt_choices *choices, const struct dt_family_scope *scope,
                               struct dt_case *any) {
    static const int64_t counts[] = {1, 2, 4, 5, 8, 9, 32, 33, 64, 65, 128, 129};
    struct dt_splat_case *splat = (struct dt_splat_case *)any;
    struct dt_splat_device *required = &splat->requires;
    splat->type = dt_draw_type(choices, scope, types, 2);
    splat->mode = DT_SPLAT_ZERO_PAD_BACK;
    splat->lanes = 1;
    add_entry(&required->lanes, splat->type, DT_PICK(choices, counts));
    const int64_t group = dt_between(choices, 0, 9);
    if (group > 0) add_entry(&required->sub_simd_lanes, splat->type, group);
    required->word_size = dt_between(choices, 1, 2);
    required->accesses.count = 1;
    required->accesses.at[0][0] = DT_PICK(choices, counts);
    required->accesses.at[0][1] = dt_between(choices, 1, 3);
    return true;
}

/* Shrinking: the lane maps, which the field table does not describe. */

enum { DEVICE_MAPS = 2, MAPS = 4 };

/* The requirement's maps come first, as those of a built-in device are not to be edited. */
static struct dt_lane_map *map_at(const struct dt_splat_case *splat, size_t index) {
    const struct dt_lane_map *maps[MAPS] = {&splat->requires.lanes, &splat->requires.sub_simd_lanes,
                                            &splat->device.lanes, &splat->device.sub_simd_lanes};
    return (struct dt_lane_map *)maps[index];
}

static size_t count_maps(const struct dt_splat_case *splat) {
    return splat->device.head.name[0] == '\0' ? MAPS : MAPS - DEVICE_MAPS;
}

static void simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                     struct dt_candidates *candidates) {
    (void)scope;
    const struct dt_splat_case *splat = (const struct dt_splat_case *)any;
    for (size_t index = 0; index < count_maps(splat); index++) {
        for (size_t i = 0; i < map_at(splat, index)->count; i++) {
            struct dt_lane_map *shorter = map_at(dt_candidate(candidates), index);
            shorter->at[i] = shorter->at[--shorter->count];
            memset(&shorter->at[shorter->count], 0, sizeof shorter->at[0]);

            const int64_t lanes = map_at(splat, index)->at[i].lanes;
            if (lanes <= 1) continue;
            map_at(dt_candidate(candidates), index)->at[i].lanes = lanes / 2;
            map_at(dt_candidate(candidates), index)->at[i].lanes = lanes - 1;
        }
    }
}

static uint64_t weight(const struct dt_case *any) {
    const struct dt_splat_case *splat = (const struct dt_splat_case *)any;
    uint64_t total = 0;
    for (size_t index = 0; index < count_maps(splat); index++) {
        const struct dt_lane_map *map = map_at(splat, index);
        for (size_t i = 0; i < map->count; i++)
            total += 4096 + (uint64_t)DT_MIN(DT_MAX(map->at[i].lanes, 0), 1024);
    }
    return total;
}

static dt_sweep *const sweeps[] = {sweep_transfers, sweep_requirements, NULL};

const struct dt_generator dt_splat_generator = {
    .draw_device = draw_device,
    .generate = generate,
    .sweeps = sweeps,
    .simplify = simplify,
    .weight = weight,
};
