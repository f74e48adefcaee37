/* Fitting a parsed object to the type of its kind: the work behind schema_decode. */
#pragma once

#include "apis/k8s/schema/mismatch.h"

struct conformance {
    enum dialect dialect;
    json_t *remarks; /* on unknown and repeated fields (failure.h), or NULL */
    struct buffer error;
    size_t structs;  /* so far */
    bool allows_nul; /* the field at hand does */
};

void conformance_free(struct conformance *conformance);

/* The object, of the decoding's kind and version whatever it says, as schema_decode_body describes
 * it; or NULL and an error. `value` is an object that is not too deep, or NULL for an empty one. */
json_t *conform_object(struct conformance *conformance, const struct decoding *decoding,
                       json_t *value);

/* An empty object of the decoding's type, though maybe of another kind. Borrowed. */
json_t *conform_empty(const struct decoding *decoding);

/* Storing loses the difference between `rules: []` and `rules: null`, which ownership still sees.
 */
void conform_for_storage(const struct decoding *decoding, json_t *object);

/* False, with an error, if the object names another kind or version than the decoding's. */
bool conform_type(struct conformance *conformance, const struct decoding *decoding, json_t *value);
