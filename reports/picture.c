#include "reports/picture.h"

#include "oracle/compare.h"

#include <string.h>

enum { MAX_ROWS = 6, MAX_COLUMNS = 8, MIN_COLUMNS = 3, SIDE_WIDTH = 42, MAX_ELEMENT_LENGTH = 128 };

struct picture {
    const struct dt_trial *trial;
    const struct dt_comparison *comparison;
    int64_t element_length;
    dt_wide first, end; /* the destinations that anything is known of */
    int64_t focus;
    int rows, columns;
    dt_wide row_starts[MAX_ROWS];
    struct dt_cell expected[MAX_ROWS][MAX_COLUMNS], actual[MAX_ROWS][MAX_COLUMNS];
    size_t widest;
};

/* What one destination should get, and what it got: a wrong write, if there are several. */
struct sample {
    int64_t expected, actual;
    bool is_wrong;
};

static struct dt_runs runs_between(const struct dt_runs *all, dt_wide first, dt_wide end,
                                   struct dt_arena *arena) {
    struct dt_runs some = {.arena = arena};
    for (const struct dt_run *run = all->at; run != NULL && run < all->at + all->count; run++)
        if (run->destination < end && run->destination + run->length > first)
            dt_runs_add(&some, run->destination, run->source, run->length);
    return some;
}

static bool is_allocated(const struct dt_comparison *c, int64_t at) {
    return at >= c->first && at < c->end;
}

static struct sample sample_at(const struct dt_comparison *c, int64_t at) {
    const int64_t expected = dt_runs_source(&c->expected, at);
    struct sample sample = {expected, DT_SOURCE_UNTOUCHED, expected != DT_SOURCE_UNTOUCHED};
    for (size_t i = 0; i < c->actual.count; i++) {
        const struct dt_run *run = &c->actual.at[i];
        if (at < run->destination || at >= run->destination + run->length) continue;
        sample.actual = dt_run_source(run, at);
        const bool reads_outside =
            dt_is_address(sample.actual) && c->source_first != c->source_end &&
            (sample.actual < c->source_first || sample.actual >= c->source_end);
        const bool is_free = expected == DT_SOURCE_UNTOUCHED && c->gaps_are_free && !reads_outside;
        sample.is_wrong = !is_allocated(c, at) || (sample.actual != expected && !is_free);
        if (sample.is_wrong) break;
    }
    return sample;
}

/* "[3,17]"; "[3,17]+1" inside that element; "@4096" if it is no element of the case. */
static const char *name_address(const struct picture *picture, int64_t source) {
    const struct dt_trial *trial = picture->trial;
    const char *(*name_source)(const struct dt_trial *, int64_t) = picture->comparison->name_source;
    if (name_source == NULL) return dt_arena_printf(trial->arena, "[%" PRId64 "]", source);
    const char *name = name_source(trial, source);
    if (name == NULL)
        return dt_arena_printf(trial->arena, source > UINT32_MAX ? "@%#" PRIx64 : "@%" PRId64,
                               source);
    int64_t inside = 0;
    for (; inside + 1 < picture->element_length; inside++) {
        const char *before = name_source(trial, source - inside - 1);
        if (before == NULL || strcmp(before, name) != 0) break;
    }
    char *tight = DT_NEW(trial->arena, char, strlen(name) + 1);
    for (char *end = tight; *name != '\0'; name++)
        if (*name != ' ') *end++ = *name;
    return inside > 0 ? dt_arena_printf(trial->arena, "%s+%" PRId64, tight, inside) : tight;
}

static struct dt_cell cell_of(const struct picture *picture, int64_t source, bool is_gap) {
    if (dt_is_address(source)) return (struct dt_cell){name_address(picture, source), DT_TONE_DATA};
    if (source == DT_SOURCE_ZERO) return (struct dt_cell){"0", DT_TONE_ZERO};
    if (source == DT_SOURCE_FILL) return (struct dt_cell){"fill", DT_TONE_PADDING};
    if (source == DT_SOURCE_UNDEFINED) return (struct dt_cell){"undef", DT_TONE_UNTOUCHED};
    return is_gap ? (struct dt_cell){"pad", DT_TONE_PADDING}
                  : (struct dt_cell){".", DT_TONE_UNTOUCHED};
}

/* An element is shown by its first wrong part, or else by its first part. */
static void fill_cell(struct picture *picture, const struct dt_comparison *near, int row,
                      int column, int64_t at) {
    struct sample sample = sample_at(near, at);
    for (int64_t part = 1; !sample.is_wrong && part < picture->element_length; part++)
        if (sample_at(near, at + part).is_wrong) sample = sample_at(near, at + part);
    const bool is_gap = sample.expected == DT_SOURCE_UNTOUCHED && is_allocated(near, at);
    struct dt_cell *expected = &picture->expected[row][column];
    struct dt_cell *actual = &picture->actual[row][column];
    *expected = cell_of(picture, sample.expected, is_gap);
    *actual = cell_of(picture, sample.actual, is_gap);
    if (sample.is_wrong)
        *actual = (struct dt_cell){dt_arena_printf(picture->trial->arena, "%s*", actual->text),
                                   DT_TONE_WRONG};
    picture->widest = DT_MAX(picture->widest, DT_MAX(strlen(expected->text), strlen(actual->text)));
}

