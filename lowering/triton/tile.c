#include "lowering/triton/tile.h"

#include "core/case.h"
#include "core/device.h"

enum { MAX_INPUT_ELEMENTS = 1 << 16, MAX_ELEMENTS_A_THREAD = 128, POINTER_DIVISOR = 16 };

static const char *joined(const struct dt_ints *list, const char *between, struct dt_arena *arena) {
    const char *text = "";
    for (size_t k = 0; k < list->count; k++)
        text = dt_arena_printf(arena, "%s%s%" PRId64, text, k > 0 ? between : "", list->at[k]);
    return text;
}

static const char *row_major_order(const struct dt_tile_writer *writer) {
    struct dt_ints order = {writer->window->tile.count};
    for (size_t k = 0; k < order.count; k++)
        order.at[k] = (int64_t)(order.count - 1 - k);
    return joined(&order, ", ", writer->arena);
}

/* From the tensor's first element to the last that the tile reads. */
static dt_wide elements_spanned(const struct dt_window *window) {
    dt_wide span = 1;
    for (size_t k = 0; k < window->tile.count; k++) {
        const int64_t end = DT_MIN(window->origin.at[k] + window->tile.at[k], window->shape.at[k]);
        if (end <= window->origin.at[k]) return 1;
        span += (dt_wide)(end - 1) * window->strides.at[k];
    }
    return span;
}

static const char *obstacle(const struct dt_tile_writer *writer, int64_t lanes) {
    const struct dt_window *window = writer->window;
    const struct dt_type type = writer->type;
    if (type.bits < 8 || type.bits > 64 || !dt_tile_is_power_of_two(type.bits) ||
        type.format == DT_FORMAT_INDEX || type.format > DT_FORMAT_BRAIN)
        return "an element type that is not restated for Triton";
    if (!dt_tile_is_power_of_two(writer->waves) || writer->waves * lanes > 1024)
        return "a number of waves that Triton does not take";
    for (size_t k = 0; k < window->tile.count; k++) {
        if (!dt_tile_is_power_of_two(window->tile.at[k]))
            return "a tile extent that is no power of two";
        if (window->origin.at[k] < 0 || window->strides.at[k] < 0)
            return "a negative origin or stride";
        if (window->shape.at[k] > INT32_MAX ||
            (dt_wide)window->origin.at[k] + window->tile.at[k] > INT32_MAX)
            return "an extent or origin past 31 bits";
    }
    if (dt_ints_product(&window->tile) > MAX_ELEMENTS_A_THREAD * writer->waves * lanes)
        return "a tile of over 128 elements a thread";
    return elements_spanned(window) > MAX_INPUT_ELEMENTS ? "a tensor of over 65536 elements" : NULL;
}

static struct dt_argument *add_argument(struct dt_tile_writer *writer, const char *name,
                                        const char *type, int64_t divisor) {
    struct dt_arguments *arguments = &writer->kernel->arguments;
    fprintf(writer->parameters.out, "%s%%%s: %s {tt.divisibility = %" PRId64 " : i32}",
            arguments->count > 0 ? ", " : "", name, type, divisor);
    struct dt_argument *argument = DT_APPEND(writer->arena, arguments->at, arguments->count);
    *argument = (struct dt_argument){.offset = DT_NONE};
    return argument;
}

static struct dt_argument *add_pointer(struct dt_tile_writer *writer, const char *name) {
    const char *type =
        dt_arena_printf(writer->arena, "!tt.ptr<%s>", dt_type_name(writer->type).text);
    return add_argument(writer, name, type, POINTER_DIVISOR);
}

/* 1, 2, 3 and so on, up to a prime that the type holds exactly. */
static void add_input(struct dt_tile_writer *writer) {
    const bool is_float = dt_type_is_float(writer->type);
    const size_t period = writer->type.bits == 8                   ? 127
                          : writer->type.format == DT_FORMAT_BRAIN ? 251
                          : writer->type.bits == 16                ? 2039
                                                                   : MAX_INPUT_ELEMENTS + 1;
    struct dt_argument *input = add_pointer(writer, "in");
    input->kind = DT_ARGUMENT_VALUES;
    input->values.count = (size_t)elements_spanned(writer->window);
    input->values.at = DT_NEW(writer->arena, struct dt_literal, input->values.count);
    for (size_t i = 0; i < input->values.count; i++)
        input->values.at[i] =
            (struct dt_literal){is_float ? DT_LITERAL_REAL : DT_LITERAL_INTEGER,
                                .low = 1 + i % period, .real = (double)(1 + i % period)};
}

