/* Choosing faults and findings by name. A finding has the name of its fault, and may add an ending
 * that tells its damage. Globs ignore letter case. */
#pragma once

#include "explore/fault.h"

#define FINDING_ENDING_HANG "hang"

/* A zeroed filter admits every fault. The arrays hold globs, and are borrowed. */
struct fault_filter {
    json_t *only, *skip;
    int64_t shard, shards; /* this one's number, taken modulo theirs; 0 shards means all */
};

bool fault_filter_is_empty(const struct fault_filter *filter);

/* By --only and --skip. A fault is also admitted if --only names one that follows from it. */
bool fault_filter_admits(const struct fault_filter *filter, const struct fault *fault);

/* By name, so that shards agree whatever their own clean runs looked like. */
bool fault_filter_is_in_shard(const struct fault_filter *filter, const struct fault *fault);

/* Whether the glob fits the fault's name, or that of a finding which the fault could give. */
bool fault_has_name(const struct fault *fault, const char *glob);

/* Whether the list of --accept, which may be NULL, covers this finding. */
bool accept_list_covers(json_t *accepted, const char *finding_name);
