/* One headless Chromium for a whole test program, driven through its DevTools pipe. It starts at
 * the first call, which skips the test as test_need does if there is none. */
#ifndef DT_TESTS_SUPPORT_BROWSER_H
#define DT_TESTS_SUPPORT_BROWSER_H

#include "tests/support/shell.h"

/* A DevTools command for the one tab, with parameters as json_pack takes them; gives its result. */
json_t *test_browser_send(const char *method, const char *format, ...);

/* The value of a script, as text; a promise is awaited. The test fails if it throws. */
DT_PRINTF(1) const char *test_browser_eval(const char *format, ...);

/* Waits until a script gives this text, and fails the test if it never does. */
void test_browser_expect(const char *script, const char *expected);

/* Each loads the document anew. `address` is a file of the scratch folder, with any fragment. */
void test_browser_open(const char *address);
void test_browser_reload(void);

/* With the mouse, on the middle of the first element that the selector finds. */
void test_browser_click(const char *selector);

void test_browser_window(int width_pixels, const char *colour_scheme);

/* A cmocka group tear-down. */
int test_browser_close(void **state);

#endif
