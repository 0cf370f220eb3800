#include "reports/finding.h"

#include "core/json.h"
#include "lowering/target.h"
#include "reports/text.h"

#include <string.h>

void dt_put_signature(FILE *out, const struct dt_signature *signature) {
    dt_put_text(out, signature->family);
    fputc(' ', out);
    dt_put_text(out, signature->target);
    fprintf(out, " %s (", dt_outcome_names[signature->outcome]);
    dt_put_text(out, signature->cause);
    fputc(')', out);
}

void dt_put_when(FILE *out, const char *condition) {
    if (condition[0] != '\0') fputs(" when ", out);
    dt_put_text(out, condition);
}

static void put_column(FILE *out, const char *text, size_t width) {
    dt_put_text(out, text);
    fprintf(out, "%*s", (int)(width - DT_MIN(strlen(text), width) + 1), "");
}

void dt_put_list_heading(FILE *out) {
    fprintf(out, "%-12s %-9s %9s %-6s %-16s %-16s %s\n", "id", "state", "count", "family", "target",
            "verdict", "cause");
}

void dt_put_list_row(FILE *out, const struct dt_finding *finding) {
    const struct dt_signature *signature = &finding->signature;
    fprintf(out, "%s %-9s %9" PRId64 " ", dt_signature_id(signature).text,
            dt_state_names[finding->state], finding->count);
    put_column(out, signature->family, 6);
    put_column(out, signature->target, 16);
    put_column(out, dt_outcome_names[signature->outcome], 16);
    dt_put_text(out, signature->cause);
    fputs(dt_is_flaky(finding) ? " (flaky)\n" : "\n", out);
}

static void set_text(json_t *json, const char *key, const char *text) {
    json_object_set_new(json, key, dt_json_text(text));
}

static void set_json(json_t *json, const char *key, const char *text) {
    json_t *value = json_loads(text, 0, NULL);
    json_object_set_new(json, key, value != NULL ? value : json_null());
}

static json_t *bug_json(const struct dt_finding *bug) {
    json_t *json = json_pack("{ss ss sI sb}", "id", dt_finding_id(bug).text, "state",
                             dt_state_names[bug->state], "count", (json_int_t)DT_MAX(bug->count, 1),
                             "flaky", bug->is_flaky);
    json_object_set_new(json, "when",
                        bug->condition[0] != '\0' ? dt_json_text(bug->condition) : json_null());
    set_text(json, "state_note", bug->state_note);
    set_text(json, "report", bug->report);
    if (bug->condition[0] != '\0') set_json(json, "case", bug->shrunk_case);
    return json;
}

json_t *dt_finding_json(const struct dt_finding *finding, bool is_full) {
    const struct dt_signature *signature = &finding->signature;
    json_t *json = json_object();
    set_text(json, "id", dt_signature_id(signature).text);
    set_text(json, "family", signature->family);
    set_text(json, "target", signature->target);
    set_text(json, "verdict", dt_outcome_names[signature->outcome]);
    set_text(json, "class", dt_class_names[dt_class_of(signature->outcome)]);
    set_text(json, "cause", signature->cause);
    set_text(json, "state", dt_state_names[finding->state]);
    set_text(json, "state_note", finding->state_note);
    json_object_set_new(json, "count", json_integer(DT_MAX(finding->count, 1)));
    set_text(json, "detail", finding->detail);
    set_text(json, "note", finding->note);
    set_json(json, "case", finding->shrunk_case);
    json_t *bugs = json_array();
    for (size_t i = 0; i < dt_bug_count(finding); i++)
        json_array_append_new(bugs, bug_json(dt_bug_at(finding, i)));
    json_object_update_new(json, json_pack("{sb so}", "flaky", dt_is_flaky(finding), "bugs", bugs));
    if (!is_full) return json;
    set_text(json, "rule", finding->rule);
    set_json(json, "answer", finding->answer);
    set_json(json, "first_case", finding->first_case);
    set_text(json, "target_version", finding->target_version);
    set_text(json, "seed", finding->seed);
    json_object_set_new(json, "case_number",
                        finding->case_number >= 0 ? json_integer(finding->case_number)
                                                  : json_null());
    return json;
}

static void put_option(FILE *out, const char *name, const char *value) {
    fprintf(out, " --%s ", name);
    dt_put_word(out, value);
}

void dt_put_replay_command(FILE *out, const struct dt_finding *finding, const char *store_path) {
    fprintf(out, "difftest replay %s", dt_finding_id(finding).text);
    if (strcmp(store_path, DT_DEFAULT_STORE) != 0) put_option(out, "db", store_path);
    if (!dt_spec_names_program(finding->target_spec)) return;
    put_option(out, "target", finding->target_spec);
    if (strcmp(finding->signature.target, "exec") != 0)
        put_option(out, "name", finding->signature.target);
}
