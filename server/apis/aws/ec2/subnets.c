#include "apis/aws/ec2/subnets.h"

#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/tags.h"
#include "apis/aws/ec2/zones.h"

#define DNS_OPTIONS "PrivateDnsNameOptionsOnLaunch"

enum { SUBNET_QUOTA = 200 };

const struct ec2_kind subnet_kind = {
    {"ec2.subnets", "subnet ID", "subnet", "SubnetId", "SubnetSet", "InvalidSubnetID.NotFound",
     "InvalidSubnet.Conflict"},
    "subnet-",
    "InvalidSubnetID.Malformed",
    (const struct ec2_filter[]){
        {"subnet-id", "SubnetId"},
        {"vpc-id", "VpcId", true},
        {"availability-zone", "AvailabilityZone"},
        {"availabilityZone", "AvailabilityZone"},
        {"availability-zone-id", "AvailabilityZoneId"},
        {"availabilityZoneId", "AvailabilityZoneId"},
        {"available-ip-address-count", "AvailableIpAddressCount"},
        {"cidr", "CidrBlock"},
        {"cidr-block", "CidrBlock"},
        {"cidrBlock", "CidrBlock"},
        {"default-for-az", "DefaultForAz"},
        {"defaultForAz", "DefaultForAz"},
        IPV6_BLOCK_FILTERS,
        {"ipv6-native", "Ipv6Native"},
        {"map-public-ip-on-launch", "MapPublicIpOnLaunch"},
        {"owner-id", "OwnerId"},
        {"state", "State"},
        {"subnet-arn", "SubnetArn"},
        {0},
    },
};

void subnet_draft(const struct entity *vpc, const char *name, const struct cidr *block, size_t zone,
                  struct entity *subnet)
{
    json_t *description = entity_draft(
        vpc->region, &subnet_kind, vpc->id, name,
        json_pack("{ss so so so si ss ss s{ss sb sb}}", "VpcId", vpc->id, "CidrBlock",
                  cidr_text(block), "AvailabilityZone", zone_name(vpc->region, zone),
                  "AvailabilityZoneId", zone_id(vpc->region, zone), "AvailableIpAddressCount",
                  (int)(cidr_size(block) - SUBNET_RESERVED_ADDRESSES), "State", "available",
                  "OwnerId", AWS_ACCOUNT, DNS_OPTIONS, "HostnameType", "ip-name",
                  "EnableResourceNameDnsARecord", false, "EnableResourceNameDnsAAAARecord", false),
        subnet);
    for (const char *const *key = WORDS("DefaultForAz", "MapPublicIpOnLaunch", "Ipv6Native",
                                        "AssignIpv6AddressOnCreation", "EnableDns64");
         *key != NULL; key++)
        json_object_set_new(description, *key, json_false());
    entity_add_arn(subnet, "SubnetArn");
}

/* A subnet's block lies within its VPC's, and apart from those of the VPC's other subnets. */
static bool check_room(struct call *call, const struct entity *vpc, const char *text,
                       const struct cidr *block)
{
    struct cidr other;
    if (!ec2_block_get(vpc, block->family, &other) || !cidr_contains(&other, block))
        return aws_refuse(call, "InvalidSubnet.Range", "The CIDR '%s' is invalid.", text);
    struct lookup subnets;
    for (lookup_start(&subnets, vpc->region, NULL, &subnet_kind, "vpc-id", vpc->id);
         lookup_next(&subnets);)
        if (ec2_block_get(&subnets.found, block->family, &other) &&
            (cidr_contains(&other, block) || cidr_contains(block, &other)))
            return aws_refuse(call, "InvalidSubnet.Conflict",
                              "The CIDR '%s' conflicts with another subnet", text);
    return true;
}

static bool read_ipv6_block(struct call *call, const struct entity *vpc, const char *text,
                            struct cidr *block)
{
    if (!cidr_parse(text, AF_INET6, block))
        return aws_invalid(call, "Value (%s) for parameter ipv6CidrBlock is invalid.", text);
    if (block->length > 64 || block->length % 4 != 0)
        return aws_refuse(call, "InvalidSubnet.Range", "The IPv6 CIDR '%s' is invalid.", text);
    return check_room(call, vpc, text, block);
}

