/* What most tests need. Everything returned lives until the test program ends. */
#ifndef DT_TESTS_SUPPORT_SUPPORT_H
#define DT_TESTS_SUPPORT_SUPPORT_H

#include "lowering/target.h"
#include "oracle/oracle.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

struct dt_arena *test_arena(void);

/* JSON in tests may use ' for ". A bad case fails the test; a bad answer is a crash. */
const char *test_json(const char *text);
struct dt_case *test_case(const char *json);
struct dt_answer test_answer(const struct dt_case *any, const char *json);

/* The JSON of a case of this family with these other keys. */
const char *test_case_json(const char *family, const char *keys);

/* The error that reading this case gives; the test fails if there is none. */
const char *test_case_error(const char *json);

/* Judges an answer written out in the test, thoroughly and with no waiver. */
struct dt_trial test_judge(const char *case_json, const char *answer_json);

/* A target that cannot run skips the test, or fails it where CI is set. */
struct dt_target *test_target(const char *spec);
struct dt_answer test_lower(struct dt_target *target, const struct dt_case *any);
struct dt_trial test_try(struct dt_target *target, const struct dt_case *any);

/* The test fails if the answer is no program. */
const void *test_program(struct dt_answer answer);

/* How often `part` occurs. */
size_t test_count(const char *text, const char *part);

#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)
void test_contains(const char *text, const char *part, const char *file, int line);

#endif
