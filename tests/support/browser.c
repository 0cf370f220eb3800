#include "tests/support/browser.h"

#include "core/json.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMAND_FD = 3, REPLY_FD = 4, REPLY_SECONDS = 120, POLLS = 300, POLL_MICROSECONDS = 100000 };

/* Chromium does not start as root with its sandbox. */
static const char command[] =
    "HOME=$PWD exec chromium --headless --disable-gpu --disable-quic --no-first-run"
    " --disable-background-networking --disable-component-update --disable-sync"
    " --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --remote-debugging-pipe"
    " $([ $(id -u) != 0 ] || echo --no-sandbox) about:blank >chromium.log 2>&1";

static struct {
    pid_t process;
    FILE *replies;
    const char *session;
    json_int_t sent;
} browser;

static json_t *next_message(void) {
    char *text = NULL;
    size_t capacity = 0;
    const bool is_read = getdelim(&text, &capacity, '\0', browser.replies) > 0;
    const char *line = dt_arena_printf(test_arena(), "%s\n", is_read ? text : "");
    free(text);
    if (!is_read) fail_msg("Chromium does not answer:\n%s", test_shell("cat chromium.log").output);
    return test_last_json(line);
}

static void post(const char *method, json_t *parameters, const char *session) {
    const char *text =
        dt_json_in_arena(json_pack("{sI ss so ss*}", "id", ++browser.sent, "method", method,
                                   "params", parameters, "sessionId", session),
                         test_arena());
    send(fileno(browser.replies), text, strlen(text) + 1, MSG_NOSIGNAL);
}

/* An exception in the page's own script comes as an event, and fails the test too. */
static json_t *ask(const char *method, json_t *parameters) {
    post(method, parameters, browser.session);
    for (;;) {
        json_t *message = next_message();
        const char *event = json_string_value(json_object_get(message, "method"));
        json_t *result = json_object_get(message, "result");
        if (json_object_get(message, "error") || json_object_get(result, "exceptionDetails") ||
            (event != NULL && strcmp(event, "Runtime.exceptionThrown") == 0))
            fail_msg("%s: %s", method, dt_json_in_arena(json_incref(message), test_arena()));
        if (json_integer_value(json_object_get(message, "id")) == browser.sent) return result;
    }
}

static void start(void) {
    test_need("command -v chromium");
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const struct timeval patience = {REPLY_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], COMMAND_FD);
    posix_spawn_file_actions_adddup2(&actions, COMMAND_FD, REPLY_FD);
    char *const arguments[] = {"sh", "-c", (char *)command, NULL};
    assert_int_equal(posix_spawnp(&browser.process, "sh", &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    browser.replies = fdopen(ends[0], "r");
    const json_t *tab = ask("Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    browser.session =
        test_text(ask("Target.attachToTarget",
                      json_pack("{ss sb}", "targetId", test_text(tab, "targetId"), "flatten", 1)),
                  "sessionId");
    ask("Runtime.enable", json_object());
    ask("Page.enable", json_object());
}

json_t *test_browser_send(const char *method, const char *format, ...) {
    if (browser.replies == NULL) start();
    va_list arguments;
    va_start(arguments, format);
    json_t *parameters = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    return ask(method, parameters);
}

const char *test_browser_eval(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *script = dt_arena_vprintf(test_arena(), format, arguments);
    va_end(arguments);
    const json_t *reply =
        test_browser_send("Runtime.evaluate", "{ss sb}", "expression",
                          dt_arena_printf(test_arena(), "Promise.resolve(%s).then(String)", script),
                          "awaitPromise", 1);
    return test_text(json_object_get(reply, "result"), "value");
}

void test_browser_expect(const char *script, const char *expected) {
    for (int i = 0; i < POLLS && strcmp(test_browser_eval("%s", script), expected) != 0; i++)
        usleep(POLL_MICROSECONDS);
    assert_string_equal(test_browser_eval("%s", script), expected);
}

static void await_load(void) {
    const char *event = NULL;
    while (event == NULL || strcmp(event, "Page.loadEventFired") != 0) {
        json_t *message = next_message();
        event = json_string_value(json_object_get(message, "method"));
        if (event != NULL && strcmp(event, "Runtime.exceptionThrown") == 0)
            fail_msg("%s", dt_json_in_arena(json_incref(message), test_arena()));
    }
}

/* A query that is new each time keeps it from being a move within the document. */
void test_browser_open(const char *address) {
    if (browser.replies == NULL) start();
    const int length = (int)strcspn(address, "#");
    post("Page.navigate",
         json_pack("{ss}", "url",
                   dt_arena_printf(test_arena(), "file://%s/%.*s?%d%s",
                                   test_expect(0, "printf %%s \"$PWD\""), length, address,
                                   (int)browser.sent, address + length)),
         browser.session);
    await_load();
}

void test_browser_reload(void) {
    post("Page.reload", json_object(), browser.session);
    await_load();
}

void test_browser_click(const char *selector) {
    char *rest = NULL;
    const double x = strtod(
        test_browser_eval("(e => (e.scrollIntoView({block: 'center'}), e = e.getClientRects()[0],"
                          " `${e.x + e.width / 2} ${e.y + e.height / 2}`))"
                          "(document.querySelector(`%s`))",
                          selector),
        &rest);
    const double y = strtod(rest, NULL);
    static const char *const types[] = {"mousePressed", "mouseReleased"};
    for (size_t i = 0; i < DT_COUNT(types); i++)
        test_browser_send("Input.dispatchMouseEvent", "{ss sf sf ss si}", "type", types[i], "x", x,
                          "y", y, "button", "left", "clickCount", 1);
}

void test_browser_window(int width_pixels, const char *colour_scheme) {
    test_browser_send("Emulation.setDeviceMetricsOverride", "{si si si sb}", "width", width_pixels,
                      "height", 800, "deviceScaleFactor", 1, "mobile", 0);
    test_browser_send("Emulation.setEmulatedMedia", "{s[{ss ss}]}", "features", "name",
                      "prefers-color-scheme", "value", colour_scheme);
}

/* Chromium ends when its pipe does. */
int test_browser_close(void **state) {
    (void)state;
    if (browser.replies == NULL) return 0;
    fclose(browser.replies);
    return waitpid(browser.process, NULL, 0) == browser.process ? 0 : -1;
}
