/* Structured operations, named and generic, and the passes that rewrite them. */
#include "fuzz/generators/function/themes/linalg.h"

#include <ctype.h>
#include <string.h>

enum { MOST_OPERANDS = 4, LETTERS = 128 };
enum { UNDILATED = DT_OF_FLOATS << 1, UNSTRIDED = DT_OF_FLOATS << 2 }; /* more `needs` */

/* A signature has a word for each operand, the result last, and a letter for each dimension. A
 * letter that the result lacks is reduced. H is a window that slides: h * stride + p * dilation; W
 * and D are the same with q and r. A 0 is an extent of 1 that is indexed by 0. Loops are in the
 * order of the result and then the operands, unless they are listed before a colon. */
struct space {
    const char *words[MOST_OPERANDS];
    int count;
    char loops[DT_MAX_SUBJECT_LOOPS + 1];
    int extents[LETTERS], strides[LETTERS], dilations[LETTERS];
    const struct dt_built *sizes[LETTERS];
    enum dt_ir_container container;
    struct dt_type element;
    struct dt_builts ins;
    const struct dt_built *out;
};

static char kernel_of(char window) {
    return (char)(window == 'H' ? 'p' : window == 'W' ? 'q' : 'r');
}

static void add_loops(struct space *space, const char *word) {
    for (; *word; word++)
        if (islower(*word) && !strchr(space->loops, *word))
            space->loops[strlen(space->loops)] = *word;
}

static const struct dt_form *form_for(struct dt_builder *b, const struct space *space,
                                      const char *word, struct dt_type element) {
    struct dt_extents shape = {0};
    for (; *word; word++) {
        const size_t at = (size_t)*word;
        shape.sizes[shape.rank] = space->sizes[at];
        shape.at[shape.rank++] =
            *word == '0' ? 1
            : islower(*word)
                ? space->extents[at]
                : (space->extents[tolower(*word)] - 1) * space->strides[at] +
                      (space->extents[(size_t)kernel_of(*word)] - 1) * space->dilations[at] + 1;
    }
    return dt_shaped_form(b, space->container, element, &shape);
}

/* Takes the first operand from scope if it can, so that operations feed one another. */
static const struct dt_built *draw_extents(struct dt_builder *b, struct space *space,
                                           bool has_window, uint32_t needs) {
    const char *word = space->words[0];
    const int rank = (int)strlen(word);
    const struct dt_built *first = NULL;
    if (!has_window && !strchr(word, '0') && rank <= 4 && !dt_one_in(b, 4)) {
        first = dt_some_shaped(b, space->container, rank, rank, needs);
        space->element = first->form->element;
        for (int d = 0; d < rank; d++) {
            space->extents[(size_t)word[d]] = first->form->shape.at[d];
            space->sizes[(size_t)word[d]] = first->form->shape.sizes[d];
        }
    }
    const bool is_large =
        strlen(space->loops) > 4 || (first && dt_most_elements(&first->form->shape) > 40);
    for (const char *loop = space->loops; *loop; loop++) {
        const size_t at = (size_t)*loop;
        if (space->extents[at] != 0) continue;
        const struct dt_extents one = dt_some_extents(b, 1, !has_window && !(needs & DT_STATIC));
        space->extents[at] = is_large     ? 1 + one.at[0] % 2
                             : has_window ? DT_MIN(one.at[0], 4)
                                          : one.at[0];
        space->sizes[at] = is_large ? NULL : one.sizes[0];
    }
    for (const char *window = "DHW"; *window; window++) {
        space->strides[(size_t)*window] = 1 + (needs & UNSTRIDED ? 0 : dt_one_in(b, 3));
        space->dilations[(size_t)*window] = 1 + (needs & UNDILATED ? 0 : dt_one_in(b, 3));
    }
    return first;
}

