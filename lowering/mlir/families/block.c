/* block through xegpu.load_nd. The case is one load of a memref; MLIR works out its operands. */
#include "core/families/block.h"
#include "core/device.h"
#include "lowering/mlir/families/memory_loads.h"

#include <string.h>

enum { SUBGROUP_LANES = 16 };

static const char *why_inexpressible(const struct dt_block_case *block) {
    const struct dt_window *window = &block->window;
    for (size_t k = 0; k < window->shape.count; k++)
        if (window->shape.at[k] == DT_NONE || window->strides.at[k] == DT_NONE)
            return "an expression in the shape or the strides";
    for (size_t k = 0; k < dt_block_entry(block, DT_BLOCK_ROWS); k++)
        if (window->origin.at[k] < 0 || window->origin.at[k] >= window->shape.at[k])
            return "a batch index outside the shape";
    if (dt_device_named(&dt_block_family, block->device.head.name) == NULL)
        return "a device that is not built in";
    if (block->padding != DT_BLOCK_ZERO) return "padding other than zero";
    if (block->layout == DT_BLOCK_TRANSFORM && block->type.bits < 8)
        return "packing elements narrower than a byte, which MLIR does not define";
    if (dt_ints_product(&window->tile) * block->blocks % SUBGROUP_LANES != 0)
        return "a tile that does not divide among the lanes";
    return NULL;
}

/* A descriptor covers the two innermost dimensions of its source and takes no index for the others.
 * So the source is the one matrix that those indices pick, with the tensor's rank. The stride of a
 * unit dimension addresses nothing; it is given one that any device takes as a pitch. */
static struct dt_block_case as_source(const struct dt_block_case *block) {
    struct dt_block_case source = *block;
    struct dt_window *window = &source.window, *dynamic = &source.dynamic;
    const size_t rows = dt_block_entry(block, DT_BLOCK_ROWS);
    for (size_t k = 0; k < rows; k++) {
        source.offset =
            (int64_t)(source.offset + (dt_wide)window->origin.at[k] * window->strides.at[k]);
        window->shape.at[k] = 1;
        window->strides.at[k] = block->device.max_pitch * 8 / block->type.bits;
        dynamic->shape.at[k] = dynamic->strides.at[k] = dynamic->origin.at[k] = DT_NONE;
    }
    return source;
}

/* The entries from `first` on. Declares an argument for each dynamic one, also before `first`. */
static const char *operands_text(const char *name, const struct dt_ints *numbers,
                                 const struct dt_ints *divisors, size_t first, FILE *arguments,
                                 struct dt_arena *arena) {
    const char *text = "";
    for (size_t k = 0; k < numbers->count; k++) {
        const char *entry = dt_arena_printf(arena, "%" PRId64, numbers->at[k]);
        if (dt_is_dynamic(divisors, k)) {
            entry = dt_arena_printf(arena, "%%%s%zu", name, k);
            fprintf(arguments, ", %s: index", entry);
        }
        if (k >= first) text = dt_arena_printf(arena, "%s%s%s", text, k > first ? ", " : "", entry);
    }
    return text;
}

static bool has_dynamic_layout(const struct dt_block_case *block) {
    for (size_t k = 0; k < block->window.shape.count; k++)
        if (dt_is_dynamic(&block->dynamic.shape, k) || dt_is_dynamic(&block->dynamic.strides, k))
            return true;
    return false;
}

static void write_function(const struct dt_block_case *block, const char *symbol, FILE *out,
                           struct dt_arena *arena) {
    static const char *const layouts[] = {[DT_BLOCK_PLAIN] = "",
                                          [DT_BLOCK_TRANSPOSE] =
                                              " <{transpose = array<i64: 1, 0>}>",
                                          [DT_BLOCK_TRANSFORM] = " <{packed}>"};
    const struct dt_window *window = &block->window, *dynamic = &block->dynamic;
    const struct dt_type_name element = dt_type_name(block->type);
    const char *memref =
        dt_tensor_type_text(window, dynamic, block->type, block->offset, "", arena);
    const char *descriptor =
        dt_arena_printf(arena,
                        "!xegpu.tensor_desc<%" PRId64 "x%" PRId64
                        "x%s, #xegpu.block_tdesc_attr<array_length = %" PRId64 ">>",
                        window->tile.at[0], window->tile.at[1], element.text, block->blocks);
    const char *share = dt_arena_printf(
        arena, "vector<%" PRId64 "x%s>",
        dt_ints_product(&window->tile) * block->blocks / SUBGROUP_LANES, element.text);

    fprintf(out, "gpu.module @%1$s_module {\n  func.func @%1$s(%%source: %2$s", symbol, memref);
    const char *shape = operands_text("size", &window->shape, &dynamic->shape, 0, out, arena);
    const char *strides =
        operands_text("stride", &window->strides, &dynamic->strides, 0, out, arena);
    const char *offsets = operands_text("origin", &window->origin, &dynamic->origin,
                                        dt_block_entry(block, DT_BLOCK_ROWS), out, arena);
    fprintf(out, ") -> %s {\n    %%descriptor = xegpu.create_nd_tdesc %%source", share);
    if (has_dynamic_layout(block)) fprintf(out, ", shape: [%s], strides: [%s]", shape, strides);
    fprintf(out,
            " : %1$s -> %2$s\n"
            "    %%tile = xegpu.load_nd %%descriptor[%3$s]%4$s : %2$s -> %5$s\n"
            "    return %%tile : %5$s\n  }\n}\n",
            memref, descriptor, offsets, layouts[block->layout], share);
}

