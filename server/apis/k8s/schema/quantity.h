/* Amounts such as "500m" and "1Gi". */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum quantity_precision {
    QUANTITY_MILLI = -3, /* of the entries of a list of resources */
    QUANTITY_NANO = -9,
};

/* A new reference to the amount as the real server prints it, rounded up. `value` is a string or a
 * number. If it is no quantity, the result is NULL and `*problem` is the real server's reason. */
json_t *quantity_canonical(json_t *value, enum quantity_precision precision, const char **problem);

/* The amount in a string, exactly enough to compare; 0 if there is none. */
long double quantity_value(const json_t *value);
