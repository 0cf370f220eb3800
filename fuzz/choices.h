/* A generator reads a sequence of choices. PCG feeds it in a campaign, libFuzzer's bytes in a fuzz
 * target, a counter in a sweep. A draw of 0 should give the simplest case. */
#ifndef DT_FUZZ_CHOICES_H
#define DT_FUZZ_CHOICES_H

#include "core/scope.h"
#include "fuzz/pcg.h"

struct dt_choices {
    enum { DT_FROM_PCG, DT_FROM_BYTES, DT_FROM_COUNTER } source;
    bool is_uniform; /* drops every bias below: the baseline that generators are measured against */
    struct dt_pcg pcg;
    uint64_t seed, number; /* of the case within its family */
    const uint8_t *bytes;
    size_t bytes_left;
    uint64_t counter, span; /* the digits left, and the product of the bounds drawn so far */
};

struct dt_choices dt_choices_seeded(uint64_t seed, uint64_t number);
struct dt_choices dt_choices_from_bytes(const uint8_t *bytes, size_t count);
struct dt_choices dt_choices_counting(uint64_t counter);

/* Choices that are the same for `length` cases in a row: to switch features off for a stretch of a
 * run (swarm testing), or to give a batch one pipeline. Outside a campaign it is `choices`. */
struct dt_choices *dt_stretch(struct dt_choices *choices, uint64_t length,
                              struct dt_choices *storage);

/* C leaves open the order of arguments, operands and initializers: draw once in a statement, or
 * gcc and clang build different cases from one seed. */
uint64_t dt_draw_slowly(struct dt_choices *choices, uint64_t bound); /* for dt_draw alone */

/* Below `bound`, which is not 0. Inline, so that a constant bound costs no division. */
static inline uint64_t dt_draw(struct dt_choices *choices, uint64_t bound) {
    if (choices->source != DT_FROM_PCG || bound > UINT32_MAX) return dt_draw_slowly(choices, bound);
    return dt_pcg_below(&choices->pcg, (uint32_t)bound);
}

static inline bool dt_chance(struct dt_choices *choices, uint32_t times, uint32_t in) {
    return dt_draw(choices, in) + times >= in;
}

uint64_t dt_draw_bits(struct dt_choices *choices);
int64_t dt_between(struct dt_choices *choices, int64_t low, int64_t high); /* both included */
size_t dt_weighted(struct dt_choices *choices, const uint8_t *weights, size_t count);
#define DT_PICK(choices, array) ((array)[dt_draw(choices, DT_COUNT(array))])

/* From `low`, not negative, to `high`, with every bit length as likely as another. */
int64_t dt_magnitude(struct dt_choices *choices, int64_t low, int64_t high);

/* At `limit`, or one `step` under or over it. */
int64_t dt_near(struct dt_choices *choices, int64_t limit, int64_t step);

/* From 0 to `high`: mostly at or beside a power of two, above all 2^8, 2^16, 2^31 and 2^32. */
int64_t dt_edge(struct dt_choices *choices, int64_t high);

/* One of the scope's types if it names any, else one of `usual`. */
struct dt_type dt_draw_type(struct dt_choices *choices, const struct dt_family_scope *scope,
                            const struct dt_type *usual, size_t count);

#endif
