#include "tests/reports/findings.h"

/* Two miscompiles, of which fold's is known, and a missed case. */
static void store_three(void) {
    store_answer(DMA_CASE, DMA_ANSWER);
    store_answer("{'family':'tdm','type':'i8','tile':[4]}", "{'refused':'no'}");
    store_fold_finding();
    test_expect(0, "difftest mark " ID_OF("fold") " known");
}

static const char *report(const char *format) {
    return test_expect(0, "difftest report --format %s", format);
}

static void junit_fails_only_open_findings(void **state) {
    (void)state;
    store_three();
    test_expect(0, "difftest mark " ID_OF("tdm") " fixed");
    const char *text = report("junit");
    assert_contains(text, "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(text, "classname=\"miscompile.dma\"");
    assert_contains(text, "classname=\"missed.tdm\"");
}

static const json_t *sarif_results(const char *options) {
    json_t *results = NULL;
    const char *version = "";
    const char *line =
        test_expect(0, "difftest report --format sarif %s | tr -d '\\n'; echo", options);
    assert_int_equal(json_unpack(test_last_json(line), "{ss s[{so}]}", "version", &version, "runs",
                                 "results", &results),
                     0);
    assert_string_equal(version, "2.1.0");
    return results;
}

static void sarif_is_keyed_by_finding_ids(void **state) {
    (void)state;
    store_three();
    assert_int_equal(json_array_size(sarif_results("")), 2);
    const json_t *results = sarif_results("--all");
    const char *rule = "", *id = "", *status = "";
    assert_int_equal(json_array_size(results), 3);
    assert_int_equal(json_unpack(json_array_get(results, 1), "{ss s{ss} s[{ss}]}", "ruleId", &rule,
                                 "fingerprints", "difftestFinding/v1", &id, "suppressions",
                                 "status", &status),
                     0);
    assert_string_equal(rule, "miscompile/wrong-value");
    assert_string_equal(id, test_expect(0, "printf %%s " ID_OF("fold")));
    test_expect(0, "difftest mark %s fixed", id);
    assert_int_equal(json_array_size(sarif_results("--all")), 2);
}

/* "URI:LINE" for each result, in order of name. */
static const char *locations(const char *before) {
    return test_expect(0,
                       "%s difftest report --format sarif --db $DB -o log.sarif && jq -r '.runs[0]"
                       ".results[].locations[].physicalLocation | .artifactLocation.uri + \":\" +"
                       " (.region.startLine | tostring)' log.sarif | sort",
                       before);
}

#define AGREEING_CASE \
    "{'family':'fold','ops':[{'id':'k','op':'arith.constant','type':'i8','value':1}]}"
#define RUN_FOLD " difftest run --target fault:fold-02"

static void sarif_points_at_the_users_line_from_the_repositorys_root(void **state) {
    (void)state;
    test_expect(0, "mkdir -p repo/.git repo/build 'repo/my tests'");
    test_write("repo/my tests/a.jsonl", test_json(AGREEING_CASE "\n" FOLD_CASE "\n" FOLD_CASE));
    test_expect(1, "cd repo/build &&" RUN_FOLD " \"$PWD/../my tests\" --db ../../s.db");
    assert_string_equal(locations("DB=$PWD/s.db;"), "my%20tests/a.jsonl:2\n");
    test_expect(0, "[ ! -e difftest-reproducers ]");

    /* The later run says where the case is now, whichever way the stores are merged. */
    test_write("repo/z.json", test_json(FOLD_CASE));
    test_expect(1, "cd repo &&" RUN_FOLD " z.json --db ../later.db");
    test_expect(0,
                "difftest merge s.db later.db --db a.db && difftest merge later.db s.db --db b.db");
    assert_string_equal(locations("DB=a.db;"), "z.json:1\n");
    assert_string_equal(locations("DB=b.db;"), "z.json:1\n");
}

static void sarif_points_at_a_reproducer_if_no_file_of_the_repository_has_the_case(void **state) {
    (void)state;
    test_expect(0, "mkdir -p repo/.git repo/build repo-2");
    test_write("repo-2/outside.json", test_json(FOLD_CASE));
    test_expect(1, "cd repo &&" RUN_FOLD " ../repo-2/outside.json --db ../difftest.db");
    const char *id = test_expect(0, "printf %%s " ID_OF("fold"));
    const char *path = dt_arena_printf(test_arena(), "build/difftest-reproducers/%s.mlir", id);
    test_expect(0, "difftest report --format sarif && [ ! -e difftest-reproducers ]");
    assert_string_equal(locations("DB=$PWD/difftest.db; cd repo/build;"),
                        dt_arena_printf(test_arena(), "%s:1\n", path));
    assert_contains(test_expect(0, "cat repo/%s", path), "arith.extui");
    test_expect(0,
                "jq -j '.runs[0].artifacts[0].contents.text' repo/build/log.sarif | cmp - repo/%s",
                path);
    assert_contains(test_expect(0, "touch difftest-reproducers &&"
                                   " difftest report --format sarif -o log 2>&1 && jq . log"),
                    "Not a directory");
}

