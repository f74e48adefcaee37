/* Route tables, each with its routes and its associations inside. */
#pragma once

#include "apis/aws/ec2/entity.h"
#include "base/cidr.h"

#define ROUTE_TABLE_FIELD "RouteTableId", ID_OF(route_table_kind), .required = true

/* An indexed filter. */
#define ROUTE_BY_GATEWAY "route.gateway-id"

/* It routes to `gateway_id` unless that is NULL. */
void route_table_create_main(const struct entity *vpc, const char *gateway_id);

bool route_table_is_main(const struct entity *table);

/* Refuses the call unless the other resource is in the table's VPC. */
bool route_table_check_vpc(struct call *call, const struct entity *table,
                           const struct entity *other);

/* A new route to the target with that id under `key`. It has no destination yet. */
json_t *route_new(const char *key, const char *id, const char *origin);

/* The table's route that has this destination under `key`, or NULL. */
json_t *route_table_route(const struct entity *table, const char *key, const char *destination);

/* Stores the table with that route set, or for NULL without it. Takes over `route`. */
void route_table_set_route(struct entity *table, const char *key, const char *destination,
                           json_t *route);

/* Adds or drops, in each of a VPC's tables, the route to one of its own blocks. */
void route_tables_set_local_route(const struct entity *vpc, const struct cidr *block, bool present);

/* Drops the association of a subnet or an internet gateway that is about to go. */
void route_tables_forget(const struct entity *associated);
