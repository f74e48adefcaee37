#include "apis/aws/ec2/gateways.h"

#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"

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
    .default_name = "gateway",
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

void gateway_create_attached(const struct entity *vpc, struct entity *gateway)
{
    draft_gateway(vpc->region, vpc->name, gateway);
    json_object_set_new(gateway->description, "AttachmentSet", attachments_to(vpc));
    entity_save(gateway);
}

static bool draft_detached(struct call *call, UNUSED const struct entity *vpc, const char *name,
                           struct entity *gateway)
{
    draft_gateway(aws_detail(call)->region, name, gateway);
    return true;
}

static void create_gateway(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"InternetGateway", "InternetGatewayLimitExceeded",
                                           GATEWAY_QUOTA, draft_detached});
}

static void attach_gateway(struct call *call)
{
    struct entity gateway, vpc;
    if (!entity_open_given(call, &gateway_kind, &gateway) ||
        !entity_open_given(call, &vpc_kind, &vpc))
        return;
    if (entity_vpc_id(&gateway) != NULL)
        aws_refuse(call, "Resource.AlreadyAssociated",
                   "resource %s is already attached to network %s", gateway.id,
                   entity_vpc_id(&gateway));
    else if (lookup_count(vpc.region, &gateway_kind, "attachment.vpc-id", vpc.id) > 0)
        aws_invalid(call, "Network %s already has an internet gateway attached", vpc.id);
    else
        entity_set(&gateway, "AttachmentSet", attachments_to(&vpc));
}

static bool is_public(const struct entity *interface, UNUSED const void *context)
{
    return json_object_get(interface->description, "Association") != NULL;
}

static void detach_gateway(struct call *call)
{
    const char *vpc_id = value_text(call->params, "VpcId");
    struct entity gateway;
    if (!entity_open_given(call, &gateway_kind, &gateway))
        return;
    if (!text_is(entity_vpc_id(&gateway), vpc_id))
        aws_refuse(call, "Gateway.NotAttached", "resource %s is not attached to network %s",
                   gateway.id, vpc_id);
    else if (lookup_finds_user_where(call, &interface_kind, "vpc-id", vpc_id, is_public, NULL))
        aws_refuse(call, "DependencyViolation",
                   "Network %s has some mapped public address(es). Please unmap those public "
                   "address(es) before detaching the gateway.",
                   vpc_id);
    else {
        route_tables_forget(&gateway);
        entity_set(&gateway, "AttachmentSet", json_array());
    }
}

static void delete_gateway(struct call *call)
{
    struct entity gateway;
    if (!entity_open_given(call, &gateway_kind, &gateway))
        return;
    if (entity_vpc_id(&gateway) != NULL)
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
     ec2_concern_new},
    {"DescribeInternetGateways", EFFECT_READ, &gateway_kind.base, describe_input, ec2_describe},
    {"AttachInternetGateway", EFFECT_UPDATE, &gateway_kind.base, attachment_input, attach_gateway,
     .duplicate = "Resource.AlreadyAssociated"},
    {"DetachInternetGateway", EFFECT_UPDATE, &gateway_kind.base, attachment_input, detach_gateway},
    {"DeleteInternetGateway", EFFECT_DELETE, &gateway_kind.base, delete_input, delete_gateway},
    {0},
};
