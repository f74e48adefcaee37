#include "support/webhooks.h"

struct waiting_review {
    struct link link;
    json_t *review;
    outbound_fn *done;
    void *context;
};

struct fake_outbound {
    struct outbound outbound;
    struct list waiting;
};

static void *keep_request(struct outbound *outbound, const struct outbound_request *request,
                          outbound_fn *done, void *context)
{
    struct waiting_review *waiting = NEW(struct waiting_review);
    json_t *review = json_loads(buffer_text(&request->request->body), 0, NULL);
    *waiting = (struct waiting_review){{0}, review, done, context};
    CHECK_TEXT(request->request->path, "/hook");
    list_append(&CONTAINER(outbound, struct fake_outbound, outbound)->waiting, &waiting->link);
    return waiting;
}

static void drop_request(struct outbound *outbound, void *handle)
{
    struct waiting_review *waiting = handle;
    list_remove(&CONTAINER(outbound, struct fake_outbound, outbound)->waiting, &waiting->link);
    json_decref(waiting->review);
    free(waiting);
}

static struct fake_outbound *fake_of(struct harness *harness)
{
    return CONTAINER(harness->simulator.engine->scenario.world.endpoint.outbound,
                     struct fake_outbound, outbound);
}

struct harness *webhooks_start(const char *scenario)
{
    struct fake_outbound *fake = NEW(struct fake_outbound);
    fake->outbound = (struct outbound){keep_request, drop_request};
    test_defer(free, fake);
    struct harness *harness = harness_start(scenario);
    harness->simulator.engine->scenario.world.endpoint.outbound = &fake->outbound;
    return harness;
}

size_t webhooks_waiting(struct harness *harness)
{
    return fake_of(harness)->waiting.count;
}

static struct waiting_review *oldest(struct harness *harness)
{
    CHECK(webhooks_waiting(harness) > 0);
    return LIST_ITEM(fake_of(harness)->waiting.first, struct waiting_review);
}

json_t *webhooks_request(struct harness *harness)
{
    const struct waiting_review *waiting = oldest(harness);
    return waiting ? test_keep(json_incref(value_member(waiting->review, "request"))) : NULL;
}

static void finish(struct harness *harness, struct outbound_answer *answer)
{
    struct waiting_review *waiting = oldest(harness);
    if (waiting != NULL) {
        struct waiting_review copy = *waiting;
        drop_request(&fake_of(harness)->outbound, waiting);
        copy.done(copy.context, answer);
    }
    http_response_free(&answer->response);
}

void webhooks_answer(struct harness *harness, json_t *response)
{
    const struct waiting_review *waiting = oldest(harness);
    json_t *review = waiting != NULL ? waiting->review : NULL;
    json_object_set(response, "uid", value_at(review, "request.uid"));
    json_t *body = value_copy_members(json_pack("{so}", "response", response), review,
                                      WORDS("apiVersion", "kind"));
    struct outbound_answer answer = {0};
    http_reply_json(&answer.response, 200, body);
    json_decref(body);
    finish(harness, &answer);
}

void webhooks_fail(struct harness *harness, enum outbound_failure failure)
{
    finish(harness, &(struct outbound_answer){failure, "connection refused"});
}
