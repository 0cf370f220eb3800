#include "oracle/interp/meaning.h"

#include <stdio.h>
#include <string.h>

#define DIALECT(name) extern const struct dt_meaning dt_##name##_meanings[];
#include "oracle/interp/dialects.def"
#undef DIALECT

#define DIALECT(name) dt_##name##_meanings,
const struct dt_meaning *const dt_dialects[] = {
#include "oracle/interp/dialects.def"
    NULL};

/* Made once, for the life of the process. */
static const struct dt_table *rows_by_name(void) {
    static struct dt_arena arena;
    static struct dt_table rows;
    if (rows.count > 0) return &rows;
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name; row++)
            dt_table_put(&rows, row->name, row, &arena);
    return &rows;
}

const struct dt_meaning *dt_meaning_named(const char *name) {
    const struct dt_meaning *found = dt_table_find(rows_by_name(), name, strlen(name));
    char start[128];
    snprintf(start, sizeof start, "%s", name);
    for (size_t length = strlen(start); !found && length > 0; length--) {
        start[length] = '*';
        found = dt_table_find(rows_by_name(), start, length + 1);
    }
    return found;
}

static uint32_t flags_in(const struct dt_ir_attribute *attribute) {
    static const struct {
        const char *attribute, *word;
        uint32_t flags;
    } rows[] = {
        {"overflowFlags", "nsw", DT_NSW},
        {"overflowFlags", "nuw", DT_NUW},
        {"isExact", NULL, DT_IS_EXACT},
        {"isDisjoint", NULL, DT_DISJOINT},
        {"nonNeg", NULL, DT_NOT_NEGATIVE},
        {"samesign", NULL, DT_SAME_SIGN},
        {"fastmath", "nnan", DT_NO_NANS},
        {"fastmath", "ninf", DT_NO_INFINITIES},
        {"fastmath", "nsz", DT_NO_SIGNED_ZEROS},
        {"fastmath", "reassoc", DT_MAY_REORDER},
        {"fastmath", "contract", DT_MAY_REORDER},
        {"fastmath", "arcp", DT_MAY_REORDER},
        {"fastmath", "afn", DT_MAY_REORDER},
        {"fastmath", "fast", DT_NO_NANS | DT_NO_INFINITIES | DT_NO_SIGNED_ZEROS | DT_MAY_REORDER},
    };
    int64_t number; /* the LLVM dialect may give one, whose bits are ours */
    if (strcmp(attribute->name, "overflowFlags") == 0 && dt_ir_int(attribute->text, &number))
        return (uint32_t)number & (DT_NSW | DT_NUW);
    uint32_t flags = 0;
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        if (attribute->name[0] == rows[i].attribute[0] &&
            dt_starts_with(attribute->name, rows[i].attribute) &&
            (!rows[i].word || dt_ir_has_word(attribute->text, rows[i].word)))
            flags |= rows[i].flags;
    return flags;
}

const struct dt_plan *dt_make_plan(const struct dt_ir_op *op) {
    struct dt_plan *plan = DT_NEW(op->module->arena, struct dt_plan, 1);
    plan->meaning = dt_meaning_named(op->name);
    plan->variant = (int32_t)dt_ir_op_int(op, "predicate", 0);
    if (plan->meaning && plan->meaning->variant != 0) plan->variant = plan->meaning->variant;
    for (size_t i = 0; i < op->attributes.count; i++)
        plan->flags |= flags_in(&op->attributes.at[i]);
    for (size_t i = 0; i < op->operands.count + op->results.count; i++) {
        const struct dt_ir_type *type = i < op->operands.count
                                            ? op->operands.at[i]->type
                                            : op->results.at[i - op->operands.count].type;
        if (type->container == DT_IR_UNREAD) plan->unread = type;
    }
    ((struct dt_ir_op *)op)->plan = plan;
    return plan;
}
