#include "apis/aws/form.h"

#include "base/text.h"

#define LIST_MEMBERS "member"

struct form_reader {
    json_t *params;
    size_t count;
    char *message;
};

/* Builds nested objects only, since list items may come in any order: `fold` makes the lists. */
static char *place(json_t *object, const char *name, json_t *value)
{
    const char *part = name;
    for (size_t depth = 1; depth <= FORM_MAX_DEPTH; depth++) {
        size_t length = strcspn(part, ".");
        json_t *inner = json_object_getn(object, part, length);
        if (length == 0)
            return xasprintf("The parameter name '%s' has an empty part", name);
        if (inner != NULL && (part[length] == '\0' || !json_is_object(inner)))
            return xasprintf("The parameter '%.*s' is given more than once",
                             (int)(part + length - name), name);
        if (part[length] == '\0') {
            json_object_setn_nocheck(object, part, length, value);
            return NULL;
        }
        if (inner == NULL)
            json_object_setn_new_nocheck(object, part, length, inner = json_object());
        object = inner;
        part += length + 1;
    }
    return xasprintf("The parameter name '%s' has more than %d parts", name, FORM_MAX_DEPTH);
}

static bool take(void *context, json_t *name, json_t *value)
{
    struct form_reader *reader = context;
    if (++reader->count > FORM_MAX_PARAMETERS)
        reader->message = xasprintf("The request has more than %d parameters", FORM_MAX_PARAMETERS);
    else if (json_string_length(name) > FORM_MAX_NAME)
        reader->message = xasprintf("A parameter name is longer than %d bytes", FORM_MAX_NAME);
    else
        reader->message = place(reader->params, json_string_value(name), value);
    return reader->message == NULL;
}

static bool has_numbered_member(json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member)
        if (*key >= '0' && *key <= '9')
            return true;
    return false;
}

/* A new array of the members "1", "2" and so on, or NULL if there are others. */
static json_t *numbered_items(json_t *object)
{
    json_t *items = json_array(), *item;
    for (size_t i = 0; i < json_object_size(object); i++)
        json_array_append_new(items, json_null());
    const char *key;
    json_object_foreach (object, key, item) {
        int64_t number;
        if (*key < '1' || *key > '9' || !text_to_integer(key, &number) ||
            json_array_set(items, (size_t)number - 1, item) != 0) {
            json_decref(items);
            return NULL;
        }
    }
    return items;
}

/* Turns the members of `object` that stand for lists into arrays, innermost first. */
static char *fold(json_t *object, const char *object_name)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        json_t *member = json_object_iter_value(at);
        const char *key = json_object_iter_key(at);
        if (!json_is_object(member))
            continue;
        const char *name = strcmp(key, LIST_MEMBERS) == 0 ? object_name : key;
        char *message = fold(member, name);
        if (message != NULL)
            return message;
        const char *first = json_object_iter_key(json_object_iter(member));
        json_t *wrapped = json_object_iter_value(json_object_iter(member));
        if (json_object_size(member) == 1 && text_is(first, LIST_MEMBERS) && json_is_array(wrapped))
            json_object_iter_set(object, at, wrapped);
        else if (has_numbered_member(member) &&
                 json_object_iter_set_new(object, at, numbered_items(member)) != 0)
            return xasprintf("The items of '%s' must be numbered from 1, without gaps", name);
    }
    return NULL;
}

json_t *form_read(const struct http_request *request, char **message)
{
    struct form_reader reader = {.params = json_object()};
    const char *body = buffer_text(&request->body);
    if (http_form_each(request->query, take, &reader) && http_form_each(body, take, &reader) &&
        strlen(body) == request->body.length)
        *message = fold(reader.params, LIST_MEMBERS);
    else
        *message = reader.message != NULL
                       ? reader.message
                       : xstrdup("Parameters must be UTF-8 text without NUL characters");
    return reader.params;
}

static void write_leaf(struct buffer *out, const struct buffer *name, json_t *value)
{
    if (out->length > 0)
        buffer_add(out, "&");
    url_encode(out, buffer_text(name));
    buffer_add(out, "=");
    if (json_is_string(value))
        url_encode(out, json_string_value(value));
    else if (!json_is_array(value))
        buffer_add_json(out, value);
}

static void write_value(struct buffer *out, struct buffer *name, json_t *value)
{
    size_t length = name->length, index;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        buffer_printf(name, "%s%s", length > 0 ? "." : "", key);
        write_value(out, name, member);
        buffer_truncate(name, length);
    }
    bool entries = text_ends_with(buffer_text(name), "." FORM_MAP_ENTRIES);
    json_array_foreach (value, index, member) {
        buffer_printf(name, "%s.%zu", entries ? "" : "." LIST_MEMBERS, index + 1);
        write_value(out, name, member);
        buffer_truncate(name, length);
    }
    if (!json_is_object(value) && !json_is_null(value) && json_array_size(value) == 0)
        write_leaf(out, name, value);
}

void form_write(struct buffer *out, json_t *params)
{
    struct buffer name = {0};
    write_value(out, &name, params);
    buffer_free(&name);
}
