/* The calls on a security group's rules. Each takes effect as a whole or not at all. */
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/permissions.h"
#include "apis/aws/ec2/security_groups.h"
#include "apis/aws/ec2/tags.h"

#define RULE_ID "SecurityGroupRuleId"

enum {
    RULE_QUOTA = 60, /* in each direction, for IPv4 and for IPv6 */
    MAX_PERMISSIONS = 1000,
};

const struct ec2_kind security_rule_kind = {
    {"ec2.securitygrouprules", "security group rule ID", "security-group-rule", RULE_ID,
     "SecurityGroupRuleSet", "InvalidSecurityGroupRuleId.NotFound"},
    "sgr-",
    "InvalidSecurityGroupRuleId.Malformed",
    (const struct ec2_filter[]){
        {"security-group-rule-id", RULE_ID},
        {"group-id", "GroupId", true},
        {RULE_PEER_FILTER, RULE_PEER_GROUP ".GroupId", true, .internal = true},
        {0},
    },
};

/* A call's work on a group that is open for writing. */
struct rule_change {
    struct call *call;
    struct entity group;
    bool egress;
    json_t *existing; /* the group's rules by their signatures */
    json_t *wanted;   /* an array of settings; those of rules that exist hold their ids */
};

static json_t *find_duplicate(const struct rule_change *change, json_t *rule)
{
    char *signature = security_rule_signature(rule);
    json_t *duplicate = json_object_get(change->existing, signature);
    free(signature);
    return duplicate;
}

static void mark(struct rule_change *change, json_t *rule, bool exists)
{
    char *signature = security_rule_signature(rule);
    if (exists)
        json_object_set(change->existing, signature, rule);
    else
        json_object_del(change->existing, signature);
    free(signature);
}

/* Has `read` fill in `wanted`, and then unless it refuses the call, `write` do the work. */
static void change_rules(struct call *call, bool (*read)(struct rule_change *),
                         void (*write)(struct rule_change *))
{
    struct rule_change change = {call, .egress = text_ends_with(call->operation, "Egress")};
    if (!security_group_open(call, &change.group))
        return;
    change.existing = json_object();
    struct lookup rules;
    for (lookup_start(&rules, change.group.region, NULL, &security_rule_kind, "group-id",
                      change.group.id);
         lookup_next(&rules);)
        mark(&change, rules.found.description, true);
    if (read(&change))
        write(&change);
    json_decref(change.existing);
    json_decref(change.wanted);
}

/* Counts the wanted rules among the existing ones, or refuses the call for a duplicate. */
static bool add_wanted(struct rule_change *change)
{
    size_t index;
    json_t *rule;
    json_array_foreach (change->wanted, index, rule) {
        if (find_duplicate(change, rule) == NULL) {
            mark(change, rule, true);
            continue;
        }
        char *signature = security_rule_signature(rule);
        aws_refuse(change->call, "InvalidPermission.Duplicate",
                   "the specified rule \"%s\" already exists", signature);
        free(signature);
        return false;
    }
    return true;
}

static bool check_quota(const struct rule_change *change)
{
    size_t ipv4 = 0, ipv6 = 0;
    const char *signature;
    json_t *rule;
    json_object_foreach (change->existing, signature, rule) {
        bool counts = value_is_true(rule, "IsEgress") == change->egress;
        ipv4 += counts && json_object_get(rule, "CidrIpv6") == NULL;
        ipv6 += counts && json_object_get(rule, "CidrIpv4") == NULL;
    }
    return ec2_check_quota(change->call, "RulesPerSecurityGroupLimitExceeded",
                           ipv4 > ipv6 ? ipv4 : ipv6, RULE_QUOTA);
}

static bool read_new(struct rule_change *change)
{
    change->wanted = permissions_read(change->call, &change->group, change->egress);
    return change->wanted != NULL && ec2_tags_check(change->call) && add_wanted(change) &&
           check_quota(change);
}

static void write_new(struct rule_change *change)
{
    json_t *created = json_array(), *settings;
    size_t index;
    json_array_foreach (change->wanted, index, settings) {
        struct entity rule;
        security_rule_draft(&change->group, json_incref(settings), &rule);
        ec2_tags_apply(change->call, &rule);
        entity_save(&rule);
        json_array_append(created, rule.description);
    }
    aws_reply(change->call, json_pack("{sb so}", "Return", true, "SecurityGroupRuleSet", created));
}

