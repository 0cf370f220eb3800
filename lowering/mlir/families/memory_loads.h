/* What the tdm, gather and block adapters share: each writes a case as a kernel, has MLIR lower it,
 * and hands back the function that comes out. */
#ifndef DT_LOWERING_MLIR_FAMILIES_MEMORY_LOADS_H
#define DT_LOWERING_MLIR_FAMILIES_MEMORY_LOADS_H

#include "lowering/mlir/adapter.h"

struct dt_load_route {
    /* Writes the case as a function named `symbol` and returns the pipeline for it. Or writes
     * nothing, sets the answer and returns NULL. */
    const char *(*write)(const struct dt_case *any, const char *symbol, FILE *out,
                         struct dt_answer *answer, struct dt_arena *arena);
    /* May be NULL. Changes how that function is called. */
    void (*arrange)(struct dt_kernel_call *call, struct dt_arena *arena);
    /* May be NULL. One refusal fails a whole module, so cases that are likely to be refused get a
     * module of their own. A wrong guess costs only time. */
    bool (*is_doubtful)(const struct dt_case *any);
};

/* As an adapter's `lower`. A case that is NULL is passed over. */
bool dt_load_route_lower(const struct dt_load_route *route, const struct dt_mlir_target *mlir,
                         const struct dt_case *const *cases, size_t count,
                         struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error);

/* As an adapter's `write_reproducer`. */
bool dt_load_route_reproduce(const struct dt_load_route *route, const struct dt_mlir_target *mlir,
                             const struct dt_case *any, FILE *out, struct dt_arena *arena,
                             struct dt_error *error);

/* The memref type of a window's tensor, with `?` for what is dynamic. `space` starts with ", " or
 * is empty. */
const char *dt_tensor_type_text(const struct dt_window *window, const struct dt_window *dynamic,
                                struct dt_type type, int64_t offset, const char *space,
                                struct dt_arena *arena);

/* For a family whose cases have no offset: the tensor is put this many elements into its buffer,
 * so that offset memrefs are tried too. It is whole bytes, and shrinks with the origin. */
int64_t dt_tensor_offset(const struct dt_window *window);

/* `1, 2, 3`; and `%name0, %name1, %name2`. */
const char *dt_numbers_text(const struct dt_ints *numbers, struct dt_arena *arena);
const char *dt_names_text(const char *name, size_t count, struct dt_arena *arena);

#endif
