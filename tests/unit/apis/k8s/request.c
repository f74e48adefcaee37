/* How requests look to rules and the journal, and how bad ones end. */
#include "support/k8s.h"

#include "apis/k8s/body.h"
#include "base/text.h"
#include "core/ids.h"

TEST(calls_are_named_by_resource_verb_and_address)
{
    static const struct {
        const char *line, *body, *journal;
    } rows[] = {
        {"POST " K8S_MAPS, "{metadata: {name: a}}",
         "{call: k8s.configmaps.create, object: default/a, status: 201}"},
        {"GET " K8S_MAPS "/b", NULL,
         "{call: k8s.configmaps.get, object: default/b, error: NotFound}"},
        {"GET " K8S_MAPS, NULL, "{call: k8s.configmaps.list, object: default}"},
        {"GET /api/v1/configmaps", NULL, "{call: k8s.configmaps.list, object: ''}"},
        {"GET " K8S_MAPS "?watch=1&fieldSelector=metadata.name%3Da", NULL,
         "{call: k8s.configmaps.watch, object: default/a}"},
        {"DELETE " K8S_MAPS "?dryRun=All", NULL,
         "{call: k8s.configmaps.deletecollection, object: default, detail: {dry_run: true}}"},
        {"GET " K8S_CORE, NULL, "{call: k8s.namespaces.get, object: default}"},
        {"PUT " K8S_CORE "/finalize", "{}",
         "{call: k8s.namespaces/finalize.update, object: default}"},
        {"PATCH " K8S_APPS "/deployments/d/status", "{}",
         "{call: k8s.deployments/status.patch, object: default/d}"},
        {"GET /apis/example.com/v1/widgets/w", NULL,
         "{call: k8s.widgets.get, object: w, status: 404}"},
        {"GET /apis/apps/v1", NULL, "{call: k8s.discovery, status: 200}"},
        {"GET /version", NULL, "{call: k8s.version, status: 200}"},
        {"GET /readyz", NULL, "{call: k8s.health, status: 200}"},
        {"GET /else", NULL, "{call: k8s.unknown, status: 404}"},
        {"GET " K8S_MAPS "/%00", NULL, "{call: k8s.unknown, status: 400}"},
        {"GET " K8S_MAPS "?labelSelector=%ff", NULL, "{status: 400}"},
    };
    struct harness *harness = harness_start("");
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].line);
        k8s_send(harness, rows[i].line, rows[i].body);
        CHECK_FITS(json_array_get(harness_journal(harness), i), rows[i].journal);
    }
}

TEST(generated_names_and_uids_follow_from_the_seed_alone)
{
    json_t *made[3];
    for (int i = 0; i < 3; i++) {
        struct harness *harness = harness_start(i < 2 ? "seed: 1" : "seed: 2");
        if (i == 1)
            k8s_must(harness, "POST " K8S_MAPS, "{metadata: {generateName: other-}}");
        made[i] = k8s_must(harness, "POST " K8S_MAPS, "{metadata: {generateName: web-}}");
        json_t *journal = harness_journal(harness);
        CHECK_TEXT(value_text(json_array_get(journal, json_array_size(journal) - 1), "object"),
                   test_text("default/%s", value_text_at(made[i], "metadata.name")));
        json_t *next = k8s_must(harness, "POST " K8S_MAPS, "{metadata: {generateName: web-}}");
        CHECK(!json_equal(value_at(next, "metadata.name"), value_at(made[i], "metadata.name")));
    }
    CHECK_CONTAINS(value_text_at(made[0], "metadata.uid"), ID_UUID_MARK);
    for (const char *const *path = WORDS("metadata.name", "metadata.uid"); *path; path++) {
        CHECK(json_equal(value_at(made[0], *path), value_at(made[1], *path)));
        CHECK(!json_equal(value_at(made[0], *path), value_at(made[2], *path)));
    }
}

static struct answer *post_padded(struct harness *harness, const char *before, size_t count,
                                  const char *after)
{
    return harness_send(harness, "POST", K8S_MAPS, NULL,
                        test_text("%s%*s%s", before, (int)count, "", after));
}

TEST(sizes_are_limited)
{
    struct harness *harness = harness_start("");
    CHECK_INT(post_padded(harness, "{}", BODY_MAX_BYTES - 1, "")->status, 413);
    const char *data = "{\"metadata\": {\"name\": \"a\"}, \"data\": {\"k\": \"";
    CHECK_CONTAINS(answer_text(post_padded(harness, data, (1 << 20) + 1, "\"}}")),
                   "may not be more than 1048576 bytes");
    const char *annotated = "{\"metadata\": {\"name\": \"a\", \"annotations\": {\"k\": \"";
    CHECK_CONTAINS(answer_text(post_padded(harness, annotated, 256 << 10, "\"}}}")),
                   "may not be more than 262144 bytes");
    CHECK_INT(post_padded(harness, data, 1 << 20, "\"}}")->status, 201);
}

