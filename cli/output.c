#include "cli/output.h"

#include "core/draft.h"
#include "core/file.h"
#include "core/words.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const char *path) {
    return path == NULL || strcmp(path, "-") == 0;
}

/* /dev/stdout may lead to a file, but stands for a stream. */
static bool is_stream(const char *path) {
    struct stat file;
    return dt_starts_with(path, "/dev/std") || dt_starts_with(path, "/dev/fd/") ||
           dt_starts_with(path, "/proc/") || (stat(path, &file) == 0 && !S_ISREG(file.st_mode));
}

static bool fail_with_errno(struct dt_call *call, const char *path) {
    return DT_FAIL(&call->error, "%s: %s", path, strerror(errno));
}

static bool can_write_in_folder_of(struct dt_call *call, const char *path) {
    const char *folder = dirname(dt_arena_printf(&call->arena, "%s", path));
    return access(dt_arena_printf(&call->arena, "%s/.", folder), W_OK) == 0;
}

static bool check_not_needed(struct dt_call *call, const char *path) {
    const char *const read[] = {DT_GIVEN(call, BASELINE), DT_GIVEN(call, SCOPE),
                                DT_GIVEN(call, ANSWERS), DT_GIVEN(call, INPUT)};
    if (dt_is_same_file(path, dt_store_path(call)) || strcmp(path, dt_store_path(call)) == 0)
        return DT_FAIL(&call->error, "%s: is the store, which would be lost", path);
    bool is_read = false;
    for (size_t i = 0; i < DT_COUNT(read); i++)
        is_read |= read[i] != NULL && dt_is_same_file(path, read[i]);
    for (size_t i = 0; i < call->arguments.operand_count; i++)
        is_read |= dt_is_same_file(path, call->arguments.operands[i]);
    return !is_read || is_stream(path) ||
           DT_FAIL(&call->error, "%s: is an input too, which would be lost", path);
}

static bool check_output(struct dt_call *call, const char *path) {
    if (is_standard_output(path)) return true;
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    if (exists ? S_ISDIR(file.st_mode) : path[strlen(path) - 1] == '/')
        return DT_FAIL(&call->error, "%s: %s", path, strerror(EISDIR));
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !can_write_in_folder_of(call, path))
        return fail_with_errno(call, path);
    return check_not_needed(call, path);
}

/* With the report's name forgotten, --junit takes the first input for it. */
static bool check_is_report(struct dt_call *call, const char *path) {
    FILE *file = is_standard_output(path) || is_stream(path) ? NULL : fopen(path, "re");
    if (file == NULL) return true;
    char start[64] = "";
    const size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    const char *text = start + dt_mark_length(start, length);
    text += strspn(text, " \t\r\n");
    const char *ending = strrchr(path, '.');
    return text == start + length || *text == '<' || (ending && strcmp(ending, ".xml") == 0) ||
           DT_FAIL(&call->error,
                   "--junit: %s is no XML report, and would be lost; is the report's name missing?",
                   path);
}

bool dt_check_outputs(struct dt_call *call) {
    return check_output(call, DT_GIVEN(call, OUTPUT)) &&
           check_output(call, DT_GIVEN(call, JUNIT)) &&
           check_is_report(call, DT_GIVEN(call, JUNIT));
}

/* Closes the file, which may be NULL. */
static bool fill(FILE *file, const char *text, size_t bytes) {
    if (file == NULL) return false;
    const bool is_written = fwrite(text, 1, bytes, file) == bytes;
    return fclose(file) == 0 && is_written;
}

/* That of the file which it replaces, or else of any new one. */
static mode_t mode_for(const char *path) {
    const mode_t mask = umask(0);
    umask(mask);
    struct stat file;
    return stat(path, &file) == 0 ? file.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
}

static bool replace(struct dt_call *call, const char *path, const char *text, size_t bytes) {
    char *draft = dt_arena_printf(&call->arena, "%s/.difftest-XXXXXX",
                                  dirname(dt_arena_printf(&call->arena, "%s", path)));
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) return false;
    fchmod(descriptor, mode_for(path));
    if (fill(fdopen(descriptor, "w"), text, bytes) && rename(draft, path) == 0) return true;
    const int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static bool write_file(struct dt_call *call, const char *path, const char *text, size_t bytes) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size must fail the write, not end us */
    char resolved[PATH_MAX];
    const char *real = realpath(path, resolved) != NULL ? resolved : path; /* a link stays one */
    const bool ok = is_stream(path) || !can_write_in_folder_of(call, real)
                        ? fill(fopen(path, "we"), text, bytes)
                        : replace(call, real, text, bytes);
    return ok || fail_with_errno(call, path);
}

bool dt_write_output(struct dt_call *call, const char *path, dt_writer *write) {
    if (is_standard_output(path)) return write(call, stdout);
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    const bool is_made = write(call, out);
    const char *text = dt_draft_close(&draft, &call->arena);
    /* The store may have been made since the first check. */
    return is_made && check_not_needed(call, path) && write_file(call, path, text, draft.bytes);
}

static bool put_junit(struct dt_call *call, FILE *out) {
    dt_junit_write(&call->junit, out);
    return true;
}

bool dt_write_junit(struct dt_call *call) {
    return !DT_GIVEN(call, JUNIT) || dt_write_output(call, DT_GIVEN(call, JUNIT), put_junit);
}
