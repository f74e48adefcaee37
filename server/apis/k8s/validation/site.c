#include "apis/k8s/validation/site.h"

#include "apis/k8s/object.h"
#include "apis/k8s/schema/go.h"

json_t *site_value(const struct site *at, const char *path)
{
    json_t *value = *path != '\0' ? value_at(at->value, path) : at->value;
    return json_is_null(value) ? NULL : value;
}

bool site_has(const struct site *at, const char *path)
{
    return site_value(at, path) != NULL;
}

const char *site_text(const struct site *at, const char *path)
{
    const char *text = json_string_value(site_value(at, path));
    return text != NULL ? text : "";
}

bool site_is(const struct site *at, const char *path, const char *text)
{
    return text_is(site_text(at, path), text);
}

json_int_t site_integer(const struct site *at, const char *path)
{
    return json_integer_value(site_value(at, path));
}

bool site_is_true(const struct site *at, const char *path)
{
    const json_t *value = site_value(at, path);
    return json_is_true(value);
}

static void add_path(struct buffer *out, const struct site *at)
{
    if (at->parent == NULL)
        return;
    add_path(out, at->parent);
    if (at->name == NULL)
        buffer_printf(out, "[%zu]", at->index);
    else if (at->is_entry)
        buffer_printf(out, "[%s]", at->name);
    else if (*at->name != '\0')
        buffer_printf(out, "%s%s", out->length > 0 ? "." : "", at->name);
}

char *site_path(const struct site *at, const char *path)
{
    struct buffer out = {0};
    add_path(&out, SITE_AS(at, path, NULL));
    return buffer_take(&out);
}

/* A NULL `value` is not shown. */
static void add_cause(const struct site *at, const char *path, const char *reason, const char *lead,
                      const json_t *value, const char *detail)
{
    if (json_array_size(at->causes) >= MAX_CAUSES)
        return;
    struct buffer message = {0};
    buffer_printf(&message, "%s%s", lead, value != NULL ? ": " : "");
    if (json_is_string(value))
        quote_text(&message, json_string_value(value));
    else if (value != NULL)
        buffer_add_json(&message, value);
    if (detail != NULL)
        buffer_printf(&message, ": %s", detail);
    char *field = site_path(at, path);
    cause_add(at->causes, reason, message.data, "%s", field);
    free(field);
    buffer_free(&message);
}

/* Ends a function that has `at`, `path`, and `detail` as its last named parameter. */
#define ADD_CAUSE(reason, lead, value)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, detail);                                                                   \
    char *text = detail != NULL ? xvasprintf(detail, arguments) : NULL;                            \
    va_end(arguments);                                                                             \
    add_cause(at, path, reason, lead, value, text);                                                \
    free(text)

void site_invalid(const struct site *at, const char *path, const char *detail, ...)
{
    ADD_CAUSE("FieldValueInvalid", "Invalid value",
              site_has(at, path) ? site_value(at, path) : json_null());
}

void site_required(const struct site *at, const char *path, const char *detail, ...)
{
    ADD_CAUSE("FieldValueRequired", "Required value", NULL);
}

void site_forbidden(const struct site *at, const char *path, const char *detail, ...)
{
    ADD_CAUSE("FieldValueForbidden", "Forbidden", NULL);
}

void site_not_found(const struct site *at, const char *path)
{
    add_cause(at, path, "FieldValueNotFound", "Not found", site_value(at, path), NULL);
}

void site_duplicate(const struct site *at, const char *path)
{
    add_cause(at, path, "FieldValueDuplicate", "Duplicate value", site_value(at, path), NULL);
}

void site_unsupported(const struct site *at, const char *path, const char *const *values)
{
    char *field = site_path(at, path);
    cause_unsupported(at->causes, site_text(at, path), values, "%s", field);
    free(field);
}

bool site_next_entry(struct site *entry)
{
    json_t *map = entry->parent->value;
    void *next = entry->name == NULL
                     ? json_object_iter(map)
                     : json_object_iter_next(map, json_object_key_to_iter(entry->name));
    entry->name = json_object_iter_key(next);
    entry->value = json_object_iter_value(next);
    return next != NULL;
}

size_t site_size(const struct site *at, const char *path)
{
    const json_t *value = site_value(at, path);
    return json_string_length(value) + json_array_size(value) + json_object_size(value);
}

size_t site_count_set(const struct site *at, const char *const *paths)
{
    size_t count = 0;
    for (; *paths != NULL; paths++)
        count += site_has(at, *paths);
    return count;
}

const struct site *site_above(const struct site *at, const char *name)
{
    while (at->parent != NULL && !text_is(at->name, name))
        at = at->parent;
    return at;
}

