/* Egress-only internet gateways. Each is attached to one VPC for all of its life. */
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/operations.h"

#define GATEWAY_ID "EgressOnlyInternetGatewayId"

const struct ec2_kind egress_gateway_kind = {
    {"ec2.egressonlyinternetgateways", "eigw ID", "egress-only-internet-gateway", GATEWAY_ID,
     "EgressOnlyInternetGatewaySet", "InvalidGatewayID.NotFound"},
    "eigw-",
    "InvalidEgressOnlyInternetGatewayId.Malformed",
    (const struct ec2_filter[]){
        {"egress-only-internet-gateway-id", GATEWAY_ID, .internal = true},
        {"vpc-id", "AttachmentSet.VpcId", true, .internal = true},
        {0},
    },
    .default_name = "egress",
    .omits_missing = true,
};

static bool draft_gateway(UNUSED struct call *call, const struct entity *vpc, const char *name,
                          struct entity *gateway)
{
    entity_draft(vpc->region, &egress_gateway_kind, vpc->id, name,
                 json_pack("{s[{ss ss}]}", "AttachmentSet", "VpcId", vpc->id, "State", "attached"),
                 gateway);
    return true;
}

static void create_gateway(struct call *call)
{
    ec2_create(call,
               &(struct ec2_creator){"EgressOnlyInternetGateway",
                                     "EgressOnlyInternetGatewayLimitExceeded", 1, draft_gateway});
}

static void delete_gateway(struct call *call)
{
    struct entity gateway;
    if (!entity_open_given(call, &egress_gateway_kind, &gateway))
        return;
    entity_delete(&gateway);
    aws_reply_with(call, "ReturnCode", json_true());
}

static const struct field create_input[] = {
    {VPC_FIELD},
    {CLIENT_TOKEN_FIELD},
    {TAG_SPECIFICATION_FIELD("egress-only-internet-gateway")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {GATEWAY_ID, IDS_OF(egress_gateway_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {
    {GATEWAY_ID, ID_OF(egress_gateway_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_egress_gateway_operations[] = {
    {"CreateEgressOnlyInternetGateway", EFFECT_CREATE, &egress_gateway_kind.base, create_input,
     create_gateway, ec2_concern_new},
    {"DescribeEgressOnlyInternetGateways", EFFECT_READ, &egress_gateway_kind.base, describe_input,
     ec2_describe},
    {"DeleteEgressOnlyInternetGateway", EFFECT_DELETE, &egress_gateway_kind.base, delete_input,
     delete_gateway},
    {0},
};
