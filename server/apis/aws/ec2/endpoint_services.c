#include "apis/aws/ec2/endpoint_services.h"

#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/zones.h"
#include "base/hash.h"

#define CUSTOM_MARK ".vpce-svc-"

/* Each has a prefix list, and offers gateway endpoints beside interface endpoints. */
#define GATEWAY_SERVICES "dynamodb", "s3", "s3express"

/* What a list without names shows. */
static const char *const *const listed_services =
    WORDS(GATEWAY_SERVICES, "ec2", "ecr.api", "ecr.dkr", "elasticloadbalancing", "kms", "logs",
          "secretsmanager", "sns", "sqs", "ssm", "sts");

/* What follows the region in "com.amazonaws.us-east-1.s3", or NULL if that is no service's name. */
static const char *short_name(const struct aws_region *region, const char *name)
{
    const char *in_region = strstr(name, region->name);
    const char *rest = text_after(text_after(in_region, region->name), ".");
    bool valid = rest != NULL && *rest != '\0' && in_region > name && in_region[-1] == '.' &&
                 name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-")] == '\0';
    return valid ? rest : NULL;
}

static bool offers(const struct aws_region *region, const char *name, const char *type)
{
    if (text_is(type, "Gateway"))
        return text_is_among(short_name(region, name), WORDS(GATEWAY_SERVICES));
    return text_is(type, "Interface") || strstr(name, CUSTOM_MARK) != NULL;
}

static bool check_name(struct call *call, const char *name)
{
    return short_name(aws_detail(call)->region, name) != NULL ||
           aws_refuse(call, "InvalidServiceName", "The Vpc Endpoint Service '%s' does not exist",
                      name);
}

bool endpoint_service_check(struct call *call, const char *name, const char *type)
{
    return check_name(call, name) &&
           (offers(aws_detail(call)->region, name, type) ||
            aws_refuse(call, "InvalidParameter",
                       "Endpoint type (%s) does not match available service types ([Interface]).",
                       type));
}

json_t *endpoint_service_prefix_list(const char *name)
{
    return json_sprintf("pl-%08x", (unsigned)hash_text(0, name));
}

json_t *endpoint_service_domain(const struct aws_region *region, const char *name)
{
    return json_sprintf("%s.%s.vpce.%s", short_name(region, name), region->name, region->domain);
}

json_t *endpoint_service_private_name(const struct aws_region *region, const char *name)
{
    return json_sprintf("%s.%s.%s", short_name(region, name), region->name, region->domain);
}

/* A new array of the full names of AWS's own services. */
static json_t *full_names(const struct aws_region *region, const char *const *services)
{
    json_t *names = json_array();
    for (; *services != NULL; services++)
        json_array_append_new(names, json_sprintf("com.amazonaws.%s.%s", region->name, *services));
    return names;
}

static json_t *describe_service(const struct aws_region *region, const char *name, const char *type)
{
    bool is_amazons = strstr(name, CUSTOM_MARK) == NULL, is_gateway = text_is(type, "Gateway");
    json_t *zones = json_array();
    for (const char *zone = zone_letters(region); *zone != '\0'; zone++)
        json_array_append_new(zones, zone_name(region, *zone));
    return json_pack(
        "{ss so s[{ss}] ss so ss s[o] so* sb sb sb s[s] s[]}", "ServiceName", name, "ServiceId",
        is_amazons ? ec2_id_from_hash("vpce-svc-", hash_text(hash_text(0, type), name))
                   : json_string(short_name(region, name)),
        "ServiceType", "ServiceType", type, "ServiceRegion", region->name, "AvailabilityZoneSet",
        zones, "Owner", is_amazons ? "amazon" : AWS_ACCOUNT, "BaseEndpointDnsNameSet",
        (is_gateway ? endpoint_service_private_name : endpoint_service_domain)(region, name),
        "PrivateDnsName",
        is_amazons && !is_gateway ? endpoint_service_private_name(region, name) : NULL,
        "VpcEndpointPolicySupported", is_amazons, "AcceptanceRequired", false,
        "ManagesVpcEndpoints", false, "SupportedIpAddressTypeSet", "ipv4", "TagSet");
}

static const struct ec2_filter service_filters[] = {
    {"owner", "Owner"},
    {"service-name", "ServiceName"},
    {"service-region", "ServiceRegion"},
    {"service-type", "ServiceType.ServiceType"},
    {"supported-ip-address-types", "SupportedIpAddressTypeSet"},
    {0},
};

/* A new array of the names that the call asks about. */
static json_t *wanted_names(const struct call *call)
{
    const struct aws_region *region = aws_detail(call)->region;
    const char *filtered = ec2_filters_exact_value(call, "service-name");
    json_t *names = json_object_get(call->params, "ServiceName");
    if (json_array_size(names) > 0)
        return json_incref(names);
    if (filtered != NULL && short_name(region, filtered) != NULL)
        return json_pack("[s]", filtered);
    return full_names(region, listed_services);
}

static void describe_services(struct call *call)
{
    const struct aws_region *region = aws_detail(call)->region;
    ITEM_EACH (name, json_object_get(call->params, "ServiceName"))
        if (!check_name(call, json_string_value(name)))
            return;
    if (!ec2_filters_check(call, service_filters))
        return;
    json_t *wanted = wanted_names(call), *names = json_array(), *details = json_array();
    ITEM_EACH (item, wanted) {
        const char *name = json_string_value(item);
        for (const char *const *type = WORDS("Gateway", "Interface"); *type != NULL; type++) {
            json_t *detail = describe_service(region, name, *type);
            if (offers(region, name, *type) && ec2_filters_pass(call, service_filters, detail)) {
                json_array_append(details, detail);
                if (!value_has_text(names, name))
                    json_array_append(names, item);
            }
            json_decref(detail);
        }
    }
    aws_reply(call, json_pack("{so so}", "ServiceNameSet", names, "ServiceDetailSet", details));
    json_decref(wanted);
}

static const struct ec2_filter prefix_list_filters[] = {
    {"prefix-list-id", "PrefixListId"},
    {"prefix-list-name", "PrefixListName"},
    {0},
};

/* Their blocks are from a range set aside for documentation. */
static void describe_prefix_lists(struct call *call)
{
    json_t *lists = json_array(),
           *names = full_names(aws_detail(call)->region, WORDS(GATEWAY_SERVICES));
    ITEM_EACH (name, names)
        json_array_append_new(lists,
                              json_pack("{so sO s[o]}", "PrefixListId",
                                        endpoint_service_prefix_list(json_string_value(name)),
                                        "PrefixListName", name, "CidrSet",
                                        json_sprintf("203.0.113.%zu/26", 64 * name_index)));
    json_decref(names);
    ec2_reply_fixed_list(call,
                         &(struct ec2_fixed_list){"PrefixListSet", WORDS("PrefixListId"),
                                                  prefix_list_filters,
                                                  "InvalidPrefixListId.NotFound"},
                         lists);
}

static const struct field services_input[] = {
    {"ServiceName", .list = MAX_IDS_A_CALL, .max = EC2_MAX_TEXT_LENGTH}, LISTING_FIELDS, {0}};
static const struct field prefix_lists_input[] = {
    {"PrefixListId", .list = MAX_IDS_A_CALL}, LISTING_FIELDS, {0}};

const struct aws_operation ec2_endpoint_service_operations[] = {
    {"DescribeVpcEndpointServices", EFFECT_READ, NULL, services_input, describe_services},
    {"DescribePrefixLists", EFFECT_READ, NULL, prefix_lists_input, describe_prefix_lists},
    {0},
};
