#include "apis/aws/support/client.h"

#define GIVEN_LISTENER                                                                             \
    GIVEN_SITE "- call: elbv2.CreateListener\n"                                                    \
               "  with: {LoadBalancerArn: alb, Protocol: HTTP, Port: 80, DefaultActions: " FIXED   \
               "}\n"
#define FIXED "{Type: fixed-response, FixedResponseConfig: {StatusCode: 404}}"
#define TO_HTTP "{Type: forward, TargetGroupArn: http}"
#define PATH "Conditions: {Field: path-pattern, Values: /a}"
#define CREATE(priority, with)                                                                     \
    "CreateRule", "{ListenerArn: alb/80, Priority: " #priority ", " with "}"
#define PLAIN(priority) CREATE(priority, PATH ", Actions: " FIXED)
#define WHEN(conditions) CREATE(1, "Actions: " FIXED ", Conditions: [" conditions "]")
#define REWRITING(transforms) CREATE(1, PATH ", Actions: " FIXED ", Transforms: [" transforms "]")
#define URL_REWRITE "{Type: url-rewrite, UrlRewriteConfig: {Rewrites: {Regex: a, Replace: b}}}"
#define LIST "DescribeRules", "{ListenerArn: alb/80}"
#define MOVE(pairs) "SetRulePriorities", "{RulePriorities: [" pairs "]}"
#define TO(name, priority) "{RuleArn: alb/80/" name ", Priority: " #priority "},"
#define AT(priority) "{Priority: " #priority "},"
#define RULES(rules) "{Rules: [" rules "]}"

TEST(rules_are_listed_by_priority_and_the_default_follows_its_listener)
{
    static const struct step steps[] = {
        {PLAIN(100), RULES("{RuleArn: listener-rule/app/alb, IsDefault: false, Conditions: "
                           "[{Values: [/a], PathPatternConfig: {Values: [/a]}}]}")},
        {PLAIN(100), "PriorityInUse: Priority '100' is currently in use"},
        {PLAIN(20), "{}"},
        {LIST, RULES(AT(20) AT(100) "{Priority: default, IsDefault: true}")},
        {"ModifyListener", "{ListenerArn: alb/80, " FORWARD("http") "}", "{}"},
        {"DescribeRules", "{RuleArns: alb/80/default}", RULES("{Actions: [{Type: forward}]}")},
        {"DeleteRule", "{RuleArn: alb/80/default}", "OperationNotPermitted: cannot be deleted"},
        {"ModifyRule", "{RuleArn: alb/80/default}", "OperationNotPermitted: cannot be modified"},
        {"AddTags", "{ResourceArns: alb/80/20, Tags: {a: b}}", "{}"},
        {"DescribeTags", "{ResourceArns: alb/80/20}", "{TagDescriptions: [{Tags: [{Key: a}]}]}"},
        {"DeleteRule", "{RuleArn: alb/80/20}", "{}"},
        {LIST, RULES(AT(100) AT(default))},
        {"DeleteRule", "{RuleArn: '" NO_RULE "'}", "RuleNotFound: Rule '" NO_RULE "' not found"},
        {"DescribeRules", "{RuleArns: '" NO_RULE "'}", "RuleNotFound: One or more rules not found"},
        {"DescribeRules", "{}", "ValidationError: either listener rule ARNs or"},
        {"DescribeRules", "{ListenerArn: nlb/80}", RULES(AT(default))},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER), steps);
}

TEST(a_rule_holds_its_groups_until_it_changes_or_goes)
{
    static const struct step steps[] = {
        {CREATE(1, PATH ", Actions: " TO_HTTP), "{}"},
        {CREATE(2, PATH ", Actions: " TO_HTTP), "{}"},
        {"DescribeTargetGroups", "{LoadBalancerArn: alb, PageSize: 1}",
         "{TargetGroups: [{LoadBalancerArns: [loadbalancer/app/alb]}], NextMarker: null}"},
        {"ModifyRule", "{RuleArn: alb/80/1, Actions: " FIXED "}",
         RULES("{Conditions: [{Values: [/a]}], Actions: [{Type: fixed-response}]}")},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "ResourceInUse: in use"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: alb}", "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: http}", "{}"},
        {"DeleteLoadBalancer", "{LoadBalancerArn: nlb}", "{}"},
        {"DeleteTargetGroup", "{TargetGroupArn: tcp}", "{}"},
    };
    struct harness *harness = harness_start(GIVEN_LISTENER);
    CHECK_STEPS(harness, steps);
    const char *kind;
    json_t *state = harness_state(harness), *objects;
    json_object_foreach (state, kind, objects)
        CHECK(strstr(kind, "elbv2.") == NULL || json_object_size(objects) == 0);
}

