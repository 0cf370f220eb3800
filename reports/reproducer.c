#include "reports/reproducer.h"

#include "core/case.h"
#include "lowering/mlir/mlir.h"
#include "reports/draft.h"
#include "reports/explain.h"
#include "reports/text.h"

#include <ctype.h>
#include <string.h>

/* lit, FileCheck and mlir-opt act on comments too. A space disarms `RUN:` and its kin, and the
 * dashes that split a file. */
static bool needs_space(const char *line, const char *at) {
    if (*at == ':') return at > line && isupper((unsigned char)at[-1]);
    return *at == '-' && at - line >= 2 && at[-1] == '-' && at[-2] == '-';
}

static void put_comments(FILE *out, char *text) {
    while (text != NULL && text[0] != '\0') {
        const char *line = strsep(&text, "\n");
        fputs(line[0] != '\0' ? "// " : "//", out);
        for (const char *at = line; *at != '\0'; at++)
            fprintf(out, "%s%c", needs_space(line, at) ? " " : "", *at);
        fputc('\n', out);
    }
}

/* `run` reads functions back; the other families go by their JSON. */
static const char *check_command(const struct dt_finding *finding, const struct dt_case *any,
                                 const struct dt_target *mlir, struct dt_arena *arena) {
    const char *pipeline = dt_case_pipeline(any);
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    if (pipeline != NULL) {
        fputs("difftest run THIS_FILE --passes ", out);
        dt_put_word(out, pipeline);
    } else {
        fputs("printf %s ", out);
        dt_put_word(out, finding->shrunk_case);
        fputs(" | difftest run -", out);
    }
    fputs(" --target ", out);
    dt_put_word(out, mlir->options.spec);
    return dt_draft_close(&draft, arena);
}

bool dt_put_reproducer(FILE *out, const struct dt_finding *finding, const struct dt_case *any,
                       const struct dt_target *mlir, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_draft draft;
    const bool is_written = dt_mlir_write_reproducer(mlir, any, dt_draft_open(&draft), arena, error);
    char *code = dt_draft_close(&draft, arena);
    if (!is_written) return false;

    struct dt_page page = {.arena = arena};
    dt_page_say(&page, "finding", "%s, as difftest saw it on %s %s",
                dt_signature_id(&finding->signature).text, finding->signature.target,
                finding->target_version);
    dt_explain_finding(&page, finding);
    dt_page_code(&page, "check", check_command(finding, any, mlir, arena));
    dt_put_page(dt_draft_open(&draft), &page, false);

    dt_put_text(out, strsep(&code, "\n"));
    fputs("\n//\n", out);
    put_comments(out, dt_draft_close(&draft, arena));
    fprintf(out, "\n%s", code + strspn(code, "\n"));
    return true;
}
