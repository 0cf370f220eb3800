/* One page that needs no other file and no network. */
#include "reports/formats/html/parts.h"
#include "reports/text.h"

#include <time.h>

void dt_put_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    dt_put_markup(out, text);
    fputs(after, out);
}

void dt_put_html_time(FILE *out, int64_t microseconds) {
    const time_t second = microseconds / 1000000;
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&second, &parts) != NULL) strftime(text, sizeof text, "%F %H:%M", &parts);
    fprintf(out, "<time>%s</time>", text);
}

static size_t count_fresh(const struct dt_report *report, enum dt_class class) {
    size_t count = 0;
    for (size_t i = 0; i < report->open[class].count; i++)
        count += dt_report_is_fresh(report, &report->open[class].at[i]);
    return count;
}

static void put_headline(FILE *out, const struct dt_report *report) {
    size_t fresh = 0, open = 0;
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        fresh += count_fresh(report, class);
        open += report->open[class].count;
    }
    if (dt_tally_totals(&report->tally, DT_FAMILY_COUNT).judged + report->finding_count == 0)
        fputs("<h1>No case has been judged</h1>", out);
    else if (fresh > 0)
        fprintf(out, "<h1>%zu finding%s new or regressed in the last run</h1>", fresh,
                fresh == 1 ? " is" : "s are");
    else if (open > 0)
        fprintf(out, "<h1>Nothing new in the last run; %zu still open</h1>", open);
    else
        fputs("<h1>No finding is open</h1>", out);
}

static void put_overview(FILE *out, const struct dt_report *report) {
    dt_put_between(out, "<header><p class=faint><b>difftest</b> report on <code>",
                   report->store_path, "</code></p>");
    if (report->finding_count > 0)
        fputs("<nav><a href=#findings>Findings</a> <a href=#history>Over time</a> "
              "<a href=#coverage>Coverage</a></nav>",
              out);
    fputs("</header>\n", out);
    put_headline(out, report);
    fputs("<p class=faint>", out);
    dt_put_report_totals(out, report);
    if (report->runs.count > 0) {
        fputs(
            "</p><p class=faint>Each target and family has its own last run. The latest began at ",
            out);
        dt_put_html_time(out, report->runs.at[0].started_at);
        fputs("; times are UTC.", out);
    }
    fputs("</p><div class=cards>\n", out);
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        const char *name = dt_class_names[class];
        fprintf(out,
                "<a class=\"card %s%s\" href=\"#class=%s\"><b>%zu</b> open <strong>%s</strong>"
                "<p>%zu in the last run</p><p class=\"faint meaning\">%s</p></a>\n",
                name, report->open[class].count == 0 ? " none" : "", name,
                report->open[class].count, name, count_fresh(report, class),
                dt_class_meanings[class]);
    }
    fputs("</div>\n", out);
}

void dt_put_html_report(FILE *out, const struct dt_report *report) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>difftest report</title>\n<style>\n%s</style></head><body>\n",
            dt_html_style);
    put_overview(out, report);
    if (report->finding_count > 0) {
        dt_put_html_findings(out, report);
        dt_put_html_timeline(out, report);
    }
    dt_put_html_coverage(out, report);
    if (report->finding_count > 0) fprintf(out, "<script>\n%s</script>\n", dt_html_script);
    fputs("</body></html>\n", out);
}
