/* Opens a store: checks what the file is, and brings it to today's format. */
#include "db/schema.h"
#include "db/sql.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BUSY_MILLISECONDS = 60000, NAP_MILLISECONDS = 5 };

/* SQLite takes "no locks available" for a lock that someone holds. */
static int wait_for_lock(void *context, int naps) {
    struct dt_store *store = context;
    store->lacks_locks = errno == ENOLCK;
    if (store->lacks_locks || naps >= BUSY_MILLISECONDS / NAP_MILLISECONDS) return false;
    sqlite3_sleep(NAP_MILLISECONDS);
    return true;
}

static void open_file(struct dt_store *store, enum dt_access access) {
    struct stat file;
    if (stat(store->path, &file) != 0) {
        if (errno != ENOENT || access != DT_TO_FILL)
            dt_sql_fail(store, "%s", errno == ENOENT ? "there is no such store" : strerror(errno));
    } else if (!S_ISREG(file.st_mode)) {
        dt_sql_fail(store, "is not a difftest store: not a regular file");
    }
    if (store->has_failed) return;
    /* The prefix keeps SQLite from reading ":memory:" or "file:..." as anything but a name. Even a
     * reader asks to write, to roll back what a killed writer left; SQLite settles for reading. */
    char *name = sqlite3_mprintf("%s%s", store->path[0] == '/' ? "" : "./", store->path);
    const int flags = SQLITE_OPEN_READWRITE | (access == DT_TO_FILL ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(name, &store->db, flags, NULL) != SQLITE_OK) dt_sql_note_failure(store);
    sqlite3_free(name);
    if (!store->has_failed) sqlite3_busy_handler(store->db, wait_for_lock, store);
}

/* Inside a transaction, so that no writer is half done. */
static size_t check_format(struct dt_store *store) {
    const int64_t tables = dt_sql_number(store, "SELECT count(*) FROM sqlite_master");
    const int64_t owner = dt_sql_number(store, "PRAGMA application_id");
    const int64_t version = dt_sql_number(store, "PRAGMA user_version");
    const int64_t bytes =
        dt_sql_number(store, "PRAGMA page_count") * dt_sql_number(store, "PRAGMA page_size");
    struct stat file = {0};
    stat(store->path, &file);
    if (owner != DT_APPLICATION_ID) {
        if (owner != 0 || tables != 0 || version != 0 ||
            (file.st_size > 0 && file.st_size != bytes))
            dt_sql_fail(store, "is not a difftest store");
    } else if (version < 0 || version > (int64_t)dt_schema_version) {
        dt_sql_fail(
            store, "comes from a newer difftest: its format is %" PRId64 ", and this one reads %zu",
            version, dt_schema_version);
    } else if (file.st_size < bytes) {
        dt_sql_fail(store, "the store is truncated: it has %" PRId64 " of its %" PRId64 " bytes",
                    (int64_t)file.st_size, bytes);
    }
    return (size_t)version;
}

static void migrate(struct dt_store *store, size_t version) {
    for (size_t step = version; step < dt_schema_version; step++)
        dt_sql_script(store, dt_schema_steps[step]);
    char stamp[80];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
             DT_APPLICATION_ID, dt_schema_version);
    dt_sql_script(store, stamp);
}

/* Reading never changes a file, so an older store is brought up to date in a private copy. */
static void switch_to_copy(struct dt_store *store) {
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->db, "main");
    const bool is_copied = backup != NULL && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    sqlite3_close(store->db);
    store->db = copy;
    if (!is_copied) dt_sql_note_failure(store);
}

static void bring_up_to_date(struct dt_store *store, enum dt_access access) {
    dt_sql_script(store, "BEGIN");
    size_t version = check_format(store);
    dt_sql_script(store, "COMMIT");
    if (store->has_failed || version == dt_schema_version) return;
    if (access == DT_TO_READ) switch_to_copy(store);
    dt_sql_script(store, "BEGIN IMMEDIATE");
    if (access != DT_TO_READ) version = check_format(store); /* another campaign may have won */
    migrate(store, version);
    dt_sql_script(store, "COMMIT");
}

struct dt_store *dt_store_open(const char *path, enum dt_access access, struct dt_error *error) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size must fail the write, not end us */
    struct dt_store *store = dt_allocated(calloc(1, sizeof *store));
    store->path = dt_allocated(strdup(path));
    open_file(store, access);
    bring_up_to_date(store, access);
    if (dt_sql_check(store, error)) return store;
    dt_store_close(store);
    return NULL;
}

void dt_store_close(struct dt_store *store) {
    if (store == NULL) return;
    sqlite3_close_v2(store->db);
    free(store->path);
    free(store);
}
