/* An Open Service Broker, versions 2.11 to 2.17. */
#pragma once

#include "core/api.h"

extern const struct api osb_api;
