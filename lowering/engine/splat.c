#include "lowering/engine/splat.h"

#include "lowering/engine/engine.h"

static bool provides_lanes(const struct dt_lane_map *provided, const struct dt_lane_map *required) {
    /* DT_NONE, for a type that is not listed, is below every count. */
    for (size_t i = 0; i < required->count; i++)
        if (dt_lane_map_find(provided, required->at[i].type) < required->at[i].lanes) return false;
    return true;
}

static bool wins_tie(int64_t alignment, int64_t best_alignment) {
    return alignment < best_alignment;
}

static bool owes_spread(int64_t loaded, int64_t count) {
    return loaded > count;
}

static bool stays_in_view(const struct dt_splat_case *splat, int64_t loaded) {
    const bool is_static = splat->dynamic.start == DT_NONE && splat->dynamic.view == DT_NONE;
    return is_static && splat->start + loaded <= splat->view;
}

static struct dt_fifo_read read_as_memref(struct dt_fifo_read read) {
    return read;
}

static const struct dt_splat_rules right_rules = {
    .provides_groups = provides_lanes,
    .wins_tie = wins_tie,
    .owes_spread = owes_spread,
    .stays_in_view = stays_in_view,
    .read_as_memref = read_as_memref,
};

enum { SIZE, ALIGNMENT };

/* The smallest access that holds so many words, or NULL. */
static const int64_t *fit(const struct dt_splat_rules *rules, const struct dt_pairs *accesses,
                          int64_t words, int64_t max_alignment) {
    const int64_t *best = NULL;
    for (size_t i = 0; i < accesses->count; i++) {
        const int64_t *access = accesses->at[i];
        if (access[SIZE] < words || access[ALIGNMENT] > max_alignment) continue;
        if (best == NULL || access[SIZE] < best[SIZE] ||
            (access[SIZE] == best[SIZE] && rules->wins_tie(access[ALIGNMENT], best[ALIGNMENT])))
            best = access;
    }
    return best;
}

/* Each check gives the reason to refuse, or NULL. */

static const char *check_features(const struct dt_splat_rules *rules,
                                  const struct dt_splat_device *device,
                                  const struct dt_splat_device *required) {
    if (required->splat && !device->splat) return "the device lacks the required splat";
    if (required->zero_pad && !device->zero_pad) return "the device lacks the required zero_pad";
    if (!provides_lanes(&device->lanes, &required->lanes))
        return "the device lacks the required lanes";
    if (!rules->provides_groups(&device->sub_simd_lanes, &required->sub_simd_lanes))
        return "the device lacks the required sub_simd_lanes";
    if (required->word_size != DT_NONE && required->word_size != device->word_size)
        return "the device lacks the required word_size";
    for (size_t i = 0; i < required->accesses.count; i++) {
        const int64_t *access = required->accesses.at[i];
        if (fit(rules, &device->accesses, access[SIZE], access[ALIGNMENT]) == NULL)
            return "the device lacks one of the required accesses";
    }
    return NULL;
}

static const char *check_transfer(const struct dt_splat_case *splat) {
    const bool repeats = splat->mode == DT_SPLAT_REPEAT;
    if (repeats && !splat->device.splat) return "a splat requires the load unit to declare splat";
    if (!repeats && !splat->device.zero_pad)
        return "padding requires the load unit to declare zero_pad";
    if (splat->dynamic.count != DT_NONE) return "the transfer requires static source sizes";
    if (splat->count > splat->lanes) return "the source's count must not exceed destination lanes";
    if (repeats && splat->lanes % splat->count != 0)
        return "the lanes must be divisible by the source's count";
    if (splat->lanes > dt_lane_map_find(&splat->device.lanes, splat->type))
        return "the lanes are more than one vector of the device holds of this type";
    if (splat->start < 0 || splat->start + splat->count > splat->view)
        return "the source must lie within the source view";
    return NULL;
}

/* For an access that holds more elements than the source has. */
static const char *check_widening(const struct dt_splat_rules *rules,
                                  const struct dt_splat_case *splat, int64_t loaded,
                                  int64_t group) {
    if (splat->count != 1) return "a widened load requires one source element";
    if (group <= 0 || splat->lanes % group != 0 || group % loaded != 0)
        return "incompatible splat load width: the access must divide sub_simd_lanes, and that the "
               "lanes";
    if (splat->stride != 1 || splat->dynamic.stride != DT_NONE)
        return "a widened load requires a contiguous innermost source dimension";
    if (!rules->stays_in_view(splat, loaded))
        return "a widened load is not known to stay within the source view";
    return NULL;
}

