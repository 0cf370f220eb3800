#include "oracle/machine/dma_fields.h"

#include "core/spelling.h"

#include <strings.h>

#define NAME(name, unit) #name,
#define UNIT(name, unit) unit,
const char *const dt_bd_field_names[DT_BD_FIELD_COUNT] = {DT_BD_FIELDS(NAME)};
static const char *const units[DT_BD_FIELD_COUNT] = {DT_BD_FIELDS(UNIT)};

/* A field that the tile lacks has a mask of 0. */
struct place {
    uint8_t word, low_bit;
    uint32_t mask;
};

// clang-format off
#define AT(name, word, high_bit, low_bit) \
    [DT_BD_##name] = {(word), (low_bit), UINT32_MAX >> (31 - (high_bit) + (low_bit))}

static const struct place mem_places[DT_BD_FIELD_COUNT] = {
    AT(PKT_EN, 0, 31, 31), AT(PKT_TYPE, 0, 30, 28), AT(PKT_ID, 0, 27, 23), AT(OOO_ID, 0, 22, 17),
        AT(LENGTH, 0, 16, 0),
    AT(D0_BEFORE, 1, 31, 26), AT(NEXT, 1, 25, 20), AT(USE_NEXT, 1, 19, 19), AT(BASE, 1, 18, 0),
    AT(TLAST_SUPPRESS, 2, 31, 31), AT(D0_WRAP, 2, 26, 17), AT(D0_STEP, 2, 16, 0),
    AT(D1_BEFORE, 3, 31, 27), AT(D1_WRAP, 3, 26, 17), AT(D1_STEP, 3, 16, 0),
    AT(COMPRESS, 4, 31, 31), AT(D2_BEFORE, 4, 30, 27), AT(D2_WRAP, 4, 26, 17),
        AT(D2_STEP, 4, 16, 0),
    AT(D2_AFTER, 5, 31, 28), AT(D1_AFTER, 5, 27, 23), AT(D0_AFTER, 5, 22, 17),
        AT(D3_STEP, 5, 16, 0),
    AT(ITER_CURRENT, 6, 28, 23), AT(ITER_WRAP, 6, 22, 17), AT(ITER_STEP, 6, 16, 0),
    AT(VALID, 7, 31, 31), AT(REL_VALUE, 7, 30, 24), AT(REL_ID, 7, 23, 16), AT(ACQ_EN, 7, 15, 15),
        AT(ACQ_VALUE, 7, 14, 8), AT(ACQ_ID, 7, 7, 0),
};

static const struct place core_places[DT_BD_FIELD_COUNT] = {
    AT(BASE, 0, 27, 14), AT(LENGTH, 0, 13, 0),
    AT(COMPRESS, 1, 31, 31), AT(PKT_EN, 1, 30, 30), AT(OOO_ID, 1, 29, 24), AT(PKT_ID, 1, 23, 19),
        AT(PKT_TYPE, 1, 18, 16),
    AT(D1_STEP, 2, 25, 13), AT(D0_STEP, 2, 12, 0),
    AT(D1_WRAP, 3, 28, 21), AT(D0_WRAP, 3, 20, 13), AT(D2_STEP, 3, 12, 0),
    AT(ITER_CURRENT, 4, 24, 19), AT(ITER_WRAP, 4, 18, 13), AT(ITER_STEP, 4, 12, 0),
    AT(TLAST_SUPPRESS, 5, 31, 31), AT(NEXT, 5, 30, 27), AT(USE_NEXT, 5, 26, 26),
        AT(VALID, 5, 25, 25), AT(REL_VALUE, 5, 24, 18), AT(REL_ID, 5, 16, 13),
        AT(ACQ_EN, 5, 12, 12), AT(ACQ_VALUE, 5, 11, 5), AT(ACQ_ID, 5, 3, 0),
};

static const struct place shim_places[DT_BD_FIELD_COUNT] = {
    AT(LENGTH, 0, 31, 0),
    AT(BASE, 1, 31, 2),
    AT(PKT_EN, 2, 30, 30), AT(OOO_ID, 2, 29, 24), AT(PKT_ID, 2, 23, 19), AT(PKT_TYPE, 2, 18, 16),
        AT(BASE_HIGH, 2, 15, 0),
    AT(SECURE, 3, 30, 30), AT(D0_WRAP, 3, 29, 20), AT(D0_STEP, 3, 19, 0),
    AT(BURST, 4, 31, 30), AT(D1_WRAP, 4, 29, 20), AT(D1_STEP, 4, 19, 0),
    AT(SMID, 5, 31, 28), AT(AXCACHE, 5, 27, 24), AT(AXQOS, 5, 23, 20), AT(D2_STEP, 5, 19, 0),
    AT(ITER_CURRENT, 6, 31, 26), AT(ITER_WRAP, 6, 25, 20), AT(ITER_STEP, 6, 19, 0),
    AT(TLAST_SUPPRESS, 7, 31, 31), AT(NEXT, 7, 30, 27), AT(USE_NEXT, 7, 26, 26),
        AT(VALID, 7, 25, 25), AT(REL_VALUE, 7, 24, 18), AT(REL_ID, 7, 16, 13),
        AT(ACQ_EN, 7, 12, 12), AT(ACQ_VALUE, 7, 11, 5), AT(ACQ_ID, 7, 3, 0),
};
// clang-format on

static const struct layout {
    const char *tile_name;
    size_t word_count;
    const struct place *places;
} layouts[DT_DMA_TILE_KINDS] = {
    [DT_DMA_MEM] = {"memory", 8, mem_places},
    [DT_DMA_CORE] = {"core", 6, core_places},
    [DT_DMA_SHIM] = {"shim", 8, shim_places},
};

static enum dt_bd_decoding decode_words(const struct layout *layout,
                                        const struct dt_descriptor *descriptor, struct dt_bd *bd,
                                        struct dt_error *error) {
    if (descriptor->word_count != layout->word_count) {
        dt_error_set(error, "a %s tile's descriptor has %zu words, not %zu", layout->tile_name,
                     layout->word_count, descriptor->word_count);
        return DT_BD_NONSENSE;
    }
    uint32_t named_bits[DT_MAX_DESCRIPTOR_WORDS] = {0};
    for (size_t field = 0; field < DT_BD_FIELD_COUNT; field++) {
        const struct place place = layout->places[field];
        bd->field[field] = descriptor->words[place.word] >> place.low_bit & place.mask;
        named_bits[place.word] |= place.mask << place.low_bit;
    }
    for (size_t word = 0; word < layout->word_count; word++) {
        const uint32_t reserved = descriptor->words[word] & ~named_bits[word];
        if (reserved == 0) continue;
        dt_error_set(error, "word %zu sets the reserved bits 0x%08" PRIx32, word, reserved);
        return DT_BD_RESERVED_BITS;
    }
    return DT_BD_DECODED;
}

static bool find_field(const char *name, size_t *field, struct dt_error *error) {
    for (*field = 0; *field < DT_BD_FIELD_COUNT; ++*field)
        if (strcasecmp(name, dt_bd_field_names[*field]) == 0) return true;
    struct dt_guess guess = {.typed = name};
    for (size_t known = 0; known < DT_BD_FIELD_COUNT; known++)
        dt_guess_offer(&guess, dt_bd_field_names[known]);
    return DT_FAIL_UNKNOWN(&guess, "field", error);
}

/* A shim tile's BASE may be given as the whole address, running on into BASE_HIGH. */
static void carry_into_base_high(const struct layout *layout, struct dt_bd *bd) {
    const int64_t base_limit = (int64_t)layout->places[DT_BD_BASE].mask + 1;
    if (layout->places[DT_BD_BASE_HIGH].mask == 0 || bd->field[DT_BD_BASE_HIGH] != 0) return;
    bd->field[DT_BD_BASE_HIGH] = bd->field[DT_BD_BASE] / base_limit;
    bd->field[DT_BD_BASE] %= base_limit;
}

static enum dt_bd_decoding decode_names(const struct layout *layout,
                                        const struct dt_descriptor *descriptor, struct dt_bd *bd,
                                        struct dt_error *error) {
    *bd = (struct dt_bd){.field[DT_BD_VALID] = 1};
    for (size_t i = 0; i < descriptor->named.count; i++) {
        size_t field;
        if (!find_field(descriptor->named.at[i].name, &field, error)) return DT_BD_NONSENSE;
        bd->field[field] = descriptor->named.at[i].value;
    }
    carry_into_base_high(layout, bd);

    enum dt_bd_decoding decoding = DT_BD_DECODED;
    for (size_t field = 0; field < DT_BD_FIELD_COUNT; field++) {
        const int64_t value = bd->field[field], highest = layout->places[field].mask;
        const bool is_signed = field == DT_BD_ACQ_VALUE || field == DT_BD_REL_VALUE;
        bd->field[field] &= highest;
        if (value <= highest && value >= (is_signed ? -(highest + 1) / 2 : 0)) continue;
        dt_error_set(error, "%s is %" PRId64 ", and a %s tile has %d bits for it",
                     dt_bd_field_names[field], value, layout->tile_name,
                     __builtin_popcount(layout->places[field].mask));
        decoding = DT_BD_DOES_NOT_FIT;
    }
    return decoding;
}

static int64_t signed_lock_value(int64_t seven_bits) {
    return seven_bits >= 64 ? seven_bits - 128 : seven_bits;
}

enum dt_bd_decoding dt_bd_decode(enum dt_dma_tile_kind tile_kind,
                                 const struct dt_descriptor *descriptor, struct dt_bd *bd,
                                 struct dt_error *error) {
    const struct layout *layout = &layouts[tile_kind];
    const enum dt_bd_decoding decoding = descriptor->word_count > 0
                                             ? decode_words(layout, descriptor, bd, error)
                                             : decode_names(layout, descriptor, bd, error);
    if (decoding == DT_BD_NONSENSE) return decoding;
    bd->field[DT_BD_ACQ_VALUE] = signed_lock_value(bd->field[DT_BD_ACQ_VALUE]);
    bd->field[DT_BD_REL_VALUE] = signed_lock_value(bd->field[DT_BD_REL_VALUE]);
    return decoding;
}

size_t dt_bd_describe(enum dt_dma_tile_kind tile_kind, const struct dt_bd *bd,
                      struct dt_bd_entry entries[DT_BD_FIELD_COUNT]) {
    size_t count = 0;
    for (size_t field = 0; field < DT_BD_FIELD_COUNT; field++)
        if (layouts[tile_kind].places[field].mask != 0)
            entries[count++] =
                (struct dt_bd_entry){dt_bd_field_names[field], bd->field[field], units[field]};
    return count;
}
