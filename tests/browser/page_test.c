/* The HTML report as a reader uses it. The tests share one browser and one store. */
#include "tests/reports/findings.h"
#include "tests/support/browser.h"

#define OF(family) "[data-family=" family "] "

enum { WIDE_PIXELS = 1280, NARROW_PIXELS = 390 };

static const char function_case[] =
    "{'family':'function','ir':'\\'func.func\\'() <{function_type = () -> i32, sym_name = "
    "\\'f\\'}> "
    "({\\n%0 = \\'arith.constant\\'() <{value = 41 : i32}> : () -> i32\\n"
    "\\'func.return\\'(%0) : (i32) -> ()\\n}) : () -> ()'}";

static const char kernel_case[] = "{'family':'kernel','ir':'module {\\r\\n  tt.func public @k() "
                                  "{\\r\\n    tt.return\\r\\n  }\\r\\n}'}";

/* Long ago: vector, a known fold, and a tdm that is then fixed. Today that tdm is back, and
 * the rest are new. dma, kernel and function are answers of a compiler; the others are faults. */
static void fill_store(void) {
    test_expect(0, "difftest run $SOURCE/corpus/vector/faults.jsonl --target fault:vector-01"
                   " --db difftest.db");
    store_fold_finding();
    test_expect(1, "difftest fuzz --target fault:tdm-02 --seed 1 --cases 100 --jobs 1");
    test_expect(0, "difftest mark " ID_OF("fold") " known && difftest mark " ID_OF("tdm") " fixed");
    test_query("difftest.db",
               "UPDATE runs SET started_at = 1700000000000000;"
               "UPDATE finding_records SET found_at = 1700000001000000, seen_at = 1700000001000000;"
               "UPDATE bug_records SET found_at = 1700000001000000, seen_at = 1700000001000000");
    test_expect(0, "difftest run $SOURCE/corpus/vector/faults.jsonl --target fault:vector-01"
                   " --db difftest.db");
    test_write("f.json", test_json(function_case));
    test_expect(1, "jq -c '{mlir: .ir | sub(\"41\"; \"42\")}' f.json >a.json &&"
                   " difftest run f.json --answers a.json --db difftest.db");
    store_answer(kernel_case, "{'crashed':'it fell over'}");
    store_answer(DMA_CASE, DMA_ANSWER);
    test_expect(1, "difftest fuzz --target fault:tdm-02 --seed 2 --cases 100 --jobs 1");
    test_write("case.json", test_json(FOLD_CASE));
    test_write("answer.json", test_json("{'unsupported':'no folder yet'}"));
    test_expect(125, "difftest run case.json --answers answer.json --db difftest.db");
}

static void add_probes(void) {
    test_browser_send("Page.addScriptToEvaluateOnNewDocument", "{ss}", "source",
                      test_expect(0, "cat $SOURCE/tests/browser/probes.js"));
}

/* With nothing in PATH, `report` can find no compiler. */
static void open_page(const char *address) {
    static bool is_ready;
    if (!is_ready) {
        add_probes();
        fill_store();
        test_expect(0, "PATH= $BUILD/difftest report --format html -o page.html");
        is_ready = true;
    }
    test_browser_window(WIDE_PIXELS, "light");
    test_browser_open(address);
}

static const char *text_of(const char *selector) {
    return test_browser_eval("probe.text(`%s`)", selector);
}

static const char *id_of(const char *family) {
    return test_expect(0, "printf %%s " ID_OF("%s"), family);
}

static void go_back(void) {
    const json_t *history = test_browser_send("Page.getNavigationHistory", "{}");
    const json_t *entry = json_array_get(json_object_get(history, "entries"),
                                         (size_t)test_number(history, "currentIndex") - 1);
    test_browser_send("Page.navigateToHistoryEntry", "{sI}", "entryId", test_number(entry, "id"));
}

static void type_search(const char *text) {
    test_browser_click("input[type=search]");
    for (; *text != '\0'; text++)
        test_browser_send("Input.insertText", "{ss#}", "text", text, 1);
}

static void what_the_last_run_brought_comes_first_with_dates(void **state) {
    (void)state;
    open_page("page.html");
    test_browser_expect("probe.groups()",
                        "New or regressed in the last run 4: dma,function,kernel,tdm\n"
                        "Still open from earlier runs 1: vector\n"
                        "Known, ignored or fixed 1: fold");
    assert_string_equal(text_of("h1"), "4 findings are new or regressed in the last run");
    assert_contains(text_of(OF("tdm") "summary"), "regressed");
    assert_contains(text_of(OF("tdm") "summary"), "first 2023-11-14 22:13, last 20");
    assert_contains(text_of(OF("fold") "summary"), "last 2023-11-14 22:13");
}