/* Without a wish, successive /24 blocks go to successive zones. */
static bool read_zone(struct call *call, const struct cidr *block, size_t *zone)
{
    const struct aws_region *region = aws_detail(call)->region;
    const char *name = value_text(call->params, "AvailabilityZone");
    const char *id = value_text(call->params, "AvailabilityZoneId");
    *zone = name != NULL ? zone_find(region, zone_name, name)
            : id != NULL ? zone_find(region, zone_id, id)
                         : block->bytes[2] % zone_count(region);
    if (name != NULL && id != NULL)
        return aws_refuse(call, "InvalidParameterCombination",
                          "Specify either AvailabilityZone or AvailabilityZoneId, not both");
    return *zone < zone_count(region) ||
           aws_invalid(call,
                       "Value (%s) for parameter availabilityZone%s is invalid. Subnets can "
                       "currently only be created in the availability zones %sa to %s%c.",
                       name != NULL ? name : id, name != NULL ? "" : "Id", region->name,
                       region->name, (int)('a' + zone_count(region) - 1));
}

static const char *new_name(const struct call *call)
{
    return ec2_tags_name(call, value_text(call->params, "CidrBlock"));
}

static void concern_new(struct call *call)
{
    entity_concern_next(call, value_text(call->params, "VpcId"), new_name(call));
}

static void create_subnet(struct call *call)
{
    const char *ipv6_text = value_text(call->params, "Ipv6CidrBlock");
    struct entity vpc, subnet;
    struct cidr block, ipv6_block;
    size_t zone;
    if (!ec2_block_read(call, "InvalidSubnet.Range", &block) || !read_zone(call, &block, &zone) ||
        !ec2_tags_check(call) || !entity_open_given(call, &vpc_kind, &vpc) ||
        !check_room(call, &vpc, value_text(call->params, "CidrBlock"), &block) ||
        (ipv6_text != NULL && !read_ipv6_block(call, &vpc, ipv6_text, &ipv6_block)) ||
        !ec2_check_quota(call, "SubnetLimitExceeded",
                         lookup_count(vpc.region, &subnet_kind, "vpc-id", vpc.id) + 1,
                         SUBNET_QUOTA))
        return;
    subnet_draft(&vpc, new_name(call), &block, zone, &subnet);
    ec2_tags_apply(call, &subnet);
    if (ipv6_text != NULL)
        ec2_block_add_ipv6(&subnet, &ipv6_block);
    entity_save(&subnet);
    aws_reply_with(call, "Subnet", json_incref(subnet.description));
}

static void delete_subnet(struct call *call)
{
    struct entity subnet;
    if (!entity_open_given(call, &subnet_kind, &subnet))
        return;
    if (lookup_finds_user(call, &interface_kind, "subnet-id", subnet.id, NULL)) {
        entity_refuse_in_use(call, &subnet_kind, subnet.id);
        return;
    }
    route_tables_forget_subnet(&subnet);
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

#define SUBNET_FIELD "SubnetId", ID_OF(subnet_kind), .required = true

static const struct field create_input[] = {
    {VPC_FIELD},
    {"CidrBlock", .required = true, .max = EC2_MAX_TEXT_LENGTH},
    {"Ipv6CidrBlock"},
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
    {"CreateSubnet", EFFECT_CREATE, &subnet_kind.base, create_input, create_subnet, concern_new},
    {"DescribeSubnets", EFFECT_READ, &subnet_kind.base, describe_input, ec2_describe},
    {"DeleteSubnet", EFFECT_DELETE, &subnet_kind.base, delete_input, delete_subnet},
    {"ModifySubnetAttribute", EFFECT_UPDATE, &subnet_kind.base, modify_input,
     modify_subnet_attribute},
    {0},
};
