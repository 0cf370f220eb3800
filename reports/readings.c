#include "reports/readings.h"

#include "core/json.h"
#include "reports/wording.h"

#include <string.h>

enum { MAX_VALUE_BYTES = 60 };

void dt_read_number(struct dt_readings *readings, const char *name, int64_t value, const char *unit,
                    struct dt_arena *arena) {
    const char *text = dt_arena_printf(arena, value > UINT32_MAX ? "%#" PRIx64 : "%" PRId64, value);
    *DT_APPEND(arena, readings->at, readings->count) =
        (struct dt_reading){name, unit, text, value, value == 0};
}

struct dt_readings dt_read_record(const struct dt_record *record, const void *holder,
                                  const struct dt_reading *wanted, struct dt_arena *arena) {
    struct dt_readings readings = {0};
    for (; wanted->name != NULL; wanted++) {
        struct dt_field field = *dt_record_find(record, wanted->name);
        const bool is_blank = (field.flags & DT_QUIET) && dt_field_is_default(&field, holder);
        field.flags &= ~(unsigned)DT_QUIET;
        json_t *json = dt_record_write(&(struct dt_record){&field, 1, record->bytes}, holder);
        json_t *value = json_object_get(json, field.name);
        *DT_APPEND(arena, readings.at, readings.count) = (struct dt_reading){
            field.name, wanted->unit,
            value == NULL           ? "null"
            : json_is_string(value) ? dt_arena_printf(arena, "%s", json_string_value(value))
                                    : dt_json_in_arena(json_incref(value), arena),
            .is_blank = is_blank || value == NULL || json_is_null(value)};
        json_decref(json);
    }
    return readings;
}

static bool differs_at(struct dt_readings readings, struct dt_readings engine, size_t i) {
    return i < engine.count && strcmp(readings.at[i].text, engine.at[i].text) != 0;
}

static bool differs(struct dt_readings readings, struct dt_readings engine) {
    for (size_t i = 0; i < readings.count; i++)
        if (differs_at(readings, engine, i)) return true;
    return false;
}

void dt_add_readings(struct dt_page *page, struct dt_readings readings, struct dt_readings engine) {
    for (size_t i = 0; i < readings.count; i++) {
        const struct dt_reading *reading = &readings.at[i];
        const bool is_hint = differs_at(readings, engine, i);
        if (reading->is_blank && !is_hint) continue;
        const enum dt_tone tone = is_hint ? DT_TONE_HINT : DT_TONE_PLAIN;
        dt_page_row(page);
        dt_page_cell(page, tone, "%s", reading->name);
        dt_page_cell(page, tone, "%s", dt_clipped(reading->text, MAX_VALUE_BYTES, page->arena));
        dt_page_cell(page, DT_TONE_FAINT, reading->unit[0] != '\0' ? "(%s)" : "%s", reading->unit);
        if (is_hint)
            dt_page_cell(page, tone, "<- hint: the engine has %s",
                         dt_clipped(engine.at[i].text, MAX_VALUE_BYTES, page->arena));
    }
}

void dt_add_part(struct dt_page *page, const struct dt_parts *parts, const struct dt_case *any,
                 const void *program, const void *engine) {
    const size_t count = parts->count(program), engine_count = engine ? parts->count(engine) : 0;
    if (count == 0) {
        dt_page_say(page, parts->label, "the program has no %s", parts->noun);
        return;
    }
    size_t shown = 0;
    while (shown < DT_MIN(count, engine_count) &&
           !differs(parts->read(any, program, shown, page->arena),
                    parts->read(any, engine, shown, page->arena)))
        shown++;
    if (shown == DT_MIN(count, engine_count)) shown = 0;
    dt_page_say(page, parts->label, "%s %zu of %zu%s; fields not listed are 0", parts->noun,
                shown + 1, count,
                engine != NULL && engine_count != count
                    ? dt_arena_printf(page->arena, " (hint: the engine has %zu)", engine_count)
                    : "");
    dt_add_readings(page, parts->read(any, program, shown, page->arena),
                    shown < engine_count ? parts->read(any, engine, shown, page->arena)
                                         : (struct dt_readings){0});
}

void dt_add_program_keys(struct dt_page *page, const struct dt_case *any, const void *program,
                         const void *engine, const struct dt_reading *wanted) {
    const struct dt_record *record = &any->family->program_record;
    dt_page_say(page, "program", "%s", "");
    dt_add_readings(page, dt_read_record(record, program, wanted, page->arena),
                    engine != NULL ? dt_read_record(record, engine, wanted, page->arena)
                                   : (struct dt_readings){0});
    if (page->sections.at[page->sections.count - 1].rows.count == 0) page->sections.count--;
}
