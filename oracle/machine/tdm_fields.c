#include "oracle/machine/tdm_fields.h"

#include "core/spelling.h"

#include <string.h>

/* The first bit of each group of words. */
enum { G0 = 0, G1 = 4 * 32, G2 = 12 * 32, G3 = 16 * 32, WORD_COUNT = 20 };

static const struct place {
    const char *name;
    unsigned first_bit, bits;
    const char *unit;
} places[DT_TDM_FIELD_COUNT] = {
    [DT_TDM_COUNT] = {"count", G0 + 0, 2, "1 runs, 0 skips"},
    [DT_TDM_RESERVED + 0] = {"reserved0", G0 + 2, 28, ""},
    [DT_TDM_GATHER_INDEX_SIZE] = {"gather_index_size", G0 + 30, 1, ""},
    [DT_TDM_GATHER_MODE] = {"gather_mode", G0 + 31, 1, "flag"},
    [DT_TDM_LDS_ADDR] = {"lds_addr", G0 + 32, 32, "bytes"},
    [DT_TDM_GLOBAL_ADDR] = {"global_addr", G0 + 64, 57, "bytes"},
    [DT_TDM_RESERVED + 1] = {"reserved1", G0 + 121, 5, ""},
    [DT_TDM_TYPE] = {"type", G0 + 126, 2, "always 2"},

    [DT_TDM_MULTICAST_MASK] = {"multicast_mask", G1 + 0, 16, "a bit a workgroup"},
    [DT_TDM_DATA_SIZE] = {"data_size", G1 + 16, 2, "1 << n bytes"},
    [DT_TDM_BARRIER_ENABLE] = {"barrier_enable", G1 + 18, 1, "flag"},
    [DT_TDM_ITERATE_ENABLE] = {"iterate_enable", G1 + 19, 1, "flag"},
    [DT_TDM_PAD_ENABLE] = {"pad_enable", G1 + 20, 1, "flag"},
    [DT_TDM_EARLY_TIMEOUT] = {"early_timeout", G1 + 21, 1, "flag"},
    [DT_TDM_PAD_INTERVAL] = {"pad_interval", G1 + 22, 3, "8 << n bytes"},
    [DT_TDM_PAD_AMOUNT] = {"pad_amount", G1 + 25, 7, "4 * (n + 1) bytes"},
    [DT_TDM_BARRIER_ADDRESS] = {"barrier_address", G1 + 32, 16, "8 * n bytes"},
    [DT_TDM_TENSOR_DIM + 0] = {"tensor_dim0", G1 + 48, 32, "elements"},
    [DT_TDM_TENSOR_DIM + 1] = {"tensor_dim1", G1 + 80, 32, "elements"},
    [DT_TDM_TILE_DIM + 0] = {"tile_dim0", G1 + 112, 16, "elements"},
    [DT_TDM_TILE_DIM + 1] = {"tile_dim1", G1 + 128, 16, "elements"},
    [DT_TDM_TILE_DIM + 2] = {"tile_dim2", G1 + 144, 16, "elements"},
    [DT_TDM_TENSOR_STRIDE + 0] = {"tensor_dim0_stride", G1 + 160, 48, "elements"},
    [DT_TDM_TENSOR_STRIDE + 1] = {"tensor_dim1_stride", G1 + 208, 48, "elements"},

    [DT_TDM_TENSOR_DIM + 2] = {"tensor_dim2", G2 + 0, 32, "elements"},
    [DT_TDM_TENSOR_DIM + 3] = {"tensor_dim3", G2 + 32, 32, "elements"},
    [DT_TDM_TENSOR_STRIDE + 2] = {"tensor_dim2_stride", G2 + 64, 48, "elements"},
    [DT_TDM_TILE_DIM + 3] = {"tile_dim3", G2 + 112, 16, "elements"},

    [DT_TDM_TENSOR_STRIDE + 3] = {"tensor_dim3_stride", G3 + 0, 48, "elements"},
    [DT_TDM_TENSOR_DIM + 4] = {"tensor_dim4", G3 + 48, 32, "elements"},
    [DT_TDM_TILE_DIM + 4] = {"tile_dim4", G3 + 80, 16, "elements"},
    [DT_TDM_RESERVED + 2] = {"reserved2", G3 + 96, 32, ""},
};

static int64_t low_bits(uint64_t value, unsigned bits) {
    return (int64_t)(value & ((UINT64_C(1) << bits) - 1));
}

/* No field touches more than two words. */
static void decode_words(const uint32_t *words, struct dt_tdm_fields *fields) {
#pragma GCC unroll 32
    for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++) {
        const struct place *place = &places[field];
        const unsigned word = place->first_bit / 32;
        const uint64_t next = word + 1 < WORD_COUNT ? words[word + 1] : 0;
        const uint64_t pair = next << 32 | words[word];
        fields->at[field] = low_bits(pair >> place->first_bit % 32, place->bits);
    }
}

static bool decode_name(const struct dt_named_value *named, struct dt_tdm_fields *fields,
                        struct dt_error *error) {
    for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++) {
        if (strcmp(named->name, places[field].name) != 0) continue;
        fields->at[field] = low_bits((uint64_t)named->value, places[field].bits);
        if (fields->at[field] != named->value) fields->misfit = named;
        return true;
    }
    struct dt_guess guess = {.typed = named->name};
    for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++)
        dt_guess_offer(&guess, places[field].name);
    return DT_FAIL_UNKNOWN(&guess, "field", error);
}

bool dt_tdm_decode(const struct dt_descriptor *descriptor, struct dt_tdm_fields *fields,
                   struct dt_error *error) {
    fields->misfit = NULL;
    if (descriptor->word_count == WORD_COUNT) {
        decode_words(descriptor->words, fields);
        return true;
    }
    if (descriptor->word_count > 0 || descriptor->named.count == 0)
        return DT_FAIL(error, "expected %d words, got %zu", WORD_COUNT, descriptor->word_count);
    *fields = (struct dt_tdm_fields){.at = {[DT_TDM_COUNT] = 1, [DT_TDM_TYPE] = 2}};
    for (size_t i = 0; i < descriptor->named.count; i++)
        if (!decode_name(&descriptor->named.at[i], fields, error)) return false;
    return true;
}

struct dt_tdm_reading dt_tdm_read_field(const struct dt_tdm_fields *fields, size_t field) {
    return (struct dt_tdm_reading){places[field].name, fields->at[field], places[field].unit};
}
