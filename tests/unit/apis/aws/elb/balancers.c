#include "apis/aws/support/network.h"

#define CREATE(with) "elb.CreateLoadBalancer", "{Listeners: " HTTP_80 ", " with "}"
#define NAMED(name) CREATE("LoadBalancerName: " name ", Subnets: subnet-1")
#define AGAIN(with) CREATE("LoadBalancerName: web, Subnets: a, " with)

TEST(a_new_balancer_has_the_documented_defaults)
{
    static const struct step steps[] = {
        {DESCRIBE_WEB,
         WEB_HAS("Scheme: internet-facing, VPCId: main, Subnets: [main/a], Instances: '',"
                 "AvailabilityZones: [us-east-1a], SecurityGroups: [main/web],"
                 "SourceSecurityGroup: {GroupName: web}, CreatedTime: '2030-01-01T00:00:00.000Z',"
                 "ListenerDescriptions: [{Listener: {InstanceProtocol: HTTP}, PolicyNames: ''}],"
                 "HealthCheck: {Target: 'TCP:8080', Interval: 30, Timeout: 5,"
                 " UnhealthyThreshold: 2, HealthyThreshold: 10}")},
        {ON_WEB("DescribeLoadBalancerAttributes", ""),
         "{LoadBalancerAttributes: {CrossZoneLoadBalancing: {Enabled: false},"
         " AccessLog: {Enabled: false}, ConnectionDraining: {Enabled: false, Timeout: 300},"
         " ConnectionSettings: {IdleTimeout: 60}, AdditionalAttributes: [{Value: defensive}]}}"},
    };
    CHECK_STEPS(harness_start("clock: manual\n" GIVEN_NETWORK), steps);
}

TEST(bad_balancers_are_refused)
{
    static const struct step steps[] = {
        {NAMED("a_b"), "ValidationError: alphanumeric"},
        {NAMED("-a"), "ValidationError: hyphen"},
        {NAMED("internal-a"), "ValidationError: 'internal-'"},
        {NAMED("a23456789012345678901234567890123"), "ValidationError: '32'"},
        {NAMED("a, Scheme: outer"), "InvalidScheme: 'outer'"},
        {NAMED("a, Tags: [{Key: a}, {Key: a}]"), "DuplicateTagKeys: 'a'"},
        {NAMED("a, AvailabilityZones: us-east-1a"), "ValidationError: Only one"},
        {CREATE("LoadBalancerName: a"), "ValidationError: Either"},
        {"elb.CreateLoadBalancer", "{LoadBalancerName: a, Subnets: a, Listeners: []}",
         "ValidationError: 'listeners'"},
        {"elb.DescribeLoadBalancers", "{LoadBalancerNames: [web, none]}",
         "LoadBalancerNotFound: There is no ACTIVE Load Balancer named 'none'"},
        {"elb.DescribeLoadBalancers", "{Marker: x}", "ValidationError: marker"},
    };
    CHECK_STEPS(harness_start(GIVEN_NETWORK), steps);
}

TEST(an_equal_create_is_a_repeat_and_a_delete_of_nothing_succeeds)
{
    static const struct step steps[] = {
        {AGAIN(""), "DuplicateLoadBalancerName: different parameters"},
        {AGAIN("SecurityGroups: web, Scheme: internal"), "DuplicateLoadBalancerName: web"},
        {AGAIN("SecurityGroups: web, Tags: {a: b}"), "DuplicateLoadBalancerName: web"},
        {ON_WEB("CreateLoadBalancer", "Subnets: a, SecurityGroups: web, Listeners: "
                                      "{Protocol: TCP, LoadBalancerPort: 80, InstancePort: 8080}"),
         "DuplicateLoadBalancerName: web"},
        {ON_WEB("DeleteLoadBalancer", ""), "{}"},
        {ON_WEB("DeleteLoadBalancer", ""), "{}"},
        {DESCRIBE_WEB, "LoadBalancerNotFound: 'web'"},
    };
    struct harness *harness = harness_start(GIVEN_NETWORK);
    const char *first = value_text(
        json_array_get(json_object_get(elb_ask(harness, DESCRIBE_WEB), "LoadBalancerDescriptions"),
                       0),
        "DNSName");
    CHECK_TEXT(value_text(elb_ask(harness, AGAIN("SecurityGroups: web")), "DNSName"), first);
    CHECK_STEPS(harness, steps);
    CHECK(strcmp(value_text(elb_ask(harness, AGAIN("SecurityGroups: web")), "DNSName"), first) !=
          0);
}

