#include "lowering/exec/exec.h"

#include "core/case.h"
#include "core/clock.h"
#include "core/draft.h"
#include "core/json.h"
#include "lowering/exec/dialogue.h"
#include "lowering/exec/reader.h"

#include <string.h>
#include <sys/wait.h>

#define EXIT_GRACE_SECONDS 0.3
enum { KERNELS_AT_ONCE = 256, QUOTED_BYTES = 120, SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127 };

struct exec_target {
    struct dt_target head;
    const char *command;
    struct dt_dialogue dialogue;
    struct dt_answer_reader reader;
    bool has_ever_read, has_ever_answered;
};

/* Some cases, where their answers go, and where texts live. */
struct request {
    const struct dt_case *const *cases;
    struct dt_answer *answers;
    size_t count;
    struct dt_arena *arena;
};

static struct request part_of(struct request request, size_t first, size_t count) {
    return (struct request){request.cases + first, request.answers + first, count, request.arena};
}

static void queue_cases(struct exec_target *exec, struct request request) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t i = 0; i < request.count; i++)
        dt_json_print(out, dt_case_write(request.cases[i]));
    if (exec->head.options.batch > 0) fputc('\n', out);
    exec->dialogue.unsent = dt_draft_close(&draft, request.arena);
    exec->dialogue.unsent_bytes = draft.bytes;
}

/* What came of one request. */
struct exchange {
    size_t answered;
    struct dt_answer failure; /* if not all were; the child has then been ended */
    int status;
    bool has_left; /* it ended by itself */
};

/* Ends the child, and says why there is no line. `seconds` is how long we waited for one. */
static void give_up(struct exec_target *exec, enum dt_reply reply, double seconds,
                    struct exchange *exchange, struct dt_arena *arena) {
    const char *errors = dt_dialogue_errors(&exec->dialogue, arena);
    const char *said = errors[0] != '\0' ? dt_arena_printf(arena, "; it said: %s", errors) : "";
    exec->has_ever_read |= dt_child_has_read(&exec->dialogue.child);
    exchange->has_left = reply == DT_REPLY_ENDED;
    exchange->status =
        dt_dialogue_end(&exec->dialogue, exchange->has_left ? EXIT_GRACE_SECONDS : 0);
    if (reply == DT_REPLY_ENDED)
        exchange->failure =
            dt_crashed("died", dt_arena_printf(arena, "the program %s before it answered%s",
                                               dt_describe_status(exchange->status, arena), said));
    if (reply == DT_REPLY_NEVER_READ)
        exchange->failure = dt_timed_out(
            dt_arena_printf(arena, "the program read no input within %g s of its start%s",
                            dt_start_seconds(seconds), said));
    if (reply == DT_REPLY_LATE)
        exchange->failure = dt_timed_out(dt_arena_printf(
            arena, "no answer within %g s (is each line flushed?)%s", seconds, said));
    if (reply == DT_REPLY_FLOOD)
        exchange->failure =
            dt_crashed("flood", dt_arena_printf(arena, "an answer passed the limit of %d bytes",
                                                DT_MAX_ANSWER_BYTES));
}

static bool is_nonsense(const struct dt_answer *answer) {
    return answer->kind == DT_ANSWER_CRASHED && strcmp(answer->cause, "nonsense") == 0;
}

static struct exchange exchange_lines(struct exec_target *exec, struct request request) {
    struct exchange exchange = {0};
    queue_cases(exec, request);
    for (; exchange.answered < request.count; exchange.answered++) {
        const char *line = NULL;
        size_t length = 0;
        /* It may work through a whole batch before its first answer. */
        const size_t cases = exchange.answered == 0 ? request.count : 1;
        const double seconds = exec->head.options.timeout_seconds * (double)cases;
        const enum dt_reply reply = dt_dialogue_await(&exec->dialogue, seconds, &line, &length);
        if (reply != DT_REPLY_LINE) {
            give_up(exec, reply, seconds, &exchange, request.arena);
            return exchange;
        }
        struct dt_answer *answer = &request.answers[exchange.answered];
        *answer =
            dt_answer_parse(request.cases[exchange.answered]->family, line, length, request.arena);
        if (is_nonsense(answer)) {
            exchange.failure = dt_crashed(
                "nonsense", dt_arena_printf(request.arena, "%s; it wrote: %.*s", answer->text,
                                            (int)DT_MIN(length, QUOTED_BYTES), line));
            /* It may be the usage text of a program that has no wish to read. */
            exchange.has_left = !exec->has_ever_read &&
                                dt_dialogue_leaves_unread(&exec->dialogue, EXIT_GRACE_SECONDS);
            exec->has_ever_read |= dt_child_has_read(&exec->dialogue.child);
            dt_dialogue_end(&exec->dialogue, 0);
            return exchange;
        }
        exec->has_ever_answered = exec->has_ever_read = true;
    }
    if (dt_dialogue_has_more(&exec->dialogue)) { /* then no answer can be matched to its case */
        exchange = (struct exchange){
            .failure =
                dt_crashed("nonsense", "the program wrote more lines than it was given cases")};
        dt_dialogue_end(&exec->dialogue, 0);
    }
    return exchange;
}

