#include "reports/stored_reproducer.h"

#include "core/answer.h"
#include "core/case.h"
#include "core/draft.h"
#include "core/families/kernel.h"
#include "lowering/mlir/families/fold/text.h"
#include "lowering/mlir/families/vector/write.h"
#include "reports/reproducer.h"
#include "reports/text.h"
#include "reports/wording.h"

#include <string.h>

enum { MAX_DETAIL_BYTES = 400 };

static void put_without_returns(FILE *out, const char *text) {
    for (; *text != '\0'; text++)
        if (*text != '\r' || text[1] != '\n') fputc(*text, out);
}

/* Returns the file's ending, or NULL if the case is no IR. */
static const char *put_ir(FILE *out, const struct dt_case *any) {
    if (any->family == &dt_kernel_family) {
        const char *ir = ((const struct dt_kernel_case *)any)->ir;
        put_without_returns(out, ir);
        return dt_kernel_is_ttgir(ir) ? "ttgir" : "ttir";
    }
    if (any->family == &dt_function_family) {
        put_without_returns(out, ((const struct dt_function_case *)any)->ir);
    } else if (any->family == &dt_vector_family) {
        dt_vector_write_mlir((const struct dt_vector_case *)any, "f", out);
    } else if (any->family == &dt_fold_family) {
        const struct dt_fold_function function =
            dt_fold_case_function((const struct dt_fold_case *)any);
        dt_mlir_fold_write(&function, "f", false, out);
    } else {
        return NULL;
    }
    return "mlir";
}

static void put_option(FILE *out, const char *name, const char *value) {
    if (value == NULL || value[0] == '\0') return;
    fprintf(out, " --%s ", name);
    dt_put_word(out, value);
}

static const char *command_of(const struct dt_finding *finding, const struct dt_case *any,
                              const char *file, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fprintf(out, "difftest run %s", file);
    put_option(out, "target", finding->target_spec);
    put_option(out, "passes", any != NULL ? dt_case_pipeline(any) : NULL);
    put_option(out, "waive", finding->waived);
    return dt_draft_close(&draft, arena);
}

static void put_heading(FILE *out, const struct dt_finding *finding, const struct dt_case *any,
                        struct dt_arena *arena) {
    const struct dt_signature *signature = &finding->signature;
    struct dt_draft draft;
    FILE *text = dt_draft_open(&draft);
    fprintf(text, "%s: %s on ", dt_signature_id(signature).text,
            dt_outcome_names[signature->outcome]);
    dt_put_text(text, signature->target);
    const bool is_kernel = any->family == &dt_kernel_family;
    const char *setting = is_kernel ? dt_case_device(any)->name : dt_case_pipeline(any);
    fputs(is_kernel ? ", for " : ", under ", text);
    dt_put_text(text, setting != NULL ? setting : "");
    fputc('\n', text);
    dt_put_text(text, dt_clipped(finding->detail, MAX_DETAIL_BYTES, arena));
    dt_put_comments(out, dt_draft_close(&draft, arena));
}

struct dt_stored_reproducer dt_stored_reproducer(const struct dt_finding *finding,
                                                 struct dt_arena *arena) {
    struct dt_stored_reproducer reproducer = {0};
    struct dt_error error;
    const struct dt_id id = dt_signature_id(&finding->signature);
    const struct dt_case *any = dt_case_parse(finding->shrunk_case, arena, &error);
    if (any != NULL) {
        const struct dt_case *restated =
            dt_case_pipeline(any) != NULL
                ? NULL
                : dt_answer_parse(any->family, finding->answer, strlen(finding->answer), arena)
                      .restated;
        const struct dt_case *shown = restated != NULL ? restated : any;
        struct dt_draft draft;
        const char *ending = put_ir(dt_draft_open(&draft), shown);
        const char *ir = dt_draft_close(&draft, arena);
        if (ending != NULL) {
            put_heading(dt_draft_open(&draft), finding, shown, arena);
            fputs(ir, draft.out);
            reproducer.files[reproducer.count++] = (struct dt_stored_file){
                dt_arena_printf(arena, "%s.%s", id.text, ending), dt_draft_close(&draft, arena)};
        }
    }
    const char *name = dt_arena_printf(arena, "%s.json", id.text);
    reproducer.files[reproducer.count++] =
        (struct dt_stored_file){name, dt_arena_printf(arena, "%s\n", finding->shrunk_case)};
    reproducer.command = command_of(finding, any, name, arena);
    return reproducer;
}
