#include "lowering/engine/dma.h"

#include "lowering/engine/dma_words.h"

enum {
    PADDED_DIMENSIONS = 3,
    MIN_LOCK_VALUE = -64,
    MAX_LOCK_VALUE = 63,
    MAX_PACKET_ID = 31,
    MAX_PACKET_TYPE = 7,
    MAX_ITERATION_WRAP = 64,
    BASE_LOW_BITS = 30,
    BURST_OF_16_BEATS = 2,
};

/* A memory tile also sees its neighbours, so its own memory and locks do not start at 0. */
static const struct kind {
    size_t dimensions;
    int64_t own_memory_address, own_lock_id;
} kinds[DT_DMA_TILE_KINDS] = {
    [DT_DMA_MEM] = {.dimensions = 4, .own_memory_address = 0x80000, .own_lock_id = 64},
    [DT_DMA_CORE] = {.dimensions = 3},
    [DT_DMA_SHIM] = {.dimensions = 3},
};

static bool whole_words(dt_wide bytes, dt_wide *words) {
    *words = bytes / DT_DMA_WORD_BYTES;
    return bytes % DT_DMA_WORD_BYTES == 0;
}

static bool inner_wrap(int64_t size, int64_t element_bytes, dt_wide *words) {
    return whole_words((dt_wide)size * element_bytes, words);
}

static bool stored_pad(int64_t pad, size_t dimension, int64_t element_bytes, dt_wide *stored) {
    *stored = pad;
    return dimension > 0 || whole_words((dt_wide)pad * element_bytes, stored);
}

/* The tile's top dimension has no wrap field: the length ends it. */
static bool wrap_fits(const struct dt_dma_case *dma, size_t dimension, dt_wide wrap) {
    return dimension + 1 == kinds[dma->tile_kind].dimensions ||
           wrap <= dma->device.tiles[dma->tile_kind].max_wrap;
}

static bool step_fits(const struct dt_dma_tile *tile, dt_wide words) {
    return words >= 1 && words <= tile->max_step;
}

static bool pad_fits(const struct dt_dma_device *device, size_t dimension, dt_wide stored) {
    return stored <= (dimension < PADDED_DIMENSIONS ? device->max_pad[dimension] : 0);
}

static bool length_fits(const struct dt_dma_tile *tile, dt_wide words) {
    return words <= tile->max_length;
}

static bool set_pad_value(const struct dt_dma_case *dma, struct dt_dma_program *program) {
    program->pad_value = dma->pad_value;
    return dma->pad_value == 0 || (dma->device.has_pad_value && dma->tile_kind == DT_DMA_MEM &&
                                   dma->direction == DT_DMA_MM2S);
}

const struct dt_dma_rules dt_dma_right_rules = {
    .inner_wrap = inner_wrap,
    .stored_pad = stored_pad,
    .wrap_fits = wrap_fits,
    .step_fits = step_fits,
    .pad_fits = pad_fits,
    .length_fits = length_fits,
    .set_pad_value = set_pad_value,
};

/* One case on its way to a descriptor. Each step below returns why it refuses, or NULL. */
struct lowering {
    const struct dt_dma_rules *rules;
    const struct dt_dma_case *dma;
    const struct dt_dma_tile *tile;
    int64_t element_bytes;
    uint64_t fields[DT_PACK_FIELD_COUNT];
};

static const int64_t *of_dimension(const struct dt_pairs *pairs, size_t dimension) {
    return pairs->at[pairs->count - 1 - dimension];
}

static const char *encode_dimension(struct lowering *work, size_t dimension) {
    const int64_t size = of_dimension(&work->dma->dims, dimension)[DT_DMA_SIZE];
    const int64_t stride = of_dimension(&work->dma->dims, dimension)[DT_DMA_STRIDE];
    dt_wide wrap = size, step = stride;
    if (size < 1) return "a size is less than 1";
    if (dimension == 0) {
        if (stride != 1 && work->element_bytes != DT_DMA_WORD_BYTES)
            return "the innermost stride must be 1 unless an element is one word";
        if (!work->rules->inner_wrap(size, work->element_bytes, &wrap))
            return "the innermost size is not whole words";
    } else if (!whole_words((dt_wide)stride * work->element_bytes, &step)) {
        return "an outer stride is not whole words";
    }
    if (!work->rules->wrap_fits(work->dma, dimension, wrap)) return "a size is past the wrap limit";
    if (!work->rules->step_fits(work->tile, step)) return "a stride is outside the step's range";
    work->fields[DT_PACK_WRAP + dimension] = (uint64_t)wrap;
    work->fields[DT_PACK_STEP + dimension] = (uint64_t)(step - 1);
    return NULL;
}

