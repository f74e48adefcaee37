#include "apis/aws/ec2/permissions.h"

#include <ctype.h>
#include <stdio.h>

#include "apis/aws/ec2/ids.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/protocols.h"
#include "base/cidr.h"

#define PUNCTUATION ". _-:/()#,@[]+=&;{}!$*"

enum {
    MAX_PEERS = 1000,
    TRAFFIC_SIZE = 64,
};

#define DESCRIPTION_FIELD "Description", .max = EC2_MAX_TEXT_LENGTH
#define PEERS(...)                                                                                 \
    FIELD_STRUCTURE, .list = MAX_PEERS, .members = (const struct field[])                          \
    {                                                                                              \
        __VA_ARGS__, {DESCRIPTION_FIELD},                                                          \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

const struct field permission_fields[] = {
    TRAFFIC_FIELDS,
    {"IpRanges", PEERS({"CidrIp", .required = true})},
    {"Ipv6Ranges", PEERS({"CidrIpv6", .required = true})},
    {"PrefixListIds", PEERS({"PrefixListId", .required = true})},
    {"Groups",
     PEERS({"GroupId", ID_OF(security_group_kind), .literal = true}, {"GroupName"}, {"UserId"})},
    {0},
};

const struct field security_rule_fields[] = {
    TRAFFIC_FIELDS,
    {"CidrIpv4"},
    {"CidrIpv6"},
    {"PrefixListId"},
    {"ReferencedGroupId", ID_OF(security_group_kind), .literal = true},
    {DESCRIPTION_FIELD},
    {0},
};

/* What each type of peer is called in a permission and its items, in a request, and in a rule. */
static const struct peer_type {
    const char *list, *in_item, *in_request, *in_rule;
    int family;
} peer_types[] = {
    {"IpRanges", "CidrIp", "CidrIpv4", "CidrIpv4", AF_INET},
    {"Ipv6Ranges", "CidrIpv6", "CidrIpv6", "CidrIpv6", AF_INET6},
    {"PrefixListIds", "PrefixListId", "PrefixListId", "PrefixListId"},
    {"Groups", "GroupId", "ReferencedGroupId", RULE_PEER_GROUP},
    {0},
};

bool security_text_check(struct call *call, const char *what, const char *text)
{
    for (const char *at = text; at != NULL && *at != '\0'; at++)
        if (!isalnum((unsigned char)*at) && strchr(PUNCTUATION, *at) == NULL)
            return aws_invalid(call,
                               "Invalid %s. Valid ones are strings less than 256 characters "
                               "from the following set:  a-zA-Z0-9" PUNCTUATION,
                               what);
    return true;
}

/* New settings without a peer, or NULL. */
static json_t *read_traffic(struct call *call, bool egress, json_t *given)
{
    int number;
    if (!ip_protocol_read(call, value_text_or(given, "IpProtocol", ""), &number))
        return NULL;
    const struct ip_protocol *protocol = ip_protocol_with_ports(number);
    json_t *traffic =
        json_pack("{sb so si si}", "IsEgress", egress, "IpProtocol",
                  protocol != NULL ? json_string(protocol->name) : json_sprintf("%d", number),
                  "FromPort", -1, "ToPort", -1);
    if (protocol == NULL)
        return traffic;
    value_copy_members(traffic, given, WORDS("FromPort", "ToPort"));
    /* For ICMPv6 alone, no ports mean every type and code. */
    if ((json_object_get(given, "FromPort") == NULL || json_object_get(given, "ToPort") == NULL) &&
        !text_is(protocol->name, "icmpv6"))
        aws_invalid(call,
                    "Invalid value for portRange. Must specify both from and to ports with %s.",
                    protocol->name);
    else if (ip_protocol_check_ports(call, protocol, value_integer(traffic, "FromPort"),
                                     value_integer(traffic, "ToPort")))
        return traffic;
    json_decref(traffic);
    return NULL;
}

json_t *security_rule_peer_group(const char *id)
{
    return json_pack("{ss ss}", "GroupId", id, "UserId", AWS_ACCOUNT);
}

/* A new peer for a rule, or NULL. A group may be given by `name` instead of `id`. */
static json_t *read_peer_group(struct call *call, const struct entity *group, const char *id,
                               const char *name)
{
    const char *vpc_id = entity_text(group, "VpcId");
    struct entity peer;
    if (id != NULL && !ec2_id_is_own(id))
        return security_rule_peer_group(id);
    if (id == NULL && !lookup_security_group(group->region, &call->view, vpc_id, name, &peer))
        entity_refuse_missing(call, &security_group_kind, name);
    else if (entity_open(call, &security_group_kind, id != NULL ? id : peer.id, &peer) &&
             !text_is(entity_text(&peer, "VpcId"), vpc_id))
        aws_refuse(call, "InvalidGroup.NotFound",
                   "You have specified two resources that belong to different networks.");
    return call->error == NULL ? security_rule_peer_group(peer.id) : NULL;
}

static json_t *read_peer(struct call *call, const struct entity *group,
                         const struct peer_type *type, const char *key, json_t *item)
{
    const char *text = value_text(item, key);
    struct cidr block;
    if (text_is(type->in_rule, RULE_PEER_GROUP))
        return read_peer_group(call, group, text, value_text_or(item, "GroupName", ""));
    if (type->family != 0 && cidr_parse(text, type->family, &block))
        return cidr_text(&block);
    if (type->family == 0 && ec2_id_is_well_formed(text, "pl-"))
        return json_string(text);
    aws_invalid(call, "%s %s is malformed", type->family != 0 ? "CIDR block" : "Prefix list ID",
                text);
    return NULL;
}

/* New settings: the traffic, with the peer under `key` in `item`. Or NULL. */
static json_t *read_settings(struct call *call, const struct entity *group, json_t *traffic,
                             const struct peer_type *type, const char *key, json_t *item)
{
    const char *description = value_text_or(item, "Description", "");
    json_t *peer = security_text_check(call, "rule description", description)
                       ? read_peer(call, group, type, key, item)
                       : NULL;
    if (peer == NULL)
        return NULL;
    json_t *settings = json_copy(traffic);
    json_object_set_new(settings, type->in_rule, peer);
    return *description != '\0' ? value_copy_members(settings, item, WORDS("Description"))
                                : settings;
}

static void read_permission(struct call *call, const struct entity *group, bool egress,
                            json_t *permission, json_t *rules)
{
    json_t *traffic = read_traffic(call, egress, permission);
    for (const struct peer_type *type = peer_types; type->list != NULL; type++) {
        json_t *items = json_object_get(permission, type->list);
        for (size_t i = 0; call->error == NULL && i < json_array_size(items); i++)
            json_array_append_new(rules, read_settings(call, group, traffic, type, type->in_item,
                                                       json_array_get(items, i)));
    }
    json_decref(traffic);
}

/* The oldest form of these calls has one permission's parts at the top level. */
static json_t *flat_permission(json_t *params)
{
    json_t *permission =
        value_copy_members(json_object(), params, WORDS("IpProtocol", "FromPort", "ToPort"));
    const char *range = value_text(params, "CidrIp"),
               *name = value_text(params, "SourceSecurityGroupName");
    if (range != NULL)
        json_object_set_new(permission, "IpRanges", json_pack("[{ss}]", "CidrIp", range));
    if (name != NULL)
        json_object_set_new(permission, "Groups", json_pack("[{ss}]", "GroupName", name));
    if (name != NULL && value_text(permission, "IpProtocol") == NULL)
        json_object_set_new(permission, "IpProtocol", json_string("-1"));
    return permission;
}

json_t *permissions_read(struct call *call, const struct entity *group, bool egress)
{
    json_t *permissions = json_object_get(call->params, "IpPermissions"), *rules = json_array();
    json_t *flat = flat_permission(call->params);
    if (json_object_size(flat) > 0)
        read_permission(call, group, egress, flat, rules);
    json_decref(flat);
    for (size_t i = 0; call->error == NULL && i < json_array_size(permissions); i++)
        read_permission(call, group, egress, json_array_get(permissions, i), rules);
    if (call->error == NULL && json_array_size(rules) == 0)
        aws_refuse(call, "MissingParameter",
                   "The request must contain a permission with a source or destination");
    if (call->error == NULL)
        return rules;
    json_decref(rules);
    return NULL;
}

json_t *security_rule_read(struct call *call, const struct entity *group, bool egress,
                           json_t *request)
{
    const struct peer_type *given = NULL;
    size_t count = 0;
    for (const struct peer_type *type = peer_types; type->list != NULL; type++) {
        if (json_object_get(request, type->in_request) != NULL) {
            given = type;
            count++;
        }
    }
    if (count != 1) {
        aws_invalid(
            call,
            "A rule needs exactly one of CidrIpv4, CidrIpv6, PrefixListId and ReferencedGroupId");
        return NULL;
    }
    json_t *traffic = read_traffic(call, egress, request);
    json_t *settings = traffic != NULL
                           ? read_settings(call, group, traffic, given, given->in_request, request)
                           : NULL;
    json_decref(traffic);
    return settings;
}

static const struct peer_type *peer_type_of(json_t *rule)
{
    const struct peer_type *type = peer_types;
    while (json_object_get(rule, type->in_rule) == NULL)
        type++;
    return type;
}

static const char *format_traffic(json_t *rule, char out[TRAFFIC_SIZE])
{
    snprintf(out, TRAFFIC_SIZE, "%s %s %d:%d",
             value_is_true(rule, "IsEgress") ? "egress" : "ingress", value_text(rule, "IpProtocol"),
             (int)value_integer(rule, "FromPort"), (int)value_integer(rule, "ToPort"));
    return out;
}

/* `by_traffic` holds each of `permissions` under its protocol and ports. */
static json_t *permission_for(json_t *permissions, json_t *by_traffic, json_t *rule)
{
    char traffic[TRAFFIC_SIZE];
    json_t *permission = value_ensure(by_traffic, format_traffic(rule, traffic), json_object);
    if (json_object_size(permission) > 0)
        return permission;
    value_copy_members(permission, rule, WORDS("IpProtocol"));
    /* A protocol is stored under its name if it has ports, and else under its number. */
    if (isalpha((unsigned char)*value_text(rule, "IpProtocol")))
        value_copy_members(permission, rule, WORDS("FromPort", "ToPort"));
    for (const struct peer_type *type = peer_types; type->list != NULL; type++)
        json_object_set_new_nocheck(permission, type->list, json_array());
    json_array_append(permissions, permission);
    return permission;
}

void permissions_add(json_t *permissions, json_t *by_traffic, json_t *rule)
{
    const struct peer_type *type = peer_type_of(rule);
    json_t *peer = json_object_get(rule, type->in_rule);
    json_t *item = json_is_object(peer) ? json_copy(peer) : json_object();
    if (!json_is_object(peer))
        json_object_set_nocheck(item, type->in_item, peer);
    json_array_append_new(
        json_object_get(permission_for(permissions, by_traffic, rule), type->list),
        value_copy_members(item, rule, WORDS("Description")));
}

char *security_rule_signature(json_t *rule)
{
    json_t *peer = json_object_get(rule, peer_type_of(rule)->in_rule);
    char traffic[TRAFFIC_SIZE];
    return xasprintf("%s %s", format_traffic(rule, traffic),
                     value_text_or(peer, "GroupId", json_string_value(peer)));
}

void security_rule_draft(const struct entity *group, json_t *settings, struct entity *rule)
{
    char *name = security_rule_signature(settings);
    entity_draft(group->region, &security_rule_kind, group->id, name,
                 json_pack("{ss ss}", "GroupId", group->id, "GroupOwnerId", AWS_ACCOUNT), rule);
    json_object_update_new(rule->description, settings);
    entity_add_arn(rule, "SecurityGroupRuleArn");
    free(name);
}

void security_rule_replace_settings(json_t *rule, json_t *settings)
{
    json_object_del(rule, peer_type_of(rule)->in_rule);
    json_object_del(rule, "Description");
    json_object_update(rule, settings);
}
