/* An explanation before it has a format: labelled sections of text and tables. Its texts are raw,
 * and whatever writes a page escapes them. */
#ifndef DT_REPORTS_PAGE_H
#define DT_REPORTS_PAGE_H

#include "core/arena.h"
#include "core/list.h"

#include <stdio.h>

enum dt_tone {
    DT_TONE_PLAIN,
    DT_TONE_FAINT,
    DT_TONE_DATA,
    DT_TONE_ZERO,
    DT_TONE_PADDING,
    DT_TONE_UNTOUCHED,
    DT_TONE_WRONG,
    DT_TONE_HINT,
    DT_TONE_COUNT,
};

struct dt_cell {
    const char *text;
    enum dt_tone tone;
};

struct dt_table_row {
    size_t count;
    struct dt_cell *at;
};

struct dt_section {
    const char *label;
    const char *text; /* above the rows; may be empty */
    bool is_code;
    DT_LIST(struct dt_table_row) rows;
};

/* Starts as {.arena = arena}. */
struct dt_page {
    struct dt_arena *arena;
    DT_LIST(struct dt_section) sections;
};

/* Each starts a section. */
DT_PRINTF(3) void dt_page_say(struct dt_page *page, const char *label, const char *format, ...);
void dt_page_code(struct dt_page *page, const char *label, const char *code);

/* A row of the last section, and a cell of the last row. */
void dt_page_row(struct dt_page *page);
DT_PRINTF(3) void dt_page_cell(struct dt_page *page, enum dt_tone tone, const char *format, ...);

/* Every line starts with a label or with spaces. */
void dt_put_page(FILE *out, const struct dt_page *page, bool in_colour);

/* On a terminal, unless NO_COLOR is set. */
bool dt_wants_colour(FILE *out);

#endif
