#include "oracle/interp/triton/global.h"

#include "oracle/interp/layout.h"
#include "oracle/interp/triton/arithmetic.h"
#include "oracle/interp/triton/hints.h"

#include <math.h>
#include <string.h>

enum { DESCRIPTOR_ALIGNMENT_BYTES = 16 };

/* ---- Addresses ---- */

/* Triton pipelines a loop that asks for it, and otherwise one that has a product. */
static bool is_in_staged_loop(const struct dt_ir_op *op) {
    while (op && (op = dt_ir_parent(op))) {
        if (!dt_ir_is(op, "scf.for")) continue;
        const int64_t stages = dt_ir_op_int(op, "tt.num_stages", DT_NONE);
        if (stages > 1) return true;
        for (const struct dt_ir_op *inner = op; inner && stages == DT_NONE;
             inner = dt_ir_walk(inner, op))
            if (dt_ir_is(inner, "tt.dot")) return true;
    }
    return false;
}

struct dt_addresses dt_new_addresses(struct dt_thread *thread, size_t count) {
    struct dt_launch *launch = dt_launch_of(thread);
    dt_spend(thread, (int64_t)count);
    launch->access++;
    launch->is_staged = thread->world->is_source && is_in_staged_loop(thread->op);
    return (struct dt_addresses){count, dt_launch_room(thread, count * sizeof(uint64_t))};
}

bool dt_is_masked_off(struct dt_thread *thread, const struct dt_value *mask, size_t element) {
    return mask && dt_steer(thread, mask->at[element], 1) == 0;
}

struct dt_addresses dt_pointed_to(struct dt_thread *thread, const struct dt_value *pointers,
                                  const struct dt_value *mask) {
    const struct dt_addresses addresses = dt_new_addresses(thread, pointers->count);
    for (size_t i = 0; i < addresses.count; i++)
        addresses.at[i] =
            dt_is_masked_off(thread, mask, i)
                ? DT_MASKED_OFF
                : DT_MIN((uint64_t)dt_steer(thread, pointers->at[i], 64), DT_MASKED_OFF - 1);
    return addresses;
}

uint64_t dt_block_address(const struct dt_block *block, const int64_t *index, uint32_t checked) {
    uint64_t items = 0;
    for (size_t d = 0; d < block->sizes.count; d++) {
        const dt_wide at = (dt_wide)block->origin.at[d] + index[d];
        if ((checked >> d & 1) && (at < 0 || at >= block->sizes.at[d])) return DT_MASKED_OFF;
        items += (uint64_t)at * (uint64_t)block->strides.at[d];
    }
    return block->base + items * (uint64_t)block->item_bytes;
}

struct dt_addresses dt_block_addresses(struct dt_thread *thread, const struct dt_block *block,
                                       const struct dt_ir_type *type, uint32_t checked) {
    struct dt_ints shape = {block->sizes.count};
    if (type->shape.count > shape.count) dt_not_modelled(thread, "a block of another rank");
    const size_t lost = shape.count - type->shape.count;
    for (size_t d = 0; d < shape.count; d++)
        shape.at[d] = d < lost ? 1 : type->shape.at[d - lost];
    const struct dt_addresses addresses = dt_new_addresses(thread, (size_t)dt_ints_product(&shape));
    for (struct dt_place place = dt_first_place(&shape); !place.is_past; dt_next_place(&place))
        addresses.at[place.number] = dt_block_address(block, place.index.at, checked);
    return addresses;
}

struct dt_block dt_descriptor_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                 size_t operand, size_t first, size_t count) {
    struct dt_block block =
        *(const struct dt_block *)dt_handled_by(thread, op, operand, DT_HANDLE_BLOCK);
    const uint64_t bytes = (uint64_t)block.item_bytes;
    bool is_aligned = block.base % DESCRIPTOR_ALIGNMENT_BYTES == 0;
    for (size_t d = 0; d < block.strides.count; d++)
        is_aligned &= d + 1 == block.strides.count
                          ? block.strides.at[d] == 1
                          : (uint64_t)block.strides.at[d] * bytes % DESCRIPTOR_ALIGNMENT_BYTES == 0;
    DT_UNDEFINED_IF(!is_aligned && thread->world->is_source && dt_starts_with(op->name, "tt."),
                    thread, "its descriptor is not aligned");
    const struct dt_ints moves = dt_indices(thread, op, first, count);
    for (size_t d = 0; d < count; d++) {
        block.origin.at[d] = (int64_t)((uint64_t)block.origin.at[d] + (uint64_t)moves.at[d]);
        dt_launch_of(thread)->has_negative_origin |= block.origin.at[d] < 0;
    }
    return block;
}