TEST(priorities_move_together_and_rules_keep_their_names)
{
    static const struct step steps[] = {
        {PLAIN(1), "{}"},
        {CREATE(2, PATH ", Actions: " TO_HTTP), "{}"},
        {MOVE(TO("1", 2)), "PriorityInUse: '2'"},
        {MOVE(TO("1", 3) TO("2", 3)), "PriorityInUse: '3'"},
        {MOVE(TO("1", 3) TO("1", 4)), "ValidationError: multiple times"},
        {MOVE(TO("1", 3) TO("default", 4)), "OperationNotPermitted: Default rule"},
        {MOVE(TO("1", 2) TO("2", 1)), RULES(AT(2) AT(1))},
        {LIST, RULES("{Priority: 1, Actions: [{Type: forward}]}, " AT(2) AT(default))},
        {MOVE(TO("2", 9)), "{}"},
        {PLAIN(1), "{}"},
        {"DescribeRules", "{RuleArns: [alb/80/1, alb/80/1~2, alb/80/2]}", RULES(AT(2) AT(1) AT(9))},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER), steps);
}

TEST(a_stale_list_shows_each_rule_once)
{
    static const struct step steps[] = {
        {PLAIN(1), "{}"},
        {MOVE(TO("1", 2)), "{}"},
        {MOVE(TO("1", 3)), "{}"},
        {LIST, RULES(AT(1) AT(default))},
        {LIST, RULES(AT(3) AT(default))},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER
                              "faults:\n- {match: elbv2.SetRulePriorities, object: "
                              "alb/80/1, lag: {from: elbv2.DescribeRules, calls: 1}}"),
                steps);
}

TEST(a_default_rule_is_no_leftover)
{
    struct harness *harness = harness_start(GIVEN_SITE "expect: [{leftover: 'elbv2.*', total: 2}]");
    elb_ask(harness, "CreateListener",
            "{LoadBalancerArn: alb, Protocol: HTTP, Port: 80, " FORWARD("http") "}");
    elb_check(harness, (struct step){PLAIN(1), "{}"});
    CHECK_FITS(harness_verdict(harness), "{passed: true}");
}

