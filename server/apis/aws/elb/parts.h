/* What the files of this service do for one another. `balancer` is always one that is being drafted
 * or edited, and each function that returns false has refused the call. */
#pragma once

#include "apis/aws/elb/stored.h"

extern const struct field classic_listener_fields[];

#define CLASSIC_LISTENERS_FIELD                                                                    \
    "Listeners", FIELD_STRUCTURE, .required = true, .list = 1000, .filled = true,                  \
                                  .members = classic_listener_fields
#define CLASSIC_ZONES_FIELD "AvailabilityZones", .list = 26

/* Adds the call's Listeners, but for those that it has. */
bool classic_add_listeners(struct call *call, json_t *balancer);

/* The description of the listener on the call's LoadBalancerPort, which may be changed; or NULL,
 * and the call is refused. */
json_t *classic_edit_listener(struct call *call, json_t *balancer);

/* Whether a protocol is HTTPS or SSL, and whether it is HTTP or HTTPS. */
bool classic_is_secure(const char *protocol);
bool classic_is_http(const char *protocol);

/* Gives the balancer its own copy of the predefined policy of that name, if there is one. */
void classic_copy_predefined_policy(json_t *balancer, const char *name);

/* Sets the default attributes, and a health check on the first of the call's Listeners. */
void classic_default_settings(const struct call *call, json_t *balancer);

/* Places a new balancer by the call's zones or subnets, and its groups. */
bool classic_place(struct call *call, json_t *balancer);

/* Tell EC2 of a balancer that has been stored, and of one that is being deleted. */
void classic_sync_interfaces(struct call *call, json_t *balancer);
void classic_release_interfaces(struct call *call, json_t *balancer);
