#include "apis/k8s/controllers/api_services.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define REGISTRATION_GROUP "apiregistration.k8s.io"

static const struct resource *api_services_of(const struct cluster *cluster)
{
    return cluster_find(cluster, REGISTRATION_GROUP, "v1", "apiservices");
}

struct scan api_services_scan(const struct cluster *cluster)
{
    return view_scan(NULL, api_services_of(cluster)->collection, "");
}

bool api_service_lacks_backend(const struct cluster *cluster, json_t *api_service)
{
    json_t *spec = value_member(api_service, "spec");
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->served && text_is(resource->kind->group, value_text(spec, "group")) &&
            text_is(resource->kind->version, value_text(spec, "version")))
            return false;
    return json_is_object(value_member(spec, "service"));
}

static void check_availability(const struct task_run *run)
{
    json_t *service = value_at(run->object, "spec.service"), *edited = object_edit(run->object);
    const char *namespace = value_text_or(service, "namespace", "");
    const char *name = value_text_or(service, "name", "");
    struct condition available = {"Available", true, "Passed", "all checks passed"};
    char *message = NULL;
    if (!json_is_object(service)) {
        available = (struct condition){"Available", true, "Local",
                                       "Local APIServices are always available"};
    } else if (api_service_lacks_backend(run->cluster, run->object)) {
        bool exists = resource_get(cluster_find(run->cluster, "", "v1", "services"), NULL,
                                   namespace, name) != NULL;
        message = exists ? xasprintf("cannot find endpointslices for service/%s in \"%s\"", name,
                                     namespace)
                         : xasprintf("service/%s in \"%s\" is not present", name, namespace);
        available = (struct condition){"Available", false,
                                       exists ? "EndpointsNotFound" : "ServiceNotFound", message};
    }
    condition_set(edited, run->now, available);
    storage_put(run->cluster, run->resource, edited);
    free(message);
}

void api_services_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                         json_t *after)
{
    static const struct task availability = {"availability", check_availability};
    if (resource_is(resource, REGISTRATION_GROUP, "apiservices") && after != NULL &&
        !values_match(value_member(before, "spec"), value_member(after, "spec")))
        task_start(cluster, &availability, resource, after);
    if (!resource_is(resource, "", "services") || (before != NULL && after != NULL))
        return;
    const char *name = object_text(after != NULL ? after : before, "name");
    for (struct scan scan = api_services_scan(cluster); scan_next(&scan);)
        if (text_is(value_text_at(scan.record->value, "spec.service.name"), name))
            task_start(cluster, &availability, api_services_of(cluster), scan.record->value);
}
