#include "lowering/engine/splat.h"

#include "lowering/faults/faults.h"

static bool any_groups(const struct dt_lane_map *provided, const struct dt_lane_map *required) {
    (void)provided;
    (void)required;
    return true;
}

static bool never_spread(int64_t loaded, int64_t count) {
    (void)loaded;
    (void)count;
    return false;
}

static struct dt_fifo_read unmarked_read(struct dt_fifo_read read) {
    return (struct dt_fifo_read){.lanes = read.lanes};
}

static bool any_width(const struct dt_splat_case *splat, int64_t loaded) {
    (void)splat;
    (void)loaded;
    return true;
}

static bool last_listed(int64_t alignment, int64_t best_alignment) {
    (void)alignment;
    (void)best_alignment;
    return true;
}

DT_PLANT(splat, 01, provides_groups, any_groups)
DT_PLANT(splat, 02, owes_spread, never_spread)
DT_PLANT(splat, 03, read_as_memref, unmarked_read)
DT_PLANT(splat, 04, stays_in_view, any_width)
DT_PLANT(splat, 05, wins_tie, last_listed)

#define DIALECTS "torch-spyre/dataflow-scheduler-mlir-dialects"
#define SCHEDULER "torch-spyre/dataflow-scheduler"

static const struct dt_fault faults[] = {
    {"splat-01", DT_FAMILY_splat, DIALECTS ", review of the ktdf.read_from_fifo splat change",
     "the feature test passes over sub_simd_lanes", plant_01},
    {"splat-02", DT_FAMILY_splat, SCHEDULER " PR 170",
     "a widened load is repeated and never spread, so its neighbours show", plant_02},
    {"splat-03", DT_FAMILY_splat,
     DIALECTS ", a hazard named in the ktdf.read_from_fifo splat change",
     "a read loses its splat mark when it becomes a memref read", plant_03},
    {"splat-04", DT_FAMILY_splat, SCHEDULER " a2ed8c16", "a load is widened past the view's end",
     plant_04},
    {"splat-05", DT_FAMILY_splat, DIALECTS " e1bbe7f",
     "among accesses of one size the last is taken, whatever alignment it needs", plant_05},
};

const struct dt_faults dt_splat_faults = {faults, DT_COUNT(faults)};
