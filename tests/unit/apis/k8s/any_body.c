/* Every kind, every way of writing, and bodies that are sound but for a few random values. */
#include "base/text.h"
#include "support/k8s.h"

#define POD                                                                                        \
    "{restartPolicy: Never, serviceAccountName: default, volumes: [{name: v, secret: {}}], "       \
    "containers: [{name: c, image: i, ports: [{containerPort: 1}], env: [{name: e}], "             \
    "livenessProbe: {httpGet: {port: 1}}}]}"
#define TEMPLATE "template: {metadata: {labels: {a: b}}, spec: " POD "}"
#define WORKLOAD                                                                                   \
    "{spec: {replicas: 2, revisionHistoryLimit: 1, strategy: {}, updateStrategy: {}, "             \
    "volumeClaimTemplates: [{metadata: {name: v}, spec: {}}], selector: {matchLabels: {a: b}, "    \
    "matchExpressions: [{key: a, operator: In, values: [b]}]}, " TEMPLATE "}}"
#define RULES "rules: [{verbs: [get], apiGroups: [''], resources: [pods], resourceNames: [a]}]"
#define BINDING "{roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: User, name: u}]}"
#define QUESTION "resourceAttributes: {namespace: default, verb: get, resource: pods}"
#define SCHEMA                                                                                     \
    "{type: object, properties: {spec: {type: object, required: [replicas], properties: {"         \
    "replicas: {type: integer, minimum: 0, default: 1}, tier: {type: string, enum: [a]}, "         \
    "ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port], "       \
    "items: {type: object, properties: {port: {type: integer}}}}}}}}"
#define DEFINITION                                                                                 \
    "{metadata: {name: widgets.a.b}, spec: {group: a.b, scope: Namespaced, names: {kind: Widget, " \
    "plural: widgets, shortNames: [w]}, versions: [{name: v1, served: true, storage: true, "       \
    "subresources: {status: {}, scale: {specReplicasPath: .spec.replicas}}, "                      \
    "selectableFields: [{jsonPath: .spec.tier}], additionalPrinterColumns: [{name: N, "            \
    "type: string, jsonPath: '.spec.ports[0]'}], schema: {openAPIV3Schema: " SCHEMA "}}]}}"

/* What a kind needs beyond the members of `common`. */
static const char samples[] =
    "{Pod: {spec: " POD "}, Deployment: &w " WORKLOAD ", ReplicaSet: *w, StatefulSet: *w, "
    "DaemonSet: *w, ReplicationController: {spec: {selector: {a: b}, " TEMPLATE "}}, "
    "Job: {spec: {completions: 1, " TEMPLATE "}}, "
    "CronJob: {spec: {schedule: x, jobTemplate: {spec: {" TEMPLATE "}}}}, "
    "Service: {spec: {type: LoadBalancer, ports: [{port: 80, name: a}], selector: {a: b}}}, "
    "Ingress: {spec: {rules: [{host: a}], tls: [{}]}}, "
    "NetworkPolicy: {spec: {podSelector: {}, egress: [{ports: [{port: 1}]}]}}, "
    "PersistentVolumeClaim: {spec: {accessModes: [a], resources: {requests: {storage: 1}}}}, "
    "ConfigMap: {data: {a: b}, binaryData: {c: YQ==}}, Lease: {spec: {leaseTransitions: 1}}, "
    "Secret: {type: kubernetes.io/service-account-token, stringData: {a: b}}, "
    "ServiceAccount: {secrets: [{name: a}]}, Event: {involvedObject: {name: a}, count: 1}, "
    "Role: {" RULES "}, RoleBinding: &b " BINDING ", ClusterRoleBinding: *b, "
    "ClusterRole: {" RULES ", aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}, "
    "SubjectAccessReview: &r {metadata: {}, spec: {user: u, " QUESTION "}}, "
    "LocalSubjectAccessReview: *r, SelfSubjectAccessReview: *r, "
    "SelfSubjectRulesReview: {spec: {namespace: default}}, "
    "TokenReview: {spec: {token: t, audiences: [a]}}, CustomResourceDefinition: " DEFINITION ", "
    "Widget: {spec: {replicas: 1, tier: a, ports: [{port: 1}]}}}";

static const char common[] =
    "{metadata: {name: x, labels: {a: b}, finalizers: [a.b/c], ownerReferences: [{apiVersion: v9, "
    "kind: Unknown, name: o, uid: u}], annotations: {kubernetes.io/service-account.name: default}},"
    "spec: {replicas: 1}, status: {conditions: [{type: Ready, status: 'True'}], replicas: 1}}";

static const char oddities[] =
    "[null, true, 0, -1, 1.5, 9223372036854775807, -9223372036854775807, '', x, 'é/%\"', [], {}, "
    "[null], [[]], [{}], [1, x], {a: null}, {name: []}, {$patch: delete}, [{$patch: replace}]]";

struct trial {
    struct harness *harness;
    uint64_t seed;
    json_t *oddities;
    const char *collection; /* its path */
};

static json_t *pick(struct trial *trial, json_t *array)
{
    return json_array_get(array, test_random(&trial->seed, json_array_size(array)));
}