TEST(the_quota_is_twenty_and_pages_are_as_short_as_the_scenario_says)
{
    struct harness *harness = harness_start("aws: {page_size: 8}");
    for (int i = 0; i < 21; i++)
        CHECK_TEXT(
            value_text_or(
                elb_ask(harness, "elb.CreateLoadBalancer",
                        test_text("{LoadBalancerName: n%02d, Subnets: subnet-1, Listeners: " HTTP_80
                                  "}",
                                  i)),
                "Code", ""),
            i < 20 ? "" : "TooManyLoadBalancers");
    const char *marker = "";
    for (int first = 0; first < 20; first += 8) {
        json_t *page =
            elb_ask(harness, "elb.DescribeLoadBalancers", test_text("{Marker: '%s'}", marker));
        json_t *items = json_object_get(page, "LoadBalancerDescriptions");
        CHECK_INT(json_array_size(items), first < 16 ? 8 : 4);
        CHECK_TEXT(value_text(json_array_get(items, 0), "LoadBalancerName"),
                   test_text("n%02d", first));
        marker = value_text(page, "NextMarker");
    }
    CHECK(marker == NULL);
}

TEST(tags_are_set_on_one_balancer_at_a_time_and_up_to_fifty)
{
    static const struct step steps[] = {
        {"elb.AddTags", "{LoadBalancerNames: web, Tags: {a: 1, b: 2}}", "{}"},
        {"elb.RemoveTags", "{LoadBalancerNames: web, Tags: [{Key: a}, {Key: z}]}", "{}"},
        {"elb.DescribeTags", "{LoadBalancerNames: [web, web]}",
         "{TagDescriptions: [{LoadBalancerName: web, Tags: [{Key: b, Value: 2}]}]}"},
        {"elb.AddTags", "{LoadBalancerNames: [web, b], Tags: {a: 1}}",
         "ValidationError: equal to 1"},
        {"elb.AddTags", "{LoadBalancerNames: none, Tags: {a: 1}}", "LoadBalancerNotFound: none"},
    };
    struct harness *harness = harness_start(GIVEN_NETWORK);
    CHECK_STEPS(harness, steps);
    for (int i = 2; i <= 51; i++)
        elb_check(harness, (struct step){"elb.AddTags",
                                         test_text("{LoadBalancerNames: web, Tags: {k%d: v}}", i),
                                         i <= 50 ? "{}" : "TooManyTags: '50'"});
}

TEST(injected_errors_speak_of_the_balancer_and_have_this_version_s_status)
{
    static const struct step steps[] = {
        {DESCRIBE_WEB, "LoadBalancerNotFound: named 'web'"},
        {AGAIN(""), "DuplicateLoadBalancerName: named web"},
        {ON_WEB("CreateLBCookieStickinessPolicy", "PolicyName: a"), "DuplicatePolicyName: policy"},
    };
    struct harness *harness = harness_start(
        GIVEN_NETWORK
        "faults:\n"
        "- {match: elb.DescribeLoadBalancers, reply: {error: LoadBalancerNotFound}}\n"
        "- {match: elb.Create*, reply: {error: duplicate}}\n"
        "- {match: '*.DeleteLoadBalancer', reply: {error: InvalidConfigurationRequest}}");
    CHECK_STEPS(harness, steps);
    CHECK_INT(elb_send(harness, ON_WEB("DeleteLoadBalancer", ""))->status, 409);
    CHECK_INT(
        elb_send(harness, "DeleteLoadBalancer", "{LoadBalancerArn: '" NO_BALANCER "'}")->status,
        400);
}
