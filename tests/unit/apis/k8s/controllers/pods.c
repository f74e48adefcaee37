#include "support/k8s.h"

#define PODS K8S_CORE "/pods"
#define TEMPLATE(more)                                                                             \
    "template: {metadata: {labels: {a: b}}, spec: {" more "containers: [{name: c, image: i}]}}"
#define WORKLOAD(more)                                                                             \
    "{metadata: {name: w}, spec: {selector: {matchLabels: {a: b}}, " TEMPLATE("") ", " more "}}"
#define JOB(more) "{metadata: {name: w}, spec: {" TEMPLATE("restartPolicy: Never, ") ", " more "}}"
#define JOBS "/apis/batch/v1/namespaces/default/jobs"

static json_t *pods_of(struct harness *harness)
{
    return value_member(k8s_must(harness, "GET " PODS "?labelSelector=a=b", NULL), "items");
}

static const char *first_name(struct harness *harness)
{
    return value_text_at(json_array_get(pods_of(harness), 0), "metadata.name");
}

TEST(each_workload_gets_its_pods_and_takes_them_along)
{
    static const struct {
        const char *collection, *body;
        size_t count;
        const char *phase;
    } rows[] = {
        {K8S_APPS "/deployments", WORKLOAD("replicas: 3"), 3, "Running"},
        {K8S_APPS "/deployments", WORKLOAD("replicas: 0"), 0},
        {K8S_APPS "/replicasets", WORKLOAD("replicas: 2000000000"), 500, "Running"},
        {K8S_APPS "/statefulsets", WORKLOAD("replicas: 2"), 2, "Running"},
        {K8S_APPS "/daemonsets", WORKLOAD(""), 1, "Running"},
        {K8S_CORE "/replicationcontrollers",
         "{metadata: {name: w}, spec: {replicas: 1, selector: {a: b}, " TEMPLATE("") "}}", 1,
         "Running"},
        {JOBS, JOB("completions: 2"), 2, "Succeeded"},
        {JOBS, JOB("suspend: true"), 0},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].body);
        struct harness *harness = harness_start("");
        k8s_must(harness, test_text("POST %s", rows[i].collection), rows[i].body);
        CHECK_INT(json_array_size(pods_of(harness)), rows[i].count);
        CHECK_INT(json_array_size(value_member(harness_verdict(harness), "notes")),
                  rows[i].count == 500);
        json_t *pod = json_array_get(pods_of(harness), 0);
        if (pod != NULL) {
            CHECK_TEXT(value_text_at(pod, "status.phase"), rows[i].phase);
            /* It is stored as a client's would be, so writing it back changes nothing. */
            char *text = json_dumps(pod, 0);
            const char *line = test_text("PUT " PODS "/%s", first_name(harness));
            CHECK(json_equal(value_member(k8s_must(harness, line, text), "spec"),
                             value_member(pod, "spec")));
            free(text);
        }
        k8s_must(harness, test_text("DELETE %s/w", rows[i].collection),
                 "{propagationPolicy: Foreground}");
        CHECK_INT(json_array_size(pods_of(harness)), 0);
    }
}

TEST(a_deleted_pod_is_replaced_under_a_new_name_and_a_new_template_replaces_all)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_APPS "/deployments", WORKLOAD("replicas: 1"));
    const char *name = first_name(harness);
    k8s_must(harness, test_text("DELETE " PODS "/%s", name), NULL);
    CHECK_INT(json_array_size(pods_of(harness)), 1);
    CHECK(strcmp(first_name(harness), name) != 0);
    k8s_must(harness, "PATCH " K8S_APPS "/deployments/w",
             "{spec: {replicas: 2, template: {spec: {hostname: h}}}}");
    CHECK_FITS(pods_of(harness), "[{spec: {hostname: h}}, {spec: {hostname: h}}]");
}

TEST(a_stateful_sets_pods_keep_their_names_and_claims)
{
    struct harness *harness = harness_start("");
    k8s_must(
        harness, "POST " K8S_APPS "/statefulsets",
        WORKLOAD("replicas: 2, serviceName: s, volumeClaimTemplates: [{metadata: {name: data},"
                 " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"));
    json_t *uid = value_at(json_array_get(pods_of(harness), 0), "metadata.uid");
    k8s_must(harness, "PATCH " K8S_APPS "/statefulsets/w",
             "{spec: {replicas: 1, template: {metadata: {annotations: {new: x}}}}}");
    CHECK_FITS(pods_of(harness),
               "[{metadata: {name: w-0, annotations: {new: x}}, spec: {hostname: w-0, subdomain: s,"
               " volumes: [{name: data, persistentVolumeClaim: {claimName: data-w-0}}, {projected: "
               "{}}]}}]");
    CHECK(!json_equal(uid, value_at(json_array_get(pods_of(harness), 0), "metadata.uid")));
    k8s_must(harness, "DELETE " PODS "/w-0", NULL);
    CHECK_TEXT(first_name(harness), "w-0");
    CHECK_FITS(k8s_must(harness, "GET " K8S_CORE "/persistentvolumeclaims", NULL),
               "{items: [{metadata: {name: data-w-0}, status: {phase: Bound}}, {}]}");
}

TEST(pods_come_when_their_workload_settles_and_fare_as_it_does)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.jobs.create, settle: {for: 1s, outcome: failed}}]");
    k8s_must(harness, "POST " JOBS, JOB("completions: 5"));
    CHECK_FITS(pods_of(harness), "[]");
    harness_wait(harness, 1000);
    CHECK_FITS(pods_of(harness), "[{status: {phase: Failed}}]");
}

#define POD(more)                                                                                  \
    "{metadata: {name: p, labels: {a: b}}, spec: {" more "containers: [{name: c, image: i}]}}"

TEST(without_workload_controllers_only_pods_become_ready)
{
    struct harness *harness = harness_start("k8s: {workload_controllers: false}");
    k8s_must(harness, "POST " K8S_APPS "/deployments", WORKLOAD(""));
    k8s_must(harness, "POST " JOBS, JOB(""));
    k8s_must(harness, "POST " PODS, POD(""));
    CHECK_FITS(pods_of(harness), "[{status: {phase: Running}}]");
    CHECK_TEXT(k8s_names(k8s_must(harness, "GET " K8S_APPS "/replicasets", NULL)), "");
}

TEST(a_pod_on_a_node_is_terminating_until_it_has_stopped)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.pods.delete, settle: {for: 1s}}]");
    k8s_must(harness, "POST " PODS, POD("nodeName: n, "));
    CHECK_FITS(k8s_must(harness, "DELETE " PODS "/p", NULL),
               "{metadata: {deletionGracePeriodSeconds: 30}}");
    CHECK_INT(json_array_size(pods_of(harness)), 1);
    harness_wait(harness, 1000);
    CHECK_INT(json_array_size(pods_of(harness)), 0);
}
