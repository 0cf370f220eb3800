#include "cli/commands.h"
#include "cli/harness.h"
#include "cli/stored.h"
#include "core/json.h"
#include "core/words.h"
#include "reports/explain.h"
#include "reports/finding.h"
#include "reports/reproducer.h"
#include "reports/triton_reproducer.h"

static bool put_explanation(struct dt_call *call, FILE *out) {
    struct dt_findings findings;
    if (!dt_named_findings(call, &findings)) return false;
    const struct dt_finding *finding = findings.at;
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(out, dt_finding_json(finding, true));
        return true;
    }
    struct dt_page page = {.arena = &call->arena};
    dt_explain_finding(&page, finding);
    dt_add_provenance(&page, finding, dt_store_path(call));
    fprintf(out, "%s: ", dt_signature_id(&finding->signature).text);
    dt_put_signature(out, &finding->signature);
    fputs("\n\n", out);
    dt_put_page(out, &page, dt_wants_colour(out));
    return true;
}

static bool put_reproducer(struct dt_call *call, FILE *out) {
    struct dt_findings findings;
    if (!dt_named_findings(call, &findings)) return false;
    if (dt_is_kernel_finding(findings.at, &call->arena)) {
        dt_put_triton_reproducer(out, findings.at, &call->arena);
        return true;
    }
    const struct dt_case *any =
        dt_stored_case(call, findings.at, findings.at->shrunk_case, &call->arena);
    return any != NULL && (dt_put_reproducer(out, findings.at, any, call->harness.target,
                                             &call->arena, &call->error) ||
                           DT_FAIL_IN(&call->error, "no reproducer"));
}

/* The version that the finding came from, if it is one by name; else the newest. */
static enum dt_exit open_mlir(struct dt_call *call) {
    struct dt_findings findings;
    if (!dt_named_findings(call, &findings)) return DT_EXIT_BAD_INPUT;
    if (dt_is_kernel_finding(findings.at, &call->arena)) return DT_EXIT_CLEAN;
    if (DT_GIVEN(call, TARGET)) return dt_open_given_target(call);
    const char *spec = findings.at->target_spec;
    const bool is_version = dt_starts_with(spec, "mlir-") && !dt_spec_names_program(spec);
    return dt_open_target(call, is_version ? spec : "mlir", NULL);
}

enum dt_exit dt_show_command(struct dt_call *call) {
    const bool reproduces = DT_GIVEN(call, REPRODUCER) != NULL;
    if (reproduces && DT_GIVEN(call, JSON))
        return dt_exit_if(DT_FAIL(&call->error, "show: takes --reproducer or --json, not both"));
    if (!dt_open_store(call, DT_TO_READ)) return DT_EXIT_BAD_INPUT;
    const enum dt_exit status = reproduces ? open_mlir(call) : DT_EXIT_CLEAN;
    if (status != DT_EXIT_CLEAN) return status;
    return dt_exit_if(dt_write_output(call, DT_GIVEN(call, OUTPUT),
                                      reproduces ? put_reproducer : put_explanation));
}
