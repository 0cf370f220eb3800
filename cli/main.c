/* The table of commands, their help, and the one call that a process makes. */
#include "cli/commands.h"
#include "core/spelling.h"

#include <errno.h>
#include <string.h>

#define TARGETING                                                                                 \
    (DT_TAKES(TARGET) | DT_TAKES(NAME) | DT_TAKES(PASSES) | DT_TAKES(TIMEOUT) | DT_TAKES(BATCH) | \
     DT_TAKES(SCOPE))
#define CHOOSING (DT_TAKES(FAMILY) | DT_TAKES(DEVICE) | DT_TAKES(CASES) | DT_TAKES(SHARD))
#define MUTATING (DT_TAKES(FROM) | DT_TAKES(RUN_LINES))
#define JUDGING                                                                               \
    (TARGETING | DT_TAKES(WAIVE) | DT_TAKES(FAIL_ON) | DT_TAKES(BASELINE) | DT_TAKES(JUNIT) | \
     DT_TAKES(DB))
#define CAMPAIGN \
    (CHOOSING | JUDGING | DT_TAKES(MIN_JUDGED) | DT_TAKES(TIME) | DT_TAKES(JOBS) | DT_TAKES(RESUME))

/* Every command takes these, so that a script can pass one set to all. Help shows those that count.
 */
#define COMMON                                                                                 \
    (DT_TAKES(DB) | DT_TAKES(TARGET) | DT_TAKES(PASSES) | DT_TAKES(TIMEOUT) | DT_TAKES(JSON) | \
     DT_TAKES(HELP))

// clang-format off
static const struct command {
    const char *name, *operands;
    size_t min_operands, max_operands;
    dt_command *run;
    dt_option_set options;
    const char *summary;
} commands[] = {
    {"fuzz", "", 0, 0, dt_fuzz_command,
     CAMPAIGN | MUTATING | DT_TAKES(SEED) | DT_TAKES(GUIDED) | DT_TAKES(JSON),
     "generate cases, judge them, and store each distinct divergence, shrunk"},
    {"sweep", "", 0, 0, dt_fuzz_command, CAMPAIGN | DT_TAKES(JSON),
     "the same, over every case inside small bounds"},
    {"gen", "", 0, 0, dt_gen_command, CHOOSING | MUTATING | TARGETING | DT_TAKES(SEED),
     "print the cases that fuzz would try, one a line (10 unless told)"},
    {"run", "PATH...", 1, SIZE_MAX, dt_run_command,
     JUDGING | DT_TAKES(FAMILY) | DT_TAKES(DEVICE) | DT_TAKES(RUN_LINES) | DT_TAKES(ANSWERS) | DT_TAKES(EXPECTED) | DT_TAKES(EXPLAIN) | DT_TAKES(JSON),
     "judge the cases in files or folders, or - ; store only with --db"},
    {"lower", "PATH...", 1, SIZE_MAX, dt_lower_command, TARGETING | DT_TAKES(DEVICE),
     "print the target's answer to each case, one a line"},
    {"decode", "FAMILY WORDS...", 2, SIZE_MAX, dt_decode_command,
     DT_TAKES(TILE_KIND) | DT_TAKES(DEVICE) | DT_TAKES(JSON),
     "name the fields of tdm or dma descriptor words, and say what they do"},
    {"list", "", 0, 0, dt_list_command,
     DT_TAKES(FAMILY) | DT_TAKES(STATE) | DT_TAKES(DB) | DT_TAKES(JSON),
     "list the stored findings"},
    {"show", "ID", 1, 1, dt_show_command,
     DT_TAKES(REPRODUCER) | DT_TAKES(TARGET) | DT_TAKES(PASSES) | DT_TAKES(OUTPUT) | DT_TAKES(DB) |
         DT_TAKES(JSON),
     "explain one finding"},
    {"replay", "[ID...]", 0, SIZE_MAX, dt_replay_command,
     JUDGING | DT_TAKES(FOR) | DT_TAKES(INPUT) | DT_TAKES(EXPLAIN) | DT_TAKES(JSON),
     "judge stored findings again, and mark those that no longer fail as fixed"},
    {"promote", "ID...", 1, SIZE_MAX, dt_promote_command,
     DT_TAKES(CORPUS) | DT_TAKES(DB) | DT_TAKES(JSON),
     "write findings to the corpus as regression cases"},
    {"mark", "ID STATE [NOTE]", 1, 3, dt_mark_command,
     DT_TAKES(NOTE) | DT_TAKES(SAME_AS) | DT_TAKES(DB),
     "set a finding's or a bug's state: new, known, fixed, regressed or ignored"},
    {"baseline", "", 0, 0, dt_baseline_command, DT_TAKES(OUTPUT) | DT_TAKES(DB),
     "write the bugs that are not fixed as text, for --baseline"},
    {"merge", "FILE...", 1, SIZE_MAX, dt_merge_command, DT_TAKES(DB),
     "add other stores to this one"},
    {"report", "", 0, 0, dt_report_command,
     DT_TAKES(FORMAT) | DT_TAKES(ALL) | DT_TAKES(OUTPUT) | DT_TAKES(DB),
     "report on the store as HTML, JUnit XML, SARIF or Markdown"},
    {"faults", "", 0, 0, dt_faults_command, DT_TAKES(JSON),
     "list the past bugs that --target fault:ID puts back"},
    {"operations", "", 0, 0, dt_operations_command, DT_TAKES(JSON),
     "list the operations that are interpreted"},
    {"devices", "", 0, 0, dt_devices_command, DT_TAKES(JSON), "list the built-in devices"},
    {"targets", "", 0, 0, dt_targets_command, DT_TAKES(JSON),
     "list the targets, and the compilers that were found"},
};
// clang-format on

