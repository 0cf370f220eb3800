#include "oracle/machine/splat.h"

static unsigned object_if(bool condition, enum dt_splat_objection objection) {
    return condition ? 1U << objection : 0;
}

static unsigned halt(struct dt_splat_machine *machine, enum dt_splat_objection objection) {
    machine->halted = true;
    return 1U << objection;
}

static int64_t *new_lanes(struct dt_splat_machine *machine, int64_t count) {
    machine->lanes_made += count;
    return dt_arena_take(machine->arena, (size_t)count * sizeof(int64_t));
}

/* An element takes whole words. */
static int64_t words_of_element(const struct dt_splat_machine *machine) {
    return 1 + (machine->type.bits - 1) / (8 * machine->device->word_size);
}

static bool any_access_holds(const struct dt_pairs *accesses, int64_t words) {
    for (size_t i = 0; i < accesses->count; i++)
        if (accesses->at[i][0] >= words) return true;
    return false;
}

/* What a misaligned access does is not documented, so the machine objects only where the device
 * has one of the same size, and looser, that would have been aligned. */
static unsigned check_access(const struct dt_splat_machine *machine,
                             const struct dt_splat_operation *load) {
    const struct dt_pairs *accesses = &machine->device->accesses;
    const int64_t size = load->access.at[0];
    const int64_t alignment = load->access.at[1];
    const int64_t words = words_of_element(machine);
    bool is_listed = accesses->count == 0;
    bool looser_is_aligned = false;
    for (size_t i = 0; i < accesses->count; i++) {
        if (accesses->at[i][0] != size) continue;
        const int64_t listed = accesses->at[i][1];
        is_listed |= listed == alignment;
        looser_is_aligned |= listed < alignment && load->start % listed * words % listed == 0;
    }
    return object_if(!is_listed || size < load->lanes * words, DT_SPLAT_NO_SUCH_ACCESS) |
           object_if(looser_is_aligned && load->start % alignment * words % alignment != 0,
                     DT_SPLAT_MISALIGNED);
}

static unsigned load(struct dt_splat_machine *machine, const struct dt_splat_operation *operation) {
    if (operation->lanes > DT_SPLAT_MAX_LANES) return halt(machine, DT_SPLAT_VECTOR_TOO_LONG);
    int64_t *lanes = new_lanes(machine, operation->lanes);
    for (int64_t lane = 0; lane < operation->lanes; lane++)
        lanes[lane] = operation->start + lane * operation->stride;
    machine->loaded = (struct dt_splat_vector){operation->lanes, lanes};

    const int64_t words = words_of_element(machine);
    if (operation->access.count != 2) {
        machine->holds_whole_access =
            !any_access_holds(&machine->device->accesses, operation->lanes * words);
        return 0;
    }
    machine->holds_whole_access = operation->access.at[0] / words == operation->lanes;
    return check_access(machine, operation);
}

/* Index -1 gives zero, where `lowest_index` allows it. */
static unsigned pick(struct dt_splat_machine *machine, const struct dt_splat_operation *operation,
                     int64_t repeat, int64_t lowest_index) {
    const int64_t picked = (int64_t)operation->indices.count;
    if ((dt_wide)picked * repeat > DT_SPLAT_MAX_LANES)
        return halt(machine, DT_SPLAT_VECTOR_TOO_LONG);
    const int64_t count = picked * repeat;
    int64_t *lanes = new_lanes(machine, count);
    for (int64_t lane = 0; lane < DT_MIN(picked, count); lane++) {
        const int64_t index = operation->indices.at[lane];
        if (index < lowest_index || index >= machine->loaded.count)
            return halt(machine, DT_SPLAT_NO_SUCH_LANE);
        lanes[lane] = index < 0 ? DT_SOURCE_ZERO : machine->loaded.lanes[index];
    }
    for (int64_t lane = picked; lane < count; lane++)
        lanes[lane] = lanes[lane - picked];
    machine->loaded = (struct dt_splat_vector){count, lanes};
    return 0;
}

