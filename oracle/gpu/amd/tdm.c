/* AMD: tensor loads and stores, whose descriptors go to the `tdm` machine. */
#include "oracle/machine/tdm.h"
#include "core/device.h"
#include "oracle/gpu/amd/amd.h"

/* The groups come before the cache policy. Two stand for four whose others are 0; newer releases
 * of LLVM add a fifth, which no device uses yet. */
static struct dt_descriptor descriptor_of(struct dt_wave *wave) {
    static const uint32_t group_words[] = {4, 8, 4, 4, 8};
    const size_t groups = wave->op->operands.count - 1;
    const unsigned lane = dt_lane_from(wave->active, 0);
    struct dt_descriptor descriptor = {DT_MAX_DESCRIPTOR_WORDS};
    if (groups != 2 && groups != 4 && groups != 5) dt_wave_not_modelled(wave, "such groups");
    for (size_t group = 0, place = 0; group < groups; group++) {
        const struct dt_row *row = dt_wave_in(wave, group);
        if (row->count != group_words[group]) dt_wave_not_modelled(wave, "such groups");
        for (size_t i = 0; i < row->count; i++, place++) {
            const struct dt_element word = dt_at(row, lane)[i];
            if (place < DT_MAX_DESCRIPTOR_WORDS)
                descriptor.words[place] = (uint32_t)dt_steer(wave->thread, word, 32);
            else if (word.mark == DT_EXACT && word.bits != 0)
                dt_wave_not_modelled(wave, "a fifth group that is not 0");
        }
    }
    return descriptor;
}

static struct dt_tdm_fields fields_of(struct dt_wave *wave) {
    const struct dt_descriptor descriptor = descriptor_of(wave);
    struct dt_tdm_fields fields;
    struct dt_error error;
    dt_tdm_decode(&descriptor, &fields, &error);
    /* A store takes no notice of padding; its tile has to step over the pads itself. */
    if (wave->variant == DT_READS) fields.at[DT_TDM_PAD_ENABLE] = 0;
    const char *feature = dt_tdm_unmodelled(&fields);
    if (feature) dt_wave_not_modelled(wave, feature);
    const unsigned objections = dt_tdm_objections(
        &fields, (const struct dt_tdm_device *)dt_device_named(&dt_tdm_family, "gfx1250"));
    if (objections != 0)
        dt_wave_break_rule(wave, "descriptor", "in the descriptor of wave %u, %s", wave->number,
                           dt_tdm_objection_text((enum dt_tdm_objection)__builtin_ctz(objections)));
    return fields;
}

void dt_amd_move_tensor(struct dt_wave *wave) {
    const struct dt_tdm_fields fields = fields_of(wave);
    const unsigned lane = dt_lane_from(wave->active, 0);
    struct dt_runs runs = {wave->gpu->world->arena};
    dt_spend(wave->thread, dt_tdm_run(&fields, wave->gpu->lds->bytes, &runs));
    dt_issue_copy(wave, DT_COUNTS_TENSORS);
    for (size_t i = 0; i < runs.count; i++) {
        const struct dt_run *run = &runs.at[i];
        const uint64_t global = dt_is_address(run->source) ? (uint64_t)DT_MAX(run->source, 1) : 0;
        const uint32_t offset = (uint32_t)run->destination;
        if (wave->variant == DT_WRITES)
            dt_copy_to_lds(wave, lane, DT_COUNTS_TENSORS, offset, global, run->length);
        else if (global)
            dt_copy_from_lds(wave, lane, DT_COUNTS_TENSORS, global, offset, run->length);
    }
}
