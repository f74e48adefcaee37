/* VPC endpoints. A gateway endpoint has a route in each of its route tables, and an endpoint of any
 * other type has a network interface in each of its subnets. */
#include "apis/aws/ec2/create.h"
#include "apis/aws/ec2/endpoint_services.h"
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/interfaces.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/route_tables.h"
#include "apis/aws/ec2/vpcs.h"
#include "core/work.h"

#define INTERFACES "NetworkInterfaceIdSet"
#define FULL_ACCESS                                                                                \
    "{\"Version\":\"2008-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Principal\":\"*\","        \
    "\"Action\":\"*\",\"Resource\":\"*\"}]}"

enum { MAX_POLICY_LENGTH = 20480 };

static bool is_gateway(json_t *endpoint)
{
    return text_is(value_text(endpoint, "VpcEndpointType"), "Gateway");
}

/* A new array of the ids of the route tables that a gateway endpoint is in. Its routes tell. */
static json_t *route_table_ids(struct view *view, const struct entity *endpoint)
{
    json_t *ids = json_array();
    struct lookup tables;
    lookup_start(&tables, endpoint->region, view, &route_table_kind, ROUTE_BY_GATEWAY,
                 endpoint->id);
    while (is_gateway(endpoint->description) && lookup_next(&tables))
        json_array_append_new(ids, json_string(tables.found.id));
    return ids;
}

static json_t *describe_endpoint(struct call *call, const struct entity *endpoint)
{
    json_t *description = json_copy(endpoint->description);
    json_object_set_new(description, "RouteTableIdSet", route_table_ids(&call->view, endpoint));
    return description;
}

const struct ec2_kind vpc_endpoint_kind = {
    {"ec2.vpcendpoints", "Vpc Endpoint Id", "vpc-endpoint", "VpcEndpointId", "VpcEndpointSet",
     "InvalidVpcEndpointId.NotFound"},
    "vpce-",
    "InvalidVpcEndpointId.Malformed",
    (const struct ec2_filter[]){
        {"vpc-endpoint-id", "VpcEndpointId"},
        {"vpc-id", "VpcId", true},
        {"ip-address-type", "IpAddressType"},
        {"service-name", "ServiceName"},
        {"service-region", "ServiceRegion"},
        {"vpc-endpoint-state", "State"},
        {"vpc-endpoint-type", "VpcEndpointType"},
        {0},
    },
    describe_endpoint,
    .default_name = "endpoint",
};

/* What an endpoint is to become. Each member is owned, and the last three are arrays of ids. */
struct endpoint_change {
    json_t *settings, *tables, *subnets, *groups;
};

static void free_change(struct endpoint_change *change)
{
    json_decref(change->settings);
    json_decref(change->tables);
    json_decref(change->subnets);
    json_decref(change->groups);
}

/* Applies the call's lists NAME, AddNAME and RemoveNAME to `ids`. What they add must be in the VPC.
 */
static bool read_ids(struct call *call, const struct entity *vpc, const struct ec2_kind *kind,
                     const char *name, json_t *ids)
{
    char *add = xasprintf("%s%s", call->effect == EFFECT_CREATE ? "" : "Add", name);
    char *remove = xasprintf("Remove%s", name);
    json_t *added = json_object_get(call->params, add);
    json_t *removed = json_object_get(call->params, remove);
    free(add);
    free(remove);
    ITEM_EACH (id, added) {
        struct entity entity;
        if (!entity_open(call, kind, json_string_value(id), &entity))
            return false;
        if (!text_is(entity_text(&entity, "VpcId"), vpc->id))
            return aws_refuse(call, "InvalidParameter", "The %s %s does not belong to the vpc %s",
                              kind->base.arn_type, entity.id, vpc->id);
        if (!value_has_text(ids, entity.id))
            json_array_append(ids, id);
    }
    for (size_t i = json_array_size(ids); i-- > 0;)
        if (value_has_text(removed, json_string_value(json_array_get(ids, i))))
            json_array_remove(ids, i);
    return true;
}

static bool check_type(struct call *call, const struct endpoint_change *change)
{
    const char *type = value_text(change->settings, "VpcEndpointType");
    bool gateway = is_gateway(change->settings), interface = text_is(type, "Interface");
    const char *extra = NULL;
    if (!gateway && json_array_size(change->tables) > 0)
        extra = "Route table IDs are";
    else if (gateway && json_array_size(change->subnets) > 0)
        extra = "Subnet IDs are";
    else if (!interface && json_array_size(change->groups) > 0)
        extra = "Security group IDs are";
    else if (!interface && value_is_true(change->settings, "PrivateDnsEnabled"))
        extra = "Private DNS is";
    return extra == NULL ||
           aws_refuse(call, "InvalidParameter", "%s not supported for %s endpoints.", extra, type);
}

