/* Field checksums stand for a value without giving it away: each dotted path that leads to a
 * scalar, with a 16-bit checksum of the scalars there. Paths step through lists, so the order of
 * items does not count; nor do ids and times within text. */
#pragma once

#include <jansson.h>

/* A new object of paths and checksums, each four hexadecimal digits. */
json_t *checksums_of(json_t *value);
