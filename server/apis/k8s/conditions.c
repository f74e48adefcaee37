#include "apis/k8s/conditions.h"

#include "apis/k8s/object.h"
#include "base/text.h"

json_t *condition_find(json_t *status, const char *type)
{
    size_t index;
    json_t *condition;
    json_array_foreach (json_object_get(status, "conditions"), index, condition)
        if (text_is(value_text(condition, "type"), type))
            return condition;
    return NULL;
}

json_t *condition_new(json_t *old_status, json_t *now, struct condition condition)
{
    const char *state = condition.holds ? "True" : "False";
    json_t *old = condition_find(old_status, condition.type);
    json_t *since = json_object_get(old, "lastTransitionTime");
    if (since == NULL || !text_is(value_text(old, "status"), state))
        since = now;
    return json_pack("{ss ss sO ss* ss*}", "type", condition.type, "status", state,
                     "lastTransitionTime", since, "reason", condition.reason, "message",
                     condition.message);
}

void condition_set(json_t *object, json_t *now, struct condition condition)
{
    json_t *status = json_object_get(object, "status");
    json_t *old = condition_find(status, condition.type), *conditions = json_array(), *other;
    size_t index;
    json_array_foreach (json_object_get(status, "conditions"), index, other)
        json_array_append_new(conditions, other == old ? condition_new(status, now, condition)
                                                       : json_incref(other));
    if (old == NULL)
        json_array_append_new(conditions, condition_new(status, now, condition));
    object_set_new_at(object, "status.conditions", conditions);
}