TEST(bad_rules_are_refused)
{
    static const struct step steps[] = {
        {PLAIN(50001), "ValidationError: less than or equal to 50000"},
        {WHEN(""), "ValidationError: 'conditions'"},
        {WHEN("{Field: host-header}"), "ValidationError: either values or regular"},
        {WHEN("{Field: host-header, Values: a.b, RegexValues: c}"), "ValidationError: either"},
        {WHEN("{Field: host-header, Values: a/b}"), "ValidationError: 'a/b' is not valid"},
        {WHEN("{Field: path-pattern, Values: a b}"), "ValidationError: 'a b' is not valid"},
        {WHEN("{Field: host-header, Values: a.b, HostHeaderConfig: {Values: a.b}}"),
         "ValidationError: 'Values' and 'HostHeaderConfig'"},
        {WHEN("{Field: host-header, PathPatternConfig: {Values: /}}"),
         "ValidationError: provide 'PathPatternConfig'"},
        {WHEN("{Field: source-ip, Values: 10.0.0.0/8}"), "ValidationError: provide 'Values'"},
        {WHEN("{Field: source-ip, SourceIpConfig: {Values: 10.0.0.1}}"), "ValidationError: valid"},
        {WHEN("{Field: source-ip, SourceIpConfig: {Values: '::/129'}}"), "ValidationError: valid"},
        {WHEN("{Field: source-ip, SourceIpConfig: {IpAddressType: ipv4}}"),
         "ValidationError: only by network"},
        {WHEN("{Field: http-header, HttpHeaderConfig: {Values: a}}"), "ValidationError: name must"},
        {WHEN("{Field: http-header, HttpHeaderConfig: {HttpHeaderName: Host, Values: a}}"),
         "ValidationError: 'Host' is not valid"},
        {WHEN("{Field: http-request-method, HttpRequestMethodConfig: {Values: get}}"),
         "ValidationError: 'get' is not valid"},
        {WHEN("{Field: path-pattern, Values: a}, {Field: path-pattern, Values: b}"),
         "ValidationError: only have one 'path-pattern'"},
        {WHEN("{Field: path-pattern, Values: [a, b, c]}, {Field: host-header, Values: [a, b, c]}"),
         "ValidationError: '5' condition values"},
        {WHEN("{Field: path-pattern, Values: '*a*b*c*d*e*f?'}"), "ValidationError: '6' wildcards"},
        {REWRITING("{Type: url-rewrite}"), "ValidationError: must have 'UrlRewriteConfig'"},
        {REWRITING(URL_REWRITE "," URL_REWRITE), "ValidationError: one 'url-rewrite'"},
        {CREATE(1, PATH ", Actions: {Type: forward, TargetGroupArn: tcp}"),
         "IncompatibleProtocols: tcp"},
        {CREATE(1, PATH ", Actions: [&a " FIXED ", *a, *a, *a, *a, *a]"), "TooManyActions: max"},
        {"CreateRule", "{ListenerArn: nlb/80, Priority: 1, " PATH ", Actions: " FIXED "}",
         "UnsupportedProtocol: dual-stack"},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER), steps);
}

TEST(transforms_stay_until_they_are_reset)
{
    static const struct step steps[] = {
        {REWRITING(URL_REWRITE), "{}"},
        {"ModifyRule", "{RuleArn: alb/80/1, " PATH "}",
         RULES("{Transforms: [{Type: url-rewrite}]}")},
        {"ModifyRule", "{RuleArn: alb/80/1, ResetTransforms: true, Transforms: " URL_REWRITE "}",
         "ValidationError: both"},
        {"ModifyRule", "{RuleArn: alb/80/1, ResetTransforms: true}", RULES("{Transforms: ''}")},
    };
    CHECK_STEPS(harness_start(GIVEN_LISTENER), steps);
}

TEST(a_dual_stack_network_balancer_routes_by_address_type)
{
#define ON_NLB(condition)                                                                          \
    "CreateRule", "{ListenerArn: nlb/80, Priority: 1, Conditions: " condition                      \
                  ", Actions: {Type: forward, TargetGroupArn: tcp}}"
    static const struct step steps[] = {
        {"SetIpAddressType", "{LoadBalancerArn: nlb, IpAddressType: dualstack}", "{}"},
        {ON_NLB("{Field: path-pattern, Values: /}"), "ValidationError: only a 'source-ip'"},
        {ON_NLB("{Field: source-ip, SourceIpConfig: {IpAddressType: ipv4}}"), RULES(AT(1))},
        {"CreateTargetGroup", "{Name: udp, Protocol: UDP, Port: 1, VpcId: vpc-1}", "{}"},
        {"ModifyListener", "{ListenerArn: nlb/80, Protocol: UDP, " FORWARD("udp") "}",
         "IncompatibleProtocols: targetgroup/tcp"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_header_name_may_hold_any_character_of_a_token)
{
    static const struct step steps[] = {
        {"CreateListener", "{LoadBalancerArn: alb, Protocol: HTTP, Port: 80, " FORWARD("http") "}",
         "{}"},
        {"CreateRule",
         "{ListenerArn: alb/80, Priority: 1, Actions: {Type: forward, TargetGroupArn: http}, "
         "Conditions: {Field: http-header, HttpHeaderConfig: {HttpHeaderName: 'Z9~|_^.-+*&%$#!', "
         "Values: a}}}",
         "{}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}
