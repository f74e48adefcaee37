#include "apis/k8s/kinds/definitions.h"

#include "apis/k8s/custom/custom.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/discovery.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/object.h"
#include "apis/k8s/verbs/scale.h"
#include "apis/k8s/verbs/watch.h"
#include "base/read.h"
#include "base/text.h"
#include "jsonschema/jsonschema.h"

/* A new list that ends in NULL, of an array's strings or of its items' paths without their dot. */
static const char **texts_of(json_t *array)
{
    const char **texts = xcalloc(json_array_size(array) + 1, sizeof(char *)), **next = texts;
    size_t index;
    json_t *item;
    json_array_foreach (array, index, item) {
        *next = json_is_string(item) ? json_string_value(item)
                                     : text_after(value_text(item, "jsonPath"), ".");
        next += *next != NULL;
    }
    return texts;
}

/* A CRD has only status and scale; a scenario may name any. */
static struct subresource *subresources_of(json_t *named, bool is_declared)
{
    struct subresource *all = xcalloc(json_object_size(named) + 1, sizeof(*all)), *next = all;
    const char *name;
    json_t *settings;
    json_object_foreach (named, name, settings) {
        if (text_is(name, "status"))
            *next++ = (struct subresource)SUBRESOURCE_STATUS;
        else if (text_is(name, "scale"))
            *next++ = (struct subresource)SUBRESOURCE_SCALE;
        else if (is_declared)
            *next++ = (struct subresource){.name = name};
    }
    return all;
}

static json_t *admit(const struct write *write)
{
    if (write->old != NULL || crd_if_terminating(write->cluster, write->resource) == NULL)
        return NULL;
    return status_forbidden(resource_subject(write->resource, ""),
                            "create not allowed while custom resource definition is terminating");
}

/* For the caller to free. By default it points to the best version, if that is a later one. */
static char *deprecation_of(json_t *crd, json_t *version)
{
    if (value_text(version, "deprecationWarning") != NULL)
        return xstrdup(value_text(version, "deprecationWarning"));
    const char *group = value_text_at(crd, "spec.group"), *own = value_text(version, "name");
    const char *kind = value_text_at(crd, "spec.names.kind"), *best = own;
    ITEM_EACH (other, value_at(crd, "spec.versions"))
        if (value_is_true(other, "served") && !value_is_true(other, "deprecated") &&
            version_rank(value_text(other, "name")) > version_rank(best))
            best = value_text(other, "name");
    return best == own ? xasprintf("%s/%s %s is deprecated", group, own, kind)
                       : xasprintf("%s/%s %s is deprecated; use %s/%s %s", group, own, kind, group,
                                   best, kind);
}

static void clear(struct definition *definition)
{
    jsonschema_free(definition->compiled);
    free(definition->deprecation);
    json_decref(definition->crd);
    free(definition->short_names);
    free(definition->categories);
    free(definition->selectable_fields);
    free(definition->subresources);
}

static const char *storage_version_of(json_t *crd)
{
    json_t *versions = value_at(crd, "spec.versions");
    size_t index = json_array_size(versions) - 1;
    while (index > 0 && !value_is_true(json_array_get(versions, index), "storage"))
        index--;
    return value_text(json_array_get(versions, index), "name");
}

static void fill(struct definition *definition, json_t *crd, json_t *version, bool is_declared)
{
    static const char *const any_field[] = {"*", NULL};
    static const char *const verbs[] = {"delete", "deletecollection", "get",   "list", "patch",
                                        "create", "update",           "watch", NULL};
    json_t *names = value_at(crd, "spec.names");
    *definition = (struct definition){
        .list_name = value_text(names, "listKind"),
        .storage_version = storage_version_of(crd),
        .schema = value_at(version, "schema.openAPIV3Schema"),
        .columns = json_object_get(version, "additionalPrinterColumns"),
        .scale = value_at(version, "subresources.scale"),
        .crd = json_incref(crd),
        .deprecation = value_is_true(version, "deprecated") ? deprecation_of(crd, version) : NULL,
        .is_declared = is_declared,
        .short_names = texts_of(json_object_get(names, "shortNames")),
        .categories = texts_of(json_object_get(names, "categories")),
        .selectable_fields = texts_of(json_object_get(version, "selectableFields")),
        .subresources = subresources_of(json_object_get(version, "subresources"), is_declared),
    };
    definition->kind = (struct kind){
        .group = value_text_at(crd, "spec.group"),
        .version = value_text(version, "name"),
        .name = value_text(names, "kind"),
        .plural = value_text(names, "plural"),
        .singular = value_text(names, "singular"),
        .short_names = definition->short_names,
        .categories = definition->categories,
        .namespaced = text_is(value_text_at(crd, "spec.scope"), "Namespaced"),
        .verbs = verbs,
        .subresources = definition->subresources,
        .selectable_fields = is_declared ? any_field : definition->selectable_fields,
        .needs_version = true,
        .counts_generations = true,
        .takes_any_finalizer = true,
        .guards_metadata = !is_declared,
        .admit = admit,
        .prepare = custom_prepare,
        .validate = custom_validate,
        .changed = crd_notice_instance,
    };
}

static struct resource *define(struct cluster *cluster, json_t *crd, json_t *version,
                               bool is_declared)
{
    struct resource *resource =
        cluster_find(cluster, value_text_at(crd, "spec.group"), value_text(version, "name"),
                     value_text_at(crd, "spec.names.plural"));
    struct definition *definition =
        resource != NULL ? resource->definition : NEW(struct definition);
    clear(definition);
    fill(definition, crd, version, is_declared);
    if (resource == NULL)
        resource = cluster_add(cluster, &definition->kind);
    resource->definition = definition;
    definition->first_version = map_get(&cluster->plurals, definition->kind.plural);
    definition->revision = cluster->world->store.revision;
    resource_name_kind(resource);
    return resource;
}

