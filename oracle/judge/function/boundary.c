#include "oracle/judge/function/boundary.h"

#include <string.h>

enum { POINTER_BITS = 64, FIRST_SIZE = 3, MAX_OBSERVED_ELEMENTS = 1 << 22 };

static const struct dt_ir_type byte = {"i8", DT_IR_SCALAR, &byte, DT_INT(8)};

void dt_lose_signature(struct dt_thread *thread) {
    thread->op = NULL;
    dt_stop(thread, DT_END_UNSUPPORTED, "a changed function type");
}

static bool is_pointer(const struct dt_ir_type *type) {
    return type->container == DT_IR_SCALAR && type->scalar == DT_IR_POINTER;
}

static bool is_array_like(const struct dt_ir_type *type) {
    return type->container == DT_IR_TENSOR || type->container == DT_IR_MEMREF;
}

/* ---- Ports ---- */

static size_t spread_count(const struct dt_datum *datum) {
    if (!is_array_like(datum->type)) return 1;
    return datum->type->is_unranked ? 2 : FIRST_SIZE + 2 * datum->type->shape.count;
}

static void take_apart(struct dt_thread *thread, struct dt_ports *ports) {
    const struct dt_ir_type *whole = ports->types[0];
    struct dt_value *value = ports->at[0];
    struct dt_element *next = (value->type ? value : dt_define(thread, value, whole, NULL))->at;
    struct dt_value *fields =
        dt_run_memory(thread, (int64_t)(whole->fields.count * sizeof *fields));
    ports->count = whole->fields.count;
    for (size_t i = 0; i < ports->count; next += fields[i++].count) {
        const struct dt_ir_type *type = ports->types[i] = whole->fields.at[i];
        const uint32_t count = (uint32_t)dt_element_count(type);
        fields[i] = (struct dt_value){type, &type->shape, next, count, count};
        ports->at[i] = &fields[i];
    }
}

struct dt_ports dt_ports_of(struct dt_thread *thread, const struct dt_ir_value *slots,
                            struct dt_value *const *defined, size_t count, struct dt_data data) {
    const int64_t bytes = (int64_t)(DT_MAX(count, data.count) * sizeof(void *));
    struct dt_ports ports = {count};
    ports.at = dt_run_memory(thread, bytes);
    ports.types = dt_run_memory(thread, bytes);
    for (size_t i = 0; i < count; i++) {
        ports.at[i] = slots ? dt_slot(thread, &slots[i]) : defined[i];
        ports.types[i] = slots ? slots[i].type : defined[i]->type;
    }
    if (count == 1 && data.count > 1 && ports.types[0]->fields.count == data.count)
        take_apart(thread, &ports);
    size_t spread = 0;
    for (size_t i = 0; i < data.count; i++)
        spread += spread_count(&data.at[i]);
    ports.spreads_descriptors = ports.count >= spread && spread > data.count;
    return ports;
}

static const struct dt_ir_type *next_type(struct dt_thread *thread, const struct dt_ports *ports) {
    if (ports->next == ports->count) dt_lose_signature(thread);
    const struct dt_ir_type *type = ports->types[ports->next];
    if (type->container == DT_IR_UNREAD) dt_stop(thread, DT_END_UNSUPPORTED, "%s", type->text);
    return type;
}

/* ---- Values ---- */

static bool is_index(const struct dt_ir_type *leaf) {
    return leaf->element.format == DT_FORMAT_INDEX;
}

static void convert(struct dt_thread *thread, const struct dt_element *from, size_t from_count,
                    const struct dt_ir_type *from_type, struct dt_element *to, size_t to_count,
                    const struct dt_ir_type *to_type) {
    const struct dt_ir_type *from_leaf = dt_leaf_type(from_type, 0),
                            *to_leaf = dt_leaf_type(to_type, 0);
    const unsigned from_bits = dt_leaf_bits(from_leaf), to_bits = dt_leaf_bits(to_leaf);
    if (from_leaf->scalar == DT_IR_POINTER || to_leaf->scalar == DT_IR_POINTER)
        dt_stop(thread, DT_END_UNSUPPORTED, "a pointer inside a value that is compared");
    if (from_count == to_count && from_bits == to_bits) {
        memcpy(to, from, to_count * sizeof *to);
    } else if (from_count == to_count && (is_index(from_leaf) || is_index(to_leaf))) {
        for (size_t i = 0; i < to_count; i++) {
            to[i] = from[i];
            to[i].bits = dt_wrapped((dt_uwide)dt_signed(from[i].bits, from_bits), to_bits);
        }
    } else if (from_count * from_bits == to_count * to_bits) {
        dt_recut(thread, from, from_count, from_bits, to, to_bits);
    } else {
        dt_lose_signature(thread);
    }
}

