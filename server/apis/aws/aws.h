/* AWS: the services in services.c, behind one endpoint and one codec. */
#pragma once

#include "core/api.h"

extern const struct api aws_api;
