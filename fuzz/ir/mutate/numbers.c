/* Numbers that attributes hold, and affine maps. */
#include "fuzz/ir/mutate/mutation.h"
#include "ir/scan.h"

#include <stdlib.h>

enum { MASK_SEGMENT = 3 }; /* of a transfer's operands */

/* A literal, with its sign, in an attribute's text. */
struct literal {
    const char *at;
    size_t length;
    int64_t value;
};

/* Digits in a name, as in d0 and i64, are none; nor is the mark of a dynamic entry. */
static bool some_literal(struct dt_mutator *m, const char *text, struct literal *literal) {
    size_t found = 0;
    for (const char *at = text; *at; at++) {
        const bool starts = dt_scan_is_digit(at[*at == '-']) &&
                            (at == text || (!dt_scan_is_word(at[-1]) && at[-1] != '-'));
        char *end = NULL;
        const int64_t value = starts ? strtoll(at, &end, 10) : DT_NONE;
        if (value != DT_NONE && dt_draw(m->choices, ++found) == 0)
            *literal = (struct literal){at, (size_t)(end - at), value};
    }
    return found > 0;
}

static bool put_number(struct dt_mutator *m, struct dt_ir_op *op, const char *name,
                       struct literal old, int64_t value) {
    dt_ir_set_attribute(op, name,
                        dt_spliced(m, dt_ir_attribute(op, name), old.at, old.length,
                                   dt_arena_printf(m->arena, "%" PRId64, value)));
    return value != old.value;
}

/* ---- Numbers ---- */

enum range {
    ANY,
    POSITIVE, /* a 0 there means "not this one", and stays */
    PLACE,    /* inside something whose size is not at hand, so from 0 to what is known to fit */
};

/* None of these has a part in a result's type. */
static const struct {
    const char *names, *attribute;
    enum range range;
} numbers[] = {
    {"affine.for", "step", POSITIVE},
    {"affine.parallel", "steps", POSITIVE},
    {"affine.", "static_basis", POSITIVE},
    {"scf.forall", "staticLowerBound", ANY},
    {"scf.forall", "staticUpperBound", ANY},
    {"scf.forall", "staticStep", POSITIVE},
    {"scf.index_switch", "cases", ANY},
    {"tensor.", "static_offsets", PLACE},
    {"tensor.", "static_strides", POSITIVE},
    {"vector.", "offsets", PLACE},
    {"vector.", "static_position", PLACE},
    {"vector.shuffle", "mask", PLACE},
    {"vector.constant_mask", "mask_dim_sizes", POSITIVE},
    {"tt.get_", "axis", PLACE},
    {"transform.structured.tile_using_for", "static_sizes", POSITIVE},
    {"transform.structured.fuse", "static_tile_sizes", POSITIVE},
    {"transform.structured.split", "static_chunk_sizes", POSITIVE},
    {"transform.structured.pack", "static_packed_sizes", POSITIVE},
    {"transform.structured.pad", "static_pad_to_multiple_of", POSITIVE},
    {"transform.loop.unroll", "factor", POSITIVE},
};

static bool shift_range(struct dt_mutator *m, struct dt_ir_op *op) {
    const int64_t start = dt_ir_op_int(op, "start", 0), end = dt_ir_op_int(op, "end", 0);
    const int64_t other = llabs(dt_number_near(m, end - start));
    dt_ir_set_attribute(op, "start", dt_arena_printf(m->arena, "%" PRId64 " : i32", other));
    dt_ir_set_attribute(op, "end",
                        dt_arena_printf(m->arena, "%" PRId64 " : i32", other + end - start));
    return other != start;
}

bool dt_mutate_number(struct dt_mutator *m, struct dt_ir_op *op) {
    if (dt_ir_is(op, "tt.make_range")) return shift_range(m, op);
    const size_t first = dt_draw(m->choices, DT_COUNT(numbers));
    for (size_t i = 0; i < DT_COUNT(numbers); i++) {
        const size_t row = (first + i) % DT_COUNT(numbers);
        const char *text = dt_ir_attribute(op, numbers[row].attribute);
        struct literal old = {0};
        if (!text || !dt_starts_with(op->name, numbers[row].names) || !some_literal(m, text, &old))
            continue;
        int64_t value = dt_number_near(m, old.value);
        if (numbers[row].range == POSITIVE) value = old.value > 0 ? DT_MAX(value, 1) : old.value;
        if (numbers[row].range == PLACE || dt_ir_is(op, "vector.constant_mask"))
            value = dt_between(m->choices, 0, DT_MAX(old.value, 1));
        return put_number(m, op, numbers[row].attribute, old, value);
    }
    return false;
}

/* ---- Maps ---- */

static bool follows(const char *text, const char *at, const char *word) {
    return (size_t)(at - text) >= strlen(word) && dt_starts_with(at - strlen(word), word);
}

