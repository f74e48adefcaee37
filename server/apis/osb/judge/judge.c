#include "apis/osb/judge/resource.h"
#include "base/value.h"

static struct broker_resource *find_resource(struct broker_judge *judge, enum osb_target target,
                                             const char *name)
{
    struct slot *slot = map_slot(&judge->resources[target], name);
    if (slot->value == NULL) {
        struct broker_resource *resource = slot->value = NEW(struct broker_resource);
        resource->name = slot->key;
        resource->state = judge->ids_are_new ? BROKER_STATE_ABSENT : BROKER_STATE_UNKNOWN;
    }
    return slot->value;
}

/* The specification leaves open what becomes of the bindings of a deprovisioned instance. */
static void follow_instance(struct broker_resource *resource)
{
    if (resource->instance == NULL || resource->deprovisions == resource->instance->deprovisions)
        return;
    resource->deprovisions = resource->instance->deprovisions;
    judge_enter_state(resource, BROKER_STATE_UNKNOWN);
}

static bool is_write(const struct broker_exchange *exchange)
{
    return osb_route_effect(exchange->route) != EFFECT_READ;
}

void judge_request(struct broker_judge *judge, const struct call *call,
                   struct judged_request *request)
{
    *request = (struct judged_request){exchange_of_request(call)};
    const struct osb_route *route = request->exchange.route;
    if (route->target == TARGET_CATALOG)
        return;
    struct broker_resource *resource = request->resource =
        find_resource(judge, route->target, call->objects[0].name);
    if (route->target == TARGET_BINDING)
        resource->instance =
            find_resource(judge, TARGET_INSTANCE, value_text(call->params, "instance_id"));
    else if (route->action == ACTION_DELETE)
        resource->deprovisions++;
    follow_instance(resource);
    /* A read that overlaps a write sees another count by the time of its answer. */
    request->writes_before = resource->writes_sent - resource->in_flight;
    resource->writes_sent += is_write(&request->exchange);
    resource->in_flight += is_write(&request->exchange);
}

static void see_poll(struct broker_judge *judge, struct broker_resource *resource,
                     const struct broker_exchange *poll)
{
    const struct broker_exchange *last = &resource->last;
    if (resource->state != BROKER_STATE_RUNNING || poll->poll == POLL_UNCLEAR)
        return;
    bool is_about_last = last->operation == 0 || poll->operation == last->operation;
    bool deletes = last->route->action == ACTION_DELETE;
    if (poll->poll == POLL_IN_PROGRESS) {
        if (!is_about_last)
            return;
        resource->seen_running_ms = poll->sent_ms;
        judge_suspicions(judge, resource);
    } else if (!is_about_last || poll->poll == POLL_FAILED ||
               (poll->poll == POLL_GONE && !deletes)) {
        judge_enter_state(resource, BROKER_STATE_UNKNOWN);
    } else {
        judge_enter_state(resource, deletes ? BROKER_STATE_ABSENT : BROKER_STATE_READY);
    }
}

static void see_fetch(struct broker_judge *judge, struct broker_resource *resource,
                      const struct broker_exchange *fetch)
{
    const struct broker_exchange *last = &resource->last;
    if (fetch->status != 200 || resource->state != BROKER_STATE_ABSENT || last->route == NULL)
        return;
    bool halted = resource->halted_creation != 0;
    struct broker_finding finding =
        judge_finding(halted ? BROKER_HALT_CREATION : BROKER_DELETE, resource, last->call, fetch);
    finding.section = last->route->section;
    broker_findings_add(&judge->findings, &finding, "osb.%s still found it after osb.%s had %s",
                        fetch->route->operation, last->route->operation,
                        halted ? "been accepted during its creation" : "succeeded");
    judge_enter_state(resource, BROKER_STATE_UNKNOWN);
}

void judge_answer(struct broker_judge *judge, struct judged_request *request,
                  const struct http_response *answer, json_t *body)
{
    struct broker_exchange *exchange = &request->exchange;
    struct broker_resource *resource = request->resource;
    if (answer != NULL)
        exchange_add_answer(exchange, answer, body);
    if (exchange->flaw != NULL) {
        struct broker_finding finding = judge_finding(BROKER_ANSWER, resource, 0, exchange);
        broker_findings_add(&judge->findings, &finding, "the %d that osb.%s got %s",
                            exchange->status, exchange->route->operation, exchange->flaw);
    }
    if (resource == NULL)
        return;
    if (is_write(exchange)) {
        if (resource->answered_count < JUDGE_MAX_OVERLAP)
            resource->answered[resource->answered_count] = *exchange;
        resource->answered_count++;
        if (--resource->in_flight > 0)
            return;
        if (resource->instance != NULL &&
            resource->deprovisions != resource->instance->deprovisions)
            resource->answered_count = 0;
        follow_instance(resource);
        judge_writes(judge, resource);
    } else if (request->writes_before == resource->writes_sent) {
        follow_instance(resource);
        (exchange->route->action == ACTION_POLL ? see_poll : see_fetch)(judge, resource, exchange);
    }
}

void judge_free(struct broker_judge *judge)
{
    for (size_t i = 0; i < COUNT(judge->resources); i++)
        map_clear(&judge->resources[i], free);
    broker_findings_free(&judge->findings);
}
