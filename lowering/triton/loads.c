#include "lowering/triton/loads.h"

#include "core/device.h"
#include "core/families/gather.h"
#include "core/families/tdm.h"
#include "core/json.h"
#include "lowering/triton/tile.h"

#include <string.h>

/* The first release with each. */
enum {
    NAMED_TOKENS = 305,
    TDM = 306,
    PADDED_LAYOUTS = 306,
    SHORT_DIALECT_NAME = 306,
    WIDE_PREDICATES = 307,
    MOVED_DESCRIPTORS = 308,
};
enum { MAX_PHASES = 8 };

static int64_t last_of(const struct dt_ints *list) {
    return list->at[list->count - 1];
}

/* "%shape0, %shape1". */
static const char *names(const struct dt_tile_writer *writer, const char *stem) {
    const char *text = "";
    for (size_t k = 0; k < writer->window->tile.count; k++)
        text = dt_arena_printf(writer->arena, "%s%s%%%s%zu", text, k > 0 ? ", " : "", stem, k);
    return text;
}

/* A layout has no other pads; both families let a lowering drop one. */
static bool can_pad(const struct dt_tile_writer *writer, int64_t interval_bytes,
                    int64_t pad_bytes) {
    const int64_t bytes = writer->type.bits / 8;
    return dt_tile_is_power_of_two(interval_bytes) && dt_tile_is_power_of_two(pad_bytes) &&
           DT_MIN(interval_bytes, pad_bytes) >= bytes &&
           DT_MAX(interval_bytes, pad_bytes) <= 1 << 20;
}

static void put_tdm_copy(const struct dt_tile_writer *writer, long release) {
    FILE *out = writer->body.out;
    const struct dt_type_name type = dt_type_name(writer->type);
    const char *block = dt_arena_printf(writer->arena, "%s%s, #shared", writer->shape, type.text);
    if (release < MOVED_DESCRIPTORS) block = dt_arena_printf(writer->arena, "tensor<%s>", block);
    fprintf(out, "    %%yes = arith.constant %s\n", release < WIDE_PREDICATES ? "true" : "1 : i32");
    fprintf(out, "    %%tensor = tt.make_tensor_descriptor %%in, [%s], [%s] : <%s>, <%s>\n",
            names(writer, "shape"), names(writer, "stride"), type.text, block);
    if (release < MOVED_DESCRIPTORS)
        fprintf(out,
                "    %%copy = amdg.async_tdm_copy_global_to_local %%tensor[%s] into %%tile0, %%yes",
                names(writer, "origin"));
    else
        fprintf(out,
                "    %%moved = amdg.update_tensor_descriptor %%tensor add_offsets = [%s] "
                "pred = %%yes {clamp_bounds} : !tt.tensordesc<%s>\n"
                "    %%copy = amdg.async_tdm_copy_global_to_local %%moved into %%tile0",
                names(writer, "origin"), block);
    fprintf(out, " : !tt.tensordesc<%s> -> !tile\n", block);
    fputs("    %done = amdg.async_tdm_wait %copy {num = 0 : i32}\n", out);
}

static const struct dt_case *restate_tdm(const struct dt_tdm_case *tdm, long release,
                                         const char **why, struct dt_arena *arena) {
    struct dt_tile_writer writer = {
        arena,        tdm->device.head.name, tdm->waves,        tdm->type,
        &tdm->window, &tdm->dynamic,         .lane_elements = 1};
    *why = release < TDM                        ? "TDM, which came with Triton 3.6"
           : last_of(&tdm->window.strides) != 1 ? "a descriptor whose last stride is not 1"
                                                : dt_tile_begin(&writer);
    if (*why != NULL) return NULL;
    dt_tile_window(&writer, "i64");
    dt_tile_allocate(&writer, 0);
    put_tdm_copy(&writer, release);
    dt_tile_store(&writer, 0);
    const int64_t bytes = tdm->type.bits / 8;
    return dt_tile_end(&writer,
                       can_pad(&writer, tdm->pad_every, tdm->pad)
                           ? dt_tile_padded(&writer, tdm->pad_every / bytes, tdm->pad / bytes)
                           : dt_tile_swizzled(&writer, 1, 1));
}

static bool is_known_multiple(const struct dt_ints *values, const struct dt_ints *divisors,
                              size_t k, int64_t step) {
    return (dt_is_dynamic(divisors, k) ? DT_MAX(divisors->at[k], 1) : values->at[k]) % step == 0;
}

