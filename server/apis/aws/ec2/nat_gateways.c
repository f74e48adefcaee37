/* NAT gateways. Each has one network interface, which holds its subnet and its elastic address. */
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/interfaces.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "core/work.h"

#define ADDRESSES "NatGatewayAddressSet"

enum { NAT_QUOTA = 5 }; /* in each zone */

const struct ec2_kind nat_gateway_kind = {
    {"ec2.natgateways", "NAT gateway", "natgateway", "NatGatewayId", "NatGatewaySet",
     "NatGatewayNotFound"},
    "nat-",
    "NatGatewayMalformed",
    (const struct ec2_filter[]){
        {"nat-gateway-id", "NatGatewayId"},
        {"subnet-id", "SubnetId", true},
        {"vpc-id", "VpcId", true},
        {"zone", ADDRESSES ".AvailabilityZone", true, .internal = true},
        {"state", "State"},
        {0},
    },
    .default_name = "nat",
};

static json_t *address_of(const struct entity *gateway)
{
    return json_array_get(json_object_get(gateway->description, ADDRESSES), 0);
}

static bool find_in_state(struct aws_region *region, json_t *id, const char *state,
                          struct entity *gateway)
{
    return entity_find(region, NULL, &nat_gateway_kind, json_string_value(id), gateway) &&
           text_is(entity_text(gateway, "State"), state);
}

/* A gateway that fails gives up its interface, and stays listed until it is deleted. */
static void fail(struct entity *gateway, const char *code, const char *message)
{
    interface_delete(gateway->region, value_text(address_of(gateway), "NetworkInterfaceId"));
    json_object_update_new(entity_edit(gateway),
                           json_pack("{ss ss ss s[]}", "State", "failed", "FailureCode", code,
                                     "FailureMessage", message, ADDRESSES));
    entity_save(gateway);
}

static void finish_creating(void *region, json_t *id, const struct work_outcome *outcome)
{
    struct entity gateway;
    if (!find_in_state(region, id, "pending", &gateway))
        return;
    if (value_text(address_of(&gateway), "NetworkInterfaceId") == NULL)
        fail(&gateway, "Resource.AlreadyAssociated",
             "The Elastic IP address is already associated");
    else if (outcome->failed)
        fail(&gateway, "InternalError",
             outcome->message != NULL ? outcome->message : "The NAT gateway could not be created");
    else
        entity_set(&gateway, "State", json_string("available"));
}

/* A deletion that fails leaves the gateway `deleting` for good. */
static void finish_deleting(void *region, json_t *id, const struct work_outcome *outcome)
{
    struct entity gateway;
    if (outcome->failed || !find_in_state(region, id, "deleting", &gateway))
        return;
    interface_delete(region, value_text(address_of(&gateway), "NetworkInterfaceId"));
    entity_delete(&gateway);
}

static bool check_allocation(struct call *call, bool is_public)
{
    const char *id = value_text(call->params, "AllocationId");
    struct entity address;
    if (!is_public)
        return id == NULL || aws_refuse(call, "InvalidParameterCombination",
                                        "A private NAT gateway cannot have an AllocationId");
    if (id == NULL)
        return aws_refuse_absent(call, "AllocationId");
    return !ec2_id_is_own(id) || entity_open(call, &address_kind, id, &address);
}

/* Stores the gateway's interface, and returns a new description of its address. */
static json_t *create_interface(struct call *call, const struct entity *gateway,
                                const struct entity *subnet)
{
    const char *allocation = value_text(call->params, "AllocationId");
    char *label = xasprintf("Interface for NAT Gateway %s", gateway->id);
    struct entity interface;
    interface_draft_for(gateway, subnet, "nat_gateway", label,
                        value_text(call->params, "PrivateIpAddress"), &interface);
    free(label);
    if (allocation != NULL)
        interface_set_public_address(call, &interface, allocation);
    entity_save(&interface);
    json_t *address =
        json_pack("{ss ss ss* sb ss}", "NetworkInterfaceId", interface.id, "PrivateIp",
                  entity_text(&interface, "PrivateIpAddress"), "AllocationId", allocation,
                  "IsPrimary", true, "Status", "succeeded");
    value_copy_members(address, json_object_get(interface.description, "Association"),
                       WORDS("PublicIp", "AssociationId"));
    return value_copy_members(address, subnet->description,
                              WORDS("AvailabilityZone", "AvailabilityZoneId"));
}

