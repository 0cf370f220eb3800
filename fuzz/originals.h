/* The functions and kernels that `fuzz --from` makes mutants of. */
#ifndef DT_FUZZ_ORIGINALS_H
#define DT_FUZZ_ORIGINALS_H

#include "core/family.h"
#include "ir/ir.h"

struct dt_original {
    const struct dt_case *any; /* its text is in generic form, and holds no more than it needs */
    const char *note;          /* for its mutants' findings: "a mutant of FILE:LINE" */
    unsigned release;          /* of the MLIR that printed it, or 0 */
    uint64_t rank;             /* in the order that cases take them in */
};

struct dt_originals {
    size_t count;
    struct dt_original *at;
};

/* `function` is the entry of `any`, a case of function or kernel. Nothing of either is kept. */
void dt_originals_add(struct dt_originals *originals, const struct dt_case *any,
                      const struct dt_ir_op *function, const char *place, struct dt_arena *arena);

/* Puts them in the seed's order, in which runs of them share a pipeline. */
void dt_originals_shuffle(struct dt_originals *originals, uint64_t seed);

/* Each original gives a few cases in a row, and then comes again when all have had their turn. */
const struct dt_original *dt_original_of(const struct dt_originals *originals, uint64_t number);
struct dt_case *dt_mutant(const struct dt_originals *originals, uint64_t seed, uint64_t number,
                          struct dt_arena *arena);

#endif
