/* What an update may change in a Pod's spec. */
#include "apis/k8s/object.h"
#include "apis/k8s/validation/pod_rules.h"

#define NODE_TERMS                                                                                 \
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

void pod_spec_forget_nodes(json_t *spec)
{
    json_object_del(spec, "nodeSelector");
    object_set_at(spec, "affinity.nodeAffinity", NULL);
    if (json_object_size(json_object_get(spec, "affinity")) == 0)
        json_object_del(spec, "affinity");
}

/* A copy of a spec without what an update may change. */
static json_t *fixed_part(json_t *spec, bool is_gated)
{
    json_t *copy = json_deep_copy(spec);
    for (const char *const *list = WORDS("containers", "initContainers"); *list != NULL; list++)
        ITEM_EACH (container, json_object_get(copy, *list))
            json_object_del(container, "image");
    for (const char *const *key = WORDS("activeDeadlineSeconds", "tolerations", "schedulingGates");
         *key != NULL; key++)
        json_object_del(copy, *key);
    if (is_gated)
        pod_spec_forget_nodes(copy);
    return copy;
}

/* The index of the first item of `list` that is not in `other`, with one member left aside; or the
 * list's size. */
static size_t first_missing(json_t *list, json_t *other, const char *ignored)
{
    json_t *seen = json_object();
    size_t first = json_array_size(list);
    for (int pass = 0; pass < 2; pass++) {
        ITEM_EACH (item, pass == 0 ? other : list) {
            json_t *rest = json_copy(item);
            json_object_del(rest, ignored);
            if (!site_is_repeated(seen, rest) && pass == 1 && item_index < first)
                first = item_index;
            json_decref(rest);
        }
    }
    json_decref(seen);
    return first;
}

static bool keeps_items(const struct site *spec, const char *list, const char *ignored)
{
    json_t *old = site_old_value(spec, list);
    return first_missing(old, site_value(spec, list), ignored) == json_array_size(old);
}

static bool only_appends(const struct site *term, const char *list)
{
    json_t *old = site_old_value(term, list);
    ITEM_EACH (item, old)
        if (!json_equal(item, json_array_get(site_value(term, list), item_index)))
            return false;
    return true;
}

/* While a Pod has gates, its choice of nodes may get narrower. */
static void check_narrowing(const struct site *spec)
{
    bool keeps_labels = true;
    SITE_EACH_ENTRY (label, SITE_AS(spec, "", site_old_value(spec, "")), "nodeSelector")
        keeps_labels &=
            json_equal(label->value, value_member(site_value(spec, "nodeSelector"), label->name));
    if (!keeps_labels)
        site_invalid(spec, "nodeSelector",
                     "only additions to spec.nodeSelector are allowed (no mutations or deletions)");
    size_t terms = json_array_size(site_old_value(spec, NODE_TERMS));
    if (terms > 0 && terms != site_size(spec, NODE_TERMS)) {
        site_invalid(spec, NODE_TERMS,
                     "no additions/deletions to non-empty NodeSelectorTerms list are allowed");
        return;
    }
    SITE_EACH (term, spec, NODE_TERMS)
        if (!only_appends(term, "matchExpressions") || !only_appends(term, "matchFields"))
            site_invalid(term, "", "only additions are allowed (no mutations or deletions)");
}

/* Whether an amount other than those of the CPU and the memory differs in one list. */
static bool changes_other_amounts(const struct site *container, const char *list)
{
    json_t *amounts[] = {json_object(), json_object()};
    json_object_update(amounts[0], site_old_value(container, list));
    json_object_update(amounts[1], site_value(container, list));
    for (size_t i = 0; i < COUNT(amounts); i++) {
        json_object_del(amounts[i], "cpu");
        json_object_del(amounts[i], "memory");
    }
    bool differ = !json_equal(amounts[0], amounts[1]);
    json_decref(amounts[0]);
    json_decref(amounts[1]);
    return differ;
}

static void check_resized(const struct site *spec, const struct site *container)
{
    bool ends_early =
        text_is(container->parent->name, "initContainers") && !site_has(container, "restartPolicy");
    if (ends_early && site_is_changed(container, "resources"))
        site_forbidden(spec, "", "resources for non-sidecar init containers are immutable");
    for (const char *const *list = WORDS("resources.requests", "resources.limits"); *list != NULL;
         list++) {
        bool keeps_all = true;
        SITE_EACH_ENTRY (old, SITE_AS(container, "", site_old_value(container, "")), *list)
            keeps_all &= value_member(site_value(container, *list), old->name) != NULL;
        if (!keeps_all && !ends_early)
            site_forbidden(container, *list, "resource %s cannot be removed",
                           text_after(*list, "resources."));
        if (changes_other_amounts(container, *list))
            site_forbidden(spec, "", "only cpu and memory resources are mutable");
    }
}

static void check_resize(const struct site *spec)
{
    const char *class = pod_quality_class(site_old_value(spec, ""));
    json_t *shown = json_string(class);
    if (!text_is(class, pod_quality_class(spec->value)))
        site_invalid(SITE_AS(spec, "", shown), "",
                     "Pod QOS Class may not change as a result of resizing");
    json_decref(shown);
    for (const char *const *list = WORDS("containers", "initContainers"); *list != NULL; list++)
        SITE_EACH (container, spec, *list)
            check_resized(spec, container);
}

static void check_plain_update(const struct site *spec)
{
    json_t *old = site_old_value(spec, ""), *deadline = site_value(spec, "activeDeadlineSeconds");
    json_t *old_gates = json_object_get(old, "schedulingGates");
    json_int_t old_deadline = value_integer(old, "activeDeadlineSeconds");
    if (old_deadline > 0 && (deadline == NULL || json_integer_value(deadline) > old_deadline))
        site_invalid(spec, "activeDeadlineSeconds", "must be less than or equal to previous value");
    if (!keeps_items(spec, "tolerations", "tolerationSeconds"))
        site_forbidden(spec, "tolerations",
                       "existing toleration can not be modified except its tolerationSeconds");
    const struct site *gates = SITE_AT(spec, "schedulingGates");
    size_t added = first_missing(gates->value, old_gates, "");
    if (added < site_size(gates, ""))
        site_forbidden(SITE_ITEM(gates, added, NULL), "name", "only deletion is allowed");
    if (old_gates != NULL)
        check_narrowing(spec);
    json_t *before = fixed_part(old, old_gates != NULL),
           *after = fixed_part(spec->value, old_gates != NULL);
    if (!json_equal(before, after))
        site_forbidden(spec, "",
                       "pod updates may not change fields other than `spec.containers[*].image`,"
                       "`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,"
                       "`spec.tolerations` (only additions to existing tolerations),"
                       "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was "
                       "previously negative)");
    json_decref(before);
    json_decref(after);
}

/* kinds/pod.c has undone what a subresource cannot change. */
void valid_pod_update(const struct site *spec)
{
    const char *endpoint = spec->write->subresource ? spec->write->subresource->name : "";
    for (const char *const *list = WORDS("containers", "initContainers"); *list != NULL; list++) {
        if (site_size(spec, *list) != json_array_size(site_old_value(spec, *list))) {
            site_forbidden(spec, *list, "pod updates may not add or remove containers");
            return;
        }
    }
    if (text_is(endpoint, "resize"))
        check_resize(spec);
    else if (!text_is(endpoint, "ephemeralcontainers"))
        check_plain_update(spec);
    else if (!keeps_items(spec, "ephemeralContainers", ""))
        site_forbidden(spec, "ephemeralContainers",
                       "existing ephemeral containers may not be changed or removed");
}
