#include "apis/k8s/k8s.h"

#include "apis/k8s/admission/webhook.h"
#include "apis/k8s/auth/auth.h"
#include "apis/k8s/auth/kubeconfig.h"
#include "apis/k8s/controllers/controllers.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/decode.h"
#include "apis/k8s/kinds/definitions.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/manifests.h"
#include "apis/k8s/operations.h"
#include "apis/k8s/paths.h"
#include "apis/k8s/rbac/aggregation.h"
#include "apis/k8s/rbac/defaults.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/traits.h"
#include "apis/k8s/verbs/scheduling.h"
#include "apis/k8s/verbs/verbs.h"
#include "apis/k8s/verbs/watch.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"
#include "core/ids.h"
#include "core/notes.h"

enum { HOUR_MS = 60 * 60 * 1000 };

static void *start(struct world *world, const struct node *settings, struct problem *problem)
{
    read_keys(settings,
              WORDS("users", "resources", "controllers", "workload_controllers", "event_ttl",
                    "legacy_metadata", "client_ca", "service_cidr", "notes_as_warnings"),
              problem);
    struct cluster *cluster = NEW(struct cluster);
    cluster->world = world;
    cluster->generated_names = json_object();
    cluster->allocations = json_object();
    cluster->last_created = json_object();
    cluster->runs_controllers = read_bool(node_get(settings, "controllers"), true, problem);
    cluster->runs_workload_controllers =
        read_bool(node_get(settings, "workload_controllers"), true, problem);
    cluster->on_change = controllers_notice;
    if (read_bool(node_get(settings, "notes_as_warnings"), false, problem))
        cluster->warned_notes = json_object();
    cluster->has_legacy_metadata = read_bool(node_get(settings, "legacy_metadata"), false, problem);
    cluster->event_ttl_ms = read_duration(node_get(settings, "event_ttl"), HOUR_MS, problem);

    kinds_add(cluster);
    cluster_add(cluster, &binding_kind);
    for (const struct kind *const *kind = auth_kinds; *kind != NULL; kind++)
        cluster_add(cluster, *kind);
    definitions_read(cluster, node_get(settings, "resources"), problem);
    namespaces_add_first(cluster);
    kubernetes_service_add(cluster, node_get(settings, "service_cidr"), problem);
    rbac_start(cluster);
    rbac_store_defaults(cluster);
    cluster->auth = auth_start(settings, problem);
    return cluster;
}

static void stop(void *state)
{
    struct cluster *cluster = state;
    auth_stop(cluster->auth);
    rbac_stop(cluster->rbac);
    tasks_free(cluster);
    events_free_expiries(cluster);
    definitions_free(cluster);
    cluster_free(cluster);
}

/* Nobody sees the output of a server that envtest has started, but Go clients log warnings. */
static void warn_of_notes(struct call *call)
{
    json_t *notes = json_array();
    world_list_notes(call->world, notes);
    ITEM_EACH (note, notes) {
        char *text = xasprintf("raceway: %s", value_text(note, "message"));
        if (value_count(cluster_of(call)->warned_notes, text, 1) == 1)
            reply_warn(call, text);
        free(text);
    }
    json_decref(notes);
}

static void handle_resource(struct call *call)
{
    verbs_handle(call);
    if (cluster_of(call)->warned_notes != NULL && !call->from_scenario &&
        call->effect != EFFECT_READ && call->error == NULL)
        warn_of_notes(call);
}

static void handle(struct call *call)
{
    if (status_send(call, auth_authorize(call)))
        return;
    if (request_of(call)->is_resource)
        webhooks_run(call, handle_resource);
    else
        paths_handle(call);
}

static void refuse(struct call *call, const char *code, const char *message)
{
    const struct request *request = request_of(call);
    const char *address = call->objects[0].name, *slash = strchr(address, '/');
    struct subject subject = {request->group, request->plural, request->name};
    if (text_is(request->verb, "create") && !request->names_object)
        subject.name = slash != NULL ? slash + 1 : address;
    json_t *status = status_for_reason(text_is(code, API_ERROR_DUPLICATE) ? "AlreadyExists" : code,
                                       subject, message);
    if (text_is(request->verb, "watch") && text_is(code, "Expired"))
        watch_refuse(call, status);
    else
        status_send(call, status);
}

static void release(struct call *call)
{
    watch_free(request_of(call)->watch);
    webhook_calls_free(request_of(call)->webhook_calls);
    request_free(request_of(call));
}

static void list_kinds(void *state, json_t *kinds)
{
    const struct cluster *cluster = state;
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->kind->answer == NULL)
            json_array_append_new(kinds, json_string(resource->collection->kind));
}

static bool owns_id(const char *id)
{
    return strstr(id, ID_UUID_MARK) != NULL;
}

const struct api k8s_api = {
    .name = "k8s",
    .traits = &k8s_traits,
    .detail_size = sizeof(struct request),
    .start = start,
    .stop = stop,
    .decode = request_decode,
    .handle = handle,
    .refuse = refuse,
    .arrive = aggregation_catch_up,
    .release = release,
    .list_operations = operations_list,
    .list_errors = status_list_reasons,
    .list_kinds = list_kinds,
    .additions = definitions_added,
    .compose = operations_compose,
    .manifests = &k8s_manifests,
    .describe = kubeconfig_describe,
    .describe_controller = kubeconfig_describe_controller,
    .sealed_variables = kubeconfig_sealed_variables,
    .owns_id = owns_id,
};
