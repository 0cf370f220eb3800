#include "fuzz/ir/mutate.h"

#include "fuzz/ir/mutate/mutation.h"

#include <string.h>

enum { TRIES = 24, MOST_SITES = 64 };

bool dt_holds_any(const char *text, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (memmem(text, strlen(text), words, length)) return true;
    }
    return false;
}

const char *dt_spliced(struct dt_mutator *m, const char *text, const char *at, size_t length,
                       const char *replacement) {
    return dt_arena_printf(m->arena, "%.*s%s%s", (int)(at - text), text, replacement, at + length);
}

/* The body of a named linalg operation restates its name, and that of a reduction must stay
 * associative. No verifier checks either. */
static bool has_fixed_body(const struct dt_ir_op *op) {
    if (dt_starts_with(op->name, "linalg."))
        return !dt_ir_is(op, "linalg.generic") && !dt_ir_is(op, "linalg.map");
    return dt_holds_any(op->name, "reduc .scan");
}

static bool is_under(const struct dt_ir_op *op, bool (*test)(const struct dt_ir_op *op)) {
    while ((op = dt_ir_parent(op)))
        if (test(op)) return true;
    return false;
}

static bool is_script(const struct dt_ir_op *op) {
    return dt_starts_with(op->name, "transform.") || dt_starts_with(op->name, "pdl.");
}

static bool mutate_somewhere(struct dt_mutator *m, dt_mutation *mutation) {
    DT_LIST(struct dt_ir_op *) sites = {0};
    m->payload.at = NULL;
    m->payload.count = 0;
    for (const struct dt_ir_op *op = m->module->first; op; op = dt_ir_walk(op, NULL)) {
        const bool is_payload = !is_script(op) && !is_under(op, is_script);
        m->is_kernel |= dt_ir_is(op, "tt.func");
        if (is_payload)
            *DT_APPEND(m->arena, m->payload.at, m->payload.count) = (struct dt_ir_op *)op;
        if (is_payload ? !is_under(op, has_fixed_body) : mutation == dt_mutate_number)
            *DT_APPEND(m->arena, sites.at, sites.count) = (struct dt_ir_op *)op;
    }
    for (size_t tried = 0; sites.count > 0 && tried < MOST_SITES; tried++) {
        const size_t place = dt_draw(m->choices, sites.count);
        if (mutation(m, sites.at[place])) return true;
        sites.at[place] = sites.at[--sites.count];
    }
    return false;
}

void dt_mutate(struct dt_ir_module *module, struct dt_choices *choices) {
    static dt_mutation *const kinds[] = {
        dt_mutate_constant, dt_mutate_bound,       dt_mutate_operand, dt_mutate_order,
        dt_mutate_name,     dt_mutate_signedness,  dt_mutate_flags,   dt_mutate_word,
        dt_mutate_number,   dt_mutate_permutation, dt_mutate_map,     dt_mutate_element,
        dt_mutate_extent};
    static const uint8_t weights[DT_COUNT(kinds)] = {8, 6, 4, 2, 5, 3, 2, 6, 7, 3, 9, 2, 4};
    static const uint8_t counts[] = {1, 1, 1, 1, 2, 2, 2, 3};
    struct dt_mutator m = {module, choices, module->arena};
    for (size_t left = DT_PICK(choices, counts), tried = 0; left > 0 && tried < TRIES; tried++)
        left -= mutate_somewhere(&m, kinds[dt_weighted(choices, weights, DT_COUNT(kinds))]);
}
