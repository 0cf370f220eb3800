/* The commands of a lit test, as words. They are only read: nothing here starts one. */
#ifndef DT_LOWERING_MLIR_LIT_COMMANDS_H
#define DT_LOWERING_MLIR_LIT_COMMANDS_H

#include "core/list.h"
#include "core/words.h"

/* Commands between `|`, each without its quotes. A redirection is a word of its own. */
struct dt_lit_pipe {
    DT_LIST(struct dt_words) commands;
};

struct dt_lit_pipes {
    size_t count;
    struct dt_lit_pipe *at;
};

/* From the RUN: lines, with continued lines joined and what DEFINE: lines name put in. */
struct dt_lit_pipes dt_lit_read(const char *text, struct dt_arena *arena);

#endif
