/* Starts of scenarios, and parameters, for the tests of classic ELB and EC2. */
#pragma once

#include "apis/aws/support/client.h"

#define HTTP_80 "{Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 8080}"
#define CERTIFICATE "'arn:aws:acm:us-east-1:000000000000:certificate/a'"

/* VPC main with subnets a and b in those zones and group web; VPC other with subnet c and group
 * far; and the classic balancer web in main/a with group main/web. More calls may follow. */
#define GIVEN_NETWORK                                                                              \
    "given:\n"                                                                                     \
    "- {call: ec2.CreateVpc, with: {CidrBlock: 10.0.0.0/16, Tags: {Name: main}}}\n"                \
    "- {call: ec2.CreateVpc, with: {CidrBlock: 10.1.0.0/16, Tags: {Name: other}}}\n"               \
    "- call: ec2.CreateSubnet\n"                                                                   \
    "  with: {VpcId: main, CidrBlock: 10.0.0.0/24, Tags: {Name: a, tier: front}}\n"                \
    "- {call: ec2.CreateSubnet, with: {VpcId: main, CidrBlock: 10.0.1.0/24, Tags: {Name: b}}}\n"   \
    "- {call: ec2.CreateSubnet, with: {VpcId: other, CidrBlock: 10.1.2.0/24, Tags: {Name: c}}}\n"  \
    "- {call: ec2.CreateSecurityGroup, with: {VpcId: main, GroupName: web, GroupDescription: "     \
    "x}}\n"                                                                                        \
    "- {call: ec2.CreateSecurityGroup, with: {VpcId: other, GroupName: far, GroupDescription: "    \
    "x}}\n"                                                                                        \
    "- call: elb.CreateLoadBalancer\n"                                                             \
    "  with: {LoadBalancerName: web, Subnets: a, SecurityGroups: web, Listeners: " HTTP_80 "}\n"

/* The action and the parameters of a step on that balancer. */
#define ON_WEB(action, with) "elb." action, "{LoadBalancerName: web, " with "}"
#define DESCRIBE_WEB "elb.DescribeLoadBalancers", "{LoadBalancerNames: web}"
#define WEB_HAS(members) "{LoadBalancerDescriptions: [{" members "}]}"
