#include "lowering/exec/dialogue.h"

#include "core/clock.h"
#include "core/file.h"
#include "core/limits.h"

#include <ctype.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* A stack dump may follow the message by far, so much is kept, and its two ends are quoted. */
enum { KEPT_ERROR_BYTES = 256 << 10, QUOTED_START_BYTES = 2000, QUOTED_END_BYTES = 1000 };
#define MIN_START_SECONDS 10.0
#define START_TIMEOUTS 10.0 /* a start may take this many times the limit for a case */

double dt_start_seconds(double answer_seconds) {
    return DT_MAX(MIN_START_SECONDS, START_TIMEOUTS * answer_seconds);
}

bool dt_dialogue_start(struct dt_dialogue *dialogue, const char *command, struct dt_error *error) {
    return dt_child_start(&dialogue->child, (const char *const[]){"/bin/sh", "-c", command, NULL},
                          error);
}

static bool drain_errors(struct dt_dialogue *dialogue) {
    struct dt_inbox *errors = &dialogue->errors;
    const bool is_open = dt_inbox_fill(errors, dialogue->child.errors);
    if (errors->count > (size_t)2 * KEPT_ERROR_BYTES) {
        memmove(errors->bytes, errors->bytes + errors->count - KEPT_ERROR_BYTES, KEPT_ERROR_BYTES);
        errors->count = KEPT_ERROR_BYTES;
    }
    return is_open;
}

/* Drops what has been used, and blank lines, and gives the number of bytes left. */
static size_t tidy_output(struct dt_dialogue *dialogue) {
    struct dt_inbox *output = &dialogue->output;
    size_t *used = &dialogue->used_bytes;
    while (*used < output->count && isspace((unsigned char)output->bytes[*used]))
        ++*used;
    if (*used > output->count / 2) {
        memmove(output->bytes, output->bytes + *used, output->count -= *used);
        *used = 0;
    }
    return output->count - *used;
}

static bool take_line(struct dt_dialogue *dialogue, bool is_last, const char **line,
                      size_t *length) {
    const size_t left = tidy_output(dialogue);
    if (left == 0) return false;
    const char *start = dialogue->output.bytes + dialogue->used_bytes;
    const char *end = memchr(start, '\n', left);
    if (end == NULL && !is_last) return false;
    const size_t whole = end != NULL ? (size_t)(end - start) : left;
    dialogue->used_bytes += whole;
    *line = start + dt_mark_length(start, whole);
    *length = whole - dt_mark_length(start, whole);
    dialogue->errors.count = 0; /* what it said so far was about a case that it has answered */
    return dialogue->is_warm = true;
}

/* A child is starting up until it reads any of its input. */
static bool is_starting(const struct dt_dialogue *dialogue) {
    return !dialogue->is_warm && !dt_child_has_read(&dialogue->child);
}

static void send_some(struct dt_dialogue *dialogue) {
    if (dialogue->unsent_bytes == 0) return;
    const size_t sent = dt_child_feed(&dialogue->child, dialogue->unsent, dialogue->unsent_bytes);
    dialogue->unsent += sent;
    dialogue->unsent_bytes -= sent;
}

enum dt_reply dt_dialogue_await(struct dt_dialogue *dialogue, double seconds, const char **line,
                                size_t *length) {
    struct dt_child *child = &dialogue->child;
    struct pollfd streams[] = {
        {child->output, POLLIN, 0}, {child->errors, POLLIN, 0}, {child->input, POLLOUT, 0}};
    double deadline = dt_now_seconds() + seconds;
    const double last_start = dt_now_seconds() + dt_start_seconds(seconds);
    bool has_ended = false;
    while (!take_line(dialogue, has_ended, line, length)) {
        if (has_ended) return DT_REPLY_ENDED;
        if (tidy_output(dialogue) > DT_MAX_ANSWER_BYTES) return DT_REPLY_FLOOD;
        send_some(dialogue);
        const double now = dt_now_seconds();
        if (is_starting(dialogue)) deadline = DT_MIN(now + seconds, last_start);
        if (now > deadline || dt_stop_requested())
            return is_starting(dialogue) ? DT_REPLY_NEVER_READ : DT_REPLY_LATE;
        streams[2].fd = dialogue->unsent_bytes > 0 ? child->input : -1;
        const bool is_quiet = poll(streams, DT_COUNT(streams), DT_POLL_MILLISECONDS) <= 0;
        if (!is_quiet && streams[1].revents && !drain_errors(dialogue)) streams[1].fd = -1;
        /* Something that it started may hold the pipe open after it has gone. */
        has_ended = is_quiet && dt_child_has_ended(child);
        if (has_ended || (!is_quiet && streams[0].revents))
            has_ended |= !dt_inbox_fill(&dialogue->output, child->output);
    }
    return DT_REPLY_LINE;
}

bool dt_dialogue_leaves_unread(const struct dt_dialogue *dialogue, double seconds) {
    const struct dt_child *child = &dialogue->child;
    const double deadline = dt_now_seconds() + seconds;
    while (!dt_child_has_read(child) && !dt_child_has_ended(child) && dt_now_seconds() < deadline)
        poll(NULL, 0, 1);
    return dt_child_has_ended(child) && !dt_child_has_read(child);
}

bool dt_dialogue_has_more(struct dt_dialogue *dialogue) {
    dt_inbox_fill(&dialogue->output, dialogue->child.output);
    return tidy_output(dialogue) > 0;
}

const char *dt_dialogue_errors(struct dt_dialogue *dialogue, struct dt_arena *arena) {
    drain_errors(dialogue);
    size_t count = dialogue->errors.count;
    while (count > 0 && isspace((unsigned char)dialogue->errors.bytes[count - 1]))
        count--;
    const char *text = dt_arena_text(arena, dialogue->errors.bytes, count);
    if (count <= QUOTED_START_BYTES + QUOTED_END_BYTES) return text;
    return dt_arena_printf(arena, "%.*s\n...\n%s", QUOTED_START_BYTES, text,
                           text + count - QUOTED_END_BYTES);
}

int dt_dialogue_end(struct dt_dialogue *dialogue, double grace_seconds) {
    const int status = dialogue->child.pid != 0 ? dt_child_end(&dialogue->child, grace_seconds) : 0;
    free(dialogue->output.bytes);
    free(dialogue->errors.bytes);
    *dialogue = (struct dt_dialogue){0};
    return status;
}