/* ---- Memory ---- */

static void move_packed(struct dt_thread *thread, const struct dt_lodging *lodging,
                        const struct dt_datum *datum, bool stores) {
    const unsigned width = lodging->packed_bits;
    const size_t byte_count = (datum->count * width + 7) / 8;
    struct dt_element *bytes = dt_run_memory(thread, (int64_t)(byte_count * sizeof *bytes));
    struct dt_element *lanes = dt_run_memory(thread, (int64_t)((datum->count + 8) * sizeof *lanes));
    if (stores) dt_recut(thread, datum->at, datum->count, width, bytes, 8);
    for (size_t i = 0; i < byte_count; i++) {
        if (stores) dt_store(thread, lodging->memref.aligned + i, 8, bytes[i]);
        bytes[i] = dt_load(thread, lodging->memref.aligned + i, 8);
    }
    if (stores) return;
    dt_recut(thread, bytes, byte_count, 8, lanes, width);
    memcpy(datum->at, lanes, datum->count * sizeof *lanes);
}

static void move(struct dt_thread *thread, const struct dt_lodging *lodging,
                 const struct dt_datum *datum, bool stores) {
    const struct dt_memref *memref = &lodging->memref;
    const struct dt_ir_type *item = memref->item;
    if (item->container > DT_IR_VECTOR || item->scalar == DT_IR_POINTER)
        dt_stop(thread, DT_END_UNSUPPORTED, "%s in memory that is compared", item->text);
    if (lodging->packed_bits > 0) {
        move_packed(thread, lodging, datum, stores);
        return;
    }
    const size_t each = (size_t)dt_element_count(item);
    for (struct dt_place at = dt_first_place(&memref->sizes); !at.is_past; dt_next_place(&at)) {
        const uint64_t address = dt_memref_address(thread, memref, at.index.at);
        if (stores)
            dt_store_elements(thread, address, item, datum->at + at.number * each);
        else
            dt_load_elements(thread, address, item, datum->at + at.number * each);
    }
}

void dt_write_lodging(struct dt_thread *thread, const struct dt_lodging *lodging,
                      const struct dt_datum *datum) {
    dt_spend(thread, (int64_t)datum->count);
    move(thread, lodging, datum, true);
}

static struct dt_datum empty_datum(struct dt_thread *thread, const struct dt_ir_type *type,
                                   const struct dt_ints *shape) {
    for (size_t d = 0; d < shape->count; d++)
        DT_UNDEFINED_IF(shape->at[d] < 0, thread, "a size is negative");
    const int64_t count = dt_datum_count(type, shape);
    if (count > MAX_OBSERVED_ELEMENTS) dt_stop(thread, DT_END_LIMIT, "too large a value");
    dt_spend(thread, count);
    return (struct dt_datum){type, *shape, .count = (size_t)count,
                             .at =
                                 dt_run_memory(thread, count * (int64_t)sizeof(struct dt_element))};
}

struct dt_datum dt_read_lodging(struct dt_thread *thread, const struct dt_lodging *lodging,
                                const struct dt_ir_type *type) {
    const struct dt_datum datum =
        empty_datum(thread, type, is_pointer(type) ? &type->shape : &lodging->memref.sizes);
    move(thread, lodging, &datum, false);
    return datum;
}

/* Whether a memref of `type` holds the datum's narrow elements packed into its own wider ones. */
static bool packs(const struct dt_ir_type *own, const struct dt_ir_type *type) {
    return type->container == DT_IR_MEMREF && own->element.bits < type->element.bits &&
           type->shape.count <= 1 && own->item->container == DT_IR_SCALAR;
}

static bool is_dense(const struct dt_datum *datum) {
    struct dt_ints strides;
    dt_ir_row_major(&datum->shape, &strides);
    return datum->strides.count == 0 ||
           (datum->offset == 0 && dt_same_ints(&strides, &datum->strides));
}

