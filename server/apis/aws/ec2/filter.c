#include "apis/aws/ec2/filter.h"

#include <fnmatch.h>

#include "apis/aws/ec2/lookup.h"

enum { FEW_CANDIDATES = 100 };

static const struct ec2_filter tag_filters[] = {
    {"tag-key", "TagSet.Key"},
    {"tag-value", "TagSet.Value"},
    {0},
};

static bool has_wildcards(const char *pattern)
{
    return strpbrk(pattern, "*?\\") != NULL;
}

/* EC2's patterns are the shell's without its brackets. */
static bool pattern_fits(const char *pattern, const char *text)
{
    if (!has_wildcards(pattern))
        return text_is(pattern, text);
    struct buffer glob = {0};
    for (const char *at = pattern; *at != '\0'; at++) {
        if (*at == '[' || *at == '\\')
            buffer_add(&glob, "\\");
        at += *at == '\\' && at[1] != '\0';
        buffer_append(&glob, at, 1);
    }
    bool fits = fnmatch(glob.data, text, 0) == 0;
    buffer_free(&glob);
    return fits;
}

static bool any_pattern_fits(void *patterns, const char *text)
{
    for (size_t i = 0; i < json_array_size(patterns); i++)
        if (pattern_fits(json_string_value(json_array_get(patterns, i)), text))
            return true;
    return false;
}

static const struct ec2_filter *find_filter(const struct ec2_filter *known, const char *name)
{
    for (const struct ec2_filter *filter = known; filter->name != NULL; filter++)
        if (!filter->internal && text_is(filter->name, name))
            return filter;
    return known != tag_filters ? find_filter(tag_filters, name) : NULL;
}

bool ec2_filters_check(struct call *call, const struct ec2_filter *known)
{
    size_t index, values = 0;
    json_t *given;
    json_array_foreach (json_object_get(call->params, "Filter"), index, given) {
        const char *name = value_text(given, "Name");
        if (text_after(name, "tag:") == NULL && find_filter(known, name) == NULL)
            return aws_invalid(call, "The filter '%s' is invalid", name);
        values += json_array_size(json_object_get(given, "Value"));
    }
    return values <= MAX_FILTER_VALUES ||
           aws_refuse(call, "FilterLimitExceeded",
                      "The maximum number of filter values specified on a single call is %d",
                      MAX_FILTER_VALUES);
}

static bool passes(const struct ec2_filter *known, json_t *given, json_t *description)
{
    const char *name = value_text(given, "Name"), *tag_key = text_after(name, "tag:");
    json_t *patterns = json_object_get(given, "Value"), *tag;
    if (tag_key == NULL)
        return ec2_path_has(description, find_filter(known, name)->path, any_pattern_fits,
                            patterns);
    size_t index;
    json_array_foreach (json_object_get(description, "TagSet"), index, tag)
        if (text_is(value_text(tag, "Key"), tag_key))
            return any_pattern_fits(patterns, value_text(tag, "Value"));
    return false;
}

bool ec2_filters_pass(const struct call *call, const struct ec2_filter *known, json_t *description)
{
    json_t *filters = json_object_get(call->params, "Filter");
    for (size_t i = 0; i < json_array_size(filters); i++)
        if (!passes(known, json_array_get(filters, i), description))
            return false;
    return true;
}

const char *ec2_filters_exact_value(const struct call *call, const char *name)
{
    size_t index;
    json_t *given;
    json_array_foreach (json_object_get(call->params, "Filter"), index, given) {
        json_t *values = json_object_get(given, "Value");
        const char *value = json_string_value(json_array_get(values, 0));
        if (text_is(value_text(given, "Name"), name) && json_array_size(values) == 1 &&
            !has_wildcards(value))
            return value;
    }
    return NULL;
}

/* A new description, or NULL if the filters leave the resource out. */
static json_t *describe_if_wanted(struct call *call, const struct entity *entity)
{
    json_t *description = entity_describe(call, entity);
    if (ec2_filters_pass(call, entity->kind->filters, description))
        return description;
    json_decref(description);
    return NULL;
}

static void reply_chosen(struct call *call, const struct ec2_kind *kind, json_t *ids)
{
    json_t *descriptions = json_array(), *seen = json_object();
    const char *missing = NULL;
    /* All are looked up even so, lest one object's absence shorten or stretch another's lag. */
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct entity entity;
        if (!entity_find(aws_detail(call)->region, &call->view, kind, id, &entity))
            missing = missing != NULL ? missing : id;
        else if (value_count(seen, id, 1) == 1)
            json_array_append_new(descriptions, describe_if_wanted(call, &entity));
    }
    if (missing != NULL && !kind->omits_missing)
        entity_refuse_missing(call, kind, missing);
    else
        aws_reply_with(call, kind->base.list_key, json_incref(descriptions));
    json_decref(descriptions);
    json_decref(seen);
}

