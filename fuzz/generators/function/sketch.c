#include "fuzz/generators/function/sketch.h"

#include "core/words.h"

#include <string.h>

#define THEME(name) &dt_##name##_theme,
const struct dt_theme *const dt_themes[] = {
#include "fuzz/generators/function/themes.def"
    NULL};

enum { MOST_STEPS = 256, DEEPEST_REGION = 3, MOST_VALUES = 150 };

#define USUAL_TYPES "`i32|i32|i32|f32|f32|i8|i64|i16|f64` `i32|f32|i64`"

bool dt_may_use(const struct dt_builder *b, const char *step) {
    return dt_is_among(b->operations, step);
}

static const struct dt_step *some_step(struct dt_builder *b, const char *names) {
    const struct dt_step *steps[MOST_STEPS];
    size_t count = 0;
    for (const struct dt_theme *const *theme = dt_themes; *theme; theme++)
        for (const struct dt_step *step = (*theme)->steps; step && step->name; step++)
            if (count < MOST_STEPS && step->since <= b->release && dt_is_among(names, step->name))
                steps[count++] = step;
    return count > 0 ? steps[dt_draw(b->choices, count)] : NULL;
}

static void take_step(struct dt_builder *b, bool is_favoured) {
    const struct dt_step *step = is_favoured && b->favoured ? some_step(b, b->favoured) : NULL;
    if (step == NULL) step = some_step(b, b->depth < DEEPEST_REGION ? b->operations : "arith.");
    step->write(b);
}

void dt_take_steps(struct dt_builder *b, int least, int most) {
    for (int left = dt_roll(b, least, most); left > 0 && b->named.count < MOST_VALUES; left--)
        take_step(b, b->depth == 0 ? dt_one_in(b, 2) : b->depth == 1 && dt_one_in(b, 4));
}

const char *dt_subject_mark(struct dt_builder *b) {
    const bool is_wanted = dt_sketch_of(b)->wants_subject;
    dt_sketch_of(b)->wants_subject = false;
    return is_wanted ? " {subject}" : "";
}

void dt_add_symbol(struct dt_builder *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = dt_arena_vprintf(b->arena, format, arguments);
    va_end(arguments);
    dt_sketch_of(b)->symbols = dt_phrase(b, "%s%s\n", dt_sketch_of(b)->symbols, text);
}

const struct dt_built *dt_new_input(struct dt_builder *b, const struct dt_form *form) {
    if (dt_is_static(&form->shape)) {
        const struct dt_built *argument = dt_admit(b, dt_name_value(b, form));
        dt_add_built(b, &dt_sketch_of(b)->arguments, argument);
        return argument;
    }
    struct dt_extents most = form->shape;
    memset(most.sizes, 0, sizeof most.sizes);
    const struct dt_built *whole = dt_new_input(b, dt_with_shape(b, form, &most));
    return dt_take_slice(b, whole, dt_leading_slice(b, whole->form, &form->shape));
}

const struct dt_form *dt_some_scalar_form(struct dt_builder *b) {
    return dt_scalar_form(b, dt_some_element(b));
}

const struct dt_built *dt_some_item(struct dt_builder *b, const struct dt_form *of) {
    return dt_some(b, dt_scalar_form(b, of->element));
}

const struct dt_built *dt_work_on(struct dt_builder *b, const struct dt_builts *scalars,
                                  struct dt_type element) {
    const struct dt_form *form = dt_scalar_form(b, element);
    const struct dt_built *value =
        scalars->count > 0 ? dt_cast_to(b, scalars->at[0], element) : dt_some(b, form);
    for (size_t i = 1; i < scalars->count; i++)
        value = dt_mix(b, value, scalars->at[i]);
    return dt_one_in(b, 2) ? dt_mix(b, value, dt_compute(b, form)) : value;
}

const char *dt_some_combiner(struct dt_builder *b, struct dt_type element) {
    if (!dt_type_is_float(element))
        return dt_phrase(b, "`addi|addi|addi|muli|maxsi|minsi|maxui|minui|andi|ori|xori`");
    return b->release < 19 ? dt_phrase(b, "`addf|mulf|maxf|minf`")
                           : dt_phrase(b, "`addf|addf|mulf|maximumf|minimumf|maxnumf|minnumf`");
}

const char *dt_some_combining_kind(struct dt_builder *b, struct dt_type element) {
    const char *name = dt_some_combiner(b, element);
    return dt_is_among("max min", name) ? name : dt_phrase(b, "%.*s", (int)strlen(name) - 1, name);
}

static void draw_elements(struct dt_builder *b, const struct dt_recipe *recipe,
                          const struct dt_family_scope *scope) {
    const char *names = dt_phrase(b, "%s", recipe->types ? recipe->types : USUAL_TYPES);
    for (size_t length; *names != '\0'; names += length + (names[length] == ' ')) {
        struct dt_type type;
        length = strcspn(names, " ");
        if (dt_type_parse(names, length, &type))
            b->elements[b->element_count++] = dt_draw_type(b->choices, scope, &type, 1);
    }
}

