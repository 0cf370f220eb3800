/* The target `wave`. The tests of the real compiler need $WAVE_PYTHON, as `make test-wave` sets it.
 */
#include "tests/support/shell.h"

#include <stdlib.h>

#define WAVE " --timeout 120 --target \"wave:$WAVE_PYTHON\""

static void need_wave(void) {
    if (getenv("WAVE_PYTHON") == NULL) skip();
}

static void without_wave_the_command_that_installs_it_is_named(void **state) {
    (void)state;
    test_expect(0, "python3 -m venv --without-pip bare");
    assert_contains(test_expect(125, "difftest fuzz --target wave:bare/bin/python 2>&1"),
                    "pip install wave-lang");
    assert_contains(test_expect(0, "PATH=$PWD/bare/bin:$PATH difftest targets"),
                    "wave          not found");
}

static void the_kernel_that_the_driver_answers_with_is_judged(void **state) {
    (void)state;
    test_write("python", "#!/bin/sh\n[ \"$4\" = --version ] && echo 3.9.1 && exit\n"
                         "while read -r line; do\n"
                         "jq -cRs '{mlir: .}' \"$SOURCE/tests/lowering/kernels/tdm_words.mlir\"\n"
                         "done\n");
    test_write("cases.jsonl",
               "{\"family\":\"tdm\",\"type\":\"i32\",\"tile\":[16],\"global_address\":4096}\n"
               "{\"family\":\"tdm\",\"type\":\"i32\",\"tile\":[16],\"global_address\":4092}\n"
               "{\"family\":\"splat\",\"type\":\"f32\",\"view\":32,\"lanes\":32}\n");
    assert_string_equal(test_expect(0,
                                    "chmod +x python && difftest run cases.jsonl --json --target "
                                    "wave:./python | jq -j '.verdict + \" \"'"),
                        "agree wrong-value unsupported ");
}

static void the_corpus_does_as_expected(void **state) {
    (void)state;
    need_wave();
    const char *output = test_expect(0, "difftest run \"$SOURCE\"/corpus/*/wave.jsonl" WAVE);
    assert_true(test_count(output, "(as expected)") >= 8);
}

/* With no store, since shrinking one finding takes Wave a minute. */
static void four_generated_cases_in_five_are_judged(void **state) {
    (void)state;
    need_wave();
    test_expect(1, "difftest gen --family gather,tdm --seed 1 --cases 40" WAVE " >cases &&"
                   " difftest run cases --json >lines" WAVE);
    test_expect(0, "jq -se 'group_by(.family) | map(map(select(.verdict != \"unsupported\")) |"
                   " length) | length == 2 and min >= 16' lines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(without_wave_the_command_that_installs_it_is_named),
        FRESH_TEST(the_kernel_that_the_driver_answers_with_is_judged),
        FRESH_TEST(the_corpus_does_as_expected),
        FRESH_TEST(four_generated_cases_in_five_are_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
