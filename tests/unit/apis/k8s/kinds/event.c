#include "support/k8s.h"

TEST(an_event_lasts_for_a_while_after_its_last_write)
{
    static const struct {
        const char *scenario;
        int64_t lifetime_ms;
    } rows[] = {{"", 3600000}, {"k8s: {event_ttl: 10s}", 10000}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].scenario);
        struct harness *harness = harness_start(rows[i].scenario);
        k8s_must(harness, "POST " K8S_CORE "/events", "{metadata: {name: a}}");
        k8s_must(harness, "POST " K8S_CORE "/events", "{metadata: {name: b}}");
        harness_wait(harness, rows[i].lifetime_ms - 1);
        CHECK_TEXT(k8s_names(k8s_must(harness, "GET " K8S_CORE "/events", NULL)), "a b");
        k8s_must(harness, "PATCH " K8S_CORE "/events/b", "{count: 2}");
        harness_wait(harness, 1);
        CHECK_TEXT(k8s_names(k8s_must(harness, "GET " K8S_CORE "/events", NULL)), "b");
    }
}
