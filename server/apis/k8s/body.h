/* From the bytes of a request's body to an object of some kind. */
#pragma once

#include "apis/k8s/request.h"

enum {
    BODY_MOST_BYTES = 3 << 20
};

/* Sets `*object` to a new object of that kind from the call's body: typed, pruned and defaulted,
 * with unknown fields dealt with as fieldValidation asks. Otherwise returns the refusal. */
json_t *body_object(struct call *call, const struct kind *kind, json_t **object);
