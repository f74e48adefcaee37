#include "apis/aws/support/network.h"

#define SUBNETS(filters) "ec2.DescribeSubnets", "{Filters: " filters "}"
#define ONLY(name) "{subnetSet: [{subnetId: " name "}]}"
#define NONE "{subnetSet: ''}"
#define TAGS_OF_A "ec2.DescribeSubnets", "{SubnetId: a}"

TEST(a_resource_must_pass_every_filter_with_any_of_its_values)
{
    static const struct step steps[] = {
        {SUBNETS("{Name: 'tag:tier', Values: [back, 'fr?n*']}"), ONLY("main/a")},
        {SUBNETS("{Name: 'tag:Name', Values: front}"), NONE},
        {SUBNETS("{Name: 'tag:Name', Values: ['[a]*', '\\*']}"), NONE},
        {SUBNETS("{Name: tag-key, Values: tier}"), ONLY("main/a")},
        {SUBNETS("[{Name: cidr-block, Values: '10.*'}, {Name: availability-zone, Values: '*c'}]"),
         ONLY("other/c")},
        {SUBNETS("[{Name: default-for-az, Values: false}, {Name: availabilityZone, Values: "
                 "us-east-1b}]"),
         ONLY("main/b")},
        {SUBNETS("{Name: vpc-id, Values: vpc-1}"), NONE},
        {SUBNETS("{Name: subnet-id, Values: subnet-1}"), NONE},
        {SUBNETS("{Name: colour, Values: red}"),
         "InvalidParameterValue: The filter 'colour' is invalid"},
        {"ec2.DescribeSubnets", "{SubnetIds: [a, b, a], Filter: {Name: tag-value, Value: a}}",
         ONLY("main/a")},
        {"ec2.DescribeSubnets", "{SubnetId: a, MaxResults: 5}",
         "InvalidParameterCombination: MaxResults"},
        {"ec2.DescribeSubnets", "{NextToken: x}", "InvalidPaginationToken: 'x'"},
        {"ec2.DescribeSecurityGroups",
         "{Filters: [{Name: group-name, Values: default}, {Name: vpc-id, Values: 'vpc-*'}]}",
         "{securityGroupInfo: [{vpcId: default}, {vpcId: main}, {vpcId: other}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(tags_change_on_every_resource_or_on_none)
{
    static const struct step steps[] = {
        {"ec2.CreateTags", "{ResourceIds: [a, vpc-8ace3000000000000], Tags: {k: v}}",
         "InvalidVpcID.NotFound: vpc-8ace3"},
        {"ec2.CreateTags", "{ResourceIds: [a, main, a], Tags: {k: v, tier: back}}", "{}"},
        {"ec2.DeleteTags",
         "{ResourceId: a, Tags: [{Key: k, Value: other}, {Key: Name}, {Key: tier, Value: back}]}",
         "{}"},
        {TAGS_OF_A, "{subnetSet: [{subnetId: main/a, tagSet: [{key: k, value: v}]}]}"},
        {"ec2.DeleteTags", "{ResourceId: a}", "{}"},
        {"ec2.DescribeTags", "{Filter: {Name: key, Value: k}}",
         "{tagSet: [{resourceId: main, resourceType: vpc, key: k, value: v}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(pages_add_up_to_the_whole_list_which_comes_unpaged_unless_asked)
{
    static const char *const rows[][3] = {
        {"ec2.DescribeSubnets", "subnetSet", ""},
        {"ec2.DescribeSubnets", "subnetSet", "Filter: {Name: default-for-az, Value: true}"},
        {"ec2.DescribeSecurityGroups", "securityGroupInfo",
         "Filter: {Name: group-name, Value: default}"},
        {"ec2.DescribeTags", "tagSet", ""},
    };
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        const char *const *row = rows[i / 2];
        struct harness *harness =
            harness_start(test_text("aws: {page_size: %zu}\n" GIVEN_NETWORK, 1 + i % 2));
        json_t *all = json_object_get(elb_ask(harness, row[0], test_text("{%s}", row[2])), row[1]);
        json_t *paged = test_keep(json_array());
        size_t pages = 0;
        for (const char *token = ""; token != NULL && pages < 20; pages++) {
            json_t *page = elb_ask(
                harness, row[0], test_text("{MaxResults: 5, NextToken: '%s', %s}", token, row[2]));
            json_array_extend(paged, json_object_get(page, row[1]));
            token = value_text(page, "nextToken");
        }
        test_context("%s %s", row[0], row[2]);
        CHECK(pages > 1 && json_equal(paged, all));
    }
}
