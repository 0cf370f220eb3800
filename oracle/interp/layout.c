#include "oracle/interp/layout.h"

#include "oracle/interp/expression.h"

#include <string.h>

enum { STEPS_A_KEY = 8, POINTER_BITS = 64, FIRST_SIZE = 3 };

/* ---- Sizes ---- */

static int64_t capped(dt_wide number) {
    return (int64_t)DT_MIN(number, DT_MAX_NUMBER);
}

static int64_t power_of_two_bytes(dt_wide bits) {
    int64_t bytes = 1;
    while (8 * (dt_wide)bytes < bits && bytes < DT_MAX_NUMBER)
        bytes *= 2;
    return bytes;
}

static int64_t row_length(const struct dt_ir_type *vector) {
    return vector->shape.count > 0 ? vector->shape.at[vector->shape.count - 1] : 1;
}

/* A vector of higher rank is an array of its rows. */
static int64_t row_bytes(const struct dt_ir_type *vector) {
    return power_of_two_bytes((dt_wide)row_length(vector) * dt_ir_scalar_bits(vector));
}

int64_t dt_type_alignment_bytes(const struct dt_ir_type *type) {
    int64_t most = 1;
    switch (type->container) {
    case DT_IR_SCALAR: return power_of_two_bytes(type->element.bits);
    case DT_IR_VECTOR: return row_bytes(type);
    case DT_IR_ARRAY: return dt_type_alignment_bytes(type->item);
    case DT_IR_STRUCT:
        for (size_t i = 0; i < type->fields.count && !type->is_packed; i++) {
            const int64_t own = dt_type_alignment_bytes(type->fields.at[i]);
            most = DT_MAX(most, own);
        }
        return most;
    default: return POINTER_BITS / 8;
    }
}

int64_t dt_field_offset_bytes(const struct dt_ir_type *structure, size_t field) {
    dt_wide offset = 0;
    for (size_t i = 0;; i++) {
        const struct dt_ir_type *next =
            i < structure->fields.count ? structure->fields.at[i] : structure;
        const int64_t alignment = structure->is_packed ? 1 : dt_type_alignment_bytes(next);
        offset = (offset + alignment - 1) / alignment * alignment;
        if (i == field || next == structure) return capped(offset);
        offset += dt_type_bytes(next);
    }
}

int64_t dt_type_bytes(const struct dt_ir_type *type) {
    switch (type->container) {
    case DT_IR_SCALAR: return power_of_two_bytes(dt_ir_scalar_bits(type));
    case DT_IR_VECTOR:
        return capped((dt_wide)(dt_ints_product(&type->shape) / DT_MAX(row_length(type), 1)) *
                      row_bytes(type));
    case DT_IR_ARRAY: return capped((dt_wide)type->shape.at[0] * dt_type_bytes(type->item));
    case DT_IR_STRUCT: return dt_field_offset_bytes(type, type->fields.count);
    default: return capped((dt_wide)DT_MAX(dt_element_count(type), 1) * (POINTER_BITS / 8));
    }
}

/* ---- Whole values ---- */

void dt_recut(struct dt_thread *thread, const struct dt_element *from, size_t count,
              unsigned from_width, struct dt_element *to, unsigned to_width) {
    const size_t total = count * from_width;
    for (size_t low = 0; low < total; low += to_width, to++) {
        struct dt_element made = {0};
        bool has_value = false;
        for (size_t bit = low, end = DT_MIN(low + to_width, total), taken; bit < end;
             bit += taken) {
            const struct dt_element *part = &from[bit / from_width];
            taken = DT_MIN(from_width - bit % from_width, end - bit);
            made.bits |= dt_wrapped(part->bits >> bit % from_width, (unsigned)taken) << (bit - low);
            const bool is_unsure = part->slack > 0 || part->has_open_sign;
            made.mark = DT_MAX(made.mark, part->mark);
            if (is_unsure && made.mark == DT_EXACT) made.mark = DT_UNSPECIFIED;
            has_value |= part->mark != DT_POISON;
        }
        if (made.mark == DT_POISON && has_value && !thread->world->is_source)
            made.mark = DT_UNSPECIFIED;
        *to = made;
    }
}

