/* AWS in front of an upstream, such as moto: every call of every service is named and forwarded. */
#pragma once

#include "core/upstream.h"

extern const struct api_proxy aws_proxy;