static void authorize_rules(struct call *call)
{
    change_rules(call, read_new, write_new);
}

/* The true description of one of the group's rules, or NULL if the call is refused. */
static json_t *open_rule(const struct rule_change *change, const char *id, bool any_direction)
{
    struct entity rule;
    if (!entity_open(change->call, &security_rule_kind, id, &rule))
        return NULL;
    if (text_is(entity_text(&rule, "GroupId"), change->group.id) &&
        (any_direction || value_is_true(rule.description, "IsEgress") == change->egress))
        return rule.description;
    entity_refuse_missing(change->call, &security_rule_kind, id);
    return NULL;
}

/* Reads rules that exist, from `items`: ids, or structures of an id and a new description. */
static bool read_identified(struct rule_change *change, json_t *items)
{
    change->wanted = json_array();
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item) {
        json_t *rule =
            open_rule(change, value_text_or(item, RULE_ID, json_string_value(item)), false);
        if (rule == NULL ||
            !security_text_check(change->call, "rule description", value_text(item, "Description")))
            return false;
        rule = json_copy(rule);
        if (json_is_object(item))
            json_object_del(rule, "Description");
        json_array_append_new(change->wanted, value_copy_members(rule, item, WORDS("Description")));
    }
    return true;
}

/* Only in a default VPC does EC2 pass over a rule that is not there, and list it in its answer. */
static bool may_revoke_unknown(const struct rule_change *change)
{
    struct entity vpc;
    return text_after(aws_detail(change->call)->operation->name, "Revoke") != NULL &&
           lookup_default_vpc(change->group.region, NULL, &vpc) &&
           text_is(vpc.id, entity_text(&change->group, "VpcId"));
}

static bool read_existing(struct rule_change *change)
{
    struct call *call = change->call;
    json_t *items = json_object_get(call->params, RULE_ID), *settings;
    if (items == NULL)
        items = json_object_get(call->params, "SecurityGroupRuleDescription");
    if (json_array_size(items) > 0)
        return read_identified(change, items);
    change->wanted = permissions_read(call, &change->group, change->egress);
    size_t index;
    json_array_foreach (change->wanted, index, settings) {
        const char *id = value_text(find_duplicate(change, settings), RULE_ID);
        struct entity seen;
        if (entity_find(change->group.region, &call->view, &security_rule_kind, id, &seen))
            json_object_set_new(settings, RULE_ID, json_string(id));
        else if (!may_revoke_unknown(change))
            return aws_refuse_plainly(call, "InvalidPermission.NotFound");
    }
    return change->wanted != NULL;
}

static bool find_wanted(const struct rule_change *change, size_t index, struct entity *rule)
{
    return entity_find(change->group.region, NULL, &security_rule_kind,
                       value_text(json_array_get(change->wanted, index), RULE_ID), rule);
}

static void delete_wanted(struct rule_change *change)
{
    json_t *revoked = json_array(), *unknown = json_array(), *by_traffic = json_object();
    struct entity rule;
    for (size_t i = 0; i < json_array_size(change->wanted); i++) {
        json_t *settings = json_array_get(change->wanted, i);
        if (value_text(settings, RULE_ID) == NULL)
            permissions_add(unknown, by_traffic, settings);
        if (!find_wanted(change, i, &rule))
            continue; /* it is unknown, or was named twice */
        json_t *item = json_pack("{sO*}", "ReferencedGroupId",
                                 value_at(rule.description, RULE_PEER_GROUP ".GroupId"));
        json_array_append_new(revoked,
                              value_copy_members(item, rule.description,
                                                 WORDS(RULE_ID, "GroupId", "IsEgress", "IpProtocol",
                                                       "FromPort", "ToPort", "CidrIpv4", "CidrIpv6",
                                                       "PrefixListId", "Description")));
        entity_delete(&rule);
    }
    aws_reply(change->call,
              json_pack("{sb so sO*}", "Return", true, "RevokedSecurityGroupRuleSet", revoked,
                        "UnknownIpPermissionSet", json_array_size(unknown) > 0 ? unknown : NULL));
    json_decref(unknown);
    json_decref(by_traffic);
}

static void revoke_rules(struct call *call)
{
    change_rules(call, read_existing, delete_wanted);
}

