#include "cli/commands.h"

enum dt_exit dt_mark_command(struct dt_call *call) {
    const char *const *operands = call->arguments.operands;
    const char *note = call->arguments.operand_count > 2 ? operands[2] : DT_GIVEN(call, NOTE);
    size_t state = 0;
    struct dt_finding finding;
    return dt_exit_if(
        dt_parse_name(operands[1], dt_state_names, "state", &state, &call->error) &&
        dt_open_store(call, DT_TO_CHANGE) &&
        dt_store_find(call->recorder.store, operands[0], &finding, &call->arena, &call->error) &&
        dt_store_mark(call->recorder.store, dt_signature_id(&finding.signature),
                      (enum dt_state)state, note, &call->error));
}
