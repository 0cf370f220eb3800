/* Affine loop nests whose accesses stay in bounds, and the passes that reorder them. */
#include "fuzz/generators/function/carried.h"

#include <string.h>

enum { MOST_LOOPS = 3, BUFFERS = 3, ROW = 24, SIDE = 12 };

struct loop {
    const char *bounds; /* "0 to 7 step 2" */
    int low, high;      /* of its variable */
};

struct nest {
    const struct dt_built *buffers[BUFFERS], *symbol;
    struct loop loops[MOST_LOOPS];
    struct dt_builts variables;
    bool is_plain;       /* from 0, by 1, with subscripts that are variables */
    bool is_independent; /* no turn touches what another writes */
    const char *last_access;
    const struct dt_built *last_buffer;
};

static const struct dt_form *index_form(struct dt_builder *b) {
    return dt_scalar_form(b, (struct dt_type)DT_INDEX);
}

static struct loop some_loop(struct dt_builder *b, const struct nest *nest) {
    const int low =
        nest->is_plain || dt_one_in(b, 2) ? 0 : dt_roll(b, nest->is_independent ? 0 : -3, 3);
    const int step = nest->is_plain || !dt_one_in(b, 3) ? 1 : dt_roll(b, 2, 3);
    const int end = dt_one_in(b, 12) ? low - dt_roll(b, 0, 2) : low + dt_roll(b, 1, 8);
    struct loop loop = {NULL, low, DT_MAX(end - 1, low)};
    const char *lower = dt_phrase(b, "%d", low), *upper = dt_phrase(b, "%d", end);
    const struct dt_built *other = nest->symbol;
    if (!nest->is_independent && nest->variables.count > 0 && dt_one_in(b, 2))
        other = nest->variables.at[nest->variables.count - 1];
    const char *map =
        other == nest->symbol ? "affine_map<()[x] -> (%s)>()[%s]" : "affine_map<(x) -> (%s)>(%s)";
    switch (nest->is_plain && !dt_one_in(b, 6) ? 0 : dt_roll(b, 0, 9)) {
    case 9:
        upper = nest->symbol->name;
        loop.high = DT_MAX((int)nest->symbol->high - 1, low);
        break;
    case 8:
        upper =
            dt_phrase(b, "min %s",
                      dt_phrase(b, map, dt_phrase(b, "x`| + 2| * 2| - 1`, %d", end), other->name));
        break;
    case 7:
        lower = dt_phrase(
            b, "max %s",
            dt_phrase(b, map, dt_phrase(b, "x`| - 2| floordiv 2| + 1`, %d", low), other->name));
        break;
    default: break;
    }
    loop.bounds = step == 1 ? dt_phrase(b, "%s to %s", lower, upper)
                            : dt_phrase(b, "%s to %s step %d", lower, upper, step);
    return loop;
}

/* An expression of the variables from 0 to `extent` - 1. */
static const char *subscript(struct dt_builder *b, const struct nest *nest, int dimension,
                             int extent) {
    static const int factors[] = {1, 1, 1, 1, 1, 2, -1, 3};
    const size_t count = nest->variables.count;
    const bool is_simple = nest->is_plain ? !dt_one_in(b, 8) : dt_one_in(b, 2);
    if (count == 0 || dt_one_in(b, 12)) return dt_phrase(b, "%d", dt_roll(b, 0, 2));
    const char *text = "";
    int64_t low = 0, high = 0;
    for (int terms = is_simple || !dt_one_in(b, 3) ? 1 : 2; terms > 0; terms--) {
        const struct dt_built *term =
            nest->variables.at[is_simple ? (size_t)dimension % count : dt_draw(b->choices, count)];
        const int factor = is_simple ? 1 : DT_PICK(b->choices, factors);
        if (*text && dt_one_in(b, 4)) term = nest->symbol;
        text = dt_phrase(b, term == nest->symbol ? "%s%ssymbol(%s)" : "%s%s%s", text,
                         *text ? " + " : "", term->name);
        if (factor != 1) text = dt_phrase(b, "%s * %d", text, factor);
        low += factor * (factor < 0 ? term->high : term->low);
        high += factor * (factor < 0 ? term->low : term->high);
    }
    if (high - low >= extent || (!is_simple && dt_one_in(b, 8)))
        return dt_phrase(b, "(%s) mod %d", text, dt_one_in(b, 2) ? extent : dt_roll(b, 2, 4));
    const int64_t wished = DT_MAX(-low, 0) + (dt_one_in(b, 2) ? 0 : dt_roll(b, 0, 2));
    const int64_t shift = DT_MIN(wished, extent - 1 - high);
    if (shift != 0) text = dt_phrase(b, "%s + %" PRId64, text, shift);
    return !is_simple && dt_one_in(b, 8) ? dt_phrase(b, "(%s) `floordiv|ceildiv` `2|3`", text)
                                         : text;
}

