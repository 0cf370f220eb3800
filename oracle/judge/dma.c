#include "oracle/reference/dma.h"
#include "oracle/compare.h"
#include "oracle/judge/dma_controls.h"
#include "oracle/machine/dma.h"

static const struct dt_rule rules[DT_DMA_RULE_COUNT] = {
    [DT_DMA_MEANING] = {"meaning", DT_BASIS_VENDOR,
                        "The stream is the padded pattern in order, with the locks, packet, "
                        "iteration and next descriptor that were asked for."},
    [DT_DMA_L1] = {"L1", DT_BASIS_VENDOR, "The stream is a whole number of 32-bit words."},
    [DT_DMA_L2] = {"L2", DT_BASIS_VENDOR, "The transfer starts on a word."},
    [DT_DMA_L3] = {"L3", DT_BASIS_VENDOR, "A memory tile has four dimensions, any other three."},
    [DT_DMA_L4] = {"L4", DT_BASIS_VENDOR, "Sizes and strides are positive."},
    [DT_DMA_L5] = {"L5", DT_BASIS_VENDOR, "Only 32-bit elements have an innermost stride above 1."},
    [DT_DMA_L6] = {"L6", DT_BASIS_VENDOR, "A row is a whole number of words."},
    [DT_DMA_L7] = {"L7", DT_BASIS_VENDOR, "An outer stride is a whole number of words."},
    [DT_DMA_L8] = {"L8", DT_BASIS_VENDOR, "Each size that is stored fits the tile's wrap."},
    [DT_DMA_L9] = {"L9", DT_BASIS_VENDOR, "Each stride, in words, fits the tile's step."},
    [DT_DMA_L10] = {"L10", DT_BASIS_VENDOR, "The stream, in words, fits the tile's LENGTH."},
    [DT_DMA_L11] = {"L11", DT_BASIS_VENDOR,
                    "Every iteration stays in the buffer, and the buffer in the tile's memory."},
    [DT_DMA_L12] = {"L12", DT_BASIS_VENDOR, "If there are pads, each dimension has one pair."},
    [DT_DMA_L13] = {"L13", DT_BASIS_VENDOR, "Only a memory tile pads."},
    [DT_DMA_L14] = {"L14", DT_BASIS_VENDOR, "Only a memory-to-stream channel pads."},
    [DT_DMA_L15] = {"L15", DT_BASIS_VENDOR, "The innermost pads are whole numbers of words."},
    [DT_DMA_L16] = {"L16", DT_BASIS_VENDOR, "Each pad fits its field, and D3 has none."},
    [DT_DMA_L17] = {"L17", DT_BASIS_OURS, "`len` is the size of the padded pattern."},
    [DT_DMA_L18] = {"L18", DT_BASIS_VENDOR,
                    "Each descriptor's id and the next exist; a packet's id and type fit, and it "
                    "is not empty."},
    [DT_DMA_L19] = {"L19", DT_BASIS_OURS,
                    "Locks exist, lock values and the iteration fit their fields, and the current "
                    "iteration is below its wrap."},
    [DT_DMA_L20] = {"L20", DT_BASIS_INFERRED,
                    "A pad value other than 0 needs a channel with a register for it."},
    [DT_DMA_RULE_FITS] = {"fits", DT_BASIS_VENDOR, "A field given by name fits its bits."},
    [DT_DMA_RULE_RESERVED] = {"reserved", DT_BASIS_INFERRED, "Bits outside every field are 0."},
    [DT_DMA_RULE_VALID] = {"valid", DT_BASIS_VENDOR, "A descriptor that runs has VALID set."},
    [DT_DMA_RULE_UNREACHED_PAD] = {"unreached-pad", DT_BASIS_VENDOR,
                                   "No pad lies after or outside a dimension that never wraps."},
};

