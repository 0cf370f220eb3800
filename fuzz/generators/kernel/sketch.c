#include "fuzz/generators/kernel/sketch.h"

#include "fuzz/generators/kernel/parts.h"

#include <string.h>

enum {
    CASES_A_STRETCH = 8,
    MOST_ROWS = 48,
    MLIR_RELEASE = 19,
    MOST_OBSERVED = 4,
    MOST_VALUES = 100
};

static const struct dt_kernel_theme *const themes[] = {
#define THEME(name) &dt_kernel_##name,
#include "fuzz/generators/kernel/themes.def"
#undef THEME
};

size_t dt_some_row(struct dt_kernel_sketch *k, const uint8_t *weight, size_t stride, size_t count) {
    uint8_t weights[MOST_ROWS];
    bool is_any_on = false;
    for (size_t i = 0; i < count; i++) {
        const bool is_on = k->swarm >> (i + 7 * count) % 64 & 1;
        weights[i] = is_on ? weight[i * stride] : 0;
        is_any_on |= weights[i] > 0;
    }
    return is_any_on ? dt_weighted(k->b.choices, weights, count) : 0;
}

bool dt_is_on(const struct dt_kernel_sketch *k, const char *device) {
    return strcmp(k->kernel->device.head.name, device) == 0;
}

const char *dt_new_name(struct dt_kernel_sketch *k) {
    return dt_name_value(&k->b, k->tile)->name;
}

static const struct dt_kernel_theme *some_theme(struct dt_choices *choices) {
    uint8_t weights[DT_COUNT(themes)];
    for (size_t i = 0; i < DT_COUNT(themes); i++)
        weights[i] = themes[i]->weight;
    return themes[dt_weighted(choices, weights, DT_COUNT(themes))];
}

void dt_add_steps(struct dt_kernel_sketch *k, int count) {
    for (; count > 0 && k->b.named.count < MOST_VALUES; count--) {
        const struct dt_kernel_theme *theme =
            dt_one_in(&k->b, k->b.depth > 0 ? 2 : 6) ? some_theme(k->b.choices) : k->theme;
        if (theme->ttgir_in_8 == (k->is_ttgir ? 0 : 8)) theme = k->theme;
        const struct dt_kernel_step *step = &theme->steps[dt_some_row(
            k, &theme->steps->weight, sizeof *theme->steps, theme->step_count)];
        if (k->is_ttgir && step->is_ttir_only) step = k->theme->steps;
        step->take(k);
    }
}

void dt_add_step_of(struct dt_kernel_sketch *k, const struct dt_kernel_theme *theme) {
    const struct dt_kernel_theme *own = k->theme;
    k->theme = theme;
    dt_add_steps(k, 1);
    k->theme = own;
}

void dt_observe_since(struct dt_kernel_sketch *k, size_t pool_count) {
    int left = MOST_OBSERVED;
    for (size_t i = k->b.pool_count; i-- > pool_count && left > 0;) {
        dt_val value = k->b.pool[i];
        if (value->is_used || value->is_constant || dt_is_pointer(value)) continue;
        dt_observe(k, value);
        left--;
    }
}

static dt_val input(struct dt_builder *b, const struct dt_form *form) {
    return dt_fresh(b->owner, form);
}

void dt_kernel_begin(struct dt_kernel_sketch *k) {
    k->b.owner = k;
    k->b.input = input;
    k->b.has_only_splats = true;
    k->b.release = MLIR_RELEASE;
    k->b.operations = "arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi "
                      "arith.remui arith.andi arith.ori "
                      "arith.xori arith.sh arith.min arith.max arith.addf arith.subf arith.mulf "
                      "arith.cmp arith.select "
                      "arith.ext arith.trunc arith.sitofp arith.uitofp math.abs";
    k->signature = k->callees = "";
    dt_builder_begin(&k->b);
}

