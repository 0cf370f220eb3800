#include "lowering/mlir/families/vector/read.h"

#include "ir/affine.h"
#include "ir/attributes.h"
#include "lowering/mlir/families/vector/write.h"

#include <string.h>

enum { DEFAULT_INDEX = 1, DEFAULT_EXTENT = 5 };

/* What one of MLIR's values is: a value of our function, or an index whose number is known. */
struct slot {
    enum { UNREAD, VALUE, CONSTANT_INDEX, RUN_TIME_INDEX } kind;
    int64_t number;
};

struct reader {
    struct dt_vector_function *function;
    struct dt_arena *arena;
    struct slot *slots;
    size_t first_id;
    const struct dt_ir_value *mask; /* of the vector.mask that is being read, or NULL */
};

/* An operation being read. Its operands are taken in order. */
struct draft {
    const struct dt_ir_op *source;
    size_t taken;
    struct dt_vector_op op;
    DT_LIST(int64_t) operands;
};

static bool is_named(const struct dt_ir_op *op, const char *name) {
    return strcmp(op->name, name) == 0;
}

static struct slot *slot_of(const struct reader *reader, const struct dt_ir_value *value) {
    return &reader->slots[value->id - reader->first_id];
}

static bool is_index(const struct slot *slot) {
    return slot->kind >= CONSTANT_INDEX;
}

static bool read_ints(const struct reader *reader, const struct dt_ir_op *op, const char *name,
                      struct dt_ir_numbers *numbers) {
    return dt_ir_ints(dt_ir_attribute(op, name), numbers, reader->arena);
}

/* A dynamic extent is left at 0. */
static bool read_type(const struct dt_ir_type *read, struct dt_vector_type *type) {
    static const uint8_t containers[] = {[DT_IR_SCALAR] = DT_IN_SCALAR,
                                         [DT_IR_VECTOR] = DT_IN_VECTOR,
                                         [DT_IR_TENSOR] = DT_IN_TENSOR,
                                         [DT_IR_MEMREF] = DT_IN_MEMREF};
    if (!dt_ir_is_plain(read) || read->shape.count > DT_VECTOR_MAX_RANK ||
        read->element.format == DT_FORMAT_INDEX || read->has_layout)
        return false;
    *type = (struct dt_vector_type){read->element, containers[read->container],
                                    (uint8_t)read->shape.count};
    for (size_t d = 0; d < type->rank; d++) {
        if (read->shape.at[d] == DT_NONE)
            type->dynamic |= (uint8_t)(1 << d);
        else if (read->shape.at[d] < 1 || read->shape.at[d] > DT_VECTOR_MAX_ELEMENTS)
            return false;
        else
            type->shape[d] = (int32_t)read->shape.at[d];
    }
    return true;
}

static void resolve_extent(struct dt_vector_type *type, size_t d, int64_t extent) {
    if (d < type->rank && type->shape[d] == 0 && extent > 0 && extent <= DT_VECTOR_MAX_ELEMENTS)
        type->shape[d] = (int32_t)extent;
}

static bool commit(struct reader *reader, struct draft *draft, const struct dt_ir_value *result) {
    struct dt_vector_function *function = reader->function;
    int64_t count = 1;
    for (size_t d = 0; d < draft->op.type.rank && count <= DT_VECTOR_MAX_ELEMENTS; d++)
        count *= draft->op.type.shape[d];
    if (count == 0 || count > DT_VECTOR_MAX_ELEMENTS ||
        function->count == DT_VECTOR_MAX_PROGRAM_OPS)
        return false;
    draft->op.operands =
        dt_vector_store(function, draft->operands.at, draft->operands.count, reader->arena);
    *slot_of(reader, result) = (struct slot){VALUE, (int64_t)function->count};
    *dt_vector_append(function, draft->op.kind, reader->arena) = draft->op;
    return true;
}

static bool add_operand(const struct reader *reader, struct draft *draft,
                        const struct dt_ir_value *value) {
    const struct slot *slot = slot_of(reader, value);
    *DT_APPEND(reader->arena, draft->operands.at, draft->operands.count) = slot->number;
    return slot->kind == VALUE;
}

static bool has_more(const struct draft *draft) {
    return draft->taken < draft->source->operands.count;
}

