#include "apis/osb/conformance/answer.h"

json_t *osb_parse_answer(const struct call *call)
{
    return call->lost ? NULL : osb_parse_body(&call->response.body);
}

void osb_learn_expiry(const struct osb_answer *answer)
{
    json_t *expiry = value_at(answer->body, "metadata.expires_at");
    if (json_is_string(expiry))
        json_object_set(answer->model->facts, "expires_at", expiry);
}

void osb_take_as_present(struct client_model *model)
{
    model->existence = EXISTENCE_PRESENT;
    model->was_present = true;
    model->cleanup_reason = NULL;
}

static void take_as_gone(struct client_model *model, uint64_t call_number)
{
    osb_drop_pending(model);
    json_object_clear(model->facts);
    json_decref(model->created_with);
    model->created_with = NULL;
    model->existence = EXISTENCE_GONE;
    model->deleted_by = call_number;
    model->cleanup_reason = model->failed_call = NULL;
    model->unusable = false;
    model->unrepeatable = 0;
}

void osb_take_as_unclear(struct client_model *model)
{
    model->existence = EXISTENCE_UNCLEAR;
    model->cleanup_reason = NULL;
}

void osb_learn_deletion(const struct osb_answer *answer)
{
    const struct call *call = answer->call;
    take_as_gone(answer->model, call->number);
    if (answer->request->route->target != TARGET_INSTANCE)
        return;
    char *prefix = osb_binding_name(call->objects[0].name, "");
    for (struct slot *slot = map_seek(&osb_conformance_of(call)->models[TARGET_BINDING], prefix);
         slot != NULL && text_after(slot->key, prefix) != NULL; slot = slot->next[0]) {
        /* The deprovision does not stand in for a cleanup that was owed. */
        struct client_model *binding = slot->value;
        const char *owed = binding->cleanup_reason;
        take_as_gone(binding, call->number);
        binding->cleanup_reason = owed;
        binding->last_write = 0;
    }
    free(prefix);
}

void osb_learn_failure_flags(const struct osb_answer *answer, enum osb_action action,
                             uint64_t write)
{
    if (answer->request->version < SINCE_FAILURE_FLAGS || action == ACTION_CREATE)
        return;
    json_t *usable = json_object_get(answer->body, "instance_usable");
    json_t *repeatable = json_object_get(answer->body, "update_repeatable");
    if (json_is_boolean(usable))
        answer->model->unusable = json_is_false(usable);
    if (json_is_false(repeatable))
        answer->model->unrepeatable = write;
}

void osb_learn_answer(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    enum osb_action action = request->route->action;
    /* Reading what nobody has written leaves nothing to remember. */
    struct client_model *model =
        map_get(&osb_conformance_of(call)->models[request->route->target], call->objects[0].name);
    if (model == NULL || (call->lost && call->effect == EFFECT_READ))
        return;
    struct osb_answer answer = {call, request, model,
                                action != ACTION_FETCH ? osb_parse_answer(call) : NULL};
    if (action == ACTION_FETCH) {
        osb_learn_fetch(&answer);
    } else {
        (action == ACTION_POLL ? osb_learn_poll : osb_learn_write)(&answer);
        model->last_fetch = 0;
    }
    json_decref(answer.body);
}