const char *dt_kernel_module(struct dt_kernel_sketch *k) {
    const struct dt_kernel_device *device = &k->kernel->device;
    const bool is_amd = device->vendor == DT_KERNEL_AMD;
    const char *attributes =
        k->is_ttgir
            ? dt_phrase(&k->b,
                        " attributes {\"ttg.num-ctas\" = 1 : i32, \"ttg.num-warps\" = %" PRId64
                        " : i32, ttg.target = \"%s:%s\", \"ttg.threads-per-warp\" = %" PRId64
                        " : i32}",
                        k->kernel->waves, is_amd ? "hip" : "cuda",
                        device->head.name + (is_amd ? 0 : strlen("sm")), device->lanes)
            : "";
    return dt_phrase(&k->b, "module%s {\ntt.func public @k(%s) {\n%s  tt.return\n}\n%s}\n",
                     attributes, k->signature, dt_builder_end(&k->b), k->callees);
}

static void add_option(struct dt_kernel_case *kernel, struct dt_kernel_option option,
                       struct dt_arena *arena) {
    *DT_APPEND(arena, kernel->options.at, kernel->options.count) = option;
}

static void draw_options(struct dt_kernel_sketch *k, struct dt_kernel_case *kernel) {
    static const int64_t waves[] = {1, 1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 8};
    struct dt_builder *b = &k->b;
    kernel->waves = DT_PICK(b->choices, waves);
    kernel->grid = (struct dt_ints){1, {k->has_grid ? 2 : 1}};
    if (k->is_ttgir) return;
    if (dt_one_in(b, 2))
        add_option(kernel, (struct dt_kernel_option){"num_stages", dt_roll(b, 1, 4)}, b->arena);
    if (kernel->device.vendor != DT_KERNEL_AMD) return;
    if (dt_one_in(b, 6))
        add_option(kernel, (struct dt_kernel_option){"use_buffer_ops", false, true}, b->arena);
    if (!dt_is_on(k, "gfx942") && dt_one_in(b, 3))
        add_option(kernel, (struct dt_kernel_option){"use_async_copy", true, true}, b->arena);
}

static void draw_elements(struct dt_builder *b, const struct dt_family_scope *scope) {
    static const struct dt_type usual[] = {DT_INT(32),   DT_INT(32),   DT_INT(32), DT_INT(8),
                                           DT_INT(16),   DT_INT(64),   DT_INT(8),  DT_FLOAT(32),
                                           DT_FLOAT(32), DT_FLOAT(16), DT_BF16,    DT_FLOAT(64)};
    for (b->element_count = 0; b->element_count < 2; b->element_count++)
        b->elements[b->element_count] = dt_draw_type(b->choices, scope, usual, DT_COUNT(usual));
}

void dt_kernel_compose(struct dt_choices *choices, const struct dt_family_scope *scope,
                       struct dt_case *any, struct dt_arena *arena) {
    static const int ranks[] = {1, 1, 1, 1, 2, 2, 2, 2, 3};
    struct dt_kernel_case *kernel = (struct dt_kernel_case *)any;
    struct dt_kernel_sketch k = {{choices, arena}, kernel, .lacks = scope->lacks};
    struct dt_choices storage, *stretch = dt_stretch(choices, CASES_A_STRETCH, &storage);
    k.theme = some_theme(choices);
    k.swarm = ~dt_draw_bits(stretch);
    k.is_ttgir = dt_chance(choices, (uint32_t)k.theme->ttgir_in_8, 8);
    k.has_grid = dt_one_in(&k.b, 4);
    draw_options(&k, kernel);
    if (k.theme->choose_options) k.theme->choose_options(&k, kernel);
    draw_elements(&k.b, scope);
    dt_kernel_begin(&k);
    const struct dt_extents shape = dt_some_block_shape(&k, DT_PICK(choices, ranks));
    k.tile = dt_tensor_form(&k, DT_I32, &shape);
    dt_add_steps(&k, dt_roll(&k.b, 1, k.theme->most_steps));
    if (k.parameters.count == 0) dt_some_tensor(&k); /* no step suited the device */
    dt_observe_since(&k, 0);
    kernel->ir = dt_kernel_module(&k);
    kernel->is_device_chosen = true;
}
