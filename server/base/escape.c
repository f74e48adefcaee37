#include "base/escape.h"

#include "base/text.h"
#include "base/value.h"

static const struct {
    const char *text, *escaped;
} escapes[] = {
    {"&", "&amp;"},
    {"<", "&lt;"},
    {">", "&gt;"},
    {"\"", "&quot;"},
    {"'", "&#39;"},
    /* XML has no way to carry these two. */
    {"\xef\xbf\xbe", "\\ufffe"},
    {"\xef\xbf\xbf", "\\uffff"},
};

/* Appends what `text` starts with, and returns the rest. */
static const char *add_next(struct buffer *out, const char *text)
{
    for (size_t i = 0; i < COUNT(escapes); i++) {
        const char *rest = text_after(text, escapes[i].text);
        if (rest != NULL) {
            buffer_add(out, escapes[i].escaped);
            return rest;
        }
    }
    buffer_append(out, text, 1);
    return text + 1;
}

void escape_xml(struct buffer *out, const char *text)
{
    while (*text != '\0')
        text = add_next(out, text);
}

void escape_json(struct buffer *out, const char *text)
{
    json_t *string = value_from_bytes(text);
    struct buffer quoted = {0};
    buffer_add_json(&quoted, string);
    buffer_append(out, quoted.data + 1, quoted.length - 2);
    buffer_free(&quoted);
    json_decref(string);
}
