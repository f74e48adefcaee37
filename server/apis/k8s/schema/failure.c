#include "apis/k8s/schema/failure.h"

#include "base/text.h"
#include "base/value.h"

enum {
    MAX_REMARKS = 100,
    SUMMARY_BYTES = 30,
};

void decoding_free(struct decoding *decoding)
{
    json_decref(decoding->failure);
    json_decref(decoding->warnings);
    decoding->failure = decoding->warnings = NULL;
}

json_t *decoding_fail_with(struct decoding *decoding, json_t *status)
{
    if (decoding->failure == NULL)
        decoding->failure = status;
    else
        json_decref(status);
    return NULL;
}

/* The real server answers bad DeleteOptions with the bare cause, as an internal error. */
static bool is_for_options(const struct decoding *decoding)
{
    return text_is(decoding->kind, "DeleteOptions");
}

static void add_summary(struct buffer *out, const struct buffer *body)
{
    size_t length = body->length < SUMMARY_BYTES ? body->length : SUMMARY_BYTES;
    json_t *text = length > 0 && *body->data == '{' ? json_stringn(body->data, length) : NULL;
    if (length == 0)
        buffer_add(out, "<empty>");
    else if (text != NULL)
        buffer_add(out, json_string_value(text));
    for (size_t i = 0; text == NULL && i < length; i++)
        buffer_printf(out, "%02x", (unsigned char)body->data[i]);
    if (length < body->length)
        buffer_add(out, " ...");
    json_decref(text);
}

json_t *decoding_fail_unrecognized(struct decoding *decoding, const struct buffer *body,
                                   const char *cause)
{
    if (is_for_options(decoding))
        return decoding_fail(decoding, 500, NULL, "%s", cause);
    struct buffer summary = {0};
    add_summary(&summary, body);
    decoding_fail(decoding, 400, "BadRequest",
                  "the object provided is unrecognized (must be of type %s): %s (%s)",
                  decoding->kind, cause, buffer_text(&summary));
    buffer_free(&summary);
    return NULL;
}

json_t *decoding_fail_unusable(struct decoding *decoding, const char *api_version, const char *kind,
                               const char *cause)
{
    if (is_for_options(decoding))
        return decoding_fail(decoding, 500, NULL, "%s", cause);
    const char *slash = strchr(api_version, '/');
    return decoding_fail(decoding, 400, "BadRequest",
                         "%s in version \"%s\" cannot be handled as a %s: %s", kind,
                         slash != NULL ? slash + 1 : api_version, decoding->kind, cause);
}

bool decoding_tolerates(struct decoding *decoding, json_t *remarks, struct buffer *error)
{
    if (remarks == NULL || decoding->validation == FIELD_VALIDATION_IGNORE ||
        is_for_options(decoding))
        return true;
    if (decoding->validation == FIELD_VALIDATION_WARN) {
        if (decoding->warnings == NULL)
            decoding->warnings = json_array();
        json_array_extend(decoding->warnings, remarks);
        return true;
    }
    size_t index;
    json_t *remark;
    json_array_foreach (remarks, index, remark) {
        buffer_add(error, index == 0 ? "strict decoding error: " : ", ");
        buffer_add(error, json_string_value(remark));
    }
    return false;
}

void remark_on_field(json_t **remarks, const char *what, const char *path)
{
    if (*remarks == NULL)
        *remarks = json_array();
    if (json_array_size(*remarks) == MAX_REMARKS)
        return;
    struct buffer remark = {0};
    buffer_printf(&remark, "%s field ", what);
    quote_text(&remark, path);
    if (!value_has_text(*remarks, remark.data))
        json_array_append_new(*remarks, value_from_bytes(remark.data));
    buffer_free(&remark);
}
