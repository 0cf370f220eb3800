/* What an opened finding shows: its explanation, and the files that reproduce it. */
#include "reports/formats/html/parts.h"
#include "reports/stored_reproducer.h"

#include <string.h>

static void put_cell(FILE *out, struct dt_cell cell, bool spans) {
    static const char *const classes[DT_TONE_COUNT] = {
        [DT_TONE_PLAIN] = "plain", [DT_TONE_FAINT] = "faint",     [DT_TONE_DATA] = "data",
        [DT_TONE_ZERO] = "zero",   [DT_TONE_PADDING] = "padding", [DT_TONE_UNTOUCHED] = "untouched",
        [DT_TONE_WRONG] = "wrong", [DT_TONE_HINT] = "hint"};
    fprintf(out, "<td class=%s%s", classes[cell.tone], spans ? " colspan=99" : "");
    dt_put_between(out, ">", cell.text, "</td>");
}

/* Where the bar is that parts a picture's two sides; the row's length if it has none. */
static size_t bar_in(struct dt_table_row row) {
    size_t at = 0;
    while (at < row.count &&
           (row.at[at].tone != DT_TONE_FAINT || strcmp(row.at[at].text, "|") != 0))
        at++;
    return at;
}

static void put_side(FILE *out, const struct dt_section *section, bool is_actual) {
    fputs("<table>", out);
    for (size_t r = 0; r < section->rows.count; r++) {
        const struct dt_table_row row = section->rows.at[r];
        const size_t bar = bar_in(row), first = is_actual ? bar + 1 : 1;
        if (bar == row.count) continue;
        fputs("<tr>", out);
        put_cell(out, row.at[0], false);
        for (size_t i = first; i < (r == 0 ? first + 1 : is_actual ? row.count : bar); i++)
            put_cell(out, row.at[i], r == 0);
        fputs("</tr>", out);
    }
    fputs("</table>", out);
}

/* Each side of a picture is a table of its own, so that a narrow window can stack them. */
static void put_rows(FILE *out, const struct dt_section *section) {
    const bool is_picture = strcmp(section->label, "picture") == 0;
    if (is_picture) {
        fputs("<div class=sides>", out);
        put_side(out, section, false);
        put_side(out, section, true);
        fputs("</div>", out);
    }
    fputs("<table class=rows>", out);
    for (size_t r = 0; r < section->rows.count; r++) {
        const struct dt_table_row row = section->rows.at[r];
        if (is_picture && bar_in(row) < row.count) continue;
        fputs("<tr>", out);
        for (size_t i = 0; i < row.count; i++)
            put_cell(out, row.at[i], row.count == 1 && row.at[i].tone == DT_TONE_FAINT);
        fputs("</tr>", out);
    }
    fputs("</table>", out);
}

static void put_section(FILE *out, const struct dt_section *section) {
    fprintf(out, "<dt>%s</dt><dd>", section->label);
    dt_put_between(out, section->is_code ? "<code>" : "", section->text,
                   section->is_code ? "</code>" : "");
    if (section->rows.count > 0) put_rows(out, section);
    fputs("</dd>", out);
}

/* The script gives each file its buttons. */
static void put_reproducer(FILE *out, const struct dt_stored_reproducer *reproducer) {
    fputs("<dt>reproducer</dt><dd>", out);
    for (size_t i = 0; i < reproducer->count; i++) {
        fprintf(out, "<pre tabindex=0 data-file=%s>", reproducer->files[i].name);
        dt_put_between(out, "", reproducer->files[i].text, "</pre>");
    }
    dt_put_between(out, "<code>", reproducer->command, "</code></dd>");
}

/* The case as JSON, and IR with no value beside its lines, are in the reproducer. */
static bool is_in_reproducer(const struct dt_section *section) {
    if (strcmp(section->label, "json") == 0 || strcmp(section->label, "kernel") == 0) return true;
    for (size_t r = 0; r < section->rows.count; r++)
        if (section->rows.at[r].count > 1) return false;
    return strcmp(section->label, "before") == 0;
}

void dt_put_html_evidence(FILE *out, const struct dt_report *report,
                          const struct dt_finding *finding, bool is_full, struct dt_arena *arena) {
    const struct dt_page page = dt_report_page(report, finding, is_full, arena);
    const struct dt_stored_reproducer reproducer = dt_stored_reproducer(finding, arena);
    bool has_reproducer = false;
    fputs("<dl>", out);
    for (size_t i = 0; i < page.sections.count; i++) {
        const struct dt_section *section = &page.sections.at[i];
        const bool is_replaced = is_in_reproducer(section);
        if (!has_reproducer && (is_replaced || strcmp(section->label, "state") == 0)) {
            put_reproducer(out, &reproducer);
            has_reproducer = true;
        }
        if (!is_replaced) put_section(out, section);
    }
    fputs("</dl>", out);
}
