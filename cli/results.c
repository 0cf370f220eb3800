#include "cli/results.h"

#include "core/json.h"
#include "reports/explain.h"
#include "reports/text.h"

static const char *family_of(const struct dt_result *result) {
    return (result->family != NULL ? result->family : result->attempt->trial.any->family)->name;
}

static json_t *result_json(const struct dt_result *result) {
    const struct dt_trial *trial = &result->attempt->trial;
    const struct dt_verdict *verdict = &trial->verdict;
    json_t *json =
        json_pack("{ss ss so ss sb}", "family", family_of(result), "verdict",
                  dt_outcome_names[verdict->outcome], "detail", dt_json_text(verdict->detail),
                  "class", dt_class_names[dt_class_of(verdict->outcome)], "fails", result->fails);
    if (verdict->rule != NULL) {
        json_object_set_new(json, "rule",
                            json_sprintf("%s.%s", trial->any->family->name, verdict->rule->id));
        json_object_set_new(json, "basis", json_string(dt_basis_names[verdict->rule->basis]));
    }
    if (verdict->waived != NULL)
        json_object_set_new(json, "waived",
                            json_sprintf("%s.%s", trial->any->family->name, verdict->waived->id));
    json_object_update(json, result->more);
    return json;
}

static void put_line(const struct dt_result *result, bool with_detail) {
    const struct dt_verdict *verdict = &result->attempt->trial.verdict;
    dt_put_text(stdout, result->place);
    printf(": %s", dt_outcome_names[verdict->outcome]);
    if (result->remark != NULL) printf(" (%s)", result->remark);
    if (with_detail && verdict->detail[0] != '\0') {
        fputs(": ", stdout);
        dt_put_text(stdout, verdict->detail);
    }
    putchar('\n');
}

static void add_to_junit(struct dt_call *call, const struct dt_result *result) {
    const struct dt_trial *trial = &result->attempt->trial;
    const char *verdict = dt_outcome_names[trial->verdict.outcome];
    const bool is_unjudged = trial->verdict.outcome == DT_UNSUPPORTED;
    dt_junit_add(&call->junit, (struct dt_junit_case){
                                   .group = family_of(result),
                                   .name = result->place,
                                   .result = result->fails ? DT_JUNIT_FAILED
                                             : is_unjudged ? DT_JUNIT_SKIPPED
                                                           : DT_JUNIT_PASSED,
                                   .type = verdict,
                                   .message = dt_arena_printf(trial->arena, "%s%s%s: %s", verdict,
                                                              result->remark ? ", " : "",
                                                              result->remark ? result->remark : "",
                                                              trial->verdict.detail),
                                   .body = result->note,
                               });
}

void dt_put_result(struct dt_call *call, const struct dt_result *result) {
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(stdout, result_json(result));
    } else if (DT_GIVEN(call, EXPLAIN)) {
        put_line(result, false);
        dt_explain(stdout, result->attempt, result->note);
        putchar('\n');
    } else {
        put_line(result, true);
    }
    if (DT_GIVEN(call, JUNIT)) add_to_junit(call, result);
    json_decref(result->more);
}
