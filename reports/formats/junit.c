/* A test case a finding, grouped as CLASS.FAMILY. Only an open finding fails. */
#include "reports/junit.h"
#include "reports/report.h"

static void add_finding(struct dt_junit *junit, const struct dt_report *report,
                        const struct dt_finding *finding, bool is_full, struct dt_arena *arena) {
    const struct dt_signature *signature = &finding->signature;
    const char *body = dt_report_text(report, finding, is_full, arena);
    const char *verdict = dt_outcome_names[signature->outcome];
    dt_junit_add(
        junit,
        (struct dt_junit_case){
            .group = dt_arena_printf(
                arena, "%s.%s", dt_class_names[dt_class_of(signature->outcome)], signature->family),
            .name = dt_arena_printf(arena, "%s %s %s (%s)", dt_signature_id(signature).text,
                                    signature->target, verdict, signature->cause),
            .result = dt_is_open(finding)              ? DT_JUNIT_FAILED
                      : dt_is_accepted(finding->state) ? DT_JUNIT_SKIPPED
                                                       : DT_JUNIT_PASSED,
            .type = verdict,
            .message = finding->detail,
            .body = body,
        });
}

void dt_put_junit_report(FILE *out, const struct dt_report *report) {
    struct dt_junit junit = {0};
    struct dt_arena arena = {0};
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++)
        for (size_t i = 0; i < dt_report_count(report, class); i++)
            add_finding(&junit, report, dt_report_finding(report, class, i),
                        i < DT_EXPLAINED_A_CLASS, &arena);
    for (enum dt_family_id id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_totals totals = dt_tally_totals(&report->tally, id);
        if (totals.judged > 0 && totals.divergent == 0)
            dt_junit_add(&junit,
                         (struct dt_junit_case){
                             .group = dt_arena_printf(&arena, "pass.%s", dt_families[id]->name),
                             .name = "no case diverged"});
    }
    dt_junit_write(&junit, out);
    dt_junit_free(&junit);
    dt_arena_free(&arena);
}
