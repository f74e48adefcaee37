/* Request bodies in application/vnd.kubernetes.protobuf. Handlers need only schema_decode_body,
 * which calls this. */
#pragma once

#include "apis/k8s/schema/schema.h"

#define PROTOBUF_MEDIA_TYPE "application/vnd.kubernetes.protobuf"

/* A new JSON twin of the body, still to be passed through schema_decode. Fails with a 400 for a
 * malformed body, and with a 415 that names the kind if no .proto file here describes it. */
json_t *protobuf_decode(struct decoding *decoding, const struct buffer *body);
