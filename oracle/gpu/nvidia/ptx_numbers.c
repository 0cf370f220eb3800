/* The statements of PTX that compute in one lane. */
#include "oracle/gpu/nvidia/ptx.h"
#include "oracle/interp/layout.h"

#include <math.h>
#include <string.h>

struct dt_ptx_type dt_ptx_type_of(const struct dt_ptx *ptx, size_t from_end) {
    static const struct {
        const char *name;
        struct dt_type type;
    } rows[] = {
        {"f16", DT_FLOAT(16)}, {"bf16", DT_BF16},  {"f32", DT_FLOAT(32)},
        {"f64", DT_FLOAT(64)}, {"e4m3", DT_F8},    {"e5m2", {8, DT_FORMAT_F8E5M2}},
        {"8", DT_INT(8)},      {"16", DT_INT(16)}, {"32", DT_INT(32)},
        {"64", DT_INT(64)},
    };
    const char *opcode = ptx->statement->opcode, *part = strrchr(opcode, '.');
    for (size_t i = 0; part && i <= from_end; i++)
        part = memrchr(opcode, '.', (size_t)(part - opcode));
    for (size_t i = 0; part && i < DT_COUNT(rows); i++) {
        const bool is_float = dt_type_is_float(rows[i].type);
        const char *name = part + 1 + (!is_float && strchr("bus", part[1]));
        if (!dt_starts_with(name, rows[i].name)) continue;
        name += strlen(rows[i].name);
        const bool is_pair = dt_starts_with(name, "x2.") && rows[i].type.bits <= 16;
        if (is_pair || *name == '.')
            return (struct dt_ptx_type){rows[i].type, part[1] == 's', 1U + is_pair};
    }
    dt_ptx_not_modelled(ptx);
}

static void set_parts(struct dt_ptx *ptx, unsigned lane, struct dt_ptx_type type,
                      const struct dt_element *parts) {
    struct dt_element whole;
    dt_recut(ptx->wave->thread, parts, type.count, type.type.bits, &whole,
             type.count * type.type.bits);
    dt_ptx_set(ptx, 0, 0, lane, whole);
}

static struct dt_element part_of(struct dt_ptx *ptx, size_t place, unsigned lane,
                                 struct dt_type type, unsigned part) {
    return dt_ptx_cut(dt_ptx_get(ptx, place, 0, lane), part * type.bits, type.bits);
}

void dt_ptx_apply(struct dt_ptx *ptx, const char *row) {
    const struct dt_meaning *meaning = dt_meaning_named(row);
    const struct dt_ptx_type type = dt_ptx_type_of(ptx, 0);
    if (dt_type_is_float(type.type) != (meaning->types[0] == 'f') || dt_ptx_has(ptx, ".sat.") ||
        dt_ptx_has(ptx, ".rz.") || dt_ptx_has(ptx, ".rm.") || dt_ptx_has(ptx, ".rp."))
        dt_ptx_not_modelled(ptx);
    const bool is_reciprocal = dt_starts_with(ptx->statement->opcode, "rcp.");
    DT_EACH_LANE (lane, ptx->wave->active) {
        struct dt_element parts[2];
        for (unsigned i = 0; i < type.count; i++)
            parts[i] = dt_apply(ptx->wave->thread, meaning, type.type,
                                is_reciprocal ? dt_rounded(1, type.type)
                                              : part_of(ptx, 1, lane, type.type, i),
                                part_of(ptx, ptx->statement->count - 1, lane, type.type, i));
        set_parts(ptx, lane, type, parts);
    }
}

/* Gives the operands after the first as words, and returns their latest mark. */
static uint8_t read_words(struct dt_ptx *ptx, unsigned lane, uint64_t *words) {
    uint8_t mark = DT_EXACT;
    for (size_t i = 1; i < ptx->statement->count; i++) {
        words[i] = (uint32_t)dt_ptx_get(ptx, i, 0, lane).bits;
        mark = DT_MAX(mark, dt_ptx_get(ptx, i, 0, lane).mark);
    }
    return mark;
}

