#include "oracle/judge/kernel/draw.h"

#include "oracle/interp/layout.h"
#include "oracle/interp/triton/hints.h"

#include <string.h>

enum {
    MAX_BUFFER_ELEMENTS = 1 << 20,
    FIRST_BUFFER_ELEMENTS = 256,
    MAX_PROGRAMS = 8,
    MAX_SIZE = 1 << 16, /* of a scalar that is not meant to be awkward */
    REPAIRS_IN_A_ROW = 6,
    /* Once one input has ended, one that takes much longer is not worth waiting for. */
    LATER_STEPS = DT_MAX_STEPS / 4,
};

/* All that is drawn for an argument follows from this. */
struct dt_choice {
    uint64_t seed;
    bool is_awkward;
};

static struct dt_dice dice_for(const struct dt_kernel_drawer *drawer, size_t argument) {
    return (struct dt_dice){&drawer->roles.landmarks, drawer->choices[argument].seed};
}

static int64_t below(struct dt_dice *dice, int64_t bound) {
    return (int64_t)dt_roll(dice, (uint64_t)bound);
}

static int64_t some_block(const struct dt_kernel_roles *roles, struct dt_dice *dice) {
    return roles->extents.at[dt_roll(dice, roles->extents.count)];
}

/* ---- Scalars ---- */

/* A few blocks, or a little more or less; a small count; or near one of the kernel's numbers. */
static int64_t plain_size(const struct dt_kernel_roles *roles, struct dt_dice *dice) {
    const int64_t block = some_block(roles, dice), blocks = 1 + below(dice, 3);
    const int64_t mark = dt_draw_extent(dice);
    switch (below(dice, 8)) {
    case 0: return block * blocks;
    case 1: return block * blocks + 1;
    case 2: return block * blocks - 1;
    case 3: return 1 + below(dice, block * blocks);
    case 4: return DT_MAX(mark + below(dice, 3) - 1, 1);
    case 5: return mark * blocks;
    default: return 1 + below(dice, 9);
    }
}

static int64_t awkward_size(const struct dt_kernel_roles *roles, struct dt_dice *dice,
                            const struct dt_ir_type *type) {
    switch (below(dice, 8)) {
    case 0: return 0;
    case 1: return below(dice, 2);
    case 2: return -1 - below(dice, 4);
    case 3:
    case 4: return -plain_size(roles, dice);
    default: return (int64_t)(uint64_t)dt_draw_bits_of(dice, type, DT_FILL_AWKWARD, 0);
    }
}

static int64_t divisor_of(const struct dt_kernel_drawer *drawer, size_t argument) {
    struct dt_ir_constant hint;
    if (!dt_ir_constant(dt_argument_hint(drawer->kernel, argument, "tt.divisibility"), &hint,
                        drawer->kernel->module->arena) ||
        hint.count == 0)
        return 1;
    return (int64_t)DT_MAX(DT_MIN(hint.at[0], DT_MAX_NUMBER), 1);
}

/* Away from 0. */
static uint64_t multiple_near(int64_t number, int64_t divisor) {
    const int64_t rest = number % divisor;
    return (uint64_t)(number - rest) + (rest == 0 ? 0 : (uint64_t)(rest > 0 ? divisor : -divisor));
}

static void set_scalar(const struct dt_kernel_drawer *drawer, struct dt_kernel_input *input,
                       size_t argument, int64_t number) {
    input->at[argument].bits[0] =
        (uint64_t)dt_wrapped(multiple_near(number, divisor_of(drawer, argument)),
                             input->at[argument].item->element.bits);
}

static void draw_scalar(const struct dt_kernel_drawer *drawer, struct dt_kernel_input *input,
                        size_t argument) {
    static const double plain[] = {1, 2, 3, 0.5, 0.25}, awkward[] = {0, -1, -2, -0.5, 7};
    const struct dt_type type = input->at[argument].item->element;
    const struct dt_choice choice = drawer->choices[argument];
    struct dt_dice dice = dice_for(drawer, argument);
    if (dt_type_is_float(type))
        input->at[argument].bits[0] = dt_float_bits(
            (choice.is_awkward ? awkward : plain)[below(&dice, DT_COUNT(plain))], type);
    else
        set_scalar(drawer, input, argument,
                   choice.is_awkward ? awkward_size(&drawer->roles, &dice, input->at[argument].item)
                                     : plain_size(&drawer->roles, &dice));
}

/* ---- Strides ---- */

