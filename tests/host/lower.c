/* Takes programs through mlir-opt, several to a module: setting up for one costs more than it. */
#include "tests/host/host.h"

#include "ir/print.h"

#include <string.h>

enum { PROGRAMS_A_MODULE = 10, SECONDS_EACH = 30 };

const char host_pipeline[] =
    "tosa-to-scf,func.func(tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg),"
    "tosa-to-arith{include-apply-rescale},tosa-to-tensor,convert-elementwise-to-linalg,"
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
    "buffer-alignment=0},"
    "bufferization-lower-deallocations,convert-bufferization-to-memref,scf-forall-to-for,"
    "convert-linalg-to-loops,func.func(lower-vector-mask,lower-vector-multi-reduction),"
    "convert-vector-to-scf{full-unroll},expand-realloc,memref-expand,expand-strided-metadata,"
    "affine-expand-index-ops,lower-affine,convert-complex-to-standard,convert-math-to-funcs,"
    "convert-vector-to-llvm,convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,"
    "convert-to-llvm,reconcile-unrealized-casts";

/* For what the pipeline does not lower. Each part is there only for a program with its word. */
static const struct {
    const char *word, *lines;
} scripts[] = {
    {"linalg.pack",
     "%pack = transform.structured.match ops{[\"linalg.pack\"]} in %root\n"
     "  : (!transform.any_op) -> !transform.op<\"linalg.pack\">\n"
     "%p:3 = transform.structured.lower_pack %pack : (!transform.op<\"linalg.pack\">)\n"
     "  -> (!transform.op<\"tensor.pad\">, !transform.op<\"tensor.expand_shape\">,\n"
     "      !transform.op<\"linalg.transpose\">)\n"},
    {"linalg.unpack",
     "%unpack = transform.structured.match ops{[\"linalg.unpack\"]} in %root\n"
     "  : (!transform.any_op) -> !transform.op<\"linalg.unpack\">\n"
     "%u:4 = transform.structured.lower_unpack %unpack : (!transform.op<\"linalg.unpack\">)\n"
     "  -> (!transform.op<\"tensor.empty\">, !transform.op<\"linalg.transpose\">,\n"
     "      !transform.op<\"tensor.collapse_shape\">, !transform.op<\"tensor.extract_slice\">)\n"},
    {"linalg.softmax", "%softmax = transform.structured.match ops{[\"linalg.softmax\"]} in %root\n"
                       "  : (!transform.any_op) -> !transform.any_op\n"
                       "%s = transform.structured.decompose_interface %softmax\n"
                       "  : (!transform.any_op) -> !transform.any_op\n"},
    {"math.clampf",
     "%g = transform.structured.match ops{[\"func.func\"]} in %root\n"
     "  : (!transform.any_op) -> !transform.any_op\n"
     "%h = transform.apply_registered_pass \"math-expand-ops\"\n"
     "  with options = {ops = \"clampf\"} to %g : (!transform.any_op) -> !transform.any_op\n"},
    {"FN", "%i = transform.structured.match ops{[\"func.func\"]} in %root\n"
           "  : (!transform.any_op) -> !transform.any_op\n"
           "%j = transform.apply_registered_pass \"arith-expand\"\n"
           "  with options = {\"include-f4e2m1\" = true, \"include-f8e8m0\" = true} to %i\n"
           "  : (!transform.any_op) -> !transform.any_op\n"},
    {"vector.scan",
     "%f = transform.structured.match ops{[\"func.func\"]} in %root\n"
     "  : (!transform.any_op) -> !transform.any_op\n"
     "transform.apply_patterns to %f { transform.apply_patterns.vector.lower_scan }\n"
     "  : !transform.any_op\n"},
};

