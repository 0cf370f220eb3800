#include "reports/junit.h"

#include "core/error.h"
#include "reports/text.h"

#include <stdlib.h>

static void put_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    dt_put_markup(out, value);
    fputc('"', out);
}

void dt_junit_add(struct dt_junit *junit, struct dt_junit_case test) {
    static const char *const elements[] = {
        [DT_JUNIT_FAILED] = "failure", [DT_JUNIT_SKIPPED] = "skipped", [DT_JUNIT_ERROR] = "error"};
    if (junit->cases == NULL)
        junit->cases = dt_allocated(open_memstream(&junit->text, &junit->bytes));
    FILE *out = junit->cases;
    junit->counts[test.result]++;
    fputs("  <testcase", out);
    put_attribute(out, "classname", test.group);
    put_attribute(out, "name", test.name);
    if (test.result == DT_JUNIT_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fprintf(out, "><%s", elements[test.result]);
    if (test.result != DT_JUNIT_SKIPPED) put_attribute(out, "type", test.type);
    put_attribute(out, "message", test.message);
    fputc('>', out);
    dt_put_markup(out, test.body);
    fprintf(out, "</%s></testcase>\n", elements[test.result]);
}

void dt_junit_write(struct dt_junit *junit, FILE *out) {
    const size_t *counts = junit->counts;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"difftest\""
            " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            counts[DT_JUNIT_PASSED] + counts[DT_JUNIT_FAILED] + counts[DT_JUNIT_ERROR] +
                counts[DT_JUNIT_SKIPPED],
            counts[DT_JUNIT_FAILED], counts[DT_JUNIT_ERROR], counts[DT_JUNIT_SKIPPED]);
    if (junit->cases != NULL && fflush(junit->cases) == 0)
        fwrite(junit->text, 1, junit->bytes, out);
    fputs("</testsuite>\n</testsuites>\n", out);
}

void dt_junit_free(struct dt_junit *junit) {
    if (junit->cases != NULL) fclose(junit->cases);
    free(junit->text);
}
