/* The numbered cases of a run. Case n is a function of the scope or the originals, the kind of
 * target, the seed and n alone, so any worker on any machine builds the same one. */
#ifndef DT_FUZZ_SERIES_H
#define DT_FUZZ_SERIES_H

#include "fuzz/generator.h"
#include "fuzz/originals.h"

struct dt_shard {
    uint64_t index, count;
};

struct dt_sweep_part {
    const struct dt_family *family;
    dt_sweep *sweep;
    size_t device;
    uint64_t points;
};

/* How a run on one kind of target is shared among the families. */
struct dt_shares {
    const char *kind;                    /* as --target starts */
    uint64_t opening_turns;              /* of one case a family */
    uint64_t stretch_cases;              /* that stay together, since they may share a pipeline */
    unsigned stretches[DT_FAMILY_COUNT]; /* in a round; 0 stands for 1 */
};

struct dt_series {
    const struct dt_scope *scope;
    uint64_t seed;
    uint64_t total; /* over families and shards; UINT64_MAX for no end */
    struct dt_shard shard;
    bool is_sweep;
    const struct dt_shares *shares; /* NULL for equal turns */
    size_t family_count;
    const struct dt_family *families[DT_FAMILY_COUNT];
    DT_LIST(struct dt_sweep_part) parts;
    struct dt_originals originals; /* if there are any, each case is a mutant of one */
};

/* The scope must include a family. */
struct dt_series dt_series_seeded(const struct dt_scope *scope, uint64_t seed);
struct dt_series dt_series_mutating(const struct dt_scope *scope, struct dt_originals originals,
                                    uint64_t seed);
struct dt_series dt_series_sweeping(const struct dt_scope *scope, struct dt_arena *arena);

/* For a seeded series. The engine, and any target that has no shares, keeps equal turns. */
void dt_series_weigh(struct dt_series *series, const char *spec);

/* A shard's cases have places 0, 1, 2 and so on. These give how many, and the number of one. */
uint64_t dt_series_places(const struct dt_series *series);
uint64_t dt_series_number(const struct dt_series *series, uint64_t place);

/* NULL where the number stands for no case inside the scope. */
struct dt_case *dt_series_case(const struct dt_series *series, uint64_t number,
                               struct dt_arena *arena);

#endif