/* Some limits are checked only once the operands have been folded to constants. */
static const char *write_case(const struct dt_case *any, const char *symbol, FILE *out,
                              struct dt_answer *answer, struct dt_arena *arena) {
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    const char *obstacle = why_inexpressible(block);
    if (obstacle != NULL) {
        *answer = dt_unsupported(obstacle);
        return NULL;
    }
    const struct dt_block_case source = as_source(block);
    write_function(&source, symbol, out, arena);
    return "convert-xegpu-to-xevm,canonicalize";
}

static void arrange(struct dt_kernel_call *call, struct dt_arena *arena) {
    const struct dt_block_case source = as_source((const struct dt_block_case *)call->any);
    call->any = dt_arena_copy(arena, &source, sizeof source);
}

static bool is_doubtful(const struct dt_case *any) {
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    const struct dt_window *window = &block->window;
    const int64_t bits = block->type.bits, columns = window->tile.at[DT_BLOCK_COLUMNS];
    if (window->strides.at[dt_block_entry(block, DT_BLOCK_ROWS)] <
        window->shape.at[dt_block_entry(block, DT_BLOCK_COLUMNS)])
        return true;
    if (block->layout == DT_BLOCK_TRANSPOSE) return bits != 32 || columns > 8;
    if (block->layout == DT_BLOCK_TRANSFORM) return (bits != 8 && bits != 16) || columns != 16;
    return bits < 8 || bits > 32 || columns < 8 || (columns > 16 && columns * bits != 256);
}

static const struct dt_load_route route = {write_case, arrange, is_doubtful};

static bool lower(struct dt_mlir_target *mlir, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    if (!dt_load_route_lower(&route, mlir, cases, count, answers, arena, error)) return false;
    /* The hardware's limits are kept by xevm's verifier, so its errors are MLIR's refusals. */
    for (size_t i = 0; i < count; i++)
        if (answers[i].kind == DT_ANSWER_CRASHED && strcmp(answers[i].cause, "verifier") == 0 &&
            strstr(answers[i].text, "'xevm.blockload2d' op") != NULL)
            answers[i] = dt_refused(answers[i].text);
    return true;
}

static const char *scope(struct dt_mlir_target *mlir, struct dt_family_scope *family) {
    static const struct dt_type types[] = {DT_INT(4),  DT_INT(8),    DT_INT(16), DT_INT(32),
                                           DT_INT(64), DT_FLOAT(16), DT_BF16,    DT_FLOAT(32)};
    struct dt_arena *arena = &mlir->base.arena;
    family->types.at = dt_arena_copy(arena, types, sizeof types);
    family->types.count = DT_COUNT(types);
    for (size_t i = 0; i < dt_block_family.device_count; i++)
        *DT_APPEND(arena, family->devices.at, family->devices.count) =
            dt_device_built_in(&dt_block_family, i);
    family->lacks |= DT_BLOCK_HAS_EXPRESSIONS | DT_BLOCK_HAS_NAN_PADDING | DT_BLOCK_HAS_WHOLE_TILES;
    return dt_mlir_has_pass(&mlir->tool, "convert-xegpu-to-xevm") ? NULL : "convert-xegpu-to-xevm";
}

static bool write_reproducer(const struct dt_mlir_target *mlir, const struct dt_case *any,
                             FILE *out, struct dt_arena *arena, struct dt_error *error) {
    return dt_load_route_reproduce(&route, mlir, any, out, arena, error);
}

const struct dt_mlir_adapter dt_block_mlir = {
    .scope = scope,
    .lower = lower,
    .write_reproducer = write_reproducer,
};
