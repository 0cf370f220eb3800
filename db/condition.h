/* What a bug needs of a case, in words: "rank >= 3 and waves is set and tile_dim0 differs".
 * docs/continuous.md lists the terms. The keys are those of the family's table of fields. */
#ifndef DT_DB_CONDITION_H
#define DT_DB_CONDITION_H

#include "core/family.h"
#include "core/words.h"

#define DT_NOTHING_ELSE "nothing else"

enum { DT_MAX_CONDITION_BYTES = 4096, DT_MAX_SUMMANDS = 3 };

/* A number, or the numbers that a case has under a key. */
struct dt_operand {
    enum { DT_OPERAND_NUMBER, DT_OPERAND_RANK, DT_OPERAND_BITS, DT_OPERAND_KEY } kind;
    int64_t number;
    const struct dt_field *field;
    size_t holder_offset; /* of the record that has the field, in the case */
    size_t column;        /* of a list of pairs */
    int64_t entry;        /* from the end if it is negative; DT_NONE for any */
};

struct dt_sum {
    size_t count;
    struct dt_operand at[DT_MAX_SUMMANDS];
};

enum dt_order { DT_LESS = 1, DT_EQUAL = 2, DT_GREATER = 4 };

struct dt_term {
    enum { DT_TERM_COMPARES, DT_TERM_IS, DT_TERM_DIFFERS, DT_TERM_SAYS } kind;
    struct dt_sum left, right; /* IS has its key on the left */
    unsigned orders;           /* of enum dt_order: those that meet it */
    const char *word;          /* what it is, the field that differs, or what is said */
};

struct dt_condition {
    DT_LIST(struct dt_term) terms;
    bool needs_nothing_else;
};

bool dt_condition_read(const struct dt_family *family, const char *text,
                       struct dt_condition *condition, struct dt_arena *arena,
                       struct dt_error *error);

/* What a condition is held against. */
struct dt_evidence {
    const struct dt_case *any;
    const char *said;          /* by a target that died or refused, less numbers; else "" */
    bool is_compared;          /* the engine has a program for the case, as the target has */
    struct dt_words differing; /* the fields in which the two differ */
};

bool dt_term_holds(const struct dt_term *term, const struct dt_evidence *evidence);

/* Whether all its terms hold. One case cannot show that nothing else is needed. */
bool dt_condition_holds(const struct dt_condition *condition, const struct dt_evidence *evidence);

/* Whether the term is one of the condition's, or follows from one. */
bool dt_condition_implies(const struct dt_condition *condition, const struct dt_term *term);

#endif
