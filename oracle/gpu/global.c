/* Which global bytes two threads touch with no barrier between. That is no fault of a compiler's,
 * but the order of the source's accesses to them need not hold. */
#include "oracle/gpu/memory.h"

enum { PAGE_BYTES = 256, SEVERAL = UINT16_MAX };

/* Made when one of its bytes is first touched. */
struct dt_global_page {
    struct global_byte {
        uint32_t epoch;
        uint16_t threads[DT_ACCESS_COUNT]; /* 0 for none, SEVERAL, or one's number plus 1 */
        bool is_noted;
    } bytes[PAGE_BYTES];
};

static void note(struct dt_gpu *gpu, uint64_t address) {
    struct dt_gpu_notes *notes = gpu->notes;
    const size_t count = notes->contested.count;
    struct dt_gpu_span *last = count > 0 ? &notes->contested.at[count - 1] : NULL;
    if (last && last->address + (uint64_t)last->bytes == address)
        last->bytes++;
    else
        *DT_APPEND(gpu->world->arena, notes->contested.at, notes->contested.count) =
            (struct dt_gpu_span){address, 1};
}

/* Returns whether it is contested. */
static bool touch(struct global_byte *byte, enum dt_access access, uint16_t own) {
    bool is_contested = false;
    for (enum dt_access other = DT_READS; other < DT_ACCESS_COUNT; other++)
        is_contested |= byte->threads[other] != 0 && byte->threads[other] != own &&
                        (other != access || access == DT_WRITES);
    byte->threads[access] =
        byte->threads[access] == 0 || byte->threads[access] == own ? own : SEVERAL;
    return is_contested;
}

static void watch(struct dt_thread *thread, struct dt_buffer *buffer, int64_t offset, int64_t bytes,
                  const uint8_t *written) {
    const struct dt_lane *lane = thread->lane;
    struct dt_gpu *gpu = lane->wave->gpu;
    const enum dt_access access = gpu->is_atomic ? DT_UPDATES : written ? DT_WRITES : DT_READS;
    const uint16_t own = (uint16_t)(lane->wave->number * DT_MAX_LANES + lane->number + 1);
    size_t place = 0;
    while (gpu->world->buffers.at[place] != buffer)
        place++;
    gpu->access_count++;
    for (size_t at = (size_t)offset; at < (size_t)(offset + bytes); at++) {
        struct dt_global_page **page = &gpu->global_pages.at[place][at / PAGE_BYTES];
        if (!*page) *page = dt_run_memory(thread, sizeof **page);
        struct global_byte *byte = &(*page)->bytes[at % PAGE_BYTES];
        if (byte->epoch != gpu->epoch) {
            *byte = (struct global_byte){gpu->epoch, .is_noted = byte->is_noted};
            byte->threads[access] = own;
        } else if (touch(byte, access, own) && !byte->is_noted) {
            byte->is_noted = true;
            note(gpu, buffer->address + at);
        }
    }
}

void dt_global_watch(struct dt_gpu *gpu, struct dt_thread *host) {
    const struct dt_world *world = gpu->world;
    for (size_t i = 0; i < world->buffers.count; i++) {
        struct dt_buffer *buffer = world->buffers.at[i];
        buffer->watch = watch;
        *DT_APPEND(world->arena, gpu->global_pages.at, gpu->global_pages.count) = dt_run_memory(
            host, (buffer->bytes / PAGE_BYTES + 1) * (int64_t)sizeof(struct dt_global_page *));
    }
}
