#include "apis/aws/ec2/route_tables.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "base/hash.h"

#define ROUTES "RouteSet"
#define ASSOCIATIONS "AssociationSet"
#define ASSOCIATION_ID "RouteTableAssociationId"
#define BY_SUBNET "association.subnet-id"
#define BY_GATEWAY "association.gateway-id"
#define BY_ASSOCIATION "association.route-table-association-id"

enum { ROUTE_TABLE_QUOTA = 200 };

static bool has_lost_target(struct aws_region *region, json_t *route)
{
    const char *key;
    json_t *member;
    json_object_foreach (route, key, member) {
        const char *id = json_string_value(member);
        struct entity target;
        if (ec2_id_is_own(id) && ec2_kind_of_id(id) != &any_ec2_kind &&
            !entity_find(region, NULL, ec2_kind_of_id(id), id, &target))
            return true;
    }
    return false;
}

/* A route outlives its target, as a black hole. */
static json_t *describe_table(UNUSED struct call *call, const struct entity *table)
{
    json_t *description = json_incref(table->description);
    ITEM_EACH (route, json_object_get(table->description, ROUTES)) {
        if (!has_lost_target(table->region, route))
            continue;
        json_t *lost = json_copy(route);
        json_object_set_new(lost, "State", json_string("blackhole"));
        json_array_set_new(value_unshare_member(value_unshare(&description), ROUTES), route_index,
                           lost);
    }
    return description;
}

const struct ec2_kind route_table_kind = {
    {"ec2.routetables", "routeTable ID", "route-table", "RouteTableId", "RouteTableSet",
     "InvalidRouteTableID.NotFound"},
    "rtb-",
    "InvalidRouteTableId.Malformed",
    (const struct ec2_filter[]){
        {"route-table-id", "RouteTableId"},
        {BY_ASSOCIATION, ASSOCIATIONS "." ASSOCIATION_ID, true},
        {BY_SUBNET, ASSOCIATIONS ".SubnetId", true},
        {BY_GATEWAY, ASSOCIATIONS ".GatewayId", true},
        {"vpc-id", "VpcId", true},
        {ROUTE_BY_GATEWAY, ROUTES ".GatewayId", true},
        {"association.main", ASSOCIATIONS ".Main"},
        {"association.route-table-id", ASSOCIATIONS ".RouteTableId"},
        {"owner-id", "OwnerId"},
        {"route.destination-cidr-block", ROUTES ".DestinationCidrBlock"},
        {"route.destination-ipv6-cidr-block", ROUTES ".DestinationIpv6CidrBlock"},
        {"route.destination-prefix-list-id", ROUTES ".DestinationPrefixListId"},
        {"route.egress-only-internet-gateway-id", ROUTES ".EgressOnlyInternetGatewayId"},
        {"route.instance-id", ROUTES ".InstanceId"},
        {"route.nat-gateway-id", ROUTES ".NatGatewayId"},
        {"route.origin", ROUTES ".Origin"},
        {"route.state", ROUTES ".State"},
        {"route.transit-gateway-id", ROUTES ".TransitGatewayId"},
        {"route.vpc-peering-connection-id", ROUTES ".VpcPeeringConnectionId"},
        {0},
    },
    describe_table,
    .default_name = "routes",
};

static json_t *associations_of(const struct entity *table)
{
    return json_object_get(table->description, ASSOCIATIONS);
}

bool route_table_is_main(const struct entity *table)
{
    for (size_t i = 0; i < json_array_size(associations_of(table)); i++)
        if (value_is_true(json_array_get(associations_of(table), i), "Main"))
            return true;
    return false;
}

/* The member of an association that holds this id of a subnet or an internet gateway. */
static const char *key_for(const char *id)
{
    return ec2_kind_of_id(id) == &gateway_kind ? "GatewayId" : "SubnetId";
}

static const char *filter_for(const char *id)
{
    return ec2_kind_of_id(id) == &gateway_kind ? BY_GATEWAY : BY_SUBNET;
}

/* Associates a table that is being drafted or edited with a subnet or a gateway, or for NULL makes
 * it the main one. Returns the association, which the table owns. */
static json_t *add_association(struct entity *table, const char *id)
{
    uint64_t hash = hash_text(hash_text(0, table->id), id != NULL ? id : "");
    json_t *association = json_pack(
        "{so ss ss* sb s{ss}}", ASSOCIATION_ID, ec2_id_from_hash("rtbassoc-", hash), "RouteTableId",
        table->id, key_for(id), id, "Main", id == NULL, "AssociationState", "State", "associated");
    json_array_append_new(value_unshare_member(table->description, ASSOCIATIONS), association);
    return association;
}

