#include "apis/aws/elbv2/arn.h"

#include <inttypes.h>
#include <stdio.h>

#include "apis/aws/reply.h"
#include "base/hash.h"

#define ARN_START "arn:%s:elasticloadbalancing:%s:" AWS_ACCOUNT ":"

enum { ID_DIGITS = 16 };

const struct aws_kind balancer_kind = {
    .collection = "elbv2.loadbalancers",
    .noun = "load balancer",
    .arn_type = "loadbalancer",
    .arn_key = "LoadBalancerArn",
    .list_key = "LoadBalancers",
    .missing = "LoadBalancerNotFound",
    .duplicate = "DuplicateLoadBalancerName",
};

const struct aws_kind group_kind = {
    .collection = "elbv2.targetgroups",
    .noun = "target group",
    .arn_type = "targetgroup",
    .arn_key = "TargetGroupArn",
    .list_key = "TargetGroups",
    .missing = "TargetGroupNotFound",
    .duplicate = "DuplicateTargetGroupName",
};

const struct aws_kind listener_kind = {
    .collection = "elbv2.listeners",
    .noun = "listener",
    .arn_type = "listener",
    .arn_key = "ListenerArn",
    .list_key = "Listeners",
    .missing = "ListenerNotFound",
    .duplicate = "DuplicateListener",
};

const struct aws_kind rule_kind = {
    .collection = "elbv2.rules",
    .noun = "listener rule",
    .arn_type = "listener-rule",
    .arn_key = "RuleArn",
    .list_key = "Rules",
    .missing = "RuleNotFound",
    .duplicate = "PriorityInUse",
};

const struct aws_kind trust_store_kind = {
    .collection = "elbv2.truststores",
    .noun = "trust store",
    .arn_type = "truststore",
    .arn_key = "TrustStoreArn",
    .list_key = "TrustStores",
    .missing = "TrustStoreNotFound",
    .duplicate = "DuplicateTrustStoreName",
};

const struct aws_kind any_kind = {.noun = "resource"};

struct elbv2_address elbv2_parent(const struct elbv2_address *address)
{
    struct elbv2_address parent = *address;
    parent.kind = address->kind == &rule_kind ? &listener_kind : &balancer_kind;
    *strrchr(parent.name, '/') = '\0';
    return parent;
}

static void append_number(struct elbv2_number numbering, char name[ELB_NAME_SIZE])
{
    size_t length = strlen(name);
    if (numbering.number == DEFAULT_PRIORITY)
        length += (size_t)snprintf(name + length, ELB_NAME_SIZE - length, "/" DEFAULT_RULE);
    else
        length += (size_t)snprintf(name + length, ELB_NAME_SIZE - length, "/%u", numbering.number);
    if (numbering.namesakes > 0 && numbering.number != DEFAULT_PRIORITY)
        snprintf(name + length, ELB_NAME_SIZE - length, "~%u", numbering.namesakes + 1);
}

void elbv2_numbered_name(struct elbv2_number numbering, const char *parent,
                         char name[ELB_NAME_SIZE])
{
    memcpy(name, parent, strlen(parent) + 1);
    append_number(numbering, name);
}

/* Each after_ function returns the rest of the text, or NULL if that is NULL or does not fit. */
static const char *after_id(const char *text)
{
    text = text_after(text, "/");
    return text && strspn(text, "0123456789abcdef") == ID_DIGITS ? text + ID_DIGITS : NULL;
}

static const char *after_name_and_id(const char *text, char name[ELB_NAME_SIZE])
{
    size_t length = text != NULL ? balancing_name_length(text) : 0;
    if (length == 0 || length > ELB_MAX_NAME_LENGTH)
        return NULL;
    memcpy(name, text, length);
    name[length] = '\0';
    return after_id(text + length);
}

static const char *after_balancer(const char *text, char name[ELB_NAME_SIZE])
{
    bool typed = text_after(text, "app/") || text_after(text, "net/") || text_after(text, "gwy/");
    return typed ? after_name_and_id(text + strlen("app/"), name) : NULL;
}