/* No case can be to blame if the program has never seen one, or if a shell cannot find it. */
static bool cannot_run(const struct exec_target *exec, const struct exchange *exchange) {
    const int code = WIFEXITED(exchange->status) ? WEXITSTATUS(exchange->status) : 0;
    if (exec->has_ever_answered || !exchange->has_left) return false;
    return !exec->has_ever_read || code == SHELL_CANNOT_RUN || code == SHELL_NOT_FOUND;
}

/* A failure belongs to a case only once that case has been sent alone. */
static bool ask(struct exec_target *exec, struct request request, struct dt_error *error) {
    if (request.count == 0 || dt_stop_requested()) return true;
    if (exec->dialogue.child.pid != 0 && dt_dialogue_has_more(&exec->dialogue))
        dt_dialogue_end(&exec->dialogue, 0);
    if (exec->dialogue.child.pid == 0 && !dt_dialogue_start(&exec->dialogue, exec->command, error))
        return false;
    const bool was_warm = exec->dialogue.is_warm;
    const struct exchange exchange = exchange_lines(exec, request);
    if (exchange.answered == request.count) return true;
    if (cannot_run(exec, &exchange))
        return DT_FAIL(error, "cannot run %.200s: %s", exec->command, exchange.failure.text);
    /* A program may answer one request and exit. */
    if (was_warm && exchange.answered == 0 && exchange.has_left && exchange.status == 0)
        return ask(exec, request, error);
    if (request.count == 1) {
        request.answers[0] = exchange.failure;
        return true;
    }
    const size_t first = exchange.answered, left = request.count - first;
    const size_t suspects = first > 0 ? 1 : left / 2;
    return ask(exec, part_of(request, first, suspects), error) &&
           ask(exec, part_of(request, first + suspects, left - suspects), error);
}

static bool is_sent(const struct dt_target *target, const struct dt_case *any) {
    return !any->family->usual_target || target->scope.of[any->family->id].included;
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct exec_target *exec = (struct exec_target *)target;
    const struct request all = {cases, answers, count, arena};
    const size_t step = DT_MAX(target->options.batch, (size_t)1);
    for (size_t first = 0, taken; first < count; first += DT_MAX(taken, 1U)) {
        for (taken = 0;
             taken < step && first + taken < count && is_sent(target, cases[first + taken]);)
            taken++;
        answers[first] =
            dt_unsupported("IR is sent only if --family or the scope names its family");
        if (!ask(exec, part_of(all, first, taken), error)) return false;
    }
    if (dt_stop_requested()) return true;
    /* Reading kernels starts an mlir-opt, which is worth sharing among many. */
    for (size_t i = 0; i < count; i++)
        if ((answers[i].kind == DT_ANSWER_KERNEL || cases[i]->family->id == DT_FAMILY_function) &&
            target->batch == 1)
            target->batch = KERNELS_AT_ONCE;
    return dt_read_answers(&exec->reader, cases, answers, count, arena, error);
}

static void restart(struct dt_target *target) {
    dt_dialogue_end(&((struct exec_target *)target)->dialogue, EXIT_GRACE_SECONDS);
}

static void close_exec(struct dt_target *target) {
    struct exec_target *exec = (struct exec_target *)target;
    restart(target);
    dt_answer_reader_close(&exec->reader);
}

enum dt_opening dt_exec_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error) {
    (void)error;
    struct exec_target *exec = dt_target_new(options, sizeof *exec);
    exec->command = options->spec + strlen("exec:");
    exec->head.name = "exec";
    exec->head.batch = DT_MAX(options->batch, (size_t)1);
    exec->head.lower = lower;
    exec->head.restart = restart;
    exec->head.close = close_exec;
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        exec->head.scope.of[id].included = id < DT_ENGINE_FAMILY_COUNT;
        exec->head.scope.of[id].is_on_request = id >= DT_ENGINE_FAMILY_COUNT;
    }
    *target = &exec->head;
    return DT_OPENED;
}