static bool take_operands(const struct reader *reader, struct draft *draft, size_t count) {
    for (; count > 0; count--)
        if (!has_more(draft) ||
            !add_operand(reader, draft, draft->source->operands.at[draft->taken++]))
            return false;
    return true;
}

static const struct dt_vector_type *operand_type(const struct reader *reader,
                                                 const struct draft *draft, size_t operand) {
    return &reader->function->ops[draft->operands.at[operand]].type;
}

static bool add_entry(struct dt_vector_indices *indices, int64_t number) {
    if (indices->count == DT_VECTOR_MAX_RANK || number < -DT_VECTOR_MAX_ELEMENTS ||
        number > DT_VECTOR_MAX_ELEMENTS)
        return false;
    indices->at[indices->count++] = (int32_t)number;
    return true;
}

/* Takes up to `most` operands, for as long as they are indices. */
static size_t take_indices(const struct reader *reader, struct draft *draft, size_t most,
                           struct dt_vector_indices *indices) {
    size_t count = 0;
    for (; count < most && has_more(draft); count++, draft->taken++) {
        const struct slot *slot = slot_of(reader, draft->source->operands.at[draft->taken]);
        if (!is_index(slot) || !add_entry(indices, slot->number)) break;
        *(slot->kind == CONSTANT_INDEX ? &indices->constant : &indices->dynamic) |=
            (uint8_t)(1 << (indices->count - 1));
    }
    return count;
}

/* A list attribute whose dynamic entries are the next operands. */
static bool take_list(const struct reader *reader, struct draft *draft, const char *name,
                      struct dt_vector_indices *indices) {
    struct dt_ir_numbers numbers;
    if (!read_ints(reader, draft->source, name, &numbers)) return false;
    for (size_t i = 0; i < numbers.count; i++)
        if (numbers.at[i] == DT_NONE ? take_indices(reader, draft, 1, indices) != 1
                                     : !add_entry(indices, numbers.at[i]))
            return false;
    return true;
}

static bool read_constant(const struct reader *reader, struct draft *draft) {
    const char *text = dt_ir_attribute(draft->source, "value");
    struct dt_ir_numbers elements;
    if (!dt_ir_elements(text, &elements, reader->arena)) return false;
    bool is_splat = elements.count > 0;
    for (size_t i = 1; i < elements.count; i++)
        is_splat = is_splat && elements.at[i] == elements.at[0];
    draft->op.list = dt_vector_store(reader->function, elements.at, is_splat ? 1 : elements.count,
                                     reader->arena);
    return true;
}

static const char *read_block(struct reader *reader, const struct dt_ir_op *holder,
                              const struct dt_ir_op **last);

/* The body of a pad or a generate, if what it yields does not depend on the place. */
static bool take_yielded(struct reader *reader, struct draft *draft) {
    const struct dt_ir_op *yield;
    return !read_block(reader, draft->source, &yield) && yield->operands.count == 1 &&
           add_operand(reader, draft, yield->operands.at[0]);
}

/* The dynamic extents of the result are the next operands; or for a fill, those of the next. */
static void take_extents(const struct reader *reader, struct draft *draft) {
    struct dt_vector_type *type = &draft->op.type;
    if (is_named(draft->source, "linalg.fill") && take_operands(reader, draft, 1))
        *type = *operand_type(reader, draft, --draft->operands.count);
    struct dt_vector_indices extents = {0};
    take_indices(reader, draft, DT_VECTOR_MAX_RANK, &extents);
    for (size_t d = 0, next = 0; d < type->rank; d++)
        if (type->dynamic >> d & 1) resolve_extent(type, d, extents.at[next++]);
}

static bool read_transfer(const struct reader *reader, struct draft *draft) {
    struct dt_vector_op *op = &draft->op;
    const bool reads = op->kind == DT_VECTOR_TRANSFER_READ;
    struct dt_ir_affine_map map;
    if (!dt_ir_affine_map(dt_ir_attribute(draft->source, "permutation_map"), &map, reader->arena) ||
        take_indices(reader, draft, map.dimension_count, &op->indices) != map.dimension_count ||
        !take_operands(reader, draft, (size_t)reads) ||
        !take_operands(reader, draft, has_more(draft)) ||
        (reader->mask && !add_operand(reader, draft, reader->mask)))
        return false;
    op->indices.constant = 0;
    for (size_t d = 0; d < map.results.count; d++) {
        const struct dt_ir_affine *along = map.results.at[d];
        if (!add_entry(&op->map, along->kind == DT_IR_AFFINE_OPERAND ? along->value : -1))
            return false;
    }
    take_list(reader, draft, "in_bounds", &op->in_bounds);
    op->in_bounds.count = op->map.count;
    return true;
}

