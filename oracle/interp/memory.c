#include "oracle/interp/memory.h"

#include <string.h>

/* Buffer n lies in the middle of span n + 1. */
enum { SPAN_BITS = 36, BYTES_A_STEP = 16 };
/* Kept in a byte's mark. */
enum { MARK_BITS = 3, OPEN_SIGN = 4 };

enum access { READ, WRITE, ATOMIC, ACCESS_COUNT };

/* The world's turn at a byte's latest access of each kind from a parallel loop, or at an earlier
 * one that is still concurrent. */
struct dt_touch {
    uint32_t turns[ACCESS_COUNT];
};

struct dt_buffer *dt_allocate(struct dt_thread *thread, int64_t bytes, enum dt_buffer_kind kind) {
    struct dt_world *world = thread->world;
    if (bytes < 0 || bytes > DT_MAX_RUN_BYTES) dt_stop(thread, DT_END_LIMIT, "too much memory");
    dt_spend(thread, bytes / BYTES_A_STEP);
    struct dt_buffer *buffer = dt_run_memory(thread, sizeof *buffer);
    *DT_APPEND(world->arena, world->buffers.at, world->buffers.count) = buffer;
    *buffer = (struct dt_buffer){(2 * world->buffers.count + 1) << (SPAN_BITS - 1), bytes, kind};
    buffer->data = dt_run_memory(thread, bytes + (int64_t)sizeof world->seed);
    buffer->marks = memset(dt_run_memory(thread, bytes), DT_UNSPECIFIED, (size_t)bytes);
    for (size_t at = 0; at < (size_t)bytes; at += sizeof world->seed) {
        world->seed = dt_scramble(world->seed);
        memcpy(buffer->data + at, &world->seed, sizeof world->seed);
    }
    if (kind == DT_BUFFER_STACK) {
        buffer->below = thread->stack;
        thread->stack = buffer;
    }
    return buffer;
}

struct dt_buffer *dt_buffer_near(const struct dt_world *world, uint64_t address) {
    const uint64_t place = (address >> SPAN_BITS) - 1;
    return place < world->buffers.count ? world->buffers.at[place] : NULL;
}

void dt_deallocate(struct dt_thread *thread, uint64_t address) {
    struct dt_buffer *buffer = dt_buffer_near(thread->world, address);
    DT_UNDEFINED_IF(!buffer || buffer->address != address || buffer->kind > DT_BUFFER_HEAP, thread,
                    "it frees what was not allocated");
    DT_UNDEFINED_IF(buffer->is_dead, thread, "it frees a buffer twice");
    buffer->is_dead = true;
}

void dt_unwind_stack(struct dt_thread *thread, const struct dt_buffer *kept) {
    for (; thread->stack && thread->stack != kept; thread->stack = thread->stack->below)
        ((struct dt_buffer *)thread->stack)->is_dead = true;
}

struct dt_buffer *dt_global_buffer(struct dt_thread *thread, const struct dt_ir_op *declaration,
                                   int64_t bytes, bool *is_new) {
    struct dt_world *world = thread->world;
    *is_new = false;
    for (size_t i = 0; i < world->globals.count; i++)
        if (world->globals.at[i].op == declaration) return world->globals.at[i].buffer;
    struct dt_buffer *buffer = dt_allocate(thread, bytes, DT_BUFFER_GLOBAL);
    *DT_APPEND(world->arena, world->globals.at, world->globals.count) =
        (struct dt_global){declaration, buffer};
    *is_new = true;
    return buffer;
}

/* Whether that turn was another iteration of a loop that is still running. */
static bool is_concurrent(const struct dt_thread *thread, uint32_t turn) {
    for (const struct dt_frame *frame = thread->frame; frame && turn != 0; frame = frame->outer)
        if (turn >= frame->loop_began && turn < frame->iteration_began) return true;
    return false;
}