struct dt_element dt_padding_of(const struct dt_block *block, const struct dt_ir_type *item) {
    return block->pads_with_nan && dt_ir_holds_floats(item) ? dt_rounded(NAN, item->element)
                                                            : (struct dt_element){0};
}

/* Which dimension it speaks of follows from the layout, so any may bear it out. */
void dt_check_contiguity(struct dt_thread *thread, const struct dt_ir_op *op,
                         const struct dt_value *places, const struct dt_value *mask) {
    const int64_t run = dt_ir_op_int(op, "contiguity", 1);
    bool holds = run <= 1 || !thread->world->is_source;
    for (size_t d = 0; !holds && d < places->shape->count; d++)
        holds = places->shape->at[d] >= run && dt_has_runs(places, d, run, 1) &&
                (!mask || dt_has_runs(mask, d, run, 0));
    DT_UNDEFINED_IF(!holds, thread, "its contiguity is false");
}

/* ---- What a source does to each byte ---- */

static struct dt_byte_use *uses_at(struct dt_thread *thread, uint64_t address, int64_t bytes,
                                   enum dt_use use) {
    struct dt_launch *launch = thread->world->launch;
    struct dt_buffer *buffer = dt_buffer_near(thread->world, address);
    const int64_t offset = buffer ? (int64_t)(address - buffer->address) : -1, end = offset + bytes;
    if (offset >= 0 && end > buffer->bytes && launch->extend) launch->extend(thread, buffer, end);
    if (offset < 0 || end > buffer->bytes)
        dt_stop(thread, DT_END_OUT_OF_BOUNDS, "it goes %s its buffer",
                offset < 0 ? "before the start of" : "past the end of");
    DT_UNDEFINED_IF(offset % bytes != 0, thread, "an address is not aligned to its element");
    struct dt_traffic *traffic = launch->traffic;
    for (size_t i = 0; thread->world->buffers.at[i] != buffer; i++)
        traffic++;
    if (end > traffic->capacity_bytes) {
        struct dt_byte_use *at = dt_run_memory(thread, buffer->bytes * (int64_t)sizeof *at);
        if (traffic->at) memcpy(at, traffic->at, (size_t)traffic->capacity_bytes * sizeof *at);
        traffic->at = at;
        traffic->capacity_bytes = buffer->bytes;
    }
    traffic->reach_bytes = DT_MAX(traffic->reach_bytes, end);
    traffic->uses |= (uint8_t)use;
    return traffic->at + offset;
}

/* Programs that only write a byte leave one of their values there, which harms nothing else. */
static void note_use(struct dt_thread *thread, struct dt_byte_use *byte, enum dt_use use) {
    struct dt_launch *launch = thread->world->launch;
    if (byte->uses != 0 && byte->access <= launch->program_began) byte->uses |= DT_USE_SHARED;
    if (byte->access <= launch->barrier_passed) byte->recent = 0;
    if (byte->access != launch->access && byte->recent != 0 &&
        (byte->recent != use || use == DT_USE_WRITE))
        byte->uses |= DT_USE_TWICE;
    launch->may_load_early |=
        launch->is_staged && use == DT_USE_READ && (byte->recent & ~DT_USE_READ);
    byte->uses |= (uint8_t)use;
    byte->recent |= (uint8_t)use;
    byte->access = launch->access;
    const unsigned kinds = byte->uses & (DT_USE_READ | DT_USE_WRITE | DT_USE_ATOMIC);
    DT_UNDEFINED_IF((byte->uses & DT_USE_SHARED) && kinds != use, thread, "two programs race");
}

