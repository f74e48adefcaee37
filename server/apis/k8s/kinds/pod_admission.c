#include "apis/k8s/kinds/pod_admission.h"

#include "apis/k8s/cluster.h"
#include "apis/k8s/object.h"
#include "base/hash.h"
#include "base/read.h"
#include "base/text.h"

#define TOKEN_PATH "/var/run/secrets/kubernetes.io/serviceaccount"
#define TOKEN_VOLUME_PREFIX "kube-api-access-"

static json_t *spec_of(const struct write *write)
{
    return json_object_get(write->object, "spec");
}

static json_t *look_up(const struct write *write, const char *group, const char *plural,
                       const char *name)
{
    return resource_get(cluster_find(write->cluster, group, "v1", plural),
                        write->call != NULL ? &write->call->view : NULL, write->namespace, name);
}

static const char *account_name(const struct write *write)
{
    return value_text_or(spec_of(write), "serviceAccountName", "default");
}

/* A new object with a class's `value` and `preemptionPolicy`; NULL if the Pod names a missing one.
 * Every cluster has the two classes of the system. */
static json_t *priority_class(const struct write *write)
{
    const char *name = value_text(spec_of(write), "priorityClassName");
    if (text_is(name, "system-node-critical") || text_is(name, "system-cluster-critical"))
        return json_pack("{si}", "value", strstr(name, "node") ? 2000001000 : 2000000000);
    if (name != NULL)
        return json_incref(look_up(write, "scheduling.k8s.io", "priorityclasses", name));
    const struct resource *classes =
        cluster_find(write->cluster, "scheduling.k8s.io", "v1", "priorityclasses");
    for (struct scan scan = view_scan(NULL, classes->collection, ""); scan_next(&scan);)
        if (value_is_true(scan.record->value, "globalDefault"))
            return json_incref(scan.record->value);
    return json_pack("{si}", "value", 0);
}

static const char *preemption_of(json_t *class)
{
    return value_text_or(class, "preemptionPolicy", "PreemptLowerPriority");
}

static json_t *runtime_class(const struct write *write)
{
    const char *name = value_text(spec_of(write), "runtimeClassName");
    return name != NULL ? look_up(write, "node.k8s.io", "runtimeclasses", name) : NULL;
}

static json_t *check_priority(const struct write *write, struct subject pod)
{
    json_t *spec = spec_of(write), *class = priority_class(write), *refusal = NULL;
    json_t *given = json_object_get(spec, "priority");
    const char *policy = value_text(spec, "preemptionPolicy");
    if (class == NULL)
        refusal = status_forbidden(pod, "no PriorityClass with name %s was found",
                                   value_text(spec, "priorityClassName"));
    else if (given != NULL && !json_equal(given, json_object_get(class, "value")))
        refusal = status_forbidden(
            pod,
            "the integer value of priority (%lld) must not be provided in pod spec; priority "
            "admission controller computed %lld from the given PriorityClass name",
            json_integer_value(given), value_integer(class, "value"));
    else if (policy != NULL && !text_is(policy, preemption_of(class)))
        refusal = status_forbidden(
            pod,
            "the string value of PreemptionPolicy (%s) must not be provided in pod spec; priority "
            "admission controller computed %s from the given PriorityClass name",
            policy, preemption_of(class));
    json_decref(class);
    return refusal;
}

json_t *pod_admit(const struct write *write)
{
    if (write->old != NULL)
        return NULL;
    json_t *spec = spec_of(write), *overhead = json_object_get(spec, "overhead");
    const char *account = account_name(write), *runtime = value_text(spec, "runtimeClassName");
    struct subject pod = resource_subject(
        write->resource, *write->name ? write->name : object_text(write->object, "generateName"));
    /* Where no controller gives a namespace its default account, no account is asked for. */
    if (look_up(write, "", "serviceaccounts", account) == NULL &&
        (write->cluster->runs_controllers || look_up(write, "", "serviceaccounts", "default")))
        return status_forbidden(
            pod, "error looking up service account %s/%s: serviceaccount \"%s\" not found",
            write->namespace, account, account);
    if (runtime != NULL && runtime_class(write) == NULL)
        return status_forbidden(pod, "pod rejected: RuntimeClass \"%s\" not found", runtime);
    json_t *defined = value_at(runtime_class(write), "overhead.podFixed");
    if (overhead != NULL && defined != NULL && !json_equal(overhead, defined))
        return status_forbidden(pod, "pod rejected: Pod's Overhead doesn't match RuntimeClass's "
                                     "defined Overhead");
    json_t *refusal = check_priority(write, pod);
    if (refusal == NULL)
        pod_complete(write);
    return refusal;
}