static bool read_slice(const struct reader *reader, struct draft *draft) {
    struct dt_vector_op *op = &draft->op;
    if (!take_list(reader, draft, "static_offsets", &op->offsets) ||
        !take_list(reader, draft, "static_sizes", &op->sizes) ||
        !take_list(reader, draft, "static_strides", &op->strides))
        return false;
    for (size_t d = 0, kept = 0; op->kind == DT_VECTOR_EXTRACT_SLICE && d < op->sizes.count; d++) {
        if (!((op->sizes.constant | op->sizes.dynamic) >> d & 1)) continue;
        while (kept < op->type.rank && op->type.shape[kept] != 0)
            kept++;
        resolve_extent(&op->type, kept, op->sizes.at[d]);
    }
    return true;
}

static bool read_pad(struct reader *reader, struct draft *draft) {
    struct dt_vector_op *op = &draft->op;
    if (!take_list(reader, draft, "static_low", &op->low) ||
        !take_list(reader, draft, "static_high", &op->high) || !take_yielded(reader, draft))
        return false;
    for (size_t d = 0; d < op->type.rank; d++)
        resolve_extent(&op->type, d,
                       op->low.at[d] + operand_type(reader, draft, 0)->shape[d] + op->high.at[d]);
    return true;
}

static bool read_position(const struct reader *reader, struct draft *draft) {
    struct dt_vector_op *op = &draft->op;
    if (!take_list(reader, draft, "static_position", &op->position))
        take_indices(reader, draft, DT_VECTOR_MAX_RANK, &op->position);
    for (size_t d = 0; d < op->position.count; d++) {
        if (op->position.at[d] != -1) continue;
        *op = (struct dt_vector_op){DT_VECTOR_POISON, op->type};
        draft->operands.count = 0;
    }
    return true;
}

static bool read_details(struct reader *reader, struct draft *draft) {
    struct dt_vector_op *op = &draft->op;
    struct dt_ir_numbers mask;
    switch (op->kind) {
    case DT_VECTOR_CONSTANT: return read_constant(reader, draft);
    case DT_VECTOR_EMPTY:
    case DT_VECTOR_SPLAT:
        take_extents(reader, draft);
        return !is_named(draft->source, "tensor.generate") || take_yielded(reader, draft);
    case DT_VECTOR_CONSTANT_MASK:
        return op->type.rank > 0 && take_list(reader, draft, "mask_dim_sizes", &op->sizes);
    case DT_VECTOR_CREATE_MASK: return take_indices(reader, draft, op->type.rank, &op->sizes) > 0;
    case DT_VECTOR_TRANSPOSE: return take_list(reader, draft, "permutation", &op->permutation);
    case DT_VECTOR_SHUFFLE:
        if (!read_ints(reader, draft->source, "mask", &mask)) return false;
        op->list = dt_vector_store(reader->function, mask.at, mask.count, reader->arena);
        return true;
    case DT_VECTOR_FROM_ELEMENTS:
        return take_operands(reader, draft, draft->source->operands.count - draft->taken);
    case DT_VECTOR_EXTRACT:
    case DT_VECTOR_TENSOR_EXTRACT:
    case DT_VECTOR_INSERT: return read_position(reader, draft);
    case DT_VECTOR_EXTRACT_STRIDED_SLICE:
    case DT_VECTOR_INSERT_STRIDED_SLICE: return take_list(reader, draft, "offsets", &op->offsets);
    case DT_VECTOR_EXTRACT_SLICE:
    case DT_VECTOR_INSERT_SLICE: return read_slice(reader, draft);
    case DT_VECTOR_PAD: return read_pad(reader, draft);
    case DT_VECTOR_TRANSFER_READ:
    case DT_VECTOR_TRANSFER_WRITE: return read_transfer(reader, draft);
    default: return true;
    }
}

