/* check-broker: plays a platform that repeats, overlaps and abandons its requests. What the answers
 * mean is left to the judge. */
#pragma once

#include "core/checker.h"

extern const struct api_checker osb_checker;
