#include "apis/aws/ec2/subnets.h"

#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/zones.h"

#define DNS_OPTIONS "PrivateDnsNameOptionsOnLaunch"
#define DNS_FILTER(name, path) "private-dns-name-options-on-launch." name, DNS_OPTIONS "." path

enum { SUBNET_QUOTA = 200 };

const struct ec2_kind subnet_kind = {
    {"ec2.subnets", "subnet ID", "subnet", "SubnetId", "SubnetSet", "InvalidSubnetID.NotFound",
     "InvalidSubnet.Conflict"},
    "subnet-",
    "InvalidSubnetID.Malformed",
    (const struct ec2_filter[]){
        {"subnet-id", "SubnetId"},
        {IPV6_BLOCK_FILTER("association-id", "AssociationId"), true},
        {"vpc-id", "VpcId", true},
        {"availability-zone", "AvailabilityZone"},
        {"availabilityZone", "AvailabilityZone"},
        {"availability-zone-id", "AvailabilityZoneId"},
        {"availabilityZoneId", "AvailabilityZoneId"},
        {"available-ip-address-count", "AvailableIpAddressCount"},
        {"cidr", "CidrBlock"},
        {"cidr-block", "CidrBlock"},
        {"cidrBlock", "CidrBlock"},
        {"customer-owned-ipv4-pool", "CustomerOwnedIpv4Pool"},
        {"default-for-az", "DefaultForAz"},
        {"defaultForAz", "DefaultForAz"},
        {"enable-dns64", "EnableDns64"},
        {"enable-lni-at-device-index", "EnableLniAtDeviceIndex"},
        {IPV6_BLOCK_FILTER("ipv6-cidr-block", "Ipv6CidrBlock")},
        {IPV6_BLOCK_FILTER("state", "Ipv6CidrBlockState.State")},
        {"ipv6-native", "Ipv6Native"},
        {"map-customer-owned-ip-on-launch", "MapCustomerOwnedIpOnLaunch"},
        {"map-public-ip-on-launch", "MapPublicIpOnLaunch"},
        {"outpost-arn", "OutpostArn"},
        {"owner-id", "OwnerId"},
        {DNS_FILTER("hostname-type", "HostnameType")},
        {DNS_FILTER("enable-resource-name-dns-a-record", "EnableResourceNameDnsARecord")},
        {DNS_FILTER("enable-resource-name-dns-aaaa-record", "EnableResourceNameDnsAAAARecord")},
        {"state", "State"},
        {"subnet-arn", "SubnetArn"},
        {0},
    },
};

void subnet_draft(const struct entity *vpc, const char *name, const struct cidr *block, char zone,
                  struct entity *subnet)
{
    bool ipv6_only = block == NULL;
    json_t *dns_options = json_pack(
        "{ss sb sb}", "HostnameType", ipv6_only ? "resource-name" : "ip-name",
        "EnableResourceNameDnsARecord", false, "EnableResourceNameDnsAAAARecord", ipv6_only);
    json_t *description = entity_draft(
        vpc->region, &subnet_kind, vpc->id, name,
        json_pack("{ss so* so so si ss ss so sb sb}", "VpcId", vpc->id, "CidrBlock",
                  ipv6_only ? NULL : cidr_text(block), "AvailabilityZone",
                  zone_name(vpc->region, zone), "AvailabilityZoneId", zone_id(vpc->region, zone),
                  "AvailableIpAddressCount",
                  ipv6_only ? 0 : (int)(cidr_size(block) - SUBNET_RESERVED_ADDRESSES), "State",
                  "available", "OwnerId", AWS_ACCOUNT, DNS_OPTIONS, dns_options, "Ipv6Native",
                  ipv6_only, "AssignIpv6AddressOnCreation", ipv6_only),
        subnet);
    for (const char *const *key = WORDS("DefaultForAz", "MapPublicIpOnLaunch",
                                        "MapCustomerOwnedIpOnLaunch", "EnableDns64");
         *key != NULL; key++)
        json_object_set_new(description, *key, json_false());
    entity_add_arn(subnet, "SubnetArn");
}

