/* The index of the values of the indexed filters. It is in the store, so it lags along with the
 * resources. entity.c keeps it up to date, and lookup.c searches it. */
#pragma once

#include "apis/aws/ec2/kinds.h"

/* The collection. Its rows are named "TYPE FILTER=VALUE/NAME". */
#define EC2_INDEX "ec2.index"

enum { EC2_INDEX_PREFIX_SIZE = 160 };

/* Writes the start that the rows for one value of one filter have in common. */
void ec2_index_prefix(char prefix[EC2_INDEX_PREFIX_SIZE], const struct ec2_kind *kind,
                      const char *filter, const char *value);

/* Takes the descriptions before and after a write, NULL where there is none. */
void ec2_index_update(struct aws_region *region, const struct ec2_kind *kind, const char *name,
                      json_t *before, json_t *after);
