/* Holds what a machine did against what the reference wants. */
#ifndef DT_ORACLE_COMPARE_H
#define DT_ORACLE_COMPARE_H

#include "oracle/runs.h"
#include "oracle/verdict.h"

struct dt_trial;

struct dt_comparison {
    struct dt_runs expected; /* no two overlap */
    struct dt_runs actual;   /* in any order; where they overlap, each must be right */
    int64_t first, end;      /* the destinations that may be written */
    bool gaps_are_free;      /* whether those that nothing is expected in may be written too */
    int64_t source_first, source_end;   /* what may be read; equal if anything may */
    const char *place;                  /* names a destination: "LDS byte", "stream byte", "lane" */
    const char *source_place;           /* names a source: "global byte", "element" */
    int64_t element_length, row_length; /* in destinations, for pictures; a row may be 0 */
    /* May be NULL. Says which element of the case a source is, such as "[3, 17]", or gives NULL. */
    const char *(*name_source)(const struct dt_trial *trial, int64_t source);
    int64_t first_wrong; /* set by dt_compare, when it fails */
};

/* A copy of `frame` in the trial's arena, with two empty lists for a case of so many elements. */
struct dt_comparison *dt_comparison_new(const struct dt_trial *trial, int64_t elements,
                                        struct dt_comparison frame);

/* True if they agree. Otherwise it sets the verdict, from the lowest wrong destination. The trial
 * keeps `comparison`, which must therefore live in its arena. Both lists end up sorted. */
bool dt_compare(struct dt_trial *trial, struct dt_comparison *comparison);

#endif
