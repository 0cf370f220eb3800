#include "cli/commands.h"
#include "core/json.h"
#include "oracle/interp/meaning.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A Markdown table, which is the manual's too. */
static void put_table(struct dt_words names) {
    printf("| dialect | operations |\n|---|---|");
    for (size_t i = 0; i < names.count; i++) {
        const int length = (int)strcspn(names.at[i], ".");
        if (i == 0 || strncmp(names.at[i], names.at[i - 1], (size_t)length + 1) != 0)
            printf("%s\n| `%.*s` |", i > 0 ? " |" : "", length, names.at[i]);
        printf(" `%s`", names.at[i] + length + 1);
    }
    puts(" |");
}

enum dt_exit dt_operations_command(struct dt_call *call) {
    struct dt_words names = {0};
    for (const struct dt_meaning *const *table = dt_dialects; *table != NULL; table++)
        for (const struct dt_meaning *row = *table; row->name != NULL; row++)
            *DT_APPEND(&call->arena, names.at, names.count) = row->name;
    if (names.at != NULL) qsort((void *)names.at, names.count, sizeof *names.at, by_name);
    for (size_t i = 0; DT_GIVEN(call, JSON) && i < names.count; i++)
        dt_json_print(stdout, json_pack("{ss}", "name", names.at[i]));
    if (!DT_GIVEN(call, JSON)) put_table(names);
    return DT_EXIT_CLEAN;
}
