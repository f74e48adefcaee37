#include "cli/cli.h"

#include <stdio.h>

#include "base/text.h"

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    struct buffer line = {0};
    text_add_printable(&line, message, true);
    fprintf(stderr, "raceway: %s\n", buffer_text(&line));
    buffer_free(&line);
    free(message);
    return EXIT_OWN_ERROR;
}
