#include "fuzz/series.h"

#include "core/words.h"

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

/* ---- Whose turn it is ---- */

/* A round gives each family a block of stretches, sized by what its cases cost and how many bugs
 * they have led to. docs/commands.md lists them. */
static const struct dt_shares weighed[] = {
    {"mlir", .opening_turns = 50, .stretch_cases = 50,
     .stretches = {[DT_FAMILY_fold] = 80,
                   [DT_FAMILY_vector] = 30,
                   [DT_FAMILY_function] = 5,
                   [DT_FAMILY_tdm] = 2}},
    {"triton", .opening_turns = 4, .stretch_cases = 4, .stretches = {[DT_FAMILY_kernel] = 10}},
};

void dt_series_weigh(struct dt_series *series, const char *spec) {
    for (size_t i = 0; i < DT_COUNT(weighed); i++)
        if (dt_starts_with(spec, weighed[i].kind)) series->shares = &weighed[i];
}

/* At first families take turns, so that a short run has them all. Without shares that never ends.
 */
static uint64_t opening_cases(const struct dt_series *series) {
    return series->shares ? series->shares->opening_turns * series->family_count : UINT64_MAX;
}

static uint64_t stretches_of(const struct dt_series *series, size_t place) {
    return DT_MAX(series->shares->stretches[series->families[place]->id], 1U);
}

/* Gives the family's place, and the number of the case within that family. */
static size_t family_of(const struct dt_series *series, uint64_t *number) {
    if (!series->shares || *number < opening_cases(series)) {
        const size_t place = *number % series->family_count;
        *number /= series->family_count;
        return place;
    }
    const uint64_t length = series->shares->stretch_cases, later = *number - opening_cases(series);
    uint64_t in_a_round = stretches_of(series, 0);
    for (size_t place = 1; place < series->family_count; place++)
        in_a_round += stretches_of(series, place);
    /* Rounds start at different families, or a shard could meet the same ones in each. */
    const uint64_t round = later / length / in_a_round;
    uint64_t stretch = later / length % in_a_round;
    size_t place = dt_scramble(round) % series->family_count;
    for (; stretch >= stretches_of(series, place); place = (place + 1) % series->family_count)
        stretch -= stretches_of(series, place);
    *number = series->shares->opening_turns +
              (round * stretches_of(series, place) + stretch) * length + later % length;
    return place;
}

/* ---- Shards deal out whole turns, and after the opening whole stretches ---- */

static uint64_t turn_length(const struct dt_series *series) {
    return series->is_sweep ? 1 : series->family_count;
}

static uint64_t dealt_count(struct dt_shard shard, uint64_t total, uint64_t hand) {
    const uint64_t round = hand * shard.count, rest = total % round, before = hand * shard.index;
    return total / round * hand + (rest > before ? DT_MIN(rest - before, hand) : 0);
}

static uint64_t dealt_number(struct dt_shard shard, uint64_t place, uint64_t hand) {
    return (place / hand * shard.count + shard.index) * hand + place % hand;
}

uint64_t dt_series_places(const struct dt_series *series) {
    const uint64_t opening = DT_MIN(series->total, opening_cases(series));
    return dealt_count(series->shard, opening, turn_length(series)) +
           (series->shares && series->total > opening
                ? dealt_count(series->shard, series->total - opening, series->shares->stretch_cases)
                : 0);
}

uint64_t dt_series_number(const struct dt_series *series, uint64_t place) {
    const uint64_t turn = turn_length(series), opening = opening_cases(series);
    const uint64_t early = series->shares ? dealt_count(series->shard, opening, turn) : 0;
    if (!series->shares || place < early) return dealt_number(series->shard, place, turn);
    return opening + dealt_number(series->shard, place - early, series->shares->stretch_cases);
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
    const struct dt_family *family = series->families[family_of(series, &number)];
    struct dt_choices choices = dt_choices_seeded(series->seed, number);
    return dt_generate(family, &choices, series->scope, arena);
}
