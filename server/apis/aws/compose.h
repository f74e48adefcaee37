/* From a scenario's `with` to the request that a client would send. */
#pragma once

#include "core/call.h"

char *aws_compose(void *state, const char *operation, json_t *with, const struct call *beside,
                  struct http_request *request);
