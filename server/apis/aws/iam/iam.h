/* IAM, as far as a load balancer needs it: server certificates. It has no regions. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service iam_service;
