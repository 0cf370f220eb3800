/* Holds a tdm program against its case. */
#include "oracle/machine/tdm.h"
#include "oracle/compare.h"
#include "oracle/judge/reach.h"
#include "oracle/judge/reads.h"
#include "oracle/reference/tdm.h"
#include "oracle/reference/tensor.h"

static const struct dt_rule rules[DT_TDM_RULE_COUNT] = {
    [DT_TDM_RULE_MEANING] = {"meaning", DT_BASIS_VENDOR,
                             "LDS holds the tile in row-major order, with zeros outside the "
                             "tensor; pads and all other bytes are left alone."},
    [DT_TDM_RULE_ELEMENT] = {"element", DT_BASIS_VENDOR, "An element has 1, 2, 4 or 8 bytes."},
    [DT_TDM_RULE_RANK] = {"rank", DT_BASIS_VENDOR, "The rank is at most the device's max_rank."},
    [DT_TDM_RULE_TILE] = {"tile", DT_BASIS_VENDOR,
                          "Each extent of the tile is from 1 to the device's max_tile."},
    [DT_TDM_RULE_EXTENT] = {"extent", DT_BASIS_VENDOR, "Each extent of the tensor is below 2^32."},
    [DT_TDM_RULE_INNER_STRIDE] = {"inner-stride", DT_BASIS_VENDOR, "The innermost stride is 1."},
    [DT_TDM_RULE_STRIDE] = {"stride", DT_BASIS_VENDOR, "Each stride is from 0 to 2^48 - 1."},
    [DT_TDM_RULE_ORIGIN] = {"origin", DT_BASIS_OURS,
                            "No origin is negative, as only a tile's high side can be masked."},
    [DT_TDM_RULE_ADDRESS] = {"address", DT_BASIS_VENDOR,
                             "The tile's first address and every byte read lie below 2^57."},
    [DT_TDM_RULE_WAVES] = {"waves", DT_BASIS_OURS,
                           "Splitting the tile by greatest common divisors, outermost first, "
                           "leaves no wave over."},
    [DT_TDM_RULE_PIECE_RUN] = {"piece-run", DT_BASIS_INFERRED,
                               "Each wave's piece is one unbroken run of the tile."},
    [DT_TDM_RULE_PIECE_PAD] = {"piece-pad", DT_BASIS_INFERRED,
                               "Each wave's piece starts a pad interval or lies inside one."},
    [DT_TDM_RULE_LDS] = {"lds", DT_BASIS_VENDOR, "The allocation ends inside the device's LDS."},
    [DT_TDM_RULE_FIELD_WIDTH] = {"field-width", DT_BASIS_VENDOR, "Each value fits its field."},
    [DT_TDM_RULE_COUNT_FIELD] = {"count", DT_BASIS_VENDOR, "A descriptor's count is 0 or 1."},
    [DT_TDM_RULE_TYPE_FIELD] = {"type", DT_BASIS_VENDOR, "A descriptor's type is 2."},
    [DT_TDM_RULE_RESERVED] = {"reserved", DT_BASIS_INFERRED, "Bits outside every field are 0."},
    [DT_TDM_RULE_TILE_GAP] = {"tile-gap", DT_BASIS_VENDOR,
                              "No tile_dim is 0 below one that is in use."},
    [DT_TDM_RULE_PAD_AMOUNT] = {"pad-amount", DT_BASIS_VENDOR,
                                "A pad is at most the device's max_pad."},
    [DT_TDM_RULE_PAD_INTERVAL] = {"pad-interval", DT_BASIS_VENDOR,
                                  "A pad interval is at most the device's max_pad_every."},
    [DT_TDM_RULE_PAD_ROW] =
        {"pad-row", DT_BASIS_VENDOR,
         "A descriptor that puts a pad between its data has rows of whole dwords."},
    [DT_TDM_RULE_PAD_AS_ASKED] = {"pad-as-asked", DT_BASIS_OURS,
                                  "Padding is kept as it was asked for, or dropped."},
    [DT_TDM_RULE_PAD_KEPT] = {"pad-kept", DT_BASIS_OURS,
                              "Padding that the device can encode is kept, unless the row's "
                              "length is known only at run time."},
    [DT_TDM_RULE_ALLOCATION] = {"allocation", DT_BASIS_OURS,
                                "No more is allocated than the tile and a pad for each interval."},
};

