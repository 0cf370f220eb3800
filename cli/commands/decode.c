#include "cli/commands.h"
#include "core/case.h"
#include "core/draft.h"
#include "core/json.h"
#include "reports/decoded.h"
#include "reports/pasted.h"

#include <string.h>

static bool set_device(struct dt_call *call, struct dt_case *setting) {
    if (!DT_GIVEN(call, DEVICE)) return true;
    const struct dt_family *family = setting->family;
    struct dt_scope scope = {0};
    struct dt_family_scope *own = &scope.of[family->id];
    own->included = true;
    if (!dt_scope_keep_devices(&scope, DT_GIVEN(call, DEVICE), &call->arena, &call->error))
        return DT_FAIL_IN(&call->error, "--device");
    if (own->devices.count != 1)
        return DT_FAIL(&call->error, "--device: must name one device of %s", family->name);
    memcpy(dt_case_device(setting), own->devices.at[0], family->device_record.bytes);
    return true;
}

static bool set_tile_kind(struct dt_call *call, struct dt_case *setting) {
    if (!DT_GIVEN(call, TILE_KIND)) return true;
    const struct dt_field *field = dt_record_find(&setting->family->case_record, "tile_kind");
    if (field == NULL)
        return DT_FAIL(&call->error, "--tile-kind: %s has no kinds of tile", setting->family->name);
    size_t kind = 0;
    if (!dt_parse_name(DT_GIVEN(call, TILE_KIND), field->choices, "tile kind", &kind, &call->error))
        return false;
    *(unsigned *)dt_field_in(field, setting) = (unsigned)kind;
    return true;
}

static const char *joined_words(struct dt_call *call) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t i = 1; i < call->arguments.operand_count; i++)
        fprintf(out, "%s ", call->arguments.operands[i]);
    return dt_draft_close(&draft, &call->arena);
}

static bool decode(struct dt_call *call) {
    const struct dt_family *family = dt_family_named(call->arguments.operands[0], &call->error);
    if (family == NULL) return false;
    const struct dt_view *view = dt_views[family->id];
    if (view->decode == NULL)
        return DT_FAIL(&call->error, "%s has no descriptor words; tdm and dma do", family->name);
    struct dt_case *setting = dt_case_new(family, &call->arena);
    struct dt_descriptor descriptor;
    struct dt_decoded decoded = {.runs.arena = &call->arena};
    if (!set_device(call, setting) || !set_tile_kind(call, setting) ||
        !dt_read_pasted_words(joined_words(call), &descriptor, &call->arena, &call->error) ||
        !view->decode(setting, &descriptor, &decoded, &call->error))
        return false;
    if (DT_GIVEN(call, JSON))
        dt_json_print(stdout, dt_decoded_json(family, &decoded));
    else
        dt_put_decoded(stdout, &decoded);
    return true;
}

enum dt_exit dt_decode_command(struct dt_call *call) {
    return dt_exit_if(decode(call) || DT_FAIL_IN(&call->error, "decode"));
}
