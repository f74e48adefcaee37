/* Elastic Load Balancing, version 2015-12-01: application, network and gateway load balancers. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service elbv2_service;

/* Its parts, each in the file of that name. */
extern const struct aws_operation elb_attribute_operations[], elb_balancer_operations[],
    elb_capacity_operations[], elb_certificate_operations[], elb_group_operations[],
    elb_listener_operations[], elb_network_operations[], elb_quota_operations[],
    elb_revocation_operations[], elb_rule_operations[], elb_ssl_policy_operations[],
    elb_tag_operations[], elb_target_operations[], elb_trust_store_operations[];
extern const struct aws_error elb_errors[];
