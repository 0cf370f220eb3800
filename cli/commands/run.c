#include "cli/commands.h"
#include "cli/harness.h"
#include "cli/inputs.h"
#include "cli/kernel_files.h"
#include "cli/results.h"
#include "core/case.h"
#include "core/device.h"
#include "core/families/kernel.h"
#include "core/json.h"
#include "core/repository.h"
#include "fuzz/triage.h"
#include "lowering/exec/exec.h"
#include "lowering/mlir/mlir.h"
#include "reports/summary.h"

struct run {
    struct dt_call *call;
    struct dt_arena batch, trial;
    DT_LIST(struct dt_input) waiting;
    struct dt_mlir_skips skips;
    bool is_recording, has_bad_input, has_failure;
    enum dt_exit abandoned; /* why the run could not go on */
};

/* The store is opened at the first case, so that bad input leaves none behind. */
static bool start_recording(struct run *run) {
    const struct dt_target *target = run->call->harness.target;
    if (run->is_recording) {
        dt_recorder_turn(&run->call->recorder, target->name, target->version);
        return true;
    }
    run->is_recording = true;
    return (!DT_GIVEN(run->call, DB) || dt_open_store(run->call, DT_TO_FILL)) &&
           dt_start_recording(run->call);
}

/* A divergence is given a signature only if something is to be done with it. */
static struct dt_match count_attempt(struct dt_call *call, struct dt_attempt *attempt,
                                     const struct dt_input *input) {
    struct dt_recorder *recorder = &call->recorder;
    const struct dt_triage triage = {&call->harness, &recorder->ledger, &recorder->tally,
                                     dt_recorder_keep, recorder};
    struct dt_match match = {0};
    if (DT_GIVEN(call, DB) || DT_GIVEN(call, BASELINE))
        dt_triage(&triage, attempt, &(struct dt_origin){"", -1, input->note}, &match);
    else
        dt_triage_lightly(&triage, attempt);
    const char *file =
        match.entry != NULL ? dt_path_in_repository(input->path, attempt->trial.arena) : NULL;
    if (file != NULL)
        dt_recorder_place(recorder, match.entry->id,
                          (struct dt_file_place){file, (int64_t)input->line},
                          !dt_is_accepted(dt_match_state(&match)));
    return match;
}

static void put_result(struct run *run, const struct dt_input *input,
                       const struct dt_attempt *attempt, struct dt_match match) {
    const struct dt_entry *entry = match.entry;
    const enum dt_state state = entry != NULL ? dt_match_state(&match) : DT_STATE_NEW;
    const enum dt_outcome outcome = attempt->trial.verdict.outcome;
    struct dt_result result = {
        .place = dt_input_place(input, &run->trial),
        .attempt = attempt,
        .family = (input->plain != NULL ? input->plain : input->any)->family,
        .note = input->note,
        .fails = dt_fails(run->call, outcome) && !dt_is_accepted(state),
        .more = json_pack("{so sI}", "file", dt_json_text(input->path), "line",
                          (json_int_t)input->line),
    };
    if (input->function != NULL) {
        result.place = dt_arena_printf(&run->trial, "%s: @%s", result.place, input->function);
        json_object_set_new(result.more, "function", dt_json_text(input->function));
    }
    if (input->function != NULL && DT_GIVEN(run->call, RUN_LINES)) {
        const char *passes = dt_case_pipeline(input->any);
        result.place = dt_arena_printf(&run->trial, "%s under %s", result.place, passes);
        json_object_set_new(result.more, "passes", dt_json_text(passes));
    }
    /* A kernel's file has a note only when it is judged on several devices. */
    if (dt_is_kernel_path(input->path) && input->note[0] != '\0') {
        const char *device = dt_case_device(input->any)->name;
        result.place = dt_arena_printf(&run->trial, "%s on %s", result.place, device);
        json_object_set_new(result.more, "device", json_string(device));
    }
    if (entry != NULL) {
        result.remark =
            dt_arena_printf(&run->trial, "%s finding %s", dt_state_names[state], entry->id.text);
        json_object_set_new(result.more, "id", json_string(entry->id.text));
    }
    if (input->has_expectation) {
        const char *expected = dt_outcome_names[input->expected];
        result.fails = outcome != input->expected;
        result.remark = result.fails ? dt_arena_printf(&run->trial, "but %s was expected", expected)
                                     : "as expected";
        json_object_set_new(result.more, "expected", json_string(expected));
    }
    run->has_failure |= result.fails;
    dt_put_result(run->call, &result);
}

