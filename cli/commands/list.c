#include "cli/commands.h"
#include "core/json.h"
#include "core/scope.h"
#include "reports/finding.h"

#include <string.h>

struct listing {
    const struct dt_call *call;
    struct dt_scope families;
    uint32_t states;
    size_t count;
};

static bool is_wanted(const struct listing *listing, const struct dt_finding *finding) {
    struct dt_error error;
    const struct dt_family *family = dt_family_named(finding->signature.family, &error);
    const char *target = DT_GIVEN(listing->call, TARGET);
    if (target != NULL && strcmp(target, finding->signature.target) != 0 &&
        strcmp(target, finding->target_spec) != 0)
        return false;
    return (listing->states >> finding->state & 1) &&
           (family == NULL || listing->families.of[family->id].included);
}

static void put_finding(const struct dt_finding *finding, void *context) {
    struct listing *listing = context;
    if (!is_wanted(listing, finding)) return;
    if (DT_GIVEN(listing->call, JSON)) {
        dt_json_print(stdout, dt_finding_json(finding, false));
        return;
    }
    if (listing->count++ == 0) dt_put_list_heading(stdout);
    dt_put_list_row(stdout, finding);
}

enum dt_exit dt_list_command(struct dt_call *call) {
    struct listing listing = {.call = call, .states = UINT32_MAX};
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        listing.families.of[id].included = true;
    const char *families = DT_GIVEN(call, FAMILY), *states = DT_GIVEN(call, STATE);
    if ((families && !dt_scope_keep_families(&listing.families, families, &call->error)) ||
        (states &&
         !dt_parse_names(states, dt_state_names, "state", &listing.states, &call->error)) ||
        !dt_open_store(call, DT_TO_READ) ||
        !dt_store_each(call->recorder.store, NULL, put_finding, &listing, &call->error))
        return DT_EXIT_BAD_INPUT;
    if (listing.count == 0 && !DT_GIVEN(call, JSON)) puts("no findings");
    return DT_EXIT_CLEAN;
}
