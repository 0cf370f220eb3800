/* Two tiles of memory, global or in LDS, that are read and written in any order, in and out of
 * loops and branches. A value is used long after it was read, so a pass that moves, repeats or
 * merges a read must mind the writes between, and LDS needs its barriers. */
#include "fuzz/generators/kernel/sketch.h"

enum { PLACES = 2, MOST_DEPTH = 2 };

struct scene {
    struct dt_kernel_sketch *k;
    const struct dt_form *form; /* of what a place holds */
    bool is_in_lds, has_barriers;
    dt_val places[PLACES];
    dt_val condition; /* branches, masks and choices share it, as passes look for that */
};

static void play(struct scene *scene, int count);

static dt_val some_place(const struct scene *scene) {
    return scene->places[dt_one_in(&scene->k->b, 4)];
}

static dt_val some_condition(const struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    return dt_one_in(&k->b, 4) ? dt_some_truth(k, scene->condition->form, 0) : scene->condition;
}

static dt_val maybe_mask(const struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    return dt_one_in(&k->b, 3) ? dt_spread(k, some_condition(scene), scene->form)
                               : dt_maybe_mask(k, scene->form);
}

static dt_val read_place(struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    dt_val place = some_place(scene);
    if (!scene->is_in_lds) return dt_load_from(k, place, maybe_mask(scene));
    const struct dt_form *form = dt_one_in(&k->b, 2)
                                     ? scene->form
                                     : dt_tensor_form(k, scene->form->element, &scene->form->shape);
    return dt_make(&k->b, form, "ttg.local_load %s -> %s", place->typed, form->text);
}

static bool is_waiting(dt_val value, const void *form) {
    const struct dt_form *held = form;
    return !value->is_used && !value->is_constant && !dt_is_pointer(value) &&
           dt_type_equal(value->form->element, held->element) && dt_same_extents(value->form, held);
}

/* Mostly one that was read a while ago. */
static dt_val some_value(struct scene *scene) {
    dt_val found = dt_find_built(&scene->k->b, is_waiting, scene->form);
    return found ? found : read_place(scene);
}

static void look(struct scene *scene) {
    read_place(scene);
}

static void overwrite(struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    struct dt_builder *b = &k->b;
    dt_val value = dt_one_in(b, 4) ? read_place(scene) : dt_fresh(k, scene->form);
    dt_val place = some_place(scene);
    if (scene->is_in_lds) {
        dt_say(b, "ttg.local_store %s, %s : %s -> %s", value->name, place->name, value->form->text,
               place->form->text);
        return;
    }
    dt_val mask = dt_one_in(b, 2) ? maybe_mask(scene) : NULL;
    if (scene->has_barriers) dt_barrier(k);
    dt_store_to(k, place, value, mask);
    if (scene->has_barriers) dt_barrier(k);
}

static void use(struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    struct dt_builder *b = &k->b;
    dt_val value = some_value(scene);
    if (value->form->container == DT_IR_SCALAR) value = dt_spread(k, value, k->tile);
    if (dt_one_in(b, 4)) {
        dt_add_step_of(k, &dt_kernel_shapes);
        return;
    }
    if (k->is_ttgir && dt_one_in(b, 2))
        value = dt_converted(k, value, dt_some_layout(k, &value->form->shape));
    else if (!k->is_ttgir && dt_one_in(b, 2))
        value = value->form->shape.rank > 1 ? dt_transposed(k, value) : dt_broadcast(k, value);
    dt_observe(k, value);
}

static void choose_value(struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    dt_val value = some_value(scene), other = dt_fresh(k, value->form);
    dt_val condition = some_condition(scene);
    if (dt_one_in(&k->b, 3))
        dt_either(k, condition, other, value);
    else
        dt_either(k, condition, value, other);
}

static void choose_place(struct scene *scene) {
    scene->places[0] =
        dt_either(scene->k, some_condition(scene), scene->places[1], scene->places[0]);
}

