/* Buffers, and views of them that alias. */
#include "fuzz/generators/function/carried.h"

static const struct dt_built *some_memref(struct dt_builder *b, int least_rank, uint32_t needs) {
    return dt_some_shaped(b, DT_IR_MEMREF, least_rank, DT_MAX_BUILT_RANK, needs);
}

static const char *some_element_of(struct dt_builder *b, const struct dt_built *memory) {
    return dt_phrase(b, "%s[%s]", memory->name, dt_some_place(b, &memory->form->shape, 1));
}

static const struct dt_built *load_from(struct dt_builder *b, const struct dt_built *memory) {
    return dt_make(b, dt_scalar_form(b, memory->form->element), "memref.load %s : %s",
                   some_element_of(b, memory), memory->form->text);
}

static void store_to(struct dt_builder *b, const struct dt_built *memory) {
    const struct dt_built *item = dt_some_item(b, memory->form);
    dt_say(b, "memref.store %s, %s : %s", item->name, some_element_of(b, memory),
           memory->form->text);
}

static void copy(struct dt_builder *b, const struct dt_built *from, const struct dt_built *to) {
    dt_say(b, "memref.copy %s, %s : %s to %s", from->name, to->name, from->form->text,
           to->form->text);
}

static void load(struct dt_builder *b) {
    load_from(b, some_memref(b, 0, DT_NOT_EMPTY));
}

static void store(struct dt_builder *b) {
    store_to(b, some_memref(b, 0, DT_NOT_EMPTY));
}

/* What folds into an access is tested by one. */
static void use_latest(struct dt_builder *b) {
    const struct dt_built *view = b->pool[b->pool_count - 1];
    for (int d = 0; d < view->form->shape.rank; d++)
        if (dt_least_extent(&view->form->shape, d) == 0) return;
    if (dt_one_in(b, 2)) store_to(b, view);
    if (dt_one_in(b, 2)) load_from(b, view);
}

static void allocate(struct dt_builder *b) {
    const struct dt_extents shape = dt_some_extents(b, dt_roll(b, 0, 2), true);
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &shape);
    const struct dt_built *source = shape.rank == 0 ? NULL : dt_new_input(b, form);
    struct dt_built *local =
        dt_make(b, form, "memref.`alloc|alloca`(%s) : %s", dt_dynamic_sizes(b, &shape), form->text);
    if (source == NULL) {
        store_to(b, local);
        return;
    }
    copy(b, source, local);
    local->note = local;
}

/* Every element is written and then read, at constant indices only: it can live in registers. */
static void scratch(struct dt_builder *b) {
    const struct dt_extents shape = {dt_roll(b, 0, 1), {3}};
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &shape);
    const struct dt_built *local = dt_name_value(b, form);
    const bool is_on_heap = dt_one_in(b, 4);
    const char *places[3];
    dt_say(b, "%s = memref.%s() : %s", local->name, is_on_heap ? "alloc" : "alloca", form->text);
    for (int i = 0; i < 3; i++) {
        places[i] = dt_phrase(b, "%s[%s] : %s", local->name,
                              shape.rank ? dt_index_of(b, i)->name : "", form->text);
        dt_say(b, "memref.store %s, %s", dt_some_item(b, form)->name, places[i]);
    }
    for (int left = dt_roll(b, 1, 3); left > 0; left--) {
        const int control = dt_roll(b, 0, 2);
        if (control == 1) dt_open_region(b, "scf.if %s {", dt_some_condition(b)->name);
        if (control == 2) {
            const struct dt_built *one = dt_index_of(b, 1), *end = dt_some_index(b, 0, 4);
            dt_open_region(b, "scf.for %s = %s to %s step %s {", dt_name_value(b, one->form)->name,
                           one->name, end->name, one->name);
        }
        const struct dt_built *old = dt_make(b, dt_scalar_form(b, form->element), "memref.load %s",
                                             DT_PICK(b->choices, places));
        const struct dt_built *changed = dt_mix(b, old, dt_some_item(b, form));
        dt_say(b, "memref.store %s, %s", changed->name, DT_PICK(b->choices, places));
        if (control != 0) dt_close_region(b, "}");
    }
    for (int i = 0; i < (shape.rank ? 3 : 1); i++)
        dt_make(b, dt_scalar_form(b, form->element), "memref.load %s", places[i]);
    if (is_on_heap) dt_say(b, "memref.dealloc %s", local->typed);
}

static void subview(struct dt_builder *b) {
    const struct dt_built *whole = some_memref(b, 1, 0);
    dt_take_slice(b, whole, dt_some_slice(b, whole->form));
    use_latest(b);
}

static void collapse(struct dt_builder *b) {
    dt_collapse_shape(b, DT_IR_MEMREF);
    use_latest(b);
}

