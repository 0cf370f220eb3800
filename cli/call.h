/* One call of the program: its arguments, and what it has opened. `main` closes it all. */
#ifndef DT_CLI_CALL_H
#define DT_CLI_CALL_H

#include "cli/options.h"
#include "fuzz/harness.h"
#include "fuzz/recorder.h"
#include "reports/junit.h"

enum dt_exit {
    DT_EXIT_CLEAN = 0,
    DT_EXIT_FINDINGS = 1,
    DT_EXIT_BAD_INPUT = 2,
    DT_EXIT_CANNOT_RUN = 125,
};

struct dt_turn {
    const char *usual; /* the family's name for the target; NULL for the first */
    struct dt_harness harness;
    uint32_t failing_classes;
};

struct dt_call {
    const char *command;
    struct dt_command_line arguments;
    struct dt_arena arena;
    struct dt_error error; /* `main` prints it if the command ends with one */
    struct dt_harness harness;
    /* Once a case has needed another target than the first: all that are open, that one first. */
    DT_LIST(struct dt_turn) turns;
    enum dt_exit failed_turn; /* why one of them did not open */
    uint32_t failing_classes; /* a bit for each enum dt_class that gives exit status 1 */
    bool scope_names_families;
    struct dt_baseline baseline;
    struct dt_recorder recorder;
    struct dt_junit junit;
};

#define DT_GIVEN(call, id) ((call)->arguments.option[DT_OPTION_##id])

/* Prints the error as one line on standard error, and clears it. */
void dt_complain(struct dt_call *call);

const char *dt_store_path(const struct dt_call *call);

/* It is then `call->recorder.store`. */
bool dt_open_store(struct dt_call *call, enum dt_access access);

/* Reads the file that --baseline names, if any, once. */
bool dt_read_baseline(struct dt_call *call);

/* Starts the record of a run on the open target, in the open store if there is one. */
bool dt_start_recording(struct dt_call *call);

void dt_call_close(struct dt_call *call);

#endif
