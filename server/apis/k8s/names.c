#include "apis/k8s/names.h"

#include <ctype.h>

#include "apis/k8s/status.h"
#include "base/text.h"
#include "base/value.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define WORD LOWER DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_."

#define LABEL_PATTERN "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
#define WORD_PATTERN "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]"
#define ENDS "and must start and end with an alphanumeric character"
#define QUALIFIED_RULE                                                                             \
    "must consist of alphanumeric characters, '-', '_' or '.', " ENDS " (e.g. 'MyName',  or "      \
    "'my.name',  or '123-abc', regex used for validation is '" WORD_PATTERN "')"

static void add(json_t **problems, const char *lead, const char *text)
{
    if (*problems == NULL)
        *problems = json_array();
    json_array_append_new(*problems, json_sprintf("%s%s", lead, text));
}

/* Whether the first `length` bytes are all of `allowed`, and start and end alphanumerically. */
static bool is_word(const char *text, size_t length, const char *allowed)
{
    return length > 0 && strspn(text, allowed) >= length && isalnum((unsigned char)text[0]) &&
           isalnum((unsigned char)text[length - 1]);
}

static bool is_dotted_labels(const char *text)
{
    for (;; text++) {
        size_t length = strcspn(text, ".");
        if (!is_word(text, length, LOWER DIGITS "-"))
            return false;
        text += length;
        if (*text == '\0')
            return true;
    }
}

static void check_length(json_t **problems, const char *lead, const char *name, bool is_short)
{
    if (strlen(name) > (is_short ? 63 : 253))
        add(problems, lead,
            is_short ? "must be no more than 63 characters"
                     : "must be no more than 253 characters");
}

static void check_subdomain(json_t **problems, const char *lead, const char *name)
{
    check_length(problems, lead, name, false);
    if (!is_dotted_labels(name))
        add(problems, lead,
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, "
            "'-' or '.', " ENDS " (e.g. 'example.com', regex used for validation is '" LABEL_PATTERN
            "(\\." LABEL_PATTERN ")*')");
}

static void check_label(json_t **problems, const char *name)
{
    check_length(problems, "", name, true);
    if (!is_dotted_labels(name))
        add(problems, "",
            "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or "
            "'-', " ENDS
            " (e.g. 'my-name',  or '123-abc', regex used for validation is '" LABEL_PATTERN "')");
    else if (strchr(name, '.') != NULL)
        add(problems, "", "must not contain dots");
}

static void check_1035_label(json_t **problems, const char *name)
{
    check_length(problems, "", name, true);
    if (!is_word(name, strlen(name), LOWER DIGITS "-") || isdigit((unsigned char)*name))
        add(problems, "",
            "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start "
            "with an alphabetic character, and end with an alphanumeric character (e.g. "
            "'my-name',  or 'abc-123', regex used for validation is "
            "'[a-z]([-a-z0-9]*[a-z0-9])?')");
}

static void check_path_segment(json_t **problems, const char *name)
{
    if (text_is(name, ".") || text_is(name, ".."))
        add(problems, "may not be ", name[1] == '.' ? "'..'" : "'.'");
    if (strchr(name, '/') != NULL)
        add(problems, "", "may not contain '/'");
    if (strchr(name, '%') != NULL)
        add(problems, "", "may not contain '%'");
}

static void check_qualified(json_t **problems, const char *name)
{
    const char *slash = strchr(name, '/');
    if (slash != strrchr(name, '/')) {
        add(problems, "a qualified name ",
            QUALIFIED_RULE " with an optional DNS subdomain prefix and '/' (e.g. "
                           "'example.com/MyName')");
        return;
    }
    if (slash == name) {
        add(problems, "prefix part ", "must be non-empty");
    } else if (slash != NULL) {
        char *prefix = xstrndup(name, (size_t)(slash - name));
        check_subdomain(problems, "prefix part ", prefix);
        free(prefix);
    }
    name = slash != NULL ? slash + 1 : name;
    if (*name == '\0')
        add(problems, "name part ", "must be non-empty");
    check_length(problems, "name part ", name, true);
    if (!is_word(name, strlen(name), WORD))
        add(problems, "name part ", QUALIFIED_RULE);
}

static void check_label_value(json_t **problems, const char *value)
{
    check_length(problems, "", value, true);
    if (*value != '\0' && !is_word(value, strlen(value), WORD))
        add(problems, "",
            "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' "
            "or '.', " ENDS " (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for "
            "validation is '(" WORD_PATTERN ")?')");
}