/* Often the same as the last, which is what forwarding and fusion look for. */
static const char *access(struct dt_builder *b, struct nest *nest, const struct dt_built *buffer,
                          int span) {
    if (buffer == nest->last_buffer && span == 1 && dt_one_in(b, 2)) return nest->last_access;
    const struct dt_extents *shape = &buffer->form->shape;
    const char *indices = "";
    for (int d = 0; d < shape->rank; d++)
        indices =
            dt_and(b, indices, "%s",
                   subscript(b, nest, d, shape->at[d] - (d + 1 == shape->rank ? span - 1 : 0)));
    nest->last_buffer = buffer;
    return nest->last_access =
               dt_phrase(b, "%s[%s] : %s", buffer->name, indices, buffer->form->text);
}

static const struct dt_built *load(struct dt_builder *b, struct nest *nest,
                                   const struct dt_built *buffer) {
    return dt_make(b, dt_scalar_form(b, buffer->form->element), "affine.load %s",
                   access(b, nest, buffer, 1));
}

static const char *some_set(struct dt_builder *b, const struct nest *nest) {
    const struct dt_builts *variables = &nest->variables;
    const struct dt_built *first =
        variables->count ? variables->at[dt_draw(b->choices, variables->count)] : nest->symbol;
    const struct dt_built *last =
        variables->count ? variables->at[variables->count - 1] : nest->symbol;
    const char *constraints = "";
    for (int left = dt_roll(b, 1, 2); left > 0; left--)
        constraints = dt_and(b, constraints,
                             "`d0|-d0|d0 * 2|d0 mod 2|d0 floordiv 2``|| - d1| + d1| - s0| + s0``| "
                             "- 1| - 3| + 2| + 4` `>=|>=|>=|==` 0");
    return dt_phrase(b, "affine_set<(d0, d1)[s0] : (%s)>(%s, %s)[%s]", constraints, first->name,
                     last->name, nest->symbol->name);
}

static void vector_statement(struct dt_builder *b, struct nest *nest, const struct dt_built *from,
                             const struct dt_built *to) {
    const struct dt_extents lanes = {1, {dt_roll(b, 2, 4)}};
    const struct dt_form *form = dt_shaped_form(b, DT_IR_VECTOR, from->form->element, &lanes);
    const struct dt_built *row = dt_make(b, form, "affine.vector_load %s, %s",
                                         access(b, nest, from, lanes.at[0]), form->text);
    dt_say(b, "affine.vector_store %s, %s, %s", row->name, access(b, nest, to, lanes.at[0]),
           form->text);
}

/* Mostly reads buffer `stage` and writes the next, so that nests feed one another. */
static void statement(struct dt_builder *b, struct nest *nest, int stage) {
    const struct dt_built *from =
        nest->buffers[dt_one_in(b, 4) ? dt_roll(b, 0, BUFFERS - 1) : stage % BUFFERS];
    const struct dt_built *to =
        nest->buffers[dt_one_in(b, 4) ? dt_roll(b, 0, BUFFERS - 1) : (stage + 1) % BUFFERS];
    const bool is_guarded = !nest->is_plain && dt_one_in(b, 6);
    if (is_guarded) dt_open_region(b, "affine.if %s {", some_set(b, nest));
    if (!nest->is_plain && dt_one_in(b, 16) && from->form->shape.rank > 0 &&
        to->form->shape.rank > 0) {
        vector_statement(b, nest, from, to);
    } else {
        struct dt_builts scalars = {0};
        if (!dt_one_in(b, 8)) dt_add_built(b, &scalars, load(b, nest, from));
        if (dt_one_in(b, 3)) dt_add_built(b, &scalars, load(b, nest, to));
        if (nest->variables.count > 0 && dt_one_in(b, 4))
            dt_add_built(b, &scalars, nest->variables.at[0]);
        const struct dt_built *value = dt_work_on(b, &scalars, to->form->element);
        dt_say(b, "affine.store %s, %s", value->name, access(b, nest, to, 1));
    }
    if (is_guarded) {
        nest->last_buffer = NULL;
        dt_close_region(b, "}");
    }
}

