/* Installed from the package, and from a clone, difftest works from any folder. */
#include "tests/libfuzzer/fuzzers.h"

/* Runs a command in a new folder, with only the installed program and the system's in PATH. */
static const char *installed(int status, const char *command) {
    return test_expect(status,
                       "PREFIX=\"$PWD/a root/usr\"; PATH=$PREFIX/bin:/usr/bin:/bin; mkdir -p away "
                       "&& cd away && %s",
                       command);
}

static void check_installation(void) {
    assert_string_equal(installed(0, "difftest --version"), "difftest " DT_VERSION "\n");
    installed(0, "difftest run \"$PREFIX/share/difftest/corpus\" --expected");
    installed(1, "difftest fuzz --target fault:tdm-01 --seed 1 --cases 300");
    assert_contains(installed(0, "difftest fuzz --guided --seed 1 --cases 700"), "700 cases");
    installed(1,
              "difftest fuzz --guided --target fault:tdm-01 --seed 1 --cases 300 --db guided.db");
    installed(
        0,
        "cd \"$PREFIX\" && ls include/difftest.h share/doc/difftest/copyright "
        "share/doc/difftest/docs/guided.md "
        "share/difftest/examples/linked/lowering.c && find . -name difftest-config.cmake | grep .");
    test_target("mlir-22");
    assert_contains(installed(1, "difftest run \"$PREFIX/share/difftest/examples/mlir\" "
                                 "--target mlir --passes scf-for-loop-peeling"),
                    "result 0 must be 0 but is 1");
    test_triton_python();
    assert_contains(installed(1, "difftest run \"$PREFIX/share/difftest/examples/triton\" "
                                 "--target \"triton:$TRITON_PYTHON\""),
                    "should be -7, but is -8");
}

static const char *completions(const char *line) {
    return installed(0,
                     dt_arena_printf(test_arena(),
                                     "bash -c '. \"$1\"; COMP_LINE=$2 COMP_POINT=${#2} "
                                     "COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                                     "_difftest; echo \"${COMPREPLY[@]}\"' - "
                                     "\"$PREFIX/share/bash-completion/completions/difftest\" '%s'",
                                     line));
}

static void the_package_holds_a_working_release(void **state) {
    test_needs_fuzzers(state);
    test_expect(
        0, "cpack --config $BUILD/CPackConfig.cmake -B . && dpkg-deb -x difftest_*.deb 'a root'");
    const char *depends = test_expect(0, "dpkg-deb -f difftest_*.deb Depends");
    assert_contains(depends, "libjansson");
    assert_contains(depends, "libsqlite3");
    check_installation();
    const char *page =
        installed(0, "groff -man -ww -Tascii -P-cbou \"$PREFIX/share/man/man1/difftest.1\" "
                     "2>warnings && ! [ -s warnings ]");
    assert_contains(page, "--shard I/N");
    assert_contains(page, "125 the target cannot run");
    assert_string_equal(completions("difftest sw"), "sweep\n");
    assert_string_equal(completions("difftest fuzz --gui"), "--guided\n");
    assert_string_equal(completions("difftest fuzz --family tdm,ga"), "tdm,gather\n");
    assert_string_equal(completions("difftest fuzz --device gfx94"), "gfx942\n");
    assert_contains(completions("difftest run --target fault:dm"), "dma-01 ");
}

/* Built without optimisation or sanitizers, to be quick. */
static void a_clone_builds_and_installs(void **state) {
    test_needs_fuzzers(state);
    if (test_shell("git -C $SOURCE rev-parse HEAD").status != 0) skip();
    test_expect(0, "git clone -q --depth 1 file://$SOURCE clone && cd clone && "
                   "cmake -B build -DCMAKE_BUILD_TYPE=None "
                   "-DDIFFTEST_FUZZER_FLAGS=-fsanitize=fuzzer-no-link && "
                   "cmake --build build -j 2 --target release && cmake --install build --prefix "
                   "'../a root/usr' && cd .. && rm -rf clone");
    check_installation();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_package_holds_a_working_release),
        cmocka_unit_test(a_clone_builds_and_installs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
