#include "steps.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/client.h"
#include "instance.h"
#include "lookup.h"

static void set_reference(struct pass *pass, const char *key, const json_t *object)
{
    json_object_set_new(object_get(pass->instance, "spec"), key,
                        json_pack("{ss}", "name", object_text(object, "metadata.name")));
}

bool step_resolve_references(struct pass *pass)
{
    json_t *class = lookup_class(pass);
    json_t *plan = class != NULL ? lookup_plan(pass, class) : NULL;
    bool found = plan != NULL;
    if (found) {
        set_reference(pass, "clusterServiceClassRef", class);
        set_reference(pass, "clusterServicePlanRef", plan);
    }
    json_decref(plan);
    json_decref(class);
    return found && pass_write(pass, "reference");
}

bool step_read_parameters(struct pass *pass)
{
    pass->parameters = lookup_parameters(pass);
    return pass->parameters != NULL;
}

bool step_record_start(struct pass *pass)
{
    json_object_update_new(
        instance_status(pass->instance),
        json_pack("{ss ss}", "currentOperation", "Provision", "deprovisionStatus", "Required"));
    instance_set_condition(pass->instance, "Ready", false, "ProvisionRequestInFlight",
                           "The provision is on its way to the broker");
    return pass_write(pass, "status");
}

/* Good news is told only once it is stored. */
static void record_progress(struct pass *pass, bool ready, const char *reason, const char *message)
{
    instance_set_condition(pass->instance, "Ready", ready, reason, message);
    if (pass_write(pass, "status"))
        recorder_add(pass->recorder, pass->instance, "Normal", reason, message);
}

static void record_accepted(struct pass *pass, const char *operation)
{
    json_object_update_new(
        instance_status(pass->instance),
        json_pack("{sb ss*}", "asyncOpInProgress", true, "lastOperation", operation));
    record_progress(pass, false, "Provisioning",
                    "The instance is being provisioned asynchronously");
}

static void end_operation(json_t *instance)
{
    json_t *status = instance_status(instance);
    json_object_del(status, "currentOperation");
    json_object_del(status, "lastOperation");
    json_object_set_new(status, "asyncOpInProgress", json_false());
    json_object_set(status, "reconciledGeneration", object_get(instance, "metadata.generation"));
}

static void record_success(struct pass *pass)
{
    end_operation(pass->instance);
    record_progress(pass, true, "ProvisionedSuccessfully",
                    "The instance was provisioned successfully");
}

/* Bad news is told at once. If the write is then refused as stale, the Events are all that stays.
 */
static void record_failure(struct pass *pass, const char *message)
{
    const char *not_ready = "ProvisionCallFailed", *failed = "ClusterServiceBrokerReturnedFailure";
    recorder_add(pass->recorder, pass->instance, "Warning", not_ready, message);
    recorder_add(pass->recorder, pass->instance, "Warning", failed, message);
    end_operation(pass->instance);
    instance_set_condition(pass->instance, "Ready", false, not_ready, message);
    instance_set_condition(pass->instance, "Failed", true, failed, message);
    pass_write(pass, "status");
}

static void log_answer(const struct pass *pass, const char *call, const struct broker_reply *reply)
{
    printf("%s: %s, from version %s: %ld %s\n", object_text(pass->instance, "metadata.name"), call,
           object_text(pass->instance, "metadata.resourceVersion"), reply->status, reply->text);
}

static void provision(struct pass *pass, const struct target *target)
{
    const char *namespace = object_text(pass->instance, "metadata.namespace");
    json_t *fields = json_pack("{ss ss s{ss ss} sO}", "organization_guid", namespace, "space_guid",
                               namespace, "context", "platform", "kubernetes", "namespace",
                               namespace, "parameters", pass->parameters);
    struct broker_reply reply = broker_create(&target->broker, &target->resource, fields);
    char *error = broker_reply_error(&reply);
    log_answer(pass, "provision", &reply);
    if (reply.status == 202)
        record_accepted(pass, broker_reply_field(&reply, "operation"));
    else if (reply.status == 200 || reply.status == 201)
        record_success(pass);
    else if (reply.status / 100 == 4)
        record_failure(pass, error);
    else
        pass_warn(pass, "ErrorCallingProvision", error);
    free(error);
    broker_reply_free(&reply);
    json_decref(fields);
}

static void poll_operation(struct pass *pass, const struct target *target)
{
    const char *operation = json_string_value(object_get(pass->instance, "status.lastOperation"));
    struct broker_reply reply = broker_poll(&target->broker, &target->resource, operation);
    log_answer(pass, "poll", &reply);
    if (reply.status == 200 && object_text_is(reply.body, "state", "succeeded"))
        record_success(pass);
    else if (reply.status == 200 && object_text_is(reply.body, "state", "failed"))
        record_failure(pass, object_text(reply.body, "description"));
    broker_reply_free(&reply);
}

static void with_target(struct pass *pass, void (*call)(struct pass *, const struct target *))
{
    struct target target;
    if (lookup_target(pass, &target))
        call(pass, &target);
    target_free(&target);
}

void step_call_broker(struct pass *pass)
{
    with_target(pass, provision);
}

void step_poll_broker(struct pass *pass)
{
    with_target(pass, poll_operation);
}
