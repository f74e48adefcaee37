/* As much of CBOR (RFC 8949) as it takes to tell what a call is about. */
#pragma once

#include <jansson.h>

/* A new object, or NULL unless the bytes are one map. A byte string or a float becomes the base64
 * of its bytes, and a tag is dropped. Strings in pieces, which no SDK sends, are refused. */
json_t *cbor_read_map(const char *data, size_t length);
