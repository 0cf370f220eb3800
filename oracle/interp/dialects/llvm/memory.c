/* Pointers, and what they lead to. */
#include "oracle/interp/dialects/llvm/llvm.h"

#include <string.h>

uint64_t dt_llvm_address(struct dt_thread *thread, const struct dt_value *pointer, size_t lane) {
    if (lane >= pointer->count) dt_not_modelled(thread, "too few pointers");
    const unsigned width = dt_llvm_pointer_bits(thread, pointer->type);
    return (uint64_t)dt_steer(thread, pointer->at[lane], width) +
           (width < 64 ? thread->world->shared_address : 0);
}

static uint64_t address_in(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand) {
    return dt_llvm_address(thread, dt_operand(thread, op, operand), 0);
}

/* What an operation counts in; MLIR 16 says it in the pointer's type. */
static const struct dt_ir_type *item_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                        const struct dt_ir_type *pointer) {
    const struct dt_ir_type *type = dt_ir_op_type(op, "elem_type");
    type = dt_needed(thread, type ? type : pointer->pointee);
    if (type->container >= DT_IR_OPAQUE) dt_stop(thread, DT_END_UNSUPPORTED, "%s", type->text);
    return type;
}

/* ---- Making pointers ---- */

enum { IN_BOUNDS = 1, NO_SIGNED_WRAP = 2, NO_UNSIGNED_WRAP = 4 };

/* Any other pointer, such as one to a GPU's shared memory, has no bounds that we know. */
static bool leaves_buffer(const struct dt_thread *thread, uint64_t from, dt_wide to) {
    const struct dt_buffer *buffer = dt_buffer_near(thread->world, from);
    return buffer && (DT_MIN(from, to) < buffer->address ||
                      DT_MAX(from, to) > (dt_wide)buffer->address + buffer->bytes);
}

static void advance(struct dt_thread *thread, struct dt_element *pointer, unsigned width,
                    dt_wide bytes, int64_t promises) {
    const uint64_t from = (uint64_t)pointer->bits;
    const dt_wide to = from + bytes;
    pointer->bits = dt_wrapped((dt_uwide)to, width);
    /* Shared memory starts at 0 here, which it need not on the device. */
    if (bytes == 0 || width < 64) return;
    if (((promises & NO_UNSIGNED_WRAP) && bytes < 0) ||
        (promises && to != (dt_wide)pointer->bits) ||
        ((promises & IN_BOUNDS) && leaves_buffer(thread, from, to)))
        pointer->mark = DT_POISON;
}

static void element_pointer(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_numbers *indices =
        dt_needed(thread, dt_ir_op_ints(op, "rawConstantIndices"));
    const struct dt_value *base = dt_operand(thread, op, 0);
    const struct dt_ir_type *type = item_of(thread, op, base->type);
    const int64_t promises =
        dt_ir_op_int(op, "noWrapFlags", dt_ir_attribute(op, "inbounds") ? IN_BOUNDS : 0);
    const unsigned width = dt_llvm_pointer_bits(thread, base->type);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = base->at[i < base->count ? i : 0];
    for (size_t d = 0, next = 1; d < indices->count; d++) {
        const struct dt_value *index =
            indices->at[d] == INT32_MIN ? dt_operand(thread, op, next++) : NULL;
        const bool is_field = d > 0 && type->container == DT_IR_STRUCT;
        const struct dt_ir_type *outer = type;
        const uint64_t field = index ? (uint64_t)index->at[0].bits : (uint64_t)indices->at[d];
        if (is_field && field >= type->fields.count) dt_not_modelled(thread, "no such field");
        if (d > 0) type = is_field ? type->fields.at[field] : type->item;
        const int64_t bytes = is_field ? dt_field_offset_bytes(outer, field) : dt_type_bytes(type);
        for (size_t i = 0; i < result->count; i++) {
            int64_t count = is_field ? 1 : indices->at[d];
            if (index && !is_field) {
                const struct dt_element lane = index->at[i < index->count ? i : 0];
                count = (int64_t)dt_signed(lane.bits, DT_MAX(index->type->element.bits, 1U));
                result->at[i].mark = DT_MAX(result->at[i].mark, lane.mark);
            }
            advance(thread, &result->at[i], width, (dt_wide)count * bytes, promises);
        }
    }
}

