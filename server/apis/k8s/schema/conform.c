#include "apis/k8s/schema/conform.h"

#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/layout.h"
#include "apis/k8s/schema/mismatch.h"
#include "apis/k8s/schema/times.h"
#include "base/text.h"
#include "base/value.h"

#define BASE64_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Each fit_ function returns a new reference, to the very value it was given if that fits as it is,
 * or NULL with an error. */
static json_t *fit_value(struct conformance *conformance, const struct place *place,
                         const struct shape *shape, json_t *value);

void conformance_free(struct conformance *conformance)
{
    json_decref(conformance->remarks);
    conformance->remarks = NULL;
    buffer_free(&conformance->error);
}

static json_t *refuse_at(struct conformance *conformance, const struct place *place,
                         const char *cause)
{
    buffer_add(&conformance->error, ".");
    place_add_path(&conformance->error, place);
    buffer_printf(&conformance->error, ": %s", cause);
    return NULL;
}

static bool holds_nul(json_t *value)
{
    const char *key;
    size_t index;
    json_t *member;
    if (json_is_string(value))
        return strlen(json_string_value(value)) != json_string_length(value);
    json_object_foreach (value, key, member)
        if (holds_nul(member))
            return true;
    json_array_foreach (value, index, member)
        if (holds_nul(member))
            return true;
    return false;
}

static json_t *fit_any(struct conformance *conformance, const struct place *place, json_t *value)
{
    if (holds_nul(value))
        return refuse_at(conformance, place, "must not hold a NUL character");
    return json_incref(value);
}

/* Where Go's decoder gives up, or -1. It passes over line breaks. */
static ptrdiff_t base64_flaw(const char *text, size_t length)
{
    size_t letters = 0, at = 0;
    for (size_t run = 1; run > 0; letters += run) {
        at += strspn(text + at, "\r\n");
        run = strspn(text + at, BASE64_LETTERS);
        at += run;
    }
    if (at == length)
        return letters % 4 == 0 ? -1 : (ptrdiff_t)(length - letters % 4);
    if (text[at] != '=' || letters % 4 < 2)
        return (ptrdiff_t)at;
    at += 1 + strspn(text + at + 1, "\r\n");
    if (letters % 4 == 2) {
        if (text[at] != '=')
            return (ptrdiff_t)(at == length ? at : at - 1);
        at += 1 + strspn(text + at + 1, "\r\n");
    }
    return at == length ? -1 : (ptrdiff_t)at;
}

static json_t *fit_base64(struct conformance *conformance, json_t *value)
{
    const char *text = json_string_value(value);
    ptrdiff_t flaw = base64_flaw(text, json_string_length(value));
    /* An apply checks the text only once it has been merged. */
    if (flaw >= 0 && conformance->dialect != DIALECT_APPLY) {
        buffer_printf(
            &conformance->error, "%sillegal base64 data at input byte %td",
            conformance->dialect == DIALECT_JSON ? "" : "error decoding from json: ", flaw);
        return NULL;
    }
    if (strpbrk(text, "\r\n") == NULL)
        return json_incref(value);
    struct buffer joined = {0};
    for (; *text != '\0'; text++)
        if (*text != '\r' && *text != '\n')
            buffer_append(&joined, text, 1);
    json_t *result = json_string_nocheck(buffer_text(&joined));
    buffer_free(&joined);
    return result;
}

static json_t *fit_time(struct conformance *conformance, bool micro, json_t *value)
{
    const char *text = json_string_value(value);
    struct instant instant;
    if (conformance->dialect == DIALECT_APPLY)
        return json_incref(value);
    if (!instant_parse(text, micro, &instant, &conformance->error))
        return NULL;
    bool usual = instant.seconds >= 0 && json_string_length(value) == sizeof "2006-01-02T15:04:05";
    return usual ? json_incref(value) : instant_to_json(instant, micro);
}

static json_t *fit_list(struct conformance *conformance, const struct place *place,
                        const struct shape *shape, json_t *list)
{
    json_t *result = json_incref(list), *item;
    size_t index;
    json_array_foreach (list, index, item) {
        json_t *fitted =
            fit_value(conformance, &(struct place){place, .index = index}, shape->item, item);
        if (fitted == item) {
            json_decref(fitted);
        } else if (json_array_set_new(value_unshare(&result), index, fitted) != 0) {
            json_decref(result);
            return NULL;
        }
    }
    return result;
}

