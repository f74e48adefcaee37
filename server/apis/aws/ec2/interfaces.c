#include "apis/aws/ec2/interfaces.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "base/hash.h"
#include "core/notes.h"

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
        {"addresses.association.owner-id", "Association.IpOwnerId"},
        {"addresses.association.public-ip", "Association.PublicIp"},
        {"addresses.primary", "PrivateIpAddressesSet.Primary"},
        {"addresses.private-ip-address", "PrivateIpAddress"},
        {"association.ip-owner-id", "Association.IpOwnerId"},
        {"association.public-dns-name", "Association.PublicDnsName"},
        {"association.public-ip", "Association.PublicIp"},
        {"attachment.attach-time", "Attachment.AttachTime"},
        {"attachment.delete-on-termination", "Attachment.DeleteOnTermination"},
        {"attachment.device-index", "Attachment.DeviceIndex"},
        {"attachment.instance-id", "Attachment.InstanceId"},
        {"attachment.instance-owner-id", "Attachment.InstanceOwnerId"},
        {"attachment.status", "Attachment.Status"},
        {"availability-zone", "AvailabilityZone"},
        {"availability-zone-id", "AvailabilityZoneId"},
        {"group-name", "GroupSet.GroupName"},
        {"interface-type", "InterfaceType"},
        {"ipv6-addresses.ipv6-address", "Ipv6AddressesSet.Ipv6Address"},
        {"mac-address", "MacAddress"},
        {"operator.managed", "Operator.Managed"},
        {"operator.principal", "Operator.Principal"},
        {"owner-id", "OwnerId"},
        {"private-dns-name", "PrivateDnsName"},
        {"requester-id", "RequesterId"},
        {"requester-managed", "RequesterManaged"},
        {"source-dest-check", "SourceDestCheck"},
        {"status", "Status"},
        {0},
    },
    describe_interface,
};