/* A program may write what is there already: no order of its iterations could show that. */
static void check_races(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset,
                        int64_t bytes, enum access access, const uint8_t *written) {
    if (!buffer->touches)
        buffer->touches = dt_run_memory(thread, buffer->bytes * (int64_t)sizeof *buffer->touches);
    const bool is_harmless = written && !thread->world->is_source &&
                             memcmp(written, buffer->data + offset, (size_t)bytes) == 0;
    for (int64_t at = offset; at < offset + bytes && !is_harmless; at++) {
        uint32_t *turns = buffer->touches[at].turns;
        for (enum access other = READ; other < ACCESS_COUNT; other++)
            DT_UNDEFINED_IF((other != access || access == WRITE) &&
                                is_concurrent(thread, turns[other]),
                            thread, "iterations of a parallel loop race");
        if (!is_concurrent(thread, turns[access])) turns[access] = thread->world->turn;
    }
}

/* The buffer that holds these bytes; `*address` becomes the offset in it. */
static struct dt_buffer *reach(struct dt_thread *thread, uint64_t *address, int64_t bytes,
                               enum access access, const uint8_t *written) {
    struct dt_buffer *buffer = dt_buffer_near(thread->world, *address);
    const char *verb = written ? "writes" : "reads";
    if (!buffer) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "it %s far outside every buffer", verb);
    const int64_t offset = (int64_t)(*address -= buffer->address);
    if (offset < 0 || bytes > buffer->bytes - offset)
        dt_stop(thread, DT_END_OUT_OF_BOUNDS,
                "it %s bytes %" PRId64 " to %" PRId64 " of a buffer of %" PRId64, verb, offset,
                offset + bytes - 1, buffer->bytes);
    DT_UNDEFINED_IF(buffer->is_dead, thread, "it %s a buffer that is gone", verb);
    DT_UNDEFINED_IF(written && buffer->is_read_only, thread, "it writes to a constant");
    if (thread->parallel_depth > 0) check_races(thread, buffer, offset, bytes, access, written);
    if (buffer->watch) buffer->watch(thread, buffer, offset, bytes, written);
    return buffer;
}

static struct dt_element load(struct dt_thread *thread, uint64_t at, unsigned width,
                              enum access access) {
    const size_t bytes = (width + 7) / 8;
    const struct dt_buffer *buffer = reach(thread, &at, (int64_t)bytes, access, NULL);
    struct dt_element element = {.slack = buffer->slack ? buffer->slack[at] : 0,
                                 .has_open_sign = buffer->marks[at] & OPEN_SIGN};
    memcpy(&element.bits, buffer->data + at, bytes);
    element.bits = dt_wrapped(element.bits, width);
    for (size_t i = 0; i < bytes; i++)
        element.mark = DT_MAX(element.mark, (uint8_t)(buffer->marks[at + i] & MARK_BITS));
    return element;
}

static void store(struct dt_thread *thread, uint64_t at, unsigned width, struct dt_element element,
                  enum access access) {
    const size_t bytes = (width + 7) / 8;
    struct dt_buffer *buffer =
        reach(thread, &at, (int64_t)bytes, access, (const uint8_t *)&element.bits);
    memcpy(buffer->data + at, &element.bits, bytes);
    memset(buffer->marks + at, element.mark | (element.has_open_sign ? OPEN_SIGN : 0), bytes);
    if (element.slack > 0 && !buffer->slack)
        buffer->slack = dt_run_memory(thread, buffer->bytes * (int64_t)sizeof *buffer->slack);
    for (size_t i = 0; buffer->slack && i < bytes; i++)
        buffer->slack[at + i] = element.slack;
}

struct dt_element dt_load(struct dt_thread *thread, uint64_t address, unsigned width) {
    return load(thread, address, width, READ);
}

void dt_store(struct dt_thread *thread, uint64_t address, unsigned width,
              struct dt_element element) {
    store(thread, address, width, element, WRITE);
}

struct dt_element dt_load_atomically(struct dt_thread *thread, uint64_t address, unsigned width) {
    return load(thread, address, width, ATOMIC);
}

void dt_store_atomically(struct dt_thread *thread, uint64_t address, unsigned width,
                         struct dt_element element) {
    store(thread, address, width, element, ATOMIC);
}

void dt_copy_bytes(struct dt_thread *thread, uint64_t to, uint64_t from, int64_t bytes) {
    DT_UNDEFINED_IF(bytes < 0, thread, "it copies a negative number of bytes");
    dt_spend(thread, bytes / 4);
    for (int64_t n = 0; n < bytes; n++) {
        const uint64_t at = (uint64_t)(to > from ? bytes - 1 - n : n);
        dt_store(thread, to + at, 8, dt_load(thread, from + at, 8));
    }
}
