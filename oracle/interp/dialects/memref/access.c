/* The operations of `memref` that make, end, read or write memory. */
#include "oracle/interp/dialects/memref/access.h"

#include "oracle/interp/combiner.h"

#include <string.h>

static struct dt_memref memref_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                  size_t place) {
    return dt_memref_of(thread, dt_operand(thread, op, place));
}

/* ---- Lifetimes ---- */

static struct dt_memref allocate(struct dt_thread *thread, const struct dt_ir_op *op, size_t first,
                                 enum dt_buffer_kind kind) {
    const struct dt_ir_type *type = dt_result_type(thread, op);
    if (dt_ir_op_segment(op, 1).count > 0) dt_not_modelled(thread, "symbols in its layout");
    const struct dt_ints sizes = dt_result_sizes(thread, op, first);
    const struct dt_memref memref = dt_allocate_memref(thread, type, &sizes, kind);
    dt_set_memref(thread, dt_slot(thread, op->results.at), type, &memref);
    return memref;
}

static void alloc(struct dt_thread *thread, const struct dt_ir_op *op) {
    allocate(thread, op, 0, DT_BUFFER_HEAP);
}

static void alloc_on_stack(struct dt_thread *thread, const struct dt_ir_op *op) {
    allocate(thread, op, 0, DT_BUFFER_STACK);
}

void dt_free_memref(struct dt_thread *thread, const struct dt_memref *memref) {
    struct dt_buffer *buffer = dt_buffer_near(thread->world, memref->allocated);
    if (buffer && buffer->watch) buffer->watch(thread, buffer, 0, 0, buffer->data);
    dt_deallocate(thread, memref->allocated);
}

static void dealloc(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_memref memref = memref_at(thread, op, 0);
    dt_free_memref(thread, &memref);
}

static void reallocate(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_shaped old = dt_shaped_operand(thread, op, 0);
    const struct dt_memref memref = allocate(thread, op, 1, DT_BUFFER_HEAP);
    struct dt_shaped new = {memref.sizes, memref.item, NULL, memref};
    old.shape.at[0] = new.shape.at[0] = DT_MIN(old.shape.at[0], new.shape.at[0]);
    dt_copy_shaped(thread, &new, &old);
    dt_free_memref(thread, &old.memref);
}

static void begin_scope(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_enter(thread, op, 0);
}

static void end_scope(struct dt_thread *thread, const struct dt_ir_op *op,
                      const struct dt_ir_op *terminator) {
    dt_pass(thread, terminator, 0, op->results.at, op->results.count);
    dt_unwind_stack(thread, thread->frame->stack);
    dt_leave(thread);
}

static void initialise(struct dt_thread *thread, const struct dt_ir_op *global,
                       const struct dt_memref *memref) {
    const char *text = dt_ir_attribute(global, "initial_value");
    if (!text || strcmp(text, "unit") == 0) return;
    const struct dt_ir_constant *constant = dt_ir_op_constant(global, "initial_value");
    const int64_t count = dt_ints_product(&memref->sizes);
    if (!constant || (constant->count != 1 && (int64_t)constant->count != count))
        dt_not_modelled(thread, "a constant of this kind");
    const struct dt_shaped shaped = {memref->sizes, memref->item, NULL, *memref};
    /* It was there before any loop began. */
    const uint32_t parallel_depth = thread->parallel_depth;
    thread->parallel_depth = 0;
    for (struct dt_place place = dt_first_place(&shaped.shape); !place.is_past;
         dt_next_place(&place))
        dt_write(thread, &shaped, place.index.at,
                 (struct dt_element){constant->at[constant->count > 1 ? place.number : 0]});
    thread->parallel_depth = parallel_depth;
}

static void get_global(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_op *global =
        dt_needed(thread, dt_ir_lookup(op, dt_needed(thread, dt_ir_attribute(op, "name"))));
    const struct dt_ir_type *type = dt_result_type(thread, op);
    struct dt_memref memref = {.sizes = dt_result_sizes(thread, op, 0), .item = type->item};
    if (!dt_ir_row_major(&memref.sizes, &memref.strides) || type->offset != 0 ||
        !dt_same_ints(&memref.strides, &type->strides))
        dt_not_modelled(thread, "a layout");
    const dt_wide bytes = (dt_wide)dt_ints_product(&memref.sizes) * dt_type_bytes(type->item);
    bool is_new;
    struct dt_buffer *buffer =
        dt_global_buffer(thread, global, (int64_t)DT_MIN(bytes, DT_MAX_NUMBER), &is_new);
    memref.allocated = memref.aligned = buffer->address;
    if (is_new) initialise(thread, global, &memref);
    buffer->is_read_only = dt_ir_attribute(global, "constant") != NULL;
    dt_set_memref(thread, dt_slot(thread, op->results.at), type, &memref);
}

/* ---- One item ---- */