static struct space space_of(struct dt_builder *b, const char *signature, uint32_t needs) {
    struct space space = {.element = dt_some_element(b)};
    space.container = dt_may_use(b, "memref.linalg") ? DT_IR_MEMREF : DT_IR_TENSOR;
    if (needs & DT_OF_FLOATS) space.element = (struct dt_type)DT_FLOAT(32);
    if (needs & DT_OF_INTEGERS) space.element = (struct dt_type)DT_INT(32);
    const char *colon = strchr(signature, ':');
    if (colon) memcpy(space.loops, signature, (size_t)(colon - signature));
    for (const char *word = colon ? colon + 1 : signature;; word += strcspn(word, " ") + 1) {
        space.words[space.count++] = dt_arena_text(b->arena, word, strcspn(word, " "));
        if (!strchr(word, ' ')) break;
    }
    add_loops(&space, space.words[space.count - 1]);
    for (int i = 0; i < space.count; i++)
        add_loops(&space, space.words[i]);
    const struct dt_built *first =
        draw_extents(b, &space, strpbrk(signature, "DHW") != NULL, needs);
    for (int i = 0; i + 1 < space.count; i++)
        dt_add_built(b, &space.ins,
                     i == 0 && first
                         ? first
                         : dt_some(b, form_for(b, &space, space.words[i], space.element)));
    return space;
}

/* A memref is a new one, since the turns of a parallel loop may not read what another writes. */
static void choose_out(struct dt_builder *b, struct space *space, struct dt_type element,
                       bool is_read) {
    const struct dt_form *form = form_for(b, space, space->words[space->count - 1], element);
    if (space->container == DT_IR_MEMREF) {
        space->out = dt_new_input(b, form);
    } else if (dt_one_in(b, 2)) {
        space->out = dt_some(b, form);
    } else {
        space->out = dt_empty_tensor(b, form);
        if (!is_read) return;
        const struct dt_built *item =
            dt_one_in(b, 2) ? dt_integer(b, dt_scalar_form(b, element), 0) : dt_some_item(b, form);
        space->out = dt_make(b, form, "linalg.fill ins(%s) outs(%s) -> %s", item->typed,
                             space->out->typed, form->text);
    }
}

static bool is_reduced(const struct space *space, char loop) {
    return strchr(space->words[space->count - 1], loop) == NULL;
}

static const char *mark_of(struct dt_builder *b, const struct space *space) {
    struct dt_sketch *sketch = dt_sketch_of(b);
    for (int i = 0; sketch->wants_subject && space->loops[i]; i++) {
        sketch->subject.extents[sketch->subject.loops++] = space->extents[(size_t)space->loops[i]];
        sketch->subject.reductions |= (uint32_t)is_reduced(space, space->loops[i]) << i;
    }
    return dt_subject_mark(b);
}

static const char *operands_of(struct dt_builder *b, const struct space *space) {
    return space->ins.count == 0
               ? dt_phrase(b, "outs(%s)", space->out->typed)
               : dt_phrase(b, "ins(%s : %s) outs(%s)", dt_names_of(b, &space->ins),
                           dt_types_of(b, &space->ins), space->out->typed);
}

static const char *maps_of(struct dt_builder *b, const struct space *space) {
    const char *loops = "", *maps = "";
    for (const char *loop = space->loops; *loop; loop++)
        loops = dt_and(b, loops, "%c", *loop);
    for (int i = 0; i < space->count; i++) {
        const char *results = "";
        for (const char *at = space->words[i]; *at; at++)
            results = isupper(*at) ? dt_and(b, results, "%c * %d + %c * %d", tolower(*at),
                                            space->strides[(size_t)*at], kernel_of(*at),
                                            space->dilations[(size_t)*at])
                                   : dt_and(b, results, "%c", *at);
        maps = dt_and(b, maps, "affine_map<(%s) -> (%s)>", loops, results);
    }
    return dt_phrase(b, "indexing_maps = [%s]", maps);
}

static void write_named(struct dt_builder *b, const struct space *space, const char *head) {
    if (space->container == DT_IR_MEMREF)
        dt_say(b, "linalg.%s %s", head, operands_of(b, space));
    else
        dt_make(b, space->out->form, "linalg.%s %s -> %s", head, operands_of(b, space),
                space->out->form->text);
}

enum body { ANY_BODY, ONE_OPERATION, PRODUCT };

