#include "apis/aws/elbv2/listeners.h"

#include "apis/aws/elbv2/attributes.h"
#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/elbv2/holds.h"
#include "apis/aws/elbv2/listener_settings.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/rules.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

static struct slot_number find_seat(const struct call *call, struct elbv2_resource *listener)
{
    struct address balancer;
    arn_parse(aws_detail(call)->region, value_text(call->params, "LoadBalancerArn"), &balancer);
    return holds_find_seat(call, &listener_kind, balancer.name,
                           holds_number(&listener_kind, call->params), listener);
}

static void concern_new_listener(struct call *call)
{
    struct elbv2_resource listener;
    find_seat(call, &listener);
    call_concerns(call, listener.collection, listener.address.name);
}

static bool create_or_repeat(struct call *call, const struct elbv2_resource *balancer,
                             struct elbv2_resource *listener, json_t *description)
{
    if (!tags_check(call) || !listener_settings_apply(call, description))
        return false;
    if (listener->value != NULL)
        return elbv2_is_repeated(call, listener, description, WORDS("ListenerArn")) ||
               aws_refuse_plainly(call, listener_kind.duplicate);
    bool on_alb = text_is(value_text(balancer->description, "Type"), "application");
    size_t total = children_count(call, listener_kind.collection, balancer->address.name) + 1;
    if (!quota_admit(call, on_alb ? QUOTA_LISTENERS_OF_ALB : QUOTA_LISTENERS_OF_NLB, total) ||
        !holds_admit_groups(call, &listener->address, actions_of(description)))
        return false;
    elbv2_create(listener, json_incref(description), json_object_get(call->params, "Tags"));
    holds_record(call, &listener->address, NULL, description);
    rules_mirror_default(call, listener);
    return true;
}

static void create_listener(struct call *call)
{
    struct elbv2_resource balancer, listener;
    if (!elbv2_open(call, value_text(call->params, "LoadBalancerArn"), &balancer))
        return;
    struct slot_number slot_number = find_seat(call, &listener);
    uint64_t id = id_of(call->world, listener.collection, listener.address.name);
    json_t *description = json_pack("{so ss}", "ListenerArn",
                                    arn_for_seat(&listener_kind, balancer.arn, slot_number, id),
                                    "LoadBalancerArn", balancer.arn);
    if (create_or_repeat(call, &balancer, &listener, description))
        elbv2_reply(call, json_incref(listener.description));
    json_decref(description);
}

/* A balancer that is a target keeps a listener on the target's port. */
static bool check_port_unused(struct call *call, const struct elbv2_resource *listener)
{
    char slot_number[ELB_NAME_SIZE];
    unsigned port = holds_number(&listener_kind, listener->description);
    holds_name_seat(&listener_kind, address_parent(&listener->address).name, port, slot_number);
    return !children_are_referenced(call, TARGETED, slot_number) ||
           aws_forbid(
               call, "ResourceInUse",
               "Listener port '%u' is in use by registered target '%s' and cannot be removed", port,
               value_text(listener->description, "LoadBalancerArn"));
}

static bool apply_changes(struct call *call, const struct elbv2_resource *listener,
                          json_t *description)
{
    const struct address *address = &listener->address;
    if (!listener_settings_apply(call, description))
        return false;
    const char *occupant = holds_occupant(call, &listener_kind, address_parent(address).name,
                                          holds_number(&listener_kind, description));
    if (occupant != NULL && !text_is(occupant, address->name))
        return aws_refuse_plainly(call, listener_kind.duplicate);
    bool same_protocol = text_is(value_text_or(description, "Protocol", ""),
                                 value_text_or(listener->description, "Protocol", ""));
    bool same_port = occupant != NULL;
    return (same_port || check_port_unused(call, listener)) &&
           ((same_port && same_protocol) || rules_suit(call, address->name, description)) &&
           holds_admit_groups(call, address, actions_of(description));
}

static void modify_listener(struct call *call)
{
    struct elbv2_resource listener;
    if (!elbv2_open(call, elbv2_subject(call), &listener))
        return;
    json_t *description = json_copy(listener.description);
    if (apply_changes(call, &listener, description)) {
        holds_record(call, &listener.address, listener.description, description);
        elbv2_update(&listener, PART_DESCRIPTION, json_incref(description));
        attributes_refit(&listener);
        rules_mirror_default(call, &listener);
        if (!certificates_are_served(description))
            children_delete(call, CERTIFICATES, listener.address.name);
        elbv2_reply(call, json_incref(description));
    }
    json_decref(description);
}

static void remove_listener(const struct call *call, const struct elbv2_resource *listener)
{
    rules_delete_all(call, listener->address.name);
    children_delete(call, CERTIFICATES, listener->address.name);
    holds_record(call, &listener->address, listener->description, NULL);
    store_delete(listener->collection, listener->address.name);
}

static void delete_listener(struct call *call)
{
    struct elbv2_resource listener;
    if (elbv2_open(call, elbv2_subject(call), &listener) && check_port_unused(call, &listener))
        remove_listener(call, &listener);
}

void listeners_delete_all(const struct call *call, const char *balancer)
{
    children_remove(call, &listener_kind, balancer, remove_listener);
}

static void describe_listeners(struct call *call)
{
    json_t *arns = json_object_get(call->params, "ListenerArns");
    const char *balancer_arn = value_text(call->params, "LoadBalancerArn");
    struct elbv2_resource balancer;
    struct prefix prefix;
    if ((json_array_size(arns) > 0) == (balancer_arn != NULL))
        aws_invalid(call, "You must specify either listener ARNs or a load balancer ARN");
    else if (balancer_arn == NULL)
        elbv2_reply_chosen(call, arns, true, elbv2_as_stored);
    else if (elbv2_read(call, balancer_arn, &balancer))
        elbv2_reply_page(call, children_prefix(balancer.address.name, &prefix), elbv2_as_stored);
}

static const struct field create_input[] = {
    BALANCER_FIELD,
    LISTENER_SETTING_FIELDS,
    {"DefaultActions", ACTION_LIST, .required = true, .filled = true},
    {TAGS_FIELD},
    {0},
};

static const struct field modify_input[] = {
    LISTENER_FIELD,
    LISTENER_SETTING_FIELDS,
    {"DefaultActions", ACTION_LIST},
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerArn", FIELD_ARN, .kind = &balancer_kind},
    {"ListenerArns", FIELD_ARN, .list = MAX_RESOURCES_A_CALL, .kind = &listener_kind},
    PAGE_FIELDS,
    {0},
};

static const struct field delete_input[] = {LISTENER_FIELD, {0}};

const struct aws_operation elb_listener_operations[] = {
    {"DescribeListeners", EFFECT_READ, &listener_kind, describe_input, describe_listeners},
    {"CreateListener", EFFECT_CREATE, &listener_kind, create_input, create_listener,
     concern_new_listener},
    {"ModifyListener", EFFECT_UPDATE, &listener_kind, modify_input, modify_listener},
    {"DeleteListener", EFFECT_DELETE, &listener_kind, delete_input, delete_listener},
    {0},
};
