/* An effect is what the outside sees and does. The source's are recorded, with drawn answers; the
 * program must make the same ones in the same order, and gets the same answers. */
#include "oracle/judge/function/calls.h"
#include "oracle/judge/function/run.h"

#include <string.h>

enum { MAX_ANSWER_ELEMENTS = 1 << 20 };

static bool is_effect(const struct dt_pairing *pairing, const struct dt_ir_op *op,
                      const char *name) {
    if (name[0] == '@' || dt_plan_of(op)->meaning) return true;
    for (size_t i = 0; i < pairing->unregistered.count; i++)
        if (strcmp(pairing->unregistered.at[i], name) == 0)
            return op->regions.count == 0 && op->successors.count == 0 && op->next;
    return false;
}

/* Gives the effect's results, and what it writes, to whichever side is running. */
static void answer(struct dt_thread *thread, const struct dt_ir_op *op,
                   const struct dt_effect *effect, const struct dt_lodging *lodgings) {
    for (size_t i = 0; effect->written && i < effect->operands.count; i++)
        if (effect->written[i].type) dt_write_lodging(thread, &lodgings[i], &effect->written[i]);
    struct dt_ports ports =
        dt_ports_of(thread, op->results.at, NULL, op->results.count, effect->results);
    ports.spreads_descriptors = false;
    for (size_t i = 0; i < effect->results.count; i++)
        dt_give(thread, &ports, &effect->results.at[i]);
    if (ports.next != ports.count) dt_lose_signature(thread);
}

/* ---- The source ---- */

/* A region that only computes may be run any number of times, in any order. */
static uint32_t group_of(struct dt_thread *thread) {
    uint32_t group = 0;
    for (const struct dt_frame *frame = thread->frame; frame->owner; frame = frame->outer) {
        const bool is_call =
            frame->function != frame->outer->function || frame->owner->regions.count == 0;
        if (!is_call && !dt_plan_of(frame->owner)->meaning->resume)
            dt_stop(thread, DT_END_UNSUPPORTED, "an effect inside %s", frame->owner->name);
        if (frame->loop_began != 0) group = frame->loop_began;
    }
    return group;
}

/* In a parallel loop, the answer follows from the question, so that any order gets the same. */
static uint64_t seed_of(const struct dt_paired_run *run, const struct dt_effect *effect) {
    uint64_t seed = dt_hash_bytes(effect->name, strlen(effect->name)) + run->round;
    if (effect->group == 0) return dt_scramble(seed) + run->effects.count;
    for (size_t i = 0; i < effect->operands.count; i++)
        for (size_t n = 0; n < effect->operands.at[i].count; n++) {
            const struct dt_element element = effect->operands.at[i].at[n];
            if (element.mark == DT_EXACT) seed = dt_scramble(seed ^ (uint64_t)element.bits);
        }
    return seed;
}

/* Early rounds give what most code is defined on. */
static struct dt_datum draw_answer(struct dt_paired_run *run, struct dt_dice *dice,
                                   const struct dt_ir_type *type, const struct dt_ints *shape) {
    static const enum dt_filling fillings[] = {DT_FILL_INDICES, DT_FILL_COUNTING, DT_FILL_SMALL,
                                               DT_FILL_AWKWARD};
    struct dt_datum datum = {type, shape               ? *shape
                                   : type->is_unranked ? (struct dt_ints){1, {DT_NONE}}
                                                       : type->shape};
    struct dt_dice alike = {dice->landmarks, run->round};
    const int64_t extent = run->round < 4 ? 4 : dt_draw_extent(&alike);
    for (size_t d = 0; d < datum.shape.count; d++)
        if (datum.shape.at[d] == DT_NONE) datum.shape.at[d] = extent;
    const int64_t count = dt_datum_count(type, &datum.shape);
    if (count > MAX_ANSWER_ELEMENTS) dt_stop(&run->thread, DT_END_LIMIT, "too large a value");
    dt_spend(&run->thread, count);
    dt_draw_layout(dice, &datum, run->round % 2 == 0);
    dt_draw_contents(dice, &datum, fillings[run->round % DT_COUNT(fillings)], dt_roll(dice, 4),
                     run->arena);
    return datum;
}

static bool may_write(const struct dt_thread *thread, const struct dt_lodging *lodging) {
    const struct dt_buffer *buffer = dt_buffer_near(thread->world, lodging->memref.aligned);
    return lodging->memref.item && buffer && !buffer->is_read_only && !buffer->watch;
}

static void record(struct dt_thread *thread, const struct dt_outside_call *call) {
    struct dt_paired_run *run = thread->world->host;
    const struct dt_ir_op *op = call->op;
    struct dt_ports ports =
        dt_ports_of(thread, NULL, call->operands, call->count, (struct dt_data){0});
    struct dt_effect effect = {
        call->name, {ports.count}, {op->results.count}, .group = group_of(thread)};
    struct dt_lodging *lodgings = dt_run_memory(thread, (int64_t)(ports.count * sizeof *lodgings));
    struct dt_datum *data =
        dt_run_memory(thread, (int64_t)((2 * ports.count + op->results.count + 1) * sizeof *data));
    effect.operands.at = data;
    effect.results.at = data + ports.count;
    for (size_t i = 0; i < ports.count; i++)
        data[i] = dt_take(thread, &ports, ports.types[i], NULL, &lodgings[i]);
    struct dt_dice dice = {&run->pairing->landmarks, seed_of(run, &effect)};
    for (size_t i = 0; i < op->results.count; i++)
        effect.results.at[i] = draw_answer(run, &dice, op->results.at[i].type, NULL);
    if (run->round % 3 == 2 && effect.group == 0)
        effect.written = effect.results.at + op->results.count;
    for (size_t i = 0; effect.written && i < ports.count; i++)
        if (may_write(thread, &lodgings[i]))
            effect.written[i] = draw_answer(run, &dice, data[i].type, &data[i].shape);
    *DT_APPEND(run->arena, run->effects.at, run->effects.count) = effect;
    answer(thread, op, &effect, lodgings);
}

