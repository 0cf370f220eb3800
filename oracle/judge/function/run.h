/* One input, run on a source and then on its program, which must refine it. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_RUN_H
#define DT_ORACLE_JUDGE_FUNCTION_RUN_H

#include "oracle/judge/function/assumptions.h"
#include "oracle/judge/function/boundary.h"
#include "oracle/judge/function/draw.h"

/* What all the runs of a case share. */
struct dt_pairing {
    const struct dt_ir_op *source, *program; /* the two functions */
    struct dt_words unregistered;
    struct dt_landmarks landmarks;
    struct dt_assumptions assumptions;
};

/* A call to a function with no body, or an unregistered operation, as the source made it. */
struct dt_effect {
    const char *name;
    struct dt_data operands, results;
    struct dt_datum *written; /* what it left in each operand that is a memref; or NULL */
    uint32_t group;           /* the same for all in one parallel loop; 0 outside any */
    bool is_matched;
};

/* Where a program is not what its source allows. */
struct dt_difference {
    enum dt_refinement kind;          /* DT_REFINES or less if there is none */
    const char *what;                 /* "result 0", "%arg1", "operand 0 of @use" */
    const char *how;                  /* "[1] must be 3 but is 4" */
    struct dt_datum expected, actual; /* their `type` is NULL if it is not in a value */
    bool is_effect, is_outside;
};

struct dt_paired_run {
    /* Set by the caller. */
    const struct dt_pairing *pairing;
    struct dt_data input;
    uint64_t round; /* chooses what effects give, and the bits of what is unspecified */
    struct dt_arena *arena;

    struct dt_world worlds[2]; /* the source's and the program's */
    struct dt_thread thread;
    struct dt_lodging *lodgings[2]; /* of each argument */
    int64_t operations;             /* of the source */
    struct dt_data results;
    DT_LIST(struct dt_effect) effects;
    size_t next_effect;
    struct dt_difference difference;
    bool has_compared;
};

/* Each returns how its side ended. The program is run only if the source returned. */
enum dt_end dt_try_source(struct dt_paired_run *run, int64_t steps);
enum dt_end dt_try_program(struct dt_paired_run *run, int64_t steps);

/* For effects.c. Compares two data, and keeps the first difference. True if there is none. */
DT_PRINTF(4)
bool dt_refines(struct dt_paired_run *run, const struct dt_datum *expected,
                const struct dt_datum *actual, const char *what_format, ...);

/* The `effect` of both worlds; and what follows the program's return. */
bool dt_run_effect(struct dt_thread *thread, const struct dt_ir_op *op, const char *name);
void dt_end_effects(struct dt_paired_run *run);

#endif
