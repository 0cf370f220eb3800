#include "cli/commands.h"
#include "cli/harness.h"
#include "core/json.h"
#include "lowering/mlir/mlir.h"
#include "reports/text.h"

static void put_open_target(struct dt_call *call, const char *path) {
    const struct dt_target *target = call->harness.target;
    const char *spec = target->options.spec;
    json_t *families = json_array();
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++)
        if (target->scope.of[id].included)
            json_array_append_new(families, json_string(dt_families[id]->name));
    if (DT_GIVEN(call, JSON)) {
        dt_json_print(stdout, json_pack("{ss so so so}", "name", spec, "version",
                                        dt_json_text(target->version), "path", dt_json_text(path),
                                        "families", families));
        return;
    }
    printf("%-13s ", spec);
    dt_put_text(stdout, dt_arena_printf(&call->arena, "%s%s%s:", target->version,
                                        path[0] != '\0' ? " at " : "", path));
    for (size_t i = 0; i < json_array_size(families); i++)
        printf(" %s", json_string_value(json_array_get(families, i)));
    putchar('\n');
    json_decref(families);
}

static void put_target(struct dt_call *call, const char *spec, const char *path) {
    if (dt_open_target(call, spec, NULL) == DT_EXIT_CLEAN)
        put_open_target(call, path);
    else
        dt_complain(call);
}

/* A compiler that python3 may import. It is no error if it does not. */
static void put_python_target(struct dt_call *call, const char *name, const char *package) {
    const bool is_found = dt_open_target(call, name, NULL) == DT_EXIT_CLEAN;
    if (is_found) put_open_target(call, "");
    if (DT_GIVEN(call, JSON)) return;
    if (is_found)
        printf("%-13s that one, which python3 imports\n", name);
    else
        printf("%-13s not found; python3 imports it after `pip install %s`\n", name, package);
    printf("%-13s the one that this Python imports\n",
           dt_arena_printf(&call->arena, "%s:PYTHON", name));
}

enum dt_exit dt_targets_command(struct dt_call *call) {
    put_target(call, "engine", "");
    const struct dt_mlir_installations found = dt_mlir_installed(&call->arena);
    for (size_t i = 0; i < found.count; i++)
        put_target(call, found.at[i].spec, found.at[i].path);
    if (!DT_GIVEN(call, JSON))
        printf("%-13s %s\nmlir:PATH     that mlir-opt, or a downstream tool\n", "mlir",
               found.count > 0 ? "the newest of those"
                               : "not found; on Debian, install mlir-22-tools and llvm-22");
    put_python_target(call, "triton", "triton");
    put_python_target(call, "wave", "wave-lang");
    if (!DT_GIVEN(call, JSON))
        puts("fault:ID      the engine with a past bug put back; see `difftest faults`\n"
             "exec:COMMAND  any program that reads a case a line and writes an answer a line");
    return DT_EXIT_CLEAN;
}
