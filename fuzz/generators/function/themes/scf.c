/* Counted loops, serial and parallel, and their transforms. */
#include "fuzz/generators/function/carried.h"

struct range {
    const struct dt_built *lower, *upper, *step, *variable;
    bool is_unsigned;
};

static const struct dt_built *bound(struct dt_builder *b, const struct dt_form *form,
                                    bool is_constant, int64_t low, int64_t high) {
    return is_constant ? dt_integer(b, form, dt_between(b->choices, low, high))
                       : dt_some_within(b, form, low, high);
}

static struct range with_variable(struct dt_builder *b, struct range range) {
    struct dt_built *variable = dt_name_value(b, range.lower->form);
    range.variable = range.is_unsigned && (range.lower->low < 0 || range.upper->low < 0)
                         ? variable
                         : dt_known_within(variable, range.lower->low,
                                           DT_MAX(range.upper->high - 1, range.lower->low));
    return range;
}

/* A few long strides over much of a narrow type. The last may not leave it. */
static struct range wide_range(struct dt_builder *b, const struct dt_form *form, bool is_unsigned) {
    const int64_t span = INT64_C(1) << DT_MIN(form->element.bits, 32);
    const int64_t least = is_unsigned ? 0 : -span / 2,
                  step = dt_between(b->choices, span / 16, span / 3);
    const int64_t lower = dt_between(b->choices, least, least + span - step - 1);
    const int64_t upper = dt_between(b->choices, least + span / 2, least + span - step);
    struct range range = {.lower = dt_integer(b, form, lower), .is_unsigned = is_unsigned};
    range.upper = dt_integer(b, form, upper);
    range.step = dt_integer(b, form, step);
    return with_variable(b, range);
}

/* It may be empty, start below 0, or have a step that does not divide it. */
static struct range some_range(struct dt_builder *b, const struct dt_form *form, int most_turns,
                               bool is_static) {
    const bool is_constant = is_static || dt_one_in(b, 2);
    struct range range = {0};
    range.lower = dt_one_in(b, 2) ? dt_integer(b, form, 0) : bound(b, form, is_constant, -4, 5);
    range.step = dt_one_in(b, 3) ? dt_integer(b, form, 1)
                                 : bound(b, form, is_constant || dt_one_in(b, 2), 1, 4);
    const int64_t far = range.lower->low + most_turns * range.step->low;
    range.upper = bound(b, form, is_constant, range.lower->low - (dt_one_in(b, 3) ? 3 : -1), far);
    return with_variable(b, range);
}

static const struct dt_form *index_form(struct dt_builder *b) {
    return dt_scalar_form(b, (struct dt_type)DT_INDEX);
}

static struct range serial_range(struct dt_builder *b, const struct dt_form *form, int most_turns) {
    const bool is_unsigned = b->release >= 22 && dt_one_in(b, 6);
    if (dt_one_in(b, is_unsigned ? 2 : form->element.bits < 64 ? 3 : 16))
        return wide_range(b, form, is_unsigned);
    struct range range = some_range(b, form, most_turns, false);
    range.is_unsigned = is_unsigned && range.lower->low >= 0 && range.upper->low >= 0;
    return range;
}

static const struct dt_form *some_induction_form(struct dt_builder *b) {
    static const struct dt_type narrow[] = {DT_INT(32), DT_INT(8), DT_INT(8), DT_INT(16),
                                            DT_INT(64)};
    return b->release >= 19 && dt_one_in(b, 3) ? dt_scalar_form(b, DT_PICK(b->choices, narrow))
                                               : index_form(b);
}

static void open_for(struct dt_builder *b, const struct range *range,
                     const struct dt_carried *carried) {
    const struct dt_form *form = range->variable->form;
    dt_open_region(b, "%sscf.for %s%s = %s to %s step %s%s%s {", carried->assignment,
                   range->is_unsigned ? "unsigned " : "", range->variable->name, range->lower->name,
                   range->upper->name, range->step->name, carried->iter_args,
                   form->element.format == DT_FORMAT_INDEX ? ""
                                                           : dt_phrase(b, " : %s", form->text));
    dt_admit(b, range->variable);
    dt_admit_all(b, &carried->inside);
}

