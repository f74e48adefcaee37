/* What an account has without asking: regions, zones and attributes. */
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/zones.h"

/* A list of fixed items, which a call can narrow by filters and by the members in `keys`. */
struct fixed_list {
    const char *list_key;
    const char *const *keys;
    const struct ec2_filter *filters;
};

static bool is_same(void *wanted, const char *text)
{
    return text_is(json_string_value(wanted), text);
}

static bool check_wanted(struct call *call, const struct fixed_list *catalog, json_t *items)
{
    size_t index;
    json_t *wanted;
    for (const char *const *key = catalog->keys; *key != NULL; key++)
        json_array_foreach (json_object_get(call->params, *key), index, wanted)
            if (!ec2_path_has(items, *key, is_same, wanted))
                return aws_invalid(call, "Value (%s) for parameter %s is invalid.",
                                   json_string_value(wanted), *key);
    return ec2_filters_check(call, catalog->filters);
}

static bool is_wanted(const struct call *call, const struct fixed_list *catalog, json_t *item)
{
    for (const char *const *key = catalog->keys; *key != NULL; key++) {
        json_t *wanted = json_object_get(call->params, *key);
        if (json_array_size(wanted) > 0 && !value_has_text(wanted, value_text(item, *key)))
            return false;
    }
    return ec2_filters_pass(call, catalog->filters, item);
}

/* Takes over `items`. */
static void reply_from(struct call *call, const struct fixed_list *catalog, json_t *items)
{
    if (check_wanted(call, catalog, items)) {
        for (size_t i = json_array_size(items); i-- > 0;)
            if (!is_wanted(call, catalog, json_array_get(items, i)))
                json_array_remove(items, i);
        aws_reply_with(call, catalog->list_key, json_incref(items));
    }
    json_decref(items);
}

static const struct ec2_filter zone_filters[] = {
    {"group-name", "GroupName"},
    {"network-border-group", "NetworkBorderGroup"},
    {"opt-in-status", "OptInStatus"},
    {"region-name", "RegionName"},
    {"state", "ZoneState"},
    {"zone-id", "ZoneId"},
    {"zone-name", "ZoneName"},
    {"zone-type", "ZoneType"},
    {0},
};

static void describe_availability_zones(struct call *call)
{
    const struct aws_region *region = aws_detail(call)->region;
    json_t *zones = json_array();
    for (size_t zone = 0; zone < zone_count(region); zone++)
        json_array_append_new(
            zones, json_pack("{so so ss ss ss ss ss+ ss s[]}", "ZoneName", zone_name(region, zone),
                             "ZoneId", zone_id(region, zone), "ZoneState", "available", "ZoneType",
                             "availability-zone", "OptInStatus", "opt-in-not-required",
                             "RegionName", region->name, "GroupName", region->name, "-zg-1",
                             "NetworkBorderGroup", region->name, "MessageSet"));
    reply_from(
        call,
        &(struct fixed_list){"AvailabilityZoneInfo", WORDS("ZoneName", "ZoneId"), zone_filters},
        zones);
}

static const struct ec2_filter region_filters[] = {
    {"endpoint", "RegionEndpoint"},
    {"opt-in-status", "OptInStatus"},
    {"region-name", "RegionName"},
    {0},
};

static void describe_regions(struct call *call)
{
    const struct aws_region *region = aws_detail(call)->region;
    json_t *regions = json_array();
    for (const char *const *name = known_regions; *name != NULL; name++)
        if (region_shares_partition(region, *name))
            json_array_append_new(regions,
                                  json_pack("{ss so ss}", "RegionName", *name, "RegionEndpoint",
                                            json_sprintf("ec2.%s.%s", *name, region->domain),
                                            "OptInStatus", "opt-in-not-required"));
    reply_from(call, &(struct fixed_list){"RegionInfo", WORDS("RegionName"), region_filters},
               regions);
}

static void describe_account_attributes(struct call *call)
{
    struct entity vpc;
    bool has_default = lookup_default_vpc(aws_detail(call)->region, &call->view, &vpc);
    const char *const attributes[][2] = {
        {"supported-platforms", "VPC"},
        {"default-vpc", has_default ? vpc.id : "none"},
        {"vpc-max-security-groups-per-interface", "5"},
        {"max-instances", "20"},
        {"max-elastic-ips", "5"},
        {"vpc-max-elastic-ips", "5"},
    };
    json_t *items = json_array();
    for (size_t i = 0; i < COUNT(attributes); i++)
        json_array_append_new(items,
                              json_pack("{ss s[{ss}]}", "AttributeName", attributes[i][0],
                                        "AttributeValueSet", "AttributeValue", attributes[i][1]));
    reply_from(call, &(struct fixed_list){"AccountAttributeSet", WORDS("AttributeName")}, items);
}

static const struct field zones_input[] = {
    {"ZoneName", .list = MAX_IDS_A_CALL},
    {"ZoneId", .list = MAX_IDS_A_CALL},
    {"AllAvailabilityZones", FIELD_BOOLEAN},
    {FILTER_FIELD},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field regions_input[] = {
    {"RegionName", .list = MAX_IDS_A_CALL},
    {"AllRegions", FIELD_BOOLEAN},
    {FILTER_FIELD},
    {DRY_RUN_FIELD},
    {0},
};

static const struct field attributes_input[] = {
    {"AttributeName", .list = MAX_IDS_A_CALL},
    {DRY_RUN_FIELD},
    {0},
};

const struct aws_operation ec2_account_operations[] = {
    {"DescribeAvailabilityZones", EFFECT_READ, NULL, zones_input, describe_availability_zones},
    {"DescribeRegions", EFFECT_READ, NULL, regions_input, describe_regions},
    {"DescribeAccountAttributes", EFFECT_READ, NULL, attributes_input, describe_account_attributes},
    {0},
};
