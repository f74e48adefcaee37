#include "apis/aws/elbv2/listeners.h"

#include "apis/aws/elbv2/attributes.h"
#include "apis/aws/elbv2/children.h"
#include "apis/aws/elbv2/elbv2.h"
#include "apis/aws/elbv2/listener_settings.h"
#include "apis/aws/elbv2/quotas.h"
#include "apis/aws/elbv2/tags.h"
#include "core/ids.h"

/* A listener's port, from its description or from a call's parameters. A gateway's has none, and
 * goes by the port of its traffic. */
static struct listener_slot first_slot(json_t *listener)
{
    unsigned port = (unsigned)value_integer(listener, "Port");
    return (struct listener_slot){port > 0 ? port : GENEVE_PORT};
}

/* The name in PORTS for the balancer and port in a description or in a call's parameters. */
static void name_port(const struct call *call, json_t *listener, char name[ELB_NAME_SIZE])
{
    struct address balancer;
    arn_parse(aws_detail(call)->region, value_text(listener, "LoadBalancerArn"), &balancer);
    listener_slot_name(first_slot(listener), balancer.name, name);
}

/* The name of the listener that truly has that balancer's port, or NULL. */
static const char *port_holder(const struct call *call, json_t *listener)
{
    char port[ELB_NAME_SIZE];
    name_port(call, listener, port);
    return json_string_value(record_value(store_get(aws_collection(call, PORTS), port)));
}

/* Finds the listener on the port that a create asks for, or else the address for a new one. */
static struct listener_slot find_place(const struct call *call, struct resource *listener)
{
    struct listener_slot slot = first_slot(call->params);
    const char *holder = port_holder(call, call->params);
    if (holder != NULL) {
        resource_by_name(call, NULL, &listener_kind, holder, listener);
        return slot;
    }
    struct address balancer;
    arn_parse(aws_detail(call)->region, value_text(call->params, "LoadBalancerArn"), &balancer);
    for (char name[ELB_NAME_SIZE];; slot.namesakes++) {
        listener_slot_name(slot, balancer.name, name);
        if (!resource_by_name(call, NULL, &listener_kind, name, listener))
            return slot;
    }
}

static void concern_new_listener(struct call *call)
{
    struct resource listener;
    find_place(call, &listener);
    call_concerns(call, listener.collection, listener.address.name);
}

/* Adds to `holds` the names in REFERENCES that a description, which may be NULL, calls for. */
static void name_references(const struct call *call, const char *name, json_t *description,
                            json_t *holds)
{
    struct map groups = {0};
    actions_collect_groups(call, json_object_get(description, "DefaultActions"), &groups);
    for (const struct slot *slot = groups.heads[0]; slot != NULL; slot = slot->next[0]) {
        char *reference = xasprintf("%s/%s", slot->key, name);
        json_object_set(holds, reference, json_object_get(description, "LoadBalancerArn"));
        free(reference);
    }
    map_clear(&groups, NULL);
}

static void name_ports(const struct call *call, const char *name, json_t *description,
                       json_t *holds)
{
    char port[ELB_NAME_SIZE];
    if (description == NULL)
        return;
    name_port(call, description, port);
    json_object_set_new(holds, port, json_string(name));
}

/* Brings ports and references in step with a change of description; NULL is no listener. What
 * stays is not written, so that no lag covers it. */
static void record_holds(const struct call *call, const char *name, json_t *before, json_t *after)
{
    static const struct {
        const char *kind;
        void (*name_holds)(const struct call *, const char *, json_t *, json_t *);
    } indexes[] = {{PORTS, name_ports}, {REFERENCES, name_references}};
    for (size_t i = 0; i < COUNT(indexes); i++) {
        struct collection *collection = aws_collection(call, indexes[i].kind);
        json_t *old = json_object(), *new = json_object(), *value;
        indexes[i].name_holds(call, name, before, old);
        indexes[i].name_holds(call, name, after, new);
        const char *key;
        json_object_foreach (old, key, value)
            if (json_object_get(new, key) == NULL)
                store_delete(collection, key);
        json_object_foreach (new, key, value)
            if (json_object_get(old, key) == NULL)
                store_put(collection, key, json_incref(value));
        json_decref(old);
        json_decref(new);
    }
}

