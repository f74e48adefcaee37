#include "explore/fault_filter.h"

#include <fnmatch.h>

#include "base/hash.h"
#include "explore/judge/damage.h"

static bool fits(const char *glob, const char *name)
{
    return fnmatch(glob, name, FNM_CASEFOLD) == 0;
}

static bool has_ending(const char *glob, const char *name, const char *ending)
{
    char *full = xasprintf("%s-%s", name, ending);
    bool same = strcasecmp(glob, full) == 0;
    free(full);
    return same;
}

bool fault_has_name(const struct fault *fault, const char *glob)
{
    bool named = fits(glob, fault->name) || has_ending(glob, fault->name, FINDING_ENDING_HANG);
    for (size_t i = 0; i < DAMAGE_TYPES; i++)
        named |= has_ending(glob, fault->name, damage_type_names[i]);
    return named;
}

/* Some faults are planned only once another has run. */
static bool leads_to(const struct fault *fault, const char *glob)
{
    if (fault->family == FAMILY_SLOW && strncasecmp(glob, "swap", strlen("swap")) == 0)
        return true;
    const char *joint = strcasestr(glob, FAULT_NAME_JOINT);
    if (joint == NULL || fault->parent != NULL)
        return false;
    char *first = xstrndup(glob, (size_t)(joint - glob));
    bool leads = fits(first, fault->name);
    free(first);
    return leads;
}

bool fault_filter_is_empty(const struct fault_filter *filter)
{
    return json_array_size(filter->only) + json_array_size(filter->skip) == 0 && filter->shards < 2;
}

bool fault_filter_admits(const struct fault_filter *filter, const struct fault *fault)
{
    bool admitted = json_array_size(filter->only) == 0;
    ITEM_EACH (glob, filter->only)
        admitted |= fault_has_name(fault, json_string_value(glob)) ||
                    leads_to(fault, json_string_value(glob));
    ITEM_EACH (glob, filter->skip)
        admitted &= !fault_has_name(fault, json_string_value(glob));
    return admitted;
}

bool fault_filter_is_in_shard(const struct fault_filter *filter, const struct fault *fault)
{
    return filter->shards == 0 || hash_text(0, fault->name) % (uint64_t)filter->shards ==
                                      (uint64_t)(filter->shard % filter->shards);
}

/* Several faults may bring about the same call, and a search tries what follows under only one of
 * them. Another shard or another search may pick another, so only the second fault counts. */
bool accept_list_covers(json_t *accepted, const char *finding_name)
{
    const char *second = strstr(finding_name, FAULT_NAME_JOINT);
    ITEM_EACH (item, accepted) {
        const char *glob = json_string_value(item), *listed = strcasestr(glob, FAULT_NAME_JOINT);
        if (fits(glob, finding_name) ||
            (second != NULL && listed != NULL && strcasecmp(second, listed) == 0))
            return true;
    }
    return false;
}
