/* Server-side apply. */
#include "apis/k8s/custom/declared.h"
#include "apis/k8s/object.h"
#include "apis/k8s/patch/conflicts.h"
#include "apis/k8s/patch/field_set.h"
#include "apis/k8s/schema/conform.h"
#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/syntax.h"
#include "base/text.h"

#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"

struct application {
    struct decoding *decoding;
    struct claim claim;
    struct layout layout;
    json_t *live; /* NULL for a new object */
    json_t *applied, *claimed, *owners;
};

/* Appends "GROUP/VERSION, Kind=KIND". */
static void add_type(struct buffer *out, json_t *object)
{
    const char *api_version = value_text_or(object, "apiVersion", "");
    buffer_printf(out, "%s%s, Kind=%s", strchr(api_version, '/') != NULL ? "" : "/", api_version,
                  value_text_or(object, "kind", ""));
}

static bool refuse_content(const struct application *application, bool merged, const char *cause)
{
    json_t *applied = application->applied;
    struct buffer message = {0};
    buffer_printf(&message, "failed to %s object (%s/%s; ",
                  merged ? "convert new" : "create typed patch", object_text(applied, "namespace"),
                  object_text(applied, "name"));
    add_type(&message, applied);
    buffer_add(&message, ")");
    if (merged) {
        buffer_add(&message, " to proper version: unable to convert unstructured object to ");
        add_type(&message, applied);
    }
    decoding_fail(application->decoding, 500, NULL, "%s: %s", message.data, cause);
    buffer_free(&message);
    return false;
}

static json_t *parse(struct decoding *decoding, const struct buffer *body)
{
    struct conformance reading = {0};
    struct buffer *error = &reading.error;
    json_t *applied = syntax_parse_yaml(body, &reading.remarks, error);
    if (applied == NULL) {
        decoding_fail(decoding, 400, "BadRequest",
                      "error decoding YAML: error converting YAML to JSON: %s", error->data);
    } else if (!json_is_object(applied) && !json_is_null(applied)) {
        decoding_fail(decoding, 400, "BadRequest",
                      "error decoding YAML: error unmarshaling JSON: while decoding JSON: json: "
                      "cannot unmarshal %s into Go value of type map[string]interface {}",
                      go_json_type(applied));
    } else if (!text_is(value_text(applied, "kind"), decoding->kind) ||
               !text_is(value_text(applied, "apiVersion"), decoding->api_version)) {
        add_type(error, applied);
        decoding_fail(decoding, 400, "BadRequest", "invalid object type: %s", error->data);
    } else if (json_is_array(object_meta(applied, "managedFields"))) {
        decoding_fail(decoding, 400, "BadRequest", "metadata.managedFields must be nil");
    } else if (!decoding_tolerates(decoding, reading.remarks, error)) {
        decoding_fail(decoding, 400, "BadRequest", "error strict decoding YAML: %s", error->data);
    } else {
        conformance_free(&reading);
        return applied;
    }
    conformance_free(&reading);
    json_decref(applied);
    return NULL;
}

static bool check_and_claim(struct application *application)
{
    struct conformance check = {DIALECT_APPLY};
    json_t *fitted = conform_object(&check, application->decoding, application->applied);
    if (fitted != NULL)
        custom_check_declared(application->decoding->custom_schema, application->applied,
                              &check.error);
    if (check.error.length == 0)
        application->claimed =
            fields_claimed(application->layout, application->applied, &check.error);
    bool sound = check.error.length == 0 || refuse_content(application, false, check.error.data);
    claim_narrow(&application->claim, &application->claimed);
    json_decref(fitted);
    conformance_free(&check);
    return sound;
}

/* What was there before ownership was recorded gets an owner, so that it can conflict. */
static void adopt_untracked(struct application *application)
{
    if (application->live == NULL || json_array_size(application->owners) > 0)
        return;
    struct field_manager earlier = *application->claim.manager;
    earlier.name = "before-first-apply";
    owners_update(application->owners, &(struct claim){application->decoding, &earlier}, NULL,
                  application->live);
}

/* The live object with the applied one over it, less what the manager alone owned and left out. */
static json_t *merge_and_prune(const struct application *application)
{
    json_t *own = owners_find(application->owners, &application->claim), *entry;
    json_t *merged = fields_merge(application->layout, application->live, application->applied);
    if (own == NULL)
        return merged;
    json_t *owned = json_incref(application->claimed);
    size_t index;
    field_set_add(&owned, untracked_fields());
    json_array_foreach (application->owners, index, entry)
        if (entry != own)
            field_set_add(&owned, owner_fields(entry));
    json_t *pruned = fields_prune(application->layout, merged, owner_fields(own), owned);
    json_decref(owned);
    json_decref(merged);
    if (application->decoding->custom)
        return pruned;
    /* Pruning takes an applied empty list too. Kinds that keep such lists must get it back now, or
     * the same apply would change them again. */
    merged = fields_merge(application->layout, pruned, application->applied);
    json_decref(pruned);
    return merged;
}

