#include "apis/aws/support/client.h"

TEST(quotas_hold_unless_they_are_lifted)
{
    static const struct {
        const char *action, *before, *after, *refusal;
        int room; /* beside what is given */
    } rows[] = {
        {"CreateLoadBalancer", "{Name: a", ", " NETWORK "}", "TooManyLoadBalancers: maximum", 49},
        {"CreateTargetGroup", "{Name: a", ", TargetType: lambda}", "TooManyTargetGroups: max",
         2998},
        {"CreateListener", "{LoadBalancerArn: nlb, Protocol: TCP, Port: 10",
         ", " FORWARD("tcp") "}", "TooManyListeners: maximum", 49},
        {"RegisterTargets", "{TargetGroupArn: http, Targets: {Id: i-", "}}",
         "TooManyTargets: maximum", 1000},
    };
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        bool lifted = i % 2 == 1;
        struct bench *bench = bench_start(lifted ? GIVEN_SITE "aws: {quotas: false}" : GIVEN_SITE);
        const char *action = rows[i / 2].action, *with = NULL, *last = NULL;
        for (int made = 0; made <= rows[i / 2].room; made++) {
            last = with;
            with = test_text("%s%d%s", rows[i / 2].before, made, rows[i / 2].after);
            if (made < rows[i / 2].room)
                CHECK_INT(elb_send(bench, action, with)->status, 200);
        }
        elb_check(bench, (struct step){action, with, lifted ? "{}" : rows[i / 2].refusal});
        elb_check(bench, (struct step){action, last, "{}"});
        elb_check(bench, (struct step){"CreateLoadBalancer", "{Name: b, " APPLICATION "}", "{}"});
        bench_stop(bench);
    }
}

TEST(quotas_are_described)
{
    elb_check(bench_start(""),
              (struct step){"DescribeAccountLimits", "{PageSize: 1}",
                            "{Limits: [{Name: application-load-balancers, Max: 50}]}"});
}
