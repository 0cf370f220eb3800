#include "cli/probe.h"

#include "cli/inputs.h"
#include "cli/stored.h"
#include "core/case.h"
#include "fuzz/generator.h"
#include "fuzz/shrink/shrink.h"
#include "fuzz/triage.h"

#include <string.h>

/* UNCLEAR: another fault, an input that does not parse, a target that does not run. */
enum presence { ABSENT, UNCLEAR, PRESENT, PRESENCE_COUNT };

static const char *const tools[] = {"bisect", "cvise", "mlir-reduce", NULL};
static const enum dt_exit statuses[][PRESENCE_COUNT] = {
    {[ABSENT] = 0, [UNCLEAR] = 125, [PRESENT] = 1},
    {[ABSENT] = 1, [UNCLEAR] = 1, [PRESENT] = 0},
    {[ABSENT] = 0, [UNCLEAR] = 0, [PRESENT] = 1},
};

struct probe {
    struct dt_call *call;
    struct dt_finding finding;
    struct dt_arena arena;
    enum presence presence;
};

static enum presence look(struct probe *probe, const struct dt_case *any, bool is_shrunk) {
    const struct dt_harness *harness = &probe->call->harness;
    const struct dt_signature *wanted = &probe->finding.signature;
    struct dt_attempt attempt;
    if (!dt_attempt(harness, any, &attempt, &probe->arena, &probe->call->error)) return UNCLEAR;
    const enum dt_outcome outcome = attempt.trial.verdict.outcome;
    if (dt_class_of(outcome) == DT_CLASS_PASS) return ABSENT;
    if (outcome != wanted->outcome || strcmp(any->family->name, wanted->family) != 0)
        return UNCLEAR;
    if (!is_shrunk && dt_is_named_by_shrinking(&attempt.trial))
        attempt = dt_shrink(harness, &attempt);
    const struct dt_finding found =
        dt_finding_of(harness, &attempt, &(struct dt_origin){"", -1, ""});
    return strcmp(found.signature.cause, wanted->cause) == 0 ? PRESENT : UNCLEAR;
}

static bool look_at_input(const struct dt_input *input, void *context) {
    struct probe *probe = context;
    const bool is_plain = input->plain != NULL &&
                          strcmp(input->plain->family->name, probe->finding.signature.family) == 0;
    const struct dt_case *any = is_plain ? input->plain : input->any;
    const enum presence presence = any != NULL ? look(probe, any, false) : UNCLEAR;
    if (input->problem != NULL)
        dt_error_set(&probe->call->error, "%s: %s", dt_input_place(input, &probe->arena),
                     input->problem);
    probe->presence = DT_MAX(probe->presence, presence);
    dt_arena_reset(&probe->arena);
    return probe->presence != PRESENT;
}

static void search(struct probe *probe) {
    struct dt_call *call = probe->call;
    const struct dt_case *any =
        dt_stored_case(call, &probe->finding, probe->finding.shrunk_case, &call->arena);
    probe->presence = UNCLEAR;
    if (any == NULL) return;
    /* A .mlir file holds no pipeline, so it gets the finding's. The target is open by now, and
     * takes it for no more than a store's word. */
    if (!DT_GIVEN(call, PASSES)) DT_GIVEN(call, PASSES) = dt_case_pipeline(any);
    if (!DT_GIVEN(call, INPUT)) {
        probe->presence = look(probe, any, true);
        return;
    }
    probe->presence = ABSENT;
    const struct dt_input_reader reader = {call, &probe->arena, false, look_at_input, probe};
    dt_read_inputs(&reader, &DT_GIVEN(call, INPUT), 1);
}

enum dt_exit dt_probe(struct dt_call *call) {
    static const char *const words[] = {
        [ABSENT] = "absent", [UNCLEAR] = "unclear", [PRESENT] = "present"};
    size_t tool = 0;
    struct probe probe = {.call = call, .presence = UNCLEAR};
    if (!DT_GIVEN(call, FOR) || call->arguments.operand_count != 1) {
        dt_error_set(&call->error, "replay: --for needs exactly one ID, and --input needs --for");
        return DT_EXIT_BAD_INPUT;
    }
    if (!dt_parse_name(DT_GIVEN(call, FOR), tools, "tool", &tool, &call->error))
        return DT_EXIT_BAD_INPUT;
    if (dt_open_store(call, DT_TO_READ) &&
        dt_store_find(call->recorder.store, call->arguments.operands[0], &probe.finding,
                      &call->arena, &call->error) &&
        dt_open_target_for(call, &probe.finding) == DT_EXIT_CLEAN)
        search(&probe);
    dt_arena_free(&probe.arena);
    if (probe.presence == UNCLEAR && call->error.text[0] != '\0') dt_complain(call);
    printf(DT_GIVEN(call, JSON) ? "{\"finding\":\"%s\"}\n" : "the finding is %s\n",
           words[probe.presence]);
    return statuses[tool][probe.presence];
}
