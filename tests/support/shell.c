#include "tests/support/shell.h"

#include "core/json.h"
#include "lowering/process.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_SECONDS = 500, OPEN_FOLDERS = 16 };

#define TRITON_PYTHON DT_SOURCE_FOLDER "/build/venv/bin/python"

static char folder[] = P_tmpdir "/difftest-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *state, int kind, struct FTW *place) {
    (void)state;
    (void)kind;
    return place->level > 0 ? remove(path) : 0;
}

static int empty_folder(void) {
    return nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void remove_folder(void) {
    empty_folder();
    rmdir(folder);
}

static void enter_folder(void) {
    static bool entered;
    if (entered) return;
    entered = true;
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    atexit(remove_folder);
    setenv("PATH", dt_arena_printf(test_arena(), "%s:%s", DT_BUILD_FOLDER, getenv("PATH")), 1);
    setenv("SOURCE", DT_SOURCE_FOLDER, 1);
    setenv("BUILD", DT_BUILD_FOLDER, 1);
    setenv("TRITON_PYTHON", TRITON_PYTHON, 1);
    /* By default a sanitizer exits with 1, which a test would take for a finding. */
    setenv("ASAN_OPTIONS", "exitcode=99", 1);
    setenv("UBSAN_OPTIONS", "exitcode=99", 1);
}

int test_fresh_folder(void **state) {
    (void)state;
    enter_folder();
    return empty_folder();
}

static struct test_result run(const char *command) {
    enter_folder();
    const char *const arguments[] = {"/bin/sh", "-c", command, NULL};
    struct dt_captured captured = {0};
    struct dt_error error;
    if (!dt_process_run(arguments, "", 0, COMMAND_SECONDS, test_arena(), &captured, &error))
        fail_msg("%s", error.text);
    if (captured.ending != DT_EXITED) fail_msg("did not exit: %s\n%s", command, captured.errors);
    return (struct test_result){WEXITSTATUS(captured.status), captured.output, captured.errors};
}

struct test_result test_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = dt_arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);
    return run(command);
}

const char *test_expect(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = dt_arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);
    const struct test_result result = run(command);
    if (result.status != status) {
        fprintf(stderr, "$ %s\n%.6000s%.6000s", command, result.output, result.errors);
        fail_msg("exit status %d, not %d", result.status, status);
    }
    return result.output;
}

void test_write(const char *name, const char *text) {
    enter_folder();
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

json_t *test_json_lines(const char *text) {
    json_t *lines = json_array();
    *DT_NEW(test_arena(), json_t *, 1) = lines; /* keeps it reachable, so it is no leak */
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        struct dt_error error;
        json_t *line = dt_json_parse(text, length, &error);
        if (line == NULL) fail_msg("%s\nin %.*s", error.text, (int)length, text);
        json_array_append_new(lines, line);
        text += length + (text[length] == '\n');
    }
    return lines;
}

json_t *test_last_json(const char *text) {
    const json_t *lines = test_json_lines(text);
    assert_true(json_array_size(lines) > 0);
    return json_array_get(lines, json_array_size(lines) - 1);
}

const char *test_text(const json_t *object, const char *key) {
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

json_int_t test_number(const json_t *object, const char *key) {
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

void test_need(const char *command) {
    if (test_shell("%s", command).status == 0) return;
    if (getenv("CI") != NULL) fail_msg("CI must be able to run: %s", command);
    print_message("cannot run: %s\n", command);
    skip();
}

const char *test_triton_python(void) {
    test_need("test -x \"$TRITON_PYTHON\"");
    return TRITON_PYTHON;
}
