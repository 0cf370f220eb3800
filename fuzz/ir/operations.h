/* The operations that a text of IR holds, in any form: what a finding's cause is made of. */
#ifndef DT_FUZZ_IR_OPERATIONS_H
#define DT_FUZZ_IR_OPERATIONS_H

#include "core/arena.h"
#include "core/words.h"

/* Their names, sorted. They are read from the text, which a case that crashed the tool has too. */
struct dt_words dt_operations_in(const char *text, struct dt_arena *arena);

/* Whether the text has each of `names`, every one of which follows a space. */
bool dt_has_operations(const char *text, const char *names);

#endif
