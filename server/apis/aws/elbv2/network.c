#include "apis/aws/elbv2/network.h"

#include "apis/aws/ec2/balancer_interfaces.h"
#include "apis/aws/elbv2/capacity.h"
#include "apis/aws/elbv2/operations.h"

const struct field subnet_mapping_fields[] = {
    {"SubnetId", .required = true, .refers = &subnet_kind.base},
    {"AllocationId", .refers = &address_kind.base},
    {"PrivateIPv4Address"},
    {"IPv6Address"},
    {"SourceNatIpv6Prefix"},
    {0},
};

static bool has_type(json_t *balancer, const char *type)
{
    return text_is(value_text(balancer, "Type"), type);
}

static bool is_public(json_t *balancer)
{
    return text_is(value_text(balancer, "Scheme"), "internet-facing");
}

#define ZONE_TAKEN                                                                                 \
    "A load balancer cannot be attached to multiple subnets in the same Availability Zone"

/* As in "app/web/0123456789abcdef". */
static const char *label_of(json_t *balancer)
{
    return strchr(value_text(balancer, "LoadBalancerArn"), '/') + 1;
}

/* A new placement from a description. */
static json_t *placement_of(json_t *balancer)
{
    json_t *zones = json_object(), *addresses = json_object(), *zone;
    size_t index;
    json_array_foreach (json_object_get(balancer, "AvailabilityZones"), index, zone) {
        json_t *address = json_array_get(json_object_get(zone, "LoadBalancerAddresses"), 0);
        json_object_set(zones, value_text(zone, "SubnetId"), json_object_get(zone, "ZoneName"));
        json_object_set(addresses, value_text(zone, "SubnetId"),
                        json_object_get(address, "AllocationId"));
    }
    return value_copy_members(
        json_pack("{so so}", PLACEMENT_ZONES, zones, PLACEMENT_ADDRESSES, addresses), balancer,
        WORDS(PLACEMENT_GROUPS, PLACEMENT_VPC));
}

/* `mappings` holds those that the call has before this one. */
static bool check_allocation(struct call *call, json_t *balancer, json_t *mappings, const char *id)
{
    if (!placement_check_address(call, id, label_of(balancer)))
        return false;
    const char *subnet;
    json_t *mapping;
    json_object_foreach (mappings, subnet, mapping)
        if (text_is(value_text(mapping, "AllocationId"), id))
            return aws_invalid(call, "The allocation ID '%s' is given more than once", id);
    return (has_type(balancer, "network") && is_public(balancer)) ||
           aws_invalid(
               call,
               "Elastic IP addresses are supported only by internet-facing network load balancers");
}

/* Fills `ids` with the call's subnets, and `mappings` with what it says of each. */
static bool gather_subnets(struct call *call, json_t *balancer, json_t *ids, json_t *mappings)
{
    if (!elbv2_check_one_filter(call, WORDS("Subnets", "SubnetMappings"),
                                "You can specify either subnets or subnet mappings, not both"))
        return false;
    json_t *items = json_object_get(call->params, "Subnets"), *item;
    if (json_array_size(items) == 0)
        items = json_object_get(call->params, "SubnetMappings");
    size_t index;
    json_array_foreach (items, index, item) {
        json_t *id = json_is_object(item) ? json_object_get(item, "SubnetId") : item;
        const char *allocation = value_text(item, "AllocationId");
        if (allocation != NULL && !check_allocation(call, balancer, mappings, allocation))
            return false;
        if (json_object_get(mappings, json_string_value(id)) != NULL)
            return aws_refuse(call, "InvalidConfigurationRequest", ZONE_TAKEN);
        const char *address = value_text(item, "PrivateIPv4Address");
        if (address != NULL &&
            placement_locate(call, &subnet_kind, json_string_value(id), address) == ADDRESS_OUTSIDE)
            return aws_invalid(
                call, "The IPv4 address '%s' is not within the CIDR block of the subnet '%s'",
                address, json_string_value(id));
        json_array_append(ids, id);
        json_object_set(mappings, json_string_value(id), item);
    }
    return true;
}

