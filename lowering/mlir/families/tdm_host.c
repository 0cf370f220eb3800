#include "lowering/mlir/families/tdm_host.h"

#include "core/draft.h"
#include "lowering/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { COMPILE_SECONDS = 120 };

static const char intrinsic[] = "@llvm.amdgcn.tensor.load.to.lds(";

static const char recorder[] =
    "@words = global [20 x i32] zeroinitializer, align 4\n"
    "define internal void @record(<4 x i32> %g0, <8 x i32> %g1, <4 x i32> %g2, <4 x i32> %g3,"
    " i32 %cache) {\n"
    "  store <4 x i32> %g0, ptr @words, align 4\n"
    "  store <8 x i32> %g1, ptr getelementptr (i32, ptr @words, i64 4), align 4\n"
    "  store <4 x i32> %g2, ptr getelementptr (i32, ptr @words, i64 12), align 4\n"
    "  store <4 x i32> %g3, ptr getelementptr (i32, ptr @words, i64 16), align 4\n"
    "  ret void\n"
    "}\n";

/* False unless the intrinsic is declared with the recorder's parameters. */
static bool write_with_recorder(const char *llvm_ir, FILE *out) {
    static const char parameters[] = "<4 x i32>, <8 x i32>, <4 x i32>, <4 x i32>, i32 immarg)";
    bool is_declared = false;
    for (const char *line = llvm_ir; *line != '\0';) {
        const size_t length = strcspn(line, "\n");
        const char *name = memmem(line, length, intrinsic, sizeof intrinsic - 1);
        const char *rest = name ? name + sizeof intrinsic - 1 : line;
        if (name != NULL && strncmp(line, "declare ", 8) == 0) {
            is_declared = strncmp(rest, parameters, sizeof parameters - 1) == 0;
            fputs(recorder, out);
        } else {
            if (name != NULL) fprintf(out, "%.*s@record(", (int)(name - line), line);
            fprintf(out, "%.*s\n", (int)(line + length - rest), rest);
        }
        line += length + (line[length] == '\n');
    }
    return is_declared;
}

static bool succeeds(const char *const *arguments, const char *input, struct dt_arena *arena) {
    struct dt_captured captured;
    struct dt_error error;
    return dt_process_run(arguments, input, strlen(input), COMPILE_SECONDS, arena, &captured,
                          &error) &&
           captured.ending == DT_EXITED && captured.status == 0;
}

static void *build_and_load(const char *llc, const char *llvm_ir, struct dt_arena *arena) {
    struct dt_scratch scratch;
    if (!dt_scratch_open(&scratch, arena)) return NULL;
    const char *object = dt_arena_printf(arena, "%s/tdm.o", scratch.path);
    const char *shared = dt_arena_printf(arena, "%s/tdm.so", scratch.path);
    const char *const compile[] = {llc,    "-O0", "--filetype=obj", "--relocation-model=pic", "-o",
                                   object, NULL};
    const char *const link[] = {"cc", "-shared", "-nostdlib", "-o", shared, object, NULL};
    const bool is_built = succeeds(compile, llvm_ir, arena) && succeeds(link, "", arena);
    void *library = is_built ? dlopen(shared, RTLD_NOW | RTLD_LOCAL) : NULL;
    dt_scratch_close(&scratch);
    return library;
}

const char *dt_tdm_host_open(const char *llc, const char *llvm_ir, struct dt_tdm_host *host,
                             struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    const bool is_known = write_with_recorder(llvm_ir, out);
    const char *text = dt_draft_close(&draft, arena);
    host->library = is_known ? build_and_load(llc, text, arena) : NULL;
    if (!is_known) return "run-time operands lower to an intrinsic that is not known";
    host->words = host->library ? dlsym(host->library, "words") : NULL;
    return host->words ? NULL : "run-time operands need llc, cc and a temporary folder that work";
}
