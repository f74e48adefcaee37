#include "apis/aws/support/client.h"

#define TAGS(list) "{TagDescriptions: [{Tags: " list "}]}"

static const char *numbered(const char *prefix, int count)
{
    const char *list = "";
    for (int i = 0; i < count; i++)
        list = test_text("%s%s%d, ", list, prefix, i);
    return list;
}

TEST(tags_are_set_replaced_and_removed)
{
    static const struct step steps[] = {
        {"AddTags", "{ResourceArns: [nlb, tcp, nlb/80], Tags: {a: x, é/b: 'y z'}}", "{}"},
        {"AddTags", "{ResourceArns: tcp, Tags: {a: w}}", "{}"},
        {"RemoveTags", "{ResourceArns: [nlb, nlb/80], TagKeys: [a, absent]}", "{}"},
        {"DescribeTags", "{ResourceArns: [tcp, nlb/80, alb]}",
         "{TagDescriptions: [{ResourceArn: targetgroup/tcp, Tags: [{Key: a, Value: w}, {}]},"
         " {Tags: [{Key: é/b, Value: y z}]}, {Tags: ''}]}"},
        {"CreateTargetGroup", "{Name: a, Tags: {a: b}, " TCP_GROUP "}", "{}"},
        {"DescribeTags", "{ResourceArns: a}", TAGS("[{Key: a, Value: b}]")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_refusal_for_one_resource_tags_none)
{
    const struct step steps[] = {
        {"AddTags", "{ResourceArns: [tcp, '" NO_GROUP "'], Tags: {a: b}}",
         "TargetGroupNotFound: Target groups '" NO_GROUP "' not found"},
        {"RemoveTags", "{ResourceArns: '" NO_BALANCER "', TagKeys: a}",
         "LoadBalancerNotFound: none"},
        {"DescribeTags", "{ResourceArns: '" NO_LISTENER "'}", "ListenerNotFound: none"},
        {"AddTags", "{ResourceArns: tcp, Tags: [{Key: a}, {Key: a}]}", "DuplicateTagKeys: 'a'"},
        {"AddTags", "{ResourceArns: tcp, Tags: {'aws:a': b}}", "ValidationError: reserved"},
        {"AddTags", "{ResourceArns: tcp, Tags: {'AWS:a': b}}", "ValidationError: reserved"},
        {"AddTags", "{ResourceArns: tcp, Tags: {a: 'b,c'}}", "ValidationError: regular expression"},
        {"AddTags", test_text("{ResourceArns: tcp, Tags: {k%0128d: b}}", 0),
         "ValidationError: less than or equal to 128"},
        {"AddTags", test_text("{ResourceArns: tcp, Tags: {%s}}", numbered("k", 51)),
         "TooManyTags: '50'"},
        {"AddTags", test_text("{ResourceArns: tcp, Tags: {%s}}", numbered("k", 50)), "{}"},
        {"AddTags", "{ResourceArns: tcp, Tags: {k0: again}}", "{}"},
        {"AddTags", "{ResourceArns: [nlb, tcp], Tags: {a: b}}", "TooManyTags: '50'"},
        {"DescribeTags", test_text("{ResourceArns: [%s]}", numbered("arn:", 21)),
         "ValidationError: less than or equal to 20"},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE), steps);
}

TEST(a_lagging_update_shows_the_old_tags)
{
    static const struct step steps[] = {
        {"AddTags", "{ResourceArns: tcp, Tags: {a: x}}", "{}"},
        {"AddTags", "{ResourceArns: tcp, Tags: {b: y}}", "{}"},
        {"DescribeTags", "{ResourceArns: tcp}", TAGS("''")},
        {"DescribeTags", "{ResourceArns: tcp}", TAGS("[{Key: a}, {Key: b}]")},
    };
    CHECK_STEPS(harness_start(GIVEN_SITE "faults: [{match: elbv2.AddTags, lag: {calls: 2}}]"),
                steps);
}
