#include "apis/k8s/patch/patch.h"

#include "apis/k8s/patch/documents.h"
#include "schema_support.h"

/* `wanted` is YAML, or the start of a failure, which begins with its code. */
struct row {
    const char *original, *patch, *wanted;
};

static void check_rows(const struct row *rows, size_t count,
                       json_t *(*patch)(struct decoding *, json_t *, json_t *))
{
    for (const struct row *row = rows; row < rows + count; row++) {
        test_context("%s", row->patch);
        struct decoding *decoding = decoding_for("v1", "Pod");
        json_t *original = test_json(row->original), *changes = test_json(row->patch);
        json_t *result = test_keep(patch(decoding, original, changes));
        if (*row->wanted == '{')
            CHECK_JSON(result, row->wanted);
        else
            CHECK_CONTAINS(failure_of(decoding), row->wanted);
        CHECK_JSON(original, row->original);
        CHECK_JSON(changes, row->patch);
    }
}

TEST(json_patch_edits_by_pointer)
{
    static const struct row rows[] = {
        {"{a: {b: 1}}", "[{op: add, path: /a/c~1~0, value: 2}]", "{a: {b: 1, c/~: 2}}"},
        {"{a: [1, 2]}", "[{op: add, path: /a/1, value: 3}, {op: add, path: /a/-, value: 4}]",
         "{a: [1, 3, 2, 4]}"},
        {"{a: [1, 2]}", "[{op: remove, path: /a/-1}, {op: replace, path: /a/0, value: 5}]",
         "{a: [5]}"},
        {"{a: [1, 2, 3]}", "[{op: move, from: /a/0, path: /a/2}]", "{a: [2, 3, 1]}"},
        {"{a: {b: 1}}", "[{op: copy, from: /a, path: /c}, {op: remove, path: /c/b}]",
         "{a: {b: 1}, c: {}}"},
        {"{a: {}}", "[{op: copy, from: /a, path: /a/a}, {op: copy, from: /a, path: /a/a/a}]",
         "{a: {a: {a: {a: {}}}}}"},
        {"{}", "[{op: add, path: /a, value: {}}, {op: add, path: /a/b, value: 1}]", "{a: {b: 1}}"},
        {"{a: 1}", "[{op: replace, path: '', value: {b: 1}}, {op: test, path: /b, value: 1}]",
         "{b: 1}"},
        {"{a: 1}", "[{op: remove, path: /a}, {op: test, path: /a, value: 1}]", "422"},
        {"{a: [1]}", "[{op: add, path: /a/2, value: 1}]", "422"},
        {"{a: {}}", "[{op: move, from: /a, path: /a/b}]", "422"},
        {"{a: 1}", "[{op: add, path: /a/b, value: 1}]", "422"},
    };
    check_rows(rows, COUNT(rows), json_patch);
}

static const char *failure_of_repeating(const char *operations, size_t times)
{
    json_t *patch = test_json("[]"), *once = test_json(operations);
    while (times-- > 0)
        json_array_extend(patch, once);
    struct decoding *decoding = decoding_for("v1", "Pod");
    test_keep(json_patch(decoding, test_json("{a: [text], b: {}}"), patch));
    return failure_of(decoding);
}

TEST(a_json_patch_cannot_grow_without_bound)
{
    const char *doubling = "[{op: copy, from: /a, path: /a/-}]";
    const char *nesting = "[{op: move, from: /a, path: /b/a}, {op: move, from: /b, path: /a}, "
                          "{op: add, path: /b, value: {}}]";
    CHECK_TEXT(failure_of_repeating(doubling, 10), "0 ");
    CHECK_CONTAINS(failure_of_repeating(doubling, 60), "422");
    CHECK_TEXT(failure_of_repeating(nesting, 50), "0 ");
    CHECK_CONTAINS(failure_of_repeating(nesting, 3000), "422");
    CHECK_CONTAINS(failure_of_repeating("[{op: test, path: /c}]", 10001), "413");
}

#define VOLUMES(list) "{spec: {volumes: " list "}}"
#define ABC VOLUMES("[{name: a}, {name: b}, {name: c}]")

TEST(strategic_patch_merges_by_the_layout)
{
    static const struct row rows[] = {
        {"{a: {b: 1, c: 2}}", "{a: {b: null, d: {e: null, f: 1}}}", "{a: {c: 2, d: {f: 1}}}"},
        {"{a: {b: 1}}", "{a: {$patch: replace, c: 2}}", "{a: {c: 2}}"},
        {"{a: {b: 1}}", "{a: {$patch: delete}, c: {$patch: delete}}", "{a: {}}"},
        {"{a: {b: 1, c: 2}}", "{a: {$retainKeys: [c, d], d: 3}}", "{a: {c: 2, d: 3}}"},
        {"{a: [1, 2]}", "{a: [3]}", "{a: [3]}"},
        {ABC, VOLUMES("[{name: d}, {name: b, x: 1}]"),
         VOLUMES("[{name: d}, {name: a}, {name: b, x: 1}, {name: c}]")},
        {ABC, VOLUMES("[{name: b, $patch: delete}]"), VOLUMES("[{name: a}, {name: c}]")},
        {ABC, VOLUMES("[{$patch: replace}, {name: z}]"), VOLUMES("[{name: z}]")},
        {ABC, "{spec: {$setElementOrder/volumes: [{name: c}, {name: a}]}}",
         VOLUMES("[{name: b}, {name: c}, {name: a}]")},
        {"{metadata: {finalizers: [a, b]}}",
         "{metadata: {finalizers: [c, b], $deleteFromPrimitiveList/finalizers: [a]}}",
         "{metadata: {finalizers: [c, b]}}"},
        {ABC, VOLUMES("[{x: 1}]"), "500 map: map[x:1] does not contain declared merge key: name"},
        {ABC, VOLUMES("[a]"), "500 list element types are not identical"},
        {"{a: {}}", "{a: {$retainKeys: [], b: 1}}", "400 invalid patch format of retainKeys"},
    };
    check_rows(rows, COUNT(rows), strategic_patch);
}