static const struct dt_built *element_from(struct dt_builder *b, const struct space *space,
                                           struct dt_builts items, enum body body) {
    const struct dt_form *form = dt_scalar_form(b, space->out->form->element);
    const bool is_float = dt_type_is_float(form->element);
    if (body == ANY_BODY || items.count == 0) {
        for (int i = 0; space->loops[i]; i++)
            if (dt_one_in(b, items.count == 0 ? 1 : 8))
                dt_add_built(b, &items,
                             dt_known_within(dt_make(b, dt_scalar_form(b, (struct dt_type)DT_INDEX),
                                                     "linalg.index %d : index", i),
                                             0, space->extents[(size_t)space->loops[i]] - 1));
        return dt_work_on(b, &items, form->element);
    }
    const struct dt_built *left = dt_cast_to(b, items.at[0], form->element);
    if (items.count == 1)
        return !is_float || dt_one_in(b, 3)
                   ? left
                   : dt_make(b, form, "`arith.negf|math.absf|math.ceil|math.exp` %s", left->typed);
    const struct dt_built *right = dt_cast_to(b, items.at[dt_one_in(b, 12) ? 0 : 1], form->element);
    const bool swaps = dt_one_in(b, 3);
    const char *name = body == PRODUCT && !dt_one_in(b, 6) ? (is_float ? "mulf" : "muli")
                       : is_float                          ? "`addf|subf|mulf|divf`"
                                                           : "`addi|subi|muli|maxsi|minui`";
    return dt_make(b, form, "arith.%s %s, %s", name, (swaps ? right : left)->name,
                   (swaps ? left : right)->typed);
}

/* A reduction combines in a way that allows any order, as its iterator type promises. */
static void write_generic(struct dt_builder *b, struct space *space, enum body body) {
    const char *iterators = "", *arguments = "";
    bool reduces = false;
    for (const char *loop = space->loops; *loop; loop++) {
        reduces |= is_reduced(space, *loop);
        iterators =
            dt_and(b, iterators, is_reduced(space, *loop) ? "\"reduction\"" : "\"parallel\"");
    }
    const bool reads_out = reduces || (body == ANY_BODY && dt_one_in(b, 5));
    const struct dt_type element = dt_one_in(b, 5) ? dt_some_element(b) : space->element;
    const bool keeps_kind =
        body == ANY_BODY || dt_type_is_float(element) == dt_type_is_float(space->element);
    choose_out(b, space, keeps_kind ? element : space->element, reads_out);
    const struct dt_built *result = dt_name_value(b, space->out->form);
    const struct dt_built *old = dt_name_value(b, dt_scalar_form(b, result->form->element));
    const bool is_tensor = space->container == DT_IR_TENSOR;
    const char *mark = mark_of(b, space);
    dt_open_region(b, "%s%slinalg.generic {%s, iterator_types = [%s]} %s%s%s {",
                   is_tensor ? result->name : "", is_tensor ? " = " : "", maps_of(b, space),
                   iterators, operands_of(b, space), *mark ? " attrs =" : "", mark);
    struct dt_builts items = {0};
    for (size_t i = 0; i < space->ins.count; i++) {
        dt_add_built(
            b, &items,
            dt_admit(b, dt_name_value(b, dt_scalar_form(b, space->ins.at[i]->form->element))));
        arguments = dt_and(b, arguments, "%s", items.at[i]->typed);
    }
    dt_say(b, "^items(%s):", dt_and(b, arguments, "%s", old->typed));
    const struct dt_built *value = element_from(b, space, items, body);
    if (reduces) {
        const bool swaps = dt_one_in(b, 3), adds = body == PRODUCT && !dt_one_in(b, 6);
        const char *name = !adds ? dt_some_combiner(b, old->form->element)
                           : dt_type_is_float(old->form->element) ? "addf"
                                                                  : "addi";
        value = dt_make(b, old->form, "arith.%s %s, %s", name, (swaps ? value : old)->name,
                        (swaps ? old : value)->typed);
    } else if (reads_out) {
        value = dt_mix(b, old, value);
    }
    dt_say(b, "linalg.yield %s", value->typed);
    dt_close_region(b, "}%s%s", is_tensor ? " -> " : "", is_tensor ? result->form->text : "");
    if (is_tensor) dt_admit(b, result);
}

