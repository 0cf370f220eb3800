/* Descriptor words, as they are pasted from a debugger, a lit test or LLVM IR. */
#ifndef DT_REPORTS_PASTED_H
#define DT_REPORTS_PASTED_H

#include "core/descriptor.h"

/* Takes 0x hex, bare hex of 8 digits and signed decimals, and passes over punctuation, types and
 * a debugger's address column. Digits that could be of either base take it from the other words. */
bool dt_read_pasted_words(const char *text, struct dt_descriptor *descriptor,
                          struct dt_arena *arena, struct dt_error *error);

#endif
