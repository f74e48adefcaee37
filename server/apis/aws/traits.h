/* What `explore` and the reports know of this API. */
#pragma once

#include "core/api.h"

extern const struct api_traits aws_traits;