static struct dt_lodging give_packed(struct dt_thread *thread, struct dt_value *value,
                                     const struct dt_ir_type *type, const struct dt_datum *datum) {
    const unsigned width = datum->type->element.bits;
    if (!is_dense(datum)) dt_stop(thread, DT_END_OPEN, "narrow elements are packed with gaps");
    const int64_t words =
        ((int64_t)datum->count * width + type->element.bits - 1) / type->element.bits;
    struct dt_memref memref = dt_allocate_memref(
        thread, type, &(struct dt_ints){type->shape.count, {words}}, DT_BUFFER_GIVEN);
    dt_set_memref(thread, value, type, &memref);
    memref.sizes = datum->shape;
    return (struct dt_lodging){memref, width};
}

/* A memref keeps its layout. A tensor takes that of what it became. */
static struct dt_memref allocate_for(struct dt_thread *thread, const struct dt_datum *datum,
                                     const struct dt_ir_type *port) {
    struct dt_ir_type layout = port->container == DT_IR_MEMREF ? *port : (struct dt_ir_type){0};
    if (is_pointer(datum->type))
        return dt_allocate_memref(thread, &byte, &(struct dt_ints){1, {DT_POINTEE_BYTES}},
                                  DT_BUFFER_GIVEN);
    if (datum->strides.count > 0 || datum->offset != 0)
        layout = (struct dt_ir_type){
            .strides = datum->strides, .offset = datum->offset, .has_layout = true};
    layout.item = datum->type->item;
    return dt_allocate_memref(thread, &layout, &datum->shape, DT_BUFFER_GIVEN);
}

static void give_fields(struct dt_thread *thread, struct dt_ports *ports,
                        const struct dt_element *fields, size_t count) {
    for (size_t given = 0; given < count; ports->next++) {
        struct dt_value *value =
            dt_define(thread, ports->at[ports->next], next_type(thread, ports), NULL);
        if (value->count > count - given) dt_lose_signature(thread);
        for (size_t i = 0; i < value->count; i++)
            value->at[i] =
                dt_exact((dt_wide)fields[given++].bits, dt_leaf_type(value->type, i)->element.bits);
    }
}

static void give_descriptor(struct dt_thread *thread, struct dt_ports *ports,
                            const struct dt_memref *memref, const struct dt_ir_type *own) {
    struct dt_value descriptor = {0};
    dt_set_memref(thread, &descriptor, &(struct dt_ir_type){.is_unranked = true}, memref);
    if (is_pointer(next_type(thread, ports)) && (!ports->spreads_descriptors || is_pointer(own))) {
        give_fields(thread, ports, &descriptor.at[1], 1);
    } else if (own->is_unranked) {
        const uint64_t address =
            dt_allocate(thread, 8 * (int64_t)descriptor.count, DT_BUFFER_GIVEN)->address;
        for (uint64_t i = 0; i < descriptor.count; i++)
            dt_store(thread, address + 8 * i, POINTER_BITS, descriptor.at[i]);
        give_fields(thread, ports, (struct dt_element[]){{memref->sizes.count}, {address}}, 2);
    } else {
        give_fields(thread, ports, descriptor.at, descriptor.count);
    }
}

static void check_items(struct dt_thread *thread, const struct dt_ir_type *own,
                        const struct dt_ir_type *type) {
    if (dt_type_bytes(own->item) != dt_type_bytes(type->item) ||
        own->shape.count != type->shape.count || !own->layout_map != !type->layout_map)
        dt_lose_signature(thread);
}

struct dt_lodging dt_give(struct dt_thread *thread, struct dt_ports *ports,
                          const struct dt_datum *datum) {
    const struct dt_ir_type *type = next_type(thread, ports), *own = datum->type;
    struct dt_value *value = ports->at[ports->next];
    struct dt_lodging lodging = {0};
    if (!is_pointer(own) && (!is_array_like(own) || type->container == DT_IR_TENSOR)) {
        if (type->container == DT_IR_MEMREF ||
            (type->container == DT_IR_TENSOR && !type->is_unranked &&
             type->shape.count != datum->shape.count))
            dt_lose_signature(thread);
        dt_define(thread, value, type, &datum->shape);
        convert(thread, datum->at, datum->count, own, value->at, value->count, type);
        ports->next++;
        return lodging;
    }
    if (packs(own, type)) {
        lodging = give_packed(thread, value, type, datum);
    } else {
        lodging.memref = allocate_for(thread, datum, type);
        if (type->container == DT_IR_MEMREF) {
            check_items(thread, own, type);
            dt_set_memref(thread, value, type, &lodging.memref);
        } else {
            give_descriptor(thread, ports, &lodging.memref, own);
        }
    }
    ports->next += type->container == DT_IR_MEMREF;
    dt_write_lodging(thread, &lodging, datum);
    return lodging;
}

