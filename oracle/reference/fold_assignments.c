#include "oracle/reference/fold_assignments.h"

#include <string.h>

enum { USUAL_BITS = 8, LONG_BITS = 16, SAMPLES_AN_ARGUMENT = 128, LONG_SAMPLES = 4096 };

/* Keeps the list ascending and free of repeats, so that the order of operations does not matter. */
static void insert(int64_t *list, size_t *count, int64_t number) {
    size_t at = 0;
    while (at < *count && list[at] < number)
        at++;
    if (at == DT_FOLD_MAX_LANDMARKS || (at < *count && list[at] == number)) return;
    if (*count < DT_FOLD_MAX_LANDMARKS) ++*count;
    memmove(&list[at + 1], &list[at], (*count - 1 - at) * sizeof *list);
    list[at] = number;
}

/* Adds the function's constants; returns its widths, as bit w-1 for the width w. */
static uint64_t collect(struct dt_fold_assignments *assignments,
                        const struct dt_fold_function *function) {
    uint64_t widths = 0;
    for (size_t at = 0; at < function->count; at++) {
        const struct dt_fold_op *op = &function->ops[at];
        widths |= UINT64_C(1) << (op->type.bits - 1);
        if (op->type.is_index) widths |= UINT64_C(1) << 31; /* compilers allow for 32 bits too */
        if (op->code != DT_FOLD_CONSTANT && op->code != DT_FOLD_TERM_CONSTANT) continue;
        insert(assignments->constants, &assignments->constant_count, (int64_t)op->constant);
        insert(assignments->constants, &assignments->constant_count,
               dt_fold_signed(op->constant, op->type.bits));
    }
    return widths;
}

void dt_fold_assignments_start(struct dt_fold_assignments *assignments,
                               const struct dt_fold_function *function,
                               const struct dt_fold_function *program, bool is_long) {
    const size_t count = dt_fold_argument_count(function);
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += function->ops[i].type.bits;
    assignments->arguments = function->ops;
    assignments->argument_count = count;
    assignments->made = assignments->samples = 0;
    if (bits <= USUAL_BITS) {
        assignments->total = 1u << bits;
        return;
    }
    const bool tries_all = is_long && bits <= LONG_BITS;
    assignments->samples =
        is_long && !tries_all ? LONG_SAMPLES : SAMPLES_AN_ARGUMENT * (uint32_t)DT_MIN(count, 2);
    assignments->total = assignments->samples + (tries_all ? 1u << bits : 0);
    assignments->random = 0;
    assignments->constants[0] = 0;
    assignments->constant_count = 1;
    assignments->limit_count = 0;
    uint64_t widths = collect(assignments, function);
    for (widths |= collect(assignments, program); widths != 0; widths &= widths - 1) {
        const uint64_t half = widths & -widths;
        insert(assignments->limits, &assignments->limit_count, (int64_t)half);
        insert(assignments->limits, &assignments->limit_count, (int64_t)(half << 1));
    }
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static uint64_t pick(const int64_t *list, size_t count, uint64_t dice) {
    return (uint64_t)list[(dice & 0xff) * count >> 8];
}

/* Each byte of `dice` makes one choice. */
static uint64_t sample(struct dt_fold_assignments *assignments, unsigned width, uint64_t previous) {
    static const int64_t steps[] = {0, 0, 0, 1, -1, -1, 2, -2};
    const uint64_t dice = next_random(&assignments->random);
    const uint64_t constant = pick(assignments->constants, assignments->constant_count, dice >> 8);
    const uint64_t other = pick(assignments->constants, assignments->constant_count, dice >> 16);
    const uint64_t limit = pick(assignments->limits, assignments->limit_count, dice >> 24);
    const uint64_t step = pick(steps, DT_COUNT(steps), dice >> 32);
    const uint64_t sign = (dice >> 40 & 3) == 0 ? UINT64_MAX : 1, few = dice >> 48 & 0xff;
    switch (dice & 15) {
    case 0: return step;
    case 1:
    case 2: return sign * (few & 7);
    case 3: return sign * (few & 63);
    case 4:
    case 5: return sign * constant + step;
    case 6:
    case 7: return sign * limit + step;
    case 8: return limit - sign * constant + step;
    case 9: return sign * (limit / (constant + (constant == 0))) + step;
    case 10: return constant - sign * other + step;
    case 11: return sign * constant * (few & 7) + step;
    case 12: return sign * previous + step;
    case 13: return sign * (next_random(&assignments->random) >> (63 - few * width / 256));
    default: return next_random(&assignments->random);
    }
}

enum { CORNER_COUNT = 6 };

static uint64_t corner(uint32_t number, unsigned width) {
    const uint64_t lowest = UINT64_C(1) << (width - 1);
    const uint64_t corners[CORNER_COUNT] = {0, 1, UINT64_MAX, lowest - 1, lowest, lowest + 1};
    return corners[number % CORNER_COUNT];
}

bool dt_fold_assignments_next(struct dt_fold_assignments *assignments,
                              struct dt_fold_value *values) {
    if (assignments->made == assignments->total) return false;
    const uint32_t number = assignments->made++;
    const uint32_t corners = CORNER_COUNT * (assignments->argument_count > 1 ? CORNER_COUNT : 1);
    uint64_t digits = number - assignments->samples, bits = 0;
    for (size_t i = 0; i < assignments->argument_count; i++) {
        const unsigned width = assignments->arguments[i].type.bits;
        if (number >= assignments->samples) {
            bits = digits;
            digits >>= width;
        } else if (number < corners) {
            bits = corner(i % 2 == 0 ? number : number / CORNER_COUNT, width);
        } else if (number % 4 == 0) {
            /* Some functions are defined only while all their arguments are small. */
            bits = (next_random(&assignments->random) & 15) - 4;
        } else {
            bits = sample(assignments, width, bits);
        }
        values[i] = (struct dt_fold_value){.bits = bits & dt_fold_mask(width)};
    }
    return true;
}
