/* What may be said in public of each kind of object: its name in a sentence, and which of its
 * fields are harmless. Reports end up in CI artifacts, and this is the only way by which stored
 * values reach one. A kind that is not listed shows no value. */
#pragma once

#include "base/buffer.h"

/* False for what an API keeps for its own use, such as an index. */
bool glossary_knows(const char *kind);

/* Appends "target group" for "elbv2.targetgroups@us-east-1". False, and nothing, if unknown. */
bool glossary_add_noun(struct buffer *out, const char *kind);

/* A new array of how two versions differ: {"name", "saw", "truth"} for a harmless field, less the
 * side that lacks it, and {"name", "withheld": true} for any other. Of a list, each side has
 * only the items that the other lacks. If one version is NULL, it has a few fields of the other. */
json_t *glossary_compare(const char *kind, json_t *saw, json_t *truth);