static void open_loop(struct dt_builder *b, struct nest *nest, const struct dt_carried *carried,
                      bool is_new) {
    struct loop *loop = &nest->loops[nest->variables.count];
    if (is_new) *loop = some_loop(b, nest);
    const struct dt_built *variable =
        dt_known_within(dt_name_value(b, index_form(b)), loop->low, loop->high);
    dt_open_region(b, "%saffine.for %s = %s%s {", carried->assignment, variable->name, loop->bounds,
                   carried->iter_args);
    dt_add_built(b, &nest->variables, variable);
    dt_admit_all(b, &carried->inside);
}

static void close_loop(struct dt_builder *b, struct nest *nest, const struct dt_carried *carried,
                       const char *mark) {
    dt_close_region(b, "}%s", mark);
    dt_admit_all(b, &carried->results);
    nest->variables.count--;
    nest->last_buffer = NULL;
}

/* A loop that carries scalars: a true reduction, or something that only looks like one. */
static const struct dt_built *reduction(struct dt_builder *b, struct nest *nest, int stage) {
    const struct dt_built *from = nest->buffers[stage % BUFFERS];
    struct dt_builts initial = {0};
    for (int left = dt_one_in(b, 4) ? 2 : 1; left > 0; left--)
        dt_add_built(b, &initial, dt_some_item(b, from->form));
    const struct dt_carried carried = dt_carry(b, initial);
    const struct loop kept = nest->loops[nest->variables.count];
    open_loop(b, nest, &carried, true);
    const struct dt_built *item = load(b, nest, from);
    if (initial.count == 1 && !dt_one_in(b, 4))
        dt_say(b, "affine.yield %s",
               dt_make(b, item->form, "arith.%s %s, %s", dt_some_combiner(b, item->form->element),
                       carried.inside.at[0]->name, item->typed)
                   ->typed);
    else
        dt_yield_changed(b, "affine.yield", &carried.inside, item);
    close_loop(b, nest, &carried, "");
    nest->loops[nest->variables.count] = kept;
    return carried.results.at[0];
}

static void loops(struct dt_builder *b, struct nest *nest, int depth, int stage, bool is_perfect) {
    if (depth == 0) {
        if (nest->variables.count < MOST_LOOPS && dt_one_in(b, 6)) {
            const struct dt_built *sum = reduction(b, nest, stage);
            dt_say(b, "affine.store %s, %s", sum->name,
                   access(b, nest, nest->buffers[(stage + 1) % BUFFERS], 1));
            return;
        }
        for (int left = dt_one_in(b, 3) ? dt_roll(b, 2, 3) : 1; left > 0; left--)
            statement(b, nest, stage++);
        return;
    }
    const char *mark = dt_subject_mark(b);
    const struct dt_carried nothing = dt_carry(b, (struct dt_builts){0});
    /* Only an outermost loop's bounds are sure to name nothing that has gone out of scope. */
    const bool may_repeat =
        nest->loops[nest->variables.count].bounds &&
        (nest->variables.count == 0 || !strchr(nest->loops[nest->variables.count].bounds, '%'));
    open_loop(b, nest, &nothing, !may_repeat || dt_one_in(b, 4));
    if (!is_perfect && dt_one_in(b, 3)) statement(b, nest, stage);
    loops(b, nest, depth - 1, stage, is_perfect);
    if (!is_perfect && dt_one_in(b, 3)) statement(b, nest, stage + 1);
    close_loop(b, nest, &nothing, mark);
}

