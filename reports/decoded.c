#include "reports/decoded.h"

#include "core/json.h"

static void add_runs(struct dt_page *page, const struct dt_decoded *decoded) {
    for (size_t i = 0; i < DT_MIN(decoded->runs.count, DT_DECODED_RUNS); i++) {
        const struct dt_run *run = &decoded->runs.at[i];
        dt_page_row(page);
        dt_page_cell(page, DT_TONE_PLAIN, "%ss %" PRId64 " to %" PRId64, decoded->place,
                     run->destination, run->destination + run->length - 1);
        if (!dt_is_address(run->source))
            dt_page_cell(page, DT_TONE_ZERO, "zero");
        else
            dt_page_cell(page, DT_TONE_DATA,
                         run->source > UINT32_MAX ? "from %s %#" PRIx64 : "from %s %" PRId64,
                         decoded->source_place, run->source);
    }
    if (decoded->runs.count <= DT_DECODED_RUNS) return;
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_FAINT, "and so on");
}

void dt_put_decoded(FILE *out, const struct dt_decoded *decoded) {
    struct dt_page page = {.arena = decoded->runs.arena};
    dt_page_say(&page, "fields", "those not listed are 0");
    dt_add_readings(&page, decoded->fields, (struct dt_readings){0});
    for (size_t i = 0; i < decoded->objections.count; i++)
        dt_page_say(&page, "flaw", "%s", decoded->objections.at[i]);
    dt_page_say(&page, "machine", "%s", decoded->action);
    add_runs(&page, decoded);
    dt_put_page(out, &page, dt_wants_colour(out));
}

json_t *dt_decoded_json(const struct dt_family *family, const struct dt_decoded *decoded) {
    json_t *fields = json_object(), *flaws = json_array(), *runs = json_array();
    for (size_t i = 0; i < decoded->fields.count; i++)
        json_object_set_new(fields, decoded->fields.at[i].name,
                            dt_json_number(decoded->fields.at[i].value));
    for (size_t i = 0; i < decoded->objections.count; i++)
        json_array_append_new(flaws, json_string(decoded->objections.at[i]));
    for (size_t i = 0; i < DT_MIN(decoded->runs.count, DT_DECODED_RUNS); i++) {
        const struct dt_run *run = &decoded->runs.at[i];
        json_array_append_new(
            runs, json_pack("{so so so}", "destination", dt_json_number(run->destination), "source",
                            dt_is_address(run->source) ? dt_json_number(run->source) : json_null(),
                            "bytes", dt_json_number(run->length)));
    }
    return json_pack("{ss so so ss so sb}", "family", family->name, "fields", fields, "flaws",
                     flaws, "machine", decoded->action, "runs", runs, "more_runs",
                     decoded->runs.count > DT_DECODED_RUNS);
}
