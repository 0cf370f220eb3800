/* Transform scripts that tile, fuse, pad, pack, split and vectorize one structured operation. */
#include "fuzz/generators/function/sketch.h"

struct sizes {
    int at[DT_MAX_SUBJECT_LOOPS], used;
    const char *text;
};

enum loops { ANY_LOOPS, PARALLEL_LOOPS, ONE_REDUCTION };

/* A size for each loop of the subject, where 0 leaves it alone. */
static struct sizes some_sizes(struct dt_builder *b, enum loops which) {
    const struct dt_sketch *sketch = dt_sketch_of(b);
    const int count = sketch->subject.loops;
    struct sizes sizes = {0};
    for (int i = 0, start = dt_roll(b, 0, count - 1); i < count; i++) {
        const int loop = (start + i) % count;
        const bool reduces = sketch->subject.reductions >> loop & 1;
        if (which == PARALLEL_LOOPS ? reduces
                                    : which == ONE_REDUCTION && (!reduces || sizes.used > 0))
            continue;
        if (sizes.used > 0 && (sizes.used > 2 || dt_one_in(b, 2))) continue;
        sizes.at[loop] = dt_roll(b, 1, 5);
        sizes.used++;
    }
    sizes.text = dt_int_list(b, sizes.at, count);
    return sizes;
}

static const char *handles(struct dt_builder *b, int count) {
    const char *types = "";
    while (count-- > 0)
        types = dt_and(b, types, "!op");
    return dt_phrase(b, "(!op) -> (%s)", types);
}

static const char *some_interchange(struct dt_builder *b) {
    int order[DT_MAX_SUBJECT_LOOPS];
    dt_some_order(b, order, dt_sketch_of(b)->subject.loops);
    return dt_int_list(b, order, dt_sketch_of(b)->subject.loops);
}

static const char *tile(struct dt_builder *b) {
    const struct sizes sizes = some_sizes(b, ANY_LOOPS);
    const char *order =
        dt_one_in(b, 3) ? dt_phrase(b, " interchange = [%s]", some_interchange(b)) : "";
    return dt_phrase(b,
                     "%%tiled:%d = transform.structured.tile_using_for %%it tile_sizes [%s]%s : %s",
                     sizes.used + 1, sizes.text, order, handles(b, sizes.used + 1));
}

/* Tiling a reduction across threads is a race, which the transform leaves to its caller. */
static const char *tile_across_threads(struct dt_builder *b) {
    const struct sizes sizes = some_sizes(b, PARALLEL_LOOPS);
    if (sizes.used == 0) return tile(b);
    return dt_phrase(b,
                     "%%tiled:2 = transform.structured.tile_using_forall %%it "
                     "`tile_sizes|num_threads` [%s] : %s",
                     sizes.text, handles(b, 2));
}

/* TileUsingInterface.h: the caller may not fuse an accumulator's producer into a reduction. */
static const char *tile_and_fuse(struct dt_builder *b) {
    const struct sizes sizes = some_sizes(b, PARALLEL_LOOPS);
    if (sizes.used == 0) return tile(b);
    return dt_phrase(b, "%%tiled:%d = transform.structured.fuse %%it %s[%s] : %s", sizes.used + 1,
                     b->release < 22 ? "" : "tile_sizes ", sizes.text, handles(b, sizes.used + 1));
}

static const char *tile_reduction(struct dt_builder *b) {
    const struct sizes sizes = some_sizes(b, ONE_REDUCTION);
    return dt_phrase(b,
                     "%%parts:4 = transform.structured.tile_reduction_using_`for %%it by "
                     "tile_sizes|forall %%it by num_threads` = [%s] : %s",
                     sizes.text, handles(b, 4));
}

static const char *split(struct dt_builder *b) {
    const int loop = dt_roll(b, 0, dt_sketch_of(b)->subject.loops - 1);
    return dt_phrase(b,
                     "%%halves = transform.structured.split %%it after %d {dimension = %d} : !op",
                     dt_roll(b, 1, DT_MAX(dt_sketch_of(b)->subject.extents[loop] - 1, 1)), loop);
}

static const char *split_reduction(struct dt_builder *b) {
    const struct dt_sketch *sketch = dt_sketch_of(b);
    const int extent = sketch->subject.extents[sketch->subject.loops - 1];
    if (extent == 1) return tile(b);
    int factor = 2;
    while (extent % factor != 0)
        factor++;
    return dt_phrase(b,
                     "%%parts:4 = transform.structured.split_reduction %%it {split_factor = %d, "
                     "insert_split_dimension = 0`|, inner_parallel`} : %s",
                     factor, handles(b, 4));
}

static const char *interchange(struct dt_builder *b) {
    return dt_phrase(
        b,
        "%%new = transform.structured.interchange %%it iterator_interchange = [%s] : (!op) -> !op",
        some_interchange(b));
}

