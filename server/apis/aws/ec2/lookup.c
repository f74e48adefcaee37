#include "apis/aws/ec2/lookup.h"

#include <inttypes.h>
#include <stdio.h>

#include "apis/aws/ec2/filter.h"
#include "base/hash.h"

/* Its rows are named "TYPE FILTER=VALUE/NAME". */
#define INDEX "ec2.index"

enum { MAX_PLAIN_VALUE_LENGTH = 64 };

/* The prefix must be a namespace, for the store to count it, so an awkward value is hashed. */
static void spell_prefix(char prefix[LOOKUP_PREFIX_SIZE], const struct ec2_kind *kind,
                         const char *filter, const char *value)
{
    char *end = stpcpy(stpcpy(stpcpy(prefix, kind->base.arn_type), " "), filter);
    if (strlen(value) <= MAX_PLAIN_VALUE_LENGTH && strchr(value, '/') == NULL)
        stpcpy(stpcpy(stpcpy(end, "="), value), "/");
    else
        snprintf(end, MAX_PLAIN_VALUE_LENGTH, "#%016" PRIx64 "/", hash_text(0, value));
}

static const struct collection *searched(struct aws_region *region, const struct ec2_kind *kind,
                                         const char *prefix)
{
    return region_collection(region, *prefix != '\0' ? INDEX : kind->base.collection);
}

void lookup_start(struct lookup *lookup, struct aws_region *region, struct view *view,
                  const struct ec2_kind *kind, const char *filter, const char *value)
{
    lookup->found = (struct entity){region, kind};
    lookup->prefix[0] = '\0';
    if (filter != NULL)
        spell_prefix(lookup->prefix, kind, filter, value);
    lookup->scan = view_scan(view, searched(region, kind, lookup->prefix), lookup->prefix);
}

void lookup_skip_to(struct lookup *lookup, const char *after)
{
    const struct collection *collection =
        searched(lookup->found.region, lookup->found.kind, lookup->prefix);
    char *row = xasprintf("%s%s", lookup->prefix, after);
    lookup->scan = view_scan_after(lookup->scan.view, collection, lookup->prefix, row);
    free(row);
}

bool lookup_next(struct lookup *lookup)
{
    while (scan_next(&lookup->scan))
        if (entity_find_named(lookup->found.region, lookup->scan.view, lookup->found.kind,
                              lookup->scan.name + lookup->scan.prefix_length, &lookup->found))
            return true;
    return false;
}

bool lookup_first(struct aws_region *region, struct view *view, const struct ec2_kind *kind,
                  const char *filter, const char *value, struct entity *found)
{
    struct lookup lookup;
    lookup_start(&lookup, region, view, kind, filter, value);
    bool exists = lookup_next(&lookup);
    *found = lookup.found;
    return exists;
}

size_t lookup_count(struct aws_region *region, const struct ec2_kind *kind, const char *filter,
                    const char *value)
{
    char prefix[LOOKUP_PREFIX_SIZE] = "";
    if (filter != NULL)
        spell_prefix(prefix, kind, filter, value);
    return (size_t)store_size(searched(region, kind, prefix), prefix);
}

bool lookup_finds_user(struct call *call, const struct ec2_kind *kind, const char *filter,
                       const char *id, bool (*counts)(const struct entity *user, const char *id))
{
    struct view references = call_view_as(call, OBSERVER_REFERENCES);
    struct view *views[] = {&references, NULL};
    struct lookup users;
    for (size_t i = 0; i < COUNT(views); i++)
        for (lookup_start(&users, aws_detail(call)->region, views[i], kind, filter, id);
             lookup_next(&users);)
            if (counts == NULL || counts(&users.found, id))
                return true;
    return false;
}

static bool find_owner(const struct call *call, struct view *view, const char *filter,
                       const char *key, struct entity *owner)
{
    const struct aws_call *detail = aws_detail(call);
    return lookup_first(detail->region, view, ec2_kind_from(detail->operation->kind), filter,
                        value_text(call->params, key), owner);
}

void lookup_concern_owner(struct call *call, const char *filter, const char *key)
{
    if (!id_check_own(call, aws_invalid_code(call), value_text(call->params, key)))
        return;
    struct entity owner;
    bool found = find_owner(call, NULL, filter, key, &owner);
    call_concerns(call, aws_collection(call, owner.kind->base.collection),
                  found ? owner.name : value_text(call->params, key));
}

bool lookup_open_owner(struct call *call, const char *filter, const char *key, struct entity *owner)
{
    return find_owner(call, &call->view, filter, key, owner) &&
           find_owner(call, NULL, filter, key, owner);
}

struct gathering {
    const struct entity *entity;
    const struct ec2_filter *filter;
    json_t *rows;
};

static bool gather_row(void *context, const char *value)
{
    struct gathering *gathering = context;
    char prefix[LOOKUP_PREFIX_SIZE];
    spell_prefix(prefix, gathering->entity->kind, gathering->filter->name, value);
    char *row = xasprintf("%s%s", prefix, gathering->entity->name);
    json_object_set_new_nocheck(gathering->rows, row, json_true());
    free(row);
    return false;
}

/* A new object whose keys are the rows that a description needs. */
static json_t *rows_for(const struct entity *entity, json_t *description)
{
    struct gathering gathering = {entity, entity->kind->filters, json_object()};
    for (; gathering.filter->name != NULL; gathering.filter++)
        if (gathering.filter->indexed)
            path_has(description, gathering.filter->path, gather_row, &gathering);
    return gathering.rows;
}

void lookup_reindex(const struct entity *entity, json_t *before, json_t *after)
{
    struct collection *index = region_collection(entity->region, INDEX);
    json_t *old_rows = rows_for(entity, before), *new_rows = rows_for(entity, after), *mark;
    const char *row;
    json_object_foreach (old_rows, row, mark)
        if (json_object_get(new_rows, row) == NULL)
            store_delete(index, row);
    json_object_foreach (new_rows, row, mark)
        if (json_object_get(old_rows, row) == NULL)
            store_put(index, row, json_true());
    json_decref(old_rows);
    json_decref(new_rows);
}
