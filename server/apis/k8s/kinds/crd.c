/* CustomResourceDefinitions. Accepting one and clearing out after one are the API server's own
 * background work, so they happen even with `controllers: false`. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/definition.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define CLEANUP "customresourcecleanup.apiextensions.k8s.io"

enum { MAX_VERSIONS = 100 };

static void set_defaults(json_t *crd)
{
    static const struct default_value defaults[] = {
        {"spec", "{}"},
        {"spec.names", "{}"},
        {"spec.conversion", "{\"strategy\":\"None\"}"},
        {"spec.versions.*.served", "false"},
        {"spec.versions.*.storage", "false"},
        {0},
    };
    defaults_apply(crd, defaults);
    json_t *names = value_at(crd, "spec.names");
    const char *kind = value_text_or(names, "kind", "");
    char *lower = text_lower(kind);
    if (*value_text_or(names, "singular", "") == '\0')
        json_object_set_new(names, "singular", json_string(lower));
    if (*value_text_or(names, "listKind", "") == '\0' && *kind != '\0')
        json_object_set_new(names, "listKind", json_sprintf("%sList", kind));
    free(lower);
}

static void prepare(const struct write *write)
{
    if (write->old == NULL)
        json_object_set_new(write->object, "status",
                            json_pack("{sn s{ss ss} s[]}", "conditions", "acceptedNames", "plural",
                                      "", "kind", "", "storedVersions"));
    json_t *stored = value_at(write->object, "status.storedVersions"), *version;
    size_t index;
    if (json_array_size(value_at(write->object, "spec.versions")) > MAX_VERSIONS)
        return;
    json_array_foreach (value_at(write->object, "spec.versions"), index, version)
        if (value_is_true(version, "storage") &&
            !value_has_text(stored, value_text(version, "name")))
            json_array_append(stored, json_object_get(version, "name"));
}

static void check_group(json_t *crd, json_t *causes)
{
    const char *group = value_text_or(json_object_get(crd, "spec"), "group", "");
    const char *plural = value_text_or(value_at(crd, "spec.names"), "plural", "");
    if (!text_is(text_after(text_after(object_text(crd, "name"), plural), "."), group))
        cause_invalid_text(causes, object_text(crd, "name"),
                           "must be spec.names.plural+\".\"+spec.group", "metadata.name");
    if (*group == '\0')
        cause_required(causes, NULL, "spec.group");
    else if (!name_is_valid(NAME_DNS_SUBDOMAIN, group))
        name_validate(causes, NAME_DNS_SUBDOMAIN, group, "spec.group");
    else if (strchr(group, '.') == NULL)
        cause_invalid_text(causes, group, "should be a domain with at least one dot", "spec.group");
}

static void check_versions(json_t *versions, json_t *causes)
{
    json_t *seen = json_object(), *version;
    size_t index, stored = 0;
    json_array_foreach (versions, index, version) {
        char *field = xasprintf("spec.versions[%zu].name", index);
        name_validate(causes, NAME_DNS_1035_LABEL, value_text_or(version, "name", ""), field);
        free(field);
        if (!json_is_object(value_at(version, "schema.openAPIV3Schema")))
            cause_required(causes, NULL, "spec.versions[%zu].schema.openAPIV3Schema", index);
        value_count(seen, value_text_or(version, "name", ""), 1);
        stored += value_is_true(version, "storage");
    }
    if (json_array_size(versions) > MAX_VERSIONS)
        cause_forbidden(causes, "must have at most 100 versions", "spec.versions");
    else if (json_object_size(seen) < json_array_size(versions))
        cause_invalid(causes, versions, "must contain unique version names", "spec.versions");
    else if (stored != 1)
        cause_invalid(causes, versions, "must have exactly one version marked as storage version",
                      "spec.versions");
    json_decref(seen);
}

static void check_names(json_t *names, json_t *causes)
{
    const char *const *keys = WORDS("plural", "singular", "kind", "listKind");
    for (size_t i = 0; keys[i] != NULL; i++) {
        const char *name = value_text_or(names, keys[i], "");
        char *lower = text_lower(name), *field = xasprintf("spec.names.%s", keys[i]);
        if (*name == '\0')
            cause_required(causes, NULL, "%s", field);
        else
            name_validate_as(causes, NAME_DNS_1035_LABEL, i < 2 ? name : lower, name, field);
        free(lower);
        free(field);
    }
}

static void validate(const struct write *write, json_t *causes)
{
    json_t *spec = json_object_get(write->object, "spec");
    const char *scope = value_text_or(spec, "scope", "");
    check_group(write->object, causes);
    if (*scope == '\0')
        cause_required(causes, NULL, "spec.scope");
    else if (!text_is(scope, "Cluster") && !text_is(scope, "Namespaced"))
        cause_unsupported(causes, scope, WORDS("Cluster", "Namespaced"), "spec.scope");
    check_versions(json_object_get(spec, "versions"), causes);
    check_names(json_object_get(spec, "names"), causes);
    check_immutable(write, "spec.scope", causes);
    check_immutable(write, "spec.names.kind", causes);
}

static void begin_termination(json_t *crd)
{
    json_t *now = object_meta(crd, "deletionTimestamp");
    json_object_del(object_metadata(crd), "deletionGracePeriodSeconds");
    object_count_generation(crd, -1); /* unlike other kinds, it keeps the one it had */
    object_set_finalizer(crd, CLEANUP, true);
    condition_set(crd, now,
                  (struct condition){"Terminating", true, "InstanceDeletionPending",
                                     "CustomResourceDefinition marked for deletion; CustomResource "
                                     "deletion will begin soon"});
}

