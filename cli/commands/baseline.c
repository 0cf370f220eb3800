#include "cli/commands.h"

static bool put_baseline(struct dt_call *call, FILE *out) {
    return dt_baseline_write(call->recorder.store, out, &call->error);
}

enum dt_exit dt_baseline_command(struct dt_call *call) {
    return dt_exit_if(dt_open_store(call, DT_TO_READ) &&
                      dt_write_output(call, DT_GIVEN(call, OUTPUT), put_baseline));
}