/* A new value with an oddity somewhere in it, or in its place. */
static json_t *spoilt(struct trial *trial, json_t *value, bool is_root)
{
    size_t size = json_object_size(value) + json_array_size(value);
    if (size == 0 || test_random(&trial->seed, is_root ? 50 : 5) == 0)
        return json_incref(pick(trial, trial->oddities));
    size_t index = test_random(&trial->seed, size);
    json_t *copy = json_copy(value);
    void *at = json_object_iter(copy);
    for (size_t i = 0; at != NULL && i < index; i++)
        at = json_object_iter_next(copy, at);
    if (at != NULL)
        json_object_iter_set_new(copy, at, spoilt(trial, json_object_iter_value(at), false));
    else
        json_array_set_new(copy, index, spoilt(trial, json_array_get(copy, index), false));
    return copy;
}

static struct answer *attempt(struct trial *trial, const char *method, const char *rest,
                              const char *header, json_t *body)
{
    struct buffer text = {0};
    if (body != NULL)
        buffer_add_json(&text, body);
    const char *target = test_text("%s%s", trial->collection, rest);
    test_context("%s %s (%s) %s", method, target, header, buffer_text(&text));
    uint64_t before = k8s_revision(trial->harness);
    struct answer *answer = harness_send(trial->harness, method, target, WORDS(header), text.data);
    CHECK(value_text(answer_json(answer), "kind") != NULL || answer->status == 404);
    if (answer->status >= 300)
        CHECK_INT(k8s_revision(trial->harness), before);
    buffer_free(&text);
    return answer;
}

static void write_at_random(struct trial *trial, json_t *sound, const char *name)
{
    static const char *const types[] = {"json", "merge-patch+json", "strategic-merge-patch+json",
                                        "apply-patch+yaml", "json-patch+json"};
    static const char *const parts[] = {"", "", "", "/status", "/scale", "/finalize"};
    size_t way = test_random(&trial->seed, COUNT(types));
    const char *part = parts[test_random(&trial->seed, COUNT(parts))];
    json_t *live = answer_json(attempt(trial, "GET", test_text("/%s%s", name, part), "A: b", NULL));
    json_t *body = test_keep(spoilt(trial, way == 0 || way == 4 ? live : sound, true));
    if (way == 4)
        body = test_keep(json_pack("[{ss ss sO}]", "op", "replace", "path", "", "value", body));
    attempt(trial, way == 0 ? "PUT" : "PATCH", test_text("/%s%s?fieldManager=m", name, part),
            test_text("Content-Type: application/%s", types[way]), body);
}

static void live_a_life(struct trial *trial, json_t *sound)
{
    static const char json[] = "Content-Type: application/json";
    const char *name = value_text_at(sound, "metadata.name");
    attempt(trial, "POST", "", json, test_keep(spoilt(trial, sound, true)));
    int status = attempt(trial, "POST", "", json, sound)->status;
    CHECK(status == 201 || status == 409 || text_is(value_text(sound, "kind"), "Binding"));
    if (name == NULL)
        return;
    for (int i = 0; i < 4; i++)
        write_at_random(trial, sound, name);
    attempt(trial, "GET", "", "Accept: application/json;as=Table;v=v1;g=meta.k8s.io", NULL);
    const char *object = test_text("/%s", name);
    json_t *options = test_json("{propagationPolicy: Foreground, preconditions: {}, dryRun: []}");
    attempt(trial, "DELETE", object, json, test_keep(spoilt(trial, options, true)));
    attempt(trial, "DELETE", object, json, NULL);
    attempt(trial, "PATCH", object, "Content-Type: application/merge-patch+json",
            test_json("{metadata: {finalizers: null}}"));
}

static void try_kind(struct trial *trial, const char *api_version, json_t *resource)
{
    const char *kind = value_text(resource, "kind");
    trial->collection =
        test_text("/api%s/%s%s/%s", text_is(api_version, "v1") ? "" : "s", api_version,
                  value_is_true(resource, "namespaced") ? "/namespaces/default" : "",
                  value_text(resource, "name"));
    json_t *sound = test_keep(json_pack("{ss ss}", "apiVersion", api_version, "kind", kind));
    json_object_update(sound, test_json(common));
    json_object_update(sound, json_object_get(test_json(samples), kind));
    for (int round = 0; round < 6; round++)
        live_a_life(trial, sound);
}

TEST(no_body_stops_the_server_and_no_refused_one_changes_anything)
{
    struct trial trial = {harness_start("clock: manual"), 1, test_json(oddities)};
    k8s_must(trial.harness, "POST " K8S_CRDS, DEFINITION);
    json_t *versions = test_json("[v1, a.b/v1]"), *item, *resource;
    size_t i, j;
    json_t *groups = json_object_get(k8s_must(trial.harness, "GET /apis", NULL), "groups");
    json_array_foreach (groups, i, item)
        if (!text_is(value_text(item, "name"), "a.b"))
            json_array_append(versions, value_at(item, "preferredVersion.groupVersion"));
    json_array_foreach (versions, i, item) {
        const char *version = json_string_value(item);
        const char *line = test_text("GET /api%s/%s", i > 0 ? "s" : "", version);
        json_t *resources = json_object_get(k8s_must(trial.harness, line, NULL), "resources");
        json_array_foreach (resources, j, resource)
            if (strchr(value_text(resource, "name"), '/') == NULL &&
                value_has_text(json_object_get(resource, "verbs"), "create"))
                try_kind(&trial, version, resource);
    }
}
