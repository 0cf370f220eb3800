/* What each target was tried on, what it was not, and what could not be judged. */
#include "reports/coverage.h"
#include "reports/formats/html/parts.h"
#include "reports/wording.h"

static void put_topic(FILE *out, const struct dt_topic *topic) {
    fprintf(out, "<dt>%s</dt><dd>", topic->name);
    for (size_t i = 0; i < topic->met.count; i++) {
        dt_put_between(out,
                       topic->is_shortfall ? "<span class=\"chip hint\">" : "<span class=chip>",
                       topic->met.at[i].name, "");
        fprintf(out, " <small>&#215;%" PRIu64 "</small></span>", topic->met.at[i].count);
    }
    for (size_t i = 0; i < topic->not_met.count; i++)
        dt_put_between(out, i > 0 ? ", " : "<p class=gaps><b>not covered:</b> ",
                       topic->not_met.at[i], "");
    fputs(topic->not_met.count > 0 ? "</p></dd>\n" : "</dd>\n", out);
}

static void put_family(FILE *out, const struct dt_tally *tally, const struct dt_family *family,
                       struct dt_arena *arena) {
    const struct dt_totals totals = dt_tally_totals(tally, family->id);
    if (totals.cases == 0) return;
    fprintf(out,
            "<h4>%s <small class=faint>%" PRIu64 " case%s: %" PRIu64 " agree, %" PRIu64
            " refused, %" PRIu64 " divergent, %" PRIu64 " not judged</small></h4><dl>",
            family->name, totals.cases, dt_plural((int64_t)totals.cases), totals.of[DT_AGREE],
            totals.of[DT_REFUSED], totals.divergent, totals.of[DT_UNSUPPORTED]);
    const struct dt_coverage coverage = dt_coverage_of(tally, family, arena);
    for (size_t i = 0; i < coverage.count; i++)
        if (coverage.at[i].is_shortfall) put_topic(out, &coverage.at[i]);
    for (size_t i = 0; i < coverage.count; i++)
        if (!coverage.at[i].is_shortfall) put_topic(out, &coverage.at[i]);
    fputs("</dl>\n", out);
}

static void put_target(FILE *out, const struct dt_report_target *target, struct dt_arena *arena) {
    const struct dt_run_record *last = target->last_run;
    const struct dt_totals all = dt_tally_totals(&target->tally, DT_FAMILY_COUNT);
    dt_put_between(out, "<article class=card data-target=\"", last->target, "\">");
    dt_put_between(out, "<h3>", last->target, "</h3><p class=faint>");
    fprintf(out, "%" PRIu64 " of %" PRIu64 " cases judged in %zu run%s. The last began at ",
            all.judged, all.cases, target->run_count, dt_plural((int64_t)target->run_count));
    dt_put_html_time(out, last->started_at);
    dt_put_between(out, last->target_version[0] != '\0' ? ", on version " : "",
                   last->target_version, ".</p>\n");
    size_t untried = 0;
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++)
        put_family(out, &target->tally, dt_families[id], arena);
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++)
        if (dt_tally_totals(&target->tally, id).cases == 0)
            fprintf(out, "%s%s", untried++ > 0 ? ", " : "<p class=faint>No case was tried of ",
                    dt_families[id]->name);
    fputs(untried > 0 ? ".</p></article>\n" : "</article>\n", out);
}

void dt_put_html_coverage(FILE *out, const struct dt_report *report) {
    struct dt_arena arena = {0};
    fputs("<h2 id=coverage>Coverage</h2><p class=faint>" DT_COVERAGE_CAVEAT "</p>\n", out);
    for (size_t i = 0; i < report->targets.count; i++)
        put_target(out, &report->targets.at[i], &arena);
    dt_arena_free(&arena);
}
