/* Availability zones: a region's name and a letter from "a" on. */
#pragma once

#include "apis/aws/region.h"

size_t zone_count(const struct aws_region *region);

/* New strings, such as "us-east-1a" and "use1-az1". */
json_t *zone_name(const struct aws_region *region, size_t zone);
json_t *zone_id(const struct aws_region *region, size_t zone);

/* The zone that `format`, one of those two, gives this text for; zone_count if there is none. */
size_t zone_find(const struct aws_region *region,
                 json_t *(*format)(const struct aws_region *region, size_t zone), const char *text);