/* The id of a listener or a rule ends in its number. */
static const char *after_number(const char *text, char name[ELB_NAME_SIZE])
{
    const char *rest = after_id(text);
    if (rest != NULL) {
        uint64_t id = strtoull(rest - ID_DIGITS, NULL, 16);
        append_number((struct elbv2_number){id & 0xffff, id >> 16 & 0xffff}, name);
    }
    return rest;
}

static const char *after_listener(const char *text, char name[ELB_NAME_SIZE])
{
    return after_number(after_balancer(text, name), name);
}

bool arn_parse(const struct aws_region *region, const char *arn, struct elbv2_address *address)
{
    const char *rest = text_after(text_after(arn, "arn:"), region->partition);
    rest = text_after(text_after(rest, ":elasticloadbalancing:"), region->name);
    const char *resource = text_after(rest, ":" AWS_ACCOUNT ":");
    if ((rest = text_after(resource, "targetgroup/")) != NULL) {
        address->kind = &group_kind;
        rest = after_name_and_id(rest, address->name);
    } else if ((rest = text_after(resource, "loadbalancer/")) != NULL) {
        address->kind = &balancer_kind;
        rest = after_balancer(rest, address->name);
    } else if ((rest = text_after(resource, "truststore/")) != NULL) {
        address->kind = &trust_store_kind;
        rest = after_name_and_id(rest, address->name);
    } else if ((rest = text_after(resource, "listener-rule/")) != NULL) {
        address->kind = &rule_kind;
        rest = after_number(after_listener(rest, address->name), address->name);
    } else {
        address->kind = &listener_kind;
        rest = after_listener(text_after(resource, "listener/"), address->name);
    }
    return text_is(rest, "");
}

/* Never "not found": Terraform would drop a real resource from its state. */
bool arn_check(struct call *call, const struct aws_kind *kind, const char *arn,
               struct elbv2_address *address)
{
    if (arn_parse(aws_detail(call)->region, arn, address) &&
        (kind == address->kind || kind == &any_kind))
        return true;
    return aws_invalid(call, "'%s' is not a valid %s ARN", arn, kind->noun);
}

bool elbv2_check_name(struct call *call, const struct aws_kind *kind, const char *name)
{
    const char *problem = balancing_name_problem(name, kind == &balancer_kind);
    if (problem == NULL && kind == &trust_store_kind && strstr(name, "--") != NULL)
        problem = "cannot contain consecutive hyphens(-)";
    const char *subject = kind == &balancer_kind ? "The load balancer"
                          : kind == &group_kind  ? "Target group"
                                                 : "Trust store";
    return problem == NULL || aws_invalid(call, "%s name '%s' %s", subject, name, problem);
}

json_t *arn_for_name(const struct call *call, const struct aws_kind *kind, const char *name,
                     uint64_t id)
{
    const struct aws_region *region = aws_detail(call)->region;
    return json_sprintf(ARN_START "%s/%s/%016" PRIx64, region->partition, region->name,
                        kind->arn_type, name, id);
}

json_t *arn_for_balancer(const struct call *call, const char *type, const char *name, uint64_t id)
{
    const struct aws_region *region = aws_detail(call)->region;
    return json_sprintf(ARN_START "loadbalancer/%s/%s/%016" PRIx64, region->partition, region->name,
                        type, name, id);
}

json_t *arn_for_numbered(const struct aws_kind *kind, const char *parent_arn,
                         struct elbv2_number numbering, uint64_t id)
{
    const char *type = strrchr(parent_arn, ':'), *rest = strchr(type, '/');
    return json_sprintf("%.*s:%s%s/%08" PRIx32 "%04x%04x", (int)(type - parent_arn), parent_arn,
                        kind->arn_type, rest, (uint32_t)hash_text(id, parent_arn),
                        numbering.namesakes, numbering.number);
}