/* A subnet's block lies within one of its VPC's, and apart from those of the other subnets. */
static bool check_room(struct call *call, const struct entity *vpc, const char *text,
                       const struct cidr *block)
{
    struct entity seen;
    entity_find(vpc->region, &call->view, &vpc_kind, vpc->id, &seen);
    if (!ec2_block_is_inside(&seen, block) || !ec2_block_is_inside(vpc, block))
        return aws_refuse(call, "InvalidSubnet.Range", "The CIDR '%s' is invalid.", text);
    struct lookup subnets;
    lookup_start(&subnets, vpc->region, NULL, &subnet_kind, "vpc-id", vpc->id);
    while (lookup_next(&subnets))
        if (ec2_block_overlaps(&subnets.found, block))
            return aws_refuse(call, "InvalidSubnet.Conflict",
                              "The CIDR '%s' conflicts with another subnet", text);
    return true;
}

bool subnet_read_ipv6_block(struct call *call, const struct entity *vpc, struct cidr *block)
{
    const char *text = value_text(call->params, "Ipv6CidrBlock");
    if (text == NULL)
        return aws_refuse_absent(call, "Ipv6CidrBlock");
    if (!cidr_parse(text, AF_INET6, block))
        return ec2_refuse_block(call, "ipv6CidrBlock", text);
    if (block->length > 64 || block->length % 4 != 0)
        return aws_refuse(call, "InvalidSubnet.Range", "The IPv6 CIDR '%s' is invalid.", text);
    return check_room(call, vpc, text, block);
}

static bool read_ipv4_block(struct call *call, const struct entity *vpc, struct cidr *block)
{
    const char *text = value_text(call->params, "CidrBlock");
    if (value_is_true(call->params, "Ipv6Native"))
        return text == NULL || aws_refuse(call, "InvalidParameterCombination",
                                          "An IPv6-only subnet cannot have a CidrBlock");
    return ec2_block_read(call, "InvalidSubnet.Range", block) && check_room(call, vpc, text, block);
}

/* The zone's letter, or 0 if the call is refused. Without a wish, successive /24 blocks go to
 * successive zones. */
static char read_zone(struct call *call, const struct cidr *block)
{
    const struct aws_region *region = aws_detail(call)->region;
    const char *name = value_text(call->params, "AvailabilityZone");
    const char *id = value_text(call->params, "AvailabilityZoneId"),
               *letters = zone_letters(region);
    if (name == NULL && id == NULL)
        return letters[block->bytes[2] % strlen(letters)];
    if (name != NULL && id != NULL) {
        aws_refuse(call, "InvalidParameterCombination",
                   "Specify either AvailabilityZone or AvailabilityZoneId, not both");
        return '\0';
    }
    char zone = zone_find(call, name != NULL ? zone_name : zone_id, name != NULL ? name : id);
    if (zone == '\0')
        aws_invalid(call,
                    "Value (%s) for parameter availabilityZone%s is invalid. Subnets can currently "
                    "only be created in the availability zones %s[%s].",
                    name != NULL ? name : id, name != NULL ? "" : "Id", region->name, letters);
    return zone;
}

static bool draft_requested(struct call *call, const struct entity *vpc, const char *name,
                            struct entity *subnet)
{
    bool ipv6_only = value_is_true(call->params, "Ipv6Native");
    bool has_ipv6 = ipv6_only || value_text(call->params, "Ipv6CidrBlock") != NULL;
    struct cidr block = {0}, ipv6_block;
    if (!read_ipv4_block(call, vpc, &block) ||
        (has_ipv6 && !subnet_read_ipv6_block(call, vpc, &ipv6_block)))
        return false;
    char zone = read_zone(call, &block);
    if (zone == '\0')
        return false;
    subnet_draft(vpc, name, ipv6_only ? NULL : &block, zone, subnet);
    if (has_ipv6)
        ec2_block_add(subnet, &ipv6_block);
    return true;
}

