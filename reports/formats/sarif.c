/* SARIF 2.1.0: a rule a verdict, and a result for each open finding, or each that is not fixed. */
#include "core/draft.h"
#include "core/json.h"
#include "reports/finding.h"
#include "reports/report.h"
#include "reports/text.h"
#include "reports/wording.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DETAIL_BYTES = 1000 };

static const char *const levels[DT_CLASS_COUNT] = {[DT_CLASS_MISCOMPILE] = "error",
                                                   [DT_CLASS_UNCHECKED] = "warning",
                                                   [DT_CLASS_MISSED] = "note",
                                                   [DT_CLASS_BROKEN] = "error"};

static const char *rule_id(enum dt_outcome outcome, struct dt_arena *arena) {
    return dt_arena_printf(arena, "%s/%s", dt_class_names[dt_class_of(outcome)],
                           dt_outcome_names[outcome]);
}

static json_t *tool_json(struct dt_arena *arena) {
    json_t *rules = json_array();
    for (enum dt_outcome outcome = 0; outcome < DT_OUTCOME_COUNT; outcome++) {
        const enum dt_class class = dt_class_of(outcome);
        if (!dt_is_finding(outcome)) continue;
        json_array_append_new(rules, json_pack("{ss s{ss} s{ss} s{ss} s{s[s]}}", "id",
                                               rule_id(outcome, arena), "shortDescription", "text",
                                               dt_outcome_names[outcome], "fullDescription", "text",
                                               dt_class_meanings[class], "defaultConfiguration",
                                               "level", levels[class], "properties", "tags",
                                               dt_class_names[class]));
    }
    return json_pack("{s{ss ss so}}", "driver", "name", "difftest", "version", DT_VERSION, "rules",
                     rules);
}

static const char *uri_of(const char *path, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    if (path[0] == '/') fputs("file://", out);
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++)
        fprintf(out, isalnum(*at) || strchr("/-._", *at) != NULL ? "%c" : "%%%02X", *at);
    return dt_draft_close(&draft, arena);
}

/* Even in plain text, SARIF reads [a](b) as a link and {0} as a placeholder. */
static json_t *message_json(const struct dt_finding *finding, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    dt_put_signature(out, &finding->signature);
    fputs(": ", out);
    dt_put_text(out, dt_clipped(finding->detail, MAX_DETAIL_BYTES, arena));
    const char *text = dt_draft_close(&draft, arena);
    out = dt_draft_open(&draft);
    for (; *text != '\0'; text++) {
        fputc(*text, out);
        if (*text == '{' || *text == '}') fputc(*text, out);
        if (text[0] == ']' && text[1] == '(') fputc(' ', out);
    }
    return json_pack("{so}", "text", dt_json_text(dt_draft_close(&draft, arena)));
}

static json_t *result_json(const struct dt_finding *finding, const char *uri,
                           struct dt_arena *arena) {
    const enum dt_outcome outcome = finding->signature.outcome;
    const struct dt_id id = dt_signature_id(&finding->signature);
    json_t *result = json_pack(
        "{ss ss so s[{s{s{ss} s{si}}}] s{ss} s{ss} so}", "ruleId", rule_id(outcome, arena), "level",
        levels[dt_class_of(outcome)], "message", message_json(finding, arena), "locations",
        "physicalLocation", "artifactLocation", "uri", uri, "region", "startLine", 1,
        "fingerprints", "difftestFinding/v1", id.text, "partialFingerprints",
        "primaryLocationLineHash", id.text, "properties", dt_finding_json(finding, false));
    if (dt_is_accepted(finding->state))
        json_object_set_new(result, "suppressions",
                            json_pack("[{ss ss}]", "kind", "external", "status", "accepted"));
    return result;
}

/* A result a line, so that no more than one is held as JSON at a time. */
void dt_put_sarif_report(FILE *out, const struct dt_report *report) {
    struct dt_arena lasting = {0}, arena = {0};
    const char *uri = uri_of(report->store_path, &lasting), *separator = "";
    fprintf(out,
            "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
            "\"runs\":[{\"tool\":%s,\"results\":[",
            dt_json_in_arena(tool_json(&arena), &arena));
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++) {
            const struct dt_finding *finding = dt_report_finding(report, class, i);
            if (!dt_is_open(finding) && !(report->keeps_accepted && dt_is_accepted(finding->state)))
                continue;
            dt_arena_reset(&arena);
            fprintf(out, "%s\n%s", separator,
                    dt_json_in_arena(result_json(finding, uri, &arena), &arena));
            separator = ",";
        }
    }
    fputs("\n]}]}\n", out);
    dt_arena_free(&arena);
    dt_arena_free(&lasting);
}
