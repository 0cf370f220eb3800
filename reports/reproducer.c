#include "reports/reproducer.h"

#include "core/case.h"
#include "core/draft.h"
#include "core/json.h"
#include "lowering/mlir/mlir.h"
#include "reports/explain.h"
#include "reports/text.h"

#include <ctype.h>
#include <string.h>

/* lit, FileCheck and mlir-opt act on comments too. This finds the end of `RUN:` and its kin, and
 * the dashes that split a file. */
static bool is_live(const char *line, const char *at) {
    if (*at == ':') return at > line && isupper((unsigned char)at[-1]);
    return *at == '-' && at - line >= 2 && at[-1] == '-' && at[-2] == '-';
}

void dt_put_comments(FILE *out, char *text) {
    while (text != NULL && text[0] != '\0') {
        const char *line = strsep(&text, "\n");
        fputs(line[0] != '\0' ? "// " : "//", out);
        for (const char *at = line; *at != '\0'; at++)
            fprintf(out, "%s%c", is_live(line, at) ? " " : "", *at);
        fputc('\n', out);
    }
}

static void put_case_comment(FILE *out, const struct dt_case *any, struct dt_arena *arena) {
    const char *json = dt_json_in_arena(dt_case_write(any), arena);
    fputs(DT_CASE_COMMENT, out);
    for (const char *at = json; *at != '\0'; at++)
        fprintf(out, is_live(json, at) ? "\\u%04x" : "%c", *at);
    fputc('\n', out);
}

static const char *check_command(const struct dt_case *any, const struct dt_target *mlir,
                                 struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fputs("difftest run THIS_FILE", out);
    if (dt_case_pipeline(any) != NULL) {
        fputs(" --passes ", out);
        dt_put_word(out, dt_case_pipeline(any));
    }
    fputs(" --target ", out);
    dt_put_word(out, mlir->options.spec);
    return dt_draft_close(&draft, arena);
}

bool dt_put_reproducer(FILE *out, const struct dt_finding *finding, const struct dt_case *any,
                       const struct dt_target *mlir, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_draft draft;
    const bool is_written =
        dt_mlir_write_reproducer(mlir, any, dt_draft_open(&draft), arena, error);
    char *code = dt_draft_close(&draft, arena);
    if (!is_written) return false;

    struct dt_page page = {.arena = arena};
    dt_page_say(&page, "finding", "%s, as difftest saw it on %s %s",
                dt_signature_id(&finding->signature).text, finding->signature.target,
                finding->target_version);
    dt_explain_finding(&page, finding);
    dt_page_code(&page, "check", check_command(any, mlir, arena));
    dt_put_page(dt_draft_open(&draft), &page, false);

    dt_put_text(out, strsep(&code, "\n"));
    fputs("\n//\n", out);
    dt_put_comments(out, dt_draft_close(&draft, arena));
    if (dt_case_pipeline(any) == NULL) put_case_comment(out, any, arena);
    fprintf(out, "\n%s", code + strspn(code, "\n"));
    return true;
}
