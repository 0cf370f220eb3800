/* AMD: buffer operations, copies straight to LDS, and reads of LDS that transpose. */
#include "oracle/gpu/amd/amd.h"
#include "oracle/interp/layout.h"
#include "oracle/machine/gather.h"

/* ---- Buffers. A resource holds its base in its lower half, and its size in its upper. ---- */

static void make_resource(struct dt_scalars *scalars) {
    scalars->out[0].bits = (uint64_t)scalars->in[0].bits | scalars->in[2].bits << 64;
}

struct window {
    uint64_t address;
    int64_t bytes_in_range; /* from there on, in whole dwords */
};

/* The range covers the lane's offset and the immediate, but not the scalar offset after it. */
static struct window window_of(struct dt_wave *wave, unsigned lane, size_t resource_place,
                               size_t offset_place, uint64_t immediate) {
    const uint64_t base = dt_lane_number(wave, resource_place, lane);
    const uint64_t size = (uint64_t)(dt_at(dt_wave_in(wave, resource_place), lane)->bits >> 64);
    const uint64_t offset = (uint32_t)(dt_lane_number(wave, offset_place, lane) + immediate);
    return (struct window){base + offset + dt_lane_number(wave, offset_place + 1, lane),
                           offset < size ? (int64_t)DT_MIN(size - offset + 3, 1U << 16) / 4 * 4
                                         : 0};
}

static size_t count_in_range(struct window window, const struct dt_row *row) {
    return (size_t)DT_MIN(8 * window.bytes_in_range / DT_MAX(row->view.type->element.bits, 1),
                          (int64_t)row->count);
}

static void load_from_buffer(struct dt_wave *wave) {
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const struct window window = window_of(wave, lane, 0, 1, 0);
        dt_lane_fill(out, lane, (struct dt_element){0});
        dt_lane_load(wave, lane, window.address, out->view.type->element.bits, dt_at(out, lane),
                     count_in_range(window, out));
    }
}

static void store_to_buffer(struct dt_wave *wave) {
    const struct dt_row *in = dt_wave_in(wave, 0);
    DT_EACH_LANE (lane, wave->active) {
        const struct window window = window_of(wave, lane, 1, 2, 0);
        dt_lane_store(wave, lane, window.address, in->view.type->element.bits, dt_at(in, lane),
                      count_in_range(window, in));
    }
}

enum { SWAP, COMPARE_AND_SWAP, ADD, SUB, SMIN, UMIN, SMAX, UMAX, AND, OR, XOR, FADD, FMIN, FMAX };

static void update_buffer(struct dt_wave *wave) {
    static const char *const combiners[] = {
        [ADD] = "arith.addi",   [SUB] = "arith.subi",     [SMIN] = "arith.minsi",
        [UMIN] = "arith.minui", [SMAX] = "arith.maxsi",   [UMAX] = "arith.maxui",
        [AND] = "arith.andi",   [OR] = "arith.ori",       [XOR] = "arith.xori",
        [FADD] = "arith.addf",  [FMIN] = "arith.minnumf", [FMAX] = "arith.maxnumf"};
    const bool compares = wave->variant == COMPARE_AND_SWAP;
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    struct dt_update update = {in->view.type->element, combiners[wave->variant]};
    if (out->count != in->count || (wave->variant >= FADD && !dt_type_is_float(update.type)))
        dt_wave_not_modelled(wave, "such types");
    DT_EACH_LANE (lane, wave->active) {
        const struct window window = window_of(wave, lane, 1U + compares, 2U + compares, 0);
        dt_lane_fill(out, lane, (struct dt_element){0});
        update.expected = compares ? dt_at(dt_wave_in(wave, 1), lane) : NULL;
        for (size_t i = 0; i < count_in_range(window, in); i++) {
            update.value = dt_at(in, lane)[i];
            dt_at(out, lane)[i] =
                dt_lane_update(wave, lane, window.address + i * update.type.bits / 8, &update);
        }
    }
}

/* ---- Copies straight to LDS. The variant is the counter. ---- */

bool dt_amd_is_masked(uint64_t lds_pointer) {
    enum { REACH_BYTES = 1 << 20 };
    return (uint32_t)lds_pointer - (INT32_MAX - REACH_BYTES) < 2 * REACH_BYTES;
}

static int64_t lane_bytes_of(struct dt_wave *wave) {
    const uint64_t bytes = dt_wave_number(wave, 2);
    if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 12 && bytes != 16)
        dt_wave_not_modelled(wave, "such a size");
    return (int64_t)bytes;
}