static void check_data_key(json_t **problems, const char *key)
{
    check_length(problems, "", key, false);
    if (*key == '\0' || key[strspn(key, WORD)] != '\0')
        add(problems, "",
            "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. "
            "'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is "
            "'[-._a-zA-Z0-9]+')");
    if (text_is(key, ".") || text_is(key, ".."))
        add(problems, "must not be ", key[1] == '.' ? "'..'" : "'.'");
    else if (text_after(key, "..") != NULL)
        add(problems, "", "must not start with '..'");
}

json_t *name_problems(enum name_rule rule, const char *name)
{
    static void (*const checks[])(json_t **, const char *) = {
        [NAME_DNS_LABEL] = check_label,           [NAME_DNS_1035_LABEL] = check_1035_label,
        [NAME_PATH_SEGMENT] = check_path_segment, [NAME_QUALIFIED] = check_qualified,
        [NAME_LABEL_VALUE] = check_label_value,   [NAME_DATA_KEY] = check_data_key,
    };
    json_t *problems = NULL;
    if (rule == NAME_DNS_SUBDOMAIN)
        check_subdomain(&problems, "", name);
    else
        checks[rule](&problems, name);
    return problems;
}

bool name_is_valid(enum name_rule rule, const char *name)
{
    json_t *problems = name_problems(rule, name);
    json_decref(problems);
    return problems == NULL;
}

void name_validate_as(json_t *causes, enum name_rule rule, const char *name, const char *shown,
                      const char *field)
{
    if (json_array_size(causes) >= MAX_CAUSES)
        return;
    json_t *problems = name_problems(rule, name), *problem;
    size_t index;
    json_array_foreach (problems, index, problem)
        cause_invalid_text(causes, shown, json_string_value(problem), "%s", field);
    json_decref(problems);
}

void name_validate(json_t *causes, enum name_rule rule, const char *name, const char *field)
{
    name_validate_as(causes, rule, name, name, field);
}

void labels_check(json_t *causes, json_t *labels, const char *field)
{
    const char *key;
    json_t *value;
    json_object_foreach (labels, key, value) {
        name_validate(causes, NAME_QUALIFIED, key, field);
        name_validate(causes, NAME_LABEL_VALUE, value_text_or(labels, key, ""), field);
    }
}

void label_requirement_check(json_t *causes, json_t *requirement, const char *field)
{
    const char *operation = value_text_or(requirement, "operator", "");
    json_t *values = json_object_get(requirement, "values"), *value;
    if (text_is(operation, "In") || text_is(operation, "NotIn")) {
        if (json_array_size(values) == 0)
            cause_required(causes, "must be specified when `operator` is 'In' or 'NotIn'",
                           "%s.values", field);
    } else if (!text_is(operation, "Exists") && !text_is(operation, "DoesNotExist")) {
        cause_invalid_text(causes, operation, "not a valid selector operator", "%s.operator",
                           field);
    } else if (json_array_size(values) > 0) {
        cause_forbidden(causes,
                        "may not be specified when `operator` is 'Exists' or 'DoesNotExist'",
                        "%s.values", field);
    }
    char *path = xasprintf("%s.key", field);
    name_validate(causes, NAME_QUALIFIED, value_text_or(requirement, "key", ""), path);
    free(path);
    size_t index;
    json_array_foreach (values, index, value) {
        path = xasprintf("%s.values[%zu]", field, index);
        name_validate(causes, NAME_LABEL_VALUE,
                      json_is_string(value) ? json_string_value(value) : "", path);
        free(path);
    }
}

void label_selector_check(json_t *causes, json_t *selector, const char *field)
{
    char *path = xasprintf("%s.matchLabels", field);
    labels_check(causes, json_object_get(selector, "matchLabels"), path);
    free(path);
    size_t index;
    json_t *requirement;
    json_array_foreach (json_object_get(selector, "matchExpressions"), index, requirement) {
        path = xasprintf("%s.matchExpressions[%zu]", field, index);
        label_requirement_check(causes, requirement, path);
        free(path);
    }
}

char *name_generate(const char *prefix, uint64_t bits)
{
    static const char letters[] = "bcdfghjklmnpqrstvwxz2456789";
    enum { SUFFIX_LENGTH = 5 };
    int length = (int)text_length_within(prefix, MAX_NAME_PREFIX_LENGTH);
    char *name = xasprintf("%.*s%*s", length, prefix, SUFFIX_LENGTH, "");
    for (int i = 0; i < SUFFIX_LENGTH; i++, bits /= sizeof(letters) - 1)
        name[length + i] = letters[bits % (sizeof(letters) - 1)];
    return name;
}
