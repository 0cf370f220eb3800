/* Copies between global memory and LDS that finish only at a wait. The bytes move at once; until
 * the wait, their place in LDS is in flight. */
#include "oracle/gpu/memory.h"

enum { PIECE_BYTES = 16 };

void dt_issue_copy(struct dt_wave *wave, enum dt_counter counter) {
    wave->issued[counter]++;
}

void dt_close_group(struct dt_wave *wave) {
    wave->groups_closed++;
}

/* A piece with a byte that has no one value goes byte by byte, so that its mark does not spread. */
static void move(struct dt_wave *wave, unsigned lane, uint64_t to, uint64_t from, int64_t bytes) {
    for (uint64_t done = 0, piece; done < (uint64_t)bytes; done += piece) {
        struct dt_element elements[PIECE_BYTES];
        piece = DT_MIN((uint64_t)bytes - done, (uint64_t)PIECE_BYTES);
        elements[0] = (struct dt_element){0};
        if (from) dt_lane_load(wave, lane, from + done, 8 * (unsigned)piece, elements, 1);
        const size_t count = elements[0].mark == DT_EXACT ? 1 : piece;
        if (count > 1) dt_lane_load(wave, lane, from + done, 8, elements, count);
        dt_lane_store(wave, lane, to + done, (unsigned)(8 * piece / count), elements, count);
    }
}

static void take_off(struct dt_wave *wave, enum dt_counter counter, enum dt_access access,
                     uint32_t offset, int64_t bytes) {
    struct dt_flight *latest = wave->flights, *flight = wave->gpu->spare_flights;
    const struct dt_flight added = {wave->op,
                                    offset,
                                    (uint32_t)bytes,
                                    access,
                                    counter,
                                    wave->issued[counter],
                                    wave->groups_closed,
                                    latest};
    dt_lds_take_off(wave, &added);
    if (latest && latest->counter == counter && latest->issue == added.issue &&
        latest->offset + latest->bytes == offset) {
        latest->bytes += added.bytes;
        return;
    }
    if (flight)
        wave->gpu->spare_flights = flight->next;
    else
        flight = dt_run_memory(wave->thread, sizeof *flight);
    *flight = added;
    wave->flights = flight;
}

void dt_copy_to_lds(struct dt_wave *wave, unsigned lane, enum dt_counter counter, uint32_t offset,
                    uint64_t source, int64_t bytes) {
    if (bytes == 0) return;
    move(wave, lane, dt_lds_address(wave, offset, bytes), source, bytes);
    take_off(wave, counter, DT_WRITES, offset, bytes);
}

void dt_copy_from_lds(struct dt_wave *wave, unsigned lane, enum dt_counter counter,
                      uint64_t destination, uint32_t offset, int64_t bytes) {
    if (bytes == 0) return;
    move(wave, lane, destination, dt_lds_address(wave, offset, bytes), bytes);
    take_off(wave, counter, DT_READS, offset, bytes);
}

/* DT_COUNTER_COUNT stands for the groups. */
static void finish(struct dt_wave *wave, enum dt_counter counter, uint64_t left) {
    for (struct dt_flight **link = &wave->flights, *flight; (flight = *link);) {
        dt_spend(wave->thread, 1);
        const bool is_due =
            counter == DT_COUNTER_COUNT
                ? wave->groups_closed - flight->group > left
                : flight->counter == counter && wave->issued[counter] - flight->issue >= left;
        if (!is_due) {
            link = &flight->next;
            continue;
        }
        dt_lds_land(wave, flight);
        *link = flight->next;
        flight->next = wave->gpu->spare_flights;
        wave->gpu->spare_flights = flight;
    }
}

void dt_wait_for_copies(struct dt_wave *wave, enum dt_counter counter, uint64_t left) {
    finish(wave, counter, left);
}

void dt_wait_for_groups(struct dt_wave *wave, uint64_t left) {
    finish(wave, DT_COUNTER_COUNT, left);
}

void dt_finish_all_copies(struct dt_wave *wave) {
    dt_close_group(wave);
    dt_wait_for_groups(wave, 0);
}
