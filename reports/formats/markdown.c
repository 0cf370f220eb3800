/* Markdown for a job summary or a bug report. Outside text stands only inside code. */
#include "core/draft.h"
#include "reports/coverage.h"
#include "reports/report.h"
#include "reports/text.h"
#include "reports/wording.h"

#include <string.h>

/* These keep a report well under the 1 MiB that GitHub allows a job summary. */
enum { MAX_ROWS = 200, MAX_EXPLAINED = 20, MAX_SPAN_BYTES = 200, MAX_BLOCK_BYTES = 8000 };

static void put_span(FILE *out, const char *text, struct dt_arena *arena) {
    struct dt_draft draft;
    dt_put_text(dt_draft_open(&draft), dt_clipped(text, MAX_SPAN_BYTES, arena));
    fputs(text[0] != '\0' ? "`" : "` ", out);
    for (const char *at = dt_draft_close(&draft, arena); *at != '\0'; at++)
        fprintf(out, strchr("`|<", *at) != NULL ? "\\x%02x" : "%c", *at);
    fputc('`', out);
}

/* No line of a page starts with a backtick within three spaces, so none can close the fence. */
static void put_explanation(FILE *out, const struct dt_report *report,
                            const struct dt_finding *finding, struct dt_arena *arena) {
    const char *text =
        dt_clipped(dt_report_text(report, finding, true, arena), MAX_BLOCK_BYTES, arena);
    fprintf(out, "\n### %s: %s in ", dt_signature_id(&finding->signature).text,
            dt_outcome_names[finding->signature.outcome]);
    put_span(out, finding->signature.family, arena);
    fprintf(out, "\n\n````text\n%s%s````\n", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
}

static void put_row(FILE *out, const struct dt_finding *finding, struct dt_arena *arena) {
    const struct dt_signature *signature = &finding->signature;
    fprintf(out, "| `%s` | %s | %" PRId64 " | %s |", dt_signature_id(signature).text,
            dt_state_names[finding->state], finding->count, dt_outcome_names[signature->outcome]);
    const char *const texts[] = {signature->family, signature->target, signature->cause};
    for (size_t i = 0; i < DT_COUNT(texts); i++) {
        fputc(' ', out);
        put_span(out, texts[i], arena);
        fputs(" |", out);
    }
    fputc('\n', out);
}

static void put_class(FILE *out, const struct dt_report *report, enum dt_class class,
                      struct dt_arena *arena) {
    const size_t count = dt_report_count(report, class);
    if (count == 0) return;
    fprintf(out,
            "\n## %s\n\n%s\n\n| id | state | count | verdict | family | target | cause |\n"
            "|---|---|--:|---|---|---|---|\n",
            dt_class_names[class], dt_class_meanings[class]);
    for (size_t i = 0; i < DT_MIN(count, MAX_ROWS); i++)
        put_row(out, dt_report_finding(report, class, i), arena);
    if (count > MAX_ROWS)
        fprintf(out, "\nAnd %zu more; `difftest list` has all.\n", count - MAX_ROWS);
    if (count > MAX_EXPLAINED)
        fprintf(out, "\nThe first %d are explained below; `difftest show ID` explains any.\n",
                MAX_EXPLAINED);
    for (size_t i = 0; i < DT_MIN(count, MAX_EXPLAINED); i++)
        put_explanation(out, report, dt_report_finding(report, class, i), arena);
}

static void put_topic(FILE *out, const char *family, const struct dt_topic *topic,
                      struct dt_arena *arena) {
    fprintf(out, "| %s | %s |", family, topic->name);
    for (size_t i = 0; i < topic->met.count; i++) {
        fputc(' ', out);
        put_span(out, topic->met.at[i].name, arena);
    }
    fputs(" |", out);
    for (size_t i = 0; i < topic->not_met.count; i++)
        fprintf(out, " `%s`", topic->not_met.at[i]);
    fputs(" |\n", out);
}

static void put_coverage(FILE *out, const struct dt_report_target *target, struct dt_arena *arena) {
    fputs("\n### ", out);
    put_span(out, target->last_run->target, arena);
    fputs("\n\n| family | what | met | not covered |\n|---|---|---|---|\n", out);
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals totals = dt_tally_totals(&target->tally, id);
        fprintf(out, "| %s | cases | %" PRIu64 " judged | %s |\n", dt_families[id]->name,
                totals.judged, totals.judged == 0 ? "the whole family" : "");
        const struct dt_coverage coverage = dt_coverage_of(&target->tally, dt_families[id], arena);
        for (size_t i = 0; totals.cases > 0 && i < coverage.count; i++)
            put_topic(out, dt_families[id]->name, &coverage.at[i], arena);
    }
}

void dt_put_markdown_report(FILE *out, const struct dt_report *report) {
    struct dt_arena arena = {0};
    fputs("# difftest report\n\n", out);
    dt_put_report_totals(out, report);
    fputs("\n\n| class | new or regressed | all |\n|---|--:|--:|\n", out);
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        fprintf(out, "| %s | %zu | %zu |\n", dt_class_names[class], report->open[class].count,
                dt_report_count(report, class));
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        put_class(out, report, class, &arena);
    fputs("\n## Coverage\n\n" DT_COVERAGE_CAVEAT "\n", out);
    for (size_t i = 0; i < report->targets.count; i++)
        put_coverage(out, &report->targets.at[i], &arena);
    dt_arena_free(&arena);
}