/* The sizes are no less than the loops' extents, as the transform asks. */
static const char *vectorize(struct dt_builder *b) {
    const struct dt_sketch *sketch = dt_sketch_of(b);
    const char *sizes = "";
    for (int i = 0; i < sketch->subject.loops; i++)
        sizes = dt_and(b, sizes, "%d",
                       sketch->subject.extents[i] + (dt_one_in(b, 2) ? dt_roll(b, 1, 2) : 0));
    return dt_phrase(b, "transform.structured.vectorize %%it vector_sizes [%s] : !op", sizes);
}

/* Padding takes part in a reduction, so only parallel loops are packed. */
static const char *pack(struct dt_builder *b) {
    const struct sizes sizes = some_sizes(b, PARALLEL_LOOPS);
    return dt_phrase(b, "%%new = transform.structured.pack %%it packed_sizes = [%s] : (!op) -> !op",
                     sizes.text);
}

static const char *tile_and_pad(struct dt_builder *b) {
    const char *tiling = tile(b);
    return dt_phrase(
        b,
        "%s\n%%padded:3 = transform.structured.pad %%tiled#0 pad_to_multiple_of [`2|3`, `1|4`] "
        "{padding_values = [0 : i32, 0 : i32, 0 : i32], padding_dimensions = [0, 1]} : %s",
        tiling, handles(b, 3));
}

static const char *tile_and_promote(struct dt_builder *b) {
    const char *tiling = tile(b);
    return dt_phrase(b,
                     "%s\n%%new = transform.structured.promote %%tiled#0 {operands_to_promote = "
                     "[`0|0, 1|0, 1, 2`]`|, use_alloca`} : (!op) -> !op",
                     tiling);
}

#define PRODUCERS "linalg.generic/parallel linalg.fill linalg.short tensor.pad tensor.extract_slice"
#define STRUCTURED                                                         \
    "linalg.generic/any linalg.generic/reducing linalg.named/contraction " \
    "linalg.named/convolution linalg.named/pooling"
#define ONE(name) "%new = transform.structured." name " %it : (!op) -> !op"

static const struct dt_recipe recipes[] = {
    {DT_SCRIPTED, "`|memref.linalg`", NULL, 19, 3, .subject = STRUCTURED, .write_script = tile},
    {DT_SCRIPTED, "", NULL, 19, 2, .subject = STRUCTURED, .write_script = tile_across_threads},
    {DT_SCRIPTED, PRODUCERS, PRODUCERS, 19, 3, .subject = "linalg.generic/any linalg.named/matmul",
     .write_script = tile_and_fuse},
    {DT_SCRIPTED, "", NULL, 19, 2, .subject = "linalg.generic/reducing linalg.named/matmul",
     .write_script = tile_reduction},
    {DT_SCRIPTED, "", NULL, 22, .subject = "linalg.generic/any", .write_script = split},
    {DT_SCRIPTED, "", NULL, 19, .subject = "linalg.generic/summing",
     .write_script = split_reduction},
    {DT_SCRIPTED, "", NULL, 19, .subject = "linalg.generic/any", .write_script = interchange},
    {DT_SCRIPTED, "`||memref.linalg`", NULL, 19, 4,
     .subject = "linalg.generic/any linalg.named/matmul", .write_script = vectorize},
    {DT_SCRIPTED, "linalg. tensor.pad tensor.insert_slice",
     "linalg.generic/static linalg.named linalg.short", 19, 3,
     .script = "%new = transform.structured.vectorize_children_and_apply_patterns %fn`| "
               "{vectorize_padding}` : (!op) -> !op"},
    {DT_SCRIPTED, "", NULL, 19, .subject = "linalg.named/matmul", .write_script = pack},
    {DT_SCRIPTED, "", NULL, 19, .types = "i32", .subject = "linalg.named/matmul",
     .write_script = tile_and_pad},
    {DT_SCRIPTED, "memref.linalg", NULL, 19, .subject = "linalg.named/matmul",
     .write_script = tile_and_promote},
    {DT_SCRIPTED, "", NULL, 22, 2, .subject = "linalg.named/image",
     .script = "%new:2 = transform.structured.convert_conv2d_to_img2col %it : (!op) -> (!op, !op)"},
    {DT_SCRIPTED, "", NULL, 19, .subject = "linalg.named/matmul",
     .script = "%new = transform.structured.transpose_matmul %it <`lhs|rhs`> : (!op) -> !op"},
    {DT_SCRIPTED, "", NULL, 19, .subject = "softmax", .script = ONE("decompose_interface")},
    {DT_SCRIPTED, "linalg.named/matmul linalg.fill linalg.generic/any tensor.pad",
     "linalg.named/elementwise linalg.generic/any", 22,
     .patterns = "linalg.fold_add_into_dest,linalg.erase_unnecessary_inputs,linalg.decompose_pad"},
    {NULL},
};

const struct dt_theme dt_linalg_scripts_theme = {NULL, recipes};
