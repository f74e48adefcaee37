/* get and list. */
#pragma once

#include "apis/k8s/request.h"

json_t *verb_get(struct call *call);
json_t *verb_list(struct call *call);