json_t *pod_admit_overhead(const struct write *write)
{
    if (write->old != NULL || json_object_get(spec_of(write), "overhead") == NULL ||
        value_at(runtime_class(write), "overhead.podFixed") != NULL)
        return NULL;
    return status_forbidden(
        resource_subject(write->resource, write->name),
        "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead");
}

static bool mounts_token(json_t *container)
{
    ITEM_EACH (mount, json_object_get(container, "volumeMounts"))
        if (text_is(value_text(mount, "mountPath"), TOKEN_PATH))
            return true;
    return false;
}

static void mount_token(const struct write *write)
{
    json_t *spec = spec_of(write), *name = NULL;
    ITEM_EACH (volume, json_object_get(spec, "volumes"))
        if (text_after(value_text(volume, "name"), TOKEN_VOLUME_PREFIX) != NULL)
            name = json_object_get(volume, "name");
    char *generated = name_generate(TOKEN_VOLUME_PREFIX, hash_text(0, write->name));
    bool is_needed = false;
    for (const char *const *list = WORDS("initContainers", "containers"); *list != NULL; list++) {
        ITEM_EACH (container, json_object_get(spec, *list)) {
            if (mounts_token(container))
                continue;
            json_array_append_new(value_ensure(container, "volumeMounts", json_array),
                                  json_pack("{ss sb ss}", "name",
                                            name != NULL ? json_string_value(name) : generated,
                                            "readOnly", true, "mountPath", TOKEN_PATH));
            is_needed = true;
        }
    }
    if (is_needed && name == NULL)
        json_array_append_new(
            value_ensure(spec, "volumes", json_array),
            json_pack("{ss s{s[{s{si ss}} {s{ss s[{ss ss}]}} {s{s[{ss s{ss ss}}]}}] si}}", "name",
                      generated, "projected", "sources", "serviceAccountToken", "expirationSeconds",
                      3607, "path", "token", "configMap", "name", "kube-root-ca.crt", "items",
                      "key", "ca.crt", "path", "ca.crt", "downwardAPI", "items", "path",
                      "namespace", "fieldRef", "apiVersion", "v1", "fieldPath",
                      "metadata.namespace", "defaultMode", 0644));
    free(generated);
}

static void add_account(const struct write *write)
{
    json_t *spec = spec_of(write);
    json_t *account = look_up(write, "", "serviceaccounts", account_name(write));
    json_t *mounts = json_object_get(spec, "automountServiceAccountToken");
    json_object_set_new(spec, "serviceAccountName", json_string(account_name(write)));
    json_object_set(spec, "serviceAccount", json_object_get(spec, "serviceAccountName"));
    if (mounts == NULL)
        mounts = json_object_get(account, "automountServiceAccountToken");
    if (account != NULL && !json_is_false(mounts))
        mount_token(write);
    if (json_object_get(spec, "imagePullSecrets") == NULL)
        json_object_set(spec, "imagePullSecrets", json_object_get(account, "imagePullSecrets"));
}

static void tolerate_for_a_while(json_t *spec, const char *taint)
{
    ITEM_EACH (toleration, json_object_get(spec, "tolerations"))
        if (text_is(value_text_or(toleration, "key", taint), taint) &&
            text_is(value_text_or(toleration, "effect", "NoExecute"), "NoExecute"))
            return;
    json_array_append_new(value_ensure(spec, "tolerations", json_array),
                          json_pack("{ss ss ss si}", "key", taint, "operator", "Exists", "effect",
                                    "NoExecute", "tolerationSeconds", 300));
}

void tolerations_add_defaults(json_t *spec)
{
    tolerate_for_a_while(spec, "node.kubernetes.io/not-ready");
    tolerate_for_a_while(spec, "node.kubernetes.io/unreachable");
}

static void add_missing_items(json_t *list, json_t *wanted)
{
    ITEM_EACH (item, wanted) {
        bool is_there = false;
        ITEM_EACH (other, list)
            is_there |= json_equal(item, other);
        if (!is_there)
            json_array_append(list, item);
    }
}

void pod_complete(const struct write *write)
{
    json_t *spec = spec_of(write), *class = priority_class(write), *runtime = runtime_class(write);
    add_account(write);
    json_object_set(spec, "priorityClassName", object_meta(class, "name"));
    json_object_set(spec, "priority", json_object_get(class, "value"));
    json_object_set_new(spec, "preemptionPolicy", json_string(preemption_of(class)));
    json_decref(class);
    tolerations_add_defaults(spec);
    json_object_set(spec, "overhead", value_at(runtime, "overhead.podFixed"));
    if (value_at(runtime, "scheduling.nodeSelector") != NULL)
        json_object_update_missing(value_ensure(spec, "nodeSelector", json_object),
                                   value_at(runtime, "scheduling.nodeSelector"));
    add_missing_items(json_object_get(spec, "tolerations"),
                      value_at(runtime, "scheduling.tolerations"));
}
