/* What `decode` prints. */
#ifndef DT_REPORTS_DECODED_H
#define DT_REPORTS_DECODED_H

#include "reports/view.h"

void dt_put_decoded(FILE *out, const struct dt_decoded *decoded);
json_t *dt_decoded_json(const struct dt_family *family, const struct dt_decoded *decoded);

#endif