/* A memref and, after it, its indices. */
static struct dt_access access_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                  size_t place) {
    struct dt_access access = {memref_at(thread, op, place)};
    access.index = dt_indices(thread, op, place + 1, access.memref.sizes.count);
    return access;
}

static uint64_t address_of(struct dt_thread *thread, const struct dt_ir_op *op,
                           const struct dt_access *access) {
    const uint64_t address = dt_memref_address(thread, &access->memref, access->index.at);
    const int64_t alignment_bytes = dt_ir_op_int(op, "alignment", 0);
    if (alignment_bytes > 0 && address % (uint64_t)alignment_bytes != 0)
        dt_open_point(thread, "an access is not aligned as it says");
    return address;
}

void dt_load_item(struct dt_thread *thread, const struct dt_ir_op *op,
                  const struct dt_access *access) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    dt_load_elements(thread, address_of(thread, op, access), result->type, result->at);
}

void dt_store_item(struct dt_thread *thread, const struct dt_ir_op *op,
                   const struct dt_access *access) {
    const struct dt_value *value = dt_operand(thread, op, 0);
    dt_spend(thread, value->count - 1);
    dt_store_elements(thread, address_of(thread, op, access), value->type, value->at);
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_access access = access_at(thread, op, 0);
    dt_load_item(thread, op, &access);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_access access = access_at(thread, op, 1);
    dt_store_item(thread, op, &access);
}

/* In a parallel loop, what it finds there depends on the order of the iterations. So does what an
 * `assign` leaves, which therefore races in a source. */
static void atomic(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_access access = access_at(thread, op, 1);
    const uint64_t address = address_of(thread, op, &access);
    const struct dt_type type = access.memref.item->element;
    if (access.memref.item->container != DT_IR_SCALAR) dt_not_modelled(thread, "such items");
    const struct dt_meaning *meaning =
        dt_combiner_numbered(thread, op, dt_ir_op_int(op, "kind", -1), type).meaning;
    const bool is_unordered = thread->parallel_depth > 0 && thread->world->is_source;
    struct dt_element old = dt_load_atomically(thread, address, type.bits),
                      new = dt_operand(thread, op, 0)->at[0];
    thread->reordering += is_unordered;
    if (meaning) new = dt_apply(thread, meaning, type, old, new);
    thread->reordering -= is_unordered;
    (is_unordered && !meaning ? dt_store : dt_store_atomically)(thread, address, type.bits, new);
    if (is_unordered) old.mark = DT_MAX(old.mark, (uint8_t)DT_UNSPECIFIED);
    dt_fill(dt_result(thread, op, 0, NULL), old);
}

/* Its result is "the latest value that was stored", which its lowering takes for the one before. */
static void generic_atomic(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_access access = access_at(thread, op, 0);
    const uint64_t address = address_of(thread, op, &access);
    const unsigned width = dt_ir_scalar_bits(access.memref.item);
    struct dt_element old = dt_load_atomically(thread, address, width);
    dt_set_element(thread, dt_body_with(thread, op, 1)->arguments.at, old);
    const struct dt_element new =
        dt_operand(thread, dt_needed(thread, dt_evaluate(thread, op, 0)), 0)->at[0];
    (thread->world->is_source ? dt_store : dt_store_atomically)(thread, address, width, new);
    if (thread->world->is_source && old.bits != new.bits)
        old.mark = DT_MAX(old.mark, (uint8_t)DT_UNSPECIFIED);
    dt_fill(dt_result(thread, op, 0, NULL), old);
}

/* ---- Many items ---- */

enum { WAS_READ = 1, WAS_WRITTEN = 2 };

/* Whether the order of a copy could matter: it writes an item twice, or one that it reads too. */
static bool overlaps(struct dt_thread *thread, const struct dt_memref *to,
                     const struct dt_memref *from) {
    const struct dt_buffer *buffer = dt_buffer_near(thread->world, to->aligned);
    const bool is_shared = buffer == dt_buffer_near(thread->world, from->aligned);
    dt_wide reach = 0;
    bool is_nested = true;
    for (size_t d = to->sizes.count; d-- > 0 && is_nested;) {
        is_nested = to->sizes.at[d] <= 1 || to->strides.at[d] > reach;
        reach += (dt_wide)DT_MAX(to->sizes.at[d] - 1, 0) * to->strides.at[d];
    }
    if (!buffer || (is_nested && !is_shared)) return false;
    const uint64_t item_bytes = (uint64_t)DT_MAX(dt_type_bytes(to->item), 1);
    const uint64_t count = (uint64_t)buffer->bytes / item_bytes + 1;
    uint8_t *seen = dt_run_memory(thread, (int64_t)count);
    for (struct dt_place place = dt_first_place(&to->sizes); !place.is_past;
         dt_next_place(&place)) {
        dt_spend(thread, 1);
        const uint64_t written =
            (dt_memref_address(thread, to, place.index.at) - buffer->address) / item_bytes;
        const uint64_t read =
            (dt_memref_address(thread, from, place.index.at) - buffer->address) / item_bytes;
        if (written >= count) return false;
        if (seen[written] || (read < count && (seen[read] & WAS_WRITTEN))) return true;
        seen[written] |= WAS_WRITTEN;
        if (read < count) seen[read] |= WAS_READ;
    }
    return false;
}

