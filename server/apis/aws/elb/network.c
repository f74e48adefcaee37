/* Where a classic balancer stands. A zone stands for its subnet in the default VPC. */
#include "apis/aws/ec2/balancer_interfaces.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/placement.h"
#include "apis/aws/ec2/zones.h"
#include "apis/aws/elb/elb.h"
#include "apis/aws/elb/parts.h"

static json_t *zones_of(json_t *balancer)
{
    return value_at(balancer, CLASSIC_PLACEMENT "." PLACEMENT_ZONES);
}

/* Clients look this group up in EC2, so it must be one that is there. */
static bool find_source_group(struct aws_region *region, json_t *description, struct entity *group)
{
    json_t *ids = json_object_get(description, "SecurityGroups");
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (entity_find(region, NULL, &security_group_kind,
                        json_string_value(json_array_get(ids, i)), group))
            return true;
    const char *vpc_id = value_text(description, "VPCId");
    return vpc_id != NULL && lookup_security_group(region, NULL, vpc_id, DEFAULT_NAME, group);
}

/* Brings the description in line with the placement. A balancer on literal ids is in the default
 * VPC. */
static void describe_placement(const struct call *call, json_t *balancer)
{
    struct aws_region *region = aws_detail(call)->region;
    json_t *description = classic_part(balancer, CLASSIC_DESCRIPTION);
    json_t *placement = json_object_get(balancer, CLASSIC_PLACEMENT);
    json_t *subnets = json_array(), *zones = json_array(), *zone;
    const char *id;
    json_object_foreach (zones_of(balancer), id, zone) {
        size_t index = 0;
        while (index < json_array_size(zones) &&
               strcmp(json_string_value(json_array_get(zones, index)), json_string_value(zone)) < 0)
            index++;
        json_array_insert(zones, index, zone);
        json_array_append_new(subnets, json_string(id));
    }
    json_object_set_new(description, "Subnets", subnets);
    json_object_set_new(description, "AvailabilityZones", zones);
    value_copy_members(description, placement, WORDS(PLACEMENT_GROUPS));

    struct entity vpc, group;
    json_t *vpc_id = json_object_get(placement, PLACEMENT_VPC);
    if (vpc_id == NULL && lookup_default_vpc(region, NULL, &vpc))
        vpc_id = json_object_get(vpc.description, "VpcId");
    json_object_set(description, "VPCId", vpc_id);
    json_object_del(description, "SourceSecurityGroup");
    if (find_source_group(region, description, &group))
        json_object_set_new(description, "SourceSecurityGroup",
                            json_pack("{ss ss}", "OwnerAlias", AWS_ACCOUNT, "GroupName",
                                      entity_text(&group, "GroupName")));
}

static bool check_zone(struct call *call, const char *zone)
{
    const struct aws_region *region = aws_detail(call)->region;
    return zone_find(call, zone_name, zone) != '\0' ||
           aws_invalid(call, "'%s' is not an Availability Zone of %s", zone, region->name);
}

static bool add_default_subnet(struct call *call, const char *zone, json_t *ids)
{
    struct aws_region *region = aws_detail(call)->region;
    char *name = xasprintf(DEFAULT_NAME "/%s", zone);
    struct entity subnet;
    bool found = entity_find_named(region, NULL, &subnet_kind, name, &subnet) &&
                 value_is_true(subnet.description, "DefaultForAz");
    free(name);
    if (!found)
        return classic_conflict(call, "Default subnet not found in Availability Zone %s", zone);
    json_array_append(ids, json_object_get(subnet.description, "SubnetId"));
    return true;
}

/* Appends the call's subnets to `ids`, and those of its zones that the balancer is not yet in. */
static bool gather_subnets(struct call *call, json_t *balancer, json_t *ids)
{
    json_t *had = value_at(balancer, CLASSIC_DESCRIPTION ".AvailabilityZones"), *zone;
    size_t index;
    json_array_foreach (json_object_get(call->params, "AvailabilityZones"), index, zone) {
        const char *name = json_string_value(zone);
        if (!value_has_text(had, name) &&
            !(check_zone(call, name) && add_default_subnet(call, name, ids)))
            return false;
    }
    json_array_foreach (json_object_get(call->params, "Subnets"), index, zone)
        if (json_object_get(zones_of(balancer), json_string_value(zone)) == NULL)
            json_array_append(ids, zone);
    return true;
}

static bool add_subnets(struct call *call, json_t *balancer)
{
    json_t *ids = json_array();
    json_array_extend(ids, value_at(balancer, CLASSIC_DESCRIPTION ".Subnets"));
    bool accepted =
        gather_subnets(call, balancer, ids) &&
        placement_set_subnets(call, classic_part(balancer, CLASSIC_PLACEMENT), ids,
                              "ELB cannot be attached to multiple subnets in the same AZ.");
    json_decref(ids);
    return accepted;
}

