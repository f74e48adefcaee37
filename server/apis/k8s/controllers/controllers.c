#include "apis/k8s/controllers/controllers.h"

void controllers_notice(struct cluster *cluster, const struct resource *resource, json_t *before,
                        json_t *after)
{
    if (!cluster->runs_controllers)
        return;
    collector_notice(cluster, resource, before, after);
    namespaces_notice(cluster, resource, before, after);
    readiness_notice(cluster, resource, before, after);
}
