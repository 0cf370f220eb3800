/* The target `triton` and the commands around it, with the pinned Triton. */
#include "tests/support/shell.h"

#define TRITON " --target \"triton:$TRITON_PYTHON\""
#define IN_VENV "PATH=$(dirname \"$TRITON_PYTHON\"):$PATH; "
#define QUOTIENTS "\"$SOURCE/examples/triton/quotients.ttir\""

static const char doubling[] = "tt.func public @twice(%in: !tt.ptr<i32>, %out: !tt.ptr<i32>) {\n"
                               "  %x = tt.load %in : !tt.ptr<i32>\n"
                               "  %y = arith.addi %x, %x : i32\n"
                               "  tt.store %out, %y : !tt.ptr<i32>\n"
                               "  tt.return\n"
                               "}\n";

static const char *verdicts(int status, const char *command) {
    return test_expect(0,
                       "{ %s --json; echo $? > status; } | jq -j '.verdict + \" \"' && "
                       "[ $(cat status) = %d ]",
                       command, status);
}

/* It gives a version, and then does `deed` with the first case. */
static void write_false_python(const char *deed) {
    test_write("python", dt_arena_printf(test_arena(),
                                         "#!/bin/sh\n"
                                         "[ \"$4\" = --version ] && echo 3.7.1+mine && exit\n"
                                         "read -r line; %s\n",
                                         deed));
    test_write("twice.ttir", doubling);
    test_expect(0, "chmod +x python");
}

static void without_triton_the_command_that_installs_it_is_named(void **state) {
    (void)state;
    test_write("twice.ttir", doubling);
    test_expect(0, "python3 -m venv --without-pip bare");
    static const char *const commands[] = {"PATH=$PWD/bare/bin:$PATH difftest run twice.ttir",
                                           "difftest fuzz --target triton:bare/bin/python",
                                           "difftest run twice.ttir --target triton:./nowhere"};
    for (size_t i = 0; i < DT_COUNT(commands); i++)
        assert_contains(test_expect(125, "%s 2>&1", commands[i]), "pip install triton");
    assert_contains(test_expect(0, "PATH=$PWD/bare/bin:$PATH difftest targets"),
                    "triton        not found");
    assert_contains(test_expect(0,
                                "PATH=$PWD/bare/bin:$PATH difftest run \"$SOURCE/corpus/kernel\" "
                                "\"$SOURCE/corpus/tdm\" 2>&1"),
                    "pip install triton");
    test_expect(2, "difftest run twice.ttir --target triton-next");
}

static void targets_devices_and_help_name_it(void **state) {
    (void)state;
    test_triton_python();
    assert_contains(test_expect(0, IN_VENV "difftest targets"),
                    "triton-3.6    3.6.0: tdm gather kernel");
    assert_string_equal(
        test_expect(0,
                    "difftest devices --json | jq -j 'select(.family == \"kernel\").name + \" \"'"),
        "gfx942 gfx950 gfx1250 sm80 sm90 ");
    assert_contains(test_expect(0, "difftest fuzz --help"), "triton:PYTHON");
}

static void the_corpus_does_as_expected(void **state) {
    (void)state;
    test_triton_python();
    assert_true(test_count(test_expect(0, "difftest run \"$SOURCE/corpus\" --expected" TRITON),
                           "(as expected)") >= 16);
}

static void a_file_is_judged_on_each_device_and_the_folder_is_not_imported(void **state) {
    (void)state;
    test_triton_python();
    test_write("my kernel.TTIR",
               dt_arena_printf(test_arena(), "\xef\xbb\xbf// \xc3\xa9\r\n%s", doubling));
    test_write("json.py", "raise SystemExit('imported')\n");
    test_write("triton.py", "raise SystemExit('imported')\n");
    assert_string_equal(
        verdicts(0,
                 IN_VENV "difftest run 'my kernel.TTIR' --device gfx942,gfx950,gfx1250,sm80,sm90"),
        "agree agree agree agree agree ");
    const char *said = test_expect(0, "difftest run 'my kernel.TTIR' --device gfx950,sm80" TRITON);
    assert_contains(said, "my kernel.TTIR on gfx950: agree");
    assert_contains(said, "my kernel.TTIR on sm80: agree");
}

