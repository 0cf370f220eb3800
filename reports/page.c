#include "reports/page.h"

#include "reports/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COLUMNS = 24, MAX_ALIGNED_WIDTH = 64 };

static const char margin[] = "          ";

static void add_section(struct dt_page *page, struct dt_section section) {
    *DT_APPEND(page->arena, page->sections.at, page->sections.count) = section;
}

void dt_page_say(struct dt_page *page, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_section(page, (struct dt_section){label, dt_arena_vprintf(page->arena, format, arguments)});
    va_end(arguments);
}

void dt_page_code(struct dt_page *page, const char *label, const char *code) {
    add_section(page, (struct dt_section){label, code, .is_code = true});
}

void dt_page_row(struct dt_page *page) {
    struct dt_section *section = &page->sections.at[page->sections.count - 1];
    *DT_APPEND(page->arena, section->rows.at, section->rows.count) = (struct dt_table_row){0};
}

void dt_page_cell(struct dt_page *page, enum dt_tone tone, const char *format, ...) {
    const struct dt_section *section = &page->sections.at[page->sections.count - 1];
    struct dt_table_row *row = &section->rows.at[section->rows.count - 1];
    va_list arguments;
    va_start(arguments, format);
    *DT_APPEND(page->arena, row->at, row->count) =
        (struct dt_cell){dt_arena_vprintf(page->arena, format, arguments), tone};
    va_end(arguments);
}

static void put_cell(FILE *out, struct dt_cell cell, bool in_colour) {
    static const char *const codes[DT_TONE_COUNT] = {
        [DT_TONE_FAINT] = "2",    [DT_TONE_DATA] = "32",     [DT_TONE_ZERO] = "34",
        [DT_TONE_PADDING] = "35", [DT_TONE_UNTOUCHED] = "2", [DT_TONE_WRONG] = "1;31",
        [DT_TONE_HINT] = "1;33"};
    const char *code = in_colour ? codes[cell.tone] : NULL;
    if (code != NULL) fprintf(out, "\033[%sm", code);
    dt_put_text(out, cell.text);
    if (code != NULL) fputs("\033[0m", out);
}

static void put_row(FILE *out, struct dt_table_row row, const size_t *widths, bool in_colour) {
    size_t owed_spaces = 0;
    for (size_t i = 0; i < DT_MIN(row.count, MAX_COLUMNS); i++) {
        const size_t length = strlen(row.at[i].text);
        if (length > 0) {
            fprintf(out, "%*s", (int)owed_spaces, "");
            put_cell(out, row.at[i], in_colour);
            owed_spaces = 0;
        }
        owed_spaces += widths[i] - DT_MIN(length, widths[i]) + 2;
    }
}

static void put_rows(FILE *out, const struct dt_section *section, bool in_colour) {
    size_t widths[MAX_COLUMNS] = {0};
    for (size_t r = 0; r < section->rows.count; r++) {
        const struct dt_table_row row = section->rows.at[r];
        for (size_t i = 0; i + 1 < DT_MIN(row.count, MAX_COLUMNS); i++)
            widths[i] = DT_MAX(widths[i], strnlen(row.at[i].text, MAX_ALIGNED_WIDTH));
    }
    for (size_t r = 0; r < section->rows.count; r++) {
        if (r > 0 || section->text[0] != '\0') fprintf(out, "\n%s", margin);
        put_row(out, section->rows.at[r], widths, in_colour);
    }
}

void dt_put_page(FILE *out, const struct dt_page *page, bool in_colour) {
    for (size_t i = 0; i < page->sections.count; i++) {
        const struct dt_section *section = &page->sections.at[i];
        if (i > 0 && section->rows.count + section[-1].rows.count > 0) fputc('\n', out);
        fprintf(out, in_colour ? "\033[1m%-*s\033[0m" : "%-*s", (int)strlen(margin),
                section->label);
        dt_put_lines(out, section->text, margin);
        put_rows(out, section, in_colour);
        fputc('\n', out);
    }
}

bool dt_wants_colour(FILE *out) {
    const char *no_colour = getenv("NO_COLOR");
    return isatty(fileno(out)) && (no_colour == NULL || no_colour[0] == '\0');
}
