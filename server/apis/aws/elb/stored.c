#include "apis/aws/elb/stored.h"
#include "apis/aws/iam/certificates.h"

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

/* A new object of the certificates of a balancer, which may be NULL, by their listeners' names. */
static json_t *certificates_of(json_t *balancer)
{
    json_t *certificates = json_object();
    ITEM_EACH (item, value_at(balancer, CLASSIC_DESCRIPTION ".ListenerDescriptions")) {
        json_t *listener = json_object_get(item, "Listener");
        char *name = xasprintf("%s:%lld", classic_name(balancer),
                               value_integer(listener, "LoadBalancerPort"));
        json_object_set(certificates, name, json_object_get(listener, "SSLCertificateId"));
        free(name);
    }
    return certificates;
}

/* Tells IAM how the use of certificates changes from one version to the next. */
static void record_certificates(const struct call *call, json_t *before, json_t *after)
{
    const struct aws_region *region = aws_detail(call)->region;
    char *arn = xasprintf("arn:%s:elasticloadbalancing:%s:" AWS_ACCOUNT ":loadbalancer/%s",
                          region->partition, region->name, call->objects[0].name);
    json_t *old = certificates_of(before), *new = certificates_of(after), *all = json_copy(old),
           *value;
    json_object_update(all, new);
    const char *user;
    json_object_foreach (all, user, value)
        iam_change_certificate_use(call, user, arn, value_text(old, user), value_text(new, user));
    json_decref(old);
    json_decref(new);
    json_decref(all);
    free(arn);
}

json_t *classic_save(struct call *call, json_t *balancer)
{
    const char *name = call->objects[0].name;
    json_t *stored = record_value(store_get(classic_collection(call), name));
    if (call->error == NULL && !json_equal(stored, balancer)) {
        record_certificates(call, stored, balancer);
        return store_put(classic_collection(call), name, balancer)->value;
    }
    json_decref(balancer);
    return call->error == NULL ? stored : NULL;
}

void classic_delete(struct call *call, json_t *stored)
{
    record_certificates(call, stored, NULL);
    store_delete(classic_collection(call), classic_name(stored));
}

void classic_reply_member(struct call *call, json_t *balancer, const char *key)
{
    if (balancer != NULL)
        aws_reply_with(
            call, key,
            json_incref(json_object_get(json_object_get(balancer, CLASSIC_DESCRIPTION), key)));
}
