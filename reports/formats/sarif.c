/* SARIF 2.1.0: a rule a verdict, and a result for each open finding, or each that is not fixed. */
#include "core/draft.h"
#include "core/json.h"
#include "core/repository.h"
#include "reports/finding.h"
#include "reports/report.h"
#include "reports/stored_reproducer.h"
#include "reports/text.h"
#include "reports/wording.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DETAIL_BYTES = 1000 };

static const char *const levels[DT_CLASS_COUNT] = {[DT_CLASS_MISCOMPILE] = "error",
                                                   [DT_CLASS_UNCHECKED] = "warning",
                                                   [DT_CLASS_MISSED] = "note",
                                                   [DT_CLASS_BROKEN] = "error"};

static const char *rule_id(enum dt_outcome outcome, struct dt_arena *arena) {
    return dt_arena_printf(arena, "%s/%s", dt_class_names[dt_class_of(outcome)],
                           dt_outcome_names[outcome]);
}

static json_t *rule_json(enum dt_outcome outcome, struct dt_arena *arena) {
    const enum dt_class class = dt_class_of(outcome);
    const char *help = dt_arena_printf(
        arena,
        "%s The verdict is %s. `difftest show ID` explains a finding, `difftest replay ID` tries "
        "it again, and `difftest mark ID known` accepts it; its message starts with its ID.",
        dt_class_meanings[class], dt_outcome_names[outcome]);
    return json_pack("{ss s{ss} s{ss} s{ss} s{ss} s{s[s]}}", "id", rule_id(outcome, arena),
                     "shortDescription", "text", dt_outcome_names[outcome], "fullDescription",
                     "text", dt_class_meanings[class], "help", "text", help, "defaultConfiguration",
                     "level", levels[class], "properties", "tags", dt_class_names[class]);
}

static json_t *tool_json(struct dt_arena *arena) {
    json_t *rules = json_array();
    for (enum dt_outcome outcome = 0; outcome < DT_OUTCOME_COUNT; outcome++)
        if (dt_is_finding(outcome)) json_array_append_new(rules, rule_json(outcome, arena));
    return json_pack("{s{ss ss so}}", "driver", "name", "difftest", "version", DT_VERSION, "rules",
                     rules);
}

static const char *uri_of(const char *path, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++)
        fprintf(out, isalnum(*at) || strchr("/-._", *at) != NULL ? "%c" : "%%%02X", *at);
    return dt_draft_close(&draft, arena);
}

/* Even in plain text, SARIF reads [a](b) as a link and {0} as a placeholder. */
static json_t *message_json(const struct dt_finding *finding, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fprintf(out, "%s: ", dt_signature_id(&finding->signature).text);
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

static json_t *location_json(const char *path, struct dt_arena *arena) {
    return json_pack("{ss ss}", "uri", uri_of(path, arena), "uriBaseId", "%SRCROOT%");
}

static json_t *result_json(const struct dt_finding *finding, struct dt_file_place place,
                           struct dt_arena *arena) {
    const enum dt_outcome outcome = finding->signature.outcome;
    const struct dt_id id = dt_signature_id(&finding->signature);
    json_t *result = json_pack(
        "{ss ss so s[{s{so s{sI}}}] s{ss} s{ss} so}", "ruleId", rule_id(outcome, arena), "level",
        levels[dt_class_of(outcome)], "message", message_json(finding, arena), "locations",
        "physicalLocation", "artifactLocation", location_json(place.file, arena), "region",
        "startLine", (json_int_t)DT_MAX(place.line, 1), "fingerprints", "difftestFinding/v1",
        id.text, "partialFingerprints", "primaryLocationLineHash", id.text, "properties",
        dt_finding_json(finding, false));
    if (dt_is_accepted(finding->state))
        json_object_set_new(result, "suppressions",
                            json_pack("[{ss ss}]", "kind", "external", "status", "accepted"));
    return result;
}

/* The log holds each reproducer whole. `here` is the working folder, in the repository. */
static struct dt_file_place put_artifact(FILE *out, const struct dt_finding *finding,
                                         const char *here, struct dt_arena *arena) {
    const struct dt_stored_file file = dt_stored_reproducer(finding, arena).files[0];
    const bool is_root = here == NULL || here[0] == '\0';
    const char *path = dt_arena_printf(arena, "%s%s" DT_REPRODUCER_FOLDER "/%s",
                                       is_root ? "" : here, is_root ? "" : "/", file.name);
    json_t *json = json_pack("{so s{so}}", "location", location_json(path, arena), "contents",
                             "text", dt_json_text(file.text));
    fprintf(out, "%s\n%s", ftell(out) > 0 ? "," : "", dt_json_in_arena(json, arena));
    return (struct dt_file_place){path, 1};
}

/* A result a line, so that no more than one is held as JSON at a time. */
void dt_put_sarif_report(FILE *out, const struct dt_report *report) {
    struct dt_arena lasting = {0}, arena = {0};
    struct dt_draft draft;
    FILE *artifacts = dt_draft_open(&draft);
    const char *here = dt_path_in_repository(".", &lasting), *separator = "";
    fprintf(out,
            "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\",\"version\":\"2.1.0\","
            "\"runs\":[{\"tool\":%s,\"results\":[",
            dt_json_in_arena(tool_json(&arena), &arena));
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; i < dt_report_count(report, class); i++) {
            const struct dt_finding *finding = dt_report_finding(report, class, i);
            if (!dt_is_alert(report, finding)) continue;
            dt_arena_reset(&arena);
            const struct dt_file_place *own = dt_report_place(report, finding);
            const struct dt_file_place place =
                own != NULL ? *own : put_artifact(artifacts, finding, here, &arena);
            fprintf(out, "%s\n%s", separator,
                    dt_json_in_arena(result_json(finding, place, &arena), &arena));
            separator = ",";
        }
    }
    fprintf(out, "\n],\"artifacts\":[%s\n]}]}\n", dt_draft_close(&draft, &lasting));
    dt_arena_free(&arena);
    dt_arena_free(&lasting);
}

static bool write_reproducer(const struct dt_finding *finding, struct dt_arena *arena,
                             struct dt_error *error) {
    const struct dt_stored_file file = dt_stored_reproducer(finding, arena).files[0];
    const char *path = dt_arena_printf(arena, DT_REPRODUCER_FOLDER "/%s", file.name);
    if (mkdir(DT_REPRODUCER_FOLDER, 0777) != 0 && errno != EEXIST)
        return DT_FAIL(error, DT_REPRODUCER_FOLDER ": %s", strerror(errno));
    remove(path); /* so that a link there is replaced, not followed */
    FILE *out = fopen(path, "wxe");
    if (out == NULL) return DT_FAIL(error, "%s: %s", path, strerror(errno));
    const bool is_written = fputs(file.text, out) >= 0;
    return (fclose(out) == 0 && is_written) || DT_FAIL(error, "%s: %s", path, strerror(errno));
}

bool dt_write_sarif_reproducers(const struct dt_report *report, struct dt_error *error) {
    struct dt_arena arena = {0};
    bool ok = true;
    for (enum dt_class class = DT_CLASS_MISCOMPILE; class < DT_CLASS_COUNT; class ++) {
        for (size_t i = 0; ok && i < dt_report_count(report, class); i++) {
            const struct dt_finding *finding = dt_report_finding(report, class, i);
            dt_arena_reset(&arena);
            if (dt_is_alert(report, finding) && dt_report_place(report, finding) == NULL)
                ok = write_reproducer(finding, &arena, error);
        }
    }
    dt_arena_free(&arena);
    return ok;
}