static const struct dt_built *some_buffer(struct dt_builder *b, struct dt_type element, int rank,
                                          bool may_be_local) {
    const struct dt_extents shape = {rank, {rank == 1 ? ROW : SIDE, SIDE}};
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, element, &shape);
    if (!may_be_local || !dt_one_in(b, 3)) return dt_new_input(b, form);
    const struct dt_built *local = dt_make(b, form, "memref.`alloc|alloca`() : %s", form->text);
    const struct dt_built *item = dt_some_item(b, form);
    struct dt_builts variables = {0};
    for (int d = 0; d < rank; d++) {
        dt_add_built(b, &variables, dt_name_value(b, index_form(b)));
        dt_open_region(b, "affine.for %s = 0 to %d {", variables.at[d]->name, shape.at[d]);
    }
    dt_say(b, "affine.store %s, %s[%s] : %s", item->name, local->name, dt_names_of(b, &variables),
           form->text);
    for (int d = 0; d < rank; d++)
        dt_close_region(b, "}");
    return local;
}

/* Only at the top of a function is every index a valid symbol. */
static bool begin_nest(struct dt_builder *b, struct nest *nest, int rank) {
    if (b->depth > 0) return false;
    const struct dt_type element = dt_some_element(b);
    nest->symbol = dt_unknown_within(b, index_form(b), dt_one_in(b, 4) ? -2 : 0, 8);
    for (int i = 0; i < BUFFERS; i++)
        nest->buffers[i] = some_buffer(
            b, element, dt_one_in(b, 5) && !nest->is_independent ? dt_roll(b, 0, 2) : rank,
            i == 1 && !nest->is_independent);
    if (nest->is_independent || nest->buffers[0]->form->shape.rank != 1 || !dt_one_in(b, 6))
        return true;
    const struct dt_extents part = {1, {SIDE}};
    const int offset = dt_roll(b, 0, 2);
    const struct dt_form view = {.container = DT_IR_MEMREF,
                                 .element = element,
                                 .shape = part,
                                 .rest = dt_strided_layout(b, (int64_t[]){1}, 1, offset)};
    nest->buffers[dt_roll(b, 1, 2)] = dt_take_slice(
        b, nest->buffers[0],
        (struct dt_slice){dt_phrase(b, "[%d] [%d] [1]", offset, SIDE), dt_form_of(b, view)});
    return true;
}

static void nests(struct dt_builder *b, int count, bool is_plain) {
    struct nest nest = {.is_plain = is_plain};
    const int depth = dt_one_in(b, 8) ? 3 : dt_roll(b, 1, 2);
    if (!begin_nest(b, &nest, DT_MIN(depth, 2))) return;
    for (int stage = 0; stage < count; stage++) {
        if (stage > 0 && dt_one_in(b, 8)) statement(b, &nest, stage);
        const int own_depth = dt_one_in(b, 6) ? dt_roll(b, 1, 2) : depth;
        loops(b, &nest, own_depth, stage, !dt_one_in(b, 4));
    }
}

static void one_nest(struct dt_builder *b) {
    nests(b, 1, dt_one_in(b, 3));
}

static void chain_of_nests(struct dt_builder *b) {
    const int count = dt_roll(b, 2, 3);
    nests(b, count, dt_one_in(b, 2));
}

static void plain_nest(struct dt_builder *b) {
    nests(b, 1, true);
}

static void lone_reduction(struct dt_builder *b) {
    struct nest nest = {.is_plain = dt_one_in(b, 2)};
    if (begin_nest(b, &nest, 1)) reduction(b, &nest, 0);
}

static void straight_line(struct dt_builder *b) {
    struct nest nest = {0};
    if (!begin_nest(b, &nest, 1)) return;
    for (int stage = 0, count = dt_roll(b, 2, 4); stage < count; stage++)
        loops(b, &nest, dt_one_in(b, 3), stage, true);
    dt_say(b, "affine.prefetch %s[%s], read, locality<3>, data : %s", nest.buffers[0]->name,
           (const char *[]){"", "0", "0, 0"}[nest.buffers[0]->form->shape.rank],
           nest.buffers[0]->form->text);
}

