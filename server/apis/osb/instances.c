/* Provisioning, updating and fetching service instances. */
#include "apis/osb/handlers.h"
#include "apis/osb/operation.h"
#include "core/ids.h"

/* What makes two provisions the same. */
static const char *const attributes[] = {
    "service_id", "plan_id", "organization_guid", "space_guid", "context", "parameters", NULL};

static json_t *instance_body(const struct call *call, const json_t *instance)
{
    const struct osb_plan *plan = osb_plan_of(call, instance);
    int version = osb_request_of(call)->version;
    json_t *body = value_copy_members(json_object(), instance, WORDS("dashboard_url"));
    if (version < SINCE_LABELS)
        return body;
    json_t *metadata = value_ensure(body, "metadata", json_object);
    json_object_set_new(metadata, "labels",
                        plan->labels ? json_incref(plan->labels)
                                     : json_pack("{ss}", "plan", plan->name));
    if (version >= SINCE_ATTRIBUTES)
        json_object_set_new(
            metadata, "attributes",
            plan->attributes ? json_incref(plan->attributes)
                             : value_copy_members(json_object(), instance, WORDS("resource_id")));
    return body;
}

static const char *maintenance_version(const json_t *holder)
{
    return value_text_at(holder, "maintenance_info.version");
}

/* The scenario may give an instance any version, such as one that is due for an upgrade. */
static bool check_maintenance(struct call *call, const struct osb_plan *plan)
{
    const char *asked = maintenance_version(call->params);
    return asked == NULL || call->from_scenario ||
           text_is(asked, maintenance_version(plan->value)) ||
           osb_refuse(call, OSB_MAINTENANCE_INFO_CONFLICT, NULL);
}

/* A new value: the version asked for, or else the plan's, or else null. */
static json_t *maintenance_for(const struct call *call, const struct osb_plan *plan)
{
    const char *version = maintenance_version(call->params);
    if (version == NULL)
        version = maintenance_version(plan->value);
    return version != NULL ? json_pack("{ss}", "version", version) : json_null();
}

void osb_provision(struct call *call)
{
    const struct osb_plan *plan = osb_plan_of(call, call->params);
    if (!osb_check_ids(call) || !osb_check_parameters(call, plan, "service_instance.create") ||
        !check_maintenance(call, plan))
        return;
    const json_t *existing = osb_stored(call);
    if (existing != NULL &&
        osb_reply_existing(call, existing, osb_same_fields(existing, call->params, attributes),
                           instance_body))
        return;

    char id[ID_UUID_SIZE];
    id_uuid(id_of(call->world, call->objects[0].collection, call->objects[0].name), id);
    json_t *instance = value_copy_members(json_object(), call->params, attributes);
    json_object_set_new(instance, "maintenance_info", maintenance_for(call, plan));
    json_object_set_new(instance, "resource_id", json_string(id));
    json_object_set_new(instance, "dashboard_url",
                        json_sprintf("https://dashboard.broker.invalid/%s", id));
    osb_operate(call, plan->mode, instance, NULL, instance_body);
    json_decref(instance);
}

/* A new object of the fields that the update sets. Parameters that it does not name stay. */
static json_t *changes_of(const struct call *call, const json_t *instance,
                          const struct osb_plan *plan)
{
    json_t *changes = json_object(), *parameters = json_object_get(call->params, "parameters");
    bool moves = plan != osb_plan_of(call, instance);
    if (moves)
        json_object_set_new(changes, "plan_id", json_string(plan->id));
    if (moves || maintenance_version(call->params) != NULL)
        json_object_set_new(changes, "maintenance_info", maintenance_for(call, plan));
    if (parameters != NULL) {
        json_t *merged = value_ensure(changes, "parameters", json_object);
        json_object_update(merged, json_object_get(instance, "parameters"));
        json_object_update(merged, parameters);
    }
    if (json_object_size(changes) > 0 || (osb_request_of(call)->version >= SINCE_CONTEXT_UPDATES &&
                                          osb_plan_allows(plan, "allow_context_updates")))
        value_copy_members(changes, call->params, WORDS("context"));
    return changes;
}

static bool check_update(struct call *call, const json_t *instance, const struct osb_plan *plan)
{
    const struct osb_plan *current = osb_plan_of(call, instance);
    if (!text_is(value_text(call->params, "service_id"), current->service_id))
        return osb_refuse(call, OSB_BAD_REQUEST,
                          "Invalid request: service_id is not that of the service instance.");
    if (json_object_get(call->params, "parameters") != NULL &&
        !osb_check_parameters(call, plan, "service_instance.update"))
        return false;
    if (plan != current && !osb_plan_allows(current, "plan_updateable"))
        return osb_refuse_change(call, "The plan of this service instance cannot be changed.");
    if (!value_is_true(instance, "ready") && !osb_is_running(instance, NULL))
        return osb_refuse(call, OSB_UNPROCESSABLE_ENTITY, "The provisioning has failed.");
    return check_maintenance(call, plan);
}

void osb_update(struct call *call)
{
    if (!osb_check_ids(call))
        return;
    json_t *instance = osb_find(call, TARGET_INSTANCE, call->objects[0].name);
    if (instance == NULL) {
        osb_refuse(call, OSB_NOT_FOUND, NULL);
        return;
    }
    const struct osb_plan *current = osb_plan_of(call, instance);
    const struct osb_plan *plan = osb_plan_of(call, call->params);
    if (plan == NULL)
        plan = current;
    if (!check_update(call, instance, plan))
        return;
    json_t *changes = changes_of(call, instance, plan);
    if (json_equal(changes, value_at(instance, "last_operation.changes")))
        osb_reply_running(call, instance, instance_body);
    else if (osb_awaits_finished_update(call, instance))
        osb_reply(call, 200, instance_body(call, instance));
    else if (osb_check_idle(call, instance))
        osb_operate(call, plan->mode > current->mode ? plan->mode : current->mode, instance,
                    changes, instance_body);
    json_decref(changes);
}

static json_t *fetched_instance(const struct call *call, const json_t *instance)
{
    json_t *body =
        value_copy_members(json_object(), instance, WORDS("service_id", "plan_id", "parameters"));
    if (osb_request_of(call)->version >= SINCE_MAINTENANCE_INFO && maintenance_version(instance))
        value_copy_members(body, instance, WORDS("maintenance_info"));
    json_object_update_new(body, instance_body(call, instance));
    return body;
}

void osb_fetch_instance(struct call *call)
{
    const struct record *record =
        view_get(&call->view, call->objects[0].collection, call->objects[0].name);
    const json_t *instance = record_value(record);
    if (!value_is_true(instance, "ready"))
        osb_refuse_unready(call, instance);
    else if (osb_is_running(instance, "update"))
        osb_check_idle(call, instance);
    else
        osb_reply_fetched(call, record, fetched_instance);
}
