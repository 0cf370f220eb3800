/* Holds a splat program against its case. */
#include "oracle/machine/splat.h"
#include "oracle/compare.h"
#include "oracle/judge/reach.h"
#include "oracle/reference/splat.h"

/* There is no R2, as refusing a dynamic size is right and so is lowering it; and no R4, as every
 * case goes from memory into a FIFO. */
static const struct dt_rule rules[DT_SPLAT_RULE_COUNT] = {
    [DT_SPLAT_RULE_MEANING] = {"meaning", DT_BASIS_VENDOR,
                               "The compute unit ends with the source repeated over its lanes, or "
                               "padded with zeros."},
    [DT_SPLAT_RULE_CAN_SPLAT] = {"R1", DT_BASIS_VENDOR, "A load unit that splats declares it."},
    [DT_SPLAT_RULE_COUNT_FITS] = {"R3", DT_BASIS_VENDOR,
                                  "The source is no longer than the result, and divides it in a "
                                  "splat."},
    [DT_SPLAT_RULE_ONE_VECTOR] = {"R5", DT_BASIS_VENDOR,
                                  "The result is at most one vector of the device."},
    [DT_SPLAT_RULE_ONE_ELEMENT] = {"R6", DT_BASIS_VENDOR,
                                   "A load is widened only for a source of one element."},
    [DT_SPLAT_RULE_WIDTHS_NEST] = {"R7", DT_BASIS_VENDOR,
                                   "A widened load divides the sub-SIMD group, which divides the "
                                   "result."},
    [DT_SPLAT_RULE_CONTIGUOUS] = {"R8", DT_BASIS_VENDOR,
                                  "A load is widened only in a view whose stride is 1."},
    [DT_SPLAT_RULE_IN_VIEW] = {"R9", DT_BASIS_VENDOR,
                               "Every element loaded, used or not, lies inside the view."},
    [DT_SPLAT_RULE_CAN_PAD] = {"zero-pad", DT_BASIS_INFERRED,
                               "A load unit that pads with zeros declares it."},
    [DT_SPLAT_RULE_REQUIRES] = {"requires", DT_BASIS_VENDOR,
                                "The device has every feature that the case requires."},
    [DT_SPLAT_RULE_GROUPS] = {"R10", DT_BASIS_VENDOR,
                              "A spread works on the device's sub-SIMD groups, which divide the "
                              "vector."},
    [DT_SPLAT_RULE_ACCESS] = {"access", DT_BASIS_INFERRED,
                              "A load uses an access of the device, and a splat repeats all of "
                              "it."},
    [DT_SPLAT_RULE_ALIGNMENT] = {"alignment", DT_BASIS_INFERRED,
                                 "No access is misaligned where a looser one of its size would be "
                                 "aligned."},
    [DT_SPLAT_RULE_INDICES] = {"indices", DT_BASIS_VENDOR,
                               "Each index of a shuffle names a lane, or the zero of a pad."},
    [DT_SPLAT_RULE_FIFO] = {"fifo", DT_BASIS_VENDOR,
                            "Each vector that is sent is received once, with as many lanes."},
};

static const enum dt_splat_rule rule_behind[DT_SPLAT_OBJECTION_COUNT] = {
    [DT_SPLAT_CANNOT_SPLAT] = DT_SPLAT_RULE_CAN_SPLAT,
    [DT_SPLAT_CANNOT_PAD] = DT_SPLAT_RULE_CAN_PAD,
    [DT_SPLAT_NO_SUCH_ACCESS] = DT_SPLAT_RULE_ACCESS,
    [DT_SPLAT_PART_OF_AN_ACCESS] = DT_SPLAT_RULE_ACCESS,
    [DT_SPLAT_MISALIGNED] = DT_SPLAT_RULE_ALIGNMENT,
    [DT_SPLAT_VECTOR_TOO_LONG] = DT_SPLAT_RULE_ONE_VECTOR,
    [DT_SPLAT_NO_SUCH_LANE] = DT_SPLAT_RULE_INDICES,
    [DT_SPLAT_FIFO_MISMATCH] = DT_SPLAT_RULE_FIFO,
    [DT_SPLAT_NOT_THE_GROUP] = DT_SPLAT_RULE_GROUPS,
    [DT_SPLAT_RAGGED_GROUPS] = DT_SPLAT_RULE_GROUPS,
};