static void note_uses(struct dt_thread *thread, struct dt_byte_use *first, int64_t bytes,
                      enum dt_use use, unsigned more) {
    for (int64_t i = 0; i < bytes; i++) {
        note_use(thread, &first[i], use);
        first[i].uses |= (uint8_t)more;
    }
}

static void leave_open(struct dt_element *element) {
    element->mark = DT_MAX(element->mark, (uint8_t)DT_UNSPECIFIED);
}

static bool are_alike(struct dt_element a, struct dt_element b) {
    return a.bits == b.bits && a.mark == b.mark && a.slack == b.slack;
}

/* ---- Loads and stores ---- */

/* The bits of an inexact float are no one integer. */
static struct dt_element read_at(struct dt_thread *thread, uint64_t address,
                                 const struct dt_ir_type *item) {
    struct dt_element element = dt_load(thread, address, item->element.bits);
    if (thread->world->is_source && !dt_ir_holds_floats(item) &&
        (element.slack > 0 || element.has_open_sign))
        leave_open(&element);
    return element;
}

void dt_load_padded(struct dt_thread *thread, struct dt_addresses addresses,
                    struct dt_element padding, struct dt_value *to) {
    if (to->count != addresses.count) dt_not_modelled(thread, "a result of another size");
    const struct dt_ir_type *item = to->type->item;
    const int64_t bytes = dt_type_bytes(item);
    for (size_t i = 0; i < addresses.count; i++) {
        const uint64_t address = addresses.at[i];
        if (address != DT_MASKED_OFF && thread->world->is_source)
            note_uses(thread, uses_at(thread, address, bytes, DT_USE_READ), bytes, DT_USE_READ, 0);
        to->at[i] = address == DT_MASKED_OFF ? padding : read_at(thread, address, item);
    }
}

/* Triton's passes drop an `other` of 0, as the instructions that they have in mind give that. */
static struct dt_element masked_off(struct dt_thread *thread) {
    return (struct dt_element){.mark = thread->world->is_source ? DT_UNSPECIFIED : DT_EXACT};
}

void dt_load_tensor(struct dt_thread *thread, struct dt_addresses addresses,
                    const struct dt_value *other, struct dt_value *to) {
    dt_load_padded(thread, addresses, masked_off(thread), to);
    for (size_t i = 0; other && i < addresses.count; i++)
        if (addresses.at[i] == DT_MASKED_OFF) to->at[i] = other->at[i];
}

void dt_store_tensor(struct dt_thread *thread, struct dt_addresses addresses,
                     const struct dt_value *from) {
    if (from->count != addresses.count) dt_not_modelled(thread, "a value of another size");
    const struct dt_launch *launch = thread->world->launch;
    const unsigned width = from->type->element.bits;
    const int64_t bytes = dt_type_bytes(from->type->item);
    for (size_t i = 0; i < addresses.count; i++) {
        const uint64_t address = addresses.at[i];
        if (address == DT_MASKED_OFF) continue;
        struct dt_element element = from->at[i];
        if (thread->world->is_source) {
            struct dt_byte_use *first = uses_at(thread, address, bytes, DT_USE_WRITE);
            const bool repeats = first->access == launch->access;
            note_uses(thread, first, bytes, DT_USE_WRITE, 0);
            if ((repeats || (first->uses & DT_USE_SHARED)) &&
                !are_alike(dt_load(thread, address, width), element))
                leave_open(&element);
        }
        dt_store(thread, address, width, element);
    }
}

/* ---- Atomics ---- */

static struct dt_element updated(struct dt_thread *thread, enum dt_update update,
                                 struct dt_type type, struct dt_element old,
                                 struct dt_element operand) {
    static const char *const names[] = {
        [DT_UPDATE_AND] = "arith.andi",   [DT_UPDATE_OR] = "arith.ori",
        [DT_UPDATE_XOR] = "arith.xori",   [DT_UPDATE_ADD] = "arith.addi",
        [DT_UPDATE_MAX] = "arith.maxsi",  [DT_UPDATE_MIN] = "arith.minsi",
        [DT_UPDATE_UMAX] = "arith.maxui", [DT_UPDATE_UMIN] = "arith.minui"};
    if (update == DT_UPDATE_EXCHANGE) return operand;
    if (dt_type_is_float(type) != (update == DT_UPDATE_FADD))
        dt_not_modelled(thread, "elements of this type");
    if (update == DT_UPDATE_FADD) return dt_add_unordered(thread, type, old, operand);
    return dt_apply(thread, dt_needed(thread, dt_meaning_named(names[update])), type, old, operand);
}