static json_t *describe_zone(const char *subnet, json_t *name, json_t *mapping)
{
    json_t *address = value_copy_members(
        json_object(), mapping, WORDS("AllocationId", "PrivateIPv4Address", "IPv6Address"));
    json_t *zone =
        json_pack("{sO ss s[O*]}", "ZoneName", name, "SubnetId", subnet, "LoadBalancerAddresses",
                  json_object_size(address) > 0 ? address : NULL);
    json_decref(address);
    if (value_text(mapping, "SourceNatIpv6Prefix") != NULL)
        json_object_set_new(zone, "SourceNatIpv6Prefixes",
                            json_pack("[O]", json_object_get(mapping, "SourceNatIpv6Prefix")));
    return zone;
}

static bool apply_address_type(struct call *call, json_t *balancer)
{
    value_copy_members(balancer, call->params, WORDS("IpAddressType"));
    const char *type = value_text(balancer, "IpAddressType");
    if (text_is(value_text(balancer, "EnablePrefixForIpv6SourceNat"), "on") &&
        !(has_type(balancer, "network") && text_is(type, "dualstack")))
        return aws_invalid(call, "An IPv6 source NAT prefix is supported only by network load "
                                 "balancers with the IP address type 'dualstack'");
    return !text_is(type, "dualstack-without-public-ipv4") || has_type(balancer, "application") ||
           aws_invalid(call, "The IP address type '%s' is only for application load balancers",
                       type);
}

static bool check_subnet_count(struct call *call, json_t *balancer, size_t count)
{
    if (has_type(balancer, "application") && count < 2)
        return aws_invalid(
            call, "At least two subnets in two different Availability Zones must be specified");
    return count > 0 || aws_invalid(call, "At least one subnet must be specified");
}

/* A gateway balancer can gain subnets, and never lose one. */
static bool check_none_dropped(struct call *call, json_t *balancer, json_t *ids)
{
    ITEM_EACH (zone, json_object_get(balancer, "AvailabilityZones"))
        if (has_type(balancer, "gateway") && !value_has_text(ids, value_text(zone, "SubnetId")))
            return aws_invalid(call,
                               "Subnet removal is not supported for Gateway Load Balancers. You "
                               "must specify all existing subnets along with any new ones");
    return true;
}

static bool apply_subnets(struct call *call, json_t *balancer)
{
    json_t *ids = json_array(), *mappings = json_object(), *placement = placement_of(balancer);
    bool accepted = gather_subnets(call, balancer, ids, mappings) &&
                    check_none_dropped(call, balancer, ids) &&
                    placement_set_subnets(call, placement, ids, ZONE_TAKEN) &&
                    check_subnet_count(call, balancer, json_array_size(ids));
    json_t *zones = json_array(), *name;
    const char *subnet;
    json_object_foreach (json_object_get(placement, PLACEMENT_ZONES), subnet, name)
        json_array_append_new(zones,
                              describe_zone(subnet, name, json_object_get(mappings, subnet)));
    json_object_set_new(balancer, "AvailabilityZones", zones);
    value_copy_members(balancer, placement, WORDS(PLACEMENT_VPC));
    value_copy_members(balancer, call->params, WORDS("EnablePrefixForIpv6SourceNat"));
    json_decref(ids);
    json_decref(mappings);
    json_decref(placement);
    return accepted && apply_address_type(call, balancer);
}

static bool apply_security_groups(struct call *call, json_t *balancer)
{
    json_t *ids = json_object_get(call->params, "SecurityGroups"),
           *placement = placement_of(balancer);
    bool accepted = placement_set_groups(call, placement, ids);
    if (has_type(balancer, "application"))
        placement_default_group(call, placement);
    value_copy_members(balancer, placement, WORDS(PLACEMENT_GROUPS, PLACEMENT_VPC));
    json_decref(placement);
    if (accepted && json_array_size(ids) > 0 && has_type(balancer, "gateway"))
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "Security groups are not supported for load balancers with type "
                          "'gateway'");
    return accepted;
}

