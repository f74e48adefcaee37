#include "support/k8s.h"

/* `owners` are one-letter names of ConfigMaps; a capital blocks its owner's deletion. */
static void create(struct bench *bench, const char *name, const char *owners, const char *finalizer)
{
    const char *references = "";
    for (; *owners != '\0'; owners++) {
        json_t *owner = k8s_must(bench, test_text("GET " K8S_MAPS "/%c", *owners | 0x20), NULL);
        references = test_text(
            "%s{apiVersion: v1, kind: ConfigMap, name: '%c', uid: %s, blockOwnerDeletion: %s},",
            references, *owners | 0x20, value_text_at(owner, "metadata.uid"),
            *owners < 'a' ? "true" : "false");
    }
    k8s_must(bench, "POST " K8S_MAPS,
             test_text("{metadata: {name: %s, ownerReferences: [%s], finalizers: [%s]}}", name,
                       references, finalizer));
}

static const char *names(struct bench *bench)
{
    return k8s_names(k8s_must(bench, "GET " K8S_MAPS, NULL));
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
        struct bench *bench = bench_start("");
        create(bench, "a", "", "");
        create(bench, "b", "A", "");
        create(bench, "c", "B", "");
        struct answer *watch = k8s_send(bench, "GET " K8S_MAPS "?watch=true", NULL);
        k8s_must(bench, test_text("DELETE " K8S_MAPS "/a?propagationPolicy=%s", rows[i][0]), NULL);
        CHECK_TEXT(k8s_events(watch), test_text("ADDED a, ADDED b, ADDED c, %s", rows[i][1]));
    }
}

TEST(a_dependent_lasts_as_long_as_one_owner)
{
    struct bench *bench = bench_start("");
    create(bench, "a", "", "");
    create(bench, "b", "", "");
    create(bench, "c", "ab", "");
    K8S_STEPS(bench, {"DELETE " K8S_MAPS "/a", NULL, 200},
              {"GET " K8S_MAPS "/c", NULL, 200, "{metadata: {ownerReferences: [{name: b}]}}"},
              {"DELETE " K8S_MAPS "/b", NULL, 200}, {"GET " K8S_MAPS "/c", NULL, 404});
}

TEST(only_a_blocking_dependent_holds_its_owner)
{
    struct bench *bench = bench_start("");
    create(bench, "a", "", "");
    create(bench, "b", "a", "a.b/hold");
    create(bench, "c", "A", "a.b/hold");
    k8s_must(bench, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(bench), "a b c");
    k8s_must(bench, "PATCH " K8S_MAPS "/c", "{metadata: {finalizers: null}}");
    CHECK_TEXT(names(bench), "b");
}

TEST(a_dependent_in_another_namespace_holds_nothing)
{
    struct bench *bench = bench_start("");
    json_t *owner = k8s_must(bench, "POST " K8S_MAPS, "{metadata: {name: a}}");
    k8s_must(
        bench, "POST " K8S_NAMESPACES "/kube-system/configmaps",
        test_text("{metadata: {name: b, finalizers: [a.b/hold], ownerReferences: [{apiVersion: v1, "
                  "kind: ConfigMap, name: a, uid: %s, blockOwnerDeletion: true}]}}",
                  value_text_at(owner, "metadata.uid")));
    k8s_must(bench, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(bench), "");
}

TEST(owners_in_a_circle_go_in_the_foreground)
{
    struct bench *bench = bench_start("");
    create(bench, "a", "", "");
    create(bench, "b", "A", "");
    const char *uid = value_text_at(k8s_must(bench, "GET " K8S_MAPS "/b", NULL), "metadata.uid");
    k8s_must(bench, "PATCH " K8S_MAPS "/a",
             test_text("{metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: b, "
                       "uid: %s, blockOwnerDeletion: true}]}}",
                       uid));
    k8s_must(bench, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(bench), "");
}

TEST(an_owner_is_missing_only_if_its_kind_is_known)
{
    K8S_STEPS(
        bench_start(""),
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
    struct bench *bench =
        bench_start("faults: [{match: k8s.configmaps.delete, settle: {for: 1s}}]");
    create(bench, "a", "", "");
    create(bench, "b", "a", "");
    k8s_must(bench, "DELETE " K8S_MAPS "/a?propagationPolicy=Foreground", NULL);
    CHECK_TEXT(names(bench), "a b");
    bench_wait(bench, 1000);
    CHECK_TEXT(names(bench), "");
}
