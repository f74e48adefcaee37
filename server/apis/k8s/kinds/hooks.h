/* The hooks of the kinds whose rows are in kinds.c. */
#pragma once

#include "apis/k8s/kind.h"

void node_set_defaults(json_t *node);
void node_prepare(const struct write *write);

void autoscaler_v1_set_defaults(json_t *autoscaler);
void autoscaler_set_defaults(json_t *autoscaler);
void autoscaler_prepare(const struct write *write);

void limit_range_set_defaults(json_t *range);
void priority_class_set_defaults(json_t *class);
void priority_class_prepare(const struct write *write);
json_t *priority_class_admit(const struct write *write);

void lease_prepare(const struct write *write);
void signing_request_prepare(const struct write *write);

void webhooks_set_defaults(json_t *configuration);
void admission_policy_set_defaults(json_t *policy);
void policy_binding_set_defaults(json_t *binding);
void api_service_set_defaults(json_t *service);

void flow_schema_set_defaults(json_t *schema);
void priority_level_set_defaults(json_t *level);

/* The second is for every kind of resource.k8s.io. */
void device_claim_set_defaults(json_t *claim);
void devices_prepare(const struct write *write);
