#include "fuzz/series.h"

struct dt_series dt_series_seeded(const struct dt_scope *scope, uint64_t seed) {
    struct dt_series series = {.scope = scope, .seed = seed, .total = UINT64_MAX, .shard = {0, 1}};
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        if (scope->of[id].included) series.families[series.family_count++] = dt_families[id];
    return series;
}

struct dt_series dt_series_mutating(const struct dt_scope *scope, struct dt_originals originals,
                                    uint64_t seed) {
    struct dt_series series = dt_series_seeded(scope, seed);
    series.originals = originals;
    dt_originals_shuffle(&series.originals, seed);
    return series;
}

static struct dt_case *sweep_point(const struct dt_scope *scope, const struct dt_sweep_part *part,
                                   struct dt_choices *choices, struct dt_arena *arena) {
    struct dt_case *any = dt_case_on_device(part->family, scope, part->device, arena);
    const bool is_case = part->sweep(choices, &scope->of[part->family->id], any);
    return is_case && dt_fit_to_scope(scope, any) ? any : NULL;
}

struct dt_series dt_series_sweeping(const struct dt_scope *scope, struct dt_arena *arena) {
    struct dt_series series = dt_series_seeded(scope, 0);
    series.is_sweep = true;
    series.total = 0;
    for (size_t i = 0; i < series.family_count; i++) {
        const struct dt_family *family = series.families[i];
        for (dt_sweep *const *sweep = dt_generators[family->id]->sweeps; sweep && *sweep; sweep++) {
            for (size_t device = 0; device < dt_scope_device_count(family, scope); device++) {
                struct dt_sweep_part part = {family, *sweep, device, 0};
                struct dt_choices choices = dt_choices_counting(0);
                sweep_point(scope, &part, &choices, arena);
                series.total += part.points = choices.span;
                *DT_APPEND(arena, series.parts.at, series.parts.count) = part;
            }
        }
    }
    return series;
}

/* Families take turns, and shards deal out whole turns, so that each shard has every family. */
static uint64_t turn_length(const struct dt_series *series) {
    return series->is_sweep ? 1 : series->family_count;
}

uint64_t dt_series_places(const struct dt_series *series) {
    const uint64_t turn = turn_length(series), round = turn * series->shard.count;
    const uint64_t rest = series->total % round, before = turn * series->shard.index;
    return series->total / round * turn + (rest > before ? DT_MIN(rest - before, turn) : 0);
}

uint64_t dt_series_number(const struct dt_series *series, uint64_t place) {
    const uint64_t turn = turn_length(series);
    return (place / turn * series->shard.count + series->shard.index) * turn + place % turn;
}

struct dt_case *dt_series_case(const struct dt_series *series, uint64_t number,
                               struct dt_arena *arena) {
    if (series->originals.count > 0)
        return dt_mutant(&series->originals, series->seed, number, arena);
    if (series->is_sweep) {
        const struct dt_sweep_part *part = series->parts.at;
        for (; number >= part->points; part++)
            number -= part->points;
        struct dt_choices choices = dt_choices_counting(number);
        return sweep_point(series->scope, part, &choices, arena);
    }
    const struct dt_family *family = series->families[number % series->family_count];
    struct dt_choices choices = dt_choices_seeded(series->seed, number / series->family_count);
    return dt_generate(family, &choices, series->scope, arena);
}
