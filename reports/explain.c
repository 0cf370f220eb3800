#include "reports/explain.h"

#include "core/case.h"
#include "core/json.h"
#include "reports/text.h"

void dt_explain(FILE *out, const struct dt_attempt *attempt, const char *note) {
    dt_put_lines(out, attempt->trial.verdict.detail, "");
    fputc('\n', out);
    dt_put_lines(out, note, "");
    fputs("\ncase:   ", out);
    dt_json_print(out, dt_case_write(attempt->trial.any));
    fputs("answer: ", out);
    dt_json_print(out, dt_answer_write(attempt->trial.any->family, &attempt->answer));
}
