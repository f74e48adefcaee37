#include "apis/k8s/admission/unenforced.h"

#include <fnmatch.h>

#include "apis/k8s/object.h"
#include "base/text.h"
#include "core/notes.h"

/* `constraints` is a MatchResources. Without rules, that of a binding takes every resource. */
static bool constraints_match(const struct admission *admission, json_t *constraints)
{
    json_t *rules = value_member(constraints, "resourceRules");
    if (admission_match(admission, constraints, value_member(constraints, "excludeResourceRules")))
        return false;
    return json_array_size(rules) == 0 ? admission_is_selected(admission, constraints)
                                       : admission_match(admission, constraints, rules) != NULL;
}

static void note_policies(const struct admission *admission)
{
    const struct cluster *cluster = admission->cluster;
    for (struct scan bindings = admission_scan(cluster, "validatingadmissionpolicybindings");
         scan_next(&bindings);) {
        json_t *binding = value_member(bindings.record->value, "spec");
        const char *name = value_text_or(binding, "policyName", "");
        json_t *policy = resource_get(
            cluster_find(cluster, ADMISSION_GROUP, "v1", "validatingadmissionpolicies"), NULL, "",
            name);
        if (policy != NULL &&
            constraints_match(admission, value_at(policy, "spec.matchConstraints")) &&
            constraints_match(admission, value_member(binding, "matchResources")))
            world_note(cluster->world, NOTE_NOT_ENFORCED,
                       "the ValidatingAdmissionPolicy %s was not enforced", name);
    }
}

/* The names in a quota, other than counts of objects, that a kind uses up. */
static const struct {
    const char *plural, *glob;
} quota_names[] = {
    {"pods", "@(?(requests.|limits.)@(cpu|memory|ephemeral-storage|hugepages-*)|requests.*/*)"},
    {"persistentvolumeclaims", "@(requests.storage|*.storageclass.storage.k8s.io/*)"},
    {"services", "services.*"},
};

static bool is_counted(const struct kind *kind, const char *name)
{
    const char *rest = text_after(text_after(name, "count/"), kind->plural);
    if (*kind->group != '\0')
        return text_is(text_after(rest, "."), kind->group);
    for (size_t i = 0; i < COUNT(quota_names); i++)
        if (text_is(kind->plural, quota_names[i].plural) &&
            fnmatch(quota_names[i].glob, name, FNM_EXTMATCH) == 0)
            return true;
    return text_is(rest, "") || text_is(name, kind->plural);
}

static bool quota_applies(json_t *quota, const struct kind *kind)
{
    const char *name;
    json_t *amount;
    json_object_foreach (value_at(quota, "spec.hard"), name, amount)
        if (is_counted(kind, name))
            return true;
    return false;
}

static bool limit_range_applies(json_t *range, const struct kind *kind)
{
    ITEM_EACH (limit, value_at(range, "spec.limits")) {
        const char *type = value_text(limit, "type");
        if (text_is(text_is(type, "Container") ? "Pod" : type, kind->name))
            return true;
    }
    return false;
}

static void note_limits(const struct admission *admission, const char *plural,
                        bool (*applies)(json_t *limits, const struct kind *kind))
{
    const struct resource *limits = cluster_find(admission->cluster, "", "v1", plural);
    if (limits->collection->entries.count == 0)
        return;
    char *prefix = address_of(admission->namespace, "");
    for (struct scan scan = view_scan(NULL, limits->collection, prefix); scan_next(&scan);)
        if (applies(scan.record->value, admission->resource->kind))
            world_note(admission->cluster->world, NOTE_NOT_ENFORCED, "the %s %s was not enforced",
                       limits->kind->name, scan.name);
    free(prefix);
}

static void note_pod_security(const struct admission *admission)
{
    json_t *namespace =
        resource_get(admission->cluster->namespaces, NULL, "", admission->namespace);
    const char *level =
        value_text(object_meta(namespace, "labels"), "pod-security.kubernetes.io/enforce");
    if (text_is(level, "baseline") || text_is(level, "restricted"))
        world_note(admission->cluster->world, NOTE_NOT_ENFORCED,
                   "the Pod Security level %s of the namespace %s was not enforced", level,
                   admission->namespace);
}

void unenforced_note(const struct admission *admission)
{
    const struct kind *kind = admission->resource->kind;
    note_policies(admission);
    if (admission->old != NULL || admission->subresource != NULL || !kind->namespaced)
        return;
    note_limits(admission, "resourcequotas", quota_applies);
    bool is_pod = resource_is(admission->resource, "", "pods");
    if (is_pod || resource_is(admission->resource, "", "persistentvolumeclaims"))
        note_limits(admission, "limitranges", limit_range_applies);
    if (is_pod)
        note_pod_security(admission);
}