static void copy(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_shaped from = dt_shaped_operand(thread, op, 0);
    const struct dt_shaped to = dt_shaped_operand(thread, op, 1);
    if (!from.at && dt_same_ints(&to.shape, &from.shape) &&
        overlaps(thread, &to.memref, &from.memref)) {
        dt_open_point(thread, "a copy overlaps itself");
        const struct dt_ir_type plain = {.item = from.item};
        struct dt_shaped between = from;
        between.memref = dt_allocate_memref(thread, &plain, &from.shape, DT_BUFFER_STACK);
        dt_copy_shaped(thread, &between, &from);
        from = between;
    }
    dt_copy_shaped(thread, &to, &from);
}

/* Of the item that lies this many after the access, in row-major order. */
static uint64_t address_after(struct dt_thread *thread, const struct dt_access *access,
                              dt_wide items) {
    const struct dt_ints *sizes = &access->memref.sizes;
    struct dt_ints index = access->index;
    for (size_t d = sizes->count; d-- > 0 && items > 0;) {
        items += index.at[d];
        const bool wraps = d > 0 && sizes->at[d] > 0;
        index.at[d] = (int64_t)(wraps ? items % sizes->at[d] : DT_MIN(items, DT_MAX_NUMBER));
        items = wraps ? items / sizes->at[d] : 0;
    }
    if (items > 0) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "it copies more than the one item");
    return dt_memref_address(thread, &access->memref, index.at);
}

void dt_start_dma(struct dt_thread *thread, const struct dt_ir_op *op, const struct dt_access *from,
                  const struct dt_access *to, int64_t count, size_t first) {
    const struct dt_ir_type *from_type = op->operands.at[0]->type, *to_type = from_type;
    for (size_t i = 1; i < first && to_type == from_type; i++)
        if (op->operands.at[i]->type->container == DT_IR_MEMREF) to_type = op->operands.at[i]->type;
    const bool is_strided = first < op->operands.count;
    const int64_t stride = is_strided ? dt_index(thread, op, first) : 1,
                  chunk = is_strided ? dt_index(thread, op, first + 1) : 1;
    DT_UNDEFINED_IF(count < 0 || chunk <= 0 || stride < chunk, thread, "its counts make no sense");
    if (from_type->has_layout || to_type->has_layout) dt_not_modelled(thread, "a layout");
    if (from->memref.allocated == to->memref.allocated)
        dt_open_point(thread, "a transfer within one buffer");
    if (stride != chunk && from_type->address_space == to_type->address_space)
        dt_open_point(thread, "a strided transfer has no slower side");
    const bool reads_slower = from_type->address_space < to_type->address_space;
    for (int64_t i = 0; i < count; i++) {
        const dt_wide spread = (dt_wide)(i / chunk) * stride + i % chunk;
        dt_spend(thread, 1);
        dt_copy_bytes(thread, address_after(thread, to, reads_slower ? i : spread),
                      address_after(thread, from, reads_slower ? spread : i),
                      dt_type_bytes(to->memref.item));
    }
}

static void dma_start(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_access from = access_at(thread, op, 0),
                           to = access_at(thread, op, 1 + from.index.count);
    const size_t next = 2 + from.index.count + to.index.count;
    dt_start_dma(thread, op, &from, &to, dt_index(thread, op, next),
                 next + 2 + memref_at(thread, op, next + 1).sizes.count);
}

void dt_do_nothing(struct dt_thread *thread, const struct dt_ir_op *op) {
    (void)thread;
    (void)op;
}

const struct dt_meaning dt_memref_access_meanings[] = {
    {"memref.alloc", alloc},
    {"memref.alloca", alloc_on_stack},
    {"memref.alloca_scope", begin_scope, .resume = end_scope},
    {"memref.alloca_scope.return", dt_yield},
    {"memref.atomic_rmw", atomic},
    {"memref.atomic_yield", dt_yield},
    {"memref.copy", copy},
    {"memref.dealloc", dealloc},
    {"memref.dma_start", dma_start},
    {"memref.dma_wait", dt_do_nothing},
    {"memref.generic_atomic_rmw", generic_atomic},
    {"memref.get_global", get_global},
    {"memref.load", load},
    {"memref.prefetch", dt_do_nothing},
    {"memref.realloc", reallocate},
    {"memref.store", store},
    {"memref.tensor_store", copy},
    {NULL},
};