/* Replaces or removes one value somewhere inside `value`. */
static void damage(json_t *value, uint64_t *seed)
{
    static const char *const oddities[] = {"null", "''",    "x",  "-1",     "9223372036854775807",
                                           "1.5",  "true",  "[]", "[null]", "[[x]]",
                                           "{}",   "{a: 1}"};
    size_t size = json_object_size(value) + json_array_size(value), place = test_random(seed, size);
    void *at = json_object_iter(value);
    for (size_t i = 0; i < place && at != NULL; i++)
        at = json_object_iter_next(value, at);
    json_t *inner = at != NULL ? json_object_iter_value(at) : json_array_get(value, place);
    json_t *oddity = json_array_get(
        test_json(test_text("[%s]", oddities[test_random(seed, COUNT(oddities))])), 0);
    if (json_object_size(inner) + json_array_size(inner) > 0 && test_random(seed, 5) > 0)
        damage(inner, seed);
    else if (at == NULL)
        json_array_set(value, place, oddity);
    else if (test_random(seed, 5) > 0)
        json_object_iter_set(value, at, oddity);
    else
        json_object_del(value, test_text("%s", json_object_iter_key(at)));
}

#define POD_SPEC                                                                                   \
    "{restartPolicy: Never, containers: [{name: c, image: i, ports: [{containerPort: 1}]}]}"
#define TEMPLATE "template: {metadata: {labels: {a: b}}, spec: " POD_SPEC "}"
#define WORKLOAD                                                                                   \
    "{replicas: 1, selector: {matchLabels: {a: b}, matchExpressions: [{key: a, operator: In, "     \
    "values: [b]}]}, strategy: {type: RollingUpdate}, " TEMPLATE "}"

static const struct {
    const char *collection, *name, *spec;
} samples[] = {
    {K8S_CORE "/pods", "a", POD_SPEC},
    {K8S_CORE "/services", "a",
     "{type: NodePort, clusterIP: '', ports: [{port: 80, nodePort: 0}]}"},
    {K8S_CORE "/persistentvolumeclaims", "a",
     "{accessModes: [x], resources: {requests: {storage: 1}}}"},
    {K8S_APPS "/deployments", "a", WORKLOAD},
    {K8S_APPS "/statefulsets", "a", WORKLOAD},
    {K8S_APPS "/daemonsets", "a", WORKLOAD},
    {"/apis/batch/v1/namespaces/default/jobs", "a",
     "{parallelism: 1, suspend: false, " TEMPLATE "}"},
    {K8S_CRDS, "widgets.example.com",
     "{group: example.com, scope: Cluster, names: {plural: widgets, kind: Widget, shortNames: "
     "[w]}, "
     "versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: .spec.a}], "
     "subresources: {status: {}, scale: {specReplicasPath: .spec.a}}, schema: {openAPIV3Schema: "
     "{required: [spec], properties: {spec: {default: {}, properties: {a: {enum: [1]}}}}}}}]}"},
};

static void try_damaged(struct harness *harness, size_t which, uint64_t *seed, int *refused)
{
    const char *path = test_text("%s/%s", samples[which].collection, samples[which].name);
    const char *sound =
        test_text("{metadata: {name: %s}, spec: %s, status: {conditions: [{type: x}]}}",
                  samples[which].name, samples[which].spec);
    const char *const *lines =
        WORDS(test_text("POST %s", samples[which].collection), test_text("PATCH %s", path),
              test_text("PATCH %s/status", path));
    for (; *lines != NULL; lines++) {
        json_t *object = test_json(sound);
        damage(object, seed);
        char *text = json_dumps(object, 0);
        test_context("%s %s", *lines, text);
        uint64_t before = k8s_revision(harness);
        int status = k8s_send(harness, *lines, text)->status;
        free(text);
        CHECK(status < 500);
        CHECK(status < 400 || k8s_revision(harness) == before);
        *refused += status >= 400;
    }
    k8s_send(harness, "POST /apis/example.com/v1/widgets",
             "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}");
    k8s_send(harness, "PATCH /apis/example.com/v1/widgets/w/scale", "{spec: {replicas: 1}}");
    k8s_send(harness, "GET /apis/example.com/v1", NULL);
    k8s_send(harness, test_text("GET %s/scale", path), NULL);
    k8s_send(harness,
             test_text("DELETE %s?propagationPolicy=Foreground", samples[which].collection), NULL);
    CHECK_TEXT(k8s_names(k8s_must(harness, test_text("GET %s", samples[which].collection), NULL)),
               "");
}

TEST(damaged_objects_are_stored_or_refused_whole)
{
    struct harness *harness = harness_start("");
    int refused = 0, rounds = 800;
    uint64_t seed = 1;
    for (int round = 0; round < rounds; round++)
        try_damaged(harness, round % COUNT(samples), &seed, &refused);
    CHECK(refused > rounds / 2 && refused < rounds * 29 / 10);
}
