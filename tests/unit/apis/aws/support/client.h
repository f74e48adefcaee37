/* An AWS client for the harness, and tests as lists of steps. Results last until the test ends. */
#pragma once

#include "support/harness.h"

#define ARN_START "arn:aws:elasticloadbalancing:us-east-1:000000000000:"
#define NO_GROUP ARN_START "targetgroup/none/0000000000000000"
#define NO_BALANCER ARN_START "loadbalancer/net/none/0000000000000000"
#define NO_LISTENER ARN_START "listener/net/none/0000000000000000/0000000000000050"
#define NO_RULE                                                                                    \
    ARN_START "listener-rule/app/none/0000000000000000/0000000000000050/0000000000000001"

/* Parameters, for use inside braces. */
#define TCP_GROUP "Protocol: TCP, Port: 80, VpcId: vpc-1"
#define HTTP_GROUP "Protocol: HTTP, Port: 80, VpcId: vpc-1"
#define NETWORK "Type: network, Subnets: subnet-1"
#define APPLICATION "Subnets: [subnet-1, subnet-2]"
#define FORWARD(group) "DefaultActions: {Type: forward, TargetGroupArn: " group "}"

/* A scenario's start: balancers nlb and alb, groups tcp and http, and listener nlb/80 to tcp. */
#define GIVEN_SITE                                                                                 \
    "given:\n"                                                                                     \
    "- {call: elbv2.CreateLoadBalancer, with: {Name: nlb, " NETWORK "}}\n"                         \
    "- {call: elbv2.CreateLoadBalancer, with: {Name: alb, " APPLICATION "}}\n"                     \
    "- {call: elbv2.CreateTargetGroup, with: {Name: tcp, TargetType: ip, " TCP_GROUP "}}\n"        \
    "- {call: elbv2.CreateTargetGroup, with: {Name: http, " HTTP_GROUP "}}\n"                      \
    "- call: elbv2.CreateListener\n"                                                               \
    "  with: {LoadBalancerArn: nlb, Protocol: TCP, Port: 80, " FORWARD("tcp") "}\n"

/* Sends an operation, or an action of ELBv2. `with` is YAML, as in a scenario. */
struct answer *elb_send(struct harness *harness, const char *action, const char *with);

/* The result or the Error, as JSON. Numbers and booleans are typed, and an empty element is "". */
json_t *aws_result(const struct answer *answer);

json_t *elb_ask(struct harness *harness, const char *action, const char *with);

/* The ARN of the first resource in the result. */
const char *elb_arn(json_t *result);

/* `wanted` is YAML that the result must fit, with each ARN cut down to its resource's type and
 * name, as in "targetgroup/web", and each of EC2's ids to its name. Or it is "CODE: PART OF THE
 * MESSAGE" for a refusal, which must also leave the state as it was. */
struct step {
    const char *action, *with, *wanted;
};

void elb_check(struct harness *harness, struct step step);
void elb_check_all(struct harness *harness, const struct step *steps, size_t count);

#define CHECK_STEPS(harness, steps) elb_check_all(harness, steps, COUNT(steps))
