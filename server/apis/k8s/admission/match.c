#include "apis/k8s/admission/match.h"

#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/selector.h"
#include "base/text.h"

static bool lists(json_t *rule, const char *key, const char *wanted)
{
    json_t *texts = value_member(rule, key);
    return value_has_text(texts, "*") || value_has_text(texts, wanted);
}

/* "*" is every resource, but none of their subresources. */
static bool lists_resource(json_t *rule, const char *plural, const char *subresource)
{
    ITEM_EACH (entry, value_member(rule, "resources")) {
        const char *text = json_string_value(entry), *rest = text_after(text, "*");
        rest = rest != NULL ? rest : text_after(text, plural);
        if (text_is(rest, "") ? *subresource == '\0'
                              : text_is(rest, "/*") || text_is(text_after(rest, "/"), subresource))
            return true;
    }
    return false;
}

static bool rule_matches(json_t *rule, const struct admission *admission, const struct kind *kind)
{
    const char *excluded_scope = kind->namespaced ? "Cluster" : "Namespaced";
    json_t *names = value_member(rule, "resourceNames");
    return lists(rule, "operations", admission->operation) &&
           lists(rule, "apiGroups", kind->group) && lists(rule, "apiVersions", kind->version) &&
           lists_resource(rule, kind->plural,
                          admission->subresource != NULL ? admission->subresource->name : "") &&
           !text_is(value_text(rule, "scope"), excluded_scope) &&
           (json_array_size(names) == 0 || value_has_text(names, admission->name));
}

/* A version that has been taken out of its CRD stays known, with the CRD as it was then. */
static bool is_equivalent(const struct resource *own, const struct resource *other)
{
    return other->collection == own->collection &&
           (own->definition == NULL || other->definition->crd == own->definition->crd);
}

static const struct resource *match_rules(const struct admission *admission, json_t *rules,
                                          bool takes_equivalent)
{
    const struct resource *own = admission->resource;
    ITEM_EACH (rule, rules)
        if (rule_matches(rule, admission, own->kind))
            return own;
    const struct resource *first =
        takes_equivalent ? map_get(&admission->cluster->plurals, own->kind->plural) : NULL;
    ITEM_EACH (rule, rules)
        for (const struct resource *other = first; other != NULL; other = other->next_namesake)
            if (is_equivalent(own, other) && rule_matches(rule, admission, other->kind))
                return other;
    return NULL;
}

static bool selects(json_t *selector, json_t *object)
{
    return object != NULL &&
           (selector == NULL || label_selector_admits(selector, object_meta(object, "labels")));
}

bool admission_is_selected(const struct admission *admission, json_t *constraints)
{
    const struct resource *namespaces = admission->cluster->namespaces;
    json_t *home = NULL, *of_objects = value_member(constraints, "objectSelector");
    if (admission->resource == namespaces)
        home = admission->object != NULL ? admission->object : admission->old;
    else if (*admission->namespace != '\0')
        home = resource_get(namespaces, NULL, "", admission->namespace);
    return (home == NULL || selects(value_member(constraints, "namespaceSelector"), home)) &&
           (selects(of_objects, admission->object) || selects(of_objects, admission->old));
}

const struct resource *admission_match(const struct admission *admission, json_t *constraints,
                                       json_t *rules)
{
    /* Otherwise a broken webhook could never be taken out. */
    if (text_is(admission->resource->kind->group, ADMISSION_GROUP) ||
        !admission_is_selected(admission, constraints))
        return NULL;
    return match_rules(admission, rules, !text_is(value_text(constraints, "matchPolicy"), "Exact"));
}

struct scan admission_scan(const struct cluster *cluster, const char *plural)
{
    return view_scan(NULL, cluster_find(cluster, ADMISSION_GROUP, "v1", plural)->collection, "");
}
