#include "core/case_file.h"

#include "core/file.h"
#include "core/json.h"
#include "core/limits.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, PATIENCE_MILLISECONDS = 300, NUL_BYTE = -1, ENDLESS = -2 };

static void read_more(struct dt_case_file *file) {
    if (file->start > 0)
        memmove(file->bytes, file->bytes + file->start, file->count -= file->start);
    file->start = 0;
    if (file->capacity - file->count < READ_BYTES) {
        file->capacity = 2 * file->capacity + READ_BYTES;
        file->bytes = dt_allocated(realloc(file->bytes, file->capacity));
    }
    char *fresh = file->bytes + file->count;
    const ssize_t got = read(file->descriptor, fresh, READ_BYTES);
    if (got < 0) file->failure = errno;
    if (got > 0 && memchr(fresh, '\0', (size_t)got) != NULL) file->failure = NUL_BYTE;
    file->has_ended = got <= 0 || file->failure != 0;
    if (!file->has_ended) file->count += (size_t)got;
}

/* The byte that many past the start, or EOF. */
static int peek(struct dt_case_file *file, size_t ahead) {
    while (file->start + ahead >= file->count) {
        if (file->has_ended) return EOF;
        read_more(file);
    }
    return (unsigned char)file->bytes[file->start + ahead];
}

static void pass(struct dt_case_file *file, size_t bytes) {
    file->skipped_bytes += bytes;
    if (file->skipped_bytes > DT_MAX_SKIPPED_BYTES) {
        file->failure = ENDLESS;
        file->has_ended = true;
        file->start = file->count;
        return;
    }
    for (; bytes > 0; bytes--) {
        const bool is_newline = file->bytes[file->start++] == '\n';
        file->lines_passed += is_newline;
        file->column = is_newline ? 0 : file->column + 1;
    }
}

/* Returns the last byte passed, or EOF if there was none. */
static int pass_rest_of_line(struct dt_case_file *file) {
    int last = EOF;
    for (; peek(file, 0) != EOF && peek(file, 0) != '\n'; pass(file, 1))
        last = peek(file, 0);
    return last;
}

static bool is_blank(int byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static size_t past_blanks(struct dt_case_file *file, size_t ahead) {
    while (ahead < DT_MAX_CASE_BYTES && is_blank(peek(file, ahead)))
        ahead++;
    return ahead;
}

/* Passes all that may stand between objects. A mark may follow another file, joined by `cat`. */
static void pass_separators(struct dt_case_file *file) {
    for (int byte = peek(file, 0); byte != EOF; byte = peek(file, 0)) {
        if (byte == 0xef && peek(file, 2) != EOF && dt_mark_length(file->bytes + file->start, 3)) {
            file->start += 3;
            continue;
        }
        if (byte == (file->in_array ? ']' : '['))
            file->in_array = !file->in_array;
        else if (!is_blank(byte) && byte != '\n' && byte != ',')
            return;
        pass(file, 1);
    }
}

static bool more_is_coming(const struct dt_case_file *file, size_t ahead) {
    struct pollfd input = {file->descriptor, POLLIN, 0};
    return !file->is_dialogue || file->start + ahead < file->count ||
           poll(&input, 1, PATIENCE_MILLISECONDS) != 0;
}

/* The length of the object at the start, or of as much of it as can be told apart. */
static size_t measure_object(struct dt_case_file *file, bool is_pretty, bool *is_closed) {
    size_t length = 0, depth = 0;
    bool in_string = false, is_escaped = false;
    *is_closed = false;
    while (length <= DT_MAX_CASE_BYTES && depth <= DT_MAX_NESTING) {
        const int byte = peek(file, length);
        if (byte == EOF) break;
        if (byte == '\n' && (in_string || (!is_pretty && !more_is_coming(file, length + 1)))) break;
        length++;
        if (byte == '"' && !is_escaped) in_string = !in_string;
        is_escaped = in_string && !is_escaped && byte == '\\';
        if (in_string) continue;
        if (byte == '{' || byte == '[') depth++;
        *is_closed = (byte == '}' || byte == ']') && --depth == 0;
        if (*is_closed) break;
    }
    if (depth > DT_MAX_NESTING && !memchr(file->bytes + file->start, '\n', length)) return SIZE_MAX;
    return length;
}

/* The length of the object's lines before one that starts another object, no further in. */
static size_t before_next_object(struct dt_case_file *file, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if (peek(file, at) != '\n') continue;
        const size_t first = past_blanks(file, at + 1);
        if (first < length && peek(file, first) == '{' && first - at - 1 <= file->column) return at;
    }
    return length;
}

static void pass_to_next_object(struct dt_case_file *file, size_t indent) {
    for (pass_rest_of_line(file); peek(file, 0) != EOF; pass_rest_of_line(file)) {
        pass(file, 1);
        const size_t first = past_blanks(file, 0);
        if (peek(file, first) == '{' && first <= indent) return;
    }
    file->in_array = false;
}

static json_t *cut_object(struct dt_case_file *file, struct dt_error *error) {
    const bool is_pretty = peek(file, past_blanks(file, 1)) == '\n';
    bool is_closed = false;
    size_t length = measure_object(file, is_pretty, &is_closed);
    json_t *json = is_closed ? dt_json_parse(file->bytes + file->start, length, error) : NULL;
    if (json != NULL) {
        pass(file, length);
        return json;
    }
    if (length == SIZE_MAX) {
        dt_error_set(error, "JSON nests past the limit of %d levels", DT_MAX_NESTING);
        pass_rest_of_line(file);
        return NULL;
    }
    const size_t whole = length, indent = file->column;
    length = before_next_object(file, length);
    if (length > DT_MAX_CASE_BYTES)
        dt_error_set(error, "the case is past the limit of %d bytes", DT_MAX_CASE_BYTES);
    else if (!is_closed || length < whole)
        json_decref(dt_json_parse(file->bytes + file->start, length, error));
    pass(file, length);
    if (is_pretty && !is_closed)
        pass_to_next_object(file, indent);
    else if (!is_closed || !file->in_array)
        pass_rest_of_line(file);
    return NULL;
}

static enum dt_cut finish(struct dt_case_file *file, struct dt_error *error) {
    if (file->failure == ENDLESS)
        dt_error_set(error, "no case starts within the limit of %d bytes; the rest is not read",
                     DT_MAX_SKIPPED_BYTES);
    else if (file->failure != 0)
        dt_error_set(error, "%s",
                     file->failure == NUL_BYTE ? DT_NOT_TEXT : strerror(file->failure));
    else if (file->in_array)
        dt_error_set(error, "broken JSON: the array of cases has no closing ]");
    else
        return DT_CUT_END;
    file->failure = 0;
    file->in_array = false;
    return DT_CUT_BROKEN;
}

enum dt_cut dt_case_file_next(struct dt_case_file *file, json_t **json, size_t *line,
                              struct dt_error *error) {
    const bool was_in_array = file->in_array;
    file->skipped_bytes = 0;
    pass_separators(file);
    *line = file->lines_passed + 1;
    if (peek(file, 0) == EOF) return finish(file, error);
    if (peek(file, 0) != '{') {
        dt_error_set(error, "broken JSON at column %zu: a case is an object, and starts with {",
                     file->column + 1);
        file->in_array = pass_rest_of_line(file) != ']' && was_in_array;
        return DT_CUT_BROKEN;
    }
    *json = cut_object(file, error);
    return *json != NULL ? DT_CUT_OBJECT : DT_CUT_BROKEN;
}

void dt_case_file_free(struct dt_case_file *file) {
    free(file->bytes);
}