/* The widest load that stays aligned and is masked as a whole; else one element. */
static int64_t elements_a_lane(const struct dt_gather_case *gather) {
    const struct dt_window *window = &gather->window, *dynamic = &gather->dynamic;
    const size_t last = window->tile.count - 1;
    for (size_t i = gather->device.lane_bytes.count; i-- > 0;) {
        const int64_t count = gather->device.lane_bytes.at[i] * 8 / gather->type.bits;
        bool fits = dt_tile_is_power_of_two(count) && window->strides.at[last] == 1 &&
                    window->tile.at[last] % count == 0 &&
                    is_known_multiple(&window->shape, &dynamic->shape, last, count) &&
                    is_known_multiple(&window->origin, &dynamic->origin, last, count);
        for (size_t k = 0; fits && k < last; k++)
            fits = is_known_multiple(&window->strides, &dynamic->strides, k, count);
        if (fits) return count;
    }
    return 1;
}

static bool has_narrow_offsets(const struct dt_window *window) {
    dt_wide last = 0;
    for (size_t k = 0; k < window->tile.count && last < 1 << 27; k++)
        last += ((dt_wide)window->origin.at[k] + window->tile.at[k]) * window->strides.at[k];
    return last < 1 << 27;
}

/* Defines %offsetK and %insideK, over the first K dimensions. Past `rows`, the tile starts again.
 */
static void put_addresses(const struct dt_tile_writer *writer, int64_t rows) {
    FILE *out = writer->body.out;
    const bool has_tail = rows < writer->window->tile.at[0];
    fputs("    %offset0 = arith.constant dense<0> : !indices\n"
          "    %inside0 = arith.constant dense<true> : !mask\n",
          out);
    if (has_tail)
        fprintf(out,
                "    %%rows = arith.constant dense<%" PRId64 "> : !indices\n"
                "    %%wrapped0 = arith.remsi %%i0, %%rows : !indices\n",
                rows);
    for (size_t k = 0; k < writer->window->tile.count; k++) {
        static const char *const stems[] = {"shape", "origin", "stride"};
        for (size_t i = 0; i < DT_COUNT(stems); i++)
            fprintf(out, "    %%%ss%zu = tt.splat %%%s%zu : i32 -> !indices\n", stems[i], k,
                    stems[i], k);
        fprintf(out,
                "    %%at%zu = arith.addi %%origins%zu, %%%s%zu : !indices\n"
                "    %%step%zu = arith.muli %%at%zu, %%strides%zu : !indices\n"
                "    %%fits%zu = arith.cmpi slt, %%at%zu, %%shapes%zu : !indices\n",
                k, k, k == 0 && has_tail ? "wrapped" : "i", k, k, k, k, k, k, k);
        fprintf(out,
                "    %%offset%zu = arith.addi %%offset%zu, %%step%zu : !indices\n"
                "    %%inside%zu = arith.andi %%inside%zu, %%fits%zu : !mask\n",
                k + 1, k, k, k + 1, k, k);
    }
}

/* Triton has two such copies, through pointers and through a buffer. The kernel makes both. */
static void put_gather_copies(const struct dt_tile_writer *writer, long release) {
    FILE *out = writer->body.out;
    const struct dt_type_name type = dt_type_name(writer->type);
    const size_t rank = writer->window->tile.count;
    fprintf(out,
            "    %%zeros = arith.constant dense<%s> : !values\n"
            "    %%ins = tt.splat %%in : !tt.ptr<%s> -> !pointers\n"
            "    %%from = tt.addptr %%ins, %%offset%zu : !pointers, !indices\n"
            "    %%copy0 = ttg.async_copy_global_to_local %%from, %%tile0 mask %%inside%zu "
            "other %%zeros : !pointers -> !tile\n",
            dt_type_is_float(writer->type) ? "0.0" : "0", type.text, rank, rank);
    fprintf(out,
            "    %%copy1 = %s.buffer_load_to_local %%in[%%offset%zu] mask = %%inside%zu "
            "other = %%zeros into %%tile1 : !tt.ptr<%s>[!indices] !values -> !tile\n",
            release < SHORT_DIALECT_NAME ? "amdgpu" : "amdg", rank, rank, type.text);
    fprintf(out,
            "    %%group = ttg.async_commit_group %s%%copy0, %%copy1\n"
            "    %%done = ttg.async_wait %%group {num = 0 : i32}\n",
            release < NAMED_TOKENS ? "" : "tokens ");
}

