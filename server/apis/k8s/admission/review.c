#include "apis/k8s/admission/review.h"

#include "apis/k8s/names.h"
#include "apis/k8s/object.h"
#include "base/read.h"
#include "base/text.h"

enum { MAX_QUOTED_BODY = 200 };

static const char *kind_of(const struct review *review)
{
    return review->type == REVIEW_CONVERSION ? "ConversionReview" : "AdmissionReview";
}

static const char *api_version_of(const struct review *review)
{
    if (review->type == REVIEW_CONVERSION)
        return review->is_beta ? "apiextensions.k8s.io/v1beta1" : "apiextensions.k8s.io/v1";
    return review->is_beta ? "admission.k8s.io/v1beta1" : "admission.k8s.io/v1";
}

void review_write(const struct review *review, struct buffer *out)
{
    json_t *body = json_pack("{ss ss sO}", "kind", kind_of(review), "apiVersion",
                             api_version_of(review), "request", review->request);
    buffer_add_json(out, body);
    json_decref(body);
}

/* Always returns false. */
static bool fail(struct buffer *problem, const char *message)
{
    buffer_add(problem, message);
    return false;
}

/* Go reads null as a field that is absent. */
static json_t *member_of(json_t *object, const char *key)
{
    json_t *member = value_member(object, key);
    return json_is_null(member) ? NULL : member;
}

static bool check_envelope(const struct review *review, json_t *body, struct buffer *problem)
{
    json_t *response = value_member(body, "response");
    const char *sent = value_text(review->request, "uid"),
               *uid = value_text_or(response, "uid", "");
    const char *api_version = value_text_or(body, "apiVersion", "");
    const char *kind = value_text_or(body, "kind", "");
    if (!json_is_object(response))
        return fail(problem, "webhook response was absent");
    if (review->is_beta)
        return true;
    if (!text_is(uid, sent))
        buffer_printf(problem, "expected response.uid=\"%s\", got \"%.100s\"", sent, uid);
    else if (!text_is(api_version, api_version_of(review)) || !text_is(kind, kind_of(review)))
        buffer_printf(problem, "expected webhook response of %s, Kind=%s, got %.100s, Kind=%.100s",
                      api_version_of(review), kind_of(review), api_version, kind);
    else
        return true;
    return false;
}

static bool check_patch_fields(const struct review *review, json_t *response,
                               struct buffer *problem)
{
    bool has_patch = *value_text_or(response, "patch", "") != '\0';
    json_t *type = member_of(response, "patchType");
    if (member_of(response, "patch") != NULL && value_text(response, "patch") == NULL)
        return fail(problem, "response.patch must be text in base64");
    if (review->is_beta || (!has_patch && type == NULL))
        return true;
    if (review->type == REVIEW_VALIDATING)
        return fail(problem, has_patch ? "validating webhook may not return response.patch"
                                       : "validating webhook may not return response.patchType");
    if (type == NULL)
        return fail(problem, "webhook returned response.patch but not response.patchType");
    if (!has_patch)
        return fail(problem, "webhook returned response.patchType but not response.patch");
    return text_is(json_string_value(type), "JSONPatch") ||
           fail(problem, "unsupported patch type: it must be \"JSONPatch\"");
}

static json_t *parse(const struct buffer *text)
{
    json_t *value = json_loadb(buffer_text(text), text->length, JSON_DECODE_ANY, NULL);
    if (!value_is_too_deep(value))
        return value;
    json_decref(value);
    return NULL;
}

static bool read_patch(const char *encoded, json_t *result, struct buffer *problem)
{
    struct buffer text = {0};
    json_t *patch = base64_decode(&text, encoded) ? parse(&text) : NULL;
    bool is_sound = json_is_array(patch) || json_is_null(patch);
    ITEM_EACH (operation, patch)
        is_sound &= json_is_object(operation);
    if (is_sound && json_array_size(patch) > 0)
        json_object_set(result, "patch", patch);
    json_decref(patch);
    buffer_free(&text);
    return is_sound || fail(problem, "received undecodable patch in webhook response");
}

