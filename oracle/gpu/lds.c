/* The rules on races in LDS, which docs/gpu.md states. They look at who touched each byte since the
 * last barrier, so they do not depend on the order in which the waves happen to run. */
#include "oracle/gpu/memory.h"

#include <string.h>

struct dt_lds_byte {
    uint32_t epoch;                  /* in which `waves` holds */
    uint32_t waves[DT_ACCESS_COUNT]; /* a bit a wave */
    uint32_t flights[DT_UPDATES];    /* how many read it and write it */
    /* The first such access. Waves run in order, so it is that of the lowest in `waves`. */
    const struct dt_ir_op *ops[DT_ACCESS_COUNT];
};

static const char *const verbs[][2] = {[DT_READS] = {"reads", "read"},
                                       [DT_WRITES] = {"writes", "wrote"},
                                       [DT_UPDATES] = {"updates", "updated"}};

static const char *site(struct dt_wave *wave, const struct dt_ir_op *op) {
    return dt_arena_printf(wave->gpu->world->arena, "%s, line %zu", dt_wave_op_name(op),
                           dt_ir_line(op));
}

static _Noreturn void report_race(struct dt_wave *wave, int64_t offset, enum dt_access access,
                                  enum dt_access earlier) {
    const struct dt_lds_byte *byte = &wave->gpu->lds_bytes[offset];
    wave->gpu->notes->is_race = true;
    dt_wave_break_rule(wave, "race",
                       "wave %u %s LDS byte %" PRId64
                       " (%s), which wave %d %s (%s) with no barrier between",
                       wave->number, verbs[access][0], offset, site(wave, wave->op),
                       __builtin_ctz(byte->waves[earlier] & ~(1U << wave->number)),
                       verbs[earlier][1], site(wave, byte->ops[earlier]));
}

static void report_flight(struct dt_wave *wave, int64_t offset, enum dt_access access) {
    struct dt_gpu *gpu = wave->gpu;
    gpu->notes->is_race = true;
    for (const struct dt_wave *owner = gpu->waves; owner < gpu->waves + gpu->launch->waves; owner++)
        for (const struct dt_flight *flight = owner->flights; flight; flight = flight->next)
            if (offset >= flight->offset && offset - flight->offset < flight->bytes &&
                (access != DT_READS || flight->access == DT_WRITES))
                dt_wave_break_rule(wave, "in flight",
                                   "wave %u %s LDS byte %" PRId64
                                   " (%s), which a copy of wave %u (%s) still %s: no wait has "
                                   "finished it",
                                   wave->number, verbs[access][0], offset, site(wave, wave->op),
                                   owner->number, site(wave, flight->op), verbs[flight->access][0]);
}

static inline struct dt_lds_byte *current(const struct dt_gpu *gpu, int64_t offset) {
    struct dt_lds_byte *byte = &gpu->lds_bytes[offset];
    if (byte->epoch != gpu->epoch) memset(byte->waves, 0, sizeof byte->waves);
    byte->epoch = gpu->epoch;
    return byte;
}

static inline void join(struct dt_lds_byte *byte, enum dt_access access, uint32_t own,
                        const struct dt_ir_op *op) {
    if (byte->waves[access] == 0) byte->ops[access] = op;
    byte->waves[access] |= own;
}

/* A wave may read what it wrote, even if others wrote the same. */
static inline bool races_with_writers(uint32_t writers, uint32_t own, enum dt_access access,
                                      bool changes) {
    if (access == DT_READS) return writers != 0 && !(writers & own);
    return changes && (writers & ~own);
}

static inline void touch(struct dt_wave *wave, int64_t offset, enum dt_access access,
                         bool changes) {
    struct dt_lds_byte *byte = current(wave->gpu, offset);
    const uint32_t own = 1U << wave->number, *waves = byte->waves;
    if ((byte->flights[DT_WRITES] && (changes || access == DT_READS)) ||
        (byte->flights[DT_READS] && changes))
        report_flight(wave, offset, access);
    if (races_with_writers(waves[DT_WRITES], own, access, changes))
        report_race(wave, offset, access, DT_WRITES);
    if (changes && waves[DT_READS] & ~own) report_race(wave, offset, access, DT_READS);
    if (access != DT_UPDATES && waves[DT_UPDATES] & ~own)
        report_race(wave, offset, access, DT_UPDATES);
    join(byte, access, own, wave->op);
}

/* Where neither the old value nor the new is any one value, it does not matter which stays. */
static void watch(struct dt_thread *thread, struct dt_buffer *lds, int64_t offset, int64_t bytes,
                  const uint8_t *written) {
    struct dt_wave *wave = ((struct dt_lane *)thread->lane)->wave;
    struct dt_gpu *gpu = wave->gpu;
    gpu->access_count++;
    for (int64_t at = offset; at < offset + bytes; at++)
        if (gpu->is_atomic)
            touch(wave, at, DT_UPDATES, true);
        else if (!written)
            touch(wave, at, DT_READS, false);
        else
            touch(wave, at, DT_WRITES,
                  written[at - offset] != lds->data[at] &&
                      !(gpu->writes_no_one_value && lds->marks[at] != DT_EXACT));
}

void dt_lds_make(struct dt_gpu *gpu, struct dt_thread *host) {
    gpu->lds = dt_allocate(host, gpu->launch->lds_bytes, DT_BUFFER_GLOBAL);
    gpu->lds->watch = watch;
    gpu->lds_bytes = dt_run_memory(host, gpu->lds->bytes * (int64_t)sizeof *gpu->lds_bytes);
    gpu->world->shared_address = gpu->lds->address;
}

void dt_lds_forget(struct dt_gpu *gpu, struct dt_thread *host) {
    const struct dt_buffer *lds = gpu->lds;
    dt_spend(host, lds->bytes / 8);
    memset(lds->marks, DT_UNSPECIFIED, (size_t)lds->bytes);
    for (int64_t at = 0; at < lds->bytes; at += 8) {
        const struct dt_element noise = dt_unspecified(host, 64);
        memcpy(lds->data + at, &noise.bits, (size_t)DT_MIN(8, lds->bytes - at));
    }
}

void dt_lds_take_off(struct dt_wave *wave, const struct dt_flight *flight) {
    for (uint32_t i = 0; i < flight->bytes; i++)
        wave->gpu->lds_bytes[flight->offset + i].flights[flight->access]++;
}

/* To finish is to access the bytes once more, so another wave needs a barrier after the wait. */
void dt_lds_land(struct dt_wave *wave, const struct dt_flight *flight) {
    for (uint32_t i = 0; i < flight->bytes; i++) {
        struct dt_lds_byte *byte = current(wave->gpu, flight->offset + i);
        byte->flights[flight->access]--;
        join(byte, flight->access, 1U << wave->number, flight->op);
    }
}