static const char *address_in(const struct call *call, const char *subnet_id)
{
    json_t *configurations = json_object_get(call->params, "SubnetConfiguration");
    size_t index = aws_find_item(configurations, "SubnetId", subnet_id);
    return value_text(json_array_get(configurations, index), "Ipv4");
}

/* `earlier` holds the ids of the subnets in which the endpoint has its interface already. */
static bool check_subnets(struct call *call, json_t *ids, json_t *earlier)
{
    json_t *zones = json_object();
    ITEM_EACH (id, ids) {
        struct entity subnet;
        entity_find(aws_detail(call)->region, NULL, &subnet_kind, json_string_value(id), &subnet);
        if (value_count(zones, entity_text(&subnet, "AvailabilityZone"), 1) > 1)
            aws_refuse_plainly(call, "DuplicateSubnetsInSameZone");
        else if (!value_has_text(earlier, subnet.id))
            interface_check_address(call, &subnet, address_in(call, subnet.id));
        if (call->error != NULL)
            break;
    }
    json_decref(zones);
    return call->error == NULL;
}

/* A route table leads to a service through one endpoint at most. */
static bool check_tables(struct call *call, const struct endpoint_change *change)
{
    json_t *list = endpoint_service_prefix_list(value_text(change->settings, "ServiceName"));
    ITEM_EACH (id, change->tables) {
        struct entity table;
        entity_find(aws_detail(call)->region, NULL, &route_table_kind, json_string_value(id),
                    &table);
        json_t *route =
            route_table_route(&table, "DestinationPrefixListId", json_string_value(list));
        if (call->error == NULL && route != NULL &&
            !text_is(value_text(route, "GatewayId"), value_text(change->settings, "VpcEndpointId")))
            aws_refuse(call, "RouteAlreadyExists",
                       "route table %s already has a route with destination-prefix-list-id %s",
                       table.id, json_string_value(list));
    }
    json_decref(list);
    return call->error == NULL;
}

static bool read_settings(struct call *call, const struct entity *vpc, json_t *settings)
{
    value_copy_members(settings, call->params,
                       WORDS("PolicyDocument", "PrivateDnsEnabled", "IpAddressType"));
    if (value_is_true(call->params, "ResetPolicy"))
        json_object_set_new(settings, "PolicyDocument", json_string(FULL_ACCESS));
    json_object_update(value_unshare_member(settings, "DnsOptions"),
                       json_object_get(call->params, "DnsOptions"));
    json_t *policy = json_loads(value_text_or(settings, "PolicyDocument", "{}"), 0, NULL);
    bool is_policy = json_is_object(policy);
    json_decref(policy);
    if (!is_policy)
        return aws_refuse_plainly(call, "InvalidPolicyDocument");
    return !value_is_true(settings, "PrivateDnsEnabled") ||
           (json_is_true(value_at(vpc->value, VPC_ATTRIBUTES ".EnableDnsSupport.Value")) &&
            json_is_true(value_at(vpc->value, VPC_ATTRIBUTES ".EnableDnsHostnames.Value"))) ||
           aws_refuse(call, "InvalidParameter",
                      "Enabling private DNS requires both enableDnsSupport and enableDnsHostnames "
                      "VPC attributes set to true for %s",
                      vpc->id);
}

/* `change` comes with the endpoint as it is, and leaves with the call's wishes applied. */
static bool read_change(struct call *call, const struct entity *vpc, struct endpoint_change *change)
{
    return read_ids(call, vpc, &route_table_kind, "RouteTableId", change->tables) &&
           read_ids(call, vpc, &subnet_kind, "SubnetId", change->subnets) &&
           read_ids(call, vpc, &security_group_kind, "SecurityGroupId", change->groups) &&
           read_settings(call, vpc, change->settings) && check_type(call, change) &&
           check_subnets(call, change->subnets, json_object_get(change->settings, "SubnetIdSet")) &&
           check_tables(call, change);
}