static const char *encode_dimensions(struct lowering *work) {
    const struct dt_dma_case *dma = work->dma;
    if (dma->dims.count > kinds[dma->tile_kind].dimensions) return "too many dimensions";
    const char *refusal = NULL;
    for (size_t dimension = 0; dimension < dma->dims.count && !refusal; dimension++)
        refusal = encode_dimension(work, dimension);
    return refusal;
}

static const char *encode_pad(struct lowering *work, size_t dimension, size_t side, size_t field) {
    const int64_t pad = of_dimension(&work->dma->pads, dimension)[side];
    dt_wide stored = 0;
    if (pad != 0 && work->dma->direction != DT_DMA_MM2S) return "only MM2S pads";
    if (!work->rules->stored_pad(pad, dimension, work->element_bytes, &stored))
        return "an innermost pad is not whole words";
    if (!work->rules->pad_fits(&work->dma->device, dimension, stored)) return "a pad is too long";
    work->fields[field + dimension] = (uint64_t)stored;
    return NULL;
}

static const char *encode_pads(struct lowering *work) {
    const struct dt_dma_case *dma = work->dma;
    if (dma->pads.count == 0) return NULL;
    if (dma->pads.count != dma->dims.count) return "pads need one pair for each dimension";
    if (dma->tile_kind != DT_DMA_MEM) return "only a memory tile pads";
    const char *refusal = NULL;
    for (size_t dimension = 0; dimension < dma->pads.count && !refusal; dimension++) {
        refusal = encode_pad(work, dimension, DT_DMA_BEFORE, DT_PACK_BEFORE);
        if (!refusal) refusal = encode_pad(work, dimension, DT_DMA_AFTER, DT_PACK_AFTER);
    }
    return refusal;
}

static bool is_padded_product(const struct dt_dma_case *dma) {
    dt_wide product = 1;
    for (size_t i = 0; i < dma->dims.count && product <= dma->len; i++) {
        dt_wide padded = dma->dims.at[i][DT_DMA_SIZE];
        if (dma->pads.count != 0)
            padded += (dt_wide)dma->pads.at[i][DT_DMA_BEFORE] + dma->pads.at[i][DT_DMA_AFTER];
        product *= padded;
    }
    return product == dma->len;
}

static const char *encode_length(struct lowering *work) {
    const struct dt_dma_case *dma = work->dma;
    dt_wide words = 0;
    if (!whole_words((dt_wide)dma->len * work->element_bytes, &words))
        return "len is not whole words";
    if (!work->rules->length_fits(work->tile, words)) return "len is past the length limit";
    if (dma->dims.count != 0 && !is_padded_product(dma)) return "len is not the padded product";
    work->fields[DT_PACK_LENGTH] = (uint64_t)words;
    return NULL;
}

static const char *encode_iteration(struct lowering *work) {
    if (work->dma->iteration.count == 0) return NULL;
    const int64_t *iteration = work->dma->iteration.at;
    const int64_t wrap = iteration[DT_DMA_ITERATION_WRAP], step = iteration[DT_DMA_ITERATION_STEP];
    if (wrap > MAX_ITERATION_WRAP) return "the iteration's wrap is too large";
    if (iteration[DT_DMA_ITERATION_CURRENT] >= wrap) return "the iteration is not below its wrap";
    if (!work->rules->step_fits(work->tile, step)) return "the iteration's step is out of range";
    work->fields[DT_PACK_ITER_WRAP] = (uint64_t)(wrap - 1);
    work->fields[DT_PACK_ITER_STEP] = (uint64_t)(step - 1);
    work->fields[DT_PACK_ITER_CURRENT] = (uint64_t)iteration[DT_DMA_ITERATION_CURRENT];
    return NULL;
}

/* From the buffer's start to the end of the last element that any iteration moves. Strides have
 * been bounded by now, so nothing here overflows. */
static dt_wide reach_bytes(const struct lowering *work) {
    const struct dt_dma_case *dma = work->dma;
    dt_wide elements = (dt_wide)dma->offset + (dma->dims.count == 0 ? dma->len : 1);
    for (size_t i = 0; i < dma->dims.count; i++)
        elements += (dt_wide)(dma->dims.at[i][DT_DMA_SIZE] - 1) * dma->dims.at[i][DT_DMA_STRIDE];
    const int64_t *iteration = dma->iteration.at;
    const int64_t iterated_words =
        dma->iteration.count == 0
            ? 0
            : (iteration[DT_DMA_ITERATION_WRAP] - 1) * iteration[DT_DMA_ITERATION_STEP];
    return elements * work->element_bytes + (dt_wide)iterated_words * DT_DMA_WORD_BYTES;
}

