/* What a target says to a case. */
#ifndef DT_CORE_ANSWER_H
#define DT_CORE_ANSWER_H

#include "core/family.h"

enum dt_answer_kind {
    DT_ANSWER_PROGRAM,
    DT_ANSWER_REFUSED,
    DT_ANSWER_UNSUPPORTED,
    DT_ANSWER_CRASHED,
    DT_ANSWER_TIMED_OUT,
    DT_ANSWER_KERNEL, /* MLIR in `text`; the oracle runs it, and makes a program of its loads */
};

/* How to call a function that a target wrote itself, in place of launching a workgroup. */
struct dt_kernel_call {
    const struct dt_case *any; /* that its arguments come from */
    /* NULL for one call, by one thread. Otherwise a wave calls it for each of these loads, and it
     * gives only their addresses. */
    const struct dt_gather_program *plan;
    int64_t *arguments; /* the integers of each lane of each of those calls */
    size_t lane_argument_count;
};

struct dt_answer {
    enum dt_answer_kind kind;
    const void *program; /* the family's program */
    const char *text;    /* why there is none. For `unsupported` it is the cause that is counted */
    const char *cause;   /* of a crash, with no number: "died", "nonsense", "verifier" and so on */
    /* The `kernel` case that a target wrote for a case of numbers, or NULL. The rest of the answer
     * is then to that kernel, and is judged against it. */
    const struct dt_case *restated;
    const struct dt_kernel_call *call; /* of a DT_ANSWER_KERNEL, or NULL */
};

static inline struct dt_answer dt_lowered(const void *program) {
    return (struct dt_answer){.kind = DT_ANSWER_PROGRAM, .program = program};
}

static inline struct dt_answer dt_refused(const char *why) {
    return (struct dt_answer){.kind = DT_ANSWER_REFUSED, .text = why};
}

static inline struct dt_answer dt_unsupported(const char *why) {
    return (struct dt_answer){.kind = DT_ANSWER_UNSUPPORTED, .text = why};
}

static inline struct dt_answer dt_crashed(const char *cause, const char *message) {
    return (struct dt_answer){.kind = DT_ANSWER_CRASHED, .text = message, .cause = cause};
}

static inline struct dt_answer dt_timed_out(const char *message) {
    return (struct dt_answer){.kind = DT_ANSWER_TIMED_OUT, .text = message};
}

/* Text that is no answer gives a crash whose cause is "nonsense". A program that is only too
 * large for us is unsupported. */
struct dt_answer dt_answer_parse(const struct dt_family *family, const char *text, size_t length,
                                 struct dt_arena *arena);
json_t *dt_answer_write(const struct dt_family *family, const struct dt_answer *answer);

#endif
