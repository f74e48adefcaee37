#include "support/upstream.h"

struct asked_request {
    struct link link;
    const char *text;
    outbound_fn *done;
    void *context;
};

static void *send_request(struct outbound *outbound, const struct outbound_request *sent,
                          outbound_fn *done, void *context)
{
    const struct http_request *request = sent->request;
    struct asked_request *asked = NEW(struct asked_request);
    *asked = (struct asked_request){.text = test_text("%s %s%s%s %s", request->method,
                                                      request->path, *request->query ? "?" : "",
                                                      request->query, buffer_text(&request->body)),
                                    .done = done,
                                    .context = context};
    list_append(&CONTAINER(outbound, struct played_upstream, outbound)->asked, &asked->link);
    return asked;
}

static void cancel(struct outbound *outbound, void *handle)
{
    list_remove(&CONTAINER(outbound, struct played_upstream, outbound)->asked,
                &((struct asked_request *)handle)->link);
    free(handle);
}

struct played_upstream *played_start(const char *scenario, const char *upstream)
{
    struct played_upstream *played = NEW(struct played_upstream);
    test_defer(free, played);
    played->outbound = (struct outbound){send_request, cancel};
    played->harness = harness_try(scenario, harness_apis_with(upstream), (struct overrides){0});
    if (played->harness->problem == NULL)
        played->harness->simulator.engine->scenario.world.endpoint.outbound = &played->outbound;
    return played;
}

struct answer *played_iam(struct played_upstream *played, const char *form)
{
    return harness_send(played->harness, "POST", "/", WORDS(SIGNED_AS("iam")),
                        test_text("Action=%s", form));
}

const char *played_asked(struct played_upstream *played)
{
    const struct asked_request *asked = LIST_ITEM(played->asked.first, struct asked_request);
    return asked != NULL ? asked->text : "";
}

static void end_oldest(struct played_upstream *played, struct outbound_answer *answer)
{
    struct asked_request *oldest = LIST_ITEM(played->asked.first, struct asked_request);
    CHECK(oldest != NULL);
    if (oldest != NULL) {
        struct asked_request asked = *oldest;
        cancel(&played->outbound, oldest);
        asked.done(asked.context, answer);
    }
    http_response_free(&answer->response);
}

void played_answer(struct played_upstream *played, int status, const char *body)
{
    struct outbound_answer answer = {.response.status = status};
    buffer_add(&answer.response.body, body);
    end_oldest(played, &answer);
}

void played_fail(struct played_upstream *played, enum outbound_failure failure, const char *reason)
{
    end_oldest(played, &(struct outbound_answer){failure, reason});
}
