#include "report/colour.h"

#include "base/text.h"

void colour_add(const struct colour_writer *writer, enum colour colour, const char *text)
{
    static const char *const codes[] = {
        [COLOUR_FAINT] = "2", [COLOUR_STRONG] = "1", [COLOUR_GOOD] = "32",
        [COLOUR_BAD] = "31",  [COLOUR_FAULT] = "33",
    };
    bool coloured = writer->colours && colour != COLOUR_NONE;
    if (coloured)
        buffer_printf(writer->text, "\x1b[%sm", codes[colour]);
    text_add_printable(writer->text, text, false);
    if (coloured)
        buffer_add(writer->text, "\x1b[0m");
}

void colour_add_line(const struct colour_writer *writer, enum colour colour, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    colour_add(writer, COLOUR_FAINT, "raceway: ");
    colour_add(writer, colour, text);
    buffer_add(writer->text, "\n");
    free(text);
}
