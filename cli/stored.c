#include "cli/stored.h"

#include "cli/harness.h"
#include "core/case.h"

#include <string.h>

struct collection {
    struct dt_findings *findings;
    struct dt_arena *arena;
};

static void collect(const struct dt_finding *finding, void *context) {
    const struct collection *into = context;
    *DT_APPEND(into->arena, into->findings->at, into->findings->count) =
        dt_finding_copy(*finding, into->arena);
}

bool dt_named_findings(struct dt_call *call, struct dt_findings *findings) {
    struct dt_store *store = call->recorder.store;
    *findings = (struct dt_findings){0};
    if (call->arguments.operand_count == 0)
        return dt_store_each(store, NULL, collect, &(struct collection){findings, &call->arena},
                             &call->error);
    for (size_t i = 0; i < call->arguments.operand_count; i++)
        if (!dt_store_find(store, call->arguments.operands[i],
                           DT_APPEND(&call->arena, findings->at, findings->count), &call->arena,
                           &call->error))
            return false;
    return true;
}

static enum dt_exit open_own_target(struct dt_call *call, const struct dt_finding *finding) {
    const struct dt_target *open = call->harness.target;
    if (dt_spec_names_program(finding->target_spec)) {
        dt_error_set(
            &call->error,
            "%s: its target, %s, is a command or a path, and none is run on a store's word; "
            "name it again with --target",
            dt_signature_id(&finding->signature).text, finding->signature.target);
        return DT_EXIT_BAD_INPUT;
    }
    if (open != NULL && strcmp(open->options.spec, finding->target_spec) == 0 &&
        strcmp(open->name, finding->signature.target) == 0)
        return DT_EXIT_CLEAN;
    return dt_open_target(call, finding->target_spec, finding->signature.target);
}

enum dt_exit dt_open_target_for(struct dt_call *call, const struct dt_finding *finding) {
    struct dt_harness *harness = &call->harness;
    const enum dt_exit status = !DT_GIVEN(call, TARGET)   ? open_own_target(call, finding)
                                : harness->target == NULL ? dt_open_given_target(call)
                                                          : DT_EXIT_CLEAN;
    if (status != DT_EXIT_CLEAN) return status;
    harness->terms = (struct dt_terms){.fold_depth = harness->target->fold_depth, .thorough = true};
    return dt_waive(&harness->terms, harness->waived ? harness->waived : finding->waived,
                    &call->error)
               ? DT_EXIT_CLEAN
               : DT_EXIT_BAD_INPUT;
}

struct dt_case *dt_stored_case(struct dt_call *call, const struct dt_finding *finding,
                               const char *text, struct dt_arena *arena) {
    struct dt_case *any = dt_case_parse(text, arena, &call->error);
    if (any == NULL)
        dt_error_prefix(&call->error, "%s: the case of %s", dt_store_path(call),
                        dt_signature_id(&finding->signature).text);
    return any;
}
