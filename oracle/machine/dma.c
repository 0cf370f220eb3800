#include "oracle/machine/dma.h"

/* A memory tile numbers its west neighbour's bytes and locks before its own. */
enum { MEM_OWN_FIRST_BYTE = 0x80000, MEM_OWN_FIRST_LOCK = 64, MEM_VISIBLE_LOCKS = 192 };

static bool can_pad(const struct dt_dma_channel *channel) {
    return channel->tile_kind == DT_DMA_MEM && channel->direction == DT_DMA_MM2S;
}

bool dt_dma_has_pad_register(const struct dt_dma_channel *channel) {
    return can_pad(channel) && channel->device->has_pad_value;
}

int64_t dt_dma_local_lock(const struct dt_dma_channel *channel, int64_t lock_id) {
    return channel->tile_kind == DT_DMA_MEM ? lock_id - MEM_OWN_FIRST_LOCK : lock_id;
}

/* The field of `dimension` that is like this one of D0. */
static enum dt_bd_field field_of(size_t dimension, enum dt_bd_field of_d0) {
    return (enum dt_bd_field)(of_d0 + dimension * DT_BD_DIMENSION_FIELDS);
}

/* The first dimension that never wraps; those above it never step. */
static size_t top_dimension(const struct dt_bd *bd) {
    size_t top = 0;
    while (bd->field[field_of(top, DT_BD_D0_WRAP)] != 0)
        top++;
    return top;
}

static void note_flaw(struct dt_dma_flaws *flaws, enum dt_dma_flaw_kind kind,
                      enum dt_bd_field field) {
    flaws->kinds |= 1U << kind;
    flaws->field[kind] = field;
}

static void cap(struct dt_dma_flaws *flaws, const struct dt_bd *bd, enum dt_bd_field field,
                int64_t highest, enum dt_dma_flaw_kind kind) {
    if (bd->field[field] > highest) note_flaw(flaws, kind, field);
}

static void inspect_pads(const struct dt_dma_device *device, const struct dt_bd *bd,
                         struct dt_dma_flaws *flaws) {
    const size_t top = top_dimension(bd);
    for (size_t d = 0; d < DT_COUNT(device->max_pad); d++) {
        const enum dt_bd_field before = field_of(d, DT_BD_D0_BEFORE);
        const enum dt_bd_field after = field_of(d, DT_BD_D0_AFTER);
        cap(flaws, bd, before, device->max_pad[d], DT_DMA_BAD_PAD);
        cap(flaws, bd, after, device->max_pad[d], DT_DMA_BAD_PAD);
        if (d > top) cap(flaws, bd, before, 0, DT_DMA_UNREACHED_PAD);
        if (d >= top) cap(flaws, bd, after, 0, DT_DMA_UNREACHED_PAD);
    }
}

static void inspect_lock(const struct dt_dma_channel *channel, const struct dt_bd *bd,
                         enum dt_bd_field id, struct dt_dma_flaws *flaws) {
    if (bd->field[id] >= MEM_VISIBLE_LOCKS ||
        bd->field[id] % MEM_OWN_FIRST_LOCK >= channel->device->tiles[channel->tile_kind].lock_count)
        note_flaw(flaws, DT_DMA_BAD_LOCK, id);
}

struct dt_dma_flaws dt_dma_inspect(const struct dt_dma_channel *channel, const struct dt_bd *bd) {
    const struct dt_dma_tile *tile = &channel->device->tiles[channel->tile_kind];
    const int64_t *field = bd->field;
    struct dt_dma_flaws flaws = {0};
    if (!field[DT_BD_VALID]) note_flaw(&flaws, DT_DMA_NOT_VALID, DT_BD_VALID);
    cap(&flaws, bd, DT_BD_LENGTH, tile->max_length, DT_DMA_BAD_LENGTH);
    for (size_t d = 0, top = top_dimension(bd); d <= top; d++) {
        cap(&flaws, bd, field_of(d, DT_BD_D0_WRAP), tile->max_wrap, DT_DMA_BAD_WRAP);
        cap(&flaws, bd, field_of(d, DT_BD_D0_STEP), tile->max_step - 1, DT_DMA_BAD_STEP);
    }
    if (can_pad(channel)) inspect_pads(channel->device, bd, &flaws);
    if (field[DT_BD_ITER_WRAP] != 0)
        cap(&flaws, bd, DT_BD_ITER_STEP, tile->max_step - 1, DT_DMA_BAD_STEP);
    cap(&flaws, bd, DT_BD_ITER_CURRENT, field[DT_BD_ITER_WRAP], DT_DMA_BAD_ITERATION);
    if (field[DT_BD_USE_NEXT]) cap(&flaws, bd, DT_BD_NEXT, tile->bd_count - 1, DT_DMA_BAD_NEXT);
    if (field[DT_BD_LENGTH] == 0) cap(&flaws, bd, DT_BD_PKT_EN, 0, DT_DMA_EMPTY_PACKET);
    if (field[DT_BD_ACQ_EN]) inspect_lock(channel, bd, DT_BD_ACQ_ID, &flaws);
    if (field[DT_BD_REL_VALUE] != 0) inspect_lock(channel, bd, DT_BD_REL_ID, &flaws);
    return flaws;
}

/* The place of the last descriptor written at `id`, or `count` if there is none. */
static size_t place_of(const int64_t *ids, size_t count, int64_t id) {
    for (size_t place = count; place-- > 0;)
        if (ids[place] == id) return place;
    return count;
}

