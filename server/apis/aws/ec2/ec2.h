/* EC2, as far as a load balancer needs it: the network that it stands in. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service ec2_service;
