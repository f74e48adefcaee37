/* Filling in what a client has left out of a typed object. Each function changes the object in
 * place, at any depth. */
#pragma once

#include <jansson.h>

/* What to do at a dotted path, in which "*" is each item of a list. Nothing is done where the
 * path's parent is absent. Tables of these end in a zeroed row. */
struct default_value {
    const char *path;
    const char *json;                    /* the value for a field that is unset */
    const struct default_value *members; /* then, defaults for the value, if there is one */
    void (*set)(json_t *value);          /* and then those that depend on other fields */
};

#define DEFAULTS(...) ((const struct default_value[]){__VA_ARGS__, {0}})
#define TEXT(text) "\"" text "\""

void defaults_apply(json_t *object, const struct default_value *defaults);

/* Removes the fields at these paths, which end in NULL. The real server does that to the fields of
 * features that are turned off. */
void defaults_drop(json_t *object, const char *const *paths);

/* For the spec of a Pod or of a template, which may be NULL. */
void pod_spec_set_defaults(json_t *spec);
void pod_spec_drop_disabled(json_t *spec);

/* The same for the source of a pod's volume or of a PersistentVolume, and for a claim's spec. */
extern const struct default_value volume_source_defaults[], claim_spec_defaults[];
