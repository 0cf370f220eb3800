/* Define this one function and link with libdifftest.a: the result is a coverage-guided fuzzer of
 * your lowering. docs/guided.md has the CMake lines, and examples/linked/ a whole project. */
#ifndef DIFFTEST_H
#define DIFFTEST_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gets one case as a JSON object, and writes one JSON object to `answer`: {"program": {...}},
 * {"refused": "why"} or {"unsupported": "why"}. It must not close `answer`, and should give the
 * same case the same answer each time. */
void difftest_lower(const char *case_json, FILE *answer);

#ifdef __cplusplus
}
#endif

#endif
