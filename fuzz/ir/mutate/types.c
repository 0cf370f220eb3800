/* One element type, or one extent, changes wherever it stands, so that types still fit together. */
#include "fuzz/ir/mutate/mutation.h"
#include "ir/scan.h"

struct change {
    const char *from, *to;
    /* Whether the text at `at` is the thing itself, and no part of another word. */
    bool (*stands_at)(const char *text, const char *at, const char *end);
};

static bool is_element_at(const char *text, const char *at, const char *end) {
    return !dt_scan_is_word(*end) && (at == text || at[-1] == 'x' || !dt_scan_is_word(at[-1]));
}

static bool is_extent_at(const char *text, const char *at, const char *end) {
    if (at > text && at[-1] == '[') return dt_starts_with(end, "]x");
    return at > text && (at[-1] == '<' || at[-1] == 'x') && *end == 'x';
}

static bool is_number_at(const char *text, const char *at, const char *end) {
    return !dt_scan_is_word(*end) && (at == text || (!dt_scan_is_word(at[-1]) && at[-1] != '-'));
}

/* `text` itself if nothing changes. */
static const char *changed(struct dt_mutator *m, const char *text, const struct change *change) {
    const size_t length = strlen(change->from);
    for (const char *at = text; (at = strstr(at, change->from));) {
        const size_t offset = (size_t)(at - text);
        const bool is_it = change->stands_at(text, at, at + length);
        if (is_it) text = dt_spliced(m, text, at, length, change->to);
        at = text + offset + (is_it ? strlen(change->to) : 1);
    }
    return text;
}

static void change_attribute(struct dt_mutator *m, struct dt_ir_op *op, const char *name,
                             const struct change *change) {
    const char *text = dt_ir_attribute(op, name);
    if (text) dt_ir_set_attribute(op, name, changed(m, text, change));
}

static void change_values(struct dt_mutator *m, struct dt_ir_value *values, size_t count,
                          const struct change *change) {
    for (size_t i = 0; i < count; i++) {
        const char *text = changed(m, values[i].type->text, change);
        values[i].type = dt_ir_module_type(m->module, text, strlen(text));
    }
}

static void change_types(struct dt_mutator *m, struct dt_ir_op *op, const struct change *change) {
    const struct dt_ir_type *old = dt_is_constant(op) ? op->results.at[0].type : NULL;
    change_values(m, op->results.at, op->results.count, change);
    for (size_t r = 0; r < op->regions.count; r++)
        for (size_t b = 0; b < op->regions.at[r].blocks.count; b++) {
            struct dt_ir_block *block = &op->regions.at[r].blocks.at[b];
            change_values(m, block->arguments.at, block->arguments.count, change);
        }
    change_attribute(m, op, "function_type", change);
    const char *name = dt_ir_attribute(op, "values") ? "values" : "value";
    const struct dt_words literals = dt_literals_of(dt_ir_attribute(op, name), m->arena);
    if (old && old != op->results.at[0].type && literals.count > 0)
        dt_ir_set_attribute(op, name, dt_constant_text(m, op->results.at[0].type, literals));
}

static bool touches(struct dt_mutator *m, const struct dt_ir_op *op, const struct change *change) {
    for (size_t i = 0; i < op->operands.count + op->results.count; i++) {
        const char *text = i < op->operands.count
                               ? op->operands.at[i]->type->text
                               : op->results.at[i - op->operands.count].type->text;
        if (changed(m, text, change) != text) return true;
    }
    return false;
}

/* Whether an operation with one of these in its name has a type that would change. */
static bool reaches(struct dt_mutator *m, const char *names, const struct change *change) {
    for (size_t i = 0; i < m->payload.count; i++)
        if (dt_holds_any(m->payload.at[i]->name, names) && touches(m, m->payload.at[i], change))
            return true;
    return false;
}

static const struct dt_ir_type *some_type(struct dt_mutator *m, const struct dt_ir_op *op) {
    const size_t count = op->operands.count + op->results.count;
    if (count == 0) return NULL;
    const size_t i = dt_draw(m->choices, count);
    return i < op->operands.count ? op->operands.at[i]->type
                                  : op->results.at[i - op->operands.count].type;
}

/* ---- Elements ---- */

/* A cast that widens must still widen. */
static bool keeps_casts(const struct dt_mutator *m, const char *from, unsigned bits) {
    for (size_t i = 0; i < m->payload.count; i++) {
        const struct dt_ir_op *op = m->payload.at[i];
        if (!dt_holds_any(op->name, ".extf .extsi .extui .truncf .trunci") ||
            op->operands.count != 1 || op->results.count != 1)
            continue;
        const struct dt_ir_type *in = op->operands.at[0]->type, *out = op->results.at[0].type;
        const unsigned before = strcmp(in->item->text, from) == 0 ? bits : in->element.bits;
        const unsigned after = strcmp(out->item->text, from) == 0 ? bits : out->element.bits;
        if (strstr(op->name, ".ext") ? after <= before : after >= before) return false;
    }
    return true;
}

