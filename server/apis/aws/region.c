#include "apis/aws/region.h"

#include <ctype.h>

#include "base/text.h"

#define KIND_IN_REGION "%s@%s"

/* The first whose prefix fits. */
static const struct partition {
    const char *prefix, *name, *domain;
} partitions[] = {
    {"cn-", "aws-cn", "amazonaws.com.cn"},
    {"us-gov-", "aws-us-gov", "amazonaws.com"},
    {"", "aws", "amazonaws.com"},
};

const char *const known_regions[] = {
    "af-south-1",     "ap-east-1",      "ap-east-2",
    "ap-northeast-1", "ap-northeast-2", "ap-northeast-3",
    "ap-south-1",     "ap-south-2",     "ap-southeast-1",
    "ap-southeast-2", "ap-southeast-3", "ap-southeast-4",
    "ap-southeast-5", "ap-southeast-6", "ap-southeast-7",
    "ca-central-1",   "ca-west-1",      "cn-north-1",
    "cn-northwest-1", "eu-central-1",   "eu-central-2",
    "eu-north-1",     "eu-south-1",     "eu-south-2",
    "eu-west-1",      "eu-west-2",      "eu-west-3",
    "il-central-1",   "me-central-1",   "me-south-1",
    "mx-central-1",   "sa-east-1",      "us-east-1",
    "us-east-2",      "us-gov-east-1",  "us-gov-west-1",
    "us-west-1",      "us-west-2",      NULL,
};

bool region_is_well_formed(const char *name)
{
    size_t length = 0, hyphens = 0;
    for (; islower((unsigned char)name[length]) || name[length] == '-'; length++)
        hyphens += name[length] == '-';
    if (hyphens < 2 || name[0] == '-' || name[length - 1] != '-' ||
        !isdigit((unsigned char)name[length]))
        return false;
    while (isdigit((unsigned char)name[length]))
        length++;
    return name[length] == '\0' && length < REGION_NAME_SIZE;
}

static const struct partition *partition_of(const char *region)
{
    const struct partition *partition = partitions;
    while (text_after(region, partition->prefix) == NULL)
        partition++;
    return partition;
}

bool region_shares_partition(const struct aws_region *region, const char *name)
{
    return partition_of(region->name) == partition_of(name);
}

struct aws_region *region_get(struct map *regions, struct world *world, const char *name)
{
    struct slot *slot = map_slot(regions, name);
    if (slot->value == NULL) {
        const struct partition *partition = partition_of(name);
        struct aws_region *region = slot->value = NEW(struct aws_region);
        *region = (struct aws_region){slot->key, partition->name, partition->domain, world};
    }
    return slot->value;
}

void region_free(void *region)
{
    map_clear(&((struct aws_region *)region)->collections, NULL);
    map_clear(&((struct aws_region *)region)->ec2_names, free);
    free(region);
}

struct collection *region_collection(struct aws_region *region, const char *kind)
{
    struct slot *slot = map_slot(&region->collections, kind);
    if (slot->value == NULL) {
        char *name = xasprintf(KIND_IN_REGION, kind, region->name);
        slot->value = store_collection(&region->world->store, name);
        free(name);
    }
    return slot->value;
}

void region_list_kinds(const struct aws_region *home, const char *kind, json_t *kinds)
{
    json_array_append_new(kinds, json_sprintf(KIND_IN_REGION, kind, home->name));
    for (size_t i = 0; known_regions[i] != NULL; i++)
        if (!text_is(known_regions[i], home->name))
            json_array_append_new(kinds, json_sprintf(KIND_IN_REGION, kind, known_regions[i]));
}
