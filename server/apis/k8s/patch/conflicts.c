#include "apis/k8s/patch/conflicts.h"

#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/status.h"
#include "base/text.h"
#include "base/value.h"

static void add_manager(struct buffer *out, json_t *entry)
{
    quote_text(out, value_text_or(entry, "manager", ""));
    if (value_text(entry, "subresource") != NULL) {
        buffer_add(out, " with subresource ");
        quote_text(out, value_text(entry, "subresource"));
    }
    if (text_is(value_text(entry, "operation"), "Update"))
        buffer_printf(out, " using %s", value_text_or(entry, "apiVersion", ""));
}

/* A new object from each rival's description to the fields at stake. */
static json_t *rivals_of(json_t *owners, const struct claim *claim, json_t *written)
{
    json_t *rivals = json_object(), *own = owners_find(owners, claim), *entry;
    struct buffer manager = {0};
    size_t index;
    json_array_foreach (owners, index, entry) {
        json_t *contested = entry != own ? field_set_common(owner_fields(entry), written) : NULL;
        if (contested == NULL)
            continue;
        buffer_truncate(&manager, 0);
        add_manager(&manager, entry);
        json_object_set_new_nocheck(rivals, manager.data, contested);
    }
    buffer_free(&manager);
    return rivals;
}

static void add_rival(struct buffer *lines, json_t *causes, const char *manager, json_t *fields)
{
    json_t *paths = json_array(), *path;
    size_t index;
    field_set_list(fields, paths);
    char *message = xasprintf("conflict with %s", manager);
    buffer_printf(lines, "%sconflicts with %s:", lines->length > 0 ? "\n" : "", manager);
    json_array_foreach (paths, index, path) {
        buffer_printf(lines, "\n- %s", json_string_value(path));
        cause_add(causes, "FieldManagerConflict", message, "%s", json_string_value(path));
    }
    free(message);
    json_decref(paths);
}

json_t *conflicts_status(json_t *owners, const struct claim *claim, json_t *written)
{
    json_t *rivals = rivals_of(owners, claim, written), *causes = json_array(), *status = NULL;
    const char **managers = sorted_keys(rivals);
    struct buffer lines = {0};
    for (size_t i = 0; managers[i] != NULL; i++)
        add_rival(&lines, causes, managers[i], json_object_get(rivals, managers[i]));
    json_t *first = json_array_get(causes, 0);
    if (json_array_size(causes) == 1)
        status = status_new(409, "Conflict", "Apply failed with 1 conflict: %s: %s",
                            value_text(first, "message"), value_text(first, "field"));
    else if (first != NULL)
        status = status_new(409, "Conflict", "Apply failed with %zu conflicts: %s",
                            json_array_size(causes), lines.data);
    if (status != NULL)
        json_array_extend(status_causes(status), causes);
    buffer_free(&lines);
    free(managers);
    json_decref(causes);
    json_decref(rivals);
    return status;
}
