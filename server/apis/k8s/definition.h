/* One version of a kind that a CustomResourceDefinition or `k8s.resources` defines. */
#pragma once

#include "apis/k8s/kind.h"
#include "base/text.h"
#include "base/value.h"

/* Its resource owns it, and it is rewritten when its CRD changes. */
struct definition {
    struct kind kind;
    const char *list_name, *storage_version;
    json_t *schema, *columns, *scale;     /* as in a CRD's version, or NULL */
    json_t *crd;                          /* holds all the strings and values above */
    const struct resource *first_version; /* of those with its plural, in any group */
    uint64_t revision;                    /* of the store, when this was written */
    struct jsonschema *compiled;          /* the schema, once custom/custom.c has needed it */
    char *deprecation;                    /* the warning for each request, or NULL */
    bool is_declared;                     /* served by the scenario, whatever CRDs come and go */

    const char **short_names, **categories, **selectable_fields;
    struct subresource *subresources;
};

static inline bool definition_has_webhook(const struct definition *definition)
{
    return definition != NULL &&
           text_is(value_text_at(definition->crd, "spec.conversion.strategy"), "Webhook");
}