/* The association with that id under `key`, or NULL. */
static json_t *find_association(const struct entity *table, const char *key, const char *id)
{
    return json_array_get(associations_of(table), aws_find_item(associations_of(table), key, id));
}

/* Returns a new reference to the association, which must be there. */
static json_t *drop_association(struct entity *table, const char *key, const char *id)
{
    size_t index = aws_find_item(associations_of(table), key, id);
    json_t *dropped = json_incref(json_array_get(associations_of(table), index));
    json_array_remove(value_unshare_member(entity_edit(table), ASSOCIATIONS), index);
    entity_save(table);
    return dropped;
}

void route_tables_forget(const struct entity *associated)
{
    const char *id = associated->id;
    struct entity table;
    if (lookup_first(associated->region, NULL, &route_table_kind, filter_for(id), id, &table))
        json_decref(drop_association(&table, key_for(id), id));
}

json_t *route_new(const char *key, const char *id, const char *origin)
{
    return json_pack("{ss ss ss}", key, id, "Origin", origin, "State", "active");
}

json_t *route_table_route(const struct entity *table, const char *key, const char *destination)
{
    json_t *routes = json_object_get(table->description, ROUTES);
    return json_array_get(routes, aws_find_item(routes, key, destination));
}

/* For a table that is being drafted or edited. */
static void put_route(struct entity *table, const char *key, const char *destination, json_t *route)
{
    json_t *routes = value_unshare_member(table->description, ROUTES);
    size_t index = aws_find_item(routes, key, destination);
    json_array_remove(routes, index);
    if (route == NULL)
        return;
    json_object_set_new(route, key, json_string(destination));
    json_array_insert_new(routes, index, route);
}

void route_table_set_route(struct entity *table, const char *key, const char *destination,
                           json_t *route)
{
    entity_edit(table);
    put_route(table, key, destination, route);
    entity_save(table);
}

static void put_local_route(struct entity *table, const struct cidr *block, bool present)
{
    json_t *destination = cidr_text(block);
    put_route(table, block->family == AF_INET ? "DestinationCidrBlock" : "DestinationIpv6CidrBlock",
              json_string_value(destination),
              present ? route_new("GatewayId", "local", "CreateRouteTable") : NULL);
    json_decref(destination);
}

void route_tables_set_local_route(const struct entity *vpc, const struct cidr *block, bool present)
{
    struct lookup tables;
    lookup_start(&tables, vpc->region, NULL, &route_table_kind, "vpc-id", vpc->id);
    while (lookup_next(&tables)) {
        entity_edit(&tables.found);
        put_local_route(&tables.found, block, present);
        entity_save(&tables.found);
    }
}

static bool draft_table(UNUSED struct call *call, const struct entity *vpc, const char *name,
                        struct entity *table)
{
    entity_draft(vpc->region, &route_table_kind, vpc->id, name,
                 json_pack("{ss ss s[] s[] s[]}", "VpcId", vpc->id, "OwnerId", AWS_ACCOUNT, ROUTES,
                           ASSOCIATIONS, "PropagatingVgwSet"),
                 table);
    struct cidr block;
    for (int ipv6 = 0; ipv6 < 2; ipv6++)
        for (size_t i = 0; ec2_block_get(vpc, ipv6 ? AF_INET6 : AF_INET, i, &block); i++)
            put_local_route(table, &block, true);
    return true;
}

void route_table_create_main(const struct entity *vpc, const char *gateway_id)
{
    struct entity table;
    draft_table(NULL, vpc, DEFAULT_NAME, &table);
    add_association(&table, NULL);
    if (gateway_id != NULL)
        put_route(&table, "DestinationCidrBlock", "0.0.0.0/0",
                  route_new("GatewayId", gateway_id, "CreateRoute"));
    entity_save(&table);
}

static void create_route_table(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"RouteTable", "RouteTableLimitExceeded",
                                           ROUTE_TABLE_QUOTA, draft_table});
}

static void delete_route_table(struct call *call)
{
    struct entity table;
    if (!entity_open_given(call, &route_table_kind, &table))
        return;
    if (json_array_size(associations_of(&table)) > 0)
        entity_refuse_in_use(call, &route_table_kind, table.id);
    else
        entity_delete(&table);
}

bool route_table_check_vpc(struct call *call, const struct entity *table,
                           const struct entity *other)
{
    return text_is(entity_vpc_id(table), entity_vpc_id(other)) ||
           aws_invalid(call, "route table %s and %s %s belong to different networks", table->id,
                       other->kind->base.arn_type, other->id);
}

static void reply_associated(struct call *call, const char *key, json_t *association)
{
    aws_reply(call,
              json_pack("{sO sO}", key, json_object_get(association, ASSOCIATION_ID),
                        "AssociationState", json_object_get(association, "AssociationState")));
}

