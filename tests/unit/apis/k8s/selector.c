#include "apis/k8s/selector.h"

#include "base/text.h"
#include "support/test.h"

TEST(label_selectors_admit_or_not)
{
    static const struct {
        const char *selector;
        bool admits;
    } rows[] = {
        {"", true},
        {"tier=web", true},
        {"tier==db", false},
        {"tier!=web", false},
        {"absent!=web", true},
        {" tier , !absent ", true},
        {"!tier", false},
        {"tier in (db, web)", true},
        {"tier notin (db,web)", false},
        {"absent notin (x)", true},
        {"absent in ()", false},
        {"empty=", true},
        {"size>2,size<4", true},
        {"size>3", false},
        {"tier>1", false},
        {"in=in", true},
    };
    json_t *labels = test_json("{tier: web, size: '3', empty: '', in: in}");
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].selector);
        json_t *requirements = test_keep(json_array());
        CHECK(selector_parse_labels(rows[i].selector, requirements) == NULL);
        CHECK_INT(selector_admits_labels(requirements, labels), rows[i].admits);
    }
}

TEST(field_selectors_admit_or_not)
{
    static const struct {
        const char *selector;
        bool admits;
    } rows[] = {
        {"spec.name=a\\,b", true}, {"spec.name==a", false},         {"spec.name!=a", true},
        {"spec.absent=", true},    {"spec.on=true,spec.n=3", true}, {",spec.n!=3,", false},
    };
    json_t *object = test_json("{spec: {name: 'a,b', on: true, n: 3}}");
    for (size_t i = 0; i < COUNT(rows); i++) {
        test_context("%s", rows[i].selector);
        json_t *requirements = test_keep(json_array());
        CHECK(selector_parse_fields(rows[i].selector, requirements) == NULL);
        CHECK_INT(selector_admits_fields(requirements, object), rows[i].admits);
    }
}

static json_t *random_requirement(uint64_t *seed)
{
    static const char *const operators[] = {"In", "NotIn", "Exists", "DoesNotExist"};
    uint64_t which = test_random(seed, COUNT(operators));
    json_t *values = json_array();
    for (uint64_t left = which < 2 ? 1 + test_random(seed, 2) : 0; left > 0; left--)
        json_array_append_new(values, json_sprintf("v%d", (int)test_random(seed, 3)));
    return json_pack("{so ss so}", "key", json_sprintf("k%d", (int)test_random(seed, 3)),
                     "operator", operators[which], "values", values);
}

TEST(a_selector_means_the_same_as_its_text)
{
    json_t *labels = test_json("{k0: v0, k1: v1}");
    int admitted = 0;
    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        json_t *selector = test_keep(
            json_pack("{s{so} s[oo]}", "matchLabels", "k0", json_sprintf("v%d", round % 5 == 0),
                      "matchExpressions", random_requirement(&seed), random_requirement(&seed)));
        struct buffer written = {0};
        label_selector_add_text(&written, selector);
        const char *text = test_text("%s", buffer_text(&written));
        buffer_free(&written);
        json_t *requirements = test_keep(json_array());
        test_context("%s", text);
        CHECK(selector_parse_labels(text, requirements) == NULL);
        CHECK_INT(selector_admits_labels(requirements, labels),
                  label_selector_admits(selector, labels));
        admitted += label_selector_admits(selector, labels);
    }
    CHECK(admitted > 50 && admitted < 450);
}
