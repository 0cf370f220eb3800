/* For a tdm or gather program whose readers follow no padding and swizzle that it could declare. */
#ifndef DT_ORACLE_JUDGE_READS_H
#define DT_ORACLE_JUDGE_READS_H

#include "core/list.h"
#include "oracle/compare.h"

/* Holds what each reader gets, after the `actual` runs, against its element. It always sets the
 * verdict: if all are right, the rules on layouts are still not judged. `reads` are the program's,
 * and `address` is that of the tensor's first element. */
void dt_judge_reads(struct dt_trial *trial, const struct dt_comparison *comparison,
                    const struct dt_window *window, int64_t address, const int64_t *reads,
                    size_t count);

#endif
