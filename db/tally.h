/* What a run counts. Its size does not grow with the number of cases. */
#ifndef DT_DB_TALLY_H
#define DT_DB_TALLY_H

#include "oracle/oracle.h"

enum dt_tally_kind {
    DT_TALLY_VERDICT,
    DT_TALLY_UNSUPPORTED, /* by cause */
    DT_TALLY_REFUSED,     /* by rule */
    DT_TALLY_WAIVED,      /* by rule */
    DT_TALLY_UNCONFIRMED, /* by the verdict that did not come again when the case ran alone */
    DT_TALLY_UNPLACED,    /* by verdict: met no accepted condition, and was not shrunk in time */
    DT_TALLY_UNCHANGED,   /* by verdict: the program was the case, so nothing was tested */
    /* What the judged cases covered. */
    DT_TALLY_TYPE,
    DT_TALLY_RANK,
    DT_TALLY_DEVICE,
    DT_TALLY_PASS,
    DT_TALLY_KIND_COUNT,
};

/* Ends with NULL. */
extern const char *const dt_tally_kind_names[DT_TALLY_KIND_COUNT + 1];

struct dt_counter {
    const char *name;
    uint64_t count;
};

struct dt_counters {
    size_t count;
    struct dt_counter *at;
};

/* Starts as {0}. */
struct dt_tally {
    struct dt_counters of[DT_FAMILY_COUNT][DT_TALLY_KIND_COUNT];
    struct dt_arena arena;
};

/* Past some hundreds of names of one kind, new ones are counted as "other". */
void dt_tally_add(struct dt_tally *tally, enum dt_family_id family, enum dt_tally_kind kind,
                  const char *name, uint64_t count);
void dt_tally_trial(struct dt_tally *tally, const struct dt_trial *trial);

uint64_t dt_tally_get(const struct dt_tally *tally, enum dt_family_id family,
                      enum dt_tally_kind kind, const char *name);

struct dt_totals {
    uint64_t cases, judged, divergent;
    uint64_t compared;  /* a program was run against the reference */
    uint64_t unchanged; /* of those that agree */
    uint64_t of[DT_OUTCOME_COUNT];
};

/* Of one family, or of all if it is DT_FAMILY_COUNT. */
struct dt_totals dt_tally_totals(const struct dt_tally *tally, enum dt_family_id family);

/* Leaves it empty. */
void dt_tally_free(struct dt_tally *tally);

#endif
