/* The calls on a network ACL's entries. */
#include "apis/aws/ec2/acls.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/protocols.h"
#include "base/cidr.h"

enum { ENTRY_QUOTA = 20 }; /* in each direction, for IPv4 and for IPv6 */

static json_int_t number_of(const struct call *call)
{
    return value_integer(call->params, "RuleNumber");
}

static bool is_egress(const struct call *call)
{
    return value_is_true(call->params, "Egress");
}

/* Sets the protocol, with the ports or the ICMP type that it needs. Other protocols have neither.
 */
static bool read_traffic(struct call *call, json_t *settings)
{
    int number;
    if (!ip_protocol_read(call, value_text(call->params, "Protocol"), &number))
        return false;
    json_object_set_new(settings, "Protocol", json_sprintf("%d", number));
    const struct ip_protocol *protocol = ip_protocol_with_ports(number);
    if (protocol == NULL)
        return true;
    json_t *given = json_object_get(call->params, protocol->is_icmp ? "Icmp" : "PortRange");
    if (json_object_size(given) < 2)
        return aws_invalid(call, "Must specify both %s with %s.",
                           protocol->is_icmp ? "ICMP type and code" : "from and to ports",
                           protocol->name);
    json_object_set(settings, protocol->is_icmp ? "IcmpTypeCode" : "PortRange", given);
    return protocol->is_icmp ||
           ip_protocol_check_ports(call, protocol, value_integer(given, "From"),
                                   value_integer(given, "To"));
}

static const char *block_key(const struct call *call)
{
    return value_text(call->params, "Ipv6CidrBlock") != NULL ? "Ipv6CidrBlock" : "CidrBlock";
}

static bool read_block(struct call *call, json_t *settings)
{
    if (!ec2_check_exactly_one(call, WORDS("CidrBlock", "Ipv6CidrBlock"), "CIDR block"))
        return false;
    const char *key = block_key(call), *text = value_text(call->params, key);
    struct cidr block;
    if (!cidr_parse(text, text_is(key, "CidrBlock") ? AF_INET : AF_INET6, &block))
        return ec2_refuse_block(call, key, text);
    json_object_set_new(settings, key, cidr_text(&block));
    return true;
}

/* Stores the call's entry, or refuses the call for its settings. */
static void put_entry(struct call *call, struct entity *acl)
{
    json_t *settings = value_copy_members(json_object(), call->params, WORDS("RuleAction"));
    if (read_traffic(call, settings) && read_block(call, settings)) {
        entity_edit(acl);
        acl_set_entry(acl, number_of(call), is_egress(call), json_incref(settings));
        entity_save(acl);
    }
    json_decref(settings);
}

static void create_entry(struct call *call)
{
    struct entity acl;
    if (!entity_open_given(call, &acl_kind, &acl))
        return;
    size_t count = 1;
    ITEM_EACH (entry, json_object_get(acl.description, "EntrySet"))
        count += value_is_true(entry, "Egress") == is_egress(call) &&
                 value_text(entry, block_key(call)) != NULL &&
                 value_integer(entry, "RuleNumber") < ACL_LAST_IPV4_NUMBER;
    if (acl_entry(&acl, number_of(call), is_egress(call)) != NULL)
        aws_refuse(call, "NetworkAclEntryAlreadyExists",
                   "The network acl entry identified by %lld already exists.", number_of(call));
    else if (ec2_check_quota(call, "NetworkAclEntryLimitExceeded", count, ENTRY_QUOTA))
        put_entry(call, &acl);
}

/* The entry must be in the version that the call sees, and in the true one. */
static bool open_entry(struct call *call, struct entity *acl)
{
    struct entity seen;
    if (!entity_read(call, &acl_kind, value_text(call->params, "NetworkAclId"), &seen) ||
        !entity_open_given(call, &acl_kind, acl))
        return false;
    return (acl_entry(&seen, number_of(call), is_egress(call)) != NULL &&
            acl_entry(acl, number_of(call), is_egress(call)) != NULL) ||
           aws_refuse(call, "InvalidNetworkAclEntry.NotFound",
                      "The network acl entry identified by %lld does not exist in %s",
                      number_of(call), acl->id);
}

static void replace_entry(struct call *call)
{
    struct entity acl;
    if (open_entry(call, &acl))
        put_entry(call, &acl);
}

static void delete_entry(struct call *call)
{
    struct entity acl;
    if (!open_entry(call, &acl))
        return;
    entity_edit(&acl);
    acl_set_entry(&acl, number_of(call), is_egress(call), NULL);
    entity_save(&acl);
}

#define NUMBER_FIELD                                                                               \
    "RuleNumber", FIELD_INTEGER, .required = true, .min = 1, .max = ACL_LAST_IPV4_NUMBER - 1
#define EGRESS_FIELD "Egress", FIELD_BOOLEAN, .required = true

static const struct field icmp_fields[] = {
    {"Type", FIELD_INTEGER, .min = -1, .max = 255},
    {"Code", FIELD_INTEGER, .min = -1, .max = 255},
    {0},
};

static const struct field port_fields[] = {
    {"From", FIELD_INTEGER, .min = -1, .max = 65535},
    {"To", FIELD_INTEGER, .min = -1, .max = 65535},
    {0},
};

static const struct field put_input[] = {
    {ACL_FIELD},
    {NUMBER_FIELD},
    {EGRESS_FIELD},
    {"Protocol", .required = true},
    {"RuleAction", .required = true, .choices = WORDS("allow", "deny")},
    {"CidrBlock"},
    {"Ipv6CidrBlock"},
    {"Icmp", FIELD_STRUCTURE, .members = icmp_fields},
    {"PortRange", FIELD_STRUCTURE, .members = port_fields},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field delete_input[] = {
    {ACL_FIELD}, {NUMBER_FIELD}, {EGRESS_FIELD}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_acl_entry_operations[] = {
    {"CreateNetworkAclEntry", EFFECT_UPDATE, &acl_kind.base, put_input, create_entry,
     .duplicate = "NetworkAclEntryAlreadyExists"},
    {"ReplaceNetworkAclEntry", EFFECT_UPDATE, &acl_kind.base, put_input, replace_entry},
    {"DeleteNetworkAclEntry", EFFECT_UPDATE, &acl_kind.base, delete_input, delete_entry},
    {0},
};