/* Where a buffer lies is the allocator's choice. */
static void pointer_to_int(struct dt_scalars *scalars) {
    const struct dt_world *world = scalars->thread->world;
    dt_give_bits(scalars, scalars->in[0].bits);
    if (world->is_source && dt_buffer_near(world, (uint64_t)scalars->in[0].bits))
        dt_leave_open(scalars->out);
}

static void to_pointer(struct dt_scalars *scalars) {
    scalars->out[0].bits =
        dt_wrapped(scalars->in[0].bits,
                   dt_llvm_pointer_bits(scalars->thread, scalars->op->results.at[0].type));
}

static void allocate(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *pointer = dt_result(thread, op, 0, NULL);
    const dt_wide bytes =
        (dt_wide)dt_index(thread, op, 0) * dt_type_bytes(item_of(thread, op, pointer->type));
    const struct dt_buffer *buffer =
        dt_allocate(thread, (int64_t)DT_MAX(DT_MIN(bytes, INT64_MAX), -1), DT_BUFFER_STACK);
    dt_fill(pointer, dt_exact(buffer->address, 64));
}

static void save_stack(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL),
            dt_exact(thread->stack ? thread->stack->address : 0, 64));
}

static void restore_stack(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_unwind_stack(thread, dt_buffer_near(thread->world, address_in(thread, op, 0)));
}

/* A region computes the first value as a function would. */
static void initialize(struct dt_thread *thread, const struct dt_ir_op *global,
                       const struct dt_ir_type *type, uint64_t address) {
    struct dt_value value = {0};
    if (dt_ir_entry(global, 0)) {
        struct dt_thread own = {thread->world};
        dt_begin(&own, global);
        own.frame->depth = thread->frame->depth + 1;
        if (own.frame->depth >= DT_MAX_FRAMES) dt_stop(thread, DT_END_LIMIT, "calls too deep");
        dt_finish(&own);
        if (own.passed.count != 1) dt_not_modelled(thread, "such a global");
        dt_copy_value(thread, &value, type, own.passed.at);
    } else if (dt_ir_attribute(global, "value")) {
        dt_llvm_set_constant(thread, &value, type, global);
    }
    if (value.type) dt_store_elements(thread, address, type, value.at);
}

static void address_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_op *global =
        dt_ir_lookup(op, dt_needed(thread, dt_ir_attribute(op, "global_name")));
    if (global && dt_ir_is(global, "llvm.func")) {
        dt_refer_to_function(thread, op);
        return;
    }
    const struct dt_ir_type *type = global ? dt_ir_op_type(global, "global_type") : NULL;
    if (!type) dt_not_modelled(thread, "what is no global");
    if (type->container >= DT_IR_OPAQUE) dt_stop(thread, DT_END_UNSUPPORTED, "%s", type->text);
    bool is_new;
    struct dt_buffer *buffer = dt_global_buffer(thread, global, dt_type_bytes(type), &is_new);
    if (is_new) {
        const uint32_t parallel_depth = thread->parallel_depth;
        thread->parallel_depth = 0; /* it was filled before any loop began */
        initialize(thread, global, type, buffer->address);
        thread->parallel_depth = parallel_depth;
        buffer->is_read_only = dt_ir_attribute(global, "constant") != NULL;
    }
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(buffer->address, 64));
}

/* ---- Loads and stores ---- */

/* No memref operation says that a view must align its own elements, so only more is checked. */
static uint64_t aligned(struct dt_thread *thread, const struct dt_ir_op *op, uint64_t address,
                        const struct dt_ir_type *type) {
    const int64_t alignment = dt_ir_op_int(op, "alignment", 1);
    DT_UNDEFINED_IF(alignment > 0 && address % (uint64_t)alignment != 0 &&
                        alignment > dt_type_alignment_bytes(type->item),
                    thread, "its address is no multiple of its alignment, %" PRId64, alignment);
    return address;
}

