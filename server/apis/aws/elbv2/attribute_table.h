/* Which attributes each sort of resource has, with their defaults and the values they take. */
#pragma once

#include "apis/aws/service.h"

struct attribute {
    const char *key;
    unsigned sorts;
    const char *initial;
    /* A value is one of the words, or a number in the range if `max` is set. With neither, it is
     * any text. */
    const char *const *words;
    int64_t min, max;
};

/* The sort of the resource with this description, as one bit of an attribute's `sorts`; or 0. */
unsigned attribute_sort(const struct aws_kind *kind, json_t *description);

/* Ends in a row without a key. A key has at most one row for each sort. */
extern const struct attribute attribute_table[];
