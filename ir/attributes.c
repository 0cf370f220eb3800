#include "ir/attributes.h"

#include "ir/scan.h"

bool dt_ir_list(const char *text, struct dt_words *entries, struct dt_arena *arena) {
    *entries = (struct dt_words){0};
    if (!text || !*text || !strchr("[({", *text)) return false;
    do {
        text++;
        dt_scan_space(&text);
        const char *start = text;
        if (!dt_scan_until(&text, ",")) return false;
        if (text > start)
            *DT_APPEND(arena, entries->at, entries->count) =
                dt_arena_text(arena, start, (size_t)(text - start));
    } while (*text == ',');
    return *text != '\0';
}

const char *dt_ir_entry_named(const char *text, const char *name, struct dt_arena *arena) {
    struct dt_words entries;
    if (!dt_ir_list(text, &entries, arena)) return NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const char *at = entries.at[i];
        if (!dt_scan_take(&at, name)) continue;
        if (*at == '\0') return "unit";
        if (dt_scan_take(&at, "= ")) return at;
    }
    return NULL;
}

bool dt_ir_has_word(const char *text, const char *word) {
    const char *at = text ? strchr(text, '<') : NULL;
    while (at && (at = strstr(at + 1, word)))
        if (!dt_scan_is_word(at[-1]) && !dt_scan_is_word(at[strlen(word)])) return true;
    return false;
}

const void *dt_ir_op_read(const struct dt_ir_op *op, const char *name,
                          const void *(*read)(const char *text, struct dt_ir_module *module)) {
    for (size_t i = 0; i < op->attributes.count; i++) {
        struct dt_ir_attribute *attribute = &op->attributes.at[i];
        if (strcmp(attribute->name, name) != 0) continue;
        if (attribute->reader != read) attribute->read = read(attribute->text, op->module);
        attribute->reader = read;
        return attribute->read;
    }
    return NULL;
}

static bool read_maps(const char *text, struct dt_ir_affine_maps *maps, struct dt_arena *arena) {
    struct dt_words entries;
    if (!dt_ir_list(text, &entries, arena)) return false;
    *maps = (struct dt_ir_affine_maps){entries.count,
                                       DT_NEW(arena, struct dt_ir_affine_map, entries.count)};
    for (size_t i = 0; i < entries.count; i++)
        if (!dt_ir_affine_map(entries.at[i], &maps->at[i], arena)) return false;
    return true;
}

#define KEPT(function, tag, read_text)                                                  \
    static const void *read_##function(const char *text, struct dt_ir_module *module) { \
        struct tag *value = DT_NEW(module->arena, struct tag, 1);                       \
        return read_text(text, value, module->arena) ? value : NULL;                    \
    }                                                                                   \
    const struct tag *function(const struct dt_ir_op *op, const char *name) {           \
        return dt_ir_op_read(op, name, read_##function);                                \
    }

KEPT(dt_ir_op_ints, dt_ir_numbers, dt_ir_ints)
KEPT(dt_ir_op_constant, dt_ir_constant, dt_ir_constant)
KEPT(dt_ir_op_list, dt_words, dt_ir_list)
KEPT(dt_ir_op_map, dt_ir_affine_map, dt_ir_affine_map)
KEPT(dt_ir_op_maps, dt_ir_affine_maps, read_maps)
KEPT(dt_ir_op_set, dt_ir_affine_set, dt_ir_affine_set)

static const void *read_type(const char *text, struct dt_ir_module *module) {
    return dt_ir_module_type(module, text, strlen(text));
}

const struct dt_ir_type *dt_ir_op_type(const struct dt_ir_op *op, const char *name) {
    return dt_ir_op_read(op, name, read_type);
}

int64_t dt_ir_op_int(const struct dt_ir_op *op, const char *name, int64_t fallback) {
    dt_ir_int(dt_ir_attribute(op, name), &fallback);
    return fallback;
}

struct dt_ir_segment dt_ir_op_segment(const struct dt_ir_op *op, size_t group) {
    const struct dt_ir_numbers *sizes = dt_ir_op_ints(op, "operandSegmentSizes");
    if (!sizes) sizes = dt_ir_op_ints(op, "operand_segment_sizes"); /* MLIR 16 */
    struct dt_ir_segment segment = {0};
    if (!sizes || group >= sizes->count) return segment;
    for (size_t i = 0; i < group; i++)
        segment.first += (size_t)sizes->at[i];
    segment.count = DT_MIN((size_t)sizes->at[group], op->operands.count);
    return segment;
}
