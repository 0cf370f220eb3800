#include "cli/commands.h"

#include <string.h>

static bool find(struct dt_call *call, const char *id, struct dt_finding *finding) {
    return dt_store_find(call->recorder.store, id, finding, &call->arena, &call->error);
}

/* Both end up with the other's report, and with its state and note unless new ones are given. */
static bool tie(struct dt_call *call, const struct dt_finding *finding, struct dt_mark mark,
                bool has_state) {
    struct dt_store *store = call->recorder.store;
    struct dt_finding other;
    if (!find(call, DT_GIVEN(call, SAME_AS), &other)) return false;
    const struct dt_id other_id = dt_finding_id(&other);
    if (!has_state) mark.state = other.state;
    if (strcmp(other_id.text, dt_finding_id(finding).text) == 0) {
        mark.report = "";
        return dt_store_mark(store, finding, mark, false, &call->error);
    }
    if (mark.note == NULL && other.state_note[0] != '\0') mark.note = other.state_note;
    mark.report = other.report[0] != '\0' ? other.report : other_id.text;
    if (!dt_store_mark(store, finding, mark, true, &call->error)) return false;
    mark.is_flaky = dt_is_flaky(&other);
    return dt_store_mark(store, &other, mark, true, &call->error);
}

enum dt_exit dt_mark_command(struct dt_call *call) {
    const char *const *operands = call->arguments.operands;
    const size_t count = call->arguments.operand_count;
    size_t state = 0;
    struct dt_finding finding;
    if (count == 1 && !DT_GIVEN(call, SAME_AS))
        return dt_exit_if(DT_FAIL(&call->error, "mark: needs ID STATE [NOTE], or --same-as"));
    if ((count > 1 && !dt_parse_name(operands[1], dt_state_names, "state", &state, &call->error)) ||
        !dt_open_store(call, DT_TO_CHANGE) || !find(call, operands[0], &finding))
        return DT_EXIT_BAD_INPUT;
    const struct dt_mark mark = {.state = (enum dt_state)state,
                                 .note = count > 2 ? operands[2] : DT_GIVEN(call, NOTE),
                                 .is_flaky = dt_is_flaky(&finding) && state != DT_STATE_FIXED};
    return dt_exit_if(DT_GIVEN(call, SAME_AS) ? tie(call, &finding, mark, count > 1)
                                              : dt_store_mark(call->recorder.store, &finding, mark,
                                                              true, &call->error));
}