static void a_finding_is_shown_replayed_and_reproduced(void **state) {
    (void)state;
    test_triton_python();
    const json_t *result =
        test_last_json(test_expect(1, IN_VENV "difftest run " QUOTIENTS " --db a.db --json"));
    assert_string_equal(test_text(result, "verdict"), "wrong-value");
    const char *id = test_text(result, "id");
    const char *page = test_expect(0, "difftest show %s --db a.db", id);
    assert_contains(page, "kernel triton-3.6 wrong-value (make_llir: arith.divsi)");
    assert_contains(page, "\"arguments\":[");
    assert_contains(test_expect(1, IN_VENV "difftest replay --db a.db"), "wrong-value");

    test_expect(0, "difftest show %s --db a.db --reproducer -o again.py", id);
    const struct test_result again = test_shell("\"$TRITON_PYTHON\" again.py");
    assert_int_equal(again.status, 1);
    assert_contains(again.output, "_kernel void @quotients");
    assert_contains(again.errors, "the very code that is wrong");
    test_expect(0, "sed 's/dense<16>/dense<3>/' again.py | \"$TRITON_PYTHON\" -");

    write_false_python("");
    assert_contains(test_expect(125, "mkdir bin && mv python bin/python3 && PATH=$PWD/bin:$PATH "
                                     "difftest replay --db a.db 2>&1"),
                    "imports triton-3.7, not triton-3.6");
}

static void a_finding_is_confirmed_in_a_new_process_without_a_new_import(void **state) {
    (void)state;
    test_triton_python();
    test_write("sitecustomize.py", "import os\n"
                                   "def note(word): print(word, file=open('events', 'a'))\n"
                                   "note('start')\n"
                                   "os.register_at_fork(after_in_child=lambda: note('fork'))\n");
    test_expect(1, "PYTHONPATH=$PWD difftest run " QUOTIENTS " --db a.db" TRITON);
    /* The version is asked first. Then the kernel is compiled, confirmed, and confirmed shrunk. */
    assert_string_equal(test_expect(0, "xargs < events"), "start start fork fork fork\n");
}

static void a_kernels_text_stays_text_in_its_reproducer(void **state) {
    (void)state;
    test_triton_python();
    test_write("odd.ttir", "// ''' + str(open('made', 'w')) + ''' \\\n");
    test_expect(1, "cat " QUOTIENTS " >> odd.ttir && difftest run odd.ttir --db a.db" TRITON);
    assert_contains(
        test_expect(1, "difftest show $(difftest list --db a.db --json | jq -r .id) --db a.db "
                       "--reproducer | \"$TRITON_PYTHON\" - 2>&1"),
        "the very code");
    test_expect(1, "test -e made");
}

static void the_pass_at_fault_is_named_from_the_store_alone(void **state) {
    (void)state;
    test_triton_python();
    test_expect(
        1, "grep 'flatten-empty,' \"$SOURCE/corpus/kernel/triton.jsonl\" | jq -c 'del(.expect)' | "
           "difftest run - --db a.db" TRITON);
    const char *page =
        test_expect(0, "difftest show $(difftest list --db a.db --json | jq -r .id) --db a.db");
    assert_contains(page, "(tritongpu-fuse-nested-loops: scf.for)");
    assert_contains(page, "tritongpu-fuse-nested-loops leaves");
}

/* Triton says that it caught a signal only in a process's first pipeline, so a case comes before.
 */
