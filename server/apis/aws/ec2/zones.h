/* Availability zones. Each is known by the letter that follows the region's name in its own. */
#pragma once

#include "apis/aws/service.h"

/* Those of the zones that the region lists. */
const char *zone_letters(const struct aws_region *region);

/* New strings, such as "us-east-1a" and "use1-az1". */
json_t *zone_name(const struct aws_region *region, char letter);
json_t *zone_id(const struct aws_region *region, char letter);

/* The letter of the zone that `format`, one of those two, gives this text for; or 0. The letters
 * differ between accounts, so some that the region does not list are accepted, with a note. */
char zone_find(const struct call *call, json_t *(*format)(const struct aws_region *, char),
               const char *text);
