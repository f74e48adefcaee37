#include "apis/k8s/custom/crd_checks.h"

#include "apis/k8s/admission/client_config.h"
#include "apis/k8s/kinds/kinds.h"
#include "apis/k8s/object.h"
#include "apis/k8s/reply.h"
#include "apis/k8s/schema/go_url.h"
#include "base/text.h"

#define FIELD(path) PLACE_MEMBER(NULL, path)
#define APPROVAL_WANTED "protected groups must have approval annotation \"" APPROVAL_ANNOTATION "\""
#define APPROVAL_SOURCE ", see https://github.com/kubernetes/enhancements/pull/1111"

enum { MAX_SELECTABLE_FIELDS = 8 };

/* The parts of a version that the real server checks once, at an older path, if they are the same
 * in all versions. */
enum version_part { PART_SCHEMA, PART_SUBRESOURCES, PART_COLUMNS, PART_SELECTABLE, PART_COUNT };

static const char *const part_names[PART_COUNT] = {"schema", "subresources",
                                                   "additionalPrinterColumns", "selectableFields"};

static void check_group(json_t *crd, json_t *causes)
{
    const char *group = value_text_or(json_object_get(crd, "spec"), "group", "");
    if (*group == '\0')
        cause_required(causes, NULL, "spec.group");
    else if (!name_is_valid(NAME_DNS_SUBDOMAIN, group))
        name_validate(causes, NAME_DNS_SUBDOMAIN, group, "spec.group");
    else if (strchr(group, '.') == NULL)
        cause_invalid_text(causes, group, "should be a domain with at least one dot", "spec.group");
}

static void check_names(json_t *names, json_t *causes)
{
    const struct json_place *place = FIELD("spec.names");
    const char *const *keys = WORDS("plural", "singular", "kind", "listKind");
    for (size_t i = 0; keys[i] != NULL; i++)
        if (*value_text_or(names, keys[i], "") == '\0')
            cause_required(causes, NULL, "spec.names.%s", keys[i]);
    for (size_t i = 0; keys[i] != NULL; i++)
        if (*value_text_or(names, keys[i], "") != '\0')
            report_bad_label(causes, PLACE_MEMBER(place, keys[i]), value_member(names, keys[i]),
                             i >= 2);
    for (const char *const *key = WORDS("shortNames", "categories"); *key != NULL; key++)
        ITEM_EACH (name, value_member(names, *key))
            report_bad_label(causes, PLACE_ITEM(PLACE_MEMBER(place, *key), name_index), name,
                             false);
    if (json_equal(value_member(names, "kind"), value_member(names, "listKind")))
        report_invalid(causes, PLACE_MEMBER(place, "listKind"), value_member(names, "listKind"),
                       "kind and listKind may not be the same");
}

/* Returns whether there is a path, and it starts with a dot. */
static bool check_path(json_t *causes, const struct json_place *place, json_t *path)
{
    if (json_string_length(path) == 0)
        report_required(causes, place, "%s", "");
    else if (*json_string_value(path) != '.')
        report_invalid(causes, place, path, "must be a simple json path starting with .");
    return text_after(json_string_value(path), ".") != NULL;
}

static void check_scale(json_t *causes, const struct json_place *place, json_t *scale)
{
    static const struct {
        const char *key, *where;
        bool in_spec, in_status;
    } paths[] = {
        {"specReplicasPath", ".spec", true, false},
        {"statusReplicasPath", ".status", false, true},
        {"labelSelectorPath", "either .spec or .status", true, true},
    };
    for (size_t i = 0; scale != NULL && i < COUNT(paths); i++) {
        json_t *path = value_member(scale, paths[i].key);
        const char *text = json_string_value(path);
        const struct json_place *own = PLACE_MEMBER(place, paths[i].key);
        if ((json_string_length(path) > 0 || i < 2) && check_path(causes, own, path) &&
            !(paths[i].in_spec && text_after(text, ".spec.")) &&
            !(paths[i].in_status && text_after(text, ".status.")))
            report_invalid(causes, own, path, "should be a json path under %s", paths[i].where);
    }
}

