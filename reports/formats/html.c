/* One page that needs no other file and no network. */
#include "reports/coverage.h"
#include "reports/formats/html_parts.h"
#include "reports/text.h"

/* Past this many in a class, findings start hidden, which spares the browser their layout. */
enum { FINDINGS_A_PAGE = 250 };

static void put_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    dt_put_markup(out, text);
    fputs(after, out);
}

static void put_table(FILE *out, const struct dt_section *section) {
    static const char *const classes[DT_TONE_COUNT] = {
        [DT_TONE_PLAIN] = "plain", [DT_TONE_FAINT] = "faint",     [DT_TONE_DATA] = "data",
        [DT_TONE_ZERO] = "zero",   [DT_TONE_PADDING] = "padding", [DT_TONE_UNTOUCHED] = "untouched",
        [DT_TONE_WRONG] = "wrong", [DT_TONE_HINT] = "hint"};
    fputs("<table>", out);
    for (size_t r = 0; r < section->rows.count; r++) {
        const struct dt_table_row row = section->rows.at[r];
        fputs("<tr>", out);
        for (size_t i = 0; i < row.count; i++) {
            const bool spans = row.count == 1 && row.at[i].tone == DT_TONE_FAINT;
            fprintf(out, "<td class=%s%s", classes[row.at[i].tone], spans ? " colspan=99" : "");
            put_between(out, ">", row.at[i].text, "</td>");
        }
        fputs("</tr>", out);
    }
    fputs("</table>", out);
}

static void put_page(FILE *out, struct dt_page page) {
    fputs("<dl>", out);
    for (size_t i = 0; i < page.sections.count; i++) {
        const struct dt_section *section = &page.sections.at[i];
        fprintf(out, "<dt>%s</dt><dd>", section->label);
        put_between(out, section->is_code ? "<code>" : "", section->text,
                    section->is_code ? "</code>" : "");
        if (section->rows.count > 0) put_table(out, section);
        fputs("</dd>", out);
    }
    fputs("</dl>", out);
}

static void put_finding(FILE *out, const struct dt_report *report, enum dt_class class,
                        size_t index, struct dt_arena *arena) {
    const struct dt_finding *finding = dt_report_finding(report, class, index);
    const struct dt_signature *signature = &finding->signature;
    const struct dt_id id = dt_signature_id(signature);
    const char *state = dt_state_names[finding->state];
    fprintf(out, "<details id=%s data-class=%s data-state=%s", id.text, dt_class_names[class],
            state);
    put_between(out, " data-family=\"", signature->family, "\"");
    put_between(out, " data-target=\"", signature->target, "\"");
    fprintf(out, "%s><summary><code>%s</code> ",
            index == 0                ? " open"
            : index < FINDINGS_A_PAGE ? ""
                                      : " hidden",
            id.text);
    put_between(out, "<b>", signature->family, "</b> ");
    put_between(out, "<code>", signature->target, "</code> ");
    fputs(dt_outcome_names[signature->outcome], out);
    put_between(out, " (", signature->cause, ")");
    fprintf(out, "<small>%s, %" PRId64 "&#215;</small></summary>", state, finding->count);
    /* An outline is one element, so that a browser can take a hundred thousand. */
    if (index < DT_EXPLAINED_A_CLASS)
        put_page(out, dt_report_page(report, finding, true, arena));
    else
        put_between(out, "<pre>", dt_report_text(report, finding, false, arena), "</pre>");
    fputs("</details>\n", out);
}

static void put_findings(FILE *out, const struct dt_report *report, struct dt_arena *arena) {
    static const char *const filters[] = {"family", "target", "class", "state"};
    fputs("<h2>Findings</h2><div id=filters>", out);
    for (size_t i = 0; i < DT_COUNT(filters); i++)
        fprintf(out, "<label>%s <select name=%s><option>all</option></select></label>", filters[i],
                filters[i]);
    fputs("<span id=shown class=faint></span></div>\n", out);
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        const size_t count = dt_report_count(report, class);
        if (count == 0) continue;
        fprintf(out, "<section class=%s><h3>%s</h3>\n", dt_class_names[class],
                dt_class_names[class]);
        if (count > DT_EXPLAINED_A_CLASS)
            fprintf(out,
                    "<p class=faint>Only the first %d of %zu have pictures; <code>difftest show "
                    "ID</code> draws any other.</p>\n",
                    DT_EXPLAINED_A_CLASS, count);
        for (size_t i = 0; i < count; i++)
            put_finding(out, report, class, i, arena);
        fputs("</section>\n", out);
    }
    fprintf(out, "<button id=more data-page=%d hidden>Show more</button>\n<script>\n%s</script>\n",
            FINDINGS_A_PAGE, dt_html_script);
}

static void put_topic(FILE *out, const struct dt_topic *topic) {
    fprintf(out, "<dt>%s</dt><dd>", topic->name);
    for (size_t i = 0; i < topic->met.count; i++) {
        put_between(out, "<span class=chip>", topic->met.at[i].name, "");
        fprintf(out, " <small class=faint>&#215;%" PRIu64 "</small></span>",
                topic->met.at[i].count);
    }
    if (topic->not_met.count > 0) fputs(" <small class=faint>not covered:</small>", out);
    for (size_t i = 0; i < topic->not_met.count; i++)
        put_between(out, "<span class=\"chip gap\">", topic->not_met.at[i], "</span>");
    fputs("</dd>\n", out);
}

static void put_coverage(FILE *out, const struct dt_report *report, struct dt_arena *arena) {
    fputs("<h2>Coverage</h2><p class=faint>" DT_COVERAGE_CAVEAT "</p>\n", out);
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals totals = dt_tally_totals(&report->tally, id);
        fprintf(out, "<div class=card><h3>%s <small class=faint>", dt_families[id]->name);
        if (totals.cases == 0) {
            fputs("not covered: no case was tried</small></h3></div>\n", out);
            continue;
        }
        fprintf(out,
                "%" PRIu64 " cases: %" PRIu64 " agree, %" PRIu64 " refused, %" PRIu64
                " divergent, %" PRIu64 " not judged</small></h3><dl>",
                totals.cases, totals.of[DT_AGREE], totals.of[DT_REFUSED], totals.divergent,
                totals.of[DT_UNSUPPORTED]);
        const struct dt_coverage coverage = dt_coverage_of(&report->tally, dt_families[id], arena);
        for (size_t i = 0; i < coverage.count; i++)
            put_topic(out, &coverage.at[i]);
        fputs("</dl></div>\n", out);
    }
}

static void put_overview(FILE *out, const struct dt_report *report) {
    put_between(out, "<h1>difftest report</h1><p class=faint><code>", report->store_path,
                "</code>: ");
    dt_put_report_totals(out, report);
    fputs("</p><div class=cards>\n", out);
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        fprintf(out,
                "<div class=\"card %s\"><b>%zu</b> %s <small class=faint>%zu open</small>"
                "<p class=faint>%s</p></div>\n",
                dt_class_names[class], dt_report_count(report, class), dt_class_names[class],
                report->open[class].count, dt_class_meanings[class]);
    fputs("</div>\n", out);
}

void dt_put_html_report(FILE *out, const struct dt_report *report) {
    struct dt_arena arena = {0};
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>difftest report</title>\n<style>\n%s</style></head><body>\n",
            dt_html_style);
    put_overview(out, report);
    if (report->finding_count > 0) {
        dt_put_html_timeline(out, report);
        put_findings(out, report, &arena);
    }
    put_coverage(out, report, &arena);
    fputs("</body></html>\n", out);
    dt_arena_free(&arena);
}