void dt_dma_follow(struct dt_dma_task *task, const int64_t *ids, int64_t first,
                   struct dt_arena *arena) {
    struct dt_bd *chain = DT_NEW(arena, struct dt_bd, task->count);
    size_t *places = DT_NEW(arena, size_t, task->count), count = 0;
    bool *has_run = DT_NEW(arena, bool, task->count);
    size_t place = place_of(ids, task->count, first);
    while (place < task->count && !has_run[place]) {
        const struct dt_bd *bd = &task->bds[place];
        has_run[place] = true;
        places[count] = place;
        chain[count++] = *bd;
        if (!bd->field[DT_BD_USE_NEXT]) break;
        place = place_of(ids, task->count, bd->field[DT_BD_NEXT]);
    }
    task->bds = chain;
    task->places = places;
    task->count = count;
}

dt_wide dt_dma_stream_bytes(const struct dt_dma_task *task) {
    dt_wide words = 0;
    for (size_t i = 0; i < task->count; i++)
        words += task->bds[i].field[DT_BD_LENGTH];
    return words * task->repeat * DT_DMA_WORD_BYTES;
}

/* One dimension of the address generator. `at` runs from -before to wrap + after - 1. */
struct counter {
    int64_t at, before, wrap, after, step_bytes;
};

struct transfer {
    struct dt_runs *stream;
    int64_t padding;    /* the source of a padded word */
    int64_t sent, stop; /* words; `stop` is where the running descriptor ends */
    size_t max_runs;
};

static void send(struct transfer *transfer, int64_t source, int64_t words) {
    words = DT_MIN(words, transfer->stop - transfer->sent);
    if (words == 0) return;
    dt_runs_add(transfer->stream, transfer->sent * DT_DMA_WORD_BYTES, source,
                words * DT_DMA_WORD_BYTES);
    transfer->sent += words;
}

static bool goes_on(const struct transfer *transfer) {
    return transfer->sent < transfer->stop && transfer->stream->count < transfer->max_runs;
}

static void send_row(struct transfer *transfer, const struct counter *row, int64_t address) {
    send(transfer, transfer->padding, row->before);
    if (row->step_bytes == DT_DMA_WORD_BYTES)
        send(transfer, address, row->wrap);
    else
        for (int64_t word = 0; word < row->wrap && goes_on(transfer); word++)
            send(transfer, address + word * row->step_bytes, 1);
    send(transfer, transfer->padding, row->after);
}

static struct counter counter_of(const struct dt_bd *bd, size_t dimension, bool pads) {
    const int64_t wrap = bd->field[field_of(dimension, DT_BD_D0_WRAP)];
    const int64_t before = pads ? bd->field[field_of(dimension, DT_BD_D0_BEFORE)] : 0;
    return (struct counter){
        .at = -before,
        .before = before,
        .wrap = wrap != 0 ? wrap : bd->field[DT_BD_LENGTH],
        .after = pads ? bd->field[field_of(dimension, DT_BD_D0_AFTER)] : 0,
        .step_bytes = (bd->field[field_of(dimension, DT_BD_D0_STEP)] + 1) * DT_DMA_WORD_BYTES,
    };
}

static void send_rows(struct transfer *transfer, const struct dt_bd *bd, bool pads, int64_t base) {
    const size_t top = top_dimension(bd);
    struct counter counters[DT_BD_DIMENSIONS];
    for (size_t d = 0; d <= top; d++)
        counters[d] = counter_of(bd, d, pads);

    const struct counter *row = &counters[0];
    while (goes_on(transfer)) {
        int64_t address = base;
        bool is_padding = false;
        for (size_t d = 1; d <= top; d++) {
            is_padding |= counters[d].at < 0 || counters[d].at >= counters[d].wrap;
            address += counters[d].at * counters[d].step_bytes;
        }
        if (is_padding)
            send(transfer, transfer->padding, row->before + row->wrap + row->after);
        else
            send_row(transfer, row, address);
        for (size_t d = 1; d <= top; d++) {
            if (++counters[d].at < counters[d].wrap + counters[d].after) break;
            counters[d].at = -counters[d].before;
        }
    }
}

static int64_t start_address(const struct dt_dma_channel *channel, const struct dt_bd *bd,
                             int64_t round) {
    const int64_t *field = bd->field;
    int64_t current = field[DT_BD_ITER_CURRENT];
    if (round > 0) current = (current + round) % (field[DT_BD_ITER_WRAP] + 1);
    const int64_t words = field[DT_BD_BASE] + current * (field[DT_BD_ITER_STEP] + 1);
    return (field[DT_BD_BASE_HIGH] << 32) + words * DT_DMA_WORD_BYTES -
           (channel->tile_kind == DT_DMA_MEM ? MEM_OWN_FIRST_BYTE : 0);
}

void dt_dma_run(const struct dt_dma_channel *channel, const struct dt_dma_task *task,
                int64_t max_words, size_t max_runs, struct dt_runs *stream) {
    /* Without its empty descriptors, a task takes no longer than the words that it sends. */
    const struct dt_bd **busy = dt_arena_take(stream->arena, task->count * sizeof *busy);
    size_t busy_count = 0;
    for (size_t i = 0; i < task->count; i++)
        if (task->bds[i].field[DT_BD_LENGTH] > 0) busy[busy_count++] = &task->bds[i];

    const bool fills = task->pad_value != 0 && dt_dma_has_pad_register(channel);
    struct transfer transfer = {
        .stream = stream,
        .padding = fills ? DT_SOURCE_FILL : DT_SOURCE_ZERO,
        .max_runs = max_runs,
    };
    for (int64_t round = 0; round < task->repeat; round++)
        for (size_t i = 0; i < busy_count; i++) {
            transfer.stop = DT_MIN(transfer.sent + busy[i]->field[DT_BD_LENGTH], max_words);
            if (!goes_on(&transfer)) return;
            send_rows(&transfer, busy[i], can_pad(channel),
                      start_address(channel, busy[i], round) + task->patch_bytes);
        }
}
