#include "apis/aws/ec2/index.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"

enum { MAX_PLAIN_VALUE_LENGTH = 64 };

/* The prefix must be a namespace, for the store to count it, so an awkward value is hashed. */
void ec2_index_prefix(char prefix[EC2_INDEX_PREFIX_SIZE], const struct ec2_kind *kind,
                      const char *filter, const char *value)
{
    char *end = stpcpy(stpcpy(stpcpy(prefix, kind->base.arn_type), " "), filter);
    if (strlen(value) <= MAX_PLAIN_VALUE_LENGTH && strchr(value, '/') == NULL)
        stpcpy(stpcpy(stpcpy(end, "="), value), "/");
    else
        snprintf(end, MAX_PLAIN_VALUE_LENGTH, "#%016" PRIx64 "/", hash_text(0, value));
}

struct index_rows {
    const struct ec2_kind *kind;
    const char *name;
    const struct ec2_filter *filter;
    json_t *rows;
};

static bool gather_row(void *context, const char *value)
{
    struct index_rows *found = context;
    char prefix[EC2_INDEX_PREFIX_SIZE];
    ec2_index_prefix(prefix, found->kind, found->filter->name, value);
    char *row = xasprintf("%s%s", prefix, found->name);
    json_object_set_new_nocheck(found->rows, row, json_true());
    free(row);
    return false;
}

/* A new object whose keys are the rows that a description needs. */
static json_t *rows_for(const struct ec2_kind *kind, const char *name, json_t *description)
{
    struct index_rows found = {kind, name, kind->filters, json_object()};
    for (; found.filter->name != NULL; found.filter++)
        if (found.filter->indexed)
            ec2_path_has(description, found.filter->path, gather_row, &found);
    return found.rows;
}

void ec2_index_update(struct aws_region *region, const struct ec2_kind *kind, const char *name,
                      json_t *before, json_t *after)
{
    struct collection *index = region_collection(region, EC2_INDEX);
    json_t *old_rows = rows_for(kind, name, before), *new_rows = rows_for(kind, name, after), *mark;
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
