/* What an operation computes: its name, its flags, and the words that choose its kind. */
#include "fuzz/ir/builder.h"
#include "fuzz/ir/mutate/mutation.h"
#include "ir/scan.h"
#include "oracle/interp/meaning.h"

/* Another of the words, if `word` is one of them; else NULL. */
static const char *other_word(struct dt_mutator *m, const char *words, const char *word,
                              size_t length) {
    const struct dt_words all = dt_split_commas(words, m->arena);
    for (size_t i = 0; i < all.count; i++)
        if (strlen(all.at[i]) == length && memcmp(all.at[i], word, length) == 0)
            return all.at[(i + 1 + dt_draw(m->choices, all.count - 1)) % all.count];
    return NULL;
}

/* ---- Names ---- */

static void become(struct dt_ir_op *op, const struct dt_meaning *row) {
    op->name = row->name;
    dt_ir_set_attribute(op, "isExact", NULL);
    dt_ir_set_attribute(op, "overflowFlags", NULL);
    if (!(row->flags & DT_NO_NANS)) dt_ir_set_attribute(op, "fastmath", NULL);
}

/* Of the same dialect and signature, and in the release that printed the module. */
static bool can_stand_for(const struct dt_mutator *m, const struct dt_meaning *row,
                          const struct dt_meaning *own) {
    const unsigned release = m->module->release;
    return row != own && row->types && strcmp(row->types, own->types) == 0 &&
           strncmp(row->name, own->name, strcspn(own->name, ".") + 1) == 0 &&
           !strstr(row->name, ".cmp") && !strstr(row->name, "bitcast") &&
           dt_release_has(&(struct dt_builder){.release = release ? (int)release : 19}, row->name);
}

/* Operations that the interpreter's rows give no `types` for. */
static bool rename_by_group(struct dt_mutator *m, struct dt_ir_op *op) {
    static const char *const groups[] = {
        "affine.min,affine.max",
        "tosa.add,tosa.sub,tosa.maximum,tosa.minimum",
        "tosa.equal,tosa.greater,tosa.greater_equal",
        "tosa.bitwise_and,tosa.bitwise_or,tosa.bitwise_xor,tosa.logical_left_shift",
        "tosa.logical_and,tosa.logical_or,tosa.logical_xor",
        "tosa.reduce_sum,tosa.reduce_max,tosa.reduce_min",
        "tosa.reduce_all,tosa.reduce_any",
        "tosa.ceil,tosa.floor,tosa.exp,tosa.log,tosa.reciprocal",
        "tt.get_program_id,tt.get_num_programs"};
    for (size_t i = 0; i < DT_COUNT(groups); i++) {
        const char *name = other_word(m, groups[i], op->name, strlen(op->name));
        if (!name) continue;
        op->name = name;
        dt_ir_set_attribute(op, "nan_mode", NULL);
        return true;
    }
    return false;
}

bool dt_mutate_name(struct dt_mutator *m, struct dt_ir_op *op) {
    const struct dt_meaning *own = dt_meaning_named(op->name);
    if (!own || !own->types) return rename_by_group(m, op);
    if (dt_holds_any(op->name, ".cmp bitcast")) return false;
    DT_LIST(const struct dt_meaning *) rows = {0};
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name; row++)
            if (can_stand_for(m, row, own)) *DT_APPEND(m->arena, rows.at, rows.count) = row;
    if (rows.count > 0) become(op, rows.at[dt_draw(m->choices, rows.count)]);
    return rows.count > 0;
}

/* The twin's name differs in one letter, as divsi and divui do. */
bool dt_mutate_signedness(struct dt_mutator *m, struct dt_ir_op *op) {
    if (dt_ir_is(op, "scf.for") && m->module->release >= 22) {
        dt_ir_set_attribute(op, "unsignedCmp", dt_ir_attribute(op, "unsignedCmp") ? NULL : "unit");
        return true;
    }
    for (const char *at = op->name; (at = strpbrk(at, "su")); at++) {
        const struct dt_meaning *twin =
            dt_meaning_named(dt_spliced(m, op->name, at, 1, *at == 's' ? "u" : "s"));
        if (!twin || !twin->scalar || strchr(twin->name, '*')) continue;
        become(op, twin);
        return true;
    }
    return false;
}

/* ---- Flags and words ---- */

bool dt_mutate_flags(struct dt_mutator *m, struct dt_ir_op *op) {
    static const char *const overflows[] = {"nsw", "nuw", "nsw, nuw", "none"};
    static const char *const fast[] = {"nnan", "ninf", "nsz", "nnan,ninf", "nnan,nsz", "none"};
    const bool overflows_ints = dt_ir_attribute(op, "overflowFlags") != NULL;
    const char *name = overflows_ints ? "overflowFlags" : "fastmath";
    const char *old = dt_ir_attribute(op, name);
    if (!old || !dt_starts_with(old, "#arith.")) return false;
    const char *text = dt_arena_printf(
        m->arena, "#arith.%s<%s>", overflows_ints ? "overflow" : "fastmath",
        overflows_ints ? DT_PICK(m->choices, overflows) : DT_PICK(m->choices, fast));
    dt_ir_set_attribute(op, name, text);
    return strcmp(text, old) != 0;
}

enum elements { ANY, INTEGERS, FLOATS };

static const struct {
    const char *names, *attribute, *words;
    enum elements elements; /* of the first operand */
} vocabularies[] = {
    {"cmpi icmp", "predicate", "0,1,2,3,4,5,6,7,8,9"},
    {"cmpf fcmp", "predicate", "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"},
    {"index.cmp", "pred", "eq,ne,slt,sle,sgt,sge,ult,ule,ugt,uge"},
    {"vector.", "kind", "add,mul,minsi,minui,maxsi,maxui,and,or,xor", INTEGERS},
    {"vector.", "kind", "add,mul,minnumf,maxnumf,minimumf,maximumf", FLOATS},
    {"vector.transfer", "in_bounds", "true,false"},
    {"vector.scan", "inclusive", "true,false"},
    {"tosa.", "nan_mode", "PROPAGATE,IGNORE"},
    {"tosa.", "round", "true,false"},
    {"tosa.", "rounding_mode", "SINGLE_ROUND,DOUBLE_ROUND"},
    {"tt.scan", "reverse", "true,false"},
};

static bool change_word(struct dt_mutator *m, struct dt_ir_op *op, const char *name,
                        const char *words) {
    const char *text = dt_ir_attribute(op, name), *changed = NULL;
    size_t found = 0;
    for (const char *at = text ? text : ""; *at; at += *at != '\0') {
        const char *start = at;
        while (dt_scan_is_word(*at))
            at++;
        const char *other = other_word(m, words, start, (size_t)(at - start));
        if (other && dt_draw(m->choices, ++found) == 0)
            changed = dt_spliced(m, text, start, (size_t)(at - start), other);
    }
    if (changed) dt_ir_set_attribute(op, name, changed);
    return changed != NULL;
}

bool dt_mutate_word(struct dt_mutator *m, struct dt_ir_op *op) {
    if (op->operands.count == 0) return false;
    const enum elements elements = dt_ir_holds_floats(op->operands.at[0]->type) ? FLOATS : INTEGERS;
    for (size_t i = 0; i < DT_COUNT(vocabularies); i++)
        if (dt_holds_any(op->name, vocabularies[i].names) &&
            (vocabularies[i].elements == ANY || vocabularies[i].elements == elements) &&
            change_word(m, op, vocabularies[i].attribute, vocabularies[i].words))
            return true;
    return false;
}
