/* The store's format, as the steps that lead to it. */
#ifndef DT_DB_SCHEMA_H
#define DT_DB_SCHEMA_H

#include "core/base.h"

enum { DT_APPLICATION_ID = 0x44494654 }; /* "DIFT" */

/* Step n takes a store of format n to format n + 1; an empty file has format 0. A released step
 * never changes: add one, and add a store of the new format to tests/db/stores/. */
extern const char *const dt_schema_steps[];
extern const size_t dt_schema_version;

#endif