static json_t *attachment_of(const struct entity *interface)
{
    return json_incref(value_at(interface->description, "Attachment.AttachmentId"));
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
static json_t *free_address(struct aws_region *region, const struct entity *subnet, uint64_t hash)
{
    struct cidr block;
    if (!ec2_block_get(subnet, AF_INET, 0, &block))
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

bool interface_check_address(struct call *call, const struct entity *subnet, const char *address)
{
    struct cidr block;
    if (address == NULL)
        return true;
    if (!cidr_parse_address(address, &block) || !ec2_block_is_inside(subnet, &block))
        return aws_invalid(call, "Address %s does not fall within the subnet's address range",
                           address);
    struct lookup users;
    lookup_start(&users, subnet->region, NULL, &interface_kind, "private-ip-address", address);
    while (lookup_next(&users))
        if (text_is(entity_text(&users.found, "SubnetId"), subnet->id))
            return aws_refuse(call, "InvalidIPAddress.InUse", "Address %s is in use.", address);
    return true;
}

/* A new string, such as "ip-10-0-0-7.ec2.internal". */
static json_t *private_dns_name(const struct aws_region *region, json_t *address)
{
    char *dashed = xstrdup(json_string_value(address));
    for (char *dot; (dot = strchr(dashed, '.')) != NULL;)
        *dot = '-';
    json_t *domain = ec2_private_domain(region);
    json_t *name = json_sprintf("ip-%s.%s", dashed, json_string_value(domain));
    json_decref(domain);
    free(dashed);
    return name;
}

void interface_draft(struct aws_region *region, const struct interface_settings *settings,
                     struct entity *interface)
{
    bool managed = !text_is(settings->type, "interface");
    const char *requester = managed ? "amazon-aws" : "amazon-elb";
    json_t *description = entity_draft(
        region, &interface_kind, settings->vpc_id, settings->name,
        json_pack("{ss ss ss ss ss ss ss ss sb sb s[] s{sb}}", "Description", settings->label,
                  "InterfaceType", settings->type, "Status", "in-use", "SubnetId",
                  settings->subnet_id, "VpcId", settings->vpc_id, "AvailabilityZone",
                  settings->zone, "OwnerId", AWS_ACCOUNT, "RequesterId", requester,
                  "RequesterManaged", true, "SourceDestCheck", !managed, "GroupSet", "Operator",
                  "Managed", false),
        interface);
    uint64_t hash = hash_text(0, interface->id);
    struct entity subnet;
    entity_find(region, NULL, &subnet_kind, settings->subnet_id, &subnet);
    value_copy_members(description, subnet.description, WORDS("AvailabilityZoneId"));
    json_t *address = settings->private_address != NULL ? json_string(settings->private_address)
                                                        : free_address(region, &subnet, hash);
    json_t *mac = json_sprintf("02:00:00:%02x:%02x:%02x", (uint8_t)hash, (uint8_t)(hash >> 8),
                               (uint8_t)(hash >> 16));
    json_t *attachment = json_pack(
        "{so si ss ss sb}", "AttachmentId",
        ec2_id_from_hash(managed ? MANAGED_ATTACHMENT : "eni-attach-", hash), "DeviceIndex", 1,
        "InstanceOwnerId", requester, "Status", "attached", "DeleteOnTermination", false);
    json_object_update_new(description,
                           json_pack("{so so s[{sO sb}] so so}", "PrivateIpAddress", address,
                                     "PrivateDnsName", private_dns_name(region, address),
                                     "PrivateIpAddressesSet", "PrivateIpAddress", address,
                                     "Primary", true, "MacAddress", mac, "Attachment", attachment));
}

void interface_draft_for(const struct entity *owner, const struct entity *subnet, const char *type,
                         const char *label, const char *private_address, struct entity *interface)
{
    const char *zone = entity_text(subnet, "AvailabilityZone");
    char *name =
        xasprintf("%s.%s.%s", owner->kind->base.arn_type, strchr(owner->name, '/') + 1, zone);
    interface_draft(owner->region,
                    &(struct interface_settings){name, label, type, entity_text(subnet, "VpcId"),
                                                 subnet->id, zone, private_address},
                    interface);
    free(name);
}

void interface_set_public_address(const struct call *call, struct entity *interface,
                                  const char *allocation)
{
    const char *vpc_id = entity_text(interface, "VpcId");
    /* To refuse this would make a configuration that leaves out `depends_on` fail at random. */
    if (!call->from_scenario && ec2_id_is_own(vpc_id) &&
        json_object_get(interface->description, "Association") == NULL &&
        lookup_count(interface->region, &gateway_kind, "attachment.vpc-id", vpc_id) == 0)
        world_note(call->world, NOTE_NOT_ENFORCED,
                   "%s got a public address in the VPC %s, which lacked the internet gateway that "
                   "AWS requires",
                   call->operation, ec2_id_name(interface->region, vpc_id));
    uint64_t hash = hash_text(0, interface->id);
    struct entity address;
    json_t *association =
        entity_find(interface->region, NULL, &address_kind, allocation, &address)
            ? json_pack("{ss ss ss so}", "PublicIp", entity_text(&address, "PublicIp"), "IpOwnerId",
                        AWS_ACCOUNT, "AllocationId", allocation, "AssociationId",
                        ec2_id_from_hash("eipassoc-", hash))
            : json_pack("{so ss}", "PublicIp", ec2_public_address(hash), "IpOwnerId", "amazon-elb");
    json_object_set_new(interface->description, "Association", association);
}

void interface_set_status(struct entity *interface, const char *status, const char *attachment)
{
    json_object_set_new(interface->description, "Status", json_string(status));
    json_object_set_new(value_unshare_member(interface->description, "Attachment"), "Status",
                        json_string(attachment));
}

json_t *interface_group_set(struct aws_region *region, json_t *ids)
{
    json_t *set = json_array();
    ITEM_EACH (id, ids) {
        struct entity group;
        bool known = entity_find(region, NULL, &security_group_kind, json_string_value(id), &group);
        json_array_append_new(set, json_pack("{sO ss*}", "GroupId", id, "GroupName",
                                             known ? entity_text(&group, "GroupName") : NULL));
    }
    return set;
}

bool interface_is_left_behind(const struct entity *interface)
{
    return json_object_get(interface->value, ENTITY_LEFT_BY) != NULL;
}

void interface_delete(struct aws_region *region, const char *id)
{
    struct entity interface;
    if (entity_find(region, NULL, &interface_kind, id, &interface))
        entity_delete(&interface);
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
    } else if (!interface_is_left_behind(&interface)) {
        aws_refuse_plainly(call, "AuthFailure");
    } else {
        entity_edit(&interface);
        interface_set_status(&interface, "available", "detached");
        entity_save(&interface);
    }
}

static void delete_interface(struct call *call)
{
    struct entity interface;
    if (!entity_open_given(call, &interface_kind, &interface))
        return;
    if (interface_is_left_behind(&interface) &&
        text_is(entity_text(&interface, "Status"), "available"))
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