/* Some of the loops, at times in another order. */
static const char *some_word(struct dt_builder *b, const char *loops, bool keeps_all,
                             bool may_fix) {
    int order[DT_MAX_BUILT_RANK] = {0, 1, 2, 3, 4, 5};
    const char *word = "";
    if (dt_one_in(b, 3)) dt_some_order(b, order, (int)strlen(loops));
    for (size_t i = 0; loops[i]; i++)
        if (keeps_all || !dt_one_in(b, 3))
            word = dt_phrase(b, "%s%c", word, loops[order[i]]);
        else if (may_fix && dt_one_in(b, 4))
            word = dt_phrase(b, "%s0", word);
    return word;
}

static void random_generic(struct dt_builder *b, bool reduces, enum body body, uint32_t needs) {
    const char *loops = dt_phrase(b, "`i|ij|ij|ij|ijk|ijk`"),
               *signature = some_word(b, loops, true, false);
    for (int left = dt_roll(b, 0, body == ANY_BODY ? 2 : 1); left > 0; left--)
        signature = dt_phrase(b, "%s %s", signature, some_word(b, loops, dt_one_in(b, 2), true));
    if (reduces) {
        const int dropped = dt_roll(b, 0, (int)strlen(loops) - 1);
        loops = dt_phrase(b, "%.*s%s", dropped, loops, loops + dropped + 1);
    }
    signature =
        dt_phrase(b, "%s %s", signature, some_word(b, loops, !reduces || !dt_one_in(b, 4), false));
    struct space space = space_of(b, signature, needs);
    write_generic(b, &space, body);
}

static void any_generic(struct dt_builder *b) {
    random_generic(b, dt_one_in(b, 3), ANY_BODY, 0);
}

static void static_generic(struct dt_builder *b) {
    random_generic(b, dt_one_in(b, 3), ANY_BODY, DT_STATIC);
}

static void reducing_generic(struct dt_builder *b) {
    random_generic(b, true, ANY_BODY, dt_one_in(b, 2) ? DT_STATIC : 0);
}

/* Its one reduction is its last loop. */
static void summing_generic(struct dt_builder *b) {
    struct space space = space_of(b, dt_phrase(b, "`k |ik i|ki i|ik k i|ikj ij`"), DT_STATIC);
    write_generic(b, &space, ANY_BODY);
}

static void parallel_generic(struct dt_builder *b) {
    random_generic(b, false, ANY_BODY, 0);
}

static const struct dt_linalg_named *some_named(struct dt_builder *b,
                                                const struct dt_linalg_named *table) {
    size_t count = 0;
    while (table[count].name && table[count].since <= b->release)
        count++;
    return &table[dt_draw(b->choices, count)];
}

/* A generic that is a named operation, or nearly one. */
static void lookalike(struct dt_builder *b) {
    const int kind = dt_roll(b, 0, 3);
    if (kind == 0) {
        random_generic(b, false, ONE_OPERATION, 0);
        return;
    }
    const char *signature =
        kind == 1
            ? dt_phrase(b, "`ij ij ij|i i i|ij ij|ij ji|ijk kij|ijk jki|i ij|j ij|ji ijk|ik ijk`")
        : kind == 2
            ? dt_phrase(
                  b,
                  "`mk kn mn|km kn mn|mk nk mn|mk kn nm|kn mk mn|bmk bkn bmn|mk k m|bkm bkn bmn`")
            : some_named(b, dt_linalg_convolutions)->signature;
    struct space space = space_of(b, signature, 0);
    write_generic(b, &space, kind == 1 ? ONE_OPERATION : PRODUCT);
}

