/* The broker API in front of a real broker: calls are forwarded, and both sides are judged. */
#pragma once

#include "core/upstream.h"

extern const struct api_proxy osb_proxy;
