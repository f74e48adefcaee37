#include "apis/k8s/schema/go.h"

#include <math.h>

static const struct {
    const char *json, *go;
} type_names[] = {
    [JSON_OBJECT] = {"object", "map[string]interface {}"},
    [JSON_ARRAY] = {"array", "[]interface {}"},
    [JSON_STRING] = {"string", "string"},
    [JSON_INTEGER] = {"number", "int64"},
    [JSON_REAL] = {"number", "float64"},
    [JSON_TRUE] = {"bool", "bool"},
    [JSON_FALSE] = {"bool", "bool"},
    [JSON_NULL] = {"null", "nil"},
};

const char *go_json_type(const json_t *value)
{
    return type_names[json_typeof(value)].json;
}

const char *go_type(const json_t *value)
{
    return type_names[json_typeof(value)].go;
}

json_t *go_number(double real)
{
    bool is_whole = fabs(real) < 0x1p63 && real == trunc(real);
    return is_whole ? json_integer((json_int_t)real) : json_real(real);
}

void go_add_internal_type(struct buffer *out, const char *api_version, const char *kind)
{
    const char *package = strchr(api_version, '/') != NULL ? api_version : "core";
    buffer_printf(out, "%.*s.%s", (int)strcspn(package, "./"), package, kind);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char **sorted_keys(json_t *object)
{
    const char **keys = xcalloc(json_object_size(object) + 1, sizeof *keys);
    size_t count = 0;
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        keys[count++] = json_object_iter_key(at);
    qsort(keys, count, sizeof *keys, by_text);
    return keys;
}

void go_print(struct buffer *out, json_t *value)
{
    if (json_is_object(value)) {
        const char **keys = sorted_keys(value);
        buffer_add(out, "map[");
        for (size_t i = 0; keys[i] != NULL; i++) {
            buffer_printf(out, "%s%s:", i > 0 ? " " : "", keys[i]);
            go_print(out, json_object_get(value, keys[i]));
        }
        buffer_add(out, "]");
        free(keys);
    } else if (json_is_array(value)) {
        buffer_add(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            buffer_add(out, i > 0 ? " " : "");
            go_print(out, json_array_get(value, i));
        }
        buffer_add(out, "]");
    } else if (json_is_string(value)) {
        buffer_add(out, json_string_value(value));
    } else if (json_is_real(value)) {
        buffer_printf(out, "%.15g", json_real_value(value));
    } else if (value == NULL || json_is_null(value)) {
        buffer_add(out, "<nil>");
    } else {
        buffer_add_json(out, value);
    }
}

static int add_escaped(const char *text, size_t length, void *out)
{
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != '<' && text[i] != '>' && text[i] != '&')
            continue;
        buffer_append(out, text + start, i - start);
        buffer_printf(out, "\\u%04x", text[i]);
        start = i + 1;
    }
    buffer_append(out, text + start, length - start);
    return 0;
}

void go_marshal(struct buffer *out, const json_t *value)
{
    json_dump_callback(value, add_escaped, out, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
}