json_t *site_old_value(const struct site *at, const char *path)
{
    json_t *old = at->parent == NULL ? at->write->old
                  : at->name != NULL ? site_old_value(at->parent, at->name)
                                     : json_array_get(site_old_value(at->parent, ""), at->index);
    return site_value(&(struct site){.value = old}, path);
}

bool site_is_changed(const struct site *at, const char *path)
{
    return at->write->old != NULL && !values_match(site_value(at, path), site_old_value(at, path));
}

bool site_is_repeated(json_t *seen, const json_t *value)
{
    if (json_is_string(value))
        return value_count(seen, json_string_value(value), 1) > 1;
    struct buffer key = {0};
    go_marshal(&key, value);
    bool is_repeated = value_count(seen, buffer_text(&key), 1) > 1;
    buffer_free(&key);
    return is_repeated;
}

static bool is_empty(const struct site *at)
{
    return !json_is_object(at->value) && !json_is_boolean(at->value) && site_size(at, "") == 0 &&
           site_integer(at, "") == 0;
}

void site_too_long(const struct site *at, size_t max_bytes)
{
    char *field = site_path(at, "");
    cause_too_long(at->causes, max_bytes, "%s", field);
    free(field);
}

static void refuse_size(const struct site *at, size_t max_size)
{
    json_t *count = json_integer((json_int_t)site_size(at, ""));
    char *detail = xasprintf("must have at most %zu items", max_size);
    if (json_is_string(at->value))
        site_too_long(at, max_size);
    else
        add_cause(at, "", "FieldValueTooMany", "Too many", count, detail);
    free(detail);
    json_decref(count);
}

static void check_unique(const struct site *list, const char *path)
{
    json_t *seen = json_object();
    SITE_EACH (item, list, "")
        if (!is_empty(SITE_AT(item, path)) && site_is_repeated(seen, site_value(item, path)))
            site_duplicate(item, path);
    json_decref(seen);
}

static void check_value(const struct site *at, const struct field_rule *rule)
{
    json_int_t number = site_integer(at, "");
    if ((rule->flags & RULE_REQUIRED) && is_empty(at)) {
        site_required(at, "", rule->detail != NULL ? "%s" : NULL, rule->detail);
        return;
    }
    if (at->value == NULL && !(rule->flags & RULE_IF_UNSET))
        return;
    if (rule->flags & RULE_FORBIDDEN)
        site_forbidden(at, "", "%s", rule->detail);
    if (rule->values != NULL && !text_is_among(site_text(at, ""), rule->values))
        site_unsupported(at, "", rule->values);
    if ((rule->least != 0 || rule->most != 0) && (number < rule->least || number > rule->most))
        site_invalid(at, "", "must be between %lld and %lld, inclusive", (long long)rule->least,
                     (long long)rule->most);
    if (rule->max_size > 0 && site_size(at, "") > rule->max_size)
        refuse_size(at, rule->max_size);
    if (rule->members != NULL)
        site_check(at, rule->members);
    if (rule->check != NULL)
        rule->check(at);
    if (rule->unique != NULL && site_size(at, "") > 1)
        check_unique(at, rule->unique);
}

static void check_rule(const struct site *at, const struct field_rule *rule)
{
    size_t length = strlen(rule->path);
    if (length >= 2 && rule->path[length - 1] == ']') {
        char list[80];
        *(char *)mempcpy(list, rule->path, length - 2) = '\0';
        SITE_EACH (item, at, list)
            check_value(item, rule);
        return;
    }
    const char *name = rule->shown_as != NULL ? rule->shown_as : rule->path;
    const struct site *field = length > 0 ? SITE_AS(at, name, site_value(at, rule->path)) : at;
    if (field->value != NULL || rule->flags != 0)
        check_value(field, rule);
    if ((rule->flags & RULE_IMMUTABLE) && site_is_changed(at, rule->path))
        site_invalid(field, "", "field is immutable");
}

void site_check(const struct site *at, const struct field_rule *rules)
{
    for (; rules->path != NULL && json_array_size(at->causes) < MAX_CAUSES; rules++)
        check_rule(at, rules);
}

void site_check_union(const struct site *at, const struct field_rule *rules, const char *noun)
{
    size_t count = 0;
    for (; rules->path != NULL; rules++) {
        if (!site_has(at, rules->path))
            continue;
        if (count++ == 0)
            check_rule(at, rules);
        else
            site_forbidden(at, rules->rival_name != NULL ? rules->rival_name : rules->path,
                           "may not specify more than 1 %s", noun);
    }
    if (count == 0)
        site_required(at, "", "must specify a %s", noun);
}

void site_validate(const struct write *write, const struct field_rule *rules, json_t *causes)
{
    site_check(&(struct site){.value = write->object, .write = write, .causes = causes}, rules);
}