/* What the schema of SARIF 2.1.0 asks of the objects that we write, and what GitHub adds to it. */
static void sarif_keeps_to_its_schema(void **state) {
    (void)state;
    static const char *const rules[] = {
        "keys == [\"artifacts\", \"results\", \"tool\"]",
        ".tool.driver | keys == [\"name\", \"rules\", \"version\"]",
        ".tool.driver.rules | (map(.id) | unique | length) == length",
        "all(.tool.driver.rules[]; keys == [\"defaultConfiguration\", \"fullDescription\", "
        "\"help\","
        " \"id\", \"properties\", \"shortDescription\"])",
        "all(.tool.driver.rules[] | .help, .shortDescription, .fullDescription;"
        " keys == [\"text\"] and (.text | length > 0 and length <= 1024))",
        "[.results[].ruleId] - [.tool.driver.rules[].id] == []",
        "[.results[].level] - [\"note\", \"warning\", \"error\"] == []",
        "all(.results[]; keys - [\"suppressions\"] == [\"fingerprints\", \"level\", \"locations\","
        " \"message\", \"partialFingerprints\", \"properties\", \"ruleId\"])",
        "[.results[].suppressions[]?] == [{kind: \"external\", status: \"accepted\"}]",
        "all(.results[].locations[0].physicalLocation; .region.startLine >= 1 and"
        " (.artifactLocation.uri | test(\"^[\\\\w%.-][\\\\w%./-]*$\")))",
        ".artifacts | length == 1 and all(.[]; keys == [\"contents\", \"location\"])",
    };
    store_three();
    test_query("difftest.db", "DELETE FROM places WHERE finding IN"
                              " (SELECT id FROM findings WHERE family = 'dma')");
    test_expect(0, "difftest report --format sarif --all --db $PWD/difftest.db >log");
    for (size_t i = 0; i < DT_COUNT(rules); i++)
        test_expect(0, "jq -e '.runs[0] | %s' log", rules[i]);
}

static void markdown_keeps_classes_apart_and_lists_gaps(void **state) {
    (void)state;
    store_three();
    const char *text = report("markdown");
    assert_contains(text, "| miscompile | 1 | 2 |\n| unchecked | 0 | 0 |\n| missed | 1 | 1 |\n");
    assert_true(strstr(text, "## miscompile") < strstr(text, "| `dma` |"));
    assert_true(strstr(text, "| `dma` |") < strstr(text, "## missed"));
    assert_contains(strstr(text, "\n### `fault:fold-02`\n"), "| dma | cases | 0 judged |");
    assert_contains(text, "| dma | devices | `npu1` | `npu2` |\n");
    assert_contains(text, "| block | cases | 0 judged | the whole family |\n");
}

static void outside_text_stays_text(void **state) {
    (void)state;
    store_three();
    make_texts_hostile();
    test_query(
        "difftest.db",
        "UPDATE finding_records SET cause = note, target = note, family = note, shrunk_case ="
        " note; UPDATE tallies SET name = " HOSTILE_SQL " WHERE kind = 'device'");
    static const char *const formats[] = {"html", "junit", "sarif", "markdown"};
    for (size_t i = 0; i < DT_COUNT(formats); i++) {
        assert_contains(report(formats[i]), "touch planted");
        assert_null(strpbrk(report(formats[i]), "\033\a\r\xff"));
    }
    assert_null(strstr(report("junit"), "<img"));
    assert_null(strstr(report("junit"), "]]>"));
    const json_t *message = json_object_get(json_array_get(sarif_results("--all"), 0), "message");
    assert_contains(test_text(message, "text"), "[a] (b) {{0}}");
    assert_int_equal(test_count(report("markdown"), "\n````\n"), 3);
    assert_null(strstr(
        test_expect(0, "difftest report --format markdown | sed '/^````text/,/^````/d'"), "<img"));
    assert_null(strstr(report("html"), "<img"));
}