static void named(struct dt_builder *b, const struct dt_linalg_named *row, uint32_t needs) {
    const bool has_no_steps = strlen(row->name) == strlen("conv_1d");
    const bool is_quantized =
        strstr(row->name, "quantized") || strcmp(row->name + strlen(row->name) - 2, "_q") == 0;
    struct space space = space_of(b, row->signature,
                                  needs | row->needs | (has_no_steps ? UNDILATED | UNSTRIDED : 0) |
                                      (is_quantized ? DT_OF_INTEGERS : 0));
    const char *attributes = "", *strides = "", *dilations = "";
    for (int i = 0; is_quantized && i < 2; i++)
        dt_add_built(b, &space.ins, dt_some(b, dt_scalar_form(b, (struct dt_type)DT_INT(32))));
    int windows = 0;
    for (const char *at = space.words[0]; *at && !has_no_steps; at++) {
        if (!isupper(*at)) continue;
        strides = dt_and(b, strides, "%d", space.strides[(size_t)*at]);
        dilations = dt_and(b, dilations, "%d", space.dilations[(size_t)*at]);
        windows++;
    }
    if (windows > 0)
        attributes = dt_phrase(
            b, "strides = dense<[%s]> : tensor<%dxi64>, dilations = dense<[%s]> : tensor<%dxi64>",
            strides, windows, dilations, windows);
    const bool reduces = strlen(space.loops) > strlen(space.words[space.count - 1]);
    const struct dt_type wide = {64, space.element.format};
    const bool widens = reduces && space.element.format != DT_FORMAT_BRAIN && dt_one_in(b, 5);
    choose_out(b, &space, widens ? wide : space.element, reduces);
    if (*mark_of(b, &space)) attributes = dt_and(b, attributes, "subject");
    if (widens && strcmp(row->name, "matmul") == 0 && !dt_type_is_float(wide) && b->release >= 22)
        attributes = dt_and(b, attributes, "cast = #linalg.type_fn<cast_`signed|unsigned`>");
    const bool has_maps = dt_is_among("contract elementwise", row->name);
    write_named(b, &space,
                dt_phrase(b, "%s%s%s%s", row->name, has_maps ? " " : "",
                          has_maps ? maps_of(b, &space) : "",
                          *attributes ? dt_phrase(b, " {%s}", attributes) : ""));
}

static void contraction(struct dt_builder *b) {
    named(b, some_named(b, dt_linalg_contractions), 0);
}

static void matmul(struct dt_builder *b) {
    named(b, &dt_linalg_contractions[0], dt_one_in(b, 2) ? DT_STATIC : 0);
}

static void convolution(struct dt_builder *b) {
    named(b, some_named(b, dt_linalg_convolutions), 0);
}

static void image_convolution(struct dt_builder *b) {
    named(b, &dt_linalg_convolutions[dt_roll(b, 0, 2)], UNDILATED);
}

static void pooling(struct dt_builder *b) {
    named(b, some_named(b, dt_linalg_poolings), 0);
}

static void elementwise(struct dt_builder *b) {
    named(b, some_named(b, dt_linalg_elementwise), 0);
}

static void fill(struct dt_builder *b) {
    struct space space = space_of(b, dt_phrase(b, "`i|ij|ij|ijk`"), 0);
    choose_out(b, &space, space.element, false);
    dt_add_built(b, &space.ins, dt_some_item(b, space.out->form));
    write_named(b, &space, "fill");
}

static void fill_at_random(struct dt_builder *b) {
    struct space space = space_of(b, "ij", DT_OF_FLOATS);
    choose_out(b, &space, space.element, false);
    for (int bound = -2; bound <= 2; bound += 4)
        dt_add_built(b, &space.ins,
                     dt_integer(b, dt_scalar_form(b, (struct dt_type)DT_FLOAT(64)), bound));
    dt_add_built(b, &space.ins, dt_some(b, dt_scalar_form(b, (struct dt_type)DT_INT(32))));
    write_named(b, &space, "fill_rng_2d");
}

static void selection(struct dt_builder *b) {
    struct space space = space_of(b, "ij ij ij ij", 0);
    space.ins.at[0] = dt_some(b, form_for(b, &space, "ij", (struct dt_type)DT_INT(1)));
    choose_out(b, &space, space.element, false);
    write_named(b, &space, "select");
}

/* The operations that have a short form of their own, and no result type. */
static void write_short(struct dt_builder *b, const struct space *space, const char *head,
                        const char *tail) {
    if (space->container == DT_IR_MEMREF)
        dt_say(b, "linalg.%s %s%s", head, operands_of(b, space), tail);
    else
        dt_make(b, space->out->form, "linalg.%s %s%s", head, operands_of(b, space), tail);
}

