#include "faults/placeholders.h"

#include "base/path.h"
#include "base/text.h"
#include "base/value.h"

void placeholders_check(const struct node *node, bool has_object, struct problem *problem)
{
    NODE_EACH (child, node)
        placeholders_check(child, has_object, problem);
    const char *text = node != NULL && node->text != NULL ? node->text : "";
    for (; (text = strstr(text, "${object")) != NULL; text++) {
        if (!has_object)
            problem_at(problem, node, "${object...} is known only in interleave and reply");
        if (!text_after(text, "${object.name}") && !text_after(text, "${object.namespace}"))
            problem_at(problem, node, "an object has only ${object.name} and ${object.namespace}");
    }
}

static json_t *object_part(struct placeholders *placeholders, const char *part)
{
    if (placeholders->object == NULL) {
        const char *name = placeholders->object_name, *slash = strchr(name, '/');
        char *namespace = xstrndup(name, slash != NULL ? (size_t)(slash - name) : 0);
        placeholders->object =
            json_pack("{so so}", "namespace", value_from_bytes(namespace), "name",
                      value_from_bytes(*namespace != '\0' ? slash + 1 : name));
        free(namespace);
    }
    return json_object_get(placeholders->object, part);
}

static json_t *request_part(struct placeholders *placeholders, const char *path)
{
    json_t *value = path_first(placeholders->call->params, path, PATH_LISTS | PATH_DOTTED_KEYS);
    if (value == NULL && placeholders->missing == NULL)
        placeholders->missing = xstrdup(path);
    return value;
}

static json_t *variable(struct placeholders *placeholders, const char *name)
{
    if (placeholders->variables == NULL) {
        json_t *files = json_object();
        placeholders->variables = json_object();
        services_describe(placeholders->services, placeholders->variables, files);
        json_decref(files);
    }
    return json_object_get(placeholders->variables, name);
}

/* The value of the placeholder that starts `text`, and its length; NULL if there is none. */
static json_t *look_up(struct placeholders *placeholders, const char *text, size_t *length)
{
    if (!text_after(text, "${"))
        return NULL;
    size_t name_length = strcspn(text + 2, "${}");
    if (text[2 + name_length] != '}')
        return NULL;
    *length = name_length + strlen("${}");
    char *name = xstrndup(text + 2, name_length);
    const char *part = text_after(name, "object.");
    const char *path = placeholders->call != NULL ? text_after(name, "request.") : NULL;
    json_t *value = part != NULL   ? object_part(placeholders, part)
                    : path != NULL ? request_part(placeholders, path)
                                   : variable(placeholders, name);
    free(name);
    return value;
}

static void write_value(json_t *value, placeholder_writer *write, struct buffer *out)
{
    struct buffer json = {0};
    if (!json_is_string(value))
        buffer_add_json(&json, value);
    write(out, json_is_string(value) ? json_string_value(value) : buffer_text(&json));
    buffer_free(&json);
}

void placeholders_fill_text(struct placeholders *placeholders, const char *text,
                            placeholder_writer *write, struct buffer *out)
{
    for (const char *start; (start = strstr(text, "${")) != NULL;) {
        size_t length = 0;
        json_t *value = look_up(placeholders, start, &length);
        buffer_append(out, text, (size_t)(start - text) + (value != NULL ? 0 : 2));
        if (value != NULL)
            write_value(value, write, out);
        text = start + (value != NULL ? length : 2);
    }
    buffer_add(out, text);
}

static json_t *fill_string(struct placeholders *placeholders, const char *text)
{
    size_t length = 0;
    json_t *whole = look_up(placeholders, text, &length);
    if (whole != NULL && text[length] == '\0')
        return json_deep_copy(whole);
    struct buffer filled = {0};
    placeholders_fill_text(placeholders, text, buffer_add, &filled);
    json_t *string = value_from_bytes(buffer_text(&filled));
    buffer_free(&filled);
    return string;
}

json_t *placeholders_fill(struct placeholders *placeholders, json_t *value)
{
    if (json_is_string(value))
        return fill_string(placeholders, json_string_value(value));
    json_t *filled = json_copy(value), *member;
    const char *key;
    json_object_foreach (value, key, member)
        json_object_set_new(filled, key, placeholders_fill(placeholders, member));
    ITEM_EACH (item, value)
        json_array_set_new(filled, item_index, placeholders_fill(placeholders, item));
    return filled;
}

void placeholders_free(struct placeholders *placeholders)
{
    json_decref(placeholders->object);
    json_decref(placeholders->variables);
    free(placeholders->missing);
}
