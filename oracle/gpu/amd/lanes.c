/* AMD: who a lane is, what lanes pass to each other, and what waves wait for. */
#include "oracle/gpu/amd/amd.h"

#include <stdlib.h>
#include <string.h>

enum { NO_LANE = DT_MAX_LANES };

/* ---- The launch ---- */

/* The hidden arguments of code object version 5, and after them the dispatch packet. */
enum { HIDDEN_ARGUMENTS = 0, DISPATCH_PACKET = 256, TABLE_BYTES = 320 };

static void point_at_launch(struct dt_wave *wave) {
    struct dt_gpu *gpu = wave->gpu;
    struct dt_thread *thread = wave->thread;
    if (!gpu->launch_table) {
        gpu->launch_table = dt_allocate(thread, TABLE_BYTES, DT_BUFFER_GLOBAL);
        const uint64_t hidden = gpu->launch_table->address, packet = hidden + DISPATCH_PACKET;
        for (uint64_t axis = 0; axis < 3; axis++) {
            const int64_t threads = axis == 0 ? gpu->launch->waves * wave->lane_count : 1;
            dt_store(thread, hidden + 4 * axis, 32, dt_exact(gpu->grid[axis], 32));
            dt_store(thread, hidden + 12 + 2 * axis, 16, dt_exact(threads, 16));
            dt_store(thread, hidden + 18 + 2 * axis, 16, dt_exact(0, 16));
            dt_store(thread, packet + 4 + 2 * axis, 16, dt_exact(threads, 16));
            dt_store(thread, packet + 12 + 4 * axis, 32,
                     dt_exact((dt_wide)threads * gpu->grid[axis], 32));
        }
        gpu->launch_table->is_read_only = true;
    }
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_fill(out, lane, dt_exact(gpu->launch_table->address + (unsigned)wave->variant, 64));
}

/* The variant is the first lane of the half that the mask covers. */
static void count_lanes_below(struct dt_wave *wave) {
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const uint64_t mask = dt_lane_number(wave, 0, lane) << wave->variant;
        const struct dt_element start = *dt_at(dt_wave_in(wave, 1), lane);
        const unsigned below = (unsigned)__builtin_popcountll(mask & ((UINT64_C(1) << lane) - 1));
        dt_lane_fill(out, lane,
                     (struct dt_element){(uint32_t)start.bits + below, .mark = start.mark});
    }
}

/* ---- From lane to lane ---- */

static void read_lane(struct dt_wave *wave) {
    const bool is_first = wave->op->operands.count < 2;
    const unsigned source = is_first ? dt_lane_from(wave->active, 0)
                                     : (unsigned)(dt_wave_number(wave, 1) % wave->lane_count);
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_copy(wave, out, lane, in, source);
}

static void ballot(struct dt_wave *wave) {
    dt_wave_ballot(wave, 0);
}

/* With no such lane, or one that is not active, it gets `otherwise`, or 0 if that is NULL. */
static void take(struct dt_wave *wave, struct dt_row *out, unsigned lane, const struct dt_row *in,
                 unsigned source, const struct dt_row *otherwise) {
    if (dt_is_active(wave, source))
        dt_lane_copy(wave, out, lane, in, source);
    else if (otherwise)
        dt_lane_copy(wave, out, lane, otherwise, lane);
    else
        dt_lane_fill(out, lane, (struct dt_element){0});
}

static void permute_backward(struct dt_wave *wave) {
    const struct dt_row *addresses = dt_wave_in(wave, 0), *in = dt_wave_in(wave, 1);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const struct dt_element address = *dt_at(addresses, lane);
        take(wave, out, lane, in, (unsigned)address.bits / 4 % wave->lane_count, NULL);
        dt_at(out, lane)->mark = DT_MAX(dt_at(out, lane)->mark, address.mark);
    }
}

