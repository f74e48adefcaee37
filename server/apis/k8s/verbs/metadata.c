#include "apis/k8s/verbs/metadata.h"

#include "apis/k8s/deletion.h"
#include "apis/k8s/object.h"
#include "apis/k8s/validation/formats.h"

static void check_names(const struct write *write, json_t *causes)
{
    enum name_rule rule = write->resource->kind->name_rule;
    const char *prefix = object_text(write->object, "generateName");
    if (*prefix != '\0') {
        /* A suffix is to follow, so it may end in a dash. */
        char *sample = xstrdup(prefix), *last = sample + strlen(sample) - 1;
        if (last > sample && *last == '-')
            *last = 'a';
        name_validate_as(causes, rule, sample, prefix, "metadata.generateName");
        free(sample);
    }
    if (*write->name == '\0')
        cause_required(causes, "name or generateName is required", "metadata.name");
    else
        name_validate(causes, rule, write->name, "metadata.name");
}

static void check_owner(json_t *reference, json_t *causes)
{
    const char *api_version = value_text_or(reference, "apiVersion", "");
    if (*api_version == '\0' || text_ends_with(api_version, "/") ||
        strchr(api_version, '/') != strrchr(api_version, '/'))
        cause_invalid_text(causes, api_version, "version must not be empty",
                           "metadata.ownerReferences.apiVersion");
    if (text_is(api_version, "v1") && text_is(value_text(reference, "kind"), "Event"))
        cause_invalid(causes, reference, "/v1, Kind=Event is disallowed from being an owner",
                      "metadata.ownerReferences");
    for (const char *const *key = WORDS("kind", "name", "uid"); *key != NULL; key++)
        if (*value_text_or(reference, *key, "") == '\0')
            cause_invalid_text(causes, "", "must not be empty", "metadata.ownerReferences.%s",
                               *key);
}

static void check_owners(json_t *references, json_t *causes)
{
    json_t *controller = NULL, *rival = NULL, *reference;
    size_t index;
    json_array_foreach (references, index, reference) {
        check_owner(reference, causes);
        if (value_is_true(reference, "controller") && rival == NULL)
            *(controller == NULL ? &controller : &rival) = reference;
    }
    if (rival == NULL)
        return;
    char *detail =
        xasprintf("Only one reference can have Controller set to true. Found \"true\" in "
                  "references for %s/%s and %s/%s",
                  value_text_or(controller, "kind", ""), value_text_or(controller, "name", ""),
                  value_text_or(rival, "kind", ""), value_text_or(rival, "name", ""));
    cause_invalid(causes, references, detail, "metadata.ownerReferences");
    free(detail);
}

static void check_finalizers(const struct write *write, json_t *causes)
{
    json_t *finalizers = object_meta(write->object, "finalizers"), *finalizer;
    size_t index;
    json_array_foreach (finalizers, index, finalizer)
        name_validate(causes, NAME_QUALIFIED, json_string_value(finalizer), "metadata.finalizers");
    if (value_has_text(finalizers, FINALIZER_ORPHAN) &&
        value_has_text(finalizers, FINALIZER_FOREGROUND))
        cause_invalid(causes, finalizers,
                      "finalizer orphan and foregroundDeletion cannot be both set",
                      "metadata.finalizers");
    if (write->resource->kind->takes_any_finalizer)
        return;
    json_array_foreach (finalizers, index, finalizer) {
        char *field = xasprintf("metadata.finalizers[%zu]", index);
        metadata_check_finalizer(causes, json_string_value(finalizer), field);
        free(field);
    }
}

void metadata_check_finalizer(json_t *causes, const char *name, const char *field)
{
    if (strchr(name, '/') == NULL && !text_is(name, "kubernetes") &&
        !text_is(name, FINALIZER_ORPHAN) && !text_is(name, FINALIZER_FOREGROUND))
        cause_invalid_text(causes, name,
                           "name is neither a standard finalizer name nor is it fully qualified",
                           "%s", field);
}

static void check_no_new_finalizers(const struct write *write, json_t *causes)
{
    json_t *known = json_object(), *finalizer;
    struct buffer added = {0};
    size_t index;
    json_array_foreach (object_meta(write->old, "finalizers"), index, finalizer)
        value_count(known, json_string_value(finalizer), 1);
    json_array_foreach (object_meta(write->object, "finalizers"), index, finalizer) {
        if (value_count(known, json_string_value(finalizer), 1) > 1)
            continue;
        buffer_add(&added, added.length > 0 ? ", "
                                            : "no new finalizers can be added if the object is "
                                              "being deleted, found new finalizers []string{");
        quote_text(&added, json_string_value(finalizer));
    }
    if (added.length > 0) {
        buffer_add(&added, "}");
        cause_forbidden(causes, added.data, "metadata.finalizers");
    }
    buffer_free(&added);
    json_decref(known);
}

static void check_update(const struct write *write, json_t *causes)
{
    if (object_is_terminating(write->old))
        check_no_new_finalizers(write, causes);
    for (const char *const *key = WORDS("uid", "deletionTimestamp", "deletionGracePeriodSeconds");
         *key != NULL; key++)
        if (!values_match(object_meta(write->object, *key), object_meta(write->old, *key)))
            cause_invalid(causes, object_meta(write->object, *key), "field is immutable",
                          "metadata.%s", *key);
}

static const struct field_rule common_rules[] = {
    {"metadata", MEMBERS({"generation", 0, valid_not_negative}, {"labels", 0, valid_labels},
                         {"annotations", 0, valid_annotations})},
    {0},
};

void metadata_validate(const struct write *write, json_t *causes)
{
    check_names(write, causes);
    site_validate(write, common_rules, causes);
    check_owners(object_meta(write->object, "ownerReferences"), causes);
    check_finalizers(write, causes);
    if (write->old != NULL)
        check_update(write, causes);
}
