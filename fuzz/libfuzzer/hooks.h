/* The names by which libFuzzer and a fuzz target call each other. */
#ifndef DT_FUZZ_LIBFUZZER_HOOKS_H
#define DT_FUZZ_LIBFUZZER_HOOKS_H

#include "core/base.h"

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t capacity);

#endif
