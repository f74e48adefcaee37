#include "apis/osb/osb.h"

#include <inttypes.h>
#include <stdio.h>

#include "apis/osb/compose.h"
#include "apis/osb/conformance/conformance.h"
#include "apis/osb/handlers.h"
#include "apis/osb/proxy.h"
#include "apis/osb/resource.h"
#include "apis/osb/traits.h"
#include "base/hash.h"

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    struct osb_broker *broker = NEW(struct osb_broker);
    struct store *store = &world->store;
    broker->world = world;
    broker->collections[TARGET_INSTANCE] = (struct osb_collections){
        store_collection(store, "osb.instances"), store_collection(store, "osb.deleted_instances")};
    broker->collections[TARGET_BINDING] = (struct osb_collections){
        store_collection(store, "osb.bindings"), store_collection(store, "osb.deleted_bindings")};
    broker->running = json_object();
    broker->conformance = osb_conformance_new();
    osb_settings_read(&broker->settings, settings, problem);
    osb_catalog_read(&broker->catalog, node_get(settings, "catalog"), problem);
    return broker;
}

static void stop(void *state)
{
    struct osb_broker *broker = state;
    osb_conformance_free(broker->conformance);
    osb_catalog_free(&broker->catalog);
    osb_settings_free(&broker->settings);
    json_decref(broker->running);
    free(broker);
}

static bool claims(const struct http_request *request)
{
    return text_after(request->path, "/v2/") != NULL;
}

static void handle(struct call *call)
{
    osb_request_of(call)->route->handle(call);
    osb_finish_response(call);
    if (call->from_scenario)
        osb_observe_scenario_call(call);
}

static void release(struct call *call)
{
    free(osb_request_of(call)->flaw);
}

void osb_serve_catalog(struct call *call)
{
    struct osb_broker *broker = call->state;
    int version = osb_request_of(call)->version;
    const struct buffer *text = osb_catalog_text(&broker->catalog, version);
    if (version < SINCE_ETAG) {
        osb_reply_text(call, text);
        return;
    }
    char tag[sizeof("\"0123456789abcdef\"")];
    snprintf(tag, sizeof(tag), "\"%016" PRIx64 "\"", hash_bytes(0, text->data, text->length));
    const char *held = http_header(&call->request, "If-None-Match");
    if (held != NULL && (text_is(held, "*") || strstr(held, tag) != NULL))
        call->response.status = 304;
    else
        osb_reply_text(call, text);
    http_add_header(&call->response, "ETag", tag);
}

static void list_operations(UNUSED void *state, json_t *names)
{
    for (const struct osb_route *route = osb_routes; route->operation != NULL; route++)
        json_array_append_new(names, json_sprintf("osb.%s", route->operation));
}

static void list_kinds(void *state, json_t *kinds)
{
    const struct osb_broker *broker = state;
    for (size_t i = 0; i < COUNT(broker->collections); i++)
        json_array_append_new(kinds, json_string(broker->collections[i].live->kind));
}

static void describe(void *state, json_t *variables, UNUSED json_t *files)
{
    const struct osb_broker *broker = state;
    json_object_set_new(variables, "OSB_URL", json_string(broker->world->endpoint.url));
    json_object_set_new(variables, "OSB_USERNAME", json_string(broker->settings.username));
    json_object_set_new(variables, "OSB_PASSWORD", json_string(broker->settings.password));
    if (broker->settings.token != NULL)
        json_object_set_new(variables, "OSB_TOKEN", json_string(broker->settings.token));
}

static const char *const sealed_variables[] = {"OSB_TOKEN", NULL};

const struct api osb_api = {
    .name = "osb",
    .traits = &osb_traits,
    .proxy = &osb_proxy,
    .detail_size = sizeof(struct osb_request),
    .start = start,
    .stop = stop,
    .claims = claims,
    .decode = osb_decode,
    .handle = handle,
    .refuse = osb_refuse_by_code,
    .arrive = osb_arrive,
    .observe = osb_observe,
    .release = release,
    .list_operations = list_operations,
    .list_errors = osb_list_errors,
    .list_kinds = list_kinds,
    .list_findings = osb_list_findings,
    .compose = osb_compose,
    .describe = describe,
    .sealed_variables = sealed_variables,
    .audit = osb_audit,
};
