#include "support/k8s.h"

TEST(a_write_that_changes_nothing_is_not_stored)
{
    struct harness *harness = harness_start("clock: manual");
    json_t *created = k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}, data: {k: v}}");
    uint64_t revision = k8s_revision(harness);
    harness_wait(harness, 5000);
    CHECK(json_equal(k8s_must(harness, "PUT " K8S_MAPS "/a", "{metadata: {name: a}, data: {k: v}}"),
                     created));
    K8S_STEPS(harness, {"PATCH " K8S_MAPS "/a", "{data: {k: v}}", 200},
              {"PATCH " K8S_MAPS "/a?dryRun=All", "{data: {k: w}}", 200, "{data: {k: w}}"},
              {"POST " K8S_MAPS "?dryRun=All", "{metadata: {name: b}}", 201},
              {"DELETE " K8S_MAPS "/a", "{dryRun: [All]}", 200});
    CHECK_INT(k8s_revision(harness), revision);
}

TEST(refusals)
{
    K8S_STEPS(harness_start(""), {"POST " K8S_MAPS, "{metadata: {name: a}}", 201},
              {"POST " K8S_MAPS, "{metadata: {name: a}}", 409, "{reason: AlreadyExists}"},
              {"POST " K8S_MAPS, "{metadata: {name: A}}", 422,
               "{details: {kind: ConfigMap, causes: [{field: metadata.name}]}}"},
              {"POST " K8S_MAPS, "{metadata: {name: b, namespace: other}}", 400},
              {"POST " K8S_MAPS "?fieldValidation=Strict", "{metadata: {name: b}, odd: 1}", 400},
              {"POST " K8S_NAMESPACES "/none/configmaps", "{metadata: {name: b}}", 404,
               "{details: {kind: namespaces}}"},
              {"POST " K8S_MAPS "/a", "{}", 405},
              {"PUT " K8S_MAPS "/a", "{metadata: {name: a, resourceVersion: '1'}}", 409,
               "{reason: Conflict}"},
              {"PUT " K8S_MAPS "/a", "{metadata: {name: a, uid: other}}", 409},
              {"PUT " K8S_MAPS "/a", "{metadata: {name: b}}", 400},
              {"PUT " K8S_MAPS "/b", "{metadata: {name: b}}", 404},
              {"PATCH " K8S_MAPS "/a", "{metadata: {labels: {k: '-'}}}", 422},
              {"PATCH " K8S_MAPS "/a", "{immutable: true}", 200},
              {"PATCH " K8S_MAPS "/a", "{data: {k: v}}", 422});
}

TEST(a_stale_reader_misses_an_object_that_still_blocks_its_name)
{
    struct harness *harness = harness_start(
        "faults: [{match: k8s.configmaps.create, lag: {from: 'k8s.configmaps.*', calls: 2}}]");
    K8S_STEPS(harness, {"POST " K8S_MAPS, "{metadata: {name: a}}", 201},
              {"GET " K8S_MAPS "/other", NULL, 404},
              {"GET " K8S_MAPS "?fieldSelector=metadata.name=other", NULL, 200},
              {"GET " K8S_MAPS "/a", NULL, 404}, {"POST " K8S_MAPS, "{metadata: {name: a}}", 409},
              {"PATCH " K8S_MAPS "/a", "{}", 404}, {"GET " K8S_MAPS "/a", NULL, 200});
}

TEST(a_manual_clock_gives_the_same_bytes)
{
    const char *texts[2];
    for (int i = 0; i < 2; i++) {
        struct harness *harness = harness_start("clock: manual");
        k8s_must(harness, "POST " K8S_CORE "/services",
                 "{metadata: {generateName: s-}, spec: {type: LoadBalancer, ports: [{port: 80}]}}");
        texts[i] = answer_text(k8s_send(harness, "GET " K8S_CORE "/services", NULL));
    }
    CHECK_CONTAINS(texts[0], "nodePort");
    CHECK_TEXT(texts[0], texts[1]);
}

TEST(a_refusal_lists_only_so_many_causes)
{
    const char *labels = "";
    for (int i = 0; i < 150; i++)
        labels = test_text("%s k%d: '-',", labels, i);
    struct answer *answer = k8s_send(harness_start(""), "POST " K8S_MAPS,
                                     test_text("{metadata: {name: a, labels: {%s}}}", labels));
    CHECK_INT(json_array_size(value_at(answer_json(answer), "details.causes")), 100);
}