static void a_finding_has_its_ir_and_the_wrong_value_beside_the_right_one(void **state) {
    (void)state;
    open_page("page.html");
    assert_string_equal(text_of("pre"), "");
    test_browser_click(OF("function") "summary strong");
    assert_contains(text_of("pre[data-file$=mlir]"), "value = 41 : i32");
    assert_contains(text_of("dd"), "expected\t41\nactual\t42");
    test_browser_eval("probe.openAll()");
    assert_contains(text_of(OF("fold") "pre[data-file$=mlir]"), "= arith.extui %");
    assert_contains(text_of(OF("fold") "dd"), "expected\t255\nactual\t-1");
    assert_contains(text_of(OF("vector") "pre[data-file$=mlir]"), " : vector<");
    assert_contains(text_of(OF("kernel") "pre[data-file$=ttir]"), "@k() {\n    tt.return\n");
    assert_contains(text_of(OF("dma") "pre[data-file$=json]"), "\"family\":\"dma\"");
}

static void a_reproducer_is_copied_and_saved_and_fails_again(void **state) {
    (void)state;
    open_page("page.html");
    const char *id = id_of("fold");
    test_browser_send("Page.setDownloadBehavior", "{ss ss}", "behavior", "allow", "downloadPath",
                      test_expect(0, "mkdir saved && printf %%s \"$PWD/saved\""));
    test_browser_click(OF("fold") "summary strong");
    test_browser_expect("probe.text('.file button')", "Copy\nSave\nCopy\nSave");
    test_browser_click(OF("fold") ".file button:last-child");
    test_browser_click(OF("fold") "pre + .file button:last-child");
    test_expect(0, "timeout 30 sh -c '" AWAIT("[ -s saved/%s.mlir -a -s saved/%s.json ]") "'", id,
                id);
    assert_contains(test_expect(1, "cd saved && %s", text_of(OF("fold") "pre + code")),
                    "result 0 must be 255 but is -1");

    test_browser_click(OF("fold") ".file button");
    test_browser_eval("document.body.append(document.createElement('textarea'))");
    test_browser_click("textarea");
    test_browser_send("Input.dispatchKeyEvent", "{ss s[s]}", "type", "keyDown", "commands",
                      "paste");
    test_browser_expect("document.querySelector('textarea').value",
                        test_expect(0, "cat saved/%s.mlir", id));
}

static void a_findings_link_opens_it_for_a_colleague(void **state) {
    (void)state;
    open_page("page.html#state=known");
    test_browser_click(OF("fold") "summary a");
    const char *link = test_browser_eval("'page.html' + location.hash");
    assert_string_equal(link, dt_arena_printf(test_arena(), "page.html#%s", id_of("fold")));
    open_page(link);
    assert_contains(text_of("details[open]"), "arith.extui");
    test_browser_expect("probe.isInWindow('[data-family=fold]')", "true");
    open_page(test_expect(0, "difftest list --json --family tdm |"
                             " jq -j '\"page.html#\" + .bugs[0].id'"));
    test_browser_expect("probe.families()", "tdm");
}

static void filters_outlast_back_and_reload(void **state) {
    (void)state;
    open_page("page.html");
    test_browser_click("a.card.miscompile");
    test_browser_expect("probe.families()", "dma,function,tdm,vector,fold");
    test_browser_eval("probe.choose('state', 'new')");
    type_search("func.func");
    test_browser_expect("probe.families()", "function,vector");
    test_browser_reload();
    test_browser_expect("probe.filters() + ' ' + probe.families()",
                        "func.func,miscompile,new function,vector");
    test_browser_click(OF("vector") "summary a");
    test_browser_expect("probe.filters() + probe.count('details')", "6");
    go_back();
    test_browser_expect("probe.filters() + ' ' + probe.families()",
                        "func.func,miscompile,new function,vector");
    go_back();
    test_browser_expect("probe.filters() + ' ' + probe.families()",
                        "miscompile,new dma,function,vector");
}

static void an_operation_is_found_by_its_name(void **state) {
    (void)state;
    open_page("page.html");
    type_search("TT.return");
    test_browser_expect("probe.families()", "kernel");
    type_search("s");
    test_browser_expect("probe.text('#shown')", "0 of 6 match.");
    test_browser_click("#clear");
    test_browser_expect("probe.text('#shown')", "6 of 6 match.");
}

static void coverage_keeps_targets_apart_and_says_what_was_not_judged(void **state) {
    (void)state;
    open_page("page.html");
    const char *answers = text_of("article[data-target=exec]");
    assert_contains(answers, "fold 1 case: 0 agree, 0 refused, 0 divergent, 1 not judged");
    assert_contains(answers, "not judged\nno folder yet");
    assert_contains(answers, "not covered: npu2");
    const char *fault = text_of("article[data-target='fault:fold-02']");
    assert_contains(fault, "fold 1 case: 0 agree, 0 refused, 1 divergent, 0 not judged");
    assert_null(strstr(fault, "no folder yet"));
    assert_contains(fault, "No case was tried of tdm");
    test_browser_eval("probe.choose('target', 'fault:tdm-02')");
    assert_contains(text_of("article"), " of 200 cases judged in 2 runs");
    test_browser_expect("probe.count('article')", "1");
}