/* Defines %iK. A range starts in a slice of the layout, and gains the other axes one by one. */
static void put_coordinate(struct dt_tile_writer *writer, size_t k) {
    const struct dt_ints *tile = &writer->window->tile;
    const char *types[DT_MAX_RANK], *layout = "#blocked";
    size_t axes[DT_MAX_RANK];
    struct dt_ints shape = {tile->count};
    for (size_t step = tile->count; step-- > 0;) {
        shape.count = step + 1;
        for (size_t j = 0; j <= step; j++)
            shape.at[j] = j == DT_MIN(k, step) ? tile->at[k] : 1;
        types[step] = dt_arena_printf(writer->arena, "tensor<%sxi32, %s>",
                                      joined(&shape, "x", writer->arena), layout);
        axes[step] = step > k ? step : step - 1;
        layout = dt_arena_printf(writer->arena, "#ttg.slice<{dim = %zu, parent = %s}>", axes[step],
                                 layout);
    }
    FILE *out = writer->body.out;
    fprintf(out, "    %%i%zu_0 = tt.make_range {start = 0 : i32, end = %" PRId64 " : i32} : %s\n",
            k, tile->at[k], types[0]);
    for (size_t step = 1; step < tile->count; step++)
        fprintf(out, "    %%i%zu_%zu = tt.expand_dims %%i%zu_%zu {axis = %zu : i32} : %s -> %s\n",
                k, step, k, step - 1, axes[step], types[step - 1], types[step]);
    fprintf(out, "    %%i%zu = tt.broadcast %%i%zu_%zu : %s -> !indices\n", k, k, tile->count - 1,
            types[tile->count - 1]);
}

/* Numbers the elements in row-major order. */
static void put_places(struct dt_tile_writer *writer) {
    const struct dt_ints *tile = &writer->window->tile;
    FILE *out = writer->body.out;
    const char *place = "%i0";
    for (size_t k = 1; k < tile->count; k++) {
        fprintf(out,
                "    %%extent%zu = arith.constant dense<%" PRId64 "> : !indices\n"
                "    %%row%zu = arith.muli %s, %%extent%zu : !indices\n"
                "    %%place%zu = arith.addi %%row%zu, %%i%zu : !indices\n",
                k, tile->at[k], k, place, k, k, k, k);
        place = dt_arena_printf(writer->arena, "%%place%zu", k);
    }
    writer->places = place;
}

const char *dt_tile_begin(struct dt_tile_writer *writer) {
    const struct dt_kernel_device *device =
        (const struct dt_kernel_device *)dt_device_named(&dt_kernel_family, writer->device);
    const char *why =
        device != NULL ? obstacle(writer, device->lanes) : "a device that Triton lacks";
    if (why != NULL) return why;
    struct dt_kernel_case *kernel =
        (struct dt_kernel_case *)dt_case_new(&dt_kernel_family, writer->arena);
    kernel->device = *device;
    kernel->waves = writer->waves;
    kernel->grid = (struct dt_ints){1, {1}};
    kernel->arguments.are_given = true;
    writer->kernel = kernel;
    writer->shape =
        dt_arena_printf(writer->arena, "%sx", joined(&writer->window->tile, "x", writer->arena));
    dt_draft_open(&writer->parameters);
    dt_draft_open(&writer->body);
    add_input(writer);
    for (size_t k = 0; k < writer->window->tile.count; k++)
        put_coordinate(writer, k);
    put_places(writer);
    return NULL;
}

static void put_numbers(struct dt_tile_writer *writer, const char *stem, const char *type,
                        const struct dt_ints *values, const struct dt_ints *divisors) {
    for (size_t k = 0; k < values->count; k++) {
        const char *name = dt_arena_printf(writer->arena, "%s%zu", stem, k);
        if (!dt_is_dynamic(divisors, k)) {
            fprintf(writer->body.out, "    %%%s = arith.constant %" PRId64 " : %s\n", name,
                    values->at[k], type);
            continue;
        }
        const int64_t known = DT_MAX(divisors->at[k], 1);
        struct dt_argument *argument =
            add_argument(writer, name, type, DT_MIN(known & -known, 1 << 30));
        argument->values.count = 1;
        argument->values.at = DT_NEW(writer->arena, struct dt_literal, 1);
        argument->values.at->low = (uint64_t)values->at[k];
    }
}

void dt_tile_window(struct dt_tile_writer *writer, const char *stride_type) {
    const struct dt_window *window = writer->window;
    /* Triton compiles a kernel anew for a stride of 1, as it does for each tile. */
    struct dt_ints divisors = writer->dynamic->strides;
    if (divisors.count > 0) divisors.at[divisors.count - 1] = DT_NONE;
    put_numbers(writer, "shape", "i32", &window->shape, &writer->dynamic->shape);
    put_numbers(writer, "origin", "i32", &window->origin, &writer->dynamic->origin);
    put_numbers(writer, "stride", stride_type, &window->strides, &divisors);
}

