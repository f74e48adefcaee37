#include "apis/k8s/admission/webhook.h"

#include <inttypes.h>

#include "apis/k8s/request.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/text.h"
#include "base/value.h"
#include "core/notes.h"

/* A webhook that changes the object each time it is asked must not keep a call going for ever. */
enum { MAX_QUESTIONS = 2000 };

struct webhook_calls {
    struct call *call;
    void (*resume)(struct call *call);
    json_t *results; /* by key */
    size_t asked;
    void *stream_handle; /* of a stream's question that is under way */

    /* The prepared question; `keys` is NULL if there is none. */
    json_t *keys;
    struct review review;
    char *name, *origin;
    struct http_request http;
    struct buffer ca_pem;
    int64_t timeout_ms;
};

/* The length of a URL's scheme, host and port. */
static size_t origin_length(const char *url)
{
    const char *authority = text_after(url, "https://");
    return authority != NULL ? (size_t)(authority - url) + strcspn(authority, "/") : 0;
}

static bool is_on_loopback(const char *url)
{
    char *origin = xstrndup(url, origin_length(url));
    const char *authority = text_after(origin, "https://");
    struct host host;
    bool is_local = authority && host_parse(authority, &host) && host_is_loopback(host.name);
    free(origin);
    return is_local;
}

static const char *noun_of(enum review_type type)
{
    return type == REVIEW_MUTATING     ? "mutating webhook"
           : type == REVIEW_VALIDATING ? "validating webhook"
                                       : "conversion webhook of";
}

static void note_not_called(struct world *world, enum review_type type, const char *name,
                            const char *reason)
{
    world_note(world, NOTE_NOT_ENFORCED, "the %s %s was not called: %s", noun_of(type), name,
               reason);
}

bool webhook_is_callable(struct world *world, const struct call *call,
                         const struct webhook *webhook)
{
    const char *url = value_text(webhook->client_config, "url");
    const char *reason = url == NULL            ? "it is behind a Service, and nothing runs there"
                         : !is_on_loopback(url) ? "its URL is not on loopback"
                         : world->endpoint.outbound == NULL
                             ? "a server that is bound beyond loopback calls nothing"
                         : call == NULL        ? "Raceway's built-in controllers call no webhooks"
                         : call->from_scenario ? "--apply, given and interleave call no webhooks"
                                               : NULL;
    if (reason != NULL)
        note_not_called(world, webhook->type, webhook->name, reason);
    return reason == NULL;
}

json_t *webhook_result(const struct call *call, const char *key)
{
    const struct webhook_calls *calls = request_of(call)->webhook_calls;
    return calls != NULL ? value_member(calls->results, key) : NULL;
}

static void drop_question(struct webhook_calls *calls)
{
    json_decref(calls->keys);
    json_decref(calls->review.request);
    free(calls->name);
    free(calls->origin);
    http_request_free(&calls->http);
    buffer_free(&calls->ca_pem);
    *calls = (struct webhook_calls){calls->call, calls->resume, calls->results, calls->asked};
}

/* Go's client drops empty segments, and envtest relies on that: its URLs have two slashes. */
static void set_target(struct http_request *http, const char *path, int64_t timeout_seconds)
{
    struct buffer target = {0};
    while (*(path += strspn(path, "/")) != '\0') {
        int length = (int)strcspn(path, "/");
        buffer_printf(&target, "/%.*s", length, path);
        path += length;
    }
    buffer_printf(&target, "%s?timeout=%" PRId64 "s", target.length > 0 ? "" : "/",
                  timeout_seconds);
    http_set_target(http, target.data);
    buffer_free(&target);
}

static bool prefers_beta(json_t *versions)
{
    ITEM_EACH (version, versions)
        if (text_is(json_string_value(version), "v1") ||
            text_is(json_string_value(version), "v1beta1"))
            return !text_is(json_string_value(version), "v1");
    return false;
}

