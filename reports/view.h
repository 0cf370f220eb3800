/* What reports know of a family. The views are in families/. */
#ifndef DT_REPORTS_VIEW_H
#define DT_REPORTS_VIEW_H

#include "core/descriptor.h"
#include "oracle/oracle.h"
#include "oracle/runs.h"
#include "reports/readings.h"

/* One descriptor with no case: its fields, and what the machine makes of it. */
struct dt_decoded {
    struct dt_readings fields;
    const char *action; /* a sentence */
    DT_LIST(const char *) objections;
    struct dt_runs runs; /* the first of them at least; it has the arena for all the rest */
    const char *place, *source_place;
};

enum { DT_DECODED_RUNS = 12 };

struct dt_view {
    /* Writes the case as a sentence, less its full stop. */
    void (*describe)(FILE *out, const struct dt_case *any);
    /* Adds the evidence: pictures, fields, values. `engine` is its program, or NULL. */
    void (*show)(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine);
    /* May be NULL. Adds what a sentence cannot say of the case, where there is no program. */
    void (*show_case)(struct dt_page *page, const struct dt_case *any);
    /* NULL for a family with no descriptor words. `setting` is a case that gives only the device
     * and the kind of tile. */
    bool (*decode)(const struct dt_case *setting, const struct dt_descriptor *descriptor,
                   struct dt_decoded *decoded, struct dt_error *error);
};

#define DT_DECLARE_VIEW(name) extern const struct dt_view dt_##name##_view;
DT_FAMILIES(DT_DECLARE_VIEW)

extern const struct dt_view *const dt_views[DT_FAMILY_COUNT];

/* For sentences. "On gfx950, "; "the tile <16x32> at [48, 32] of a tensor<56x56xf16> ...". */
void dt_put_device(FILE *out, const struct dt_case *any);
void dt_put_window(FILE *out, const struct dt_window *window, struct dt_type type);

#endif
