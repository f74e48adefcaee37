#include "apis/aws/ec2/acls.h"

#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "base/hash.h"

/* Every subnet of a VPC is associated with its ACL. */
static json_t *describe_acl(struct call *call, const struct entity *acl)
{
    json_t *description = json_copy(acl->description), *associations = json_array();
    struct lookup subnets;
    for (lookup_start(&subnets, acl->region, &call->view, &subnet_kind, "vpc-id",
                      entity_text(acl, "VpcId"));
         lookup_next(&subnets);)
        json_array_append_new(
            associations, json_pack("{so ss ss}", "NetworkAclAssociationId",
                                    ec2_id_from_hash("aclassoc-", hash_text(0, subnets.found.id)),
                                    "NetworkAclId", acl->id, "SubnetId", subnets.found.id));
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
        {"association.association-id", "AssociationSet.NetworkAclAssociationId"},
        {"association.network-acl-id", "AssociationSet.NetworkAclId"},
        {"association.subnet-id", "AssociationSet.SubnetId"},
        {"default", "Default"},
        {"owner-id", "OwnerId"},
        {0},
    },
    describe_acl,
};

void acl_create_default(const struct entity *vpc)
{
    json_t *entries = json_array();
    for (int egress = 0; egress < 2; egress++)
        for (int denies = 0; denies < 2; denies++)
            json_array_append_new(entries, json_pack("{si ss ss sb ss}", "RuleNumber",
                                                     denies ? 32767 : 100, "Protocol", "-1",
                                                     "RuleAction", denies ? "deny" : "allow",
                                                     "Egress", egress, "CidrBlock", "0.0.0.0/0"));
    struct entity acl;
    entity_draft(vpc->region, &acl_kind, vpc->id, DEFAULT_NAME,
                 json_pack("{ss ss sb so}", "VpcId", vpc->id, "OwnerId", AWS_ACCOUNT, "Default",
                           true, "EntrySet", entries),
                 &acl);
    entity_save(&acl);
}

static const struct field describe_acls_input[] = {
    {"NetworkAclId", IDS_OF(acl_kind)}, LISTING_FIELDS, {0}};

const struct aws_operation ec2_acl_operations[] = {
    {"DescribeNetworkAcls", EFFECT_READ, &acl_kind.base, describe_acls_input, ec2_describe},
    {0},
};
