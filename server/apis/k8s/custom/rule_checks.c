/* The CEL rules in a CRD's schema: their fields, their expressions, and their worst cost. */
#include <ctype.h>
#include <math.h>

#include "apis/k8s/custom/crd_checks.h"
#include "apis/k8s/custom/rules.h"
#include "apis/k8s/schema/go.h"
#include "base/read.h"
#include "base/text.h"
#include "base/value.h"

#define MAX_ESTIMATE 1e7
#define MAX_TOTAL_ESTIMATE 1e8
#define REQUEST_BYTES (3.0 * 1024 * 1024)

enum { MAX_BLAMED = 4 };

struct rule_survey {
    json_t *causes;
    bool compiles;
    double total;
    struct {
        char *path;
        double cost;
    } costliest[MAX_BLAMED + 1]; /* in falling order; the last is scratch */
};

/* A schema, and what its parents say about its values. */
struct rule_site {
    const struct jsonschema *schema;
    const struct json_place *place;
    double count;                      /* in one object at most; negative if there is no limit */
    const struct json_place *unpaired; /* the outermost list whose items have no keys */
};

static bool has_line_break(const char *text)
{
    return text != NULL && strpbrk(text, "\r\n") != NULL;
}

static void check_fields(json_t *causes, const struct json_place *place,
                         const struct jsonschema *schema, json_t *rule)
{
    json_t *given_message = value_member(rule, "message"), *path = value_member(rule, "fieldPath");
    char *test = rule_text_trimmed(value_text(rule, "rule"));
    char *message = rule_text_trimmed(json_string_value(given_message));
    const struct json_place *message_place = PLACE_MEMBER(place, "message");
    if (*test == '\0')
        report_required(causes, PLACE_MEMBER(place, "rule"), "rule is not specified");
    else if (given_message != NULL && *message == '\0')
        report_invalid(causes, message_place, given_message, "must be non-empty if specified");
    else if (has_line_break(message))
        report_invalid(causes, message_place, given_message, "must not contain line breaks");
    else if (has_line_break(test) && *message == '\0')
        report_required(causes, message_place,
                        "message must be specified if rule contains line breaks");
    char *expression = rule_text_trimmed(value_text(rule, "messageExpression"));
    if (value_member(rule, "messageExpression") != NULL && *expression == '\0')
        report_required(causes, PLACE_MEMBER(place, "messageExpression"),
                        "messageExpression must be non-empty if specified");
    free(expression);
    report_unless_among(causes, PLACE_MEMBER(place, "reason"), value_member(rule, "reason"),
                        WORDS("FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid",
                              "FieldValueRequired"));
    struct buffer followed = {0};
    if (path != NULL && custom_follow_path(&schema, json_string_value(path), true, &followed))
        report_invalid(causes, PLACE_MEMBER(place, "fieldPath"), path, "must be a valid path");
    buffer_free(&followed);
    free(message);
    free(test);
}

static void report_cost(json_t *causes, const struct json_place *place, const char *what,
                        double factor)
{
    char *times =
        factor > 100 ? xstrdup("more than 100") : xasprintf("%.*f", factor < 1.5 ? 6 : 1, factor);
    report_forbidden(causes, place,
                     "%s exceeds budget by factor of %sx (try simplifying the rule, or adding "
                     "maxItems, maxProperties, and maxLength where arrays, maps, and strings are "
                     "declared)",
                     what, times);
    free(times);
}

static void count_cost(struct rule_survey *survey, const struct json_place *place, const char *what,
                       double cost)
{
    if (cost > MAX_ESTIMATE)
        report_cost(survey->causes, place, what, cost / MAX_ESTIMATE);
    survey->total += cost;
    if (cost < MAX_TOTAL_ESTIMATE / 100)
        return;
    size_t rank = MAX_BLAMED;
    for (; rank > 0 && survey->costliest[rank - 1].cost < cost; rank--)
        survey->costliest[rank] = survey->costliest[rank - 1];
    survey->costliest[rank].path = json_place_text(place);
    survey->costliest[rank].cost = cost;
    free(survey->costliest[MAX_BLAMED].path);
}

/* The cause shows the whole rule, as Go prints its struct. */
static void report_invalid_rule(json_t *causes, const struct json_place *place, json_t *rule,
                                const char *problem)
{
    static const char *const keys[] = {"rule",   "message",   "messageExpression",
                                       "reason", "fieldPath", "optionalOldSelf"};
    struct buffer message = {0};
    for (size_t i = 0; i < COUNT(keys); i++) {
        json_t *value = value_member(rule, keys[i]);
        buffer_printf(&message, "%s\"%c%s\":", i == 0 ? "Invalid value: {" : ",", toupper(*keys[i]),
                      keys[i] + 1);
        if (value != NULL)
            go_marshal(&message, value);
        else
            buffer_add(&message, text_is_among(keys[i], WORDS("reason", "optionalOldSelf"))
                                     ? "null"
                                     : "\"\"");
    }
    buffer_printf(&message, "}: %s", problem);
    char *field = json_place_text(place);
    cause_add(causes, "FieldValueInvalid", message.data, "%s", field);
    free(field);
    buffer_free(&message);
}