static void fill_row(struct picture *picture, int row) {
    const dt_wide first = picture->row_starts[row];
    const dt_wide end = first + (dt_wide)picture->columns * picture->element_length;
    struct dt_comparison near = *picture->comparison;
    near.expected = runs_between(&near.expected, first, end, picture->trial->arena);
    near.actual = runs_between(&near.actual, first, end, picture->trial->arena);
    for (int column = 0; column < picture->columns; column++) {
        const dt_wide at = first + (dt_wide)column * picture->element_length;
        picture->expected[row][column] = picture->actual[row][column] = (struct dt_cell){""};
        if (at < picture->end) fill_cell(picture, &near, row, column, (int64_t)at);
    }
}

/* Keeps the case's own rows if it has some, with the focus a little way in from the top left. */
static void frame(struct picture *picture, int most_columns) {
    const dt_wide element = picture->element_length, offset = picture->focus - picture->first;
    dt_wide row_length = picture->comparison->row_length;
    if (row_length <= element || row_length >= picture->end - picture->first)
        row_length = most_columns * element;
    const dt_wide row_elements =
        (DT_MIN(row_length, picture->end - picture->first) + element - 1) / element;
    picture->columns = (int)DT_MIN(row_elements, most_columns);
    const dt_wide left = DT_MIN(DT_MAX(offset % row_length / element - picture->columns / 3, 0),
                                row_elements - picture->columns);
    dt_wide start =
        picture->first + DT_MAX(offset / row_length - 2, 0) * row_length + left * element;
    picture->widest = 0;
    for (picture->rows = 0; picture->rows < MAX_ROWS && start < picture->end; start += row_length) {
        picture->row_starts[picture->rows] = start;
        fill_row(picture, picture->rows++);
    }
}

static void add_side(struct dt_page *page, const struct dt_cell *cells, int count) {
    for (int i = 0; i < count; i++)
        dt_page_cell(page, cells[i].tone, "%s", cells[i].text);
}

static void add_rows(struct dt_page *page, const struct picture *picture) {
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_FAINT, "%s", picture->comparison->place);
    dt_page_cell(page, DT_TONE_FAINT, "expected");
    for (int column = 0; column < picture->columns; column++)
        dt_page_cell(page, DT_TONE_FAINT, "%s", column + 1 < picture->columns ? "" : "|");
    dt_page_cell(page, DT_TONE_FAINT, "actual");
    for (int row = 0; row < picture->rows; row++) {
        dt_page_row(page);
        dt_page_cell(page, DT_TONE_FAINT, "%" PRId64, (int64_t)picture->row_starts[row]);
        add_side(page, picture->expected[row], picture->columns);
        dt_page_cell(page, DT_TONE_FAINT, "|");
        add_side(page, picture->actual[row], picture->columns);
    }
}

static void add_legend(struct dt_page *page, const struct picture *picture) {
    static const struct {
        char start;
        const char *meaning;
    } keys[] = {{'[', "[i] source element"},
                {'@', "@n an address that is no element"},
                {'p', "pad left as padding"},
                {'f', "fill the padding value"},
                {'.', ". untouched"}};
    const char *legend = "* wrong";
    for (size_t k = 0; k < DT_COUNT(keys); k++) {
        bool is_used = false;
        for (int row = 0; row < picture->rows; row++)
            for (int column = 0; column < picture->columns; column++)
                is_used |= picture->expected[row][column].text[0] == keys[k].start ||
                           picture->actual[row][column].text[0] == keys[k].start;
        if (is_used) legend = dt_arena_printf(page->arena, "%s; %s", legend, keys[k].meaning);
    }
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_FAINT, "%s", legend);
}

void dt_draw_comparison(struct dt_page *page, const struct dt_trial *trial) {
    const struct dt_comparison *c = trial->comparison;
    if (c == NULL) return;
    const bool differs = sample_at(c, c->first_wrong).is_wrong;
    struct picture picture = {
        .trial = trial,
        .comparison = c,
        .element_length = DT_MIN(DT_MAX(c->element_length, 1), MAX_ELEMENT_LENGTH),
        .focus = differs ? c->first_wrong : c->first,
        .end = c->end,
    };
    picture.first = DT_MIN(c->first, picture.focus);
    for (size_t i = 0; i < c->actual.count; i++)
        picture.end = DT_MAX(picture.end, c->actual.at[i].destination + c->actual.at[i].length);
    picture.end = DT_MIN(DT_MAX(picture.end, (dt_wide)picture.focus + differs),
                         INT64_MAX - MAX_ELEMENT_LENGTH);
    if (picture.end <= picture.focus) return;
    for (int columns = MAX_COLUMNS; columns >= MIN_COLUMNS; columns--) {
        frame(&picture, columns);
        if ((size_t)picture.columns * (picture.widest + 2) <= SIDE_WIDTH) break;
    }
    if (differs)
        dt_page_say(page, "picture", "the first wrong %s is %" PRId64, c->place, c->first_wrong);
    else
        dt_page_say(page, "picture", "every %s is right", c->place);
    add_rows(page, &picture);
    if (differs) add_legend(page, &picture);
}
