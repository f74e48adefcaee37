/* Each region has collections of its own, named as in "elbv2.targetgroups@us-east-1". */
#pragma once

#include "core/store.h"

#define AWS_DEFAULT_REGION "us-east-1"

enum { REGION_NAME_SIZE = 32 };

struct aws_region {
    const char *name, *partition, *domain;
    struct store *store;
    struct map collections; /* by kind without the region, to spare building the name each time */
};

/* True for anything shaped like "eu-west-1", so that a new region needs no new release. */
bool region_is_well_formed(const char *name);

/* Made on first use, and owned by `regions`, which is cleared with region_free. */
struct aws_region *region_get(struct map *regions, struct store *store, const char *name);
void region_free(void *region);

struct collection *region_collection(struct aws_region *region, const char *kind);

/* Appends the kind's full name in `home` and in each region known by name. */
void region_list_kinds(const struct aws_region *home, const char *kind, json_t *kinds);
