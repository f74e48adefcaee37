#include "common/kube.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"

static json_t *kubeconfig;

static const char *required_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    if (text == NULL) {
        fprintf(stderr, "cannot find \"%s\" in %s\n", key, required_variable("KUBECONFIG"));
        exit(2);
    }
    return text;
}

/* A kubeconfig's lists look like "users": [{"name": NAME, "user": {...}}]. */
static const json_t *find_entry(const char *list, const char *member, const char *name)
{
    json_t *entry;
    size_t index;
    json_array_foreach (json_object_get(kubeconfig, list), index, entry)
        if (strcmp(required_text(entry, "name"), name) == 0)
            return json_object_get(entry, member);
    return NULL;
}

struct kube kube_connect(void)
{
    if (kubeconfig == NULL)
        kubeconfig = json_load_file(required_variable("KUBECONFIG"), 0, NULL);
    const json_t *context =
        find_entry("contexts", "context", required_text(kubeconfig, "current-context"));
    const json_t *cluster = find_entry("clusters", "cluster", required_text(context, "cluster"));
    const json_t *user = find_entry("users", "user", required_text(context, "user"));
    return (struct kube){.server = required_text(cluster, "server"),
                         .ca_file = required_text(cluster, "certificate-authority"),
                         .token = required_text(user, "token")};
}

struct kube_reply kube_send(const struct kube *kube, const char *method, const char *path,
                            json_t *body)
{
    char *url = format("%s%s", kube->server, path);
    char *authorization = format("Authorization: Bearer %s", kube->token);
    char *text = body != NULL ? json_dumps(body, JSON_COMPACT) : NULL;
    const char *type = strcmp(method, "PATCH") == 0 ? "Content-Type: application/merge-patch+json"
                                                    : "Content-Type: application/json";
    struct response response = request_send(&(struct request){
        .method = method,
        .url = url,
        .body = text,
        .headers = (const char *const[]){authorization, type, NULL},
        .ca_file = kube->ca_file,
    });
    struct kube_reply reply = {response.status, json_loads(response.body, 0, NULL)};
    if (reply.body == NULL)
        reply.body = json_pack("{ss}", "message", response.body);
    free(response.body);
    free(text);
    free(authorization);
    free(url);
    json_decref(body);
    return reply;
}

json_t *kube_expect_success(struct kube_reply reply)
{
    if (reply.status / 100 == 2)
        return reply.body;
    const char *message = json_string_value(json_object_get(reply.body, "message"));
    fprintf(stderr, "Error %ld: %s\n", reply.status, message != NULL ? message : "no message");
    exit(1);
}
