#include "oracle/interp/thread.h"

enum dt_end dt_world_try(struct dt_world *world, void (*body)(void *context), void *context) {
    if (_setjmp(world->exit) == 0) body(context);
    return world->end;
}

void dt_stop(struct dt_thread *thread, enum dt_end end, const char *format, ...) {
    struct dt_world *world = thread->world;
    va_list arguments;
    va_start(arguments, format);
    world->why = dt_arena_vprintf(world->arena, format, arguments);
    va_end(arguments);
    world->end = end;
    world->at = thread->op;
    _longjmp(world->exit, 1);
}

void dt_not_modelled(struct dt_thread *thread, const char *form) {
    dt_stop(thread, DT_END_UNSUPPORTED, "%s with %s", thread->op ? thread->op->name : "a function",
            form);
}

void dt_open_point(struct dt_thread *thread, const char *what) {
    if (thread->world->is_source) dt_stop(thread, DT_END_OPEN, "%s", what);
}

void dt_spend(struct dt_thread *thread, int64_t steps) {
    if (steps > thread->world->steps_left) dt_stop(thread, DT_END_LIMIT, "too many steps");
    thread->world->steps_left -= steps;
}

void *dt_run_memory(struct dt_thread *thread, int64_t bytes) {
    struct dt_world *world = thread->world;
    if (bytes < 0 || bytes > DT_MAX_RUN_BYTES - world->used_bytes)
        dt_stop(thread, DT_END_LIMIT, "too much memory");
    world->used_bytes += bytes;
    return dt_arena_zeroed(world->arena, (size_t)bytes);
}

struct dt_element dt_unspecified(struct dt_thread *thread, unsigned width) {
    const uint64_t noise = thread->world->seed = dt_scramble(thread->world->seed);
    return (struct dt_element){dt_wrapped((dt_uwide)~noise << 64 | noise, width),
                               .mark = DT_UNSPECIFIED};
}