static bool create_or_repeat(struct call *call, const struct resource *balancer,
                             struct resource *listener, json_t *description)
{
    if (!tags_check(call) || !listener_settings_apply(call, description))
        return false;
    if (listener->value != NULL)
        return resource_is_repeated(call, listener, description, WORDS("ListenerArn")) ||
               aws_refuse_plainly(call, listener_kind.duplicate);
    if (!quota_admit_listener(call, value_text(balancer->description, "Type"),
                              balancer->address.name))
        return false;
    resource_create(call, listener, json_incref(description));
    record_holds(call, listener->address.name, NULL, description);
    return true;
}

static void create_listener(struct call *call)
{
    struct resource balancer, listener;
    if (!resource_open(call, value_text(call->params, "LoadBalancerArn"), &balancer))
        return;
    struct listener_slot slot = find_place(call, &listener);
    uint64_t id = id_of(call->world, listener.collection, listener.address.name);
    json_t *description =
        json_pack("{so ss}", "ListenerArn", arn_for_listener(balancer.arn, slot, id),
                  "LoadBalancerArn", balancer.arn);
    if (create_or_repeat(call, &balancer, &listener, description))
        resource_reply(call, json_incref(listener.description));
    json_decref(description);
}

static bool apply_changes(struct call *call, json_t *description)
{
    const char *own = port_holder(call, description);
    if (!listener_settings_apply(call, description))
        return false;
    const char *holder = port_holder(call, description);
    return holder == NULL || text_is(holder, own) ||
           aws_refuse_plainly(call, listener_kind.duplicate);
}

static void modify_listener(struct call *call)
{
    struct resource listener;
    if (!resource_open(call, resource_subject(call), &listener))
        return;
    json_t *before = listener.description;
    if (!resource_redescribe(call, &listener, apply_changes))
        return;
    record_holds(call, listener.address.name, before, listener.description);
    attributes_refit(&listener);
    resource_reply(call, json_incref(listener.description));
}

static void remove_listener(const struct call *call, const char *name, json_t *value)
{
    record_holds(call, name, json_object_get(value, PART_DESCRIPTION), NULL);
    store_delete(aws_collection(call, listener_kind.collection), name);
}

static void delete_listener(struct call *call)
{
    struct resource listener;
    if (resource_open(call, resource_subject(call), &listener))
        remove_listener(call, listener.address.name, listener.value);
}

void listeners_delete_all(const struct call *call, const char *balancer)
{
    const struct collection *listeners = aws_collection(call, listener_kind.collection);
    struct prefix prefix;
    for (struct scan scan = children_scan(NULL, listeners, balancer, &prefix); scan_next(&scan);)
        remove_listener(call, scan.name, scan.record->value);
}

static void describe_listeners(struct call *call)
{
    json_t *arns = json_object_get(call->params, "ListenerArns");
    const char *balancer_arn = value_text(call->params, "LoadBalancerArn");
    struct resource balancer;
    struct prefix prefix;
    if ((json_array_size(arns) > 0) == (balancer_arn != NULL))
        aws_invalid(call, "You must specify either listener ARNs or a load balancer ARN");
    else if (balancer_arn == NULL)
        resource_reply_chosen(call, arns, true, resource_as_stored);
    else if (resource_read(call, balancer_arn, &balancer))
        resource_reply_page(call, children_prefix(balancer.address.name, &prefix),
                            resource_as_stored);
}

static const struct field create_input[] = {
    BALANCER_FIELD,
    LISTENER_SETTING_FIELDS,
    {LISTENER_ACTIONS_FIELD, .required = true, .filled = true},
    {TAGS_FIELD},
    {0},
};

static const struct field modify_input[] = {
    LISTENER_FIELD,
    LISTENER_SETTING_FIELDS,
    {LISTENER_ACTIONS_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"LoadBalancerArn", FIELD_ARN, .kind = &balancer_kind},
    {"ListenerArns", FIELD_ARN, .list = MOST_RESOURCES_A_CALL, .kind = &listener_kind},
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
