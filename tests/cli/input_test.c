/* Case files as people write them, and input that is wrong. */
#include "tests/support/shell.h"

#include <string.h>

#define AGREES "{'family':'tdm','type':'f16','tile':[16,32],'pad':8}"
#define REFUSED "{'family':'tdm','type':'i4','tile':[4]}"

static void every_way_to_write_two_cases_gives_the_same_answers(void **state) {
    (void)state;
    static const char *const forms[] = {
        AGREES "\r\n" REFUSED "\r\n",
        "\xef\xbb\xbf" AGREES "\n\xef\xbb\xbf" REFUSED,
        "\n\n  " AGREES "  \n\n\t\n" REFUSED "\n\n",
        "[" AGREES "," REFUSED "]",
        "[\r\n  " AGREES ",\r\n  " REFUSED "\r\n]\r\n",
        "{\n 'pad': 8,\n 'tile': [\n  16,\n  32\n ],\n 'type': 'f16',\n 'family': "
        "'tdm'\n}\n" REFUSED,
        "{'family':'TDM','device':'GFX1250','type':'F16',\n "
        "'tile':['0x10',32.0],'pad':'8'}" REFUSED,
        "{'family':'tdm','type':'f16','tile':[16,32],'pad':8,'note':'} \\' "
        "{','origin':null}\n" REFUSED,
    };
    test_write("clean.json", test_json(AGREES "\n" REFUSED "\n"));
    const char *wanted = test_expect(0, "difftest lower clean.json");
    assert_contains(wanted, "{\"program\":{\"lds_bytes\":1152,\"pad\":8,\"pad_every\":64,");
    assert_contains(wanted, "\n{\"refused\":");
    for (size_t i = 0; i < DT_COUNT(forms); i++) {
        test_write("form.json", test_json(forms[i]));
        assert_string_equal(test_expect(0, "difftest lower form.json"), wanted);
        assert_string_equal(test_expect(0, "difftest lower - < form.json"), wanted);
    }
}

static void one_bad_case_costs_only_itself(void **state) {
    (void)state;
    static const struct {
        const char *text, *message;
    } rows[] = {
        {"{'family':'tdm',", "broken JSON"},
        {"{'family':'tdm','tile':[16,", "broken JSON"},
        {"{'family':'td", "broken JSON"},
        {"{'family':'tdm' 'type':'f16'}", "broken JSON at column"},
        {"{\n  'family': 'tdm',\n  'type' 'f16',\n  'tile': [4]\n}", "broken JSON in its line 3"},
        {"{\n  'family': 'tdm,\n  'type': 'f16',\n  'tile': [4]\n}", "broken JSON"},
        {"nonsense", "a case is an object"},
        {"[1,2]", "a case is an object"},
        {"{'family':'tdm','type':'i8','tile':[4],'tile':[8]}", "duplicate object key"},
        {"{'family':'tdm','type':'i8','tile':[4],'strids':[1]}", "did you mean \"strides\"?"},
        {"{'family':'tdn'}", "unknown family \"tdn\"; did you mean \"tdm\"?"},
        {"{'family':'tdm','type':'i8','tile':[4],'pad':null}", "pad: is null"},
        {"{'type':'i8'}", "family: is missing"},
        {"{'family':'tdm','type':'f17','tile':[4]}", "type: unknown type \"f17\""},
        {"{'family':'tdm','device':'gfx125','type':'i8','tile':[4]}", "did you mean \"gfx1250\"?"},
        {"{'family':'tdm','type':'i8','tile':[4.5]}", "tile: entry 0: 4.5 is not an exact integer"},
        {"{'family':'tdm','type':'i8','tile':['1,024']}", "\"1,024\" is not an integer"},
        {"{'family':'tdm','type':'i8','tile':[4,4],'shape':[4]}",
         "shape: has 1 entries, and tile has 2"},
        {"{'family':'tdm','type':'i8','tile':[1,1,1,1,1,1,1,1,1]}", "past the limit of 8"},
        {"{'family':'tdm','type':'i8','tile':['0xffffffffffffffff']}", "is past the limit"},
        {"{'family':'tdm','type':'i8','tile':[6],'dynamic':{'tile':[4]}}", "4 does not divide 6"},
        {"{'family':'tdm','type':'i8','tile':[4],'expect':{'engine':'agre'}}", "mean \"agree\"?"},
        {"{'family':'splat','type':'f32','device':{'sub_simd_lanes':4}}", "sub_simd_lanes"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_write("bad.json", test_json(dt_arena_printf(test_arena(), AGREES "\n%s\n" REFUSED "\n",
                                                         rows[i].text)));
        const struct test_result run = test_shell("difftest run bad.json --json");
        assert_contains(run.errors, rows[i].message);
        assert_contains(run.errors, "bad.json:2: ");
        assert_int_equal(test_count(run.errors, "\n"), 1);
        assert_int_equal(test_count(run.output, "\n"), 2);
        assert_int_equal(run.status, 2);
        assert_int_equal(test_count(test_expect(2, "difftest lower bad.json"), "\n"), 3);
    }
}

static void input_past_a_limit_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *make, *message;
    } rows[] = {
        {"printf '{\"note\":\"'; head -c 3000000 /dev/zero | tr '\\0' x; echo '\"}'",
         "limit of 1048576 bytes"},
        {"printf '{\"a\":'; head -c 100000 /dev/zero | tr '\\0' '['", "limit of 64 levels"},
        {"echo '{}' | iconv -t UTF-16", "save it as UTF-8"},
        {"echo '[{\"family\":\"tdm\",\"type\":\"i8\",\"tile\":[4]}'", "no closing ]"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct test_result run =
            test_shell("(%s) > big.json; difftest run big.json", rows[i].make);
        assert_contains(run.errors, rows[i].message);
        assert_int_equal(test_count(run.errors, "\n"), 1);
        assert_int_equal(run.status, 2);
    }
    assert_contains(test_expect(2, "difftest run /dev/zero 2>&1"), "NUL");
}

