#include "oracle/machine/tdm.h"
#include "core/draft.h"
#include "reports/picture.h"
#include "reports/view.h"
#include "reports/wording.h"

/* The intrinsic for ranks 1 and 2 takes only groups 0 and 1. */
enum { SHORT_WORD_COUNT = 12, WORD_COUNT = 20 };

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_tdm_case *tdm = (const struct dt_tdm_case *)any;
    dt_put_device(out, any);
    fprintf(out, "%" PRId64 " wave%s load%s ", tdm->waves, dt_plural(tdm->waves),
            tdm->waves == 1 ? "s" : "");
    dt_put_window(out, &tdm->window, tdm->type);
    fprintf(out, " to LDS byte %" PRId64, tdm->lds_address);
    if (tdm->pad > 0)
        fprintf(out, ", padding %" PRId64 " byte%s after every %" PRId64, tdm->pad,
                dt_plural(tdm->pad), tdm->pad_every);
}

static struct dt_readings read_fields(const struct dt_tdm_fields *fields, struct dt_arena *arena) {
    struct dt_readings readings = {0};
    for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++) {
        const struct dt_tdm_reading reading = dt_tdm_read_field(fields, field);
        dt_read_number(&readings, reading.name, reading.value, reading.unit, arena);
    }
    return readings;
}

static size_t count_descriptors(const void *program) {
    return ((const struct dt_tdm_program *)program)->descriptors.count;
}

static struct dt_readings read_descriptor(const struct dt_case *any, const void *program,
                                          size_t part, struct dt_arena *arena) {
    (void)any;
    struct dt_tdm_fields fields;
    struct dt_error error;
    return dt_tdm_decode(&((const struct dt_tdm_program *)program)->descriptors.at[part], &fields,
                         &error)
               ? read_fields(&fields, arena)
               : (struct dt_readings){0};
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    static const struct dt_reading keys[] = {
        {"lds_bytes", "bytes"}, {"pad", "bytes"}, {"pad_every", "bytes"}, {NULL}};
    static const struct dt_parts parts = {"fields", "descriptor", count_descriptors,
                                          read_descriptor};
    dt_draw_comparison(page, trial);
    dt_add_program_keys(page, trial->any, program, engine, keys);
    dt_add_part(page, &parts, trial->any, program, engine);
}

/* Outermost first, as cases are written. */
static struct dt_ints outermost_first(const int64_t *innermost, size_t rank) {
    struct dt_ints ints = {rank};
    for (size_t k = 0; k < rank; k++)
        ints.at[rank - 1 - k] = innermost[k];
    return ints;
}

static const char *describe_load(const struct dt_tdm_fields *fields, struct dt_arena *arena) {
    const int64_t *at = fields->at;
    size_t rank = DT_TDM_DIMENSIONS;
    while (rank > 1 && at[DT_TDM_TILE_DIM + rank - 1] == 0)
        rank--;
    struct dt_window window = {
        .shape = outermost_first(at + DT_TDM_TENSOR_DIM, rank),
        .strides = outermost_first(at + DT_TDM_TENSOR_STRIDE, rank - 1),
        .origin = {rank},
        .tile = outermost_first(at + DT_TDM_TILE_DIM, rank),
    };
    window.strides.at[window.strides.count++] = 1;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fputs("It loads ", out);
    dt_put_window(out, &window, (struct dt_type)DT_INT(8 << at[DT_TDM_DATA_SIZE]));
    fprintf(out, " from global byte %#" PRIx64 " to LDS byte %" PRId64, at[DT_TDM_GLOBAL_ADDR],
            at[DT_TDM_LDS_ADDR]);
    if (at[DT_TDM_PAD_ENABLE])
        fprintf(out, ", skipping %" PRId64 " bytes after every %d", 4 * (at[DT_TDM_PAD_AMOUNT] + 1),
                8 << at[DT_TDM_PAD_INTERVAL]);
    fputc('.', out);
    return dt_draft_close(&draft, arena);
}

static bool decode(const struct dt_case *setting, const struct dt_descriptor *descriptor,
                   struct dt_decoded *decoded, struct dt_error *error) {
    const struct dt_tdm_device *device = &((const struct dt_tdm_case *)setting)->device;
    struct dt_arena *arena = decoded->runs.arena;
    struct dt_descriptor whole = *descriptor;
    if (whole.word_count == SHORT_WORD_COUNT) whole.word_count = WORD_COUNT;
    struct dt_tdm_fields fields;
    if (!dt_tdm_decode(&whole, &fields, error)) return false;
    decoded->fields = read_fields(&fields, arena);
    decoded->place = "LDS byte";
    decoded->source_place = "global byte";
    const unsigned objections = dt_tdm_objections(&fields, device);
    for (enum dt_tdm_objection kind = 0; kind < DT_TDM_OBJECTION_COUNT; kind++)
        if (objections >> kind & 1)
            *DT_APPEND(arena, decoded->objections.at, decoded->objections.count) =
                dt_tdm_objection_text(kind);
    const char *unmodelled = dt_tdm_unmodelled(&fields);
    if (unmodelled != NULL) {
        decoded->action = dt_arena_printf(arena, "It uses %s, which is not modelled.", unmodelled);
    } else if (dt_tdm_run(&fields, device->lds_bytes, &decoded->runs) == 0) {
        decoded->action = "It moves nothing.";
    } else {
        decoded->action = describe_load(&fields, arena);
        const struct dt_run *last = &decoded->runs.at[decoded->runs.count - 1];
        if (last->destination + last->length > device->lds_bytes)
            *DT_APPEND(arena, decoded->objections.at, decoded->objections.count) =
                "it writes past the end of LDS";
    }
    return true;
}

const struct dt_view dt_tdm_view = {.describe = describe, .show = show, .decode = decode};
