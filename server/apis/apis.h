/* The APIs that this program stands in for. */
#pragma once

#include "core/api.h"

/* In the order in which they are asked to claim a request; ends in NULL. */
extern const struct api *const all_apis[];
