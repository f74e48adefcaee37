/* Elastic Load Balancing, version 2015-12-01: application, network and gateway load balancers. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service elbv2_service;
