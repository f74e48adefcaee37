/* The routes in a route table. A target that EC2 does not serve here is assumed to exist. */
#include "apis/aws/ec2/cidr.h"
#include "apis/aws/ec2/gateways.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"

#define DESTINATIONS                                                                               \
    WORDS("DestinationCidrBlock", "DestinationIpv6CidrBlock", "DestinationPrefixListId")
#define TARGETS                                                                                    \
    WORDS("GatewayId", "NatGatewayId", "TransitGatewayId", "EgressOnlyInternetGatewayId",          \
          "InstanceId", "NetworkInterfaceId", "VpcPeeringConnectionId")

enum { ROUTE_QUOTA = 500 };

/* A route of a table that is open for writing. */
struct route_change {
    struct entity table;
    json_t *wanted; /* its destination and, in time, the rest; owned */
    const char *key, *destination;
    size_t index; /* in the table, or the number of routes if it has none such */
};

static json_t *routes_of(const struct route_change *route)
{
    return json_object_get(route->table.description, "RouteSet");
}

static bool read_destination(struct call *call, struct route_change *route)
{
    route->wanted = value_copy_members(json_object(), call->params, DESTINATIONS);
    if (json_object_size(route->wanted) != 1)
        return aws_refuse(call,
                          json_object_size(route->wanted) == 0 ? "MissingParameter"
                                                               : "InvalidParameterCombination",
                          "The request must contain exactly one destination");
    route->key = json_object_iter_key(json_object_iter(route->wanted));
    const char *text = value_text(call->params, route->key);
    struct cidr block;
    if (cidr_parse(text, text_is(route->key, "DestinationCidrBlock") ? AF_INET : AF_INET6, &block))
        json_object_set_new(route->wanted, route->key, cidr_text(&block));
    else if (!text_is(route->key, "DestinationPrefixListId"))
        return aws_invalid(
            call, "Value (%s) for parameter %s is invalid. This is not a valid CIDR block.", text,
            route->key);
    route->destination = value_text(route->wanted, route->key);
    return true;
}

/* `wanted` is to be released even if the call is refused. */
static bool open_route(struct call *call, struct route_change *route)
{
    if (!read_destination(call, route) ||
        !entity_open_given(call, &route_table_kind, &route->table))
        return false;
    json_t *existing;
    json_array_foreach (routes_of(route), route->index, existing)
        if (text_is(value_text(existing, route->key), route->destination))
            break;
    return true;
}

static bool check_gateway(struct call *call, const struct entity *table, const char *id)
{
    struct entity gateway;
    if (id == NULL || !ec2_id_is_own(id))
        return true;
    if (!entity_find(table->region, &call->view, &gateway_kind, id, &gateway))
        return aws_refuse(call, "InvalidGatewayID.NotFound", "The gateway ID '%s' does not exist",
                          id);
    return text_is(gateway_vpc(&gateway), entity_text(table, "VpcId")) ||
           aws_invalid(call, "route table %s and network gateway %s belong to different networks",
                       table->id, id);
}

static bool read_target(struct call *call, struct route_change *route)
{
    size_t targets = json_object_size(value_copy_members(route->wanted, call->params, TARGETS)) - 1;
    if (targets != 1)
        return aws_refuse(call, targets == 0 ? "MissingParameter" : "InvalidParameterCombination",
                          "The request must contain exactly one target, such as GatewayId");
    json_object_update_new(route->wanted,
                           json_pack("{ss ss}", "Origin", "CreateRoute", "State", "active"));
    return check_gateway(call, &route->table, value_text(route->wanted, "GatewayId"));
}

static bool check_absent(struct call *call, const struct route_change *route)
{
    json_t *existing = json_array_get(routes_of(route), route->index);
    if (existing != NULL)
        return json_equal(existing, route->wanted) ||
               aws_refuse(call, "RouteAlreadyExists", "The route identified by %s already exists.",
                          route->destination);
    return ec2_check_quota(call, "RouteLimitExceeded", route->index + 1, ROUTE_QUOTA);
}

static bool check_changeable(struct call *call, const struct route_change *route)
{
    json_t *existing = json_array_get(routes_of(route), route->index);
    if (existing == NULL)
        return aws_refuse(call, "InvalidRoute.NotFound",
                          "no route with destination %s in route table %s", route->destination,
                          route->table.id);
    return !text_is(value_text(existing, "Origin"), "CreateRouteTable") ||
           aws_invalid(call, "cannot change local route %s in route table %s", route->destination,
                       route->table.id);
}

/* Puts `replacement` in the route's place, or for NULL leaves none. */
static void store_route(struct route_change *route, json_t *replacement)
{
    json_t *routes = json_copy(routes_of(route));
    json_array_remove(routes, route->index);
    json_array_insert(routes, route->index, replacement);
    entity_set(&route->table, "RouteSet", routes);
}

static void create_route(struct call *call)
{
    struct route_change route;
    if (open_route(call, &route) && read_target(call, &route) && check_absent(call, &route))
        store_route(&route, route.wanted);
    json_decref(route.wanted);
}

static void replace_route(struct call *call)
{
    struct route_change route;
    if (open_route(call, &route) && read_target(call, &route) && check_changeable(call, &route))
        store_route(&route, route.wanted);
    json_decref(route.wanted);
}

static void delete_route(struct call *call)
{
    struct route_change route;
    if (open_route(call, &route) && check_changeable(call, &route))
        store_route(&route, NULL);
    json_decref(route.wanted);
}

#define ROUTE_FIELDS                                                                               \
    {ROUTE_TABLE_FIELD}, {"DestinationCidrBlock"}, {"DestinationIpv6CidrBlock"},                   \
        {"DestinationPrefixListId"},                                                               \
    {                                                                                              \
        DRY_RUN_FIELD                                                                              \
    }

static const struct field set_input[] = {
    ROUTE_FIELDS,
    {"GatewayId", .refers = &gateway_kind.base},
    {"NatGatewayId"},
    {"TransitGatewayId"},
    {"EgressOnlyInternetGatewayId"},
    {"InstanceId"},
    {"NetworkInterfaceId"},
    {"VpcPeeringConnectionId"},
    {0},
};

static const struct field delete_input[] = {ROUTE_FIELDS, {0}};

const struct aws_operation ec2_route_operations[] = {
    {"CreateRoute", EFFECT_UPDATE, &route_table_kind.base, set_input, create_route,
     .duplicate = "RouteAlreadyExists"},
    {"ReplaceRoute", EFFECT_UPDATE, &route_table_kind.base, set_input, replace_route},
    {"DeleteRoute", EFFECT_UPDATE, &route_table_kind.base, delete_input, delete_route},
    {0},
};
