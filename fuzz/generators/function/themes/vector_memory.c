/* Vectors on their way to and from memrefs and tensors. */
#include "fuzz/generators/function/themes/vector.h"

#include "fuzz/generators/function/carried.h"

struct transfer {
    const struct dt_form *vector;
    struct dt_extents lanes; /* the shape of its mask */
    const char *indices, *attributes;
    bool has_broadcast;
};

/* It starts inside the source, and may run past its end unless it says that it is in bounds. */
static struct transfer some_transfer(struct dt_builder *b, const struct dt_form *source,
                                     bool may_broadcast) {
    const struct dt_extents *whole = &source->shape;
    const int rank = dt_roll(b, 1, DT_MIN(whole->rank, 3));
    struct transfer transfer = {.indices = ""};
    struct dt_extents shape = {rank};
    int order[DT_MAX_BUILT_RANK] = {0, 1, 2, 3, 4, 5}, spans[DT_MAX_BUILT_RANK] = {0},
        reach[DT_MAX_BUILT_RANK] = {0};
    const char *in_bounds = "", *dimensions = "", *results = "";
    if (dt_one_in(b, 3)) dt_some_order(b, order, whole->rank);
    for (int i = 0; i < rank; i++) {
        const int d = order[whole->rank - rank + i], extent = dt_least_extent(whole, d);
        const bool is_broadcast = may_broadcast && i + 1 < rank && dt_one_in(b, 6);
        const bool is_inside = is_broadcast || dt_one_in(b, 2);
        shape.at[i] =
            dt_one_in(b, 3) ? DT_MIN(extent, 8) : dt_roll(b, 1, is_inside ? DT_MIN(extent, 4) : 5);
        in_bounds = dt_and(b, in_bounds, is_inside ? "true" : "false");
        results = is_broadcast ? dt_and(b, results, "0") : dt_and(b, results, "d%d", d);
        transfer.has_broadcast |= is_broadcast;
        if (!is_broadcast) spans[d] = shape.at[i];
        if (!is_broadcast && is_inside) reach[d] = shape.at[i] - 1;
    }
    for (int d = 0; d < whole->rank; d++) {
        const int last = dt_one_in(b, 3) ? 0 : dt_least_extent(whole, d) - 1 - reach[d];
        transfer.indices = dt_and(b, transfer.indices, "%s", dt_some_index(b, 0, last)->name);
        dimensions = dt_and(b, dimensions, "d%d", d);
        if (spans[d] > 0) transfer.lanes.at[transfer.lanes.rank++] = spans[d];
    }
    transfer.vector = dt_shaped_form(b, DT_IR_VECTOR, source->element, &shape);
    transfer.attributes =
        dt_phrase(b, "{in_bounds = [%s], permutation_map = affine_map<(%s) -> (%s)>}", in_bounds,
                  dimensions, results);
    return transfer;
}

static const char *mask_operand(struct dt_builder *b, const struct transfer *transfer) {
    return b->release >= 19 && dt_one_in(b, 4)
               ? dt_phrase(b, ", %s", dt_some_mask(b, &transfer->lanes)->name)
               : "";
}

static const struct dt_built *read_from(struct dt_builder *b, const struct dt_built *source,
                                        const struct transfer *transfer) {
    const struct dt_built *padding = dt_some_item(b, source->form);
    const char *mask = mask_operand(b, transfer);
    const char *operation = dt_phrase(
        b, "vector.transfer_read %s[%s], %s%s %s : %s, %s", source->name, transfer->indices,
        padding->name, mask, transfer->attributes, source->form->text, transfer->vector->text);
    return *mask || dt_one_in(b, 2)
               ? dt_make(b, transfer->vector, "%s", operation)
               : dt_maybe_masked(b, transfer->vector, &transfer->lanes, operation);
}

/* Returns what holds the vector afterwards. */
static const struct dt_built *write_to(struct dt_builder *b, const struct dt_built *vector,
                                       const struct dt_built *target,
                                       const struct transfer *transfer) {
    const struct dt_form *result = target->form->container == DT_IR_TENSOR ? target->form : NULL;
    const char *mask = mask_operand(b, transfer);
    const char *operation = dt_phrase(b, "vector.transfer_write %s, %s[%s]%s %s : %s, %s",
                                      vector->name, target->name, transfer->indices, mask,
                                      transfer->attributes, vector->form->text, target->form->text);
    const struct dt_built *written = NULL;
    if (!*mask && dt_one_in(b, 2))
        written = dt_maybe_masked(b, result, &transfer->lanes, operation);
    else if (result)
        written = dt_make(b, result, "%s", operation);
    else
        dt_say(b, "%s", operation);
    return written ? written : target;
}

