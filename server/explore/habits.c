#include "explore/habits.h"

#include <fnmatch.h>

#include "base/text.h"
#include "explore/evidence.h"

#define RIVAL_MARK "raceway.test/other-writer"

static bool fits(const char *glob, const char *text)
{
    return fnmatch(glob, text, FNM_EXTMATCH) == 0;
}

const char *habits_passing_error(const char *operation)
{
    return fits("@(elbv2|elb|ec2|sts|k8s|osb).*", operation) ? API_ERROR_UNAVAILABLE : NULL;
}

/* AWS has no version checks: there the later write wins, and no client can tell. */
json_t *habits_rival(const char *operation)
{
    if (fits("osb.@(update|deprovision|bind|unbind)", operation))
        return json_pack("{s{ss}}", "reply", "error", "ConcurrencyError");
    if (!fits("k8s.*.update", operation))
        return NULL;
    const char *resource = text_after(operation, "k8s.");
    return json_pack("{s{so s{s{ss ss s{ss}}}}}", "interleave", "call",
                     json_sprintf("k8s.%.*s.patch", (int)strcspn(resource, "./"), resource), "with",
                     "metadata", "name", "${object.name}", "namespace", "${object.namespace}",
                     "annotations", RIVAL_MARK, "was here");
}

bool habits_forgives_repeats(const char *operation)
{
    return fits("@(elbv2|elb|ec2).*", operation);
}

static const struct {
    const char *key, *path;
} incidentals[] = {
    {"k8s.@(events|leases) *", "*"},
    {"k8s.*", "metadata.@(resourceVersion|generation|managedFields.*|annotations." RIVAL_MARK ")"},
    {"k8s.*", "status.?(*.)@(*Generation|message)"},
    {"k8s.services *", "spec.@(clusterIP?(s)|ports.nodePort|healthCheckNodePort)"},
    {"osb.*", "@(operations|last_operation.!(state))"},
};

bool habits_is_incidental(const char *key, const char *path)
{
    for (size_t i = 0; i < COUNT(incidentals); i++)
        if (fits(incidentals[i].key, key) && fits(incidentals[i].path, path))
            return true;
    return false;
}

bool habits_is_harm(json_t *finding)
{
    const char *level = value_text(finding, "level");
    return text_is(level, api_finding_levels[FINDING_BREACH]) ||
           (text_is(level, api_finding_levels[FINDING_WARNING]) &&
            text_is(value_text(finding, "id"), "osb.orphan"));
}
