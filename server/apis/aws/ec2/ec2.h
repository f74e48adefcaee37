/* EC2, as far as a load balancer needs it: the network that it stands in. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service ec2_service;

/* Its parts, each in the file of that name. */
extern const struct aws_operation ec2_account_operations[], ec2_address_operations[],
    ec2_gateway_operations[], ec2_interface_operations[], ec2_route_operations[],
    ec2_route_table_operations[], ec2_rule_operations[], ec2_security_group_operations[],
    ec2_subnet_operations[], ec2_tag_operations[], ec2_vpc_operations[];
extern const struct aws_error ec2_errors[];
