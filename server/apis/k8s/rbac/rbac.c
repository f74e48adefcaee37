#include "apis/k8s/rbac/rbac.h"

static const struct resource *resource_of(const struct cluster *cluster, const struct kind *kind)
{
    return cluster_find(cluster, kind->group, kind->version, kind->plural);
}

void rbac_start(struct cluster *cluster)
{
    cluster->rbac = NEW(struct rbac);
    *cluster->rbac = (struct rbac){
        .roles = resource_of(cluster, &role_kind),
        .cluster_roles = resource_of(cluster, &cluster_role_kind),
        .bindings = resource_of(cluster, &role_binding_kind),
        .cluster_bindings = resource_of(cluster, &cluster_role_binding_kind),
        .grants = store_collection(&cluster->world->store, "k8s.grants-by-subject"),
        .aggregates = json_object(),
        .due = json_object(),
    };
}

void rbac_stop(struct rbac *rbac)
{
    timer_stop(&rbac->refill);
    json_decref(rbac->aggregates);
    json_decref(rbac->due);
    free(rbac);
}