/* `wanted` may be NULL for none. */
static void sync_routes(const struct entity *endpoint, json_t *wanted)
{
    json_t *ids = route_table_ids(NULL, endpoint);
    json_t *list = endpoint_service_prefix_list(entity_text(endpoint, "ServiceName"));
    json_array_extend(ids, wanted);
    ITEM_EACH (id, ids) {
        struct entity table;
        entity_find(endpoint->region, NULL, &route_table_kind, json_string_value(id), &table);
        route_table_set_route(&table, "DestinationPrefixListId", json_string_value(list),
                              value_has_text(wanted, table.id)
                                  ? route_new("GatewayId", endpoint->id, "CreateRoute")
                                  : NULL);
    }
    json_decref(list);
    json_decref(ids);
}

static void draft_interface(const struct call *call, const struct entity *endpoint,
                            const char *subnet_id, struct entity *interface)
{
    bool is_plain = text_is(entity_text(endpoint, "VpcEndpointType"), "Interface");
    char *label = xasprintf("VPC Endpoint Interface %s", endpoint->id);
    struct entity subnet;
    entity_find(endpoint->region, NULL, &subnet_kind, subnet_id, &subnet);
    interface_draft_for(endpoint, &subnet,
                        is_plain ? "vpc_endpoint" : "gateway_load_balancer_endpoint", label,
                        address_in(call, subnet_id), interface);
    free(label);
}

/* The ids of the interfaces stand in the order of their subnets. */
static void sync_interfaces(const struct call *call, struct entity *endpoint,
                            const struct endpoint_change *change)
{
    json_t *kept = json_object(), *ids = json_array();
    struct entity interface;
    ITEM_EACH (id, json_object_get(endpoint->description, INTERFACES)) {
        entity_find(endpoint->region, NULL, &interface_kind, json_string_value(id), &interface);
        if (value_has_text(change->subnets, entity_text(&interface, "SubnetId")))
            json_object_set(kept, entity_text(&interface, "SubnetId"), id);
        else
            entity_delete(&interface);
    }
    json_t *groups = interface_group_set(endpoint->region, change->groups);
    ITEM_EACH (subnet_id, change->subnets) {
        const char *id = value_text(kept, json_string_value(subnet_id));
        if (entity_find(endpoint->region, NULL, &interface_kind, id, &interface))
            entity_edit(&interface);
        else
            draft_interface(call, endpoint, json_string_value(subnet_id), &interface);
        json_object_set(interface.description, "GroupSet", groups);
        entity_save(&interface);
        json_array_append_new(ids, json_string(interface.id));
    }
    json_object_update_new(endpoint->description,
                           json_pack("{sO so so}", "SubnetIdSet", change->subnets, "GroupSet",
                                     groups, INTERFACES, ids));
    json_decref(kept);
}

/* A new DnsEntrySet. */
static json_t *dns_entries(const struct entity *endpoint)
{
    const char *service = entity_text(endpoint, "ServiceName");
    json_t *entries = json_array();
    if (!text_is(entity_text(endpoint, "VpcEndpointType"), "Interface"))
        return entries;
    json_t *domain = endpoint_service_domain(endpoint->region, service);
    json_array_append_new(entries,
                          json_pack("{ss++ ss}", "DnsName", endpoint->id, ".",
                                    json_string_value(domain), "HostedZoneId", "Z0RACEWAYVPCE"));
    json_decref(domain);
    if (value_is_true(endpoint->description, "PrivateDnsEnabled"))
        json_array_append_new(entries,
                              json_pack("{so ss}", "DnsName",
                                        endpoint_service_private_name(endpoint->region, service),
                                        "HostedZoneId", "Z0RACEWAYPRIVATE"));
    return entries;
}

/* For an endpoint that is being drafted or edited. */
static void apply_change(const struct call *call, struct entity *endpoint,
                         const struct endpoint_change *change)
{
    json_object_update(endpoint->description, change->settings);
    json_object_set_new(endpoint->description, "DnsEntrySet", dns_entries(endpoint));
    sync_routes(endpoint, change->tables);
    sync_interfaces(call, endpoint, change);
}

static void finish_creating(void *region, json_t *id, const struct work_outcome *outcome)
{
    struct entity endpoint;
    if (!entity_find(region, NULL, &vpc_endpoint_kind, json_string_value(id), &endpoint) ||
        !text_is(entity_text(&endpoint, "State"), "pending"))
        return;
    json_object_update_new(entity_edit(&endpoint),
                           json_pack("{ss ss*}", "State", outcome->failed ? "failed" : "available",
                                     "FailureReason", outcome->failed ? outcome->message : NULL));
    entity_save(&endpoint);
}