static void expand(struct dt_builder *b) {
    dt_expand_shape(b, DT_IR_MEMREF);
    use_latest(b);
}

static void cast(struct dt_builder *b) {
    dt_cast_shape(b, DT_IR_MEMREF);
}

static void dim(struct dt_builder *b) {
    dt_ask_shape(b, DT_IR_MEMREF);
}

static void transpose(struct dt_builder *b) {
    const struct dt_built *from = some_memref(b, 2, 0);
    const struct dt_ir_type *type = dt_read_form(b, from->form);
    struct dt_form form = *from->form;
    int order[DT_MAX_BUILT_RANK];
    int64_t strides[DT_MAX_BUILT_RANK];
    const char *in = "", *out = "";
    dt_some_order(b, order, form.shape.rank);
    form.shape = dt_in_order(&form.shape, order);
    for (int d = 0; d < form.shape.rank; d++) {
        strides[d] = type->strides.at[order[d]];
        in = dt_and(b, in, "d%d", d);
        out = dt_and(b, out, "d%d", order[d]);
    }
    form.rest = dt_strided_layout(b, strides, form.shape.rank, type->offset);
    const struct dt_form *result = dt_form_of(b, form);
    dt_make(b, result, "memref.transpose %s (%s) -> (%s) : %s to %s", from->name, in, out,
            from->form->text, result->text);
    use_latest(b);
}

/* The offset counts from the start of the buffer, also when a view is cast. */
static void reinterpret(struct dt_builder *b) {
    const struct dt_extents row = {1, {48}}, shape = {2, {dt_roll(b, 1, 3), 4}};
    const struct dt_built *from =
        dt_new_input(b, dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &row));
    if (dt_one_in(b, 3))
        from =
            dt_take_slice(b, from, dt_leading_slice(b, from->form, &(struct dt_extents){1, {40}}));
    const struct dt_built *offset = dt_some_index(b, 0, 5), *stride = dt_some_index(b, 8, 12);
    const int64_t strides[] = {dt_one_in(b, 3) ? DT_NONE : stride->low, 1 + (offset->low & 1)};
    const int64_t start = dt_one_in(b, 3) ? DT_NONE : offset->low;
    const struct dt_form *form =
        dt_form_of(b, (struct dt_form){.container = DT_IR_MEMREF,
                                       .element = from->form->element,
                                       .shape = shape,
                                       .rest = dt_strided_layout(b, strides, 2, start)});
    dt_make(b, form,
            "memref.reinterpret_cast %s to offset: [%s], sizes: [%d, 4], strides: [%s, %" PRId64
            "] : %s to %s",
            from->name, start == DT_NONE ? offset->name : dt_phrase(b, "%" PRId64, start),
            shape.at[0],
            strides[0] == DT_NONE ? stride->name : dt_phrase(b, "%" PRId64, strides[0]), strides[1],
            from->form->text, form->text);
    use_latest(b);
}

static void view_bytes(struct dt_builder *b) {
    const struct dt_extents row = {1, {128}};
    struct dt_extents shape = {2, {dt_roll(b, 1, 3), 4}};
    const struct dt_built *bytes =
        dt_new_input(b, dt_shaped_form(b, DT_IR_MEMREF, (struct dt_type)DT_INT(8), &row));
    if (dt_one_in(b, 2)) shape.sizes[0] = dt_some_index(b, 1, shape.at[0]);
    const struct dt_form *form =
        dt_shaped_form(b, DT_IR_MEMREF, (struct dt_type)DT_INT(32), &shape);
    const struct dt_built *shift = dt_index_of(b, INT64_C(4) * dt_roll(b, 0, 8));
    dt_make(b, form, "memref.view %s[%s][%s] : %s to %s", bytes->name, shift->name,
            dt_dynamic_sizes(b, &shape), bytes->form->text, form->text);
    use_latest(b);
}

static void reshape(struct dt_builder *b) {
    const struct dt_built *from = some_memref(b, 1, DT_STATIC | DT_CONTIGUOUS);
    const struct dt_extents one = {1, {1}}, flat = {1, {dt_most_elements(&from->form->shape)}};
    const struct dt_built *sizes =
        dt_name_value(b, dt_shaped_form(b, DT_IR_MEMREF, (struct dt_type)DT_INDEX, &one));
    const struct dt_built *size = dt_index_of(b, flat.at[0]), *zero = dt_index_of(b, 0);
    const struct dt_form *form = dt_with_shape(b, from->form, &flat);
    dt_say(b, "%s = memref.alloca() : %s", sizes->name, sizes->form->text);
    dt_say(b, "memref.store %s, %s[%s] : %s", size->name, sizes->name, zero->name,
           sizes->form->text);
    dt_make(b, form, "memref.reshape %s(%s) : (%s, %s) -> %s", from->name, sizes->name,
            from->form->text, sizes->form->text, form->text);
}