/* The next version of the CRD's kind, from `resource` on. */
static struct resource *next_version(struct resource *resource, json_t *crd)
{
    while (resource != NULL && !text_is(resource->kind->group, value_text_at(crd, "spec.group")))
        resource = resource->next_namesake;
    return resource;
}

struct resource *definitions_find(const struct cluster *cluster, json_t *crd)
{
    return next_version(map_get(&cluster->plurals, value_text_at(crd, "spec.names.plural")), crd);
}

static bool is_fixed(const struct resource *resource)
{
    return resource != NULL && (resource->definition == NULL || resource->definition->is_declared);
}

void definitions_follow(struct cluster *cluster, json_t *crd, bool served)
{
    struct resource *first = definitions_find(cluster, crd), *resource;
    if (is_fixed(first))
        return;
    for (resource = first; resource != NULL; resource = next_version(resource->next_namesake, crd))
        resource->served = false;
    size_t index;
    json_t *version;
    json_array_foreach (value_at(crd, "spec.versions"), index, version)
        define(cluster, crd, version, false)->served = served && value_is_true(version, "served");
    for (resource = first; resource != NULL; resource = next_version(resource->next_namesake, crd))
        if (!resource->served)
            watches_end(resource);
}

static const char *read_name(const struct node *node, enum name_rule rule, bool any_case,
                             struct problem *problem)
{
    const char *text = read_text(node, problem);
    if (text == NULL)
        return "";
    char *lower = text_lower(text);
    json_t *problems = name_problems(rule, any_case ? lower : text);
    if (problems != NULL)
        problem_at(problem, node, "\"%s\" is not valid: %s", text,
                   json_string_value(json_array_get(problems, 0)));
    json_decref(problems);
    free(lower);
    return text;
}

static json_t *read_subresources(const struct node *node, struct problem *problem)
{
    json_t *names = read_texts(node, problem), *subresources = json_object(), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        if (!name_is_valid(NAME_DNS_LABEL, json_string_value(name)))
            problem_at(problem, node, "\"%s\" cannot name a subresource", json_string_value(name));
        value_ensure(subresources, json_string_value(name), json_object);
    }
    json_decref(names);
    return subresources;
}

/* A new CRD that says what the entry says. */
static json_t *read_entry(const struct node *entry, struct problem *problem)
{
    const char *group =
        read_name(read_required(entry, "group", problem), NAME_DNS_SUBDOMAIN, false, problem);
    const char *version =
        read_name(read_required(entry, "version", problem), NAME_DNS_1035_LABEL, false, problem);
    const char *kind =
        read_name(read_required(entry, "kind", problem), NAME_DNS_1035_LABEL, true, problem);
    const char *plural =
        read_name(read_required(entry, "plural", problem), NAME_DNS_1035_LABEL, false, problem);
    bool namespaced = read_bool(node_get(entry, "namespaced"), true, problem);
    json_t *short_names = read_texts(node_get(entry, "short_names"), problem);
    json_t *subresources = read_subresources(node_get(entry, "subresources"), problem);
    return json_pack("{s{ss ss s{ss ss ss+ so*} s[{ss so}]}}", "spec", "group", group, "scope",
                     namespaced ? "Namespaced" : "Cluster", "names", "plural", plural, "kind", kind,
                     "listKind", kind, "List", "shortNames", short_names, "versions", "name",
                     version, "subresources", subresources);
}

void definitions_read(struct cluster *cluster, const struct node *list, struct problem *problem)
{
    NODE_EACH (entry, read_list(list, problem)) {
        if (!read_keys(entry,
                       WORDS("group", "version", "kind", "plural", "namespaced", "short_names",
                             "subresources", "crd"),
                       problem))
            return;
        bool is_declared = !read_bool(node_get(entry, "crd"), false, problem);
        json_t *crd = read_entry(entry, problem);
        const struct resource *other = problem->message ? NULL : definitions_find(cluster, crd);
        if (other != NULL)
            problem_at(problem, entry, "%s of %s exist already", other->kind->plural,
                       other->api_version);
        if (problem->message == NULL)
            define(cluster, crd, json_array_get(value_at(crd, "spec.versions"), 0), is_declared)
                ->served = is_declared;
        json_decref(crd);
    }
    cluster->known_at_start = cluster->resources.count;
}

json_t *definitions_added(void *cluster)
{
    json_t *entries = json_object(), *list = json_array(), *entry;
    size_t position = 0;
    LIST_EACH (struct resource, resource, &((struct cluster *)cluster)->resources) {
        const struct kind *kind = resource->kind;
        const char *name = resource->collection->kind;
        if (position++ < ((struct cluster *)cluster)->known_at_start) {
            json_object_set_new(entries, name, json_null());
        } else if (json_object_get(entries, name) == NULL) {
            entry = json_pack("{ss ss ss ss sb sb}", "group", kind->group, "version", kind->version,
                              "kind", kind->name, "plural", kind->plural, "namespaced",
                              kind->namespaced, "crd", true);
            for (const struct subresource *part = kind->subresources; part->name != NULL; part++)
                json_array_append_new(value_ensure(entry, "subresources", json_array),
                                      json_string(part->name));
            json_array_append(list, entry);
            json_object_set_new(entries, name, entry);
        }
    }
    json_t *settings = json_array_size(list) > 0 ? json_pack("{sO}", "resources", list) : NULL;
    json_decref(entries);
    json_decref(list);
    return settings;
}

void definitions_free(struct cluster *cluster)
{
    LIST_EACH (struct resource, resource, &cluster->resources) {
        if (resource->definition != NULL)
            clear(resource->definition);
        free(resource->definition);
    }
}