static void create_subnet(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"Subnet", "SubnetLimitExceeded", SUBNET_QUOTA,
                                           draft_requested});
}

static void delete_subnet(struct call *call)
{
    struct entity subnet;
    if (!entity_open_given(call, &subnet_kind, &subnet))
        return;
    if (lookup_finds_user(call, &interface_kind, "subnet-id", subnet.id)) {
        entity_refuse_in_use(call, &subnet_kind, subnet.id);
        return;
    }
    route_tables_forget(&subnet);
    entity_delete(&subnet);
}

/* Each parameter, with the member that it sets in the description or in its DNS options. */
static const struct subnet_attribute {
    const char *parameter, *member;
    bool is_dns_option;
} attributes[] = {
    {"AssignIpv6AddressOnCreation.Value", "AssignIpv6AddressOnCreation"},
    {"EnableDns64.Value", "EnableDns64"},
    {"MapPublicIpOnLaunch.Value", "MapPublicIpOnLaunch"},
    {"EnableResourceNameDnsARecordOnLaunch.Value", "EnableResourceNameDnsARecord", true},
    {"EnableResourceNameDnsAAAARecordOnLaunch.Value", "EnableResourceNameDnsAAAARecord", true},
    {"PrivateDnsHostnameTypeOnLaunch", "HostnameType", true},
};

static void modify_subnet_attribute(struct call *call)
{
    struct entity subnet;
    if (!ec2_check_one_attribute(call) || !entity_open_given(call, &subnet_kind, &subnet))
        return;
    json_t *description = entity_edit(&subnet);
    for (const struct subnet_attribute *row = attributes; row < attributes + COUNT(attributes);
         row++) {
        json_t *value = value_at(call->params, row->parameter);
        if (value != NULL)
            json_object_set(row->is_dns_option ? value_unshare_member(description, DNS_OPTIONS)
                                               : description,
                            row->member, value);
    }
    entity_save(&subnet);
}

static const struct field create_input[] = {
    {VPC_FIELD},
    {"CidrBlock", .max = EC2_MAX_TEXT_LENGTH},
    {"Ipv6CidrBlock", .max = EC2_MAX_TEXT_LENGTH},
    {"Ipv6Native", FIELD_BOOLEAN},
    {"Ipv4IpamPoolId", .unsupported = true},
    {"Ipv6IpamPoolId", .unsupported = true},
    {"OutpostArn", .unsupported = true},
    {"AvailabilityZone"},
    {"AvailabilityZoneId"},
    {TAG_SPECIFICATION_FIELD("subnet")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"SubnetId", IDS_OF(subnet_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {{SUBNET_FIELD}, {DRY_RUN_FIELD}, {0}};

static const struct field modify_input[] = {
    {SUBNET_FIELD},
    {"AssignIpv6AddressOnCreation", SWITCH},
    {"EnableDns64", SWITCH},
    {"MapPublicIpOnLaunch", SWITCH},
    {"EnableResourceNameDnsARecordOnLaunch", SWITCH},
    {"EnableResourceNameDnsAAAARecordOnLaunch", SWITCH},
    {"PrivateDnsHostnameTypeOnLaunch", .choices = WORDS("ip-name", "resource-name")},
    {0},
};

const struct aws_operation ec2_subnet_operations[] = {
    {"CreateSubnet", EFFECT_CREATE, &subnet_kind.base, create_input, create_subnet,
     ec2_concern_new},
    {"DescribeSubnets", EFFECT_READ, &subnet_kind.base, describe_input, ec2_describe},
    {"DeleteSubnet", EFFECT_DELETE, &subnet_kind.base, delete_input, delete_subnet},
    {"ModifySubnetAttribute", EFFECT_UPDATE, &subnet_kind.base, modify_input,
     modify_subnet_attribute},
    {0},
};
