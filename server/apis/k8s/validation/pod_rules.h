/* The rules for a pod's spec, and for the parts of it that other kinds have too. */
#pragma once

#include "apis/k8s/validation/formats.h"

#define CONTAINER_LISTS WORDS("containers", "initContainers", "ephemeralContainers")
#define APP_ARMOR_ANNOTATION "container.apparmor.security.beta.kubernetes.io/"

/* pod_update.c */
void valid_pod_update(const struct site *spec);

/* Takes out of a shallow copy of a pod's spec what says on which nodes it may run. */
void pod_spec_forget_nodes(json_t *spec);

/* workloads.c. Checks the selector against the template; false if it cannot be read. */
bool valid_selection(const struct site *spec);

/* pod_spec.c */
void valid_pod_spec(const struct site *spec);
extern const struct field_rule pod_template_rules[];

/* The annotations that a Pod or a template gives a meaning. */
void valid_pod_annotations(const struct site *annotations);

/* container.c. `volumes` holds the pod's valid volumes by name. */
void valid_containers(const struct site *spec, json_t *volumes);
void valid_field_reference(const struct site *at, const char *const *supported);
void valid_resource_reference(const struct site *at);

/* resources.c. Each name is that of the site, an entry of a list of resources. */
void valid_resource_name(const struct site *entry);
void valid_container_resource_name(const struct site *entry);
void valid_quota_resource_name(const struct site *entry);
void valid_resource_amount(const struct site *entry);
void valid_container_resources(const struct site *at);
void valid_pod_resources(const struct site *at);
void valid_overhead(const struct site *at);

/* The `resources.claims` of a pod and of all its containers. */
void valid_claim_uses(const struct site *spec);

/* A new object of the most that a pod's containers request at one time, in thousandths. */
json_t *pod_total_requests(json_t *spec);

const char *pod_quality_class(json_t *spec);

/* Whether a request for the resource may be below its limit. */
bool may_overcommit(const char *name);

/* security.c */
extern const struct field_rule container_security_rules[];
void valid_pod_security(const struct site *spec);

/* scheduling.c */
extern const struct field_rule affinity_rules[], node_selector_rules[], node_selector_term_rules[];
void valid_toleration(const struct site *at);
void valid_spread_constraints(const struct site *at);

/* volumes.c. The first returns a new object of the valid volumes by name. */
json_t *valid_volumes(const struct site *spec);
void valid_persistent_source(const struct site *spec);

/* claim.c */
extern const struct field_rule claim_spec_rules[];
void valid_access_modes(const struct site *at);
