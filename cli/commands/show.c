#include "cli/commands.h"
#include "cli/stored.h"
#include "core/json.h"
#include "reports/explain.h"
#include "reports/finding.h"

#include <string.h>

enum dt_exit dt_show_command(struct dt_call *call) {
    struct dt_findings findings;
    if (!dt_open_store(call, DT_TO_READ) || !dt_named_findings(call, &findings))
        return DT_EXIT_BAD_INPUT;
    const struct dt_finding *finding = findings.at;
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(stdout, dt_finding_json(finding, true));
        return DT_EXIT_CLEAN;
    }
    const struct dt_case *any = dt_stored_case(call, finding, finding->shrunk_case, &call->arena);
    struct dt_terms terms = {.fold_depth = (int32_t)finding->fold_depth, .thorough = true};
    if (any == NULL || !dt_waive(&terms, finding->waived, &call->error)) return DT_EXIT_BAD_INPUT;
    struct dt_attempt attempt = {
        dt_answer_parse(any->family, finding->answer, strlen(finding->answer), &call->arena)};
    attempt.trial = dt_judge(any, &attempt.answer, &terms, &call->arena);
    dt_put_signature(stdout, &finding->signature);
    putchar('\n');
    dt_explain(stdout, &attempt, finding->note);
    dt_put_replay_command(stdout, finding, dt_store_path(call));
    putchar('\n');
    return DT_EXIT_CLEAN;
}