/* add, sub, mul and mad. Unsigned words have carries, of which libdevice builds long products. */
void dt_ptx_compute(struct dt_ptx *ptx) {
    const char *opcode = ptx->statement->opcode;
    const bool multiplies = opcode[0] == 'm', subtracts = opcode[0] == 's';
    const bool is_high = dt_ptx_has(ptx, ".hi."), sets_carry = dt_ptx_has(ptx, ".cc.");
    if (dt_type_is_float(dt_ptx_type_of(ptx, 0).type) && ptx->statement->count == 3) {
        dt_ptx_apply(ptx, multiplies ? "arith.mulf" : subtracts ? "arith.subf" : "arith.addf");
        return;
    }
    if (!dt_ptx_has(ptx, ".u32.") || dt_ptx_has(ptx, ".wide.")) dt_ptx_not_modelled(ptx);
    DT_EACH_LANE (lane, ptx->wave->active) {
        uint64_t in[DT_PTX_MAX_OPERANDS] = {0};
        const uint8_t mark = read_words(ptx, lane, in);
        const uint64_t first = multiplies ? (uint32_t)(in[1] * in[2] >> (is_high ? 32 : 0)) : in[1];
        const uint64_t second =
            in[2 + multiplies] + (opcode[3] == 'c' && (ptx->carries >> lane & 1));
        const uint64_t sum = subtracts ? first - second : first + second;
        if (sets_carry)
            ptx->carries = (ptx->carries & ~(UINT64_C(1) << lane)) | (sum >> 32 & 1) << lane;
        dt_ptx_set(ptx, 0, 0, lane, (struct dt_element){(uint32_t)sum, .mark = mark});
    }
}

/* Of `set`, only the test for a NaN. It gives a float, 1 or 0. */
void dt_ptx_set_if_nan(struct dt_ptx *ptx) {
    const struct dt_ptx_type type = dt_ptx_type_of(ptx, 0), result = dt_ptx_type_of(ptx, 1);
    if (!dt_type_is_float(type.type) || !dt_type_equal(type.type, result.type) ||
        ptx->statement->count != 3)
        dt_ptx_not_modelled(ptx);
    DT_EACH_LANE (lane, ptx->wave->active) {
        struct dt_element parts[2];
        for (unsigned i = 0; i < type.count; i++) {
            const struct dt_element a = part_of(ptx, 1, lane, type.type, i),
                                    b = part_of(ptx, 2, lane, type.type, i);
            parts[i] = dt_rounded(isunordered(dt_real(a, type.type), dt_real(b, type.type)) != 0,
                                  type.type);
            parts[i].mark = DT_MAX(a.mark, b.mark);
        }
        set_parts(ptx, lane, type, parts);
    }
}

/* The last operand is a table of truth, whose row is a bit of each of the other three. */
static uint64_t looked_up(const uint64_t *in) {
    uint64_t word = 0;
    for (unsigned row = 0; row < 8; row++)
        if (in[4] >> row & 1)
            word |= (row & 4 ? in[1] : ~in[1]) & (row & 2 ? in[2] : ~in[2]) &
                    (row & 1 ? in[3] : ~in[3]);
    return word;
}

/* lop3, shl, shr, min and max of unsigned words. A shift by 32 or more leaves 0. */
void dt_ptx_combine_words(struct dt_ptx *ptx) {
    const char *opcode = ptx->statement->opcode, *type = strchr(opcode, '.');
    if (strcmp(type, ".b32.") != 0 && strcmp(type, ".u32.") != 0) dt_ptx_not_modelled(ptx);
    DT_EACH_LANE (lane, ptx->wave->active) {
        uint64_t in[DT_PTX_MAX_OPERANDS] = {0};
        const uint8_t mark = read_words(ptx, lane, in);
        const uint64_t word = dt_starts_with(opcode, "lop3")  ? looked_up(in)
                              : dt_starts_with(opcode, "shl") ? in[1] << DT_MIN(in[2], 32U)
                              : dt_starts_with(opcode, "shr") ? in[1] >> DT_MIN(in[2], 32U)
                              : dt_starts_with(opcode, "min") ? DT_MIN(in[1], in[2])
                                                              : DT_MAX(in[1], in[2]);
        dt_ptx_set(ptx, 0, 0, lane, (struct dt_element){(uint32_t)word, .mark = mark});
    }
}

