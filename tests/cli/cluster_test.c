/* The recipes in examples/, on the programs that they are written for. */
#include "tests/support/stores.h"

#define CASES " --target fault:tdm-02 --cases 4000"
#define PARALLEL "HOME=$PWD $SOURCE/examples/parallel/fuzz.sh s.db 4 "
#define APART "unshare --uts --pid --mount-proc --fork --kill-child "

/* Seed 1 finds the bug, which is then marked known; seed 2 only adds to its count. */
static void check_two_nights(void) {
    test_expect(1, "for seed in 1 2; do difftest fuzz --seed $seed --db alone.db" CASES "; done");
    assert_string_equal(test_counts("s.db"), test_counts("alone.db"));
    assert_string_equal(test_query("s.db", "SELECT state FROM findings"), "known");
}

static void gnu_parallel_runs_and_merges_shards(void **state) {
    (void)state;
    test_need("command -v parallel");
    assert_contains(test_expect(1, PARALLEL "1" CASES), "85f3849cac19 new");
    test_expect(0, "difftest mark 85f3849cac19 known --db s.db && " PARALLEL "2" CASES);
    check_two_nights();
    test_expect(0, PARALLEL "3 --family tdm --cases 40 --target 'exec:{ difftest lower -; }'");
    assert_contains(test_expect(2, PARALLEL "4 --target mlir:./absent 2>&1"),
                    "4 of 4 shards failed");
}

static void slurm_runs_an_array_and_then_merges_it(void **state) {
    (void)state;
    test_need("command -v slurmctld && command -v slurmd && command -v munged && " APART "true");
    test_write(
        "nights.sh",
        "night() {\n"
        "  merge=$($SOURCE/examples/slurm/submit.sh s.db \"$@\")\n"
        "  " AWAIT("[ -z \"$(squeue --noheader)\" ]") "\n"
                                                      "  scontrol show job $merge | grep -o ' "
                                                      "ExitCode=[0-9]*'\n"
                                                      "}\n"
                                                      "night 4 1" CASES "\n"
                                                      "difftest mark 85f3849cac19 known --db s.db\n"
                                                      "night 2 2" CASES "\n"
                                                      "night 1 3 --target mlir:./absent\n");
    assert_string_equal(test_expect(0, APART "$SOURCE/tests/cli/one_node_slurm.sh '. ./nights.sh'"),
                        " ExitCode=1\n ExitCode=0\n ExitCode=2\n");
    check_two_nights();
}

static void the_workflows_pass_actionlint(void **state) {
    (void)state;
    test_need("command -v actionlint");
    test_expect(0,
                "actionlint $SOURCE/examples/github/nightly.yml $SOURCE/.github/workflows/*.yml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(gnu_parallel_runs_and_merges_shards),
        FRESH_TEST(slurm_runs_an_array_and_then_merges_it),
        FRESH_TEST(the_workflows_pass_actionlint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
