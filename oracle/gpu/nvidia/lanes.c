/* NVIDIA: who a lane is, what lanes pass to each other, and what waves wait for. */
#include "oracle/gpu/nvidia/ptx.h"

/* The first operand of each `.sync` but redux names the lanes that take part. */
static uint64_t members_of(struct dt_wave *wave, size_t place, unsigned lane) {
    return dt_lane_number(wave, place, lane) & wave->active;
}

enum { UP, DOWN, BUTTERFLY, INDEX };

/* The last operand cuts the wave into segments, and bounds the source in each. A lane whose source
 * is out of bounds keeps its own value. */
static void shuffle(struct dt_wave *wave) {
    const struct dt_row *in = dt_wave_in(wave, 1), *choices = dt_wave_in(wave, 2);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active) {
        const int own = (int)lane, b = (int)(dt_at(choices, lane)->bits & 31);
        const int c = (int)(dt_lane_number(wave, 3, lane) & 0x1FFF), segment = c >> 8;
        const int first = own & segment, bound = first | (c & 31 & ~segment);
        const int sources[] = {[UP] = own - b,
                               [DOWN] = own + b,
                               [BUTTERFLY] = own ^ b,
                               [INDEX] = first | (b & ~segment)};
        int source = sources[wave->variant];
        if (wave->variant == UP ? source < bound : source > bound) source = own;
        dt_lane_copy(wave, out, lane, in,
                     members_of(wave, 0, lane) >> source & 1 ? (unsigned)source : DT_MAX_LANES);
        dt_at(out, lane)->mark = DT_MAX(dt_at(out, lane)->mark, dt_at(choices, lane)->mark);
    }
}

enum { ADD, AND, OR, XOR, MIN, MAX, UMIN, UMAX };

static void reduce(struct dt_wave *wave) {
    static const char *const combiners[] = {
        [ADD] = "arith.addi",   [AND] = "arith.andi",  [OR] = "arith.ori",
        [XOR] = "arith.xori",   [MIN] = "arith.minsi", [MAX] = "arith.maxsi",
        [UMIN] = "arith.minui", [UMAX] = "arith.maxui"};
    const struct dt_meaning *combiner = dt_meaning_named(combiners[wave->variant]);
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    struct dt_element total = {0};
    uint64_t summed = 0;
    DT_EACH_LANE (lane, wave->active) {
        const uint64_t members = members_of(wave, 1, lane);
        DT_UNDEFINED_IF(!(members >> lane & 1), wave->thread,
                        "a lane is not in its own member mask");
        if (members != summed) total = *dt_at(in, dt_lane_from(members, 0));
        DT_EACH_LANE (member, members != summed ? members & (members - 1) : 0)
            total =
                dt_apply(wave->thread, combiner, in->view.type->element, total, *dt_at(in, member));
        summed = members;
        dt_lane_fill(out, lane, total);
    }
}

static void ballot(struct dt_wave *wave) {
    dt_wave_ballot(wave, 1);
    struct dt_row *out = dt_wave_out(wave);
    DT_EACH_LANE (lane, wave->active)
        dt_at(out, lane)->bits &= members_of(wave, 0, lane);
}

/* Gives the lowest member's number, and whether the lane is that one. */
static void elect(struct dt_wave *wave) {
    struct dt_row *out = dt_wave_out(wave);
    if (out->count != 2) dt_wave_not_modelled(wave, "such a result");
    DT_EACH_LANE (lane, wave->active) {
        const unsigned leader = dt_lane_from(members_of(wave, 0, lane), 0);
        dt_at(out, lane)[0] = dt_exact(leader, 32);
        dt_at(out, lane)[1] = dt_exact(leader == lane, 1);
    }
}

static void wait_for_groups(struct dt_wave *wave) {
    dt_wait_for_groups(wave, dt_wave_number(wave, 0));
}

#define REGISTER(name) NVVM("read.ptx.sreg." name)

const struct dt_wave_op dt_nvidia_lanes_wave_ops[] = {
    {REGISTER("tid.x"), dt_wave_give_id, DT_THREAD_ID},
    {REGISTER("tid.y"), dt_wave_give_variant, 0},
    {REGISTER("tid.z"), dt_wave_give_variant, 0},
    {REGISTER("ntid.x"), dt_wave_give_id, DT_THREAD_COUNT},
    {REGISTER("ntid.y"), dt_wave_give_variant, 1},
    {REGISTER("ntid.z"), dt_wave_give_variant, 1},
    {REGISTER("laneid"), dt_wave_give_id, DT_LANE_ID},
    {REGISTER("warpsize"), dt_wave_give_id, DT_LANE_COUNT},
    {REGISTER("ctaid.x"), dt_wave_give_id, DT_WORKGROUP_ID},
    {REGISTER("ctaid.y"), dt_wave_give_id, DT_WORKGROUP_ID + 1},
    {REGISTER("ctaid.z"), dt_wave_give_id, DT_WORKGROUP_ID + 2},
    {REGISTER("nctaid.x"), dt_wave_give_id, DT_GRID_EXTENT},
    {REGISTER("nctaid.y"), dt_wave_give_id, DT_GRID_EXTENT + 1},
    {REGISTER("nctaid.z"), dt_wave_give_id, DT_GRID_EXTENT + 2},
    {REGISTER("cluster.ctarank"), dt_wave_give_variant, 0},

    {NVVM("shfl.sync.up"), shuffle, UP},
    {NVVM("shfl.sync.down"), shuffle, DOWN},
    {NVVM("shfl.sync.bfly"), shuffle, BUTTERFLY},
    {NVVM("shfl.sync.idx"), shuffle, INDEX},
    {NVVM("redux.sync.add"), reduce, ADD},
    {NVVM("redux.sync.and"), reduce, AND},
    {NVVM("redux.sync.or"), reduce, OR},
    {NVVM("redux.sync.xor"), reduce, XOR},
    {NVVM("redux.sync.min"), reduce, MIN},
    {NVVM("redux.sync.max"), reduce, MAX},
    {NVVM("redux.sync.umin"), reduce, UMIN},
    {NVVM("redux.sync.umax"), reduce, UMAX},
    {NVVM("vote.ballot.sync"), ballot},
    {NVVM("elect.sync"), elect},
    {NVVM("ldmatrix.*"), dt_nvidia_move_matrices},
    {NVVM("stmatrix.*"), dt_nvidia_move_matrices},

    {NVVM("barrier0"), dt_wave_barrier},
    {NVVM("barrier.cta.sync.aligned.all"), dt_wave_barrier},
    {NVVM("barrier.cta.sync.all"), dt_wave_barrier},
    {NVVM("bar.warp.sync"), dt_wave_do_nothing},
    {NVVM("wgmma.fence.*"), dt_wave_do_nothing},
    {NVVM("wgmma.commit_group.*"), dt_wave_do_nothing},
    {NVVM("wgmma.wait_group.*"), dt_wave_do_nothing},
    {NVVM("membar.*"), dt_wave_do_nothing},
    {NVVM("fence.*"), dt_wave_do_nothing},
    {NVVM("cp.async.commit.group"), dt_close_group},
    {NVVM("cp.async.wait.group"), wait_for_groups},
    {NVVM("cp.async.wait.all"), dt_finish_all_copies},
    {NULL},
};
