#include "fuzz/choices.h"

/* Neighbouring PCG streams begin alike, so the stream's number is stirred into the seed too. */
static struct dt_pcg stream_of(uint64_t seed, uint64_t stream) {
    uint64_t stirred = (stream + 1) * UINT64_C(0x9e3779b97f4a7c15) ^ seed;
    stirred = (stirred ^ stirred >> 32) * DT_PCG_MULTIPLIER;
    return dt_pcg_seeded(stirred ^ stirred >> 29, stream);
}

struct dt_choices dt_choices_seeded(uint64_t seed, uint64_t number) {
    return (struct dt_choices){
        .source = DT_FROM_PCG, .pcg = stream_of(seed, number), .seed = seed, .number = number};
}

struct dt_choices dt_choices_from_bytes(const uint8_t *bytes, size_t count) {
    return (struct dt_choices){.source = DT_FROM_BYTES, .bytes = bytes, .bytes_left = count};
}

struct dt_choices dt_choices_counting(uint64_t counter) {
    return (struct dt_choices){.source = DT_FROM_COUNTER, .counter = counter, .span = 1};
}

struct dt_choices *dt_stretch(struct dt_choices *choices, uint64_t length,
                              struct dt_choices *storage) {
    if (choices->source != DT_FROM_PCG) return choices;
    *storage = *choices;
    storage->pcg = stream_of(~choices->seed + (length << 32), choices->number / length);
    return storage;
}

/* As few bytes as can reach `largest`, so that a small change to the input is a small one to the
 * case. Past the end they are 0. */
static uint64_t take_bytes(struct dt_choices *choices, uint64_t largest) {
    uint64_t bits = 0;
    for (uint32_t shift = 0; largest != 0 && choices->bytes_left > 0; shift += 8, largest >>= 8) {
        bits |= (uint64_t)*choices->bytes++ << shift;
        choices->bytes_left--;
    }
    return bits;
}

uint64_t dt_draw_bits(struct dt_choices *choices) {
    if (choices->source != DT_FROM_PCG) return take_bytes(choices, UINT64_MAX);
    const uint64_t high = dt_pcg_next(&choices->pcg);
    return high << 32 | dt_pcg_next(&choices->pcg);
}

uint64_t dt_draw_slowly(struct dt_choices *choices, uint64_t bound) {
    if (choices->source == DT_FROM_PCG)
        return (uint64_t)((dt_uwide)dt_draw_bits(choices) * bound >> 64);
    if (choices->source == DT_FROM_BYTES) return take_bytes(choices, bound - 1) % bound;
    const uint64_t digit = choices->counter % bound;
    choices->counter /= bound;
    choices->span *= bound;
    return digit;
}

int64_t dt_between(struct dt_choices *choices, int64_t low, int64_t high) {
    if (high <= low) return low;
    const uint64_t count = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low +
                     (count != 0 ? dt_draw(choices, count) : dt_draw_bits(choices)));
}

size_t dt_weighted(struct dt_choices *choices, const uint8_t *weights, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += choices->is_uniform ? weights[i] > 0 : weights[i];
    if (total == 0) return 0;
    uint64_t drawn = dt_draw(choices, total);
    for (size_t i = 0; i + 1 < count; i++) {
        const uint64_t weight = choices->is_uniform ? weights[i] > 0 : weights[i];
        if (drawn < weight) return i;
        drawn -= weight;
    }
    return count - 1;
}

static int64_t bit_length(int64_t number) {
    return number <= 0 ? 0 : 64 - __builtin_clzll((uint64_t)number);
}

int64_t dt_magnitude(struct dt_choices *choices, int64_t low, int64_t high) {
    if (choices->is_uniform || high <= low) return dt_between(choices, low, high);
    const int64_t bits = dt_between(choices, bit_length(low), bit_length(high));
    const int64_t largest = (int64_t)((UINT64_C(1) << bits) - 1), smallest = largest - largest / 2;
    return dt_between(choices, DT_MAX(low, smallest), DT_MIN(high, largest));
}

int64_t dt_near(struct dt_choices *choices, int64_t limit, int64_t step) {
    static const int64_t steps[] = {0, -1, 1};
    if (choices->is_uniform && limit > 0) return dt_between(choices, limit / 2, limit + step);
    return limit + step * DT_PICK(choices, steps);
}

int64_t dt_edge(struct dt_choices *choices, int64_t high) {
    static const int64_t common_bits[] = {8, 16, 31, 32};
    if (choices->is_uniform || high <= 0) return dt_between(choices, 0, high);
    if (dt_chance(choices, 1, 5)) return dt_magnitude(choices, 0, high);
    const int64_t top_bit = DT_MIN(bit_length(high), 62);
    int64_t bit = dt_chance(choices, 1, 2) ? DT_PICK(choices, common_bits) : INT64_MAX;
    if (bit > top_bit) bit = dt_between(choices, 0, top_bit);
    const int64_t edge = dt_near(choices, INT64_C(1) << bit, 1);
    return DT_MIN(edge, high);
}

struct dt_type dt_draw_type(struct dt_choices *choices, const struct dt_family_scope *scope,
                            const struct dt_type *usual, size_t count) {
    if (scope->types.count > 0) return scope->types.at[dt_draw(choices, scope->types.count)];
    return usual[dt_draw(choices, count)];
}
