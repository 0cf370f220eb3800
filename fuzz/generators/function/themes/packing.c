/* Tensors packed into tiles and unpacked again. */
#include "fuzz/generators/function/sketch.h"

static int tiles_in(int extent, int tile) {
    return (extent + tile - 1) / tile;
}

/* Packs a tensor, unpacks one, or both. */
static void pack(struct dt_builder *b) {
    const struct dt_built *plain = dt_some_shaped(b, DT_IR_TENSOR, 1, 3, DT_STATIC);
    const char *dialect = b->release < 22 ? "tensor" : "linalg", *padding = "";
    struct dt_extents shape = plain->form->shape;
    const int rank = shape.rank, count = dt_roll(b, 1, DT_MIN(rank, 2));
    int tiled[DT_MAX_BUILT_RANK], outer[DT_MAX_BUILT_RANK] = {0, 1, 2}, tiles[2];
    dt_some_order(b, tiled, rank);
    if (dt_one_in(b, 2)) dt_some_order(b, outer, rank);
    for (int i = 0; i < count; i++) {
        int *extent = &shape.at[tiled[i]];
        tiles[i] = dt_one_in(b, 3) ? *extent : dt_roll(b, 1, 4);
        if (!*padding && (*extent % tiles[i] != 0 || dt_one_in(b, 8)))
            padding = dt_phrase(b, " padding_value(%s)", dt_some_item(b, plain->form)->typed);
        *extent = tiles_in(*extent, tiles[i]);
    }
    shape = dt_in_order(&shape, outer);
    for (int i = 0; i < count; i++)
        shape.at[shape.rank++] = tiles[i];
    const struct dt_form *form = dt_with_shape(b, plain->form, &shape);
    const char *layout = dt_phrase(
        b, "outer_dims_perm = [%s] inner_dims_pos = [%s] inner_tiles = [%s]",
        dt_int_list(b, outer, rank), dt_int_list(b, tiled, count), dt_int_list(b, tiles, count));
    const int which = dt_roll(b, 0, 2);
    if (which != 1)
        dt_make(b, form, "%s.pack %s%s %s into %s : %s -> %s", dialect, plain->name, padding,
                layout, dt_empty_tensor(b, form)->name, plain->form->text, form->text);
    if (which == 0) return;
    const struct dt_built *packed = dt_some(b, form);
    dt_make(b, plain->form, "%s.unpack %s %s into %s : %s -> %s", dialect, packed->name, layout,
            dt_empty_tensor(b, plain->form)->name, form->text, plain->form->text);
}

static const struct dt_step steps[] = {{"packing", pack}, {NULL}};

#define ALL(op)                                                                                 \
    "%all = transform.structured.match ops{[\"" op "\"]} in %fn : (!op) -> !transform.op<\"" op \
    "\">\n"
#define LOWER_PACKS                                                                          \
    ALL("linalg.pack")                                                                       \
    "%parts:3 = transform.structured.lower_pack %all : (!transform.op<\"linalg.pack\">) -> " \
    "(!transform.op<\"tensor.pad\">, !transform.op<\"tensor.expand_shape\">, "               \
    "!transform.op<\"linalg.transpose\">)"
#define LOWER_UNPACKS                                                                            \
    ALL("linalg.unpack")                                                                         \
    "%parts:4 = transform.structured.lower_unpack %all : (!transform.op<\"linalg.unpack\">) -> " \
    "(!transform.op<\"tensor.empty\">, !transform.op<\"linalg.transpose\">, "                    \
    "!transform.op<\"tensor.collapse_shape\">, !transform.op<\"tensor.extract_slice\">)"

static const struct dt_recipe recipes[] = {
    {"canonicalize", "packing linalg.fill tensor.pad tensor.cast tensor.extract_slice", "packing"},
    {DT_SCRIPTED, "", "packing", 22, .script = LOWER_PACKS},
    {DT_SCRIPTED, "", "packing", 22, .script = LOWER_UNPACKS},
    {DT_SCRIPTED, "packing linalg.short tensor.pad tensor.extract_slice", "packing", 22, 2,
     .patterns = "`tensor.fold_into_pack_and_unpack|linalg.decompose_pack_unpack`"},
    {NULL},
};

const struct dt_theme dt_packing_theme = {steps, recipes};