static void metadata(struct dt_builder *b) {
    const struct dt_built *of = some_memref(b, 1, DT_NOT_EMPTY);
    const struct dt_built *base =
        dt_name_value(b, dt_with_shape(b, of->form, &(struct dt_extents){0}));
    struct dt_builts numbers = {0};
    for (int i = 0; i <= 2 * of->form->shape.rank; i++)
        dt_add_built(b, &numbers, dt_name_value(b, dt_scalar_form(b, (struct dt_type)DT_INDEX)));
    dt_say(b, "%s, %s = memref.extract_strided_metadata %s -> %s, %s", base->name,
           dt_names_of(b, &numbers), of->typed, base->form->text, dt_types_of(b, &numbers));
    /* The stride of an extent of 1 can be anything. */
    for (int d = 0, rank = of->form->shape.rank; d < rank; d++) {
        dt_admit(b, numbers.at[1 + d]);
        if (dt_least_extent(&of->form->shape, d) > 1) dt_admit(b, numbers.at[1 + rank + d]);
    }
    dt_admit(b, numbers.at[0]);
}

static void pointer_distance(struct dt_builder *b) {
    const struct dt_built *whole = some_memref(b, 1, 0), *ends[2];
    const struct dt_built *const of[] = {whole,
                                         dt_take_slice(b, whole, dt_some_slice(b, whole->form))};
    for (size_t i = 0; i < DT_COUNT(of); i++) {
        ends[i] = dt_name_value(b, dt_scalar_form(b, (struct dt_type)DT_INDEX));
        dt_say(b, "%s = memref.extract_aligned_pointer_as_index %s -> index", ends[i]->name,
               of[i]->typed);
    }
    dt_make(b, ends[0]->form, "arith.subi %s, %s", ends[0]->name, ends[1]->typed);
}

static void global(struct dt_builder *b) {
    const struct dt_extents shape = dt_some_extents(b, dt_roll(b, 0, 2), false);
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &shape);
    const struct dt_built *table = dt_name_value(b, form);
    dt_add_symbol(b, "memref.global \"private\" constant @table%s : %s = %s", table->name + 2,
                  form->text, dt_dense_literal(b, form));
    dt_say(b, "%s = memref.get_global @table%s : %s", table->name, table->name + 2, form->text);
    load_from(b, table);
}

static void atomic(struct dt_builder *b) {
    const struct dt_built *memory = some_memref(b, 0, DT_NOT_EMPTY),
                          *item = dt_some_item(b, memory->form);
    const char *place = some_element_of(b, memory), *type = item->form->text;
    if (!dt_one_in(b, 3)) {
        dt_make(b, item->form, "memref.atomic_rmw %s %s, %s : (%s, %s) -> %s",
                dt_type_is_float(item->form->element)
                    ? "`addf|mulf|assign|maximumf|minimumf`"
                    : "`addi|muli|assign|maxs|maxu|mins|minu|ori|andi`",
                item->name, place, type, memory->form->text, type);
        return;
    }
    const struct dt_built *old = dt_name_value(b, item->form),
                          *result = dt_name_value(b, item->form);
    dt_open_region(b, "%s = memref.generic_atomic_rmw %s : %s {", result->name, place,
                   memory->form->text);
    dt_say(b, "^old(%s):", old->typed);
    dt_say(b, "memref.atomic_yield %s", dt_mix(b, old, item)->typed);
    dt_close_region(b, "}");
}

static void reallocate(struct dt_builder *b) {
    const struct dt_extents old = dt_some_extents(b, 1, true), new = dt_some_extents(b, 1, true);
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &old);
    const struct dt_built *first = dt_name_value(b, form),
                          *second = dt_name_value(b, dt_with_shape(b, form, &new));
    dt_say(b, "%s = memref.alloc(%s) : %s", first->name, dt_dynamic_sizes(b, &old), form->text);
    copy(b, dt_new_input(b, form), first);
    dt_say(b, "%s = memref.realloc %s%s : %s to %s", second->name, first->name,
           new.sizes[0] ? dt_phrase(b, "(%s)", new.sizes[0]->name) : "", form->text,
           second->form->text);
    const int kept = DT_MIN(dt_least_extent(&old, 0), dt_least_extent(&new, 0));
    if (kept > 0)
        dt_make(b, dt_scalar_form(b, form->element), "memref.load %s[%s] : %s", second->name,
                dt_some_index(b, 0, kept - 1)->name, second->form->text);
    dt_say(b, "memref.dealloc %s", second->typed);
}

