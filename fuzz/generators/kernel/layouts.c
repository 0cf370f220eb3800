/* Which register, lane and wave hold each element of a tensor in TTGIR. */
#include "fuzz/generators/kernel/sketch.h"

/* Mostly within what is `left` of the shape; past it, threads hold copies. */
static const char *share_out(struct dt_kernel_sketch *k, int count, struct dt_extents *left) {
    int shares[DT_MAX_BUILT_RANK] = {1, 1, 1, 1, 1, 1};
    for (int axis = 0; count > 1; count /= 2) {
        if (dt_one_in(&k->b, 2)) axis = dt_roll(&k->b, 0, left->rank - 1);
        for (int tries = 0; tries < 2 && left->at[axis] == 1; tries++)
            axis = dt_roll(&k->b, 0, left->rank - 1);
        shares[axis] *= 2;
        left->at[axis] = DT_MAX(left->at[axis] / 2, 1);
    }
    return dt_int_list(&k->b, shares, left->rank);
}

const char *dt_some_blocked(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    struct dt_extents left = *shape;
    int order[DT_MAX_BUILT_RANK];
    const char *elements = share_out(k, dt_some_power(k, 1, 8), &left);
    const char *lanes = share_out(k, (int)k->kernel->device.lanes, &left);
    const char *waves = share_out(k, (int)k->kernel->waves, &left);
    return dt_phrase(&k->b,
                     "#ttg.blocked<{sizePerThread = [%s], threadsPerWarp = [%s], "
                     "warpsPerCTA = [%s], order = [%s]}>",
                     elements, lanes, waves, dt_some_axes(k, shape->rank, order));
}

/* Each bit of an element's place is given by one bit of its register, lane or wave. */
static const char *some_linear(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    enum { MOST_BITS = 24 };
    struct dt_builder *b = &k->b;
    const int lanes = dt_log2((int)k->kernel->device.lanes),
              threads = lanes + dt_log2((int)k->kernel->waves);
    const int needed = dt_log2(dt_most_elements(shape));
    const int count = DT_MAX(needed + dt_one_in(b, 4), threads);
    int bases[MOST_BITS][DT_MAX_BUILT_RANK] = {{0}}, places[MOST_BITS] = {0}, next = 0;
    for (int d = 0; d < shape->rank; d++)
        for (int bit = 1; bit < shape->at[d]; bit *= 2)
            bases[next++][d] = bit;
    for (int i = 0; i < count; i++) {
        const int other = dt_roll(b, 0, i);
        places[i] = places[other];
        places[other] = i;
    }
    const char *lists[3] = {"", "", ""};
    for (int i = 0; i < count; i++) {
        const char **list = &lists[(i >= lanes) + (i >= threads)];
        if (i < threads || places[i] < needed)
            *list = dt_and(b, *list, "[%s]", dt_int_list(b, bases[places[i]], shape->rank));
    }
    return dt_phrase(b, "#ttg.linear<{register = [%s], lane = [%s], warp = [%s], block = []}>",
                     lists[2], lists[0], lists[1]);
}

static const char *wmma_waves(struct dt_kernel_sketch *k, int down, int across) {
    if (k->lacks & DT_KERNEL_HAS_3_7)
        return dt_phrase(&k->b, "warpsPerCTA = [%d, %d]", down, across);
    const char *bases = "";
    for (int bit = 1; bit < across; bit *= 2)
        bases = dt_and(&k->b, bases, "[0, %d]", bit);
    for (int bit = 1; bit < down; bit *= 2)
        bases = dt_and(&k->b, bases, "[%d, 0]", bit);
    return dt_phrase(&k->b, "ctaLayout = {warp = [%s]}", bases);
}

/* Of a matrix instruction's result or of one of its factors. */
static const char *some_matrix_layout(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    const int down = dt_some_power(k, 1, (int)k->kernel->waves),
              across = (int)k->kernel->waves / down;
    const char *layout, *widths = "`4|8`";
    if (k->kernel->device.vendor == DT_KERNEL_NVIDIA) {
        layout = dt_phrase(b,
                           "#ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = "
                           "[%d, %d], instrShape = [16, 8]}>",
                           down, across);
        widths = "`1|2|4|8`";
    } else if (dt_is_on(k, "gfx1250")) {
        layout = dt_phrase(b,
                           "#ttg.amd_wmma<{version = 3, isTranspose = `true|false`, %s, instrShape "
                           "= [16, 16, 32]}>",
                           wmma_waves(k, down, across));
        widths = "8";
    } else {
        layout = dt_phrase(b,
                           "#ttg.amd_mfma<{version = %d, warpsPerCTA = [%d, %d], instrShape = "
                           "[`32, 32, 8|16, 16, 16`], isTransposed = `true|false``|||, "
                           "tilesPerWarp = [2, 1]|, tilesPerWarp = [1, 2]`}>",
                           dt_is_on(k, "gfx942") ? 3 : 4, down, across);
    }
    return dt_one_in(b, 2) ? dt_phrase(b, "#ttg.dot_op<{opIdx = `0|1`, parent = %s, kWidth = %s}>",
                                       layout, widths)
                           : layout;
}

/* Such a layout repeats a thin tensor, and too many registers take minutes to compile. Triton 3.6
 * says that WMMA takes none. */
static bool fits_matrices(const struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    if (shape->rank != 2 || (k->lacks & DT_KERNEL_HAS_3_6)) return false;
    if (dt_is_on(k, "gfx1250") && (k->lacks & DT_KERNEL_HAS_3_7) &&
        DT_MIN(shape->at[0], shape->at[1]) < 32)
        return false;
    return DT_MAX(shape->at[0], 32) * DT_MAX(shape->at[1], 32) <= 4096;
}

const char *dt_some_layout(struct dt_kernel_sketch *k, const struct dt_extents *shape) {
    struct dt_builder *b = &k->b;
    if (dt_one_in(b, 6)) return some_linear(k, shape);
    if (fits_matrices(k, shape) && dt_one_in(b, 3)) return some_matrix_layout(k);
    if (shape->rank > 2 || !dt_one_in(b, 6)) return dt_some_blocked(k, shape);
    struct dt_extents parent = *shape;
    const int axis = dt_roll(b, 0, parent.rank++);
    for (int d = parent.rank - 1; d > axis; d--)
        parent.at[d] = parent.at[d - 1];
    parent.at[axis] = dt_some_power(k, 1, 8);
    return dt_phrase(b, "#ttg.slice<{dim = %d, parent = %s}>", axis, dt_some_layout(k, &parent));
}
