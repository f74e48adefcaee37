/* The walks over objects that field ownership needs. Results are new references. */
#pragma once

#include "apis/k8s/schema/layout.h"

/* Two field sets (field_set.h). */
struct difference {
    json_t *written; /* added or modified */
    json_t *removed;
};

/* Either value may be NULL. */
struct difference fields_compare(struct layout layout, json_t *before, json_t *after);
void difference_free(struct difference *difference);

/* The field set that applying the value lays claim to. Appends to `error`, which starts empty, if
 * the items of a list cannot be told apart. */
json_t *fields_claimed(struct layout layout, json_t *value, struct buffer *error);

/* `live` with `applied` laid over it. */
json_t *fields_merge(struct layout layout, json_t *live, json_t *applied);

/* The value without the fields of the set `abandoned` that are not in the set `owned`. */
json_t *fields_prune(struct layout layout, json_t *value, json_t *abandoned, json_t *owned);