/* Each lane sends its value to the lane at its address. The highest sender wins; none gives 0. */
static void permute_forward(struct dt_wave *wave) {
    const struct dt_row *addresses = dt_wave_in(wave, 0), *in = dt_wave_in(wave, 1);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_fill(out, lane, (struct dt_element){0});
    DT_EACH_LANE (lane, wave->active) {
        const struct dt_element address = *dt_at(addresses, lane);
        const unsigned to = (unsigned)address.bits / 4 % wave->lane_count;
        if (!(wave->active >> to & 1)) continue;
        dt_lane_copy(wave, out, to, in, lane);
        dt_at(out, to)->mark = DT_MAX(dt_at(out, to)->mark, address.mark);
    }
}

/* The lane that a control of DPP reads. */
static unsigned dpp_source(struct dt_wave *wave, unsigned lane, uint64_t control) {
    const unsigned row = lane & ~15U, place = lane & 15, n = control & 15;
    if (control <= 0xFF) return (lane & ~3U) + (control >> 2 * (lane % 4) & 3);
    switch (control) {
    case 0x130: return lane + 1;
    case 0x134: return (lane + 1) % wave->lane_count;
    case 0x138: return lane > 0 ? lane - 1 : NO_LANE;
    case 0x13C: return (lane - 1) % wave->lane_count;
    case 0x140: return lane ^ 15;
    case 0x141: return lane ^ 7;
    case 0x142: return row > 0 ? row - 1 : NO_LANE;
    case 0x143: return lane >= 32 ? 31 : NO_LANE;
    default: break;
    }
    switch (control & ~UINT64_C(15)) {
    case 0x100: return place + n < 16 ? lane + n : NO_LANE;
    case 0x110: return place >= n ? lane - n : NO_LANE;
    case 0x120: return row + (place - n) % 16;
    case 0x150: return row + n;
    case 0x160: return lane ^ n;
    default: dt_wave_not_modelled(wave, "such a control");
    }
}

static void update_dpp(struct dt_wave *wave) {
    const struct dt_row *old = dt_wave_in(wave, 0), *in = dt_wave_in(wave, 1);
    const uint64_t control = dt_wave_number(wave, 2), rows = dt_wave_number(wave, 3),
                   banks = dt_wave_number(wave, 4), gives_zero = dt_wave_number(wave, 5);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        if (rows >> lane / 16 & banks >> lane % 16 / 4 & 1)
            take(wave, out, lane, in, dpp_source(wave, lane, control), gives_zero ? NULL : old);
        else
            dt_lane_copy(wave, out, lane, old, lane);
}

