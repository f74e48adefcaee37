#include "apis/aws/elbv2/listeners.h"

#include "apis/aws/elbv2/attributes.h"
#include "apis/aws/elbv2/indexes.h"
#include "apis/aws/elbv2/listener_settings.h"
#include "apis/aws/elbv2/operations.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/rules.h"
#include "apis/aws/tags.h"
#include "core/ids.h"

static struct elbv2_number find_by_number(const struct call *call, struct elbv2_resource *listener)
{
    struct elbv2_address balancer;
    arn_parse(aws_detail(call)->region, value_text(call->params, "LoadBalancerArn"), &balancer);
    return elbv2_find_by_number(call, &listener_kind, balancer.name,
                                elbv2_number_of(&listener_kind, call->params), listener);
}

static void concern_new_listener(struct call *call)
{
    struct elbv2_resource listener;
    find_by_number(call, &listener);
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
    if (!quota_check(call, on_alb ? QUOTA_LISTENERS_OF_ALB : QUOTA_LISTENERS_OF_NLB, total) ||
        !elbv2_check_group_quota(call, &listener->address, actions_of(description)))
        return false;
    elbv2_create(listener, json_incref(description), json_object_get(call->params, "Tags"));
    elbv2_index_update(call, &listener->address, NULL, description);
    listener_rules_sync_default(call, listener);
    return true;
}

static void create_listener(struct call *call)
{
    struct elbv2_resource balancer, listener;
    if (!elbv2_open(call, value_text(call->params, "LoadBalancerArn"), &balancer))
        return;
    struct elbv2_number numbering = find_by_number(call, &listener);
    uint64_t id = id_of(call->world, listener.collection, listener.address.name);
    json_t *description = json_pack("{so ss}", "ListenerArn",
                                    arn_for_numbered(&listener_kind, balancer.arn, numbering, id),
                                    "LoadBalancerArn", balancer.arn);
    if (create_or_repeat(call, &balancer, &listener, description))
        elbv2_reply(call, json_incref(listener.description));
    json_decref(description);
}

/* A balancer that is a target keeps a listener on the target's port. */
static bool check_port_unused(struct call *call, const struct elbv2_resource *listener)
{
    char key[ELB_NAME_SIZE];
    unsigned port = elbv2_number_of(&listener_kind, listener->description);
    elbv2_index_key(&listener_kind, elbv2_parent(&listener->address).name, port, key);
    return !children_are_referenced(call, TARGETED, key) ||
           aws_refuse(
               call, "ResourceInUse",
               "Listener port '%u' is in use by registered target '%s' and cannot be removed", port,
               value_text(listener->description, "LoadBalancerArn"));
}

static bool apply_changes(struct call *call, const struct elbv2_resource *listener,
                          json_t *description)
{
    const struct elbv2_address *address = &listener->address;
    if (!listener_settings_apply(call, description))
        return false;
    const char *owner = elbv2_index_owner(call, &listener_kind, elbv2_parent(address).name,
                                          elbv2_number_of(&listener_kind, description));
    if (owner != NULL && !text_is(owner, address->name))
        return aws_refuse_plainly(call, listener_kind.duplicate);
    bool same_protocol = text_is(value_text_or(description, "Protocol", ""),
                                 value_text_or(listener->description, "Protocol", ""));
    bool same_port = owner != NULL;
    return (same_port || check_port_unused(call, listener)) &&
           ((same_port && same_protocol) ||
            listener_rules_check(call, address->name, description)) &&
           elbv2_check_group_quota(call, address, actions_of(description));
}

static void modify_listener(struct call *call)
{
    struct elbv2_resource listener;
    if (!elbv2_open(call, elbv2_subject(call), &listener))
        return;
    json_t *description = json_copy(listener.description);
    if (apply_changes(call, &listener, description)) {
        elbv2_index_update(call, &listener.address, listener.description, description);
        elbv2_update(&listener, PART_DESCRIPTION, json_incref(description));
        attributes_update_keys(&listener);
        listener_rules_sync_default(call, &listener);
        if (!listener_ends_tls(description))
            listener_delete_certificates(call, &listener);
        elbv2_reply(call, json_incref(description));
    }
    json_decref(description);
}

static void remove_listener(const struct call *call, const struct elbv2_resource *listener)
{
    listener_rules_delete_all(call, listener->address.name);
    listener_delete_certificates(call, listener);
    elbv2_index_update(call, &listener->address, listener->description, NULL);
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
    struct elbv2_prefix prefix;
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

const struct aws_operation elbv2_listener_operations[] = {
    {"DescribeListeners", EFFECT_READ, &listener_kind, describe_input, describe_listeners},
    {"CreateListener", EFFECT_CREATE, &listener_kind, create_input, create_listener,
     concern_new_listener},
    {"ModifyListener", EFFECT_UPDATE, &listener_kind, modify_input, modify_listener},
    {"DeleteListener", EFFECT_DELETE, &listener_kind, delete_input, delete_listener},
    {0},
};