static void a_file_may_end_in_the_middle_of_nonsense(void **state) {
    (void)state;
    test_write("cut.json", test_json("[" AGREES ",\nnonsense"));
    assert_contains(test_expect(2, "difftest run cut.json 2>&1"), "cut.json:2: broken JSON");
}

static void bad_input_changes_nothing(void **state) {
    (void)state;
    test_write("bad.json", "{");
    test_write("notes.txt", "these are not the findings you are looking for\n");
    static const char *const calls[] = {
        "run bad.json --db new.db",
        "run missing.json --db new.db",
        "list --db new.db",
        "fuzz --family tdn --db new.db",
        "fuzz --cases ten --db new.db",
        "fuzz --shard 2/2 --db new.db",
        "fuzz --target fault:tdm-99 --db new.db",
        "fuzz --waive dma.L99 --db new.db",
        "fuzz --device nope --db new.db",
        "fuzz --famly tdm --db new.db",
        "merge notes.txt --db new.db",
        "fuzz --cases 1 --db notes.txt",
        "list --db notes.txt",
        "replay --db notes.txt",
        "fuz",
    };
    for (size_t i = 0; i < DT_COUNT(calls); i++) {
        const struct test_result run = test_shell("difftest %s", calls[i]);
        assert_int_equal(run.status, 2);
        assert_int_equal(test_count(run.errors, "\n"), 1);
        assert_string_equal(test_expect(0, "ls; wc -c < notes.txt"), "bad.json\nnotes.txt\n47\n");
    }
}

static void a_run_that_judges_nothing_is_an_error(void **state) {
    (void)state;
    assert_contains(test_expect(125, "difftest run - 2>&1"), "no case was judged");
    assert_contains(test_expect(125, "PATH=$BUILD difftest fuzz --target mlir 2>&1"),
                    "mlir-22-tools");
}

static void lower_answers_a_broken_line_before_it_reads_on(void **state) {
    (void)state;
    const char *answer = test_expect(0, "mkfifo in out; difftest lower - < in > out 2>/dev/null &"
                                        " exec 3> in 4< out; echo '{\"family\":' >&3;"
                                        " timeout 60 head -n 1 <&4");
    assert_contains(answer, "{\"unsupported\":\"broken JSON");
}

static void every_command_has_help(void **state) {
    (void)state;
    assert_string_equal(
        test_expect(0, "for c in $(difftest --help | awk '/^  [a-z]/ { print $1 }'); do"
                       " difftest $c --help | grep \"^usage: difftest $c\"; done | wc -l"),
        "18\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_two_cases_gives_the_same_answers),
        cmocka_unit_test(one_bad_case_costs_only_itself),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(a_file_may_end_in_the_middle_of_nonsense),
        FRESH_TEST(bad_input_changes_nothing),
        cmocka_unit_test(a_run_that_judges_nothing_is_an_error),
        cmocka_unit_test(lower_answers_a_broken_line_before_it_reads_on),
        cmocka_unit_test(every_command_has_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
