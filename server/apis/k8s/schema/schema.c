#include "apis/k8s/schema/schema.h"

#include "apis/k8s/protobuf/protobuf.h"
#include "apis/k8s/schema/conform.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/syntax.h"
#include "base/text.h"
#include "base/value.h"

#define NO_TYPE "couldn't get version/kind; json parse error: "

/* Whether the value tells a kind and a version, or leaves them out. If not, says why. */
static bool has_readable_type(json_t *value, struct buffer *error)
{
    if (!json_is_object(value) && !json_is_null(value)) {
        buffer_printf(error,
                      NO_TYPE "json: cannot unmarshal %s into Go value of type struct { APIVersion "
                              "string \"json:\\\"apiVersion,omitempty\\\"\"; Kind string "
                              "\"json:\\\"kind,omitempty\\\"\" }",
                      go_json_type(value));
        return false;
    }
    static const char *const keys[] = {"apiVersion", "kind"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        json_t *given = json_object_get(value, keys[i]);
        if (given != NULL && !json_is_string(given) && !json_is_null(given)) {
            buffer_printf(
                error, NO_TYPE "json: cannot unmarshal %s into Go struct field .%s of type string",
                go_json_type(given), keys[i]);
            return false;
        }
    }
    const char *api_version = value_text_or(value, "apiVersion", "");
    if (strchr(api_version, '/') == strrchr(api_version, '/'))
        return true;
    buffer_printf(error, "unexpected GroupVersion string: %s", api_version);
    return false;
}

/* A custom resource must name its type in full. */
static bool names_custom_type(struct decoding *decoding, json_t *value, const struct buffer *body)
{
    const char *kind = value_text_or(value, "kind", "");
    const char *api_version = value_text_or(value, "apiVersion", "");
    if (*kind == '\0') {
        char *cause = xasprintf("Object 'Kind' is missing in '%s'", buffer_text(body));
        decoding_fail_unrecognized(decoding, body, cause);
        free(cause);
    } else if (!text_is(api_version, decoding->api_version)) {
        decoding_fail(
            decoding, 400, "BadRequest",
            "the API version in the data (%s) does not match the expected API version (%s)",
            api_version, decoding->api_version);
    } else if (!text_is(kind, decoding->kind)) {
        json_t *causes = json_array();
        char *detail = xasprintf("must be %s", decoding->kind);
        char *group = xstrndup(api_version, strcspn(api_version, "/"));
        cause_invalid_text(causes, kind, detail, "kind");
        decoding_fail_with(
            decoding,
            status_invalid((struct subject){group, kind, value_text_at(value, "metadata.name")},
                           causes));
        free(group);
        free(detail);
    } else {
        return true;
    }
    return false;
}

static json_t *decode_value(struct decoding *decoding, struct conformance *conformance,
                            json_t *value, const struct buffer *body)
{
    struct buffer *error = &conformance->error;
    if (!has_readable_type(value, error))
        return decoding_fail_unrecognized(decoding, body, error->data);
    if (decoding->custom && !names_custom_type(decoding, value, body))
        return NULL;
    json_t *object = conform_type(conformance, decoding, value)
                         ? conform_object(conformance, decoding, value)
                         : NULL;
    if (object != NULL && decoding_tolerates(decoding, conformance->remarks, error))
        return object;
    json_decref(object);
    return decoding_fail_unusable(decoding,
                                  value_text_or(value, "apiVersion", decoding->api_version),
                                  value_text_or(value, "kind", decoding->kind), error->data);
}

json_t *schema_decode(struct decoding *decoding, json_t *value)
{
    if (value_is_too_deep(value))
        return decoding_fail_unusable(decoding, decoding->api_version, decoding->kind,
                                      "exceeded max depth");
    struct conformance conformance = {0};
    json_t *object = decode_value(decoding, &conformance, value != NULL ? value : json_null(),
                                  &(struct buffer){0});
    conformance_free(&conformance);
    return object;
}

json_t *schema_decode_body(struct decoding *decoding, const char *content_type,
                           const struct buffer *body)
{
    if (media_type_is(content_type, PROTOBUF_MEDIA_TYPE)) {
        json_t *twin = protobuf_decode(decoding, body);
        json_t *object = twin != NULL ? schema_decode(decoding, twin) : NULL;
        json_decref(twin);
        return object;
    }
    bool yaml = media_type_is(content_type, "application/yaml");
    if (!yaml && content_type != NULL && *content_type != '\0' &&
        !media_type_is(content_type, "application/json"))
        return decoding_fail(
            decoding, 415, "UnsupportedMediaType",
            "the body of the request was in an unknown format - accepted media "
            "types include: application/json, application/yaml, " PROTOBUF_MEDIA_TYPE);

    struct conformance conformance = {0};
    struct buffer *error = &conformance.error;
    json_t *value = yaml ? syntax_parse_yaml(body, &conformance.remarks, error)
                         : syntax_parse_json(body, &conformance.remarks, error);
    json_t *object = NULL;
    if (value != NULL) {
        object = decode_value(decoding, &conformance, value, body);
    } else {
        char *cause = xasprintf("%s%s", yaml ? "" : NO_TYPE, error->data);
        decoding_fail_unrecognized(decoding, body, cause);
        free(cause);
    }
    json_decref(value);
    conformance_free(&conformance);
    return object;
}
