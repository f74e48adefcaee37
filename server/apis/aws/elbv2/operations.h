/* The service's tables of operations and errors, each in the file of that name. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_operation elbv2_attribute_operations[], elbv2_balancer_operations[],
    elbv2_capacity_operations[], elbv2_certificate_operations[], elbv2_group_operations[],
    elbv2_listener_operations[], elbv2_network_operations[], elbv2_quota_operations[],
    elbv2_revocation_operations[], elbv2_rule_operations[], elbv2_ssl_policy_operations[],
    elbv2_tag_operations[], elbv2_target_operations[], elbv2_trust_store_operations[];
extern const struct aws_error elbv2_errors[];
