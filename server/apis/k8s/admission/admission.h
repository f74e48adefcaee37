/* Mutating and validating webhooks. Each function returns a refusal or NULL; a refusal may mean
 * that a webhook is being asked (webhook.h). */
#pragma once

#include "apis/k8s/admission/match.h"

/* The two phases of a create, an update or a patch. The first may replace the write's object. */
json_t *admission_mutate(struct write *write);
json_t *admission_validate(const struct write *write);

/* Both phases for what a subresource of another kind takes, such as a Scale. `old` is NULL for a
 * create. The reference at `*object` may be replaced. */
json_t *admission_review_part(struct call *call, json_t **object, json_t *old);

/* Both phases for the deletion of a stored object. */
json_t *admission_review_deletion(struct call *call, json_t *object, json_t *options);

/* For a change that a built-in controller has made: notes what a real server would have applied. */
void admission_note_change(struct cluster *cluster, const struct resource *resource, json_t *before,
                           json_t *after);
