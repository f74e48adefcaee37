/* STS, as far as clients ask it who they are before they start. */
#pragma once

#include "apis/aws/service.h"

extern const struct aws_service sts_service;
