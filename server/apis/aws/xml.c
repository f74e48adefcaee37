#include "apis/aws/xml.h"

#include <ctype.h>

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

static void add_text(struct buffer *out, const char *text)
{
    const char *plain = text;
    for (size_t length; *text != '\0'; text += length) {
        const char *escaped = escape((const unsigned char *)text, &length);
        if (escaped == NULL)
            continue;
        buffer_append(out, plain, (size_t)(text - plain));
        buffer_add(out, escaped);
        plain = text + length;
    }
    buffer_append(out, plain, (size_t)(text - plain));
}

static inline void add_tag(struct buffer *out, const char *opening, const char *name, size_t length)
{
    buffer_add(out, opening);
    buffer_append(out, name, length);
    buffer_add(out, ">");
}

void xml_add_element(struct buffer *out, const char *name, const char *text)
{
    add_tag(out, "<", name, strlen(name));
    add_text(out, text);
    add_tag(out, "</", name, strlen(name));
}

static void add_value(struct buffer *out, json_t *value, bool ec2);

static void add_member(struct buffer *out, const char *name, json_t *value, bool ec2)
{
    size_t length = strlen(name), start = out->length;
    add_tag(out, "<", name, length);
    add_value(out, value, ec2);
    add_tag(out, "</", name, length);
    if (ec2)
        out->data[start + 1] = out->data[out->length - length - 1] = (char)tolower(*name);
}

static void add_items(struct buffer *out, const char *name, json_t *items, bool ec2)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        add_member(out, name, json_array_get(items, i), ec2);
}

static void add_value(struct buffer *out, json_t *value, bool ec2)
{
    const char *key;
    json_t *member;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        json_object_foreach (value, key, member) {
            if (json_is_array(member) && strcmp(key, FORM_MAP_ENTRIES) == 0)
                add_items(out, key, member, ec2);
            else
                add_member(out, key, member, ec2);
        }
        break;
    case JSON_ARRAY:
        add_items(out, ec2 ? "item" : "member", value, ec2);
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

void xml_add_ec2_value(struct buffer *out, json_t *value)
{
    add_value(out, value, true);
}
