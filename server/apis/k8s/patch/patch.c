#include "apis/k8s/patch/patch.h"

#include "apis/k8s/patch/documents.h"
#include "apis/k8s/schema/conform.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/syntax.h"

const char *const patch_media_types[PATCH_APPLY + 1] = {
    [PATCH_JSON] = "application/json-patch+json",
    [PATCH_MERGE] = "application/merge-patch+json",
    [PATCH_STRATEGIC] = "application/strategic-merge-patch+json",
    [PATCH_APPLY] = "application/apply-patch+yaml",
};

bool patch_type_of(struct decoding *decoding, const char *content_type, enum patch_type *type)
{
    for (*type = PATCH_JSON; *type <= PATCH_APPLY; ++*type)
        if (media_type_is(content_type, patch_media_types[*type]) &&
            !(decoding->custom && *type == PATCH_STRATEGIC))
            return true;
    if (decoding->custom) {
        decoding_fail(decoding, 415, "UnsupportedMediaType",
                      "the body of the request was in an unknown format - accepted media types "
                      "include: %s, %s, %s",
                      patch_media_types[PATCH_JSON], patch_media_types[PATCH_MERGE],
                      patch_media_types[PATCH_APPLY]);
    } else {
        decoding_fail(decoding, 415, "UnsupportedMediaType", "415: Unsupported Media Type");
        json_object_set_new(decoding->failure, "details", json_object());
    }
    return false;
}

static bool has_type(json_t *value, json_type type, const char *go_name, struct buffer *error)
{
    if (value->type == type || json_is_null(value))
        return true;
    buffer_printf(error, "json: cannot unmarshal %s into Go value of type %s", go_json_type(value),
                  go_name);
    return false;
}

static bool is_well_formed(enum patch_type type, json_t *patch, struct buffer *error)
{
    if (type != PATCH_JSON)
        return has_type(patch, JSON_OBJECT, "map[string]interface {}", error);
    size_t index;
    json_t *operation;
    json_array_foreach (patch, index, operation)
        if (!has_type(operation, JSON_OBJECT, "handlers.jsonPatchOp", error))
            return false;
    return has_type(patch, JSON_ARRAY, "[]handlers.jsonPatchOp", error);
}

static json_t *edit(struct decoding *decoding, enum patch_type type, json_t *live, json_t *patch)
{
    if (type == PATCH_JSON)
        return json_patch(decoding, live, patch);
    if (type == PATCH_STRATEGIC)
        return strategic_patch(decoding, live, patch);
    if (json_is_null(patch))
        return decoding_fail(decoding, 400, "BadRequest", "Invalid JSON Patch");
    return merge_patch(live, patch);
}

/* The real server quotes a strategic patch, and for the other two the whole patched object. */
static json_t *refuse_result(struct decoding *decoding, enum patch_type type, json_t *patch,
                             json_t *edited, const char *cause)
{
    struct buffer shown = {0};
    if (type == PATCH_STRATEGIC)
        go_print(&shown, patch);
    else
        go_marshal(&shown, edited);
    json_t *causes = json_array();
    cause_invalid_text(causes, buffer_text(&shown), cause, "patch");
    buffer_free(&shown);
    return decoding_fail_with(decoding, status_invalid((struct subject){0}, causes));
}

json_t *patch_object(struct decoding *decoding, enum patch_type type, json_t *live,
                     const struct buffer *body)
{
    struct conformance conformance = {type == PATCH_STRATEGIC ? DIALECT_STRATEGIC : DIALECT_JSON};
    struct buffer *error = &conformance.error;
    json_t *patch = syntax_parse_json(body, &conformance.remarks, error), *edited = NULL;
    if (patch != NULL && is_well_formed(type, patch, error))
        edited = edit(decoding, type, live, patch);
    else
        decoding_fail(decoding, 400, "BadRequest", "%s%s",
                      type == PATCH_STRATEGIC ? "" : "error decoding patch: ", error->data);

    json_t *object = NULL;
    if (edited != NULL && (type == PATCH_STRATEGIC || conform_type(&conformance, decoding, edited)))
        object = conform_object(&conformance, decoding, edited);
    if (edited != NULL &&
        (object == NULL || !decoding_tolerates(decoding, conformance.remarks, error))) {
        json_decref(object);
        object = refuse_result(decoding, type, patch, edited, error->data);
    }
    json_decref(edited);
    json_decref(patch);
    conformance_free(&conformance);
    return object;
}
