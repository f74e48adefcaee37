#include "support/k8s.h"

#define WATCH "GET " K8S_MAPS "?watch=true"
#define STREAMED_LIST                                                                              \
    WATCH "&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"

static void create(struct bench *bench, const char *name)
{
    k8s_must(bench, "POST " K8S_MAPS, test_text("{metadata: {name: %s}}", name));
}

static json_t *event_metadata(const struct answer *watch, size_t index)
{
    return value_at(json_array_get(answer_lines(watch), index), "object.metadata");
}

TEST(initial_events_end_in_a_bookmark)
{
    struct bench *bench = bench_start("");
    create(bench, "a");
    struct answer *watch = k8s_send(bench, STREAMED_LIST, NULL);
    struct answer *from_now =
        k8s_send(bench, WATCH "&sendInitialEvents=false&resourceVersionMatch=NotOlderThan", NULL);
    create(bench, "b");
    CHECK_TEXT(k8s_events(watch), "ADDED a, BOOKMARK, ADDED b");
    CHECK_FITS(event_metadata(watch, 1), "{annotations: {k8s.io/initial-events-end: 'true'}}");
    CHECK_TEXT(k8s_events(from_now), "ADDED b");
    K8S_STEPS(bench, {WATCH "&sendInitialEvents=true", NULL, 422});
}

TEST(bookmarks_come_each_minute_and_at_the_timeout)
{
    struct bench *bench = bench_start("clock: manual");
    struct answer *watch =
        k8s_send(bench, WATCH "&allowWatchBookmarks=true&timeoutSeconds=90", NULL);
    struct answer *plain = k8s_send(bench, WATCH "&timeoutSeconds=90", NULL);
    k8s_must(bench, "POST " K8S_CORE "/secrets", "{metadata: {name: unrelated}}");
    bench_wait(bench, 89999);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK");
    CHECK_TEXT(value_text(event_metadata(watch, 0), "resourceVersion"),
               test_text("%d", (int)k8s_revision(bench)));
    CHECK(watch->streaming);
    bench_wait(bench, 1);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK, BOOKMARK");
    CHECK_TEXT(k8s_events(plain), "");
    CHECK(!watch->streaming && !plain->streaming);
}

TEST(a_late_event_holds_back_later_ones_and_no_bookmark_skips_it)
{
    struct bench *bench = bench_start("faults: [{match: k8s.configmaps.create, object: default/a, "
                                      "lag: {from: watch, for: 90s}}]");
    struct answer *watch = k8s_send(bench, WATCH "&allowWatchBookmarks=true", NULL);
    create(bench, "a");
    create(bench, "b");
    bench_wait(bench, 60000);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK");
    struct answer *resumed =
        k8s_send(bench,
                 test_text(WATCH "&resourceVersion=%s",
                           value_text(event_metadata(watch, 0), "resourceVersion")),
                 NULL);
    bench_wait(bench, 30000);
    CHECK_TEXT(k8s_events(watch), "BOOKMARK, ADDED a, ADDED b");
    CHECK_TEXT(k8s_events(resumed), "ADDED a, ADDED b");
}

TEST(a_watch_keeps_to_its_namespace_and_name)
{
    struct bench *bench = bench_start("");
    struct answer *named =
        k8s_send(bench, "GET /api/v1/watch/namespaces/default/configmaps/a", NULL);
    struct answer *everywhere = k8s_send(bench, "GET /api/v1/configmaps?watch=true", NULL);
    struct answer *leaving = k8s_send(bench, WATCH, NULL);
    create(bench, "ab");
    bench_leave(bench, leaving);
    create(bench, "a");
    k8s_must(bench, "POST " K8S_NAMESPACES "/kube-system/configmaps", "{metadata: {name: a}}");
    CHECK_TEXT(k8s_events(named), "ADDED a");
    CHECK_TEXT(k8s_events(everywhere), "ADDED ab, ADDED a, ADDED a");
    CHECK_TEXT(k8s_events(leaving), "ADDED ab");
}

TEST(an_injected_expiry_is_an_event)
{
    struct bench *bench =
        bench_start("faults: [{match: k8s.configmaps.watch, reply: {error: Expired}}]");
    K8S_STEPS(bench, {WATCH, NULL, 200, "{type: ERROR, object: {kind: Status, code: 410}}"});
}

TEST(a_client_that_outlives_a_reset_is_told_to_list_again)
{
    struct bench *bench = bench_start("");
    create(bench, "a");
    struct answer *watch = k8s_send(bench, WATCH, NULL);
    const char *resume = test_text(WATCH "&resourceVersion=%d", (int)k8s_revision(bench));
    CHECK(bench_send(bench, "POST", "/_raceway/reset", NULL, NULL)->status < 300);
    CHECK(!watch->streaming || watch->delivery != DELIVER_WHOLE);
    K8S_STEPS(bench, {resume, NULL, 200,
                      "{type: ERROR, object: {code: 504, details: {causes: [{reason: "
                      "ResourceVersionTooLarge}]}}}"});
}