/* Each step below returns false once it has set the verdict. */

static const struct dt_splat_case *case_of(const struct dt_trial *trial) {
    return (const struct dt_splat_case *)trial->any;
}

/* A read counts even if its lane is then shuffled away. */
static bool load_stays_in_view(struct dt_trial *trial, const struct dt_splat_operation *load) {
    const struct dt_splat_case *splat = case_of(trial);
    if (load->lanes == 0) return true;
    const int64_t last = load->start + (load->lanes - 1) * load->stride;
    const bool on_elements =
        load->start % splat->stride == 0 && (load->lanes == 1 || load->stride % splat->stride == 0);
    if (!on_elements && dt_breaks(trial, DT_OUT_OF_BOUNDS, DT_SPLAT_RULE_CONTIGUOUS,
                                  "a load of elements %" PRId64 " to %" PRId64
                                  " reads between those of a view with stride %" PRId64,
                                  load->start, last, splat->stride))
        return false;
    if (load->lanes > splat->count && load->stride != 1 &&
        dt_breaks(trial, DT_UNDEFINED, DT_SPLAT_RULE_CONTIGUOUS,
                  "a load widened to %" PRId64 " elements has a stride of %" PRId64, load->lanes,
                  load->stride))
        return false;
    return (load->start >= 0 && last < splat->view * splat->stride) ||
           !dt_breaks(trial, DT_OUT_OF_BOUNDS, DT_SPLAT_RULE_IN_VIEW,
                      "a load reads elements %" PRId64 " to %" PRId64 " of a view of %" PRId64,
                      load->start / splat->stride, last / splat->stride, splat->view);
}

static bool run_operation(struct dt_trial *trial, struct dt_splat_machine *machine,
                          const struct dt_splat_operation *operation, size_t index) {
    const unsigned objections = dt_splat_step(machine, operation);
    for (unsigned n = 0; objections >> n != 0; n++)
        if ((objections >> n & 1) &&
            dt_breaks(trial, DT_UNDEFINED, rule_behind[n], "operation %zu: %s", index,
                      dt_splat_objection_text((enum dt_splat_objection)n)))
            return false;
    if (machine->halted) return dt_cannot_run(trial, "an operation has no meaning");
    if (machine->lanes_made > DT_MAX_ELEMENTS) return dt_too_large(trial);
    return operation->op != DT_SPLAT_LOAD || load_stays_in_view(trial, operation);
}

static bool run(struct dt_trial *trial, const struct dt_splat_program *program,
                struct dt_runs *actual) {
    const struct dt_splat_case *splat = case_of(trial);
    struct dt_splat_machine machine = {
        .device = &splat->device, .type = splat->type, .arena = trial->arena};
    for (size_t i = 0; i < program->operations.count; i++)
        if (!run_operation(trial, &machine, &program->operations.at[i], i)) return false;
    for (int64_t lane = 0; lane < machine.computed.count; lane++)
        dt_runs_add(actual, lane, machine.computed.lanes[lane], 1);
    return machine.received == machine.sent.count ||
           !dt_breaks(trial, DT_UNDEFINED, DT_SPLAT_RULE_FIFO,
                      "%zu vectors are sent and %zu received", machine.sent.count,
                      machine.received);
}

static void judge(struct dt_trial *trial, const void *program) {
    const struct dt_splat_case *splat = case_of(trial);
    const struct dt_comparison frame = {
        .end = splat->lanes,
        .place = "lane",
        .source_place = "element",
        .element_length = 1,
    };
    struct dt_comparison *comparison = dt_comparison_new(trial, splat->lanes, frame);
    if (!run(trial, program, &comparison->actual)) return;
    dt_splat_reference(splat, &comparison->expected);
    if (!dt_compare(trial, comparison)) return;
    const char *unmet = dt_splat_unmet_requirement(splat);
    if (unmet)
        dt_breaks(trial, DT_ACCEPTED_ILLEGAL, DT_SPLAT_RULE_REQUIRES,
                  "the lanes are right, but the device does not meet the required %s", unmet);
}

const struct dt_oracle dt_splat_oracle = {
    .rules = rules,
    .rule_count = DT_COUNT(rules),
    .legality = dt_splat_legality,
    .judge = judge,
};