static struct dt_element swapped(struct dt_element old, struct dt_element expected,
                                 struct dt_element operand) {
    struct dt_element element = old.bits == expected.bits ? operand : old;
    if (old.mark != DT_EXACT || expected.mark != DT_EXACT || old.slack > 0 || expected.slack > 0 ||
        old.has_open_sign || expected.has_open_sign)
        leave_open(&element);
    return element;
}

static bool has_rivals_later(const struct dt_world *world, uint64_t address) {
    const struct dt_launch *rehearsal = world->launch->rehearsal;
    for (size_t i = 0; rehearsal && i < world->buffers.count; i++) {
        const uint64_t offset = address - world->buffers.at[i]->address;
        if (offset < (uint64_t)rehearsal->traffic[i].reach_bytes)
            return rehearsal->traffic[i].at[offset].uses & DT_USE_CONTENDED;
    }
    return false;
}

/* Atomics of one program keep their order at one place of like tensors, which one thread holds. */
static void order_update(struct dt_thread *thread, uint64_t address, int64_t bytes, uint32_t place,
                         enum dt_update update, struct dt_element *old, struct dt_element *fresh) {
    struct dt_launch *launch = thread->world->launch;
    struct dt_byte_use *first = uses_at(thread, address, bytes, DT_USE_ATOMIC);
    const bool follows = first->uses & DT_USE_ATOMIC;
    const bool is_in_order = first->access > launch->program_began &&
                             (first->place == place || first->access <= launch->barrier_passed);
    const bool contends = (follows && !is_in_order) || (first->uses & DT_USE_CONTENDED);
    const bool commutes =
        first->update == update &&
        (update < DT_UPDATE_EXCHANGE || (update == DT_UPDATE_EXCHANGE && are_alike(*old, *fresh)));
    const bool clashes = (contends && !commutes) || (first->uses & DT_USE_CLASHED);
    /* What an earlier mix of updates left depends on where a rival comes in among them. */
    first->update = follows && !commutes ? 0 : (uint8_t)update;
    first->place = place;
    note_uses(thread, first, bytes, DT_USE_ATOMIC,
              (contends ? DT_USE_CONTENDED : 0U) | (clashes ? DT_USE_CLASHED : 0U));
    launch->needs_rehearsal |= contends && !launch->rehearsal;
    if (contends || has_rivals_later(thread->world, address)) leave_open(old);
    if (clashes) leave_open(fresh);
}

void dt_update_tensor(struct dt_thread *thread, const struct dt_ir_op *op,
                      struct dt_addresses addresses, const struct dt_value *expected,
                      const struct dt_value *operand) {
    const int64_t kind = dt_ir_op_int(op, "atomic_rmw_op", 0);
    if (!expected && (kind < DT_UPDATE_AND || kind > DT_UPDATE_EXCHANGE))
        dt_not_modelled(thread, "such an update");
    const enum dt_update update = expected ? DT_UPDATE_COMPARE_AND_SWAP : (enum dt_update)kind;
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    if (result->count != addresses.count) dt_not_modelled(thread, "a result of another size");
    const struct dt_ir_type *item = operand->type->item;
    const int64_t bytes = dt_type_bytes(item);
    for (size_t i = 0; i < addresses.count; i++) {
        const uint64_t address = addresses.at[i];
        result->at[i] = masked_off(thread);
        if (address == DT_MASKED_OFF) continue;
        if (thread->world->is_source) uses_at(thread, address, bytes, DT_USE_ATOMIC);
        struct dt_element *old = &result->at[i];
        *old = read_at(thread, address, item);
        struct dt_element fresh =
            expected ? swapped(*old, expected->at[i], operand->at[i])
                     : updated(thread, update, item->element, *old, operand->at[i]);
        if (thread->world->is_source)
            order_update(thread, address, bytes, (uint32_t)(addresses.count + i), update, old,
                         &fresh);
        dt_store(thread, address, item->element.bits, fresh);
    }
}
