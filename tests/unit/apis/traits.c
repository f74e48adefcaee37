#include "apis/apis.h"
#include "core/records/field_diff.h"
#include "support/harness.h"

static json_t *compare(const char *kind, const char *saw, const char *truth)
{
    return test_keep(field_diff(traits_of_kind(all_apis, kind), saw != NULL ? test_json(saw) : NULL,
                                truth != NULL ? test_json(truth) : NULL));
}

TEST(kinds_have_nouns)
{
    static const char *const cases[][2] = {
        {"elbv2.targetgroups@eu-west-1", "target group"},
        {"k8s.pods", "pod"},
        {"k8s.ingresses", "ingress"},
        {"k8s.policies.example.test", "policy"},
        {"k8s.grants-by-subject", ""},
        {"sts", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct buffer noun = {0};
        CHECK_INT(traits_add_noun(all_apis, cases[i][0], &noun), *cases[i][1] != '\0');
        CHECK_TEXT(buffer_text(&noun), cases[i][1]);
        buffer_free(&noun);
    }
}

TEST(every_kind_that_clients_create_is_known)
{
    const struct services *services = &harness_start("")->simulator.engine->scenario.services;
    json_t *kinds = test_keep(json_array()), *kind;
    for (size_t i = 0; i < services->count; i++)
        services->all[i].api->list_kinds(services->all[i].state, kinds);
    size_t index;
    json_array_foreach (kinds, index, kind) {
        test_context("%s", json_string_value(kind));
        CHECK(traits_of_kind(all_apis, json_string_value(kind)) != NULL);
    }
    CHECK(index > 0);
}

TEST(harmless_fields_show_their_values_and_others_only_their_names)
{
    static const char *const cases[][4] = {
        {"k8s.secrets", "{type: a, data: {key: x}, metadata: {annotations: {k: x}, generation: 1}}",
         "{type: a, data: {key: y}, metadata: {generation: 2}}",
         "[{name: data, withheld: true}, {name: metadata.generation, saw: 1, truth: 2},"
         " {name: metadata.annotations, withheld: true}]"},
        {"k8s.secrets", NULL, "{data: {key: x}, type: a}", "[{name: type, truth: a}]"},
        {"k8s.pods", "{status: {conditions: [{type: A}, {type: B, status: 'False', message: x}]}}",
         "{status: {conditions: [{type: A}, {type: B, status: 'True', message: y}]}}",
         "[{name: status.conditions, saw: [{type: B, status: 'False'}],"
         "  truth: [{type: B, status: 'True'}]}]"},
        {"k8s.pods", "{status: {conditions: [{type: A, message: x}]}}",
         "{status: {conditions: [{type: A, message: y}]}}",
         "[{name: status.conditions, withheld: true}]"},
        {"k8s.widgets", "{}", "{status.phase: x, spec: x}",
         "[{name: status.phase, withheld: true}, {name: spec, withheld: true}]"},
        {"unlisted", "{a: 1}", "{a: 2}", "[]"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        test_context("case %zu", i);
        CHECK_JSON(compare(cases[i][0], cases[i][1], cases[i][2]), cases[i][3]);
    }
}

TEST(a_long_value_is_cut_between_characters)
{
    struct buffer name = {0};
    for (int i = 0; i < 1000; i++)
        buffer_add(&name, "\xc3\xa9");
    json_t *rows = compare("k8s.secrets", "{}", test_text("{type: %s}", name.data));
    buffer_truncate(&name, 510);
    CHECK_TEXT(value_text(json_array_get(rows, 0), "truth"), test_text("\"%s...", name.data));
    buffer_free(&name);
}

/* Values are nested under listed and unlisted keys alike; the secret is under no listed leaf. */
static json_t *random_value(uint64_t *state, int depth)
{
    static const char *const keys[] = {"metadata", "status", "ownerReferences", "spec",
                                       "data",     "",       "status.phase",    "annotations"};
    uint64_t shape = depth == 0 ? 0 : test_random(state, 5);
    if (shape == 0)
        return json_sprintf("canary-%d", (int)test_random(state, 3));
    json_t *value = shape == 1 ? json_array() : json_object();
    for (uint64_t count = test_random(state, 6); count > 0; count--) {
        json_t *member = random_value(state, depth - 1);
        if (shape == 1)
            json_array_append_new(value, member);
        else
            json_object_set_new(value, keys[test_random(state, COUNT(keys))], member);
    }
    return value;
}

TEST(no_shape_of_object_gets_an_unlisted_value_out)
{
    size_t rows_seen = 0;
    for (uint64_t seed = 1, state = 1; seed <= 500; seed++) {
        test_context("object %d", (int)seed);
        json_t *saw = seed % 4 != 0 ? test_keep(random_value(&state, 4)) : NULL;
        json_t *rows = test_keep(field_diff(traits_of_kind(all_apis, "k8s.widgets"), saw,
                                            test_keep(random_value(&state, 4))));
        char *text = json_dumps(rows, 0);
        CHECK(strstr(text, "canary") == NULL);
        free(text);
        rows_seen += json_array_size(rows);
    }
    CHECK(rows_seen > 500);
}
