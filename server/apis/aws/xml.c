#include "apis/aws/xml.h"

#include <limits.h>

#include "apis/aws/form.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* What to write for the character at `text`, which takes `*length` bytes; NULL for itself. */
static const char *escape(const unsigned char *text, size_t *length)
{
    *length = 1;
    switch (*text) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '\r':
        return "&#13;";
    case '\t':
    case '\n':
        return NULL;
    case 0xef: /* U+FFFE and U+FFFF */
        if (text[1] != 0xbf || text[2] < 0xbe)
            return NULL;
        *length = 3;
        return REPLACEMENT_CHARACTER;
    default:
        return *text < ' ' ? REPLACEMENT_CHARACTER : NULL;
    }
}

/* Whether a byte can start a character that `escape` replaces, or is the NUL at the end. */
static const bool is_special[UCHAR_MAX + 1] = {
    [0 ... ' ' - 1] = true, ['&'] = true, ['<'] = true, ['>'] = true, [0xef] = true,
};

static void add_text(struct buffer *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text;;) {
        const unsigned char *plain = at;
        while (!is_special[*at])
            at++;
        buffer_append(out, plain, (size_t)(at - plain));
        if (*at == '\0')
            return;
        size_t length;
        const char *escaped = escape(at, &length);
        buffer_append(out, escaped != NULL ? escaped : (const char *)at,
                      escaped != NULL ? strlen(escaped) : length);
        at += length;
    }
}

/* An element's name, whose length is known. */
struct xml_name {
    const char *text;
    size_t length;
};

#define LITERAL_NAME(text) ((struct xml_name){text, sizeof(text) - 1})

static inline void add_tag(struct buffer *out, bool closes, struct xml_name name, bool ec2)
{
    size_t length = name.length + strlen("<>") + closes;
    char *end = out->length + length < out->capacity ? out->data + out->length
                                                     : buffer_reserve(out, length);
    *end++ = '<';
    if (closes)
        *end++ = '/';
    memcpy(end, name.text, name.length);
    if (ec2 && *end >= 'A' && *end <= 'Z')
        *end += 'a' - 'A';
    memcpy(end + name.length, ">", sizeof(">"));
    out->length += length;
}

void xml_add_element(struct buffer *out, const char *name, const char *text)
{
    add_tag(out, false, (struct xml_name){name, strlen(name)}, false);
    add_text(out, text);
    add_tag(out, true, (struct xml_name){name, strlen(name)}, false);
}

static void add_value(struct buffer *out, json_t *value, bool ec2);

static inline void add_member(struct buffer *out, struct xml_name name, json_t *value, bool ec2)
{
    add_tag(out, false, name, ec2);
    if (json_is_string(value))
        add_text(out, json_string_value(value));
    else
        add_value(out, value, ec2);
    add_tag(out, true, name, ec2);
}

static void add_items(struct buffer *out, struct xml_name name, json_t *items, bool ec2)
{
    for (size_t i = 0, count = json_array_size(items); i < count; i++)
        add_member(out, name, json_array_get(items, i), ec2);
}

static void add_members(struct buffer *out, json_t *object, bool ec2)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        struct xml_name name = {json_object_iter_key(at), json_object_iter_key_len(at)};
        json_t *member = json_object_iter_value(at);
        if (json_is_array(member) && strcmp(name.text, FORM_MAP_ENTRIES) == 0)
            add_items(out, name, member, ec2);
        else
            add_member(out, name, member, ec2);
    }
}

static void add_value(struct buffer *out, json_t *value, bool ec2)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        add_members(out, value, ec2);
        break;
    case JSON_ARRAY:
        add_items(out, ec2 ? LITERAL_NAME("item") : LITERAL_NAME("member"), value, ec2);
        break;
    case JSON_STRING:
        add_text(out, json_string_value(value));
        break;
    case JSON_INTEGER:
        buffer_add_number(out, json_integer_value(value));
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        buffer_add(out, json_is_true(value) ? "true" : "false");
        break;
    default:
        buffer_add_json(out, value);
    }
}

void xml_add_value(struct buffer *out, json_t *value)
{
    add_value(out, value, false);
}

void xml_add_item(struct buffer *out, json_t *value)
{
    add_member(out, LITERAL_NAME("member"), value, false);
}

void xml_add_ec2_value(struct buffer *out, json_t *value)
{
    add_value(out, value, true);
}
