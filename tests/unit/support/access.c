#include "support/access.h"

struct answer *send_as(struct harness *harness, const char *token, const char *method,
                       const char *target, const char *yaml)
{
    struct http_request request = {.method = method, .tls = true};
    http_set_target(&request, target);
    if (token != NULL)
        http_add_request_header(&request, "Authorization", test_text("Bearer %s", token));
    if (yaml != NULL) {
        http_add_request_header(&request, "Content-Type", "application/json");
        buffer_add_json(&request.body, test_json(yaml));
    }
    return harness_submit(harness, &request);
}

int list_secrets(struct harness *harness, const char *token)
{
    return send_as(harness, token, "GET", K8S_CORE "/secrets", NULL)->status;
}

void add_reader(struct harness *harness)
{
    k8s_must(harness, "POST " RBAC_DEFAULT "/roles",
             "{metadata: {name: reader},"
             " rules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]}");
}

void bind_reader(struct harness *harness, const char *name, const char *subjects)
{
    k8s_must(harness, test_text("PUT " RBAC_DEFAULT "/rolebindings/%s", name),
             test_text("{metadata: {name: %s}, roleRef: {kind: Role, name: reader}, subjects: %s}",
                       name, subjects));
}
