/* The body of a request or an answer as JSON, whichever of AWS's formats it came in. */
#pragma once

#include "base/buffer.h"

/* A new object from a JSON object, a CBOR map or XML, as the first byte tells. XML gives the
 * children of its root, with an array for a name that is repeated. NULL for anything else, and for
 * a body past HTTP_MAX_BODY or nested deeper than VALUE_MAX_DEPTH. */
json_t *document_read(const struct buffer *body);

/* The first text under one of the NULL-ended `keys`, at any depth; borrowed. NULL if none. */
const char *document_find_text(json_t *document, const char *const *keys);