static const struct {
    enum dt_dma_rule rule;
    const char *complaint;
} flaw_rules[DT_DMA_FLAW_KINDS] = {
    [DT_DMA_NOT_VALID] = {DT_DMA_RULE_VALID, "so the channel would not run it"},
    [DT_DMA_BAD_WRAP] = {DT_DMA_L8, "past the device's largest wrap"},
    [DT_DMA_BAD_STEP] = {DT_DMA_L9, "past the device's largest step"},
    [DT_DMA_BAD_LENGTH] = {DT_DMA_L10, "past the device's longest transfer"},
    [DT_DMA_BAD_PAD] = {DT_DMA_L16, "past the device's largest pad"},
    [DT_DMA_UNREACHED_PAD] = {DT_DMA_RULE_UNREACHED_PAD, "but a wrap of 0 never reaches that pad"},
    [DT_DMA_BAD_NEXT] = {DT_DMA_L18, "and the tile has no such descriptor"},
    [DT_DMA_EMPTY_PACKET] = {DT_DMA_L18, "with a LENGTH of 0"},
    [DT_DMA_BAD_LOCK] = {DT_DMA_L19, "and there is no such lock"},
    [DT_DMA_BAD_ITERATION] = {DT_DMA_L19, "past the last iteration"},
};

enum {
    SAMPLED_ELEMENTS = 1 << 16, /* what is compared of a stream past DT_MAX_ELEMENTS */
    SPARE_RUNS = 1 << 12,       /* more runs than expected are wrong; these are for the picture */
};

/* A case and a program, side by side. Each check below is false once it has given a verdict. */
struct hearing {
    struct dt_trial *trial;
    const struct dt_dma_case *dma;
    struct dt_dma_channel channel;
    struct dt_dma_task task;
    int64_t element_bytes;
};

static bool decodes(struct hearing *hearing, const struct dt_descriptors *descriptors) {
    struct dt_trial *trial = hearing->trial;
    struct dt_bd *bds = dt_arena_take(trial->arena, descriptors->count * sizeof *bds);
    for (size_t i = 0; i < descriptors->count; i++) {
        struct dt_error error;
        const enum dt_bd_decoding decoding =
            dt_bd_decode(hearing->channel.tile_kind, &descriptors->at[i], &bds[i], &error);
        if (decoding == DT_BD_NONSENSE) {
            dt_conclude(trial, DT_CRASH, "nonsense", "descriptor %zu: %s", i, error.text);
            return false;
        }
        const size_t rule =
            decoding == DT_BD_DOES_NOT_FIT ? DT_DMA_RULE_FITS : DT_DMA_RULE_RESERVED;
        if (decoding != DT_BD_DECODED &&
            dt_breaks(trial, DT_UNDEFINED, rule, "descriptor %zu: %s", i, error.text))
            return false;
    }
    hearing->task.bds = bds;
    hearing->task.count = descriptors->count;
    return true;
}

static bool follows_chain(struct hearing *hearing, const struct dt_dma_program *program) {
    struct dt_trial *trial = hearing->trial;
    const int64_t *ids = program->ids.at;
    if (program->ids.count == 0 && program->first == DT_NONE) return true;
    if (program->ids.count != hearing->task.count) {
        dt_conclude(trial, DT_CRASH, "nonsense", "there are %zu ids for %zu descriptors",
                    program->ids.count, hearing->task.count);
        return false;
    }
    const int64_t bd_count = hearing->dma->device.tiles[hearing->dma->tile_kind].bd_count;
    for (size_t i = 0; i < program->ids.count; i++)
        if ((ids[i] < 0 || ids[i] >= bd_count) &&
            dt_breaks(trial, DT_UNDEFINED, DT_DMA_L18,
                      "descriptor %zu has id %" PRId64 ", and the tile has %" PRId64 " descriptors",
                      i, ids[i], bd_count))
            return false;
    const int64_t first = program->first != DT_NONE ? program->first : ids[0];
    dt_dma_follow(&hearing->task, ids, first, trial->arena);
    return hearing->task.count > 0 ||
           !dt_breaks(trial, DT_UNDEFINED, DT_DMA_RULE_VALID,
                      "the channel starts at id %" PRId64 ", where no descriptor is written",
                      first);
}

