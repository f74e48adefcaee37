#include "apis/k8s/verbs/watch.h"

#include <inttypes.h>

#include "apis/k8s/admission/conversion.h"
#include "apis/k8s/admission/webhook.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/verbs/filter.h"
#include "base/text.h"
#include "core/feed.h"

enum { BOOKMARK_INTERVAL_MS = 60 * 1000 };

struct watch {
    struct feed feed;
    struct call *call;
    struct filter filter;
    struct timer bookmark, timeout;

    /* Events that may need a conversion webhook: pairs of a type and an object. The first
     * `converting` of them are with the webhook now. */
    json_t *backlog;
    size_t converting;
    struct timer conversion;
};

static void end_with_error(struct call *call, json_t *status)
{
    buffer_add(&call->response.body, "{\"type\":\"ERROR\",\"object\":");
    buffer_add_json(&call->response.body, status);
    buffer_add(&call->response.body, "}\n");
    json_decref(status);
    call_end_stream(call);
}

static void start_converting(void *context);

/* Sends the events that are being converted, or first asks the webhook for them. */
static void convert_events(struct call *call)
{
    struct watch *watch = request_of(call)->watch;
    if (!call->streaming)
        return;
    json_t *objects = json_array();
    ITEM_EACH (event, watch->backlog)
        if (event_index < watch->converting)
            json_array_append(objects, json_array_get(event, 1));
    json_t *refusal = conversion_fetch(call, request_of(call)->resource, objects);
    if (webhook_ask_for_stream(call, convert_events)) {
        json_decref(refusal);
        return;
    }
    if (refusal != NULL) {
        end_with_error(call, refusal);
        return;
    }
    json_t *rest = json_array();
    ITEM_EACH (event, watch->backlog) {
        if (event_index < watch->converting)
            reply_add_event(call, json_string_value(json_array_get(event, 0)),
                            json_array_get(event, 1), NULL);
        else
            json_array_append(rest, event);
    }
    json_decref(watch->backlog);
    watch->backlog = rest;
    watch->converting = 0;
    call_flush(call);
    if (json_array_size(rest) > 0)
        timer_start(&call->world->clock, &watch->conversion, 0, start_converting, watch);
}

static void start_converting(void *context)
{
    struct watch *watch = context;
    watch->converting = json_array_size(watch->backlog);
    convert_events(watch->call);
}

static void add_event(struct watch *watch, const char *type, json_t *object,
                      const struct record *record)
{
    if (json_array_size(watch->backlog) == 0 &&
        !conversion_needs_webhook(request_of(watch->call)->resource, object)) {
        reply_add_event(watch->call, type, object, record);
        return;
    }
    if (watch->backlog == NULL)
        watch->backlog = json_array();
    json_array_append_new(watch->backlog, json_pack("[sO]", type, object));
    if (watch->converting == 0)
        timer_start(&watch->call->world->clock, &watch->conversion, 0, start_converting, watch);
}

void watch_refuse(struct call *call, json_t *status)
{
    call->error = status_reason(status);
    json_t *event = json_pack("{ss so}", "type", "ERROR", "object", status);
    reply_value(call, 200, event);
    json_decref(event);
}

/* An object that comes to match the selectors is added, and one that stops is deleted. */
static void deliver(struct feed *feed, const struct feed_event *event)
{
    struct watch *watch = CONTAINER(feed, struct watch, feed);
    json_t *before = record_value(event->before), *after = record_value(event->after);
    if (!watch->call->streaming || before == after ||
        (watch->filter.only != NULL && !text_is(event->name, watch->filter.only)))
        return;
    bool matched = before != NULL && filter_admits(&watch->filter, before);
    if (after != NULL && filter_admits(&watch->filter, after)) {
        add_event(watch, matched ? "MODIFIED" : "ADDED", after, event->after);
    } else if (matched) {
        json_t *last = object_edit(before);
        json_object_set_new(object_metadata(last), "resourceVersion", version_new(event->revision));
        add_event(watch, "DELETED", last, NULL);
        json_decref(last);
    } else {
        return;
    }
    call_flush(watch->call);
}

static void add_bookmark(struct watch *watch, uint64_t revision, bool ends_initial_events)
{
    const struct request *request = request_of(watch->call);
    if (!request_flag(request, "allowWatchBookmarks"))
        return;
    json_t *annotations =
        ends_initial_events ? json_pack("{ss}", "k8s.io/initial-events-end", "true") : NULL;
    json_t *object =
        json_pack("{ss ss s{so so*}}", "kind", request->resource->kind->name, "apiVersion",
                  request->resource->api_version, "metadata", "resourceVersion",
                  version_new(revision), "annotations", annotations);
    add_event(watch, "BOOKMARK", object, NULL);
    json_decref(object);
}

