#include "lowering/mlir/families/vector/host.h"

#include "core/clock.h"
#include "core/draft.h"
#include "core/words.h"
#include "ir/attributes.h"
#include "lowering/mlir/families/vector/harness.h"
#include "lowering/mlir/families/vector/passes.h"
#include "lowering/process.h"

#include <string.h>

#define SECONDS_A_CALL 0.5

/* Two ways to make code executable that share as little as they can. One works in place and moves
 * whole rows; the other copies before every write and moves single elements. */
static const struct route {
    bool copies;
    const char *transfer_options;
    const char *older_options; /* before DT_VECTOR_MODERN_MAJOR, where rank 0 is out of reach */
} routes[] = {
    {.copies = false, .transfer_options = "target-rank=1", .older_options = "target-rank=1"},
    {.copies = true,
     .transfer_options = "target-rank=0 full-unroll",
     .older_options = "full-unroll"},
};

enum { ROUTES = DT_COUNT(routes) };

/* One case on one route. */
struct job {
    struct dt_vector_call call;
    const char *module; /* that holds its lowered function */
    struct dt_vector_run run;
    const char *unsupported, *death; /* at most one is set */
};

struct host {
    const struct dt_mlir_target *mlir;
    const char *runner;
    struct dt_arena *arena;
    struct dt_error *error;
};

/* The first operation inside `holder` that passes the test, or NULL. */
static const char *find_op(const struct dt_ir_op *holder, bool (*test)(const struct dt_ir_op *op)) {
    for (size_t region = 0; region < holder->regions.count; region++)
        for (size_t block = 0; block < holder->regions.at[region].blocks.count; block++)
            for (const struct dt_ir_op *op = holder->regions.at[region].blocks.at[block].first; op;
                 op = op->next) {
                const char *found = test(op) ? op->name : find_op(op, test);
                if (found) return found;
            }
    return NULL;
}

static bool is_not_llvm(const struct dt_ir_op *op) {
    return !dt_starts_with(op->name, "llvm.");
}

static bool depends_on_route(const struct dt_ir_op *op) {
    return dt_starts_with(op->name, "tensor.") || dt_starts_with(op->name, "vector.transfer_");
}

/* Whether it may cover its whole tensor. There is one bufferizer to decide that, and to drop the
 * old contents, so a second route would be no check on the first. */
static bool writes_tensor_at_origin(const struct dt_ir_op *op) {
    if (strcmp(op->name, "vector.transfer_write") != 0 || op->results.count == 0 ||
        strchr(op->results.at[0].type->text, '?'))
        return false;
    for (size_t i = 0; i < op->operands.count; i++) {
        const struct dt_ir_value *operand = op->operands.at[i];
        int64_t number;
        if (operand->op && strcmp(operand->op->name, "tensor.empty") == 0) return false;
        if (strcmp(operand->type->text, "index") == 0 &&
            !(operand->op && dt_ir_int(dt_ir_attribute(operand->op, "value"), &number) &&
              number == 0))
            return false;
    }
    return true;
}

static const char *why_not_run(const struct host *host, const struct dt_vector_case *vector,
                               const struct dt_ir_op *function) {
    if (!host->runner) return "mlir-runner is missing";
    if (find_op(function, writes_tensor_at_origin))
        return "a write at the origin of a tensor that the pipeline does not bufferize";
    return dt_vector_why_not_run(vector);
}

/* Cases' functions are called f and a number. The harness defines its own memrefCopy. */
static bool is_needed(const char *op, size_t length, struct job *const *jobs, size_t count) {
    static const char key[] = "sym_name = \"";
    const char *name = memmem(op, length, key, strlen(key));
    if (!dt_starts_with(op, "  \"llvm.") || !name) return false;
    name += strlen(key);
    for (size_t i = 0; i < count; i++)
        if (dt_starts_with(name, jobs[i]->call.symbol) && name[strlen(jobs[i]->call.symbol)] == '"')
            return true;
    return !dt_starts_with(name, "memrefCopy\"") &&
           !(name[0] == 'f' && name[1] >= '0' && name[1] <= '9');
}

