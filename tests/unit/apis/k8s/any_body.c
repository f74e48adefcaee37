/* Every kind, every way of writing, and bodies that are sound but for a few random values. */
#include "base/text.h"
#include "cli/files.h"
#include "support/k8s.h"

#define SCHEMA                                                                                     \
    "{type: object, properties: {spec: {type: object, required: [replicas], properties: {"         \
    "replicas: {type: integer, minimum: 0, default: 1}, tier: {type: string, enum: [a]}, "         \
    "ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port], "       \
    "items: {type: object, required: [port], properties: {port: {type: integer}}}}}}}}"
#define DEFINITION                                                                                 \
    "{metadata: {name: widgets.a.b}, spec: {group: a.b, scope: Namespaced, names: {kind: Widget, " \
    "plural: widgets, shortNames: [w]}, versions: [{name: v1, served: true, storage: true, "       \
    "subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, "                        \
    "statusReplicasPath: .status.replicas}}, "                                                     \
    "selectableFields: [{jsonPath: .spec.tier}], additionalPrinterColumns: [{name: N, "            \
    "type: string, jsonPath: '.spec.ports[0]'}], schema: {openAPIV3Schema: " SCHEMA "}}]}}"

static const char widget[] = "{apiVersion: a.b/v1, kind: Widget, metadata: {name: x}, "
                             "spec: {replicas: 1, tier: a, ports: [{port: 1}]}}";

/* Every stored object gets these too. */
static const char more_metadata[] =
    "{finalizers: [a.b/c], ownerReferences: [{apiVersion: v9, kind: Unknown, name: o, uid: u}]}";

static const char oddities[] =
    "[null, true, 0, -1, 1.5, 9223372036854775807, -9223372036854775807, '', x, 'é/%\"', [], {}, "
    "[null], [[]], [{}], [1, x], {a: null}, {name: []}, {$patch: delete}, [{$patch: replace}]]";

struct trial {
    struct harness *harness;
    uint64_t seed;
    json_t *oddities;
    const char *collection; /* its path */
};

static json_t *pick(struct trial *trial, json_t *array)
{
    return json_array_get(array, test_random(&trial->seed, json_array_size(array)));
}

/* A new value with an oddity somewhere in it, or in its place. */
static json_t *spoilt(struct trial *trial, json_t *value, bool is_root)
{
    size_t size = json_object_size(value) + json_array_size(value);
    if (size == 0 || test_random(&trial->seed, is_root ? 50 : 5) == 0)
        return json_incref(pick(trial, trial->oddities));
    size_t index = test_random(&trial->seed, size);
    json_t *copy = json_copy(value);
    void *at = json_object_iter(copy);
    for (size_t i = 0; at != NULL && i < index; i++)
        at = json_object_iter_next(copy, at);
    if (at != NULL)
        json_object_iter_set_new(copy, at, spoilt(trial, json_object_iter_value(at), false));
    else
        json_array_set_new(copy, index, spoilt(trial, json_array_get(copy, index), false));
    return copy;
}

static struct answer *attempt(struct trial *trial, const char *method, const char *rest,
                              const char *header, json_t *body)
{
    struct buffer text = {0};
    if (body != NULL)
        buffer_add_json(&text, body);
    const char *target = test_text("%s%s", trial->collection, rest);
    test_context("%s %s (%s) %s", method, target, header, buffer_text(&text));
    uint64_t before = k8s_revision(trial->harness);
    struct answer *answer = harness_send(trial->harness, method, target, WORDS(header), text.data);
    CHECK(value_text(answer_json(answer), "kind") != NULL || answer->status == 404);
    if (answer->status >= 300)
        CHECK_INT(k8s_revision(trial->harness), before);
    buffer_free(&text);
    return answer;
}

static void write_at_random(struct trial *trial, json_t *sound, const char *name)
{
    static const char *const types[] = {"json", "merge-patch+json", "strategic-merge-patch+json",
                                        "apply-patch+yaml", "json-patch+json"};
    static const char *const parts[] = {"", "", "", "/status", "/scale", "/finalize"};
    size_t way = test_random(&trial->seed, COUNT(types));
    const char *part = parts[test_random(&trial->seed, COUNT(parts))];
    json_t *live = answer_json(attempt(trial, "GET", test_text("/%s%s", name, part), "A: b", NULL));
    json_t *body = test_keep(spoilt(trial, way == 0 || way == 4 ? live : sound, true));
    if (way == 4)
        body = test_keep(json_pack("[{ss ss sO}]", "op", "replace", "path", "", "value", body));
    attempt(trial, way == 0 ? "PUT" : "PATCH", test_text("/%s%s?fieldManager=m", name, part),
            test_text("Content-Type: application/%s", types[way]), body);
}

static void live_a_life(struct trial *trial, json_t *sound)
{
    static const char json[] = "Content-Type: application/json";
    const char *name = value_text_at(sound, "metadata.name");
    attempt(trial, "POST", "", json, test_keep(spoilt(trial, sound, true)));
    int status = attempt(trial, "POST", "", json, sound)->status;
    CHECK(status == 201 || status == 409 || text_is(value_text(sound, "kind"), "Binding"));
    if (name == NULL)
        return;
    for (int i = 0; i < 4; i++)
        write_at_random(trial, sound, name);
    attempt(trial, "GET", "", "Accept: application/json;as=Table;v=v1;g=meta.k8s.io", NULL);
    const char *object = test_text("/%s", name);
    json_t *options = test_json("{propagationPolicy: Foreground, preconditions: {}, dryRun: []}");
    attempt(trial, "DELETE", object, json, test_keep(spoilt(trial, options, true)));
    attempt(trial, "DELETE", object, json, NULL);
    attempt(trial, "PATCH", object, "Content-Type: application/merge-patch+json",
            test_json("{metadata: {finalizers: null}}"));
}

static void try_sample(struct trial *trial, json_t *sound)
{
    const char *version = value_text(sound, "apiVersion");
    const char *root = test_text("/api%s/%s", text_is(version, "v1") ? "" : "s", version);
    json_t *list = k8s_must(trial->harness, test_text("GET %s", root), NULL);
    ITEM_EACH (resource, json_object_get(list, "resources"))
        if (text_is(value_text(resource, "kind"), value_text(sound, "kind")) &&
            strchr(value_text(resource, "name"), '/') == NULL)
            trial->collection = test_text(
                "%s%s/%s", root, value_is_true(resource, "namespaced") ? "/namespaces/default" : "",
                value_text(resource, "name"));
    json_object_update(json_object_get(sound, "metadata"), test_json(more_metadata));
    for (int round = 0; round < 5; round++)
        live_a_life(trial, sound);
}

TEST(no_body_stops_the_server_and_no_refused_one_changes_anything)
{
    struct trial trial = {harness_start("clock: manual"), 1, test_json(oddities)};
    k8s_must(trial.harness, "POST " K8S_CRDS, DEFINITION);
    try_sample(&trial, test_json(widget));
    struct buffer samples = {0};
    CHECK(file_read(TESTS_DIR "/support/k8s_samples.yaml", 1 << 20, &samples));
    ITEM_EACH (sound, json_object_get(test_json(buffer_text(&samples)), "samples"))
        try_sample(&trial, sound);
    buffer_free(&samples);
}