static bool descriptor_can_run(const struct hearing *hearing, size_t i) {
    const struct dt_bd *bd = &hearing->task.bds[i];
    const struct dt_dma_flaws flaws = dt_dma_inspect(&hearing->channel, bd);
    const size_t place = dt_dma_place(&hearing->task, i);
    for (unsigned kind = 0; flaws.kinds >> kind != 0; kind++)
        if ((flaws.kinds >> kind & 1) &&
            dt_breaks(hearing->trial, DT_UNDEFINED, flaw_rules[kind].rule,
                      "descriptor %zu: %s is %" PRId64 ", %s", place,
                      dt_bd_field_names[flaws.field[kind]], bd->field[flaws.field[kind]],
                      flaw_rules[kind].complaint))
            return false;
    if (!bd->field[DT_BD_COMPRESS]) return true;
    dt_conclude(hearing->trial, DT_UNSUPPORTED, "compression",
                "descriptor %zu sets COMPRESS, which the machine does not model", place);
    return false;
}

static bool task_can_run(const struct hearing *hearing) {
    const struct dt_dma_task *task = &hearing->task;
    for (size_t i = 0; i < task->count; i++)
        if (!descriptor_can_run(hearing, i)) return false;
    if (task->patch_bytes % DT_DMA_WORD_BYTES != 0 &&
        dt_breaks(hearing->trial, DT_UNDEFINED, DT_DMA_L2,
                  "a patch of %" PRId64 " bytes moves BASE off a word", task->patch_bytes))
        return false;
    return task->pad_value == 0 || dt_dma_has_pad_register(&hearing->channel) ||
           !dt_breaks(hearing->trial, DT_UNDEFINED, DT_DMA_L20,
                      "the program sets a pad value, and this channel has no register for one");
}

static const char *name_element(const struct dt_trial *trial, int64_t source) {
    const struct dt_dma_case *dma = (const struct dt_dma_case *)trial->any;
    if (source < dma->address) return NULL;
    const int64_t element = (source - dma->address) / (dma->type.bits / 8);
    return element < dma->elements ? dt_arena_printf(trial->arena, "[%" PRId64 "]", element) : NULL;
}

static int64_t row_bytes(const struct hearing *hearing) {
    const struct dt_dma_case *dma = hearing->dma;
    if (dma->dims.count == 0) return 0;
    const size_t inner = dma->dims.count - 1;
    dt_wide elements = dma->dims.at[inner][DT_DMA_SIZE];
    if (inner < dma->pads.count)
        elements += (dt_wide)dma->pads.at[inner][DT_DMA_BEFORE] + dma->pads.at[inner][DT_DMA_AFTER];
    if (elements < 0 || elements > DT_MAX_ELEMENTS) return 0;
    return (int64_t)elements * hearing->element_bytes;
}

/* A program that does just what an illegal case asks may still leave the buffer. */
static bool stays_in_bounds(const struct hearing *hearing, const struct dt_comparison *comparison) {
    if (!(hearing->trial->legality.broken & DT_RULE(DT_DMA_L11))) return true;
    for (size_t i = 0; i < comparison->expected.count; i++) {
        const struct dt_run *run = &comparison->expected.at[i];
        const bool is_inside = run->source >= comparison->source_first &&
                               run->source + run->length <= comparison->source_end;
        if (is_inside || !dt_is_address(run->source)) continue;
        return !dt_breaks(
            hearing->trial, DT_OUT_OF_BOUNDS, DT_DMA_L11,
            "it touches bytes %" PRId64 " to %" PRId64 ", and the tile holds only %" PRId64
            " bytes of the buffer, from byte %" PRId64,
            run->source, run->source + run->length - 1,
            comparison->source_end - comparison->source_first, comparison->source_first);
    }
    return true;
}

static bool pad_value_agrees(const struct hearing *hearing, const struct dt_runs *expected) {
    if (hearing->task.pad_value == hearing->dma->pad_value) return true;
    for (size_t i = 0; i < expected->count; i++) {
        if (expected->at[i].source != DT_SOURCE_FILL) continue;
        dt_conclude(hearing->trial, DT_WRONG_VALUE, "pad value",
                    "it pads with %" PRId64 ", not %" PRId64, hearing->task.pad_value,
                    hearing->dma->pad_value);
        return false;
    }
    return true;
}

