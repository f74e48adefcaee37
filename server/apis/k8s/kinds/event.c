/* Events, which last for a while after their last write. The cluster's `expiries` maps the uid of
 * each to its timer. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/kinds/conversion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "apis/k8s/validation/formats.h"

struct expiry {
    struct timer timer;
    struct cluster *cluster;
    const struct resource *resource;
    json_t *event; /* the store's */
};

static void expire(void *context)
{
    const struct expiry *expiry = context;
    storage_remove(expiry->cluster, expiry->resource, expiry->event);
}

static void free_expiry(void *expiry)
{
    timer_stop(&((struct expiry *)expiry)->timer);
    free(expiry);
}

static void renew(struct cluster *cluster, const struct resource *resource, json_t *before,
                  json_t *after)
{
    const char *uid = object_text(after != NULL ? after : before, "uid");
    struct slot *slot = map_slot(&cluster->expiries, uid);
    if (slot->value != NULL)
        free_expiry(slot->value);
    if (after == NULL) {
        map_remove(&cluster->expiries, uid);
        return;
    }
    struct expiry *expiry = slot->value = NEW(struct expiry);
    *expiry = (struct expiry){.cluster = cluster, .resource = resource, .event = after};
    timer_start(&cluster->world->clock, &expiry->timer, cluster->event_ttl_ms, expire, expiry);
}

void events_free_expiries(struct cluster *cluster)
{
    map_clear(&cluster->expiries, free_expiry);
}

/* An event with an eventTime is of the newer form, which has more rules. */
static void validate(const struct write *write, json_t *causes)
{
    json_t *event = write->object;
    const char *about = value_text_or(json_object_get(event, "involvedObject"), "namespace", "");
    bool is_newer = value_text(event, "eventTime") != NULL;
    bool is_at_home = text_is(write->namespace, "default") ||
                      (is_newer && text_is(write->namespace, "kube-system"));
    if (*about == '\0' ? !is_at_home : !is_newer && !text_is(about, write->namespace))
        cause_invalid_text(causes, about, "does not match event.namespace",
                           "involvedObject.namespace");
    if (!is_newer)
        return;
    const char *const *key = WORDS("reportingComponent", "reportingInstance", "action", "reason");
    for (size_t i = 0; key[i] != NULL; i++) {
        const char *value = value_text_or(event, key[i], "");
        const char *field =
            i == 0 && write->resource->kind->stored_as ? "reportingController" : key[i];
        if (*value == '\0')
            cause_required(causes, NULL, "%s", field);
        if (i == 0)
            name_validate(causes, NAME_QUALIFIED, value, field);
    }
    site_validate(write,
                  RULES({"reportingInstance", .max_size = 128}, {"action", .max_size = 128},
                        {"reason", .max_size = 128}, {"message", .max_size = 1024}),
                  causes);
}

const struct kind event_kind = {
    "",
    "v1",
    "Event",
    "events",
    .short_names = WORDS("ev"),
    .namespaced = true,
    .name_rule = NAME_PATH_SEGMENT,
    .selectable_fields =
        WORDS("involvedObject.kind", "involvedObject.namespace", "involvedObject.name",
              "involvedObject.uid", "involvedObject.apiVersion", "involvedObject.resourceVersion",
              "involvedObject.fieldPath", "reason", "reportingComponent", "source=source.component",
              "type"),
    .create_on_update = true,
    .takes_any_finalizer = true,
    .validate = validate,
    .changed = renew,
};

static void check_as_core(const struct site *at)
{
    struct write core = *at->write;
    core.object = event_to_core(at->value);
    validate(&core, at->causes);
    json_decref(core.object);
}

static void check_series(const struct site *at)
{
    if (at->write->old != NULL && !site_is_changed(at, ""))
        return;
    if (site_integer(at, "count") < 2)
        site_invalid(at, "count", "should be at least 2");
    site_check(at, RULES({"lastObservedTime", RULE_REQUIRED}));
}

/* The errors have the names of the older form. Only the series may change. */
static void check_newer_form(const struct site *at)
{
    static const char *const names[][2] = {
        {"deprecatedSource", "source"},
        {"deprecatedFirstTimestamp", "firstTimestamp"},
        {"deprecatedLastTimestamp", "lastTimestamp"},
        {"deprecatedCount", "count"},
        {"regarding", "involvedObject"},
        {"note", "message"},
        {"reason"},
        {"type"},
        {"eventTime"},
        {"action"},
        {"related"},
        {"reportingController"},
        {"reportingInstance"},
    };
    enum { DEPRECATED_COUNT = 4 };
    for (size_t i = 0; i < COUNT(names); i++) {
        json_t *value = site_value(at, names[i][0]);
        bool is_set = json_is_object(value) ? json_object_size(value) > 0 : value != NULL;
        const struct site *shown = SITE_AS(at, names[i][names[i][1] != NULL], value);
        if (site_is_changed(at, names[i][0]))
            site_invalid(shown, "", "field is immutable");
        if (at->write->old == NULL && i < DEPRECATED_COUNT && is_set)
            site_invalid(shown, "", "needs to be unset");
    }
    if (at->write->old == NULL)
        site_check(at, RULES({"eventTime", RULE_REQUIRED},
                             {"type", RULE_REQUIRED, ONE_OF("Normal", "Warning")}));
}

const struct kind newer_event_kind = {
    "events.k8s.io",
    "v1",
    "Event",
    "events",
    .short_names = WORDS("ev"),
    .namespaced = true,
    .selectable_fields =
        WORDS("regarding.kind=involvedObject.kind", "regarding.namespace=involvedObject.namespace",
              "regarding.name=involvedObject.name", "regarding.uid=involvedObject.uid",
              "regarding.apiVersion=involvedObject.apiVersion",
              "regarding.resourceVersion=involvedObject.resourceVersion",
              "regarding.fieldPath=involvedObject.fieldPath", "reason",
              "reportingController=reportingComponent", "type"),
    .stored_as = &event_kind,
    .to_stored = event_to_core,
    .from_stored = event_from_core,
    .create_on_update = true,
    .takes_any_finalizer = true,
    .rules = RULES({"", 0, check_as_core}, {"series", 0, check_series}, {"", 0, check_newer_form}),
};
