#include "oracle/judge/dma_controls.h"

#include <string.h>

enum control { ACQUIRE, RELEASE, PACKET, OUT_OF_ORDER, TLAST, ITERATION, NEXT, CONTROL_COUNT };

static const struct {
    const char *name; /* also the cause */
    size_t numbers;
} controls[CONTROL_COUNT] = {
    [ACQUIRE] = {"acquired lock", 2}, [RELEASE] = {"released lock", 2},
    [PACKET] = {"packet", 2},         [OUT_OF_ORDER] = {"out-of-order id", 1},
    [TLAST] = {"TLAST_SUPPRESS", 1},  [ITERATION] = {"iteration", 3},
    [NEXT] = {"next descriptor", 1},
};

/* The numbers are as a case spells them, and mean nothing while the control is off. */
struct setting {
    bool is_on;
    int64_t numbers[3];
};

struct settings {
    struct setting of[CONTROL_COUNT];
};

static struct settings asked_by(const struct dt_dma_case *dma) {
    const int64_t *locks = dma->locks.at, *packet = dma->packet.at, *iteration = dma->iteration.at;
    const bool has_locks = dma->locks.count > 0;
    return (struct settings){{
        [ACQUIRE] = {has_locks, {locks[DT_DMA_ACQUIRE_ID], locks[DT_DMA_ACQUIRE_VALUE]}},
        [RELEASE] = {has_locks && locks[DT_DMA_RELEASE_VALUE] != 0,
                     {locks[DT_DMA_RELEASE_ID], locks[DT_DMA_RELEASE_VALUE]}},
        [PACKET] = {dma->packet.count > 0, {packet[DT_DMA_PACKET_ID], packet[DT_DMA_PACKET_TYPE]}},
        [OUT_OF_ORDER] = {dma->out_of_order_id != 0, {dma->out_of_order_id}},
        [TLAST] = {dma->tlast_suppress, {1}},
        [ITERATION] = {dma->iteration.count > 0 && iteration[DT_DMA_ITERATION_WRAP] != 1,
                       {iteration[DT_DMA_ITERATION_WRAP], iteration[DT_DMA_ITERATION_STEP],
                        iteration[DT_DMA_ITERATION_CURRENT]}},
        [NEXT] = {dma->next_bd != DT_NONE, {dma->next_bd}},
    }};
}

static struct settings set_by(const struct dt_dma_channel *channel, const struct dt_bd *bd) {
    const int64_t *field = bd->field;
    return (struct settings){{
        [ACQUIRE] = {field[DT_BD_ACQ_EN] != 0,
                     {dt_dma_local_lock(channel, field[DT_BD_ACQ_ID]), field[DT_BD_ACQ_VALUE]}},
        [RELEASE] = {field[DT_BD_REL_VALUE] != 0,
                     {dt_dma_local_lock(channel, field[DT_BD_REL_ID]), field[DT_BD_REL_VALUE]}},
        [PACKET] = {field[DT_BD_PKT_EN] != 0, {field[DT_BD_PKT_ID], field[DT_BD_PKT_TYPE]}},
        [OUT_OF_ORDER] = {field[DT_BD_OOO_ID] != 0, {field[DT_BD_OOO_ID]}},
        [TLAST] = {field[DT_BD_TLAST_SUPPRESS] != 0, {1}},
        [ITERATION] = {field[DT_BD_ITER_WRAP] != 0,
                       {field[DT_BD_ITER_WRAP] + 1, field[DT_BD_ITER_STEP] + 1,
                        field[DT_BD_ITER_CURRENT]}},
        [NEXT] = {field[DT_BD_USE_NEXT] != 0, {field[DT_BD_NEXT]}},
    }};
}

static bool are_equal(const struct setting *a, const struct setting *b) {
    return a->is_on == b->is_on &&
           (!a->is_on || memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0);
}

/* Whether descriptor `i` may differ from the case in this control. */
static bool may_differ(enum control control, const struct settings *asked,
                       const struct settings *given, const struct dt_dma_task *task, size_t i) {
    const bool is_first = i == 0, is_last = i + 1 >= task->count;
    const bool joins_packet = !is_first && task->bds[i - 1].field[DT_BD_TLAST_SUPPRESS];
    const bool is_asked = asked->of[control].is_on, is_given = given->of[control].is_on;
    switch (control) {
    case ACQUIRE: return !is_first && !is_given;
    case RELEASE: return !is_last && !is_given;
    case PACKET: return joins_packet && !is_given;
    case OUT_OF_ORDER: return !given->of[PACKET].is_on && !(is_asked && is_first);
    case TLAST: return !is_last || !(is_asked || asked->of[PACKET].is_on);
    case ITERATION: return !is_asked && task->repeat > 1;
    default: return !is_last;
    }
}

static const char *spell(enum control control, const struct setting *setting,
                         struct dt_arena *arena) {
    if (!setting->is_on) return "none";
    const char *text = dt_arena_printf(arena, "%" PRId64, setting->numbers[0]);
    for (size_t i = 1; i < controls[control].numbers; i++)
        text = dt_arena_printf(arena, "%s, %" PRId64, text, setting->numbers[i]);
    return dt_arena_printf(arena, "[%s]", text);
}

bool dt_dma_controls_agree(struct dt_trial *trial, const struct dt_dma_channel *channel,
                           const struct dt_dma_task *task) {
    const struct settings asked = asked_by((const struct dt_dma_case *)trial->any);
    for (size_t i = 0; i < DT_MAX(task->count, 1); i++) {
        const struct settings given =
            task->count > 0 ? set_by(channel, &task->bds[i]) : (struct settings){0};
        for (enum control control = 0; control < CONTROL_COUNT; control++) {
            if (are_equal(&asked.of[control], &given.of[control]) ||
                may_differ(control, &asked, &given, task, i))
                continue;
            dt_conclude(trial, DT_WRONG_VALUE, controls[control].name,
                        "descriptor %zu has %s as its %s, and the case asks for %s",
                        dt_dma_place(task, i), spell(control, &given.of[control], trial->arena),
                        controls[control].name, spell(control, &asked.of[control], trial->arena));
            return false;
        }
    }
    return true;
}
