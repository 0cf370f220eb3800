/* The README's commands work as it shows them. */
#include "tests/support/shell.h"

#include <string.h>

/* Its first line has the id, which stays the same in every release. */
static void the_demo_ends_with_the_finding_shown(void **state) {
    (void)state;
    test_target("mlir-22");
    test_triton_python();
    const char *heading = test_expect(0, "grep -A 1 '^```text' \"$SOURCE/README.md\" | tail -n 1");
    assert_contains(heading, "kernel triton-3.6");
    const char *demo =
        test_expect(0, "mkdir build && ln -s \"$BUILD/difftest\" \"$SOURCE/build/venv\" build && "
                       "\"$SOURCE/scripts/demo\" build");
    assert_contains(demo, "ff2a9dd35696: tdm mlir-22 wrong-value");
    assert_contains(demo, heading);
    assert_contains(demo, "hint: the engine has 0");
}

static void each_command_exits_as_its_comment_says(void **state) {
    (void)state;
    test_target("mlir-22");
    test_triton_python();
    test_expect(0, "mkdir build && ln -s \"$SOURCE/build/venv\" build");
    char *lines = (char *)test_expect(
        0, "ln -s \"$SOURCE/examples\" . && sed -n 's/^\\$ //p' \"$SOURCE/README.md\"");
    size_t count = 0;
    for (const char *line = NULL; (line = strsep(&lines, "\n")) != NULL && line[0] != '\0'; count++)
        test_expect(strstr(line, "# exits 1") != NULL, "%s", line);
    assert_true(count >= 5);
}

/* A heading's anchor is its words in lower case, joined by hyphens. */
static void every_link_in_the_manual_leads_to_a_file_or_a_heading(void **state) {
    (void)state;
    assert_string_equal(
        test_expect(
            0,
            "cd \"$SOURCE\" && for page in README.md $(find docs -name '*.md'); do"
            " grep -oE '\\]\\([^):, ]+\\)' $page | tr -d '])(' | while IFS=# read -r to anchor; do"
            " file=$(dirname $page)/${to:-$(basename $page)};"
            " [ -e \"$file\" ] && { [ -z \"$anchor\" ] || sed -n 's/^##* //p' \"$file\" |"
            " tr -cd '[:alnum:] _\\n-' | tr 'A-Z ' 'a-z-' | grep -qxe \"$anchor\"; } ||"
            " echo \"$page: $to#$anchor\"; done; done"),
        "");
}

static void the_layer_check_sees_a_wrong_arrow(void **state) {
    (void)state;
    test_expect(0, "mkdir -p tree/oracle && echo '#include \"core/base.h\"' > tree/oracle/a.c &&"
                   " \"$SOURCE/scripts/check-layers\" tree");
    test_expect(1, "echo '#include \"lowering/target.h\"' > tree/oracle/a.c &&"
                   " \"$SOURCE/scripts/check-layers\" tree");
    test_expect(1, "rm tree/oracle/a.c && mkdir -p tree/lowering/engine &&"
                   " echo '#include \"ir/ir.h\"' > tree/lowering/engine/a.c &&"
                   " \"$SOURCE/scripts/check-layers\" tree");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(the_demo_ends_with_the_finding_shown),
        FRESH_TEST(each_command_exits_as_its_comment_says),
        cmocka_unit_test(every_link_in_the_manual_leads_to_a_file_or_a_heading),
        FRESH_TEST(the_layer_check_sees_a_wrong_arrow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