static void take_fields(struct dt_thread *thread, struct dt_ports *ports, int64_t *fields,
                        size_t count) {
    for (size_t taken = 0; taken < count; ports->next++) {
        const struct dt_ir_type *type = next_type(thread, ports);
        const struct dt_value *value = ports->at[ports->next];
        if (value->count > count - taken) dt_lose_signature(thread);
        for (size_t i = 0; i < value->count; i++)
            fields[taken++] = (int64_t)dt_signed(value->at[i].bits,
                                                 DT_MAX(dt_leaf_type(type, i)->element.bits, 1U));
    }
}

/* As the lowering does, it believes the type before the descriptor. */
static struct dt_memref take_descriptor(struct dt_thread *thread, struct dt_ports *ports,
                                        const struct dt_ir_type *own) {
    int64_t fields[FIRST_SIZE + 2 * DT_MAX_RANK] = {0};
    size_t rank = own->shape.count;
    struct dt_memref memref = {.sizes = own->shape, .strides = own->strides, .item = own->item};
    if (own->container == DT_IR_TENSOR) dt_ir_row_major(&own->shape, &memref.strides);
    if (is_pointer(next_type(thread, ports)) && (!ports->spreads_descriptors || is_pointer(own))) {
        take_fields(thread, ports, fields, 1);
        if (is_pointer(own))
            memref = (struct dt_memref){
                .sizes = {1, {DT_POINTEE_BYTES}}, .strides = {1, {1}}, .item = &byte};
        memref.aligned = (uint64_t)fields[0];
        memref.offset = own->offset;
        return memref;
    }
    if (own->is_unranked) {
        take_fields(thread, ports, fields, 2);
        const uint64_t address = (uint64_t)fields[1];
        rank = (size_t)fields[0];
        DT_UNDEFINED_IF(rank > DT_MAX_RANK, thread, "a descriptor has no sound rank");
        for (size_t i = 0; i < FIRST_SIZE + 2 * rank; i++)
            fields[i] = (int64_t)dt_load(thread, address + 8 * i, POINTER_BITS).bits;
    } else {
        take_fields(thread, ports, fields, FIRST_SIZE + 2 * rank);
    }
    const bool is_written = own->container == DT_IR_MEMREF && !own->is_unranked;
    memref.aligned = (uint64_t)fields[1];
    memref.offset = is_written && own->offset != DT_NONE ? own->offset : fields[2];
    memref.sizes.count = memref.strides.count = rank;
    for (size_t d = 0; d < rank; d++) {
        if (!is_written || own->shape.at[d] == DT_NONE) memref.sizes.at[d] = fields[FIRST_SIZE + d];
        if (!is_written || own->strides.at[d] == DT_NONE)
            memref.strides.at[d] = fields[FIRST_SIZE + rank + d];
    }
    return memref;
}

struct dt_datum dt_take(struct dt_thread *thread, struct dt_ports *ports,
                        const struct dt_ir_type *own, const struct dt_datum *like,
                        struct dt_lodging *lodging) {
    const struct dt_ir_type *type = next_type(thread, ports);
    const struct dt_value *value = ports->at[ports->next];
    *lodging = (struct dt_lodging){0};
    if (is_pointer(own)) dt_stop(thread, DT_END_UNSUPPORTED, "a pointer that is compared");
    if (!is_array_like(own) || type->container == DT_IR_TENSOR) {
        if (type->container == DT_IR_MEMREF) dt_lose_signature(thread);
        const bool has_shape =
            is_array_like(own) &&
            (!like || value->shape->count == like->shape.count || own->is_unranked);
        const struct dt_datum datum = empty_datum(thread, own,
                                                  has_shape ? value->shape
                                                  : like    ? &like->shape
                                                            : &own->shape);
        convert(thread, value->at, value->count, type, datum.at, datum.count, own);
        ports->next++;
        return datum;
    }
    if (type->container != DT_IR_MEMREF) {
        lodging->memref = take_descriptor(thread, ports, own);
    } else if (like && packs(own, type)) {
        *lodging = (struct dt_lodging){dt_memref_of(thread, value), own->element.bits};
        if (own->has_layout) dt_stop(thread, DT_END_OPEN, "narrow elements are packed with gaps");
        lodging->memref.sizes = like->shape;
    } else {
        check_items(thread, own, type);
        lodging->memref = dt_memref_of(thread, value);
        lodging->memref.item = own->item;
    }
    ports->next += type->container == DT_IR_MEMREF;
    return dt_read_lodging(thread, lodging, own);
}
