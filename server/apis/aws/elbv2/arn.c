#include "apis/aws/elbv2/arn.h"

#include <ctype.h>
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

const struct aws_kind any_kind = {.noun = "resource"};

void listener_slot_name(struct listener_slot slot, const char *balancer, char name[ELB_NAME_SIZE])
{
    int length = snprintf(name, ELB_NAME_SIZE, "%.*s/%u", ELB_LONGEST_NAME, balancer, slot.port);
    if (slot.namesakes > 0)
        snprintf(name + length, (size_t)(ELB_NAME_SIZE - length), "~%u", slot.namesakes + 1);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-')
        length++;
    return length;
}

/* Each after_ function returns the rest of the text, or NULL if that is NULL or does not fit. */
static const char *after_id(const char *text)
{
    text = text_after(text, "/");
    return text && strspn(text, "0123456789abcdef") == ID_DIGITS ? text + ID_DIGITS : NULL;
}

static const char *after_name_and_id(const char *text, char name[ELB_NAME_SIZE])
{
    size_t length = text != NULL ? name_length(text) : 0;
    if (length == 0 || length > ELB_LONGEST_NAME)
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

/* A listener's id ends in its slot. */
static const char *after_listener(const char *text, char name[ELB_NAME_SIZE])
{
    char balancer[ELB_NAME_SIZE];
    const char *rest = after_id(after_balancer(text, balancer));
    if (rest != NULL) {
        uint64_t id = strtoull(rest - ID_DIGITS, NULL, 16);
        listener_slot_name((struct listener_slot){id & 0xffff, id >> 16 & 0xffff}, balancer, name);
    }
    return rest;
}

bool arn_parse(const struct aws_region *region, const char *arn, struct address *address)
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
    } else {
        address->kind = &listener_kind;
        rest = after_listener(text_after(resource, "listener/"), address->name);
    }
    return text_is(rest, "");
}

/* Never "not found": Terraform would drop a real resource from its state. */
bool arn_check(struct call *call, const struct aws_kind *kind, const char *arn,
               struct address *address)
{
    if (arn_parse(aws_detail(call)->region, arn, address) &&
        (kind == address->kind || kind == &any_kind))
        return true;
    return aws_invalid(call, "'%s' is not a valid %s ARN", arn, kind->noun);
}

bool name_check(struct call *call, const struct aws_kind *kind, const char *name)
{
    size_t length = name_length(name);
    const char *fault = NULL;
    if (name[length] != '\0')
        fault = "can only contain characters that are alphanumeric characters or hyphens(-)";
    else if (length == 0)
        fault = "cannot be empty";
    else if (length > ELB_LONGEST_NAME)
        fault = "cannot be longer than '32' characters";
    else if (name[0] == '-' || name[length - 1] == '-')
        fault = "cannot begin or end with a hyphen(-)";
    else if (kind == &balancer_kind && text_after(name, "internal-") != NULL)
        fault = "cannot begin with 'internal-'";
    return fault == NULL ||
           aws_invalid(call, "%s name '%s' %s",
                       kind == &group_kind ? "Target group" : "The load balancer", name, fault);
}

json_t *arn_for_group(const struct call *call, const char *name, uint64_t id)
{
    const struct aws_region *region = aws_detail(call)->region;
    return json_sprintf(ARN_START "targetgroup/%s/%016" PRIx64, region->partition, region->name,
                        name, id);
}

json_t *arn_for_balancer(const struct call *call, const char *type, const char *name, uint64_t id)
{
    const struct aws_region *region = aws_detail(call)->region;
    return json_sprintf(ARN_START "loadbalancer/%s/%s/%016" PRIx64, region->partition, region->name,
                        type, name, id);
}

json_t *arn_for_listener(const char *balancer_arn, struct listener_slot slot, uint64_t id)
{
    const char *type = strstr(balancer_arn, ":loadbalancer/"), *rest = strchr(type, '/');
    return json_sprintf("%.*s:listener%s/%08" PRIx32 "%04x%04x", (int)(type - balancer_arn),
                        balancer_arn, rest, (uint32_t)hash_text(id, balancer_arn), slot.namesakes,
                        slot.port);
}