static const char *encode_base(struct lowering *work) {
    const struct dt_dma_case *dma = work->dma;
    const dt_wide buffer_bytes = (dt_wide)dma->elements * work->element_bytes;
    if (dma->address + buffer_bytes > work->tile->memory_bytes)
        return "the buffer does not fit its memory";
    if (reach_bytes(work) > buffer_bytes) return "the transfer leaves its buffer";
    const int64_t start = dma->address + dma->offset * work->element_bytes;
    dt_wide words = 0;
    if (!whole_words(kinds[dma->tile_kind].own_memory_address + start, &words))
        return "the first element does not start a word";
    work->fields[DT_PACK_BASE] = (uint64_t)words;
    work->fields[DT_PACK_BASE_HIGH] = (uint64_t)words >> BASE_LOW_BITS;
    return NULL;
}

static const char *encode_lock(struct lowering *work, int64_t id, int64_t value, size_t id_field,
                               size_t value_field) {
    if (id < 0 || id >= work->tile->lock_count) return "the tile has no such lock";
    if (value < MIN_LOCK_VALUE || value > MAX_LOCK_VALUE) return "a lock value is out of range";
    work->fields[id_field] = (uint64_t)(kinds[work->dma->tile_kind].own_lock_id + id);
    work->fields[value_field] = (uint64_t)value;
    return NULL;
}

static const char *encode_locks(struct lowering *work) {
    if (work->dma->locks.count == 0) return NULL;
    const int64_t *locks = work->dma->locks.at;
    work->fields[DT_PACK_ACQ_EN] = 1;
    const char *refusal = encode_lock(work, locks[DT_DMA_ACQUIRE_ID], locks[DT_DMA_ACQUIRE_VALUE],
                                      DT_PACK_ACQ_ID, DT_PACK_ACQ_VALUE);
    if (refusal) return refusal;
    return encode_lock(work, locks[DT_DMA_RELEASE_ID], locks[DT_DMA_RELEASE_VALUE], DT_PACK_REL_ID,
                       DT_PACK_REL_VALUE);
}

static const char *encode_packet(struct lowering *work) {
    if (work->dma->packet.count == 0) return NULL;
    const int64_t *packet = work->dma->packet.at;
    if (packet[DT_DMA_PACKET_ID] > MAX_PACKET_ID) return "the packet id is too large";
    if (packet[DT_DMA_PACKET_TYPE] > MAX_PACKET_TYPE) return "the packet type is too large";
    if (work->dma->len == 0) return "a packet needs data";
    work->fields[DT_PACK_PKT_EN] = 1;
    work->fields[DT_PACK_PKT_ID] = (uint64_t)packet[DT_DMA_PACKET_ID];
    work->fields[DT_PACK_PKT_TYPE] = (uint64_t)packet[DT_DMA_PACKET_TYPE];
    return NULL;
}

static const char *encode_next(struct lowering *work) {
    if (work->dma->next_bd == DT_NONE) return NULL;
    if (work->dma->next_bd >= work->tile->bd_count) return "the tile has no such descriptor";
    work->fields[DT_PACK_USE_NEXT] = 1;
    work->fields[DT_PACK_NEXT] = (uint64_t)work->dma->next_bd;
    return NULL;
}

static const char *(*const steps[])(struct lowering *) = {
    encode_dimensions, encode_pads,  encode_length, encode_iteration,
    encode_base,       encode_locks, encode_packet, encode_next,
};

static struct dt_answer lower(const struct dt_rulebook *book, const struct dt_case *any,
                              struct dt_arena *arena) {
    const struct dt_dma_case *dma = (const struct dt_dma_case *)any;
    struct lowering work = {
        .rules = book->of[DT_FAMILY_dma],
        .dma = dma,
        .tile = &dma->device.tiles[dma->tile_kind],
        .element_bytes = dma->type.bits / 8,
        .fields = {[DT_PACK_VALID] = 1,
                   [DT_PACK_BURST] = BURST_OF_16_BEATS,
                   [DT_PACK_OOO_ID] = (uint64_t)dma->out_of_order_id,
                   [DT_PACK_TLAST_SUPPRESS] = dma->tlast_suppress},
    };
    for (size_t i = 0; i < DT_COUNT(steps); i++) {
        const char *refusal = steps[i](&work);
        if (refusal) return dt_refused(refusal);
    }
    struct dt_dma_program *program = DT_NEW(arena, struct dt_dma_program, 1);
    if (!work.rules->set_pad_value(dma, program)) return dt_refused("the channel has no pad value");
    program->repeat = 1;
    program->first = DT_NONE;
    program->descriptors = (struct dt_descriptors){1, DT_NEW(arena, struct dt_descriptor, 1)};
    dt_dma_pack(dma->tile_kind, work.fields, program->descriptors.at);
    return dt_lowered(program);
}

const struct dt_engine dt_dma_engine = {
    .rules = &dt_dma_right_rules,
    .rules_bytes = sizeof dt_dma_right_rules,
    .lower = lower,
};
