#include "instance.h"

static json_t *find_condition(const json_t *instance, const char *type)
{
    size_t index;
    json_t *condition;
    json_array_foreach (object_get(instance, "status.conditions"), index, condition)
        if (object_text_is(condition, "type", type))
            return condition;
    return NULL;
}

bool instance_has_references(const json_t *instance)
{
    return object_get(instance, "spec.clusterServiceClassRef.name") != NULL &&
           object_get(instance, "spec.clusterServicePlanRef.name") != NULL;
}

bool instance_has_started(const json_t *instance)
{
    return object_text_is(instance, "status.currentOperation", "Provision");
}

bool instance_is_accepted(const json_t *instance)
{
    return json_is_true(object_get(instance, "status.asyncOpInProgress"));
}

bool instance_is_ready(const json_t *instance)
{
    return object_text_is(find_condition(instance, "Ready"), "status", "True");
}

bool instance_is_settled(const json_t *instance)
{
    return instance_is_ready(instance) ||
           object_text_is(find_condition(instance, "Failed"), "status", "True");
}

json_t *instance_status(json_t *instance)
{
    if (!json_is_object(object_get(instance, "status")))
        json_object_set_new(instance, "status", json_object());
    return object_get(instance, "status");
}

bool instance_set_condition(json_t *instance, const char *type, bool holds, const char *reason,
                            const char *message)
{
    json_t *status = instance_status(instance);
    if (!json_is_array(object_get(status, "conditions")))
        json_object_set_new(status, "conditions", json_array());
    json_t *old = find_condition(instance, type);
    json_t *new = json_pack("{ss ss ss ss}", "type", type, "status", holds ? "True" : "False",
                            "reason", reason, "message", message);
    bool changed = !json_equal(old, new);
    if (old == NULL) {
        json_array_append_new(object_get(status, "conditions"), new);
    } else {
        json_object_clear(old);
        json_object_update_new(old, new);
    }
    return changed;
}
