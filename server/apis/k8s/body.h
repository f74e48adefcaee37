/* From the bytes of a request's body to an object of some kind. */
#pragma once

#include "apis/k8s/request.h"

enum { BODY_MAX_BYTES = 3 << 20 };

/* Whether a patch has grown an object beyond what a body could hold. `live` may be NULL. */
bool body_is_outgrown(json_t *live, json_t *patched);

/* Sets `*object` to a new object of that kind from the call's body: typed, pruned and defaulted,
 * with unknown fields dealt with as fieldValidation asks. Otherwise returns the refusal;
 * the caller releases `*object`, which may be NULL, either way. */
json_t *body_object(struct call *call, const struct kind *kind, json_t **object);

/* Part of decoding a write: sets the call's params. A refusal waits for body_object. */
void body_decode(struct call *call);

/* Readies the request's `decoding` for that kind, and returns it. */
struct decoding *body_begin(struct call *call, const struct kind *kind);

/* Ends that decoding as body_object does. Takes over `decoded`, its result, which may be NULL. */
json_t *body_finish(struct call *call, const struct kind *kind, json_t *decoded, json_t **object);

/* The call's DeleteOptions, from the body or else the query: a new object, or else a refusal. */
json_t *body_delete_options(struct call *call, json_t **options);
