#include "core/families/gather.h"
#include "reports/picture.h"
#include "reports/view.h"
#include "reports/wording.h"

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_gather_case *gather = (const struct dt_gather_case *)any;
    dt_put_device(out, any);
    fprintf(out, "%" PRId64 " threads copy ", gather->threads);
    dt_put_window(out, &gather->window, gather->type);
    fputs(" to LDS", out);
    if (gather->pad > 0)
        fprintf(out, ", padding each row by %" PRId64 " byte%s", gather->pad,
                dt_plural(gather->pad));
    if (gather->swizzle) fputs(", swizzled", out);
}

static size_t count_loads(const void *program) {
    return ((const struct dt_gather_program *)program)->loads.count;
}

static struct dt_readings read_load(const struct dt_case *any, const void *program, size_t part,
                                    struct dt_arena *arena) {
    static const struct dt_reading keys[] = {
        {"lds_address", "bytes"}, {"sources", "bytes, by lane"}, {NULL}};
    return dt_read_record(dt_record_find(&any->family->program_record, "loads")->record,
                          &((const struct dt_gather_program *)program)->loads.at[part], keys,
                          arena);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    static const struct dt_reading keys[] = {{"lds_bytes", "bytes"},
                                             {"pitch", "elements"},
                                             {"lane_bytes", "bytes"},
                                             {"swizzle", ""},
                                             {NULL}};
    static const struct dt_parts parts = {"fields", "load", count_loads, read_load};
    dt_draw_comparison(page, trial);
    dt_add_program_keys(page, trial->any, program, engine, keys);
    dt_add_part(page, &parts, trial->any, program, engine);
}

const struct dt_view dt_gather_view = {.describe = describe, .show = show};