static void scope(struct dt_builder *b) {
    const struct dt_built *result = dt_name_value(b, dt_some_scalar_form(b));
    dt_open_region(b, "%s = memref.alloca_scope -> %s {", result->name, result->form->text);
    dt_say(b, "memref.alloca_scope.return %s", dt_compute(b, result->form)->typed);
    dt_close_region(b, "}");
    dt_admit(b, result);
}

/* Operations that only tell the compiler something. */
static void hints(struct dt_builder *b) {
    const struct dt_extents shape = dt_some_extents(b, 1, false);
    const struct dt_form *form = dt_shaped_form(b, DT_IR_MEMREF, dt_some_element(b), &shape);
    const struct dt_built *first = dt_new_input(b, form), *second = dt_new_input(b, form);
    const struct dt_built *aligned =
        dt_make(b, form, "memref.assume_alignment %s, 1 : %s", first->name, form->text);
    const struct dt_built *left = dt_name_value(b, form), *right = dt_name_value(b, form),
                          *far = dt_name_value(b, form);
    dt_say(b, "%s, %s = memref.distinct_objects %s, %s : %s, %s", left->name, right->name,
           aligned->name, second->name, form->text, form->text);
    dt_say(b, "memref.prefetch %s, read, locality<1>, data : %s", some_element_of(b, left),
           form->text);
    copy(b, left, right);
    struct dt_form elsewhere = *form;
    elsewhere.rest = "1";
    const char *type = dt_form_of(b, elsewhere)->text;
    dt_say(b, "%s = memref.memory_space_cast %s to %s", far->name, right->typed, type);
    dt_make(b, form, "memref.memory_space_cast %s : %s to %s", far->name, type, form->text);
}

static const struct dt_step steps[] = {
    {"memref.load", load},
    {"memref.store", store},
    {"memref.alloc/copied", allocate},
    {"memref.alloc/scratch", scratch},
    {"memref.subview", subview},
    {"memref.collapse_shape", collapse},
    {"memref.expand_shape", expand},
    {"memref.cast", cast},
    {"memref.dim", dim},
    {"memref.transpose", transpose},
    {"memref.reinterpret_cast", reinterpret},
    {"memref.view", view_bytes},
    {"memref.reshape", reshape},
    {"memref.extract_strided_metadata", metadata},
    {"memref.extract_aligned_pointer_as_index", pointer_distance},
    {"memref.get_global", global},
    {"memref.atomic_rmw", atomic, 19},
    {"memref.realloc", reallocate},
    {"memref.scope", scope},
    {"memref.assume_alignment", hints, 22},
    {NULL},
};

#define VIEWS "memref.subview memref.collapse memref.expand"
#define ACCESSES " memref.load memref.store memref.dim memref.cast"

static const struct dt_recipe recipes[] = {
    {"canonicalize", "memref.",
     "`memref.subview|memref.cast memref.dim|memref.rein memref.view "
     "memref.extract|memref.alloc|" VIEWS "`",
     .weight = 4},
    {"fold-memref-alias-ops", VIEWS ACCESSES, VIEWS, .weight = 3},
    {"fold-memref-alias-ops", VIEWS " vector.load vector.masked vector.transfer/memref", VIEWS, 19,
     2},
    {"expand-strided-metadata",
     VIEWS ACCESSES " memref.extract memref.rein memref.transpose memref.alloc", VIEWS,
     .weight = 2},
    {"flatten-memref",
     "memref.load memref.store memref.subview memref.transpose memref.rein memref.alloc",
     "memref.subview", 22},
    {"`memref-expand|expand-realloc`", "memref.atomic memref.reshape memref.realloc", "memref.",
     19},
    {"`|convert-scf-to-cf,``mem2reg|sroa|sroa,mem2reg`", "memref.alloc", "memref.alloc/scratch", 19,
     2},
    {DT_ON_FUNCTIONS("`buffer-hoisting|buffer-loop-hoisting|promote-buffers-to-stack`"),
     "memref.alloc memref.load memref.store scf.for/body scf.if",
     "scf.for/body scf.if memref.alloc"},
    {"`|expand-strided-metadata,`finalize-memref-to-llvm", "memref.", "memref.", 19, 2},
    {DT_SCRIPTED, VIEWS ACCESSES, VIEWS, 19,
     .patterns =
         "memref.`extract_address_computations|expand_strided_metadata|fold_memref_alias_ops`"},
    {DT_SCRIPTED, "memref.alloc memref.subview memref.load memref.store", "memref.alloc", 19,
     .script = "transform.memref.erase_dead_alloc_and_stores %fn : (!op) -> ()"},
    {NULL},
};

const struct dt_theme dt_memref_theme = {steps, recipes};
