/* Rules on Kubernetes calls, which neither side has been written for. */
#include "support/k8s.h"

#define ROLES "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles"
#define WIDGETS "/apis/a.b/v1/namespaces/demo/widgets"
#define WIDGET "{apiVersion: a.b/v1, kind: Widget, metadata: {name: w, finalizers: [a.b/c]}}"
#define WIDGET_CRD                                                                                 \
    "{metadata: {name: widgets.a.b}, spec: {group: a.b, scope: Namespaced, names: {kind: Widget, " \
    "plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: "                \
    "{openAPIV3Schema: {type: object}}}]}}"
#define GIVEN_WIDGETS                                                                              \
    "given: [{call: k8s.namespaces.create, with: {metadata: {name: demo}}}, "                      \
    "{call: k8s.customresourcedefinitions.create, with: " WIDGET_CRD "}]\n"

static void send_signal(struct harness *harness)
{
    CHECK(harness_send(harness, "POST", "/_raceway/signals/go", NULL, NULL)->status < 300);
}

TEST(a_held_create_meets_what_was_deleted_meanwhile)
{
    static const char *const deletions[] = {"DELETE " K8S_CRDS "/widgets.a.b",
                                            "DELETE " K8S_NAMESPACES "/demo"};
    for (size_t i = 0; i < COUNT(deletions); i++) {
        struct harness *harness = harness_start(
            GIVEN_WIDGETS "faults: [{match: k8s.widgets.create, hold: {until: {signal: go}}}]");
        struct answer *held = k8s_send(harness, "POST " WIDGETS, WIDGET);
        k8s_must(harness, deletions[i], NULL);
        CHECK_INT(held->status, 0);
        send_signal(harness);
        CHECK_INT(held->status, 404);
        CHECK_FITS(harness_state(harness), "{k8s.widgets: null}");
    }
}

TEST(a_held_watch_loses_no_event_and_ends_with_its_kind)
{
    static const char *const points[] = {"before", "after"};
    for (size_t i = 0; i < 2 * COUNT(points); i++) {
        struct harness *harness = harness_start(
            test_text(GIVEN_WIDGETS
                      "faults: [{match: k8s.widgets.watch, hold: {at: %s, until: {signal: go}}}]",
                      points[i % 2]));
        test_context("row %zu", i);
        struct answer *watch = k8s_send(harness, "GET " WIDGETS "?watch=true", NULL);
        k8s_must(harness, "POST " WIDGETS, WIDGET);
        CHECK_INT(watch->status, 0);
        if (i < 2) {
            send_signal(harness);
            CHECK_TEXT(k8s_events(watch), "ADDED w");
        }
        k8s_must(harness, "PATCH " WIDGETS "/w", "{metadata: {finalizers: null}}");
        k8s_must(harness, "DELETE " K8S_CRDS "/widgets.a.b", NULL);
        send_signal(harness);
        CHECK_INT(watch->status, i == 2 ? 404 : 200);
        if (i != 2)
            CHECK_TEXT(k8s_events(watch), "ADDED w, MODIFIED w, DELETED w");
        CHECK(!watch->streaming);
    }
}

TEST(a_namespace_does_not_wait_for_a_kind_that_is_no_longer_served)
{
    struct harness *harness = harness_start(GIVEN_WIDGETS);
    K8S_STEPS(
        harness, {"POST " WIDGETS, WIDGET, 201}, {"DELETE " K8S_NAMESPACES "/demo", NULL, 200},
        {"DELETE " K8S_CRDS "/widgets.a.b", NULL, 200}, {"GET " K8S_NAMESPACES "/demo", NULL, 200},
        {"PATCH " K8S_CRDS "/widgets.a.b", "{metadata: {finalizers: null}}", 200},
        {"GET " K8S_NAMESPACES "/demo", NULL, 404});
}

