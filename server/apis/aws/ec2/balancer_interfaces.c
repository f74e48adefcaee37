#include "apis/aws/ec2/balancer_interfaces.h"

#include "apis/aws/ec2/interfaces.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/placement.h"
#include "core/work.h"

/* The id of the subnet's elastic address, or "". */
static const char *allocation_in(json_t *placement, const char *subnet_id)
{
    return value_text_or(json_object_get(placement, PLACEMENT_ADDRESSES), subnet_id, "");
}

/* Sets what a balancer can change in an interface that is being drafted or edited, and saves it. */
static void save_with_placement(const struct call *call, const struct interface_owner *owner,
                                json_t *placement, struct entity *interface)
{
    const char *allocation = allocation_in(placement, entity_text(interface, "SubnetId"));
    json_object_set_new(
        interface->description, "GroupSet",
        interface_group_set(interface->region, json_object_get(placement, PLACEMENT_GROUPS)));
    if (owner->is_public || *allocation != '\0')
        interface_set_public_address(call, interface, allocation);
    else
        json_object_del(interface->description, "Association");
    if (!owner->is_idle)
        interface_set_status(interface, "in-use", "attached");
    entity_save(interface);
}

static void create_interface(struct call *call, const struct interface_owner *owner,
                             json_t *placement, struct interface_settings *settings)
{
    char *name =
        xasprintf("%s.%s.%s", aws_detail(call)->service->prefix, owner->name, settings->zone);
    struct entity interface;
    settings->name = name;
    interface_draft(aws_detail(call)->region, settings, &interface);
    if (owner->is_idle)
        interface_set_status(&interface, "available", "attaching");
    save_with_placement(call, owner, placement, &interface);
    free(name);
}

/* A failed release leaves the interfaces for good. A client may have deleted some meanwhile. */
static void finish_release(void *region, json_t *ids, const struct work_outcome *outcome)
{
    ITEM_EACH (id, outcome->failed ? NULL : ids)
        interface_delete(region, json_string_value(id));
}

/* For an interface that is being edited. */
static void leave_behind(const struct interface_owner *owner, struct entity *interface,
                         json_t *leaving)
{
    json_object_set_new(interface->value, ENTITY_LEFT_BY,
                        json_pack("{ss ss}", "Kind", owner->kind, "Name", owner->name));
    interface_set_status(interface, "in-use", "attached");
    entity_save(interface);
    json_array_append_new(leaving, json_string(interface->id));
}

void interfaces_sync(struct call *call, const struct interface_owner *owner, json_t *placement)
{
    struct aws_region *region = aws_detail(call)->region;
    if (region->ec2_names.count == 0)
        return;
    json_t *vacant = json_object(), *leaving = json_array(), *zone;
    const char *subnet_id;
    json_object_foreach (json_object_get(placement, PLACEMENT_ZONES), subnet_id, zone)
        if (ec2_id_is_own(subnet_id) || placement_has_own_group(placement) ||
            ec2_id_is_own(allocation_in(placement, subnet_id)))
            json_object_set(vacant, subnet_id, zone);

    char *label = xasprintf(INTERFACE_LABEL_PREFIX "%s", owner->label);
    struct lookup lookup;
    lookup_start(&lookup, region, NULL, &interface_kind, "description", label);
    while (lookup_next(&lookup)) {
        if (interface_is_left_behind(&lookup.found))
            continue;
        entity_edit(&lookup.found);
        if (json_object_del(vacant, entity_text(&lookup.found, "SubnetId")) == 0)
            save_with_placement(call, owner, placement, &lookup.found);
        else
            leave_behind(owner, &lookup.found, leaving);
    }
    json_object_foreach (vacant, subnet_id, zone)
        create_interface(
            call, owner, placement,
            &(struct interface_settings){.label = label,
                                         .type = owner->type,
                                         .vpc_id = value_text(placement, PLACEMENT_VPC),
                                         .subnet_id = subnet_id,
                                         .zone = json_string_value(zone)});
    if (json_array_size(leaving) > 0)
        work_start(call->world, finish_release, region, json_incref(leaving), 0);
    free(label);
    json_decref(vacant);
    json_decref(leaving);
}