/* A deletion that fails leaves the endpoint `deleting` for good. */
static void finish_deleting(void *region, json_t *id, const struct work_outcome *outcome)
{
    struct entity endpoint;
    if (outcome->failed ||
        !entity_find(region, NULL, &vpc_endpoint_kind, json_string_value(id), &endpoint))
        return;
    sync_routes(&endpoint, NULL);
    ITEM_EACH (interface_id, json_object_get(endpoint.description, INTERFACES))
        interface_delete(region, json_string_value(interface_id));
    entity_delete(&endpoint);
}

static json_t *default_settings(const struct call *call, const struct entity *vpc, const char *type)
{
    const char *service = value_text(call->params, "ServiceName");
    bool is_amazons = strstr(service, ".vpce.") == NULL, is_plain = text_is(type, "Interface");
    return json_pack("{ss ss ss ss ss ss* sb ss s{ss} sb ss so}", "VpcEndpointType", type, "VpcId",
                     vpc->id, "ServiceName", service, "ServiceRegion", vpc->region->name, "State",
                     "pending", "PolicyDocument", is_amazons ? FULL_ACCESS : NULL,
                     "PrivateDnsEnabled", is_amazons && is_plain, "IpAddressType", "ipv4",
                     "DnsOptions", "DnsRecordIpType", is_plain ? "ipv4" : "service-defined",
                     "RequesterManaged", false, "OwnerId", AWS_ACCOUNT, "CreationTimestamp",
                     aws_timestamp(call));
}

static bool draft_endpoint(struct call *call, const struct entity *vpc, const char *name,
                           struct entity *endpoint)
{
    const char *type = value_text_or(call->params, "VpcEndpointType", "Gateway");
    const char *service = value_text(call->params, "ServiceName");
    if (service == NULL)
        return aws_refuse_absent(call, "ServiceName");
    if (!endpoint_service_check(call, service, type))
        return false;
    struct endpoint_change change = {default_settings(call, vpc, type), json_array(), json_array(),
                                     json_array()};
    bool accepted = read_change(call, vpc, &change);
    if (accepted) {
        struct entity group;
        if (text_is(type, "Interface") && json_array_size(change.groups) == 0 &&
            lookup_security_group(vpc->region, NULL, vpc->id, DEFAULT_NAME, &group))
            json_array_append_new(change.groups, json_string(group.id));
        entity_draft(vpc->region, &vpc_endpoint_kind, vpc->id, name, json_object(), endpoint);
        apply_change(call, endpoint, &change);
        work_start(call->world, finish_creating, vpc->region, json_string(endpoint->id), 0);
    }
    free_change(&change);
    return accepted;
}

static void create_endpoint(struct call *call)
{
    ec2_create(call, &(struct ec2_creator){"VpcEndpoint", .draft = draft_endpoint});
}

static void modify_endpoint(struct call *call)
{
    struct entity endpoint, vpc;
    if (!entity_open_given(call, &vpc_endpoint_kind, &endpoint))
        return;
    entity_find(endpoint.region, NULL, &vpc_kind, entity_text(&endpoint, "VpcId"), &vpc);
    struct endpoint_change change = {
        json_copy(endpoint.description), route_table_ids(NULL, &endpoint),
        json_copy(json_object_get(endpoint.description, "SubnetIdSet")), json_array()};
    ITEM_EACH (group, json_object_get(endpoint.description, "GroupSet"))
        json_array_append(change.groups, json_object_get(group, "GroupId"));
    if (read_change(call, &vpc, &change)) {
        entity_edit(&endpoint);
        apply_change(call, &endpoint, &change);
        entity_save(&endpoint);
    }
    free_change(&change);
}

