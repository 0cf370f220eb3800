#include "core/families/splat.h"
#include "reports/listing.h"
#include "reports/picture.h"
#include "reports/view.h"
#include "reports/wording.h"

static void describe(FILE *out, const struct dt_case *any) {
    static const char *const modes[] = {[DT_SPLAT_REPEAT] = "repeated",
                                        [DT_SPLAT_ZERO_PAD_BACK] = "followed by zeros",
                                        [DT_SPLAT_ZERO_PAD_FRONT] = "preceded by zeros"};
    const struct dt_splat_case *splat = (const struct dt_splat_case *)any;
    dt_put_device(out, any);
    fprintf(out,
            "%" PRId64 " %s element%s from index %" PRId64 " of a view of %" PRId64
            " with stride %" PRId64 ", %s, must fill %" PRId64 " lane%s, read as a %s",
            splat->count, dt_type_name(splat->type).text, dt_plural(splat->count), splat->start,
            splat->view, splat->stride, modes[splat->mode], splat->lanes, dt_plural(splat->lanes),
            splat->read == DT_SPLAT_MEMREF ? "memref" : "tensor");
}

static void list_program(struct dt_page *page, const char *label, const char *heading,
                         const struct dt_family *family, const void *program) {
    json_t *json = dt_record_write(&family->program_record, program);
    dt_page_say(page, label, "%s", heading);
    dt_list_operations(page, json_object_get(json, "operations"), false);
    json_decref(json);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    dt_draw_comparison(page, trial);
    list_program(page, "program", "", trial->any->family, program);
    if (engine != NULL && dt_is_finding(trial->verdict.outcome))
        list_program(page, "hint", "the engine's program is", trial->any->family, engine);
}

const struct dt_view dt_splat_view = {.describe = describe, .show = show};
