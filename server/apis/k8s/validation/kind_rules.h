/* The `rules` of the built-in kinds, by the file that has them. */
#pragma once

#include "apis/k8s/validation/site.h"

/* workloads.c */
extern const struct field_rule pod_kind_rules[], pod_template_kind_rules[], deployment_rules[];
extern const struct field_rule replica_set_rules[], replication_controller_rules[];
extern const struct field_rule stateful_set_rules[], daemon_set_rules[], revision_rules[];

/* jobs.c */
extern const struct field_rule job_rules[], cron_job_rules[];

/* services.c */
extern const struct field_rule service_rules[], endpoints_rules[], endpoint_slice_rules[];
extern const struct field_rule ip_address_rules[], service_cidr_rules[];

/* Whether a Service with this spec takes traffic from outside, and needs a healthCheckNodePort. */
bool service_is_external(const json_t *spec);
bool service_needs_health_check(const json_t *spec);

/* ingress.c */
extern const struct field_rule ingress_rules[], ingress_class_rules[], network_policy_rules[];

/* storage.c */
extern const struct field_rule claim_rules[], persistent_volume_rules[], storage_class_rules[];
extern const struct field_rule csi_driver_rules[], csi_node_rules[], storage_capacity_rules[];
extern const struct field_rule attachment_rules[], attributes_class_rules[];

/* policy.c */
extern const struct field_rule disruption_budget_rules[], limit_range_rules[], quota_rules[];
extern const struct field_rule priority_class_rules[], runtime_class_rules[], node_rules[];
extern const struct field_rule lease_rules[], signing_request_rules[];

/* autoscaler.c */
extern const struct field_rule autoscaler_rules[], autoscaler_v1_rules[];

/* extensions.c */
extern const struct field_rule webhook_configuration_rules[], admission_policy_rules[];
extern const struct field_rule policy_binding_rules[], api_service_rules[];

/* flow_control.c */
extern const struct field_rule flow_schema_rules[], priority_level_rules[];

/* devices.c */
extern const struct field_rule device_class_rules[], resource_claim_rules[];
extern const struct field_rule resource_claim_template_rules[], resource_slice_rules[];
