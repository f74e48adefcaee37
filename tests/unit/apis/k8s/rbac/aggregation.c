#include "support/access.h"

#define ROLES RBAC "/clusterroles"
#define SECRETS "[{apiGroups: [''], resources: [secrets], verbs: [list]}]"

static void put_part(struct harness *harness, const char *name, const char *label,
                     const char *rules)
{
    k8s_must(harness, test_text("PUT " ROLES "/%s", name),
             test_text("{metadata: {name: %s, labels: {%s}}, rules: %s}", name, label, rules));
}

static void put_aggregate(struct harness *harness, const char *name, const char *label,
                          const char *selected, const char *rules)
{
    k8s_must(harness, test_text("PUT " ROLES "/%s", name),
             test_text("{metadata: {name: %s, labels: {%s}}, rules: %s,"
                       " aggregationRule: {clusterRoleSelectors: [{matchLabels: {%s}}]}}",
                       name, label, rules, selected));
}

static void give_to_ann(struct harness *harness, const char *role)
{
    k8s_must(harness, "POST " RBAC "/clusterrolebindings",
             test_text("{metadata: {name: ann}, roleRef: {kind: ClusterRole, name: %s},"
                       " subjects: [{kind: User, name: ann}]}",
                       role));
}

/* Ann holds "whole", which has been filled and then applied again. */
static struct harness *start_reapplied(const char *settle)
{
    struct harness *harness = harness_start(test_text(
        TWO_USERS "faults: [{match: k8s.clusterroles.update, object: whole, skip: 1, settle: %s}]",
        settle));
    put_part(harness, "part", "to: whole", SECRETS);
    put_aggregate(harness, "whole", "", "to: whole", "[]");
    give_to_ann(harness, "whole");
    CHECK_INT(list_secrets(harness, ANN), 200);
    put_aggregate(harness, "whole", "", "to: whole", "[]");
    return harness;
}

TEST(a_reapplied_aggregate_is_empty_until_it_settles)
{
    struct harness *harness = start_reapplied("{for: 200ms}");
    harness_wait(harness, 199);
    CHECK_INT(list_secrets(harness, ANN), 403);
    harness_wait(harness, 1);
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(settling_can_be_counted_in_the_holders_calls)
{
    struct harness *harness = start_reapplied("{calls: 1}");
    CHECK_INT(list_secrets(harness, BOB), 403);
    CHECK_INT(list_secrets(harness, ANN), 403);
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(an_unrelated_write_does_not_refill_it_early)
{
    struct harness *harness = start_reapplied("{for: 1h}");
    put_part(harness, "other", "rbac.authorization.k8s.io/aggregate-to-view: 'true'", SECRETS);
    CHECK_INT(list_secrets(harness, ANN), 403);
}

TEST(a_failed_refill_waits_for_the_next_change)
{
    struct harness *harness = start_reapplied("{outcome: failed}");
    CHECK_INT(list_secrets(harness, ANN), 403);
    put_part(harness, "another", "to: whole", "[]");
    CHECK_INT(list_secrets(harness, ANN), 200);
}

TEST(a_part_of_view_reaches_edit_and_admin_and_leaves_them_again)
{
    struct harness *harness = harness_start("");
    json_t *before = json_object_get(k8s_must(harness, "GET " ROLES "/admin", NULL), "rules");
    put_part(harness, "part", "rbac.authorization.k8s.io/aggregate-to-view: 'true'",
             "[{apiGroups: [example.com], resources: [widgets], verbs: [get]}]");
    CHECK_CONTAINS(answer_text(send_as(harness, ADMIN, "GET", ROLES "/admin", NULL)), "widgets");
    k8s_must(harness, "DELETE " ROLES "/part", NULL);
    CHECK(json_equal(json_object_get(k8s_must(harness, "GET " ROLES "/admin", NULL), "rules"),
                     before));
}

TEST(a_ring_of_aggregates_comes_to_rest)
{
    struct harness *harness =
        harness_start("faults: [{match: k8s.clusterroles.update, settle: {for: 1s}}]");
    for (int i = 0; i < 3; i++)
        put_aggregate(harness, test_text("r%d", i), test_text("is: r%d", i),
                      test_text("is: r%d", (i + 1) % 3),
                      test_text("[{nonResourceURLs: [/%d], verbs: [get]}]", i));
    harness_wait(harness, 1000);
    CHECK_INT(
        json_array_size(json_object_get(k8s_must(harness, "GET " ROLES "/r0", NULL), "rules")), 1);
}

/* Returns how many writes the store has had for them. */
static uint64_t add_view_parts(struct harness *harness, int from, int to)
{
    const struct store *store = &harness->simulator.engine->scenario.world.store;
    uint64_t before = store->revision;
    for (int i = from; i < to; i++)
        k8s_must(harness, "POST " ROLES,
                 test_text("{metadata: {name: r%d, labels: {rbac.authorization.k8s.io/"
                           "aggregate-to-view: 'true'}}, rules: [{apiGroups: [g%d.io], "
                           "resources: [a], verbs: [get]}]}",
                           i, i));
    return store->revision - before;
}

TEST(a_large_aggregate_is_refilled_once_for_a_series_and_nobody_sees_it_late)
{
    struct harness *harness = harness_start(TWO_USERS);
    give_to_ann(harness, "admin");
    add_view_parts(harness, 0, 210);
    CHECK_INT(add_view_parts(harness, 210, 300), 90);
    CHECK_INT(send_as(harness, ANN, "GET", "/apis/g299.io/v1/a/x", NULL)->status, 404);
    CHECK_INT(send_as(harness, ANN, "GET", "/apis/g300.io/v1/a/x", NULL)->status, 403);

    add_view_parts(harness, 300, 301);
    harness_wait(harness, 50);
    json_t *admin = value_member(value_member(harness_state(harness), "k8s.clusterroles"), "admin");
    struct buffer text = {0};
    buffer_add_json(&text, admin);
    CHECK(strstr(buffer_text(&text), "g300.io") != NULL);
    buffer_free(&text);

    struct answer *watch = k8s_send(
        harness, test_text("GET " ROLES "?watch=1&resourceVersion=%d", (int)k8s_revision(harness)),
        NULL);
    add_view_parts(harness, 301, 302);
    CHECK_TEXT(k8s_events(watch), "ADDED r301, MODIFIED view, MODIFIED edit, MODIFIED admin");
}
