/* A list of operations in JSON, as rows that read like assembly. */
#ifndef DT_REPORTS_LISTING_H
#define DT_REPORTS_LISTING_H

#include "reports/page.h"

#include <jansson.h>

enum { DT_MAX_LISTED_OPERATIONS = 48 };

/* Adds to the page's last section. Each operation has its name under the key "op". */
void dt_list_operations(struct dt_page *page, const json_t *operations, bool names_values);

/* Starts a section that holds IR, or the start of it if it is long. */
void dt_list_text(struct dt_page *page, const char *label, const char *text);

/* A section with the right value above the wrong one. */
void dt_list_difference(struct dt_page *page, const char *what, const char *expected,
                        const char *actual);

#endif
