/* Each region has collections of its own, named as in "elbv2.targetgroups@us-east-1". */
#pragma once

#include "core/world.h"

#define AWS_DEFAULT_REGION "us-east-1"

enum { REGION_NAME_SIZE = 32 };

struct aws_region {
    const char *name, *partition, *domain;
    struct world *world;
    struct map collections; /* by kind without the region, to spare building the name each time */
    struct map ec2_names;   /* by id, of all that EC2 has ever made here; owned */
};

/* True for anything shaped like "eu-west-1", so that a new region needs no new release. */
bool region_is_well_formed(const char *name);

/* Made on first use, and owned by `regions`, which is cleared with region_free. */
struct aws_region *region_get(struct map *regions, struct world *world, const char *name);
void region_free(void *region);

struct collection *region_collection(struct aws_region *region, const char *kind);

/* The regions known by name, in order and ending in NULL. */
extern const char *const known_regions[];

/* Whether a region of that name belongs to the same partition as this one. */
bool region_shares_partition(const struct aws_region *region, const char *name);

/* Appends the kind's full name in `home` and in each region known by name. */
void region_list_kinds(const struct aws_region *home, const char *kind, json_t *kinds);
