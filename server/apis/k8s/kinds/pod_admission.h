/* What the real server's admission plugins refuse in a new Pod, and what they add to it. */
#pragma once

#include "apis/k8s/kind.h"

/* These return a refusal or NULL. The first also completes a new Pod, as webhooks expect. */
json_t *pod_admit(const struct write *write);
json_t *pod_admit_overhead(const struct write *write);

/* Adds the service account with its token, the priority, the default tolerations, and what the
 * runtime class asks for. A second call adds nothing twice. The write's call may be NULL. */
void pod_complete(const struct write *write);

/* The part of that which an update gets too. */
void tolerations_add_defaults(json_t *spec);