static bool read_admission(const struct review *review, json_t *response, json_t *results,
                           struct buffer *problem)
{
    json_t *allowed = member_of(response, "allowed"), *status = value_member(response, "status");
    if (allowed != NULL && !json_is_boolean(allowed))
        return fail(problem, "response.allowed must be true or false");
    json_t *warnings = json_array();
    ITEM_EACH (warning, value_member(response, "warnings"))
        if (json_string_length(warning) > 0)
            json_array_append(warnings, warning);
    json_t *result = json_pack("{sb so sO*}", "allowed", json_is_true(allowed), "warnings",
                               warnings, "status", json_is_object(status) ? status : NULL);
    json_array_append_new(results, result);
    const char *patch = value_text_or(response, "patch", "");
    bool has_patch = review->type == REVIEW_MUTATING && json_is_true(allowed) && *patch != '\0';
    return check_patch_fields(review, response, problem) &&
           (!has_patch || read_patch(patch, result, problem));
}

static bool check_texts(json_t *object, const char *key, struct buffer *problem)
{
    json_t *texts = member_of(object_metadata(object), key), *text;
    bool is_sound = texts == NULL || json_is_object(texts), are_labels = text_is(key, "labels");
    const char *name;
    json_object_foreach (texts, name, text)
        is_sound &= json_is_string(text) &&
                    (!are_labels || (name_is_valid(NAME_QUALIFIED, name) &&
                                     name_is_valid(NAME_LABEL_VALUE, json_string_value(text))));
    if (!is_sound)
        buffer_printf(problem, "invalid metadata.%s in converted object", key);
    return is_sound;
}

static bool check_converted(json_t *sent, json_t *object, const char *api_version,
                            struct buffer *problem)
{
    if (!text_is(value_text(object, "apiVersion"), api_version)) {
        buffer_printf(problem, "invalid groupVersion (expected %s, received %.100s)", api_version,
                      value_text_or(object, "apiVersion", ""));
        return false;
    }
    if (!json_is_object(object_metadata(object)))
        return fail(problem, "missing metadata in converted object");
    if (!json_equal(value_member(object, "kind"), value_member(sent, "kind")))
        return fail(problem, "must have the same kind");
    for (const char *const *key = WORDS("name", "namespace", "uid"); *key != NULL; key++) {
        if (text_is(object_text(object, *key), object_text(sent, *key)))
            continue;
        buffer_printf(problem, "must have the same %s: %s != %.100s", *key, object_text(sent, *key),
                      object_text(object, *key));
        return false;
    }
    return check_texts(object, "labels", problem) && check_texts(object, "annotations", problem);
}

static bool read_conversion(const struct review *review, json_t *response, json_t *results,
                            struct buffer *problem)
{
    json_t *sent = value_member(review->request, "objects");
    json_t *objects = value_member(response, "convertedObjects");
    const char *message = value_text_at(response, "result.message");
    if (!text_is(value_text_at(response, "result.status"), "Success"))
        return fail(problem, message != NULL && *message != '\0'
                                 ? message
                                 : "response.result.status was not 'Success'");
    if (json_array_size(objects) != json_array_size(sent)) {
        buffer_printf(problem, "returned %zu objects, expected %zu", json_array_size(objects),
                      json_array_size(sent));
        return false;
    }
    ITEM_EACH (object, objects) {
        if (!check_converted(json_array_get(sent, object_index), object,
                             value_text(review->request, "desiredAPIVersion"), problem))
            return false;
        json_array_append_new(results, json_pack("{sO}", "object", object));
    }
    return true;
}

static void describe_status(const struct http_response *answer, struct buffer *problem)
{
    if (answer->status == 404)
        buffer_add(problem, "the server could not find the requested resource");
    else
        buffer_printf(problem, "the server responded with the status code %d (\"%.*s\")",
                      answer->status,
                      (int)text_length_within(buffer_text(&answer->body), MAX_QUOTED_BODY),
                      buffer_text(&answer->body));
}

json_t *review_read_answer(const struct review *review, const struct http_response *answer,
                           struct buffer *problem)
{
    bool is_admission = review->type != REVIEW_CONVERSION;
    bool is_success = answer->status >= 200 && answer->status <= 206;
    json_t *body = is_success ? parse(&answer->body) : NULL;
    if (!json_is_object(body)) {
        buffer_add(problem, is_admission ? "failed to call webhook: " : "");
        if (is_success)
            buffer_add(problem, "the answer is not a JSON object");
        else
            describe_status(answer, problem);
        json_decref(body);
        return NULL;
    }
    size_t start = problem->length;
    buffer_add(problem, is_admission ? "received invalid webhook response: " : "");
    json_t *results = json_array(), *response = value_member(body, "response");
    bool is_sound =
        check_envelope(review, body, problem) &&
        (is_admission ? read_admission : read_conversion)(review, response, results, problem);
    json_decref(body);
    if (is_sound) {
        buffer_truncate(problem, start);
        return results;
    }
    json_decref(results);
    return NULL;
}