/* The lanes write side by side, from the first active lane's pointer on. A byte or a short is
 * extended to a dword, and what lies out of range gives zeros. */
static void copy_to_slot(struct dt_wave *wave, unsigned lane, struct window source,
                         uint64_t immediate) {
    const enum dt_counter counter = (enum dt_counter)wave->variant;
    const int64_t bytes = lane_bytes_of(wave), read = DT_MIN(bytes, source.bytes_in_range);
    const uint64_t base = dt_wave_number(wave, 1);
    if (dt_amd_is_masked(base)) return;
    const uint32_t slot =
        (uint32_t)(base + immediate + lane * (uint64_t)dt_gather_slot_bytes(bytes));
    dt_copy_to_lds(wave, lane, counter, slot, source.address, read);
    dt_copy_to_lds(wave, lane, counter, slot + (uint32_t)read, 0, DT_MAX(bytes, 4) - read);
}

/* A null source would stand for zeros. */
static uint64_t source_of(struct dt_wave *wave, size_t place, unsigned lane, uint64_t immediate) {
    return DT_MAX(dt_lane_number(wave, place, lane) + immediate, 1U);
}

static uint64_t signed_immediate(struct dt_wave *wave, size_t place) {
    return (uint64_t)(int32_t)dt_wave_number(wave, place);
}

static void copy_from_pointers(struct dt_wave *wave) {
    if (dt_wave_in(wave, 0)->view.type->address_space > 1)
        dt_wave_not_modelled(wave, "a source that is not global");
    const uint64_t immediate = signed_immediate(wave, 3);
    dt_issue_copy(wave, (enum dt_counter)wave->variant);
    DT_EACH_LANE (lane, wave->active)
        copy_to_slot(wave, lane, (struct window){source_of(wave, 0, lane, immediate), INT64_MAX},
                     immediate);
}

static void copy_from_buffer(struct dt_wave *wave) {
    const uint64_t immediate = dt_wave_number(wave, 5);
    dt_issue_copy(wave, (enum dt_counter)wave->variant);
    DT_EACH_LANE (lane, wave->active)
        copy_to_slot(wave, lane, window_of(wave, lane, 0, 3, immediate), immediate);
}

/* On gfx1250 each lane has its own place in LDS. The variant is its bytes; below 0, it stores. */
static void copy_each_lane(struct dt_wave *wave) {
    const uint64_t immediate = signed_immediate(wave, 2);
    dt_issue_copy(wave, DT_COUNTS_ASYNC);
    DT_EACH_LANE (lane, wave->active) {
        const uint64_t lds = dt_lane_number(wave, 1, lane);
        if (dt_amd_is_masked(lds)) continue;
        const uint64_t global = source_of(wave, 0, lane, immediate);
        const uint32_t offset = (uint32_t)(lds + immediate);
        if (wave->variant > 0)
            dt_copy_to_lds(wave, lane, DT_COUNTS_ASYNC, offset, global, wave->variant);
        else
            dt_copy_from_lds(wave, lane, DT_COUNTS_ASYNC, global, offset, -wave->variant);
    }
}

/* ---- Reads that transpose. Each lane reads `count` elements, and they are then dealt out. ---- */

static unsigned dealer_of_tr16_b64(unsigned lane, unsigned element) {
    return (lane & 48) + 4 * element + lane % 16 / 4;
}

static unsigned dealer_of_tr8_b64(unsigned lane, unsigned element) {
    return (lane & 48) + 2 * element + lane % 16 / 8;
}

static unsigned dealer_of_load_tr16_b128(unsigned lane, unsigned element) {
    return (lane & 24) + element;
}

static unsigned dealer_of_load_tr8_b64(unsigned lane, unsigned element) {
    return (lane & 16) + element % 4 + 8 * (element / 4) + 4 * (lane / 8 % 2);
}

enum { READ_TR16, READ_TR8, LOAD_TR16, LOAD_TR8 };

