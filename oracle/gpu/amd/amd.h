/* What LLVM's own operations need of an AMD device. Its intrinsics are the tables in this folder.
 */
#ifndef DT_ORACLE_GPU_AMD_AMD_H
#define DT_ORACLE_GPU_AMD_AMD_H

#include "oracle/gpu/matrix.h"
#include "oracle/gpu/memory.h"

#define AMDGCN(name) "llvm.amdgcn." name

/* The device drops a write beyond all LDS, and Triton masks a lane by pointing it at byte 2^31 - 1.
 */
bool dt_amd_is_masked(uint64_t lds_pointer);

/* As dt_matrix_format_named; but gfx942 has the 8-bit floats with no negative zero. */
bool dt_amd_format_named(const struct dt_wave *wave, const char *name,
                         struct dt_matrix_format *format);

/* A fence with release order. */
void dt_amd_release(struct dt_wave *wave);

/* Inline assembly that only waits, or is empty. */
void dt_amd_run_assembly(struct dt_wave *wave);

/* A row for tensor loads and stores, whose variant is the access to LDS (tdm.c). */
void dt_amd_move_tensor(struct dt_wave *wave);

#endif
