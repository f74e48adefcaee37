/* What the answer to a poll or a fetch tells a client. */
#include "apis/osb/conformance/lesson.h"

#include "base/hash.h"

/* The end of an operation whose 202 the client has received. */
static void learn_end(const struct lesson *lesson, bool succeeded)
{
    struct belief *belief = lesson->belief;
    enum osb_action action = belief->pending.action;
    if (succeeded && action == ACTION_DELETE) {
        osb_learn_deletion(lesson);
    } else if (succeeded) {
        json_object_update(belief->facts, belief->pending.changes);
        belief->unusable = false;
    } else {
        osb_learn_failure_flags(lesson, action, belief->pending.write);
        json_object_clear(belief->pending.changes);
        belief->last_write = 0;
    }
    if (!succeeded && action == ACTION_CREATE) {
        belief->standing = STANDING_FAILED;
        belief->was_held = false;
        belief->cleanup_reason = "a poll said that its creation had failed";
        json_object_clear(belief->facts);
    } else if (!succeeded && action == ACTION_DELETE) {
        belief->failed_call = "delete";
        belief->cleanup_reason = "a poll said that its delete had failed";
    }
    osb_drop_pending(belief);
}

/* A client that polls to learn what became of a write cannot tell which operation the answer is
 * about, so either reading of it is fair. */
static void learn_end_in_doubt(const struct lesson *lesson, bool failed)
{
    struct belief *belief = lesson->belief;
    bool deletes = belief->last_action == ACTION_DELETE || belief->pending.action == ACTION_DELETE;
    if (!failed && (deletes || belief->standing != STANDING_HELD))
        osb_take_as_unclear(belief);
    else if (failed && belief->pending.action == belief->last_action)
        learn_end(lesson, false);
    belief->unusable &= failed;
    osb_drop_pending(belief);
}

static void learn_retry_after(const struct lesson *lesson)
{
    static const char name[] = "Retry-After: ";
    const char *headers = buffer_text(&lesson->call->response.headers);
    const char *line = strcasestr(headers, name);
    char *end = NULL;
    long seconds =
        line && (line == headers || line[-1] == '\n') ? strtol(line + strlen(name), &end, 10) : 0;
    bool asked = seconds > 0 && seconds <= INT32_MAX && *end == '\r' &&
                 lesson->request->version >= SINCE_RETRY_AFTER;
    lesson->belief->retry_after_ms = asked ? seconds * 1000 : 0;
    lesson->belief->retry_after_from = osb_now(lesson->call->world);
}

/* Whether a client may fairly take "no such resource" from a poll at its word. */
static bool absence_is_credible(const struct belief *belief)
{
    if (belief->pending.action == ACTION_DELETE)
        return true;
    return osb_is_in_doubt(belief) &&
           (belief->pending.action == ACTION_NONE || belief->last_action == ACTION_DELETE);
}

void osb_learn_poll(const struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    const struct pending *pending = &belief->pending;
    int status = lesson->call->response.status;
    const char *state = status == 200 ? value_text(lesson->body, "state") : NULL;
    bool failed = text_is(state, OSB_FAILED), over = failed || text_is(state, OSB_SUCCEEDED);
    bool about_earlier =
        lesson->call->number <= pending->accepted_after ||
        json_equal(json_object_get(lesson->call->params, "operation"), pending->replaced);
    if (about_earlier)
        return;
    learn_retry_after(lesson);
    if (status == 410 && pending->action == ACTION_DELETE) {
        belief->gone_by_410 = !osb_is_in_doubt(belief) || belief->last_action == ACTION_DELETE;
        osb_learn_deletion(lesson);
    } else if (over && osb_is_in_doubt(belief)) {
        learn_end_in_doubt(lesson, failed);
    } else if (over) {
        belief->ended = true;
        if (pending->action != ACTION_NONE)
            learn_end(lesson, !failed);
    } else if ((status == 404 || status == 410) && absence_is_credible(belief)) {
        osb_take_as_unclear(belief);
    } else if (text_is(state, OSB_IN_PROGRESS)) {
        belief->ended = false;
    }
}

/* Another actor, or a stale view, can make a fetch contradict earlier answers. */
static void learn_fetched(struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    const struct buffer *text = &lesson->call->response.body;
    uint64_t hash = hash_bytes(0, text->data, text->length);
    if (text_is(belief->failed_call, "fetch"))
        belief->failed_call = NULL;
    if (belief->standing == STANDING_UNTOLD && belief->own)
        osb_take_as_held(belief);
    if (belief->pending.action == ACTION_CREATE)
        osb_drop_pending(belief);
    if (hash == belief->last_fetch)
        return;
    belief->last_fetch = hash;
    lesson->body = osb_parse_answer(lesson->call);
    json_t *shown =
        json_pack("{sO* sO*}", "plan_id", json_object_get(lesson->body, "plan_id"),
                  "maintenance_version", value_at(lesson->body, "maintenance_info.version"));
    osb_forget_facts(belief, shown);
    json_decref(shown);
    osb_learn_expiry(lesson);
}

void osb_learn_fetch(struct lesson *lesson)
{
    struct belief *belief = lesson->belief;
    int status = lesson->call->response.status;
    if (status == 200)
        learn_fetched(lesson);
    else if (status == 422)
        belief->ended = false;
    else if (status != 404)
        belief->failed_call = "fetch";
    else if (belief->pending.action != ACTION_CREATE &&
             (belief->standing == STANDING_HELD || belief->last_action == ACTION_DELETE) &&
             belief->standing != STANDING_GONE)
        osb_take_as_unclear(belief);
}
