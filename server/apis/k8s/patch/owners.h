/* An object's managedFields while a write works on them: an array of its own, whose entries may be
 * shared. */
#pragma once

#include "apis/k8s/patch/fields.h"
#include "apis/k8s/patch/patch.h"

/* A write, as ownership sees it. */
struct claim {
    const struct decoding *decoding;
    const struct field_manager *manager;
    bool applies;
};

/* A new array of the object's entries; `object` may be NULL. */
json_t *owners_of(const json_t *object);

static inline json_t *owner_fields(const json_t *entry)
{
    return json_object_get(entry, "fieldsV1");
}

/* The entry of the claim's own manager, or NULL. */
json_t *owners_find(json_t *owners, const struct claim *claim);

/* Gives the claim's manager exactly these fields, which are borrowed. Its time is kept unless
 * `changed`. */
void owners_set(json_t *owners, const struct claim *claim, json_t *fields, bool changed);

/* Takes what was written or removed away from everyone. */
void owners_yield(json_t *owners, const struct difference *difference);

/* Records an update from `before`, which is NULL for a new object, to `after`. */
void owners_update(json_t *owners, const struct claim *claim, json_t *before, json_t *after);

/* Takes over the array and makes it the object's managedFields, which ends a write's tracking. */
void owners_store(json_t *owners, const struct decoding *decoding, json_t *object);

/* The fields that nobody ever owns, such as the name. Borrowed. */
json_t *untracked_fields(void);

/* Drops those from a field set, with the fields that the claim's endpoint cannot write. */
void claim_narrow(const struct claim *claim, json_t **fields);

/* The difference that the claim makes, narrowed. */
struct difference claim_compare(const struct claim *claim, json_t *before, json_t *after);
