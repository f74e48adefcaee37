#include "apis/aws/elb/stored.h"

const struct aws_kind classic_kind = {
    .collection = "elb.loadbalancers",
    .noun = "classic load balancer",
    .list_key = "LoadBalancerDescriptions",
    .missing = "LoadBalancerNotFound",
    .duplicate = "DuplicateLoadBalancerName",
};

const struct account_limit classic_limits[CLASSIC_LIMIT_COUNT] = {
    {"classic-listeners", 100, "InvalidConfigurationRequest",
     "The maximum number of listeners has been reached"},
    {"classic-load-balancers", 20, "TooManyLoadBalancers"},
    {"classic-registered-instances", 1000, "InvalidInstance",
     "The maximum number of registered instances has been reached"},
};

bool classic_refuse_missing(struct call *call, const char *name)
{
    return aws_refuse(call, classic_kind.missing, "There is no ACTIVE Load Balancer named '%s'",
                      name);
}

bool classic_refuse_duplicate(struct call *call, const char *name)
{
    return aws_refuse(
        call, classic_kind.duplicate,
        "Load Balancer named %s already exists and it is configured with different parameters.",
        name);
}

/* A call's objects are the balancers that it names. */
static json_t *look_up(struct call *call, struct view *view, size_t object)
{
    const char *name = call->objects[object].name;
    json_t *balancer = record_value(view_get(view, classic_collection(call), name));
    if (balancer == NULL && call->error == NULL)
        classic_refuse_missing(call, name);
    return balancer;
}

json_t *classic_read(struct call *call)
{
    return look_up(call, &call->view, 0);
}

json_t *classic_read_all(struct call *call)
{
    json_t *balancers = json_array();
    /* All are looked up even so, lest one object's absence shorten or stretch another's lag. */
    for (size_t i = 0; i < call->object_count; i++)
        json_array_append(balancers, look_up(call, &call->view, i));
    if (call->error == NULL)
        return balancers;
    json_decref(balancers);
    return NULL;
}

json_t *classic_edit(struct call *call)
{
    return classic_read(call) != NULL ? json_copy(look_up(call, NULL, 0)) : NULL;
}

json_t *classic_save(struct call *call, json_t *balancer)
{
    const char *name = call->objects[0].name;
    json_t *stored = record_value(store_get(classic_collection(call), name));
    if (call->error == NULL && !json_equal(stored, balancer))
        return store_put(classic_collection(call), name, balancer)->value;
    json_decref(balancer);
    return call->error == NULL ? stored : NULL;
}

void classic_reply_member(struct call *call, json_t *balancer, const char *key)
{
    if (balancer != NULL)
        aws_reply_with(
            call, key,
            json_incref(json_object_get(json_object_get(balancer, CLASSIC_DESCRIPTION), key)));
}