static void put_overview(FILE *out) {
    fputs("difftest finds wrong lowerings in accelerator compilers without the hardware.\n\n"
          "usage: difftest COMMAND [OPTIONS]\n\ncommands:\n",
          out);
    for (size_t i = 0; i < DT_COUNT(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`difftest COMMAND --help` lists a command's options; `--version` gives the version.\n"
          "Exit status: 0 no finding; 1 findings; 2 wrong usage, bad input or an unusable store;\n"
          "125 the target cannot run, or too few cases were judged.\n",
          out);
}

static void put_help(const struct command *command) {
    printf("usage: difftest %s [OPTIONS] %s\n\n%s\n\noptions:\n", command->name, command->operands,
           command->summary);
    for (size_t i = 0; i < DT_OPTION_COUNT; i++) {
        const struct dt_option_row *row = &dt_option_rows[i];
        if (!((command->options | DT_TAKES(HELP)) >> i & 1)) continue;
        const int width = printf("  --%s %s", row->name, row->value != NULL ? row->value : "");
        printf("%*s%s\n", 24 - width, "", row->help);
    }
}

static enum dt_exit perform(struct dt_call *call, const struct command *command, int count,
                            char **words) {
    struct dt_command_line *arguments = &call->arguments;
    call->command = command->name;
    if (!dt_command_line_parse(count, words, command->options | COMMON, arguments, &call->arena,
                               &call->error))
        return dt_exit_if(DT_FAIL_IN(&call->error, "%s", command->name));
    if (DT_GIVEN(call, HELP)) {
        put_help(command);
        return DT_EXIT_CLEAN;
    }
    if (arguments->operand_count < command->min_operands)
        return dt_exit_if(DT_FAIL(&call->error, "%s: needs %s", command->name, command->operands));
    if (arguments->operand_count > command->max_operands)
        return dt_exit_if(DT_FAIL(&call->error, "%s: did not expect \"%.64s\"", command->name,
                                  arguments->operands[command->max_operands]));
    return dt_check_outputs(call) ? command->run(call) : DT_EXIT_BAD_INPUT;
}

static enum dt_exit dispatch(struct dt_call *call, int count, char **words) {
    if (count == 0) {
        put_overview(stderr);
        return DT_EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("difftest " DT_VERSION);
        return DT_EXIT_CLEAN;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0) {
        put_overview(stdout);
        return DT_EXIT_CLEAN;
    }
    struct dt_guess guess = {.typed = words[0]};
    for (size_t i = 0; i < DT_COUNT(commands); i++) {
        if (strcmp(commands[i].name, words[0]) == 0)
            return perform(call, &commands[i], count, words);
        dt_guess_offer(&guess, commands[i].name);
    }
    return dt_exit_if(DT_FAIL_UNKNOWN(&guess, "command", &call->error));
}

int main(int argc, char **argv) {
    struct dt_call call = {0};
    enum dt_exit status = dispatch(&call, argc - 1, argv + 1);
    if (status > DT_EXIT_FINDINGS && call.error.text[0] != '\0') dt_complain(&call);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        dt_error_set(&call.error, "standard output: %s", strerror(errno));
        dt_complain(&call);
        status = DT_EXIT_BAD_INPUT;
    }
    dt_call_close(&call);
    return (int)status;
}
