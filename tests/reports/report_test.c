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

/* The page once its script has run, with `script` as the user's own doings. */
static const char *in_browser(const char *fragment, const char *script) {
    test_need("command -v chromium");
    test_write("after.html", dt_arena_printf(test_arena(), "<script>%s</script>", script));
    return test_expect(0,
                       "difftest report --format html | cat - after.html >page.html && HOME=$PWD "
                       "chromium --headless --no-sandbox --disable-gpu "
                       "--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' "
                       "--user-data-dir=profile --dump-dom \"file://$PWD/page.html#%s\"",
                       fragment);
}

static void html_filters_in_a_browser(void **state) {
    (void)state;
    store_three();
    const char *page = in_browser(
        "class=miscompile",
        "const seen = () => findings.filter(f => f.checkVisibility()).map(f => f.dataset.family);"
        "const before = seen(); selects[3].value = 'known'; selects[3].onchange();"
        "document.title = before + ' then ' + seen();");
    assert_contains(page, "<title>dma,fold then fold</title>");
    assert_contains(page, ">1 of 3 match<");
    assert_contains(page, "<td class=\"wrong\">");
    assert_contains(page, "<span class=\"chip gap\">npu2</span>");
    assert_contains(page, "splat <small class=\"faint\">not covered");
    assert_null(strstr(report("html"), "://"));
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

static void markdown_keeps_classes_apart_and_lists_gaps(void **state) {
    (void)state;
    store_three();
    const char *text = report("markdown");
    assert_contains(text, "| miscompile | 1 | 2 |\n| unchecked | 0 | 0 |\n| missed | 1 | 1 |\n");
    assert_true(strstr(text, "## miscompile") < strstr(text, "| `dma` |"));
    assert_true(strstr(text, "| `dma` |") < strstr(text, "## missed"));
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
    assert_contains(in_browser("", "document.title = document.images.length + ' images'"),
                    "<title>0 images</title>");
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
    assert_contains(page, "Only the first 100 of 1000 have pictures");
    assert_contains(report("markdown"), "And 800 more");
    assert_int_equal(json_array_size(sarif_results("--all")), 1000);
    assert_contains(in_browser("", "more.click()"), ">1000 of 1000 match, 500 shown<");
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
        FRESH_TEST(html_filters_in_a_browser),
        FRESH_TEST(junit_fails_only_open_findings),
        FRESH_TEST(sarif_is_keyed_by_finding_ids),
        FRESH_TEST(markdown_keeps_classes_apart_and_lists_gaps),
        FRESH_TEST(outside_text_stays_text),
        FRESH_TEST(a_large_store_is_listed_whole_and_drawn_in_part),
        FRESH_TEST(a_clean_store_reports_and_bad_usage_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