/* Operations that rewrites make, and that mean the same as one of ours. */
static const struct {
    const char *name;
    enum dt_vector_kind kind;
} aliases[] = {
    {"vector.splat", DT_VECTOR_BROADCAST},
    {"vector.extractelement", DT_VECTOR_EXTRACT},
    {"vector.insertelement", DT_VECTOR_INSERT},
    {"tensor.insert", DT_VECTOR_INSERT},
    {"tensor.from_elements", DT_VECTOR_FROM_ELEMENTS},
    {"tensor.collapse_shape", DT_VECTOR_SHAPE_CAST},
    {"tensor.expand_shape", DT_VECTOR_SHAPE_CAST},
    {"tensor.generate", DT_VECTOR_SPLAT},
    {"linalg.fill", DT_VECTOR_SPLAT},
    {"memref.load", DT_VECTOR_TENSOR_EXTRACT},
};

static bool find_kind(const struct dt_ir_op *source, enum dt_vector_kind *kind) {
    for (*kind = DT_VECTOR_CONSTANT; *kind < DT_VECTOR_PERMUTE; (*kind)++)
        if (is_named(source, dt_vector_forms[*kind].name)) return true;
    for (size_t i = 0; i < DT_COUNT(aliases); i++) {
        *kind = aliases[i].kind;
        if (is_named(source, aliases[i].name)) return true;
    }
    return false;
}

static bool read_data_op(struct reader *reader, const struct dt_ir_op *source) {
    struct draft draft = {source};
    if (!find_kind(source, &draft.op.kind) ||
        !read_type(source->results.at[0].type, &draft.op.type))
        return false;
    const enum dt_vector_kind kind = draft.op.kind;
    /* A padding value comes later among MLIR's operands than among ours. */
    const bool comes_later = kind == DT_VECTOR_PAD || kind == DT_VECTOR_TRANSFER_READ ||
                             is_named(source, "tensor.generate");
    if (!take_operands(reader, &draft, dt_vector_forms[kind].min_operands - comes_later))
        return false;
    for (size_t d = 0;
         d < draft.op.type.rank && (kind == DT_VECTOR_CAST || dt_vector_updates(kind)); d++)
        resolve_extent(&draft.op.type, d,
                       operand_type(reader, &draft, kind != DT_VECTOR_CAST)->shape[d]);
    return read_details(reader, &draft) && !has_more(&draft) &&
           commit(reader, &draft, source->results.at);
}

static bool read_to_elements(struct reader *reader, const struct dt_ir_op *source) {
    for (size_t n = 0; n < source->results.count; n++) {
        struct draft draft = {source, .op = {DT_VECTOR_EXTRACT}};
        if (!take_operands(reader, &draft, 1)) return false;
        const struct dt_vector_type *whole = operand_type(reader, &draft, 0);
        draft.op.type.element = whole->element;
        for (size_t d = 0; d < whole->rank; d++)
            add_entry(&draft.op.position,
                      (int64_t)n / dt_vector_count_from(whole, d + 1) % whole->shape[d]);
        if (!commit(reader, &draft, &source->results.at[n])) return false;
    }
    return true;
}

static bool read_masked(struct reader *reader, const struct dt_ir_op *source) {
    const struct dt_ir_op *yield;
    const struct dt_ir_block *body = dt_ir_body(source);
    if (source->operands.count != 1 || !body || !body->first ||
        !strstr(body->first->name, "vector.transfer_"))
        return false;
    reader->mask = source->operands.at[0];
    const bool is_read = !read_block(reader, source, &yield) && yield->operands.count == 1;
    reader->mask = NULL;
    if (is_read) *slot_of(reader, source->results.at) = *slot_of(reader, yield->operands.at[0]);
    return is_read;
}

static bool compute_affine(const struct reader *reader, const struct dt_ir_op *source,
                           const int64_t *operands, int64_t *result) {
    struct dt_ir_affine_map map;
    const bool is_max = is_named(source, "affine.max");
    if (!(is_max || is_named(source, "affine.min") || is_named(source, "affine.apply")) ||
        !dt_ir_affine_map(dt_ir_attribute(source, "map"), &map, reader->arena) ||
        map.dimension_count + map.symbol_count != source->operands.count)
        return false;
    for (size_t i = 0; i < map.results.count; i++) {
        int64_t number;
        if (!dt_ir_affine_evaluate(map.results.at[i], operands, &number)) return false;
        if (i == 0 || (number > *result) == is_max) *result = number;
    }
    return map.results.count > 0;
}

