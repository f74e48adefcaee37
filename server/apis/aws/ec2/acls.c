#include "apis/aws/ec2/acls.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "base/hash.h"

#define ENTRIES "EntrySet"
#define ASSOCIATION_ID "NetworkAclAssociationId"

/* Beside a subnet's description. Without it, the subnet is associated with the default ACL. */
#define SUBNET_ACL "AclAssociation"

enum {
    ACL_QUOTA = 200,
    ALLOW_IPV4_NUMBER = 100,
    ALLOW_IPV6_NUMBER = 101,
};

static bool is_default(const struct entity *acl)
{
    return value_is_true(acl->description, "Default");
}

static bool is_associated(const struct entity *subnet, const void *context)
{
    const struct entity *acl = context;
    const char *id = value_text(json_object_get(subnet->value, SUBNET_ACL), "NetworkAclId");
    return id != NULL ? text_is(id, acl->id) : is_default(acl);
}

/* A new string. */
static json_t *association_id(const struct entity *subnet)
{
    json_t *id = json_object_get(json_object_get(subnet->value, SUBNET_ACL), ASSOCIATION_ID);
    return id != NULL ? json_incref(id) : ec2_id_from_hash("aclassoc-", hash_text(0, subnet->id));
}

static json_t *describe_acl(struct call *call, const struct entity *acl)
{
    json_t *description = json_copy(acl->description), *associations = json_array();
    struct lookup subnets;
    lookup_start(&subnets, acl->region, &call->view, &subnet_kind, "vpc-id",
                 entity_text(acl, "VpcId"));
    while (lookup_next(&subnets))
        if (is_associated(&subnets.found, acl))
            json_array_append_new(associations,
                                  json_pack("{so ss ss}", ASSOCIATION_ID,
                                            association_id(&subnets.found), "NetworkAclId", acl->id,
                                            "SubnetId", subnets.found.id));
    json_object_set_new(description, "AssociationSet", associations);
    return description;
}

const struct ec2_kind acl_kind = {
    {"ec2.networkacls", "networkAcl ID", "network-acl", "NetworkAclId", "NetworkAclSet",
     "InvalidNetworkAclID.NotFound"},
    "acl-",
    "InvalidNetworkAclId.Malformed",
    (const struct ec2_filter[]){
        {"network-acl-id", "NetworkAclId"},
        {"vpc-id", "VpcId", true},
        {"association.association-id", "AssociationSet." ASSOCIATION_ID},
        {"association.network-acl-id", "AssociationSet.NetworkAclId"},
        {"association.subnet-id", "AssociationSet.SubnetId"},
        {"default", "Default"},
        {"entry.cidr", ENTRIES ".CidrBlock"},
        {"entry.egress", ENTRIES ".Egress"},
        {"entry.icmp.code", ENTRIES ".IcmpTypeCode.Code"},
        {"entry.icmp.type", ENTRIES ".IcmpTypeCode.Type"},
        {"entry.ipv6-cidr", ENTRIES ".Ipv6CidrBlock"},
        {"entry.port-range.from", ENTRIES ".PortRange.From"},
        {"entry.port-range.to", ENTRIES ".PortRange.To"},
        {"entry.protocol", ENTRIES ".Protocol"},
        {"entry.rule-action", ENTRIES ".RuleAction"},
        {"entry.rule-number", ENTRIES ".RuleNumber"},
        {"owner-id", "OwnerId"},
        {0},
    },
    describe_acl,
    .default_name = "acl",
};

/* Entries are kept in order: egress before ingress, and then by number. Leaves in `*index` where
 * the entry is, or belongs. */
static json_t *find_entry(json_t *entries, json_int_t number, bool egress, size_t *index)
{
    json_t *entry;
    for (*index = 0; (entry = json_array_get(entries, *index)) != NULL; ++*index) {
        json_int_t its_number = value_integer(entry, "RuleNumber");
        if (value_is_true(entry, "Egress") == egress ? its_number >= number : egress)
            return value_is_true(entry, "Egress") == egress && its_number == number ? entry : NULL;
    }
    return NULL;
}

json_t *acl_entry(const struct entity *acl, json_int_t number, bool egress)
{
    return find_entry(json_object_get(acl->description, ENTRIES), number, egress, &(size_t){0});
}

void acl_set_entry(struct entity *acl, json_int_t number, bool egress, json_t *settings)
{
    json_t *entries = value_unshare_member(acl->description, ENTRIES);
    size_t index;
    if (find_entry(entries, number, egress, &index) != NULL)
        json_array_remove(entries, index);
    if (settings == NULL)
        return;
    json_t *entry = json_pack("{sI sb}", "RuleNumber", number, "Egress", egress);
    json_object_update_new(entry, settings);
    json_array_insert_new(entries, index, entry);
}

/* Adds, for each direction that lacks that number, an entry for all traffic of one IP version. */
static void add_catch_all(struct entity *acl, json_int_t number, bool ipv6, const char *action)
{
    for (int egress = 0; egress < 2; egress++)
        if (acl_entry(acl, number, egress) == NULL)
            acl_set_entry(acl, number, egress,
                          json_pack("{ss ss ss}", "Protocol", "-1", "RuleAction", action,
                                    ipv6 ? "Ipv6CidrBlock" : "CidrBlock",
                                    ipv6 ? "::/0" : "0.0.0.0/0"));
}

