#include "fuzz/generator.h"

const struct dt_generator dt_kernel_generator = {0};
