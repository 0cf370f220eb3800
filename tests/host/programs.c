#include "tests/host/host.h"

#include "fuzz/generators/function/sketch.h"

/* Numbers at the edges, in every element of a tensor, would leave little but NaNs to compare. */
static const char *elements(struct dt_builder *b, const struct dt_form *form, int dimension,
                            bool is_tame) {
    if (dimension == form->shape.rank)
        return is_tame && form->element.bits > 4 && form->element.format <= DT_FORMAT_BRAIN
                   ? dt_phrase(b, dt_type_is_float(form->element) ? "%d.`0|5`" : "%d",
                               dt_roll(b, -7, 7))
                   : dt_some_literal(b, form->element);
    const char *list = "";
    for (int i = 0; i < form->shape.at[dimension]; i++)
        list = dt_and(b, list, "%s", elements(b, form, dimension + 1, is_tame));
    return dt_phrase(b, "[%s]", list);
}

static const struct dt_built *argument(struct dt_builder *b, const struct dt_form *form,
                                       const char **globals) {
    if (form->container == DT_IR_SCALAR)
        return form->element.format == DT_FORMAT_INDEX ? dt_index_of(b, dt_roll(b, -3, 60))
                                                       : dt_some_constant(b, form);
    const char *contents = elements(b, form, 0, !dt_one_in(b, 4));
    if (form->container != DT_IR_MEMREF)
        return dt_make(b, form, "arith.constant dense<%s> : %s", contents, form->text);
    *globals = dt_phrase(b, "%smemref.global \"private\" @given%zu : %s = dense<%s>\n", *globals,
                         b->named.count, form->text, contents);
    return dt_make(b, form, "memref.get_global @given%zu : %s", b->named.count, form->text);
}

static void show_scalar(struct dt_builder *b, const struct dt_built *value) {
    const struct dt_type element = value->form->element, whole = DT_INT(64);
    if (dt_is_among("complex", value->form->item)) {
        show_scalar(b, dt_make(b, dt_scalar_form(b, element), "complex.re %s", value->typed));
        show_scalar(b, dt_make(b, dt_scalar_form(b, element), "complex.im %s", value->typed));
        return;
    }
    if (!dt_type_is_float(element)) value = dt_cast_to(b, value, whole);
    dt_say(b, "func.call @show_%s(%s) : (%s) -> ()", value->form->text, value->name,
           value->form->text);
}

static void show(struct dt_builder *b, const struct dt_built *value) {
    const struct dt_form *form = value->form, *item = dt_scalar_form(b, form->element);
    if (form->container == DT_IR_SCALAR) {
        show_scalar(b, value);
        return;
    }
    const bool is_vector = form->container == DT_IR_VECTOR;
    if (is_vector && form->shape.rank != 1) {
        form = dt_with_shape(b, form, &(struct dt_extents){1, {dt_most_elements(&form->shape)}});
        value = dt_make(b, form, "vector.shape_cast %s to %s", value->typed, form->text);
    }
    const struct dt_built *zero = dt_index_of(b, 0), *one = dt_index_of(b, 1);
    struct dt_builts indices = {0};
    for (int d = 0; d < form->shape.rank; d++) {
        const struct dt_built *extent =
            dt_index_of(b, form->shape.sizes[d] ? d : form->shape.at[d]);
        if (form->shape.sizes[d])
            show_scalar(b, extent = dt_make(b, one->form, "tensor.dim %s, %s : %s", value->name,
                                            extent->name, form->text));
        dt_add_built(b, &indices, dt_name_value(b, one->form));
        dt_open_region(b, "scf.for %s = %s to %s step %s {", indices.at[d]->name, zero->name,
                       extent->name, one->name);
    }
    show_scalar(b, dt_make(b, item, "%s %s[%s] : %s%s",
                           is_vector                         ? "vector.extract"
                           : form->container == DT_IR_TENSOR ? "tensor.extract"
                                                             : "memref.load",
                           value->name, dt_names_of(b, &indices),
                           is_vector ? dt_phrase(b, "%s from ", item->text) : "", form->text));
    for (int d = 0; d < form->shape.rank; d++)
        dt_close_region(b, "}");
}

/* Each recipe in turn, without its pipeline. */
static struct dt_recipe recipe_for(uint64_t number) {
    for (;;) {
        uint64_t count = 0;
        for (const struct dt_theme *const *theme = dt_themes; *theme; theme++)
            for (const struct dt_recipe *recipe = (*theme)->recipes; recipe->passes; recipe++)
                for (int i = 0; i < DT_MAX(recipe->weight, 1); i++)
                    if (count++ == number) return *recipe;
        number %= DT_MAX(count, 1);
    }
}

const char *host_program(uint64_t seed, uint64_t number, struct dt_arena *arena) {
    struct dt_choices choices = dt_choices_seeded(seed, number);
    struct dt_recipe recipe = recipe_for(number);
    recipe.passes = "";
    const struct dt_sketch *sketch =
        dt_sketch(&recipe, 22, &(struct dt_family_scope){0}, &choices, arena);

    struct dt_builder *b = &(struct dt_builder){&choices, arena, 22};
    struct dt_builts arguments = {0}, results = {0};
    const char *symbols = "";
    dt_builder_begin(b);
    for (size_t i = 0; i < sketch->arguments.count; i++)
        dt_add_built(b, &arguments, argument(b, sketch->arguments.at[i]->form, &symbols));
    for (size_t i = 0; i < sketch->results.count; i++)
        dt_add_built(b, &results, dt_name_value(b, sketch->results.at[i]->form));
    dt_say(b, "%s = func.call @f(%s) : (%s) -> (%s)", dt_names_of(b, &results),
           dt_names_of(b, &arguments), dt_types_of(b, &arguments), dt_types_of(b, &results));
    for (size_t i = 0; i < results.count; i++)
        show(b, results.at[i]);
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.at[i]->form->container == DT_IR_MEMREF) show(b, arguments.at[i]);
    const char *body = dt_builder_end(b);
    for (size_t i = 0; i < DT_COUNT(host_shown_types); i++)
        symbols = dt_phrase(b, "%sfunc.func private @show_%s(%s)\n", symbols, host_shown_types[i],
                            host_shown_types[i]);
    return dt_phrase(b, "%s%sfunc.func @main() {\n%s  return\n}\n", sketch->text, symbols, body);
}
