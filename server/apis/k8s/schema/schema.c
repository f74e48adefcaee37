#include "apis/k8s/schema/schema.h"

#include "apis/k8s/schema/failure.h"
#include "base/text.h"
#include "base/value.h"

json_t *schema_decode(struct decoding *decoding, json_t *value)
{
    if (!json_is_object(value) || value_is_too_deep(value))
        return decoding_fail(decoding, 400, "BadRequest", "the body is not a %s", decoding->kind);
    json_t *object =
        json_pack("{ssss}", "kind", decoding->kind, "apiVersion", decoding->api_version);
    json_object_update_missing(object, value);
    json_t *metadata = json_object_get(value, "metadata");
    json_object_set_new(object, "metadata",
                        json_is_object(metadata) ? json_copy(metadata) : json_object());
    return object;
}

json_t *schema_decode_body(struct decoding *decoding, const char *content_type,
                           const struct buffer *body)
{
    if (text_after(content_type, "application/vnd.kubernetes.protobuf") != NULL)
        return decoding_fail(decoding, 415, "UnsupportedMediaType", "%s is not read in protobuf",
                             decoding->kind);
    json_t *value = json_loadb(buffer_text(body), body->length, 0, NULL);
    json_t *object = schema_decode(decoding, value);
    json_decref(value);
    return object;
}