static void move_element(struct dt_thread *thread, uint64_t address, unsigned width,
                         struct dt_element *element, bool stores) {
    if (stores)
        dt_store(thread, address, width, *element);
    else
        *element = dt_load(thread, address, width);
}

/* Eight lanes of any width fill whole bytes. */
static void move_row(struct dt_thread *thread, uint64_t address, size_t length, unsigned width,
                     struct dt_element *lanes, bool stores) {
    for (size_t i = 0; width % 8 == 0 && i < length; i++)
        move_element(thread, address + i * width / 8, width, &lanes[i], stores);
    for (size_t first = 0; width % 8 != 0 && first < length; first += 8) {
        struct dt_element bytes[128], group[8 + 8];
        const size_t count = DT_MIN(length - first, 8U), byte_count = (count * width + 7) / 8;
        if (stores) dt_recut(thread, lanes + first, count, width, bytes, 8);
        for (size_t i = 0; i < byte_count; i++)
            move_element(thread, address + first * width / 8 + i, 8, &bytes[i], stores);
        if (!stores) dt_recut(thread, bytes, byte_count, 8, group, width);
        for (size_t i = 0; !stores && i < count; i++)
            lanes[first + i] = group[i];
    }
}

static void move(struct dt_thread *thread, uint64_t address, const struct dt_ir_type *type,
                 struct dt_element *elements, bool stores) {
    const int64_t count = dt_element_count(type);
    if (count == DT_NONE || type->container == DT_IR_TENSOR || type->container >= DT_IR_OPAQUE)
        dt_stop(thread, DT_END_UNSUPPORTED, "%s in memory", type->text);
    if (type->container == DT_IR_SCALAR) {
        move_element(thread, address, dt_ir_scalar_bits(type), elements, stores);
    } else if (type->container == DT_IR_MEMREF) {
        move_row(thread, address, (size_t)count, POINTER_BITS, elements, stores);
    } else if (type->container == DT_IR_VECTOR) {
        for (int64_t first = 0; first < count; first += row_length(type)) {
            move_row(thread, address, (size_t)row_length(type), dt_ir_scalar_bits(type),
                     elements + first, stores);
            address += (uint64_t)row_bytes(type);
        }
    } else if (type->container == DT_IR_ARRAY) {
        const int64_t each = dt_element_count(type->item), bytes = dt_type_bytes(type->item);
        for (int64_t i = 0; i * each < count; i++)
            move(thread, address + (uint64_t)(i * bytes), type->item, elements + i * each, stores);
    } else {
        for (size_t i = 0; i < type->fields.count;
             elements += dt_element_count(type->fields.at[i++]))
            move(thread, address + (uint64_t)dt_field_offset_bytes(type, i), type->fields.at[i],
                 elements, stores);
    }
}

void dt_load_elements(struct dt_thread *thread, uint64_t address, const struct dt_ir_type *type,
                      struct dt_element *elements) {
    move(thread, address, type, elements, false);
}

void dt_store_elements(struct dt_thread *thread, uint64_t address, const struct dt_ir_type *type,
                       const struct dt_element *elements) {
    move(thread, address, type, (struct dt_element *)elements, true);
}

/* ---- Memrefs ---- */

/* The lowering never reads what the type says, so a descriptor may hold anything there. */
static int64_t descriptor_entry(struct dt_thread *thread, const struct dt_value *value,
                                size_t place, int64_t written) {
    return written != DT_NONE && !value->type->is_unranked
               ? written
               : dt_steer(thread, value->at[place], POINTER_BITS);
}

struct dt_memref dt_memref_of(struct dt_thread *thread, const struct dt_value *value) {
    const struct dt_ir_type *type = value->type;
    if (type->container != DT_IR_MEMREF) dt_not_modelled(thread, "an operand that is no memref");
    const size_t rank = (value->count - FIRST_SIZE) / 2;
    struct dt_memref memref = {(uint64_t)value->at[0].bits,
                               (uint64_t)dt_steer(thread, value->at[1], POINTER_BITS),
                               descriptor_entry(thread, value, 2, type->offset),
                               {rank},
                               {rank},
                               type->item};
    for (size_t d = 0; d < rank; d++) {
        memref.sizes.at[d] = descriptor_entry(thread, value, FIRST_SIZE + d, type->shape.at[d]);
        memref.strides.at[d] =
            descriptor_entry(thread, value, FIRST_SIZE + rank + d, type->strides.at[d]);
    }
    return memref;
}

