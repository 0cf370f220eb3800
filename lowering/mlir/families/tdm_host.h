/* Loads LLVM IR meant for the GPU into this process, with a recorder in place of the tdm load. */
#ifndef DT_LOWERING_MLIR_FAMILIES_TDM_HOST_H
#define DT_LOWERING_MLIR_FAMILIES_TDM_HOST_H

#include "core/arena.h"

struct dt_tdm_host {
    void *library;   /* from dlopen */
    uint32_t *words; /* the 20 that the last load was given */
};

/* Returns NULL, or why it cannot be done. Leaves no file behind. */
const char *dt_tdm_host_open(const char *llc, const char *llvm_ir, struct dt_tdm_host *host,
                             struct dt_arena *arena);

#endif