static bool is_stride(const struct dt_kernel_drawer *drawer, size_t argument) {
    return (drawer->roles.strides & dt_argument_bit(argument)) &&
           !drawer->blank.at[argument].is_buffer &&
           !dt_ir_holds_floats(drawer->blank.at[argument].item);
}

/* The length of a row that no size and no block overruns. */
static int64_t pitch_of(const struct dt_kernel_drawer *drawer,
                        const struct dt_kernel_input *input) {
    int64_t pitch = 1;
    for (size_t i = 0; i < drawer->roles.extents.count; i++)
        pitch = DT_MAX(pitch, drawer->roles.extents.at[i]);
    for (size_t i = 0; i < input->count; i++) {
        const struct dt_kernel_argument *size = &input->at[i];
        if (!size->is_buffer && !dt_ir_holds_floats(size->item) && !is_stride(drawer, i) &&
            size->bits[0] <= MAX_SIZE)
            pitch = DT_MAX(pitch, (int64_t)size->bits[0]);
    }
    return pitch;
}

/* The strides that serve one pointer nest, mostly with the last innermost. A launch leaves out a
 * stride of 1, so the innermost may be a row's. */
static void nest_strides(const struct dt_kernel_drawer *drawer, struct dt_kernel_input *input,
                         const size_t *group, size_t count) {
    struct dt_dice dice = dice_for(drawer, group[0]);
    const bool is_reversed = below(&dice, 4) == 0 && divisor_of(drawer, group[0]) == 1;
    const int64_t pitch = pitch_of(drawer, input) + (below(&dice, 3) == 0 ? below(&dice, 4) : 0);
    const bool may_be_unit = divisor_of(drawer, group[is_reversed ? 0 : count - 1]) == 1;
    int64_t stride = pitch;
    if (may_be_unit && (count > 1 ? below(&dice, 8) > 0 : below(&dice, 4) == 0))
        stride = count > 1 ? 1 : 1 + below(&dice, 3);
    for (size_t i = 0; i < count; i++) {
        const size_t argument = group[is_reversed ? i : count - 1 - i];
        stride = (int64_t)multiple_near(stride, DT_MIN(divisor_of(drawer, argument), MAX_SIZE));
        if (!drawer->choices[argument].is_awkward) set_scalar(drawer, input, argument, stride);
        /* The outermost dimensions are mostly the grid's. */
        stride = DT_MIN(stride * (stride < pitch * pitch ? pitch : 3), MAX_BUFFER_ELEMENTS);
    }
}

static void draw_strides(const struct dt_kernel_drawer *drawer, struct dt_kernel_input *input,
                         struct dt_arena *arena) {
    size_t *group = DT_NEW(arena, size_t, input->count);
    bool *is_done = DT_NEW(arena, bool, input->count);
    for (size_t first = 0; first < input->count; first++) {
        if (is_done[first] || !is_stride(drawer, first)) continue;
        size_t count = 0;
        for (size_t i = first; i < input->count; i++) {
            if (!is_stride(drawer, i) || drawer->roles.served[i] != drawer->roles.served[first])
                continue;
            group[count++] = i;
            is_done[i] = true;
        }
        nest_strides(drawer, input, group, count);
    }
}

/* ---- Contents ---- */

enum contents {
    DISTINCT,
    SMALL,
    POSITIVE,
    WIDE,
    EDGES,
    ZEROS,
    FEW,
    PERMUTED,
    RISING,
    RUNS,
    STARTS
};

static enum contents contents_of(const struct dt_kernel_drawer *drawer, size_t argument) {
    static const enum contents plain[] = {DISTINCT, DISTINCT, DISTINCT, SMALL,
                                          SMALL,    POSITIVE, WIDE,     WIDE};
    static const enum contents awkward[] = {WIDE, EDGES, EDGES, ZEROS, FEW, SMALL, RUNS, STARTS};
    static const enum contents indices[] = {FEW,    FEW,      PERMUTED, PERMUTED,
                                            RISING, POSITIVE, RUNS,     STARTS};
    const struct dt_choice choice = drawer->choices[argument];
    const bool is_index = drawer->roles.indices & dt_argument_bit(argument);
    return (choice.is_awkward ? awkward
            : is_index        ? indices
                              : plain)[choice.seed % DT_COUNT(plain)];
}

