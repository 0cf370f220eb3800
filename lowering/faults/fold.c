/* Past bugs of integer folders. fold-10 is missing: it needs floats, which the family lacks. */
#include "lowering/engine/fold/arithmetic.h"
#include "lowering/engine/fold/ranges.h"
#include "lowering/faults/faults.h"

static int64_t cast_is_skipped(int64_t number, unsigned bits) {
    (void)bits;
    return number;
}

// NOLINTBEGIN(readability-non-const-parameter): the rule's signature
static bool new_constant_is_ignored(const struct dt_fold_op *op, unsigned bits, int64_t left,
                                    int64_t right, int64_t *number) {
    (void)op, (void)bits, (void)left, (void)right, (void)number;
    return false;
}
// NOLINTEND(readability-non-const-parameter)

static bool only_one_step(int32_t steps) {
    return steps <= 1;
}

static bool every_round_trip_survives(unsigned bits, unsigned middle_bits) {
    (void)bits, (void)middle_bits;
    return true;
}

static unsigned shared_flags_are_kept(unsigned shared, struct dt_exact constant, unsigned bits) {
    (void)constant, (void)bits;
    return shared;
}

static enum dt_narrowing unsigned_fit_will_do(bool is_signed, struct dt_interval operands,
                                              unsigned bits) {
    const enum dt_narrowing sound = dt_fold_narrowing(is_signed, operands, bits);
    return sound != DT_STAYS_WIDE ? sound : dt_fold_narrowing(false, operands, bits);
}

static dt_wide coefficient_is_overwritten(int64_t in_dividend, int64_t modulus) {
    (void)in_dividend;
    return -modulus;
}

static bool true_is_plus_one(int64_t number, unsigned bits) {
    return dt_as_unsigned(number, bits) == 1;
}

/* Where the signs differ it takes -1 - (step - a) / b, with a step of 1 against the divisor's sign.
 * That division runs where they agree too. */
static dt_value divides_in_both_arms(struct dt_folder *folder, dt_value a, dt_value b) {
    const struct dt_fold_type type = dt_node_of(folder, a)->op.type;
    const dt_value zero = dt_emit_constant(folder, type, 0);
    const dt_value one = dt_emit_constant(folder, type, dt_wrapped(1, type.bits));
    const dt_value minus_one = dt_emit_constant(folder, type, -1);
    const dt_value b_is_negative = dt_emit_compare(folder, DT_FOLD_SLT, b, zero);
    const dt_value a_is_negative = dt_emit_compare(folder, DT_FOLD_SLT, a, zero);
    const dt_value a_is_positive = dt_emit_compare(folder, DT_FOLD_SGT, a, zero);
    const dt_value signs_differ =
        dt_emit_select(folder, b_is_negative, a_is_positive, a_is_negative);
    const dt_value step = dt_emit_select(folder, b_is_negative, one, minus_one);
    const dt_value mirrored = dt_emit_binary(folder, DT_FOLD_SUB, step, a);
    const dt_value below = dt_emit_binary(folder, DT_FOLD_SUB, minus_one,
                                          dt_emit_binary(folder, DT_FOLD_DIVS, mirrored, b));
    return dt_emit_select(folder, signs_differ, below, dt_emit_binary(folder, DT_FOLD_DIVS, a, b));
}

static struct dt_interval corners_wrap(struct dt_interval value, struct dt_interval amount,
                                       unsigned bits) {
    struct dt_interval range = {INT64_MAX, INT64_MIN};
    for (unsigned corner = 0; corner < 4; corner++) {
        const uint64_t end = (uint64_t)(corner & 1 ? value.high : value.low);
        const int64_t shifted = dt_wrapped(end << (corner & 2 ? amount.high : amount.low), bits);
        range = (struct dt_interval){DT_MIN(range.low, shifted), DT_MAX(range.high, shifted)};
    }
    return range;
}

DT_PLANT(fold, 01, truncate, cast_is_skipped)
DT_PLANT(fold, 02, zero_extend, cast_is_skipped)
DT_PLANT(fold, 03, evaluate, new_constant_is_ignored)
DT_PLANT(fold, 04, within_reach, only_one_step)
DT_PLANT(fold, 05, survives_round_trip, every_round_trip_survives)
DT_PLANT(fold, 06, merged_sum_flags, shared_flags_are_kept)
DT_PLANT(fold, 07, merged_product_flags, shared_flags_are_kept)
DT_PLANT(fold, 08, narrowing, unsigned_fit_will_do)
DT_PLANT(fold, 09, quotient_coefficient, coefficient_is_overwritten)
DT_PLANT(fold, 11, is_plus_one, true_is_plus_one)
DT_PLANT(fold, 12, expand_floor_division, divides_in_both_arms)
DT_PLANT(fold, 13, shifted_range, corners_wrap)

#define TRITON_XPU "intel/intel-xpu-backend-for-triton"
#define LLVM "llvm/llvm-project"

static const struct dt_fault faults[] = {
    {"fold-01", DT_FAMILY_fold, TRITON_XPU " PR 5489",
     "a truncation on the way to a constant is not applied", plant_01},
    {"fold-02", DT_FAMILY_fold, TRITON_XPU " PR 5489",
     "a zero extension is not applied, so its constant is read as signed", plant_02},
    {"fold-03", DT_FAMILY_fold, TRITON_XPU " PR 5489, in review",
     "a fold that gives a new constant goes unused", plant_03},
    {"fold-04", DT_FAMILY_fold, TRITON_XPU " issue 5338, PR 5489",
     "the folder takes one step and does not follow a chain", plant_04},
    {"fold-05", DT_FAMILY_fold, LLVM " PR 189042",
     "a cast from index to a narrower type and back is removed", plant_05},
    {"fold-06", DT_FAMILY_fold, LLVM " PR 189164",
     "nsw and nuw outlive a merge of added constants that wraps", plant_06},
    {"fold-07", DT_FAMILY_fold, LLVM ", releases 19 and 22",
     "nsw and nuw outlive a merge of multiplied constants that wraps", plant_07},
    {"fold-08", DT_FAMILY_fold, LLVM " PR 189676",
     "a signed operation moves to a type that holds its operands only as unsigned", plant_08},
    {"fold-09", DT_FAMILY_fold, LLVM " PR 119245",
     "flattening mod loses the coefficient that its quotient already had", plant_09},
    {"fold-11", DT_FAMILY_fold, LLVM " PR 90150", "mulsi_extended treats true, which is -1, as +1",
     plant_11},
    {"fold-12", DT_FAMILY_fold, LLVM " PR 83248",
     "expanded floordivsi overflows in a division whose result it drops", plant_12},
    {"fold-13", DT_FAMILY_fold, LLVM " PR 91737",
     "the range of shli is taken from its corners, though they wrap", plant_13},
};

const struct dt_faults dt_fold_faults = {faults, DT_COUNT(faults)};
