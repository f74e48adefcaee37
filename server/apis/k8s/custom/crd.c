/* CustomResourceDefinitions. Accepting one and clearing out after one are the API server's own
 * background work, so they happen even with `controllers: false`. */
#include "apis/k8s/kinds/kinds.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/controllers/task.h"
#include "apis/k8s/custom/crd_checks.h"
#include "apis/k8s/custom/crd_names.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/deletion.h"
#include "apis/k8s/kinds/definitions.h"
#include "apis/k8s/object.h"
#include "apis/k8s/storage.h"
#include "base/text.h"

#define CLEANUP "customresourcecleanup.apiextensions.k8s.io"

static void set_defaults(json_t *crd)
{
    static const struct default_value defaults[] = {
        {"spec", "{}"},
        {"spec.names", "{}"},
        {"spec.conversion", "{\"strategy\":\"None\"}"},
        {"spec.conversion.webhook.clientConfig.service.port", "443"},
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
    if (json_array_size(value_at(write->object, "spec.versions")) > CRD_MAX_VERSIONS)
        return;
    json_array_foreach (value_at(write->object, "spec.versions"), index, version)
        if (value_is_true(version, "storage") &&
            !value_has_text(stored, value_text(version, "name")))
            json_array_append(stored, json_object_get(version, "name"));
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

static bool has_condition(json_t *crd, const char *type)
{
    return text_is(value_text(condition_find(json_object_get(crd, "status"), type), "status"),
                   "True");
}

static void record_approval(json_t *crd, json_t *now)
{
    enum approval approval = crd_approval(crd);
    if (approval == APPROVAL_NOT_NEEDED)
        return;
    bool is_given = approval == APPROVAL_GIVEN;
    char *message = xasprintf(is_given ? "approved in %s" : "not approved: \"%s\"",
                              value_text(object_meta(crd, "annotations"), APPROVAL_ANNOTATION));
    condition_set(crd, now,
                  (struct condition){"KubernetesAPIApprovalPolicyConformant", is_given,
                                     is_given ? "ApprovedAnnotation" : "UnapprovedAnnotation",
                                     message});
    free(message);
}

static void establish(const struct task_run *run)
{
    static const struct condition established = {"Established", true, "InitialNamesAccepted",
                                                 "the initial names have been accepted"},
                                  waiting = {"Established", false, "NotAccepted",
                                             "not all names are accepted"};
    json_t *edited = object_edit(run->object);
    bool is_served =
        crd_accept_names(run->cluster, edited, run->now) || has_condition(edited, established.type);
    if (is_served)
        definitions_follow(run->cluster, run->object, true);
    condition_set(edited, run->now, is_served ? established : waiting);
    record_approval(edited, run->now);
    storage_put(run->cluster, run->resource, edited);
}

static const struct task establishment = {"establishment", establish};

/* For when a CRD may have given up names that others are waiting for. */
static void retry_names(struct cluster *cluster, json_t *crd)
{
    struct scan scan = view_scan(NULL, cluster->crds->collection, "");
    for (json_t *other; (other = crd_next_in_group(&scan, crd)) != NULL;)
        if (!has_condition(other, "NamesAccepted"))
            task_start(cluster, &establishment, cluster->crds, other);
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
    if (has_condition(before, "Established") &&
        !json_equal(value_at(before, "status.acceptedNames"),
                    value_at(after, "status.acceptedNames")))
        retry_names(cluster, before);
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
    .validate = crd_validate,
    .begin_termination = begin_termination,
    .changed = changed,
};
