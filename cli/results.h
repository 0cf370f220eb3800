/* One judged case, as `run` and `replay` print it: a line, JSON, an explanation, a JUnit case. */
#ifndef DT_CLI_RESULTS_H
#define DT_CLI_RESULTS_H

#include "cli/call.h"

struct dt_result {
    const char *place; /* FILE:LINE, or a finding's id */
    const struct dt_attempt *attempt;
    const char *note;
    const char *remark; /* such as "as expected", or NULL */
    bool fails;
    const struct dt_family *family; /* to be shown in place of its case's, or NULL */
    json_t *more;                   /* further keys of its JSON line; released here */
};

void dt_put_result(struct dt_call *call, const struct dt_result *result);

#endif
