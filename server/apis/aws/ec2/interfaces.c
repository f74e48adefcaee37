#include "apis/aws/ec2/interfaces.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/placement.h"
#include "base/hash.h"
#include "core/work.h"

#define BY_ATTACHMENT "attachment.attachment-id"
#define MANAGED_ATTACHMENT "ela-attach-"

enum { MAX_ADDRESS_TRIES = 16 };

/* AWS shows an attachment as detached for a moment, and then drops it. Clients that watch it by its
 * id wait for the first, and those that watch its interface wait for the second. */
static json_t *describe_interface(struct call *call, const struct entity *interface)
{
    if (!text_is(entity_text(interface, "Status"), "available") ||
        ec2_filters_exact_value(call, BY_ATTACHMENT) != NULL)
        return json_incref(interface->description);
    json_t *description = json_copy(interface->description);
    json_object_del(description, "Attachment");
    return description;
}

const struct ec2_kind interface_kind = {
    {"ec2.networkinterfaces", "networkInterface ID", "network-interface", "NetworkInterfaceId",
     "NetworkInterfaceSet", "InvalidNetworkInterfaceID.NotFound"},
    "eni-",
    "InvalidNetworkInterfaceId.Malformed",
    (const struct ec2_filter[]){
        {"network-interface-id", "NetworkInterfaceId"},
        {BY_ATTACHMENT, "Attachment.AttachmentId", true},
        {"association.allocation-id", "Association.AllocationId", true},
        {"association.association-id", "Association.AssociationId", true},
        {"private-ip-address", "PrivateIpAddress", true},
        {"description", "Description", true},
        {"group-id", "GroupSet.GroupId", true},
        {"subnet-id", "SubnetId", true},
        {"vpc-id", "VpcId", true},
        {"addresses.private-ip-address", "PrivateIpAddress"},
        {"association.public-ip", "Association.PublicIp"},
        {"attachment.instance-id", "Attachment.InstanceId"},
        {"attachment.instance-owner-id", "Attachment.InstanceOwnerId"},
        {"attachment.status", "Attachment.Status"},
        {"availability-zone", "AvailabilityZone"},
        {"group-name", "GroupSet.GroupName"},
        {"interface-type", "InterfaceType"},
        {"mac-address", "MacAddress"},
        {"owner-id", "OwnerId"},
        {"requester-id", "RequesterId"},
        {"requester-managed", "RequesterManaged"},
        {"status", "Status"},
        {0},
    },
    describe_interface,
};

static const char *attachment_of(const struct entity *interface)
{
    return value_text_at(interface->description, "Attachment.AttachmentId");
}

static const struct ec2_kind attachment_kind = {{.noun = "attachment"},
                                                "eni-attach-",
                                                .named_after = &interface_kind,
                                                .id_from = attachment_of};

json_t *ec2_public_address(uint64_t hash)
{
    static const struct cidr benchmarking = {AF_INET, 15, {198, 18}};
    return cidr_address(&benchmarking, (uint32_t)(hash % cidr_size(&benchmarking)));
}

/* A literal subnet has no known block, so any will do. */
static json_t *private_address(struct aws_region *region, const struct entity *subnet,
                               uint64_t hash)
{
    struct cidr block;
    if (!ec2_block_get(subnet, AF_INET, &block))
        block = (struct cidr){AF_INET, 16, {10}};
    uint32_t usable = cidr_size(&block) - SUBNET_RESERVED_ADDRESSES;
    for (uint64_t tries = 1;; tries++) {
        json_t *address = cidr_address(&block, SUBNET_RESERVED_ADDRESSES - 1 +
                                                   (uint32_t)((hash + tries) % usable));
        if (tries == MAX_ADDRESS_TRIES ||
            lookup_count(region, &interface_kind, "private-ip-address",
                         json_string_value(address)) == 0)
            return address;
        json_decref(address);
    }
}

/* The id of the subnet's elastic address, or "". */
static const char *allocation_in(json_t *placement, const char *subnet_id)
{
    return value_text_or(json_object_get(placement, PLACEMENT_ADDRESSES), subnet_id, "");
}