/* In the generic form, each operation of a module starts a line with two spaces and a quote. */
static void write_lowered(struct job *const *jobs, size_t count, FILE *out) {
    static const char start[] = "\n  \"";
    const char *module_end = strstr(jobs[0]->module, "\n})");
    for (const char *op = strstr(jobs[0]->module, start), *next; op && op < module_end; op = next) {
        next = strstr(op + 1, start);
        const size_t length = (size_t)((next && next < module_end ? next : module_end) - op);
        if (is_needed(op + 1, length, jobs, count)) fwrite(op + 1, 1, length, out);
    }
}

static bool start_runner(const struct host *host, struct job *const *jobs, size_t count,
                         struct dt_captured *captured) {
    struct dt_vector_call *calls = DT_NEW(host->arena, struct dt_vector_call, count);
    for (size_t i = 0; i < count; i++)
        calls[i] = jobs[i]->call;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    write_lowered(jobs, count, out);
    dt_vector_write_harness(calls, count, out, host->arena);
    const char *text = dt_draft_close(&draft, host->arena);
    const char *const arguments[] = {host->runner, "--O0", "--mattr=-avx512f",
                                     "--entry-point-result=void", NULL};
    const double seconds = DT_MLIR_START_SECONDS + host->mlir->base.options.timeout_seconds +
                           SECONDS_A_CALL * (double)count;
    const bool has_started =
        dt_process_run(arguments, text, draft.bytes, seconds, host->arena, captured, host->error);
    return has_started;
}

/* Jobs of one module. If the runner dies, the culprit is run alone: an earlier function may have
 * written over its memory. */
static bool run_jobs(const struct host *host, struct job *const *jobs, size_t count) {
    struct dt_captured captured;
    if (count == 0 || dt_stop_requested()) return true;
    if (!start_runner(host, jobs, count, &captured)) return false;
    size_t done = 0;
    for (size_t at = 1; done < count; done++) {
        struct job *job = jobs[done];
        const size_t bytes = dt_vector_printed_bytes(job->call.vector);
        if (at + bytes > captured.output_bytes) break;
        if (!dt_vector_read_printed(job->call.vector, captured.output + at, &job->run, host->arena))
            job->unsupported = "a result with a strided layout";
        at += bytes;
    }
    if (done == count) return true;
    const bool has_compiled = captured.output_bytes > 0;
    if (count > 1) {
        const size_t first = has_compiled ? 1 : count / 2;
        return run_jobs(host, jobs + done, first) &&
               run_jobs(host, jobs + done + first, count - done - first);
    }
    if (has_compiled && captured.ending == DT_SIGNALLED)
        jobs[0]->death = dt_describe_status(captured.status, host->arena);
    else
        jobs[0]->unsupported = "mlir-runner cannot run it";
    return true;
}