static void sync_interfaces(struct call *call, const struct elbv2_resource *balancer,
                            json_t *placement)
{
    json_t *description = balancer->description;
    const char *type = has_type(description, "network")   ? "network_load_balancer"
                       : has_type(description, "gateway") ? "gateway_load_balancer"
                                                          : "interface";
    struct interface_owner owner = {balancer_kind.collection, balancer->address.name,
                                    label_of(description), type, is_public(description)};
    interfaces_sync(call, &owner, placement);
}

void elbv2_sync_interfaces(struct call *call, const struct elbv2_resource *balancer)
{
    json_t *placement = placement_of(balancer->description);
    sync_interfaces(call, balancer, placement);
    json_decref(placement);
}

void elbv2_release_interfaces(struct call *call, const struct elbv2_resource *balancer)
{
    sync_interfaces(call, balancer, NULL);
}

bool elbv2_apply_network(struct call *call, json_t *balancer)
{
    json_object_set_new(balancer, "IpAddressType", json_string("ipv4"));
    return apply_subnets(call, balancer) && apply_security_groups(call, balancer);
}

static bool replace_security_groups(struct call *call, json_t *balancer)
{
    if (has_type(balancer, "network") &&
        json_array_size(json_object_get(balancer, "SecurityGroups")) == 0)
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "You cannot set security groups on a network load balancer that was "
                          "created without any");
    if (json_array_size(json_object_get(call->params, "SecurityGroups")) == 0)
        return aws_invalid(call, "At least one security group must be specified");
    value_copy_members(balancer, call->params, WORDS(ENFORCE_RULES));
    return apply_security_groups(call, balancer);
}

/* Returns the new description, borrowed from the store, or NULL if the call is refused. */
static json_t *change(struct call *call, bool (*apply)(struct call *call, json_t *balancer))
{
    struct elbv2_resource balancer;
    if (!elbv2_open(call, elbv2_subject(call), &balancer) ||
        (apply == apply_subnets && !capacity_check_settled(call, &balancer)) ||
        !elbv2_change_description(call, &balancer, apply))
        return NULL;
    elbv2_sync_interfaces(call, &balancer);
    return balancer.description;
}

static void reply_with_members(struct call *call, json_t *balancer, const char *const *keys)
{
    if (balancer == NULL)
        return;
    json_t *result = json_object();
    value_copy_members(result, balancer, keys);
    aws_reply(call, result);
}

static void set_subnets(struct call *call)
{
    reply_with_members(call, change(call, apply_subnets),
                       WORDS("AvailabilityZones", "IpAddressType", "EnablePrefixForIpv6SourceNat"));
}

static void set_ip_address_type(struct call *call)
{
    reply_with_members(call, change(call, apply_address_type), WORDS("IpAddressType"));
}

static void set_security_groups(struct call *call)
{
    json_t *balancer = change(call, replace_security_groups);
    if (balancer != NULL)
        aws_reply(call, json_pack("{sO sO*}", "SecurityGroupIds",
                                  json_object_get(balancer, "SecurityGroups"), ENFORCE_RULES,
                                  json_object_get(balancer, ENFORCE_RULES)));
}

static const struct field subnets_input[] = {BALANCER_FIELD, SUBNET_FIELDS, {0}};

static const struct field address_type_input[] = {
    BALANCER_FIELD,
    {ADDRESS_TYPE_FIELD, .required = true},
    {0},
};

static const struct field security_groups_input[] = {
    BALANCER_FIELD,
    {SECURITY_GROUPS_FIELD, .required = true},
    {ENFORCE_RULES, .choices = WORDS("on", "off")},
    {0},
};

const struct aws_operation elbv2_network_operations[] = {
    {"SetSubnets", EFFECT_UPDATE, &balancer_kind, subnets_input, set_subnets},
    {"SetIpAddressType", EFFECT_UPDATE, &balancer_kind, address_type_input, set_ip_address_type},
    {"SetSecurityGroups", EFFECT_UPDATE, &balancer_kind, security_groups_input,
     set_security_groups},
    {0},
};
