/* An input is a case file. */
#include "core/case_file.h"
#include "fuzz/libfuzzer/hooks.h"
#include "fuzz/libfuzzer/readers/engine_check.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    struct dt_case_file file = {.descriptor = memfd_create("cases", 0), .is_dialogue = count % 2};
    if (pwrite(file.descriptor, bytes, count, 0) != (ssize_t)count) abort();
    struct dt_arena arena = {0};
    struct dt_error error;
    for (enum dt_cut cut = DT_CUT_BROKEN; cut != DT_CUT_END;) {
        json_t *json = NULL;
        size_t line = 0;
        cut = dt_case_file_next(&file, &json, &line, &error);
        const struct dt_case *any =
            cut == DT_CUT_OBJECT ? dt_case_read(json, &arena, &error) : NULL;
        if (any != NULL) dt_check_on_engine(any, &arena);
        json_decref(json);
    }
    dt_arena_free(&arena);
    dt_case_file_free(&file);
    close(file.descriptor);
    return 0;
}
