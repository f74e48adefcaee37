/* Operations as scenarios name them: the API's list_operations and compose. */
#pragma once

#include "core/http.h"

void operations_list(void *state, json_t *names);
char *operations_compose(void *state, const char *operation, json_t *with,
                         struct http_request *request);