static struct dt_attempt attempt_of(struct run *run, const struct dt_case *any,
                                    const struct dt_answer *answer) {
    return (struct dt_attempt){*answer,
                               dt_judge(any, answer, &run->call->harness.terms, &run->trial)};
}

/* A function that fold or vector takes is judged as theirs too. They know it in more detail, so
 * their finding stands; otherwise the verdict on it as it is written does, if there is one. */
static void judge(struct run *run, const struct dt_input *input, const struct dt_answer *answer,
                  const struct dt_answer *plain_answer) {
    dt_arena_reset(&run->trial);
    struct dt_attempt attempt = {0};
    if (plain_answer != NULL) attempt = attempt_of(run, input->plain, plain_answer);
    if (plain_answer == NULL || !dt_is_finding(attempt.trial.verdict.outcome)) {
        const struct dt_attempt whole = attempt_of(run, input->any, answer);
        if (plain_answer == NULL || whole.trial.verdict.outcome != DT_UNSUPPORTED ||
            attempt.trial.verdict.outcome == DT_UNSUPPORTED)
            attempt = whole;
    }
    const struct dt_match match = count_attempt(run->call, &attempt, input);
    put_result(run, input, &attempt, match);
}

static bool has_two_forms(const struct run *run, const struct dt_input *input) {
    return input->plain != NULL && dt_target_is_mlir(run->call->harness.target);
}

static void report_problem(struct run *run, const struct dt_input *input, const char *problem) {
    const char *place = dt_input_place(input, &run->batch);
    dt_error_set(&run->call->error, "%s: %s", place, problem);
    dt_complain(run->call);
    if (DT_GIVEN(run->call, JUNIT))
        dt_junit_add(&run->call->junit, (struct dt_junit_case){"input", place, DT_JUNIT_ERROR,
                                                               "bad-input", problem, ""});
    run->has_bad_input = true;
}

/* A compiler may refuse any kernel, but a file that it cannot even read is the user's mistake. */
static bool is_unreadable(struct run *run, const struct dt_input *input,
                          const struct dt_answer *answer) {
    struct dt_target *target = run->call->harness.target;
    return answer->kind == DT_ANSWER_REFUSED && dt_is_kernel_path(input->path) &&
           target->spell_out != NULL &&
           target->spell_out(target, ((const struct dt_kernel_case *)input->any)->ir,
                             &run->batch) == NULL;
}

static bool judge_waiting(void *context) {
    struct run *run = context;
    struct dt_target *target = run->call->harness.target;
    const struct dt_input *inputs = run->waiting.at;
    size_t count = run->waiting.count;
    const struct dt_case **cases = DT_NEW(&run->batch, const struct dt_case *, 2 * count);
    struct dt_answer *answers = DT_NEW(&run->batch, struct dt_answer, 2 * count);
    for (size_t i = 0; i < run->waiting.count; i++) {
        cases[i] = inputs[i].any;
        if (has_two_forms(run, &inputs[i])) cases[count++] = inputs[i].plain;
    }
    if (count > 0 && !dt_ask_target(target, cases, count, answers, &run->batch, &run->call->error))
        run->abandoned = target->is_recorded ? DT_EXIT_BAD_INPUT : DT_EXIT_CANNOT_RUN;
    const struct dt_answer *plain = answers + run->waiting.count;
    for (size_t i = 0; i < run->waiting.count && run->abandoned == DT_EXIT_CLEAN; i++) {
        if (is_unreadable(run, &inputs[i], &answers[i]))
            report_problem(run, &inputs[i],
                           dt_arena_printf(&run->batch, "%s cannot read it: %s", target->name,
                                           answers[i].text));
        else if (start_recording(run))
            judge(run, &inputs[i], &answers[i], has_two_forms(run, &inputs[i]) ? plain++ : NULL);
        else
            run->abandoned = DT_EXIT_BAD_INPUT;
    }
    run->waiting.at = NULL;
    run->waiting.count = 0;
    dt_arena_reset(&run->batch);
    return run->abandoned == DT_EXIT_CLEAN;
}