static void close_for(struct dt_builder *b, const struct dt_carried *carried, const char *mark) {
    dt_close_region(b, "}%s", mark);
    dt_admit_all(b, &carried->results);
}

static void any_loop(struct dt_builder *b) {
    const char *mark = dt_subject_mark(b);
    const struct range range = serial_range(b, some_induction_form(b), b->depth == 0 ? 9 : 4);
    const struct dt_carried carried = dt_carry(b, dt_some_to_carry(b, 0, 3));
    open_for(b, &range, &carried);
    dt_take_steps(b, 0, 3);
    dt_yield_changed(b, "scf.yield", &carried.inside, range.variable);
    close_for(b, &carried, mark);
}

static void nest_from(struct dt_builder *b, const struct range *ranges, int count, int level,
                      struct dt_builts initial, struct dt_builts *results) {
    const char *mark = dt_subject_mark(b);
    const struct dt_carried carried = dt_carry(b, initial);
    open_for(b, &ranges[level], &carried);
    if (level + 1 < count) {
        struct dt_builts inner;
        nest_from(b, ranges, count, level + 1, carried.inside, &inner);
        dt_yield_these(b, "scf.yield", &inner);
    } else {
        struct dt_builts variables = {0};
        for (int i = 0; i < count; i++)
            dt_add_built(b, &variables, ranges[i].variable);
        dt_yield_changed(b, "scf.yield", &carried.inside,
                         dt_work_on(b, &variables, (struct dt_type)DT_INT(32)));
    }
    close_for(b, &carried, mark);
    *results = carried.results;
}

static void perfect_nest(struct dt_builder *b) {
    const struct dt_form *form = some_induction_form(b);
    const int count = dt_roll(b, 2, 3);
    struct range ranges[3];
    struct dt_builts results;
    ranges[0] = serial_range(b, form, 4);
    ranges[1] = serial_range(b, form, 4);
    if (count > 2) ranges[2] = serial_range(b, form, 4);
    nest_from(b, ranges, count, 0, dt_some_to_carry(b, 0, 2), &results);
}

/* The variable's only use is to be scaled and shifted by values from outside. */
static void scaled_loop(struct dt_builder *b) {
    const struct range range = serial_range(b, some_induction_form(b), 6);
    const struct dt_built *by[2], *value = range.variable;
    for (size_t i = 0; i < DT_COUNT(by); i++)
        by[i] = dt_one_in(b, 4) ? dt_some(b, value->form)
                                : dt_some_within(b, value->form, dt_roll(b, -3, 1), 5);
    const struct dt_carried carried = dt_carry(b, dt_some_to_carry(b, 1, 1));
    open_for(b, &range, &carried);
    for (int i = dt_roll(b, 0, 1); i < 2; i++) {
        const bool is_first = dt_one_in(b, 4);
        value = dt_make(b, value->form, "arith.`addi|muli` %s, %s",
                        (is_first ? by[i] : value)->name, (is_first ? value : by[i])->typed);
    }
    dt_say(b, "scf.yield %s", dt_changed_by(b, carried.inside.at[0], value)->typed);
    close_for(b, &carried, "");
}

/* What tiling leaves: a bound, or the size of a tile, that is the least of two. */
static void tiled_loop(struct dt_builder *b) {
    const char *mark = dt_subject_mark(b);
    struct range range = some_range(b, index_form(b), 6, false);
    if (dt_one_in(b, 2))
        range.upper = dt_make(b, index_form(b),
                              "affine.min affine_map<()[s0] -> (`4|1|7|0`, s0`||| - 1`)>()[%s]",
                              range.upper->name);
    const struct dt_carried carried = dt_carry(b, dt_some_to_carry(b, 1, 1));
    range.variable = dt_name_value(b, index_form(b));
    open_for(b, &range, &carried);
    const int64_t tile = range.step->high + (dt_one_in(b, 3) ? dt_roll(b, -1, 1) : 0);
    const struct dt_built *size =
        dt_make(b, index_form(b),
                "affine.`min|min|min|max` affine_map<(d0)[s0, s1] -> (%s, `s0 - d0|s0 - d0|s0 - "
                "d0|s0 - d0 - 1|d0|d0 + 1`)>(%s)[%s, %s]",
                dt_one_in(b, 3) ? "s1" : dt_phrase(b, "%" PRId64, tile), range.variable->name,
                range.upper->name, range.step->name);
    dt_say(b, "scf.yield %s", dt_changed_by(b, carried.inside.at[0], size)->typed);
    close_for(b, &carried, mark);
}

