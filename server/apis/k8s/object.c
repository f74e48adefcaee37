#include "apis/k8s/object.h"

#include "base/text.h"

static json_t *copy_or_empty(json_t *object)
{
    return json_is_object(object) ? json_copy(object) : json_object();
}

json_t *object_edit(json_t *object)
{
    json_t *copy = json_copy(object);
    json_object_set_new_nocheck(copy, "metadata", copy_or_empty(object_metadata(object)));
    return copy;
}

static json_t *clone_members(json_t *object, const char *spared)
{
    json_t *clone = json_object(), *member;
    const char *key;
    json_object_foreach (object, key, member)
        json_object_set_new_nocheck(
            clone, key, strcmp(key, spared) == 0 ? json_incref(member) : value_clone(member));
    return clone;
}

json_t *object_clone(json_t *object)
{
    json_t *clone = clone_members(object, "metadata");
    json_object_set_new_nocheck(clone, "metadata",
                                clone_members(object_metadata(object), "managedFields"));
    return clone;
}

void object_set_new_at(json_t *object, const char *path, json_t *value)
{
    object_set_at(object, path, value);
    json_decref(value);
}

void object_add_at(json_t *object, const char *path, const char *key, json_t *value)
{
    json_t *members = copy_or_empty(value_at(object, path));
    json_object_set_new(members, key, value);
    object_set_new_at(object, path, members);
}

void object_set_listed(json_t *object, const char *path, const char *text, bool present)
{
    json_t *list = value_at(object, path);
    if (value_has_text(list, text) == present)
        return;
    json_t *kept = json_array(), *other;
    size_t index;
    json_array_foreach (list, index, other)
        if (!text_is(json_string_value(other), text))
            json_array_append(kept, other);
    if (present)
        json_array_append_new(kept, json_string(text));
    object_set_at(object, path, json_array_size(kept) > 0 ? kept : NULL);
    json_decref(kept);
}

void object_set_finalizer(json_t *object, const char *finalizer, bool present)
{
    object_set_listed(object_metadata(object), "finalizers", finalizer, present);
}

void object_count_generation(json_t *object, int change)
{
    json_int_t generation = json_integer_value(object_meta(object, "generation"));
    if (generation < INT64_MAX)
        json_object_set_new(object_metadata(object), "generation",
                            json_integer(generation + change));
}

json_t *version_new(uint64_t revision)
{
    struct buffer digits = {0};
    buffer_add_number(&digits, (long long)revision);
    json_t *version = json_stringn_nocheck(digits.data, digits.length);
    buffer_free(&digits);
    return version;
}

bool version_parse(const char *text, uint64_t *revision)
{
    int64_t number = 0;
    bool valid = *text == '\0' || (*text >= '0' && text_to_integer(text, &number));
    *revision = (uint64_t)number;
    return valid;
}

bool values_match(const json_t *value, const json_t *other)
{
    return value == other || json_equal(value, other);
}

json_t *timestamp_new(int64_t milliseconds)
{
    /* All the writes of one second share a string. */
    static json_t *last;
    static int64_t last_second;
    if (last == NULL || milliseconds / 1000 != last_second) {
        char text[TIME_TEXT_SIZE];
        last_second = milliseconds / 1000;
        json_decref(last);
        last = json_string_nocheck(text_from_time(milliseconds * 1000, 0, text));
    }
    return json_incref(last);
}

json_t *base64_new(const void *bytes, size_t length)
{
    struct buffer encoded = {0};
    base64_encode(&encoded, bytes, length);
    json_t *result = json_string_nocheck(buffer_text(&encoded));
    buffer_free(&encoded);
    return result;
}
