/* Cuts a stream into JSON objects as people write them: one a line, pretty-printed, or in an array.
 * It reads no further than it must, and a broken object costs only itself. */
#ifndef DT_CORE_CASE_FILE_H
#define DT_CORE_CASE_FILE_H

#include "core/error.h"

#include <jansson.h>

/* Starts as {.descriptor = descriptor}. */
struct dt_case_file {
    int descriptor;
    bool is_dialogue; /* the writer waits for our answer, so a line that stops short is broken */
    char *bytes;
    size_t start, count, capacity;
    size_t lines_passed, column;
    size_t skipped_bytes; /* since this object was asked for */
    bool in_array, has_ended;
    int failure; /* an errno, or below 0 for bad text; reported once what came before it is used */
};

enum dt_cut { DT_CUT_OBJECT, DT_CUT_BROKEN, DT_CUT_END };

/* Gives the next object, which the caller releases, or what is wrong with it; and its first line.
 */
enum dt_cut dt_case_file_next(struct dt_case_file *file, json_t **json, size_t *line,
                              struct dt_error *error);
void dt_case_file_free(struct dt_case_file *file);

#endif