static void check_column(json_t *causes, const struct json_place *place, json_t *column)
{
    json_t *type = value_member(column, "type"), *format = value_member(column, "format");
    if (*value_text_or(column, "name", "") == '\0')
        report_required(causes, PLACE_MEMBER(place, "name"), "%s", "");
    if (!text_is_among(json_string_value(type),
                       WORDS("boolean", "date", "integer", "number", "string")))
        report_at(causes, PLACE_MEMBER(place, "type"),
                  json_string_length(type) > 0 ? CAUSE_INVALID : CAUSE_REQUIRED, type,
                  "must be one of boolean,date,integer,number,string");
    if (format != NULL &&
        !text_is_among(json_string_value(format), WORDS("byte", "date", "date-time", "double",
                                                        "float", "int32", "int64", "password")))
        report_invalid(causes, PLACE_MEMBER(place, "format"), format,
                       "must be one of byte,date,date-time,double,float,int32,int64,password");
    check_path(causes, PLACE_MEMBER(place, "JSONPath"), value_member(column, "jsonPath"));
}

static void check_selectable(json_t *causes, const struct json_place *place,
                             const struct jsonschema *root, json_t *fields)
{
    json_t *seen = json_object();
    ITEM_EACH (field, fields) {
        const struct json_place *own = PLACE_MEMBER(PLACE_ITEM(place, field_index), "jsonPath");
        json_t *path = value_member(field, "jsonPath");
        const struct jsonschema *schema = root;
        struct buffer followed = {0};
        const char *problem =
            custom_follow_path(&schema, value_text_or(field, "jsonPath", ""), false, &followed);
        if (problem != NULL) {
            report_invalid(causes, own, path, "is an invalid path: %s", problem);
        } else if (followed.length == 0) {
            report_required(causes, own, "%s", "");
        } else {
            if (text_after(followed.data, "metadata.") != NULL ||
                text_is(followed.data, "metadata"))
                report_invalid(causes, own, path, "must not point to fields in metadata");
            if (!text_is_among(custom_type_name(schema), WORDS("string", "boolean", "integer")))
                report_invalid(causes, own, path,
                               "must point to a field of type string, boolean or integer. Enum "
                               "string fields and strings with formats are allowed.");
            if (value_count(seen, followed.data, 1) > 1)
                report_at(causes, own, CAUSE_DUPLICATE, path, "%s", "");
        }
        buffer_free(&followed);
    }
    if (json_object_size(seen) > MAX_SELECTABLE_FIELDS)
        report_too_many(causes, place, json_object_size(seen), MAX_SELECTABLE_FIELDS);
    json_decref(seen);
}

/* Sets a member of `formats` for each string format that nothing checks. */
static void find_unknown_formats(const struct jsonschema *schema, json_t *formats)
{
    const char *format = json_string_value(schema->rules[KEYWORD_FORMAT]);
    if (format != NULL && schema->has_format == NULL && schema->types == JSONSCHEMA_STRING)
        value_count(formats, format, 1);
    for (struct subschema_cursor at = {schema}; subschema_next(&at);)
        find_unknown_formats(at.schema, formats);
}

struct version_survey {
    json_t *causes, *unknown_formats;
    bool is_shared[PART_COUNT];
    bool any_has_status;
};

/* Checks those parts of a version that are shared, or else those that are its own. */
static void check_parts(const struct version_survey *survey, const struct json_place *place,
                        json_t *version, bool of_shared)
{
    json_t *parts[PART_COUNT], *causes = survey->causes;
    for (enum version_part part = 0; part < PART_COUNT; part++)
        parts[part] =
            survey->is_shared[part] == of_shared ? value_member(version, part_names[part]) : NULL;
    struct jsonschema *schema =
        parts[PART_SCHEMA] != NULL || parts[PART_SELECTABLE] != NULL
            ? custom_schema_compile(value_at(version, "schema.openAPIV3Schema"))
            : NULL;
    if (schema != NULL && parts[PART_SCHEMA] != NULL) {
        crd_check_schema(causes,
                         PLACE_MEMBER(place, of_shared ? "validation.openAPIV3Schema"
                                                       : "schema.openAPIV3Schema"),
                         schema,
                         of_shared ? survey->any_has_status
                                   : value_at(version, "subresources.status") != NULL);
        find_unknown_formats(schema, survey->unknown_formats);
    }
    check_scale(causes, PLACE_MEMBER(place, "subresources.scale"),
                value_member(parts[PART_SUBRESOURCES], "scale"));
    ITEM_EACH (column, parts[PART_COLUMNS])
        check_column(causes,
                     PLACE_ITEM(PLACE_MEMBER(place, part_names[PART_COLUMNS]), column_index),
                     column);
    if (schema != NULL)
        check_selectable(causes, PLACE_MEMBER(place, part_names[PART_SELECTABLE]), schema,
                         parts[PART_SELECTABLE]);
    jsonschema_free(schema);
}

