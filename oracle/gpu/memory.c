#include "oracle/gpu/memory.h"

uint64_t dt_lds_address(struct dt_wave *wave, uint32_t offset, int64_t bytes) {
    const struct dt_buffer *lds = wave->gpu->lds;
    const int64_t first = (int32_t)offset;
    if (first < 0 || bytes > lds->bytes - first)
        dt_stop(wave->thread, DT_END_OUT_OF_BOUNDS,
                "wave %u uses bytes %" PRId64 " to %" PRId64 " of LDS, of which %" PRId64
                " are allocated",
                wave->number, first, first + bytes - 1, lds->bytes);
    return lds->address + offset;
}

uint64_t dt_lane_address(struct dt_wave *wave, size_t place, unsigned lane, int64_t bytes) {
    const uint64_t pointer = dt_lane_number(wave, place, lane);
    return wave->op->operands.at[place]->type->address_space == DT_LDS_SPACE
               ? dt_lds_address(wave, (uint32_t)pointer, bytes)
               : pointer;
}

void dt_check_alignment(struct dt_wave *wave, uint64_t address, int64_t alignment) {
    if (alignment <= 1 || (address & (uint64_t)(alignment - 1)) == 0) return;
    const struct dt_buffer *buffer = dt_buffer_near(wave->gpu->world, address);
    dt_wave_break_rule(wave, "misaligned",
                       "wave %u uses byte %" PRId64 " of %s as if aligned to %" PRId64,
                       wave->number, (int64_t)(address - (buffer ? buffer->address : 0)),
                       buffer == wave->gpu->lds ? "LDS" : "a buffer", alignment);
}

static void check_width(struct dt_wave *wave, unsigned width, size_t count) {
    if (width == 0 || (width % 8 != 0 && count > 1))
        dt_wave_not_modelled(wave, "elements that share bytes");
    dt_spend(wave->thread, (int64_t)count);
}

void dt_lane_load(struct dt_wave *wave, unsigned lane, uint64_t address, unsigned width,
                  struct dt_element *elements, size_t count) {
    struct dt_thread *thread = dt_lane_thread(wave, lane);
    check_width(wave, width, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = dt_load(thread, address + i * (width / 8), width);
}

void dt_lane_store(struct dt_wave *wave, unsigned lane, uint64_t address, unsigned width,
                   const struct dt_element *elements, size_t count) {
    struct dt_thread *thread = dt_lane_thread(wave, lane);
    check_width(wave, width, count);
    for (size_t i = 0; i < count; i++) {
        wave->gpu->writes_no_one_value = elements[i].mark != DT_EXACT;
        dt_store(thread, address + i * (width / 8), width, elements[i]);
    }
    wave->gpu->writes_no_one_value = false;
}

struct dt_element dt_lane_update(struct dt_wave *wave, unsigned lane, uint64_t address,
                                 const struct dt_update *update) {
    const unsigned width = update->type.bits;
    struct dt_element old, next = update->value;
    dt_check_alignment(wave, address, width / 8);
    wave->gpu->is_atomic = true;
    dt_lane_load(wave, lane, address, width, &old, 1);
    if (update->combiner)
        next = dt_apply(wave->thread, dt_meaning_named(update->combiner), update->type, old, next);
    if (!update->expected || update->expected->bits == old.bits)
        dt_lane_store(wave, lane, address, width, &next, 1);
    wave->gpu->is_atomic = false;
    return old;
}