static bool stream_starts_right(const struct hearing *hearing, int64_t elements) {
    const struct dt_dma_case *dma = hearing->dma;
    struct dt_trial *trial = hearing->trial;
    const int64_t words =
        (elements * hearing->element_bytes + DT_DMA_WORD_BYTES - 1) / DT_DMA_WORD_BYTES;
    const dt_wide buffer_end = dma->address + (dt_wide)dma->elements * hearing->element_bytes;
    const int64_t memory_end = DT_MAX(dma->device.tiles[dma->tile_kind].memory_bytes, dma->address);
    const struct dt_comparison frame = {
        .end = words * DT_DMA_WORD_BYTES,
        .gaps_are_free = true,
        .source_first = dma->address,
        .source_end = (int64_t)DT_MIN(buffer_end, memory_end),
        .place = "stream byte",
        .source_place = "memory byte",
        .element_length = hearing->element_bytes,
        .row_length = row_bytes(hearing),
        .name_source = name_element,
    };
    struct dt_comparison *comparison = dt_comparison_new(trial, elements, frame);
    dt_dma_expect(dma, elements, &comparison->expected);
    dt_dma_run(&hearing->channel, &hearing->task, words, comparison->expected.count + SPARE_RUNS,
               &comparison->actual);
    return dt_compare(trial, comparison) && stays_in_bounds(hearing, comparison) &&
           pad_value_agrees(hearing, &comparison->expected);
}

static bool length_agrees(const struct hearing *hearing) {
    const dt_wide bytes = dt_dma_stream_bytes(&hearing->task);
    if (bytes == (dt_wide)hearing->dma->len * hearing->element_bytes) return true;
    dt_conclude(hearing->trial, DT_WRONG_VALUE, "stream length",
                "the stream has %" PRId64 " bytes, not %" PRId64 " elements of %" PRId64,
                (int64_t)DT_MIN(bytes, INT64_MAX), hearing->dma->len, hearing->element_bytes);
    return false;
}

/* Some cases contradict themselves, so that no stream is right. */
static bool request_can_be_met(const struct hearing *hearing, int64_t pattern_elements) {
    const struct dt_dma_case *dma = hearing->dma;
    for (size_t i = dma->dims.count; i < dma->pads.count; i++)
        if ((dma->pads.at[i][DT_DMA_BEFORE] != 0 || dma->pads.at[i][DT_DMA_AFTER] != 0) &&
            dt_breaks(hearing->trial, DT_WRONG_VALUE, DT_DMA_L12,
                      "it drops pad %zu, which belongs to no dimension", i))
            return false;
    return dma->len == pattern_elements ||
           !dt_breaks(hearing->trial, DT_WRONG_VALUE, DT_DMA_L17,
                      "the stream has %" PRId64 " elements, and so %s the pattern of %" PRId64,
                      dma->len, dma->len < pattern_elements ? "cuts short" : "runs on past",
                      pattern_elements);
}

static void judge(struct dt_trial *trial, const void *any_program) {
    const struct dt_dma_case *dma = (const struct dt_dma_case *)trial->any;
    const struct dt_dma_program *program = any_program;
    struct hearing hearing = {
        .trial = trial,
        .dma = dma,
        .channel = {&dma->device, dma->tile_kind, dma->direction},
        .task = {.repeat = program->repeat,
                 .patch_bytes = program->patch,
                 .pad_value = program->pad_value},
        .element_bytes = dma->type.bits / 8,
    };
    const int64_t pattern_elements = dt_dma_pattern_elements(dma);
    const int64_t elements = DT_MIN(pattern_elements, dma->len);
    const bool is_sampled = elements > DT_MAX_ELEMENTS;
    if (decodes(&hearing, &program->descriptors) && follows_chain(&hearing, program) &&
        task_can_run(&hearing) &&
        stream_starts_right(&hearing, is_sampled ? SAMPLED_ELEMENTS : elements) &&
        length_agrees(&hearing) && request_can_be_met(&hearing, pattern_elements) &&
        dt_dma_controls_agree(trial, &hearing.channel, &hearing.task) && is_sampled)
        dt_conclude(trial, DT_UNSUPPORTED, "too many elements",
                    "the first %d of %" PRId64 " elements are right; the rest were not compared",
                    SAMPLED_ELEMENTS, elements);
}

const struct dt_oracle dt_dma_oracle = {rules, DT_COUNT(rules), dt_dma_legality, judge};
