/* Operations as scenarios name them: the API's list_operations and compose. */
#pragma once

#include "core/call.h"

void operations_list(void *state, json_t *names);
char *operations_compose(void *state, const char *operation, json_t *with,
                         const struct call *beside, struct http_request *request);