/* A module of which one function failed comes back in many parts, and each would need a runner. */
static bool lower_together(const struct host *host, struct dt_mlir_piece *pieces, size_t count) {
    if (!dt_mlir_run_batch(host->mlir, pieces, count, NULL, 0, host->arena, host->error))
        return false;
    struct dt_mlir_piece *again = DT_NEW(host->arena, struct dt_mlir_piece, count);
    for (size_t failed = 0; failed < count; failed++)
        for (size_t i = 0; pieces[failed].text && !pieces[failed].output && i < count; i++)
            if (pieces[i].output && strcmp(pieces[i].pipeline, pieces[failed].pipeline) == 0)
                again[i] = pieces[i];
    if (!dt_mlir_run_batch(host->mlir, again, count, NULL, 0, host->arena, host->error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (again[i].text) pieces[i] = again[i];
    return true;
}

static bool run_modules(const struct host *host, struct job *jobs, size_t count) {
    struct job **group = DT_NEW(host->arena, struct job *, count);
    for (size_t first = 0; first < count; first++) {
        size_t size = 0;
        for (size_t i = first; jobs[first].module && i < count; i++)
            if (jobs[i].module == jobs[first].module) group[size++] = &jobs[i];
        if (!run_jobs(host, group, size)) return false;
        while (size > 0)
            group[--size]->module = NULL;
    }
    return true;
}

static void take_lowered(struct job *job, const struct dt_mlir_piece *piece,
                         struct dt_arena *arena) {
    const char *left = piece->function ? find_op(piece->function, is_not_llvm) : NULL;
    if (!piece->function)
        job->unsupported = "the passes that make the code executable fail";
    else if (left)
        job->unsupported = dt_arena_printf(arena, "%s is not lowered to LLVM", left);
    else
        job->module = piece->output;
}

static struct dt_answer answer_of(const struct job *jobs, struct dt_arena *arena) {
    struct dt_vector_program *program = DT_NEW(arena, struct dt_vector_program, 1);
    const char *death = NULL;
    for (size_t route = 0; route < ROUTES && jobs[route].call.vector; route++) {
        if (jobs[route].unsupported) return dt_unsupported(jobs[route].unsupported);
        if (jobs[route].death)
            death = jobs[route].death;
        else
            *DT_APPEND(arena, program->runs.at, program->runs.count) = jobs[route].run;
    }
    if (!death) return dt_lowered(program);
    if (program->runs.count > 0) return dt_unsupported("it dies on one route to the host only");
    return dt_crashed("run", dt_arena_printf(arena, "the compiled function %s", death));
}

static bool is_buffer_boundary(const struct dt_ir_op *op) {
    return dt_starts_with(op->name, "bufferization.to_");
}

/* The piece's pipeline and then the route. Half bufferized code cannot be analysed again. */
static const char *extend(const struct dt_mlir_piece *piece, const struct route *route, int major,
                          struct dt_arena *arena) {
    const bool is_wrapped = dt_starts_with(piece->pipeline, "builtin.module(");
    const bool copies = route->copies || find_op(piece->function, is_buffer_boundary);
    return dt_arena_printf(
        arena,
        "%.*s,func.func(lower-vector-mask),empty-tensor-to-alloc-tensor,"
        "one-shot-bufferize{" DT_VECTOR_BUFFERIZE_OPTIONS "%s},convert-vector-to-scf{%s},"
        "convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-scf-to-cf,"
        "convert-vector-to-llvm,finalize-memref-to-llvm,convert-arith-to-llvm,convert-ub-to-llvm,"
        "convert-cf-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts%s",
        (int)strlen(piece->pipeline) - is_wrapped, piece->pipeline,
        copies ? " copy-before-write" : "",
        major < DT_VECTOR_MODERN_MAJOR ? route->older_options : route->transfer_options,
        is_wrapped ? ")" : "");
}

bool dt_vector_run_on_host(const struct dt_mlir_target *mlir, const struct dt_case *const *cases,
                           const struct dt_mlir_piece *pieces, size_t count,
                           struct dt_answer *answers, struct dt_arena *arena,
                           struct dt_error *error) {
    const struct host host = {mlir, dt_mlir_companion(&mlir->tool, "mlir-runner", arena), arena,
                              error};
    struct job *jobs = DT_NEW(arena, struct job, count * ROUTES);
    struct dt_mlir_piece *lowered = DT_NEW(arena, struct dt_mlir_piece, count * ROUTES);
    for (size_t n = 0; n < count * ROUTES; n++) {
        const struct dt_mlir_piece *piece = &pieces[n / ROUTES];
        const struct dt_vector_case *vector = (const struct dt_vector_case *)cases[n / ROUTES];
        if (!piece->function || (n % ROUTES > 0 && !find_op(piece->function, depends_on_route)))
            continue;
        jobs[n].call = (struct dt_vector_call){vector, piece->symbol};
        jobs[n].unsupported = why_not_run(&host, vector, piece->function);
        if (!jobs[n].unsupported)
            lowered[n] =
                (struct dt_mlir_piece){piece->text, piece->symbol,
                                       extend(piece, &routes[n % ROUTES], mlir->tool.major, arena)};
    }
    if (!lower_together(&host, lowered, count * ROUTES)) return false;
    for (size_t n = 0; n < count * ROUTES; n++)
        if (lowered[n].text) take_lowered(&jobs[n], &lowered[n], arena);
    if (!run_modules(&host, jobs, count * ROUTES)) return false;
    for (size_t i = 0; i < count; i++)
        if (pieces[i].function) answers[i] = answer_of(&jobs[i * ROUTES], arena);
    return true;
}
