/* Puts what each load of a program read at its place in the case's tile. */
#ifndef DT_ORACLE_JUDGE_BLOCK_ASSEMBLY_H
#define DT_ORACLE_JUDGE_BLOCK_ASSEMBLY_H

#include "oracle/reference/block.h"

/* The program's operands are evaluated, and its loads small enough to run. False, with the verdict
 * set, if the loads do not make up a tile of the case's size and layout. */
bool dt_block_assemble(struct dt_trial *trial, const struct dt_block_matrix *matrix,
                       const struct dt_block_program *program, struct dt_runs *tile);

#endif
