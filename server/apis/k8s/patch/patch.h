/* The four kinds of PATCH, and the record in `metadata.managedFields` of who owns which field.
 * schema.h says who owns the results. A write goes:
 *
 *     POST, PUT:      schema_decode_body, defaults, managed_fields_update, validation, store
 *     other patches:  patch_object,       defaults, managed_fields_update, validation, store
 *     apply:          patch_apply,        defaults,                        validation, store
 *
 * Before storing an update, managed_fields_is_noop tells whether there is anything to store. */
#pragma once

#include <stdint.h>

#include "apis/k8s/schema/schema.h"

enum patch_type {
    PATCH_JSON,
    PATCH_MERGE,
    PATCH_STRATEGIC,
    PATCH_APPLY,
};

extern const char *const patch_media_types[PATCH_APPLY + 1];

/* Who writes, and through which endpoint. */
struct field_manager {
    const char *name;        /* `fieldManager`, else the User-Agent up to its first '/' */
    const char *subresource; /* NULL for the object itself */
    bool separate_status;    /* the kind has a status subresource, which alone writes `status` */
    bool fixed_spec;         /* the kind's spec never changes, so nobody owns it */
    bool force;              /* an apply takes the fields that it conflicts on */
    int64_t now_ms;
};

/* The type that a Content-Type header (or NULL) names. False, with a 415, if the kind takes no
 * such patch. */
bool patch_type_of(struct decoding *decoding, const char *content_type, enum patch_type *type);

/* `live` after a JSON, merge or strategic merge patch, decoded as schema_decode does. */
json_t *patch_object(struct decoding *decoding, enum patch_type type, json_t *live,
                     const struct buffer *body);

/* Server-side apply of a YAML or JSON body: the decoded result, with its managedFields. `live` is
 * NULL if the object is new. Conflicts are a 409. The caller checks name and namespace. */
json_t *patch_apply(struct decoding *decoding, const struct field_manager *manager, json_t *live,
                    const struct buffer *body);

/* The same for an object of the right kind, with which the result shares its parts. */
json_t *patch_apply_value(struct decoding *decoding, const struct field_manager *manager,
                          json_t *live, json_t *applied);

/* Sets the managedFields of `object`, which is about to replace `live` (NULL on create), so that
 * the manager owns what it changed. The top level and `metadata` of `object` are changed in place.
 * As on the real server, valid managedFields in `object` win over those of `live`, `[{}]` clears
 * them, and this never fails. This and patch_apply turn `rules: []` into null, as storing does. */
void managed_fields_update(const struct decoding *decoding, const struct field_manager *manager,
                           json_t *live, json_t *object);

/* True if the two are equal but for the times in managedFields. Call it once `object` has the uid,
 * resourceVersion and other server-set fields of `live`. */
bool managed_fields_is_noop(json_t *live, json_t *object);