static void arm(struct scene scene, bool yields) {
    struct dt_builder *b = &scene.k->b;
    const size_t mark = b->pool_count;
    play(&scene, dt_roll(b, !yields, 2));
    dt_observe_since(scene.k, mark);
    if (yields) dt_say(b, "scf.yield %s", scene.places[dt_one_in(b, 2)]->typed);
}

static void branch(struct scene *scene) {
    struct dt_builder *b = &scene->k->b;
    if (b->depth >= MOST_DEPTH) return;
    dt_val condition = some_condition(scene);
    dt_val chosen = dt_one_in(b, 3) ? dt_name_value(b, scene->places[0]->form) : NULL;
    if (chosen)
        dt_open_region(b, "%s = scf.if %s -> (%s) {", chosen->name, condition->name,
                       chosen->form->text);
    else
        dt_open_region(b, "scf.if %s {", condition->name);
    arm(*scene, chosen != NULL);
    if (chosen || dt_one_in(b, 2)) {
        dt_next_region(b, "} else {");
        arm(*scene, chosen != NULL);
    }
    dt_close_region(b, "}");
    if (chosen) scene->places[0] = chosen;
}

/* It may swap the places in each turn, as double buffering does. */
static void repeat(struct scene *scene) {
    struct dt_kernel_sketch *k = scene->k;
    struct dt_builder *b = &k->b;
    if (b->depth >= MOST_DEPTH) return;
    struct dt_loop loop = {.is_while = dt_one_in(b, 5)};
    struct scene inner = *scene;
    const size_t swapped = dt_one_in(b, 3) ? PLACES : 0;
    for (size_t i = 0; i < swapped; i++)
        inner.places[i] = dt_add_carried(k, &loop, scene->places[i])->inside;
    dt_open_loop(k, &loop);
    const size_t mark = b->pool_count;
    play(&inner, dt_roll(b, 1, 3));
    dt_observe_since(k, mark);
    for (size_t i = 0; i < swapped; i++) {
        loop.at[i].next = inner.places[PLACES - 1 - i];
        scene->places[i] = loop.at[i].result;
    }
    dt_close_loop(k, &loop);
}

static void play(struct scene *scene, int count) {
    static const struct {
        void (*act)(struct scene *scene);
        uint8_t weight;
    } rows[] = {{use, 5},          {look, 3},   {overwrite, 6}, {choose_value, 2},
                {choose_place, 1}, {branch, 2}, {repeat, 3}};
    for (; count > 0; count--)
        DT_SOME_ROW(scene->k, rows)->act(scene);
}

static void read_and_write(struct dt_kernel_sketch *k) {
    struct dt_builder *b = &k->b;
    struct scene scene = {k, dt_some_tile(k), k->is_ttgir && !dt_one_in(b, 6), dt_one_in(b, 2)};
    if (!scene.is_in_lds && dt_one_in(b, 8)) {
        scene.form = dt_scalar_form(b, scene.form->element);
        scene.has_barriers = true;
    }
    const char *layout = scene.is_in_lds ? dt_some_shared_layout(k, scene.form) : NULL;
    for (size_t i = 0; i < PLACES; i++) {
        const int count = dt_most_elements(&scene.form->shape);
        scene.places[i] = scene.is_in_lds
                              ? dt_new_lds(k, scene.form, layout, dt_fresh(k, scene.form)).value
                              : dt_advance(k, dt_own_buffer(k, scene.form->element, count),
                                           dt_places(k, scene.form));
    }
    scene.condition = dt_some_truth(k, dt_scalar_form(b, DT_I1), 0);
    look(&scene);
    if (!dt_one_in(b, 3)) overwrite(&scene);
    play(&scene, dt_roll(b, 2, 5));
    if (scene.is_in_lds) look(&scene);
}

static const struct dt_kernel_step steps[] = {{read_and_write, 1}};

const struct dt_kernel_theme dt_kernel_motion = {steps, DT_COUNT(steps), .weight = 6,
                                                 .most_steps = 1, .ttgir_in_8 = 3};
