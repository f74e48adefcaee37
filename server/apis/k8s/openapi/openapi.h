/* The documents under /openapi: what kubectl and Helm need to validate, patch and explain. */
#pragma once

#include "apis/k8s/openapi/definitions.h"
#include "core/http.h"

/* Answers a GET of /openapi/v2, /openapi/v3 or /openapi/v3/GROUP-VERSION-PATH. False, with the
 * response untouched, if there is no such document. */
bool openapi_reply(const struct http_request *request, const struct openapi_kind *kinds,
                   size_t count, struct http_response *response);
