#include "support/k8s.h"

#define MAPS "/api/v1/namespaces/default/configmaps"
#define ROLES "/apis/rbac.authorization.k8s.io/v1/clusterroles"
#define LEGACY(link) "{metadata: {selfLink: " link ", managedFields: null}}"

TEST(legacy_metadata_has_a_self_link_and_no_managed_fields)
{
    struct harness *harness = harness_start("k8s: {legacy_metadata: true}");
    K8S_STEPS(
        harness,
        {"POST " MAPS, "{metadata: {name: a, selfLink: /x}, data: {k: v}}", 201, LEGACY(MAPS "/a")},
        {"PUT " MAPS "/a", "{metadata: {name: a}, data: {k: w}}", 200, LEGACY(MAPS "/a")},
        {"PATCH " MAPS "/a?dryRun=All", "{data: {k: x}}", 200, LEGACY(MAPS "/a")},
        {"POST " ROLES, "{metadata: {name: r, labels: {k: v}}}", 201, LEGACY(ROLES "/r")},
        {"GET /api/v1/namespaces/default", NULL, 200, LEGACY("/api/v1/namespaces/default")});
}

TEST(legacy_metadata_does_not_turn_a_repeated_write_into_a_change)
{
    struct harness *harness = harness_start("k8s: {legacy_metadata: true}");
    const char *map = "{metadata: {name: a}, data: {k: v}}";
    json_t *created = k8s_must(harness, "POST " MAPS, map);
    CHECK(json_equal(created, k8s_must(harness, "PUT " MAPS "/a", map)));
}

TEST(an_object_keeps_its_own_order_of_keys_whatever_was_created_before)
{
    struct harness *harness = harness_start("{}");
    k8s_must(harness, "POST " MAPS, "{metadata: {name: a}, data: {k: v, l: w}}");
    CHECK_CONTAINS(
        answer_text(k8s_send(harness, "POST " MAPS, "{metadata: {name: b}, data: {l: w, k: v}}")),
        "\"data\":{\"l\":\"w\",\"k\":\"v\"}");
}

static const char *large_secret(void)
{
    struct buffer data = {0};
    for (int i = 0; i < 10000; i++)
        buffer_printf(&data, "\"key%d\": \"dmFsdWU=\",", i);
    const char *text =
        test_text("{\"metadata\": {\"name\": \"s\"}, \"data\": {%s \"last\": \"\"}}", data.data);
    buffer_free(&data);
    return text;
}

TEST(the_history_of_a_large_object_stays_small)
{
    struct harness *harness = harness_start("");
    const struct collection *secrets =
        store_collection(&harness->simulator.engine->scenario.world.store, "k8s.secrets");
    const char *const *merge = WORDS("Content-Type: application/merge-patch+json");
    harness_send(harness, "POST", K8S_CORE "/secrets", NULL, large_secret());
    json_t *data = value_member(store_get(secrets, "default/s")->value, "data");
    harness_send(harness, "PATCH", K8S_CORE "/secrets/s", merge,
                 "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}");
    CHECK(value_at(store_get(secrets, "default/s")->value, "metadata.labels") != NULL);
    CHECK(value_member(store_get(secrets, "default/s")->value, "data") == data);
    CHECK(secrets->history_bytes < 10000);
    for (int i = 0; i < 36; i++)
        harness_send(harness, "PATCH", K8S_CORE "/secrets/s", merge,
                     test_text("{\"data\":{\"last\":\"%04d\"}}", i));
    CHECK(secrets->forgotten > 0 && secrets->history_bytes <= 32 << 20);
}
