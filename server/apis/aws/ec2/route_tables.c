#include "apis/aws/ec2/route_tables.h"

#include "apis/aws/ec2/blocks.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/tags.h"
#include "base/hash.h"

#define NAMELESS "routes"
#define ASSOCIATIONS "AssociationSet"
#define ASSOCIATION_ID "RouteTableAssociationId"
#define BY_SUBNET "association.subnet-id"
#define BY_ASSOCIATION "association.route-table-association-id"

enum { ROUTE_TABLE_QUOTA = 200 };

const struct ec2_kind route_table_kind = {
    {"ec2.routetables", "routeTable ID", "route-table", "RouteTableId", "RouteTableSet",
     "InvalidRouteTableID.NotFound"},
    "rtb-",
    "InvalidRouteTableId.Malformed",
    (const struct ec2_filter[]){
        {"route-table-id", "RouteTableId"},
        {BY_ASSOCIATION, ASSOCIATIONS "." ASSOCIATION_ID, true},
        {BY_SUBNET, ASSOCIATIONS ".SubnetId", true},
        {"vpc-id", "VpcId", true},
        {"association.gateway-id", ASSOCIATIONS ".GatewayId"},
        {"association.main", ASSOCIATIONS ".Main"},
        {"association.route-table-id", ASSOCIATIONS ".RouteTableId"},
        {"owner-id", "OwnerId"},
        {"route.destination-cidr-block", "RouteSet.DestinationCidrBlock"},
        {"route.destination-ipv6-cidr-block", "RouteSet.DestinationIpv6CidrBlock"},
        {"route.gateway-id", "RouteSet.GatewayId"},
        {"route.nat-gateway-id", "RouteSet.NatGatewayId"},
        {"route.origin", "RouteSet.Origin"},
        {"route.state", "RouteSet.State"},
        {0},
    },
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

/* Associates a table that is being drafted or edited with a subnet, or for NULL makes it the main
 * one. Returns the association, which the table owns. */
static json_t *add_association(struct entity *table, const char *subnet_id)
{
    uint64_t hash = hash_text(hash_text(0, table->id), subnet_id != NULL ? subnet_id : "");
    json_t *association =
        json_pack("{so ss ss* sb s{ss}}", ASSOCIATION_ID, ec2_id_from_hash("rtbassoc-", hash),
                  "RouteTableId", table->id, "SubnetId", subnet_id, "Main", subnet_id == NULL,
                  "AssociationState", "State", "associated");
    json_array_append_new(value_unshare_member(table->description, ASSOCIATIONS), association);
    return association;
}

/* The association with that id under `key`, and its position; or NULL. */
static json_t *find_association(const struct entity *table, const char *key, const char *id,
                                size_t *index)
{
    json_t *association;
    json_array_foreach (associations_of(table), (*index), association)
        if (text_is(value_text(association, key), id))
            return association;
    return NULL;
}

/* Returns a new reference to the association, which must be there. */
static json_t *drop_association(struct entity *table, const char *key, const char *id)
{
    size_t index;
    json_t *dropped = json_incref(find_association(table, key, id, &index));
    json_array_remove(value_unshare_member(entity_edit(table), ASSOCIATIONS), index);
    entity_save(table);
    return dropped;
}

void route_tables_forget_subnet(const struct entity *subnet)
{
    struct lookup tables;
    for (lookup_start(&tables, subnet->region, NULL, &route_table_kind, BY_SUBNET, subnet->id);
         lookup_next(&tables);)
        json_decref(drop_association(&tables.found, "SubnetId", subnet->id));
}

static void draft_table(const struct entity *vpc, const char *name, struct entity *table)
{
    json_t *routes = json_array();
    struct cidr block;
    for (int ipv6 = 0; ipv6 < 2 && ec2_block_get(vpc, ipv6 ? AF_INET6 : AF_INET, &block); ipv6++)
        json_array_append_new(routes,
                              json_pack("{so ss ss ss}",
                                        ipv6 ? "DestinationIpv6CidrBlock" : "DestinationCidrBlock",
                                        cidr_text(&block), "GatewayId", "local", "Origin",
                                        "CreateRouteTable", "State", "active"));
    entity_draft(vpc->region, &route_table_kind, vpc->id, name,
                 json_pack("{ss ss so s[] s[]}", "VpcId", vpc->id, "OwnerId", AWS_ACCOUNT,
                           "RouteSet", routes, ASSOCIATIONS, "PropagatingVgwSet"),
                 table);
}

void route_table_create_main(const struct entity *vpc, const char *gateway_id)
{
    struct entity table;
    draft_table(vpc, DEFAULT_NAME, &table);
    add_association(&table, NULL);
    if (gateway_id != NULL)
        json_array_append_new(json_object_get(table.description, "RouteSet"),
                              json_pack("{ss ss ss ss}", "DestinationCidrBlock", "0.0.0.0/0",
                                        "GatewayId", gateway_id, "Origin", "CreateRoute", "State",
                                        "active"));
    entity_save(&table);
}

/* Finds the table in the call's VPC that an earlier create with its ClientToken made. */
static bool find_by_token(const struct call *call, struct lookup *tables)
{
    const char *token = value_text(call->params, "ClientToken");
    for (lookup_start(tables, aws_detail(call)->region, NULL, &route_table_kind, "vpc-id",
                      value_text(call->params, "VpcId"));
         token != NULL && lookup_next(tables);)
        if (text_is(value_text(tables->found.value, "ClientToken"), token))
            return true;
    return false;
}

static void concern_new(struct call *call)
{
    struct lookup earlier;
    if (find_by_token(call, &earlier))
        call_concerns(call, aws_collection(call, route_table_kind.base.collection),
                      earlier.found.name);
    else
        entity_concern_next(call, value_text(call->params, "VpcId"), ec2_tags_name(call, NAMELESS));
}

static void create_route_table(struct call *call)
{
    struct entity vpc;
    struct lookup table;
    if (!ec2_tags_check(call) || !entity_open_given(call, &vpc_kind, &vpc))
        return;
    if (!find_by_token(call, &table)) {
        size_t count = lookup_count(vpc.region, &route_table_kind, "vpc-id", vpc.id);
        if (!ec2_check_quota(call, "RouteTableLimitExceeded", count + 1, ROUTE_TABLE_QUOTA))
            return;
        draft_table(&vpc, ec2_tags_name(call, NAMELESS), &table.found);
        ec2_tags_apply(call, &table.found);
        value_copy_members(table.found.value, call->params, WORDS("ClientToken"));
        entity_save(&table.found);
    }
    aws_reply(call, value_copy_members(json_pack("{sO}", "RouteTable", table.found.description),
                                       call->params, WORDS("ClientToken")));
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

static bool check_same_vpc(struct call *call, const struct entity *table,
                           const struct entity *other)
{
    return text_is(entity_text(table, "VpcId"), entity_text(other, "VpcId")) ||
           aws_invalid(call, "Route table %s and %s %s belong to different networks", table->id,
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
    struct entity table, subnet;
    if (!entity_open_given(call, &route_table_kind, &table) ||
        !entity_open_given(call, &subnet_kind, &subnet) || !check_same_vpc(call, &table, &subnet))
        return;
    json_t *existing = find_association(&table, "SubnetId", subnet.id, &(size_t){0});
    if (existing != NULL) {
        reply_associated(call, "AssociationId", existing);
    } else if (lookup_count(table.region, &route_table_kind, BY_SUBNET, subnet.id) > 0) {
        aws_refuse(
            call, "Resource.AlreadyAssociated",
            "the specified association for route table %s conflicts with an existing association",
            table.id);
    } else {
        entity_edit(&table);
        reply_associated(call, "AssociationId", add_association(&table, subnet.id));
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
           aws_refuse(call, "InvalidAssociationID.NotFound",
                      "The association ID '%s' does not exist",
                      value_text(call->params, "AssociationId"));
}

static void disassociate_route_table(struct call *call)
{
    const char *id = value_text(call->params, "AssociationId");
    struct entity table;
    if (!open_associated(call, &table))
        return;
    if (value_is_true(find_association(&table, ASSOCIATION_ID, id, &(size_t){0}), "Main"))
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
        !check_same_vpc(call, &table, &earlier))
        return;
    json_t *dropped =
        drop_association(&earlier, ASSOCIATION_ID, value_text(call->params, "AssociationId"));
    if (text_is(table.id, earlier.id))
        table = earlier;
    entity_edit(&table);
    reply_associated(call, "NewAssociationId",
                     add_association(&table, value_text(dropped, "SubnetId")));
    entity_save(&table);
    json_decref(dropped);
}

static const char *association_of(const struct entity *subnet)
{
    struct entity table;
    if (!lookup_first(subnet->region, NULL, &route_table_kind, BY_SUBNET, subnet->id, &table))
        return NULL;
    return value_text(find_association(&table, "SubnetId", subnet->id, &(size_t){0}),
                      ASSOCIATION_ID);
}

static const struct ec2_kind association_kind = {
    {.noun = "association"}, "rtbassoc-", .named_after = &subnet_kind, .id_from = association_of};

#define ASSOCIATION_FIELD                                                                          \
    "AssociationId", .required = true, .max = EC2_MAX_TEXT_LENGTH, .refers = &association_kind.base

static const struct field create_input[] = {
    {VPC_FIELD},
    {"ClientToken", .max = 64},
    {TAG_SPECIFICATION_FIELD("route-table")},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field describe_input[] = {
    {"RouteTableId", IDS_OF(route_table_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {{ROUTE_TABLE_FIELD}, {DRY_RUN_FIELD}, {0}};

static const struct field associate_input[] = {
    {ROUTE_TABLE_FIELD},
    {"SubnetId", ID_OF(subnet_kind), .required = true},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field disassociate_input[] = {{ASSOCIATION_FIELD}, {DRY_RUN_FIELD}, {0}};
static const struct field replace_input[] = {
    {ASSOCIATION_FIELD}, {ROUTE_TABLE_FIELD}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_route_table_operations[] = {
    {"CreateRouteTable", EFFECT_CREATE, &route_table_kind.base, create_input, create_route_table,
     concern_new},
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
