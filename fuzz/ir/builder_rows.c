/* Element-wise operations, taken from the interpreter's own rows. */
#include "fuzz/ir/builder.h"

#include "core/words.h"
#include "oracle/interp/meaning.h"

#include <string.h>

enum { MOST_ROWS = 256 };

bool dt_release_has(const struct dt_builder *b, const char *name) {
    static const char *const since_19 =
        "arith.maximumf arith.minimumf arith.maxnumf arith.minnumf math.acos math.asin math.atanh "
        "math.cosh math.sinh complex.bitcast";
    static const char *const since_22 = "math.erfc math.is math.clampf math.sincos complex.powi "
                                        "arith.scaling";
    if (strcmp(name, "arith.maxf") == 0 || strcmp(name, "arith.minf") == 0) return b->release < 19;
    return !(b->release < 19 && dt_is_among(since_19, name)) &&
           !(b->release < 22 && dt_is_among(since_22, name));
}

static bool is_complex(const struct dt_form *form) {
    return dt_starts_with(form->item, "complex");
}

static bool letter_takes(char letter, const struct dt_form *form) {
    const struct dt_type type = form->element;
    if (is_complex(form)) return letter == 'c';
    switch (letter) {
    case 'i': return !dt_type_is_float(type);
    case 'n': return type.format == DT_FORMAT_INTEGER;
    case 'x': return type.format == DT_FORMAT_INDEX;
    case 'b': return type.format == DT_FORMAT_INTEGER && type.bits == 1;
    case 'f': return dt_type_is_float(type);
    default: return false;
    }
}

/* The type of a cast's operand, for a result that is wider or narrower. Its bits are 0 if there is
 * none. */
static struct dt_type resized(struct dt_builder *b, struct dt_type result, bool is_narrower) {
    static const struct dt_type usual[] = {DT_INT(8),    DT_INT(32),   DT_INT(64),  DT_INT(1),
                                           DT_FLOAT(32), DT_FLOAT(64), DT_FLOAT(16)};
    const size_t count = b->element_count + DT_COUNT(usual);
    for (size_t i = dt_one_in(b, 3) ? dt_draw(b->choices, count) : 0, left = count; left > 0;
         left--, i = (i + 1) % count) {
        const struct dt_type type =
            i < b->element_count ? b->elements[i] : usual[i - b->element_count];
        if (type.format != DT_FORMAT_INDEX && dt_type_is_float(type) == dt_type_is_float(result) &&
            (is_narrower ? type.bits < result.bits : type.bits > result.bits))
            return type;
    }
    return (struct dt_type){0};
}

static bool gives(const struct dt_builder *b, const struct dt_meaning *row,
                  const struct dt_form *form) {
    const char result = strchr(row->types, '>')[1];
    const bool resizes = result == 'w' || result == 's';
    if (!letter_takes((char)(resizes ? row->types[0] : result), form)) return false;
    if (form->container != DT_IR_SCALAR && dt_is_among("index. complex.", row->name)) return false;
    if (strchr(row->types, 'c') && result == 'f' && form->element.bits < 32) return false;
    return dt_release_has(b, row->name);
}

static const struct dt_meaning *some_row(struct dt_builder *b, const char *names,
                                         const struct dt_form *form) {
    const struct dt_meaning *rows[MOST_ROWS];
    size_t count = 0;
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name && count < MOST_ROWS; row++)
            if (row->types && dt_is_among(names, row->name) && gives(b, row, form))
                rows[count++] = row;
    return count > 0 ? rows[dt_draw(b->choices, count)] : NULL;
}

/* The form that a letter stands for, where the result does not fix it. */
static const struct dt_form *free_form(struct dt_builder *b, char letter,
                                       const struct dt_form *result) {
    const struct dt_form *form = dt_with_element(b, result, dt_some_element(b));
    if (letter == 'c')
        return dt_complex_form(b, dt_type_is_float(result->element) ? result->element
                                                                    : (struct dt_type)DT_FLOAT(32));
    if (letter == 'f' && is_complex(result)) return dt_scalar_form(b, result->element);
    if (letter_takes(letter, form)) return form;
    return dt_with_element(b, result,
                           letter == 'f'   ? (struct dt_type)DT_FLOAT(32)
                           : letter == 'x' ? (struct dt_type)DT_INDEX
                                           : (struct dt_type)DT_INT(letter == 'b' ? 1 : 32));
}

static const struct dt_built *divisor(struct dt_builder *b, const struct dt_form *form) {
    const unsigned bits = form->element.bits;
    if (bits < 5) return dt_integer(b, form, 1);
    if (dt_one_in(b, 3))
        return dt_one_in(b, 2) ? dt_some_within(b, form, 1, 7) : dt_some_within(b, form, -8, -2);
    const int64_t edge = dt_edge(b->choices, INT64_MAX >> (64 - DT_MIN(bits, 64)));
    const int64_t size = DT_MAX(edge, 1);
    return dt_integer(b, form, dt_one_in(b, 3) ? -size - 1 : size);
}

