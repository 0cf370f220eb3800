/* What tells one death of a target from another. */
#ifndef DT_FUZZ_CRASH_H
#define DT_FUZZ_CRASH_H

#include "oracle/verdict.h"

struct dt_last_words {
    char text[160];
    bool is_telling; /* false if it gives only the signal or the exit status */
};

/* Whether it is a crash of the compiler itself, which its adapter may have outlived. */
bool dt_has_died(const struct dt_verdict *verdict);

/* Of a crash's detail: the failed assertion or the error, else the top frame that is the target's
 * own, else its last line. Numbers become #, and paths go. */
struct dt_last_words dt_last_words(const char *detail);

/* The first line of any message, in the same way. */
struct dt_last_words dt_plain_words(const char *message);

bool dt_died_alike(const struct dt_verdict *a, const struct dt_verdict *b);

#endif
