/* kernel: a whole Triton kernel, as TTIR or TTGIR, and the LLVM IR that a compiler makes of it. */
#ifndef DT_CORE_FAMILIES_KERNEL_H
#define DT_CORE_FAMILIES_KERNEL_H

#include "core/arguments.h"
#include "core/family.h"

/* For a scope's `lacks`: the operations and the syntax that came with these releases of Triton. */
enum { DT_KERNEL_HAS_3_6 = 1 << 0, DT_KERNEL_HAS_3_7 = 1 << 1, DT_KERNEL_HAS_3_8 = 1 << 2 };

enum dt_kernel_vendor { DT_KERNEL_AMD, DT_KERNEL_NVIDIA };

/* Only the built-in ones exist: gfx942, gfx950, gfx1250, sm80 and sm90. */
struct dt_kernel_device {
    struct dt_device head;
    enum dt_kernel_vendor vendor;
    int64_t lanes;     /* in a wave */
    int64_t lds_bytes; /* that a workgroup may have */
};

/* A compile option by Triton's name, such as num_stages. */
struct dt_kernel_option {
    const char *name;
    int64_t value;
    bool is_switch; /* written as true or false */
};

/* What it points to lives in the arena that it was read or built in. */
struct dt_kernel_case {
    struct dt_case head;
    struct dt_kernel_device device;
    bool is_device_chosen; /* otherwise TTGIR's own `ttg.target` is taken */
    int64_t waves;         /* asked for; TTGIR states its own, in `ttg.num-warps` */
    struct dt_ints grid;   /* one to three extents */
    DT_LIST(struct dt_kernel_option) options;
    const char *ir;
    const char *entry; /* NULL for the first public function */
    struct dt_arguments arguments;
};

/* The module as one pass left it, in generic form. */
struct dt_kernel_stage {
    const char *pass; /* as triton-opt names it: "tritongpu-coalesce" */
    const char *ir;
};

struct dt_kernel_stages {
    struct dt_kernel_stage *items;
    size_t count;
};

struct dt_kernel_program {
    const char *llvm;
    int64_t lds_bytes;  /* allocated */
    const char *source; /* the case's kernel in generic form; NULL if its `ir` is that already */
    /* Read these through dt_kernel_stages. */
    struct dt_kernel_stages stages;
    /* Has the target compile the kernel again and fill `stages`. NULL once it has, and in an answer
     * that was stored or came from another target. */
    void (*trace)(struct dt_kernel_program *program);
};

/* Whether the module has its layouts and waves already, and so is lowered from there. */
bool dt_kernel_is_ttgir(const char *ir);

/* The device of one of Triton's targets, such as "hip:gfx942" or "cuda:80". */
const struct dt_kernel_device *dt_kernel_device_of(const char *target, struct dt_error *error);

/* The module after each pass that changed it, in order, up to the last before `make_llir`; none if
 * the target cannot tell. The first call costs several compilations, so make it only for a kernel
 * that is wrong. They then stay in the program, and are stored with it. */
static inline struct dt_kernel_stages dt_kernel_stages(const struct dt_kernel_program *program) {
    if (program->trace != NULL) {
        program->trace((struct dt_kernel_program *)program);
    }
    return program->stages;
}

#endif
