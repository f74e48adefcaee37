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

#define DEPLOYMENT K8S_APPS "/deployments/w"
#define SETS K8S_APPS "/replicasets"
#define STATEFUL_SETS K8S_APPS "/statefulsets"
#define CLAIMS K8S_CORE "/persistentvolumeclaims"
#define CLAIM_TEMPLATE                                                                             \
    "volumeClaimTemplates: [{metadata: {name: d, labels: {own: x}, annotations: {note: x}},"       \
    " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"

static void set_host_name(struct harness *harness, const char *name)
{
    k8s_must(harness, "PATCH " DEPLOYMENT,
             test_text("{spec: {template: {spec: {hostname: %s}}}}", name));
}

TEST(a_paused_deployment_scales_and_does_not_roll_out)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_APPS "/deployments", WORKLOAD("paused: true"));
    CHECK_FITS(pods_of(harness), "[]");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {paused: false}}");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {paused: true, replicas: 2}}");
    set_host_name(harness, "h");
    CHECK_FITS(pods_of(harness), "[{spec: {hostname: null}}, {spec: {hostname: null}}]");
    CHECK_FITS(k8s_must(harness, "GET " DEPLOYMENT, NULL),
               "{status: {readyReplicas: 2, updatedReplicas: null, conditions: [{status: 'True'},"
               " {status: Unknown, reason: DeploymentPaused}]}}");
    k8s_must(harness, "PATCH " DEPLOYMENT, "{spec: {paused: false}}");
    CHECK_FITS(pods_of(harness), "[{spec: {hostname: h}}, {spec: {hostname: h}}]");
}

TEST(a_deployment_keeps_as_many_old_sets_as_it_asks_for_whatever_their_revisions)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_APPS "/deployments", WORKLOAD("revisionHistoryLimit: 2"));
    for (int i = 0; i < 6; i++)
        set_host_name(harness, i % 2 ? "a" : "b");
    CHECK_FITS(k8s_must(harness, "GET " SETS, NULL), "{items: [{}, {}, {}]}");
    set_host_name(harness, "c");
    CHECK_FITS(k8s_must(harness, "GET " SETS, NULL), "{items: [{}, {}, {}]}");
}

TEST(a_deployment_annotates_its_set_and_undoes_what_a_client_does_to_it)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_APPS "/deployments", WORKLOAD(""));
    k8s_must(harness, "PATCH " DEPLOYMENT, "{metadata: {annotations: {cause: x}}}");
    const char *set = test_text(SETS "/%s", k8s_names(k8s_must(harness, "GET " SETS, NULL)));
    k8s_must(harness, test_text("PATCH %s", set), "{spec: {replicas: 5}}");
    CHECK_FITS(pods_of(harness), "[{}]");
    k8s_must(harness, test_text("DELETE %s", set), NULL);
    CHECK_FITS(pods_of(harness), "[{status: {phase: Running}}]");
    CHECK_FITS(k8s_must(harness, test_text("GET %s", set), NULL),
               "{metadata: {annotations: {cause: x}}}");
}

TEST(a_stateful_set_takes_back_the_pods_that_it_has_orphaned)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " STATEFUL_SETS, WORKLOAD("replicas: 3"));
    json_t *uid = value_at(json_array_get(pods_of(harness), 0), "metadata.uid");
    k8s_must(harness, "DELETE " STATEFUL_SETS "/w", "{propagationPolicy: Orphan}");
    k8s_must(harness, "POST " STATEFUL_SETS, WORKLOAD("replicas: 1"));
    CHECK_FITS(pods_of(harness), "[{metadata: {ownerReferences: [{name: w}]}}]");
    CHECK(json_equal(uid, value_at(json_array_get(pods_of(harness), 0), "metadata.uid")));
}

TEST(a_stateful_sets_claims_follow_their_template_and_its_retention_policy)
{
    static const char *const rows[][3] = {
        {"{}", "d-w-0 d-w-1", "d-w-0 d-w-1"},
        {"{whenScaled: Delete}", "d-w-0", "d-w-0"},
        {"{whenDeleted: Delete}", "d-w-0 d-w-1", ""},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        struct harness *harness = harness_start("");
        k8s_must(harness, "POST " STATEFUL_SETS, WORKLOAD("replicas: 2, " CLAIM_TEMPLATE));
        CHECK_FITS(k8s_must(harness, "GET " CLAIMS "/d-w-0", NULL),
                   "{metadata: {labels: {a: b, own: x}, annotations: {note: x}}}");
        k8s_must(harness, "PATCH " STATEFUL_SETS "/w",
                 test_text("{spec: {persistentVolumeClaimRetentionPolicy: %s}}", rows[i][0]));
        k8s_must(harness, "PATCH " STATEFUL_SETS "/w", "{spec: {replicas: 1}}");
        CHECK_TEXT(k8s_names(k8s_must(harness, "GET " CLAIMS, NULL)), rows[i][1]);
        k8s_must(harness, "DELETE " STATEFUL_SETS "/w", NULL);
        CHECK_TEXT(k8s_names(k8s_must(harness, "GET " CLAIMS, NULL)), rows[i][2]);
    }
}

TEST(the_pods_of_a_daemon_set_with_a_long_name_can_be_updated)
{
    struct harness *harness = harness_start("");
    k8s_must(
        harness, "POST " K8S_APPS "/daemonsets",
        test_text(
            "{metadata: {name: w%060d}, spec: {selector: {matchLabels: {a: b}}, " TEMPLATE("") "}}",
            0));
    k8s_must(harness, test_text("PATCH " PODS "/%s", first_name(harness)),
             "{metadata: {labels: {c: d}}}");
}

TEST(a_large_template_gets_fewer_pods)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " SETS,
             test_text("{metadata: {name: w}, spec: {replicas: 500, selector: {matchLabels: {a: "
                       "b}}, " TEMPLATE("schedulerName: s%01000000d, ") "}}",
                       0));
    CHECK_FITS(harness_verdict(harness),
               "{notes: [{message: a ReplicaSet got only its first 16 Pods}]}");
}

TEST(a_pod_waits_for_its_gates_and_then_runs_with_its_sidecars)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " PODS,
             POD("schedulingGates: [{name: g}], initContainers: [{name: i, image: i}, {name: s, "
                 "image: i, restartPolicy: Always}], "));
    CHECK_FITS(pods_of(harness),
               "[{status: {phase: Pending, conditions: [{reason: SchedulingGated}]}}]");
    k8s_must(harness, "PATCH " PODS "/p", "{spec: {schedulingGates: null}}");
    CHECK_FITS(pods_of(harness), "[{status: {phase: Running, initContainerStatuses: [{state: "
                                 "{terminated: {exitCode: 0}}}, {ready: true}]}}]");
}

TEST(a_job_of_another_controller_is_left_alone_and_a_time_to_live_is_noted)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " JOBS, JOB("managedBy: example.com/queue"));
    CHECK_FITS(k8s_must(harness, "GET " JOBS "/w", NULL), "{status: {conditions: null}}");
    k8s_must(harness, "DELETE " JOBS "/w", NULL);
    k8s_must(harness, "POST " JOBS, JOB("ttlSecondsAfterFinished: 0"));
    CHECK_FITS(harness_verdict(harness),
               "{notes: [{message: the ttlSecondsAfterFinished of a Job was not enforced}]}");
}