/* A row of a new argument for each turn, wide enough for a shift of 1 either way. */
static const struct dt_built *rows_for(struct dt_builder *b, const struct range *ranges, int count,
                                       struct dt_type element) {
    struct dt_extents shape = {count};
    for (int d = 0; d < count; d++)
        shape.at[d] = (int)(ranges[d].variable->high - DT_MIN(ranges[d].variable->low, 0)) + 2;
    return dt_new_input(b, dt_shaped_form(b, DT_IR_MEMREF, element, &shape));
}

static const char *own_element(struct dt_builder *b, const struct dt_built *rows,
                               const struct range *ranges, int shift) {
    const char *indices = "";
    for (int d = 0; d < rows->form->shape.rank; d++) {
        const struct dt_built *index = ranges[d].variable;
        const int64_t moved = shift - DT_MIN(index->low, 0);
        if (moved != 0)
            index = dt_make(b, index->form, "arith.addi %s, %s", index->name,
                            dt_index_of(b, moved)->typed);
        indices = dt_and(b, indices, "%s", index->name);
    }
    return dt_phrase(b, "%s[%s] : %s", rows->name, indices, rows->form->text);
}

/* Reads one element and writes another's own, so that the turns are independent. */
static const struct dt_built *map_element(struct dt_builder *b, const struct range *ranges,
                                          const struct dt_built *from, int shift,
                                          const struct dt_built *to) {
    struct dt_builts scalars = {0};
    const struct dt_form *item = dt_scalar_form(b, from->form->element);
    dt_add_built(b, &scalars,
                 dt_make(b, item, "memref.load %s", own_element(b, from, ranges, shift)));
    dt_add_built(b, &scalars, ranges[0].variable);
    const struct dt_built *value = dt_work_on(b, &scalars, to->form->element);
    dt_say(b, "memref.store %s, %s", value->name, own_element(b, to, ranges, 0));
    return value;
}

static const char *parallel_head(struct dt_builder *b, struct range *ranges, int count,
                                 const char *verb) {
    const char *lists[4] = {"", "", "", ""};
    for (int d = 0; d < count; d++) {
        ranges[d] = with_variable(b, ranges[d]);
        const struct dt_built *const parts[] = {ranges[d].variable, ranges[d].lower,
                                                ranges[d].upper, ranges[d].step};
        for (size_t i = 0; i < DT_COUNT(lists); i++)
            lists[i] = dt_and(b, lists[i], "%s", parts[i]->name);
    }
    return dt_phrase(b, "scf.%s (%s) = (%s) to (%s) step (%s)", verb, lists[0], lists[1], lists[2],
                     lists[3]);
}

/* One loop, or two over the same range of which the second reads what the first wrote. */
static void parallel_loops(struct dt_builder *b, const char *verb) {
    const char *mark = dt_subject_mark(b);
    const int rank = dt_roll(b, 1, 2), count = dt_roll(b, 1, 3);
    const struct dt_type element = dt_some_element(b);
    struct range ranges[2];
    for (int d = 0; d < rank; d++)
        ranges[d] = some_range(b, index_form(b), 7 - 2 * rank, false);
    const struct dt_built *rows[3];
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        rows[i] = rows_for(b, ranges, rank, element);
    for (int i = 0; i < DT_MIN(count, 2); i++, mark = "") {
        dt_open_region(b, "%s {", parallel_head(b, ranges, rank, verb));
        const int from = i == 0 ? 0 : dt_roll(b, 0, 1), to = i == 0 ? 1 : dt_roll(b, 0, 2);
        map_element(b, ranges, rows[from], from != to && dt_one_in(b, 3), rows[to]);
        dt_close_region(b, "}%s", mark);
    }
}

static void parallel(struct dt_builder *b) {
    parallel_loops(b, "parallel");
}

static void forall(struct dt_builder *b) {
    parallel_loops(b, "forall");
}

