/* Route tables, each with its routes and its associations inside. */
#pragma once

#include "apis/aws/ec2/entity.h"

#define ROUTE_TABLE_FIELD "RouteTableId", ID_OF(route_table_kind), .required = true

/* It routes to `gateway_id` unless that is NULL. */
void route_table_create_main(const struct entity *vpc, const char *gateway_id);

bool route_table_is_main(const struct entity *table);

/* Drops the association of a subnet that is about to go. */
void route_tables_forget_subnet(const struct entity *subnet);
