#include "lowering/exec/python.h"

#include "core/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_GRACE_SECONDS 0.3
#define IMPORT_SECONDS 120.0

/* `python -c` would import from the current folder, which may be anyone's. */
static const char bootstrap[] = "import sys; sys.path[:] = filter(None, sys.path); "
                                "exec(compile(sys.argv.pop(1), 'driver.py', 'exec'))";

static const char *last_line(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    const char *newline = strrchr(text, '\n');
    return newline != NULL ? newline + 1 : text;
}

static bool read_version(struct dt_python_target *target, const char *version) {
    char *end = NULL;
    target->head.version = version;
    target->major = strtol(version, &end, 10);
    if (end == version || *end != '.') return false;
    target->minor = strtol(end + 1, NULL, 10);
    target->head.name = dt_arena_printf(&target->head.arena, "%s-%ld.%ld", target->compiler->name,
                                        target->major, target->minor);
    return true;
}

static bool probe(struct dt_python_target *target, struct dt_error *error) {
    const struct dt_python_compiler *compiler = target->compiler;
    struct dt_arena *arena = &target->head.arena;
    const char *const command[] = {target->python,   "-c",        bootstrap,
                                   compiler->driver, "--version", NULL};
    struct dt_captured run;
    const char *why = NULL;
    if (!dt_process_run(command, "", 0, IMPORT_SECONDS, arena, &run, error))
        why = dt_arena_printf(arena, "%s", error->text);
    else if (run.status != 0)
        why = run.errors[0] != '\0' ? last_line(run.errors) : dt_describe_status(run.status, arena);
    else if (!read_version(target, last_line(run.output)))
        why = "it printed no version";
    return why == NULL ||
           DT_FAIL(error,
                   "%.200s cannot import %s (%.300s); install it with `python3 -m venv venv && "
                   "venv/bin/pip install %s`, and give --target %s:venv/bin/python",
                   target->python, compiler->name, why, compiler->package, compiler->name);
}

static void restart(struct dt_target *target) {
    dt_dialogue_end(&((struct dt_python_target *)target)->dialogue, EXIT_GRACE_SECONDS);
}

enum dt_opening dt_python_open(const struct dt_python_compiler *compiler,
                               const struct dt_target_options *options, size_t bytes,
                               struct dt_target **target, struct dt_error *error) {
    const char *name = compiler->name, *rest = options->spec + strlen(name);
    if (rest[0] == '-' && strspn(rest + 1, "0123456789.") != strlen(rest + 1)) {
        dt_error_set(error, "unknown target \"%.64s\"; it is %s, %s-MAJOR.MINOR or %s:PYTHON",
                     options->spec, name, name, name);
        return DT_NO_SUCH_TARGET;
    }
    struct dt_python_target *python = dt_target_new(options, bytes);
    python->compiler = compiler;
    python->python = rest[0] == ':' ? rest + 1 : "python3";
    python->head.restart = python->head.close = restart;
    if (!probe(python, error) ||
        (rest[0] == '-' && strcmp(options->spec, python->head.name) != 0 &&
         !DT_FAIL(error, "python3 imports %s, not %s; name a Python with --target %s:PYTHON",
                  python->head.name, options->spec, name))) {
        dt_target_close(&python->head);
        return DT_TARGET_CANNOT_RUN;
    }
    *target = &python->head;
    return DT_OPENED;
}

/* Ends the driver, and says why it gave no line. */
static struct dt_answer give_up(struct dt_python_target *target, enum dt_reply reply,
                                double seconds, struct dt_arena *arena) {
    const char *errors = dt_dialogue_errors(&target->dialogue, arena);
    const bool has_ended = reply == DT_REPLY_ENDED;
    const int status = dt_dialogue_end(&target->dialogue, has_ended ? EXIT_GRACE_SECONDS : 0);
    if (reply == DT_REPLY_FLOOD) return dt_unsupported("a program past the limits of an answer");
    if (!has_ended) return dt_timed_out(dt_arena_printf(arena, "no answer within %g s", seconds));
    return dt_crashed("died", dt_arena_printf(arena, "%s %s before it answered%s%s", target->python,
                                              dt_describe_status(status, arena),
                                              errors[0] != '\0' ? "; it said: " : "", errors));
}

bool dt_python_ask(struct dt_python_target *target, json_t *request, double seconds,
                   const struct dt_family *family, struct dt_answer *answer, struct dt_arena *arena,
                   struct dt_error *error) {
    struct dt_dialogue *dialogue = &target->dialogue;
    const char *const command[] = {target->python, "-c", bootstrap, target->compiler->driver, NULL};
    const char *text = dt_arena_printf(arena, "%s\n", dt_json_in_arena(request, arena));
    if (dialogue->child.pid == 0 && !dt_child_start(&dialogue->child, command, error)) return false;
    dialogue->unsent = text;
    dialogue->unsent_bytes = strlen(text);
    const char *line = NULL;
    size_t length = 0;
    const enum dt_reply reply = dt_dialogue_await(dialogue, seconds, &line, &length);
    if (reply != DT_REPLY_LINE) {
        *answer = give_up(target, reply, seconds, arena);
        return true;
    }
    *answer = dt_answer_parse(family, line, length, arena);
    if (answer->kind != DT_ANSWER_CRASHED) return true;
    if (strcmp(answer->cause, "nonsense") == 0)
        restart(&target->head);
    else
        answer->cause = "died"; /* the driver outlives its compiler, and reports for it */
    return true;
}