static bool differs(int64_t written, int64_t actual) {
    return written != DT_NONE && written != actual;
}

/* A stride along one item or none leads nowhere, and nor does the offset of nothing. */
static void check_type(struct dt_thread *thread, const struct dt_ir_type *type,
                       const struct dt_memref *memref) {
    const size_t rank = memref->sizes.count;
    bool fits = rank == type->shape.count, is_empty = false;
    for (size_t d = 0; fits && d < rank; d++) {
        fits = !differs(type->shape.at[d], memref->sizes.at[d]) && memref->sizes.at[d] >= 0;
        is_empty |= memref->sizes.at[d] == 0;
    }
    struct dt_ints strides = type->strides;
    if (fits && !type->has_layout) fits = dt_ir_row_major(&memref->sizes, &strides);
    for (size_t d = 0; fits && !is_empty && d < rank; d++)
        fits = memref->sizes.at[d] == 1 || !differs(strides.at[d], memref->strides.at[d]);
    DT_UNDEFINED_IF(!fits || (!is_empty && differs(type->offset, memref->offset)), thread,
                    "the sizes, strides or offset at run time are not those of a %s", type->text);
}

void dt_set_memref(struct dt_thread *thread, struct dt_value *value, const struct dt_ir_type *type,
                   const struct dt_memref *memref) {
    const size_t rank = memref->sizes.count;
    if (!type->is_unranked && (thread->world->is_source || rank != type->shape.count))
        check_type(thread, type, memref);
    dt_define_row(thread, value, type, FIRST_SIZE + 2 * (int64_t)rank);
    value->at[0] = dt_exact(memref->allocated, POINTER_BITS);
    value->at[1] = dt_exact(memref->aligned, POINTER_BITS);
    value->at[2] = dt_exact(memref->offset, POINTER_BITS);
    for (size_t d = 0; d < rank; d++) {
        value->at[FIRST_SIZE + d] = dt_exact(memref->sizes.at[d], POINTER_BITS);
        value->at[FIRST_SIZE + rank + d] = dt_exact(memref->strides.at[d], POINTER_BITS);
    }
}

/* Any layout that gives each item a place of its own behaves as row-major does. */
static void check_layout_map(struct dt_thread *thread, const struct dt_ir_affine_map *map,
                             const struct dt_ints *sizes) {
    struct dt_table seen = {0};
    for (struct dt_place place = dt_first_place(sizes); !place.is_past; dt_next_place(&place)) {
        const char *key = "";
        for (size_t i = 0; i < map->results.count; i++) {
            const int64_t at =
                (int64_t)dt_expression_value(thread, map->results.at[i], place.index.at).bits;
            if (at < 0) dt_open_point(thread, "a layout gives a negative place");
            dt_spend(thread, STEPS_A_KEY * (int64_t)(i + 1));
            key = dt_arena_printf(thread->world->arena, "%s %" PRId64, key, at);
        }
        if (dt_table_find(&seen, key, strlen(key)))
            dt_open_point(thread, "a layout gives two items one place");
        dt_table_put(&seen, key, map, thread->world->arena);
    }
}

