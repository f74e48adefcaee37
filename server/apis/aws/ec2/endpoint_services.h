/* The services that a VPC endpoint can lead to. Any well-formed name is assumed to exist. */
#pragma once

#include "apis/aws/service.h"

/* Refuses the call unless there is such a service, and it offers that type of endpoint. */
bool endpoint_service_check(struct call *call, const char *name, const char *type);

/* New strings: the id of the prefix list that a gateway endpoint's routes have as their
 * destination, and the name under which the DNS names of an interface endpoint lie. */
json_t *endpoint_service_prefix_list(const char *name);
json_t *endpoint_service_domain(const struct aws_region *region, const char *name);

/* A new string: the DNS name that private DNS points at an interface endpoint. */
json_t *endpoint_service_private_name(const struct aws_region *region, const char *name);
