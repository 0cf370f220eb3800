/* The families' fuzz targets, alone and under `difftest fuzz --guided`. */
#include "tests/libfuzzer/fuzzers.h"

#define HUNT "difftest-fuzz-dma --target=fault:dma-01 -seed=1 -runs=20000 "

static void every_family_is_guided_and_the_engine_passes(void **state) {
    test_needs_fuzzers(state);
    const json_t *summary = test_last_json(
        test_expect(0, "difftest fuzz --guided --seed 1 --cases 3500 --jobs 2 --json"));
    assert_int_equal(test_number(summary, "cases"), 3500);
    assert_int_equal(test_number(summary, "findings"), 0);
    for (size_t id = 0; id < DT_ENGINE_FAMILY_COUNT; id++) {
        const char *family = dt_families[id]->name;
        assert_true(test_number(json_object_get(json_object_get(summary, "families"), family),
                                "agree") > 100);
        test_expect(0, "difftest run difftest.db.guided/%s/* --json | grep '\"family\":\"%s\"'",
                    family, family);
    }
}

static void the_driver_goes_on_past_findings_and_keeps_its_corpus(void **state) {
    test_needs_fuzzers(state);
    const char *command = "difftest fuzz --guided --target fault:tdm-01 --db 'a b.db' --json";
    const json_t *first = test_last_json(test_expect(1, "%s --seed 1 --cases 1000", command));
    assert_int_equal(test_number(first, "cases"), 1000);
    assert_true(test_number(json_object_get(first, "verdicts"), "wrong-value") > 1);
    test_expect(1, "difftest replay --db 'a b.db'");
    /* So few cases are all taken from the corpus, whatever the seed. */
    test_expect(0,
                "ls *.guided/tdm >before; %s --seed 2 --cases 40; ls *.guided/tdm | cmp - before",
                command);
    test_expect(0, "%s --seed 3 --cases 1000 --fail-on missed", command);
}

static void the_driver_keeps_to_a_device_and_resumes(void **state) {
    test_needs_fuzzers(state);
    test_expect(1,
                "difftest fuzz --guided --target fault:dma-01 --device npu2 --seed 1 --cases 3000");
    assert_contains(test_expect(0, "difftest list --json"), "\"device\":\"npu2\"");
    assert_contains(test_expect(1, "difftest fuzz --resume --cases 3100"), "3100 cases in");
}

static void time_and_signals_end_a_run_with_its_summary(void **state) {
    test_needs_fuzzers(state);
    assert_contains(test_expect(0, "difftest fuzz --guided --family dma --time 2"), "0 findings");
    assert_contains(
        test_expect(
            0,
            "difftest fuzz --guided --family dma --db s.db & "
            "until [ $(ls s.db.guided/dma | wc -l) -gt 9 ]; do sleep 0.1; done; kill $!; wait $!"),
        "0 findings");
}

static void a_finding_is_stored_and_its_artifact_runs(void **state) {
    test_needs_fuzzers(state);
    const struct test_result hunt = test_shell(HUNT "--db=found.db");
    assert_int_not_equal(hunt.status, 0);
    assert_contains(hunt.errors, "difftest: shrunk case of ");
    assert_int_equal(
        json_array_size(test_json_lines(test_expect(0, "difftest list --db found.db --json"))), 1);
    test_expect(1, "difftest replay --db found.db");
    assert_contains(test_expect(1, "difftest run crash-* --target fault:dma-01 --json"),
                    "\"family\":\"dma\"");
    test_expect(0, "difftest run crash-*");
}

static void known_findings_do_not_stop_it(void **state) {
    test_needs_fuzzers(state);
    test_expect(0, "! " HUNT "--db=a.db && mv crash-* input");
    test_expect(0, "! " HUNT "--db=a.db -runs=1 input && difftest baseline --db a.db -o known");
    test_expect(0, HUNT "--baseline=known -runs=1 input");
    test_expect(0,
                "difftest mark $(difftest list --db a.db --json | cut -d'\"' -f4) known --db a.db");
    assert_contains(test_expect(0, HUNT "--db=a.db -runs=1 input 2>&1"),
                    "0 agree, 0 refused, 0 unsupported");
    assert_contains(test_expect(1, HUNT "--keep-going --cases=3000 2>&1"), "difftest: 3000 cases");
}

static void what_cannot_be_guided_is_explained(void **state) {
    test_needs_fuzzers(state);
    assert_contains(test_expect(2, "difftest fuzz --guided --target exec:cat 2>&1"),
                    "libdifftest.a");
    assert_contains(test_expect(125, "cp $BUILD/difftest . && ./difftest fuzz --guided 2>&1"),
                    "--target fuzzers");
    assert_contains(
        test_expect(
            125, "cp /bin/false difftest-fuzz-tdm && ./difftest fuzz --guided --family tdm 2>&1"),
        "difftest-fuzz-tdm exited with status 1");
    assert_contains(test_expect(2, "difftest-fuzz-tdm --db x.db 2>&1"), "--db=FILE");
    assert_contains(test_expect(2, "difftest-fuzz-tdm --targt=engine 2>&1"), "target");
    assert_contains(test_expect(2, "seq 999 >x.db; difftest-fuzz-tdm --db=x.db 2>&1"), "x.db");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_is_guided_and_the_engine_passes),
        cmocka_unit_test(the_driver_goes_on_past_findings_and_keeps_its_corpus),
        cmocka_unit_test(the_driver_keeps_to_a_device_and_resumes),
        cmocka_unit_test(time_and_signals_end_a_run_with_its_summary),
        cmocka_unit_test(a_finding_is_stored_and_its_artifact_runs),
        cmocka_unit_test(known_findings_do_not_stop_it),
        cmocka_unit_test(what_cannot_be_guided_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
