#include "support/access.h"

#define ROLES RBAC "/clusterroles"
#define SECRETS "[{apiGroups: [''], resources: [secrets], verbs: [list]}]"

static void put_part(struct bench *bench, const char *name, const char *label, const char *rules)
{
    k8s_must(bench, test_text("PUT " ROLES "/%s", name),
             test_text("{metadata: {name: %s, labels: {%s}}, rules: %s}", name, label, rules));
}

static void put_aggregate(struct bench *bench, const char *name, const char *label,
                          const char *selected, const char *rules)
{
    k8s_must(bench, test_text("PUT " ROLES "/%s", name),
             test_text("{metadata: {name: %s, labels: {%s}}, rules: %s,"
                       " aggregationRule: {clusterRoleSelectors: [{matchLabels: {%s}}]}}",
                       name, label, rules, selected));
}

static void give_to_ann(struct bench *bench, const char *role)
{
    k8s_must(bench, "POST " RBAC "/clusterrolebindings",
             test_text("{metadata: {name: ann}, roleRef: {kind: ClusterRole, name: %s},"
                       " subjects: [{kind: User, name: ann}]}",
                       role));
}

/* Ann holds "whole", which has been filled and then applied again. */
static struct bench *start_reapplied(const char *settle)
{
    struct bench *bench = bench_start(test_text(
        TWO_USERS "faults: [{match: k8s.clusterroles.update, object: whole, skip: 1, settle: %s}]",
        settle));
    put_part(bench, "part", "to: whole", SECRETS);
    put_aggregate(bench, "whole", "", "to: whole", "[]");
    give_to_ann(bench, "whole");
    CHECK_INT(list_secrets(bench, ANN), 200);
    put_aggregate(bench, "whole", "", "to: whole", "[]");
    return bench;
}

TEST(a_reapplied_aggregate_is_empty_until_it_settles)
{
    struct bench *bench = start_reapplied("{for: 200ms}");
    bench_wait(bench, 199);
    CHECK_INT(list_secrets(bench, ANN), 403);
    bench_wait(bench, 1);
    CHECK_INT(list_secrets(bench, ANN), 200);
}

TEST(settling_can_be_counted_in_the_holders_calls)
{
    struct bench *bench = start_reapplied("{calls: 1}");
    CHECK_INT(list_secrets(bench, BOB), 403);
    CHECK_INT(list_secrets(bench, ANN), 403);
    CHECK_INT(list_secrets(bench, ANN), 200);
}

TEST(an_unrelated_write_does_not_refill_it_early)
{
    struct bench *bench = start_reapplied("{for: 1h}");
    put_part(bench, "other", "rbac.authorization.k8s.io/aggregate-to-view: 'true'", SECRETS);
    CHECK_INT(list_secrets(bench, ANN), 403);
}

TEST(a_failed_refill_waits_for_the_next_change)
{
    struct bench *bench = start_reapplied("{outcome: failed}");
    CHECK_INT(list_secrets(bench, ANN), 403);
    put_part(bench, "another", "to: whole", "[]");
    CHECK_INT(list_secrets(bench, ANN), 200);
}

TEST(a_part_of_view_reaches_edit_and_admin_and_leaves_them_again)
{
    struct bench *bench = bench_start("");
    json_t *before = json_object_get(k8s_must(bench, "GET " ROLES "/admin", NULL), "rules");
    put_part(bench, "part", "rbac.authorization.k8s.io/aggregate-to-view: 'true'",
             "[{apiGroups: [example.com], resources: [widgets], verbs: [get]}]");
    CHECK_CONTAINS(answer_text(send_as(bench, ADMIN, "GET", ROLES "/admin", NULL)), "widgets");
    k8s_must(bench, "DELETE " ROLES "/part", NULL);
    CHECK(
        json_equal(json_object_get(k8s_must(bench, "GET " ROLES "/admin", NULL), "rules"), before));
}

TEST(a_ring_of_aggregates_comes_to_rest)
{
    struct bench *bench =
        bench_start("faults: [{match: k8s.clusterroles.update, settle: {for: 1s}}]");
    for (int i = 0; i < 3; i++)
        put_aggregate(bench, test_text("r%d", i), test_text("is: r%d", i),
                      test_text("is: r%d", (i + 1) % 3),
                      test_text("[{nonResourceURLs: [/%d], verbs: [get]}]", i));
    bench_wait(bench, 1000);
    CHECK_INT(json_array_size(json_object_get(k8s_must(bench, "GET " ROLES "/r0", NULL), "rules")),
              1);
}
