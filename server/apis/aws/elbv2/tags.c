#include "apis/aws/elbv2/tags.h"

#include <ctype.h>
#include <strings.h>

#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/elbv2/resource.h"

/* Anything beyond ASCII is taken for a letter. */
static bool is_tag_text(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        if (*at < 0x80 && !isalnum(*at) && strchr(" _.:/=+-@", *at) == NULL)
            return false;
    return true;
}

static const struct pattern tag_pattern = {"^([\\p{L}\\p{Z}\\p{N}_.:/=+\\-@]*)$", is_tag_text};

#define KEY_LIMITS .min = 1, .max = 128, .pattern = &tag_pattern

const struct field tag_fields[] = {
    {"Key", .required = true, KEY_LIMITS},
    {"Value", .max = 256, .pattern = &tag_pattern},
    {0},
};

size_t tags_index(json_t *pairs, const char *key)
{
    size_t index = 0;
    while (index < json_array_size(pairs) &&
           !text_is(value_text(json_array_get(pairs, index), "Key"), key))
        index++;
    return index;
}

json_t *tags_merge(json_t *pairs, json_t *changes)
{
    json_t *merged = pairs != NULL ? json_copy(pairs) : json_array(), *change;
    size_t index;
    json_array_foreach (changes, index, change) {
        const char *key = value_text(change, "Key");
        size_t position = tags_index(merged, key);
        json_t *pair =
            json_pack("{ss ss}", "Key", key, "Value", value_text_or(change, "Value", ""));
        if (position < json_array_size(merged))
            json_array_set_new(merged, position, pair);
        else
            json_array_append_new(merged, pair);
    }
    return merged;
}

static bool check_count(struct call *call, json_t *tags)
{
    return json_array_size(tags) <= MOST_TAGS ||
           aws_refuse(call, "TooManyTags", "A resource cannot have more than '%d' tags", MOST_TAGS);
}

bool tags_check(struct call *call)
{
    json_t *tags = json_object_get(call->params, "Tags"), *tag;
    if (!check_count(call, tags))
        return false;
    size_t index;
    json_array_foreach (tags, index, tag) {
        const char *key = value_text(tag, "Key");
        if (strncasecmp(key, "aws:", strlen("aws:")) == 0)
            return aws_invalid(call, "Tag keys cannot start with the reserved prefix 'aws:'");
        if (tags_index(tags, key) < index)
            return aws_refuse(call, "DuplicateTagKeys", "The tag key '%s' is given more than once",
                              key);
    }
    return true;
}

/* Finds every resource or refuses. It looks at them all, so that each lag counts the call. */
static size_t find_all(struct call *call, struct resource resources[MOST_RESOURCES_A_CALL])
{
    json_t *arns = json_object_get(call->params, "ResourceArns");
    size_t count = json_array_size(arns);
    bool found = true;
    for (size_t i = 0; i < count; i++) {
        const char *arn = json_string_value(json_array_get(arns, i));
        bool exists = call->effect == EFFECT_READ
                          ? resource_by_arn(call, &call->view, arn, &resources[i])
                          : resource_try_open(call, arn, &resources[i]);
        if (found && !exists)
            found = resource_refuse_missing(call, resources[i].address.kind, arn);
    }
    return found ? count : 0;
}

static json_t *tags_of(const struct resource *resource)
{
    return json_object_get(resource->value, PART_TAGS);
}

static void add_tags(struct call *call)
{
    struct resource resources[MOST_RESOURCES_A_CALL];
    size_t count = tags_check(call) ? find_all(call, resources) : 0;
    json_t *merged = json_array(), *tags = json_object_get(call->params, "Tags");
    bool fit = true;
    for (size_t i = 0; fit && i < count; i++) {
        json_array_append_new(merged, tags_merge(tags_of(&resources[i]), tags));
        fit = check_count(call, json_array_get(merged, i));
    }
    for (size_t i = 0; fit && i < count; i++)
        resource_update(&resources[i], PART_TAGS, json_incref(json_array_get(merged, i)));
    json_decref(merged);
}

static void remove_tags(struct call *call)
{
    struct resource resources[MOST_RESOURCES_A_CALL];
    size_t count = find_all(call, resources), index;
    for (size_t i = 0; i < count; i++) {
        json_t *kept = json_copy(tags_of(&resources[i])), *key;
        json_array_foreach (json_object_get(call->params, "TagKeys"), index, key)
            json_array_remove(kept, tags_index(kept, json_string_value(key)));
        resource_update(&resources[i], PART_TAGS, kept);
    }
}

static void describe_tags(struct call *call)
{
    struct resource resources[MOST_RESOURCES_A_CALL];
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
    "ResourceArns", FIELD_ARN, .required = true, .list = MOST_RESOURCES_A_CALL, .filled = true,    \
                               .kind = &any_kind

static const struct field add_input[] = {
    {RESOURCES_FIELD},
    {TAGS_FIELD, .required = true, .filled = true},
    {0},
};

static const struct field remove_input[] = {
    {RESOURCES_FIELD},
    {"TagKeys", .required = true, .list = MOST_TAGS_SENT, KEY_LIMITS},
    {0},
};

static const struct field describe_input[] = {{RESOURCES_FIELD}, {0}};

const struct aws_operation elb_tag_operations[] = {
    {"AddTags", EFFECT_UPDATE, NULL, add_input, add_tags},
    {"RemoveTags", EFFECT_UPDATE, NULL, remove_input, remove_tags},
    {"DescribeTags", EFFECT_READ, NULL, describe_input, describe_tags},
    {0},
};
