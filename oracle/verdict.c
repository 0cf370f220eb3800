#include "oracle/verdict.h"

const char *const dt_outcome_names[DT_OUTCOME_COUNT + 1] = {
    [DT_AGREE] = "agree",
    [DT_REFUSED] = "refused",
    [DT_UNSUPPORTED] = "unsupported",
    [DT_WRONG_VALUE] = "wrong-value",
    [DT_OUT_OF_BOUNDS] = "out-of-bounds",
    [DT_NEW_POISON] = "new-poison",
    [DT_UNDEFINED] = "undefined",
    [DT_ACCEPTED_ILLEGAL] = "accepted-illegal",
    [DT_REFUSED_LEGAL] = "refused-legal",
    [DT_WASTEFUL] = "wasteful",
    [DT_CRASH] = "crash",
    [DT_TIMEOUT] = "timeout",
};

const char *const dt_class_names[DT_CLASS_COUNT + 1] = {
    [DT_CLASS_PASS] = "pass",
    [DT_CLASS_NOT_JUDGED] = "not-judged",
    [DT_CLASS_MISCOMPILE] = "miscompile",
    [DT_CLASS_UNCHECKED] = "unchecked",
    [DT_CLASS_MISSED] = "missed",
    [DT_CLASS_BROKEN] = "broken",
};

const char *const dt_basis_names[] = {
    [DT_BASIS_VENDOR] = "vendor", [DT_BASIS_INFERRED] = "inferred", [DT_BASIS_OURS] = "ours", NULL};

enum dt_class dt_class_of(enum dt_outcome outcome) {
    static const enum dt_class classes[DT_OUTCOME_COUNT] = {
        [DT_AGREE] = DT_CLASS_PASS,
        [DT_REFUSED] = DT_CLASS_PASS,
        [DT_UNSUPPORTED] = DT_CLASS_NOT_JUDGED,
        [DT_WRONG_VALUE] = DT_CLASS_MISCOMPILE,
        [DT_OUT_OF_BOUNDS] = DT_CLASS_MISCOMPILE,
        [DT_NEW_POISON] = DT_CLASS_MISCOMPILE,
        [DT_UNDEFINED] = DT_CLASS_MISCOMPILE,
        [DT_ACCEPTED_ILLEGAL] = DT_CLASS_UNCHECKED,
        [DT_REFUSED_LEGAL] = DT_CLASS_MISSED,
        [DT_WASTEFUL] = DT_CLASS_MISSED,
        [DT_CRASH] = DT_CLASS_BROKEN,
        [DT_TIMEOUT] = DT_CLASS_BROKEN,
    };
    return classes[outcome];
}
