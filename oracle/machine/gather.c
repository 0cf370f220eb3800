#include "oracle/machine/gather.h"

bool dt_gather_device_loads(const struct dt_gather_device *device, int64_t lane_bytes) {
    size_t i = 0;
    while (i < device->lane_bytes.count && device->lane_bytes.at[i] != lane_bytes)
        i++;
    return i < device->lane_bytes.count;
}

int64_t dt_gather_slot_bytes(int64_t lane_bytes) {
    if (lane_bytes == 12) return 16;
    return DT_MAX(lane_bytes, 4);
}

/* A masked lane stays active and writes zeros. */
static int64_t source_of(int64_t lane_source) {
    return lane_source == DT_NONE ? DT_SOURCE_ZERO : lane_source;
}

/* Bytes and shorts are zero-extended to a dword. No source says what follows three dwords. */
static void run_with_gaps(const struct dt_gather_load *load, int64_t lane_bytes,
                          struct dt_runs *lds) {
    const int64_t slot_bytes = dt_gather_slot_bytes(lane_bytes);
    const int64_t gap = lane_bytes < 4 ? DT_SOURCE_ZERO : DT_SOURCE_UNDEFINED;
    for (size_t lane = 0; lane < load->sources.count; lane++) {
        const int64_t slot = load->lds_address + (int64_t)lane * slot_bytes;
        dt_runs_add(lds, slot, source_of(load->sources.at[lane]), lane_bytes);
        dt_runs_add(lds, slot + lane_bytes, gap, slot_bytes - lane_bytes);
    }
}

void dt_gather_run(const struct dt_gather_load *load, int64_t lane_bytes, struct dt_runs *lds) {
    if (dt_gather_slot_bytes(lane_bytes) != lane_bytes) {
        run_with_gaps(load, lane_bytes, lds);
        return;
    }
    const int64_t *sources = load->sources.at;
    for (size_t first = 0, end = 1; first < load->sources.count; first = end++) {
        const int64_t step = sources[first] == DT_NONE ? 0 : lane_bytes;
        while (end < load->sources.count && sources[end] == sources[end - 1] + step)
            end++;
        dt_runs_add(lds, load->lds_address + (int64_t)first * lane_bytes, source_of(sources[first]),
                    (int64_t)(end - first) * lane_bytes);
    }
}
