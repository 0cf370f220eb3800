#include "oracle/machine/dma.h"
#include "oracle/compare.h"
#include "reports/picture.h"
#include "reports/view.h"
#include "reports/wording.h"

static void put_pairs(FILE *out, const char *before, const struct dt_pairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++)
        fprintf(out, "%s<%" PRId64 ", %" PRId64 ">", i == 0 ? before : " ", pairs->at[i][0],
                pairs->at[i][1]);
}

static void describe(FILE *out, const struct dt_case *any) {
    static const char *const tiles[] = {
        [DT_DMA_MEM] = "memory", [DT_DMA_CORE] = "core", [DT_DMA_SHIM] = "shim"};
    const struct dt_dma_case *dma = (const struct dt_dma_case *)any;
    const bool sends = dma->direction == DT_DMA_MM2S;
    dt_put_device(out, any);
    fprintf(out,
            "a %s tile %s %" PRId64 " element%s %s offset %" PRId64 " of a memref<%" PRId64
            "x%s> at byte %" PRId64,
            tiles[dma->tile_kind], sends ? "sends" : "receives", dma->len, dt_plural(dma->len),
            sends ? "from" : "into", dma->offset, dma->elements, dt_type_name(dma->type).text,
            dma->address);
    put_pairs(out, ", by <size, stride> ", &dma->dims);
    put_pairs(out, ", padded <before, after> ", &dma->pads);
}

static struct dt_readings read_fields(enum dt_dma_tile_kind tile_kind, const struct dt_bd *bd,
                                      struct dt_arena *arena) {
    struct dt_readings readings = {0};
    struct dt_bd_entry entries[DT_BD_FIELD_COUNT];
    for (size_t i = 0, count = dt_bd_describe(tile_kind, bd, entries); i < count; i++)
        dt_read_number(&readings, entries[i].name, entries[i].value, entries[i].unit, arena);
    return readings;
}

static size_t count_descriptors(const void *program) {
    return ((const struct dt_dma_program *)program)->descriptors.count;
}

static struct dt_readings read_descriptor(const struct dt_case *any, const void *program,
                                          size_t part, struct dt_arena *arena) {
    const enum dt_dma_tile_kind tile_kind = ((const struct dt_dma_case *)any)->tile_kind;
    const struct dt_descriptor *words =
        &((const struct dt_dma_program *)program)->descriptors.at[part];
    struct dt_bd bd;
    struct dt_error error;
    return dt_bd_decode(tile_kind, words, &bd, &error) != DT_BD_NONSENSE
               ? read_fields(tile_kind, &bd, arena)
               : (struct dt_readings){0};
}

/* The machine stops soon after it goes wrong. What it did not get to is not drawn as missing. */
static void draw_stream(struct dt_page *page, struct dt_trial trial) {
    struct dt_comparison stream;
    if (trial.comparison != NULL && trial.comparison->actual.count > 0) {
        stream = *trial.comparison;
        const struct dt_run *last = &stream.actual.at[stream.actual.count - 1];
        stream.end = DT_MIN(stream.end, last->destination + last->length);
        trial.comparison = &stream;
    }
    dt_draw_comparison(page, &trial);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    static const struct dt_reading keys[] = {{"ids", ""},        {"first", ""},
                                             {"repeat", "runs"}, {"patch", "bytes"},
                                             {"pad_value", ""},  {NULL}};
    static const struct dt_parts parts = {"fields", "descriptor", count_descriptors,
                                          read_descriptor};
    if (trial->verdict.outcome == DT_OUT_OF_BOUNDS &&
        ((const struct dt_dma_case *)trial->any)->tile_kind == DT_DMA_MEM)
        dt_page_say(page, "hint", "a memory tile's own byte 0 is at BASE 131072 (0x20000)");
    draw_stream(page, *trial);
    dt_add_program_keys(page, trial->any, program, engine, keys);
    dt_add_part(page, &parts, trial->any, program, engine);
}

static void add_flaws(const struct dt_dma_channel *channel, const struct dt_bd *bd,
                      struct dt_decoded *decoded) {
    static const char *const texts[DT_DMA_FLAW_KINDS] = {
        [DT_DMA_NOT_VALID] = "so the channel does not take it",
        [DT_DMA_BAD_WRAP] = "past the longest wrap",
        [DT_DMA_BAD_STEP] = "past the longest step",
        [DT_DMA_BAD_LENGTH] = "past the longest transfer",
        [DT_DMA_BAD_PAD] = "past the longest pad",
        [DT_DMA_UNREACHED_PAD] = "but that pad is never reached",
        [DT_DMA_BAD_NEXT] = "which is no descriptor of the tile",
        [DT_DMA_EMPTY_PACKET] = "but the packet is empty",
        [DT_DMA_BAD_LOCK] = "which is no lock that the tile sees",
        [DT_DMA_BAD_ITERATION] = "past ITER_WRAP",
    };
    struct dt_arena *arena = decoded->runs.arena;
    const struct dt_dma_flaws flaws = dt_dma_inspect(channel, bd);
    for (size_t kind = 0; kind < DT_DMA_FLAW_KINDS; kind++)
        if (flaws.kinds >> kind & 1)
            *DT_APPEND(arena, decoded->objections.at, decoded->objections.count) = dt_arena_printf(
                arena, "%s is %" PRId64 ", %s", dt_bd_field_names[flaws.field[kind]],
                bd->field[flaws.field[kind]], texts[kind]);
}

static bool decode(const struct dt_case *setting, const struct dt_descriptor *descriptor,
                   struct dt_decoded *decoded, struct dt_error *error) {
    const struct dt_dma_case *dma = (const struct dt_dma_case *)setting;
    const struct dt_dma_channel channel = {&dma->device, dma->tile_kind, DT_DMA_MM2S};
    struct dt_arena *arena = decoded->runs.arena;
    struct dt_bd bd;
    const enum dt_bd_decoding decoding = dt_bd_decode(dma->tile_kind, descriptor, &bd, error);
    if (decoding == DT_BD_NONSENSE) return DT_FAIL(error, "%s; see --tile-kind", error->text);
    if (decoding != DT_BD_DECODED)
        *DT_APPEND(arena, decoded->objections.at, decoded->objections.count) =
            dt_arena_printf(arena, "%s", error->text);
    add_flaws(&channel, &bd, decoded);
    decoded->fields = read_fields(dma->tile_kind, &bd, arena);
    decoded->place = "stream byte";
    decoded->source_place = "memory byte";
    const int64_t words = bd.field[DT_BD_LENGTH];
    decoded->action = dt_arena_printf(
        arena, "On an MM2S channel it sends %" PRId64 " word%s (%" PRId64 " bytes), pads included.",
        words, dt_plural(words), words * DT_DMA_WORD_BYTES);
    dt_dma_run(&channel, &(struct dt_dma_task){.bds = &bd, .count = 1, .repeat = 1},
               DT_MAX_ELEMENTS, DT_DECODED_RUNS + 1, &decoded->runs);
    if (words > DT_MAX_ELEMENTS)
        decoded->action = dt_arena_printf(arena, "%s Only the first %" PRId64 " are followed.",
                                          decoded->action, DT_MAX_ELEMENTS);
    return true;
}

const struct dt_view dt_dma_view = {.describe = describe, .show = show, .decode = decode};