static bool is_atomic(const struct dt_ir_op *op, const struct dt_value *value) {
    return value->type->container == DT_IR_SCALAR && dt_ir_op_int(op, "ordering", 0) != 0;
}

static void load(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    const uint64_t address = aligned(thread, op, address_in(thread, op, 0), value->type);
    if (is_atomic(op, value))
        value->at[0] = dt_load_atomically(thread, address, value->type->element.bits);
    else
        dt_load_elements(thread, address, value->type, value->at);
}

static void store(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *value = dt_operand(thread, op, 0);
    const uint64_t address = aligned(thread, op, address_in(thread, op, 1), value->type);
    if (is_atomic(op, value))
        dt_store_atomically(thread, address, value->type->element.bits, value->at[0]);
    else
        dt_store_elements(thread, address, value->type, value->at);
}

/* Where the lanes of a masked access lie: each in its place, each at a pointer of its own, or
 * those that are on side by side. */
enum { IN_PLACE = 1, SCATTERED, COMPRESSED };

static void move_lanes(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_value *vector,
                       bool stores) {
    const struct dt_value *pointer = dt_operand(thread, op, stores);
    const struct dt_value *mask = dt_operand(thread, op, 1U + stores);
    const int32_t layout = dt_plan_of(op)->variant;
    const unsigned width = vector->type->element.bits;
    if (mask->count != vector->count) dt_not_modelled(thread, "a mask of another size");
    if (width % 8 != 0 && layout != SCATTERED) dt_not_modelled(thread, "lanes that share bytes");
    const uint64_t stride =
        layout == IN_PLACE ? width / 8 : (uint64_t)dt_type_bytes(vector->type->item);
    for (size_t i = 0, moved = 0; i < vector->count; i++) {
        if (!dt_steer(thread, mask->at[i], 1)) continue;
        uint64_t address = dt_llvm_address(thread, pointer, layout == SCATTERED ? i : 0);
        address = aligned(thread, op, address, vector->type);
        if (layout != SCATTERED) address += (layout == IN_PLACE ? i : moved++) * stride;
        if (stores)
            dt_store(thread, address, width, vector->at[i]);
        else
            vector->at[i] = dt_load(thread, address, width);
    }
}

static void load_lanes(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *vector = dt_result(thread, op, 0, NULL);
    if (op->operands.count > 2)
        dt_copy_value(thread, vector, vector->type, dt_operand(thread, op, 2));
    else
        dt_fill(vector, dt_poison());
    move_lanes(thread, op, vector, false);
}

static void store_lanes(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value vector = *dt_operand(thread, op, 0);
    move_lanes(thread, op, &vector, true);
}

static void move_matrix(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool stores = op->results.count == 0;
    const struct dt_value *matrix =
        stores ? dt_operand(thread, op, 0) : dt_result(thread, op, 0, NULL);
    const uint64_t base = address_in(thread, op, stores);
    const uint64_t stride = (uint64_t)dt_index(thread, op, 1U + stores);
    const uint64_t rows = (uint64_t)dt_ir_op_int(op, "rows", 0);
    const unsigned width = matrix->type->element.bits;
    if (rows == 0 || width % 8 != 0) dt_not_modelled(thread, "such a matrix");
    for (size_t i = 0; i < matrix->count; i++) {
        const uint64_t address = base + (i / rows * stride + i % rows) * (width / 8);
        if (stores)
            dt_store(thread, address, width, matrix->at[i]);
        else
            matrix->at[i] = dt_load(thread, address, width);
    }
}

enum { MAY_OVERLAP = 1 };

static void copy_bytes(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t bytes = dt_index(thread, op, 2);
    if (bytes == 0) return;
    const uint64_t to = address_in(thread, op, 0), from = address_in(thread, op, 1);
    DT_UNDEFINED_IF(dt_plan_of(op)->variant != MAY_OVERLAP && to != from &&
                        DT_MAX(to, from) - DT_MIN(to, from) < (uint64_t)bytes,
                    thread, "the bytes that it copies overlap");
    dt_copy_bytes(thread, to, from, bytes);
}

