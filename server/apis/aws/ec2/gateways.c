#include "apis/aws/ec2/gateways.h"

#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/tags.h"

#define NAMELESS "gateway"

enum { GATEWAY_QUOTA = 5 };

const struct ec2_kind gateway_kind = {
    {"ec2.internetgateways", "internetGateway ID", "internet-gateway", "InternetGatewayId",
     "InternetGatewaySet", "InvalidInternetGatewayID.NotFound"},
    "igw-",
    "InvalidInternetGatewayId.Malformed",
    (const struct ec2_filter[]){
        {"internet-gateway-id", "InternetGatewayId"},
        {"attachment.vpc-id", "AttachmentSet.VpcId", true},
        {"attachment.state", "AttachmentSet.State"},
        {"owner-id", "OwnerId"},
        {0},
    },
};

static void draft_gateway(struct aws_region *region, const char *name, struct entity *gateway)
{
    entity_draft(region, &gateway_kind, NULL, name,
                 json_pack("{ss s[]}", "OwnerId", AWS_ACCOUNT, "AttachmentSet"), gateway);
}

static json_t *attachments_to(const struct entity *vpc)
{
    return json_pack("[{ss ss}]", "VpcId", vpc->id, "State", "available");
}

const char *gateway_vpc(const struct entity *gateway)
{
    return value_text(json_array_get(json_object_get(gateway->description, "AttachmentSet"), 0),
                      "VpcId");
}

void gateway_create_attached(const struct entity *vpc, struct entity *gateway)
{
    draft_gateway(vpc->region, vpc->name, gateway);
    json_object_set_new(gateway->description, "AttachmentSet", attachments_to(vpc));
    entity_save(gateway);
}

static void concern_new(struct call *call)
{
    entity_concern_next(call, NULL, ec2_tags_name(call, NAMELESS));
}

static void create_gateway(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    if (!ec2_tags_check(call) ||
        !ec2_check_quota(call, "InternetGatewayLimitExceeded",
                         lookup_count(region, &gateway_kind, NULL, NULL) + 1, GATEWAY_QUOTA))
        return;
    struct entity gateway;
    draft_gateway(region, ec2_tags_name(call, NAMELESS), &gateway);
    ec2_tags_apply(call, &gateway);
    entity_save(&gateway);
    aws_reply_with(call, "InternetGateway", json_incref(gateway.description));
}

static void attach_gateway(struct call *call)
{
    struct entity gateway, vpc;
    if (!entity_open_given(call, &gateway_kind, &gateway) ||
        !entity_open_given(call, &vpc_kind, &vpc))
        return;
    if (gateway_vpc(&gateway) != NULL)
        aws_refuse(call, "Resource.AlreadyAssociated",
                   "resource %s is already attached to network %s", gateway.id,
                   gateway_vpc(&gateway));
    else if (lookup_count(vpc.region, &gateway_kind, "attachment.vpc-id", vpc.id) > 0)
        aws_invalid(call, "Network %s already has an internet gateway attached", vpc.id);
    else
        entity_set(&gateway, "AttachmentSet", attachments_to(&vpc));
}

static bool is_public(const struct entity *interface, UNUSED const char *vpc_id)
{
    return json_object_get(interface->description, "Association") != NULL;
}

static void detach_gateway(struct call *call)
{
    const char *vpc_id = value_text(call->params, "VpcId");
    struct entity gateway;
    if (!entity_open_given(call, &gateway_kind, &gateway))
        return;
    if (!text_is(gateway_vpc(&gateway), vpc_id))
        aws_refuse(call, "Gateway.NotAttached", "resource %s is not attached to network %s",
                   gateway.id, vpc_id);
    else if (lookup_finds_user(call, &interface_kind, "vpc-id", vpc_id, is_public))
        aws_refuse(call, "DependencyViolation",
                   "Network %s has some mapped public address(es). Please unmap those public "
                   "address(es) before detaching the gateway.",
                   vpc_id);
    else
        entity_set(&gateway, "AttachmentSet", json_array());
}

static void delete_gateway(struct call *call)
{
    struct entity gateway;
    if (!entity_open_given(call, &gateway_kind, &gateway))
        return;
    if (gateway_vpc(&gateway) != NULL)
        entity_refuse_in_use(call, &gateway_kind, gateway.id);
    else
        entity_delete(&gateway);
}

#define GATEWAY_FIELD "InternetGatewayId", ID_OF(gateway_kind), .required = true

static const struct field create_input[] = {
    {TAG_SPECIFICATION_FIELD("internet-gateway")}, {DRY_RUN_FIELD}, {0}};
static const struct field describe_input[] = {
    {"InternetGatewayId", IDS_OF(gateway_kind)}, LISTING_FIELDS, {0}};
static const struct field attachment_input[] = {{GATEWAY_FIELD}, {VPC_FIELD}, {DRY_RUN_FIELD}, {0}};
static const struct field delete_input[] = {{GATEWAY_FIELD}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_gateway_operations[] = {
    {"CreateInternetGateway", EFFECT_CREATE, &gateway_kind.base, create_input, create_gateway,
     concern_new},
    {"DescribeInternetGateways", EFFECT_READ, &gateway_kind.base, describe_input, ec2_describe},
    {"AttachInternetGateway", EFFECT_UPDATE, &gateway_kind.base, attachment_input, attach_gateway,
     .duplicate = "Resource.AlreadyAssociated"},
    {"DetachInternetGateway", EFFECT_UPDATE, &gateway_kind.base, attachment_input, detach_gateway},
    {"DeleteInternetGateway", EFFECT_DELETE, &gateway_kind.base, delete_input, delete_gateway},
    {0},
};
