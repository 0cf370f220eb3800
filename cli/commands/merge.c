#include "cli/commands.h"

enum dt_exit dt_merge_command(struct dt_call *call) {
    const struct dt_command_line *arguments = &call->arguments;
    /* Looked at first, so that a wrong name does not leave a new, empty store behind. */
    for (size_t i = 0; i < arguments->operand_count; i++) {
        struct dt_store *other = dt_store_open(arguments->operands[i], DT_TO_READ, &call->error);
        if (other == NULL) return DT_EXIT_BAD_INPUT;
        dt_store_close(other);
    }
    return dt_exit_if(dt_open_store(call, DT_TO_FILL) &&
                      dt_store_merge(call->recorder.store, arguments->operands,
                                     arguments->operand_count, &call->error));
}
