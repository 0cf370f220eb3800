/* Holds a gather program against its case. */
#include "oracle/machine/gather.h"
#include "oracle/compare.h"
#include "oracle/judge/reach.h"
#include "oracle/judge/reads.h"
#include "oracle/reference/gather.h"
#include "oracle/reference/tensor.h"

static const struct dt_rule rules[DT_GATHER_RULE_COUNT] = {
    [DT_GATHER_RULE_MEANING] = {"meaning", DT_BASIS_VENDOR,
                                "LDS holds the tile at the program's pitch and swizzle, with zeros "
                                "outside the tensor; no byte outside the allocation is written."},
    [DT_GATHER_RULE_ELEMENT] = {"element", DT_BASIS_OURS,
                                "The device loads 4 or 16 bytes a lane, and that is a whole number "
                                "of elements."},
    [DT_GATHER_RULE_ROW] = {"row", DT_BASIS_VENDOR,
                            "A lane's elements divide the tile's last extent."},
    [DT_GATHER_RULE_BOUND] = {"bound", DT_BASIS_VENDOR,
                              "A lane's elements divide the tensor's last extent, as a lane is "
                              "masked whole."},
    [DT_GATHER_RULE_ORIGIN] = {"origin", DT_BASIS_OURS,
                               "A lane's elements divide the origin's last entry."},
    [DT_GATHER_RULE_INNER_STRIDE] = {"inner-stride", DT_BASIS_INFERRED,
                                     "The innermost stride is 1."},
    [DT_GATHER_RULE_PACKING] = {"packing", DT_BASIS_OURS, "Every outer stride is whole bytes."},
    [DT_GATHER_RULE_LDS] = {"lds", DT_BASIS_VENDOR, "The tile and its tail fit the device's LDS."},
    [DT_GATHER_RULE_WIDTH] = {"width", DT_BASIS_VENDOR, "A lane loads a size that the device has."},
    [DT_GATHER_RULE_PAD_AS_ASKED] = {"pad-as-asked", DT_BASIS_OURS,
                                     "Row padding is kept as it was asked for, or dropped."},
    [DT_GATHER_RULE_SWIZZLE_AS_ASKED] = {"swizzle-as-asked", DT_BASIS_OURS,
                                         "Only a case that asks for a swizzle gets one, and its "
                                         "unit holds a whole read."},
    [DT_GATHER_RULE_SWIZZLE_IN_ROW] = {"swizzle-in-row", DT_BASIS_INFERRED,
                                       "A swizzle keeps every element inside its row."},
    [DT_GATHER_RULE_PAD_KEPT] = {"pad-kept", DT_BASIS_OURS,
                                 "Row padding is kept where it fits and a row is a whole number of "
                                 "the workgroup's loads."},
    [DT_GATHER_RULE_ALLOCATION] = {"allocation", DT_BASIS_OURS,
                                   "No more is allocated than the rows and the tail of the last "
                                   "load."},
    [DT_GATHER_RULE_BEST_WIDTH] =
        {"best-width", DT_BASIS_OURS,
         "The engine takes the width with the shorter tail, and else the wider."},
    [DT_GATHER_RULE_SWIZZLE_KEPT] =
        {"swizzle-kept", DT_BASIS_OURS,
         "The engine swizzles a row of 2, 4 or a multiple of 8 chunks, in as many phases up to 8."},
    [DT_GATHER_RULE_WAVE_TILE] =
        {"wave-tile", DT_BASIS_OURS,
         "The engine gives each wave tile to one group of waves, if no lane is left over."},
};

/* Each step below returns false once it has set the verdict. */

static const struct dt_gather_case *case_of(const struct dt_trial *trial) {
    return (const struct dt_gather_case *)trial->any;
}

static int64_t element_grains(const struct dt_gather_case *gather) {
    return gather->type.bits / dt_gather_grain_bits(gather->type);
}

static bool device_takes(struct dt_trial *trial, const struct dt_gather_program *program) {
    const struct dt_gather_device *device = &case_of(trial)->device;
    for (size_t i = 0; i < program->loads.count; i++) {
        if ((int64_t)program->loads.at[i].sources.count == device->lanes) continue;
        dt_conclude(trial, DT_CRASH, "nonsense", "load %zu has %zu sources for %" PRId64 " lanes",
                    i, program->loads.at[i].sources.count, device->lanes);
        return false;
    }
    if (!dt_gather_device_loads(device, program->lane_bytes) &&
        dt_breaks(trial, DT_UNDEFINED, DT_GATHER_RULE_WIDTH,
                  "the device has no load of %" PRId64 " bytes a lane", program->lane_bytes))
        return false;
    if (program->lane_bytes < 1 || program->lane_bytes > DT_GATHER_WIDEST_LANE_BYTES)
        return dt_beyond_reach(trial, DT_UNDEFINED, DT_GATHER_RULE_WIDTH,
                               "no device has a load of that size");
    return program->lds_bytes <= device->lds_bytes ||
           !dt_breaks(trial, DT_OUT_OF_BOUNDS, DT_GATHER_RULE_LDS,
                      "the program allocates %" PRId64 " bytes in an LDS of %" PRId64,
                      program->lds_bytes, device->lds_bytes);
}

