/* The table of operations, and finding a request's row and object. */
#pragma once

#include "apis/tfe/site.h"

/* Ends with a NULL operation. */
extern const struct tfe_route tfe_routes[];

bool tfe_claims(const struct http_request *request);
void tfe_decode(struct call *call);
void tfe_handle(struct call *call);

/* A new string: the URL, on the host that the call came to, at which the holder needs no token to
 * reach the object with this key. `place` is "uploads" or "logs". */
json_t *tfe_secret_url(const struct call *call, const char *place, const char *key);
