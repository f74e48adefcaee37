/* Finds out whether the traced threads are only waiting. */
#pragma once

#include "cli/supervisor/fast_forward/descriptors.h"

/* The caller has read the CPU times first, with tracer_read_cpu. For ACTIVITY_OUTSIDE, sets
 * `*reason` to words such as "curl waited for a terminal", which the caller frees. */
enum activity activity_observe(struct tracer *tracer, struct descriptors *descriptors,
                               char **reason);
