/* The three patches that edit a document with no regard to who owns what. Each returns a new
 * reference that shares unchanged parts with `original`, or NULL with the decoding's failure. */
#pragma once

#include "apis/k8s/schema/schema.h"

/* RFC 6902, with the real server's leniencies. `operations` is an array. */
json_t *json_patch(struct decoding *decoding, json_t *original, json_t *operations);

/* RFC 7386, which cannot fail. `original` may be NULL. */
json_t *merge_patch(json_t *original, json_t *patch);

/* Both are objects. */
json_t *strategic_patch(struct decoding *decoding, json_t *original, json_t *patch);