static bool draft_gateway(struct call *call, const struct entity *vpc, const char *name,
                          struct entity *gateway)
{
    const char *type = value_text_or(call->params, "ConnectivityType", "public");
    const char *allocation = value_text(call->params, "AllocationId");
    struct entity subnet;
    if (value_text(call->params, "SubnetId") == NULL)
        return aws_refuse_absent(call, "SubnetId");
    if (!entity_open_given(call, &subnet_kind, &subnet) ||
        !check_allocation(call, text_is(type, "public")) ||
        !interface_check_address(call, &subnet, value_text(call->params, "PrivateIpAddress")))
        return false;
    size_t count = lookup_count(vpc->region, &nat_gateway_kind, "zone",
                                entity_text(&subnet, "AvailabilityZone"));
    if (!ec2_check_quota(call, "NatGatewayLimitExceeded", count + 1, NAT_QUOTA))
        return false;
    entity_draft(vpc->region, &nat_gateway_kind, vpc->id, name,
                 json_pack("{ss ss ss ss ss so}", "VpcId", vpc->id, "SubnetId", subnet.id, "State",
                           "pending", "ConnectivityType", type, "AvailabilityMode", "zonal",
                           "CreateTime", aws_timestamp(call)),
                 gateway);
    /* As on AWS, an address that is in use fails the gateway, and not the call. */
    bool taken = allocation != NULL && lookup_count(vpc->region, &interface_kind,
                                                    "association.allocation-id", allocation) > 0;
    json_object_set_new(gateway->description, ADDRESSES,
                        taken ? json_pack("[{ss}]", "AllocationId", allocation)
                              : json_pack("[o]", create_interface(call, gateway, &subnet)));
    work_start(call->world, finish_creating, vpc->region, json_string(gateway->id), 0);
    return true;
}

static void create_gateway(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"NatGateway", .draft = draft_gateway});
}

static void delete_gateway(struct call *call)
{
    struct entity gateway;
    if (!entity_open_given(call, &nat_gateway_kind, &gateway))
        return;
    if (!text_is(entity_text(&gateway, "State"), "deleting"))
        work_start(call->world, finish_deleting, gateway.region, json_string(gateway.id), 0);
    entity_set(&gateway, "State", json_string("deleting"));
    aws_reply_with(call, "NatGatewayId", json_string(gateway.id));
}

static const struct field create_input[] = {
    {"SubnetId", ID_OF(subnet_kind)},
    {"AllocationId", ID_OF(address_kind), .literal = true},
    {"ConnectivityType", .choices = WORDS("public", "private")},
    {"PrivateIpAddress"},
    {"VpcId", .unsupported = true}, /* of a regional gateway */
    {"SecondaryAllocationId", .list = MAX_IDS_A_CALL, .unsupported = true},
    {"SecondaryPrivateIpAddress", .list = MAX_IDS_A_CALL, .unsupported = true},
    {"SecondaryPrivateIpAddressCount", .unsupported = true},
    {CLIENT_TOKEN_FIELD},
    {TAG_SPECIFICATION_FIELD("natgateway")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"NatGatewayId", IDS_OF(nat_gateway_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {
    {"NatGatewayId", ID_OF(nat_gateway_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_nat_gateway_operations[] = {
    {"CreateNatGateway", EFFECT_CREATE, &nat_gateway_kind.base, create_input, create_gateway,
     ec2_concern_new},
    {"DescribeNatGateways", EFFECT_READ, &nat_gateway_kind.base, describe_input, ec2_describe},
    {"DeleteNatGateway", EFFECT_DELETE, &nat_gateway_kind.base, delete_input, delete_gateway},
    {0},
};
