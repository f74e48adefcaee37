#include "apis/k8s/rbac/rules.h"

#include "base/text.h"
#include "base/value.h"

static bool lists(const json_t *rule, const char *key, const char *wanted)
{
    const json_t *listed = json_object_get(rule, key);
    for (size_t i = 0, count = json_array_size(listed); i < count; i++) {
        const char *text = json_string_value(json_array_get(listed, i));
        if (text_is(text, wanted) || text_is(text, "*"))
            return true;
    }
    return false;
}

static bool path_fits(const char *pattern, const struct question *question)
{
    size_t length = strlen(pattern);
    if (length == 0 || pattern[length - 1] != '*')
        return text_is(pattern, question->path);
    while (length > 0 && pattern[length - 1] == '*')
        length--;
    return strncmp(pattern, question->path, length) == 0;
}

static bool resource_fits(const char *pattern, const struct question *question)
{
    if (text_is(pattern, "*"))
        return true;
    if (question->subresource[0] == '\0')
        return text_is(pattern, question->resource);
    return text_is(text_after(text_after(pattern, question->resource), "/"),
                   question->subresource) ||
           text_is(text_after(pattern, "*/"), question->subresource);
}

static bool any_fits(const json_t *patterns, bool (*fits)(const char *, const struct question *),
                     const struct question *question)
{
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (fits(json_string_value(json_array_get(patterns, i)), question))
            return true;
    return false;
}

static bool rule_allows(const json_t *rule, const struct question *question)
{
    if (!lists(rule, "verbs", question->verb))
        return false;
    if (question->path != NULL)
        return any_fits(json_object_get(rule, "nonResourceURLs"), path_fits, question);
    if (!lists(rule, "apiGroups", question->group) ||
        !any_fits(json_object_get(rule, "resources"), resource_fits, question))
        return false;
    const json_t *names = json_object_get(rule, "resourceNames");
    return json_array_size(names) == 0 ||
           (question->name != NULL && value_has_text(names, question->name));
}

bool rules_allow(const json_t *rules, const struct question *question)
{
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (rule_allows(json_array_get(rules, i), question))
            return true;
    return false;
}
