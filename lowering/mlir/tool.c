#include "lowering/mlir/tool.h"

#include "ir/scan.h"
#include "lowering/mlir/mlir.h"
#include "lowering/mlir/parts.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { OLDEST_MAJOR = 16, NEWEST_MAJOR = 60, SUGGESTED_MAJOR = 22 };

#define DIALECTS_MARK "Available Dialects:"
#define VERSION_MARK "LLVM version "

/* ---- Finding programs ---- */

static const char *find_in_path(const char *name, struct dt_arena *arena) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? name : NULL;
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        const char *path = dt_arena_printf(arena, "%.*s/%s", length, folder, name);
        if (length > 0 && access(path, X_OK) == 0) return path;
        folder += length;
    }
    return NULL;
}

static const char *find_numbered(const char *name, int major, struct dt_arena *arena) {
    return find_in_path(dt_arena_printf(arena, "%s-%d", name, major), arena);
}

/* What a tool prints for --version or --help, from `mark` on. */
static const char *ask(const char *path, const char *option, const char *mark,
                       struct dt_arena *arena, struct dt_error *error) {
    struct dt_captured captured;
    if (!dt_process_run((const char *const[]){path, option, NULL}, "", 0, DT_MLIR_PROBE_SECONDS,
                        arena, &captured, error))
        return NULL;
    const char *found = strstr(captured.output, mark);
    if (found) return found + strlen(mark);
    dt_error_set(error, "%s is not built like mlir-opt: its %s does not print \"%s\"", path, option,
                 mark);
    return NULL;
}

static bool identify(const char *path, struct dt_mlir_installation *found, struct dt_arena *arena,
                     struct dt_error *error) {
    const char *version = ask(path, "--version", VERSION_MARK, arena, error);
    if (!version) return false;
    long major = strtol(version, NULL, 10);
    if (major < OLDEST_MAJOR || major > INT_MAX)
        return DT_FAIL(error, "%s is older than MLIR %d", path, OLDEST_MAJOR);
    *found = (struct dt_mlir_installation){
        .spec = dt_arena_printf(arena, "mlir-%ld", major),
        .path = path,
        .version = dt_arena_text(arena, version, strcspn(version, " \n")),
        .major = (int)major,
    };
    return true;
}

/* The mlir-opt with no number in its name; its `major` is 0 if there is none that works. */
static struct dt_mlir_installation find_unnumbered(struct dt_arena *arena) {
    struct dt_mlir_installation found = {0};
    struct dt_error ignored;
    const char *path = find_in_path("mlir-opt", arena);
    if (path) identify(path, &found, arena, &ignored);
    return found;
}

static const char *find_major(int major, const struct dt_mlir_installation *unnumbered,
                              struct dt_arena *arena) {
    return unnumbered->major == major ? unnumbered->path : find_numbered("mlir-opt", major, arena);
}

struct dt_mlir_installations dt_mlir_installed(struct dt_arena *arena) {
    struct dt_mlir_installations all = {0};
    struct dt_mlir_installation unnumbered = find_unnumbered(arena), found;
    struct dt_error ignored;
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR; major--) {
        const char *path = find_major(major, &unnumbered, arena);
        if (path && identify(path, &found, arena, &ignored))
            *DT_APPEND(arena, all.at, all.count) = found;
    }
    return all;
}

bool dt_mlir_tool_find(int major, struct dt_mlir_tool *tool, struct dt_arena *arena,
                       struct dt_error *error) {
    struct dt_mlir_installation unnumbered = find_unnumbered(arena);
    const char *path = major ? find_major(major, &unnumbered, arena) : NULL;
    for (int tried = NEWEST_MAJOR; !major && !path && tried >= OLDEST_MAJOR; tried--)
        path = find_major(tried, &unnumbered, arena);
    if (path) return dt_mlir_tool_probe(path, tool, arena, error);
    return DT_FAIL(error,
                   "no %s in PATH; install it (on Debian, mlir-%d-tools) or name a tool with "
                   "--target mlir:PATH",
                   major ? dt_arena_printf(arena, "mlir-opt-%d", major) : "mlir-opt",
                   major ? major : SUGGESTED_MAJOR);
}

const char *dt_mlir_companion(const struct dt_mlir_tool *tool, const char *name,
                              struct dt_arena *arena) {
    if (strcmp(name, "mlir-runner") == 0 && tool->major < 20) name = "mlir-cpu-runner";
    /* The real file, not a link to it in /usr/bin, lies beside those of its own build. */
    char real[PATH_MAX];
    const char *beside = NULL;
    if (realpath(tool->path, real)) {
        *strrchr(real, '/') = '\0';
        beside = find_in_path(dt_arena_printf(arena, "%s/%s", real, name), arena);
    }
    return beside ? beside : find_numbered(name, tool->major, arena);
}

/* ---- What a tool has ---- */

static bool try_text(const struct dt_mlir_tool *tool, const char *text, struct dt_arena *arena,
                     struct dt_error *error) {
    const struct dt_mlir_run run = {tool, "", DT_MLIR_PROBE_SECONDS};
    struct dt_mlir_part part = {.text = text};
    return dt_mlir_run_parts(&run, &part, 1, arena, error) &&
           (part.fate == DT_PART_PRINTED || DT_FAIL(error, "%s", part.result));
}

bool dt_mlir_accepts(const struct dt_mlir_tool *tool, const char *text, struct dt_arena *arena) {
    struct dt_error ignored;
    return try_text(tool, text, arena, &ignored);
}

bool dt_mlir_tool_probe(const char *path, struct dt_mlir_tool *tool, struct dt_arena *arena,
                        struct dt_error *error) {
    const char *program = find_in_path(path, arena);
    if (!program) return DT_FAIL(error, "%s is not a program that can be run", path);
    struct dt_mlir_installation found;
    if (!identify(program, &found, arena, error)) return false;
    *tool = (struct dt_mlir_tool){.path = program,
                                  .command = basename(program),
                                  .version = found.version,
                                  .major = found.major,
                                  .help = ask(program, "--help", DIALECTS_MARK, arena, error)};
    if (!tool->help) return false;
    /* A tool that fails on everything would otherwise give a finding for each case. */
    return try_text(tool, "", arena, error) ||
           DT_FAIL_IN(error, "%s fails on an empty module", path);
}

bool dt_mlir_has_dialect(const struct dt_mlir_tool *tool, const char *dialect) {
    const char *at = tool->help;
    do {
        if (dt_scan_take(&at, dialect) && !dt_scan_is_word(*at)) return true;
        while (dt_scan_is_word(*at))
            at++;
    } while (dt_scan_take(&at, ","));
    return false;
}

/* Passes are indented by six spaces, and their options by eight. */
bool dt_mlir_has_pass(const struct dt_mlir_tool *tool, const char *pass) {
    char line[128];
    snprintf(line, sizeof line, "\n      --%.*s ", (int)strcspn(pass, "{,) \t\r\n"), pass);
    return strstr(tool->help, line) != NULL;
}