/* NULL if it needs none. */
static const char *with_script(const char *program, struct dt_arena *arena) {
    const char *lines = "";
    for (size_t i = 0; i < DT_COUNT(scripts); i++)
        if (strstr(program, scripts[i].word))
            lines = dt_arena_printf(arena, "%s%s", lines, scripts[i].lines);
    if (*lines == '\0') return NULL;
    return dt_arena_printf(arena,
                           "%smodule attributes {transform.with_named_sequence} {\n"
                           "transform.named_sequence @__transform_main(%%root: !transform.any_op"
                           " {transform.readonly}) {\n%stransform.yield\n}\n}\n",
                           program, lines);
}

/* Runs the programs that have a text and no module yet, `together` to a module. */
static bool run_together(const struct dt_mlir_tool *tool, const char *pipeline, size_t together,
                         struct host_module *programs, size_t count, struct dt_arena *arena,
                         struct dt_error *error) {
    struct dt_mlir_module *groups = DT_NEW(arena, struct dt_mlir_module, count);
    struct host_module **waiting = DT_NEW(arena, struct host_module *, count);
    size_t waiting_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!programs[i].text || programs[i].op) continue;
        struct dt_mlir_module *group = &groups[waiting_count / together];
        *group = (struct dt_mlir_module){dt_arena_printf(arena, "%smodule {\n%s}\n",
                                                         group->text ? group->text : "",
                                                         programs[i].text),
                                         DT_NO_LINES};
        waiting[waiting_count++] = &programs[i];
    }
    for (size_t i = 0; i < count && groups[i].text; i++)
        groups[i].text = dt_arena_printf(arena, "module {\n%s}\n", groups[i].text);
    if (*pipeline)
        pipeline = dt_arena_printf(arena, "builtin.module(builtin.module(%s))", pipeline);
    if (!dt_mlir_run_modules(tool, pipeline, SECONDS_EACH, groups, count, arena, error))
        return false;
    for (size_t i = 0; i < waiting_count; i++) {
        const struct dt_mlir_module *group = &groups[i / together];
        waiting[i]->failure = group->ir ? NULL : group->failure.text;
        if (!group->ir) continue;
        group->ir->release = (unsigned)tool->major;
        waiting[i]->op =
            i % together == 0 ? dt_ir_body(group->ir->first)->first : waiting[i - 1]->op->next;
    }
    return true;
}

static bool run_all(const struct dt_mlir_tool *tool, const char *pipeline, size_t together,
                    struct host_module *programs, size_t count, struct dt_arena *arena,
                    struct dt_error *error) {
    return run_together(tool, pipeline, together, programs, count, arena, error) &&
           run_together(tool, pipeline, 1, programs, count, arena, error);
}

bool host_read(const struct dt_mlir_tool *tool, struct host_module *programs, size_t count,
               struct dt_arena *arena, struct dt_error *error) {
    return run_all(tool, "", count, programs, count, arena, error);
}

static bool apply_scripts(const struct dt_mlir_tool *tool, struct host_module *programs,
                          size_t count, struct dt_arena *arena, struct dt_error *error) {
    struct host_module *scripted = DT_NEW(arena, struct host_module, count);
    for (size_t i = 0; i < count; i++)
        scripted[i].text = programs[i].text ? with_script(programs[i].text, arena) : NULL;
    if (!run_all(tool, "transform-interpreter", count, scripted, count, arena, error)) return false;
    for (size_t i = 0; i < count; i++) {
        if (scripted[i].text == NULL) continue;
        programs[i] =
            (struct host_module){scripted[i].op ? "" : NULL, .failure = scripted[i].failure};
        /* The script comes last. */
        for (const struct dt_ir_op *op = scripted[i].op ? dt_ir_body(scripted[i].op)->first : NULL;
             op && op->next; op = op->next)
            programs[i].text =
                dt_arena_printf(arena, "%s%s\n", programs[i].text, dt_ir_print_op(op, arena));
    }
    return true;
}

bool host_lower(const struct dt_mlir_tool *tool, struct host_module *programs, size_t count,
                struct dt_arena *arena, struct dt_error *error) {
    return apply_scripts(tool, programs, count, arena, error) &&
           run_all(tool, host_pipeline, PROGRAMS_A_MODULE, programs, count, arena, error);
}