static void the_last_run_is_that_of_the_family_with_its_shards(void **state) {
    (void)state;
    store_answer(DMA_CASE, DMA_ANSWER);
    store_answer("{'family':'tdm','type':'i8','tile':[4]}", "{'refused':'no'}");
    assert_contains(report("html"), "<h1>2 findings are new");
    store_answer(DMA_CASE, DMA_ANSWER);
    assert_contains(report("html"), "<h1>1 finding is new");
    store_answer("{'family':'tdm','type':'i8','tile':[4]}", "{'refused':'no'}");
    assert_contains(report("html"), "<h1>Nothing new in the last run; 2 still open");
    test_query("difftest.db", "UPDATE runs SET seconds = 3600");
    assert_contains(report("html"), "<h1>2 findings are new");
}

static void a_command_that_uses_two_targets_counts_for_each(void **state) {
    (void)state;
    test_need("command -v mlir-opt-22");
    test_write("a.jsonl", test_json(AGREEING_CASE "\n{'family':'function','ir':'func.func @f() "
                                                  "{ return }'}\n" AGREEING_CASE));
    assert_contains(test_expect(0, "difftest run a.jsonl --db difftest.db"), "3 cases: ");
    const char *text = report("markdown");
    assert_contains(text, "from 3 cases in 2 runs");
    const char *engine = strstr(text, "### `engine`");
    assert_contains(engine, "| fold | cases | 2 judged |");
    assert_contains(engine, "| function | cases | 0 judged |");
}

#define BROADCAST_OF(type)                                                       \
    "'ops':[{'op':'argument','type':'vector<2xi32>'},{'op':'vector.shape_cast'," \
    "'of':[0],'type':'" type "'},{'op':'vector.broadcast','of':[1],'type':'vector<2x2xi32>'}]"

static void a_vector_case_and_its_answer_are_given_as_mlir(void **state) {
    (void)state;
    store_answer("{'family':'vector'," BROADCAST_OF("vector<2x1xi32>") "}",
                 "{'program':{" BROADCAST_OF("vector<1x2xi32>") "}}");
    const char *text = report("markdown");
    assert_contains(text, "%2 = vector.broadcast %1 : vector<2x1xi32> to vector<2x2xi32>");
    assert_contains(text, "%2 = vector.broadcast %1 : vector<1x2xi32> to vector<2x2xi32>");
}

static void a_large_store_is_listed_whole_and_drawn_in_part(void **state) {
    (void)state;
    store_answer(DMA_CASE, DMA_ANSWER);
    test_query(
        "difftest.db",
        "CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 "
        "FROM n WHERE i < 999) SELECT finding_records.* FROM finding_records, n; UPDATE "
        "copies SET id = rowid, cause = rowid; INSERT INTO finding_records SELECT * FROM copies");
    const char *page = report("html");
    assert_int_equal(test_count(page, "<details "), 1000);
    assert_int_equal(test_count(page, "<dt>picture"), 100);
    assert_contains(page, "Only the first 100 of 1000 miscompile findings have their evidence");
    assert_contains(report("markdown"), "And 800 more");
    assert_int_equal(json_array_size(sarif_results("--all")), 1000);
}

static void a_clean_store_reports_and_bad_usage_does_not(void **state) {
    (void)state;
    assert_contains(test_shell("difftest report --format html").errors, "difftest.db");
    test_expect(0, "difftest fuzz --family splat --seed 1 --cases 10");
    assert_contains(report("html"), "0 findings from 10 cases in 1 run");
    assert_contains(report("junit"), "tests=\"1\" failures=\"0\"");
    assert_int_equal(json_array_size(sarif_results("--all")), 0);
    assert_contains(test_shell("difftest report").errors, "needs --format");
    assert_contains(test_shell("difftest report --format pdf").errors, "unknown format \"pdf\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(junit_fails_only_open_findings),
        FRESH_TEST(sarif_is_keyed_by_finding_ids),
        FRESH_TEST(sarif_points_at_the_users_line_from_the_repositorys_root),
        FRESH_TEST(sarif_points_at_a_reproducer_if_no_file_of_the_repository_has_the_case),
        FRESH_TEST(sarif_keeps_to_its_schema),
        FRESH_TEST(markdown_keeps_classes_apart_and_lists_gaps),
        FRESH_TEST(outside_text_stays_text),
        FRESH_TEST(the_last_run_is_that_of_the_family_with_its_shards),
        FRESH_TEST(a_command_that_uses_two_targets_counts_for_each),
        FRESH_TEST(a_vector_case_and_its_answer_are_given_as_mlir),
        FRESH_TEST(a_large_store_is_listed_whole_and_drawn_in_part),
        FRESH_TEST(a_clean_store_reports_and_bad_usage_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
