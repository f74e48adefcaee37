/* Requests for `given` and `interleave`. */
#pragma once

#include "core/call.h"

/* As `compose` in core/api.h. */
char *osb_compose(void *state, const char *operation, json_t *with, const struct call *beside,
                  struct http_request *request);
