#include "fuzz/crash.h"
#include "tests/support/support.h"

#define DIED "the program was killed by SIGSEGV before it answered"
#define SAID DIED "; it said: "

static void last_words_leave_out_numbers_paths_and_handlers(void **state) {
    (void)state;
    static const struct {
        const char *detail, *words;
        bool is_telling;
    } rows[] = {
        {DIED, "killed by SIGSEGV", false},
        {"mlir-opt-22 was killed by SIGFPE", "killed by SIGFPE", false},
        {"the program exited with status 139 before it answered; it said: Segmentation fault",
         "exited with status 139", false},
        {"mlir-opt-19 was killed by SIGABRT: LLVM ERROR: 12 is past 0x1f",
         "LLVM ERROR: # is past #", true},
        {SAID "cc: /a/b.cpp:7: f(): Assertion `n > -3 && \"no\"' failed.\nStack dump:\nAborted",
         "Assertion `n > # && 'no'' failed.", true},
        {SAID "Stack dump:\n #0 0x00007f01 llvm::sys::PrintStackTrace(int) (/lib/a.so+0x1)\n"
              " #1 0x00007f02 (/lib/libc.so.6+0x3c050)\n #2 0x00007f03 mlir::fold(int) a.cpp:4:1",
         "mlir::fold", true},
        {SAID "==7==ERROR: AddressSanitizer: SEGV\n    #0 0x55 in __asan_memcpy (cc+0x1)\n"
              "    #1 0x56 in lower_tile /src/tile.c:9",
         "lower_tile", true},
        {"k.ttir:3:9: error: cannot lower tensor<4x8x16xf16>\n  %5 = tt.load %4",
         "error: cannot lower tensor<#xf#>", true},
        {SAID "lowering case 12", "killed by SIGSEGV", false},
        {"exited with status 1; it said: Traceback (most recent call last):\n  File \"/x/cc.py\", "
         "line 3\n"
         "KeyError: 17 in /tmp/x9/k.ttir",
         "KeyError: # in", true},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_last_words words = dt_last_words(rows[i].detail);
        assert_string_equal(words.text, rows[i].words);
        assert_int_equal(words.is_telling, rows[i].is_telling);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(last_words_leave_out_numbers_paths_and_handlers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
