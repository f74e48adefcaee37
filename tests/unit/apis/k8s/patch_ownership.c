#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/patch/patch.h"
#include "schema_support.h"

/* A Pod that is written to by one manager after another. */
struct pod {
    json_t *live;
    struct decoding *decoding;
    struct field_manager manager;
};

static bool apply_value(struct pod *pod, const char *manager, json_t *fields)
{
    json_t *applied = test_json("{apiVersion: v1, kind: Pod}");
    json_object_update(applied, fields);
    struct buffer body = body_of(text_of(applied));
    pod->decoding = decoding_for("v1", "Pod");
    pod->manager.name = manager;
    json_t *result = test_keep(patch_apply(pod->decoding, &pod->manager, pod->live, &body));
    pod->live = result != NULL ? result : pod->live;
    return result != NULL;
}

static bool apply(struct pod *pod, const char *manager, const char *yaml)
{
    return apply_value(pod, manager, test_json(yaml));
}

static void update(struct pod *pod, const char *manager, const char *merge_patch)
{
    struct buffer body = body_of(text_of(test_json(merge_patch)));
    pod->decoding = decoding_for("v1", "Pod");
    pod->manager.name = manager;
    pod->manager.now_ms += 1000;
    json_t *result = test_keep(patch_object(pod->decoding, PATCH_MERGE, pod->live, &body));
    managed_fields_update(pod->decoding, &pod->manager, pod->live, result);
    pod->live = result;
}

/* An object from each manager to the paths that it owns. */
static json_t *ownership(const struct pod *pod)
{
    json_t *owned = test_json("{}"), *entry;
    size_t index;
    json_array_foreach (value_at(pod->live, "metadata.managedFields"), index, entry)
        field_set_list(json_object_get(entry, "fieldsV1"),
                       value_ensure(owned, value_text(entry, "manager"), json_array));
    return owned;
}

TEST(an_update_takes_what_it_changes_and_frees_what_it_removes)
{
    struct pod pod = {0};
    update(
        &pod, "a",
        "{metadata: {name: p, labels: {x: '1'}}, spec: {priority: 1, activeDeadlineSeconds: 1}}");
    CHECK_JSON(
        ownership(&pod),
        "{a: [.metadata.labels, .metadata.labels.x, .spec.activeDeadlineSeconds, .spec.priority]}");
    update(&pod, "b", "{metadata: {labels: null}, spec: {priority: 2, activeDeadlineSeconds: 1}}");
    CHECK_JSON(ownership(&pod), "{a: [.spec.activeDeadlineSeconds], b: [.spec.priority]}");
    update(&pod, "b", "{metadata: {managedFields: [{}]}}");
    CHECK_JSON(ownership(&pod), "{}");
}

TEST(a_conflict_names_every_field_and_force_takes_them)
{
    struct pod pod = {0};
    const char *rival =
        "spec: {priority: 2, containers: [{name: c, ports: [{containerPort: 80, name: b}]}]}";
    apply(&pod, "a", "spec: {containers: [{name: c, ports: [{containerPort: 80, name: a}]}]}");
    update(&pod, "u", "spec: {priority: 1}");
    CHECK(!apply(&pod, "b", rival));
    CHECK_TEXT(failure_of(pod.decoding),
               "409 Apply failed with 2 conflicts: conflicts with \"a\":\n"
               "- .spec.containers[name=\"c\"].ports[containerPort=80,protocol=\"TCP\"].name\n"
               "conflicts with \"u\" using v1:\n- .spec.priority");
    pod.manager.force = true;
    CHECK(apply(&pod, "b", rival));
    CHECK_FITS(ownership(&pod), "{u: null}");
    CHECK_FITS(pod.live, rival);
}

TEST(a_field_goes_when_its_last_applier_leaves_it_out)
{
    struct pod pod = {0};
    apply(&pod, "a",
          "spec: {priority: 1, activeDeadlineSeconds: 1, volumes: [{name: a}, {name: b}]}");
    apply(&pod, "b", "spec: {activeDeadlineSeconds: 1, volumes: [{name: c}, {name: b}]}");
    CHECK_JSON(value_at(pod.live, "spec.volumes"), "[{name: a}, {name: c}, {name: b}]");
    apply(&pod, "a", "{}");
    CHECK_JSON(value_at(pod.live, "spec"),
               "{activeDeadlineSeconds: 1, volumes: [{name: c}, {name: b}], containers: null}");
}

