/* The paths that name no resource: discovery, OpenAPI, the version and health checks. */
#pragma once

#include "apis/k8s/request.h"

void paths_name_operation(struct call *call);
void paths_list_operations(json_t *names);
void paths_handle(struct call *call);

/* The 404 for a path that leads nowhere, which is a Status only inside a built-in group. */
void paths_reply_unknown(struct call *call);
