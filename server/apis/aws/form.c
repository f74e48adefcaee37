#include "apis/aws/form.h"

#include <limits.h>

#include "base/text.h"
#include "base/value.h"

#define LIST_MEMBERS "member"
#define NOT_TEXT "Parameters must be UTF-8 text without NUL characters"

struct form_reader {
    json_t *params;
    struct form_head *head;
    size_t count;
    size_t gaps; /* list items may come in any order, so a null holds the place of a later one */
    char *message;
};

/* A name or a value, decoded and followed by a NUL. */
struct form_text {
    const char *text;
    size_t length;
    bool is_ascii;
};

PRINTF_LIKE(2, 3)
static bool refuse(struct form_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->message = xvasprintf(format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_numbering(struct form_reader *reader, const char *list, size_t length)
{
    return refuse(reader, "The items of '%.*s' must be numbered from 1, without gaps", (int)length,
                  list);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* The position that a part of a name gives an item, or SIZE_MAX if no list can have it. */
static size_t position_in(const char *part, size_t length)
{
    char *end;
    size_t number = strtoul(part, &end, 10);
    return is_digit(*part) && *part != '0' && end == part + length && number <= FORM_MAX_PARAMETERS
               ? number - 1
               : SIZE_MAX;
}

/* Sets an item, and fills the gap before it. False if no form can fill so many gaps. */
static bool set_item(struct form_reader *reader, json_t *list, size_t position, json_t *item)
{
    if (position < json_array_size(list)) {
        reader->gaps--;
        json_array_set_new(list, position, item);
        return true;
    }
    for (; json_array_size(list) < position; reader->gaps++)
        json_array_append_new(list, json_null());
    json_array_append_new(list, item);
    return reader->gaps <= FORM_MAX_PARAMETERS;
}

/* Steps over the dot after a part, and over a "member" that only leads to a number. */
static const char *next_part(const char *end, size_t *depth)
{
    const char *number = text_after(end, "." LIST_MEMBERS ".");
    bool skips = number != NULL && is_digit(*number);
    *depth += 1 + skips;
    return skips ? number : end + 1;
}

static bool place(struct form_reader *reader, const char *name, json_t *value)
{
    json_t *outer = reader->params;
    const char *part = name, *key = name; /* the last part that was no number */
    size_t key_length = 0;
    for (size_t depth = 1; depth <= FORM_MAX_DEPTH;) {
        size_t length = (size_t)(strchrnul(part, '.') - part);
        bool is_item = json_is_array(outer), is_last = part[length] == '\0';
        size_t position = is_item ? position_in(part, length) : 0;
        if (length == 0)
            return refuse(reader, "The parameter name '%s' has an empty part", name);
        if (position == SIZE_MAX)
            return refuse_numbering(reader, key, key_length);
        if (!is_item) {
            key = part;
            key_length = length;
        }
        const char *next = is_last ? "" : next_part(part + length, &depth);
        json_t *inner =
            is_item ? json_array_get(outer, position) : json_object_getn(outer, part, length);
        if (inner == NULL || json_is_null(inner)) {
            inner = is_last ? json_incref(value) : is_digit(*next) ? json_array() : json_object();
            if (!is_item)
                json_object_setn_new_nocheck(outer, part, length, inner);
            else if (!set_item(reader, outer, position, inner))
                return refuse_numbering(reader, key, key_length);
        } else if (is_last || json_is_string(inner)) {
            return refuse(reader, "The parameter '%.*s' is given more than once",
                          (int)(part + length - name), name);
        } else if (json_is_array(inner) != is_digit(*next)) {
            return refuse_numbering(reader, key, key_length);
        }
        if (is_last)
            return true;
        outer = inner;
        part = next;
    }
    return refuse(reader, "The parameter name '%s' has more than %d parts", name, FORM_MAX_DEPTH);
}

static bool is_utf8(const struct form_text *text)
{
    json_t *string = text->is_ascii ? json_true() : json_stringn(text->text, text->length);
    json_decref(string);
    return string != NULL;
}

/* Where the head keeps the parameter of that name, or NULL. */
static char *head_member(struct form_head *head, const struct form_text *name)
{
    if (head != NULL && text_is(name->text, "Action"))
        return head->action;
    return head != NULL && text_is(name->text, "Version") ? head->version : NULL;
}

static bool take(struct form_reader *reader, const struct form_text *name,
                 const struct form_text *value)
{
    if (++reader->count > FORM_MAX_PARAMETERS)
        return refuse(reader, "The request has more than %d parameters", FORM_MAX_PARAMETERS);
    if (name->length > FORM_MAX_NAME)
        return refuse(reader, "A parameter name is longer than %d bytes", FORM_MAX_NAME);
    if (!is_utf8(name) || !is_utf8(value))
        return refuse(reader, NOT_TEXT);
    char *member = head_member(reader->head, name);
    if (member != NULL && *member != '\0')
        return refuse(reader, "The parameter '%s' is given more than once", name->text);
    if (member != NULL) {
        size_t length = value->length < FORM_HEAD_SIZE ? value->length : FORM_HEAD_SIZE - 1;
        *(char *)mempcpy(member, value->text, length) = '\0';
        return true;
    }
    json_t *string = json_stringn_nocheck(value->text, value->length);
    bool placed = place(reader, name->text, string);
    json_decref(string);
    return placed;
}

static int hex_value(char digit)
{
    char lower = (char)(digit | 0x20);
    return is_digit(digit) ? digit - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* The usual bytes, which are ASCII and stand for themselves. */
static const bool is_plain[UCHAR_MAX + 1] = {['-' ... '<'] = true, ['>' ... '~'] = true};

/* Decodes from `*at` up to "&", `stop` or the end, into `out`. False for an encoded NUL. */
static bool decode(const char **at, char stop, char *out, struct form_text *decoded)
{
    const char *in = *at;
    char *end = out, byte;
    bool is_ascii = true;
    for (;; in++) {
        while (is_plain[(unsigned char)(byte = *in)]) {
            *end++ = byte;
            in++;
        }
        if (byte == '\0' || byte == '&' || byte == stop)
            break;
        if (byte == '+') {
            byte = ' ';
        } else if (byte == '%' && hex_value(in[1]) >= 0 && hex_value(in[2]) >= 0) {
            byte = (char)(hex_value(in[1]) * 16 + hex_value(in[2]));
            in += 2;
        }
        if (byte == '\0')
            return false;
        is_ascii = is_ascii && (byte & 0x80) == 0;
        *end++ = byte;
    }
    *end = '\0';
    *decoded = (struct form_text){out, (size_t)(end - out), is_ascii};
    *at = in;
    return true;
}

static bool read_pairs(struct form_reader *reader, const char *form, size_t length)
{
    if (length == 0)
        return true;
    char *scratch = xmalloc(length + 2);
    const char *at = form;
    while (reader->message == NULL && *at != '\0') {
        struct form_text name, value;
        if (*at == '&') {
            at++;
            continue;
        }
        bool is_text = decode(&at, '=', scratch, &name);
        at += *at == '=';
        if (is_text && decode(&at, '&', scratch + name.length + 1, &value))
            take(reader, &name, &value);
        else
            refuse(reader, NOT_TEXT);
    }
    free(scratch);
    return reader->message == NULL && (at == form + length || refuse(reader, NOT_TEXT));
}

/* The key of a list with a gap in `value`, which itself is under `key`; or NULL. */
static const char *find_gap(json_t *value, const char *key)
{
    const char *found = json_is_null(value) ? key : NULL, *inner_key;
    json_t *member;
    ITEM_EACH (item, value)
        found = found != NULL ? found : find_gap(item, key);
    json_object_foreach (value, inner_key, member)
        found = found != NULL ? found : find_gap(member, inner_key);
    return found;
}

json_t *form_read(const struct http_request *request, struct form_head *head, char **message)
{
    struct form_reader reader = {json_object(), head};
    if (head != NULL)
        *head->action = *head->version = '\0';
    if (read_pairs(&reader, request->query, strlen(request->query)) &&
        read_pairs(&reader, buffer_text(&request->body), request->body.length) && reader.gaps > 0) {
        const char *list = find_gap(reader.params, "");
        refuse_numbering(&reader, list, strlen(list));
    }
    *message = reader.message;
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