static const struct dt_built *operand_for(struct dt_builder *b, const char *name, size_t place,
                                          const struct dt_form *form) {
    const int bits = form->element.bits;
    if (place != 1 || dt_type_is_float(form->element)) return dt_some(b, form);
    if (strstr(name, "div") || strstr(name, ".rem")) return divisor(b, form);
    if (strstr(name, ".sh")) return dt_some_within(b, form, 0, bits < 4 ? 0 : bits - 1);
    if (strstr(name, "pow")) return dt_some_within(b, form, bits < 5 ? 0 : -2, bits < 5 ? 0 : 5);
    return dt_some(b, form);
}

static const char *flags_for(struct dt_builder *b, const struct dt_meaning *row) {
    uint32_t flags = row->flags & b->flags;
    if (flags == 0 || dt_one_in(b, 2)) return "";
    if (flags & (DT_NSW | DT_NUW))
        return b->release < (strstr(row->name, "trunc") ? 22 : 19)
                   ? ""
                   : " overflow<`nsw|nuw|nsw, nuw`>";
    if (flags & DT_IS_EXACT) return b->release < 22 ? "" : " exact";
    if (b->release < 19 && !dt_is_among("math. arith.add arith.sub arith.mul arith.div", row->name))
        return "";
    const char *words = "";
    flags &= (uint32_t)dt_draw(b->choices, DT_MAY_REORDER << 1);
    if (flags & DT_NO_NANS) words = dt_and(b, words, "nnan");
    if (flags & DT_NO_INFINITIES) words = dt_and(b, words, "ninf");
    if (flags & DT_NO_SIGNED_ZEROS) words = dt_and(b, words, "nsz");
    if (flags & DT_MAY_REORDER) words = dt_and(b, words, "`contract|reassoc|arcp|afn|fast`");
    return *words ? dt_phrase(b, " fastmath<%s>", words) : "";
}

static const char *predicate_for(const char *name) {
    if (strcmp(name, "arith.cmpf") == 0)
        return "`oeq|ogt|oge|olt|ole|one|ord|ueq|ugt|uge|ult|ule|une|uno|false|true`, ";
    return strstr(name, ".cmp") ? "`eq|ne|slt|sle|sgt|sge|ult|ule|ugt|uge`, " : "";
}

/* All that follows the `=`, which each dialect spells in its own way. */
static const char *spelled(struct dt_builder *b, const struct dt_meaning *row,
                           const struct dt_builts *in, const struct dt_builts *out) {
    const char *name = row->name, *names = dt_names_of(b, in), *predicate = predicate_for(name);
    const struct dt_form *first = in->at[0]->form, *last = in->at[in->count - 1]->form;
    const struct dt_form *result = out->at[0]->form;
    if (strcmp(name, "index.cmp") == 0)
        return dt_phrase(b, "%s %.*s(%s)", name, (int)strlen(predicate) - 2, predicate, names);
    if (dt_starts_with(name, "index.") && in->count > 1) return dt_phrase(b, "%s %s", name, names);
    if (strcmp(name, "math.clampf") == 0)
        names = dt_phrase(b, "%s to [%s, %s]", in->at[0]->name, in->at[1]->name, in->at[2]->name);

    const char *types = first->text;
    if (in->count == 1 && !dt_same_form(first, result) && dt_is_among("arith. index.", name))
        types = dt_phrase(b, "%s to %s", first->text, result->text);
    else if (strcmp(name, "complex.create") == 0)
        types = result->text;
    else if (row->types[0] != row->types[in->count - 1])
        types = dt_and(b, first->text, "%s", last->text);
    else if (out->count == 2 && strchr(row->types, '>')[1] != strchr(row->types, '>')[2])
        types = dt_types_of(b, out);
    if (strcmp(name, "arith.select") == 0 && first->container == DT_IR_SCALAR) types = last->text;
    const char *flags = flags_for(b, row);
    return dt_phrase(b, "%s %s%s%s : %s", name, predicate, names, flags, types);
}

const struct dt_built *dt_compute(struct dt_builder *b, const struct dt_form *form) {
    const struct dt_meaning *row =
        b->favoured && dt_one_in(b, 2) ? some_row(b, b->favoured, form) : NULL;
    if (row == NULL) row = some_row(b, b->operations, form);
    if (row == NULL) return dt_some(b, form);

    const char *letters = row->types, *results = strchr(letters, '>') + 1;
    const struct dt_form *forms['z' + 1] = {0};
    forms[(size_t)*results] = form;
    if (*results == 'w' || *results == 's') {
        const struct dt_type from = resized(b, form->element, *results == 'w');
        if (from.bits == 0) return dt_some(b, form);
        forms[(size_t)*letters] = dt_with_element(b, form, from);
    }
    struct dt_builts in = {0}, out = {0};
    for (const char *at = letters; *at != '\0'; at++) {
        const struct dt_form **own = &forms[(size_t)*at];
        if (*at == '>') continue;
        if (*own == NULL) *own = free_form(b, *at, form);
        if (at < results)
            dt_add_built(b, &in, operand_for(b, row->name, in.count, *own));
        else
            dt_add_built(b, &out, dt_name_value(b, *own));
    }
    if (in.count == 0 || out.count == 0) return dt_some(b, form);
    dt_say(b, "%s = %s", dt_names_of(b, &out), spelled(b, row, &in, &out));
    for (size_t i = out.count; i-- > 0;)
        dt_admit(b, out.at[i]);
    return out.at[0];
}
