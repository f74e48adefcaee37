#include "support/k8s.h"

/* `owners` are one-letter names of ConfigMaps; a capital blocks its owner's deletion. */
static void create(struct harness *harness, const char *name, const char *owners,
                   const char *finalizer)
{
    const char *references = "";
    for (; *owners != '\0'; owners++) {
        json_t *owner = k8s_must(harness, test_text("GET " K8S_MAPS "/%c", *owners | 0x20), NULL);
        references = test_text(
            "%s{apiVersion: v1, kind: ConfigMap, name: '%c', uid: %s, blockOwnerDeletion: %s},",
            references, *owners | 0x20, value_text_at(owner, "metadata.uid"),
            *owners < 'a' ? "true" : "false");
    }
    k8s_must(harness, "POST " K8S_MAPS,
             test_text("{metadata: {name: %s, ownerReferences: [%s], finalizers: [%s]}}", name,
                       references, finalizer));
}

static const char *names(struct harness *harness)
{
    return k8s_names(k8s_must(harness, "GET " K8S_MAPS, NULL));
}

TEST(each_policy_has_its_order)
{
    static const char *const rows[][2] = {
        {"Background", "DELETED a, DELETED b, DELETED c"},
        {"Foreground", "MODIFIED a, MODIFIED b, DELETED c, DELETED b, DELETED a"},
        {"Orphan", "MODIFIED a, MODIFIED b, DELETED a"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i][0]);
        struct harness *harness = harness_start("");
        create(harness, "a", "", "");
        create(harness, "b", "A", "");
        create(harness, "c", "B", "");
        struct answer *watch = k8s_send(harness, "GET " K8S_MAPS "?watch=true", NULL);
        k8s_must(harness, test_text("DELETE " K8S_MAPS "/a?propagationPolicy=%s", rows[i][0]),
                 NULL);
        CHECK_TEXT(k8s_events(watch), test_text("ADDED a, ADDED b, ADDED c, %s", rows[i][1]));
    }
}

TEST(a_dependent_lasts_as_long_as_one_owner)
{
    struct harness *harness = harness_start("");
    create(harness, "a", "", "");
    create(harness, "b", "", "");
    create(harness, "c", "ab", "");
    K8S_STEPS(harness, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"GET " K8S_MAPS "/c", NULL, 200, "{metadata: {ownerReferences: [{name: b}]}}"},
              {"DELETE " K8S_MAPS "/b", NULL, 200}, {"GET " K8S_MAPS "/c", NULL, 404});
}

TEST(only_a_blocking_dependent_holds_its_owner)
{
    struct harness *harness = harness_start("");
    create(harness, "a", "", "");
    create(harness, "b", "a", "a.b/hold");
    create(harness, "c", "A", "a.b/hold");
    k8s_must(harness, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(harness), "a b c");
    k8s_must(harness, "PATCH " K8S_MAPS "/c", "{metadata: {finalizers: null}}");
    CHECK_TEXT(names(harness), "b");
}

TEST(a_dependent_in_another_namespace_holds_nothing)
{
    struct harness *harness = harness_start("");
    json_t *owner = k8s_must(harness, "POST " K8S_MAPS, "{metadata: {name: a}}");
    k8s_must(
        harness, "POST " K8S_NAMESPACES "/kube-system/configmaps",
        test_text("{metadata: {name: b, finalizers: [a.b/hold], ownerReferences: [{apiVersion: v1, "
                  "kind: ConfigMap, name: a, uid: %s, blockOwnerDeletion: true}]}}",
                  value_text_at(owner, "metadata.uid")));
    k8s_must(harness, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(harness), "");
}

TEST(owners_in_a_circle_go_in_the_foreground)
{
    struct harness *harness = harness_start("");
    create(harness, "a", "", "");
    create(harness, "b", "A", "");
    const char *uid = value_text_at(k8s_must(harness, "GET " K8S_MAPS "/b", NULL), "metadata.uid");
    k8s_must(harness, "PATCH " K8S_MAPS "/a",
             test_text("{metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, "
                       "uid: %s, blockOwnerDeletion: true}]}}",
                       uid));
    k8s_must(harness, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(harness), "");
}

TEST(an_owner_is_missing_only_if_its_kind_is_known)
{
    K8S_STEPS(
        harness_start(""),
        {"POST " K8S_MAPS,
         "{metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]}}",
         201},
        {"POST " K8S_MAPS,
         "{metadata: {name: b, ownerReferences: [{apiVersion: a.b/v1, kind: Pod, name: p, uid: "
         "u}]}}",
         201},
        {"GET " K8S_MAPS "/a", NULL, 404}, {"GET " K8S_MAPS "/b", NULL, 200});
}

TEST(a_settle_rule_holds_the_collector)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.configmaps.delete, settle: {for: 1s}}]");
    create(harness, "a", "", "");
    create(harness, "b", "a", "");
    k8s_must(harness, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(harness), "a b");
    harness_wait(harness, 1000);
    CHECK_TEXT(names(harness), "");
}
