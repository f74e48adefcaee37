#include "report/markup.h"

#include "base/text.h"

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

static void add_text(struct buffer *out, const char *text, bool lines)
{
    struct buffer printable = {0};
    text_add_printable(&printable, text != NULL ? text : "", lines);
    for (const char *rest = buffer_text(&printable); *rest != '\0';)
        rest = add_next(out, rest);
    buffer_free(&printable);
}

void markup_add(struct buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *slot; (slot = strstr(format, "%s")) != NULL; format = slot + 2) {
        buffer_append(out, format, (size_t)(slot - format));
        add_text(out, va_arg(arguments, const char *), false);
    }
    buffer_add(out, format);
    va_end(arguments);
}

void markup_add_lines(struct buffer *out, const char *text)
{
    add_text(out, text, true);
}