static void emit(struct dt_splat_program *program, struct dt_splat_operation operation) {
    program->operations.at[program->operations.count++] = operation;
}

/* Indices that pick the `loaded` lanes in order from lane `first` on, and zero elsewhere. */
static int64_t *pick_in_order(int64_t count, int64_t first, int64_t loaded,
                              struct dt_arena *arena) {
    int64_t *indices = dt_arena_take(arena, (size_t)count * sizeof *indices);
    for (int64_t lane = 0; lane < count; lane++)
        indices[lane] = lane >= first && lane < first + loaded ? lane - first : -1;
    return indices;
}

static struct dt_splat_operation fill_vector(const struct dt_splat_case *splat, int64_t loaded,
                                             struct dt_arena *arena) {
    const bool repeats = splat->mode == DT_SPLAT_REPEAT;
    const int64_t count = repeats ? loaded : splat->lanes;
    const int64_t first = splat->mode == DT_SPLAT_ZERO_PAD_FRONT ? count - loaded : 0;
    return (struct dt_splat_operation){
        .op = repeats ? DT_SPLAT_SHUFFLE : DT_SPLAT_PAD,
        .stride = 1,
        .indices = {(size_t)count, pick_in_order(count, first, loaded, arena)},
        .repeat = splat->lanes / count,
    };
}

static struct dt_splat_operation plain(enum dt_splat_opcode op, int64_t lanes) {
    return (struct dt_splat_operation){.op = op, .stride = 1, .lanes = lanes, .repeat = 1};
}

/* A splat repeats whole accesses, so its load may hold more than the source. */
static struct dt_splat_operation plan_load(const struct dt_splat_rules *rules,
                                           const struct dt_splat_case *splat) {
    struct dt_splat_operation load = plain(DT_SPLAT_LOAD, splat->count);
    load.start = splat->start * splat->stride;
    load.stride = splat->stride;
    if (splat->mode != DT_SPLAT_REPEAT) return load;

    const int64_t word_bits = splat->device.word_size * 8;
    const int64_t element_words = (splat->type.bits + word_bits - 1) / word_bits;
    const int64_t *access =
        fit(rules, &splat->device.accesses, splat->count * element_words, INT64_MAX);
    if (access == NULL) return load;
    load.lanes = access[SIZE] / element_words;
    load.access = (struct dt_ints){2, {access[SIZE], access[ALIGNMENT]}};
    return load;
}

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_splat_rules *rules = book->of[DT_FAMILY_splat];
    const struct dt_splat_case *splat = (const struct dt_splat_case *)any;
    const char *refusal = check_features(rules, &splat->device, &splat->requires);
    if (refusal == NULL) refusal = check_transfer(splat);
    if (refusal != NULL) return dt_refused(refusal);

    const struct dt_splat_operation load = plan_load(rules, splat);
    const int64_t group = dt_lane_map_find(&splat->device.sub_simd_lanes, splat->type);
    if (load.lanes > splat->count) refusal = check_widening(rules, splat, load.lanes, group);
    if (refusal != NULL) return dt_refused(refusal);

    struct dt_fifo_read read = {splat->lanes, rules->owes_spread(load.lanes, splat->count)};
    if (splat->read == DT_SPLAT_MEMREF) read = rules->read_as_memref(read);

    enum { MAX_OPERATIONS = 5 };
    struct dt_splat_program *program = DT_NEW(arena, struct dt_splat_program, 1);
    program->operations.at = dt_arena_take(arena, MAX_OPERATIONS * sizeof load);
    emit(program, load);
    emit(program, fill_vector(splat, load.lanes, arena));
    emit(program, plain(DT_SPLAT_SEND, 0));
    emit(program, plain(DT_SPLAT_RECEIVE, read.lanes));
    if (read.is_marked) emit(program, plain(DT_SPLAT_SPREAD, group));
    return dt_lowered(program);
}

const struct dt_engine dt_splat_engine = {&right_rules, sizeof right_rules, lower};
