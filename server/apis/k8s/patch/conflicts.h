#pragma once

#include "apis/k8s/patch/owners.h"

/* A new 409 Status that lists the fields of the set `written` that other managers own, or NULL if
 * there are none. */
json_t *conflicts_status(json_t *owners, const struct claim *claim, json_t *written);
