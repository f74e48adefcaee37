#include "apis/k8s/kinds/conversion.h"

#include "apis/k8s/object.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/schema.h"
#include "base/text.h"

/* Takes over the object, and returns it as its own version prints it. */
static json_t *finish(json_t *object, const char *api_version, const char *kind)
{
    struct decoding decoding = {api_version, kind, .validation = FIELD_VALIDATION_IGNORE};
    json_object_set_new(object, "apiVersion", json_string(api_version));
    json_t *typed = schema_decode(&decoding, object);
    decoding_free(&decoding);
    json_decref(object);
    return typed;
}

static json_t *convert_event(json_t *event, bool to_core)
{
    static const char *const names[][2] = {
        {"regarding", "involvedObject"},
        {"note", "message"},
        {"reportingController", "reportingComponent"},
        {"deprecatedSource", "source"},
        {"deprecatedFirstTimestamp", "firstTimestamp"},
        {"deprecatedLastTimestamp", "lastTimestamp"},
        {"deprecatedCount", "count"},
    };
    json_t *converted = json_copy(event);
    for (size_t i = 0; i < COUNT(names); i++)
        json_object_set(converted, names[i][to_core], json_object_get(event, names[i][!to_core]));
    return finish(converted, to_core ? "v1" : "events.k8s.io/v1", "Event");
}

json_t *event_to_core(json_t *event)
{
    return convert_event(event, true);
}

json_t *event_from_core(json_t *event)
{
    return convert_event(event, false);
}

/* What version 1 of an autoscaler has no field for is kept in annotations. */
static const struct {
    const char *path, *annotation;
} kept_parts[] = {
    {"spec.metrics", AUTOSCALER_ANNOTATION "metrics"},
    {"spec.behavior", AUTOSCALER_ANNOTATION "behavior"},
    {"status.currentMetrics", AUTOSCALER_ANNOTATION "current-metrics"},
    {"status.conditions", AUTOSCALER_ANNOTATION "conditions"},
};

/* The percentage in a metric of the CPU, under "target" or "current"; else NULL. */
static json_t *cpu_utilization(json_t *metric, const char *key)
{
    json_t *resource = json_object_get(metric, "resource");
    return text_is(value_text(resource, "name"), "cpu")
               ? json_object_get(json_object_get(resource, key), "averageUtilization")
               : NULL;
}

json_t *autoscaler_to_v1(json_t *autoscaler)
{
    json_t *converted = object_edit(autoscaler), *others = json_array();
    ITEM_EACH (metric, value_at(autoscaler, "spec.metrics")) {
        json_t *percent = cpu_utilization(metric, "target");
        if (percent == NULL)
            json_array_append(others, metric);
        else if (value_at(converted, "spec.targetCPUUtilizationPercentage") == NULL)
            object_set_at(converted, "spec.targetCPUUtilizationPercentage", percent);
    }
    object_set_new_at(converted, "spec.metrics", others);
    ITEM_EACH (metric, value_at(autoscaler, "status.currentMetrics"))
        if (cpu_utilization(metric, "current") != NULL)
            object_set_at(converted, "status.currentCPUUtilizationPercentage",
                          cpu_utilization(metric, "current"));
    for (size_t i = 0; i < COUNT(kept_parts); i++) {
        json_t *part = value_at(converted, kept_parts[i].path);
        if (json_array_size(part) + json_object_size(part) == 0)
            continue;
        struct buffer text = {0};
        go_marshal(&text, part);
        object_add_at(converted, "metadata.annotations", kept_parts[i].annotation,
                      json_string(text.data));
        buffer_free(&text);
    }
    return finish(converted, "autoscaling/v1", "HorizontalPodAutoscaler");
}

json_t *autoscaler_cpu_metric(json_int_t percent)
{
    return json_pack("{ss s{ss s{ss sI}}}", "type", "Resource", "resource", "name", "cpu", "target",
                     "type", "Utilization", "averageUtilization", percent);
}

static json_t *restore_autoscaler(json_t *autoscaler, bool reads_annotations)
{
    json_t *converted = object_edit(autoscaler);
    json_t *annotations = value_unshare_member(object_metadata(converted), "annotations");
    for (size_t i = 0; i < COUNT(kept_parts); i++) {
        const char *text = value_text(annotations, kept_parts[i].annotation);
        if (text != NULL && reads_annotations)
            object_set_new_at(converted, kept_parts[i].path, json_loads(text, 0, NULL));
        json_object_del(annotations, kept_parts[i].annotation);
    }
    json_t *percent = value_at(autoscaler, "spec.targetCPUUtilizationPercentage");
    json_t *metrics = json_array();
    json_array_extend(metrics, value_at(converted, "spec.metrics"));
    if (percent != NULL || json_array_size(metrics) == 0)
        json_array_append_new(metrics, autoscaler_cpu_metric(percent ? json_integer_value(percent)
                                                                     : AUTOSCALER_CPU_PERCENT));
    object_set_new_at(converted, "spec.metrics", metrics);
    return finish(converted, "autoscaling/v2", "HorizontalPodAutoscaler");
}

/* Annotations that cannot be read are ignored. */
json_t *autoscaler_from_v1(json_t *autoscaler)
{
    json_t *restored = restore_autoscaler(autoscaler, true);
    return restored != NULL ? restored : restore_autoscaler(autoscaler, false);
}