/* The annotation of client-side apply, if it is kubectl that now applies on the server's side. */
static const char *last_applied_in(const struct application *application, json_t *object)
{
    const char *text = value_text(object_meta(object, "annotations"), LAST_APPLIED);
    return text_is(application->claim.manager->name, "kubectl") && !text_is(text, "") ? text : NULL;
}

/* kubectl may take over the fields that are still as its client-side apply left them. */
static void excuse_client_side_fields(const struct application *application, json_t **contested)
{
    const char *text = last_applied_in(application, application->live);
    json_t *last = text != NULL ? json_loads(text, 0, NULL) : NULL;
    if (text_is(value_text(last, "apiVersion"), application->decoding->api_version) &&
        !value_is_too_deep(last)) {
        struct buffer error = {0};
        json_t *excused = fields_claimed(application->layout, last, &error);
        struct difference since = fields_compare(application->layout, last, application->live);
        field_set_remove(&excused, since.written);
        field_set_remove(&excused, since.removed);
        field_set_remove(contested, excused);
        difference_free(&since);
        json_decref(excused);
        buffer_free(&error);
    }
    json_decref(last);
}

/* Keeps that annotation current, so that kubectl can go back to client-side apply. */
static void refresh_last_applied(const struct application *application, json_t *object)
{
    if (last_applied_in(application, object) == NULL)
        return;
    json_t *applied = json_copy(application->applied);
    json_t *metadata = value_unshare_member(applied, "metadata");
    json_object_del(value_unshare_member(metadata, "annotations"), LAST_APPLIED);
    struct buffer text = {0};
    go_marshal(&text, applied);
    buffer_add(&text, "\n");
    json_t *annotations = value_unshare_member(object_metadata(object), "annotations");
    if (text.length < MAX_ANNOTATION_BYTES)
        json_object_set_new(annotations, LAST_APPLIED, json_string(text.data));
    else
        json_object_del(annotations, LAST_APPLIED);
    buffer_free(&text);
    json_decref(applied);
}

static bool take_ownership(struct application *application, json_t *merged)
{
    const struct claim *claim = &application->claim;
    struct difference difference = claim_compare(claim, application->live, merged);
    json_t *contested = claim->manager->force ? NULL : json_incref(difference.written);
    if (contested != NULL)
        excuse_client_side_fields(application, &contested);
    json_t *conflict = conflicts_status(application->owners, claim, contested);
    if (conflict != NULL) {
        decoding_fail_with(application->decoding, conflict);
    } else {
        owners_yield(application->owners, &difference);
        owners_set(application->owners, claim, application->claimed,
                   !json_equal(application->live, merged));
    }
    json_decref(contested);
    difference_free(&difference);
    return conflict == NULL;
}

static json_t *carry_out(struct application *application)
{
    adopt_untracked(application);
    json_t *merged = merge_and_prune(application), *object = NULL;
    struct conformance conformance = {DIALECT_STRATEGIC};
    if (take_ownership(application, merged)) {
        object = conform_object(&conformance, application->decoding, merged);
        if (object == NULL)
            refuse_content(application, true, conformance.error.data);
    }
    if (object != NULL) {
        refresh_last_applied(application, object);
        owners_store(json_incref(application->owners), application->decoding, object);
    }
    conformance_free(&conformance);
    json_decref(merged);
    return object;
}

json_t *patch_apply_value(struct decoding *decoding, const struct field_manager *manager,
                          json_t *live, json_t *applied)
{
    struct application application = {
        .decoding = decoding,
        .claim = {decoding, manager, .applies = true},
        .layout = layout_of(decoding),
        .live = live,
        .applied = applied,
        .owners = owners_of(live),
    };
    json_t *object = check_and_claim(&application) ? carry_out(&application) : NULL;
    json_decref(application.claimed);
    json_decref(application.owners);
    return object;
}

json_t *patch_apply(struct decoding *decoding, const struct field_manager *manager, json_t *live,
                    const struct buffer *body)
{
    json_t *applied = parse(decoding, body);
    json_t *object = applied != NULL ? patch_apply_value(decoding, manager, live, applied) : NULL;
    json_decref(applied);
    return object;
}
