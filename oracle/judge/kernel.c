#include "oracle/oracle.h"

static struct dt_legality legality(const struct dt_case *any, struct dt_arena *arena) {
    (void)any;
    (void)arena;
    return (struct dt_legality){.not_judged = "kernels are not judged yet"};
}

static const struct dt_rule rules[] = {
    {"meaning", DT_BASIS_VENDOR, "The kernel leaves in memory what its source does."}};

const struct dt_oracle dt_kernel_oracle = {rules, DT_COUNT(rules), legality, NULL};
