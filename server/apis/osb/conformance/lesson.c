#include "apis/osb/conformance/lesson.h"

json_t *osb_parse_answer(const struct call *call)
{
    const struct buffer *text = &call->response.body;
    json_t *body = call->lost ? NULL : json_loadb(buffer_text(text), text->length, 0, NULL);
    if (json_is_object(body))
        return body;
    json_decref(body);
    return NULL;
}

void osb_learn_expiry(const struct lesson *lesson)
{
    json_t *expiry = value_at(lesson->body, "metadata.expires_at");
    if (json_is_string(expiry))
        json_object_set(lesson->belief->facts, "expires_at", expiry);
}

void osb_take_as_held(struct belief *belief)
{
    belief->standing = STANDING_HELD;
    belief->was_held = true;
    belief->cleanup_reason = NULL;
}

static void take_as_gone(struct belief *belief, uint64_t call_number)
{
    osb_drop_pending(belief);
    json_object_clear(belief->facts);
    json_decref(belief->created_with);
    belief->created_with = NULL;
    belief->standing = STANDING_GONE;
    belief->deleted_by = call_number;
    belief->cleanup_reason = belief->failed_call = NULL;
    belief->unusable = false;
    belief->unrepeatable = 0;
}

void osb_take_as_unclear(struct belief *belief)
{
    belief->standing = STANDING_UNCLEAR;
    belief->cleanup_reason = NULL;
}

void osb_learn_deletion(const struct lesson *lesson)
{
    const struct call *call = lesson->call;
    take_as_gone(lesson->belief, call->number);
    if (lesson->request->route->target != TARGET_INSTANCE)
        return;
    char *prefix = osb_binding_name(call->objects[0].name, "");
    for (struct slot *slot = map_seek(&osb_conformance_of(call)->beliefs[TARGET_BINDING], prefix);
         slot != NULL && text_after(slot->key, prefix) != NULL; slot = slot->next[0]) {
        /* The deprovision does not stand in for a cleanup that was owed. */
        struct belief *binding = slot->value;
        const char *owed = binding->cleanup_reason;
        take_as_gone(binding, call->number);
        binding->cleanup_reason = owed;
        binding->last_write = 0;
    }
    free(prefix);
}

void osb_learn_failure_flags(const struct lesson *lesson, enum osb_action action, uint64_t write)
{
    if (lesson->request->version < SINCE_FAILURE_FLAGS || action == ACTION_CREATE)
        return;
    json_t *usable = json_object_get(lesson->body, "instance_usable");
    json_t *repeatable = json_object_get(lesson->body, "update_repeatable");
    if (json_is_boolean(usable))
        lesson->belief->unusable = json_is_false(usable);
    if (json_is_false(repeatable))
        lesson->belief->unrepeatable = write;
}

void osb_learn_answer(const struct call *call)
{
    const struct osb_request *request = osb_request_of(call);
    enum osb_action action = request->route->action;
    /* Reading what nobody has written leaves nothing to remember. */
    struct belief *belief =
        map_get(&osb_conformance_of(call)->beliefs[request->route->target], call->objects[0].name);
    if (belief == NULL || (call->lost && call->effect == EFFECT_READ))
        return;
    struct lesson lesson = {call, request, belief,
                            action != ACTION_FETCH ? osb_parse_answer(call) : NULL};
    if (action == ACTION_FETCH) {
        osb_learn_fetch(&lesson);
    } else {
        (action == ACTION_POLL ? osb_learn_poll : osb_learn_write)(&lesson);
        belief->last_fetch = 0;
    }
    json_decref(lesson.body);
}
