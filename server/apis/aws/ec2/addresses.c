/* Elastic addresses, which network balancers and NAT gateways can use. */
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/interfaces.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/tags.h"
#include "base/hash.h"

enum { ADDRESS_QUOTA = 5 };

static json_t *describe_address(struct call *call, const struct entity *address)
{
    struct entity interface;
    if (!lookup_address_user(&call->view, address, &interface))
        return json_incref(address->description);
    json_t *description = json_copy(address->description);
    value_copy_members(description, json_object_get(interface.description, "Association"),
                       WORDS("AssociationId"));
    json_object_set_new(description, "NetworkInterfaceOwnerId", json_string(AWS_ACCOUNT));
    return value_copy_members(description, interface.description,
                              WORDS("NetworkInterfaceId", "PrivateIpAddress"));
}

const struct ec2_kind address_kind = {
    {"ec2.addresses", "allocation ID", "elastic-ip", "AllocationId", "AddressesSet",
     "InvalidAllocationID.NotFound"},
    "eipalloc-",
    "InvalidParameterValue",
    (const struct ec2_filter[]){
        {"allocation-id", "AllocationId"},
        {"public-ip", "PublicIp", true},
        {"association-id", "AssociationId"},
        {"domain", "Domain"},
        {"instance-id", "InstanceId"},
        {"network-border-group", "NetworkBorderGroup"},
        {"network-interface-id", "NetworkInterfaceId"},
        {"network-interface-owner-id", "NetworkInterfaceOwnerId"},
        {"private-ip-address", "PrivateIpAddress"},
        {0},
    },
    describe_address,
    .default_name = "address",
};

static void allocate_address(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    if (!ec2_tags_check(call) ||
        !ec2_check_quota(call, "AddressLimitExceeded",
                         lookup_count(region, &address_kind, NULL, NULL) + 1, ADDRESS_QUOTA))
        return;
    struct entity address;
    json_t *description = entity_draft(region, &address_kind, NULL, ec2_new_name(call),
                                       json_pack("{ss ss ss}", "Domain", "vpc", "PublicIpv4Pool",
                                                 "amazon", "NetworkBorderGroup", region->name),
                                       &address);
    json_object_set_new(description, "PublicIp", ec2_public_address(hash_text(0, address.id)));
    ec2_tags_apply(call, &address);
    entity_save(&address);
    aws_reply(call, value_copy_members(json_object(), description,
                                       WORDS("AllocationId", "PublicIp", "Domain", "PublicIpv4Pool",
                                             "NetworkBorderGroup")));
}

static void describe_addresses(struct call *call)
{
    json_t *ids = json_array();
    json_array_extend(ids, json_object_get(call->params, "AllocationId"));
    ITEM_EACH (item, json_object_get(call->params, "PublicIp")) {
        const char *text = json_string_value(item);
        struct entity address;
        if (lookup_first(aws_detail(call)->region, &call->view, &address_kind, "public-ip", text,
                         &address))
            json_array_append_new(ids, json_string(address.id));
        else if (call->error == NULL)
            aws_refuse(call, "InvalidAddress.NotFound", "Address '%s' not found.", text);
    }
    if (call->error == NULL)
        ec2_describe_ids(call, ids);
    json_decref(ids);
}

/* The only attribute is a reverse DNS name, and none can be set. */
static void describe_addresses_attribute(struct call *call)
{
    json_t *ids = json_object_get(call->params, "AllocationId");
    struct entity address;
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (!entity_read(call, &address_kind, json_string_value(json_array_get(ids, i)), &address))
            return;
    aws_reply_with(call, "AddressSet", json_array());
}

/* Every association is a service's, and ends only with its interface. */
static void disassociate_address(struct call *call)
{
    const char *id = value_text(call->params, "AssociationId");
    if (!ec2_id_check_own(call, aws_invalid_code(call), id))
        return;
    if (lookup_finds_user(call, &interface_kind, "association.association-id", id))
        aws_refuse_plainly(call, "AuthFailure");
    else
        ec2_refuse_missing_association(call);
}

static void release_address(struct call *call)
{
    struct entity address;
    if (!entity_open_given(call, &address_kind, &address))
        return;
    if (lookup_finds_user(call, &interface_kind, "association.allocation-id", address.id))
        aws_refuse(call, "InvalidIPAddress.InUse", "Address %s is in use.",
                   entity_text(&address, "PublicIp"));
    else
        entity_delete(&address);
}

#define ADDRESSES_FIELD "AllocationId", IDS_OF(address_kind)

static const struct field allocate_input[] = {
    {"Domain", .choices = WORDS("vpc", "standard")},
    {TAG_SPECIFICATION_FIELD("elastic-ip")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {ADDRESSES_FIELD}, {"PublicIp", .list = MAX_IDS_A_CALL}, {FILTER_FIELD}, {DRY_RUN_FIELD}, {0}};

static const struct field attribute_input[] = {
    {ADDRESSES_FIELD},
    {"Attribute", .choices = WORDS("domain-name")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field disassociate_input[] = {
    {"AssociationId", .required = true}, {DRY_RUN_FIELD}, {0}};
static const struct field release_input[] = {
    {"AllocationId", ID_OF(address_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_address_operations[] = {
    {"AllocateAddress", EFFECT_CREATE, &address_kind.base, allocate_input, allocate_address,
     ec2_concern_new},
    {"DescribeAddresses", EFFECT_READ, &address_kind.base, describe_input, describe_addresses},
    {"DescribeAddressesAttribute", EFFECT_READ, &address_kind.base, attribute_input,
     describe_addresses_attribute},
    {"DisassociateAddress", EFFECT_UPDATE, &address_kind.base, disassociate_input,
     disassociate_address},
    {"ReleaseAddress", EFFECT_DELETE, &address_kind.base, release_input, release_address},
    {0},
};