static bool is_argument(const struct dt_sketch *sketch, const struct dt_built *value) {
    for (size_t i = 0; i < sketch->arguments.count; i++)
        if (sketch->arguments.at[i] == value) return true;
    return false;
}

/* What nothing has used is returned, and a buffer that nothing has used since is copied out. */
static void show_results(struct dt_sketch *sketch) {
    struct dt_builder *b = &sketch->builder;
    for (size_t i = 0, count = b->pool_count; i < count; i++) {
        const struct dt_built *value = b->pool[i];
        if (value->is_constant || is_argument(sketch, value)) continue;
        if (value->form->container != DT_IR_MEMREF) {
            if (!value->is_used) dt_add_built(b, &sketch->results, value);
        } else if (!value->is_used || value->note) {
            const struct dt_built *out =
                dt_new_input(b, dt_with_shape(b, value->form, &value->form->shape));
            dt_say(b, "memref.copy %s, %s : %s to %s", value->name, out->name, value->form->text,
                   out->form->text);
        }
    }
    if (sketch->results.count == 0)
        dt_add_built(b, &sketch->results, dt_some(b, dt_some_scalar_form(b)));
    dt_say(b, "return %s : %s", dt_names_of(b, &sketch->results), dt_types_of(b, &sketch->results));
}

static const char *script_of(struct dt_builder *b, const struct dt_recipe *recipe) {
    if (strstr(recipe->passes, DT_SCRIPTED) == NULL) return "";
    const char *lines =
        "%fn = transform.structured.match ops{[\"func.func\"]} in %root : (!op) -> !op";
    if (recipe->subject)
        lines = dt_phrase(
            b,
            "%s\n%%it = transform.structured.match attributes {subject} in %%root : (!op) -> !op",
            lines);
    if (recipe->script || recipe->write_script)
        lines = dt_phrase(b, "%s\n%s", lines,
                          recipe->script ? recipe->script : recipe->write_script(b));
    if (recipe->patterns) {
        const struct dt_words names =
            dt_split_commas(dt_phrase(b, "%s", recipe->patterns), b->arena);
        lines = dt_phrase(b, "%s\ntransform.apply_patterns to %%fn {", lines);
        for (size_t i = 0; i < names.count; i++)
            lines = dt_phrase(b, "%s\n  transform.apply_patterns.%s", lines, names.at[i]);
        lines = dt_phrase(b, "%s\n} : !op", lines);
    }
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fputs("module attributes {transform.with_named_sequence} {\n"
          "  transform.named_sequence @__transform_main(%root: !transform.any_op "
          "{transform.readonly}) {\n    ",
          out);
    for (const char *at = lines; *at != '\0'; at++) {
        fputc(*at, out);
        if (*at == '\n') fputs("    ", out);
        if (dt_starts_with(at, "!op")) fputs("transform.any_", out);
    }
    fputs("\n    transform.yield\n  }\n}\n", out);
    return dt_draft_close(&draft, b->arena);
}

struct dt_sketch *dt_sketch(const struct dt_recipe *recipe, int release,
                            const struct dt_family_scope *scope, struct dt_choices *choices,
                            struct dt_arena *arena) {
    struct dt_sketch *sketch = DT_NEW(arena, struct dt_sketch, 1);
    struct dt_builder *b = &sketch->builder;
    *b = (struct dt_builder){choices, arena, release, dt_new_input, sketch};
    sketch->symbols = "";
    b->operations = dt_phrase(b, "arith. %s", recipe->steps);
    b->favoured = recipe->favoured ? dt_phrase(b, "%s", recipe->favoured) : NULL;
    b->flags = dt_one_in(b, 2) ? recipe->flags : 0;
    draw_elements(b, recipe, scope);
    dt_builder_begin(b);

    dt_take_steps(b, 0, 2);
    if (recipe->subject) {
        sketch->wants_subject = true;
        some_step(b, recipe->subject)->write(b);
    } else {
        take_step(b, true);
    }
    dt_take_steps(b, 0, recipe->subject ? 1 : 3);
    show_results(sketch);

    const char *body = dt_builder_end(b), *arguments = "", *script = script_of(b, recipe);
    for (size_t i = 0; i < sketch->arguments.count; i++)
        arguments = dt_and(b, arguments, "%s: %s", sketch->arguments.at[i]->name,
                           sketch->arguments.at[i]->form->text);
    sketch->text = dt_arena_printf(arena, "%sfunc.func @f(%s) -> (%s) {\n%s}\n%s", sketch->symbols,
                                   arguments, dt_types_of(b, &sketch->results), body, script);
    return sketch;
}
