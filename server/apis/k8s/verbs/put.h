/* create, update and patch. */
#pragma once

#include "apis/k8s/request.h"

json_t *verb_create(struct call *call);
json_t *verb_update(struct call *call);
json_t *verb_patch(struct call *call);