static const enum dt_tdm_rule rule_behind[DT_TDM_OBJECTION_COUNT] = {
    [DT_TDM_BAD_COUNT] = DT_TDM_RULE_COUNT_FIELD,
    [DT_TDM_BAD_TYPE] = DT_TDM_RULE_TYPE_FIELD,
    [DT_TDM_RESERVED_BITS_SET] = DT_TDM_RULE_RESERVED,
    [DT_TDM_GAP_IN_TILE] = DT_TDM_RULE_TILE_GAP,
    [DT_TDM_RANK_TOO_HIGH] = DT_TDM_RULE_RANK,
    [DT_TDM_TILE_TOO_LONG] = DT_TDM_RULE_TILE,
    [DT_TDM_PAD_TOO_LONG] = DT_TDM_RULE_PAD_AMOUNT,
    [DT_TDM_INTERVAL_TOO_LONG] = DT_TDM_RULE_PAD_INTERVAL,
    [DT_TDM_PADS_ODD_ROWS] = DT_TDM_RULE_PAD_ROW,
};

/* Each step below returns false once it has set the verdict. */

static const struct dt_tdm_case *case_of(const struct dt_trial *trial) {
    return (const struct dt_tdm_case *)trial->any;
}

static struct dt_tdm_padding kept_padding(const struct dt_tdm_program *program) {
    if (program->pad == 0 || program->pad_every == 0) return (struct dt_tdm_padding){0, 0};
    return (struct dt_tdm_padding){program->pad, program->pad_every};
}

static bool load_descriptor(struct dt_trial *trial, const struct dt_descriptors *descriptors,
                            size_t index, struct dt_tdm_fields *fields) {
    struct dt_error error;
    if (!dt_tdm_decode(&descriptors->at[index], fields, &error)) {
        dt_conclude(trial, DT_CRASH, "nonsense", "descriptor %zu: %s", index, error.text);
        return false;
    }
    if (fields->misfit && dt_breaks(trial, DT_UNDEFINED, DT_TDM_RULE_FIELD_WIDTH,
                                    "descriptor %zu: %" PRId64 " does not fit %s", index,
                                    fields->misfit->value, fields->misfit->name))
        return false;
    const char *feature = dt_tdm_unmodelled(fields);
    if (feature) {
        /* No case asks for one, so in the engine's words it can only be a stray bit. */
        dt_conclude(trial, dt_forbids_fallback(trial->terms) ? DT_UNDEFINED : DT_UNSUPPORTED,
                    feature, "descriptor %zu uses %s, which is not modelled", index, feature);
        return false;
    }
    const unsigned objections = dt_tdm_objections(fields, &case_of(trial)->device);
    for (unsigned n = 0; objections >> n != 0; n++)
        if ((objections >> n & 1) &&
            dt_breaks(trial, DT_UNDEFINED, rule_behind[n], "descriptor %zu: %s", index,
                      dt_tdm_objection_text((enum dt_tdm_objection)n)))
            return false;
    return true;
}

static bool run_descriptors(struct dt_trial *trial, const struct dt_descriptors *descriptors,
                            struct dt_comparison *comparison) {
    int64_t moved = 0;
    for (size_t i = 0; i < descriptors->count; i++) {
        struct dt_tdm_fields fields;
        if (!load_descriptor(trial, descriptors, i, &fields)) return false;
        moved += dt_tdm_run(&fields, comparison->end, &comparison->actual);
        if (moved > DT_MAX_ELEMENTS) return dt_too_large(trial);
    }
    return true;
}

/* Turns away what no program can get right and the reference cannot walk. */
static bool has_meaning(struct dt_trial *trial, struct dt_tdm_padding padding) {
    const struct dt_tdm_case *tdm = case_of(trial);
    if (tdm->type.bits % 8 != 0)
        return dt_beyond_reach(trial, DT_UNDEFINED, DT_TDM_RULE_ELEMENT,
                               "the program moves whole bytes, and an element is not");
    if (!dt_tdm_reads_are_addressable(tdm))
        return dt_beyond_reach(trial, DT_OUT_OF_BOUNDS, DT_TDM_RULE_ADDRESS,
                               "part of the tile lies where no descriptor can read");
    if (dt_ints_product(&tdm->window.tile) > DT_MAX_ELEMENTS ||
        tdm->lds_address + dt_tdm_allocation_bytes(tdm, padding) >= DT_MAX_NUMBER)
        return dt_beyond_reach(trial, DT_OUT_OF_BOUNDS, DT_TDM_RULE_LDS,
                               "the tile ends beyond any device's LDS");
    return true;
}

static bool allocation_holds(struct dt_trial *trial, const struct dt_tdm_program *program) {
    const struct dt_tdm_case *tdm = case_of(trial);
    if (program->pad > 0 && (program->pad != tdm->pad || program->pad_every != tdm->pad_every) &&
        dt_breaks(trial, DT_WRONG_VALUE, DT_TDM_RULE_PAD_AS_ASKED,
                  "the program pads %" PRId64 " bytes every %" PRId64 "; the case asks for %" PRId64
                  " every %" PRId64,
                  program->pad, program->pad_every, tdm->pad, tdm->pad_every))
        return false;
    return program->lds_bytes <= tdm->device.lds_bytes - tdm->lds_address ||
           !dt_breaks(trial, DT_OUT_OF_BOUNDS, DT_TDM_RULE_LDS,
                      "the program allocates %" PRId64 " bytes at %" PRId64
                      " in an LDS of %" PRId64,
                      program->lds_bytes, tdm->lds_address, tdm->device.lds_bytes);
}