/* One load of a wave fills one unbroken run of LDS, so a pad cannot lie inside it. */
static const char *gather_layout(const struct dt_gather_case *gather,
                                 const struct dt_tile_writer *writer, long release) {
    const int64_t row = last_of(&writer->window->tile), bytes = gather->type.bits / 8;
    const int64_t asked =
        dt_tile_is_power_of_two(gather->read_elements) ? gather->read_elements : 1;
    const int64_t unit = DT_MAX(writer->lane_elements, asked);
    if (gather->swizzle && gather->window.tile.count > 1 && unit < row)
        return dt_tile_swizzled(writer, unit, DT_MIN(row / unit, MAX_PHASES));
    if (release >= PADDED_LAYOUTS && can_pad(writer, row * bytes, gather->pad) &&
        row >= gather->device.lanes * writer->lane_elements)
        return dt_tile_padded(writer, row, gather->pad / bytes);
    return dt_tile_swizzled(writer, 1, 1);
}

static const struct dt_case *restate_gather(const struct dt_gather_case *gather, long release,
                                            const char **why, struct dt_arena *arena) {
    struct dt_window window = gather->window;
    struct dt_tile_writer writer = {arena,
                                    gather->device.head.name,
                                    gather->threads / gather->device.lanes,
                                    gather->type,
                                    &window,
                                    &gather->dynamic,
                                    elements_a_lane(gather)};
    /* Triton takes no tile that is less than one load of a wave, so that gets a tail. */
    while (dt_ints_product(&window.tile) < gather->device.lanes * writer.lane_elements)
        window.tile.at[0] *= 2;
    *why = has_narrow_offsets(&window) ? dt_tile_begin(&writer) : "an offset past 27 bits";
    if (*why != NULL) return NULL;
    dt_tile_window(&writer, "i32");
    put_addresses(&writer, gather->window.tile.at[0]);
    dt_tile_allocate(&writer, 0);
    dt_tile_allocate(&writer, 1);
    put_gather_copies(&writer, release);
    dt_tile_store(&writer, 0);
    dt_tile_store(&writer, 1);
    return dt_tile_end(&writer, gather_layout(gather, &writer, release));
}

const struct dt_case *dt_triton_restate(const struct dt_case *any, long release, const char **why,
                                        struct dt_arena *arena) {
    if (any->family == &dt_tdm_family)
        return restate_tdm((const struct dt_tdm_case *)any, release, why, arena);
    if (any->family == &dt_gather_family)
        return restate_gather((const struct dt_gather_case *)any, release, why, arena);
    *why = "Triton has no lowering for this family";
    return NULL;
}

#define TILE_AND_ORIGIN                                                         \
    "'tile': {'min': 1, 'max': 1024, 'power_of_two': true, 'max_entries': 5}, " \
    "'origin': {'min': 0, 'max': 64}"

/* Reads the bounds of one family, in the form of a scope file with ' for ". */
static void bound(struct dt_scope *scope, enum dt_family_id id, const char *bounds,
                  struct dt_arena *arena) {
    char *text = dt_arena_text(arena, bounds, strlen(bounds));
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    struct dt_scope own = {0};
    struct dt_error error;
    own.of[id].included = true;
    json_t *json = dt_json_parse(text, strlen(text), &error);
    if (json != NULL && dt_scope_read(&own, json, arena, &error)) scope->of[id] = own.of[id];
    json_decref(json);
}

void dt_triton_scope_loads(struct dt_scope *scope, long release, struct dt_arena *arena) {
    if (release >= TDM)
        bound(scope, DT_FAMILY_tdm,
              "{'devices': ['gfx1250'], "
              "'types': ['i8', 'i16', 'f16', 'bf16', 'i32', 'f32', 'i64', 'f64'], "
              "'keys': {" TILE_AND_ORIGIN ", 'shape': {'max': 1024}, "
              "'strides': {'min': 0, 'max': 512}, 'waves': {'max': 16, 'power_of_two': true}, "
              "'global_address': null, 'lds_address': null}}",
              arena);
    bound(scope, DT_FAMILY_gather,
          "{'devices': ['gfx942', 'gfx950'], 'types': ['i8', 'i16', 'f16', 'bf16', 'i32', 'f32'], "
          "'keys': {" TILE_AND_ORIGIN ", 'shape': {'max': 128}, 'strides': null, "
          "'threads': {'min': 64, 'power_of_two': true}, "
          "'wave_tile': null}}",
          arena);
}
