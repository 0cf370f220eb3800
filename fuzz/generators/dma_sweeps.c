#include "fuzz/generators/dma_sweeps.h"

#include "core/families/dma.h"

static const struct dt_type types[] = {DT_INT(8), DT_INT(16), DT_INT(32), DT_INT(64)};

static void draw_tile_kind(struct dt_choices *choices, struct dt_dma_case *dma) {
    dma->tile_kind = (enum dt_dma_tile_kind)dt_draw(choices, DT_DMA_TILE_KINDS);
}

/* Two dimensions, in a buffer that ends at the last element or one short of it. */
static bool sweep_addressing(struct dt_choices *choices, const struct dt_family_scope *scope,
                             struct dt_case *any) {
    (void)scope;
    struct dt_dma_case *dma = (struct dt_dma_case *)any;
    draw_tile_kind(choices, dma);
    dma->direction = (enum dt_dma_direction)dt_draw(choices, 2);
    dma->type = DT_PICK(choices, types);
    dma->offset = dt_between(choices, 0, 2);
    dma->elements = dma->offset + dt_between(choices, 0, 1);
    dma->dims.count = 2;
    for (size_t i = 0; i < dma->dims.count; i++) {
        int64_t *dim = dma->dims.at[i];
        dim[DT_DMA_SIZE] = dt_between(choices, 0, 4);
        dim[DT_DMA_STRIDE] = dt_between(choices, 0, i == 0 ? 4 : 2);
        dma->elements += DT_MAX(dim[DT_DMA_SIZE] - 1, 0) * dim[DT_DMA_STRIDE];
    }
    return true;
}

/* Small pads on each side of one to four dimensions. */
static bool sweep_padding(struct dt_choices *choices, const struct dt_family_scope *scope,
                          struct dt_case *any) {
    static const struct {
        int64_t size, stride, most_pad;
    } inner_first[] = {{4, 1, 4}, {2, 8, 2}, {3, 20, 2}, {2, 64, 1}};
    (void)scope;
    struct dt_dma_case *dma = (struct dt_dma_case *)any;
    dma->type = DT_PICK(choices, types);
    dma->elements = 128;
    const size_t rank = (size_t)dt_between(choices, 1, DT_COUNT(inner_first));
    dma->dims.count = dma->pads.count = rank;
    bool is_new = true; /* a pad of a dimension that the case lacks would repeat a point */
    for (size_t dimension = 0; dimension < DT_COUNT(inner_first); dimension++) {
        const int64_t before = dt_between(choices, 0, inner_first[dimension].most_pad);
        const int64_t after = dt_between(choices, 0, inner_first[dimension].most_pad);
        if (dimension >= rank) {
            is_new = is_new && before + after == 0;
            continue;
        }
        const size_t i = rank - 1 - dimension;
        dma->dims.at[i][DT_DMA_SIZE] = inner_first[dimension].size;
        dma->dims.at[i][DT_DMA_STRIDE] = inner_first[dimension].stride;
        dma->pads.at[i][DT_DMA_BEFORE] = before;
        dma->pads.at[i][DT_DMA_AFTER] = after;
    }
    return is_new;
}

/* A linear transfer with each of its small fields in turn at every value, and past both ends. */
static bool sweep_control(struct dt_choices *choices, const struct dt_family_scope *scope,
                          struct dt_case *any) {
    (void)scope;
    struct dt_dma_case *dma = (struct dt_dma_case *)any;
    draw_tile_kind(choices, dma);
    dma->type = DT_PICK(choices, types);
    dma->elements = 4096;
    dma->len = 8;
    dma->next_bd = 1;
    dma->locks = (struct dt_ints){4, {1, -1, 0, 1}};
    dma->packet = (struct dt_ints){2, {1, 1}};
    dma->iteration = (struct dt_ints){3, {64, 2, 0}};
    int64_t *const numbers[] = {
        &dma->locks.at[0],     &dma->locks.at[1],     &dma->locks.at[2],     &dma->locks.at[3],
        &dma->iteration.at[0], &dma->iteration.at[1], &dma->iteration.at[2], &dma->packet.at[0],
        &dma->packet.at[1],    &dma->next_bd,         &dma->address,         &dma->len,
    };
    const size_t which = (size_t)dt_draw(choices, DT_COUNT(numbers));
    *numbers[which] = dt_between(choices, -66, 66);
    return which < dma->locks.count || *numbers[which] >= 0;
}

dt_sweep *const dt_dma_sweeps[] = {sweep_addressing, sweep_padding, sweep_control, NULL};
