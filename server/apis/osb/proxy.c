#include "apis/osb/proxy.h"

#include "apis/osb/conformance/client_model.h"
#include "apis/osb/conformance/conformance.h"
#include "apis/osb/mirror.h"
#include "apis/osb/osb.h"
#include "apis/osb/platform/platform.h"
#include "base/hash.h"

enum { TIMEOUT_MS = 60000 }; /* what the specification calls typical of a platform */

struct forwarded_call {
    struct osb_request request; /* first, for osb_request_of */
    struct judged_request judged;
    bool is_judged, hangs_up;
    uint64_t answer_hash; /* of the broker's own, which a rule may replace */
};

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    if (settings != NULL)
        problem_at(problem, settings,
                   "these settings cannot work with --upstream: they are the built-in broker's");
    struct osb_proxy *proxy = xrealloc(osb_api.start(world, NULL, problem), sizeof(*proxy));
    *proxy = (struct osb_proxy){proxy->broker, .timeout_ms = TIMEOUT_MS,
                                .creations = store_collection(&world->store, "osb.creations")};
    osb_catalog_adopt(&proxy->broker.catalog, NULL);
    proxy->broker.settings.authenticates = false;
    proxy->broker.conformance->catalog_forged = true;
    return proxy;
}

static void stop(void *state)
{
    judge_free(&((struct osb_proxy *)state)->judge);
    osb_api.stop(state);
}

/* All else is for the broker to refuse. */
static void decode(struct call *call)
{
    osb_read_request(call);
    if (call->request.oversized)
        osb_refuse(call, OSB_PAYLOAD_TOO_LARGE, NULL);
}

static void fail(struct call *call, const struct outbound_answer *answer)
{
    const struct forwarded_call *forwarded = call->detail;
    call->lost |= forwarded->hangs_up;
    if (answer->failure != OUTBOUND_NOT_SENT &&
        !(forwarded->hangs_up && answer->failure == OUTBOUND_CLOSED))
        world_fail(call->world, "the broker at %s did not answer %s: %s",
                   call->api->upstream->origin, call->operation, answer->reason);
    osb_refuse(call, answer->failure == OUTBOUND_TIMED_OUT ? OSB_GATEWAY_TIMEOUT : OSB_BAD_GATEWAY,
               NULL);
}

static void learn(struct call *call, json_t *body)
{
    struct osb_broker *broker = call->state;
    const struct broker_exchange *exchange =
        &((struct forwarded_call *)call->detail)->judged.exchange;
    if (exchange->route->target != TARGET_CATALOG) {
        osb_mirror_answer(call, exchange);
    } else if (exchange->status == 200 && exchange->flaw == NULL) {
        osb_catalog_adopt(&broker->catalog, json_object_get(body, "services"));
        broker->conformance->catalog_forged = false;
    }
    if (exchange->poll != POLL_UNCLEAR && exchange->poll != POLL_GONE)
        call->noted = value_copy_members(json_object(), body, WORDS("state"));
}

static void on_answer(struct call *call, struct outbound_answer *answer)
{
    struct forwarded_call *forwarded = call->detail;
    struct broker_judge *judge = &((struct osb_proxy *)call->state)->judge;
    if (answer->failure != OUTBOUND_ANSWERED) {
        if (forwarded->is_judged)
            judge_answer(judge, &forwarded->judged, NULL, NULL);
        fail(call, answer);
        return;
    }
    call->response = answer->response;
    answer->response = (struct http_response){0};
    forwarded->answer_hash = hash_text(0, buffer_text(&call->response.body));
    json_t *body = osb_parse_body(&call->response.body);
    call->error = osb_error_code_of(call->response.status, value_text(body, "error"));
    if (forwarded->is_judged) {
        judge_answer(judge, &forwarded->judged, &call->response, body);
        learn(call, body);
    }
    json_decref(body);
}

static void forward(struct call *call)
{
    struct osb_proxy *proxy = call->state;
    struct forwarded_call *forwarded = call->detail;
    const struct osb_request *request = &forwarded->request;
    if (osb_is_followed(call) && call->effect == EFFECT_READ && osb_mirror_hides(call)) {
        bool is_old_poll =
            request->route->action == ACTION_POLL && request->version < SINCE_POLL_404;
        osb_refuse(call, is_old_poll ? OSB_GONE : OSB_NOT_FOUND, NULL);
        return;
    }
    forwarded->is_judged = request->route != NULL && request->flaw == NULL;
    if (forwarded->is_judged)
        judge_request(&proxy->judge, call, &forwarded->judged);
    forwarded->hangs_up = proxy->hangs_up;
    proxy->hangs_up = false;

    struct http_request sent = call->request;
    sent.path = xasprintf("%s%s", call->api->upstream->path, call->request.path);
    call_ask(call,
             &(struct outbound_request){.origin = call->api->upstream->origin,
                                        .request = &sent,
                                        .timeout_ms = proxy->timeout_ms,
                                        .hangs_up = forwarded->hangs_up},
             on_answer);
    free(sent.path);
}

static void observe(const struct call *call)
{
    const struct forwarded_call *forwarded = call->detail;
    const struct osb_route *route = forwarded->request.route;
    if (route == NULL || route->target != TARGET_CATALOG)
        osb_observe(call);
    else if (call->response.status == 200 &&
             forwarded->answer_hash != hash_text(0, buffer_text(&call->response.body)))
        osb_conformance_of(call)->catalog_forged = true;
}

static void audit(void *state, json_t *findings)
{
    const struct osb_proxy *proxy = state;
    broker_findings_publish(&proxy->judge.findings, findings);
    if (!proxy->plays_platform)
        osb_audit(state, findings);
}

static void list_findings(json_t *ids)
{
    osb_list_findings(ids);
    broker_list_findings(ids);
}

/* The client keeps the credentials that it has for the real broker. */
static void describe(void *state, json_t *variables, UNUSED json_t *files)
{
    const struct osb_broker *broker = state;
    json_object_set_new(variables, "OSB_URL", json_string(broker->world->endpoint.url));
}

static void adapt(struct api *api)
{
    static const char *const no_variables[] = {NULL};
    api->detail_size = sizeof(struct forwarded_call);
    api->start = start;
    api->stop = stop;
    api->decode = decode;
    api->handle = forward;
    api->observe = observe;
    api->audit = audit;
    api->list_findings = list_findings;
    api->describe = describe;
    api->sealed_variables = no_variables;
    api->compose = NULL;
}

const struct api_proxy osb_proxy = {adapt, .checker = &osb_checker, .takes_path = true};