TEST(the_status_is_owned_only_through_its_subresource)
{
    struct pod pod = {.manager.separate_status = true};
    apply(&pod, "a", "{spec: {priority: 1}, status: {observedGeneration: 1}}");
    pod.manager.subresource = "status";
    update(&pod, "b", "{spec: {priority: 2}, status: {observedGeneration: 2}}");
    CHECK_JSON(ownership(&pod), "{a: [.spec.priority], b: [.status.observedGeneration]}");
}

TEST(kubectl_takes_over_what_is_as_it_last_applied_it)
{
    struct pod pod = {0};
    update(&pod, "old",
           "{spec: {priority: 1, activeDeadlineSeconds: 2}, metadata: {annotations: "
           "{kubectl.kubernetes.io/last-applied-configuration: "
           "'{\"apiVersion\":\"v1\",\"spec\":{\"priority\":1,\"activeDeadlineSeconds\":1}}'}}}");
    CHECK(!apply(&pod, "other", "spec: {priority: 3}"));
    CHECK(!apply(&pod, "kubectl", "spec: {priority: 3, activeDeadlineSeconds: 3}"));
    CHECK_CONTAINS(failure_of(pod.decoding),
                   "1 conflict: conflict with \"old\" using v1: .spec.activeDeadlineSeconds");
    CHECK(apply(&pod, "kubectl", "spec: {priority: 3}"));
    CHECK_CONTAINS(text_of(value_at(pod.live, "metadata.annotations")), "{\\\"priority\\\":3}}\\n");
}

TEST(only_ten_updaters_are_kept_apart)
{
    struct pod pod = {0};
    for (int i = 0; i < 12; i++)
        update(&pod, test_text("m%d", i), test_text("spec: {overhead: {x%d: '1'}}", i));
    CHECK_INT(json_object_size(ownership(&pod)), 10);
    CHECK_FITS(ownership(&pod), "{ancient-changes: [.spec.overhead, .spec.overhead.x0, "
                                ".spec.overhead.x1, .spec.overhead.x2], m3: [.spec.overhead.x3]}");
}

static json_t *random_fields(uint64_t *seed)
{
    json_t *fields = test_json("{metadata: {finalizers: [], labels: {l: v}}, spec: {volumes: []}}");
    uint64_t first = test_random(seed, 5), stride = 1 + test_random(seed, 4);
    for (uint64_t i = test_random(seed, 5); i > 0; i--) {
        const char *name = test_text("n%d", (int)((first + i * stride) % 5));
        int number = (int)test_random(seed, 2);
        json_array_append_new(value_at(fields, "metadata.finalizers"), json_string(name));
        json_array_append_new(
            value_at(fields, "spec.volumes"),
            json_pack("{ss s{ss}}", "name", name, "hostPath", "path", number ? "a" : "b"));
        json_object_set_new(value_at(fields, "metadata.labels"), name, json_sprintf("%d", number));
    }
    return fields;
}

/* Whether `part` is in `whole` in the same order. */
static bool is_subsequence(json_t *part, json_t *whole)
{
    size_t found = 0;
    for (size_t i = 0; i < json_array_size(whole); i++)
        found += json_equal(json_array_get(whole, i), json_array_get(part, found));
    return found == json_array_size(part);
}

TEST(a_forced_apply_holds_is_idempotent_and_leaves_nothing_behind)
{
    static const char *const managers[] = {"a", "b", "c"};
    for (uint64_t round = 0; round < 100; round++) {
        test_context("seed %llu", (unsigned long long)round);
        uint64_t seed = round;
        struct pod pod = {0};
        for (int step = 0; step < 6; step++) {
            const char *manager = managers[test_random(&seed, COUNT(managers))];
            json_t *fields = random_fields(&seed);
            pod.manager.now_ms += 1000;
            pod.manager.force = true;
            CHECK(apply_value(&pod, manager, fields));
            json_t *once = pod.live;
            CHECK(is_subsequence(value_at(fields, "spec.volumes"), value_at(once, "spec.volumes")));
            pod.manager.force = false;
            CHECK(apply_value(&pod, manager, fields));
            CHECK(managed_fields_is_noop(once, pod.live));
        }
        for (size_t i = 0; i < COUNT(managers); i++)
            apply(&pod, managers[i], "{}");
        CHECK_JSON(
            pod.live,
            "{kind: Pod, apiVersion: v1, metadata: {}, spec: {containers: null}, status: {}}");
    }
}