/* False once the page is full. */
static bool offer(struct aws_page *page, const struct entity *entity)
{
    json_t *description = describe_if_wanted(page->call, entity);
    bool has_room = description == NULL || aws_page_admit(page, entity->name);
    if (has_room)
        json_array_append(page->items, description);
    json_decref(description);
    return has_room;
}

/* The first of the indexed filters that the call has one value for, unless that leaves many
 * resources to look at and a later one fewer. NULL if there is none. */
static const char *choose_index(const struct call *call, const struct ec2_kind *kind)
{
    const char *chosen = NULL;
    size_t least = SIZE_MAX;
    for (const struct ec2_filter *filter = kind->filters;
         filter->name != NULL && least > FEW_CANDIDATES; filter++) {
        const char *value = filter->indexed ? ec2_filters_exact_value(call, filter->name) : NULL;
        size_t count = value != NULL
                           ? lookup_count(aws_detail(call)->region, kind, filter->name, value)
                           : SIZE_MAX;
        if (count < least) {
            chosen = filter->name;
            least = count;
        }
    }
    return chosen;
}

/* A filter on the id, or on anything indexed, spares a look at the rest of the kind. */
static void fill_page(struct aws_page *page, const struct ec2_kind *kind)
{
    struct call *call = page->call;
    const char *id = ec2_filters_exact_value(call, kind->filters[0].name);
    struct lookup lookup;
    if (id != NULL) {
        if (entity_find(aws_detail(call)->region, &call->view, kind, id, &lookup.found))
            offer(page, &lookup.found);
        return;
    }
    const char *filter = choose_index(call, kind);
    lookup_start(&lookup, aws_detail(call)->region, &call->view, kind, filter,
                 ec2_filters_exact_value(call, filter));
    lookup_skip_to(&lookup, page->after);
    while (lookup_next(&lookup) && offer(page, &lookup.found))
        continue;
}

void ec2_describe_ids(struct call *call, json_t *ids)
{
    const struct ec2_kind *kind = ec2_kind_from(aws_detail(call)->operation->kind);
    struct aws_page page;
    if (!ec2_filters_check(call, kind->filters))
        return;
    if (json_array_size(ids) > 0 && json_object_get(call->params, "MaxResults") != NULL) {
        aws_refuse(call, "InvalidParameterCombination",
                   "The parameter %s cannot be used with the parameter MaxResults",
                   kind->base.arn_key);
    } else if (json_array_size(ids) > 0) {
        reply_chosen(call, kind, ids);
    } else if (aws_page_open(&page, call)) {
        fill_page(&page, kind);
        aws_page_reply(&page, kind->base.list_key);
    }
}

void ec2_describe(struct call *call)
{
    ec2_describe_ids(call,
                     json_object_get(call->params, aws_detail(call)->operation->kind->arn_key));
}

static bool is_same(void *wanted, const char *text)
{
    return text_is(json_string_value(wanted), text);
}

static bool check_wanted(struct call *call, const struct ec2_fixed_list *list, json_t *items)
{
    size_t index;
    json_t *wanted;
    for (const char *const *key = list->keys; *key != NULL; key++)
        json_array_foreach (json_object_get(call->params, *key), index, wanted)
            if (!ec2_path_has(items, *key, is_same, wanted))
                return aws_refuse(
                    call, list->missing != NULL ? list->missing : aws_invalid_code(call),
                    "Value (%s) for parameter %s is invalid.", json_string_value(wanted), *key);
    return ec2_filters_check(call, list->filters);
}

static bool is_wanted(const struct call *call, const struct ec2_fixed_list *list, json_t *item)
{
    for (const char *const *key = list->keys; *key != NULL; key++) {
        json_t *wanted = json_object_get(call->params, *key);
        if (json_array_size(wanted) > 0 && !value_has_text(wanted, value_text(item, *key)))
            return false;
    }
    return ec2_filters_pass(call, list->filters, item);
}

void ec2_reply_fixed_list(struct call *call, const struct ec2_fixed_list *list, json_t *items)
{
    if (check_wanted(call, list, items)) {
        for (size_t i = json_array_size(items); i-- > 0;)
            if (!is_wanted(call, list, json_array_get(items, i)))
                json_array_remove(items, i);
        aws_reply_with(call, list->list_key, json_incref(items));
    }
    json_decref(items);
}
