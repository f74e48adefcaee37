#include "apis/k8s/auth/kubeconfig.h"

#include "apis/k8s/auth/users.h"
#include "base/text.h"
#include "base/value.h"
#include "core/api.h"

#define CLUSTER_NAME "raceway"
#define ADMIN_FILE "kubeconfig"
#define CONTROLLER_FILE "controller.kubeconfig"

/* Of kubectl, Terraform's providers, in-cluster and Java clients, Ansible, and Helm. */
const char *const kubeconfig_sealed_variables[] = {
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
static json_t *new_kubeconfig(const struct cluster *cluster, const char *context)
{
    const struct endpoint *endpoint = &cluster->world->endpoint;
    json_t *users = json_array(), *contexts = json_array(), *user;
    const char *token;
    json_object_foreach (cluster->auth->users, token, user) {
        const char *name = value_text(user, "username");
        if (text_is(token, CONTROLLER_TOKEN) && !text_is(name, context))
            continue;
        json_array_append_new(users, json_pack("{sss{ss}}", "name", name, "user", "token", token));
        json_array_append_new(contexts, json_pack("{sss{ssss}}", "name", name, "context", "cluster",
                                                  CLUSTER_NAME, "user", name));
    }
    json_t *clusters =
        json_pack("[{sss{ssso}}]", "name", CLUSTER_NAME, "cluster", "server", endpoint->https_url,
                  "certificate-authority", path_in(endpoint, "ca.pem"));
    return json_pack("{sssssssososo}", "apiVersion", "v1", "kind", "Config", "current-context",
                     context, "clusters", clusters, "users", users, "contexts", contexts);
}

/* JSON is YAML, and a script can read it without a YAML parser. */
static void add_file(json_t *files, const char *name, json_t *kubeconfig)
{
    char *text = allocated(json_dumps(kubeconfig, JSON_INDENT(2)));
    json_object_set_new(files, name, json_pack("s+", text, "\n"));
    free(text);
    json_decref(kubeconfig);
}

static void point_at(const struct cluster *cluster, const char *name, json_t *variables)
{
    json_object_set_new(variables, "KUBECONFIG", path_in(&cluster->world->endpoint, name));
    json_object_set_new(variables, "KUBE_CONFIG_PATH", path_in(&cluster->world->endpoint, name));
}

void kubeconfig_describe(void *state, json_t *variables, json_t *files)
{
    const struct cluster *cluster = state;
    point_at(cluster, ADMIN_FILE, variables);
    /* kubectl would otherwise keep discovery by port, for hours, in the user's home. */
    json_object_set_new(variables, "KUBECACHEDIR",
                        path_in(&cluster->world->endpoint, "kube-cache"));
    /* An envtest suite then uses the kubeconfig, and starts no server of its own. */
    json_object_set_new(variables, "USE_EXISTING_CLUSTER", json_string("true"));

    add_file(files, ADMIN_FILE, new_kubeconfig(cluster, ADMIN_NAME));
    add_file(files, CONTROLLER_FILE, new_kubeconfig(cluster, CALLER_CONTROLLER));
}

void kubeconfig_describe_controller(void *state, json_t *variables)
{
    point_at(state, CONTROLLER_FILE, variables);
}
