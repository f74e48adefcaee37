#include "apis/aws/compose.h"

#include <strings.h>

#include "apis/aws/ec2/ec2.h"
#include "apis/aws/form.h"
#include "base/read.h"

/* Beside an operation's own parameters, `with` may say where the call goes. */
#define REGION_KEY "Region"

struct composer {
    const struct aws_service *service;
    struct aws_region *region;
    struct problem problem;
};

/* Each encode_ function returns a new value as the form wants it. After a problem, any will do. */
static json_t *encode_members(struct composer *composer, const struct field *fields,
                              json_t *object);

static json_t *encode_arn(struct composer *composer, const struct field *field, json_t *value)
{
    struct buffer name = {0};
    if (json_is_string(value))
        buffer_add(&name, json_string_value(value));
    else
        buffer_add_json(&name, value);
    char *message = NULL;
    json_t *arn;
    if (field->refers != NULL)
        arn = ec2_service.arn_of(composer->region, field->refers, name.data, &message);
    else if (text_after(name.data, "arn:") == NULL)
        arn = composer->service->arn_of(composer->region, field->kind, name.data, &message);
    else
        arn = json_string(name.data);
    if (arn == NULL)
        problem_at(&composer->problem, NULL, "%s: %s", field->name, message);
    free(message);
    buffer_free(&name);
    return arn != NULL ? arn : json_string("");
}

/* A new list of structures that have two fields, from a mapping of one to the other. */
static json_t *pairs_from(const struct field *fields, json_t *mapping)
{
    json_t *pairs = json_array(), *value;
    const char *key;
    json_object_foreach (mapping, key, value)
        json_array_append_new(pairs,
                              json_pack("{ss sO}", fields[0].name, key, fields[1].name, value));
    return pairs;
}

static json_t *encode_item(struct composer *composer, const struct field *field, json_t *value)
{
    bool could_be_name = !json_is_null(value) && !json_is_object(value) && !json_is_array(value);
    if (field->type == FIELD_ARN || (field->refers != NULL && could_be_name))
        return encode_arn(composer, field, value);
    for (const char *const *choice = field->choices; choice != NULL && *choice != NULL; choice++)
        if (json_is_string(value) && strcasecmp(*choice, json_string_value(value)) == 0)
            return json_string(*choice);
    if (field->members == NULL || !json_is_object(value))
        return json_incref(value);
    if (text_is(field->members[0].name, FORM_MAP_ENTRIES))
        return json_pack("{so}", FORM_MAP_ENTRIES, pairs_from(field->members[0].members, value));
    return encode_members(composer, field->members, value);
}

/* {Key: a} and {key: a, value: b} are one pair, but {key: a} is a tag named "key". */
static bool is_one_pair(json_t *object)
{
    size_t named = 0;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        named += strcasecmp(key, "Key") == 0 || strcasecmp(key, "Value") == 0;
    return json_object_get(object, "Key") != NULL || (named == 2 && json_object_size(object) == 2);
}

/* One item may stand for a list of it, and a mapping for a list of keys and values. */
static json_t *encode_list(struct composer *composer, const struct field *field, json_t *value)
{
    bool mapping = json_is_object(value) && field->members != NULL &&
                   text_is(field->members[0].name, "Key") && !is_one_pair(value);
    json_t *items = mapping                ? pairs_from(field->members, value)
                    : json_is_array(value) ? json_copy(value)
                                           : json_pack("[O]", value);
    for (size_t i = 0; i < json_array_size(items); i++)
        json_array_set_new(items, i, encode_item(composer, field, json_array_get(items, i)));
    return items;
}

static const struct field *find_field(struct composer *composer, const struct field *fields,
                                      const char *key)
{
    for (const struct field *field = fields; field->name != NULL; field++)
        if (strcasecmp(field->name, key) == 0)
            return field;
    /* EC2's lists are singular on the wire, and plural in its SDKs. */
    for (const struct field *field = fields; field->name != NULL; field++)
        if (field->list > 0 && strncasecmp(field->name, key, strlen(field->name)) == 0 &&
            strcasecmp(key + strlen(field->name), "s") == 0)
            return field;
    json_t *known = json_array();
    for (const struct field *field = fields; field->name != NULL; field++)
        json_array_append_new(known, json_string(field->name));
    problem_unknown(&composer->problem, NULL, "parameter", key, known);
    json_decref(known);
    return NULL;
}

static json_t *encode_members(struct composer *composer, const struct field *fields, json_t *object)
{
    json_t *encoded = json_object(), *value;
    const char *key;
    json_object_foreach (object, key, value) {
        const struct field *field = find_field(composer, fields, key);
        if (field != NULL && !json_is_null(value))
            json_object_set_new(
                encoded, field->name,
                (field->list > 0 ? encode_list : encode_item)(composer, field, value));
    }
    return encoded;
}

/* Returns a new object of the other members. */
static json_t *take_region(struct composer *composer, struct aws *aws, json_t *with)
{
    json_t *rest = json_object(), *value;
    const char *key;
    json_object_foreach (with, key, value) {
        if (strcasecmp(key, REGION_KEY) != 0)
            json_object_set(rest, key, value);
        else if (json_is_string(value) && region_is_well_formed(json_string_value(value)))
            composer->region = region_get(&aws->regions, aws->world, json_string_value(value));
        else
            problem_at(&composer->problem, NULL, REGION_KEY " must be a name such as eu-west-1");
    }
    return rest;
}

/* Lets EC2's creates take Tags as ELB's do. */
static void specify_tags(const struct aws_operation *operation, json_t *members)
{
    const struct field *field = operation->input;
    while (field->name != NULL && !text_is(field->name, "TagSpecification"))
        field++;
    const char *key;
    json_t *value;
    json_object_foreach (field->name != NULL ? members : NULL, key, value) {
        if (strcasecmp(key, "Tags") != 0)
            continue;
        json_object_set_new(
            members, field->name,
            json_pack("{ss sO}", "ResourceType", field->members[0].choices[0], "Tag", value));
        json_object_del(members, key);
        return;
    }
}

char *aws_compose(void *state, const char *operation, json_t *with, const struct call *beside,
                  struct http_request *request)
{
    const struct aws_service *const *service = aws_services;
    const char *action;
    while ((action = text_after(text_after(operation, (*service)->prefix), ".")) == NULL)
        service++;
    struct aws *aws = state;
    bool follows_client = beside != NULL && beside->state == aws;
    struct composer composer = {*service, follows_client ? aws_detail(beside)->region : aws->home};
    json_t *members = take_region(&composer, aws, with);
    const struct aws_operation *row = aws_find_operation(*service, action);
    specify_tags(row, members);
    json_t *params = encode_members(&composer, row->input, members);

    char *signature = xasprintf("AWS4-HMAC-SHA256 Credential=scenario/20300101/%s/%s/aws4_request",
                                composer.region->name, (*service)->signing_name);
    request->method = "POST";
    http_set_target(request, "/");
    http_add_request_header(request, "Authorization", signature);
    buffer_printf(&request->body, "Action=%s&Version=%s", action, (*service)->version);
    form_write(&request->body, params);
    free(signature);
    json_decref(params);
    json_decref(members);
    return composer.problem.message;
}
