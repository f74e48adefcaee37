/* A classic balancer's tags. */
#include "apis/aws/tags.h"

#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/stored.h"

enum { MAX_DESCRIBED = 20 };

/* `change` returns a new list. */
static void retag(struct call *call, json_t *(*change)(json_t *tags, json_t *given))
{
    json_t *balancer = classic_edit(call);
    if (balancer == NULL)
        return;
    json_t *tags =
        change(json_object_get(balancer, CLASSIC_TAGS), json_object_get(call->params, "Tags"));
    json_object_set_new(balancer, CLASSIC_TAGS, tags);
    tags_check_count(call, tags);
    classic_save(call, balancer);
}

static void add_tags(struct call *call)
{
    if (tags_check(call))
        retag(call, tags_merge);
}

static void remove_tags(struct call *call)
{
    retag(call, tags_without);
}

static void describe_tags(struct call *call)
{
    json_t *found = classic_read_all(call), *balancer;
    size_t index;
    json_array_foreach (found, index, balancer) {
        json_t *description =
            value_copy_members(json_object(), json_object_get(balancer, CLASSIC_DESCRIPTION),
                               WORDS("LoadBalancerName"));
        json_array_set_new(found, index,
                           value_copy_members(description, balancer, WORDS(CLASSIC_TAGS)));
    }
    if (found != NULL)
        aws_reply_with(call, "TagDescriptions", found);
}

#define NAMES_FIELD(most)                                                                          \
    "LoadBalancerNames", .required = true, .list = (most), .filled = true, .kind = &classic_kind

static const struct field key_fields[] = {{"Key", .required = true, TAG_KEY_LIMITS}, {0}};

static const struct field add_input[] = {
    {NAMES_FIELD(1)}, {TAGS_FIELD, .required = true, .filled = true}, {0}};

static const struct field remove_input[] = {
    {NAMES_FIELD(1)},
    {"Tags", FIELD_STRUCTURE, .required = true, .list = MAX_TAGS_SENT, .filled = true,
     .members = key_fields},
    {0},
};

static const struct field describe_input[] = {{NAMES_FIELD(MAX_DESCRIBED)}, {0}};

const struct aws_operation classic_tag_operations[] = {
    {"AddTags", EFFECT_UPDATE, &classic_kind, add_input, add_tags},
    {"RemoveTags", EFFECT_UPDATE, &classic_kind, remove_input, remove_tags},
    {"DescribeTags", EFFECT_READ, &classic_kind, describe_input, describe_tags},
    {0},
};