void dt_tile_allocate(struct dt_tile_writer *writer, int number) {
    fprintf(writer->body.out,
            "    %%blank%d = arith.constant dense<%s> : !values\n"
            "    %%tile%d = ttg.local_alloc %%blank%d : (!values) -> !tile\n",
            number, dt_type_is_float(writer->type) ? "-1.0" : "-1", number, number);
}

void dt_tile_store(struct dt_tile_writer *writer, int number) {
    struct dt_argument *output =
        add_pointer(writer, dt_arena_printf(writer->arena, "out%d", number));
    output->kind = DT_ARGUMENT_ELEMENTS;
    output->elements = dt_ints_product(&writer->window->tile);
    fprintf(writer->body.out,
            "    %%got%d = ttg.local_load %%tile%d : !tile -> !values\n"
            "    %%outs%d = tt.splat %%out%d : !tt.ptr<%s> -> !pointers\n"
            "    %%to%d = tt.addptr %%outs%d, %s : !pointers, !indices\n"
            "    tt.store %%to%d, %%got%d : !pointers\n",
            number, number, number, number, dt_type_name(writer->type).text, number, number,
            writer->places, number, number);
}

const char *dt_tile_swizzled(const struct dt_tile_writer *writer, int64_t unit, int64_t phases) {
    return dt_arena_printf(writer->arena,
                           "#ttg.swizzled_shared<{vec = %" PRId64
                           ", perPhase = 1, maxPhase = %" PRId64 ", order = [%s]}>",
                           unit, phases, row_major_order(writer));
}

const char *dt_tile_padded(const struct dt_tile_writer *writer, int64_t interval, int64_t pad) {
    return dt_arena_printf(
        writer->arena,
        "#ttg.padded_shared<[%" PRId64 ":+%" PRId64 "] {order = [%s], shape = [%s]}>", interval,
        pad, row_major_order(writer), joined(&writer->window->tile, ", ", writer->arena));
}

/* Shares `count` among the dimensions, innermost first; the outermost takes what is left over. */
static const char *spread(int64_t count, struct dt_ints *left, struct dt_arena *arena) {
    struct dt_ints shares = {left->count};
    for (size_t k = left->count; k-- > 0;) {
        shares.at[k] = k > 0 ? DT_MIN(count, left->at[k]) : count;
        count /= shares.at[k];
        left->at[k] = DT_MAX(left->at[k] / shares.at[k], 1);
    }
    return joined(&shares, ", ", arena);
}

/* Neighbouring lanes hold neighbouring elements, as a copy straight into LDS needs. */
static void put_blocked(FILE *out, const struct dt_tile_writer *writer) {
    struct dt_ints left = writer->window->tile;
    const char *elements = spread(writer->lane_elements, &left, writer->arena);
    const char *lanes = spread(writer->kernel->device.lanes, &left, writer->arena);
    fprintf(out,
            "#blocked = #ttg.blocked<{sizePerThread = [%s], threadsPerWarp = [%s], "
            "warpsPerCTA = [%s], order = [%s]}>\n",
            elements, lanes, spread(writer->waves, &left, writer->arena), row_major_order(writer));
}

const struct dt_case *dt_tile_end(struct dt_tile_writer *writer, const char *shared_layout) {
    const struct dt_type_name type = dt_type_name(writer->type);
    const char *shape = writer->shape;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    put_blocked(out, writer);
    fprintf(out, "#shared = %s\n", shared_layout);
    fprintf(out, "!indices = tensor<%si32, #blocked>\n!mask = tensor<%si1, #blocked>\n", shape,
            shape);
    fprintf(out, "!values = tensor<%s%s, #blocked>\n", shape, type.text);
    fprintf(out, "!pointers = tensor<%s!tt.ptr<%s>, #blocked>\n", shape, type.text);
    fprintf(out, "!tile = !ttg.memdesc<%s%s, #shared, #ttg.shared_memory, mutable>\n", shape,
            type.text);
    fprintf(out,
            "module attributes {\"ttg.num-ctas\" = 1 : i32, \"ttg.num-warps\" = %" PRId64
            " : i32, ttg.target = \"hip:%s\", \"ttg.threads-per-warp\" = %" PRId64 " : i32} {\n"
            "  tt.func public @load_tile(%s) {\n%s    tt.return\n  }\n}\n",
            writer->waves, writer->kernel->device.head.name, writer->kernel->device.lanes,
            dt_draft_close(&writer->parameters, writer->arena),
            dt_draft_close(&writer->body, writer->arena));
    writer->kernel->ir = dt_draft_close(&draft, writer->arena);
    return &writer->kernel->head;
}
