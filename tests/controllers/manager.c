#include "manager.h"

#include <stdlib.h>
#include <string.h>

#include "common/client.h"

enum { RETRY_MS = 1000, IDLE_MS = 3600 * 1000 };

struct informer {
    const char *path;
    json_t *cache;
    CURL *watch;
    struct curl_slist *headers;
    char *received;
    bool changed;
};

static const char *metadata_text(json_t *object, const char *key)
{
    return json_string_value(json_object_get(json_object_get(object, "metadata"), key));
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context)
{
    struct informer *informer = context;
    char *text = format("%s%.*s", informer->received, (int)(size * count), bytes), *rest = text;
    while (strchr(rest, '\n') != NULL) {
        json_t *event = json_loads(strsep(&rest, "\n"), 0, NULL);
        json_t *object = json_object_get(event, "object");
        const char *type = json_string_value(json_object_get(event, "type"));
        if (type != NULL && strcmp(type, "DELETED") == 0)
            json_object_del(informer->cache, metadata_text(object, "name"));
        else
            json_object_set(informer->cache, metadata_text(object, "name"), object);
        informer->changed = true;
        json_decref(event);
    }
    free(informer->received);
    informer->received = strdup(rest);
    free(text);
    return size * count;
}

/* Returns once the watch is open, or false. */
static bool list_and_watch(struct informer *informer, const struct kube *kube, CURLM *multi)
{
    struct kube_reply list = kube_send(kube, "GET", informer->path, NULL);
    size_t index;
    json_t *object;
    json_object_clear(informer->cache);
    json_array_foreach (json_object_get(list.body, "items"), index, object)
        json_object_set(informer->cache, metadata_text(object, "name"), object);
    if (list.status == 200) {
        char *url = format("%s%s?watch=true&resourceVersion=%s", kube->server, informer->path,
                           metadata_text(list.body, "resourceVersion"));
        char *authorization = format("Authorization: Bearer %s", kube->token);
        informer->watch =
            request_prepare(&(struct request){"GET", url, NULL,
                                              (const char *[]){authorization, NULL}, kube->ca_file},
                            &informer->headers);
        informer->received = strdup("");
        curl_easy_setopt(informer->watch, CURLOPT_WRITEFUNCTION, on_bytes);
        curl_easy_setopt(informer->watch, CURLOPT_WRITEDATA, informer);
        curl_multi_add_handle(multi, informer->watch);
        free(authorization);
        free(url);
    }
    json_decref(list.body);
    long status = 0;
    while (informer->watch != NULL && status == 0 && !curl_multi_info_read(multi, &(int){0})) {
        curl_multi_poll(multi, NULL, 0, RETRY_MS, NULL);
        curl_multi_perform(multi, &(int){0});
        curl_easy_getinfo(informer->watch, CURLINFO_RESPONSE_CODE, &status);
    }
    return status == 200;
}

static void close_watch(struct informer *informer, CURLM *multi)
{
    curl_multi_remove_handle(multi, informer->watch);
    curl_easy_cleanup(informer->watch);
    curl_slist_free_all(informer->headers);
    free(informer->received);
    informer->watch = NULL;
    informer->headers = NULL;
    informer->received = NULL;
}

/* Until a watch ends. */
static void reconcile_on_changes(const struct manager *manager, struct informer *informers,
                                 CURLM *multi, reconcile_fn *reconcile)
{
    bool due = true;
    for (int running = 2; running == 2;) {
        if (due || informers[0].changed || informers[1].changed) {
            due = informers[0].changed = informers[1].changed = false;
            const char *name;
            json_t *widget;
            json_object_foreach (informers[0].cache, name, widget)
                due |= !reconcile(manager, name, widget);
        }
        curl_multi_poll(multi, NULL, 0, due ? RETRY_MS : IDLE_MS, NULL);
        curl_multi_perform(multi, &running);
    }
}

int manager_run(char **arguments, reconcile_fn *reconcile)
{
    struct informer informers[] = {{WIDGETS, json_object()}, {CONFIG_MAPS, json_object()}};
    const struct manager manager = {kube_connect(),
                                    arguments[1] != NULL && strcmp(arguments[1], "fixed") == 0,
                                    informers[1].cache};
    for (CURLM *multi = curl_multi_init();; sleep_ms(RETRY_MS)) {
        if (list_and_watch(&informers[0], &manager.kube, multi) &&
            list_and_watch(&informers[1], &manager.kube, multi))
            reconcile_on_changes(&manager, informers, multi, reconcile);
        close_watch(&informers[0], multi);
        close_watch(&informers[1], multi);
    }
}

long manager_send(const struct manager *manager, const char *method, const char *collection,
                  const char *name, json_t *body)
{
    char *path = name != NULL ? format("%s/%s", collection, name) : strdup(collection);
    struct kube_reply reply = kube_send(&manager->kube, method, path, body);
    json_decref(reply.body);
    free(path);
    return reply.status;
}

bool manager_ensure(const struct manager *manager, const char *collection, const char *name)
{
    long status = manager_send(manager, "POST", collection, NULL,
                               json_pack("{s{ss}}", "metadata", "name", name));
    return status == 201 || status == 409;
}
