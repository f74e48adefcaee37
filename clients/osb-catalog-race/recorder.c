#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/client.h"
#include "object.h"

static json_t *timestamp(struct timespec time)
{
    char text[sizeof "2030-01-01T00:00:00Z"];
    struct tm parts;
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&time.tv_sec, &parts));
    return json_string(text);
}

/* Timestamps have whole seconds, and kubectl leaves Events of the same second in the order of their
 * names. So a name ends in the time in nanoseconds. */
static json_t *metadata_new(const json_t *object, struct timespec now)
{
    json_t *name = json_sprintf("%s.%016llx", object_text(object, "metadata.name"),
                                now.tv_sec * 1000000000ULL + now.tv_nsec);
    return json_pack("{so ss}", "name", name, "namespace",
                     object_text(object, "metadata.namespace"));
}

static json_t *reference_new(const json_t *object)
{
    json_t *reference = json_pack("{ss ss}", "apiVersion", object_text(object, "apiVersion"),
                                  "kind", object_text(object, "kind"));
    for (const char *const *key = (const char *const[]){"namespace", "name", "uid", NULL}; *key;
         key++)
        json_object_set(reference, *key, object_get(object_get(object, "metadata"), *key));
    return reference;
}

static long post(const struct kube *kube, const char *events_path, json_t *event)
{
    struct kube_reply reply = kube_send(kube, "POST", events_path, json_incref(event));
    json_decref(reply.body);
    return reply.status;
}

static long patch(const struct kube *kube, const char *events_path, const json_t *event)
{
    json_t *changes =
        json_pack("{sO sO sO}", "count", object_get(event, "count"), "lastTimestamp",
                  object_get(event, "lastTimestamp"), "message", object_get(event, "message"));
    char *body = json_dumps(changes, JSON_COMPACT);
    char *url = format("%s%s/%s", kube->server, events_path, object_text(event, "metadata.name"));
    char *authorization = format("Authorization: Bearer %s", kube->token);
    const char *headers[] = {authorization, "Content-Type: application/strategic-merge-patch+json",
                             NULL};
    struct response response = request_send(&(struct request){
        .method = "PATCH", .url = url, .body = body, .headers = headers, .ca_file = kube->ca_file});
    free(response.body);
    free(authorization);
    free(url);
    free(body);
    json_decref(changes);
    return response.status;
}

/* An Event that has expired since its last occurrence is created again. */
static void publish(const struct kube *kube, json_t *event, bool is_repeat)
{
    char *path = format("/api/v1/namespaces/%s/events", object_text(event, "metadata.namespace"));
    long status = is_repeat ? patch(kube, path, event) : 404;
    if (status == 404)
        status = post(kube, path, event);
    if (status / 100 != 2)
        fprintf(stderr, "cannot write the Event %s: %ld\n", object_text(event, "reason"), status);
    free(path);
}

void recorder_init(struct recorder *recorder, const struct kube *kube)
{
    *recorder = (struct recorder){kube, json_object()};
}

void recorder_add(struct recorder *recorder, const json_t *object, const char *type,
                  const char *reason, const char *message)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char *key = format("%s %s %s %s", object_text(object, "metadata.uid"), type, reason, message);
    json_t *event = json_object_get(recorder->events, key);
    if (event == NULL) {
        event = json_pack("{so so ss ss ss so s{ss}}", "metadata", metadata_new(object, now),
                          "involvedObject", reference_new(object), "type", type, "reason", reason,
                          "message", message, "firstTimestamp", timestamp(now), "source",
                          "component", "service-catalog-controller-manager");
        json_object_set_new(recorder->events, key, event);
    }
    json_int_t count = json_integer_value(object_get(event, "count")) + 1;
    json_object_set_new(event, "count", json_integer(count));
    json_object_set_new(event, "lastTimestamp", timestamp(now));
    publish(recorder->kube, event, count > 1);
    free(key);
}

void recorder_print(const struct recorder *recorder)
{
    puts("Events:");
    const char *key;
    json_t *event;
    json_object_foreach (recorder->events, key, event)
        printf("  %-7s %s (x%" JSON_INTEGER_FORMAT ") on %s\n          %s\n",
               object_text(event, "type"), object_text(event, "reason"),
               json_integer_value(object_get(event, "count")),
               object_text(event, "involvedObject.name"), object_text(event, "message"));
}

void recorder_free(struct recorder *recorder)
{
    json_decref(recorder->events);
}
