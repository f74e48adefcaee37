/* What scenarios see of AWS. */
#include "apis/aws/aws.h"

#include "apis/aws/support/client.h"

TEST(mistakes_in_a_scenario_are_named)
{
    static const char *const rows[][2] = {
        {"aws: {quota: false}", "quotas"},
        {"\naws: {page_size: 401}", "2: "},
        {"aws: {region: Mars}", "such as eu-west-1"},
        {"given: [{call: elbv2.CreateTargetGroup, with: {Nam: a}}]", "Name"},
        {"given: [{call: elbv2.CreateTargetGroup, with: {Region: 3}}]", "such as eu-west-1"},
        {"given: [{call: elbv2.CreateTargetGroup, with: {Name: a}}]", "protocol must be specified"},
        {"given: [{call: elbv2.DeleteListener, with: {ListenerArn: a/80}}]",
         "no listener named \"a/80\" in us-east-1"},
        {GIVEN_SITE "- {call: elbv2.CreateTargetGroup, with: {Name: nlb, TargetType: lambda}}\n"
                    "- {call: elbv2.DescribeTags, with: {ResourceArns: nlb}}",
         "write loadbalancer/nlb or targetgroup/nlb"},
        {"faults: [{match: elbv2.AddTags, reply: {error: Throtling}}]", "Throttling"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK_CONTAINS(harness_try(rows[i][0], NULL, (struct overrides){0})->problem, rows[i][1]);
}

TEST(parameters_can_be_written_in_several_ways)
{
    static const struct step steps[] = {
        {"AddTags", "{resourcearns: [tcp, nlb/80], TAGS: {a: 1, b: true}}", "{}"},
        {"AddTags", "{ResourceArns: targetgroup/tcp, Tags: {Key: c, Value: null}}", "{}"},
        {"CreateTargetGroup",
         "{name: ip, protocol: tcp, port: '80', vpcid: vpc-1, targettype: IP,"
         " tags: {key: team, value: a}}",
         "{TargetGroups: [{Protocol: TCP, TargetType: ip}]}"},
        {"AddTags", "{ResourceArns: ip, Tags: {key: b}}", "{}"},
        {"DescribeTags", "{ResourceArns: ip}",
         "{TagDescriptions: [{Tags: [{Key: team, Value: a}, {Key: key, Value: b}]}]}"},
        {"DescribeTags", "{ResourceArns: tcp}",
         "{TagDescriptions: [{Tags: [{Key: a, Value: 1}, {Key: b, Value: true}, {Key: c}]}]}"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(each_region_has_its_own_state)
{
    struct harness *harness =
        harness_start("aws: {region: eu-west-1}\n"
                      "expect: [{leftover: 'elbv2.targetgroups*', total: 2}]");
    const char *arn = elb_arn(elb_ask(harness, "CreateTargetGroup", "{Name: a, " TCP_GROUP "}"));
    CHECK_CONTAINS(arn, ":eu-west-1:");
    const struct step steps[] = {
        {"DescribeTargetGroups", "{Region: us-east-1}", "{TargetGroups: ''}"},
        {"DeleteTargetGroup", test_text("{Region: us-east-1, TargetGroupArn: '%s'}", arn),
         "ValidationError: is not a valid target group ARN"},
        {"CreateTargetGroup", "{Region: us-east-1, Name: a, " HTTP_GROUP "}", "{}"},
    };
    CHECK_STEPS(harness, steps);
    CHECK_FITS(harness_state(harness), "{elbv2.targetgroups@eu-west-1: {a: {}},"
                                       " elbv2.targetgroups@us-east-1: {a: {}}}");
    CHECK_FITS(harness_verdict(harness), "{passed: true}");
}

TEST(an_injected_error_has_the_real_status_and_words)
{
    static const struct {
        const char *error, *action, *with, *code, *message;
        int status;
    } rows[] = {
        {"Throttling", "DescribeTags", "{ResourceArns: tcp}", NULL, "Rate exceeded", 400},
        {"ServiceUnavailable", "DescribeTargetGroups", "{}", NULL, "unavailable", 503},
        {"InternalFailure", "DescribeTargetGroups", "{}", NULL, "internal error", 500},
        {"PriorRequestNotComplete", "DescribeTargetGroups", "{}", NULL, "in progress", 429},
        {"AccessDenied", "DescribeTargetGroups", "{}", NULL,
         "not authorized to perform: elasticloadbalancing:DescribeTargetGroups", 403},
        {"TargetGroupNotFound", "DescribeTags", "{ResourceArns: [nlb, tcp]}", NULL,
         "Target groups '" ARN_START "targetgroup/tcp/", 400},
        {"TargetGroupNotFound", "DescribeTargetGroups", "{Names: tcp}", NULL, "One or more", 400},
        {"ListenerNotFound", "DescribeTags", "{ResourceArns: tcp}", NULL, "One or more", 400},
        {"ResourceInUse", "DeleteTargetGroup", "{TargetGroupArn: http}", NULL, "by a listener",
         400},
        {"duplicate", "CreateTargetGroup", "{Name: a}", "DuplicateTargetGroupName",
         "A target group with the same name 'a' exists", 400},
        {"duplicate", "CreateLoadBalancer", "{Name: a}", "DuplicateLoadBalancerName",
         "A load balancer with the same name 'a' exists", 400},
        {"duplicate", "CreateListener", "{LoadBalancerArn: nlb, " FORWARD("tcp") "}",
         "DuplicateListener", "already exists on this port", 400},
        {"duplicate", "DescribeAccountLimits", "{}", "ResourceInUse", "in use", 400},
        {"Throttling, message: '<a>'", "DescribeAccountLimits", "{}", "Throttling", "<a>", 400},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s on %s", rows[i].error, rows[i].action);
        struct harness *harness = harness_start(test_text(
            GIVEN_SITE "faults: [{match: 'elbv2.*', reply: {error: %s}}]", rows[i].error));
        struct answer *answer = elb_send(harness, rows[i].action, rows[i].with);
        CHECK_INT(answer->status, rows[i].status);
        CHECK_TEXT(value_text(aws_result(answer), "Code"),
                   rows[i].code != NULL ? rows[i].code : rows[i].error);
        CHECK_CONTAINS(value_text(aws_result(answer), "Message"), rows[i].message);
    }
}

TEST(rules_match_by_name_and_by_parameter)
{
    static const struct step steps[] = {
        {"AddTags", "{ResourceArns: nlb/80, Tags: {a: b}}", "{}"},
        {"AddTags", "{ResourceArns: tcp, Tags: {a: b, team: x}}", "{}"},
        {"AddTags", "{ResourceArns: [tcp, nlb/80], Tags: {a: b, team: x}}", "Throttling: Rate"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE "faults: [{match: elbv2.AddTags, object: nlb/80,"
                                         " where: {Tags.Key: team}, reply: {error: Throttling}}]"),
                steps);
}

TEST(conflict_on_duplicate_turns_an_idempotent_create_into_an_error)
{
    static const struct step steps[] = {
        {"CreateTargetGroup", "{Name: a, " TCP_GROUP "}", "{}"},
        {"CreateTargetGroup", "{Name: a, " TCP_GROUP "}", "DuplicateTargetGroupName: 'a' exists"},
    };
    CHECK_STEPS(harness_try("", NULL, (struct overrides){.conflict_on_duplicate = true}), steps);
}

TEST(another_actor_can_use_the_name_of_the_object)
{
    static const struct step steps[] = {
        {"DeleteListener", "{ListenerArn: nlb/80}", "{}"},
        {"DescribeTargetGroupAttributes", "{TargetGroupArn: tcp}", "{}"},
    };
    struct harness *harness =
        harness_start(GIVEN_SITE "faults:\n- match: elbv2.DescribeTargetGroupAttributes\n"
                                 "  interleave: {at: after, call: elbv2.DeleteTargetGroup,"
                                 " with: {TargetGroupArn: '${object.name}'}}");
    CHECK_STEPS(harness, steps);
    elb_check(harness, (struct step){"DescribeTargetGroups", "{Names: tcp}",
                                     "TargetGroupNotFound: One or more"});
}

TEST(another_actor_acts_in_the_region_of_the_client)
{
    struct harness *harness =
        harness_start("faults:\n- match: elbv2.CreateTargetGroup\n"
                      "  interleave: {at: after, call: elbv2.DeleteTargetGroup,"
                      " with: {TargetGroupArn: '${object.name}'}}\n"
                      "expect: [{leftover: elbv2.targetgroups}]");
    elb_ask(harness, "CreateTargetGroup", "{Region: eu-west-1, Name: a, " TCP_GROUP "}");
    CHECK_FITS(harness_verdict(harness), "{passed: true, faults: [{fired: 1}]}");
}
