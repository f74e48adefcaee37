/* What an account has without asking: regions, zones and attributes. */
#include "apis/aws/ec2/filter.h"
#include "apis/aws/ec2/lookup.h"
#include "apis/aws/ec2/operations.h"
#include "apis/aws/ec2/zones.h"

static const struct ec2_filter zone_filters[] = {
    {"group-long-name", "GroupLongName"},
    {"group-name", "GroupName"},
    {"message", "MessageSet.Message"},
    {"network-border-group", "NetworkBorderGroup"},
    {"opt-in-status", "OptInStatus"},
    {"parent-zone-id", "ParentZoneId"},
    {"parent-zone-name", "ParentZoneName"},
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
    for (const char *zone = zone_letters(region); *zone != '\0'; zone++)
        json_array_append_new(
            zones, json_pack("{so so ss ss ss ss ss+ ss s[]}", "ZoneName", zone_name(region, *zone),
                             "ZoneId", zone_id(region, *zone), "ZoneState", "available", "ZoneType",
                             "availability-zone", "OptInStatus", "opt-in-not-required",
                             "RegionName", region->name, "GroupName", region->name, "-zg-1",
                             "NetworkBorderGroup", region->name, "MessageSet"));
    ec2_reply_fixed_list(
        call,
        &(struct ec2_fixed_list){"AvailabilityZoneInfo", WORDS("ZoneName", "ZoneId"), zone_filters},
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
    ec2_reply_fixed_list(
        call, &(struct ec2_fixed_list){"RegionInfo", WORDS("RegionName"), region_filters}, regions);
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
    ec2_reply_fixed_list(
        call, &(struct ec2_fixed_list){"AccountAttributeSet", WORDS("AttributeName")}, items);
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
