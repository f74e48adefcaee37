#include "apis/aws/support/client.h"

/* Every item of every page, in one list. */
static json_t *all_pages(struct harness *harness, const char *action, const char *with,
                         size_t *pages)
{
    json_t *items = test_keep(json_array());
    const char *marker = "";
    for (*pages = 0; marker != NULL && *pages < 50; ++*pages) {
        json_t *page = elb_ask(harness, action, test_text("{%s Marker: '%s'}", with, marker));
        json_array_extend(items, json_object_iter_value(json_object_iter(page)));
        marker = value_text(page, "NextMarker");
    }
    return items;
}

static struct harness *start_with_three_more_listeners(const char *settings)
{
    struct harness *harness =
        harness_start(test_text("clock: manual\n" GIVEN_SITE "aws: {%s}", settings));
    for (int port = 1; port <= 3; port++) {
        elb_ask(harness, "CreateTargetGroup", test_text("{Name: g%d, " TCP_GROUP "}", port));
        elb_ask(harness, "CreateListener",
                test_text("{LoadBalancerArn: nlb, Protocol: TCP, Port: %d, " FORWARD("g%d") "}",
                          port, port));
    }
    return harness;
}

TEST(pages_add_up_to_the_whole_list)
{
    static const struct {
        const char *action, *with;
        size_t count;
    } rows[] = {
        {"DescribeTargetGroups", "", 5},
        {"DescribeTargetGroups", "LoadBalancerArn: nlb,", 4},
        {"DescribeListeners", "LoadBalancerArn: nlb,", 4},
        {"DescribeLoadBalancers", "", 2},
        {"DescribeRules", "ListenerArn: nlb/80,", 1},
        {"DescribeAccountLimits", "", 17},
        {"DescribeSSLPolicies", "", 39},
    };
    struct harness *usual = start_with_three_more_listeners("");
    struct harness *small = start_with_three_more_listeners("page_size: 2");
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s %s", rows[i].action, rows[i].with);
        size_t pages;
        json_t *whole = all_pages(usual, rows[i].action, rows[i].with, &pages);
        CHECK_INT(json_array_size(whole), rows[i].count);
        CHECK_INT(pages, 1);
        const char *singly = test_text("PageSize: 1, %s", rows[i].with);
        CHECK(json_equal(all_pages(usual, rows[i].action, singly, &pages), whole));
        CHECK_INT(pages, rows[i].count);
        const char *greedily = test_text("PageSize: 400, %s", rows[i].with);
        CHECK(json_equal(all_pages(small, rows[i].action, greedily, &pages), whole));
        CHECK_INT(pages, (rows[i].count + 1) / 2);
    }
}

TEST(a_marker_outlives_its_item_and_serves_one_operation)
{
    struct harness *harness = harness_start(GIVEN_SITE "aws: {page_size: 1}");
    const char *with = test_text(
        "{Marker: '%s'}", value_text(elb_ask(harness, "DescribeTargetGroups", "{}"), "NextMarker"));
    const struct step steps[] = {
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "{}"},
        {"DescribeTargetGroups", with,
         "{TargetGroups: [{TargetGroupName: tcp}], NextMarker: null}"},
        {"DescribeLoadBalancers", with, "ValidationError: marker"},
        {"DescribeTargetGroups", "{Marker: '?'}", "ValidationError: The marker '?' is not valid"},
    };
    CHECK_STEPS(harness, steps);
}