static const char *with_other_operator(struct dt_mutator *m, const char *text, const char *body) {
    static const char *const pairs[][2] = {{" floordiv ", " ceildiv "},
                                           {" floordiv ", " mod "},
                                           {" ceildiv ", " floordiv "},
                                           {" mod ", " floordiv "},
                                           {" + ", " - "},
                                           {" - ", " + "},
                                           {" >= ", " == "},
                                           {" == ", " >= "}};
    const char *changed = NULL;
    size_t found = 0;
    for (size_t i = 0; i < DT_COUNT(pairs); i++)
        for (const char *at = body; (at = strstr(at, pairs[i][0])); at++)
            if (dt_draw(m->choices, ++found) == 0)
                changed = dt_spliced(m, text, at, strlen(pairs[i][0]), pairs[i][1]);
    return changed;
}

/* One dimension or symbol is shifted, scaled or divided. */
static const char *with_longer_term(struct dt_mutator *m, const char *text, const char *body) {
    static const char *const steps[] = {"+ 1",   "- 1", "+ 2", "* 2",       "* -1", "floordiv 2",
                                        "mod 2", "+ 1", "- 1", "ceildiv 3", "mod 3"};
    const char *changed = NULL;
    size_t found = 0;
    for (const char *at = body; (at = strpbrk(at, "ds")); at++) {
        const int length = 1 + (int)strspn(at + 1, "0123456789");
        if (length == 1 || dt_draw(m->choices, ++found) != 0) continue;
        changed = dt_spliced(
            m, text, at, (size_t)length,
            dt_arena_printf(m->arena, "(%.*s %s)", length, at, DT_PICK(m->choices, steps)));
    }
    return changed;
}

/* Bounds, subscripts and conditions of the affine dialect. */
bool dt_mutate_map(struct dt_mutator *m, struct dt_ir_op *op) {
    const struct dt_ir_attribute *chosen = NULL;
    for (size_t i = 0, found = 0; dt_starts_with(op->name, "affine.") && i < op->attributes.count;
         i++)
        if (dt_starts_with(op->attributes.at[i].text, "affine_") &&
            dt_draw(m->choices, ++found) == 0)
            chosen = &op->attributes.at[i];
    const char *text = chosen ? chosen->text : "", *body = strpbrk(text, "-:");
    if (!chosen || !body) return false;
    struct literal old = {0};
    const uint64_t way = dt_draw(m->choices, 4);
    const char *changed = way == 0   ? with_other_operator(m, text, body)
                          : way == 1 ? with_longer_term(m, text, body)
                                     : NULL;
    if (!changed && some_literal(m, body, &old) && !follows(text, old.at, "= ")) {
        const int64_t value = dt_number_near(m, old.value);
        const bool divides = follows(text, old.at, "div ") || follows(text, old.at, "mod ");
        return put_number(m, op, chosen->name, old, divides ? DT_MAX(value, 1) : value);
    }
    if (!changed) changed = with_longer_term(m, text, body);
    if (changed) dt_ir_set_attribute(op, chosen->name, changed);
    return changed != NULL;
}

/* Two results of a map change places, where the extents that they go with are alike. */
static const char *transposed(struct dt_mutator *m, const char *map, const struct dt_ints *shape) {
    const char *arrow = strstr(map, "-> ");
    struct dt_words results = {0};
    if (!arrow ||
        !dt_ir_list(dt_arena_text(m->arena, arrow + 3, strlen(arrow + 3) - 1), &results,
                    m->arena) ||
        results.count < 2 || (shape && shape->count != results.count))
        return NULL;
    const size_t a = dt_draw(m->choices, results.count);
    const size_t b = (a + 1 + dt_draw(m->choices, results.count - 1)) % results.count;
    if (shape && shape->at[a] != shape->at[b]) return NULL;
    const char *text = dt_arena_printf(m->arena, "%.*s(", (int)(arrow + 3 - map), map);
    for (size_t i = 0; i < results.count; i++)
        text = dt_arena_printf(m->arena, "%s%s%s", text,
                               results.at[i == a   ? b
                                          : i == b ? a
                                                   : i],
                               i + 1 < results.count ? ", " : ")>");
    return text;
}

bool dt_mutate_permutation(struct dt_mutator *m, struct dt_ir_op *op) {
    const bool is_listed = dt_ir_is(op, "linalg.generic") || dt_ir_is(op, "vector.contract");
    const char *name = is_listed ? "indexing_maps" : "permutation_map";
    const char *text = dt_ir_attribute(op, name), *map = text;
    const struct dt_ints *shape = NULL;
    if (!text || op->operands.count == 0) return false;
    if (is_listed) {
        const size_t operand = dt_draw(m->choices, op->operands.count);
        map = strstr(text, "affine_map<");
        for (size_t i = 0; map && i < operand; i++)
            map = strstr(map + 1, "affine_map<");
        shape = &op->operands.at[operand]->type->shape;
    } else if (dt_ir_op_segment(op, MASK_SEGMENT).count > 0) {
        return false; /* the mask's type follows the map */
    }
    const char *end = map ? strstr(map, ")>") : NULL;
    if (!end) return false;
    const size_t length = (size_t)(end + 2 - map);
    const char *other = transposed(m, dt_arena_text(m->arena, map, length), shape);
    if (other) dt_ir_set_attribute(op, name, dt_spliced(m, text, map, length, other));
    return other != NULL;
}
