/* The operations on the tags of any resource. */
#include "apis/aws/tags.h"

#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/resource.h"

/* Finds every resource or refuses. It looks at them all, so that each lag counts the call. */
static size_t find_all(struct call *call, struct elbv2_resource resources[MAX_RESOURCES_A_CALL])
{
    json_t *arns = json_object_get(call->params, "ResourceArns");
    size_t count = json_array_size(arns);
    bool found = true;
    for (size_t i = 0; i < count; i++) {
        const char *arn = json_string_value(json_array_get(arns, i));
        bool exists = call->effect == EFFECT_READ
                          ? elbv2_by_arn(call, &call->view, arn, &resources[i])
                          : elbv2_try_open(call, arn, &resources[i]);
        if (found && !exists)
            found = elbv2_refuse_missing(call, resources[i].address.kind, arn);
    }
    return found ? count : 0;
}

static json_t *tags_of(const struct elbv2_resource *resource)
{
    return json_object_get(resource->value, PART_TAGS);
}

static void add_tags(struct call *call)
{
    struct elbv2_resource resources[MAX_RESOURCES_A_CALL];
    size_t count = tags_check(call) ? find_all(call, resources) : 0;
    json_t *merged = json_array(), *tags = json_object_get(call->params, "Tags");
    bool fit = true;
    for (size_t i = 0; fit && i < count; i++) {
        json_array_append_new(merged, tags_merge(tags_of(&resources[i]), tags));
        fit = tags_check_count(call, json_array_get(merged, i));
    }
    for (size_t i = 0; fit && i < count; i++)
        elbv2_update(&resources[i], PART_TAGS, json_incref(json_array_get(merged, i)));
    json_decref(merged);
}

static void remove_tags(struct call *call)
{
    struct elbv2_resource resources[MAX_RESOURCES_A_CALL];
    size_t count = find_all(call, resources);
    json_t *keys = json_object_get(call->params, "TagKeys");
    for (size_t i = 0; i < count; i++)
        elbv2_update(&resources[i], PART_TAGS, tags_without(tags_of(&resources[i]), keys));
}

static void describe_tags(struct call *call)
{
    struct elbv2_resource resources[MAX_RESOURCES_A_CALL];
    size_t count = find_all(call, resources);
    if (count == 0)
        return;
    json_t *descriptions = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *description = json_object();
        json_object_set_new_nocheck(description, "ResourceArn",
                                    json_string_nocheck(resources[i].arn));
        json_object_set_nocheck(description, "Tags", tags_of(&resources[i]));
        json_array_append_new(descriptions, description);
    }
    aws_reply_with(call, "TagDescriptions", descriptions);
}

#define RESOURCES_FIELD                                                                            \
    "ResourceArns", FIELD_ARN, .required = true, .list = MAX_RESOURCES_A_CALL, .filled = true,     \
                               .kind = &any_kind

static const struct field add_input[] = {
    {RESOURCES_FIELD},
    {TAGS_FIELD, .required = true, .filled = true},
    {0},
};

static const struct field remove_input[] = {
    {RESOURCES_FIELD},
    {"TagKeys", .required = true, .list = MAX_TAGS_SENT, TAG_KEY_LIMITS},
    {0},
};

static const struct field describe_input[] = {{RESOURCES_FIELD}, {0}};

const struct aws_operation elbv2_tag_operations[] = {
    {"AddTags", EFFECT_UPDATE, NULL, add_input, add_tags},
    {"RemoveTags", EFFECT_UPDATE, NULL, remove_input, remove_tags},
    {"DescribeTags", EFFECT_READ, NULL, describe_input, describe_tags},
    {0},
};