static void read_transposed(struct dt_wave *wave) {
    static const struct transposition {
        unsigned lanes, width, count;
        unsigned (*dealer)(unsigned lane, unsigned element);
    } forms[] = {[READ_TR16] = {64, 16, 4, dealer_of_tr16_b64},
                 [READ_TR8] = {64, 8, 8, dealer_of_tr8_b64},
                 [LOAD_TR16] = {32, 16, 8, dealer_of_load_tr16_b128},
                 [LOAD_TR8] = {32, 8, 8, dealer_of_load_tr8_b64}};
    const struct transposition *form = &forms[wave->variant];
    struct dt_row *out = dt_wave_out(wave);
    const unsigned width = out->view.type->element.bits;
    if (form->lanes != wave->lane_count || out->count * width != form->count * form->width)
        dt_wave_not_modelled(wave, "such types");
    dt_wave_needs_all_lanes(wave);
    struct dt_element read[DT_MAX_LANES][8], dealt[8];
    DT_EACH_LANE (lane, wave->active)
        dt_lane_load(wave, lane, dt_lane_address(wave, 0, lane, form->count * form->width / 8),
                     form->width, read[lane], form->count);
    DT_EACH_LANE (lane, wave->active) {
        for (unsigned element = 0; element < form->count; element++)
            dealt[element] = read[form->dealer(lane, element)][lane % form->count];
        dt_recut(wave->thread, dealt, form->count, form->width, dt_at(out, lane), width);
    }
}

#define BUFFER(name) AMDGCN("raw.ptr.buffer." name)

const struct dt_wave_op dt_amd_memory_wave_ops[] = {
    {AMDGCN("make.buffer.rsrc"), .scalar = make_resource},
    {BUFFER("load"), load_from_buffer},
    {BUFFER("store"), store_to_buffer},
    {BUFFER("atomic.swap"), update_buffer, SWAP},
    {BUFFER("atomic.cmpswap"), update_buffer, COMPARE_AND_SWAP},
    {BUFFER("atomic.add"), update_buffer, ADD},
    {BUFFER("atomic.sub"), update_buffer, SUB},
    {BUFFER("atomic.smin"), update_buffer, SMIN},
    {BUFFER("atomic.umin"), update_buffer, UMIN},
    {BUFFER("atomic.smax"), update_buffer, SMAX},
    {BUFFER("atomic.umax"), update_buffer, UMAX},
    {BUFFER("atomic.and"), update_buffer, AND},
    {BUFFER("atomic.or"), update_buffer, OR},
    {BUFFER("atomic.xor"), update_buffer, XOR},
    {BUFFER("atomic.fadd"), update_buffer, FADD},
    {BUFFER("atomic.fmin"), update_buffer, FMIN},
    {BUFFER("atomic.fmax"), update_buffer, FMAX},

    {AMDGCN("global.load.lds"), copy_from_pointers, DT_COUNTS_LOADS},
    {AMDGCN("load.to.lds"), copy_from_pointers, DT_COUNTS_LOADS},
    {BUFFER("load.lds"), copy_from_buffer, DT_COUNTS_LOADS},
    {AMDGCN("global.load.async.lds"), copy_from_pointers, DT_COUNTS_ASYNC},
    {AMDGCN("load.async.to.lds"), copy_from_pointers, DT_COUNTS_ASYNC},
    {BUFFER("load.async.lds"), copy_from_buffer, DT_COUNTS_ASYNC},
    {AMDGCN("global.load.async.to.lds.b8"), copy_each_lane, 1},
    {AMDGCN("global.load.async.to.lds.b32"), copy_each_lane, 4},
    {AMDGCN("global.load.async.to.lds.b64"), copy_each_lane, 8},
    {AMDGCN("global.load.async.to.lds.b128"), copy_each_lane, 16},
    {AMDGCN("global.store.async.from.lds.b8"), copy_each_lane, -1},
    {AMDGCN("global.store.async.from.lds.b32"), copy_each_lane, -4},
    {AMDGCN("global.store.async.from.lds.b64"), copy_each_lane, -8},
    {AMDGCN("global.store.async.from.lds.b128"), copy_each_lane, -16},
    {AMDGCN("tensor.load.to.lds"), dt_amd_move_tensor, DT_WRITES},
    {AMDGCN("tensor.load.to.lds.d2"), dt_amd_move_tensor, DT_WRITES},
    {AMDGCN("tensor.store.from.lds"), dt_amd_move_tensor, DT_READS},
    {AMDGCN("tensor.store.from.lds.d2"), dt_amd_move_tensor, DT_READS},

    {AMDGCN("ds.read.tr16.b64"), read_transposed, READ_TR16},
    {AMDGCN("ds.read.tr8.b64"), read_transposed, READ_TR8},
    {AMDGCN("ds.load.tr16.b128"), read_transposed, LOAD_TR16},
    {AMDGCN("ds.load.tr8.b64"), read_transposed, LOAD_TR8},
    {NULL},
};
