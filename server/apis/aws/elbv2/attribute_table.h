/* Which attributes each category of resource has, with their defaults and the values they take. */
#pragma once

#include "apis/aws/service.h"

enum { WEEK_SECONDS = 7 * 24 * 60 * 60 };

struct elbv2_attribute {
    const char *key;
    unsigned categories;
    const char *initial;
    /* A value is one of the words, or a number in the range if `max` is set. With neither, it is
     * any text. */
    const char *const *words;
    int64_t min, max;
};

/* The category of the resource with this description, as one bit of an attribute's `categories`; or
 * 0. */
unsigned attribute_category(const struct aws_kind *kind, json_t *description);

/* Ends in a row without a key. A key has at most one row for each category. */
extern const struct elbv2_attribute attribute_table[];

/* A new list of the attributes of that category, with the values in `earlier` where it has them. */
json_t *attributes_for(unsigned category, json_t *earlier);

/* A new reference to the defaults for a resource with this description. */
json_t *attributes_initial(const struct aws_kind *kind, json_t *description);

/* The value, or NULL. */
const char *attribute_value(json_t *attributes, const char *key);
