#include "core/families/block.h"
#include "reports/picture.h"
#include "reports/view.h"

static void describe(FILE *out, const struct dt_case *any) {
    static const char *const layouts[] = {[DT_BLOCK_PLAIN] = "",
                                          [DT_BLOCK_TRANSPOSE] = ", transposed",
                                          [DT_BLOCK_TRANSFORM] = ", VNNI-transformed"};
    const struct dt_block_case *block = (const struct dt_block_case *)any;
    dt_put_device(out, any);
    fputs("block loads read ", out);
    dt_put_window(out, &block->window, block->type);
    fprintf(out, " at byte %" PRId64, block->address);
    if (block->offset != 0) fprintf(out, ", offset %" PRId64, block->offset);
    if (block->blocks > 1) fprintf(out, ", %" PRId64 " times side by side", block->blocks);
    fputs(layouts[block->layout], out);
    if (block->padding == DT_BLOCK_NAN) fputs(", padded with NaN", out);
}

static size_t count_loads(const void *program) {
    return ((const struct dt_block_program *)program)->loads.count;
}

static struct dt_readings read_load(const struct dt_case *any, const void *program, size_t part,
                                    struct dt_arena *arena) {
    static const struct dt_reading keys[] = {{"base", "bytes"},
                                             {"width", "bytes"},
                                             {"height", "rows"},
                                             {"pitch", "bytes"},
                                             {"x", "elements"},
                                             {"y", "rows"},
                                             {"element_bytes", "bytes"},
                                             {"tile_width", "elements"},
                                             {"tile_height", "rows"},
                                             {"blocks", ""},
                                             {"layout", ""},
                                             {"at", "row and column of the tile"},
                                             {"off", ""},
                                             {NULL}};
    return dt_read_record(dt_record_find(&any->family->program_record, "loads")->record,
                          &((const struct dt_block_program *)program)->loads.at[part], keys, arena);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    static const struct dt_reading keys[] = {{"fill", ""}, {"repeat_row", ""}, {NULL}};
    static const struct dt_parts parts = {"fields", "load", count_loads, read_load};
    dt_draw_comparison(page, trial);
    dt_add_program_keys(page, trial->any, program, engine, keys);
    dt_add_part(page, &parts, trial->any, program, engine);
}

const struct dt_view dt_block_view = {.describe = describe, .show = show};
