/* A stored finding as a line, as JSON, and as the command that replays it. */
#ifndef DT_REPORTS_FINDING_H
#define DT_REPORTS_FINDING_H

#include "db/finding.h"

#include <stdio.h>

#define DT_DEFAULT_STORE "difftest.db"

/* "gather fault:gather-01 wasteful (allocation)" */
void dt_put_signature(FILE *out, const struct dt_signature *signature);

/* " when rank >= 3", or nothing. */
void dt_put_when(FILE *out, const char *condition);

void dt_put_list_heading(FILE *out);
void dt_put_list_row(FILE *out, const struct dt_finding *finding);

/* `is_full` adds the first case, the answer and where the finding came from. */
json_t *dt_finding_json(const struct dt_finding *finding, bool is_full);

/* Without a line break. */
void dt_put_replay_command(FILE *out, const struct dt_finding *finding, const char *store_path);

#endif