static void the_evidence_fits_a_narrow_window(void **state) {
    (void)state;
    open_page("page.html");
    test_browser_window(NARROW_PIXELS, "light");
    test_browser_eval("probe.openAll()");
    test_browser_expect("innerWidth", "390");
    assert_contains(text_of(OF("dma") "td.wrong"), "*");
    assert_string_equal(test_browser_eval("probe.cutOff()"), "");
    test_browser_eval("document.querySelector('pre').style.whiteSpace = 'pre'");
    assert_contains(test_browser_eval("probe.cutOff()"), "PRE");
}

static void all_text_has_aa_contrast_in_light_and_dark(void **state) {
    (void)state;
    open_page("page.html");
    test_browser_eval("probe.openAll()");
    test_browser_expect("probe.isDark()", "false");
    assert_string_equal(test_browser_eval("probe.tooFaint()"), "");
    test_browser_window(WIDE_PIXELS, "dark");
    test_browser_expect("probe.isDark()", "true");
    assert_string_equal(test_browser_eval("probe.tooFaint()"), "");
    test_browser_eval("document.body.style.setProperty('--faint', '#777')");
    assert_contains(test_browser_eval("probe.tooFaint()"), "SPAN.when");
}

static void outside_text_stays_text_and_nothing_is_fetched(void **state) {
    (void)state;
    open_page("page.html");
    test_expect(0, "cp difftest.db hostile.db");
    test_query("hostile.db",
               "UPDATE finding_records SET note = " HOSTILE_SQL ";"
               "UPDATE finding_records SET detail = note, state_note = note, target = note,"
               " target_spec = note, cause = note || id;"
               "UPDATE finding_records SET family = note, shrunk_case = note WHERE family = 'dma';"
               "UPDATE runs SET target = " HOSTILE_SQL ", target_version = " HOSTILE_SQL ";"
               "UPDATE tallies SET name = name || " HOSTILE_SQL " WHERE kind = 'unsupported'");
    test_expect(0, "difftest report --format html --db hostile.db -o hostile.html");
    assert_null(strstr(test_expect(0, "cat page.html"), "://"));
    open_page("hostile.html#q=planted&family=<img src=x>");
    test_browser_click("#clear");
    test_browser_expect("probe.count('details')", "6");
    test_browser_eval("probe.openAll()");
    assert_contains(text_of("pre"), "</pre><img id=planted src=x>");
    test_browser_expect("document.images.length + performance.getEntriesByType('resource').length",
                        "0");
}

static void five_thousand_findings_are_shown_in_parts_and_searched_whole(void **state) {
    (void)state;
    open_page("page.html");
    test_expect(0, "cp difftest.db large.db");
    test_query("large.db",
               "CREATE TEMP TABLE copies AS SELECT f.* FROM finding_records f,"
               " generate_series(1, 4994) WHERE family = 'function';"
               "UPDATE copies SET id = rowid, cause = 'copy' || rowid || '.', found_at = rowid;"
               "INSERT INTO finding_records SELECT * FROM copies");
    test_expect(0, "difftest report --format html --db large.db -o large.html");
    const char *last = test_expect(0, "difftest list --db large.db | grep -F copy1. | head -c 12");
    open_page(dt_arena_printf(test_arena(), "large.html#%s", last));
    assert_contains(text_of("details[open] pre"), "value = 41");
    test_browser_expect("probe.text('#shown') + probe.count('details')", "5000 of 5000 match.106");
    test_browser_click(".more:not([hidden])");
    test_browser_expect("probe.count('details')", "206");
    type_search("copy77.");
    test_browser_expect("probe.text('summary b')", "copy77.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_last_run_brought_comes_first_with_dates),
        cmocka_unit_test(a_finding_has_its_ir_and_the_wrong_value_beside_the_right_one),
        cmocka_unit_test(a_reproducer_is_copied_and_saved_and_fails_again),
        cmocka_unit_test(a_findings_link_opens_it_for_a_colleague),
        cmocka_unit_test(filters_outlast_back_and_reload),
        cmocka_unit_test(an_operation_is_found_by_its_name),
        cmocka_unit_test(coverage_keeps_targets_apart_and_says_what_was_not_judged),
        cmocka_unit_test(the_evidence_fits_a_narrow_window),
        cmocka_unit_test(all_text_has_aa_contrast_in_light_and_dark),
        cmocka_unit_test(outside_text_stays_text_and_nothing_is_fetched),
        cmocka_unit_test(five_thousand_findings_are_shown_in_parts_and_searched_whole),
    };
    return cmocka_run_group_tests(tests, NULL, test_browser_close);
}
