/* The report page's chart of findings over time. */
#include "reports/formats/html/parts.h"

#include <time.h>

enum { BAR_COUNT = 48, MICROSECONDS_A_SECOND = 1000000 };

struct timeline {
    int64_t first_second, last_second, bar_seconds;
    size_t counts[BAR_COUNT][DT_CLASS_COUNT], totals[BAR_COUNT], tallest;
};

static int64_t second_of(const struct dt_report *report, enum dt_class class, size_t index) {
    return dt_report_finding(report, class, index)->found_at / MICROSECONDS_A_SECOND;
}

static struct timeline timeline_of(const struct dt_report *report) {
    struct timeline line = {.first_second = INT64_MAX, .last_second = INT64_MIN};
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++) {
            line.first_second = DT_MIN(line.first_second, second_of(report, class, i));
            line.last_second = DT_MAX(line.last_second, second_of(report, class, i));
        }
    }
    line.bar_seconds = (line.last_second - line.first_second) / BAR_COUNT + 1;
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++) {
            const int64_t bar =
                (second_of(report, class, i) - line.first_second) / line.bar_seconds;
            line.counts[bar][class]++;
            line.totals[bar]++;
            line.tallest = DT_MAX(line.tallest, line.totals[bar]);
        }
    }
    return line;
}

static void put_bar_start(FILE *out, const struct timeline *line, int64_t bar) {
    const time_t second = line->first_second + bar * line->bar_seconds;
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&second, &parts) != NULL) strftime(text, sizeof text, "%F %T UTC", &parts);
    fputs(text, out);
}

void dt_put_html_timeline(FILE *out, const struct dt_report *report) {
    const struct timeline line = timeline_of(report);
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"days", 86400}};
    size_t unit = DT_COUNT(units) - 1;
    while (unit > 0 && (double)line.bar_seconds < 2 * units[unit].seconds)
        unit--;
    fprintf(out,
            "<h2 id=history>Findings over time</h2><p class=faint>When each was first met. A bar "
            "spans %.3g %s; the tallest has %zu.</p><div class=chart>",
            (double)line.bar_seconds / units[unit].seconds, units[unit].name, line.tallest);
    for (int64_t bar = 0; bar < BAR_COUNT; bar++) {
        fprintf(out, "<div title=\"%zu from ", line.totals[bar]);
        put_bar_start(out, &line, bar);
        fputs("\">", out);
        for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
            if (line.counts[bar][class] > 0)
                fprintf(out, "<i class=%s style=\"height:%.1f%%\"></i>", dt_class_names[class],
                        100.0 * (double)line.counts[bar][class] / (double)line.tallest);
        fputs("</div>", out);
    }
    fputs("</div><p class=\"axis faint\"><span>", out);
    put_bar_start(out, &line, 0);
    fputs("</span><span>", out);
    put_bar_start(out, &line, BAR_COUNT);
    fputs("</span></p>\n", out);
}