static void check_expressions(struct rule_survey *survey, const struct rule_site *site,
                              const struct json_place *place, const struct custom_rule *rule)
{
    const struct custom_node *node = custom_node(site->schema);
    const struct json_place *test_place = PLACE_MEMBER(place, "rule");
    const struct json_place *message_place = PLACE_MEMBER(place, "messageExpression");
    double count = site->count >= 0 ? site->count : floor(REQUEST_BYTES / (node->least_bytes + 1));
    if (rule->test == NULL)
        report_invalid_rule(survey->causes, test_place, rule->source, rule->test_error);
    else
        count_cost(survey, test_place, "estimated rule cost",
                   count * cel_estimate(rule->test, &node->type));
    if (rule->message_error != NULL)
        report_invalid_rule(survey->causes, message_place, rule->source, rule->message_error);
    else if (rule->message != NULL)
        count_cost(survey, message_place, "estimated messageExpression cost",
                   cel_estimate(rule->message, &node->type));

    json_t *optional = value_member(rule->source, "optionalOldSelf");
    if (rule->test == NULL || !cel_uses(rule->test, RULE_OLD_SELF)) {
        if (optional != NULL)
            report_invalid(survey->causes, PLACE_MEMBER(place, "optionalOldSelf"), optional,
                           "may not be set if oldSelf is not used in rule");
    } else if (site->unpaired != NULL) {
        char *list = json_place_text(site->unpaired);
        report_invalid(
            survey->causes, test_place, value_member(rule->source, "rule"),
            "oldSelf cannot be used on the uncorrelatable portion of the schema within %s", list);
        free(list);
    }
}

static void check_own_rules(struct rule_survey *survey, const struct rule_site *site)
{
    const struct custom_node *node = custom_node(site->schema);
    const struct json_place *place = PLACE_MEMBER(site->place, X_RULES);
    size_t before = json_array_size(survey->causes);
    ITEM_EACH (rule, value_member(site->schema->source, X_RULES))
        check_fields(survey->causes, PLACE_ITEM(place, rule_index), site->schema, rule);
    if (!survey->compiles || json_array_size(survey->causes) > before)
        return;
    if (node->type.kind == CEL_ERROR) {
        char *field = json_place_text(place);
        cause_add(
            survey->causes, "InternalError",
            "Internal error: internal error: failed to construct type information for " X_RULES
            " rules: unable to convert structural schema to CEL declarations",
            "%s", field);
        free(field);
        return;
    }
    for (size_t i = 0; i < node->rule_count; i++)
        check_expressions(survey, site, PLACE_ITEM(place, i), &custom_rules_of(site->schema)[i]);
}

static void survey_rules(struct rule_survey *survey, const struct rule_site *site)
{
    const struct jsonschema *schema = site->schema;
    struct rule_site inner = *site;
    if (schema->items != NULL || schema->additional != NULL) {
        json_t *limit = schema->rules[schema->items ? KEYWORD_MAX_ITEMS : KEYWORD_MAX_PROPERTIES];
        inner.count = limit == NULL || site->count < 0
                          ? -1
                          : fmin(site->count * fmax(json_number_value(limit), 0), 0x1p64);
    }
    if (site->unpaired == NULL && schema->items != NULL && schema->item_keys == NULL)
        inner.unpaired = site->place;
    for (struct subschema_cursor at = {schema, site->place}; subschema_next(&at);) {
        inner.schema = at.schema;
        inner.place = &at.place;
        if (!at.is_combined && custom_node(at.schema)->has_rules)
            survey_rules(survey, &inner);
    }
    if (custom_node(schema)->rule_count > 0)
        check_own_rules(survey, site);
}

void crd_check_rules(json_t *causes, const struct json_place *place,
                     const struct jsonschema *schema, bool is_sound)
{
    struct rule_survey survey = {causes, is_sound};
    survey_rules(&survey, &(struct rule_site){schema, place, 1});
    for (size_t i = 0; i < MAX_BLAMED; i++) {
        if (survey.total > MAX_TOTAL_ESTIMATE && survey.costliest[i].path != NULL)
            report_forbidden(causes, PLACE_MEMBER(NULL, survey.costliest[i].path),
                             "contributed to estimated rule cost total exceeding cost limit for "
                             "entire OpenAPIv3 schema");
        free(survey.costliest[i].path);
    }
    if (survey.total > MAX_TOTAL_ESTIMATE)
        report_cost(causes, place, X_RULES " estimated rule cost total for entire OpenAPIv3 schema",
                    survey.total / MAX_TOTAL_ESTIMATE);
}