static json_t *fit_map(struct conformance *conformance, const struct place *place,
                       const struct shape *shape, json_t *map)
{
    json_t *result = json_incref(map), *item;
    const char *key;
    json_object_foreach (map, key, item) {
        json_t *fitted = fit_value(conformance, &(struct place){place, key}, shape->item, item);
        if (fitted == item) {
            json_decref(fitted);
        } else if (json_object_set_new_nocheck(value_unshare(&result), key, fitted) != 0) {
            json_decref(result);
            return NULL;
        }
    }
    return result;
}

static bool is_empty(const struct shape *shape, const json_t *value)
{
    switch (shape->type) {
    case SHAPE_TEXT:
        return json_string_length(value) == 0;
    case SHAPE_BOOL:
        return !json_is_true(value);
    case SHAPE_INT32:
    case SHAPE_INT64:
        return json_integer_value(value) == 0;
    case SHAPE_LIST:
        return json_array_size(value) == 0;
    case SHAPE_MAP:
        return json_object_size(value) == 0;
    default:
        return value == NULL || json_is_null(value);
    }
}

/* Takes over the member's value, which is NULL if unset, and returns what is printed, or NULL. */
static json_t *as_printed(struct conformance *conformance, const struct place *place,
                          const struct member *member, json_t *value)
{
    if (value != NULL && (member->pointer || !is_empty(member->shape, value)))
        return value;
    json_decref(value);
    if (!member->always)
        return NULL;
    return member->pointer ? json_null()
                           : fit_value(conformance, place, member->shape, json_null());
}

static bool take_unknown(struct conformance *conformance, const struct place *place)
{
    if (conformance->dialect == DIALECT_APPLY)
        return refuse_at(conformance, place, "field not declared in schema") != NULL;
    struct buffer path = {0};
    place_add_path(&path, place);
    remark_on_field(&conformance->remarks, "unknown", buffer_text(&path));
    buffer_free(&path);
    return true;
}

/* Reads in the order given, as errors come. Sets `values`, in the order of the shape, to what is
 * printed of each member, or NULL. The keys of `known` are not unknown fields. */
static bool fit_members(struct conformance *conformance, const struct place *place,
                        const struct shape *shape, json_t *object, json_t *known, json_t **values)
{
    const char *owner = place->parent == NULL ? place->name : shape->message->short_name;
    bool sound = true;
    for (void *at = json_object_iter(object); at != NULL && sound;
         at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        json_t *given = json_object_iter_value(at);
        const struct member *member = shape_member(shape, key);
        struct place inner = {place, key, .owner = owner};
        if (member != NULL && !json_is_null(given)) {
            json_t *value = fit_value(conformance, &inner, member->shape, given);
            values[member - shape->members] = value;
            sound = value != NULL;
        } else if (member == NULL && !shape->open && json_object_get(known, key) == NULL) {
            sound = take_unknown(conformance, &inner);
        }
    }
    for (size_t i = 0; i < shape->count; i++)
        values[i] = as_printed(conformance, place, &shape->members[i], values[i]);
    return sound;
}

/* Takes over the values, and only releases them if `object` is NULL. */
static void put_members(json_t *object, const struct shape *shape, json_t **values)
{
    for (size_t i = 0; i < shape->count; i++)
        if (values[i] != NULL)
            json_object_set_new_nocheck(object, shape->members[i].name, values[i]);
}

static bool has_members(json_t *object, const struct shape *shape, json_t **values)
{
    void *at = json_object_iter(object);
    for (size_t i = 0; i < shape->count; i++) {
        if (values[i] == NULL)
            continue;
        if (json_object_iter_value(at) != values[i] ||
            strcmp(json_object_iter_key(at), shape->members[i].name) != 0)
            return false;
        at = json_object_iter_next(object, at);
    }
    return at == NULL && json_is_object(object);
}

static json_t *fit_struct(struct conformance *conformance, const struct place *place,
                          const struct shape *shape, json_t *object)
{
    json_t *values[SHAPE_MAX_MEMBERS] = {0};
    bool sound = fit_members(conformance, place, shape, object, NULL, values);
    json_t *changed = sound && !has_members(object, shape, values) ? json_object() : NULL;
    put_members(changed, shape, values);
    return sound && changed == NULL ? json_incref(object) : changed;
}

/* What null leaves in a Go value. */
static json_t *zero_of(const struct shape *shape)
{
    switch (shape->type) {
    case SHAPE_TEXT:
    case SHAPE_BASE64:
        return json_string_nocheck("");
    case SHAPE_BOOL:
        return json_false();
    default:
        return json_null();
    }
}