TEST(a_watch_ends_and_its_successor_has_expired)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.roles.watch, cut: after}, "
                      "{match: k8s.roles.watch, skip: 1, reply: {error: Expired}}]");
    k8s_must(harness, "POST " ROLES, "{metadata: {name: a}}");
    struct answer *ended = k8s_send(harness, "GET " ROLES "?watch=true", NULL);
    k8s_must(harness, "POST " ROLES, "{metadata: {name: b}}");
    CHECK(!ended->streaming);
    CHECK_TEXT(k8s_events(ended), "ADDED a");
    K8S_STEPS(harness,
              {"GET " ROLES "?watch=true", NULL, 200, "{type: ERROR, object: {code: 410}}"});
    CHECK_TEXT(k8s_events(k8s_send(harness, "GET " ROLES "?watch=true", NULL)), "ADDED a, ADDED b");
}

TEST(another_writer_comes_between_a_get_and_a_put)
{
    struct harness *harness = harness_start(
        "faults: [{match: k8s.roles.update, interleave: {at: before, call: k8s.roles.patch, with: "
        "{metadata: {name: '${object.name}', labels: {touched: 'yes'}}}}}]");
    json_t *role = k8s_must(harness, "POST " ROLES, "{metadata: {name: a}}");
    const char *stale = test_text("{metadata: {name: a, resourceVersion: '%s'}}",
                                  value_text_at(role, "metadata.resourceVersion"));
    K8S_STEPS(harness, {"PUT " ROLES "/a", stale, 409, "{reason: Conflict}"});
}

TEST(asking_twice_for_what_is_not_stored_is_no_duplicate)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.*.create, duplicate: true, reply: {error: Conflict}}]");
    for (int i = 0; i < 2; i++)
        K8S_STEPS(harness, {"POST " K8S_CORE "/serviceaccounts/default/token", "{spec: {}}", 201},
                  {"POST /apis/authentication.k8s.io/v1/selfsubjectreviews", "{}", 201},
                  {"POST " K8S_MAPS "?dryRun=All", "{metadata: {name: a}}", 201},
                  {"POST " K8S_MAPS, "{metadata: {generateName: a}}", 201});
}

TEST(where_sees_an_apply_in_yaml)
{
    struct harness *harness = harness_start(
        "faults: [{match: k8s.configmaps.patch, where: {data.a: b}, reply: {error: Conflict}}]");
    struct answer *answer =
        harness_send(harness, "PATCH", K8S_MAPS "/a?fieldManager=m",
                     WORDS("Content-Type: application/apply-patch+yaml"),
                     "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b}\n");
    CHECK_INT(answer->status, 409);
}

TEST(no_secret_reaches_the_journal_or_the_verdict)
{
    struct harness *harness =
        harness_start("faults: [{match: 'k8s.*', times: always, lag: {calls: 1}}]\n"
                      "expect: [{match: 'k8s.*', total: 0}, {match: 'k8s.*', count: 0}]");
    const char *token = value_text_at(
        k8s_must(harness, "POST " K8S_CORE "/serviceaccounts/default/token", "{}"), "status.token");
    K8S_STEPS(
        harness,
        {"POST " K8S_CORE "/secrets",
         "{metadata: {name: s, annotations: {a: hunter2}}, stringData: {a: hunter2}}", 201},
        {"PATCH " K8S_CORE "/secrets/s", "{data: {a: hunter2}}", 422},
        {"PUT " K8S_CORE "/secrets/s", "hunter2", 400},
        {"POST /apis/authentication.k8s.io/v1/tokenreviews", "{spec: {token: hunter2}}", 201});
    harness_send(harness, "GET", "/api?token=hunter2", WORDS("Authorization: Bearer hunter2"),
                 NULL);
    harness_send(harness, "GET", "/api", WORDS(test_text("Authorization: Bearer %s", token)), NULL);
    struct buffer published = {0};
    buffer_add_json(&published, harness_journal(harness));
    buffer_add_json(&published, harness_verdict(harness));
    CHECK_CONTAINS(published.data, "k8s.secrets.patch");
    for (const char *const *secret = WORDS("hunter2", "aHVudGVy", token); *secret; secret++)
        CHECK(strstr(published.data, *secret) == NULL);
    buffer_free(&published);
}
