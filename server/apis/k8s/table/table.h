/* The other shapes in which a client may ask for objects: a Table, or metadata alone. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum presentation_form {
    PRESENT_OBJECT, /* as it is: no need to call present_object or present_list */
    PRESENT_TABLE,
    PRESENT_METADATA,      /* PartialObjectMetadata */
    PRESENT_METADATA_LIST, /* PartialObjectMetadataList */
};

struct presentation {
    enum presentation_form form; /* these three are set by presentation_negotiate */
    bool protobuf;
    const char *meta_version; /* such as "meta.k8s.io/v1" */

    const char *api_version, *kind;
    bool custom;
    json_t *printer_columns;    /* a CRD version's additionalPrinterColumns, borrowed; or NULL */
    const char *include_object; /* the parameter: None, Object, or else the rows' metadata */
    bool no_headers;            /* for the events of a watch after its first */
    int64_t now_ms;
};

/* Takes the best choice of an Accept header (or NULL) that can be answered. Only a built-in kind
 * can be in protobuf. False if there is no such choice, which is a 406. */
bool presentation_negotiate(struct presentation *presentation, const char *accept, bool custom);

/* A new Status if the presentation cannot be given for a list, or for one object; else NULL. */
json_t *presentation_refusal(const struct presentation *presentation, bool list);

/* A new value for one object, from a get, a write or a watch. */
json_t *present_object(const struct presentation *presentation, json_t *object);

/* A new value for an array of objects. `metadata` is the list's own; both are borrowed. */
json_t *present_list(const struct presentation *presentation, json_t *metadata, json_t *items);
