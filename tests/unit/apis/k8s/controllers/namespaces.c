#include "support/k8s.h"

#define DEMO K8S_NAMESPACES "/demo"
#define CREATE_DEMO                                                                                \
    {                                                                                              \
        "POST " K8S_NAMESPACES, "{metadata: {name: demo}}", 201                                    \
    }
#define POD "{metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}"

TEST(the_usual_namespaces_exist_with_their_accounts)
{
    struct harness *harness = harness_start("");
    CHECK_TEXT(k8s_names(k8s_must(harness, "GET " K8S_NAMESPACES, NULL)),
               "default kube-node-lease kube-public kube-system");
    K8S_STEPS(harness, {"DELETE " K8S_CORE "/serviceaccounts/default", NULL, 200},
              {"DELETE " K8S_CORE, NULL, 403});
    CHECK_TEXT(k8s_names(k8s_must(harness, "GET /api/v1/serviceaccounts", NULL)),
               "default default default default");
}

TEST(a_pod_is_refused_until_the_default_account_is_there)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.namespaces.create, settle: {for: 1s}}]");
    K8S_STEPS(harness, CREATE_DEMO, {"POST " DEMO "/pods", POD, 403});
    harness_wait(harness, 1000);
    K8S_STEPS(harness, {"POST " DEMO "/pods", POD, 201, "{spec: {serviceAccountName: default}}"});
}

TEST(termination_waits_for_finalizers)
{
    K8S_STEPS(
        harness_start(""), CREATE_DEMO,
        {"POST " DEMO "/configmaps", "{metadata: {name: a, finalizers: [a.b/hold]}}", 201},
        {"POST " DEMO "/secrets", "{metadata: {name: b}}", 201},
        {"DELETE " DEMO, NULL, 200, "{status: {phase: Terminating}}"},
        {"GET " DEMO "/secrets/b", NULL, 404}, {"GET " DEMO "/serviceaccounts/default", NULL, 404},
        {"POST " DEMO "/secrets", "{metadata: {name: b}}", 403,
         "{details: {causes: [{reason: NamespaceTerminating}]}}"},
        {"GET " DEMO, NULL, 200, "{status: {conditions: [{type: NamespaceContentRemaining}]}}"},
        {"PATCH " DEMO "/configmaps/a", "{metadata: {finalizers: null}}", 200},
        {"GET " DEMO, NULL, 404}, CREATE_DEMO);
}

TEST(held_termination_is_not_set_off_by_a_later_delete)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.namespaces.delete, settle: {for: 1s}}]");
    K8S_STEPS(harness, CREATE_DEMO, {"DELETE " DEMO, NULL, 200},
              {"DELETE " DEMO "/serviceaccounts/default", NULL, 200},
              {"POST " K8S_NAMESPACES, "{metadata: {name: demo}}", 409});
    harness_wait(harness, 1000);
    K8S_STEPS(harness, CREATE_DEMO);
}

TEST(without_controllers_a_client_finalizes)
{
    K8S_STEPS(harness_start("k8s: {controllers: false}"), CREATE_DEMO,
              {"GET " DEMO "/serviceaccounts/default", NULL, 404}, {"POST " DEMO "/pods", POD, 201},
              {"GET " DEMO "/pods/p", NULL, 200, "{status: {phase: Pending}}"},
              {"DELETE " DEMO, NULL, 200}, {"GET " DEMO, NULL, 200},
              {"PUT " DEMO "/finalize", "{metadata: {name: demo}}", 200}, {"GET " DEMO, NULL, 404});
}