static unsigned shuffle(struct dt_splat_machine *machine,
                        const struct dt_splat_operation *operation) {
    return object_if(!machine->device->splat, DT_SPLAT_CANNOT_SPLAT) |
           object_if(!machine->holds_whole_access, DT_SPLAT_PART_OF_AN_ACCESS) |
           pick(machine, operation, operation->repeat, 0);
}

static unsigned pad(struct dt_splat_machine *machine, const struct dt_splat_operation *operation) {
    return object_if(!machine->device->zero_pad, DT_SPLAT_CANNOT_PAD) |
           pick(machine, operation, 1, -1);
}

static unsigned send(struct dt_splat_machine *machine) {
    *DT_APPEND(machine->arena, machine->sent.at, machine->sent.count) = machine->loaded;
    const int64_t vector_lanes = dt_lane_map_find(&machine->device->lanes, machine->type);
    return object_if(machine->loaded.count > vector_lanes, DT_SPLAT_VECTOR_TOO_LONG);
}

static unsigned receive(struct dt_splat_machine *machine, int64_t lanes) {
    if (machine->received == machine->sent.count) return halt(machine, DT_SPLAT_FIFO_MISMATCH);
    machine->computed = machine->sent.at[machine->received++];
    return object_if(machine->computed.count != lanes, DT_SPLAT_FIFO_MISMATCH);
}

static unsigned spread(struct dt_splat_machine *machine, int64_t group) {
    const struct dt_splat_vector before = machine->computed;
    if (group == 0 || before.count % group != 0) return halt(machine, DT_SPLAT_RAGGED_GROUPS);
    int64_t *lanes = new_lanes(machine, before.count);
    for (int64_t first = 0; first < before.count; first += group)
        for (int64_t lane = first; lane < first + group; lane++)
            lanes[lane] = before.lanes[first];
    machine->computed.lanes = lanes;
    return object_if(group != dt_lane_map_find(&machine->device->sub_simd_lanes, machine->type),
                     DT_SPLAT_NOT_THE_GROUP);
}

unsigned dt_splat_step(struct dt_splat_machine *machine,
                       const struct dt_splat_operation *operation) {
    switch (operation->op) {
    case DT_SPLAT_LOAD: return load(machine, operation);
    case DT_SPLAT_SHUFFLE: return shuffle(machine, operation);
    case DT_SPLAT_PAD: return pad(machine, operation);
    case DT_SPLAT_SEND: return send(machine);
    case DT_SPLAT_RECEIVE: return receive(machine, operation->lanes);
    case DT_SPLAT_SPREAD: break;
    }
    return spread(machine, operation->lanes);
}

const char *dt_splat_objection_text(enum dt_splat_objection objection) {
    static const char *const texts[DT_SPLAT_OBJECTION_COUNT] = {
        [DT_SPLAT_CANNOT_SPLAT] = "the load unit cannot splat",
        [DT_SPLAT_CANNOT_PAD] = "the load unit cannot pad with zeros",
        [DT_SPLAT_NO_SUCH_ACCESS] = "the access is not the device's, or is too short for the lanes",
        [DT_SPLAT_PART_OF_AN_ACCESS] = "the load before it is not one whole access",
        [DT_SPLAT_MISALIGNED] = "the access is misaligned, and a looser one of its size is not",
        [DT_SPLAT_VECTOR_TOO_LONG] = "it has more lanes than a vector of the device",
        [DT_SPLAT_NO_SUCH_LANE] = "an index names no lane of the register",
        [DT_SPLAT_FIFO_MISMATCH] = "the FIFO holds no vector of that length",
        [DT_SPLAT_NOT_THE_GROUP] = "the group is not the device's sub_simd_lanes",
        [DT_SPLAT_RAGGED_GROUPS] = "the group does not divide the vector",
    };
    return texts[objection];
}
