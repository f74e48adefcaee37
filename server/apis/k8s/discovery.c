#include "apis/k8s/discovery.h"

#include <ctype.h>
#include <openssl/sha.h>

#include "apis/k8s/controllers/api_services.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"
#include "base/text.h"
#include "base/value.h"

uint64_t version_rank(const char *version)
{
    char *rest;
    if (version[0] != 'v' || !isdigit((unsigned char)version[1]))
        return 0;
    uint64_t major = strtoull(version + 1, &rest, 10) & 0xffffff;
    const char *beta = text_after(rest, "beta"), *minor = beta ? beta : text_after(rest, "alpha");
    uint64_t stability = *rest == '\0' ? 3 : beta != NULL ? 2 : minor != NULL;
    if (stability == 0)
        return 0;
    return stability << 48 | major << 24 | (minor ? strtoull(minor, NULL, 10) & 0xffffff : 0);
}

static void add_version(json_t *groups, const char *name, const char *version)
{
    json_t *group = value_ensure(groups, name, json_object);
    json_object_set_new(group, "name", json_string(name));
    json_t *versions = value_ensure(group, "versions", json_array), *other;
    size_t index, place = 0;
    json_array_foreach (versions, index, other) {
        if (text_is(value_text(other, "version"), version))
            return;
        place += version_rank(value_text(other, "version")) >= version_rank(version);
    }
    json_array_insert_new(
        versions, place,
        json_pack("{ss++ ss}", "groupVersion", name, "/", version, "version", version));
    json_object_set(group, "preferredVersion", json_array_get(versions, 0));
}

/* A new object of the named groups, by name. */
static json_t *collect_groups(const struct cluster *cluster)
{
    json_t *groups = json_object();
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->served && *resource->kind->group != '\0')
            add_version(groups, resource->kind->group, resource->kind->version);
    for (struct scan scan = api_services_scan(cluster); scan_next(&scan);) {
        json_t *spec = value_member(scan.record->value, "spec");
        if (*value_text_or(spec, "group", "") != '\0')
            add_version(groups, value_text(spec, "group"), value_text_or(spec, "version", ""));
    }
    return groups;
}

/* Of all groups if `name` is empty. */
static json_t *describe_groups(const struct cluster *cluster, const char *name)
{
    json_t *groups = collect_groups(cluster), *group = json_object_get(groups, name);
    json_t *document = NULL;
    if (*name == '\0') {
        document = json_pack("{ss ss s[]}", "kind", "APIGroupList", "apiVersion", "v1", "groups");
        json_object_foreach (groups, name, group)
            json_array_append(json_object_get(document, "groups"), group);
    } else if (group != NULL) {
        document = json_pack("{ss ss}", "kind", "APIGroup", "apiVersion", "v1");
        json_object_update(document, group);
    }
    json_decref(groups);
    return document;
}

static json_t *texts_if_any(const char *const *texts)
{
    return texts != NULL && *texts != NULL ? value_from_texts(texts) : NULL;
}

/* Clients compare these to notice that a kind's stored form has changed. */
static json_t *storage_version_hash(const struct resource *resource)
{
    const struct kind *kind = resource->kind;
    if (kind->answer != NULL)
        return NULL;
    const char *version =
        resource->definition ? resource->definition->storage_version : kind->version;
    char *name = xasprintf("%s/%s/%s", kind->group, version, kind->name);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    json_t *hash = base64_new(SHA256((const unsigned char *)name, strlen(name), digest), 8);
    free(name);
    return hash;
}

static void add_resource(json_t *resources, const struct resource *resource)
{
    const struct kind *kind = resource->kind;
    char *singular = text_lower(kind->singular != NULL ? kind->singular : kind->name);
    json_array_append_new(resources, json_pack("{ss ss sb ss so so* so* so*}", "name", kind->plural,
                                               "singularName", singular, "namespaced",
                                               kind->namespaced, "kind", kind->name, "verbs",
                                               value_from_texts(verbs_of(kind, NULL)), "shortNames",
                                               texts_if_any(kind->short_names), "categories",
                                               texts_if_any(kind->categories), "storageVersionHash",
                                               storage_version_hash(resource)));
    free(singular);
    for (const struct subresource *sub = kind->subresources; sub && sub->name; sub++) {
        const struct kind *other = sub->kind;
        json_array_append_new(resources,
                              json_pack("{ss++ ss sb ss* ss* ss so}", "name", kind->plural, "/",
                                        sub->name, "singularName", "", "namespaced",
                                        kind->namespaced, "group", other ? other->group : NULL,
                                        "version", other ? other->version : NULL, "kind",
                                        (other ? other : kind)->name, "verbs",
                                        value_from_texts(verbs_of(kind, sub))));
    }
}

static json_t *describe_resources(const struct cluster *cluster, const char *api_version)
{
    json_t *resources = json_array();
    LIST_EACH (struct resource, resource, &cluster->resources)
        if (resource->served && text_is(resource->api_version, api_version))
            add_resource(resources, resource);
    if (json_array_size(resources) == 0) {
        json_decref(resources);
        return NULL;
    }
    return json_pack("{ss ss* ss so}", "kind", "APIResourceList", "apiVersion",
                     strchr(api_version, '/') != NULL ? "v1" : NULL, "groupVersion", api_version,
                     "resources", resources);
}

json_t *discovery_document(const struct cluster *cluster, const char *path)
{
    bool is_core = text_after(path, "/apis") == NULL;
    const char *start = path + strlen(is_core ? "/api" : "/apis");
    start += *start == '/';
    char *rest = xstrndup(start, strlen(start) - text_ends_with(start, "/"));
    json_t *document;
    if (is_core && *rest == '\0')
        document = json_pack("{ss s[s] s[{ss ss}]}", "kind", "APIVersions", "versions", "v1",
                             "serverAddressByClientCIDRs", "clientCIDR", "0.0.0.0/0",
                             "serverAddress", strrchr(cluster->world->endpoint.https_url, '/') + 1);
    else if (is_core || strchr(rest, '/') != NULL)
        document = describe_resources(cluster, rest);
    else
        document = describe_groups(cluster, rest);
    free(rest);
    return document;
}