/* An endpoint that cannot be deleted is listed in the answer, and does not fail the call. */
static void delete_endpoints(struct call *call)
{
    struct aws_region *region = aws_detail(call)->region;
    json_t *failures = json_array();
    ITEM_EACH (item, json_object_get(call->params, "VpcEndpointId")) {
        const char *id = json_string_value(item), *code = NULL, *problem = NULL;
        struct entity endpoint;
        if (!entity_find(region, &call->view, &vpc_endpoint_kind, id, &endpoint) ||
            !entity_find(region, NULL, &vpc_endpoint_kind, id, &endpoint)) {
            code = "InvalidVpcEndpoint.NotFound";
            problem = "does not exist";
        } else if (!is_gateway(endpoint.description) &&
                   lookup_finds_user(call, &route_table_kind, ROUTE_BY_GATEWAY, id)) {
            code = "InvalidParameter";
            problem = "must be removed from route tables before it can be deleted";
        } else if (!text_is(entity_text(&endpoint, "State"), "deleting")) {
            entity_set(&endpoint, "State", json_string("deleting"));
            work_start(call->world, finish_deleting, region, json_incref(item), 0);
        }
        if (code != NULL)
            json_array_append_new(
                failures, json_pack("{ss s{ss so}}", "ResourceId", id, "Error", "Code", code,
                                    "Message", json_sprintf("The endpoint '%s' %s", id, problem)));
    }
    aws_reply_with(call, "Unsuccessful", failures);
}

static const struct field dns_fields[] = {
    {"DnsRecordIpType", .choices = WORDS("ipv4", "dualstack", "ipv6", "service-defined")},
    {"PrivateDnsOnlyForInboundResolverEndpoint", FIELD_BOOLEAN},
    {0},
};

static const struct field subnet_fields[] = {
    {"SubnetId", .refers = &subnet_kind.base}, {"Ipv4"}, {0}};

#define SETTING_FIELDS                                                                             \
    {"PolicyDocument", .max = MAX_POLICY_LENGTH}, {"PrivateDnsEnabled", FIELD_BOOLEAN},            \
        {"IpAddressType", .choices = WORDS("ipv4", "dualstack", "ipv6")},                          \
        {"DnsOptions", FIELD_STRUCTURE, .members = dns_fields},                                    \
        {"SubnetConfiguration", FIELD_STRUCTURE, .list = MAX_IDS_A_CALL,                           \
         .members = subnet_fields},                                                                \
    {                                                                                              \
        DRY_RUN_FIELD                                                                              \
    }

static const struct field create_input[] = {
    {VPC_FIELD},
    {"ServiceName", .max = EC2_MAX_TEXT_LENGTH},
    {"VpcEndpointType",
     .choices = WORDS("Gateway", "Interface", "GatewayLoadBalancer", "Resource", "ServiceNetwork")},
    {"RouteTableId", IDS_OF(route_table_kind)},
    {"SubnetId", IDS_OF(subnet_kind)},
    {"SecurityGroupId", IDS_OF(security_group_kind)},
    {"ResourceConfigurationArn", .unsupported = true},
    {"ServiceNetworkArn", .unsupported = true},
    {CLIENT_TOKEN_FIELD},
    {TAG_SPECIFICATION_FIELD("vpc-endpoint")},
    SETTING_FIELDS,
    {0},
};

static const struct field modify_input[] = {
    {"VpcEndpointId", ID_OF(vpc_endpoint_kind), .required = true},
    {"AddRouteTableId", IDS_OF(route_table_kind)},
    {"RemoveRouteTableId", IDS_OF(route_table_kind)},
    {"AddSubnetId", IDS_OF(subnet_kind)},
    {"RemoveSubnetId", IDS_OF(subnet_kind)},
    {"AddSecurityGroupId", IDS_OF(security_group_kind)},
    {"RemoveSecurityGroupId", IDS_OF(security_group_kind)},
    {"ResetPolicy", FIELD_BOOLEAN},
    SETTING_FIELDS,
    {0},
};

static const struct field describe_input[] = {
    {"VpcEndpointId", IDS_OF(vpc_endpoint_kind)}, LISTING_FIELDS, {0}};
static const struct field delete_input[] = {
    {"VpcEndpointId", IDS_OF(vpc_endpoint_kind), .required = true}, {DRY_RUN_FIELD}, {0}};

const struct aws_operation ec2_endpoint_operations[] = {
    {"CreateVpcEndpoint", EFFECT_CREATE, &vpc_endpoint_kind.base, create_input, create_endpoint,
     ec2_concern_new},
    {"DescribeVpcEndpoints", EFFECT_READ, &vpc_endpoint_kind.base, describe_input, ec2_describe},
    {"ModifyVpcEndpoint", EFFECT_UPDATE, &vpc_endpoint_kind.base, modify_input, modify_endpoint},
    {"DeleteVpcEndpoints", EFFECT_DELETE, &vpc_endpoint_kind.base, delete_input, delete_endpoints},
    {0},
};
