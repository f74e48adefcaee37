/* The few calls of a run that tell what a fault did. */
#pragma once

#include "explore/fault.h"
#include "explore/symbols.h"

/* A new array of lines: the calls on the fault's objects and the failed calls, from shortly before
 * the fault fired, and then the last of those in a second run that failed. */
json_t *call_excerpt(const struct evidence *run, const struct fault *fault, const char *rule_name,
                     const struct symbols *symbols);
