#include "apis/aws/ec2/placement.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/lookup.h"

/* A new array without repeats. One order, whatever the client's, lets an equal create be seen as
 * equal. */
static json_t *sorted(json_t *ids)
{
    struct map order = {0};
    for (size_t i = 0; i < json_array_size(ids); i++)
        map_slot(&order, json_string_value(json_array_get(ids, i)))->value = json_array_get(ids, i);
    json_t *result = json_array();
    for (const struct slot *slot = order.heads[0]; slot != NULL; slot = slot->next[0])
        json_array_append(result, slot->value);
    map_clear(&order, NULL);
    return result;
}

bool placement_has_own_group(json_t *placement)
{
    json_t *groups = json_object_get(placement, PLACEMENT_GROUPS);
    for (size_t i = 0; i < json_array_size(groups); i++)
        if (ec2_id_is_own(json_string_value(json_array_get(groups, i))))
            return true;
    return false;
}

/* The VPC that a subnet or a group made here binds the placement to, or NULL. */
static json_t *bound_vpc(json_t *placement)
{
    const char *id;
    json_t *zone;
    json_object_foreach (json_object_get(placement, PLACEMENT_ZONES), id, zone)
        if (ec2_id_is_own(id))
            return json_object_get(placement, PLACEMENT_VPC);
    return placement_has_own_group(placement) ? json_object_get(placement, PLACEMENT_VPC) : NULL;
}

/* What the placement has already is not looked up again through the view, since no lag can take it
 * away. Leaves `entity` without a value for a literal id. */
static bool look_up(struct call *call, const struct ec2_kind *kind, const char *id, bool stays,
                    struct entity *entity)
{
    struct aws_region *region = aws_detail(call)->region;
    *entity = (struct entity){0};
    if (!ec2_id_is_own(id))
        return ec2_id_is_well_formed(id, kind->id_prefix);
    return (stays || entity_find(region, &call->view, kind, id, entity)) &&
           entity_find(region, NULL, kind, id, entity);
}

/* Whether a resource is in `*vpc`, which becomes its own if there is none so far. */
static bool joins(json_t **vpc, const struct entity *entity)
{
    json_t *own = json_object_get(entity->description, "VpcId");
    *vpc = *vpc != NULL ? *vpc : own;
    return own == NULL || json_equal(*vpc, own);
}

static bool is_zone_taken(json_t *zones, json_t *zone)
{
    const char *id;
    json_t *other;
    json_object_foreach (zones, id, other)
        if (json_equal(other, zone))
            return true;
    return false;
}

/* Gives each subnet whose zone is null the first that is free. */
static void fill_zones(const struct call *call, json_t *zones)
{
    char letter = 'a';
    for (void *at = json_object_iter(zones); at != NULL; at = json_object_iter_next(zones, at)) {
        while (json_is_null(json_object_iter_value(at))) {
            json_t *zone = json_sprintf("%s%c", aws_detail(call)->region->name, letter++);
            if (!is_zone_taken(zones, zone))
                json_object_iter_set(zones, at, zone);
            json_decref(zone);
        }
    }
}

static bool find_zones(struct call *call, json_t *placement, json_t *ids, const char *zone_taken,
                       json_t *zones)
{
    json_t *earlier = json_object_get(placement, PLACEMENT_ZONES), *vpc = bound_vpc(placement);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        json_t *zone = json_object_get(earlier, id);
        struct entity subnet;
        if (!look_up(call, &subnet_kind, id, zone != NULL, &subnet))
            return aws_refuse(call, "SubnetNotFound", "The subnet ID '%s' is not valid", id);
        if (!joins(&vpc, &subnet))
            return aws_refuse(call, "InvalidConfigurationRequest",
                              "The subnet '%s' is not in the VPC '%s'", id, json_string_value(vpc));
        zone = zone != NULL ? zone : json_object_get(subnet.description, "AvailabilityZone");
        if (zone != NULL && is_zone_taken(zones, zone))
            return aws_refuse(call, "InvalidConfigurationRequest", "%s", zone_taken);
        json_object_set(zones, id, zone != NULL ? zone : json_null());
    }
    if (vpc != NULL)
        json_object_set(placement, PLACEMENT_VPC, vpc);
    return true;
}

bool placement_set_subnets(struct call *call, json_t *placement, json_t *ids,
                           const char *zone_taken)
{
    if (json_array_size(ids) > MAX_SUBNETS)
        return aws_refuse(call, "InvalidConfigurationRequest",
                          "A load balancer cannot have more than %d subnets", MAX_SUBNETS);
    json_t *unique = sorted(ids), *zones = json_object();
    bool accepted = find_zones(call, placement, unique, zone_taken, zones);
    if (accepted) {
        fill_zones(call, zones);
        json_object_set(placement, PLACEMENT_ZONES, zones);
    }
    json_decref(unique);
    json_decref(zones);
    return accepted;
}

bool placement_set_groups(struct call *call, json_t *placement, json_t *ids)
{
    json_t *vpc = bound_vpc(placement), *earlier = json_object_get(placement, PLACEMENT_GROUPS);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct entity group;
        if (!look_up(call, &security_group_kind, id, value_has_text(earlier, id), &group))
            return aws_refuse(call, "InvalidSecurityGroup", "The security group '%s' is not valid",
                              id);
        if (!joins(&vpc, &group))
            return aws_refuse(
                call, "InvalidConfigurationRequest",
                "One or more security groups are invalid: '%s' is not in the VPC '%s'", id,
                json_string_value(vpc));
    }
    if (vpc != NULL)
        json_object_set(placement, PLACEMENT_VPC, vpc);
    json_object_set_new(placement, PLACEMENT_GROUPS, sorted(ids));
    return true;
}

void placement_default_group(struct call *call, json_t *placement)
{
    const char *vpc = json_string_value(bound_vpc(placement));
    struct entity group;
    if (vpc != NULL && json_array_size(json_object_get(placement, PLACEMENT_GROUPS)) == 0 &&
        lookup_security_group(aws_detail(call)->region, NULL, vpc, DEFAULT_NAME, &group))
        json_object_set_new(placement, PLACEMENT_GROUPS, json_pack("[s]", group.id));
}

bool placement_sees_vpc(struct call *call, const char *id)
{
    struct entity vpc;
    return look_up(call, &vpc_kind, id, false, &vpc);
}

bool placement_check_address(struct call *call, const char *id, const char *label)
{
    struct entity address, user;
    if (!look_up(call, &address_kind, id, false, &address))
        return aws_refuse(call, "AllocationIdNotFound", "The allocation ID '%s' is not valid", id);
    return address.value == NULL || !lookup_address_user(NULL, &address, &user) ||
           text_is(text_after(entity_text(&user, "Description"), INTERFACE_LABEL_PREFIX), label) ||
           aws_refuse(call, "ResourceInUse", "The allocation IDs are not available for use");
}

enum address_place placement_locate(const struct call *call, const struct ec2_kind *kind,
                                    const char *id, const char *address)
{
    struct entity network;
    struct cidr block;
    if (!entity_find(aws_detail(call)->region, NULL, kind, id, &network))
        return ADDRESS_UNKNOWN;
    return cidr_parse_address(address, &block) && ec2_block_is_inside(&network, &block)
               ? ADDRESS_INSIDE
               : ADDRESS_OUTSIDE;
}
