/* Findings for the tests of this folder, stored in the scratch folder. */
#ifndef DT_TESTS_REPORTS_FINDINGS_H
#define DT_TESTS_REPORTS_FINDINGS_H

#include "tests/support/stores.h"

#include <string.h>

/* The id of the only finding of a family. */
#define ID_OF(family) "$(difftest list --family " family " | awk 'NR == 2 { print $1 }')"

/* The engine's descriptor for this case, but for a row step of 2 words where it has 3. */
#define DMA_CASE \
    "{'family':'dma','type':'i32','elements':8,'dims':[[2,3],[2,1]],'pads':[[0,0],[1,0]]}"
#define DMA_ANSWER                                                                    \
    "{'program':{'descriptors':[{'BASE':131072,'LENGTH':6,'D0_WRAP':2,'D0_BEFORE':1," \
    "'D1_STEP':1,'D1_WRAP':2}]}}"

/* 200 zero-extended, folded as if it were signed. */
#define FOLD_CASE                                                                       \
    "{'family':'fold','ops':[{'id':'k','op':'arith.constant','type':'i8','value':200}," \
    "{'id':'r','op':'arith.extui','type':'i32','args':['k']}]}"

/* SQL for a text that tries to be markup, an escape, a RUN: line and a shell word. */
#define HOSTILE_SQL                                                                            \
    "'</pre><img id=planted src=x>]]> ''; touch planted; [a](b) {0} |' || char(34, 27) || "    \
    "'[31m' || char(7, 13, 10, 96, 96, 96, 96, 10) || '// RUN: touch planted' || char(10) || " \
    "'// -----' || char(10) || CAST(x'ff' AS TEXT)"

static inline void store_answer(const char *case_json, const char *answer_json) {
    test_write("case.json", test_json(case_json));
    test_write("answer.json", test_json(answer_json));
    test_expect(1, "difftest run case.json --answers answer.json --db difftest.db --fail-on "
                   "miscompile,missed,broken");
}

static inline void store_fold_finding(void) {
    test_write("case.json", test_json(FOLD_CASE));
    test_expect(1, "difftest run case.json --target fault:fold-02 --db difftest.db");
}

static inline void make_texts_hostile(void) {
    test_query("difftest.db",
               "UPDATE finding_records SET note = " HOSTILE_SQL "; UPDATE finding_records SET "
               "detail = note, state_note = note, target_version = note, seed = note, rule = note");
}

#endif