uint32_t dt_nvidia_picked_bytes(uint32_t low, uint32_t high, uint32_t choices) {
    const uint64_t bytes = (uint64_t)high << 32 | low;
    uint32_t picked = 0;
    for (unsigned i = 0; i < 4; i++, choices >>= 4) {
        const uint32_t byte = bytes >> 8 * (choices & 7) & 0xFF;
        picked |= (choices & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
    }
    return picked;
}

void dt_ptx_pick_bytes(struct dt_ptx *ptx) {
    if (strcmp(ptx->statement->opcode, "prmt.b32.") != 0) dt_ptx_not_modelled(ptx);
    DT_EACH_LANE (lane, ptx->wave->active) {
        uint64_t in[DT_PTX_MAX_OPERANDS] = {0};
        const uint8_t mark = read_words(ptx, lane, in);
        dt_ptx_set(ptx, 0, 0, lane,
                   (struct dt_element){
                       dt_nvidia_picked_bytes((uint32_t)in[1], (uint32_t)in[2], (uint32_t)in[3]),
                       .mark = mark});
    }
}

/* tf32 keeps ten bits of the fraction, and a tie goes away from 0. */
void dt_ptx_round_to_tf32(struct dt_ptx *ptx) {
    DT_EACH_LANE (lane, ptx->wave->active) {
        struct dt_element number = dt_ptx_get(ptx, 1, 0, lane);
        if ((number.bits >> 23 & 0xFF) != 0xFF) number.bits = (number.bits + 0x1000) >> 13 << 13;
        dt_ptx_set(ptx, 0, 0, lane, number);
    }
}

static long double value_of(struct dt_element element, struct dt_ptx_type type) {
    if (dt_type_is_float(type.type)) return dt_real(element, type.type);
    return type.is_signed ? (long double)dt_signed(element.bits, type.type.bits)
                          : (long double)element.bits;
}

/* To a float. Of two operands that make a pair, the first goes to the upper half. */
void dt_ptx_convert(struct dt_ptx *ptx) {
    const struct dt_ptx_type to = dt_ptx_type_of(ptx, 1), from = dt_ptx_type_of(ptx, 0);
    const bool rounds_toward_zero = dt_ptx_has(ptx, ".rz."),
               saturates = dt_ptx_has(ptx, ".satfinite.");
    size_t parts = 0;
    for (const char *at = ptx->statement->opcode; *at; at++)
        parts += *at == '.';
    if (!dt_type_is_float(to.type) || from.count > to.count ||
        parts != 3U + saturates + rounds_toward_zero + dt_ptx_has(ptx, ".rn."))
        dt_ptx_not_modelled(ptx);
    const double largest = dt_float_largest(to.type);
    DT_EACH_LANE (lane, ptx->wave->active) {
        struct dt_element made[2];
        for (unsigned i = 0; i < to.count; i++) {
            made[i] = from.count < to.count ? part_of(ptx, 2 - i, lane, from.type, 0)
                                            : part_of(ptx, 1, lane, from.type, i);
            long double number = value_of(made[i], from);
            if (saturates && fabsl(number) > largest) number = copysignl(largest, number);
            made[i].bits = dt_float_round(number, to.type,
                                          rounds_toward_zero ? DT_TOWARD_ZERO : DT_TO_NEAREST_EVEN);
        }
        set_parts(ptx, lane, to, made);
    }
}