static json_t *fit_value(struct conformance *conformance, const struct place *place,
                         const struct shape *shape, json_t *value)
{
    enum shape_type type = shape->type;
    json_int_t number = json_integer_value(value);
    if (type == SHAPE_STRUCT && (json_is_object(value) || json_is_null(value)))
        return fit_struct(conformance, place, shape, value);
    if (json_is_null(value))
        return zero_of(shape);
    if (type == SHAPE_ANY || (type == SHAPE_TEXT && json_is_string(value)))
        return shape->allows_nul ? json_incref(value) : fit_any(conformance, place, value);
    if (type == SHAPE_MAP && json_is_object(value))
        return fit_map(conformance, place, shape, value);
    if (type == SHAPE_LIST && json_is_array(value))
        return fit_list(conformance, place, shape, value);
    if (type == SHAPE_BASE64 && json_is_string(value))
        return fit_base64(conformance, value);
    if ((type == SHAPE_TIME || type == SHAPE_MICRO_TIME) && json_is_string(value))
        return fit_time(conformance, type == SHAPE_MICRO_TIME, value);
    if ((type == SHAPE_BOOL && json_is_boolean(value)) ||
        (type == SHAPE_INT64 && json_is_integer(value)) ||
        (type == SHAPE_INT32 && json_is_integer(value) && number == (int32_t)number))
        return json_incref(value);
    mismatch_describe(&conformance->error, conformance->dialect, place, shape, value);
    return NULL;
}

static bool keep_other_fields(struct conformance *conformance, const struct place *top,
                              json_t *value, json_t *object)
{
    const char *key;
    json_t *given;
    json_object_foreach (value, key, given) {
        if (json_object_get(object, key) != NULL)
            continue;
        json_t *kept = fit_any(conformance, &(struct place){top, key}, given);
        if (json_object_set_new_nocheck(object, key, kept) != 0)
            return false;
    }
    return true;
}

json_t *conform_object(struct conformance *conformance, const struct decoding *decoding,
                       json_t *value)
{
    const struct shape *shape = shape_of(decoding);
    const struct place top = {.name = decoding->kind, .apart = decoding->custom};
    json_t *object = json_object();
    json_object_set_new_nocheck(object, "kind", json_string_nocheck(decoding->kind));
    json_object_set_new_nocheck(object, "apiVersion", json_string_nocheck(decoding->api_version));
    json_t *values[SHAPE_MAX_MEMBERS] = {0};
    bool sound = fit_members(conformance, &top, shape, value, object, values);
    put_members(object, shape, values);
    if (!sound || (shape->open && !keep_other_fields(conformance, &top, value, object))) {
        json_decref(object);
        return NULL;
    }
    value_unshare_member(object, "metadata");
    return object;
}

json_t *conform_empty(const struct decoding *decoding)
{
    struct shape *shape = (struct shape *)shape_of(decoding);
    if (shape->empty == NULL)
        shape->empty = conform_object(&(struct conformance){0}, decoding, NULL);
    return shape->empty;
}

void conform_for_storage(const struct decoding *decoding, json_t *object)
{
    const struct shape *shape = shape_of(decoding);
    for (const struct member *member = shape->members; member < shape->members + shape->count;
         member++)
        if (member->always && member->shape->type == SHAPE_LIST &&
            is_empty(member->shape, json_object_get(object, member->name)))
            json_object_set_new_nocheck(object, member->name, json_null());
}

static bool is_registered(const char *api_version, const char *kind)
{
    struct decoding other = {api_version, kind};
    return !shape_of(&other)->open || layout_is_known(&other);
}

static const char *named_or(json_t *value, const char *key, const char *absent)
{
    const char *text = value_text_or(value, key, "");
    return *text != '\0' ? text : absent;
}

bool conform_type(struct conformance *conformance, const struct decoding *decoding, json_t *value)
{
    const char *kind = named_or(value, "kind", decoding->kind);
    const char *api_version = named_or(value, "apiVersion", decoding->api_version);
    bool options = text_is(decoding->kind, "DeleteOptions");
    if (text_is(kind, decoding->kind) && (options || text_is(api_version, decoding->api_version)))
        return true;
    if (options || !is_registered(api_version, kind)) {
        buffer_printf(&conformance->error,
                      "no kind \"%s\" is registered for version \"%s\" in scheme \"%s\"", kind,
                      api_version,
                      options ? "pkg/apis/meta/internalversion/scheme/register.go:27"
                              : "pkg/api/legacyscheme/scheme.go:30");
        return false;
    }
    buffer_printf(&conformance->error, "converting (v1.%s) to (", kind);
    go_add_internal_type(&conformance->error, decoding->api_version, decoding->kind);
    buffer_add(&conformance->error, "): unknown conversion");
    return false;
}