static void store_own(struct dt_builder *b, struct nest *nest) {
    const struct dt_built *to = nest->buffers[1];
    struct dt_builts scalars = {0};
    dt_add_built(b, &scalars, load(b, nest, nest->buffers[0]));
    dt_add_built(b, &scalars, nest->variables.at[0]);
    const struct dt_built *value = dt_work_on(b, &scalars, to->form->element);
    dt_say(b, "affine.store %s, %s[%s] : %s", value->name, to->name,
           dt_names_of(b, &nest->variables), to->form->text);
}

static void independent_nest(struct dt_builder *b) {
    struct nest nest = {.is_independent = true};
    if (!begin_nest(b, &nest, 2)) return;
    const char *mark = dt_subject_mark(b);
    const struct dt_carried nothing = dt_carry(b, (struct dt_builts){0});
    open_loop(b, &nest, &nothing, true);
    open_loop(b, &nest, &nothing, true);
    store_own(b, &nest);
    close_loop(b, &nest, &nothing, "");
    close_loop(b, &nest, &nothing, mark);
}

static void parallel(struct dt_builder *b) {
    struct nest nest = {.is_independent = true};
    if (!begin_nest(b, &nest, 2)) return;
    for (int d = 0; d < 2; d++)
        dt_add_built(b, &nest.variables, dt_known_within(dt_name_value(b, index_form(b)), 0, 8));
    const char *head = dt_phrase(
        b,
        "affine.parallel (%s) = (`0|0|1|3`, `0|2|max(1, symbol(%s) - 4)`) to "
        "(`4|1|3|7|symbol(%s)`, `5|2|min(6, symbol(%s))`) step (`1|1|2|3`, `1|2`)",
        dt_names_of(b, &nest.variables), nest.symbol->name, nest.symbol->name, nest.symbol->name);
    if (dt_one_in(b, 2)) {
        dt_open_region(b, "%s {", head);
        store_own(b, &nest);
        dt_close_region(b, "}");
        return;
    }
    const struct dt_built *sum =
        dt_name_value(b, dt_scalar_form(b, nest.buffers[0]->form->element));
    dt_open_region(b, "%s = %s reduce (\"%s\") -> %s {", sum->name, head,
                   dt_type_is_float(sum->form->element) ? "`addf|mulf`" : "`addi|muli|andi|ori`",
                   sum->form->text);
    dt_say(b, "affine.yield %s", load(b, &nest, nest.buffers[0])->typed);
    dt_close_region(b, "}");
    dt_admit(b, sum);
}

static const char *some_expression(struct dt_builder *b, int depth) {
    if (depth == 0) return dt_phrase(b, "`d0|d1|s0|d0 + 1|d1 - 2|4`");
    const char *left = some_expression(b, depth - 1);
    if (dt_one_in(b, 2)) return dt_phrase(b, "(%s) `*|*|floordiv|ceildiv|mod` `2|3|4|8`", left);
    return dt_phrase(b, "%s `+|-` (%s)", left, some_expression(b, dt_roll(b, 0, depth - 1)));
}

static void apply(struct dt_builder *b) {
    if (b->depth > 0) return;
    const struct dt_built *in[3];
    for (size_t i = 0; i < DT_COUNT(in); i++)
        in[i] = dt_some_index(b, -20, 20);
    const bool has_one = dt_one_in(b, 2);
    const char *results = "";
    for (int left = has_one ? 1 : dt_roll(b, 2, 3); left > 0; left--)
        results = dt_and(b, results, "%s", some_expression(b, dt_roll(b, 0, 3)));
    dt_make(b, index_form(b), "affine.%s affine_map<(d0, d1)[s0] -> (%s)>(%s, %s)[%s]",
            has_one ? "apply" : "`min|max`", results, in[0]->name, in[1]->name, in[2]->name);
}

