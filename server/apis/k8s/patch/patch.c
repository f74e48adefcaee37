#include "apis/k8s/patch/patch.h"

#include "apis/k8s/schema/failure.h"
#include "base/text.h"

bool patch_type_of(struct decoding *decoding, const char *content_type, enum patch_type *type)
{
    static const char *const names[] = {
        "application/json-patch+json", "application/merge-patch+json",
        "application/strategic-merge-patch+json", "application/apply-patch+yaml"};
    for (*type = PATCH_JSON; *type <= PATCH_APPLY; ++*type)
        if (text_after(content_type, names[*type]) != NULL)
            return true;
    decoding_fail(decoding, 415, "UnsupportedMediaType", "unknown patch type");
    return false;
}

json_t *patch_object(struct decoding *decoding, enum patch_type type, json_t *live,
                     const struct buffer *body)
{
    if (type == PATCH_JSON)
        return decoding_fail(decoding, 415, "UnsupportedMediaType", "JSON Patch is not read yet");
    json_t *patch = schema_decode_body(decoding, NULL, body);
    if (patch == NULL)
        return NULL;
    json_t *object = live != NULL ? json_deep_copy(live) : json_object();
    json_object_update_recursive(object, patch);
    json_decref(patch);
    return object;
}

json_t *patch_apply(struct decoding *decoding, UNUSED const struct field_manager *manager,
                    json_t *live, const struct buffer *body)
{
    return patch_object(decoding, PATCH_MERGE, live, body);
}

void managed_fields_update(UNUSED const struct decoding *decoding,
                           UNUSED const struct field_manager *manager, UNUSED json_t *live,
                           json_t *object)
{
    json_object_del(json_object_get(object, "metadata"), "managedFields");
}

bool managed_fields_is_noop(json_t *live, json_t *object)
{
    return json_equal(live, object);
}