static void set_bytes(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t bytes = dt_index(thread, op, 2);
    DT_UNDEFINED_IF(bytes < 0, thread, "it sets a negative number of bytes");
    dt_spend(thread, bytes / 4);
    for (int64_t i = 0; i < bytes; i++)
        dt_store(thread, address_in(thread, op, 0) + (uint64_t)i, 8,
                 dt_operand(thread, op, 1)->at[0]);
}

/* ---- Atomics ---- */

struct dt_element dt_llvm_updated(struct dt_thread *thread, const struct dt_ir_op *op,
                                  struct dt_type type, struct dt_element old,
                                  struct dt_element given) {
    enum { EXCHANGE = 0, NAND = 4, UP_WRAPPING = 15, DOWN_WRAPPING, SUBTRACT_IF_FITS };
    static const char *const rows[] = {NULL,
                                       "arith.addi",
                                       "arith.subi",
                                       "arith.andi",
                                       "arith.andi",
                                       "arith.ori",
                                       "arith.xori",
                                       "arith.maxsi",
                                       "arith.minsi",
                                       "arith.maxui",
                                       "arith.minui",
                                       "arith.addf",
                                       "arith.subf",
                                       "arith.maxnumf",
                                       "arith.minnumf",
                                       NULL,
                                       NULL,
                                       NULL,
                                       "llvm.intr.usub.sat",
                                       "arith.maximumf",
                                       "arith.minimumf"};
    const uint64_t kind = (uint64_t)dt_ir_op_int(op, "bin_op", -1);
    if (kind >= DT_COUNT(rows)) dt_not_modelled(thread, "this kind of update");
    if (kind == EXCHANGE) return given;
    struct dt_element made = {.mark = DT_MAX(old.mark, given.mark)};
    if (rows[kind]) made = dt_apply(thread, dt_meaning_named(rows[kind]), type, old, given);
    if (kind == NAND) made.bits = dt_wrapped(~made.bits, type.bits);
    if (kind == UP_WRAPPING) made.bits = old.bits >= given.bits ? 0 : old.bits + 1;
    if (kind == DOWN_WRAPPING)
        made.bits = old.bits == 0 || old.bits > given.bits ? given.bits : old.bits - 1;
    if (kind == SUBTRACT_IF_FITS) made.bits = old.bits - (old.bits >= given.bits ? given.bits : 0);
    return made;
}

static void update(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *given = dt_operand(thread, op, 1);
    const struct dt_type type = given->type->element;
    struct dt_value *old = dt_result(thread, op, 0, NULL);
    if (old->count != given->count) dt_not_modelled(thread, "such a result");
    for (size_t i = 0; i < old->count; i++) {
        const uint64_t address = address_in(thread, op, 0) + i * type.bits / 8;
        old->at[i] = dt_load_atomically(thread, address, type.bits);
        dt_store_atomically(thread, address, type.bits,
                            dt_llvm_updated(thread, op, type, old->at[i], given->at[i]));
    }
}

/* A weak one may fail for no reason, but never does here. */
static void exchange_if_equal(struct dt_thread *thread, const struct dt_ir_op *op) {
    const uint64_t address = address_in(thread, op, 0);
    const struct dt_value *expected = dt_operand(thread, op, 1);
    const unsigned width = expected->type->element.bits;
    struct dt_value *pair = dt_result(thread, op, 0, NULL);
    if (pair->count != 2) dt_not_modelled(thread, "such a result");
    const struct dt_element old = dt_load_atomically(thread, address, width);
    if (old.mark != DT_EXACT || expected->at[0].mark != DT_EXACT || old.slack > 0 ||
        old.has_open_sign)
        dt_open_point(thread, "it compares an unknown value");
    pair->at[0] = old;
    pair->at[1] = dt_exact(old.bits == expected->at[0].bits, 1);
    if (pair->at[1].bits)
        dt_store_atomically(thread, address, width, dt_operand(thread, op, 2)->at[0]);
}