static void parallel_reduction(struct dt_builder *b) {
    const int rank = dt_roll(b, 1, 2);
    struct range ranges[2];
    for (int d = 0; d < rank; d++)
        ranges[d] = some_range(b, index_form(b), 4, false);
    const struct dt_built *initial = dt_some(b, dt_some_scalar_form(b));
    const struct dt_form *form = initial->form;
    const struct dt_built *result = dt_name_value(b, form), *left = dt_name_value(b, form),
                          *right = dt_name_value(b, form);
    dt_open_region(b, "%s = %s init (%s) -> %s {", result->name,
                   parallel_head(b, ranges, rank, "parallel"), initial->name, form->text);
    struct dt_builts variables = {0};
    for (int d = 0; d < rank; d++)
        dt_add_built(b, &variables, ranges[d].variable);
    dt_open_region(b, "scf.reduce(%s) {", dt_work_on(b, &variables, form->element)->typed);
    dt_say(b, "^pair(%s, %s):", left->typed, right->typed);
    dt_say(b, "scf.reduce.return %s",
           dt_make(b, form, "arith.%s %s, %s", dt_some_combiner(b, form->element), left->name,
                   right->typed)
               ->typed);
    dt_close_region(b, "}");
    dt_close_region(b, "}");
    dt_admit(b, result);
}

/* Each turn replaces a row of its own. */
static void forall_on_tensor(struct dt_builder *b) {
    const struct dt_built *whole = dt_some_shaped(b, DT_IR_TENSOR, 1, 3, DT_STATIC);
    const struct dt_form *form = whole->form;
    const struct dt_built *result = dt_name_value(b, form), *shared = dt_name_value(b, form);
    const struct dt_built *row =
        dt_known_within(dt_name_value(b, index_form(b)), 0, form->shape.at[0] - 1);
    struct dt_extents part = form->shape;
    const char *offsets = row->name, *steps = "1";
    part.at[0] = 1;
    for (int d = 1; d < part.rank; d++) {
        offsets = dt_and(b, offsets, "0");
        steps = dt_and(b, steps, "1");
    }
    const struct dt_slice slice = {
        dt_phrase(b, "[%s] [%s] [%s]", offsets, dt_int_list(b, part.at, part.rank), steps),
        dt_with_shape(b, form, &part)};
    dt_open_region(
        b, "%s = scf.forall (%s) = (`0|0|1`) to (%d) step (`1|1|2`) shared_outs(%s = %s) -> (%s) {",
        result->name, row->name, form->shape.at[0], shared->name, whole->name, form->text);
    const struct dt_built *changed =
        dt_changed_by(b, dt_take_slice(b, dt_one_in(b, 3) ? whole : shared, slice), row);
    dt_open_region(b, "scf.forall.in_parallel {");
    dt_say(b, "tensor.parallel_insert_slice %s into %s%s : %s into %s", changed->name, shared->name,
           slice.text, changed->form->text, form->text);
    dt_close_region(b, "}");
    dt_close_region(b, "}");
    dt_admit(b, result);
}

/* For transforms that check no dependence: no turn touches memory that another writes. */
static void independent_loop(struct dt_builder *b, int rank, bool may_carry) {
    const char *mark = dt_subject_mark(b);
    struct range ranges[2];
    struct dt_carried carried[2];
    for (int d = 0; d < rank; d++)
        ranges[d] = some_range(b, index_form(b), 9 - 2 * rank, !dt_one_in(b, 4) || rank > 1);
    const struct dt_built *from = rows_for(b, ranges, rank, dt_some_element(b));
    const struct dt_built *to = rows_for(b, ranges, rank, from->form->element);
    for (int d = 0; d < rank; d++) {
        carried[d] = dt_carry(b, dt_some_to_carry(b, 0, may_carry ? 2 : 0));
        open_for(b, &ranges[d], &carried[d]);
    }
    const struct dt_built *value = map_element(b, ranges, from, 0, to);
    if (carried[0].inside.count > 0) dt_yield_changed(b, "scf.yield", &carried[0].inside, value);
    for (int d = rank; d-- > 0;)
        close_for(b, &carried[d], d == 0 ? mark : "");
}