static void check_versions(struct version_survey *survey, json_t *versions)
{
    json_t *causes = survey->causes, *seen = json_object(), *first = json_array_get(versions, 0);
    size_t stored = 0;
    for (enum version_part part = 0; part < PART_COUNT; part++) {
        survey->is_shared[part] = true;
        ITEM_EACH (version, versions)
            survey->is_shared[part] &= values_match(value_member(version, part_names[part]),
                                                    value_member(first, part_names[part]));
    }
    ITEM_EACH (version, versions) {
        const struct json_place *place = PLACE_ITEM(FIELD("spec.versions"), version_index);
        json_t *warning = value_member(version, "deprecationWarning");
        if (value_at(version, "schema.openAPIV3Schema") == NULL)
            report_required(causes, PLACE_MEMBER(place, "schema.openAPIV3Schema"), "%s", "");
        report_bad_label(causes, PLACE_MEMBER(place, "name"), value_member(version, "name"), false);
        if (warning != NULL && !value_is_true(version, "deprecated"))
            report_invalid(causes, PLACE_MEMBER(place, "deprecationWarning"), warning,
                           "can only be set for deprecated versions");
        check_parts(survey, place, version, false);
        value_count(seen, value_text_or(version, "name", ""), 1);
        stored += value_is_true(version, "storage");
        survey->any_has_status |= value_at(version, "subresources.status") != NULL;
    }
    if (json_object_size(seen) < json_array_size(versions))
        cause_invalid(causes, versions, "must contain unique version names", "spec.versions");
    if (stored != 1)
        cause_invalid(causes, versions, "must have exactly one version marked as storage version",
                      "spec.versions");
    json_decref(seen);
}

static void check_conversion(json_t *conversion, json_t *causes)
{
    const struct json_place *client_place = FIELD("spec.conversion.webhookClientConfig");
    const struct json_place *versions_place = FIELD("spec.conversion.conversionReviewVersions");
    json_t *client = value_at(conversion, "webhook.clientConfig");
    json_t *versions = value_at(conversion, "webhook.conversionReviewVersions");
    report_unless_among(causes, FIELD("spec.conversion.strategy"),
                        value_member(conversion, "strategy"), WORDS("None", "Webhook"));
    if (!text_is(value_text(conversion, "strategy"), "Webhook")) {
        static const char unwanted[] = "should not be set when strategy is not set to Webhook";
        if (client != NULL)
            report_forbidden(causes, client_place, unwanted);
        if (json_array_size(versions) > 0)
            report_forbidden(causes, versions_place, unwanted);
        return;
    }
    if (client == NULL)
        report_required(causes, client_place, "required when strategy is set to Webhook");
    else
        client_config_validate(causes, client_place, client);
    if (json_array_size(versions) == 0)
        report_required(causes, versions_place, "%s", "");
    else if (!value_has_text(versions, "v1") && !value_has_text(versions, "v1beta1"))
        report_invalid(causes, versions_place, versions,
                       "must include at least one of v1, v1beta1");
}

static void check_stored_versions(json_t *crd, json_t *causes)
{
    const struct json_place *place = FIELD("status.storedVersions");
    json_t *stored = value_at(crd, "status.storedVersions"), *names = json_array();
    if (json_array_size(stored) == 0)
        report_invalid(causes, place, NULL, "must have at least one stored version");
    ITEM_EACH (version, value_at(crd, "spec.versions"))
        json_array_append(names, value_member(version, "name"));
    ITEM_EACH (version, stored) {
        const char *name = json_string_value(version);
        if (!value_has_text(names, name))
            report_invalid(causes, PLACE_ITEM(place, version_index), version,
                           "missing from spec.versions; %s was previously a storage version, and "
                           "must remain in spec.versions until a storage migration ensures no data "
                           "remains persisted in %s and removes %s from status.storedVersions",
                           name, name, name);
    }
    json_decref(names);
}