/* Floats are whole, and mostly small enough that sums of products are exact in any order. */
static uint64_t content_at(const struct dt_kernel_drawer *drawer, size_t argument, int64_t index) {
    const struct dt_type type = drawer->blank.at[argument].item->element;
    const bool is_float = dt_type_is_float(type);
    struct dt_dice whole = dice_for(drawer, argument), own = whole;
    own.state += dt_scramble((uint64_t)index);
    const int64_t block = some_block(&drawer->roles, &whole);
    const int precision = is_float ? DT_MIN(dt_float_format(type).fraction_bits, 12) : 0;
    int64_t number = 0;
    switch (contents_of(drawer, argument)) {
    case DISTINCT:
        number = 100 * (int64_t)argument + 1 + index;
        if (is_float) number = number * 37 % ((INT64_C(1) << precision) - 1) % 251 - precision;
        break;
    case SMALL: number = below(&own, 9) - 4; break;
    case POSITIVE: number = 1 + below(&own, 7); break;
    case WIDE: number = is_float ? below(&own, 33) - 16 : (int64_t)dt_roll(&own, UINT64_MAX); break;
    case EDGES:
        number = is_float ? below(&own, 3) - 1
                          : awkward_size(&drawer->roles, &own, drawer->blank.at[argument].item);
        break;
    case ZEROS: break;
    case FEW: number = below(&own, below(&whole, 2) ? block : 2 + below(&whole, 3)); break;
    case PERMUTED:
        number = index - index % block + (index * 5 + below(&whole, block)) % block;
        if (below(&whole, 2)) number %= block;
        break;
    case RISING: number = index * 4 + below(&own, 4); break;
    /* These two bear out hints on what is loaded. */
    case RUNS: number = index + block * below(&whole, 3); break;
    case STARTS: number = block * below(&own, 4); break;
    }
    return is_float ? dt_float_bits((long double)number, type)
                    : (uint64_t)dt_wrapped((uint64_t)number, type.bits);
}

static size_t argument_of(const struct dt_launch *launch, const struct dt_kernel_input *input,
                          const struct dt_buffer *buffer) {
    size_t argument = 0;
    while (!input->at[argument].is_buffer || launch->arguments[argument].bits != buffer->address)
        argument++;
    return argument;
}

static void extend(struct dt_thread *thread, struct dt_buffer *buffer, int64_t needed_bytes) {
    const struct dt_kernel_drawer *drawer = thread->world->host;
    const size_t argument = argument_of(thread->world->launch, &drawer->blank, buffer);
    const int64_t each = dt_type_bytes(drawer->blank.at[argument].item);
    if (needed_bytes > MAX_BUFFER_ELEMENTS * each) return;
    const struct dt_buffer old = *buffer;
    buffer->bytes = DT_MAX(old.bytes, FIRST_BUFFER_ELEMENTS * each);
    while (buffer->bytes < needed_bytes)
        buffer->bytes *= 2;
    dt_spend(thread, buffer->bytes / each);
    const size_t kept = (size_t)old.bytes;
    buffer->data = memcpy(dt_run_memory(thread, buffer->bytes), old.data, kept);
    buffer->marks = memcpy(dt_run_memory(thread, buffer->bytes), old.marks, kept);
    if (old.slack)
        buffer->slack = memcpy(dt_run_memory(thread, buffer->bytes * (int64_t)sizeof *old.slack),
                               old.slack, kept * sizeof *old.slack);
    for (int64_t index = old.bytes / each; index < buffer->bytes / each; index++) {
        const uint64_t bits = content_at(drawer, argument, index);
        memcpy(buffer->data + index * each, &bits, (size_t)each);
    }
}

static void cut_buffers(const struct dt_kernel_drawer *drawer, const struct dt_launch *launch,
                        struct dt_kernel_input *input, struct dt_arena *arena) {
    const struct dt_traffic *next = launch->traffic;
    for (size_t i = 0; i < input->count; i++) {
        struct dt_kernel_argument *buffer = &input->at[i];
        if (!buffer->is_buffer) continue;
        const struct dt_traffic *traffic = next++;
        const int64_t each = dt_type_bytes(buffer->item);
        buffer->count = (traffic->reach_bytes + each - 1) / each;
        if (!(traffic->uses & (DT_USE_READ | DT_USE_ATOMIC))) continue;
        buffer->bits = DT_NEW(arena, uint64_t, buffer->count);
        for (int64_t index = 0; index < buffer->count; index++)
            buffer->bits[index] = content_at(drawer, i, index);
    }
}

/* ---- Whole inputs ---- */

static bool draws_grid(const struct dt_kernel_drawer *drawer) {
    const bool *uses = drawer->roles.uses_axis;
    return dt_ints_product(&drawer->blank.grid) == 1 && (uses[0] || uses[1] || uses[2]);
}

