#include "apis/k8s/controllers/controllers.h"

#include "apis/k8s/admission/admission.h"
#include "apis/k8s/controllers/api_services.h"
#include "apis/k8s/controllers/collector.h"
#include "apis/k8s/controllers/namespaces.h"
#include "apis/k8s/controllers/pods.h"
#include "apis/k8s/controllers/readiness.h"
#include "apis/k8s/controllers/signer.h"

void controllers_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after)
{
    if (cluster->controller_is_writing)
        admission_note_change(cluster, resource, before, after);
    /* This one is part of a real API server, and not of its controller manager. */
    api_services_notice(cluster, resource, before, after);
    if (!cluster->runs_controllers)
        return;
    collector_notice(cluster, resource, before, after);
    namespaces_notice(cluster, resource, before, after);
    readiness_notice(cluster, resource, before, after);
    signer_notice(cluster, resource, before, after);
    if (cluster->runs_workload_controllers)
        pods_notice(cluster, resource, before, after);
}