static void rearrange(struct dt_builder *b) {
    static const struct {
        const char *name, *signature, *tail;
    } rows[] = {
        {"transpose", "ij ji", "permutation = [1, 0]"},
        {"transpose", "ijk jki", "permutation = [1, 2, 0]"},
        {"transpose", "ijk kij", "permutation = [2, 0, 1]"},
        {"transpose", "ijk ikj", "permutation = [0, 2, 1]"},
        {"broadcast", "i ij", "dimensions = [1]"},
        {"broadcast", "j ij", "dimensions = [0]"},
        {"broadcast", "ik ijk", "dimensions = [1]"},
        {"broadcast", "j ijk", "dimensions = [0, 2]"},
        {"reduce", "ij i", "dimensions = [1]"},
        {"reduce", "ijk j", "dimensions = [0, 2]"},
        {"reduce", "i ", "dimensions = [0]"},
        {"map", "ij ij ij", ""},
    };
    const size_t row = dt_draw(b->choices, DT_COUNT(rows));
    struct space space = space_of(b, rows[row].signature, 0);
    const bool has_body = dt_is_among("reduce map", rows[row].name);
    choose_out(b, &space, space.element, rows[row].name[0] == 'r');
    write_short(b, &space,
                has_body ? dt_phrase(b, "%s { arith.%s }", rows[row].name,
                                     dt_some_combiner(b, space.element))
                         : rows[row].name,
                dt_phrase(b, " %s", rows[row].tail));
}

static void softmax(struct dt_builder *b) {
    struct space space = space_of(b, "ij ij", DT_OF_FLOATS | DT_NOT_EMPTY);
    choose_out(b, &space, space.element, false);
    write_named(b, &space, dt_phrase(b, "softmax%s dimension(`0|1`)", dt_subject_mark(b)));
}

static const struct dt_step steps[] = {
    {"linalg.generic/any", any_generic},
    {"linalg.generic/static", static_generic},
    {"linalg.generic/reducing", reducing_generic},
    {"linalg.generic/summing", summing_generic},
    {"linalg.generic/parallel", parallel_generic},
    {"linalg.generic/lookalike", lookalike},
    {"linalg.named/contraction", contraction},
    {"linalg.named/matmul", matmul},
    {"linalg.named/convolution", convolution},
    {"linalg.named/image", image_convolution},
    {"linalg.named/pooling", pooling},
    {"linalg.named/elementwise", elementwise},
    {"linalg.named/select", selection, 19},
    {"linalg.named/random", fill_at_random},
    {"linalg.fill", fill},
    {"linalg.short", rearrange},
    {"softmax", softmax, 19},
    {NULL},
};

#define AROUND " tensor.extract_slice tensor.cast tensor.constant tensor.dim"
#define ON_MEMREFS "memref.linalg memref.subview"

static const struct dt_recipe recipes[] = {
    {"canonicalize",
     "linalg. tensor.pad tensor.extract tensor.insert_slice tensor.collapse tensor.expand" AROUND,
     "`linalg.generic|linalg.short|linalg.fill`", .weight = 4},
    {"linalg-generalize-named-ops", "linalg.short", "linalg.named", .weight = 2},
    {"linalg-specialize-generic-ops", "linalg.generic/lookalike", "linalg.generic/lookalike", 19,
     4},
    {"linalg-morph-ops{named-to-category},linalg-fold-into-elementwise", "linalg.short",
     "linalg.named/elementwise", 22},
    {"linalg-fuse-elementwise-ops",
     "linalg.generic/any linalg.fill tensor.constant `tensor.collapse "
     "tensor.expand|linalg.short|tensor.splat`",
     "linalg.generic/parallel", .weight = 4},
    {"linalg-fold-unit-extent-dims`|{use-rank-reducing-slices}`",
     "linalg.generic tensor.pad tensor.insert_slice" AROUND, "linalg.generic", .weight = 3},
    {"linalg-inline-scalar-operands", "", "linalg.generic/any"},
    {"linalg-block-pack-matmul{block-factors=`2,2,2|2,3,4|4,2,3``| lhs-transpose-inner-blocks| "
     "rhs-transpose-outer-blocks=false| mnk-order=2,0,1`}",
     "linalg.fill", "linalg.named/matmul linalg.named/contraction", 19},
    {"simplify-depthwise-conv", "", "linalg.named/convolution", 22},
    {"`convert-linalg-to-loops|convert-linalg-to-affine-loops|convert-linalg-to-parallel-loops`",
     ON_MEMREFS, "linalg.", .weight = 3},
    {NULL},
};

const struct dt_theme dt_linalg_theme = {steps, recipes};
