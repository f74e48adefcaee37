#include "apis/aws/ec2/create.h"

#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/tags.h"

static const struct ec2_kind *kind_of(const struct call *call)
{
    return ec2_kind_from(aws_detail(call)->operation->kind);
}

const char *ec2_new_name(const struct call *call)
{
    const char *name = kind_of(call)->default_name;
    if (name == NULL)
        name = value_text(call->params, "CidrBlock");
    return ec2_tags_name(call, name ? name : value_text_or(call->params, "Ipv6CidrBlock", ""));
}

/* NULL for a resource outside any VPC, and in a subnet that does not exist. */
static const char *vpc_id_of(const struct call *call)
{
    struct entity subnet;
    entity_find(aws_detail(call)->region, NULL, &subnet_kind, value_text(call->params, "SubnetId"),
                &subnet);
    return value_text_or(call->params, "VpcId", entity_text(&subnet, "VpcId"));
}

/* Finds what an earlier create with the call's ClientToken has made. */
static bool find_by_token(const struct call *call, const char *vpc_id, struct entity *found)
{
    const char *token = value_text(call->params, "ClientToken");
    if (token == NULL || vpc_id == NULL)
        return false;
    struct lookup lookup;
    lookup_start(&lookup, aws_detail(call)->region, NULL, kind_of(call), "vpc-id", vpc_id);
    while (lookup_next(&lookup)) {
        *found = lookup.found;
        if (text_is(value_text(found->value, "ClientToken"), token))
            return true;
    }
    return false;
}

void ec2_concern_new(struct call *call)
{
    const struct ec2_kind *kind = kind_of(call);
    const char *vpc_id = vpc_id_of(call);
    struct entity earlier;
    char *name = find_by_token(call, vpc_id, &earlier)
                     ? xstrdup(earlier.name)
                     : entity_next_name(aws_detail(call)->region, kind, vpc_id, ec2_new_name(call));
    call_concerns(call, aws_collection(call, kind->base.collection), name);
    free(name);
}

static bool check_quota(struct call *call, const struct ec2_creator *creator, const char *vpc_id)
{
    size_t count =
        lookup_count(aws_detail(call)->region, kind_of(call), vpc_id ? "vpc-id" : NULL, vpc_id);
    return creator->quota_error == NULL ||
           ec2_check_quota(call, creator->quota_error, count + 1, creator->quota);
}

void ec2_create(struct call *call, const struct ec2_creator *creator)
{
    const char *vpc_id = vpc_id_of(call);
    struct entity vpc, entity;
    if (!ec2_tags_check(call) || (vpc_id != NULL && !entity_open(call, &vpc_kind, vpc_id, &vpc)))
        return;
    if (!find_by_token(call, vpc_id, &entity)) {
        if (!check_quota(call, creator, vpc_id) ||
            !creator->draft(call, vpc_id != NULL ? &vpc : NULL, ec2_new_name(call), &entity))
            return;
        ec2_tags_apply(call, &entity);
        value_copy_members(entity.value, call->params, WORDS("ClientToken"));
        entity_save(&entity);
    }
    json_t *result = json_pack("{so}", creator->reply_key, entity_describe(call, &entity));
    aws_reply(call, value_copy_members(result, call->params, WORDS("ClientToken")));
}