static void on_bookmark(void *context)
{
    struct watch *watch = context;
    if (!watch->call->streaming)
        return;
    timer_start(&watch->call->world->clock, &watch->bookmark, BOOKMARK_INTERVAL_MS, on_bookmark,
                watch);
    add_bookmark(watch, feed_progress(&watch->feed), false);
    call_flush(watch->call);
}

static void on_timeout(void *context)
{
    struct watch *watch = context;
    if (!watch->call->streaming)
        return;
    add_bookmark(watch, feed_progress(&watch->feed), false);
    call_end_stream(watch->call);
}

/* Returns the revision that they stand for. Only the version "0" lets them come from a cache. */
static uint64_t add_initial_events(struct watch *watch)
{
    struct call *call = watch->call;
    struct view view = call_view_as(call, OBSERVER_WATCH);
    if (!text_is(request_option(request_of(call), "resourceVersion"), "0"))
        view = (struct view){.budget = view.budget};
    struct selection selection = {0};
    uint64_t revision = filter_select_consistent(
        &watch->filter, &view, request_of(call)->resource->collection, &selection);
    for (size_t i = 0; i < selection.count; i++)
        add_event(watch, "ADDED", selection.records[i]->value, selection.records[i]);
    free(selection.records);
    return revision;
}

static void start_timers(struct watch *watch)
{
    const struct request *request = request_of(watch->call);
    struct clock *clock = &watch->call->world->clock;
    int64_t seconds = 0;
    if (text_to_integer(request_option(request, "timeoutSeconds"), &seconds) && seconds > 0 &&
        seconds < INT32_MAX)
        timer_start(clock, &watch->timeout, seconds * 1000, on_timeout, watch);
    if (request_flag(request, "allowWatchBookmarks"))
        timer_start(clock, &watch->bookmark, BOOKMARK_INTERVAL_MS, on_bookmark, watch);
}

static void begin_stream(struct watch *watch, uint64_t revision)
{
    struct call *call = watch->call;
    const struct request *request = request_of(call);
    struct collection *collection = request->resource->collection;
    bool is_explicit = json_object_get(request->query, "sendInitialEvents") != NULL;
    reply_begin_events(call);
    call->streaming = true;
    if (is_explicit ? request_flag(request, "sendInitialEvents") : revision == 0) {
        revision = add_initial_events(watch);
        if (is_explicit)
            add_bookmark(watch, revision, true);
    } else if (revision == 0) {
        revision = collection->store->revision;
    }
    watch->feed = (struct feed){deliver, watch->filter.prefix, true,
                                revision > collection->forgotten ? revision : collection->forgotten,
                                call->caller};
    watch->feed.budget = call->view.budget;
    feed_open(&watch->feed, collection);
    start_timers(watch);
}

json_t *verb_watch(struct call *call)
{
    struct request *request = request_of(call);
    struct watch *watch = request->watch = NEW(struct watch);
    watch->call = call;
    json_t *refusal = filter_read(&watch->filter, call);
    if (refusal != NULL)
        return refusal;
    uint64_t revision, forgotten = request->resource->collection->forgotten;
    if (!version_parse(request_option(request, "resourceVersion"), &revision))
        return read_version_option(call, &revision);
    /* A client that outlives a reset comes back with a version from the future, and must list
     * again. */
    if ((refusal = read_version_option(call, &revision)) != NULL)
        watch_refuse(call, refusal);
    else if (revision != 0 && revision < forgotten && !request_flag(request, "sendInitialEvents"))
        watch_refuse(call, status_new(410, "Expired",
                                      "too old resource version: %" PRIu64 " (%" PRIu64 ")",
                                      revision, forgotten));
    else
        begin_stream(watch, revision);
    return NULL;
}

void watches_end(const struct resource *resource)
{
    LIST_EACH (struct feed, feed, &resource->collection->feeds) {
        struct watch *watch = CONTAINER(feed, struct watch, feed);
        if (request_of(watch->call)->resource == resource)
            timer_start(&watch->call->world->clock, &watch->timeout, 0, on_timeout, watch);
    }
}

void watch_free(struct watch *watch)
{
    if (watch == NULL)
        return;
    feed_close(&watch->feed);
    timer_stop(&watch->bookmark);
    timer_stop(&watch->timeout);
    timer_stop(&watch->conversion);
    json_decref(watch->backlog);
    filter_free(&watch->filter);
    free(watch);
}
