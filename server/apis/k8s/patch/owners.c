#include "apis/k8s/patch/owners.h"

#include "apis/k8s/object.h"
#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/schema/conform.h"
#include "base/text.h"

#define ANCIENT "ancient-changes"

enum { MAX_UPDATERS = 10 };

json_t *untracked_fields(void)
{
    static json_t *untracked;
    if (untracked == NULL)
        untracked = json_loads("{\"f:apiVersion\":{},\"f:kind\":{},\"f:metadata\":{\".\":{},"
                               "\"f:name\":{},\"f:namespace\":{},\"f:creationTimestamp\":{},"
                               "\"f:selfLink\":{},\"f:uid\":{},\"f:generation\":{},"
                               "\"f:managedFields\":{},\"f:resourceVersion\":{}}}",
                               0, NULL);
    return untracked;
}

void claim_narrow(const struct claim *claim, json_t **fields)
{
    field_set_remove(fields, untracked_fields());
    bool writes_status = text_is(claim->manager->subresource, "status");
    if (writes_status || claim->manager->fixed_spec)
        json_object_del(*fields, "f:spec");
    if (!writes_status && claim->manager->separate_status)
        json_object_del(*fields, "f:status");
    *fields = field_set_finish(*fields, false);
}

struct difference claim_compare(const struct claim *claim, json_t *before, json_t *after)
{
    struct difference difference =
        fields_compare(layout_of(claim->decoding),
                       before != NULL ? before : conform_empty(claim->decoding), after);
    claim_narrow(claim, &difference.written);
    claim_narrow(claim, &difference.removed);
    return difference;
}

json_t *owners_of(const json_t *object)
{
    json_t *owners = json_array();
    json_array_extend(owners, object_meta(object, "managedFields"));
    return owners;
}

static const char *text_of(const json_t *entry, const char *key)
{
    return value_text_or(entry, key, "");
}

static bool is_update(const json_t *entry)
{
    return text_is(text_of(entry, "operation"), "Update");
}

/* The index of the claim's own entry, or the array's size. Updates through different versions of an
 * API are different managers. */
static size_t index_of(json_t *owners, const struct claim *claim)
{
    const struct field_manager *manager = claim->manager;
    size_t index;
    json_t *entry;
    json_array_foreach (owners, index, entry)
        if (text_is(text_of(entry, "manager"), manager->name) &&
            is_update(entry) != claim->applies &&
            text_is(text_of(entry, "subresource"),
                    manager->subresource ? manager->subresource : "") &&
            (claim->applies || text_is(text_of(entry, "apiVersion"), claim->decoding->api_version)))
            break;
    return index;
}

json_t *owners_find(json_t *owners, const struct claim *claim)
{
    return json_array_get(owners, index_of(owners, claim));
}

static void set_text(json_t *entry, const char *key, const char *text)
{
    if (text != NULL && *text != '\0')
        json_object_set_new_nocheck(entry, key, value_from_bytes(text));
}

/* Takes over `time`, which may be NULL. */
static void put_entry(json_t *owners, const struct claim *claim, json_t *fields, json_t *time)
{
    json_t *entry = json_object();
    set_text(entry, "manager", claim->manager->name);
    json_object_set_new_nocheck(entry, "operation",
                                json_string_nocheck(claim->applies ? "Apply" : "Update"));
    set_text(entry, "apiVersion", claim->decoding->api_version);
    json_object_set_new_nocheck(entry, "time", time);
    json_object_set_new_nocheck(entry, "fieldsType", json_string_nocheck("FieldsV1"));
    json_object_set_new_nocheck(entry, "fieldsV1", field_set_sorted(fields));
    set_text(entry, "subresource", claim->manager->subresource);
    json_array_remove(owners, index_of(owners, claim));
    json_array_append_new(owners, entry);
}

void owners_set(json_t *owners, const struct claim *claim, json_t *fields, bool changed)
{
    put_entry(owners, claim, fields,
              changed ? timestamp_new(claim->manager->now_ms)
                      : json_incref(json_object_get(owners_find(owners, claim), "time")));
}

