#include "reports/listing.h"

#include "core/draft.h"
#include "core/json.h"
#include "reports/wording.h"

#include <string.h>

enum { MAX_VALUE_BYTES = 64 };

static const char *attributes_of(json_t *operation, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    const char *key = NULL, *separator = "";
    json_t *value = NULL;
    json_object_foreach(operation, key, value) {
        if (strcmp(key, "op") == 0) continue;
        const char *text = json_is_string(value) ? json_string_value(value)
                                                 : dt_json_in_arena(json_incref(value), arena);
        fprintf(out, "%s%s=%s", separator, key, dt_clipped(text, MAX_VALUE_BYTES, arena));
        separator = " ";
    }
    return dt_draft_close(&draft, arena);
}

void dt_list_operations(struct dt_page *page, const json_t *operations, bool names_values) {
    const size_t count = json_array_size(operations);
    for (size_t i = 0; i < DT_MIN(count, DT_MAX_LISTED_OPERATIONS); i++) {
        json_t *operation = json_array_get(operations, i);
        dt_page_row(page);
        if (names_values) dt_page_cell(page, DT_TONE_FAINT, "%%%zu =", i);
        dt_page_cell(page, DT_TONE_PLAIN, "%s",
                     json_string_value(json_object_get(operation, "op")));
        dt_page_cell(page, DT_TONE_PLAIN, "%s", attributes_of(operation, page->arena));
    }
    if (count <= DT_MAX_LISTED_OPERATIONS) return;
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_FAINT, "and %zu more", count - DT_MAX_LISTED_OPERATIONS);
}

void dt_list_difference(struct dt_page *page, const char *what, const char *expected,
                        const char *actual) {
    dt_page_say(page, "differs", "%s", what);
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_PLAIN, "expected");
    dt_page_cell(page, DT_TONE_DATA, "%s", expected);
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_PLAIN, "actual");
    dt_page_cell(page, DT_TONE_WRONG, "%s", actual);
}

void dt_list_text(struct dt_page *page, const char *label, const char *text) {
    enum { MAX_LINES = 80, MAX_LINE_BYTES = 240 };
    dt_page_say(page, label, "%s", "");
    for (size_t count = 0; *(text += strspn(text, "\r\n")) && count <= MAX_LINES; count++) {
        const size_t length = strcspn(text, "\r\n");
        const char *line =
            dt_clipped(dt_arena_text(page->arena, text, length), MAX_LINE_BYTES, page->arena);
        dt_page_row(page);
        dt_page_cell(page, DT_TONE_PLAIN, "%s", count == MAX_LINES ? "..." : line);
        text += length;
    }
}