static bool remove_subnets(struct call *call, json_t *balancer)
{
    json_t *zones =
               value_unshare_member(classic_part(balancer, CLASSIC_PLACEMENT), PLACEMENT_ZONES),
           *zone;
    const char *id;
    void *next;
    json_object_foreach_safe (zones, next, id, zone)
        if (value_has_text(json_object_get(call->params, "Subnets"), id) ||
            value_has_text(json_object_get(call->params, "AvailabilityZones"),
                           json_string_value(zone)))
            json_object_del(zones, id);
    return json_object_size(zones) > 0 ||
           classic_conflict(call,
                            "Requested configuration change for LoadBalancer \"%s\" is invalid "
                            "because a LoadBalancer cannot be attached to zero subnets in VPC.",
                            classic_name(balancer));
}

static bool set_groups(struct call *call, json_t *balancer)
{
    json_t *placement = classic_part(balancer, CLASSIC_PLACEMENT);
    if (!placement_set_groups(call, placement, json_object_get(call->params, "SecurityGroups")))
        return false;
    placement_default_group(call, placement);
    return true;
}

bool classic_place(struct call *call, json_t *balancer)
{
    bool has_zones = json_array_size(json_object_get(call->params, "AvailabilityZones")) > 0;
    bool has_subnets = json_array_size(json_object_get(call->params, "Subnets")) > 0;
    if (has_zones == has_subnets)
        return aws_invalid(call, has_zones
                                     ? "Only one of SubnetIds or AvailabilityZones may be specified"
                                     : "Either AvailabilityZones or SubnetIds must be specified");
    if (!add_subnets(call, balancer) || !set_groups(call, balancer))
        return false;
    describe_placement(call, balancer);
    return true;
}

static void sync_interfaces(struct call *call, json_t *balancer, json_t *placement)
{
    const char *name = classic_name(balancer);
    bool internal = text_is(value_text_at(balancer, CLASSIC_DESCRIPTION ".Scheme"), "internal");
    bool is_idle = json_object_size(json_object_get(balancer, CLASSIC_INSTANCES)) == 0;
    interfaces_sync(call,
                    &(struct interface_owner){classic_kind.collection, name, name, "interface",
                                              !internal, is_idle},
                    placement);
}

void classic_sync_interfaces(struct call *call, json_t *balancer)
{
    sync_interfaces(call, balancer, json_object_get(balancer, CLASSIC_PLACEMENT));
}

void classic_release_interfaces(struct call *call, json_t *balancer)
{
    sync_interfaces(call, balancer, NULL);
}

/* Answers with the member of the description that has the name of the call's list. */
static void move(struct call *call, bool (*apply)(struct call *call, json_t *balancer))
{
    json_t *balancer = classic_edit(call);
    if (balancer != NULL && apply(call, balancer))
        describe_placement(call, balancer);
    balancer = classic_save(call, balancer);
    if (balancer != NULL)
        classic_sync_interfaces(call, balancer);
    classic_reply_member(call, balancer, aws_detail(call)->operation->input[1].name);
}

static void attach(struct call *call)
{
    move(call, add_subnets);
}

static void detach(struct call *call)
{
    move(call, remove_subnets);
}

static void apply_security_groups(struct call *call)
{
    move(call, set_groups);
}

#define NOT_EMPTY .required = true, .filled = true

static const struct field subnets_input[] = {{CLASSIC_NAME_FIELD}, {SUBNETS_FIELD, NOT_EMPTY}, {0}};
static const struct field zones_input[] = {
    {CLASSIC_NAME_FIELD}, {CLASSIC_ZONES_FIELD, NOT_EMPTY}, {0}};
static const struct field groups_input[] = {
    {CLASSIC_NAME_FIELD}, {SECURITY_GROUPS_FIELD, NOT_EMPTY}, {0}};

const struct aws_operation classic_network_operations[] = {
    {"AttachLoadBalancerToSubnets", EFFECT_UPDATE, &classic_kind, subnets_input, attach},
    {"DetachLoadBalancerFromSubnets", EFFECT_UPDATE, &classic_kind, subnets_input, detach},
    {"EnableAvailabilityZonesForLoadBalancer", EFFECT_UPDATE, &classic_kind, zones_input, attach},
    {"DisableAvailabilityZonesForLoadBalancer", EFFECT_UPDATE, &classic_kind, zones_input, detach},
    {"ApplySecurityGroupsToLoadBalancer", EFFECT_UPDATE, &classic_kind, groups_input,
     apply_security_groups},
    {0},
};
