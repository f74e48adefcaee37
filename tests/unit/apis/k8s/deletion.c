#include "support/k8s.h"

#define GIVEN_A                                                                                    \
    "clock: manual\ngiven: [{call: k8s.configmaps.create, with: {metadata: {name: a}}}]\n"

TEST(a_plain_delete_is_one_event)
{
    struct harness *harness = harness_start(GIVEN_A);
    struct answer *watch = k8s_send(harness, "GET " K8S_MAPS "?watch=true", NULL);
    K8S_STEPS(harness,
              {"DELETE " K8S_MAPS "/a", NULL, 200, "{status: Success, details: {name: a}}"},
              {"GET " K8S_MAPS "/a", NULL, 404});
    CHECK_TEXT(k8s_events(watch), "ADDED a, DELETED a");
}

TEST(a_settle_rule_keeps_any_object_terminating)
{
    struct harness *harness =
        harness_start(GIVEN_A "faults: [{match: k8s.configmaps.delete, settle: {for: 5s}}]");
    struct answer *watch = k8s_send(harness, "GET " K8S_MAPS "?watch=true", NULL);
    K8S_STEPS(harness, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"POST " K8S_MAPS, "{metadata: {name: a}}", 409,
               "{message: 'object is being deleted: configmaps \"a\" already exists'}"},
              {"PATCH " K8S_MAPS "/a", "{data: {k: v}}", 200}, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"GET " K8S_MAPS "/a", NULL, 200,
               "{metadata: {deletionTimestamp: '2030-01-01T00:00:30Z'}}"});
    harness_wait(harness, 5000);
    K8S_STEPS(harness, {"POST " K8S_MAPS, "{metadata: {name: a}}", 201});
    CHECK_TEXT(k8s_events(watch), "ADDED a, MODIFIED a, MODIFIED a, DELETED a, ADDED a");
}

TEST(a_forced_delete_ends_the_wait_and_spares_the_successor)
{
    struct harness *harness =
        harness_start(GIVEN_A "faults: [{match: k8s.configmaps.delete, settle: {for: 5s}}]");
    K8S_STEPS(harness, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"DELETE " K8S_MAPS "/a", "{gracePeriodSeconds: 0}", 200},
              {"POST " K8S_MAPS, "{metadata: {name: a}}", 201});
    harness_wait(harness, 5000);
    K8S_STEPS(harness, {"GET " K8S_MAPS "/a", NULL, 200, "{metadata: {deletionTimestamp: null}}"});
}

TEST(a_failed_removal_leaves_the_object_terminating)
{
    struct harness *harness = harness_start(
        GIVEN_A "faults: [{match: k8s.configmaps.delete, settle: {outcome: failed}}]");
    K8S_STEPS(harness, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"GET " K8S_MAPS "/a", NULL, 200, "{metadata: {deletionGracePeriodSeconds: 30}}"});
}

TEST(a_lag_on_a_delete_hides_the_removal)
{
    struct harness *harness =
        harness_start(GIVEN_A "faults: [{match: k8s.configmaps.delete, lag: {for: 1s}}]");
    struct answer *watch = k8s_send(harness, "GET " K8S_MAPS "?watch=true", NULL);
    K8S_STEPS(harness, {"DELETE " K8S_MAPS "/a", NULL, 200}, {"GET " K8S_MAPS "/a", NULL, 404},
              {"GET " K8S_MAPS "/a?resourceVersion=0", NULL, 200,
               "{metadata: {deletionTimestamp: null}}"});
    CHECK_TEXT(k8s_events(watch), "ADDED a");
    harness_wait(harness, 1000);
    CHECK_TEXT(k8s_events(watch), "ADDED a, DELETED a");
}

TEST(the_last_finalizer_takes_the_object_along)
{
    struct harness *harness = harness_start("");
    K8S_STEPS(harness, {"POST " K8S_MAPS, "{metadata: {name: a, finalizers: [a.b/x, a.b/y]}}", 201},
              {"DELETE " K8S_MAPS "/a", "{preconditions: {uid: other}}", 409},
              {"DELETE " K8S_MAPS "/a", NULL, 200, "{metadata: {deletionGracePeriodSeconds: 0}}"},
              {"PATCH " K8S_MAPS "/a", "{metadata: {finalizers: [a.b/z]}}", 422},
              {"PATCH " K8S_MAPS "/a", "{metadata: {finalizers: [a.b/y]}}", 200},
              {"PATCH " K8S_MAPS "/a?dryRun=All", "{metadata: {finalizers: []}}", 200},
              {"PATCH " K8S_MAPS "/a", "{metadata: {finalizers: []}}", 200},
              {"GET " K8S_MAPS "/a", NULL, 404});
}
