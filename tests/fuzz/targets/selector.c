/* Label and field selectors. The input is a selector, and on the next line a JSON object to try it
 * on. Two selectors joined by a comma mean both, and one that is written out means the same. */
#include "apis/k8s/selector.h"

#include "base/text.h"
#include "base/value.h"
#include "fuzz.h"

static const struct syntax {
    char *(*parse)(const char *text, json_t *requirements);
    bool (*admits)(json_t *requirements, json_t *object);
} labels = {selector_parse_labels, selector_admits_labels},
  fields = {selector_parse_fields, selector_admits_fields};

/* A new array, or NULL for a refusal. */
static json_t *parse(const struct syntax *syntax, const char *text)
{
    json_t *requirements = json_array();
    char *message = syntax->parse(text, requirements);
    if (message == NULL)
        return requirements;
    free(message);
    json_decref(requirements);
    return NULL;
}

static void check_joined(const struct syntax *syntax, const char *text, json_t *object)
{
    json_t *requirements = parse(syntax, text);
    if (json_array_size(requirements) > 0) {
        char *longer = xasprintf("%s,tier!=web", text);
        json_t *joined = parse(syntax, longer);
        REQUIRE(json_array_size(joined) == json_array_size(requirements) + 1);
        REQUIRE(syntax->admits(joined, object) == (syntax->admits(requirements, object) &&
                                                   !text_is(value_text(object, "tier"), "web")));
        json_decref(joined);
        free(longer);
    }
    json_decref(requirements);
}

static void check_written(const char *text, json_t *object)
{
    /* A LabelSelector object has no way to say these two. */
    json_t *requirements = strpbrk(text, "<>") == NULL ? parse(&labels, text) : NULL;
    if (requirements == NULL)
        return;
    json_t *selector = json_pack("{so}", "matchExpressions", requirements);
    struct buffer written = {0};
    label_selector_add_text(&written, selector);
    json_t *again = parse(&labels, buffer_text(&written));
    REQUIRE(again != NULL && json_array_size(again) == json_array_size(requirements));
    REQUIRE(selector_admits_labels(again, object) == label_selector_admits(selector, object));
    const char *tier = selector_exact_value(requirements, "tier");
    REQUIRE(tier == NULL || !selector_admits_labels(requirements, object) ||
            text_is(value_text(object, "tier"), tier));
    json_decref(again);
    json_decref(selector);
    buffer_free(&written);
}

static void run(const struct buffer *input)
{
    size_t length = strcspn(input->data, "\n");
    /* Selectors come from a query, which has been checked to be UTF-8. */
    json_t *text = json_stringn(input->data, length);
    json_t *object = json_loads(input->data + length, 0, NULL);
    if (text != NULL) {
        check_joined(&labels, json_string_value(text), object);
        check_joined(&fields, json_string_value(text), object);
        check_written(json_string_value(text), object);
    }
    json_decref(object);
    json_decref(text);
}

const struct target fuzz_selector = {"selector", run};
