/* tdm: a Tensor Data Mover load of one tile into LDS, with hardware padding (AMD gfx1250). */
#ifndef DT_CORE_FAMILIES_TDM_H
#define DT_CORE_FAMILIES_TDM_H

#include "core/descriptor.h"
#include "core/family.h"

/* A device may have tighter limits than the descriptor's fields, never wider ones. */
struct dt_tdm_device {
    struct dt_device head;
    int64_t lds_bytes;
    int64_t max_rank;
    int64_t max_tile;      /* elements along one dimension */
    int64_t max_pad;       /* bytes */
    int64_t max_pad_every; /* bytes */
};

struct dt_tdm_case {
    struct dt_case head;
    struct dt_tdm_device device;
    struct dt_type type;
    struct dt_window window;
    int64_t pad, pad_every; /* bytes */
    int64_t waves;
    int64_t global_address; /* of the tensor's first element */
    int64_t lds_address;
    struct dt_window dynamic; /* divisors; see dt_is_dynamic */
    bool checks_dynamic;      /* the lowering answers for them, not its caller */
};

struct dt_tdm_program {
    int64_t lds_bytes;                 /* allocated at the case's lds_address */
    int64_t pad, pad_every;            /* as kept; 0 and 0 if none */
    struct dt_descriptors descriptors; /* one a wave: groups 0 to 3 in order */
    /* Empty, unless the readers follow no layout. Entry i is a byte of the allocation from which
     * one takes element i of the tile, modulo its size; or DT_NONE. */
    DT_LIST(int64_t) reads;
};

#endif