bool dt_mutate_element(struct dt_mutator *m, struct dt_ir_op *op) {
    static const char *const integers[] = {"i8", "i16", "i32", "i64"};
    static const char *const floats[] = {"f16", "bf16", "f32", "f64"};
    const struct dt_ir_type *type = some_type(m, op);
    if (!type || type->container > DT_IR_MEMREF || type->scalar != DT_IR_NUMBER ||
        type->sign != DT_IR_SIGNLESS || type->element.bits <= 1)
        return false;
    const struct change change = {type->item->text,
                                  dt_ir_holds_floats(type) ? DT_PICK(m->choices, floats)
                                                           : DT_PICK(m->choices, integers),
                                  is_element_at};
    const char *rigid =
        type->element.format == DT_FORMAT_INDEX
            ? "affine. index memref. tensor. vector. linalg. bufferization. gpu. forall parallel"
            : "bitcast llvm. tosa. global complex. memref.view cf.switch tt.make_ tt.get_ tt.dot "
              "tt.extern tt.fp_ tt.mulhi tt.precise tt.atomic ttg. amdg";
    const unsigned bits = dt_ir_module_type(m->module, change.to, strlen(change.to))->element.bits;
    if (strcmp(change.from, change.to) == 0 || reaches(m, rigid, &change) ||
        !keeps_casts(m, change.from, bits))
        return false;
    for (size_t i = 0; i < m->payload.count; i++)
        change_types(m, m->payload.at[i], &change);
    return true;
}

/* ---- Extents ---- */

/* Bounds and sizes that were the extent follow it. */
static void follow_extent(struct dt_mutator *m, struct dt_ir_op *op, struct change change) {
    static const char *const names[] = {"static_sizes",   "static_output_shape", "sizes",
                                        "mask_dim_sizes", "staticUpperBound",    "upperBoundMap",
                                        "upper_bound",    "upperBoundsMap",      "end"};
    change.stands_at = is_number_at;
    for (size_t i = 0; i < DT_COUNT(names); i++)
        change_attribute(m, op, names[i], &change);
    if (dt_is_constant(op) && !dt_ir_holds_floats(op->results.at[0].type) &&
        op->results.at[0].type->container == DT_IR_SCALAR &&
        (m->is_kernel || op->results.at[0].type->element.format == DT_FORMAT_INDEX))
        change_attribute(m, op, "value", &change);
}

/* An extent can be left to run time if only arguments bring it in. */
static bool can_be_dynamic(struct dt_mutator *m, const struct change *change) {
    for (size_t i = 0; i < m->payload.count; i++) {
        const struct dt_ir_op *op = m->payload.at[i];
        if (touches(m, op, change) &&
            !dt_holds_any(op->name, "linalg. scf. func. memref.load memref.store affine.load "
                                    "affine.store .dim memref.copy"))
            return false;
        if (dt_ir_attribute(op, "function_type") &&
            strstr(dt_ir_attribute(op, "function_type"), "vector<"))
            return false;
    }
    return !m->is_kernel;
}

static int64_t other_extent(struct dt_mutator *m, int64_t old) {
    static const int64_t small[] = {1, 2, 3, 4, 5, 7, 8};
    if (m->is_kernel) return dt_chance(m->choices, 1, 2) && old < 1024 ? old * 2 : old / 2;
    return old > 16 || dt_chance(m->choices, 1, 2) ? DT_PICK(m->choices, small)
                                                   : dt_number_near(m, old);
}

bool dt_mutate_extent(struct dt_mutator *m, struct dt_ir_op *op) {
    /* These work one extent out of others, or hold them in a layout or a list. */
    static const char rigid[] = "_shape shape_cast reshape bitcast pack pad concat conv pool view "
                                "reinterpret shuffle leave _elements global tosa. ttg. tt.dot "
                                "tt.join tt.split tt.cat descriptor";
    const struct dt_ir_type *type = some_type(m, op);
    if (!type || type->shape.count == 0) return false;
    const int64_t old = type->shape.at[dt_draw(m->choices, type->shape.count)];
    const int64_t extent = old > 1 ? other_extent(m, old) : 0;
    if (extent < 1 + m->is_kernel || extent == old) return false;
    struct change change = {dt_arena_printf(m->arena, "%" PRId64, old),
                            dt_arena_printf(m->arena, "%" PRId64, extent), is_extent_at};
    if (!touches(m, op, &change) || reaches(m, rigid, &change)) return false;
    const bool is_dynamic = dt_chance(m->choices, 1, 4) && can_be_dynamic(m, &change);
    if (is_dynamic) change.to = "?";
    for (size_t i = 0; i < m->payload.count; i++) {
        change_types(m, m->payload.at[i], &change);
        if (!is_dynamic) follow_extent(m, m->payload.at[i], change);
    }
    return true;
}