/* Without an elastic address made here, the interface gets one of the balancer's own. */
static json_t *association_for(const struct entity *interface, const char *allocation)
{
    uint64_t hash = hash_text(0, interface->id);
    struct entity address;
    if (!entity_find(interface->region, NULL, &address_kind, allocation, &address))
        return json_pack("{so ss}", "PublicIp", ec2_public_address(hash), "IpOwnerId",
                         "amazon-elb");
    return json_pack("{ss ss ss so}", "PublicIp", entity_text(&address, "PublicIp"), "IpOwnerId",
                     AWS_ACCOUNT, "AllocationId", allocation, "AssociationId",
                     ec2_id_from_hash("eipassoc-", hash));
}

static json_t *group_set(struct aws_region *region, json_t *placement)
{
    json_t *set = json_array(), *id;
    size_t index;
    json_array_foreach (json_object_get(placement, PLACEMENT_GROUPS), index, id) {
        struct entity group;
        bool known = entity_find(region, NULL, &security_group_kind, json_string_value(id), &group);
        json_array_append_new(set, json_pack("{sO ss*}", "GroupId", id, "GroupName",
                                             known ? entity_text(&group, "GroupName") : NULL));
    }
    return set;
}

/* Sets what a balancer can change in an interface that is being drafted or edited, and saves it. */
static void save_with_placement(const struct interface_owner *owner, json_t *placement,
                                struct entity *interface)
{
    json_t *description = interface->description;
    const char *allocation = allocation_in(placement, entity_text(interface, "SubnetId"));
    json_object_set_new(description, "GroupSet", group_set(interface->region, placement));
    if (owner->is_public || *allocation != '\0')
        json_object_set_new(description, "Association", association_for(interface, allocation));
    else
        json_object_del(description, "Association");
    entity_save(interface);
}

static void create_interface(struct call *call, const struct interface_owner *owner,
                             json_t *placement, const char *subnet_id)
{
    struct aws_region *region = aws_detail(call)->region;
    const char *zone = value_text(json_object_get(placement, PLACEMENT_ZONES), subnet_id);
    bool managed = !text_is(owner->type, "interface");
    const char *requester = managed ? "amazon-aws" : "amazon-elb";
    char *name = xasprintf("%s.%s.%s", aws_detail(call)->service->prefix, owner->name, zone);
    struct entity interface, subnet;
    json_t *description = entity_draft(
        region, &interface_kind, value_text(placement, PLACEMENT_VPC), name,
        json_pack("{ss+ ss ss ss ss ss ss ss sb sb}", "Description", INTERFACE_LABEL_PREFIX,
                  owner->label, "InterfaceType", owner->type, "Status", "in-use", "SubnetId",
                  subnet_id, "VpcId", value_text(placement, PLACEMENT_VPC), "AvailabilityZone",
                  zone, "OwnerId", AWS_ACCOUNT, "RequesterId", requester, "RequesterManaged", true,
                  "SourceDestCheck", !managed),
        &interface);
    uint64_t hash = hash_text(0, interface.id);
    entity_find(region, NULL, &subnet_kind, subnet_id, &subnet);
    json_t *address = private_address(region, &subnet, hash);
    json_object_update_new(
        description, json_pack("{so s[{sO sb}] so s{so si ss ss sb}}", "PrivateIpAddress", address,
                               "PrivateIpAddressesSet", "PrivateIpAddress", address, "Primary",
                               true, "MacAddress",
                               json_sprintf("02:00:00:%02x:%02x:%02x", (uint8_t)hash,
                                            (uint8_t)(hash >> 8), (uint8_t)(hash >> 16)),
                               "Attachment", "AttachmentId",
                               ec2_id_from_hash(managed ? MANAGED_ATTACHMENT : "eni-attach-", hash),
                               "DeviceIndex", 1, "InstanceOwnerId", requester, "Status", "attached",
                               "DeleteOnTermination", false));
    save_with_placement(owner, placement, &interface);
    free(name);
}

