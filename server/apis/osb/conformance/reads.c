/* What the answer to a poll or a fetch tells a client. */
#include "apis/osb/conformance/answer.h"

#include "base/hash.h"

/* The end of an operation whose 202 the client has received. */
static void learn_end(const struct osb_answer *answer, bool succeeded)
{
    struct client_model *model = answer->model;
    enum osb_action action = model->pending.action;
    if (succeeded && action == ACTION_DELETE) {
        osb_learn_deletion(answer);
    } else if (succeeded) {
        json_object_update(model->facts, model->pending.changes);
        model->unusable = false;
    } else {
        osb_learn_failure_flags(answer, action, model->pending.write);
        json_object_clear(model->pending.changes);
        model->last_write = 0;
    }
    if (!succeeded && action == ACTION_CREATE) {
        model->existence = EXISTENCE_FAILED;
        model->was_present = false;
        model->cleanup_reason = "a poll said that its creation had failed";
        json_object_clear(model->facts);
    } else if (!succeeded && action == ACTION_DELETE) {
        model->failed_call = "delete";
        model->cleanup_reason = "a poll said that its delete had failed";
    }
    osb_drop_pending(model);
}

/* A client that polls to learn what became of a write cannot tell which operation the answer is
 * about, so either reading of it is fair. */
static void learn_end_in_doubt(const struct osb_answer *answer, bool failed)
{
    struct client_model *model = answer->model;
    bool deletes = model->last_action == ACTION_DELETE || model->pending.action == ACTION_DELETE;
    if (!failed && (deletes || model->existence != EXISTENCE_PRESENT))
        osb_take_as_unclear(model);
    else if (failed && model->pending.action == model->last_action)
        learn_end(answer, false);
    model->unusable &= failed;
    osb_drop_pending(model);
}

static void learn_retry_after(const struct osb_answer *answer)
{
    static const char name[] = "Retry-After: ";
    const char *headers = buffer_text(&answer->call->response.headers);
    const char *line = strcasestr(headers, name);
    char *end = NULL;
    long seconds =
        line && (line == headers || line[-1] == '\n') ? strtol(line + strlen(name), &end, 10) : 0;
    bool asked = seconds > 0 && seconds <= INT32_MAX && *end == '\r' &&
                 answer->request->version >= SINCE_RETRY_AFTER;
    answer->model->retry_after_ms = asked ? seconds * 1000 : 0;
    answer->model->retry_after_from = osb_now(answer->call->world);
}

/* Whether a client may fairly take "no such resource" from a poll at its word. */
static bool absence_is_credible(const struct client_model *model)
{
    if (model->pending.action == ACTION_DELETE)
        return true;
    return osb_is_in_doubt(model) &&
           (model->pending.action == ACTION_NONE || model->last_action == ACTION_DELETE);
}

void osb_learn_poll(const struct osb_answer *answer)
{
    struct client_model *model = answer->model;
    const struct pending *pending = &model->pending;
    int status = answer->call->response.status;
    const char *state = status == 200 ? value_text(answer->body, "state") : NULL;
    bool failed = text_is(state, OSB_FAILED), over = failed || text_is(state, OSB_SUCCEEDED);
    bool about_earlier =
        answer->call->number <= pending->accepted_after ||
        json_equal(json_object_get(answer->call->params, "operation"), pending->replaced);
    if (about_earlier)
        return;
    learn_retry_after(answer);
    if (status == 410 && pending->action == ACTION_DELETE) {
        model->gone_by_410 = !osb_is_in_doubt(model) || model->last_action == ACTION_DELETE;
        osb_learn_deletion(answer);
    } else if (over && osb_is_in_doubt(model)) {
        learn_end_in_doubt(answer, failed);
    } else if (over) {
        model->ending_polls++;
        if (pending->action != ACTION_NONE)
            learn_end(answer, !failed);
    } else if ((status == 404 || status == 410) && absence_is_credible(model)) {
        osb_take_as_unclear(model);
    } else if (text_is(state, OSB_IN_PROGRESS)) {
        model->ending_polls = 0;
    }
}

/* Another actor, or a stale view, can make a fetch contradict earlier answers. */
static void learn_fetched(struct osb_answer *answer)
{
    struct client_model *model = answer->model;
    const struct buffer *text = &answer->call->response.body;
    uint64_t hash = hash_local(text->data, text->length);
    if (text_is(model->failed_call, "fetch"))
        model->failed_call = NULL;
    if (model->existence == EXISTENCE_UNKNOWN && model->own)
        osb_take_as_present(model);
    if (model->pending.action == ACTION_CREATE)
        osb_drop_pending(model);
    if (hash == model->last_fetch)
        return;
    model->last_fetch = hash;
    answer->body = osb_parse_answer(answer->call);
    json_t *shown =
        json_pack("{sO* sO*}", "plan_id", json_object_get(answer->body, "plan_id"),
                  "maintenance_version", value_at(answer->body, "maintenance_info.version"));
    osb_forget_facts(model, shown);
    json_decref(shown);
    osb_learn_expiry(answer);
}

void osb_learn_fetch(struct osb_answer *answer)
{
    struct client_model *model = answer->model;
    int status = answer->call->response.status;
    if (status == 200)
        learn_fetched(answer);
    else if (status == 422)
        model->ending_polls = 0;
    else if (status != 404)
        model->failed_call = "fetch";
    else if (model->pending.action != ACTION_CREATE &&
             (model->existence == EXISTENCE_PRESENT || model->last_action == ACTION_DELETE) &&
             model->existence != EXISTENCE_GONE)
        osb_take_as_unclear(model);
}