/* ---- The program ---- */

static _Noreturn void diverge(struct dt_paired_run *run, const char *what, const char *how) {
    if (what) run->difference = (struct dt_difference){DT_OTHER_VALUE, what, how};
    run->difference.is_effect = true;
    dt_stop(&run->thread, DT_END_DIVERGED, "an effect differs");
}

static bool matches(struct dt_paired_run *run, const struct dt_outside_call *call,
                    const struct dt_effect *effect, struct dt_lodging *lodgings) {
    struct dt_thread *thread = &run->thread;
    struct dt_ports ports =
        dt_ports_of(thread, NULL, call->operands, call->count, effect->operands);
    if (strcmp(effect->name, call->name) != 0) return false;
    /* An unregistered operation keeps its operands' types, so others make it another. */
    for (size_t i = 0; call->name[0] != '@' && i < DT_MAX(ports.count, effect->operands.count); i++)
        if (ports.count != effect->operands.count ||
            ports.types[i]->container != effect->operands.at[i].type->container ||
            !dt_type_equal(ports.types[i]->element, effect->operands.at[i].type->element)) {
            if (effect->group == 0) dt_not_modelled(thread, "changed operands");
            return false;
        }
    for (size_t i = 0; i < effect->operands.count; i++) {
        const struct dt_datum *expected = &effect->operands.at[i];
        const struct dt_datum actual =
            dt_take(thread, &ports, expected->type, expected, &lodgings[i]);
        if (!dt_refines(run, expected, &actual, "operand %zu of effect %td (%s)", i,
                        effect - run->effects.at, effect->name))
            return false;
    }
    if (ports.next != ports.count) dt_lose_signature(thread);
    return true;
}

/* One that allows several values may have taken what another needed. */
static bool has_open_operand(const struct dt_effect *effect) {
    for (size_t i = 0; i < effect->operands.count; i++)
        for (size_t n = 0; n < effect->operands.at[i].count; n++)
            if (effect->operands.at[i].at[n].mark != DT_EXACT ||
                effect->operands.at[i].at[n].slack > 0)
                return true;
    return false;
}

/* A lowering may call a library for what the source did by itself. */
static bool is_known_to_source(const struct dt_paired_run *run, const char *name) {
    const struct dt_ir_op *source = run->pairing->source;
    return name[0] != '@' || dt_ir_lookup(dt_ir_entry(source, 0)->first, name);
}

static void replay(struct dt_thread *thread, const struct dt_outside_call *call) {
    struct dt_paired_run *run = thread->world->host;
    const char *name = call->name;
    if (!is_known_to_source(run, name)) dt_stop(thread, DT_END_UNSUPPORTED, "%s", name);
    struct dt_effect *first = run->effects.at + run->next_effect,
                     *end = run->effects.at + run->effects.count;
    if (first == end) diverge(run, name, " happens, which it does not in the source");
    struct dt_lodging *lodgings =
        dt_run_memory(&run->thread, (int64_t)((call->count + 1) * sizeof *lodgings));
    for (struct dt_effect *effect = first;
         effect == first || (effect < end && effect->group != 0 && effect->group == first->group);
         effect++) {
        dt_spend(&run->thread, 1);
        if (effect->is_matched || !matches(run, call, effect, lodgings)) continue;
        effect->is_matched = run->has_compared = true;
        run->difference = (struct dt_difference){0};
        while (run->next_effect < run->effects.count &&
               run->effects.at[run->next_effect].is_matched)
            run->next_effect++;
        answer(thread, call->op, effect, lodgings);
        return;
    }
    for (const struct dt_effect *effect = run->effects.at; first->group != 0 && effect < end;
         effect++)
        if (effect->group == first->group && has_open_operand(effect))
            dt_stop(&run->thread, DT_END_OPEN, "effects in a parallel loop cannot be told apart");
    diverge(run, run->difference.kind > DT_REFINES ? NULL : name,
            dt_arena_printf(run->arena, " happens in place of effect %zu (%s)", run->next_effect,
                            first->name));
}

bool dt_run_effect(struct dt_thread *thread, const struct dt_ir_op *op, const char *name) {
    const struct dt_paired_run *run = thread->world->host;
    if (!is_effect(run->pairing, op, name)) return false;
    dt_each_outside_call(thread, op, name, thread->world->is_source ? record : replay);
    return true;
}

void dt_end_effects(struct dt_paired_run *run) {
    if (run->next_effect < run->effects.count)
        diverge(run,
                dt_arena_printf(run->arena, "effect %zu (%s)", run->next_effect,
                                run->effects.at[run->next_effect].name),
                " does not happen");
}
