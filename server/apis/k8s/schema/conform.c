#include "apis/k8s/schema/conform.h"

#include "apis/k8s/schema/failure.h"
#include "apis/k8s/schema/go.h"
#include "apis/k8s/schema/mismatch.h"
#include "apis/k8s/schema/quantity.h"
#include "apis/k8s/schema/times.h"
#include "base/text.h"
#include "base/value.h"

#define BASE64_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Each fit_ function returns a new reference, to the very value it was given if that fits as it is,
 * or NULL with an error. */
static json_t *fit_value(struct conformance *conformance, const struct place *place,
                         const struct k8s_type *type, json_t *value);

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
    if (!conformance->allows_nul && holds_nul(value))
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

static json_t *fit_quantity(struct conformance *conformance, enum quantity_precision precision,
                            json_t *value)
{
    if (conformance->dialect == DIALECT_APPLY)
        return json_incref(value);
    const char *problem;
    json_t *canonical = quantity_canonical(value, precision, &problem);
    if (canonical == NULL)
        buffer_add(&conformance->error, problem);
    return canonical;
}

static json_t *fit_list(struct conformance *conformance, const struct place *place,
                        const struct k8s_type *type, json_t *list)
{
    json_t *result = json_incref(list), *item;
    size_t index;
    json_array_foreach (list, index, item) {
        json_t *fitted =
            fit_value(conformance, &(struct place){place, .index = index}, type->item, item);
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
                       const struct k8s_type *type, json_t *map)
{
    json_t *result = json_incref(map), *item;
    bool holds_resources = text_is(type->go_name, "v1.ResourceList");
    const char *key;
    json_object_foreach (map, key, item) {
        json_t *fitted =
            holds_resources && !json_is_null(item)
                ? fit_quantity(conformance, QUANTITY_MILLI, item)
                : fit_value(conformance, &(struct place){place, key}, type->item, item);
        if (fitted == item) {
            json_decref(fitted);
        } else if (json_object_set_new_nocheck(value_unshare(&result), key, fitted) != 0) {
            json_decref(result);
            return NULL;
        }
    }
    return result;
}

static bool is_empty(const struct k8s_type *type, const json_t *value)
{
    switch (type->form) {
    case TYPE_TEXT:
    case TYPE_BYTES:
        return json_string_length(value) == 0;
    case TYPE_BOOL:
        return !json_is_true(value);
    case TYPE_INT32:
    case TYPE_INT64:
        return json_integer_value(value) == 0;
    case TYPE_LIST:
        return json_array_size(value) == 0;
    case TYPE_MAP:
        return json_object_size(value) == 0;
    default:
        return value == NULL || json_is_null(value);
    }
}

/* Takes over the field's value, which is NULL if unset, and returns what is printed, or NULL. An
 * empty list at the top stays until conform_for_storage. */
static json_t *as_printed(struct conformance *conformance, const struct place *place,
                          const struct k8s_field *field, json_t *value)
{
    bool is_always = field->flags & FIELD_ALWAYS, is_pointer = field->flags & FIELD_POINTER;
    if (value != NULL && (is_pointer || !is_empty(field->type, value) ||
                          (is_always && place->parent == NULL && json_is_array(value))))
        return value;
    enum type_form form = field->type->form;
    if (value != NULL && is_always && form != TYPE_LIST && form != TYPE_MAP && form != TYPE_BYTES)
        return value;
    json_decref(value);
    if (!is_always)
        return NULL;
    return is_pointer || form == TYPE_BYTES
               ? json_null()
               : fit_value(conformance, place, field->type, json_null());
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

/* Reads in the order given, as errors come. Sets `values`, in the order of the type, to what is
 * printed of each field, or NULL. */
static bool fit_members(struct conformance *conformance, const struct place *place,
                        const struct k8s_type *type, json_t *object, json_t **values)
{
    const char *owner = place->parent == NULL ? place->name : type_short_name(type);
    bool sound = ++conformance->structs <= SCHEMA_MAX_STRUCTS;
    if (!sound)
        buffer_add(&conformance->error, SCHEMA_TOO_MANY_STRUCTS);
    for (void *at = json_object_iter(object); at != NULL && sound;
         at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        json_t *given = json_object_iter_value(at);
        const struct k8s_field *field = type_field(type, key);
        struct place inner = {place, key, .owner = owner};
        if (field != NULL && !json_is_null(given)) {
            conformance->allows_nul = field->flags & FIELD_ALLOWS_NUL;
            json_t *value = fit_value(conformance, &inner, field->type, given);
            conformance->allows_nul = false;
            values[field - type->fields] = value;
            sound = value != NULL;
        } else if (field == NULL && !type_is_open(type)) {
            sound = take_unknown(conformance, &inner);
        }
    }
    for (size_t i = 0; i < type->count && sound; i++)
        if (values[i] != NULL || (type->fields[i].flags & FIELD_ALWAYS))
            values[i] = as_printed(conformance, place, &type->fields[i], values[i]);
    return sound && conformance->structs <= SCHEMA_MAX_STRUCTS;
}

/* Takes over the values, and only releases them if `object` is NULL. */
static void put_members(json_t *object, const struct k8s_type *type, json_t **values)
{
    for (size_t i = 0; i < type->count; i++)
        if (values[i] != NULL)
            json_object_set_new_nocheck(object, type->fields[i].name, values[i]);
}

static bool has_members(json_t *object, const struct k8s_type *type, json_t **values)
{
    void *at = json_object_iter(object);
    for (size_t i = 0; i < type->count; i++) {
        if (values[i] == NULL)
            continue;
        if (json_object_iter_value(at) != values[i] ||
            strcmp(json_object_iter_key(at), type->fields[i].name) != 0)
            return false;
        at = json_object_iter_next(object, at);
    }
    return at == NULL && json_is_object(object);
}

static json_t *fit_struct(struct conformance *conformance, const struct place *place,
                          const struct k8s_type *type, json_t *object)
{
    json_t *values[TYPE_MAX_FIELDS] = {0};
    bool sound = fit_members(conformance, place, type, object, values);
    json_t *changed = sound && !has_members(object, type, values) ? json_object() : NULL;
    put_members(changed, type, values);
    return sound && changed == NULL ? json_incref(object) : changed;
}

/* What null leaves in a Go value. */
static json_t *zero_of(const struct k8s_type *type)
{
    switch (type->form) {
    case TYPE_TEXT:
    case TYPE_BYTES:
        return json_string_nocheck("");
    case TYPE_BOOL:
        return json_false();
    case TYPE_INT32:
    case TYPE_INT64:
    case TYPE_DOUBLE:
    case TYPE_INT_OR_TEXT:
        return json_integer(0);
    case TYPE_QUANTITY:
        return json_string_nocheck("0");
    default:
        return json_null();
    }
}

static json_t *fit_value(struct conformance *conformance, const struct place *place,
                         const struct k8s_type *type, json_t *value)
{
    enum type_form form = type->form;
    json_int_t number = json_integer_value(value);
    bool is_int32 = json_is_integer(value) && number == (int32_t)number;
    if (form == TYPE_STRUCT && (json_is_object(value) || json_is_null(value)))
        return fit_struct(conformance, place, type, value);
    if (json_is_null(value))
        return zero_of(type);
    if (form == TYPE_ANY ||
        ((form == TYPE_TEXT || form == TYPE_INT_OR_TEXT) && json_is_string(value)))
        return fit_any(conformance, place, value);
    if (form == TYPE_MAP && json_is_object(value))
        return fit_map(conformance, place, type, value);
    if (form == TYPE_LIST && json_is_array(value))
        return fit_list(conformance, place, type, value);
    if (form == TYPE_BYTES && json_is_string(value))
        return fit_base64(conformance, value);
    if ((form == TYPE_TIME || form == TYPE_MICRO_TIME) && json_is_string(value))
        return fit_time(conformance, form == TYPE_MICRO_TIME, value);
    if (form == TYPE_QUANTITY)
        return fit_quantity(conformance, QUANTITY_NANO, value);
    if (form == TYPE_CHOICE)
        return fit_value(conformance, place, type_choose(type, value)->type, value);
    if (form == TYPE_DOUBLE && json_is_number(value))
        return json_is_real(value) ? go_number(json_real_value(value)) : json_incref(value);
    if ((form == TYPE_BOOL && json_is_boolean(value)) ||
        (form == TYPE_INT64 && json_is_integer(value)) ||
        ((form == TYPE_INT32 || form == TYPE_INT_OR_TEXT) && is_int32))
        return json_incref(value);
    mismatch_describe(&conformance->error, conformance->dialect, place, type, value);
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
    const struct k8s_type *type = type_of_decoding(decoding);
    const struct place top = {.name = decoding->kind, .apart = decoding->custom};
    json_t *object = json_object(), *values[TYPE_MAX_FIELDS] = {0};
    bool sound = fit_members(conformance, &top, type, value, values);
    /* Every kind starts with these two fields. */
    json_decref(values[0]);
    json_decref(values[1]);
    values[0] = json_string_nocheck(decoding->kind);
    values[1] = json_string_nocheck(decoding->api_version);
    put_members(object, type, values);
    if (!sound || (type_is_open(type) && !keep_other_fields(conformance, &top, value, object))) {
        json_decref(object);
        return NULL;
    }
    value_unshare_member(object, "metadata");
    return object;
}

json_t *conform_empty(const struct decoding *decoding)
{
    static json_t *by_kind;
    if (by_kind == NULL)
        by_kind = json_object();
    const struct k8s_type *type = type_of_decoding(decoding);
    json_t *by_package = value_ensure(by_kind, type->go_name, json_object);
    if (json_object_get(by_package, type->package) == NULL)
        json_object_set_new(by_package, type->package,
                            conform_object(&(struct conformance){0}, decoding, NULL));
    return json_object_get(by_package, type->package);
}

void conform_for_storage(const struct decoding *decoding, json_t *object)
{
    const struct k8s_type *type = type_of_decoding(decoding);
    for (const struct k8s_field *field = type->fields; field < type->fields + type->count; field++)
        if ((field->flags & FIELD_ALWAYS) && field->type->form == TYPE_LIST &&
            is_empty(field->type, json_object_get(object, field->name)))
            json_object_set_new_nocheck(object, field->name, json_null());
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
    if (options || type_of_kind(api_version, kind) == NULL) {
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
