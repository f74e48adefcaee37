/* What points Kubernetes clients here, and away from real clusters. */
#include "apis/k8s/auth/users.h"
#include "base/value.h"

#define CLUSTER_NAME "raceway"

/* Of kubectl, Terraform's providers, in-cluster and Java clients, Ansible, and Helm. */
const char *const auth_sealed_variables[] = {
    "KUBECONFIG", "KUBECONFIG_*",      "KUBE_*", "KUBERNETES_*", "K8S_AUTH_*",
    "HELM_KUBE*", "HELM_DRIVER_SQL_*", NULL,
};

static json_t *path_in(const struct endpoint *endpoint, const char *name)
{
    char *path = xasprintf("%s/%s", endpoint->dir, name);
    json_t *text = value_from_bytes(path);
    free(path);
    return text;
}

/* It names ca.pem by path, so that it follows when a scenario changes the certificates. */
static json_t *new_kubeconfig(const struct cluster *cluster)
{
    const struct endpoint *endpoint = &cluster->world->endpoint;
    json_t *users = json_array(), *contexts = json_array(), *user;
    const char *token;
    json_object_foreach (cluster->auth->users, token, user) {
        const char *name = value_text(user, "username");
        json_array_append_new(users, json_pack("{sss{ss}}", "name", name, "user", "token", token));
        json_array_append_new(contexts, json_pack("{sss{ssss}}", "name", name, "context", "cluster",
                                                  CLUSTER_NAME, "user", name));
    }
    json_t *clusters =
        json_pack("[{sss{ssso}}]", "name", CLUSTER_NAME, "cluster", "server", endpoint->https_url,
                  "certificate-authority", path_in(endpoint, "ca.pem"));
    return json_pack("{sssssssososo}", "apiVersion", "v1", "kind", "Config", "current-context",
                     ADMIN_NAME, "clusters", clusters, "users", users, "contexts", contexts);
}

void auth_describe(const struct cluster *cluster, json_t *variables, json_t *files)
{
    const struct endpoint *endpoint = &cluster->world->endpoint;
    json_object_set_new(variables, "KUBECONFIG", path_in(endpoint, "kubeconfig"));
    json_object_set_new(variables, "KUBE_CONFIG_PATH", path_in(endpoint, "kubeconfig"));
    /* kubectl would otherwise keep discovery by port, for hours, in the user's home. */
    json_object_set_new(variables, "KUBECACHEDIR", path_in(endpoint, "kube-cache"));

    /* JSON is YAML, and a script can read it without a YAML parser. */
    json_t *kubeconfig = new_kubeconfig(cluster);
    char *text = allocated(json_dumps(kubeconfig, JSON_INDENT(2)));
    json_object_set_new(files, "kubeconfig", json_pack("s+", text, "\n"));
    free(text);
    json_decref(kubeconfig);
}
