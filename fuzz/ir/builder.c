/* The builder's text, types and scopes. */
#include "fuzz/ir/builder.h"

#include <stdlib.h>
#include <string.h>

void dt_builder_begin(struct dt_builder *b) {
    dt_draft_open(&b->body);
    if (b->operations == NULL) b->operations = "arith.";
    if (b->element_count == 0) b->elements[b->element_count++] = (struct dt_type)DT_INT(32);
}

const char *dt_builder_end(struct dt_builder *b) {
    return dt_draft_close(&b->body, b->arena);
}

/* Keeps one of the alternatives between each pair of backticks. */
static char *choose_in(struct dt_builder *b, char *text) {
    for (char *open = text; (open = strchr(open, '`')) != NULL;) {
        const char *close = strchr(open + 1, '`'), *kept = open + 1;
        uint64_t count = 1;
        for (const char *at = kept; at < close; at++)
            count += *at == '|';
        for (uint64_t skipped = dt_draw(b->choices, count); skipped > 0; skipped--)
            kept = strchr(kept, '|') + 1;
        const size_t length = strcspn(kept, "|`");
        memmove(open, kept, length);
        memmove(open + length, close + 1, strlen(close + 1) + 1);
    }
    return text;
}

#define FORMATTED(text, b, format)                                                          \
    va_list arguments;                                                                      \
    va_start(arguments, format);                                                            \
    const char *const text = choose_in(b, dt_arena_vprintf((b)->arena, format, arguments)); \
    va_end(arguments)

const char *dt_phrase(struct dt_builder *b, const char *format, ...) {
    FORMATTED(text, b, format);
    return text;
}

const char *dt_and(struct dt_builder *b, const char *list, const char *format, ...) {
    FORMATTED(entry, b, format);
    return *list ? dt_arena_printf(b->arena, "%s, %s", list, entry) : entry;
}

const char *dt_int_list(struct dt_builder *b, const int *numbers, int count) {
    const char *list = "";
    for (int i = 0; i < count; i++)
        list = dt_and(b, list, "%d", numbers[i]);
    return list;
}

/* A value that is not yet in scope is being defined, not used; dt_admit clears its mark. */
static void write_line(struct dt_builder *b, const char *result, const char *text) {
    for (const char *at = text; (at = strstr(at, "%v")) != NULL; at++)
        b->named.at[strtoul(at + 2, NULL, 10)]->is_used = true;
    fprintf(b->body.out, "%*s%s%s%s\n", 2 * (int)b->depth + 2, "", result, *result ? " = " : "",
            text);
}

void dt_say(struct dt_builder *b, const char *format, ...) {
    FORMATTED(text, b, format);
    write_line(b, "", text);
}

void dt_open_region(struct dt_builder *b, const char *format, ...) {
    FORMATTED(text, b, format);
    write_line(b, "", text);
    b->pool_counts[b->depth++] = b->pool_count;
}

void dt_close_region(struct dt_builder *b, const char *format, ...) {
    FORMATTED(text, b, format);
    b->pool_count = b->pool_counts[--b->depth];
    write_line(b, "", text);
}

void dt_next_region(struct dt_builder *b, const char *format, ...) {
    FORMATTED(text, b, format);
    dt_close_region(b, "%s", text);
    b->depth++;
}

const struct dt_form *dt_form_of(struct dt_builder *b, struct dt_form form) {
    static const char *const containers[] = {
        [DT_IR_VECTOR] = "vector", [DT_IR_TENSOR] = "tensor", [DT_IR_MEMREF] = "memref"};
    if (form.item == NULL) form.item = dt_phrase(b, "%s", dt_type_name(form.element).text);
    form.text = form.item;
    if (form.container != DT_IR_SCALAR) {
        const char *extents = "";
        for (int d = 0; d < form.shape.rank; d++)
            extents = form.shape.sizes[d] ? dt_phrase(b, "%s?x", extents)
                                          : dt_phrase(b, "%s%dx", extents, form.shape.at[d]);
        form.text = dt_phrase(b, "%s<%s%s%s%s>", containers[form.container], extents, form.item,
                              form.rest ? ", " : "", form.rest ? form.rest : "");
    }
    return dt_arena_copy(b->arena, &form, sizeof form);
}

const struct dt_form *dt_scalar_form(struct dt_builder *b, struct dt_type element) {
    return dt_form_of(b, (struct dt_form){.element = element});
}

const struct dt_form *dt_complex_form(struct dt_builder *b, struct dt_type element) {
    const char *item = dt_phrase(b, "complex<%s>", dt_type_name(element).text);
    return dt_form_of(b, (struct dt_form){.element = element, .item = item});
}

