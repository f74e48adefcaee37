#include "apis/k8s/versions.h"

#include "apis/k8s/custom/tidy.h"
#include "apis/k8s/definition.h"
#include "apis/k8s/object.h"

/* Many CRDs are installed and never used, so a schema is compiled on first use. NULL for a kind
 * that the scenario declares. */
const struct jsonschema *custom_schema_of(const struct resource *resource)
{
    struct definition *definition = resource->definition;
    if (definition->compiled == NULL)
        definition->compiled = custom_schema_compile(definition->schema);
    return definition->compiled;
}

void custom_tidy_quietly(const struct resource *resource, json_t *object, bool fills_defaults)
{
    struct tidying tidying = {fills_defaults};
    if (custom_schema_of(resource) != NULL)
        custom_tidy(&tidying, custom_schema_of(resource), object);
    tidying_free(&tidying);
}

static bool is_of_version(const struct resource *resource, json_t *object)
{
    return text_is(value_text(object, "apiVersion"), resource->api_version);
}

bool custom_is_current(const struct resource *resource, json_t *object)
{
    uint64_t revision;
    version_parse(object_text(object, "resourceVersion"), &revision);
    return is_of_version(resource, object) &&
           (revision == 0 || revision > resource->definition->revision);
}

json_t *custom_refresh(const struct resource *resource, json_t *object)
{
    const struct resource *own = resource;
    if (!is_of_version(own, object))
        own = resource->definition->first_version;
    while (own != NULL && !is_of_version(own, object))
        own = own->next_namesake;
    return own == NULL || custom_is_current(own, object) ? json_incref(object)
                                                         : custom_recast(own, object, true);
}

json_t *custom_recast(const struct resource *target, json_t *object, bool fills_defaults)
{
    json_t *recast = object_clone(object);
    json_object_set_new(recast, "apiVersion", json_string(target->api_version));
    custom_tidy_quietly(target, recast, fills_defaults);
    return recast;
}

static json_t *custom_convert(const struct resource *target, json_t *object)
{
    json_t *fresh = custom_refresh(target, object);
    if (is_of_version(target, fresh))
        return fresh;
    /* A webhook that cannot be called has not moved the fields, so none of them may be pruned. */
    json_t *converted = definition_has_webhook(target->definition)
                            ? json_copy(fresh)
                            : custom_recast(target, fresh, false);
    json_object_set_new(converted, "apiVersion", json_string(target->api_version));
    json_decref(fresh);
    return converted;
}

json_t *resource_convert(const struct resource *resource, json_t *object)
{
    if (object != NULL && resource->definition != NULL)
        return custom_convert(resource, object);
    if (object == NULL || text_is(value_text(object, "apiVersion"), resource->api_version))
        return json_incref(object);
    if (resource->kind->from_stored != NULL)
        return resource->kind->from_stored(object);
    json_t *converted = json_copy(object);
    json_object_set_new(converted, "apiVersion", json_string(resource->api_version));
    return converted;
}