static void stream(struct dt_builder *b) {
    independent_loop(b, 1, dt_one_in(b, 3));
}

static void independent_nest(struct dt_builder *b) {
    independent_loop(b, 2, false);
}

static const struct dt_step steps[] = {
    {"scf.for/body", any_loop},
    {"scf.for/nest", perfect_nest},
    {"scf.for/scaled", scaled_loop},
    {"scf.for/tiled", tiled_loop},
    {"scf.for/stream", stream},
    {"scf.for/independent", independent_nest},
    {"scf.parallel/memory", parallel},
    {"scf.parallel/reduce", parallel_reduction, 19},
    {"scf.forall/memory", forall, 19},
    {"scf.forall/tensor", forall_on_tensor, 19},
    {NULL},
};

#define SERIAL "scf.for/body scf.if memref.load memref.store"
#define ON_TENSORS "scf.for/body scf.if tensor.insert tensor.extract tensor.dim"
#define ON_LOOP(line) "%loop = transform.cast %it : !op to !transform.op<\"scf.for\">\n" line
#define LOOP "!transform.op<\"scf.for\">"

static const struct dt_recipe recipes[] = {
    {"canonicalize", "scf.", "`scf.for/|scf.parallel|scf.forall`", .weight = 3},
    {"scf-for-loop-peeling`||{skip-partial=false}`", SERIAL,
     "scf.for/body scf.for/tiled scf.for/nest", .weight = 2},
    {"scf-for-loop-peeling{peel-front}", SERIAL, "scf.for/body scf.for/tiled", 19},
    {"scf-for-loop-range-folding", SERIAL, "scf.for/scaled", .weight = 2},
    {"`scf-for-loop-specialization|scf-for-loop-canonicalization`", ON_TENSORS, "scf.for/tiled",
     .weight = 2},
    {"scf-for-to-while", SERIAL " scf.execute", "scf.for/"},
    {"`loop-invariant-code-motion|cse|control-flow-sink`", SERIAL " scf.while scf.parallel",
     "scf.for/body", .weight = 2},
    {"loop-invariant-subset-hoisting", ON_TENSORS, "scf.for/body", 19, 2},
    {DT_ON_FUNCTIONS("affine-loop-coalescing"), SERIAL, "scf.for/nest", .weight = 2},
    {"scf-parallel-loop-fusion", "scf.parallel/memory", "scf.parallel/memory", .weight = 2},
    {"scf-parallel-loop-tiling{parallel-loop-tile-sizes=`2|3|4,2|1,3|2,2``|| no-min-max-bounds`}",
     "scf.parallel", "scf.parallel/memory", .weight = 2},
    {"scf-parallel-loop-tiling{parallel-loop-tile-sizes=`2|3,2`},scf-parallel-loop-specialization",
     "scf.parallel", "scf.parallel/memory"},
    {"`scf-forall-to-for|scf-forall-to-parallel`", "scf.forall/memory", "scf.forall/memory", 19},
    {"scf-parallel-for-to-nested-fors", "scf.parallel/memory", "scf.parallel/memory", 22},
    {DT_SCRIPTED, SERIAL, NULL, 19, 3, .subject = "scf.for/body scf.for/nest",
     .script = "transform.loop.unroll %it {factor = `2|3|4|5|1`} : !op"},
    {DT_SCRIPTED, "", NULL, 19, .subject = "scf.for/independent",
     .script = "transform.loop.unroll_and_jam %it {factor = `2|3|4`} : !op"},
    {DT_SCRIPTED, "", NULL, 19, .subject = "scf.for/nest",
     .script = "%one = transform.loop.coalesce %it : (!op) -> !op"},
    {DT_SCRIPTED, SERIAL, NULL, 19, .subject = "scf.for/body",
     .script = "transform.loop.promote_if_one_iteration %it : !op"},
    {DT_SCRIPTED, "", NULL, 19, 2, .subject = "scf.for/stream",
     .script = ON_LOOP("%piped = transform.loop.pipeline %loop {iteration_interval = `1|2|3` : "
                       "i64, read_latency = `1|2|3` : i64} : (" LOOP ") -> !op")},
    {NULL},
};

const struct dt_theme dt_scf_theme = {steps, recipes};