static bool take(const struct dt_input *input, void *context) {
    struct run *run = context;
    struct dt_target *target = run->call->harness.target;
    const bool is_wanted =
        input->problem == NULL && (input->has_expectation || !DT_GIVEN(run->call, EXPECTED));
    if (input->problem != NULL) report_problem(run, input, input->problem);
    if (is_wanted) *DT_APPEND(&run->batch, run->waiting.at, run->waiting.count) = *input;
    if (target->is_recorded && !is_wanted) {
        if (!judge_waiting(run)) return false;
        dt_answers_skip(target);
    }
    /* The functions of a file are compiled together, and its reader drains them. */
    const bool has_room = run->waiting.count < target->batch || input->function != NULL;
    return (run->waiting.count > 0 && has_room) || judge_waiting(run);
}

/* A .mlir file is there to be put to MLIR, unless a target is named. */
static enum dt_exit open_target(struct dt_call *call) {
    if (DT_GIVEN(call, ANSWERS)) {
        if (DT_GIVEN(call, TARGET))
            return dt_exit_if(DT_FAIL(&call->error, "--answers stands in place of --target"));
        DT_GIVEN(call, TARGET) =
            dt_arena_printf(&call->arena, "answers:%s", DT_GIVEN(call, ANSWERS));
    }
    for (size_t i = 0; !DT_GIVEN(call, TARGET) && i < call->arguments.operand_count; i++)
        if (dt_is_mlir_path(call->arguments.operands[i])) DT_GIVEN(call, TARGET) = "mlir";
    const enum dt_exit status = dt_open_given_target(call);
    if (status != DT_EXIT_CLEAN || !DT_GIVEN(call, FAMILY)) return status;
    return dt_exit_if(
        dt_scope_keep_families(&call->harness.target->scope, DT_GIVEN(call, FAMILY), &call->error));
}

static enum dt_exit conclude(struct run *run, const struct dt_tally *tally) {
    struct dt_call *call = run->call;
    struct dt_target *target = call->harness.target;
    const struct dt_totals totals = dt_tally_totals(tally, DT_FAMILY_COUNT);
    if (run->abandoned != DT_EXIT_CLEAN) return run->abandoned;
    if (call->failed_turn != DT_EXIT_CLEAN) return call->failed_turn;
    if (!DT_GIVEN(call, JSON) && totals.cases > 0) dt_put_totals(stdout, tally);
    dt_put_skips(call, &run->skips);
    if (run->is_recording && !dt_recorder_save(&call->recorder))
        return dt_exit_if(DT_FAIL(&call->error, "%s", call->recorder.failure.text));
    if (!dt_write_junit(call) || (target->is_recorded && !dt_answers_end(target, &call->error)) ||
        run->has_bad_input)
        return DT_EXIT_BAD_INPUT;
    if (run->has_failure) return DT_EXIT_FINDINGS;
    /* No rule says which kernels must be refused, so a refusal of one shows nothing. */
    const uint64_t refused_kernels = dt_tally_totals(tally, dt_kernel_family.id).of[DT_REFUSED];
    if (totals.judged > refused_kernels) return DT_EXIT_CLEAN;
    dt_error_set(&call->error, "no case was judged: %s",
                 refused_kernels > 0 ? "no kernel was compiled"
                 : totals.cases > 0  ? "all were unsupported"
                                     : "none was found");
    return DT_EXIT_CANNOT_RUN;
}

enum dt_exit dt_run_command(struct dt_call *call) {
    const bool is_target_named = DT_GIVEN(call, TARGET) || DT_GIVEN(call, ANSWERS);
    struct run run = {.call = call, .abandoned = open_target(call)};
    if (run.abandoned != DT_EXIT_CLEAN) return run.abandoned;
    call->harness.terms.thorough = true;
    const struct dt_input_reader reader = {call,          &run.batch,       false,     take, &run,
                                           judge_waiting, !is_target_named, &run.skips};
    if (dt_read_inputs(&reader, call->arguments.operands, call->arguments.operand_count))
        judge_waiting(&run);
    dt_arena_free(&run.batch);
    dt_arena_free(&run.trial);
    struct dt_tally tally = {0};
    dt_recorder_sum(&call->recorder, &tally);
    const enum dt_exit status = conclude(&run, &tally);
    dt_tally_free(&tally);
    return status;
}