/* Reads and writes, mostly of the same place, as forwarding and dead-store removal look for. */
static void transfers(struct dt_builder *b, enum dt_ir_container container) {
    const struct dt_built *source = dt_some_shaped(b, container, 1, 4, DT_NOT_EMPTY);
    struct transfer transfer = some_transfer(b, source->form, true);
    for (int left = dt_roll(b, 1, 3); left > 0; left--) {
        if (transfer.has_broadcast || dt_one_in(b, 2))
            read_from(b, source, &transfer);
        else
            source = write_to(b, dt_some(b, transfer.vector), source, &transfer);
        if (left > 1 && dt_one_in(b, 3)) transfer = some_transfer(b, source->form, true);
    }
}

static void memref_transfers(struct dt_builder *b) {
    transfers(b, DT_IR_MEMREF);
}

static void tensor_transfers(struct dt_builder *b) {
    transfers(b, DT_IR_TENSOR);
}

/* Each turn reads, changes and writes one place, and may touch another. */
static void update_in_loop(struct dt_builder *b) {
    const bool is_tensor = dt_may_use(b, "vector.transfer/tensor");
    const struct dt_built *source =
        dt_some_shaped(b, is_tensor ? DT_IR_TENSOR : DT_IR_MEMREF, 1, 3, DT_NOT_EMPTY);
    const struct transfer transfer = some_transfer(b, source->form, false),
                          other = some_transfer(b, source->form, false);
    const struct dt_built *one = dt_index_of(b, 1), *end = dt_some_index(b, 0, 4),
                          *turn = dt_name_value(b, one->form);
    const struct dt_carried carried = dt_carry(b, (struct dt_builts){is_tensor, &source});
    const struct dt_built *padding = dt_some_item(b, source->form);
    dt_open_region(b, "%sscf.for %s = %s to %s step %s%s {", carried.assignment, turn->name,
                   one->name, end->name, one->name, carried.iter_args);
    const struct dt_built *inside = is_tensor ? carried.inside.at[0] : source;
    const struct dt_built *old =
        dt_make(b, transfer.vector, "vector.transfer_read %s[%s], %s %s : %s, %s", inside->name,
                transfer.indices, padding->name, transfer.attributes, source->form->text,
                transfer.vector->text);
    if (dt_one_in(b, 3)) inside = write_to(b, dt_some(b, other.vector), inside, &other);
    inside = write_to(b, dt_changed_by(b, old, turn), inside, &transfer);
    dt_yield_these(b, "scf.yield", &(struct dt_builts){is_tensor, &inside});
    dt_close_region(b, "}");
    dt_admit_all(b, &carried.results);
}

struct row {
    const struct dt_built *memory;
    const struct dt_form *vector;
    const char *place;
};

static struct row some_row(struct dt_builder *b) {
    struct row row = {dt_some_shaped(b, DT_IR_MEMREF, 1, 4, DT_NOT_EMPTY)};
    const struct dt_form *form = row.memory->form;
    if (dt_read_form(b, form)->strides.at[form->shape.rank - 1] != 1)
        row.memory = dt_some_shaped(b, DT_IR_MEMREF, 1, 4, DT_NOT_EMPTY | DT_CONTIGUOUS);
    const struct dt_extents *shape = &row.memory->form->shape;
    const struct dt_extents lanes = {
        1, {dt_roll(b, 1, DT_MIN(dt_least_extent(shape, shape->rank - 1), 8))}};
    row.vector = dt_shaped_form(b, DT_IR_VECTOR, row.memory->form->element, &lanes);
    row.place = dt_phrase(b, "%s[%s]", row.memory->name, dt_some_place(b, shape, lanes.at[0]));
    return row;
}

static void load_or_store(struct dt_builder *b) {
    const struct row row = some_row(b);
    if (dt_one_in(b, 2))
        dt_make(b, row.vector, "vector.load %s : %s, %s", row.place, row.memory->form->text,
                row.vector->text);
    else
        dt_say(b, "vector.store %s, %s : %s, %s", dt_some(b, row.vector)->name, row.place,
               row.memory->form->text, row.vector->text);
}

/* The operands and types that follow the place. */
static const char *masked_operands(struct dt_builder *b, const struct row *row,
                                   const char *offsets_type) {
    const struct dt_built *mask = dt_some_mask(b, &row->vector->shape),
                          *vector = dt_some(b, row->vector);
    return dt_phrase(b, "%s, %s : %s, %s%s, %s", mask->name, vector->name, row->memory->form->text,
                     offsets_type, mask->form->text, row->vector->text);
}