static void an_assertion_is_a_crash_and_a_rejection_is_no_finding(void **state) {
    (void)state;
    test_triton_python();
    test_write("cases", test_json("{'family':'tdm','type':'i32','tile':[4,8]}\n"
                                  "{'family':'tdm','type':'i32','tile':[1,1,1,1,4,8]}\n"
                                  "{'family':'tdm','type':'i32','tile':[4,8]}\n"
                                  "{'family':'gather','type':'i8','tile':[64],'shape':[63]}\n"
                                  "{'family':'tdm','type':'i32','tile':[3]}\n"
                                  "{'family':'kernel','ir':'tt.nothing'}\n"
                                  "{'family':'kernel','ir':''}\n"
                                  "{'family':'kernel','ir':'tt.func public @k() "
                                  "{tt.return}','options':{'ir_override':1}}\n"));
    const json_t *lines = test_json_lines(test_expect(1, "difftest run cases --json" TRITON));
    static const char *const wanted[][2] = {{"agree", ""},
                                            {"crash", "Assertion `numDims >= 1"},
                                            {"agree", ""},
                                            {"refused", "failed to legalize"},
                                            {"unsupported", "no power of two"},
                                            {"refused", "line 1: error"},
                                            {"refused", "no public tt.func"},
                                            {"unsupported", "the option ir_override"}};
    assert_int_equal(json_array_size(lines), DT_COUNT(wanted));
    for (size_t i = 0; i < DT_COUNT(wanted); i++) {
        assert_string_equal(test_text(json_array_get(lines, i), "verdict"), wanted[i][0]);
        assert_contains(test_text(json_array_get(lines, i), "detail"), wanted[i][1]);
    }
}

static void a_file_that_does_not_parse_is_bad_input_and_the_others_are_judged(void **state) {
    (void)state;
    test_triton_python();
    test_write("twice.ttir", doubling);
    test_expect(0, "mkdir k && sed s/addi/addy/ twice.ttir > k/a.ttir && touch k/empty.ttgir && "
                   "{ printf '\\357\\273\\277'; sed 's/$/\\r/' twice.ttir; } > k/saved.ttir");
    const char *said = test_expect(2, "difftest run k --junit k.xml 2>&1" TRITON);
    assert_contains(said,
                    "k/a.ttir: triton-3.6 cannot read it: line 3: error: custom op 'arith.addy'");
    assert_contains(said, "k/empty.ttgir: ");
    assert_contains(said, "k/saved.ttir: agree");
    assert_contains(said, "1 case: 1 agree");
    assert_contains(test_expect(0, "cat k.xml"), "bad-input");
    test_expect(0,
                "difftest run k/a.ttir --db s.db" TRITON " 2> said; [ $? = 2 ] && [ ! -e s.db ]");
}

static void a_file_that_parses_and_is_then_rejected_is_only_refused(void **state) {
    (void)state;
    test_triton_python();
    test_write("case", test_json("{'family':'gather','type':'i8','tile':[64],'shape':[63]}"));
    const char *said = test_expect(
        125, "difftest lower case" TRITON
             " | jq -r .kernel.ir > narrow.ttgir && difftest run narrow.ttgir 2>&1" TRITON);
    assert_contains(said, "narrow.ttgir: refused");
    assert_contains(said, "no kernel was compiled");
}

static void a_signal_inside_a_pass_is_a_crash_that_names_the_pass(void **state) {
    (void)state;
    test_triton_python();
    test_write("case", test_json("{'family':'gather','type':'i32','tile':[8,64],'swizzle':true}"));
    const char *results =
        test_expect(1, "difftest lower case" TRITON " | jq -c .kernel > good && "
                       "sed 's/perPhase = 1/perPhase = 0/' good | difftest run good -" TRITON);
    assert_contains(results, "good:1: agree");
    assert_contains(results, "killed by SIGFPE in or after convert-triton-amdgpu-to-llvm");
}

static void a_driver_that_dies_or_hangs_is_a_finding(void **state) {
    (void)state;
    write_false_python("echo last words >&2; kill -SEGV $$");
    assert_contains(test_expect(1, "difftest run twice.ttir --target triton:./python"),
                    "last words");
    write_false_python("sleep 60");
    assert_string_equal(
        verdicts(1, "difftest run twice.ttir --target triton:./python --timeout 0.2"), "timeout ");
}

