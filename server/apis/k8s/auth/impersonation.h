/* The Impersonate-User, -Group, -Uid and -Extra-KEY headers. */
#pragma once

#include "apis/k8s/request.h"

/* If the request has such headers, its user becomes the impersonator of the one they name. If they
 * name none, this sets the response. */
void impersonation_begin(struct call *call);

/* The refusal, or NULL if the impersonator may take on each of those attributes. */
json_t *impersonation_check(struct call *call);
