/* Those that users and charts refer to; the control plane's own are left out. */
#include "apis/k8s/rbac/defaults.h"

#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/read.h"

#define READ "get list watch"
#define WRITE "create delete deletecollection patch update"
#define READ_WRITE "create delete deletecollection get list patch update watch"
#define AGGREGATE_TO(role) RBAC_GROUP "/aggregate-to-" role

/* Each member is a list of words. Without groups, the targets are non-resource URLs. */
struct default_rule {
    const char *verbs, *groups, *targets, *names;
};

struct default_role {
    const char *name;
    const char *namespace; /* NULL for a ClusterRole */
    const struct default_rule *rules;
    const char *label, *selected_label;
    const char *const *sources; /* what `selected_label` selects, in order */
    const char *const *groups;  /* to whom a ClusterRoleBinding of the same name gives it */
};

#define RULES(...) ((const struct default_rule[]){__VA_ARGS__, {0}})

static const struct default_rule view_rules[] = {
    {READ, "",
     "configmaps endpoints persistentvolumeclaims persistentvolumeclaims/status pods "
     "replicationcontrollers replicationcontrollers/scale serviceaccounts services "
     "services/status"},
    {READ, "",
     "bindings events limitranges namespaces/status pods/log pods/status "
     "replicationcontrollers/status resourcequotas resourcequotas/status"},
    {READ, "", "namespaces"},
    {READ, "discovery.k8s.io", "endpointslices"},
    {READ, "apps",
     "controllerrevisions daemonsets daemonsets/status deployments "
     "deployments/scale deployments/status replicasets replicasets/scale replicasets/status "
     "statefulsets statefulsets/scale statefulsets/status"},
    {READ, "autoscaling", "horizontalpodautoscalers horizontalpodautoscalers/status"},
    {READ, "batch", "cronjobs cronjobs/status jobs jobs/status"},
    {READ, "extensions",
     "daemonsets daemonsets/status deployments deployments/scale "
     "deployments/status ingresses ingresses/status networkpolicies replicasets "
     "replicasets/scale replicasets/status replicationcontrollers/scale"},
    {READ, "policy", "poddisruptionbudgets poddisruptionbudgets/status"},
    {READ, "networking.k8s.io", "ingresses ingresses/status networkpolicies"},
    {READ, "resource.k8s.io", "resourceclaims resourceclaims/status resourceclaimtemplates"},
    {0},
};

static const struct default_rule edit_rules[] = {
    {READ, "", "pods/attach pods/exec pods/portforward pods/proxy secrets services/proxy"},
    {"impersonate", "", "serviceaccounts"},
    {WRITE, "", "pods pods/attach pods/exec pods/portforward pods/proxy"},
    {"create", "", "pods/eviction"},
    {WRITE, "",
     "configmaps events persistentvolumeclaims replicationcontrollers "
     "replicationcontrollers/scale secrets serviceaccounts services services/proxy"},
    {"create", "", "serviceaccounts/token"},
    {WRITE, "apps",
     "daemonsets deployments deployments/rollback deployments/scale replicasets "
     "replicasets/scale statefulsets statefulsets/scale"},
    {WRITE, "autoscaling", "horizontalpodautoscalers"},
    {WRITE, "batch", "cronjobs jobs"},
    {WRITE, "extensions",
     "daemonsets deployments deployments/rollback deployments/scale "
     "ingresses networkpolicies replicasets replicasets/scale replicationcontrollers/scale"},
    {WRITE, "policy", "poddisruptionbudgets"},
    {WRITE, "networking.k8s.io", "ingresses networkpolicies"},
    {READ_WRITE, "coordination.k8s.io", "leases"},
    {WRITE, "resource.k8s.io", "resourceclaims resourceclaimtemplates"},
    {0},
};

