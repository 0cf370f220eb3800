/* Kernels as Triton keeps them: .ttir and .ttgir files, and the folders of its cache. */
#ifndef DT_CLI_KERNEL_FILES_H
#define DT_CLI_KERNEL_FILES_H

#include "core/family.h"

bool dt_is_kernel_path(const char *path);

/* Whether a file in a folder is only a cached kernel's metadata, or its TTGIR beside its TTIR. */
bool dt_is_kernel_by_product(const char *path);

/* The kernel, with the device, waves and options of its metadata if it has any. `device` may be
 * NULL, and otherwise takes the place of the metadata's. NULL on bad input. */
struct dt_case *dt_kernel_file_read(const char *path, const char *device, struct dt_arena *arena,
                                    struct dt_error *error);

#endif