static struct dt_ints grid_of(const struct dt_kernel_drawer *drawer) {
    if (!draws_grid(drawer) || drawer->defined == 0) return drawer->blank.grid;
    struct dt_dice dice = dice_for(drawer, drawer->blank.count);
    struct dt_ints grid = {1, {1, 1, 1}};
    for (size_t axis = 0; axis < DT_COUNT(drawer->roles.uses_axis); axis++) {
        if (!drawer->roles.uses_axis[axis]) continue;
        const int64_t extent = 1 + below(&dice, 4);
        grid.at[axis] = DT_MIN(extent, MAX_PROGRAMS / dt_ints_product(&grid));
        grid.count = axis + 1;
    }
    return grid;
}

static void choose_anew(struct dt_kernel_drawer *drawer, size_t argument, int64_t awkward_one_in) {
    const bool is_awkward = awkward_one_in > 0 && below(&drawer->dice, awkward_one_in) == 0;
    drawer->choices[argument] = (struct dt_choice){dt_roll(&drawer->dice, UINT64_MAX), is_awkward};
}

/* The first inputs are plain. Then some are awkward in about one argument, and some in many. Some
 * differ only a little from the last that was defined, which may have been hard to find. */
static void choose(struct dt_kernel_drawer *drawer) {
    const size_t count = drawer->blank.count;
    const bool repairs = drawer->culprits != 0 && drawer->failures % REPAIRS_IN_A_ROW != 0;
    const bool varies = !repairs && drawer->defined > 1 && below(&drawer->dice, 3) == 0;
    const int64_t moods[] = {0, (int64_t)count / 2 + 1, (int64_t)count / 2 + 1, 2};
    int64_t mood = moods[below(&drawer->dice, DT_COUNT(moods))];
    if (drawer->defined < 2 && drawer->failures < REPAIRS_IN_A_ROW) mood = 0;
    if (varies) memcpy(drawer->choices, drawer->good, (count + 1) * sizeof *drawer->good);
    for (size_t i = 0; i <= count; i++) {
        const bool is_culprit = i == count || (drawer->culprits & dt_argument_bit(i));
        if (repairs ? is_culprit && below(&drawer->dice, 3) > 0
                    : !varies || below(&drawer->dice, 3) == 0)
            choose_anew(drawer, i, mood);
    }
}

struct dt_kernel_drawer dt_kernel_drawer_for(const struct dt_ir_op *kernel,
                                             const struct dt_kernel_input *blank,
                                             struct dt_arena *arena) {
    return (struct dt_kernel_drawer){kernel, *blank, dt_kernel_roles_of(kernel, arena),
                                     DT_NEW(arena, struct dt_choice, blank->count + 1),
                                     DT_NEW(arena, struct dt_choice, blank->count + 1)};
}

bool dt_kernel_has_knobs(const struct dt_kernel_drawer *drawer) {
    for (size_t i = 0; i < drawer->blank.count; i++)
        if (!drawer->blank.at[i].is_buffer) return true;
    return draws_grid(drawer) || drawer->roles.indices != 0;
}

const struct dt_kernel_run *dt_kernel_draw(struct dt_kernel_drawer *drawer,
                                           struct dt_kernel_input *input, struct dt_arena *arena) {
    choose(drawer);
    const size_t count = drawer->blank.count;
    *input = (struct dt_kernel_input){grid_of(drawer), count,
                                      DT_NEW(arena, struct dt_kernel_argument, count)};
    for (size_t i = 0; i < count; i++) {
        input->at[i] = drawer->blank.at[i];
        if (input->at[i].is_buffer) continue;
        input->at[i].count = 1;
        input->at[i].bits = DT_NEW(arena, uint64_t, 1);
        draw_scalar(drawer, input, i);
    }
    draw_strides(drawer, input, arena);
    const struct dt_kernel_run *run = dt_run_tensors(
        input, (struct dt_launch){drawer->kernel, .extend = extend},
        &(struct dt_world){arena, .is_source = true, .host = drawer,
                           .steps_left = drawer->defined > 0 ? LATER_STEPS : DT_MAX_STEPS});
    if (run->world.end != DT_END_RETURNED) {
        const bool is_local = run->world.at && run->world.end != DT_END_LIMIT;
        drawer->culprits = is_local ? dt_arguments_behind(&drawer->roles, run->world.at) : 0;
        drawer->failures++;
        return run;
    }
    cut_buffers(drawer, &run->launch, input, arena);
    memcpy(drawer->good, drawer->choices, (count + 1) * sizeof *drawer->good);
    drawer->culprits = 0;
    drawer->failures = 0;
    drawer->defined++;
    return run;
}
