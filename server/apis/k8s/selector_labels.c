/* The syntax of label selectors, as in "tier in (web,db),!legacy,size>3". */
#include "apis/k8s/selector.h"

#include "apis/k8s/names.h"
#include "apis/k8s/status.h"
#include "base/text.h"

#define SYMBOLS "=!(),><"
#define SPACES " \t\r\n"

struct label_parser {
    const char *rest;
    struct buffer token; /* the next one; empty at the end */
};

static void advance(struct label_parser *parser)
{
    const char *start = parser->rest + strspn(parser->rest, SPACES);
    size_t length = strcspn(start, SYMBOLS SPACES);
    if (length == 0 && *start != '\0')
        length = text_after(start, "==") != NULL || text_after(start, "!=") != NULL ? 2 : 1;
    buffer_truncate(&parser->token, 0);
    buffer_append(&parser->token, start, length);
    parser->rest = start + length;
}

static bool at(const struct label_parser *parser, const char *token)
{
    return text_is(parser->token.data, token);
}

static bool at_word(const struct label_parser *parser)
{
    return strchr(SYMBOLS, *parser->token.data) == NULL;
}

static bool at_term_end(const struct label_parser *parser)
{
    return at(parser, "") || at(parser, ",");
}

static bool take(struct label_parser *parser, const char *token)
{
    bool there = at(parser, token);
    if (there)
        advance(parser);
    return there;
}

/* A new string: the next token if it is a word, and else empty. */
static json_t *take_word(struct label_parser *parser)
{
    if (!at_word(parser))
        return json_string("");
    json_t *word = json_string(parser->token.data);
    advance(parser);
    return word;
}

static char *expected(const struct label_parser *parser, const char *what)
{
    return xasprintf("found '%s', expected: %s", parser->token.data, what);
}

static char *check_word(enum name_rule rule, const char *word, const char *field)
{
    json_t *problems = name_problems(rule, word), *problem;
    if (problems == NULL)
        return NULL;
    struct buffer message = {0};
    buffer_printf(&message, "%s: Invalid value: ", field);
    quote_text(&message, word);
    size_t index;
    json_array_foreach (problems, index, problem)
        buffer_printf(&message, "%s %s", index == 0 ? ":" : ";", json_string_value(problem));
    json_decref(problems);
    return buffer_take(&message);
}

static char *parse_set(struct label_parser *parser, json_t *values)
{
    if (!take(parser, "("))
        return xasprintf("found '%s' expected: '('", parser->token.data);
    if (!at_word(parser) && !at(parser, ",") && !at(parser, ")"))
        return expected(parser, "',', ')' or identifier");
    do
        json_array_append_new(values, take_word(parser));
    while (take(parser, ","));
    return take(parser, ")") ? NULL : expected(parser, "',' or ')'");
}

static char *check_values(const char *key, const char *operation, json_t *values)
{
    char *problem = NULL;
    for (size_t i = 0; i < json_array_size(values) && problem == NULL; i++) {
        const char *value = json_string_value(json_array_get(values, i));
        int64_t number;
        if (operation[1] == 't' && !text_to_integer(value, &number))
            return xasprintf("values[0]: Invalid value: \"%s\": for 'Gt', 'Lt' operators, the "
                             "value must be an integer",
                             value);
        char *field = xasprintf("values[%zu][%s]", i, key);
        problem = check_word(NAME_LABEL_VALUE, value, field);
        free(field);
    }
    return problem;
}

static char *parse_comparison(struct label_parser *parser, const char *key, json_t *requirement)
{
    static const struct {
        const char *token, *name;
        bool takes_set;
    } operations[] = {{"in", "In", true}, {"notin", "NotIn", true}, {"=", "In"},
                      {"==", "In"},       {"!=", "NotIn"},          {">", "Gt"},
                      {"<", "Lt"}};
    size_t i = 0;
    while (i < COUNT(operations) && !take(parser, operations[i].token))
        i++;
    if (i == COUNT(operations))
        return expected(parser, "in, notin, =, ==, !=, gt, lt");
    json_t *values = json_array();
    char *problem = NULL;
    if (operations[i].takes_set)
        problem = parse_set(parser, values);
    else if (at_word(parser) || at_term_end(parser))
        json_array_append_new(values, take_word(parser));
    else
        problem = expected(parser, "identifier");
    if (problem == NULL)
        problem = check_values(key, operations[i].name, values);
    json_object_set_new(requirement, "operator", json_string(operations[i].name));
    json_object_set_new(requirement, "values", values);
    return problem;
}

static char *parse_requirement(struct label_parser *parser, json_t *requirements)
{
    bool negated = take(parser, "!");
    if (!at_word(parser))
        return expected(parser, "identifier");
    json_t *key = take_word(parser);
    json_t *requirement =
        json_pack("{sO ss}", "key", key, "operator", negated ? "DoesNotExist" : "Exists");
    char *problem = check_word(NAME_QUALIFIED, json_string_value(key), "<nil>");
    if (problem == NULL && !negated && !at_term_end(parser))
        problem = parse_comparison(parser, json_string_value(key), requirement);
    json_array_append_new(requirements, requirement);
    json_decref(key);
    return problem;
}

static char *parse_selector(struct label_parser *parser, json_t *requirements)
{
    if (at(parser, ""))
        return NULL;
    const char *wanted = "!, identifier, or 'end of string'";
    do {
        if (!at_word(parser) && !at(parser, "!"))
            return expected(parser, wanted);
        char *cause = parse_requirement(parser, requirements);
        if (cause != NULL) {
            char *problem = xasprintf("unable to parse requirement: %s", cause);
            free(cause);
            return problem;
        }
        wanted = "identifier after ','";
    } while (take(parser, ","));
    return at(parser, "") ? NULL : expected(parser, "',' or 'end of string'");
}

char *selector_parse_labels(const char *text, json_t *requirements)
{
    struct label_parser parser = {text};
    advance(&parser);
    char *problem = parse_selector(&parser, requirements);
    buffer_free(&parser.token);
    return problem;
}