/* A failed release leaves the interfaces for good. A client may have deleted some meanwhile. */
static void finish_release(void *region, json_t *ids, const struct work_outcome *outcome)
{
    struct entity interface;
    for (size_t i = 0; !outcome->failed && i < json_array_size(ids); i++)
        if (entity_find(region, NULL, &interface_kind, json_string_value(json_array_get(ids, i)),
                        &interface))
            entity_delete(&interface);
}

static bool is_left_behind(const struct entity *interface)
{
    return json_object_get(interface->value, ENTITY_LEFT_BY) != NULL;
}

/* For an interface that is being edited. */
static void leave_behind(const struct interface_owner *owner, struct entity *interface,
                         json_t *leaving)
{
    json_object_set_new(interface->value, ENTITY_LEFT_BY,
                        json_pack("{ss ss}", "Kind", owner->kind, "Name", owner->name));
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
    for (lookup_start(&lookup, region, NULL, &interface_kind, "description", label);
         lookup_next(&lookup);) {
        if (is_left_behind(&lookup.found))
            continue;
        entity_edit(&lookup.found);
        if (json_object_del(vacant, entity_text(&lookup.found, "SubnetId")) == 0)
            save_with_placement(owner, placement, &lookup.found);
        else
            leave_behind(owner, &lookup.found, leaving);
    }
    json_object_foreach (vacant, subnet_id, zone)
        create_interface(call, owner, placement, subnet_id);
    if (json_array_size(leaving) > 0)
        work_start(call->world, finish_release, region, json_incref(leaving), 0);
    free(label);
    json_decref(vacant);
    json_decref(leaving);
}

static void concern_attached(struct call *call)
{
    lookup_concern_owner(call, BY_ATTACHMENT, "AttachmentId");
}

/* A client may clear away what a classic or an application balancer has left, and nothing else. */
static void detach_interface(struct call *call)
{
    const char *id = value_text(call->params, "AttachmentId");
    struct entity interface;
    if (!lookup_open_owner(call, BY_ATTACHMENT, "AttachmentId", &interface)) {
        aws_refuse(call, "InvalidAttachmentID.NotFound", "The attachment ID '%s' does not exist",
                   id);
    } else if (text_after(id, MANAGED_ATTACHMENT) != NULL) {
        aws_refuse(call, "OperationNotPermitted",
                   "You are not allowed to manage 'ela-attach' attachments.");
    } else if (!is_left_behind(&interface)) {
        aws_refuse_plainly(call, "AuthFailure");
    } else {
        json_t *description = entity_edit(&interface);
        json_object_set_new(description, "Status", json_string("available"));
        json_object_set_new(value_unshare_member(description, "Attachment"), "Status",
                            json_string("detached"));
        entity_save(&interface);
    }
}

static void delete_interface(struct call *call)
{
    struct entity interface;
    if (!entity_open_given(call, &interface_kind, &interface))
        return;
    if (text_is(entity_text(&interface, "Status"), "available"))
        entity_delete(&interface);
    else
        aws_refuse(call, "InvalidNetworkInterface.InUse",
                   "Network interface '%s' is currently in use.", interface.id);
}

static const struct field describe_input[] = {
    {"NetworkInterfaceId", IDS_OF(interface_kind)}, LISTING_FIELDS, {0}};

static const struct field detach_input[] = {
    {"AttachmentId", .required = true, .max = EC2_MAX_TEXT_LENGTH, .refers = &attachment_kind.base},
    {"Force", FIELD_BOOLEAN},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field delete_input[] = {
    {"NetworkInterfaceId", ID_OF(interface_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_interface_operations[] = {
    {"DescribeNetworkInterfaces", EFFECT_READ, &interface_kind.base, describe_input, ec2_describe},
    {"DetachNetworkInterface", EFFECT_UPDATE, &interface_kind.base, detach_input, detach_interface,
     concern_attached},
    {"DeleteNetworkInterface", EFFECT_DELETE, &interface_kind.base, delete_input, delete_interface},
    {0},
};
