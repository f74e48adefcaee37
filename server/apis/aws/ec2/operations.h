/* The service's tables of operations and errors, each in the file of that name. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_operation ec2_account_operations[], ec2_acl_operations[],
    ec2_acl_entry_operations[], ec2_address_operations[], ec2_block_operations[],
    ec2_dhcp_operations[], ec2_egress_gateway_operations[], ec2_endpoint_operations[],
    ec2_endpoint_service_operations[], ec2_nat_gateway_operations[], ec2_gateway_operations[],
    ec2_interface_operations[], ec2_route_operations[], ec2_route_table_operations[],
    ec2_rule_operations[], ec2_security_group_operations[], ec2_subnet_operations[],
    ec2_tag_operations[], ec2_vpc_operations[];
extern const struct aws_error ec2_errors[];