static bool compute_index(const struct reader *reader, const struct dt_ir_op *source,
                          int64_t *result) {
    if (is_named(source, "arith.constant"))
        return dt_ir_int(dt_ir_attribute(source, "value"), result);
    const bool is_dim = is_named(source, "tensor.dim") || is_named(source, "memref.dim");
    int64_t *operands = DT_NEW(reader->arena, int64_t, source->operands.count + 2);
    for (size_t i = 0; i < source->operands.count; i++) {
        const struct slot *slot = slot_of(reader, source->operands.at[i]);
        if (is_dim && i == 0 ? slot->kind != VALUE : !is_index(slot)) return false;
        operands[i] = slot->number;
    }
    const int64_t a = operands[0], b = operands[1];
    if (is_dim && source->operands.count == 2 && b >= 0 && b < reader->function->ops[a].type.rank) {
        *result = reader->function->ops[a].type.shape[b];
        return true;
    }
    if (is_named(source, "arith.addi")) return !__builtin_add_overflow(a, b, result);
    if (is_named(source, "arith.subi")) return !__builtin_sub_overflow(a, b, result);
    if (is_named(source, "arith.muli")) return !__builtin_mul_overflow(a, b, result);
    return compute_affine(reader, source, operands, result);
}

static bool read_op(struct reader *reader, const struct dt_ir_op *source) {
    if (is_named(source, "vector.to_elements")) return read_to_elements(reader, source);
    if (source->results.count != 1) return false;
    if (is_named(source, "vector.mask")) return read_masked(reader, source);
    if (strcmp(source->results.at[0].type->text, "index") != 0) return read_data_op(reader, source);
    struct slot *slot = slot_of(reader, source->results.at);
    slot->kind = source->operands.count == 0 ? CONSTANT_INDEX : RUN_TIME_INDEX;
    return compute_index(reader, source, &slot->number);
}

/* Reads all but the last operation of a body. Returns NULL, or the one that it cannot read. */
static const char *read_block(struct reader *reader, const struct dt_ir_op *holder,
                              const struct dt_ir_op **last) {
    const struct dt_ir_block *body = dt_ir_body(holder);
    if (!body || !body->first) return "control flow";
    for (*last = body->first; (*last)->next; *last = (*last)->next)
        if (!read_op(reader, *last)) return (*last)->name;
    return NULL;
}

static bool read_argument(struct reader *reader, const struct dt_ir_op *source,
                          const struct dt_ir_value *argument) {
    struct dt_ir_numbers known;
    const char *name =
        dt_arena_printf(reader->arena, DT_RUN_TIME_ATTRIBUTE "%zu", argument->position);
    if (!read_ints(reader, source, name, &known)) known.count = 0;
    if (strcmp(argument->type->text, "index") == 0) {
        *slot_of(reader, argument) =
            (struct slot){RUN_TIME_INDEX, known.count > 0 ? known.at[0] : DEFAULT_INDEX};
        return true;
    }
    struct draft draft = {.op = {DT_VECTOR_ARGUMENT}};
    if (!read_type(argument->type, &draft.op.type)) return false;
    for (size_t d = 0; d < draft.op.type.rank; d++)
        resolve_extent(&draft.op.type, d, d < known.count ? known.at[d] : DEFAULT_EXTENT);
    if (!draft.op.type.dynamic)
        draft.op.list = dt_vector_store(reader->function, known.at, known.count, reader->arena);
    return commit(reader, &draft, argument);
}

const char *dt_vector_read_mlir(const struct dt_ir_op *source, struct dt_vector_function *function,
                                struct dt_arena *arena) {
    struct reader reader = {function, arena, DT_NEW(arena, struct slot, source->id_count),
                            source->first_id};
    const struct dt_ir_block *body = dt_ir_body(source);
    if (!is_named(source, "func.func")) return source->name;
    for (size_t i = 0; body && i < body->arguments.count; i++)
        if (!read_argument(&reader, source, &body->arguments.at[i]))
            return "the type of an argument";
    const struct dt_ir_op *last;
    const char *unread = read_block(&reader, source, &last);
    if (unread) return unread;
    if (last->operands.count != 1 || slot_of(&reader, last->operands.at[0])->kind != VALUE)
        return "a function that does not return one value";
    function->count = (size_t)slot_of(&reader, last->operands.at[0])->number + 1;
    return NULL;
}
