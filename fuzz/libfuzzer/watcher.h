/* A lowering that crashes, hangs or draws a sanitizer's report takes the fuzzer's process with it.
 * So the fuzzer runs in a child, and its parent makes a finding of the case that it had in hand. */
#ifndef DT_FUZZ_LIBFUZZER_WATCHER_H
#define DT_FUZZ_LIBFUZZER_WATCHER_H

#include "fuzz/libfuzzer/settings.h"

/* Returns in the child alone, with a target that tells the parent of each case before it lowers
 * it. The parent ends as the child does. */
struct dt_target *dt_watch(const struct dt_settings *settings);

#endif
