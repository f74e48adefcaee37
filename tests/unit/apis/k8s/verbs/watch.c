#include "support/k8s.h"

#define WATCH "GET " K8S_MAPS "?watch=true"
#define STREAMED_LIST                                                                              \
    WATCH "&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"

static void create(struct harness *harness, const char *name)
{
    k8s_must(harness, "POST " K8S_MAPS, test_text("{metadata: {name: %s}}", name));
}

static json_t *event_metadata(const struct answer *watch, size_t index)
{
    return value_at(json_array_get(answer_lines(watch), index), "object.metadata");
}

TEST(initial_events_end_in_a_bookmark)
{
    struct harness *harness = harness_start("");
    create(harness, "a");
    struct answer *watch = k8s_send(harness, STREAMED_LIST, NULL);
    struct answer *from_now =
        k8s_send(harness, WATCH "&sendInitialEvents=false&resourceVersionMatch=NotOlderThan", NULL);
    create(harness, "b");
    CHECK_TEXT(k8s_events(watch), "ADDED a, BOOKMARK, ADDED b");
    CHECK_FITS(event_metadata(watch, 1), "{annotations: {k8s.io/initial-events-end: 'true'}}");
    CHECK_TEXT(k8s_events(from_now), "ADDED b");
    K8S_STEPS(harness, {WATCH "&sendInitialEvents=true", NULL, 422});
}

TEST(bookmarks_come_each_minute_and_at_the_timeout)
{
    struct harness *harness = harness_start("clock: manual");
    struct answer *watch =
        k8s_send(harness, WATCH "&allowWatchBookmarks=true&timeoutSeconds=90", NULL);
    struct answer *plain = k8s_send(harness, WATCH "&timeoutSeconds=90", NULL);
    k8s_must(harness, "POST " K8S_CORE "/secrets", "{metadata: {name: unrelated}}");
    harness_wait(harness, 89999);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK");
    CHECK_TEXT(value_text(event_metadata(watch, 0), "resourceVersion"),
               test_text("%d", (int)k8s_revision(harness)));
    CHECK(watch->streaming);
    harness_wait(harness, 1);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK, BOOKMARK");
    CHECK_TEXT(k8s_events(plain), "");
    CHECK(!watch->streaming && !plain->streaming);
}

TEST(a_late_event_holds_back_later_ones_and_no_bookmark_skips_it)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.create, object: default/a, "
                      "lag: {from: watch, for: 90s}}]");
    struct answer *watch = k8s_send(harness, WATCH "&allowWatchBookmarks=true", NULL);
    create(harness, "a");
    create(harness, "b");
    harness_wait(harness, 60000);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK");
    struct answer *resumed =
        k8s_send(harness,
                 test_text(WATCH "&resourceVersion=%s",
                           value_text(event_metadata(watch, 0), "resourceVersion")),
                 NULL);
    harness_wait(harness, 30000);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK, ADDED a, ADDED b");
    CHECK_TEXT(k8s_events(resumed), "ADDED a, ADDED b");
}

TEST(a_watch_keeps_to_its_namespace_and_name)
{
    struct harness *harness = harness_start("");
    struct answer *named =
        k8s_send(harness, "GET /api/v1/watch/namespaces/default/configmaps/a", NULL);
    struct answer *everywhere = k8s_send(harness, "GET /api/v1/configmaps?watch=true", NULL);
    struct answer *leaving = k8s_send(harness, WATCH, NULL);
    create(harness, "ab");
    harness_leave(harness, leaving);
    create(harness, "a");
    k8s_must(harness, "POST " K8S_NAMESPACES "/kube-system/configmaps", "{metadata: {name: a}}");
    CHECK_TEXT(k8s_events(named), "ADDED a");
    CHECK_TEXT(k8s_events(everywhere), "ADDED ab, ADDED a, ADDED a");
    CHECK_TEXT(k8s_events(leaving), "ADDED ab");
}

TEST(an_injected_expiry_is_an_event)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.watch, reply: {error: Expired}}]");
    K8S_STEPS(harness, {WATCH, NULL, 200, "{type: ERROR, object: {kind: Status, code: 410}}"});
}

TEST(a_client_that_outlives_a_reset_is_told_to_list_again)
{
    struct harness *harness = harness_start("");
    create(harness, "a");
    struct answer *watch = k8s_send(harness, WATCH, NULL);
    const char *resume = test_text(WATCH "&resourceVersion=%d", (int)k8s_revision(harness));
    CHECK(harness_send(harness, "POST", "/_raceway/reset", NULL, NULL)->status < 300);
    CHECK(!watch->streaming || watch->delivery != DELIVER_WHOLE);
    K8S_STEPS(harness, {resume, NULL, 200,
                        "{type: ERROR, object: {code: 504, details: {causes: [{reason: "
                        "ResourceVersionTooLarge}]}}}"});
}

#define STREAMING "&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=1"

TEST(only_a_watch_from_version_0_may_start_stale)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.create, lag: {for: 3s}}]");
    create(harness, "a");
    struct answer *cached = k8s_send(harness, WATCH "&resourceVersion=0", NULL);
    struct answer *plain = k8s_send(harness, WATCH, NULL);
    CHECK_TEXT(k8s_events(cached), "");
    CHECK_TEXT(k8s_events(plain), "ADDED a");
    CHECK_TEXT(k8s_events(k8s_send(harness, WATCH STREAMING, NULL)), "ADDED a, BOOKMARK");
    const char *newest =
        test_text(WATCH STREAMING "&resourceVersion=%d", (int)k8s_revision(harness));
    CHECK_TEXT(k8s_events(k8s_send(harness, newest, NULL)), "ADDED a, BOOKMARK");
    harness_wait(harness, 3000);
    CHECK_TEXT(k8s_events(cached), "ADDED a");
    CHECK_TEXT(k8s_events(plain), "ADDED a");
}
