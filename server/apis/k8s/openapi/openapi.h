/* The documents under /openapi: what kubectl and Helm need to validate, patch and explain. */
#pragma once

#include "core/http.h"

/* One served version of one kind. Everything is borrowed. */
struct openapi_kind {
    const char *group; /* empty for the core group */
    const char *version, *kind, *plural;
    bool namespaced;
    bool custom;
    json_t *custom_schema; /* a CRD version's openAPIV3Schema, or NULL */
};

/* Answers a GET of /openapi/v2, /openapi/v3 or /openapi/v3/GROUP-VERSION-PATH. False, with the
 * response untouched, if there is no such document. */
bool openapi_reply(const struct http_request *request, const struct openapi_kind *kinds,
                   size_t count, struct http_response *response);
