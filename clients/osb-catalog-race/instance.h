/* What a ServiceInstance says of its progress, in the order in which these become true. */
#pragma once

#include "object.h"

#define CATALOG_API "/apis/servicecatalog.k8s.io/v1beta1"

/* Its class and plan have been looked up. */
bool instance_has_references(const json_t *instance);

/* The provision is about to be sent, or has been. */
bool instance_has_started(const json_t *instance);

/* The broker has answered 202, and is at work. */
bool instance_is_accepted(const json_t *instance);

bool instance_is_ready(const json_t *instance);

/* It is ready, or has failed for good. */
bool instance_is_settled(const json_t *instance);

/* The instance's own status, to change in place. */
json_t *instance_status(json_t *instance);

/* Returns whether this changed anything. */
bool instance_set_condition(json_t *instance, const char *type, bool holds, const char *reason,
                            const char *message);
