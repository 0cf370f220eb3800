/* What input may ask for. Past a limit it is refused at once; docs/formats.md lists them. */
#ifndef DT_CORE_LIMITS_H
#define DT_CORE_LIMITS_H

#include "core/base.h"

#define DT_MAX_NUMBER (INT64_C(1) << 62)   /* magnitude of a size, stride or address */
#define DT_MAX_ELEMENTS (INT64_C(1) << 22) /* elements that a reference or machine will move */

enum {
    DT_MAX_RANK = 8,
    DT_MAX_NESTING = 64,             /* of JSON arrays and objects, and of MLIR regions */
    DT_MAX_CASE_BYTES = 1 << 20,     /* the JSON text of one case */
    DT_MAX_ANSWER_BYTES = 8 << 20,   /* one line from a target */
    DT_MAX_MLIR_BYTES = 16 << 20,    /* one .mlir file */
    DT_MAX_SKIPPED_BYTES = 32 << 20, /* passed over in search of the next case */
    DT_MAX_BASELINE_BYTES = 64 << 20,
    DT_MAX_PIPELINE_BYTES = 512,
};

#endif
