/* Text for a terminal. Names come from clients, so nothing else gets to write there. */
#pragma once

#include "base/buffer.h"

enum paint {
    PAINT_NONE,
    PAINT_FAINT,
    PAINT_STRONG,
    PAINT_GOOD,
    PAINT_BAD,
    PAINT_FAULT,
};

struct painter {
    struct buffer *text;
    bool colours;
};

/* Control characters show as \xNN. */
void paint_add(const struct painter *painter, enum paint paint, const char *text);