/* ---- Promises and hints ---- */

/* Of its bundles, `"align"(pointer, alignment)` and `"separate_storage"(a, b)` are modelled. */
static void assume(struct dt_thread *thread, const struct dt_ir_op *op) {
    DT_UNDEFINED_IF(dt_index(thread, op, 0) == 0, thread, "what it assumes is false");
    if (op->operands.count == 1) return;
    const char *tags = dt_ir_attribute(op, "op_bundle_tags");
    if (op->operands.count == 3 && tags && strcmp(tags, "[\"separate_storage\"]") == 0) {
        const struct dt_buffer *buffer = dt_buffer_near(thread->world, address_in(thread, op, 1));
        DT_UNDEFINED_IF(buffer &&
                            buffer == dt_buffer_near(thread->world, address_in(thread, op, 2)),
                        thread, "what it assumes to be separate is one buffer");
        return;
    }
    if (op->operands.count != 3 || !tags || strcmp(tags, "[\"align\"]") != 0)
        dt_not_modelled(thread, "such a bundle");
    const uint64_t alignment = (uint64_t)dt_index(thread, op, 2);
    DT_UNDEFINED_IF(alignment > 0 && address_in(thread, op, 1) % alignment != 0, thread,
                    "its address is not aligned as it assumes");
}

/* Before and after its lifetime, a variable holds nothing that can be relied on. */
static void mark_lifetime(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_buffer *buffer =
        dt_buffer_near(thread->world, address_in(thread, op, op->operands.count - 1));
    if (!buffer || buffer->kind != DT_BUFFER_STACK) return;
    dt_spend(thread, buffer->bytes / 4);
    for (int64_t i = 0; i < buffer->bytes; i++)
        dt_store(thread, buffer->address + (uint64_t)i, 8, dt_unspecified(thread, 8));
}

static void change_nothing(struct dt_thread *thread, const struct dt_ir_op *op) {
    (void)thread;
    (void)op;
}

const struct dt_meaning dt_llvm_memory_meanings[] = {
    {"llvm.getelementptr", element_pointer},
    {"llvm.ptrtoint", NULL, pointer_to_int},
    {"llvm.inttoptr", NULL, to_pointer},
    {"llvm.addrspacecast", NULL, to_pointer},
    {"llvm.alloca", allocate},
    {"llvm.intr.stacksave", save_stack},
    {"llvm.intr.stackrestore", restore_stack},
    {"llvm.mlir.addressof", address_of},
    {"llvm.load", load},
    {"llvm.store", store},
    {"llvm.intr.masked.load", load_lanes, .variant = IN_PLACE},
    {"llvm.intr.masked.gather", load_lanes, .variant = SCATTERED},
    {"llvm.intr.masked.expandload", load_lanes, .variant = COMPRESSED},
    {"llvm.intr.masked.store", store_lanes, .variant = IN_PLACE},
    {"llvm.intr.masked.scatter", store_lanes, .variant = SCATTERED},
    {"llvm.intr.masked.compressstore", store_lanes, .variant = COMPRESSED},
    {"llvm.intr.matrix.column.major.load", move_matrix},
    {"llvm.intr.matrix.column.major.store", move_matrix},
    {"llvm.intr.memcpy", copy_bytes},
    {"llvm.intr.memmove", copy_bytes, .variant = MAY_OVERLAP},
    {"llvm.intr.memset", set_bytes},
    {"llvm.atomicrmw", update},
    {"llvm.cmpxchg", exchange_if_equal},
    {"llvm.fence", change_nothing},
    {"llvm.intr.assume", assume},
    {"llvm.intr.lifetime.start", mark_lifetime},
    {"llvm.intr.lifetime.end", mark_lifetime},
    {"llvm.intr.prefetch", change_nothing},
    {"llvm.intr.experimental.noalias.scope.decl", change_nothing},
    {"llvm.intr.dbg.*", change_nothing},
    {NULL},
};