static void establish(const struct task_run *run)
{
    definitions_follow(run->cluster, run->object, true);
    json_t *edited = object_edit(run->object);
    object_set_at(edited, "status.acceptedNames", value_at(edited, "spec.names"));
    condition_set(edited, run->now,
                  (struct condition){"NamesAccepted", true, "NoConflicts", "no conflicts found"});
    condition_set(edited, run->now,
                  (struct condition){"Established", true, "InitialNamesAccepted",
                                     "the initial names have been accepted"});
    storage_put(run->cluster, run->resource, edited);
}

static void clean_up(const struct task_run *run)
{
    static const struct condition sweeping = {"Terminating", true, "InstanceDeletionInProgress",
                                              "CustomResource deletion is in progress"};
    const struct resource *instances = definitions_find(run->cluster, run->object);
    json_t *progress = condition_find(json_object_get(run->object, "status"), sweeping.type);
    bool remain = false;
    if (instances != NULL && instances->definition && !instances->definition->is_declared) {
        if (!text_is(value_text(progress, "reason"), sweeping.reason))
            deletion_sweep(run->cluster, instances, "");
        struct scan scan = view_scan(NULL, instances->collection, "");
        remain = scan_next(&scan);
    }
    json_t *edited = object_edit(run->object);
    condition_set(edited, run->now, sweeping);
    if (!remain)
        object_set_finalizer(edited, CLEANUP, false);
    deletion_put(run->cluster, run->resource, edited);
}

static const struct task cleanup = {"cleanup", clean_up};

static void changed(struct cluster *cluster, const struct resource *resource, json_t *before,
                    json_t *after)
{
    static const struct task establishment = {"establishment", establish};
    if (after == NULL)
        definitions_follow(cluster, before, false);
    else if (object_is_terminating(after) && !object_is_terminating(before))
        task_start(cluster, &cleanup, resource, after);
    else if (!values_match(json_object_get(before, "spec"), json_object_get(after, "spec")))
        task_start(cluster, &establishment, resource, after);
}

json_t *crd_if_terminating(const struct cluster *cluster, const struct resource *instances)
{
    json_t *crd = resource_refresh(cluster->crds, instances->definition->crd);
    return object_is_terminating(crd) ? crd : NULL;
}

void crd_notice_instance(struct cluster *cluster, const struct resource *resource,
                         UNUSED json_t *before, json_t *after)
{
    json_t *crd = after == NULL ? crd_if_terminating(cluster, resource) : NULL;
    if (crd != NULL)
        task_start(cluster, &cleanup, cluster->crds, crd);
}

const struct kind crd_kind = {
    "apiextensions.k8s.io",
    "v1",
    "CustomResourceDefinition",
    "customresourcedefinitions",
    .short_names = WORDS("crd", "crds"),
    .categories = WORDS("api-extensions"),
    .subresources = SUBRESOURCES(SUBRESOURCE_STATUS),
    .needs_version = true,
    .counts_generations = true,
    .takes_any_finalizer = true,
    .set_defaults = set_defaults,
    .prepare = prepare,
    .validate = validate,
    .begin_termination = begin_termination,
    .changed = changed,
};