static void associate_route_table(struct call *call)
{
    const char *key =
        ec2_check_exactly_one(call, WORDS("SubnetId", "GatewayId"), "of SubnetId and GatewayId");
    const char *id = value_text(call->params, key);
    struct entity table, other;
    if (key == NULL || !entity_open_given(call, &route_table_kind, &table) ||
        !entity_open(call, ec2_kind_of_id(id), id, &other) ||
        !route_table_check_vpc(call, &table, &other))
        return;
    json_t *existing = find_association(&table, key, id);
    if (existing != NULL) {
        reply_associated(call, "AssociationId", existing);
    } else if (lookup_count(table.region, &route_table_kind, filter_for(id), id) > 0) {
        aws_refuse(
            call, "Resource.AlreadyAssociated",
            "the specified association for route table %s conflicts with an existing association",
            table.id);
    } else {
        entity_edit(&table);
        reply_associated(call, "AssociationId", add_association(&table, id));
        entity_save(&table);
    }
}

static void concern_associated(struct call *call)
{
    lookup_concern_owner(call, BY_ASSOCIATION, "AssociationId");
}

static bool open_associated(struct call *call, struct entity *table)
{
    return lookup_open_owner(call, BY_ASSOCIATION, "AssociationId", table) ||
           ec2_refuse_missing_association(call);
}

static void disassociate_route_table(struct call *call)
{
    const char *id = value_text(call->params, "AssociationId");
    struct entity table;
    if (!open_associated(call, &table))
        return;
    if (value_is_true(find_association(&table, ASSOCIATION_ID, id), "Main"))
        aws_invalid(call, "cannot disassociate the main route table association %s", id);
    else
        json_decref(drop_association(&table, ASSOCIATION_ID, id));
}

static void replace_route_table_association(struct call *call)
{
    struct entity earlier;
    struct entity table;
    if (!ec2_id_check_own(call, aws_invalid_code(call),
                          value_text(call->params, "AssociationId")) ||
        !open_associated(call, &earlier) || !entity_open_given(call, &route_table_kind, &table) ||
        !route_table_check_vpc(call, &table, &earlier))
        return;
    json_t *dropped =
        drop_association(&earlier, ASSOCIATION_ID, value_text(call->params, "AssociationId"));
    if (text_is(table.id, earlier.id))
        table = earlier;
    entity_edit(&table);
    reply_associated(call, "NewAssociationId",
                     add_association(&table, value_text_or(dropped, "SubnetId",
                                                           value_text(dropped, "GatewayId"))));
    entity_save(&table);
    json_decref(dropped);
}

static json_t *association_of(const struct entity *subnet)
{
    struct entity table;
    if (!lookup_first(subnet->region, NULL, &route_table_kind, BY_SUBNET, subnet->id, &table))
        return NULL;
    return json_incref(
        json_object_get(find_association(&table, "SubnetId", subnet->id), ASSOCIATION_ID));
}

static const struct ec2_kind association_kind = {
    {.noun = "association"}, "rtbassoc-", .named_after = &subnet_kind, .id_from = association_of};

static const struct field create_input[] = {
    {VPC_FIELD}, {CLIENT_TOKEN_FIELD}, {TAG_SPECIFICATION_FIELD("route-table")}, {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"RouteTableId", IDS_OF(route_table_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {{ROUTE_TABLE_FIELD}, {DRY_RUN_FIELD}, {0}};

static const struct field associate_input[] = {
    {ROUTE_TABLE_FIELD},
    {"SubnetId", ID_OF(subnet_kind)},
    {"GatewayId", ID_OF(gateway_kind)},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field disassociate_input[] = {
    {ASSOCIATION_FIELD(association_kind)}, {DRY_RUN_FIELD}, {0}};
static const struct field replace_input[] = {
    {ASSOCIATION_FIELD(association_kind)}, {ROUTE_TABLE_FIELD}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_route_table_operations[] = {
    {"CreateRouteTable", EFFECT_CREATE, &route_table_kind.base, create_input, create_route_table,
     ec2_concern_new},
    {"DescribeRouteTables", EFFECT_READ, &route_table_kind.base, describe_input, ec2_describe},
    {"DeleteRouteTable", EFFECT_DELETE, &route_table_kind.base, delete_input, delete_route_table},
    {"AssociateRouteTable", EFFECT_UPDATE, &route_table_kind.base, associate_input,
     associate_route_table, .duplicate = "Resource.AlreadyAssociated"},
    {"DisassociateRouteTable", EFFECT_UPDATE, &route_table_kind.base, disassociate_input,
     disassociate_route_table, concern_associated},
    {"ReplaceRouteTableAssociation", EFFECT_UPDATE, &route_table_kind.base, replace_input,
     replace_route_table_association},
    {0},
};
