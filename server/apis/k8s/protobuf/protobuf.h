/* Objects in application/vnd.kubernetes.protobuf. A body is a prefix, and then an envelope that
 * holds the object's type and its message. */
#pragma once

#include "apis/k8s/schema/types.h"

#define PROTOBUF_MEDIA_TYPE "application/vnd.kubernetes.protobuf"
#define PROTOBUF_PREFIX "k8s" /* with its NUL */

/* A new JSON twin of the body, still to be passed through schema_decode; or a 400. Handlers need
 * only schema_decode_body, which calls this. */
json_t *protobuf_decode(struct decoding *decoding, const struct buffer *body);

/* Appends the fields of a struct's message. Members that the type lacks are left out. */
void protobuf_add_fields(struct buffer *out, const struct k8s_type *type, json_t *object);

/* Appends the start of a body. The caller adds the message's fields, and then calls wire_close with
 * the result. */
size_t protobuf_open_body(struct buffer *out, const char *api_version, const char *kind);
