#include "apis/k8s/custom/custom.h"

#include "apis/k8s/custom/rules.h"
#include "apis/k8s/custom/tidy.h"
#include "apis/k8s/custom/values.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/patch/patch.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/syntax.h"
#include "apis/k8s/versions.h"
#include "base/read.h"
#include "base/text.h"
#include "core/notes.h"

static int by_text(const void *left, const void *right)
{
    return strcmp(json_string_value(*(json_t *const *)left),
                  json_string_value(*(json_t *const *)right));
}

/* The real server quotes the whole patched object. */
static void refuse_patched(struct decoding *decoding, json_t *patched, const char *problem)
{
    struct buffer shown = {0};
    json_t *causes = json_array();
    go_marshal(&shown, patched);
    cause_invalid_text(causes, shown.data, problem, "patch");
    decoding_fail_with(decoding, status_invalid((struct subject){0}, causes));
    buffer_free(&shown);
}

static bool is_apply(const struct call *call)
{
    return media_type_is(http_header(&call->request, "Content-Type"),
                         patch_media_types[PATCH_APPLY]);
}

void custom_decode(struct call *call, json_t *decoded, json_t *object)
{
    struct request *request = request_of(call);
    struct decoding *decoding = &request->decoding;
    /* The real server drops nulls as it decodes, and it does not decode the result of an apply. */
    struct tidying tidying = {.fills_defaults = true, .keeps_nulls = is_apply(call)};
    if (!custom_tidy(&tidying, custom_schema_of(request->resource), object))
        decoding_fail_with(decoding, status_too_large());
    value_sort(tidying.remarks, by_text);
    bool is_sound =
        tidying.error.length == 0 && decoding_tolerates(decoding, tidying.remarks, &tidying.error);
    if (!is_sound && text_is(request->verb, "patch"))
        refuse_patched(decoding, decoded, tidying.error.data);
    else if (!is_sound)
        decoding_fail_unusable(decoding, decoding->api_version, decoding->kind, tidying.error.data);
    tidying_free(&tidying);
}

/* A new object has just lost its status, for which the schema may have a default. */
void custom_prepare(const struct write *write)
{
    const struct jsonschema *schema = custom_schema_of(write->resource);
    struct tidying tidying = {.fills_defaults = true, .keeps_nulls = true};
    if (write->old == NULL && schema != NULL && custom_node(schema)->gives_defaults)
        custom_tidy(&tidying, schema, write->object);
    tidying_free(&tidying);
}

/* The value at the path that `key` names in the CRD's scale subresource, if it is of this type. */
static json_t *scale_field(const struct write *write, const char *key, json_type type,
                           json_t *causes)
{
    const char *path = value_text(write->resource->definition->scale, key);
    json_t *value = path != NULL ? value_at(write->object, path + 1) : NULL;
    if (value == NULL || json_typeof(value) == type)
        return value;
    json_t *zero = type == JSON_STRING ? json_string("") : json_integer(0);
    struct buffer shown = {0};
    go_print(&shown, value);
    report_invalid(causes, PLACE_MEMBER(NULL, path), zero,
                   "%s accessor error: %s is of the type %s, expected %s", path,
                   buffer_text(&shown), json_is_null(value) ? "<nil>" : go_type(value),
                   go_type(zero));
    buffer_free(&shown);
    json_decref(zero);
    return NULL;
}

static void check_replicas(const struct write *write, const char *key, json_t *causes)
{
    json_t *replicas = scale_field(write, key, JSON_INTEGER, causes);
    const struct json_place *place =
        PLACE_MEMBER(NULL, value_text(write->resource->definition->scale, key));
    if (json_integer_value(replicas) < 0)
        report_invalid(causes, place, replicas, "should be a non-negative integer");
    else if (json_integer_value(replicas) > INT32_MAX)
        report_invalid(causes, place, replicas, "should be less than or equal to %d", INT32_MAX);
}

/* An object that has repeats already may keep them, and get more. */
static void check_lists(const struct write *write, const struct jsonschema *schema, json_t *causes)
{
    json_t *now = json_array(), *before = json_array();
    custom_check_lists(now, NULL, schema, write->object);
    if (json_array_size(now) > 0 && write->old != NULL)
        custom_check_lists(before, NULL, schema, write->old);
    if (json_array_size(before) == 0)
        json_array_extend(causes, now);
    json_decref(before);
    json_decref(now);
}

static void warn(const struct write *write, json_t *text)
{
    reply_warn(write->call, json_string_value(text));
    json_decref(text);
}

static void check_rules(const struct write *write, const struct jsonschema *schema, json_t *causes)
{
    if (causes_block_rules(causes)) {
        report_invalid(causes, NULL, NULL,
                       "some validation rules were not checked because the object was invalid; "
                       "correct the existing errors to complete validation");
        return;
    }
    struct rule_outcomes outcomes = {causes, json_array(), json_array()};
    custom_check_rules(&outcomes, NULL, schema, write->object, write->old);
    ITEM_EACH (cause, outcomes.spared)
        warn(write,
             json_sprintf("%s: %s", value_text(cause, "field"), value_text(cause, "message")));
    ITEM_EACH (pair, outcomes.unsupported)
        world_note(write->cluster->world, NOTE_NOT_ENFORCED,
                   "the rule \"%s\" of %s was not enforced: Raceway does not support %s",
                   json_string_value(json_array_get(pair, 0)),
                   object_text(write->resource->definition->crd, "name"),
                   json_string_value(json_array_get(pair, 1)));
    json_decref(outcomes.spared);
    json_decref(outcomes.unsupported);
}

static void warn_of_new_finalizers(const struct write *write)
{
    ITEM_EACH (finalizer, object_meta(write->object, "finalizers")) {
        const char *name = json_string_value(finalizer);
        if (strchr(name, '/') == NULL &&
            !text_is_among(name, WORDS("orphan", "foregroundDeletion", "kubernetes")) &&
            !object_has_finalizer(write->old, name))
            warn(write, json_sprintf("metadata.finalizers: \"%s\": prefer a domain-qualified "
                                     "finalizer name%s to avoid accidental conflicts with other "
                                     "finalizer writers",
                                     name, strchr(name, '.') ? " including a path (/)" : ""));
    }
}

void custom_validate(const struct write *write, json_t *causes)
{
    const struct jsonschema *schema = custom_schema_of(write->resource);
    if (schema == NULL)
        return;
    bool is_status = write->subresource != NULL && text_is(write->subresource->name, "status");
    json_t *status = value_member(write->object, "status");
    if (!is_status) {
        custom_check_keywords(causes, NULL, schema, write->object, write->old);
        check_replicas(write, "specReplicasPath", causes);
    } else if (status != NULL) {
        custom_check_keywords(causes, PLACE_MEMBER(NULL, "status"),
                              jsonschema_property(schema, "status"), status,
                              value_member(write->old, "status"));
    }
    check_replicas(write, "statusReplicasPath", causes);
    scale_field(write, "labelSelectorPath", JSON_STRING, causes);
    if (!is_status)
        custom_check_resources(causes, NULL, schema, write->object);
    if (custom_node(schema)->has_unordered_lists)
        check_lists(write, schema, causes);
    if (custom_node(schema)->has_rules)
        check_rules(write, schema, causes);
    if (!is_status && json_array_size(causes) == 0)
        warn_of_new_finalizers(write);
}
