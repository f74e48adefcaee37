#include "report/markup.h"

#include "base/escape.h"
#include "base/text.h"

static void add_text(struct buffer *out, const char *text, bool lines)
{
    struct buffer printable = {0};
    text_add_printable(&printable, text != NULL ? text : "", lines);
    escape_xml(out, buffer_text(&printable));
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
