/* Changes to JSON trees. Unlike changes to their bytes, nearly all get past the syntax check. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* Changes one member or item, anywhere. New keys and texts come from `words`, an array. */
void mutate_tree(json_t *tree, json_t *words, uint64_t seed);

/* Copies one member or item of `donor` to a like place in `tree`, or else to any. */
void graft_tree(json_t *tree, json_t *donor, uint64_t seed);
