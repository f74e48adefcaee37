#include "release.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/client.h"
#include "common/kube.h"

#define RBAC "/apis/rbac.authorization.k8s.io/v1"
#define OPERATOR "demo-operator"
#define RELEASE_NAMESPACE "kube-system"

const char *const release_watched_namespaces[] = {RELEASE_NAMESPACE, "default", "kube-system",
                                                  NULL};

static void create(const char *path, const char *name, json_t *object)
{
    struct kube kube = kube_connect();
    json_object_set_new(object, "metadata", json_pack("{ss}", "name", name));
    json_decref(kube_expect_success(kube_send(&kube, "POST", path, object)));
}

void release_create_operator(void)
{
    create("/api/v1/namespaces/" RELEASE_NAMESPACE "/serviceaccounts", OPERATOR, json_object());
    create(RBAC "/clusterroles", OPERATOR,
           json_pack("{s[{s[s]s[s]s[sss]}]}", "rules", "apiGroups", "", "resources", "secrets",
                     "verbs", "get", "list", "watch"));
}

void release_create_binding(const char *namespace)
{
    char *path = format(RBAC "/namespaces/%s/rolebindings", namespace);
    char *name = format(OPERATOR "-%s", namespace);
    create(path, name,
           json_pack("{s{ssss}s[{ssssss}]}", "roleRef", "kind", "ClusterRole", "name", OPERATOR,
                     "subjects", "kind", "ServiceAccount", "name", OPERATOR, "namespace",
                     RELEASE_NAMESPACE));
    printf("Created RoleBinding %s.\n", name);
    free(name);
    free(path);
}
