#include "core/families/kernel.h"
#include "core/json.h"
#include "reports/listing.h"
#include "reports/view.h"
#include "reports/wording.h"

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)any;
    dt_put_device(out, any);
    fprintf(out, "%s%s is compiled from %s for %" PRId64 " wave%s",
            kernel->entry ? "the kernel @" : "a kernel", kernel->entry ? kernel->entry : "",
            dt_kernel_is_ttgir(kernel->ir) ? "TTGIR" : "TTIR", kernel->waves,
            dt_plural(kernel->waves));
    for (size_t i = 0; i < kernel->options.count; i++)
        fprintf(out, ", %s=%" PRId64, kernel->options.at[i].name, kernel->options.at[i].value);
}

static void show_case(struct dt_page *page, const struct dt_case *any) {
    dt_list_text(page, "kernel", ((const struct dt_kernel_case *)any)->ir);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    (void)engine;
    (void)program;
    show_case(page, trial->any);
}

const struct dt_view dt_kernel_view = {.describe = describe, .show = show, .show_case = show_case};
