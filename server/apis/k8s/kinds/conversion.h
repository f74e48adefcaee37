/* The two kinds whose objects have a second form: Events, and HorizontalPodAutoscalers. Each
 * function returns a new object. */
#pragma once

#include <jansson.h>

#define AUTOSCALER_ANNOTATION "autoscaling.alpha.kubernetes.io/"

json_t *event_to_core(json_t *event);
json_t *event_from_core(json_t *event);

json_t *autoscaler_to_v1(json_t *autoscaler);
json_t *autoscaler_from_v1(json_t *autoscaler);

/* The target of an autoscaler that names no metric. */
enum { AUTOSCALER_CPU_PERCENT = 80 };

/* An entry of spec.metrics. */
json_t *autoscaler_cpu_metric(json_int_t percent);
