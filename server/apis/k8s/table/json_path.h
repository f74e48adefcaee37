/* The part of JSONPath that printer columns use: .name, ['name'], [0], [-1], [*], and filters such
 * as [?(@.type=="Ready")] with == or !=. */
#pragma once

#include <jansson.h>

/* The first value that the path leads to, borrowed; NULL if there is none or the path is bad. */
json_t *json_path_first(json_t *value, const char *path);
