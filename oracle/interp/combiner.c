#include "oracle/interp/combiner.h"

#include <math.h>

enum identity { ZERO, ONE, ALL_ONES, LEAST, GREATEST, NOT_A_NUMBER };
enum { FIRST_RENUMBERED_RELEASE = 22 };

/* In the order of MLIR 22. */
static const struct kind {
    const char *name;
    int64_t older_number;
    enum identity identity;
    bool is_float;
} kinds[] = {
    {"arith.addf", 0, ZERO, true},
    {"arith.addi", 1, ZERO},
    {"arith.andi", 12, ALL_ONES},
    {NULL, 2},
    {"arith.maximumf", 3, LEAST, true},
    {"arith.maxnumf", 13, NOT_A_NUMBER, true},
    {"arith.maxsi", 4, LEAST},
    {"arith.maxui", 5, ZERO},
    {"arith.minimumf", 6, GREATEST, true},
    {"arith.minnumf", 14, NOT_A_NUMBER, true},
    {"arith.minsi", 7, GREATEST},
    {"arith.minui", 8, ALL_ONES},
    {"arith.mulf", 9, ONE, true},
    {"arith.muli", 10, ONE},
    {"arith.ori", 11, ZERO},
    {"arith.xori", DT_NONE, ZERO},
};

static struct dt_element identity_of(enum identity identity, struct dt_type type) {
    static const double reals[] = {
        [ONE] = 1, [LEAST] = -INFINITY, [GREATEST] = INFINITY, [NOT_A_NUMBER] = NAN};
    if (dt_type_is_float(type)) return dt_rounded(reals[identity], type);
    const dt_uwide sign = (dt_uwide)1 << (DT_MAX(type.bits, 1U) - 1);
    const dt_uwide numbers[DT_COUNT(reals)] = {
        [ONE] = 1, [ALL_ONES] = ~(dt_uwide)0, [LEAST] = sign, [GREATEST] = sign - 1};
    return (struct dt_element){dt_wrapped(numbers[identity], type.bits)};
}

/* Where the release is not known, the type may still rule out one numbering. */
struct dt_combiner dt_combiner_numbered(struct dt_thread *thread, const struct dt_ir_op *op,
                                        int64_t number, struct dt_type type) {
    const unsigned release = op->module->release;
    const struct kind *found = NULL;
    for (const struct kind *kind = kinds; kind < kinds + DT_COUNT(kinds); kind++) {
        const bool is_older = release < FIRST_RENUMBERED_RELEASE && kind->older_number == number;
        const bool is_newer =
            (release == 0 || release >= FIRST_RENUMBERED_RELEASE) && kind - kinds == number;
        if (!(is_older || is_newer) || (kind->name && kind->is_float != dt_type_is_float(type)))
            continue;
        if (found) dt_not_modelled(thread, "a kind whose number depends on the release");
        found = kind;
    }
    if (!found) dt_not_modelled(thread, "such a kind");
    return (struct dt_combiner){found->name ? dt_needed(thread, dt_meaning_named(found->name))
                                            : NULL,
                                identity_of(found->identity, type)};
}

bool dt_is_combiner(const struct dt_ir_op *op) {
    if (dt_plan_of(op)->flags & (DT_NSW | DT_NUW)) return false;
    for (size_t i = 0; i < DT_COUNT(kinds); i++)
        if (kinds[i].name && dt_ir_is(op, kinds[i].name)) return true;
    return false;
}
