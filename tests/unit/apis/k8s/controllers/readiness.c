#include "support/k8s.h"

#define CONTAINERS "containers: [{name: c, image: i}]"
#define WORKLOAD                                                                                   \
    "{replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: " \
    "{" CONTAINERS "}}}"
#define DEPLOYMENT K8S_APPS "/deployments/a"

static const struct {
    const char *collection, *spec, *waiting, *ready, *failed;
} rows[] = {
    {K8S_APPS "/deployments", WORKLOAD, "{observedGeneration: null}",
     "{observedGeneration: 1, availableReplicas: 2, conditions: [{status: 'True'}, {status: "
     "'True'}]}",
     "{availableReplicas: 0, conditions: [{status: 'False'}, {reason: ProgressDeadlineExceeded}]}"},
    {K8S_APPS "/statefulsets", WORKLOAD, "{replicas: 0}", "{readyReplicas: 2, updatedReplicas: 2}",
     "{replicas: 2, readyReplicas: 0}"},
    {K8S_APPS "/daemonsets", WORKLOAD, "{numberReady: 0}",
     "{numberReady: 1, desiredNumberScheduled: 1}", "{numberReady: 0, desiredNumberScheduled: 1}"},
    {"/apis/batch/v1/namespaces/default/jobs",
     "{template: {spec: {restartPolicy: Never, " CONTAINERS "}}}", "{conditions: null}",
     "{succeeded: 1, conditions: [{type: Complete}]}",
     "{conditions: [{type: Failed, message: broken}]}"},
    {K8S_CORE "/pods", "{" CONTAINERS "}", "{phase: Pending}",
     "{phase: Running, containerStatuses: [{ready: true}]}", "{phase: Failed, message: broken}"},
    {K8S_CORE "/pods", "{restartPolicy: Never, " CONTAINERS "}", "{phase: Pending}",
     "{phase: Succeeded}", "{phase: Failed}"},
    {K8S_CORE "/persistentvolumeclaims",
     "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}", "{phase: Pending}",
     "{phase: Bound}", "{phase: Pending}"},
    {K8S_CORE "/services", "{type: LoadBalancer, ports: [{port: 80}]}",
     "{loadBalancer: {ingress: null}}", "{loadBalancer: {ingress: [{}]}}",
     "{loadBalancer: {ingress: null}}"},
};

TEST(objects_become_ready_or_fail_when_the_scenario_says)
{
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        size_t row = i / 2;
        bool fails = i % 2;
        struct harness *harness =
            harness_start(test_text("faults: [{match: 'k8s.*.create', settle: {for: 1s%s}}]",
                                    fails ? ", outcome: failed, message: broken" : ""));
        const char *get = test_text("GET %s/a", rows[row].collection);
        test_context("%s%s", get, fails ? ", failing" : "");
        k8s_must(harness, test_text("POST %s", rows[row].collection),
                 test_text("{metadata: {name: a}, spec: %s}", rows[row].spec));
        CHECK_FITS(json_object_get(k8s_must(harness, get, NULL), "status"), rows[row].waiting);
        harness_wait(harness, 1000);
        CHECK_FITS(json_object_get(k8s_must(harness, get, NULL), "status"),
                   fails ? rows[row].failed : rows[row].ready);
    }
}

/* As in "1:0 2:3": each revision and its ready replicas. */
static const char *replica_sets(struct harness *harness)
{
    const char *parts[4] = {"", "", "", ""};
    size_t index;
    json_t *sets = json_object_get(
               k8s_must(harness, "GET " K8S_APPS "/replicasets?labelSelector=a=b", NULL), "items"),
           *set;
    json_array_foreach (sets, index, set) {
        const char *revision =
            value_text(value_at(set, "metadata.annotations"), "deployment.kubernetes.io/revision");
        parts[*revision % 4] = test_text(
            " %s:%d", revision, (int)json_integer_value(value_at(set, "status.readyReplicas")));
        CHECK(json_equal(value_at(set, "status.observedGeneration"),
                         value_at(set, "metadata.generation")));
    }
    return test_text("%s%s%s", parts[1], parts[2], parts[3]);
}

TEST(a_deployment_has_a_replica_set_for_each_template)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_APPS "/deployments", "{metadata: {name: a}, spec: " WORKLOAD "}");
    CHECK_TEXT(replica_sets(harness), " 1:2");
    K8S_STEPS(
        harness, {"PATCH " DEPLOYMENT "/scale", "{spec: {replicas: 3}}", 200, "{kind: Scale}"},
        {"GET " DEPLOYMENT, NULL, 200, "{status: {observedGeneration: 2, readyReplicas: 3}}"});
    CHECK_TEXT(replica_sets(harness), " 1:3");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {template: {spec: {hostname: h}}}}");
    CHECK_TEXT(replica_sets(harness), " 1:0 2:3");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {template: {spec: {hostname: null}}}}");
    CHECK_TEXT(replica_sets(harness), " 2:0 3:3");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {revisionHistoryLimit: 0}}");
    CHECK_TEXT(replica_sets(harness), " 3:3");
    k8s_must(harness, "DELETE " DEPLOYMENT, NULL);
    CHECK_TEXT(replica_sets(harness), "");
}

TEST(a_status_that_a_client_writes_stays)
{
    K8S_STEPS(harness_start(""),
              {"POST " K8S_APPS "/deployments", "{metadata: {name: a}, spec: " WORKLOAD "}", 201},
              {"PATCH " DEPLOYMENT "/status", "{status: {readyReplicas: 1}}", 200},
              {"GET " DEPLOYMENT, NULL, 200, "{status: {readyReplicas: 1}}"});
}
