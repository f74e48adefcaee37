/* A CEL expression, as a rule on a sample that has every type. It is refused with a reason or it
 * evaluates, twice alike and within its limit. The reason, or a string that it gives, is UTF-8. */
#include "cel/cel.h"

#include "apis/k8s/cel/libraries.h"
#include "apis/k8s/custom/schema.h"
#include "base/text.h"
#include "fuzz.h"

enum { COST_LIMIT = 5000 };

static const char sample_text[] =
    "schema: {type: object, properties: {s: {type: string}, i: {type: integer},"
    " d: {type: number}, b: {type: boolean}, u: {x-kubernetes-int-or-string: true},"
    " y: {type: string, format: byte}, t: {type: string, format: date-time},"
    " p: {type: string, format: duration}, absent: {type: string},"
    " m: {type: object, additionalProperties: {type: string}},"
    " set: {type: array, x-kubernetes-list-type: set, items: {type: integer}},"
    " l: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k],"
    "  items: {type: object, properties: {k: {type: string}, v: {type: integer}}}}}}\n"
    "value: {s: 'añ€ b', i: 9223372036854775807, d: 0.5, b: true, u: 5%, y: /w==, p: 2 days,"
    " t: '2024-02-29T23:59:59.5+02:00', m: {a: b, c: ''}, set: [3, -1], l: [{k: a, v: 1}, {k: b}]}";

static void check_evaluation(const struct cel_program *program, json_t *value)
{
    struct cel_run runs[2] = {{COST_LIMIT}, {COST_LIMIT}};
    struct cel_value results[2];
    for (size_t i = 0; i < 2; i++)
        results[i] = cel_evaluate(&runs[i], program, (json_t *[]){value, value});
    REQUIRE(results[0].kind == results[1].kind && runs[0].ticks == runs[1].ticks);
    REQUIRE(runs[0].depth == 0);
    REQUIRE(!cel_is_exhausted(&runs[0]) || results[0].kind == CEL_ERROR);
    if (results[0].kind == CEL_ERROR)
        REQUIRE(text_is(results[0].text, results[1].text));
    if (results[0].kind == CEL_STRING) {
        json_t *checked = json_stringn(results[0].text, results[0].size);
        REQUIRE(checked != NULL && results[0].text[results[0].size] == '\0');
        json_decref(checked);
    }
    for (size_t i = 0; i < 2; i++)
        cel_pool_free(&runs[i].pool);
}

static void run(const struct buffer *input)
{
    static json_t *sample;
    static struct jsonschema *schema;
    if (sample == NULL) {
        sample = fuzz_document(sample_text, strlen(sample_text));
        schema = custom_schema_compile(json_object_get(sample, "schema"));
    }
    /* Expressions come from JSON, so they are UTF-8. */
    json_t *source = json_string(input->data);
    if (source == NULL)
        return;
    const struct custom_node *root = custom_node(schema);
    const struct cel_variable variables[] = {
        {"self", &root->type}, {"oldSelf", &root->optional_type}, {0}};
    struct buffer error = {0};
    struct cel_program *program = cel_compile(
        &(struct cel_environment){variables, kubernetes_libraries}, input->data, &error);
    json_t *reason = json_stringn(buffer_text(&error), error.length);
    REQUIRE(reason != NULL && (program == NULL) == (error.length > 0));
    json_decref(reason);
    if (program != NULL) {
        REQUIRE(cel_estimate(program, &root->type) >= 0);
        check_evaluation(program, json_object_get(sample, "value"));
    }
    cel_program_free(program);
    buffer_free(&error);
    json_decref(source);
}

const struct target fuzz_cel = {"cel", run};