static void rewrite_wanted(struct rule_change *change)
{
    struct entity rule;
    for (size_t i = 0; find_wanted(change, i, &rule); i++) {
        security_rule_replace_settings(entity_edit(&rule), json_array_get(change->wanted, i));
        entity_save(&rule);
    }
}

static void update_descriptions(struct call *call)
{
    change_rules(call, read_existing, rewrite_wanted);
}

static bool read_modified(struct rule_change *change)
{
    change->wanted = json_array();
    size_t index;
    json_t *update;
    json_array_foreach (json_object_get(change->call->params, "SecurityGroupRule"), index, update) {
        json_t *rule = open_rule(change, value_text(update, RULE_ID), true);
        json_t *settings =
            rule != NULL
                ? security_rule_read(change->call, &change->group, value_is_true(rule, "IsEgress"),
                                     json_object_get(update, "SecurityGroupRule"))
                : NULL;
        if (settings == NULL)
            return false;
        json_array_append_new(change->wanted, value_copy_members(settings, rule, WORDS(RULE_ID)));
        mark(change, rule, false);
    }
    return add_wanted(change);
}

static void modify_rules(struct call *call)
{
    change_rules(call, read_modified, rewrite_wanted);
}

#define RULE_FIELD RULE_ID, ID_OF(security_rule_kind), .required = true
#define PERMISSIONS_FIELD                                                                          \
    "IpPermissions", FIELD_STRUCTURE, .list = MAX_PERMISSIONS, .members = permission_fields
#define PERMISSION_FIELDS                                                                          \
    SECURITY_GROUP_FIELDS, {PERMISSIONS_FIELD}, TRAFFIC_FIELDS, {"CidrIp"},                        \
    {                                                                                              \
        "SourceSecurityGroupName"                                                                  \
    }

static const struct field authorize_input[] = {
    PERMISSION_FIELDS,
    {TAG_SPECIFICATION_FIELD("security-group-rule")},
    {0},
};

static const struct field revoke_input[] = {
    PERMISSION_FIELDS, {RULE_ID, IDS_OF(security_rule_kind)}, {0}};

static const struct field description_fields[] = {
    {RULE_FIELD}, {"Description", .max = EC2_MAX_TEXT_LENGTH}, {0}};

static const struct field descriptions_input[] = {
    SECURITY_GROUP_FIELDS,
    {PERMISSIONS_FIELD},
    {"SecurityGroupRuleDescription", FIELD_STRUCTURE, .list = MAX_IDS_A_CALL,
     .members = description_fields},
    {0},
};

static const struct field update_fields[] = {
    {RULE_FIELD},
    {"SecurityGroupRule", FIELD_STRUCTURE, .required = true, .members = security_rule_fields},
    {0},
};

static const struct field modify_input[] = {
    {"GroupId", ID_OF(security_group_kind), .required = true},
    {"SecurityGroupRule", FIELD_STRUCTURE, .required = true, .list = MAX_IDS_A_CALL,
     .members = update_fields},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {RULE_ID, IDS_OF(security_rule_kind)}, LISTING_FIELDS, {0}};

#define ON_GROUP(input, handler)                                                                   \
    EFFECT_UPDATE, &security_group_kind.base, input, handler, security_group_concern

const struct aws_operation ec2_rule_operations[] = {
    {"AuthorizeSecurityGroupIngress", ON_GROUP(authorize_input, authorize_rules),
     "InvalidPermission.Duplicate"},
    {"AuthorizeSecurityGroupEgress", ON_GROUP(authorize_input, authorize_rules),
     "InvalidPermission.Duplicate"},
    {"RevokeSecurityGroupIngress", ON_GROUP(revoke_input, revoke_rules)},
    {"RevokeSecurityGroupEgress", ON_GROUP(revoke_input, revoke_rules)},
    {"UpdateSecurityGroupRuleDescriptionsIngress",
     ON_GROUP(descriptions_input, update_descriptions)},
    {"UpdateSecurityGroupRuleDescriptionsEgress",
     ON_GROUP(descriptions_input, update_descriptions)},
    {"ModifySecurityGroupRules", ON_GROUP(modify_input, modify_rules)},
    {"DescribeSecurityGroupRules", EFFECT_READ, &security_rule_kind.base, describe_input,
     ec2_describe},
    {0},
};
