#include "informer.h"

#include <stdlib.h>
#include <string.h>

#include "object.h"

enum { RELIST_DELAY_MS = 100 };

static void store(struct informer *informer, json_t *object, bool deleted)
{
    char *key = object_key(object);
    if (deleted)
        json_object_del(informer->cache, key);
    else
        json_object_set(informer->cache, key, object);
    queue_add(informer->queue, key, 0);
    free(key);
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context)
{
    struct informer *informer = context;
    char *longer = format("%s%.*s", informer->received, (int)(size * count), bytes);
    free(informer->received);
    informer->received = longer;
    return size * count;
}

static void open_watch(struct informer *informer, const char *version)
{
    const struct kube *kube = informer->kube;
    char *url = format("%s%s?watch=true&resourceVersion=%s", kube->server, informer->path, version);
    char *authorization = format("Authorization: Bearer %s", kube->token);
    struct request request = {.method = "GET",
                              .url = url,
                              .headers = (const char *const[]){authorization, NULL},
                              .ca_file = kube->ca_file};
    informer->received = strdup("");
    informer->watch = request_prepare(&request, &informer->headers);
    curl_easy_setopt(informer->watch, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(informer->watch, CURLOPT_WRITEDATA, informer);
    curl_multi_add_handle(informer->multi, informer->watch);
    free(authorization);
    free(url);
}

static void close_watch(struct informer *informer)
{
    curl_multi_remove_handle(informer->multi, informer->watch);
    curl_easy_cleanup(informer->watch);
    curl_slist_free_all(informer->headers);
    free(informer->received);
}

static void list_and_watch(struct informer *informer)
{
    json_t *list = kube_expect_success(kube_send(informer->kube, "GET", informer->path, NULL));
    json_object_clear(informer->cache);
    size_t index;
    json_t *object;
    json_array_foreach (object_get(list, "items"), index, object)
        store(informer, object, false);
    open_watch(informer, object_text(list, "metadata.resourceVersion"));
    json_decref(list);
}

void informer_start(struct informer *informer, const struct kube *kube, const char *path,
                    struct queue *queue)
{
    *informer = (struct informer){.cache = json_object(),
                                  .kube = kube,
                                  .path = path,
                                  .queue = queue,
                                  .multi = curl_multi_init()};
    list_and_watch(informer);
}

void informer_receive(struct informer *informer, int timeout_ms)
{
    if (strchr(informer->received, '\n') != NULL)
        timeout_ms = 0;
    int readable, running;
    do {
        curl_multi_poll(informer->multi, NULL, 0, timeout_ms, &readable);
        curl_multi_perform(informer->multi, &running);
        timeout_ms = 0;
    } while (running && readable);
    if (!running) {
        close_watch(informer);
        sleep_ms(RELIST_DELAY_MS);
        list_and_watch(informer);
    }
}

bool informer_apply_next(struct informer *informer)
{
    char *end = strchr(informer->received, '\n');
    if (end == NULL)
        return false;
    json_t *event = json_loadb(informer->received, end - informer->received, 0, NULL);
    memmove(informer->received, end + 1, strlen(end + 1) + 1);
    /* An error needs no handling here, since it is the last thing that a watch sends. */
    bool deleted = object_text_is(event, "type", "DELETED");
    if (deleted || object_text_is(event, "type", "ADDED") ||
        object_text_is(event, "type", "MODIFIED"))
        store(informer, object_get(event, "object"), deleted);
    json_decref(event);
    return true;
}

void informer_stop(struct informer *informer)
{
    close_watch(informer);
    curl_multi_cleanup(informer->multi);
    json_decref(informer->cache);
}
