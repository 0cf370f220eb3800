#include "lowering/faults/faults.h"
#include "cli/commands.h"
#include "core/json.h"

enum dt_exit dt_faults_command(struct dt_call *call) {
    const struct dt_fault *fault = NULL;
    for (size_t i = 0; (fault = dt_fault_at(i)) != NULL; i++) {
        const char *family = dt_families[fault->family]->name;
        if (DT_GIVEN(call, JSON))
            dt_json_print(stdout, json_pack("{ss ss ss ss}", "id", fault->id, "family", family,
                                            "source", fault->source, "summary", fault->summary));
        else
            printf("%-10s %s\n%10s from %s\n", fault->id, fault->summary, "", fault->source);
    }
    return DT_EXIT_CLEAN;
}
