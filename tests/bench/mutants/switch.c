#include "tests/bench/mutants/switch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int32_t mutant_chosen = NO_MUTANT;
uint8_t *mutants_reached;

/* The map is shared, so that the processes which a test starts count too. */
__attribute__((constructor)) static void read_environment(void) {
    const char *chosen = getenv("DT_MUTANT"), *path = getenv("DT_MUTANTS_REACHED");
    if (chosen != NULL) mutant_chosen = (int32_t)strtol(chosen, NULL, 10);
    if (path == NULL) return;
    const int file = open(path, O_RDWR);
    const size_t bytes = (size_t)lseek(file, 0, SEEK_END);
    mutants_reached = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mutants_reached == MAP_FAILED) abort();
    close(file);
}
