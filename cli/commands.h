/* The commands: each is a file in cli/commands/, and a row of the table in main.c. */
#ifndef DT_CLI_COMMANDS_H
#define DT_CLI_COMMANDS_H

#include "cli/call.h"
#include "cli/output.h"

typedef enum dt_exit dt_command(struct dt_call *call);

dt_command dt_fuzz_command, dt_gen_command, dt_run_command, dt_lower_command, dt_list_command,
    dt_show_command, dt_replay_command, dt_promote_command, dt_mark_command, dt_merge_command,
    dt_baseline_command, dt_operations_command, dt_faults_command, dt_devices_command,
    dt_targets_command, dt_report_command, dt_decode_command;

static inline enum dt_exit dt_exit_if(bool ok) {
    return ok ? DT_EXIT_CLEAN : DT_EXIT_BAD_INPUT;
}

#endif
