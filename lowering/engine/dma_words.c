#include "lowering/engine/dma_words.h"

/* A field, its word, and its highest and lowest bit there. */
struct place {
    uint8_t field, word, high, low;
};

static const struct place mem_places[] = {
    {DT_PACK_LENGTH, 0, 16, 0},        {DT_PACK_OOO_ID, 0, 22, 17},
    {DT_PACK_PKT_ID, 0, 27, 23},       {DT_PACK_PKT_TYPE, 0, 30, 28},
    {DT_PACK_PKT_EN, 0, 31, 31},       {DT_PACK_BASE, 1, 18, 0},
    {DT_PACK_USE_NEXT, 1, 19, 19},     {DT_PACK_NEXT, 1, 25, 20},
    {DT_PACK_BEFORE, 1, 31, 26},       {DT_PACK_STEP, 2, 16, 0},
    {DT_PACK_WRAP, 2, 26, 17},         {DT_PACK_TLAST_SUPPRESS, 2, 31, 31},
    {DT_PACK_STEP + 1, 3, 16, 0},      {DT_PACK_WRAP + 1, 3, 26, 17},
    {DT_PACK_BEFORE + 1, 3, 31, 27},   {DT_PACK_STEP + 2, 4, 16, 0},
    {DT_PACK_WRAP + 2, 4, 26, 17},     {DT_PACK_BEFORE + 2, 4, 30, 27},
    {DT_PACK_STEP + 3, 5, 16, 0},      {DT_PACK_AFTER, 5, 22, 17},
    {DT_PACK_AFTER + 1, 5, 27, 23},    {DT_PACK_AFTER + 2, 5, 31, 28},
    {DT_PACK_ITER_STEP, 6, 16, 0},     {DT_PACK_ITER_WRAP, 6, 22, 17},
    {DT_PACK_ITER_CURRENT, 6, 28, 23}, {DT_PACK_ACQ_ID, 7, 7, 0},
    {DT_PACK_ACQ_VALUE, 7, 14, 8},     {DT_PACK_ACQ_EN, 7, 15, 15},
    {DT_PACK_REL_ID, 7, 23, 16},       {DT_PACK_REL_VALUE, 7, 30, 24},
    {DT_PACK_VALID, 7, 31, 31},
};

/* Core and shim tiles have these two words alike, in different places. */
// clang-format off
#define PACKET_WORD(word) \
    {DT_PACK_PKT_TYPE, word, 18, 16}, {DT_PACK_PKT_ID, word, 23, 19}, \
    {DT_PACK_OOO_ID, word, 29, 24},   {DT_PACK_PKT_EN, word, 30, 30}
#define CONTROL_WORD(word) \
    {DT_PACK_ACQ_ID, word, 3, 0},     {DT_PACK_ACQ_VALUE, word, 11, 5},  {DT_PACK_ACQ_EN, word, 12, 12}, \
    {DT_PACK_REL_ID, word, 16, 13},   {DT_PACK_REL_VALUE, word, 24, 18}, {DT_PACK_VALID, word, 25, 25}, \
    {DT_PACK_USE_NEXT, word, 26, 26}, {DT_PACK_NEXT, word, 30, 27}, \
    {DT_PACK_TLAST_SUPPRESS, word, 31, 31}
// clang-format on

static const struct place core_places[] = {
    {DT_PACK_LENGTH, 0, 13, 0},
    {DT_PACK_BASE, 0, 27, 14},
    {DT_PACK_STEP, 2, 12, 0},
    {DT_PACK_STEP + 1, 2, 25, 13},
    {DT_PACK_STEP + 2, 3, 12, 0},
    {DT_PACK_WRAP, 3, 20, 13},
    {DT_PACK_WRAP + 1, 3, 28, 21},
    {DT_PACK_ITER_STEP, 4, 12, 0},
    {DT_PACK_ITER_WRAP, 4, 18, 13},
    {DT_PACK_ITER_CURRENT, 4, 24, 19},
    PACKET_WORD(1),
    CONTROL_WORD(5),
};

static const struct place shim_places[] = {
    {DT_PACK_LENGTH, 0, 31, 0},
    {DT_PACK_BASE, 1, 31, 2},
    {DT_PACK_BASE_HIGH, 2, 15, 0},
    {DT_PACK_STEP, 3, 19, 0},
    {DT_PACK_WRAP, 3, 29, 20},
    {DT_PACK_STEP + 1, 4, 19, 0},
    {DT_PACK_WRAP + 1, 4, 29, 20},
    {DT_PACK_BURST, 4, 31, 30},
    {DT_PACK_STEP + 2, 5, 19, 0},
    {DT_PACK_ITER_STEP, 6, 19, 0},
    {DT_PACK_ITER_WRAP, 6, 25, 20},
    {DT_PACK_ITER_CURRENT, 6, 31, 26},
    PACKET_WORD(2),
    CONTROL_WORD(7),
};

static const struct layout {
    const struct place *places;
    size_t place_count, word_count;
} layouts[DT_DMA_TILE_KINDS] = {
    [DT_DMA_MEM] = {mem_places, DT_COUNT(mem_places), .word_count = 8},
    [DT_DMA_CORE] = {core_places, DT_COUNT(core_places), .word_count = 6},
    [DT_DMA_SHIM] = {shim_places, DT_COUNT(shim_places), .word_count = 8},
};

void dt_dma_pack(enum dt_dma_tile_kind kind, const uint64_t values[DT_PACK_FIELD_COUNT],
                 struct dt_descriptor *descriptor) {
    const struct layout *layout = &layouts[kind];
    *descriptor = (struct dt_descriptor){.word_count = layout->word_count};
    for (size_t i = 0; i < layout->place_count; i++) {
        const struct place *place = &layout->places[i];
        const uint32_t up_to_high = UINT32_MAX >> (31 - place->high);
        descriptor->words[place->word] |= (uint32_t)values[place->field] << place->low & up_to_high;
    }
}
