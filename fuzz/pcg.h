/* pcg32: 64 bits of state, the XSH RR output (O'Neill, 2014). */
#ifndef DT_FUZZ_PCG_H
#define DT_FUZZ_PCG_H

#include "core/base.h"

#define DT_PCG_MULTIPLIER UINT64_C(6364136223846793005)

struct dt_pcg {
    uint64_t state, increment;
};

static inline struct dt_pcg dt_pcg_seeded(uint64_t seed, uint64_t stream) {
    const uint64_t increment = 2 * stream + 1;
    return (struct dt_pcg){(increment + seed) * DT_PCG_MULTIPLIER + increment, increment};
}

static inline uint32_t dt_pcg_next(struct dt_pcg *pcg) {
    const uint64_t before = pcg->state;
    pcg->state = before * DT_PCG_MULTIPLIER + pcg->increment;
    const uint32_t mixed = (uint32_t)(((before >> 18) ^ before) >> 27);
    const uint32_t turn = (uint32_t)(before >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

/* Discards outputs under 2^32 mod bound, so that no result is likelier than another. */
static inline uint32_t dt_pcg_below(struct dt_pcg *pcg, uint32_t bound) {
    uint32_t output = dt_pcg_next(pcg);
    while (output < bound && output < -bound % bound)
        output = dt_pcg_next(pcg);
    return output % bound;
}

#endif
