/* Text for a terminal. Names come from clients, so nothing else gets to write there. */
#pragma once

#include "base/buffer.h"

enum colour {
    COLOUR_NONE,
    COLOUR_FAINT,
    COLOUR_STRONG,
    COLOUR_GOOD,
    COLOUR_BAD,
    COLOUR_FAULT,
};

struct colour_writer {
    struct buffer *text;
    bool colours;
};

/* Control characters show as \xNN. */
void colour_add(const struct colour_writer *writer, enum colour colour, const char *text);

/* The same for a whole line that starts with "raceway: ". */
void colour_add_line(const struct colour_writer *writer, enum colour colour, const char *format,
                     ...) PRINTF_LIKE(3, 4);
