#include "cli/commands.h"
#include "cli/harness.h"
#include "cli/inputs.h"
#include "core/json.h"
#include "oracle/judge/vector_run.h"

struct lowering {
    struct dt_call *call;
    struct dt_arena arena;
    enum dt_exit status;
};

static bool lower_one(const struct dt_input *input, void *context) {
    struct lowering *lowering = context;
    struct dt_call *call = lowering->call;
    struct dt_target *target = call->harness.target;
    const struct dt_case *any = input->plain != NULL ? input->plain : input->any;
    struct dt_answer answer = dt_unsupported(input->problem);
    if (input->problem != NULL) {
        dt_error_set(&call->error, "%s: %s", dt_input_place(input, &lowering->arena),
                     input->problem);
        dt_complain(call);
        lowering->status = DT_EXIT_BAD_INPUT;
    }
    if (any != NULL && !dt_ask_target(target, &any, 1, &answer, &lowering->arena, &call->error)) {
        lowering->status = DT_EXIT_CANNOT_RUN;
        return false;
    }
    if (any != NULL) answer = dt_vector_answer_as_runs(any, answer, &lowering->arena);
    dt_json_print(stdout, dt_answer_write(any != NULL ? any->family : NULL, &answer));
    dt_arena_reset(&lowering->arena);
    return fflush(stdout) == 0;
}

enum dt_exit dt_lower_command(struct dt_call *call) {
    struct lowering lowering = {.call = call, .status = dt_open_given_target(call)};
    if (lowering.status != DT_EXIT_CLEAN) return lowering.status;
    const struct dt_input_reader reader = {call, &lowering.arena, true, lower_one, &lowering};
    dt_read_inputs(&reader, call->arguments.operands, call->arguments.operand_count);
    dt_arena_free(&lowering.arena);
    return lowering.status;
}