static void swizzle(struct dt_wave *wave) {
    const struct dt_row *in = dt_wave_in(wave, 0);
    const unsigned pattern = (unsigned)dt_wave_number(wave, 1);
    if (pattern >= 0xC000) dt_wave_not_modelled(wave, "a rotation or an FFT");
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const unsigned masked = (((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31;
        take(wave, out, lane, in,
             pattern < 0x8000 ? (lane & 32) + masked : dpp_source(wave, lane, pattern & 0xFF),
             NULL);
    }
}

/* The variant is 16 if it reads the other row of the pair. */
static void permute_rows(struct dt_wave *wave) {
    const struct dt_row *old = dt_wave_in(wave, 0), *in = dt_wave_in(wave, 1);
    const uint64_t places = dt_wave_number(wave, 2) | dt_wave_number(wave, 3) << 32;
    const bool reads_inactive = dt_wave_number(wave, 4), gives_zero = dt_wave_number(wave, 5);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const unsigned source =
            ((lane & ~15U) ^ (unsigned)wave->variant) + (places >> 4 * (lane % 16) & 15);
        if (reads_inactive)
            dt_lane_copy(wave, out, lane, in, source);
        else
            take(wave, out, lane, in, source, gives_zero ? NULL : old);
    }
}

/* The upper blocks of the first operand trade places with the lower blocks of the second. The
 * variant is the lanes of a block. */
static void swap_blocks(struct dt_wave *wave) {
    const struct dt_row *a = dt_wave_in(wave, 0), *b = dt_wave_in(wave, 1);
    const unsigned block = (unsigned)wave->variant;
    struct dt_row *out = dt_wave_out(wave);
    if (out->count != 2 || block >= wave->lane_count) dt_wave_not_modelled(wave, "such types");
    dt_wave_needs_all_lanes(wave);
    DT_EACH_LANE (lane, wave->active) {
        const struct dt_row *from = lane & block ? b : a;
        dt_at(out, lane)[0] = *dt_at(from, lane & ~block);
        dt_at(out, lane)[1] = *dt_at(from, lane | block);
    }
}

/* ---- Waits ---- */

/* Before gfx1250, one counter has every copy: those that LLVM counts, and those that it leaves to
 * marks. A wait for n finishes at least all but the newest n of each kind. */
static void wait_for_loads(struct dt_wave *wave, uint64_t left) {
    dt_wait_for_copies(wave, DT_COUNTS_LOADS, left);
    if (wave->lane_count == 64) dt_wait_for_copies(wave, DT_COUNTS_ASYNC, left);
}

static void wait_for_counters(struct dt_wave *wave) {
    const uint64_t counts = dt_wave_number(wave, 0);
    wait_for_loads(wave, (counts & 15) + 16 * (counts >> 14 & 3));
}

static void wait_for_counter(struct dt_wave *wave) {
    dt_wait_for_copies(wave, (enum dt_counter)wave->variant, dt_wave_number(wave, 0));
}

static void mark(struct dt_wave *wave) {
    if (wave->op->operands.count > 0 && dt_wave_number(wave, 0) != 0)
        dt_wave_not_modelled(wave, "a mask of stages");
    dt_close_group(wave);
}

static void wait_for_marks(struct dt_wave *wave) {
    if (wave->op->operands.count > 1 && dt_wave_number(wave, 1) != 0)
        dt_wave_not_modelled(wave, "a mask of stages");
    dt_wait_for_groups(wave, dt_wave_number(wave, 0));
}

void dt_amd_release(struct dt_wave *wave) {
    dt_wait_for_copies(wave, DT_COUNTS_LOADS, 0);
}

/* A barrier in two halves counts as one, at its wait. */
static void split_barrier(struct dt_wave *wave) {
    enum { WORKGROUP = 0xFFFF };
    if ((dt_wave_number(wave, 0) & 0xFFFF) != WORKGROUP)
        dt_wave_not_modelled(wave, "a named barrier");
    if (wave->variant) dt_wave_barrier(wave);
}

/* Empty assembly only pins a value to a register. A scalar one has the first active lane's. */
static void keep_operand(struct dt_wave *wave, bool is_scalar) {
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_lane_copy(wave, out, lane, in, is_scalar ? dt_lane_from(wave->active, 0) : lane);
}

void dt_amd_run_assembly(struct dt_wave *wave) {
    const char *at = dt_needed(wave->thread, dt_ir_attribute(wave->op, "asm_string"));
    const char *constraints = dt_needed(wave->thread, dt_ir_attribute(wave->op, "constraints"));
    if (strcmp(at, "\"\"") == 0 && wave->op->operands.count == 1 && strstr(constraints, ",0")) {
        keep_operand(wave, strstr(constraints, "=s") != NULL);
        return;
    }
    while (*at) {
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_0123456789");
        const char *word = dt_arena_text(wave->gpu->world->arena, at, length);
        const bool is_counter = at[length] == '(';
        if (strcmp(word, "s_barrier") == 0)
            dt_wave_barrier(wave);
        else if (is_counter && strcmp(word, "vmcnt") == 0)
            wait_for_loads(wave, strtoull(at + length + 1, NULL, 10));
        else if (length > 0 && !is_counter && strcmp(word, "s_waitcnt") != 0)
            dt_stop(wave->thread, DT_END_UNSUPPORTED, "the assembly %s", word);
        at += is_counter    ? strcspn(at, ")")
              : length > 0  ? length
              : *at == '\\' ? strnlen(at, 3)
                            : 1;
    }
    dt_wave_do_nothing(wave);
}

#define AXES(name, run, x, y, z)                                \
    {AMDGCN(name ".x"), run, x}, {AMDGCN(name ".y"), run, y}, { \
        AMDGCN(name ".z"), run, z                               \
    }
#define IDS(name, first) AXES(name, dt_wave_give_id, first, (first) + 1, (first) + 2)

const struct dt_wave_op dt_amd_lanes_wave_ops[] = {
    {AMDGCN("workitem.id.x"), dt_wave_give_id, DT_THREAD_ID},
    {AMDGCN("workitem.id.y"), dt_wave_give_variant, 0},
    {AMDGCN("workitem.id.z"), dt_wave_give_variant, 0},
    {AMDGCN("wave.id"), dt_wave_give_id, DT_WAVE_ID},
    {AMDGCN("wavefrontsize"), dt_wave_give_id, DT_LANE_COUNT},
    IDS("workgroup.id", DT_WORKGROUP_ID),
    /* A cluster is one workgroup here. */
    IDS("cluster.id", DT_WORKGROUP_ID),
    AXES("cluster.workgroup.id", dt_wave_give_variant, 0, 0, 0),
    {AMDGCN("implicitarg.ptr"), point_at_launch, HIDDEN_ARGUMENTS},
    {AMDGCN("dispatch.ptr"), point_at_launch, DISPATCH_PACKET},
    {AMDGCN("mbcnt.lo"), count_lanes_below, 0},
    {AMDGCN("mbcnt.hi"), count_lanes_below, 32},

    {AMDGCN("readfirstlane"), read_lane},
    {AMDGCN("readlane"), read_lane},
    {AMDGCN("ballot"), ballot},
    {AMDGCN("ds.bpermute"), permute_backward},
    {AMDGCN("ds.permute"), permute_forward},
    {AMDGCN("ds.swizzle"), swizzle},
    {AMDGCN("update.dpp"), update_dpp},
    {AMDGCN("permlane16"), permute_rows, 0},
    {AMDGCN("permlanex16"), permute_rows, 16},
    {AMDGCN("permlane16.swap"), swap_blocks, 16},
    {AMDGCN("permlane32.swap"), swap_blocks, 32},

    {AMDGCN("s.barrier"), dt_wave_barrier},
    {AMDGCN("s.barrier.signal"), split_barrier, false},
    {AMDGCN("s.barrier.wait"), split_barrier, true},
    {AMDGCN("s.waitcnt"), wait_for_counters},
    {AMDGCN("s.wait.asynccnt"), wait_for_counter, DT_COUNTS_ASYNC},
    {AMDGCN("s.wait.tensorcnt"), wait_for_counter, DT_COUNTS_TENSORS},
    {AMDGCN("asyncmark"), mark},
    {AMDGCN("wait.asyncmark"), wait_for_marks},
    {AMDGCN("s.wait.dscnt"), dt_wave_do_nothing},
    {AMDGCN("s.wait.loadcnt"), dt_wave_do_nothing},
    {AMDGCN("s.wait.storecnt"), dt_wave_do_nothing},
    {AMDGCN("wave.barrier"), dt_wave_do_nothing},
    {AMDGCN("sched.barrier"), dt_wave_do_nothing},
    {AMDGCN("sched.group.barrier"), dt_wave_do_nothing},
    {AMDGCN("iglp.opt"), dt_wave_do_nothing},
    {AMDGCN("s.setprio"), dt_wave_do_nothing},
    {AMDGCN("s.nop"), dt_wave_do_nothing},
    {AMDGCN("s.sleep"), dt_wave_do_nothing},
    {AMDGCN("global.prefetch"), dt_wave_do_nothing},
    {NULL},
};
