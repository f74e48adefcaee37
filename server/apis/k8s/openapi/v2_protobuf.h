/* An OpenAPI v2 document as the protobuf message that client-go asks for. */
#pragma once

#include "base/buffer.h"

/* Appends the parts of the document that clients read. */
void openapi_add_v2_protobuf(struct buffer *out, json_t *document);
