#include "job.h"

#include <stdio.h>

#define CORE "/api/v1/namespaces/default"
#define RBAC "/apis/rbac.authorization.k8s.io/v1/namespaces/default"

static void create(const struct kube *admin, const char *path, json_t *object)
{
    json_object_set_new(object, "metadata", json_pack("{ss}", "name", "scanner"));
    json_decref(kube_expect_success(kube_send(admin, "POST", path, object)));
}

struct kube job_set_up_account(void)
{
    static char token[4096];
    struct kube admin = kube_connect(), account = admin;
    create(&admin, CORE "/serviceaccounts", json_object());
    create(&admin, RBAC "/roles",
           json_pack("{s[{s[s]s[s]s[s]}]}", "rules", "apiGroups", "", "resources", "configmaps",
                     "verbs", "list"));
    create(&admin, RBAC "/rolebindings",
           json_pack("{s{ssss}s[{ssss}]}", "roleRef", "kind", "Role", "name", "scanner", "subjects",
                     "kind", "ServiceAccount", "name", "scanner"));
    puts("Granted the role to ServiceAccount scanner.");

    json_t *issued = kube_expect_success(
        kube_send(&admin, "POST", CORE "/serviceaccounts/scanner/token", json_object()));
    snprintf(token, sizeof(token), "%s",
             json_string_value(json_object_get(json_object_get(issued, "status"), "token")));
    json_decref(issued);
    account.token = token;
    return account;
}

int job_run(const struct kube *account)
{
    json_t *list = kube_expect_success(kube_send(account, "GET", CORE "/configmaps", NULL));
    printf("Scanned the ConfigMaps: %zu found.\n", json_array_size(json_object_get(list, "items")));
    json_decref(list);
    return 0;
}