static const char *name_source(const struct dt_trial *trial, int64_t source) {
    const struct dt_tdm_case *tdm = case_of(trial);
    if (source < tdm->global_address) return NULL;
    return dt_name_element(&tdm->window, (source - tdm->global_address) / (tdm->type.bits / 8),
                           trial->arena);
}

static struct dt_comparison *new_comparison(struct dt_trial *trial,
                                            const struct dt_tdm_program *program) {
    const struct dt_tdm_case *tdm = case_of(trial);
    const struct dt_tdm_padding padding = kept_padding(program);
    const struct dt_span tensor = dt_tensor_span(&tdm->window);
    const int64_t element_bytes = tdm->type.bits / 8;
    const dt_wide row_bytes =
        (dt_wide)tdm->window.tile.at[tdm->window.tile.count - 1] * element_bytes;
    const struct dt_comparison frame = {
        .first = tdm->lds_address,
        .end = dt_within_numbers((dt_wide)tdm->lds_address + program->lds_bytes),
        .source_first = dt_within_numbers(tdm->global_address + tensor.first * element_bytes),
        .source_end = dt_within_numbers(tdm->global_address + tensor.end * element_bytes),
        .place = "LDS byte",
        .source_place = "global byte",
        .element_length = element_bytes,
        .row_length =
            dt_within_numbers(row_bytes + (row_bytes == padding.every_bytes ? padding.bytes : 0)),
        .name_source = name_source,
    };
    return dt_comparison_new(trial, dt_ints_product(&tdm->window.tile), frame);
}

static bool reads_nothing(const struct dt_runs *runs) {
    for (size_t i = 0; i < runs->count; i++)
        if (dt_is_address(runs->at[i].source)) return false;
    return true;
}

/* A tile that starts before its tensor may be masked element by element or, as in Triton, whole. */
static void expect(struct dt_trial *trial, struct dt_tdm_padding padding,
                   struct dt_comparison *comparison) {
    const struct dt_tdm_case *tdm = case_of(trial);
    bool starts_before = false;
    for (size_t k = 0; k < tdm->window.origin.count; k++)
        starts_before |= tdm->window.origin.at[k] < 0;
    if (starts_before && reads_nothing(&comparison->actual)) {
        struct dt_tdm_case *emptied = dt_arena_copy(trial->arena, tdm, sizeof *tdm);
        emptied->window.shape.at[0] = 0;
        tdm = emptied;
    }
    dt_tdm_reference(tdm, padding, &comparison->expected);
}

static void judge_waste(struct dt_trial *trial, const struct dt_tdm_program *program) {
    const struct dt_tdm_case *tdm = case_of(trial);
    if (program->pad == 0 && dt_tdm_must_keep_padding(tdm) &&
        dt_breaks(trial, DT_WASTEFUL, DT_TDM_RULE_PAD_KEPT,
                  "the program drops a pad of %" PRId64 " bytes every %" PRId64
                  ", which the device can encode",
                  tdm->pad, tdm->pad_every))
        return;
    const int64_t enough_bytes = (int64_t)dt_tdm_allocation_bytes(tdm, kept_padding(program));
    if (program->lds_bytes > enough_bytes)
        dt_breaks(trial, DT_WASTEFUL, DT_TDM_RULE_ALLOCATION,
                  "the program allocates %" PRId64 " bytes where %" PRId64 " are enough",
                  program->lds_bytes, enough_bytes);
}

static void judge(struct dt_trial *trial, const void *any_program) {
    const struct dt_tdm_program *program = any_program;
    const struct dt_tdm_padding padding = kept_padding(program);
    struct dt_comparison *comparison = new_comparison(trial, program);
    if (!allocation_holds(trial, program) || !has_meaning(trial, padding) ||
        !run_descriptors(trial, &program->descriptors, comparison))
        return;
    if (program->reads.count > 0) {
        dt_judge_reads(trial, comparison, &case_of(trial)->window, case_of(trial)->global_address,
                       program->reads.at, program->reads.count);
        return;
    }
    expect(trial, padding, comparison);
    if (dt_compare(trial, comparison) && trial->legality.broken == 0) judge_waste(trial, program);
}

const struct dt_oracle dt_tdm_oracle = {
    .rules = rules,
    .rule_count = DT_COUNT(rules),
    .legality = dt_tdm_legality,
    .judge = judge,
};
