#include "cli/commands.h"
#include "cli/stored.h"
#include "core/case.h"
#include "core/json.h"
#include "reports/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool make_folders(char *path, struct dt_error *error) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return DT_FAIL(error, "%s: %s", path, strerror(errno));
        *slash = '/';
    }
    return true;
}

/* A finding that is still open is expected to fail as it does; a fixed one must simply pass. */
static json_t *regression_case(const struct dt_finding *finding, const struct dt_case *any) {
    json_t *json = dt_case_write(any);
    json_object_set_new(json, "note",
                        dt_json_text(finding->note[0] != '\0' ? finding->note : finding->detail));
    json_t *expect = json_object();
    if (finding->state != DT_STATE_FIXED)
        json_object_set_new(expect, finding->signature.target,
                            json_string(dt_outcome_names[finding->signature.outcome]));
    json_object_set_new(json, "expect", expect);
    return json;
}

static void put_path(const struct dt_call *call, const char *path, bool is_written) {
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(stdout,
                      json_pack("{so sb}", "file", dt_json_text(path), "written", is_written));
        return;
    }
    dt_put_text(stdout, path);
    puts(is_written ? "" : " is there already, and is left as it is");
}

/* No text of the store gets into the path: the family is one of ours, and the id is hexadecimal. */
static bool promote(struct dt_call *call, const struct dt_finding *finding) {
    const struct dt_case *any = dt_stored_case(call, finding, finding->shrunk_case, &call->arena);
    if (any == NULL) return false;
    char *path = dt_arena_printf(&call->arena, "%s/%s/%s.json",
                                 DT_GIVEN(call, CORPUS) ? DT_GIVEN(call, CORPUS) : "corpus",
                                 any->family->name, dt_finding_id(finding).text);
    if (!make_folders(path, &call->error)) return false;
    FILE *file = fopen(path, "wxe");
    if (file == NULL && errno != EEXIST)
        return DT_FAIL(&call->error, "%s: %s", path, strerror(errno));
    const bool is_new = file != NULL;
    if (is_new) dt_json_print(file, regression_case(finding, any));
    if (is_new && fclose(file) != 0) {
        dt_error_set(&call->error, "%s: %s", path, strerror(errno));
        remove(path);
        return false;
    }
    put_path(call, path, is_new);
    if (is_new && finding->state != DT_STATE_FIXED)
        fprintf(stderr,
                "difftest: %s is not fixed, so its case expects %s; after the fix, delete its "
                "\"expect\"\n",
                dt_signature_id(&finding->signature).text,
                dt_outcome_names[finding->signature.outcome]);
    return true;
}

enum dt_exit dt_promote_command(struct dt_call *call) {
    struct dt_findings findings = {0};
    bool ok = dt_open_store(call, DT_TO_READ) && dt_named_findings(call, &findings);
    for (size_t i = 0; ok && i < findings.count; i++)
        ok = promote(call, &findings.at[i]);
    return dt_exit_if(ok);
}
