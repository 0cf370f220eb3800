/* What the host cannot confirm, and why. */
#include "tests/host/host.h"

#include "fuzz/ir/builder.h"

#include <stdlib.h>
#include <string.h>

#define NO_LOWERING "complex.bitcast math.isinf math.isnormal"

static const struct {
    const char *why, *rows;
} unreachable[] = {
    {"MLIR 22 has no lowering of it",
     NO_LOWERING " affine.dma_start affine.dma_wait memref.dma_start memref.dma_wait "
                 "tensor.bitcast tensor.gather tensor.scatter"},
    {"only older releases have it",
     "arith.maxf arith.minf bufferization.to_memref linalg.batch_matmul_transpose_a "
     "linalg.batch_matmul_transpose_b linalg.elemwise_binary linalg.elemwise_unary "
     "linalg.matmul_transpose_a linalg.matmul_transpose_b linalg.matmul_unsigned "
     "llvm.intr.experimental.stepvector llvm.mlir.null memref.tensor_store tensor.pack "
     "tensor.unpack "
     "tosa.div tosa.int_div tosa.reduce_prod vector.extractelement vector.flat_transpose "
     "vector.insertelement vector.matrix_multiply vector.splat"},
    {"only the reader of LLVM IR makes it",
     "llvm.intr.canonicalize llvm.intr.fptosi.sat llvm.intr.fptoui.sat"},
    {"only IREE has it", "util.call util.return"},
    {"the host has no scalable vectors",
     "llvm.intr.vscale vector.scalable.extract vector.scalable.insert vector.vscale"},
    {"it ends the run", "llvm.intr.trap llvm.unreachable ub.unreachable"},
    {"it computes nothing",
     "llvm.intr.dbg.* llvm.intr.experimental.noalias.scope.decl vector.print"},
};

const char *host_why_unreachable(const char *row) {
    const size_t length = strlen(row);
    for (size_t i = 0; i < DT_COUNT(unreachable); i++)
        for (const char *at = unreachable[i].rows; (at = strstr(at, row)) != NULL; at++)
            if (at[length] == ' ' || at[length] == '\0') return unreachable[i].why;
    return dt_is_among("tt. ttg. ttng. amdg. amdgpu. gpu. nvvm. rocdl.", row) ? "it is for a GPU"
                                                                              : NULL;
}

const char *host_never_lowered(const char *program, struct dt_arena *arena) {
    for (const char *at = NO_LOWERING; *at != '\0'; at += strspn(at, " ")) {
        const char *name = dt_arena_text(arena, at, strcspn(at, " "));
        if (strstr(program, name)) return name;
        at += strlen(name);
    }
    return NULL;
}

/* Each was read in MLIR's source. A program may meet it if one of its lines has both words. */
static const struct {
    const char *why, *words[2];
} faults[] = {
    {"arith-expand rounds to f4E2M1FN wrongly", {"arith.truncf", "f4E2M1FN"}},
    {"arith-expand takes the least f8E8M0FNU for 0", {"arith.extf", "f8E8M0FNU"}},
    {"convert-vector-to-llvm masks a maximum or minimum with a number near 0",
     {"{ vector.", "imumf>"}},
    {"convert-arith-to-llvm only assumes a rounding mode", {"arith.truncf", "ward"}},

    {"index.ceildivs negates the least number", {"index.ceildivs", ""}},
    {"one-shot-bufferize takes a masked or partial write for a whole one",
     {"vector.transfer_write", "tensor<"}},
    {"tosa-to-linalg rounds a negative position toward 0", {"tosa.resize", "i8>"}},
};

static bool has_wide_case(const char *program) {
    for (const char *at = program; (at = strstr(at, " case ")) != NULL; at++)
        if (strtoll(at + strlen(" case "), NULL, 10) > INT32_MAX) return true;
    return false;
}

const char *host_known_fault(const char *program) {
    if (has_wide_case(program)) return "convert-scf-to-cf keeps 32 bits of a switch's cases";
    for (size_t i = 0; i < DT_COUNT(faults); i++)
        for (const char *at = program; (at = strstr(at, faults[i].words[0])) != NULL; at++)
            if (memmem(at, strcspn(at, "\n"), faults[i].words[1], strlen(faults[i].words[1])))
                return faults[i].why;
    return NULL;
}
