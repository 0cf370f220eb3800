#include "core/families/vector.h"
#include "core/case.h"
#include "core/draft.h"
#include "core/json.h"
#include "lowering/mlir/families/vector/write.h"
#include "reports/listing.h"
#include "reports/picture.h"
#include "reports/view.h"

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_vector_case *vector = (const struct dt_vector_case *)any;
    const struct dt_vector_op *last = &vector->ops[vector->count - 1];
    fprintf(out, "A function that gives a %s from %s goes through %s",
            dt_vector_type_name(&last->type, true).text, dt_vector_forms[last->kind].name,
            vector->passes);
}

static void list_mlir(struct dt_page *page, const char *label, const struct dt_case *any) {
    struct dt_draft draft;
    dt_vector_write_mlir((const struct dt_vector_case *)any, "f", dt_draft_open(&draft));
    dt_list_text(page, label, dt_draft_close(&draft, page->arena));
}

/* As MLIR if it could be a case; a program may also hold steps that MLIR has no spelling for. */
static void list_program(struct dt_page *page, const struct dt_vector_function *function) {
    json_t *operations = dt_vector_function_write(function);
    const char *text =
        dt_json_in_arena(json_pack("{ss sO}", "family", "vector", "ops", operations), page->arena);
    struct dt_error error;
    const struct dt_case *any = dt_case_parse(text, page->arena, &error);
    if (any != NULL) {
        list_mlir(page, "after", any);
    } else {
        dt_page_say(page, "after", "the steps that difftest read in the output");
        dt_list_operations(page, operations, true);
    }
    json_decref(operations);
}

static void show_case(struct dt_page *page, const struct dt_case *any) {
    list_mlir(page, "before", any);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    (void)engine;
    const struct dt_vector_function *given = &((const struct dt_vector_program *)program)->function;
    const char *mlir = ((const struct dt_vector_program *)program)->mlir;
    dt_draw_comparison(page, trial);
    show_case(page, trial->any);
    if (given->count > 0)
        list_program(page, given);
    else if (mlir != NULL)
        dt_list_text(page, "after", mlir);
    else
        dt_page_say(page, "after", "only what the output returned is known");
}

const struct dt_view dt_vector_view = {.describe = describe, .show = show, .show_case = show_case};
