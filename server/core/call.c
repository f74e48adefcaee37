#include "core/call.h"

#include <assert.h>

#include "base/text.h"
#include "core/services.h"

void call_name(struct call *call, const char *prefix, const char *middle, const char *last)
{
    const char *parts[] = {prefix, ".", middle, last != NULL ? "." : "", last != NULL ? last : ""};
    size_t used = 0;
    for (size_t i = 0; i < COUNT(parts); i++) {
        size_t length = strnlen(parts[i], sizeof(call->operation) - 1 - used);
        memcpy(call->operation + used, parts[i], length);
        used += length;
    }
    call->operation[used] = '\0';
}

void call_concerns(struct call *call, struct collection *collection, const char *name)
{
    for (size_t i = 0; i < call->object_count; i++)
        if (call->objects[i].collection == collection && strcmp(call->objects[i].name, name) == 0)
            return;
    size_t kind_length = strlen(collection->kind), name_size = strlen(name) + 1;
    char *key = xmalloc(kind_length + 1 + name_size);
    *stpcpy(key, collection->kind) = ' ';
    call->objects = xrealloc(call->objects, (call->object_count + 1) * sizeof(struct object));
    call->objects[call->object_count++] =
        (struct object){collection, memcpy(key + kind_length + 1, name, name_size), key};
}

struct view call_view_as(struct call *call, const char *observer)
{
    /* A write and the authorizer must see all that they scan, and answer with little of it. */
    bool has_budget = memory_gauge != NULL && call->effect == EFFECT_READ && !call->from_scenario &&
                      !text_is(observer, OBSERVER_AUTHORIZER);
    return (struct view){.observer = call->from_scenario ? NULL : observer,
                         .cached = true,
                         .reader = call,
                         .budget = has_budget ? &call->budget : NULL};
}

void call_refuse(struct call *call, const char *code, const char *message)
{
    http_response_free(&call->response);
    call->streaming = false;
    call->api->refuse(call, code, message);
}

void call_flush(struct call *call)
{
    if (call->flush != NULL)
        call->flush(call);
}

void call_end_stream(struct call *call)
{
    call->streaming = false;
    call_flush(call);
}

static bool is_picked_by_path(const struct call *call)
{
    const struct api_traits *traits = call->api->traits;
    return traits != NULL && traits->object_form != NULL &&
           text_is(traits->object_form(call->state, call->operation), OBJECT_FORM_PATH);
}

void call_decode(struct call *call, const struct service *service, struct http_request *request)
{
    call->world = service->world;
    call->api = service->api;
    call->state = service->state;
    call->detail = xcalloc(1, service->api->detail_size);
    call->number = ++call->world->last_call;
    call->request = *request;
    *request = (struct http_request){0};
    call->api->decode(call);
    if (call->operation[0] == '\0')
        call_name(call, call->api->name, "unknown", NULL);
    if (call->object_count == 0) {
        call_concerns(call, store_collection(&call->world->store, call->api->name), "");
        call->path = is_picked_by_path(call) ? call->request.path : NULL;
    }
    if (call->api->arrive != NULL && !call->from_scenario && call->request.turned_away == NULL)
        call->api->arrive(call);
}

struct outside_wait {
    bool is_open;
    void *handle; /* NULL if nothing was sent */
    call_continuation *next;
    struct outbound_answer answer;
};

static void close_question(struct call *call, struct outbound_answer answer)
{
    call->question->is_open = false;
    call->question->answer = answer;
    call->wake(call);
}

static void on_answer(void *context, struct outbound_answer *answer)
{
    struct call *call = context;
    close_question(call, *answer);
    answer->response = (struct http_response){0};
    world_run(call->world);
}

static bool open_question(struct call *call, bool is_possible, call_continuation *next)
{
    if (!is_possible || call->wake == NULL) {
        next(call, &(struct outbound_answer){OUTBOUND_NOT_SENT, "this call cannot wait for it"});
        return false;
    }
    assert(call->question == NULL);
    call->question = NEW(struct outside_wait);
    *call->question = (struct outside_wait){.is_open = true, .next = next};
    return true;
}

void call_ask(struct call *call, const struct outbound_request *request, call_continuation *next)
{
    struct outbound *outbound = call->world->endpoint.outbound;
    if (open_question(call, outbound != NULL, next))
        call->question->handle = outbound->send(outbound, request, on_answer, call);
}

void call_wait(struct call *call, call_continuation *next)
{
    open_question(call, true, next);
}

void call_resume(struct call *call)
{
    if (call->question->is_open)
        close_question(call, (struct outbound_answer){0});
}

void call_stop_asking(struct call *call)
{
    struct outbound *outbound = call->world->endpoint.outbound;
    if (call->question != NULL && call->question->is_open) {
        if (call->question->handle != NULL)
            outbound->cancel(outbound, call->question->handle);
        close_question(call, (struct outbound_answer){OUTBOUND_NOT_SENT, "the run has ended"});
    }
    call->wake = NULL;
}

static void continue_handler(struct call *call)
{
    struct outside_wait *question = call->question;
    call->question = NULL;
    question->next(call, &question->answer);
    http_response_free(&question->answer.response);
    free(question);
}

void call_handle(struct call *call)
{
    if (call->question != NULL) {
        continue_handler(call);
        return;
    }
    if (call->response.status != 0)
        return;
    call->view = call_view_as(call, call->operation);
    call->view.cached = call->cached;
    call->api->handle(call);
    if (call->budget.exceeded)
        call_refuse(call, API_ERROR_UNAVAILABLE, MEMORY_REFUSAL);
}

void call_free(struct call *call)
{
    assert(call->question == NULL);
    if (call->api->release != NULL)
        call->api->release(call);
    for (size_t i = 0; i < call->object_count; i++)
        free(call->objects[i].key);
    free(call->objects);
    free(call->detail);
    free(call->caller);
    json_decref(call->params);
    json_decref(call->noted);
    http_request_free(&call->request);
    http_response_free(&call->response);
}