static void each_kernel_of_a_cache_is_judged_once_as_it_was_compiled(void **state) {
    (void)state;
    test_triton_python();
    test_write("fill.py",
               "import triton, triton.language as tl\n"
               "from triton.backends.compiler import GPUTarget\n"
               "@triton.jit\n"
               "def copy(a, b):\n"
               "    tl.store(b + tl.arange(0, 256), tl.load(a + tl.arange(0, 256)))\n"
               "source = triton.compiler.ASTSource(copy, {'a': '*i32', 'b': '*i32'})\n"
               "triton.compile(source, GPUTarget('hip', 'gfx950', 64), {'num_warps': 2})\n");
    test_expect(0, "TRITON_CACHE_DIR=cache \"$TRITON_PYTHON\" fill.py");
    assert_string_equal(verdicts(0, IN_VENV "difftest run cache"), "agree ");
    test_write("echo.sh", "while read -r line; do printf '%s\\n' \"$line\" >> sent; "
                          "echo '{\"refused\":\"no\"}'; done");
    test_expect(125, "difftest run cache --target 'exec:sh echo.sh' --family kernel");
    assert_string_equal(test_expect(0, "jq -c '[.device, .waves, .options.num_stages]' sent"),
                        "[\"gfx950\",2,2]\n");
    assert_contains(test_expect(2, "difftest run cache/*/copy.ttgir --device sm80 2>&1" TRITON),
                    "is TTGIR for gfx950, not for sm80");
    test_expect(0, "sed -i s/gfx950/gfx90a/g cache/*/copy.json");
    assert_contains(test_expect(2, "difftest run cache 2>&1" TRITON), "name one with --device");
    assert_string_equal(verdicts(0, "difftest run cache --device sm90" TRITON), "agree ");
}

static void another_front_end_answers_in_llvm_through_exec(void **state) {
    (void)state;
    test_triton_python();
    test_write("twice.ttir", doubling);
    test_expect(0, "difftest lower twice.ttir" TRITON
                   " > right && sed 's/shl i32/lshr i32/' right > wrong");
    assert_string_equal(
        verdicts(0, "difftest run twice.ttir --family kernel --target 'exec:read x; cat right'"),
        "agree ");
    assert_string_equal(
        verdicts(1, "difftest run twice.ttir --family kernel --target 'exec:read x; cat wrong'"),
        "wrong-value ");
    test_expect(125, "difftest run twice.ttir --target 'exec:read x; touch asked'");
    test_expect(1, "test -e asked");
}

static void fuzzing_loads_needs_no_adapter(void **state) {
    (void)state;
    test_triton_python();
    test_expect(0, "difftest fuzz --family tdm,gather --seed 1 --cases 24 --jobs 1 --min-judged 70 "
                   "--fail-on none --db a.db" TRITON);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(without_triton_the_command_that_installs_it_is_named),
        FRESH_TEST(targets_devices_and_help_name_it),
        FRESH_TEST(the_corpus_does_as_expected),
        FRESH_TEST(a_file_is_judged_on_each_device_and_the_folder_is_not_imported),
        FRESH_TEST(a_finding_is_shown_replayed_and_reproduced),
        FRESH_TEST(a_finding_is_confirmed_in_a_new_process_without_a_new_import),
        FRESH_TEST(a_kernels_text_stays_text_in_its_reproducer),
        FRESH_TEST(the_pass_at_fault_is_named_from_the_store_alone),
        FRESH_TEST(an_assertion_is_a_crash_and_a_rejection_is_no_finding),
        FRESH_TEST(a_file_that_does_not_parse_is_bad_input_and_the_others_are_judged),
        FRESH_TEST(a_file_that_parses_and_is_then_rejected_is_only_refused),
        FRESH_TEST(a_signal_inside_a_pass_is_a_crash_that_names_the_pass),
        FRESH_TEST(a_driver_that_dies_or_hangs_is_a_finding),
        FRESH_TEST(each_kernel_of_a_cache_is_judged_once_as_it_was_compiled),
        FRESH_TEST(another_front_end_answers_in_llvm_through_exec),
        FRESH_TEST(fuzzing_loads_needs_no_adapter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
