/* How two versions of an object differ, as far as that may be published. */
#pragma once

#include "core/traits.h"

/* A new array of how two versions differ: {"name", "saw", "truth"} for a harmless field, less the
 * side that lacks it, and {"name", "withheld": true} for any other. Of a list, each side has
 * only the items that the other lacks. If one version is NULL, it has a few fields of the other.
 * Without a `kind`, the array is empty. */
json_t *field_diff(const struct kind_traits *kind, json_t *saw, json_t *truth);
