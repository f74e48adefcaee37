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

static bool path_fits(const char *pattern, const struct access *access)
{
    size_t length = strlen(pattern);
    if (length == 0 || pattern[length - 1] != '*')
        return text_is(pattern, access->path);
    while (length > 0 && pattern[length - 1] == '*')
        length--;
    return strncmp(pattern, access->path, length) == 0;
}

static bool resource_fits(const char *pattern, const struct access *access)
{
    if (text_is(pattern, "*"))
        return true;
    if (access->subresource[0] == '\0')
        return text_is(pattern, access->resource);
    return text_is(text_after(text_after(pattern, access->resource), "/"), access->subresource) ||
           text_is(text_after(pattern, "*/"), access->subresource);
}

static bool any_fits(const json_t *patterns, bool (*fits)(const char *, const struct access *),
                     const struct access *access)
{
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (fits(json_string_value(json_array_get(patterns, i)), access))
            return true;
    return false;
}

static bool rule_allows(const json_t *rule, const struct access *access)
{
    if (!lists(rule, "verbs", access->verb))
        return false;
    if (access->path != NULL)
        return any_fits(json_object_get(rule, "nonResourceURLs"), path_fits, access);
    if (!lists(rule, "apiGroups", access->group) ||
        !any_fits(json_object_get(rule, "resources"), resource_fits, access))
        return false;
    const json_t *names = json_object_get(rule, "resourceNames");
    return json_array_size(names) == 0 ||
           (access->name != NULL && value_has_text(names, access->name));
}

bool rules_allow(const json_t *rules, const struct access *access)
{
    for (size_t i = 0; i < json_array_size(rules); i++)
        if (rule_allows(json_array_get(rules, i), access))
            return true;
    return false;
}
