#include "tests/reports/findings.h"

static const char *explain(int status, const char *case_json, const char *answer_json) {
    test_write("case.json", test_json(case_json));
    test_write("answer.json", test_json(answer_json));
    return test_expect(status, "difftest run case.json --answers answer.json --explain");
}

static void a_wrong_step_is_drawn_and_hinted_at(void **state) {
    (void)state;
    const char *text = explain(1, DMA_CASE, DMA_ANSWER);
    assert_contains(text,
                    "On npu1, a memory tile sends 6 elements from offset 0 of a memref<8xi32>");
    assert_contains(text, "rule      dma.meaning: ");
    assert_contains(text, "basis     vendor");
    assert_contains(text, "the first wrong stream byte is 16\n"
                          "          stream byte  expected            |  actual\n"
                          "          0            0         [0]  [1]  |  0  [0]   [1]\n"
                          "          12           0         [3]  [4]  |  0  [2]*  [3]*\n");
    assert_contains(text, "D1_STEP    1       (words, less one)  <- hint: the engine has 2\n");
}

static void a_picture_is_cut_to_the_first_wrong_place(void **state) {
    (void)state;
    const char *text =
        explain(1, "{'family':'tdm','type':'i8','tile':[100,100]}",
                "{'program':{'lds_bytes':10000,'descriptors':[{'tile_dim0':100,'tile_dim1':100,"
                "'tensor_dim0':100,'tensor_dim1':60,'tensor_dim0_stride':100}]}}");
    assert_contains(text, "the first wrong LDS byte is 6000\n");
    assert_contains(text, "|  [59,0]  [59,1]");
    assert_contains(text, "|  0*      0*");
    assert_null(strstr(text, "[57,"));
    assert_null(strstr(text, "[64,"));
}

static void padding_and_writes_past_the_end_are_told_apart(void **state) {
    (void)state;
    const char *text = explain(
        1, "{'family':'tdm','type':'i32','tile':[2,2],'pad':4}",
        "{'program':{'lds_bytes':24,'pad':4,'pad_every':8,'descriptors':[{'data_size':2,"
        "'tile_dim0':2,'tile_dim1':2,'tensor_dim0':2,'tensor_dim1':2,'tensor_dim0_stride':2,"
        "'pad_enable':1,'pad_amount':2}]}}");
    assert_contains(text, "[0,1]  pad  |  [0,0]   [0,1]  pad\n");
    assert_contains(text, "[1,1]  pad  |  .*      .*     [1,0]*\n");
    assert_contains(text, "24        .  ");
}

static void fold_shows_both_programs_with_their_values(void **state) {
    (void)state;
    const char *text =
        explain(1,
                "{'family':'fold','ops':[{'id':'k','op':'arith.constant','type':'i8','value':-3},"
                "{'id':'r','op':'arith.muli','type':'i8','args':['k','k']}]}",
                "{'program':{'ops':[{'id':'k','op':'arith.constant','type':'i8','value':0},"
                "{'id':'r','op':'arith.divui','type':'i8','args':['k','k']}]}}");
    assert_contains(text, "// -3 (0xfd)\n            %1 = arith.muli %0, %0 : i8  // 9\n");
    assert_contains(text, "%1 = arith.divui %0, %0 : i8  // undefined behaviour\n");
}

static void every_fault_of_the_corpus_is_explained(void **state) {
    (void)state;
    const char *text = test_expect(
        0, "for t in $(difftest faults --json | sed 's/.*\"id\":\"\\([^\"]*\\)\".*/\\1/'); do "
           "difftest run \"$SOURCE\"/corpus/*/faults.jsonl --target fault:$t --expected --explain"
           " || exit; done");
    assert_true(test_count(text, "\ncase      ") >= 60);
    assert_int_equal(test_count(text, "\ncase      "), test_count(text, "\njson      "));
    /* A picture that names a wrong place has to mark one. */
    for (const char *at = text; (at = strstr(at + 1, "picture   the first wrong")) != NULL;)
        assert_true(strchr(at, '*') < strstr(at, "* wrong"));
}

static void show_gives_provenance_and_runs_no_target(void **state) {
    (void)state;
    test_write("answer.json", test_json(DMA_ANSWER "\n"));
    test_write("case.json", test_json(DMA_CASE));
    test_expect(1, "difftest run case.json --db difftest.db --target "
                   "'exec:touch ran; while read c; do cat answer.json; done'");
    const char *text =
        test_expect(0, "rm ran; difftest mark " ID_OF("dma") " known 'see the tracker'"
                                                             " >/dev/null; difftest show " ID_OF(
                                                                 "dma") " && test ! -e ran");
    assert_contains(text, "state     known, met 1 time: see the tracker\n");
    assert_contains(text, "json      {\"family\":\"dma\",");
    assert_contains(text, " --target 'exec:touch ran; while read c; do cat answer.json; done'\n");
}

static void the_stored_verdict_stands(void **state) {
    (void)state;
    store_answer(DMA_CASE, DMA_ANSWER);
    test_query("difftest.db", "UPDATE finding_records SET answer = json_object('refused', 'no')");
    const char *text = test_expect(0, "difftest show " ID_OF("dma"));
    assert_contains(text, "verdict   wrong-value (miscompile): stream byte ");
    assert_contains(text, "judges the stored answer otherwise: refused-legal");
    test_query("difftest.db", "UPDATE finding_records SET shrunk_case = '{}'");
    assert_contains(test_expect(0, "difftest show " ID_OF("dma")), "case cannot be judged");
}

static void colour_is_for_a_terminal_only(void **state) {
    (void)state;
    test_need("script --version");
    store_fold_finding();
    const char *command = "difftest show " ID_OF("fold");
    assert_null(strchr(test_expect(0, "unset NO_COLOR; %s", command), '\033'));
    assert_contains(test_expect(0, "NO_COLOR= script -qec \"%s\" /dev/null", command),
                    "\033[1;31m");
    assert_null(strchr(test_expect(0, "NO_COLOR=1 script -qec \"%s\" /dev/null", command), '\033'));
}

static void outside_text_stays_text(void **state) {
    (void)state;
    assert_contains(explain(1, "{'family':'tdm','type':'i8','tile':[4],'note':'a\\u001b[2J'}",
                            "{'crashed':'b\\u001b]0;c\\u0007'}"),
                    "note      a\\x1b[2J\nverdict   crash (broken): b\\x1b]0;c\\x07\n");
    store_fold_finding();
    make_texts_hostile();
    const char *text = test_expect(0, "difftest show " ID_OF("fold"));
    assert_null(strpbrk(text, "\033\a\r\xff"));
    assert_contains(text, "\\x1b[31m\\x07\\x0d\n          ````\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_wrong_step_is_drawn_and_hinted_at),
        FRESH_TEST(a_picture_is_cut_to_the_first_wrong_place),
        FRESH_TEST(padding_and_writes_past_the_end_are_told_apart),
        FRESH_TEST(fold_shows_both_programs_with_their_values),
        FRESH_TEST(every_fault_of_the_corpus_is_explained),
        FRESH_TEST(show_gives_provenance_and_runs_no_target),
        FRESH_TEST(the_stored_verdict_stands),
        FRESH_TEST(colour_is_for_a_terminal_only),
        FRESH_TEST(outside_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