TEST(a_strategic_patch_merges_big_lists)
{
    enum { ITEMS = 5000 };
    json_t *original = test_json(VOLUMES("[]")), *patch = test_json(VOLUMES("[]"));
    for (int i = 0; i < ITEMS; i++) {
        json_array_append_new(value_at(original, "spec.volumes"), json_pack("{si}", "name", i));
        json_array_append_new(value_at(patch, "spec.volumes"),
                              json_pack("{si}", "name", ITEMS - i));
    }
    json_t *result = test_keep(strategic_patch(decoding_for("v1", "Pod"), original, patch));
    json_t *volumes = value_at(result, "spec.volumes");
    CHECK_INT(json_array_size(volumes), ITEMS + 1);
    CHECK_JSON(json_array_get(volumes, ITEMS), "{name: 1}");
}

TEST(a_strategic_patch_cannot_visit_one_item_without_end)
{
    json_t *original = test_json("spec: {containers: [{name: c, env: []}]}"),
           *patch = test_json("spec: {containers: []}");
    json_t *env = value_at(json_array_get(value_at(original, "spec.containers"), 0), "env");
    json_array_append_new(env, json_pack("{so}", "name", json_sprintf("%65536s", "")));
    for (int i = 0; i < 10000; i++)
        json_array_append(value_at(patch, "spec.containers"), test_json("{name: c, env: []}"));
    struct decoding *decoding = decoding_for("v1", "Pod");
    CHECK(test_keep(strategic_patch(decoding, original, patch)) == NULL);
    CHECK_CONTAINS(failure_of(decoding), "413");
}

TEST(a_merge_patch_is_idempotent_and_shares_the_rest)
{
    for (uint64_t round = 0; round < 1000; round++) {
        test_context("seed %llu", (unsigned long long)round);
        uint64_t seed = round;
        json_t *original = test_keep(random_value(&seed, 3)),
               *patch = test_keep(random_value(&seed, 3));
        json_t *once = test_keep(merge_patch(original, patch)), *value;
        CHECK(json_equal(test_keep(merge_patch(once, patch)), once));
        const char *key;
        json_object_foreach (original, key, value)
            if (json_is_object(patch) && json_object_get(patch, key) == NULL)
                CHECK(json_object_get(once, key) == value);
    }
}

static json_t *random_operations(uint64_t *seed)
{
    static const char *const names[] = {"add", "remove", "replace", "move", "copy", "test"};
    static const char *const paths[] = {"",
                                        "/metadata",
                                        "/metadata/finalizers",
                                        "/secrets/0",
                                        "/metadata/finalizers/-",
                                        "/secrets/1/name",
                                        "/secrets",
                                        "/x"};
    json_t *operations = json_array();
    for (uint64_t count = test_random(seed, 4); count > 0; count--) {
        const char *name = names[test_random(seed, COUNT(names))];
        const char *path = paths[test_random(seed, COUNT(paths))];
        const char *from = paths[test_random(seed, COUNT(paths))];
        json_array_append_new(operations, json_pack("{ss ss ss so}", "op", name, "path", path,
                                                    "from", from, "value", random_value(seed, 2)));
    }
    return operations;
}

/* Aims random values at the places where a patch has something to merge with. */
static json_t *random_patch(uint64_t *seed)
{
    json_t *patch = json_pack("{ssss}", "apiVersion", "v1", "kind", "ServiceAccount");
    json_object_update_new(patch, random_value(seed, 3));
    if (test_random(seed, 2))
        json_object_set_new(patch, "metadata", random_value(seed, 3));
    if (test_random(seed, 2))
        json_object_set_new(patch, "secrets", json_pack("[o]", random_value(seed, 2)));
    return patch;
}

TEST(no_patch_of_any_type_harms_the_live_object)
{
    const char *start =
        "{kind: ServiceAccount, apiVersion: v1, secrets: [{name: type}, {name: uid}],"
        " metadata: {name: a, finalizers: [spec, name], labels: {name: a}}}";
    const struct field_manager manager = {"m", .force = true};
    json_t *live = test_json(start);
    managed_fields_update(decoding_for("v1", "ServiceAccount"), &manager, NULL, live);
    const char *before = text_of(live);
    size_t accepted[PATCH_APPLY + 1] = {0};
    for (uint64_t round = 0; round < 8000; round++) {
        test_context("seed %llu", (unsigned long long)round);
        uint64_t seed = round;
        enum patch_type type = round % COUNT(accepted);
        struct buffer body = body_of(text_of(
            test_keep(type == PATCH_JSON ? random_operations(&seed) : random_patch(&seed))));
        struct decoding *decoding = decoding_for("v1", "ServiceAccount");
        json_t *object =
            test_keep(type == PATCH_APPLY ? patch_apply(decoding, &manager, live, &body)
                                          : patch_object(decoding, type, live, &body));
        CHECK((object == NULL) == (decoding->failure != NULL));
        if (object != NULL && type != PATCH_APPLY)
            managed_fields_update(decoding, &manager, live, object);
        accepted[type] += object != NULL;
    }
    CHECK_TEXT(text_of(live), before);
    for (size_t type = 0; type < COUNT(accepted); type++)
        CHECK(accepted[type] > 100);
}