/* Sources come before the roles that aggregate them. */
static const struct default_role default_roles[] = {
    {.name = "cluster-admin",
     .rules = RULES({"*", "*", "*"}, {"*", NULL, "*"}),
     .groups = WORDS(GROUP_MASTERS)},
    {.name = "system:aggregate-to-view", .rules = view_rules, .label = AGGREGATE_TO("view")},
    {.name = "system:aggregate-to-edit", .rules = edit_rules, .label = AGGREGATE_TO("edit")},
    {.name = "system:aggregate-to-admin",
     .rules = RULES({"create", "authorization.k8s.io", "localsubjectaccessreviews"},
                    {READ_WRITE, RBAC_GROUP, "rolebindings roles"}),
     .label = AGGREGATE_TO("admin")},
    {.name = "view",
     .label = AGGREGATE_TO("edit"),
     .selected_label = AGGREGATE_TO("view"),
     .sources = WORDS("system:aggregate-to-view")},
    {.name = "edit",
     .label = AGGREGATE_TO("admin"),
     .selected_label = AGGREGATE_TO("edit"),
     .sources = WORDS("system:aggregate-to-edit", "view")},
    {.name = "admin",
     .selected_label = AGGREGATE_TO("admin"),
     .sources = WORDS("edit", "system:aggregate-to-admin")},
    {.name = "system:discovery",
     .rules = RULES({"get", NULL,
                     "/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* "
                     "/readyz /version /version/"}),
     .groups = WORDS(GROUP_AUTHENTICATED)},
    {.name = "system:basic-user",
     .rules = RULES(
         {"create", "authorization.k8s.io", "selfsubjectaccessreviews selfsubjectrulesreviews"},
         {"create", "authentication.k8s.io", "selfsubjectreviews"}),
     .groups = WORDS(GROUP_AUTHENTICATED)},
    {.name = "system:public-info-viewer",
     .rules = RULES({"get", NULL, "/healthz /livez /readyz /version /version/"}),
     .groups = WORDS(GROUP_AUTHENTICATED, GROUP_UNAUTHENTICATED)},
    {.name = "system:auth-delegator",
     .rules = RULES({"create", "authentication.k8s.io", "tokenreviews"},
                    {"create", "authorization.k8s.io", "subjectaccessreviews"})},
    {.name = "system:monitoring",
     .rules = RULES({"get", NULL,
                     "/healthz /healthz/* /livez /livez/* /metrics /metrics/slis "
                     "/readyz /readyz/*"},
                    {"get", "", "nodes/metrics"}),
     .groups = WORDS("system:monitoring")},
    {.name = "system:service-account-issuer-discovery",
     .rules = RULES({"get", NULL,
                     "/.well-known/openid-configuration "
                     "/.well-known/openid-configuration/ /openid/v1/jwks "
                     "/openid/v1/jwks/"}),
     .groups = WORDS("system:serviceaccounts")},
    {.name = "extension-apiserver-authentication-reader",
     .namespace = "kube-system",
     .rules = RULES({READ, "", "configmaps", "extension-apiserver-authentication"})},
};

static void set_words(json_t *rule, const char *key, const char *words)
{
    if (words == NULL)
        return;
    json_t *list = json_array();
    do {
        size_t length = strcspn(words, " ");
        json_array_append_new(list, json_stringn_nocheck(words, length));
        words += length;
    } while (*words++ != '\0');
    json_object_set_new_nocheck(rule, key, list);
}

static json_t *rules_of(const struct rbac *rbac, const struct default_role *role)
{
    json_t *rules = json_array();
    for (const struct default_rule *row = role->rules; row != NULL && row->verbs != NULL; row++) {
        json_t *rule = json_object();
        set_words(rule, "verbs", row->verbs);
        set_words(rule, "apiGroups", row->groups);
        set_words(rule, row->groups != NULL ? "resources" : "nonResourceURLs", row->targets);
        set_words(rule, "resourceNames", row->names);
        json_array_append_new(rules, rule);
    }
    for (const char *const *source = role->sources; source != NULL && *source != NULL; source++) {
        const json_t *stored = resource_get(rbac->cluster_roles, NULL, "", *source);
        json_array_extend(rules, json_object_get(stored, "rules"));
    }
    return rules;
}

static json_t *new_object(const struct default_role *role)
{
    return json_pack("{s{ssss*s{ss}s{ss}}}", "metadata", "name", role->name, "namespace",
                     role->namespace, "labels", "kubernetes.io/bootstrapping", "rbac-defaults",
                     "annotations", "rbac.authorization.kubernetes.io/autoupdate", "true");
}

static void store_role(struct cluster *cluster, const struct default_role *role)
{
    const struct rbac *rbac = cluster->rbac;
    json_t *object = new_object(role);
    if (role->label != NULL)
        json_object_set_new(object_meta(object, "labels"), role->label, json_string("true"));
    json_object_set_new(object, "rules", rules_of(rbac, role));
    if (role->selected_label != NULL)
        json_object_set_new(object, "aggregationRule",
                            json_pack("{s[{s{ss}}]}", "clusterRoleSelectors", "matchLabels",
                                      role->selected_label, "true"));
    storage_put(cluster, role->namespace != NULL ? rbac->roles : rbac->cluster_roles, object);
}

static void store_binding(struct cluster *cluster, const struct default_role *role)
{
    json_t *object = new_object(role), *subjects = value_ensure(object, "subjects", json_array);
    for (const char *const *group = role->groups; *group != NULL; group++)
        json_array_append_new(subjects, json_pack("{ssssss}", "kind", "Group", "apiGroup",
                                                  RBAC_GROUP, "name", *group));
    json_object_set_new(
        object, "roleRef",
        json_pack("{ssssss}", "apiGroup", RBAC_GROUP, "kind", "ClusterRole", "name", role->name));
    storage_put(cluster, cluster->rbac->cluster_bindings, object);
}

void rbac_store_defaults(struct cluster *cluster)
{
    /* The aggregates are stored full, as the controller's own writes, which start no work. */
    cluster->rbac->unfilled = json_object();
    for (size_t i = 0; i < COUNT(default_roles); i++) {
        store_role(cluster, &default_roles[i]);
        if (default_roles[i].groups != NULL)
            store_binding(cluster, &default_roles[i]);
    }
    json_decref(cluster->rbac->unfilled);
    cluster->rbac->unfilled = NULL;
}