json_t *webhook_prepare(struct call *call, const struct webhook *webhook, json_t *request,
                        json_t *keys)
{
    struct webhook_calls *calls = request_of(call)->webhook_calls;
    if (calls == NULL) {
        calls = request_of(call)->webhook_calls = NEW(struct webhook_calls);
        *calls = (struct webhook_calls){call, .results = json_object()};
    }
    drop_question(calls);
    char uid[ID_UUID_SIZE];
    id_uuid(hash_number(hash_number(call->world->seed, call->number), calls->asked++), uid);
    json_object_set_new(request, "uid", json_string(uid));
    calls->keys = keys;
    calls->review = (struct review){webhook->type, prefers_beta(webhook->review_versions), request};
    calls->name = xstrdup(webhook->name);
    calls->timeout_ms = webhook->timeout_seconds * 1000;

    const char *url = value_text(webhook->client_config, "url");
    calls->origin = xstrndup(url, origin_length(url));
    base64_decode(&calls->ca_pem, value_text_or(webhook->client_config, "caBundle", ""));
    calls->http.method = "POST";
    set_target(&calls->http, url + origin_length(url), webhook->timeout_seconds);
    http_add_request_header(&calls->http, "User-Agent", "kube-apiserver-admission");
    http_add_request_header(&calls->http, "Accept", "application/json, */*");
    http_add_request_header(&calls->http, "Content-Type", "application/json");
    review_write(&calls->review, &calls->http.body);
    return status_new(504, "Timeout", "Timeout: webhooks were called %d times for this request",
                      MAX_QUESTIONS);
}

static struct outbound_request outbound_request_of(const struct webhook_calls *calls)
{
    return (struct outbound_request){calls->origin, &calls->http, calls->ca_pem.data,
                                     calls->timeout_ms,
                                     HTTP_MAX_BODY + 4 * calls->http.body.length};
}

static void describe_failure(const struct webhook_calls *calls,
                             const struct outbound_answer *answer, struct buffer *problem)
{
    buffer_printf(problem, "%sPost \"%s%s?%s\": %s",
                  calls->review.type != REVIEW_CONVERSION ? "failed to call webhook: " : "",
                  calls->origin, calls->http.path, calls->http.query,
                  answer->failure == OUTBOUND_TIMED_OUT ? "context deadline exceeded"
                                                        : answer->reason);
    if (answer->failure == OUTBOUND_NOT_SENT && !calls->call->lost)
        note_not_called(calls->call->world, calls->review.type, calls->name, answer->reason);
}

static void keep_results(struct webhook_calls *calls, const struct outbound_answer *answer)
{
    struct buffer problem = {0};
    json_t *results = NULL;
    if (answer->failure != OUTBOUND_ANSWERED)
        describe_failure(calls, answer, &problem);
    else
        results = review_read_answer(&calls->review, &answer->response, &problem);
    json_t *failure = json_pack("{so}", "failure", value_from_bytes(buffer_text(&problem)));
    ITEM_EACH (key, calls->keys)
        json_object_set(calls->results, json_string_value(key),
                        results != NULL ? json_array_get(results, key_index) : failure);
    json_decref(failure);
    json_decref(results);
    buffer_free(&problem);
    drop_question(calls);
}

static void on_answer(struct call *call, struct outbound_answer *answer)
{
    struct request *request = request_of(call);
    keep_results(request->webhook_calls, answer);
    /* The body is decoded again, which brings back its warnings. */
    request->body_kind = NULL;
    webhooks_run(call, request->webhook_calls->resume);
}

static void journal_name(struct call *call, const char *name)
{
    if (call->noted == NULL)
        call->noted = json_object();
    json_t *names = value_ensure(call->noted, "webhooks", json_array);
    if (!value_has_text(names, name))
        json_array_append_new(names, json_string(name));
}

void webhooks_run(struct call *call, void (*handle)(struct call *call))
{
    handle(call);
    struct webhook_calls *calls = request_of(call)->webhook_calls;
    if (calls == NULL || calls->keys == NULL || calls->asked > MAX_QUESTIONS)
        return;
    http_response_free(&call->response);
    call->error = NULL;
    calls->resume = handle;
    journal_name(call, calls->name);
    struct outbound_request request = outbound_request_of(calls);
    call_ask(call, &request, on_answer);
}

static void on_stream_answer(void *context, struct outbound_answer *answer)
{
    struct webhook_calls *calls = context;
    keep_results(calls, answer);
    calls->resume(calls->call);
    json_object_clear(calls->results);
    world_run(calls->call->world);
}

bool webhook_ask_for_stream(struct call *call, void (*done)(struct call *call))
{
    struct webhook_calls *calls = request_of(call)->webhook_calls;
    if (calls == NULL || calls->keys == NULL)
        return false;
    struct outbound *outbound = call->world->endpoint.outbound;
    struct outbound_request request = outbound_request_of(calls);
    calls->resume = done;
    calls->stream_handle = outbound->send(outbound, &request, on_stream_answer, calls);
    return true;
}

void webhook_calls_free(struct webhook_calls *calls)
{
    if (calls == NULL)
        return;
    struct outbound *outbound = calls->call->world->endpoint.outbound;
    if (calls->stream_handle != NULL)
        outbound->cancel(outbound, calls->stream_handle);
    drop_question(calls);
    json_decref(calls->results);
    free(calls);
}