/* Splits an index over a basis and joins the parts, often over the same one. */
static void split_and_join(struct dt_builder *b) {
    struct dt_extents basis = dt_some_extents(b, dt_roll(b, 2, 3), false);
    const struct dt_built *whole = dt_some_index(b, 0, dt_most_elements(&basis) - 1);
    struct dt_builts parts = {0};
    const char *sizes = "";
    for (int d = 0; d < basis.rank; d++) {
        if (dt_one_in(b, 5)) basis.sizes[d] = dt_some_index(b, basis.at[d], basis.at[d] + 2);
        dt_add_built(b, &parts,
                     dt_known_within(dt_name_value(b, index_form(b)), 0,
                                     basis.at[d] + (basis.sizes[d] ? 1 : -1)));
        if (d > 0 || dt_one_in(b, 2)) sizes = dt_and(b, sizes, "%s", dt_extent_text(b, &basis, d));
    }
    dt_say(b, "%s = affine.delinearize_index %s into (%s) : %s", dt_names_of(b, &parts),
           whole->name, sizes, dt_types_of(b, &parts));
    dt_admit_all(b, &parts);
    const int changed = dt_roll(b, 0, 2 * basis.rank);
    if (changed < basis.rank) parts.at[changed] = dt_some_index(b, 0, basis.at[changed] - 1);
    const struct dt_built *joined =
        dt_make(b, index_form(b), "affine.linearize_index `disjoint |`[%s] by (%s) : index",
                dt_names_of(b, &parts), sizes);
    if (dt_one_in(b, 2)) return;
    const struct dt_built *high = dt_name_value(b, index_form(b)),
                          *low = dt_name_value(b, index_form(b));
    dt_say(b, "%s, %s = affine.delinearize_index %s into (`2|3|4|6|8`) : index, index", high->name,
           low->name, joined->name);
    dt_admit(b, high);
    dt_admit(b, low);
}

static const struct dt_step steps[] = {
    {"affine.for/nest", one_nest},
    {"affine.for/chain", chain_of_nests},
    {"affine.for/plain", plain_nest},
    {"affine.for/reduce", lone_reduction},
    {"affine.for/independent", independent_nest},
    {"affine.store", straight_line},
    {"affine.parallel", parallel},
    {"affine.apply", apply},
    {"affine.delinearize_index", split_and_join, 22},
    {NULL},
};

#define ANY_NEST "affine.for/nest affine.for/reduce affine.for/chain"
#define ON DT_ON_FUNCTIONS

static const struct dt_recipe recipes[] = {
    {"canonicalize", "affine.apply affine.delin", "affine.", .weight = 2},
    {"lower-affine", "affine.apply", "affine.", .weight = 2},
    {"`affine-expand-index-ops|affine-expand-index-ops-as-affine|canonicalize`", "affine.apply",
     "affine.delin", 22},
    {ON("affine-simplify-structures"), "", "affine.for/nest affine.apply"},
    {ON("affine-simplify-min-max"), "", "affine.apply", 22},
    {ON("affine-loop-tile{tile-size=`2|3|4|5``|| separate`}"), "",
     "affine.for/nest affine.for/plain", .weight = 3},
    {ON("affine-loop-unroll{unroll-factor=`2|3|4``| unroll-up-to-factor| cleanup-unroll`}"), "",
     ANY_NEST, .weight = 2},
    {ON("affine-loop-unroll{unroll-factor=-1}"), "", ANY_NEST, 22},
    {ON("affine-loop-unroll-jam{unroll-jam-factor=`2|3|4`}"), "", "affine.for/independent"},
    {ON("affine-loop-fusion`|{mode=producer}|{mode=sibling}`"), "", "affine.for/chain",
     .weight = 4},
    {ON("affine-loop-fusion{maximal}"), "", "affine.for/chain", 22, 2},
    {ON("affine-loop-invariant-code-motion"), "", ANY_NEST, .weight = 2},
    {ON("affine-loop-normalize`|{promote-single-iter}`"), "",
     "affine.for/nest affine.for/reduce affine.parallel", .weight = 2},
    {ON("affine-loop-coalescing"), "", "affine.for/nest affine.for/plain"},
    {ON("affine-scalrep"), "", "affine.store " ANY_NEST, .weight = 3},
    {ON("affine-parallelize`|{parallel-reductions}|{max-nested=1}`"), "", ANY_NEST, .weight = 3},
    {ON("affine-super-vectorize{virtual-vector-size=`2|4|3``|| vectorize-reductions`}"), "",
     "affine.for/plain affine.for/reduce", .weight = 2},
    {ON("affine-data-copy-generate{generate-dma=false fast-mem-space=0}"), "",
     "affine.for/nest affine.for/plain"},
    {NULL},
};

const struct dt_theme dt_affine_theme = {steps, recipes};
