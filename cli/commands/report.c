#include "reports/report.h"
#include "cli/commands.h"

#define FORMATS(ROW) ROW(html) ROW(junit) ROW(sarif) ROW(markdown)
#define NAME(format) #format,
#define WRITER(format) dt_put_##format##_report,

static bool put_report(struct dt_call *call, FILE *out) {
    static const char *const names[] = {FORMATS(NAME) NULL};
    static dt_report_format *const writers[] = {FORMATS(WRITER)};
    size_t format = 0;
    if (!DT_GIVEN(call, FORMAT))
        return DT_FAIL(&call->error, "report: needs --format html, junit, sarif or markdown");
    if (!dt_parse_name(DT_GIVEN(call, FORMAT), names, "format", &format, &call->error) ||
        !dt_open_store(call, DT_TO_READ))
        return false;
    struct dt_report report;
    const bool ok =
        dt_report_read(&report, call->recorder.store, dt_store_path(call), &call->error);
    report.keeps_accepted = DT_GIVEN(call, ALL) != NULL;
    if (ok && writers[format] == dt_put_sarif_report && DT_GIVEN(call, OUTPUT) &&
        !dt_write_sarif_reproducers(&report, &call->error))
        dt_complain(call); /* the log holds their text too, so it is still of use */
    if (ok) writers[format](out, &report);
    dt_report_free(&report);
    return ok;
}

enum dt_exit dt_report_command(struct dt_call *call) {
    return dt_exit_if(dt_write_output(call, DT_GIVEN(call, OUTPUT), put_report));
}
