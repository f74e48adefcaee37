/* Elastic Load Balancing, version 2012-06-01: classic load balancers. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service classic_service;

/* Its parts, each in the file of that name. */
extern const struct aws_operation classic_balancer_operations[], classic_instance_operations[],
    classic_listener_operations[], classic_network_operations[], classic_policy_operations[],
    classic_policy_type_operations[], classic_setting_operations[], classic_tag_operations[];
