/* The Status that ends a decoding, and the wording that several failures share. The first failure
 * stays. Functions that return a value return NULL, to be returned in turn. */
#pragma once

#include "apis/k8s/schema/decoding.h"
#include "apis/k8s/status.h"

/* Takes over `status`. */
json_t *decoding_fail_with(struct decoding *decoding, json_t *status);

/* `reason` may be NULL. */
#define decoding_fail(decoding, code, reason, ...)                                                 \
    decoding_fail_with(decoding, status_new(code, reason, __VA_ARGS__))

/* For a body that does not even tell its kind. */
json_t *decoding_fail_unrecognized(struct decoding *decoding, const struct buffer *body,
                                   const char *cause);

/* For a body that says it is of this version and kind. */
json_t *decoding_fail_unusable(struct decoding *decoding, const char *api_version, const char *kind,
                               const char *cause);

/* Deals with an array of remarks on unknown and repeated fields, or NULL, as fieldValidation asks.
 * False, with the reason appended to `error`, if that is to refuse them. */
bool decoding_tolerates(struct decoding *decoding, json_t *remarks, struct buffer *error);

/* Appends `WHAT field "PATH"` to an array that is made on first use, up to the real limit. */
void remark_on_field(json_t **remarks, const char *what, const char *path);