const struct dt_form *dt_shaped_form(struct dt_builder *b, enum dt_ir_container container,
                                     struct dt_type element, const struct dt_extents *shape) {
    return dt_form_of(
        b, (struct dt_form){.container = container, .element = element, .shape = *shape});
}

const struct dt_form *dt_with_element(struct dt_builder *b, const struct dt_form *form,
                                      struct dt_type element) {
    struct dt_form changed = *form;
    changed.element = element;
    changed.item = NULL;
    return dt_form_of(b, changed);
}

const struct dt_form *dt_with_shape(struct dt_builder *b, const struct dt_form *form,
                                    const struct dt_extents *shape) {
    struct dt_form changed = *form;
    changed.shape = *shape;
    changed.rest = NULL;
    return dt_form_of(b, changed);
}

bool dt_same_form(const struct dt_form *a, const struct dt_form *b) {
    if (strcmp(a->text, b->text) != 0) return false;
    for (int d = 0; d < a->shape.rank; d++)
        if (a->shape.sizes[d] != b->shape.sizes[d]) return false;
    return true;
}

bool dt_is_static(const struct dt_extents *shape) {
    for (int d = 0; d < shape->rank; d++)
        if (shape->sizes[d]) return false;
    return true;
}

int dt_most_elements(const struct dt_extents *shape) {
    int count = 1;
    for (int d = 0; d < shape->rank; d++)
        count *= shape->at[d];
    return count;
}

struct dt_type dt_some_element(struct dt_builder *b) {
    return b->elements[dt_one_in(b, 2) ? dt_draw(b->choices, b->element_count) : 0];
}

struct dt_built *dt_name_value(struct dt_builder *b, const struct dt_form *form) {
    struct dt_built *value = DT_NEW(b->arena, struct dt_built, 1);
    value->name = dt_phrase(b, "%%v%zu", b->named.count);
    value->typed = dt_phrase(b, "%s : %s", value->name, form->text);
    value->form = form;
    value->high = INT64_MAX >> (64 - DT_MIN(form->element.bits, 64));
    value->low = -value->high - 1;
    *DT_APPEND(b->arena, b->named.at, b->named.count) = value;
    return value;
}

const struct dt_built *dt_admit(struct dt_builder *b, const struct dt_built *value) {
    b->named.at[strtoul(value->name + 2, NULL, 10)]->is_used = false;
    if (b->pool_count == b->pool_capacity) DT_APPEND(b->arena, b->pool, b->pool_capacity);
    return b->pool[b->pool_count++] = value;
}

struct dt_built *dt_make(struct dt_builder *b, const struct dt_form *form, const char *format,
                         ...) {
    FORMATTED(text, b, format);
    struct dt_built *value = dt_name_value(b, form);
    write_line(b, value->name, text);
    dt_admit(b, value);
    return value;
}

const struct dt_built *dt_known_within(struct dt_built *value, int64_t low, int64_t high) {
    value->low = low;
    value->high = high;
    return value;
}

void dt_add_built(struct dt_builder *b, struct dt_builts *list, const struct dt_built *value) {
    *DT_APPEND(b->arena, list->at, list->count) = value;
}

const char *dt_names_of(struct dt_builder *b, const struct dt_builts *list) {
    const char *names = "";
    for (size_t i = 0; i < list->count; i++)
        names = dt_and(b, names, "%s", list->at[i]->name);
    return names;
}

const char *dt_types_of(struct dt_builder *b, const struct dt_builts *list) {
    const char *types = "";
    for (size_t i = 0; i < list->count; i++)
        types = dt_and(b, types, "%s", list->at[i]->form->text);
    return types;
}

const struct dt_built *dt_find_built(struct dt_builder *b,
                                     bool (*fits)(const struct dt_built *value, const void *wish),
                                     const void *wish) {
    const struct dt_built *found = NULL;
    for (size_t i = b->pool_count; i-- > 0;) {
        if (!fits(b->pool[i], wish)) continue;
        found = b->pool[i];
        if (!dt_chance(b->choices, found->is_used ? 4 : 1, 6)) break;
    }
    return found;
}

static bool has_form(const struct dt_built *value, const void *form) {
    return dt_same_form(value->form, form);
}

const struct dt_built *dt_some(struct dt_builder *b, const struct dt_form *form) {
    const struct dt_built *found = dt_find_built(b, has_form, form);
    if (found && !dt_one_in(b, found->is_used ? 2 : 8)) return found;
    const bool may_be_constant = form->container != DT_IR_MEMREF && dt_is_static(&form->shape) &&
                                 form->item[0] != '!' && dt_most_elements(&form->shape) > 0;
    if (may_be_constant && dt_one_in(b, found ? 2 : 5)) return dt_some_constant(b, form);
    return b->input(b, form);
}
