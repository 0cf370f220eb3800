#include "reports/view.h"

#include "core/case.h"

#define ROW(name) &dt_##name##_view,
const struct dt_view *const dt_views[DT_FAMILY_COUNT] = {DT_FAMILIES(ROW)};

void dt_put_device(FILE *out, const struct dt_case *any) {
    const char *name = dt_case_device(any)->name;
    fprintf(out, "On %s, ", name[0] != '\0' ? name : "a device of the case's own");
}

/* A DT_NONE, which stands for an expression, is written `?`. */
static void put_ints(FILE *out, const struct dt_ints *ints, const char *separator) {
    for (size_t i = 0; i < ints->count; i++) {
        fputs(i > 0 ? separator : "", out);
        if (ints->at[i] == DT_NONE)
            fputc('?', out);
        else
            fprintf(out, "%" PRId64, ints->at[i]);
    }
}

void dt_put_window(FILE *out, const struct dt_window *window, struct dt_type type) {
    fputs("the tile <", out);
    put_ints(out, &window->tile, "x");
    fputs("> at [", out);
    put_ints(out, &window->origin, ", ");
    fputs("] of a tensor<", out);
    put_ints(out, &window->shape, "x");
    fprintf(out, "x%s> with strides [", dt_type_name(type).text);
    put_ints(out, &window->strides, ", ");
    fputc(']', out);
}
