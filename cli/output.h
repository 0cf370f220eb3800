/* The files that -o and --junit name. */
#ifndef DT_CLI_OUTPUT_H
#define DT_CLI_OUTPUT_H

#include "cli/call.h"

/* Before any work is done: whether they can be written, and nothing would be lost by it. */
bool dt_check_outputs(struct dt_call *call);

/* Writes a file, or standard output if `path` is NULL, once `write` has made all of its text. A
 * file is replaced whole or not at all. */
typedef bool dt_writer(struct dt_call *call, FILE *out);
bool dt_write_output(struct dt_call *call, const char *path, dt_writer *write);

/* Writes the file that --junit names, if any. */
bool dt_write_junit(struct dt_call *call);

#endif