void owners_yield(json_t *owners, const struct difference *difference)
{
    size_t index;
    json_t *entry;
    json_array_foreach (owners, index, entry) {
        json_t *fields = json_incref(owner_fields(entry));
        field_set_remove(&fields, difference->written);
        field_set_remove(&fields, difference->removed);
        if (!json_equal(fields, owner_fields(entry))) {
            entry = json_copy(entry);
            if (json_object_set_new_nocheck(entry, "fieldsV1", field_set_sorted(fields)) != 0)
                json_object_del(entry, "fieldsV1");
            json_array_set_new(owners, index, entry);
        }
        json_decref(fields);
    }
}

void owners_update(json_t *owners, const struct claim *claim, json_t *before, json_t *after)
{
    struct difference difference = claim_compare(claim, before, after);
    json_t *own = NULL;
    if (difference.written != NULL) {
        size_t index = index_of(owners, claim);
        own = json_incref(owner_fields(json_array_get(owners, index)));
        json_array_remove(owners, index);
        field_set_remove(&own, difference.removed);
        field_set_add(&own, difference.written);
    }
    owners_yield(owners, &difference);
    if (own != NULL)
        owners_set(owners, claim, own, true);
    json_decref(own);
    difference_free(&difference);
}

static int by_operation_and_age(const void *left, const void *right)
{
    static const char *const keys[] = {"operation", "time", "manager", "apiVersion", "subresource"};
    int order = 0;
    for (size_t i = 0; order == 0 && i < COUNT(keys); i++)
        order = strcmp(text_of(*(json_t *const *)left, keys[i]),
                       text_of(*(json_t *const *)right, keys[i]));
    return order;
}

/* Takes over the array, and returns a sorted one without the entries that own nothing. */
static json_t *tidied(json_t *owners)
{
    json_t **entries = xcalloc(json_array_size(owners) + 1, sizeof *entries), *entry;
    size_t count = 0, index;
    json_array_foreach (owners, index, entry)
        if (json_object_size(owner_fields(entry)) > 0)
            entries[count++] = entry;
    qsort(entries, count, sizeof *entries, by_operation_and_age);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, entries[i]);
    free(entries);
    json_decref(owners);
    return sorted;
}

/* Takes over sorted owners. Past the limit, the oldest updaters become one. */
static json_t *capped(json_t *owners)
{
    if (json_array_size(owners) <= MAX_UPDATERS)
        return owners;
    size_t updaters = 0, index;
    json_t *entry, *fields = NULL, *newest = NULL;
    json_array_foreach (owners, index, entry)
        updaters += is_update(entry) && !text_is(text_of(entry, "manager"), ANCIENT);
    bool has_ancient = false;
    json_array_foreach (owners, index, entry)
        has_ancient |= text_is(text_of(entry, "manager"), ANCIENT);
    if (updaters + has_ancient <= MAX_UPDATERS)
        return owners;

    json_t *rest = json_array();
    json_array_foreach (owners, index, entry) {
        bool ancient = text_is(text_of(entry, "manager"), ANCIENT);
        if (!is_update(entry) || (!ancient && updaters < MAX_UPDATERS)) {
            json_array_append(rest, entry);
            continue;
        }
        updaters -= !ancient;
        field_set_add(&fields, owner_fields(entry));
        newest = entry;
    }
    const struct decoding version = {text_of(newest, "apiVersion")};
    put_entry(rest, &(struct claim){&version, &(struct field_manager){ANCIENT}}, fields,
              json_incref(json_object_get(newest, "time")));
    json_decref(fields);
    json_decref(owners);
    return tidied(rest);
}

void owners_store(json_t *owners, const struct decoding *decoding, json_t *object)
{
    conform_for_storage(decoding, object);
    owners = capped(tidied(owners));
    if (json_array_size(owners) > 0)
        json_object_set_nocheck(object_metadata(object), "managedFields", owners);
    else
        json_object_del(object_metadata(object), "managedFields");
    json_decref(owners);
}
