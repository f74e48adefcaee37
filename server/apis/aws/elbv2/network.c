#include "apis/aws/elbv2/network.h"

#include "apis/aws/ec2_id.h"
#include "apis/aws/elbv2/elbv2.h"

const struct field subnet_mapping_fields[] = {
    {"SubnetId", .required = true}, {"AllocationId"}, {"PrivateIPv4Address"}, {"IPv6Address"}, {0},
};

static bool has_type(json_t *balancer, const char *type)
{
    return text_is(value_text(balancer, "Type"), type);
}

/* Fills `subnets` with each id and its mapping, if it has one. A map puts them in one order,
 * whatever the client's, so that an equal create is seen to be equal. */
static bool gather_subnets(struct call *call, struct map *subnets)
{
    json_t *ids = json_object_get(call->params, "Subnets"), *item;
    json_t *mappings = json_object_get(call->params, "SubnetMappings");
    if (!resource_check_one_filter(call, WORDS("Subnets", "SubnetMappings"),
                                   "You can specify either subnets or subnet mappings, not both"))
        return false;
    json_t *items = json_array_size(ids) > 0 ? ids : mappings;
    size_t index;
    json_array_foreach (items, index, item) {
        const char *id = value_text_or(item, "SubnetId", json_string_value(item));
        const char *allocation = value_text(item, "AllocationId");
        if (!ec2_id_is_well_formed(id, "subnet-"))
            return aws_refuse(call, "SubnetNotFound", "The subnet ID '%s' is not valid", id);
        if (allocation != NULL && !ec2_id_is_well_formed(allocation, "eipalloc-"))
            return aws_refuse(call, "AllocationIdNotFound", "The allocation ID '%s' is not valid",
                              allocation);
        if (map_get(subnets, id) != NULL)
            return aws_refuse(call, "InvalidConfigurationRequest",
                              "A load balancer cannot be attached to multiple subnets in the same "
                              "Availability Zone");
        map_slot(subnets, id)->value = item;
    }
    return true;
}

/* The letter of the zone that the subnet is in, or NUL if it is not among `zones`. */
static char zone_letter(json_t *zones, const char *subnet)
{
    size_t index;
    json_t *zone;
    json_array_foreach (zones, index, zone)
        if (text_is(value_text(zone, "SubnetId"), subnet))
            return value_text(zone, "ZoneName")[strlen(value_text(zone, "ZoneName")) - 1];
    return '\0';
}

/* A subnet that stays keeps its zone, and a new one gets the first that is free. */
static json_t *zones_for(const struct call *call, const struct map *subnets, json_t *earlier)
{
    bool taken['z' + 1] = {false};
    for (const struct slot *slot = subnets->heads[0]; slot != NULL; slot = slot->next[0])
        taken[(int)zone_letter(earlier, slot->key)] = true;
    json_t *zones = json_array();
    char next = 'a';
    for (const struct slot *slot = subnets->heads[0]; slot != NULL; slot = slot->next[0]) {
        char letter = zone_letter(earlier, slot->key);
        while (letter == '\0' && taken[(int)next])
            next++;
        json_t *name =
            json_sprintf("%s%c", aws_detail(call)->region->name, letter != '\0' ? letter : next++);
        json_t *address = json_object(), *addresses = json_array();
        value_copy_members(address, slot->value,
                           WORDS("AllocationId", "PrivateIPv4Address", "IPv6Address"));
        if (json_object_size(address) > 0)
            json_array_append(addresses, address);
        json_decref(address);
        json_array_append_new(zones, json_pack("{so ss so}", "ZoneName", name, "SubnetId",
                                               slot->key, "LoadBalancerAddresses", addresses));
    }
    return zones;
}

static bool apply_address_type(struct call *call, json_t *balancer)
{
    value_copy_members(balancer, call->params, WORDS("IpAddressType"));
    const char *type = value_text(balancer, "IpAddressType");
    return !text_is(type, "dualstack-without-public-ipv4") || has_type(balancer, "application") ||
           aws_invalid(call, "The IP address type '%s' is only for application load balancers",
                       type);
}

static bool apply_subnets(struct call *call, json_t *balancer)
{
    struct map subnets = {0};
    bool accepted = gather_subnets(call, &subnets);
    if (accepted && has_type(balancer, "application") && subnets.count < 2)
        accepted = aws_invalid(
            call, "At least two subnets in two different Availability Zones must be specified");
    else if (accepted && subnets.count == 0)
        accepted = aws_invalid(call, "At least one subnet must be specified");
    if (accepted)
        json_object_set_new(
            balancer, "AvailabilityZones",
            zones_for(call, &subnets, json_object_get(balancer, "AvailabilityZones")));
    map_clear(&subnets, NULL);
    value_copy_members(balancer, call->params, WORDS("EnablePrefixForIpv6SourceNat"));
    return accepted && apply_address_type(call, balancer);
}

static bool apply_security_groups(struct call *call, json_t *balancer)
{
    json_t *ids = json_object_get(call->params, "SecurityGroups"), *id;
    size_t index;
    json_array_foreach (ids, index, id)
        if (!ec2_id_is_well_formed(json_string_value(id), "sg-"))
            return aws_refuse(call, "InvalidSecurityGroup", "The security group '%s' is not valid",
                              json_string_value(id));
    if (json_array_size(ids) > 0 && has_type(balancer, "gateway"))
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "Security groups are not supported for load balancers with type "
                          "'gateway'");
    struct map sorted = {0};
    json_array_foreach (ids, index, id)
        map_slot(&sorted, json_string_value(id))->value = id;
    json_t *groups = json_array();
    for (const struct slot *slot = sorted.heads[0]; slot != NULL; slot = slot->next[0])
        json_array_append(groups, slot->value);
    map_clear(&sorted, NULL);
    json_object_set_new(balancer, "SecurityGroups", groups);
    return true;
}

bool network_apply(struct call *call, json_t *balancer)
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
    struct resource balancer;
    if (!resource_open(call, resource_subject(call), &balancer))
        return NULL;
    return resource_redescribe(call, &balancer, apply) ? balancer.description : NULL;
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

const struct aws_operation elb_network_operations[] = {
    {"SetSubnets", EFFECT_UPDATE, &balancer_kind, subnets_input, set_subnets},
    {"SetIpAddressType", EFFECT_UPDATE, &balancer_kind, address_type_input, set_ip_address_type},
    {"SetSecurityGroups", EFFECT_UPDATE, &balancer_kind, security_groups_input,
     set_security_groups},
    {0},
};