static void sync_ipv6_entries(const struct entity *vpc, struct entity *acl)
{
    struct cidr block;
    if (!ec2_block_get(vpc, AF_INET6, 0, &block)) {
        acl_set_entry(acl, ACL_LAST_IPV6_NUMBER, false, NULL);
        acl_set_entry(acl, ACL_LAST_IPV6_NUMBER, true, NULL);
    } else if (acl_entry(acl, ACL_LAST_IPV6_NUMBER, false) == NULL) {
        add_catch_all(acl, ACL_LAST_IPV6_NUMBER, true, "deny");
        if (is_default(acl))
            add_catch_all(acl, ALLOW_IPV6_NUMBER, true, "allow");
    }
}

void acls_sync_ipv6_entries(const struct entity *vpc)
{
    struct lookup acls;
    lookup_start(&acls, vpc->region, NULL, &acl_kind, "vpc-id", vpc->id);
    while (lookup_next(&acls)) {
        entity_edit(&acls.found);
        sync_ipv6_entries(vpc, &acls.found);
        entity_save(&acls.found);
    }
}

static void draft_acl(const struct entity *vpc, const char *name, bool as_default,
                      struct entity *acl)
{
    entity_draft(vpc->region, &acl_kind, vpc->id, name,
                 json_pack("{ss ss sb s[]}", "VpcId", vpc->id, "OwnerId", AWS_ACCOUNT, "Default",
                           as_default, ENTRIES),
                 acl);
    add_catch_all(acl, ACL_LAST_IPV4_NUMBER, false, "deny");
    if (as_default)
        add_catch_all(acl, ALLOW_IPV4_NUMBER, false, "allow");
    sync_ipv6_entries(vpc, acl);
}

void acl_create_default(const struct entity *vpc)
{
    struct entity acl;
    draft_acl(vpc, DEFAULT_NAME, true, &acl);
    entity_save(&acl);
}

static bool draft_custom(UNUSED struct call *call, const struct entity *vpc, const char *name,
                         struct entity *acl)
{
    draft_acl(vpc, name, false, acl);
    return true;
}

static void create_acl(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"NetworkAcl", "NetworkAclLimitExceeded", ACL_QUOTA,
                                           draft_custom});
}

static void delete_acl(struct call *call)
{
    struct entity acl;
    if (!entity_open_given(call, &acl_kind, &acl))
        return;
    if (is_default(&acl))
        aws_invalid(call, "cannot delete default network ACL %s", acl.id);
    else if (lookup_finds_user_where(call, &subnet_kind, "vpc-id", entity_text(&acl, "VpcId"),
                                     is_associated, &acl))
        entity_refuse_in_use(call, &acl_kind, acl.id);
    else
        entity_delete(&acl);
}

static bool has_association(const struct entity *subnet, const char *id)
{
    json_t *own = association_id(subnet);
    bool same = text_is(json_string_value(own), id);
    json_decref(own);
    return same;
}

/* The true version of the subnet in the ACL's VPC that has the call's association, also as the call
 * sees it. */
static bool open_associated(struct call *call, const struct entity *acl, struct entity *subnet)
{
    const char *id = value_text(call->params, "AssociationId");
    struct lookup subnets;
    lookup_start(&subnets, acl->region, NULL, &subnet_kind, "vpc-id", entity_text(acl, "VpcId"));
    while (lookup_next(&subnets)) {
        struct entity seen;
        *subnet = subnets.found;
        if (has_association(subnet, id) &&
            entity_find(acl->region, &call->view, &subnet_kind, subnet->id, &seen) &&
            has_association(&seen, id))
            return true;
    }
    ec2_refuse_missing_association(call);
    return false;
}

static void replace_association(struct call *call)
{
    const char *earlier = value_text(call->params, "AssociationId");
    struct entity acl, subnet;
    if (!ec2_id_check_own(call, aws_invalid_code(call), earlier) ||
        !entity_open_given(call, &acl_kind, &acl) || !open_associated(call, &acl, &subnet))
        return;
    json_t *id = ec2_id_from_hash("aclassoc-", hash_text(0, earlier));
    entity_edit(&subnet);
    json_object_set_new(subnet.value, SUBNET_ACL,
                        json_pack("{sO ss}", ASSOCIATION_ID, id, "NetworkAclId", acl.id));
    entity_save(&subnet);
    aws_reply_with(call, "NewAssociationId", id);
}

static const struct ec2_kind association_kind = {
    {.noun = "association"}, "aclassoc-", .named_after = &subnet_kind, .id_from = association_id};

static const struct field create_input[] = {
    {VPC_FIELD}, {CLIENT_TOKEN_FIELD}, {TAG_SPECIFICATION_FIELD("network-acl")}, {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"NetworkAclId", IDS_OF(acl_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {{ACL_FIELD}, {DRY_RUN_FIELD}, {0}};
static const struct field replace_input[] = {
    {ACL_FIELD}, {ASSOCIATION_FIELD(association_kind)}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_acl_operations[] = {
    {"CreateNetworkAcl", EFFECT_CREATE, &acl_kind.base, create_input, create_acl, ec2_concern_new},
    {"DescribeNetworkAcls", EFFECT_READ, &acl_kind.base, describe_input, ec2_describe},
    {"DeleteNetworkAcl", EFFECT_DELETE, &acl_kind.base, delete_input, delete_acl},
    {"ReplaceNetworkAclAssociation", EFFECT_UPDATE, &acl_kind.base, replace_input,
     replace_association},
    {0},
};