enum approval crd_approval(json_t *crd)
{
    const char *group = value_text_or(value_member(crd, "spec"), "group", "");
    const char *note = value_text_or(object_meta(crd, "annotations"), APPROVAL_ANNOTATION, "");
    struct go_url url;
    if (!text_is_among(group, WORDS("k8s.io", "kubernetes.io")) &&
        !text_ends_with(group, ".k8s.io") && !text_ends_with(group, ".kubernetes.io"))
        return APPROVAL_NOT_NEEDED;
    if (*note == '\0' || text_after(note, "unapproved") != NULL)
        return *note == '\0' ? APPROVAL_MISSING : APPROVAL_WAIVED;
    return go_url_parse(note, &url, NULL) && url.host.length > 0 ? APPROVAL_GIVEN
                                                                 : APPROVAL_MALFORMED;
}

static void check_approval(json_t *crd, json_t *causes)
{
    const struct json_place *place = PLACE_KEY(FIELD("metadata.annotations"), APPROVAL_ANNOTATION);
    if (crd_approval(crd) == APPROVAL_MISSING)
        report_required(causes, place, APPROVAL_WANTED APPROVAL_SOURCE);
    else if (crd_approval(crd) == APPROVAL_MALFORMED)
        report_invalid(causes, place,
                       value_member(object_meta(crd, "annotations"), APPROVAL_ANNOTATION),
                       APPROVAL_WANTED " with either a URL or a reason starting with "
                                       "\"unapproved\"" APPROVAL_SOURCE);
}

/* Of those that the CRD did not have before. */
static void warn_of_formats(const struct write *write, json_t *formats)
{
    json_t *earlier = json_object(), *count;
    ITEM_EACH (version,
               json_object_size(formats) > 0 ? value_at(write->old, "spec.versions") : NULL) {
        struct jsonschema *schema =
            custom_schema_compile(value_at(version, "schema.openAPIV3Schema"));
        find_unknown_formats(schema, earlier);
        jsonschema_free(schema);
    }
    const char *name;
    json_object_foreach (formats, name, count) {
        if (value_member(earlier, name) != NULL)
            continue;
        struct buffer text = {0};
        buffer_add(&text, "unrecognized format ");
        quote_text(&text, name);
        reply_warn(write->call, text.data);
        buffer_free(&text);
    }
    json_decref(earlier);
}

static void check_spec(const struct write *write, json_t *causes, json_t *unknown_formats)
{
    json_t *spec = value_member(write->object, "spec"), *versions = value_member(spec, "versions");
    struct version_survey survey = {causes, unknown_formats};
    check_group(write->object, causes);
    if (*value_text_or(spec, "scope", "") == '\0')
        cause_required(causes, NULL, "spec.scope");
    else
        report_unless_among(causes, FIELD("spec.scope"), value_member(spec, "scope"),
                            WORDS("Cluster", "Namespaced"));
    check_versions(&survey, versions);
    report_bad_label(causes, FIELD("spec.version"),
                     value_member(json_array_get(versions, 0), "name"), false);
    check_names(value_member(spec, "names"), causes);
    check_parts(&survey, FIELD("spec"), json_array_get(versions, 0), true);
    check_conversion(value_member(spec, "conversion"), causes);
    for (const char *const *path =
             WORDS("spec.scope", "spec.names.kind", "spec.group", "spec.names.plural");
         *path != NULL; path++)
        kinds_check_immutable(write, *path, causes);
    check_stored_versions(write->object, causes);
}

void crd_validate(const struct write *write, json_t *causes)
{
    json_t *crd = write->object, *spec = value_member(crd, "spec");
    const char *name = object_text(crd, "name");
    const char *plural = value_text_or(value_member(spec, "names"), "plural", "");
    if (write->old == NULL &&
        !text_is(text_after(text_after(name, plural), "."), value_text_or(spec, "group", "")))
        cause_invalid_text(causes, name, "must be spec.names.plural+\".\"+spec.group",
                           "metadata.name");
    json_t *unknown_formats = json_object();
    if (json_array_size(value_member(spec, "versions")) > CRD_MAX_VERSIONS)
        cause_forbidden(causes, "must have at most 100 versions", "spec.versions");
    else if (!json_equal(spec, value_member(write->old, "spec")))
        check_spec(write, causes, unknown_formats);
    check_approval(crd, causes);
    if (value_is_true(spec, "preserveUnknownFields"))
        report_invalid(causes, FIELD("spec.preserveUnknownFields"), json_true(),
                       "cannot set to true, set " X_PRESERVE
                       " to true in spec.versions[*].schema instead");
    if (json_array_size(causes) == 0)
        warn_of_formats(write, unknown_formats);
    json_decref(unknown_formats);
}