/* Turns away what the reference cannot walk. */
static bool has_meaning(struct dt_trial *trial, const struct dt_gather_program *program) {
    const struct dt_gather_case *gather = case_of(trial);
    const int64_t grains = element_grains(gather);
    if (dt_ints_product(&gather->window.tile) > DT_MAX_ELEMENTS ||
        (dt_wide)dt_gather_rows(gather) * program->pitch * grains > DT_MAX_NUMBER)
        return dt_beyond_reach(trial, DT_OUT_OF_BOUNDS, DT_GATHER_RULE_LDS,
                               "the tile ends beyond any device's LDS");
    if (program->pitch < dt_gather_columns(gather))
        return dt_beyond_reach(trial, DT_WRONG_VALUE, DT_GATHER_RULE_PAD_AS_ASKED,
                               "the pitch is shorter than a row");
    return dt_tensor_span(&gather->window).end * grains <= DT_MAX_NUMBER || dt_too_large(trial);
}

static bool layout_is_as_asked(struct dt_trial *trial, const struct dt_gather_program *program) {
    const struct dt_gather_case *gather = case_of(trial);
    if (program->pitch != dt_gather_columns(gather) &&
        program->pitch != dt_gather_padded_pitch(gather) &&
        dt_breaks(trial, DT_WRONG_VALUE, DT_GATHER_RULE_PAD_AS_ASKED,
                  "rows of %" PRId64 " elements have a pitch of %" PRId64
                  "; the case asks for a pad of %" PRId64 " bytes",
                  dt_gather_columns(gather), program->pitch, gather->pad))
        return false;
    if (!dt_gather_swizzle_moves(gather, program->swizzle)) return true;
    if (!gather->swizzle)
        return !dt_breaks(trial, DT_WRONG_VALUE, DT_GATHER_RULE_SWIZZLE_AS_ASKED,
                          "the program swizzles a tile that is to be read plainly");
    return program->swizzle.unit >= gather->read_elements ||
           !dt_breaks(trial, DT_WRONG_VALUE, DT_GATHER_RULE_SWIZZLE_AS_ASKED,
                      "a unit of %" PRId64 " elements tears reads of %" PRId64,
                      program->swizzle.unit, gather->read_elements);
}

static const char *name_source(const struct dt_trial *trial, int64_t source) {
    const struct dt_gather_case *gather = case_of(trial);
    if (source < 0) return NULL;
    return dt_name_element(&gather->window, source / element_grains(gather), trial->arena);
}

static struct dt_comparison *new_comparison(struct dt_trial *trial,
                                            const struct dt_gather_program *program) {
    static const struct {
        const char *lds, *tensor;
    } places[] = {
        [1] = {"LDS bit", "tensor bit"},
        [2] = {"LDS bit pair", "tensor bit pair"},
        [4] = {"LDS nibble", "tensor nibble"},
        [8] = {"LDS byte", "tensor byte"},
    };
    const struct dt_gather_case *gather = case_of(trial);
    const int64_t grain_bits = dt_gather_grain_bits(gather->type);
    const int64_t grains = element_grains(gather);
    const int64_t per_byte = 8 / grain_bits;
    const int64_t tensor_grains = (int64_t)dt_tensor_span(&gather->window).end * grains;
    const struct dt_comparison frame = {
        .end = dt_within_numbers((dt_wide)program->lds_bytes * per_byte),
        .gaps_are_free = true,
        .source_end = (tensor_grains + per_byte - 1) / per_byte * per_byte,
        .place = places[grain_bits].lds,
        .source_place = places[grain_bits].tensor,
        .element_length = grains,
        .row_length = program->pitch * grains,
        .name_source = name_source,
    };
    return dt_comparison_new(trial, dt_ints_product(&gather->window.tile), frame);
}

static bool expect(struct dt_trial *trial, const struct dt_gather_program *program,
                   struct dt_runs *expected) {
    const struct dt_gather_layout layout = {program->pitch, program->swizzle};
    const int64_t torn_row = dt_gather_reference(case_of(trial), layout, expected);
    if (torn_row == DT_NONE) return true;
    const char *detail = dt_arena_printf(
        trial->arena,
        "a swizzle of %" PRId64 " phases and a unit of %" PRId64 " moves part of row %" PRId64
        " past its %" PRId64 " columns",
        layout.swizzle.phases, layout.swizzle.unit, torn_row, dt_gather_columns(case_of(trial)));
    return dt_beyond_reach(trial, DT_WRONG_VALUE, DT_GATHER_RULE_SWIZZLE_IN_ROW, detail);
}

