/* What a real server cannot show: the notes, and Raceway's own limits. The differential test
 * compares the rest. */
#include "base/value.h"
#include "support/k8s.h"

#define WIDGETS "/apis/example.com/v1/widgets"
#define WIDGET "{apiVersion: example.com/v1, kind: Widget, metadata: {generateName: w}, spec: "

static struct harness *start_with(const char *spec_schema)
{
    struct harness *harness = harness_start("");
    k8s_must(harness, "POST " K8S_CRDS,
             test_text("{metadata: {name: widgets.example.com}, spec: {group: example.com, scope: "
                       "Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, "
                       "served: true, storage: true, schema: {openAPIV3Schema: {type: object, "
                       "properties: {spec: %s}}}}]}}",
                       spec_schema));
    return harness;
}

static const char *list_of(const char *item, int count)
{
    struct buffer list = {0};
    for (int i = 0; i < count; i++)
        buffer_printf(&list, "%s%s", i > 0 ? "," : "[", item);
    buffer_add(&list, "]");
    test_defer(free, list.data);
    return list.data;
}

TEST(a_rule_that_cannot_be_decided_is_noted_when_it_applies)
{
    struct harness *harness =
        start_with("{type: object, properties: {at: {type: string, format: date-time}}, "
                   "x-kubernetes-validations: [{message: mornings only, rule: \"!has(self.at) || "
                   "self.at.getHours('Europe/Oslo') < 12\"}]}");
    k8s_must(harness, "POST " WIDGETS, WIDGET "{}}");
    CHECK_INT(json_array_size(value_member(harness_verdict(harness), "notes")), 0);
    k8s_must(harness, "POST " WIDGETS, WIDGET "{at: '2030-01-01T20:00:00Z'}}");
    CHECK_FITS(harness_verdict(harness),
               "{notes: [{message: 'the rule \"mornings only\" of widgets.example.com was not "
               "enforced: Raceway does not support time zones by name'}]}");
}

TEST(the_rules_of_one_object_share_a_budget)
{
    const char *rule = "{rule: 'self.all(a, self.all(b, a == b))'}";
    struct harness *harness = start_with(test_text(
        "{type: array, maxItems: 350, items: {type: integer}, x-kubernetes-validations: %s}",
        list_of(rule, 20)));
    k8s_must(harness, "POST " WIDGETS, test_text(WIDGET "%s}", list_of("1", 20)));
    struct answer *refused =
        k8s_send(harness, "POST " WIDGETS, test_text(WIDGET "%s}", list_of("1", 350)));
    CHECK_CONTAINS(value_text(answer_json(refused), "message"), "running out of cost budget");
}

TEST(defaults_cannot_blow_an_object_up)
{
    struct harness *harness = start_with(test_text(
        "{type: array, items: {type: object, properties: {a: {type: string, default: '%9000s'}}}}",
        ""));
    K8S_STEPS(harness, {"POST " WIDGETS, test_text(WIDGET "%s}", list_of("{}", 10)), 201},
              {"POST " WIDGETS, test_text(WIDGET "%s}", list_of("{}", 1000)), 413});
}

TEST(a_pattern_that_backtracks_without_end_refuses_the_value)
{
    struct harness *harness = start_with("{type: string, pattern: '^( +)+$'}");
    struct answer *refused = k8s_send(harness, "POST " WIDGETS, test_text(WIDGET "'%6000s!'}", ""));
    CHECK_CONTAINS(value_text(answer_json(refused), "message"),
                   "spec takes too long to check against its pattern");
}
