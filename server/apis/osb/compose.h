/* Requests for `given` and `interleave`. */
#pragma once

#include "core/http.h"

/* As `compose` in core/api.h. */
char *osb_compose(void *state, const char *operation, json_t *with, struct http_request *request);
