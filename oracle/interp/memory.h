/* Memory: buffers that lie far apart, with bounds, liveness, and a mark for each byte. */
#ifndef DT_ORACLE_INTERP_MEMORY_H
#define DT_ORACLE_INTERP_MEMORY_H

#include "oracle/interp/thread.h"

enum dt_buffer_kind { DT_BUFFER_GIVEN, DT_BUFFER_HEAP, DT_BUFFER_STACK, DT_BUFFER_GLOBAL };

struct dt_buffer {
    uint64_t address; /* a multiple of 2^32 */
    int64_t bytes;
    enum dt_buffer_kind kind;
    bool is_dead, is_read_only;
    uint8_t *data, *marks;
    float *slack;             /* of the float that each byte is part of; NULL until one has any */
    struct dt_touch *touches; /* NULL until a parallel loop touches it */
    const struct dt_buffer *below; /* on its thread's stack */
    /* May be NULL. Sees each access, once it is known to be in bounds, before it is made. `written`
     * is NULL for a read. */
    void (*watch)(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset, int64_t bytes,
                  const uint8_t *written);
};

struct dt_global {
    const struct dt_ir_op *op; /* that declares it */
    struct dt_buffer *buffer;
};

/* Its bytes are unspecified. */
struct dt_buffer *dt_allocate(struct dt_thread *thread, int64_t bytes, enum dt_buffer_kind kind);
void dt_deallocate(struct dt_thread *thread, uint64_t address);

/* Ends the thread's allocations on the stack that came after `kept`. */
void dt_unwind_stack(struct dt_thread *thread, const struct dt_buffer *kept);

/* The buffer that an address lies in or near, or NULL. */
struct dt_buffer *dt_buffer_near(const struct dt_world *world, uint64_t address);

/* The buffer of a global. The first call makes it, and sets `*is_new` for the caller to fill it. */
struct dt_buffer *dt_global_buffer(struct dt_thread *thread, const struct dt_ir_op *declaration,
                                   int64_t bytes, bool *is_new);

/* One element, of whole bytes. An access outside a live buffer ends the run. */
struct dt_element dt_load(struct dt_thread *thread, uint64_t address, unsigned width);
void dt_store(struct dt_thread *thread, uint64_t address, unsigned width,
              struct dt_element element);

/* The same as one half of an atomic operation, which races only with what is not one. */
struct dt_element dt_load_atomically(struct dt_thread *thread, uint64_t address, unsigned width);
void dt_store_atomically(struct dt_thread *thread, uint64_t address, unsigned width,
                         struct dt_element element);

/* The ranges may overlap. */
void dt_copy_bytes(struct dt_thread *thread, uint64_t to, uint64_t from, int64_t bytes);

#endif