static void run(const struct dt_gather_program *program, int64_t grains_per_byte,
                struct dt_runs *actual) {
    for (size_t i = 0; i < program->loads.count; i++)
        dt_gather_run(&program->loads.at[i], program->lane_bytes, actual);
    for (size_t i = 0; grains_per_byte > 1 && i < actual->count; i++) {
        struct dt_run *run = &actual->at[i];
        run->destination = dt_within_numbers((dt_wide)run->destination * grains_per_byte);
        if (dt_is_address(run->source))
            run->source = dt_within_numbers((dt_wide)run->source * grains_per_byte);
        run->length *= grains_per_byte;
    }
}

/* At the program's own load width, which it is free to choose. */
static void judge_waste(struct dt_trial *trial, const struct dt_gather_program *program) {
    const struct dt_gather_case *gather = case_of(trial);
    const int64_t columns = dt_gather_columns(gather);
    const int64_t lane_bytes = program->lane_bytes;
    const int64_t slots_bytes = (int64_t)dt_gather_allocation_bytes(gather, columns, lane_bytes) /
                                lane_bytes * dt_gather_slot_bytes(lane_bytes);
    const dt_wide rows_bytes = dt_gather_allocation_bytes(gather, program->pitch, lane_bytes);
    const dt_wide enough_bytes = DT_MAX(rows_bytes, slots_bytes);
    if (program->lds_bytes > enough_bytes &&
        dt_breaks(trial, DT_WASTEFUL, DT_GATHER_RULE_ALLOCATION,
                  "the program allocates %" PRId64 " bytes where %" PRId64 " are enough",
                  program->lds_bytes, (int64_t)enough_bytes))
        return;
    if (program->pitch == columns && dt_gather_must_keep_padding(gather, lane_bytes))
        dt_breaks(trial, DT_WASTEFUL, DT_GATHER_RULE_PAD_KEPT,
                  "the program drops a pad of %" PRId64 " bytes, though no load crosses a row",
                  gather->pad);
}

static bool keeps_wave_tiles(const struct dt_gather_case *gather,
                             const struct dt_gather_program *program) {
    const int64_t group_waves = dt_gather_waves_a_wave_tile(gather, program->lane_bytes);
    const int64_t waves = gather->threads / gather->device.lanes;
    for (size_t i = 0; group_waves != 0 && i < program->loads.count; i++) {
        const dt_wide place = (dt_wide)program->loads.at[i].lds_address * 8 / gather->type.bits;
        const dt_wide element =
            place / program->pitch * dt_gather_columns(gather) + place % program->pitch;
        if (element / gather->wave_tile != (int64_t)i % waves / group_waves) return false;
    }
    return true;
}

static void judge_promise(struct dt_trial *trial, const struct dt_gather_program *program) {
    const struct dt_gather_case *gather = case_of(trial);
    const int64_t lane_bytes = dt_gather_best_lane_bytes(gather);
    const int64_t phases = dt_gather_best_phases(gather, lane_bytes);
    if (program->lane_bytes != lane_bytes)
        dt_breaks(trial, DT_WASTEFUL, DT_GATHER_RULE_BEST_WIDTH,
                  "a lane loads %" PRId64 " bytes where %" PRId64 " are better",
                  program->lane_bytes, lane_bytes);
    else if (program->swizzle.phases < phases)
        dt_breaks(trial, DT_WASTEFUL, DT_GATHER_RULE_SWIZZLE_KEPT,
                  "the swizzle has %" PRId64 " phases where the row allows %" PRId64,
                  program->swizzle.phases, phases);
    else if (!keeps_wave_tiles(gather, program))
        dt_breaks(trial, DT_WASTEFUL, DT_GATHER_RULE_WAVE_TILE,
                  "a wave loads outside its wave tile of %" PRId64 " elements", gather->wave_tile);
}

static void judge(struct dt_trial *trial, const void *any_program) {
    const struct dt_gather_program *program = any_program;
    if (!device_takes(trial, program) || !has_meaning(trial, program) ||
        !layout_is_as_asked(trial, program))
        return;
    struct dt_comparison *comparison = new_comparison(trial, program);
    if (!expect(trial, program, &comparison->expected)) return;
    run(program, 8 / dt_gather_grain_bits(case_of(trial)->type), &comparison->actual);
    if (program->reads.count > 0 && case_of(trial)->type.bits % 8 == 0) {
        dt_judge_reads(trial, comparison, &case_of(trial)->window, 0, program->reads.at,
                       program->reads.count);
        return;
    }
    if (!dt_compare(trial, comparison) || trial->legality.broken != 0) return;
    judge_waste(trial, program);
    if (trial->verdict.outcome == DT_AGREE && !trial->legality.may_refuse &&
        dt_forbids_fallback(trial->terms))
        judge_promise(trial, program);
}

const struct dt_oracle dt_gather_oracle = {
    .rules = rules,
    .rule_count = DT_COUNT(rules),
    .legality = dt_gather_legality,
    .judge = judge,
};
