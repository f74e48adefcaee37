/* The routes in a route table. A target that was not made here is assumed to exist. */
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "base/cidr.h"

#define DESTINATIONS                                                                               \
    WORDS("DestinationCidrBlock", "DestinationIpv6CidrBlock", "DestinationPrefixListId")
#define TARGETS                                                                                    \
    WORDS("GatewayId", "NatGatewayId", "TransitGatewayId", "EgressOnlyInternetGatewayId",          \
          "InstanceId", "NetworkInterfaceId", "VpcPeeringConnectionId", "VpcEndpointId",           \
          "CarrierGatewayId", "LocalGatewayId", "CoreNetworkArn", "OdbNetworkArn", "LocalTarget")

enum { ROUTE_QUOTA = 500 };

/* A call's work on a table that is open for writing. */
struct route_change {
    struct entity table;
    const char *key;     /* of the destination */
    json_t *destination; /* owned */
    json_t *existing;    /* the route to there, or NULL */
};

static const char *destination_of(const struct route_change *change)
{
    return json_string_value(change->destination);
}

/* `destination` is to be released even if the call is refused. */
static bool open_route(struct call *call, struct route_change *change)
{
    *change =
        (struct route_change){.key = ec2_check_exactly_one(call, DESTINATIONS, "destination")};
    if (change->key == NULL)
        return false;
    const char *text = value_text(call->params, change->key);
    struct cidr block;
    if (text_is(change->key, "DestinationPrefixListId"))
        change->destination = json_string(text);
    else if (cidr_parse(text, text_is(change->key, "DestinationCidrBlock") ? AF_INET : AF_INET6,
                        &block))
        change->destination = cidr_text(&block);
    else
        return ec2_refuse_block(call, change->key, text);
    if (!entity_open_given(call, &route_table_kind, &change->table))
        return false;
    change->existing = route_table_route(&change->table, change->key, destination_of(change));
    return true;
}

/* A target that was made here must be visible, and in the table's VPC. */
static bool check_target(struct call *call, const struct entity *table, const char *id)
{
    const struct ec2_kind *kind = ec2_kind_of_id(id);
    if (!ec2_id_is_own(id) || kind == &any_ec2_kind)
        return true;
    struct entity target;
    if (!entity_find(table->region, &call->view, kind, id, &target)) {
        const char *code = kind == &gateway_kind       ? "InvalidGatewayID.NotFound"
                           : kind == &nat_gateway_kind ? "InvalidNatGatewayID.NotFound"
                                                       : kind->base.missing;
        return aws_refuse(call, code, "The %s ID '%s' does not exist", kind->base.arn_type, id);
    }
    return route_table_check_vpc(call, table, &target);
}

static bool is_local(json_t *route)
{
    return text_is(value_text(route, "Origin"), "CreateRouteTable");
}

/* A new route to the call's target, or NULL if the call is refused. */
static json_t *read_route(struct call *call, const struct route_change *change)
{
    const char *key = ec2_check_exactly_one(call, TARGETS, "target, such as GatewayId");
    if (key == NULL)
        return NULL;
    const char *id = value_text_or(call->params, key, "local");
    if (text_is(id, "local") && !is_local(change->existing)) {
        aws_invalid(call, "Only the route to a block of the VPC can have the local target");
        return NULL;
    }
    if (!check_target(call, &change->table, id))
        return NULL;
    /* EC2 reports these two as gateways. */
    if (text_is(key, "VpcEndpointId") || text_is(key, "LocalTarget"))
        key = "GatewayId";
    return route_new(key, id, value_text_or(change->existing, "Origin", "CreateRoute"));
}

/* Takes over `route`. NULL deletes. */
static void store_route(struct route_change *change, json_t *route)
{
    route_table_set_route(&change->table, change->key, destination_of(change), route);
}

/* A create that is sent again succeeds. */
static bool check_absent(struct call *call, const struct route_change *change, json_t *route)
{
    json_object_set(route, change->key, change->destination);
    if (change->existing != NULL)
        return json_equal(change->existing, route) ||
               aws_refuse(call, "RouteAlreadyExists", "The route identified by %s already exists.",
                          destination_of(change));
    size_t count = json_array_size(json_object_get(change->table.description, "RouteSet"));
    return ec2_check_quota(call, "RouteLimitExceeded", count + 1, ROUTE_QUOTA);
}

static bool check_present(struct call *call, const struct route_change *change)
{
    return change->existing != NULL || aws_refuse(call, "InvalidRoute.NotFound",
                                                  "no route with destination %s in route table %s",
                                                  destination_of(change), change->table.id);
}

static void put_route(struct call *call, bool replaces)
{
    struct route_change change;
    json_t *route = open_route(call, &change) ? read_route(call, &change) : NULL;
    if (route != NULL &&
        (replaces ? check_present(call, &change) : check_absent(call, &change, route)))
        store_route(&change, json_incref(route));
    json_decref(route);
    json_decref(change.destination);
}

static void create_route(struct call *call)
{
    put_route(call, false);
}

static void replace_route(struct call *call)
{
    put_route(call, true);
}

static void delete_route(struct call *call)
{
    struct route_change change;
    if (open_route(call, &change) && check_present(call, &change)) {
        if (is_local(change.existing))
            aws_invalid(call, "cannot remove local route %s in route table %s",
                        destination_of(&change), change.table.id);
        else
            store_route(&change, NULL);
    }
    json_decref(change.destination);
}

#define ROUTE_FIELDS                                                                               \
    {ROUTE_TABLE_FIELD}, {"DestinationCidrBlock"}, {"DestinationIpv6CidrBlock"},                   \
        {"DestinationPrefixListId"},                                                               \
    {                                                                                              \
        DRY_RUN_FIELD                                                                              \
    }

static const struct field put_input[] = {
    ROUTE_FIELDS,
    {"GatewayId", .refers = &gateway_kind.base},
    {"NatGatewayId", .refers = &nat_gateway_kind.base},
    {"EgressOnlyInternetGatewayId", .refers = &egress_gateway_kind.base},
    {"VpcEndpointId", .refers = &vpc_endpoint_kind.base},
    {"TransitGatewayId"},
    {"InstanceId"},
    {"NetworkInterfaceId"},
    {"VpcPeeringConnectionId"},
    {"CarrierGatewayId"},
    {"LocalGatewayId"},
    {"CoreNetworkArn"},
    {"OdbNetworkArn"},
    {"LocalTarget", FIELD_BOOLEAN},
    {0},
};

static const struct field delete_input[] = {ROUTE_FIELDS, {0}};

const struct aws_operation ec2_route_operations[] = {
    {"CreateRoute", EFFECT_UPDATE, &route_table_kind.base, put_input, create_route,
     .duplicate = "RouteAlreadyExists"},
    {"ReplaceRoute", EFFECT_UPDATE, &route_table_kind.base, put_input, replace_route},
    {"DeleteRoute", EFFECT_UPDATE, &route_table_kind.base, delete_input, delete_route},
    {0},
};
