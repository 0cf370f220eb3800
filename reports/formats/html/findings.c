/* The page's list of findings, in the order in which a team should look at them. */
#include "core/words.h"
#include "reports/formats/html/parts.h"

#include <stdlib.h>
#include <string.h>

/* Past this many in a group, findings start hidden, which spares the browser their layout. */
enum { FINDINGS_A_PAGE = 100 };

enum group { FRESH, OPEN, SETTLED, GROUP_COUNT };

static const char *const group_names[GROUP_COUNT] = {[FRESH] = "New or regressed in the last run",
                                                     [OPEN] = "Still open from earlier runs",
                                                     [SETTLED] = "Known, ignored or fixed"};

struct row {
    const struct dt_finding *finding;
    enum group group;
    enum dt_class class;
    int rank;     /* within its group; the lowest comes first */
    size_t place; /* in the report, which settles a tie */
};

static bool is_built_in(const struct dt_finding *finding) {
    return strcmp(finding->target_spec, "engine") == 0 ||
           dt_starts_with(finding->target_spec, "fault:");
}

static int by_urgency(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->finding->found_at != b->finding->found_at)
        return a->finding->found_at > b->finding->found_at ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static struct row *rows_of(const struct dt_report *report, struct dt_arena *arena) {
    struct row *rows = DT_NEW(arena, struct row, report->finding_count);
    size_t count = 0;
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++, count++) {
            const struct dt_finding *finding = dt_report_finding(report, class, i);
            const enum group group = dt_report_is_fresh(report, finding) ? FRESH
                                     : dt_is_open(finding)               ? OPEN
                                                                         : SETTLED;
            const int rank = (is_built_in(finding) ? DT_CLASS_COUNT : 0) + (int)class;
            rows[count] = (struct row){finding, group, class, rank, count};
        }
    }
    qsort(rows, count, sizeof *rows, by_urgency);
    return rows;
}

static void put_summary(FILE *out, const struct row *row) {
    const struct dt_finding *finding = row->finding;
    const struct dt_signature *signature = &finding->signature;
    const struct dt_id id = dt_signature_id(signature);
    fprintf(out, "<summary><span class=what><strong>%s</strong> ",
            dt_outcome_names[signature->outcome]);
    dt_put_between(out, "<b>", signature->cause, "</b></span> ");
    fprintf(out,
            "<span class=state>%s</span> <span class=where>%s: ", dt_state_names[finding->state],
            dt_class_names[row->class]);
    dt_put_between(out, "", signature->family, " on ");
    dt_put_between(out, "", signature->target, ", ");
    fprintf(out, "%" PRId64 "&#215; <a href=#%s>#%s</a></span> <span class=when>first ",
            finding->count, id.text, id.text);
    dt_put_html_time(out, finding->found_at);
    fputs(", last ", out);
    dt_put_html_time(out, finding->seen_at);
    fputs("</span></summary>", out);
}

static void put_start(FILE *out, const struct row *row, bool is_hidden) {
    const struct dt_signature *signature = &row->finding->signature;
    fprintf(out, "<details id=%s class=%s data-class=%s data-state=%s",
            dt_signature_id(signature).text, dt_class_names[row->class], dt_class_names[row->class],
            dt_state_names[row->finding->state]);
    dt_put_between(out, " data-family=\"", signature->family, "\"");
    dt_put_between(out, " data-target=\"", signature->target, is_hidden ? "\" hidden>" : "\">");
}

static void put_filters(FILE *out) {
    static const char *const filters[] = {"target", "family", "class", "state"};
    fputs("<div id=findings role=search><input type=search name=q autocomplete=off "
          "aria-label=Search placeholder=\"Search: operation, pass, file or id\">",
          out);
    for (size_t i = 0; i < DT_COUNT(filters); i++)
        fprintf(out,
                "<select name=%s aria-label=%s autocomplete=off><option value=\"\">any %s</option>"
                "</select>",
                filters[i], filters[i], filters[i]);
    fputs("</div><p class=faint><span id=shown role=status></span> "
          "<a id=clear href=# hidden>Clear the filters</a></p>\n",
          out);
}

void dt_put_html_findings(FILE *out, const struct dt_report *report) {
    struct dt_arena lasting = {0}, arena = {0};
    const struct row *row = rows_of(report, &lasting), *const end = row + report->finding_count;
    size_t met[DT_CLASS_COUNT] = {0};
    put_filters(out);
    while (row < end) {
        const enum group group = row->group;
        fprintf(out, "<section class=group><h2>%s <small></small></h2>\n", group_names[group]);
        for (size_t i = 0; row < end && row->group == group; i++, row++) {
            put_start(out, row, i >= FINDINGS_A_PAGE);
            put_summary(out, row);
            dt_put_html_evidence(out, report, row->finding,
                                 met[row->class]++ < DT_EXPLAINED_A_CLASS, &arena);
            fputs("</details>\n", out);
        }
        fprintf(out, "<button class=more data-page=%d hidden>Show more</button></section>\n",
                FINDINGS_A_PAGE);
    }
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        if (met[class] > DT_EXPLAINED_A_CLASS)
            fprintf(out,
                    "<p class=faint>Only the first %d of %zu %s findings have their evidence "
                    "drawn; <code>difftest show ID</code> draws any other.</p>\n",
                    DT_EXPLAINED_A_CLASS, met[class], dt_class_names[class]);
    dt_arena_free(&arena);
    dt_arena_free(&lasting);
}
