/* Field ownership for every write but an apply. */
#include "apis/k8s/object.h"
#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/patch/owners.h"
#include "base/text.h"

static bool asks_for_reset(json_t *entries)
{
    return json_is_array(entries) && json_array_size(entries) <= 1 &&
           json_object_size(json_array_get(entries, 0)) == 0;
}

static bool are_usable(json_t *entries)
{
    size_t index;
    json_t *entry;
    json_array_foreach (entries, index, entry) {
        const char *operation = value_text(entry, "operation");
        if ((!text_is(operation, "Apply") && !text_is(operation, "Update")) ||
            value_text(entry, "apiVersion") == NULL ||
            !text_is(value_text(entry, "fieldsType"), "FieldsV1") ||
            (owner_fields(entry) != NULL && !field_set_is_valid(owner_fields(entry))))
            return false;
    }
    return json_array_size(entries) > 0;
}

/* The object whose entries the update starts from, or NULL. */
static json_t *starting_point(const struct field_manager *manager, json_t *live, json_t *object)
{
    json_t *given = object_meta(object, "managedFields");
    if (manager->subresource != NULL || given == object_meta(live, "managedFields"))
        return live;
    if (asks_for_reset(given))
        return NULL;
    return are_usable(given) ? object : live;
}

void managed_fields_update(const struct decoding *decoding, const struct field_manager *manager,
                           json_t *live, json_t *object)
{
    json_t *owners = owners_of(starting_point(manager, live, object));
    /* An object that has no record of owners starts one only when it is applied to. */
    if (live == NULL || json_array_size(owners) > 0)
        owners_update(owners, &(struct claim){decoding, manager}, live, object);
    owners_store(owners, decoding, object);
}

/* Whether two objects are equal with one key left aside. */
static bool equal_but_for(json_t *object, json_t *other, const char *ignored)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        if (!text_is(key, ignored) && !json_equal(value, json_object_get(other, key)))
            return false;
    return json_object_size(object) - (json_object_get(object, ignored) != NULL) ==
           json_object_size(other) - (json_object_get(other, ignored) != NULL);
}

bool managed_fields_is_noop(json_t *live, json_t *object)
{
    json_t *was = object_meta(live, "managedFields"), *is = object_meta(object, "managedFields");
    if (json_array_size(was) != json_array_size(is) || !equal_but_for(live, object, "metadata") ||
        !equal_but_for(object_metadata(live), object_metadata(object), "managedFields"))
        return false;
    for (size_t i = 0; i < json_array_size(was); i++)
        if (!equal_but_for(json_array_get(was, i), json_array_get(is, i), "time"))
            return false;
    return true;
}