struct dt_memref dt_allocate_memref(struct dt_thread *thread, const struct dt_ir_type *type,
                                    const struct dt_ints *sizes, enum dt_buffer_kind kind) {
    struct dt_memref memref = {.sizes = *sizes, .item = type->item};
    for (size_t d = 0; d < sizes->count; d++)
        DT_UNDEFINED_IF(sizes->at[d] < 0, thread, "it allocates a negative size");
    if (!dt_ir_row_major(sizes, &memref.strides)) dt_stop(thread, DT_END_LIMIT, "too much memory");
    if (type->layout_map && thread->world->is_source)
        check_layout_map(thread, type->layout_map, sizes);
    memref.offset = type->offset != DT_NONE ? type->offset : 0;
    dt_wide lowest = DT_MIN(memref.offset, 0), end = (dt_wide)DT_MAX(memref.offset, 0) + 1;
    for (size_t d = 0; d < sizes->count; d++) {
        if (type->has_layout && type->strides.at[d] != DT_NONE)
            memref.strides.at[d] = type->strides.at[d];
        const dt_wide reach = (dt_wide)memref.strides.at[d] * DT_MAX(sizes->at[d] - 1, 0);
        *(reach < 0 ? &lowest : &end) += DT_MAX(DT_MIN(reach, DT_MAX_NUMBER), -DT_MAX_NUMBER);
    }
    const int64_t item_bytes = dt_type_bytes(type->item);
    const int64_t items = dt_ints_product(sizes) == 0 ? 0 : capped(end - lowest);
    memref.allocated = dt_allocate(thread, capped((dt_wide)items * item_bytes), kind)->address;
    memref.aligned = memref.allocated - (items > 0 ? (uint64_t)(lowest * item_bytes) : 0);
    return memref;
}

static _Noreturn void leave_bounds(struct dt_thread *thread, const struct dt_ints *shape,
                                   const int64_t *index) {
    size_t d = 0;
    while (index[d] >= 0 && index[d] < shape->at[d])
        d++;
    dt_stop(thread, DT_END_OUT_OF_BOUNDS,
            "index %" PRId64 " lies outside dimension %zu, of size %" PRId64, index[d], d,
            shape->at[d]);
}

uint64_t dt_memref_address(struct dt_thread *thread, const struct dt_memref *memref,
                           const int64_t *index) {
    uint64_t items = (uint64_t)memref->offset;
    for (size_t d = 0; d < memref->sizes.count; d++)
        items += (uint64_t)index[d] * (uint64_t)memref->strides.at[d];
    const uint64_t address = memref->aligned + items * (uint64_t)dt_type_bytes(memref->item);
    const struct dt_world *world = thread->world;
    const bool has_left = dt_buffer_near(world, address) != dt_buffer_near(world, memref->aligned);
    if ((world->is_source || has_left) && dt_number_in(&memref->sizes, index) == DT_NONE)
        leave_bounds(thread, &memref->sizes, index);
    if (has_left) dt_stop(thread, DT_END_OUT_OF_BOUNDS, "its view lies far outside its buffer");
    return address;
}

/* ---- Any of the three ---- */

struct dt_shaped dt_shaped_of(struct dt_thread *thread, const struct dt_value *value) {
    if (value->type->container != DT_IR_MEMREF)
        return (struct dt_shaped){*value->shape, value->type->item, value->at};
    const struct dt_memref memref = dt_memref_of(thread, value);
    return (struct dt_shaped){memref.sizes, memref.item, NULL, memref};
}

static void move_item(struct dt_thread *thread, const struct dt_shaped *shaped,
                      const int64_t *index, struct dt_element *element, bool stores) {
    dt_spend(thread, 1);
    if (!shaped->at) {
        if (shaped->item->container != DT_IR_SCALAR) dt_not_modelled(thread, "items of this type");
        move_element(thread, dt_memref_address(thread, &shaped->memref, index),
                     dt_ir_scalar_bits(shaped->item), element, stores);
        return;
    }
    const int64_t number = dt_number_in(&shaped->shape, index);
    if (number == DT_NONE) leave_bounds(thread, &shaped->shape, index);
    if (stores)
        shaped->at[number] = *element;
    else
        *element = shaped->at[number];
}

struct dt_element dt_read(struct dt_thread *thread, const struct dt_shaped *shaped,
                          const int64_t *index) {
    struct dt_element element;
    move_item(thread, shaped, index, &element, false);
    return element;
}

void dt_write(struct dt_thread *thread, const struct dt_shaped *shaped, const int64_t *index,
              struct dt_element element) {
    move_item(thread, shaped, index, &element, true);
}
