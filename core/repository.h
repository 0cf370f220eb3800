/* Paths as the user's repository has them. */
#ifndef DT_CORE_REPOSITORY_H
#define DT_CORE_REPOSITORY_H

#include "core/arena.h"

/* The path from the root, which is the nearest folder with a `.git` from the working folder up, or
 * else the working folder. "" for the root itself; NULL for what is not there, or lies outside. */
const char *dt_path_in_repository(const char *path, struct dt_arena *arena);

#endif
