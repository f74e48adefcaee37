#include "apis/k8s/custom/crd_names.h"

#include "apis/k8s/conditions.h"
#include "apis/k8s/object.h"
#include "base/text.h"

static const struct {
    const char *key, *reason;
} name_fields[] = {
    {"plural", "PluralConflict"},         {"singular", "SingularConflict"},
    {"shortNames", "ShortNamesConflict"}, {"kind", "KindConflict"},
    {"listKind", "ListKindConflict"},
};

json_t *crd_next_in_group(struct scan *scan, json_t *crd)
{
    const char *name = object_text(crd, "name"), *group = strchr(name, '.');
    while (scan_next(scan)) {
        const char *other = object_text(scan->record->value, "name");
        if (text_is(strchr(other, '.'), group) && !text_is(other, name))
            return scan->record->value;
    }
    return NULL;
}

/* The name at this index of a list of names, or of a single one; NULL after the last. */
static const char *name_at(json_t *names, size_t index)
{
    return json_string_value(json_is_array(names) ? json_array_get(names, index)
                             : index == 0         ? names
                                                  : NULL);
}

/* A new object whose keys are the names that others have. A kind has a capital, so the two sorts of
 * name can share it. */
static json_t *names_taken(const struct cluster *cluster, json_t *crd)
{
    json_t *taken = json_object();
    struct scan scan = view_scan(NULL, cluster->crds->collection, "");
    for (json_t *other; (other = crd_next_in_group(&scan, crd)) != NULL;)
        for (size_t i = 0; i < COUNT(name_fields); i++) {
            json_t *names =
                value_member(value_at(other, "status.acceptedNames"), name_fields[i].key);
            for (size_t j = 0; name_at(names, j) != NULL; j++)
                json_object_set(taken, name_at(names, j), json_true());
        }
    return taken;
}

bool crd_accept_names(const struct cluster *cluster, json_t *crd, json_t *now)
{
    json_t *taken = names_taken(cluster, crd), *accepted = json_copy(value_at(crd, "spec.names"));
    struct condition condition = {"NamesAccepted", true, "NoConflicts", "no conflicts found"};
    struct buffer conflict = {0};
    for (size_t i = 0; i < COUNT(name_fields); i++) {
        const char *key = name_fields[i].key, *name;
        size_t index = 0;
        while ((name = name_at(value_member(accepted, key), index++)) != NULL &&
               value_member(taken, name) == NULL)
            continue;
        if (name == NULL)
            continue;
        buffer_truncate(&conflict, 0);
        buffer_printf(&conflict, "\"%s\" is already in use", name);
        condition = (struct condition){condition.type, false, name_fields[i].reason, conflict.data};
        object_set_at(accepted, key, value_member(value_at(crd, "status.acceptedNames"), key));
    }
    object_set_new_at(crd, "status.acceptedNames", accepted);
    condition_set(crd, now, condition);
    buffer_free(&conflict);
    json_decref(taken);
    return condition.holds;
}