static void masked(struct dt_builder *b) {
    const struct row row = some_row(b);
    const char *rest = masked_operands(b, &row, "");
    if (dt_one_in(b, 2))
        dt_make(b, row.vector, "vector.`maskedload|expandload` %s, %s into %s", row.place, rest,
                row.vector->text);
    else
        dt_say(b, "vector.`maskedstore|compressstore` %s, %s", row.place, rest);
}

static void gather_or_scatter(struct dt_builder *b) {
    const struct row row = some_row(b);
    const struct dt_form *form = dt_with_element(
        b, row.vector, dt_one_in(b, 2) ? (struct dt_type)DT_INT(32) : (struct dt_type)DT_INDEX);
    const int count = form->shape.at[0];
    const bool gathers = dt_one_in(b, 2);
    int order[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (!dt_one_in(b, 3)) dt_some_order(b, order, count);
    const struct dt_built *offsets = gathers && dt_one_in(b, 2)
                                         ? dt_some_within(b, form, 0, count - 1)
                                         : dt_make(b, form, "arith.constant dense<[%s]> : %s",
                                                   dt_int_list(b, order, count), form->text);
    const char *rest = masked_operands(b, &row, dt_phrase(b, "%s, ", form->text));
    if (gathers)
        dt_make(b, row.vector, "vector.gather %s[%s], %s into %s", row.place, offsets->name, rest,
                row.vector->text);
    else
        dt_say(b, "vector.scatter %s[%s], %s", row.place, offsets->name, rest);
}

static void load_as_one(struct dt_builder *b) {
    const struct dt_extents row = {1, {4}};
    const struct dt_built *memory =
        dt_new_input(b, dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &row));
    const struct dt_form *vector = dt_shaped_form(b, DT_IR_VECTOR, memory->form->element, &row);
    const char *local = dt_name_value(b, memory->form)->name,
               *whole = dt_name_value(b, vector)->name;
    dt_say(b, "%s = memref.alloca() {alignment = 32} : %s", local, memory->form->text);
    dt_say(b, "memref.copy %s, %s : %s to %s", memory->name, local, memory->form->text,
           memory->form->text);
    dt_say(b, "%s = vector.type_cast %s : %s to memref<%s>", whole, local, memory->form->text,
           vector->text);
    dt_make(b, vector, "memref.load %s[] : memref<%s>", whole, vector->text);
}

static const struct dt_step steps[] = {
    {"vector.transfer/memref", memref_transfers},
    {"vector.transfer/tensor", tensor_transfers},
    {"vector.update", update_in_loop},
    {"vector.load", load_or_store},
    {"vector.masked", masked},
    {"vector.gather", gather_or_scatter},
    {"vector.type_cast", load_as_one},
    {NULL},
};

#define ROWS "vector.load vector.masked vector.gather"
#define ON_MEMREFS \
    "vector.transfer/memref memref.subview vector.move/transpose vector.move/broadcast"

static const struct dt_recipe recipes[] = {
    {"canonicalize",
     "vector.transfer/tensor tensor.insert tensor.extract tensor.cast vector.move/extract",
     "vector.transfer/tensor", .weight = 2},
    {"canonicalize", ON_MEMREFS " memref.cast", ROWS " vector.transfer/memref", .weight = 2},
    {"convert-vector-to-scf`|{full-unroll}|{target-rank=0}`", ON_MEMREFS, "vector.transfer/memref",
     .weight = 3},
    {"convert-vector-to-llvm", ON_MEMREFS " vector.type", ROWS " vector.transfer/memref",
     .weight = 2},
    {DT_ON_FUNCTIONS("lower-vector-mask"), "vector.transfer", "vector.transfer", 19},
    {"loop-invariant-subset-hoisting", "vector.transfer/tensor", "vector.update", 19},
    {DT_SCRIPTED, ON_MEMREFS, "vector.transfer/memref", 19, 3,
     .patterns =
         "vector.`transfer_permutation_patterns|lower_transfer|rank_reducing_subview_patterns|"
         "lower_masked_transfers|cast_away_vector_leading_one_dim`"},
    {DT_SCRIPTED, "memref.subview", "vector.gather", 19, .patterns = "vector.lower_gather"},
    {DT_SCRIPTED, "vector.move/extract vector.move/broadcast vector.load", "vector.load", 22,
     .patterns = "vector.sink_mem_ops"},
    {DT_SCRIPTED, "memref.subview", "vector.update", 22,
     .script = "%new = transform.structured.hoist_redundant_vector_transfers %fn "
               "{verify_non_zero_trip} : (!op) -> !op"},
    {NULL},
};

const struct dt_theme dt_vector_memory_theme = {steps, recipes};
